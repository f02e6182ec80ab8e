"""AArch64 formulas in NEON's lanes."""

from collections.abc import Sequence

from emulate.isa.cores import PIPELINES
from emulate.isa.usage import Usage

from ...arithmetic.lanes.units.pairs import Pairs
from ...arithmetic.lanes.vectors import Vector
from ...ir.program import Kind, Op, Place, Type, Value
from ...passes.allocation.steps import Step
from ...tuning.choices import BAND, KARATSUBA
from ..forms import Form
from ..listing import Memory
from ..simd import SimdTarget
from . import AArch64
from .writer import A64Writer

_VECTOR = Type(Kind.VECTOR, 16)
# The low halves of v8 to v15 would have to be saved.
_NAMES = [f"v{number}" for number in (*range(16, 32), *range(8))]


def _forms() -> dict[str, Form]:
    forms = {
        "shr": Form("ushr", "vsh", "{0}.2d, {1}.2d, #{by}"),
        "sar": Form("sshr", "vsh", "{0}.2d, {1}.2d, #{by}"),
        "add carry": Form("ssra", "vsra", "{0}.2d, {2}.2d, #{by}"),
        "add to wide": Form("saddw", "vadd", "{0}.2d, {1}.2d, {2}.2s"),
        "widen": Form("sshll", "vsh", "{0}.2d, {1}.2s, #0"),
        "narrow": Form("xtn", "vext", "{0}.2s, {1}.2d"),
        "multiply": Form("smull", "vmul", "{0}.2d, {1}.2s, {2}.2s"),
        "multiply add": Form("smlal", "vmul", "{0}.2d, {2}.2s, {3}.2s"),
    }
    for end, lanes, whole, size in (("", "2d", "16b", 8), (" narrow", "2s", "8b", 4)):
        three, as_bytes = (f"{{0}}.{x}, {{1}}.{x}, {{2}}.{x}" for x in (lanes, whole))
        forms |= {
            f"add{end}": Form("add", "vadd", three),
            f"sub{end}": Form("sub", "vadd", three),
            f"and{end}": Form("and", "vand", as_bytes),
            f"shl{end}": Form("shl", "vsh", f"{{0}}.{lanes}, {{1}}.{lanes}, #{{by}}"),
            f"pick 00{end}": Form("zip1", "vext", three),
            f"pick 11{end}": Form("zip2", "vext", three),
            f"pick 10{end}": Form("ext", "vext", f"{as_bytes}, #{size}"),
            f"pick 01{end}": Form("mov", "vmov", f"{{0}}.{lanes[1]}[1], {{2}}.{lanes[1]}[1]"),
        }
    forms |= {
        "from scalar": Form("dup", "vext", "{0}.2d, {1}"),
        "spread": Form("dup", "vext", "{0}.2s, {w1}"),
        "scalar and": Form("and", "and", "{0}, {1}, #{by}"),
        "scalar extend": Form("sxtw", "sxtw", "{0}, {w1}"),
        "scalar multiply": Form("smull", "smull", "{0}, {w1}, {w2}"),
        "scalar multiply add": Form("smaddl", "smaddl", "{0}, {w1}, {w2}, {3}"),
    }
    for end in ("", " narrow"):
        forms |= {f"scalar {x}{end}": Form(x, x, "{0}, {1}, {2}") for x in ("add", "sub")}
        for name, mnemonic in (("shl", "lsl"), ("shr", "lsr"), ("sar", "asr")):
            forms[f"scalar {name}{end}"] = Form(mnemonic, mnemonic, "{0}, {1}, #{by}")
    return {f"v {name}": form for name, form in forms.items()}


_FORMS = _forms()


class _Unit(Pairs):
    has_every_pick = True
    variants = ({BAND: 9}, {BAND: 6}, {BAND: 12, KARATSUBA: True})

    def type_of(self, limbs: int, is_wide: bool) -> Type:
        return _VECTOR

    def load_word(self, first: Place, second: Place) -> Value:
        one, other = (
            self.load(place, [(0, 1)])._replace(is_wide=True) for place in (first, second)
        )
        return self.picked(one, 0, other, 0).value

    def store_words(self, words: Sequence[tuple[int, Vector]], starts: Sequence[Place]) -> None:
        for lane, start in enumerate(starts):
            for offset, word in words:
                low = self.picked(word, lane, word, 1)
                self.program.store(low.value, Place(start.pointer, start.offset + offset, 8))


class _Writer(A64Writer):
    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        form, registers = _FORMS[op.name], (*writes, *reads)
        halves = {f"w{index}": f"w{name[1:]}" for index, name in enumerate(registers)}
        self.emit(form.mnemonic, form.usage(writes, reads), *form.spelt(op, registers, **halves))

    def access(self, stretch: list[Step]) -> None:
        """A limb comes into a general register with its sign."""
        place, register = stretch[0].place, self.data_of(stretch[0])
        if self.program.uses_lanes and place and place.size == _Unit.limb_bytes:
            self.transfer(
                "ldrsw", (register,), register, Memory(*self.locate(stretch[0])), place=place
            )
        else:
            super().access(stretch)

    def lane_copy(self, target: str, source: str) -> None:
        self.emit("mov", Usage("vmov", (target,), (source,)), f"{target}.16b", f"{source}.16b")

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        register, where = self.data_of(step), Memory(*self.locate(step))
        writes, reads = ((register,), ()) if loads else ((), (register,))
        usage = Usage("vld" if loads else "vst", writes, reads, (where.base,), place.size // 8)
        usage = usage._replace(span=where.span(place.size))
        name = ("q" if place.size == _VECTOR.size else "d") + register[1:]
        self.emit("ldr" if loads else "str", usage, name, where, place=place)


class A64Formulas(SimdTarget, AArch64):
    writer, unit = _Writer, _Unit
    vector_names = {_VECTOR: _NAMES}  # noqa: RUF012

    @property
    def scalar_ratio(self) -> float:
        """A core that issues in order cannot keep both multipliers busy."""
        core = PIPELINES[self.cpu]
        in_lanes, scalar = (core.timing(f"{each} multiply") for each in ("vector", "short"))
        return core.window > 1 and len(in_lanes.units) * scalar.issue / len(scalar.units)
