"""Frames that start at a multiple of a vector's size, so that no access spans two cache lines.

An exported routine aligns its own frame. Every function below it then keeps that alignment.
"""

from dataclasses import replace

from ...ir.program import Program
from ...passes.allocation.steps import Bank, RegisterFile
from ...tuning.choices import Choices
from ..listing import Memory
from ..x86_64 import X86
from ..x86_64.writer import X86Writer

VECTOR_BYTES = 64
# A routine keeps the unaligned stack pointer here.
_FRAME_POINTER = "rbx"


class AligningWriter(X86Writer):
    def _aligned(self, size: int) -> int:
        return size + -size % VECTOR_BYTES

    def open_locals(self) -> None:
        if not self.program.aligns_frame:
            super().open_locals()
            return
        self.line("mov", _FRAME_POINTER, "sp")
        self.note(f"unwind_frame {_FRAME_POINTER}")
        self.note("unwind_ready")
        self.line("and", "sp", -VECTOR_BYTES)
        for _ in self.grow_stack(self._aligned(self.frame.local_bytes)):
            pass

    def zero_frames(self) -> None:
        """Windows unwinds an aligned frame by its frame pointer, so the stack pointer may move."""
        if not self.program.aligns_frame:
            super().zero_frames()
            return
        below = self._aligned(self.program.callees_leave.stack_bytes)
        self.line("sub", "sp", below)
        self.zero_frame(below + self._aligned(self.frame.local_bytes))

    def close_locals(self) -> None:
        if not self.program.aligns_frame:
            super().close_locals()
            return
        self.line("lea", "sp", Memory(_FRAME_POINTER))
        self.note("unwind_unframe")


class AlignedFrames(X86):
    frame_pointers = (_FRAME_POINTER,)

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        if not program.aligns_frame:
            return file
        program.also_saves = [*program.also_saves, _FRAME_POINTER]
        names = [name for name in file.words.names if name != _FRAME_POINTER]
        return replace(file, words=Bank(names, range(len(names))), fewest=len(names))
