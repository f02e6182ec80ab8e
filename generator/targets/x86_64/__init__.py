"""x86-64 with MULX and ADX."""

from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar

from ...algebra.field import Field
from ...arithmetic.words.multipliers import TwinCarryMultiplier, WordUnit
from ...ir.program import Op, Program
from ...passes.allocation.steps import Bank, RegisterFile
from ...schedules.karatsuba import deep_starts
from ...tuning.choices import Answers, Choices
from ..syntax import Syntax
from ..target import Target
from .selection import select
from .writer import IntelSyntax, X86Writer


class X86(Target):
    writer: ClassVar[type[X86Writer]] = X86Writer
    syntax: ClassVar[Syntax] = IntelSyntax()
    multiplier, carry_flags = TwinCarryMultiplier, 2
    table_needs_pointer = False
    kept = ("rbx", "rbp", "r12", "r13", "r14", "r15")
    # Timed on real cores, the smaller gains that the tables predict are as often losses.
    clear_gain = 0.93
    also_judged_on = ("zen5",)

    @property
    def word_unit(self) -> WordUnit:
        return replace(super().word_unit, selects=True, most_straight_words=27)

    def promising_starts(self, field: Field) -> list[Answers]:
        return deep_starts(field)

    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        return ops if program.uses_lanes else select(program, ops)

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        # In word code rdx holds the factor of MULX, so the third argument moves to rax.
        third = "rdx" if program.uses_lanes else "rax"
        names = ("rdi", "rsi", third, "rcx", "r8", "r9", "r10", "r11", *self.kept)
        usable = [number for number, name in enumerate(names) if name not in self.reserved]
        return RegisterFile(Bank(names, usable, self.rotates(program, choose)), 8)

    def saving(self, used: Collection[str], calls: bool) -> tuple[tuple[str, ...], int]:
        saved = tuple(name for name in self.kept if name in used)
        return saved, 8 * len(saved)
