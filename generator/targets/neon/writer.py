"""Steps on NEON's registers to Thumb-2 instructions."""

from itertools import zip_longest

from emulate.isa.arm.decode import single_registers
from emulate.isa.usage import Usage, vector_usage

from ...ir.program import FRAME, Op, Place, Program
from ...passes.allocation.steps import Allocation, Step
from ...tuning.choices import Infeasible
from ..listing import Memory, Registers
from ..thumb.writer import DOUBLE_REACH, ThumbWriter

LONG_NAMES = [f"q{number}" for number in range(8, 16)]
# A second pointer into the frame, for the slots that sp cannot reach.
FAR, _FAR_OFFSET = "lr", 2 * DOUBLE_REACH
_MNEMONICS = {
    "add": "vadd.i64", "add narrow": "vadd.i32", "add to wide": "vaddw.s32",
    "sub": "vsub.i64", "sub narrow": "vsub.i32", "neg narrow": "vneg.s32",
    "and": "vand", "and narrow": "vand",
    "shl": "vshl.i64", "shl narrow": "vshl.i32", "insert": "vsli.64",
    "shr": "vshr.u64", "sar": "vshr.s64", "sar narrow": "vshr.s32", "round": "vrshr.s64",
    "add carry": "vsra.s64", "narrow": "vmovn.i64", "shift and narrow": "vshrn.i64",
    "multiply": "vmull.s32", "multiply add": "vmlal.s32", "multiply sub": "vmlsl.s32",
    "double": "vqdmull.s32", "double add": "vqdmlal.s32", "double sub": "vqdmlsl.s32",
    "short": "vmul.i32", "short sub": "vmls.i32",
    "extract": "vext.32", "transpose": "vtrn.32",
    "pick 10": "vext.64", "pick 10 narrow": "vext.32",
}  # fmt: skip


def needs_far_pointer(program: Program, allocation: Allocation) -> bool:
    return program.uses_lanes and allocation.frame_bytes - 8 > DOUBLE_REACH


def _viewed(register: str, view: str | None) -> str:
    if not view:
        return register
    if register[0] == "d":
        return f"{register}[{view}]"
    return f"d{2 * int(register[1:]) + ('low', 'high').index(view)}"


class NeonWriter(ThumbWriter):
    def _vector(self, mnemonic: str, registers: list[str], *immediate: int) -> None:
        usage = vector_usage(mnemonic.partition(".")[0], list(map(single_registers, registers)))
        self.emit(mnemonic, usage, *registers, *immediate)

    def enter(self) -> None:
        super().enter()
        if needs_far_pointer(self.program, self.allocation):
            self.offset(FAR, "sp", _FAR_OFFSET)

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        name = op.name.removeprefix("v ")
        if name == "spread":
            usage = Usage("vmov", single_registers(writes[0]), reads)
            self.emit("vmov", usage, *writes, *reads * 2)
            return
        registers = [_viewed(*pair) for pair in zip_longest((*writes, *reads), op.views)]
        del registers[len(writes) : len(writes) + op.updates]
        by = 1 if name.startswith("pick") else op.immediate
        self._vector(_MNEMONICS[name], registers, *(() if by is None else (by,)))

    def lane_clear(self, register: str) -> None:
        self._vector("vmov.i32", [register], 0)

    def lane_copy(self, target: str, source: str) -> None:
        self._vector("vorr", [target, source, source])

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        singles = single_registers(self.data_of(step))[: place.size // 4]
        doubles = tuple(f"d{int(single[1:]) // 2}" for single in singles[::2])
        base, offset = self.locate(step)
        if place.size == 16 and not offset and place.pointer != FRAME and not self.program.repeats:
            operands = Registers(doubles), Memory(base, 0, "past")
            name = "vld1.32" if loads else "vst1.32"
            self.transfer(name, singles, *operands, place=place)
            self.advanced[step.uses[-1]] += place.size
            return
        for index, register in enumerate(singles if place.size == 4 else doubles):
            own = place._replace(offset=place.offset + 8 * index, size=min(8, place.size))
            where = Memory(base, offset + 8 * index)
            if base == "sp" and where.offset > DOUBLE_REACH:
                where = Memory(FAR, where.offset - _FAR_OFFSET)
            if abs(where.offset) > DOUBLE_REACH:
                raise Infeasible
            name = "vldr" if loads else "vstr"
            self.transfer(name, single_registers(register), register, where, place=own)
