"""What a scalar target gains with --simd: a vector unit that works on its formulas."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from ..arithmetic.lanes.stages.stage import MULTIPLYING
from ..arithmetic.lanes.units.scalars import Scalars
from ..arithmetic.lanes.units.shuffling import ShufflingUnit
from ..ir.program import Op, Program, Type
from ..passes.allocation.steps import RegisterFile
from ..passes.overlap import overlapped
from ..tuning.choices import LOOKAHEAD, Choices
from .target import Target, with_lanes


class SimdTarget(Target):
    unit: ClassVar[type[ShufflingUnit]]
    vector_names: ClassVar[Mapping[Type, Sequence[str]]]
    # The vectors in a frame are quicker at this alignment, if it is more than a stack's own.
    frame_alignment: ClassVar = 0
    # Its routines keep their frames by these, so no callee may change them.
    frame_pointers: ClassVar[tuple[str, ...]] = ()
    # Whether only some processors of the scalar target have the unit, so that the code must ask.
    is_optional: ClassVar = False

    @property
    def scalar_ratio(self) -> float:
        """The time of a product on the scalar multiplier over that of one in lanes, if it helps."""
        return 0

    def new_program(self) -> Program:
        program = super().new_program()
        program.frame_alignment = self.frame_alignment
        return program

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        runs: dict[bool, list[int]] = {False: [], True: []}
        for index, op in enumerate(ops):
            if op.stage == MULTIPLYING:
                runs[op.name.startswith(Scalars.prefix)].append(index)
        return overlapped(ops, list(runs.values()))

    def lookahead(self, program: Program, choose: Choices) -> int:
        return choose(LOOKAHEAD, (10, 0))

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        return file if program.makes_calls else with_lanes(file.words, self.vector_names)
