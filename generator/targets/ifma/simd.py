"""x86-64 formulas in the eight lanes of AVX-512 IFMA."""

from ...arithmetic.lanes.vectors import MASK
from ...ir.program import Kind, Op, Program, Type
from ...tuning.choices import Choices
from ..forms import in_lanes_order
from ..simd import SimdTarget
from . import Ifma
from .frames import VECTOR_BYTES, AlignedFrames
from .unit import IfmaUnit
from .writer import FORMS, IfmaWriter

_VECTOR = Type(Kind.VECTOR, VECTOR_BYTES)


class _Writer(IfmaWriter):
    @property
    def clears_upper_lanes(self) -> bool:
        """A stage leaves that to its routine."""
        return self.program.makes_calls


class IfmaFormulas(SimdTarget, AlignedFrames):
    writer = _Writer
    unit = IfmaUnit
    frame_alignment = VECTOR_BYTES
    is_optional = True
    vector_names = {_VECTOR: Ifma.vector_names, MASK: Ifma.mask_names}  # noqa: RUF012

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        return in_lanes_order(program, ops, FORMS, self.cpu, choose)
