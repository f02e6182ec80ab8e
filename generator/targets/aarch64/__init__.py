"""AArch64."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import ClassVar

from emulate.isa.a64.timing import SLOW_MULTIPLIERS
from emulate.isa.usage import Usage

from ...algebra.field import Field
from ...arithmetic.words.cheap_products import BY_HALVES
from ...arithmetic.words.multipliers import HALVES, SHIFTS, WordUnit
from ...ir.program import TABLE_ADDRESS, Op, Program
from ...passes.allocation.steps import Bank, RegisterFile
from ...passes.scheduling import multiplies_early, schedule_ops
from ...schedules import sparse
from ...schedules.karatsuba import deep_starts
from ...tuning.choices import Answers, Choices
from ..target import Target
from .writer import UNLESS_BORROW, A64Writer, halves, is_run

_NAMES = [f"x{number}" for number in range(29)]
# x18 is the platform's, and x29 the frame pointer.
# The arguments' registers come last. If one is reused, llvm-mca sees a chain from call to call.
_SCRATCH, _KEPT = (*range(3, 18), 0, 1, 2), range(19, 29)
_EARLY_MULTIPLIES = "early multiplies"
_USAGES = {name: Usage(name) for name in ("mul", "umulh", "add")}
_USAGES |= dict.fromkeys(("half_mul", "half_mla"), Usage("umaddl"))


def _constant_cost(number: int) -> int:
    if number == TABLE_ADDRESS:
        return 2
    return 1 if is_run(number) else max(1, len(halves(number)[1]))


def _select(program: Program, op: Op) -> Op:
    """An immediate of 0 is the zero register. It comes first in `rsb` and `csel`."""
    if op.name == "csel" and program.constants.get(op.ins[0]) == 0:
        return replace(op, ins=op.ins[1:], immediate=0)
    if op.name == "csel" and program.constants.get(op.ins[1]) == 0:
        return replace(op, name=UNLESS_BORROW, ins=op.ins[:1], immediate=0)
    if op.name not in ("add", "sub", "and") or op.shift:
        return op
    ins = op.ins[::-1] if op.name != "sub" and op.ins[0] in program.constants else op.ins
    first, second = (program.constants.get(value) for value in ins)
    if op.name == "sub" and second == program.word_max and first is None:
        # A subtraction adds the complement, and 1 more if it starts a chain.
        return replace(op, name="add", ins=ins[:1], immediate=int(op.carry_in is None))
    if first == second == 0:
        return replace(op, ins=(), immediate=0)
    if first == 0:
        return replace(op, name="rsb" if op.name == "sub" else op.name, ins=ins[1:], immediate=0)
    if second is None:
        return op
    most = 1 << 12 if op.carry_in is None else 1
    fits = not second or (is_run(second) if op.name == "and" else second < most)
    return replace(op, ins=ins[:1], immediate=second) if fits else op


class AArch64(Target):
    writer: ClassVar[type[A64Writer]] = A64Writer
    reserving_advice = "x18 and x29 are always left alone"
    kept = tuple(_NAMES[number] for number in _KEPT)

    @property
    def word_unit(self) -> WordUnit:
        unit = replace(
            super().word_unit, has_quick_halves=self.cpu in SLOW_MULTIPLIERS, selects=True
        )
        return replace(unit, is_in_table=lambda number: _constant_cost(number) > 2)

    def promising_starts(self, field: Field) -> list[Answers]:
        starts: list[Answers] = [{**start, _EARLY_MULTIPLIES: 4} for start in deep_starts(field)]
        if self.cpu in SLOW_MULTIPLIERS and (field.is_plain or not sparse.obstacle(field)):
            spared = {HALVES: BY_HALVES[1], SHIFTS: 3}
            starts = [{**start, **spared} for start in (*starts, {})]
        return starts

    def _waits_for_multiplier(self, program: Program) -> bool:
        return self.cpu in SLOW_MULTIPLIERS and not program.uses_lanes

    def instructions_per_fetch_cycle(self, program: Program) -> int:
        return 8 if self._waits_for_multiplier(program) else 4

    def calls_priced(self, program: Program) -> int:
        return 2 if self._waits_for_multiplier(program) else 1

    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        """A selection is written for a borrow, which clears the flag that a sum's carry sets."""
        carries = {op.carry_out for op in ops if op.name == "add"}
        turned = (
            replace(op, ins=op.ins[::-1]) if op.name == "csel" and op.carry_in in carries else op
            for op in ops
        )
        return [_select(program, op) for op in turned]

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        if not (most := choose(_EARLY_MULTIPLIES, (0, 8, 4, 12, 16))):
            return ops
        priority = partial(multiplies_early, most)
        return schedule_ops(ops, lambda op: _USAGES.get(op.name, _USAGES["add"]), priority)

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        words = Bank(_NAMES, (*_SCRATCH, *_KEPT), self.rotates(program, choose))
        return RegisterFile(
            words, len(_SCRATCH), _constant_cost, groups_accesses=True, pairs_loads=True
        )

    def saving(self, used: Collection[str], calls: bool) -> tuple[tuple[str, ...], int]:
        """With no gap, since Windows can describe a pair only if its registers are neighbours."""
        count = max((at for at, name in enumerate(self.kept, 1) if name in used), default=0)
        saved = (*(("x29", "x30") if calls else ()), *self.kept[:count])
        return saved, -(-len(saved) // 2) * 16
