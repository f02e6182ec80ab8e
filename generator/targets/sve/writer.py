"""Steps on SVE's registers to instructions."""

from emulate.isa.usage import Usage

from ...ir.program import FRAME, Kind, Op, Place
from ...passes.allocation.steps import Step
from ..aarch64.writer import A64Writer
from ..forms import Form
from ..listing import Memory

# In vectors: how far a load reaches from its base. Beyond that it goes through this register.
_REACH, _FAR = 256, "x17"
_WRONG_LENGTH = "2"
FORMS = {
    "v add": Form("add", "vadd", "{0}.d, {1}.d, {2}.d"),
    "v sub": Form("sub", "vadd", "{0}.d, {1}.d, {2}.d"),
    "v and": Form("and", "vand", "{0}.d, {1}.d, {2}.d"),
    "v mul": Form("mul", "vmul", "{0}.d, p0/m, {1}.d, {2}.d"),
    "v umulh": Form("umulh", "vmul", "{0}.d, p0/m, {1}.d, {2}.d"),
    "v mla": Form("mla", "vmul", "{0}.d, p0/m, {2}.d, {3}.d"),
    "v sub bytes": Form("sub", "vadd", "{0}.b, {1}.b, {2}.b"),
    "v shl": Form("lsl", "vsh", "{0}.d, {1}.d, #{by}"),
    "v shr": Form("lsr", "vsh", "{0}.d, {1}.d, #{by}"),
    "v count": Form("cnt", "vcnt", "{0}.d, p0/m, {1}.d"),
    "v extract": Form("ext", "vext", "{0}.b, {1}.b, {2}.b, #{bytes}"),
    "v bytes": Form("tbl", "vext", "{0}.b, {{{1}.b}}, {2}.b"),
    "v spread": Form("mov", "vext", "{0}.d, {1}.d[{by}]"),
    "v spread pair": Form("mov", "vext", "{0}.q, {1}.q[{by}]"),
    "v broadcast": Form("mov", "vmov", "{0}.d, {1}"),
    "v select": Form("sel", "vand", "{0}.d, {1}, {2}.d, {3}.d"),
    "v at least": Form("cmphs", "vcmp", "{0}.d, p0/z, {1}.d, {2}.d"),
}


class SveWriter(A64Writer):
    @property
    def _vector_bytes(self) -> int:
        return next(each.size for each in self.program.types if each.kind is Kind.VECTOR)

    def check_cpu(self) -> None:
        """Code on words is right at any vector length, and a routine's callees check for it."""
        if not self.program.uses_lanes:
            return
        self.compute("cntb", _FAR)
        self.note("seh .seh_nop")
        self.compute("sub", _FAR, _FAR, self._vector_bytes)
        self.note("seh .seh_nop")
        self.emit("cbnz", Usage("cbnz", (), (_FAR,)), _FAR, f"{_WRONG_LENGTH}f")
        self.note("seh .seh_nop")

    def _store_zero_vector(self, base: str, offset: int) -> None:
        place = Memory(base, offset // self._vector_bytes, unit=", mul vl")
        self.emit("str", Usage("vst", (), ("z0",), (base,), 1), "z0", place)

    def zero_frame(self, size: int) -> None:
        if not (size and self.program.uses_lanes) or size % self._vector_bytes:
            super().zero_frame(size)
            return
        self.lane_clear("z0")
        self.zero_stack(size, self._vector_bytes, self._store_zero_vector, "x17", "x16")

    def leave(self) -> None:
        super().leave()
        if self.program.uses_lanes:
            # These lines are notes, because the timing tables price only what runs.
            self.note(f"{_WRONG_LENGTH}:")
            self.note("udf     #0 /* this CPU has another vector length */")

    def enter(self) -> None:
        super().enter()
        if self.program.uses_lanes:
            self.emit("ptrue", Usage("vmask", ("p0",)), "p0.b")

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        form, copy = FORMS[op.name], self.out[-1]
        # A prefix costs nothing, but the instruction after it may read its result only once.
        if op.updates and op.name != "v count" and copy.stays_with_next:
            copy.mnemonic, copy.operands = "movprfx", (*copy.usage.writes, *copy.usage.reads)
            copy.usage = copy.usage._replace(name="vcopy")
        usage = form.usage(writes, (*reads, "p0") if "p0" in form.operands else reads)
        self.emit(form.mnemonic, usage, *form.spelt(op, (*writes, *reads)))

    def lane_clear(self, register: str) -> None:
        if register[0] == "p":
            self.emit("pfalse", Usage("vmask", (register,)), f"{register}.b")
        else:
            self.emit("mov", Usage("vmov", (register,)), f"{register}.d", 0)

    def lane_copy(self, target: str, source: str) -> None:
        self.emit("mov", Usage("vmov", (target,), (source,)), f"{target}.d", f"{source}.d")
        self.out[-1].stays_with_next = True

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        (base, offset), register = self.locate(step), self.data_of(step)
        far, index = divmod(offset // place.size, _REACH)
        if far:
            self.offset(_FAR, base, far * _REACH * place.size)
            self.out[-1].stays_with_next, base = True, _FAR
        # A slot counts as a register, so that a reload waits for its spill.
        slot = (f"[sp+{offset}]",) if place.pointer == FRAME else ()
        if loads:
            name, usage = "ldr", Usage("vld", (register,), (), (base, *slot), 1)
        else:
            name, usage = "str", Usage("vst", slot, (register,), (base,), 1)
        self.emit(name, usage, register, Memory(base, index, unit=", mul vl"), place=place)
