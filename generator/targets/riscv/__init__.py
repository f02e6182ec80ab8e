"""RISC-V with the M extension, in 32-bit or 64-bit words."""

from collections.abc import Collection
from dataclasses import replace
from typing import ClassVar

from ...arithmetic.words.multipliers import AccumulatingMultiplier, WordUnit
from ...ir.program import TABLE_ADDRESS, Op, Program
from ...passes.allocation.steps import Bank, RegisterFile
from ...passes.comparisons import carries_as_words
from ...passes.single_bytes import in_single_bytes
from ...tuning.choices import Choices
from ..target import Target
from .writer import KEPT, SCRATCH, RiscVSyntax, RiscVWriter, constant_steps, is_short, signed

_NAMES = (*SCRATCH, *KEPT)
# The arguments' registers come after the temporaries, which leaves the arguments where they are.
_ORDER = (*range(8, len(SCRATCH)), *range(7, -1, -1), *range(len(SCRATCH), len(_NAMES)))


class _Multiplier(AccumulatingMultiplier):
    """A product and two addends take two comparisons, where two carry chains would take four."""

    strip_widths = (10, 8, 7, 6, 4)


class RiscV(Target):
    writer: ClassVar[type[RiscVWriter]] = RiscVWriter
    syntax: ClassVar = RiscVSyntax()
    multiplier = _Multiplier
    # A comparison reads each finished word again for its carry, so a proof cannot cut there.
    inlined_word_products = 0
    reserving_advice = "s0, gp and tp are always left alone"
    kept = KEPT

    def _constant_cost(self, number: int) -> int:
        return 2 if number == TABLE_ADDRESS else len(constant_steps(number, self.machine.word_bits))

    @property
    def word_unit(self) -> WordUnit:
        most = 1 if self.machine.word_bits == 32 else 2
        return replace(super().word_unit, is_in_table=lambda x: self._constant_cost(x) > most)

    def _with_immediate(self, program: Program, op: Op) -> Op:
        """An immediate of 0 is the zero register. The names `rsb` and `above` put it first."""
        if op.name not in ("add", "sub", "and", "orr", "eor", "below"):
            return op
        first, second = (program.constants.get(value) for value in op.ins)
        if first == 0 and op.name in ("sub", "below"):
            name = "rsb" if op.name == "sub" else "above"
            return replace(op, name=name, ins=op.ins[1:], immediate=0)
        if second is None and first is not None and op.name not in ("sub", "below"):
            op, second = replace(op, ins=op.ins[::-1]), first
        if second is None:
            return op
        number = signed(-second if op.name == "sub" else second, self.machine.word_bits)
        name = "add" if op.name == "sub" else op.name
        return replace(op, name=name, ins=op.ins[:1], immediate=number) if is_short(number) else op

    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        simple = carries_as_words(program, in_single_bytes(program, ops))
        return [self._with_immediate(program, op) for op in simple]

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        words = Bank(_NAMES, _ORDER, self.rotates(program, choose))
        return RegisterFile(words, len(SCRATCH), self._constant_cost)

    def saving(self, used: Collection[str], calls: bool) -> tuple[tuple[str, ...], int]:
        saved = (*(("ra",) if calls else ()), *(name for name in KEPT if name in used))
        return saved, len(saved) * self.machine.convention.word_bytes
