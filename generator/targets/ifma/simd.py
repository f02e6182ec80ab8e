"""x86-64 formulas in the eight lanes of AVX-512 IFMA."""

from dataclasses import replace

from ...arithmetic.lanes.vectors import MASK
from ...ir.program import Kind, Op, Program, Type
from ...passes.allocation.steps import Bank, RegisterFile
from ...tuning.choices import Choices
from ..forms import in_lanes_order
from ..listing import Memory
from ..simd import SimdTarget
from ..x86_64 import X86
from . import Ifma
from .unit import IfmaUnit
from .writer import FORMS, IfmaWriter

_VECTOR = Type(Kind.VECTOR, 64)
# A routine keeps the unaligned stack pointer here.
_FRAME_POINTER = "rbx"


class _Writer(IfmaWriter):
    @property
    def clears_upper_lanes(self) -> bool:
        """A stage leaves that to its routine."""
        return self.program.makes_calls

    def open_locals(self) -> None:
        if not self.program.makes_calls:
            super().open_locals()
            return
        self.line("mov", _FRAME_POINTER, "sp")
        self.note(f"unwind_frame {_FRAME_POINTER}")
        self.note("unwind_ready")
        self.line("and", "sp", -self.program.frame_alignment)
        for _ in self.grow_stack(self._aligned(self.frame.local_bytes)):
            pass

    def _aligned(self, size: int) -> int:
        return size + -size % self.program.frame_alignment

    def zero_frames(self) -> None:
        """Only a routine wipes here, and Windows unwinds that by its frame pointer."""
        below = self._aligned(self.program.callees_leave.stack_bytes)
        self.line("sub", "sp", below)
        self.zero_frame(below + self._aligned(self.frame.local_bytes))

    def close_locals(self) -> None:
        if not self.program.makes_calls:
            super().close_locals()
            return
        self.line("lea", "sp", Memory(_FRAME_POINTER))
        self.note("unwind_unframe")


class IfmaFormulas(SimdTarget, X86):
    writer, unit, frame_alignment, is_optional = _Writer, IfmaUnit, 64, True
    frame_pointers = (_FRAME_POINTER,)
    vector_names = {_VECTOR: Ifma.vector_names, MASK: Ifma.mask_names}  # noqa: RUF012

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        return in_lanes_order(ops, FORMS, self.cpu, choose)

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        if not program.makes_calls:
            return file
        program.also_saves = [*program.also_saves, _FRAME_POINTER]
        names = [name for name in file.words.names if name != _FRAME_POINTER]
        return replace(file, words=Bank(names, range(len(names))), fewest=len(names))
