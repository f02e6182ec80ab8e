"""Steps on AVX-512's registers to instructions."""

from ...ir.program import Op, Place
from ...passes.allocation.steps import Step
from ..forms import Form
from ..listing import Memory
from .frames import VECTOR_BYTES, AligningWriter

_THREE = "{0}, {1}, {2}"
_MASKED = "{0} {{{2}}}, {3}, {4}"
FORMS = {
    "v add": Form("vpaddq", "vadd", _THREE),
    "v add where": Form("vpaddq", "vadd", "{0} {{{2}}}, {1}, {3}"),
    "v sub": Form("vpsubq", "vadd", _THREE),
    "v and": Form("vpandq", "vand", _THREE),
    "v shl": Form("vpsllq", "vsh", "{0}, {1}, {by}"),
    "v shr": Form("vpsrlq", "vsh", "{0}, {1}, {by}"),
    "v sar": Form("vpsraq", "vsh", "{0}, {1}, {by}"),
    "v shl each": Form("vpsllvq", "vsh", _THREE),
    "v shr each": Form("vpsrlvq", "vsh", _THREE),
    "v masked add": Form("vpaddq", "vadd", _MASKED),
    "v masked sub": Form("vpsubq", "vadd", _MASKED),
    "v masked permute": Form("vpermq", "vext", _MASKED),
    "v turn pairs": Form("vpermilpd", "vand", "{0}, {1}, {by}"),
    "v masked turn pairs": Form("vpermilpd", "vand", "{0} {{{2}}}, {3}, {by}"),
    "v pair 0": Form("vpunpcklqdq", "vext", _THREE),
    "v pair 1": Form("vpunpckhqdq", "vext", _THREE),
    "v multiply low": Form("vpmadd52luq", "vmul", "{0}, {2}, {3}"),
    "v multiply high": Form("vpmadd52huq", "vmul", "{0}, {2}, {3}"),
    "v extract": Form("valignq", "vext", "{0}, {2}, {1}, {by}"),
    "v permute": Form("vpermq", "vext", _THREE),
    "v spread pair": Form("vshufi64x2", "vext", "{0}, {1}, {1}, {by}"),
    "v broadcast": Form("vpbroadcastq", "vext", "{0}, {1}"),
    "v select": Form("vpblendmq", "vand", "{0} {{{1}}}, {3}, {2}"),
    "v at least": Form("vpcmpnltuq", "vcmp", _THREE),
    "v above": Form("vpcmpnleuq", "vcmp", _THREE),
    "v join 8": Form("kunpckbw", "vmask far", _THREE),
    "v join 16": Form("kunpckwd", "vmask far", _THREE),
    "v join 32": Form("kunpckdq", "vmask far", _THREE),
    "v add masks": Form("kaddq", "vmask far", _THREE),
    **{f"v {name} masks": Form(f"k{name}q", "vmask", _THREE) for name in ("and", "or", "xor")},
    "v shift mask": Form("kshiftrq", "vmask far", "{0}, {1}, {by}"),
}


class IfmaWriter(AligningWriter):
    # The vector that the wipe stores, if it clears any.
    _zero_vector = ""

    @property
    def clears_upper_lanes(self) -> bool:
        return self.program.uses_lanes

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        if op.place is None:
            form = FORMS[op.name]
            self.emit(form.mnemonic, form.usage(writes, reads), *form.spelt(op, (*writes, *reads)))
            return
        where = Memory(reads[-1], op.place.offset, unit="xmmword")
        if writes:
            self.line("vinserti32x4", writes[0], reads[0], where, op.immediate or 0, place=op.place)
        else:
            self.line("vextracti32x4", where, reads[0], op.immediate or 0, place=op.place)

    def lane_clear(self, register: str) -> None:
        self.line("kxorq" if register[0] == "k" else "vpxorq", register, register, register)

    def lane_copy(self, target: str, source: str) -> None:
        self.line("vmovdqa64", target, source)
        self.out[-1].stays_with_next = True

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        register, where = self.data_of(step), self.in_memory(step)
        operands = (register, where) if loads else (where, register)
        self.line("kmovq" if register[0] == "k" else "vmovdqu64", *operands, place=place)

    def _store_zero_vector(self, base: str, offset: int) -> None:
        self.line("vmovdqu64", Memory(base, offset), self._zero_vector)

    def zero_frame(self, size: int) -> None:
        if self._zero_vector and size >= VECTOR_BYTES:
            self.zero_stack(size, VECTOR_BYTES, self._store_zero_vector, "rsi", "rdi")
        else:
            super().zero_frame(size)

    def wipe(self, registers: list[str], spared: str) -> None:
        self._zero_vector = next((name for name in registers if name[0] == "z"), "")
        super().wipe(registers, spared)

    def leave(self) -> None:
        if self.clears_upper_lanes or self._zero_vector:
            self.line("vzeroupper")
        super().leave()
