"""ARMv7-A formulas in NEON's lanes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from emulate.isa.arm.decode import single_registers

from ...arithmetic.lanes.units.neon import NeonUnit
from ...ir.program import Kind, Op, Place, Program, Type
from ...passes.allocation.steps import Allocation, RegisterFile, Step
from ...tuning.choices import Choices
from ..listing import Memory
from ..simd import SimdTarget
from ..thumb import Thumb
from ..thumb.writer import DOUBLE_REACH, ThumbWriter
from .writer import LONG_NAMES, NeonWriter

_NARROW, _WIDE = Type(Kind.VECTOR, 8), Type(Kind.VECTOR, 16)
# These point at what is out of a base register's reach.
_FAR_POINTERS = ("r12", "lr")


def _halves(register: str) -> list[str]:
    return [f"d{int(single[1:]) // 2}" for single in single_registers(register)[::2]]


class _Writer(NeonWriter):
    enter, frame_reach = ThumbWriter.enter, 1 << 16

    @cached_property
    def _windows(self) -> dict[tuple[int, int], str]:
        """What the far pointers point at, with the one that was last used last."""
        return {(-1, -index): name for index, name in enumerate(_FAR_POINTERS, 1)}

    def _move(self, loads: bool, register: str, base: str, offset: int, place: Place) -> None:
        if offset > DOUBLE_REACH:
            middle = (offset + DOUBLE_REACH - 4) // (2 * DOUBLE_REACH) * 2 * DOUBLE_REACH
            far = self._windows.pop((place.pointer, middle), None)
            if far is None:
                far = self._windows.pop(next(iter(self._windows)))
                self.offset(far, base, middle)
            self._windows[place.pointer, middle] = base = far
            offset -= middle
        where, singles = Memory(base, offset), single_registers(register)
        self.transfer("vldr" if loads else "vstr", singles, register, where, place=place)

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        base, offset = self.locate(step)
        for index, register in enumerate(_halves(self.data_of(step))):
            own = place._replace(offset=place.offset + 8 * index, size=8)
            self._move(loads, register, base, offset + 8 * index, own)

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        if op.place:
            register = _halves((writes or reads)[0])[op.immediate or 0]
            self._move(bool(writes), register, reads[-1], op.place.offset, op.place)
        else:
            super().lane_op(op, writes, reads)


class NeonFormulas(SimdTarget, Thumb):
    writer, unit = _Writer, NeonUnit
    vector_names = {_NARROW: [f"d{number}" for number in range(16)], _WIDE: LONG_NAMES}  # noqa: RUF012

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().registers(program, choose)
        usable = [x for x in file.words.usable if file.words.names[x] not in _FAR_POINTERS]
        return replace(file, words=replace(file.words, usable=usable), fewest=len(usable))

    def registers_in_use(self, program: Program, allocation: Allocation) -> Iterable[str]:
        far = _FAR_POINTERS if program.uses_lanes else ()
        return (*super().registers_in_use(program, allocation), *far)
