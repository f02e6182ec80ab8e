"""Thumb-2, for Cortex-M4 and ARMv7-A alike."""

from dataclasses import replace
from typing import ClassVar

from ...arithmetic.words.fused import FusedModular
from ...arithmetic.words.multipliers import AccumulatingMultiplier, WordUnit
from ...ir.program import Op, Program
from ...passes.allocation.steps import Bank, RegisterFile
from ...tuning.choices import Choices
from ..listing import Listing
from ..target import Target
from .frame import CALLER_SAVED_SINGLES, NAMES, saving
from .immediates import constant_cost, select
from .stalls import avoid_stalls
from .writer import ThumbWriter

# r12 and lr come before the registers that a function must save.
_GENERAL = (0, 1, 2, 3, 12, 14, 4, 5, 6, 7, 8, 9, 10, 11)
_FPU_COUNTS = (32, 16, 28, 24, 20, 0)


class Thumb(Target):
    writer: ClassVar[type[ThumbWriter]] = ThumbWriter
    multiplier, modular = AccumulatingMultiplier, FusedModular
    kept = ("r4", "r5", "r6", "r8", "r10", "r11")
    saving = staticmethod(saving)

    @property
    def _spare_counts(self) -> tuple[int, ...]:
        """On a Cortex-A, a move from the FPU is too slow to be worth it."""
        return _FPU_COUNTS if self.machine.has_fpu and self.machine.microcontroller else (0,)

    @property
    def _general(self) -> list[int]:
        return [number for number in _GENERAL if NAMES[number] not in self.reserved]

    @property
    def word_unit(self) -> WordUnit:
        return replace(super().word_unit, parking=max(0, self._spare_counts[0] - 2))

    @property
    def wipes_slowly(self) -> bool:
        return self.machine.microcontroller

    def instructions_per_fetch_cycle(self, program: Program) -> int | None:
        return None

    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        return [select(program, op) for op in ops]

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        words = Bank(NAMES, self._general, self.rotates(program, choose))
        spares = self._spare_counts
        return RegisterFile(words, 6, constant_cost, spare_counts=spares, groups_accesses=True)

    @property
    def callee_saved(self) -> tuple[str, ...]:
        core = (NAMES[number] for number in self._general if 4 <= number <= 11)
        return (*core, *self.spare_names(self._spare_counts[0])[CALLER_SAVED_SINGLES:])

    def spare_names(self, count: int) -> list[str]:
        return [f"s{number}" for number in range(count)]

    def finish(self, listing: Listing, for_size: bool) -> Listing:
        return avoid_stalls(listing, widen=not for_size) if self.cpu == "cortex-m4" else listing
