"""What a scalar target gains with --simd: a vector unit that works on its formulas."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ..arithmetic.lanes.stages.stage import MULTIPLYING
from ..arithmetic.lanes.units.scalars import Scalars
from ..arithmetic.lanes.units.shuffling import ShufflingUnit
from ..ir.program import Op, Program, Type
from ..passes.allocation.steps import RegisterFile
from ..passes.overlap import overlapped
from ..tuning.choices import Choices
from .target import LOOKAHEAD, Target, with_lanes


class SimdTarget(Target):
    unit: ClassVar[type[ShufflingUnit]]
    vector_names: ClassVar[Mapping[Type, Sequence[str]]]
    # Whether only some processors of the scalar target have the unit, so that the code must ask.
    is_optional: ClassVar = False

    @property
    def scalar_ratio(self) -> float:
        """The time of a product on the scalar multiplier over that of one in lanes, if it helps."""
        return 0

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        runs: dict[bool, list[int]] = {False: [], True: []}
        for index, op in enumerate(ops):
            if op.stage == MULTIPLYING:
                runs[op.name.startswith(Scalars.prefix)].append(index)
        return overlapped(ops, list(runs.values()))

    def lookahead(self, program: Program, choose: Choices) -> int:
        return choose(LOOKAHEAD, (0, 10) if program.cuts else (10, 0))

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        return file if program.makes_calls else with_lanes(file.words, self.vector_names)
