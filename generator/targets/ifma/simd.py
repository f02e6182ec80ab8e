"""x86-64 formulas in the eight lanes of AVX-512 IFMA."""

from collections.abc import Sequence
from dataclasses import replace

from ...arithmetic.limbs.code import MASK
from ...arithmetic.simd.stage import APART, BAND
from ...arithmetic.simd.unit import Limb, Pick, Row, Unit, product_interval
from ...ir.program import Kind, Op, Place, Program, Type, Value
from ...passes.allocation.steps import Bank, RegisterFile
from ...tuning.choices import Choices
from ..forms import Form
from ..listing import Memory
from ..simd import SimdTarget
from ..x86_64 import X86
from . import Ifma
from .writer import FORMS, IfmaWriter

_VECTOR, _BITS, _LANES = Type(Kind.VECTOR, 64), 52, 8
_DIGIT = (1 << _BITS) - 1
# A routine keeps the unaligned stack pointer here.
_FRAME_POINTER = "rbx"
_MASKED = "{0} {{{2}}}, {3}, {4}"
_FORMS = FORMS | {
    "v sar": Form("vpsraq", "vsh", "{0}, {1}, {by}"),
    "v multiply 0": FORMS["v low product"],
    "v multiply 1": FORMS["v high product"],
    "v masked add": Form("vpaddq", "vadd", _MASKED),
    "v masked sub": Form("vpsubq", "vadd", _MASKED),
    "v masked permute": Form("vpermq", "vext", _MASKED),
    "v turn pairs": Form("vpermilpd", "vand", "{0}, {1}, {by}"),
    "v masked turn pairs": Form("vpermilpd", "vand", "{0} {{{2}}}, {3}, {by}"),
    "v pair 0": Form("vpunpcklqdq", "vext", "{0}, {1}, {2}"),
    "v pair 1": Form("vpunpckhqdq", "vext", "{0}, {1}, {2}"),
}


def _in_twos(count: int) -> list[int]:
    """The first of each two words that move together. The last two may overlap those before."""
    return [min(at, count - 2) for at in range(0, count, 2)]


def _picks(row: Row) -> dict[int, Pick]:
    return {lane: each for lane, each in enumerate(row) if isinstance(each, Pick)}


def _by_source(row: Row) -> list[tuple[bool, dict[int, Pick]]]:
    """For each source, whether it has to move, and its picks. Those that stay come first."""
    sources: dict[object, dict[int, Pick]] = {}
    for lane, pick in _picks(row).items():
        sources.setdefault(pick.source, {})[lane] = pick
    found = [(any(at != x.lane for at, x in own.items()), own) for own in sources.values()]
    return sorted(found, key=lambda each: each[0])


class IfmaUnit(Unit):
    lanes, radixes, limb_bytes, factors, halves = _LANES, (_BITS,), 8, (0, _DIGIT), 2
    variants = ({BAND: 3, APART: True},)

    def type_of(self, is_wide: bool) -> Type:
        return _VECTOR

    def _mask(self, lanes: Sequence[int]) -> Limb:
        if (key := ("mask", bits := sum(1 << lane for lane in lanes))) not in self._made:
            self._made[key] = self.program.new_value(MASK)
            self.program.constants[self._made[key]] = bits
        return Limb(self._made[key], 0, 0)

    def multiply_add(self, total: Limb | None, x: Limb, y: Limb, half: int) -> Limb | None:
        product = product_interval(x, y)[1]
        if not (most := product >> _BITS if half else min(product, _DIGIT)):
            return total
        total = total or self.constant(0)
        return self.op(f"multiply {half}", (total.least, total.most + most), total, x, y, updates=1)

    def factor_digit(self, x: Limb) -> Limb:
        """A multiplication reads only the low digit of a factor."""
        return x if x.within(0, _DIGIT) else x._replace(least=0, most=_DIGIT)

    def quotient(self, column: Limb, inverse: int) -> Limb:
        digit = self.factor_digit(column)
        return (
            digit
            if inverse == 1
            else self.multiply_add(None, digit, self.constant(inverse), 0) or digit
        )

    @staticmethod
    def row_cost(row: Row, is_first: bool) -> int:
        sources, signs = _by_source(row), {pick.sign for pick in _picks(row).values()}
        shuffles = len(sources) - (not sources[0][0])
        return shuffles + (len(signs) - (is_first and 1 in signs and None not in row))

    def _gathered(self, row: Row) -> Limb:
        value = None
        for moves, picks in _by_source(row):
            source = next(iter(picks.values())).source
            assert isinstance(source, Limb)
            both = source, value or source
            hull = min(each.least for each in both), max(each.most for each in both)
            order = [picks[at].lane if at in picks else at for at in range(_LANES)]
            # A shuffle within pairs of lanes is much quicker than one across them.
            if all(lane // 2 == at // 2 for at, lane in enumerate(order)):
                name, ins = "turn pairs", [source]
                by: int | None = sum(lane % 2 << at for at, lane in enumerate(order))
            else:
                name, ins, by = "permute", [self.constant(order), source], None
            if value is None:
                value = self.op(name, hull, *ins, by=by) if moves else source
            elif moves:
                mask = self._mask([*picks])
                value = self.op(f"masked {name}", hull, value, mask, *ins, by=by, updates=1)
            else:
                value = self.op("select", hull, self._mask([*picks]), source, value)
        assert value
        return value

    def add_row(self, total: Limb | None, row: Row) -> Limb:
        value, picks = self._gathered(row), _picks(row)
        signs = sorted({pick.sign for pick in picks.values()}, reverse=True)
        start = total or self.constant(0)
        result = start if None in row else self.add(total, value, signs.pop(0))
        for sign in signs:
            mask = self._mask([lane for lane, pick in picks.items() if pick.sign == sign])
            least, most = sorted((sign * value.least, sign * value.most))
            hull = min(result.least, start.least + least), max(result.most, start.most + most)
            name = "masked add" if sign > 0 else "masked sub"
            result = self.op(name, hull, result, mask, start, value, updates=1)
        return result

    def condition(self, word: Value) -> Limb:
        spread = self.op("broadcast", (0, 0), Limb(word, 0, 0))
        return self.op("and", (0, 1), spread, self.constant(1))

    def _move_pair(
        self, name: str, outs: tuple[Value, ...], x: Value, start: Place, at: int, lane: int
    ) -> None:
        place = Place(start.pointer, start.offset + at, 16)
        op = Op(name, outs, (x, start.pointer), self.stage, immediate=lane // 2, place=place)
        self.program.ops.append(op)

    def load_words(self, offsets: Sequence[int], starts: Sequence[Place]) -> list[Value]:
        words: list[Value] = []
        for first in _in_twos(len(offsets)):
            sides = [self.constant(0)] * 2
            for lane, start in enumerate(starts):
                made = self.program.new_value(_VECTOR)
                self._move_pair(
                    "v load pair", (made,), sides[lane % 2].value, start, offsets[first], lane
                )
                sides[lane % 2] = Limb(made, 0, 0)
            words[first:] = (self.op(f"pair {side}", (0, 0), *sides).value for side in range(2))
        return words

    def store_words(self, words: Sequence[tuple[int, Limb]], starts: Sequence[Place]) -> None:
        for first in _in_twos(len(words)):
            (offset, low), (_, high) = words[first : first + 2]
            for lane, start in enumerate(starts):
                pairs = self.op(f"pair {lane % 2}", (0, 0), low, high)
                self._move_pair("v store pair", (), pairs.value, start, offset, lane)


class _Writer(IfmaWriter):
    forms = _FORMS

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        if op.place is None:
            super().lane_op(op, writes, reads)
            return
        where, index = Memory(reads[-1], op.place.offset, unit="xmmword"), op.immediate or 0
        if writes:
            self.line("vinserti32x4", writes[0], reads[0], where, index, place=op.place)
        else:
            self.line("vextracti32x4", where, reads[0], index, place=op.place)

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
    vector_names = {_VECTOR: Ifma.vector_names, MASK: Ifma.mask_names}  # noqa: RUF012

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        if not program.makes_calls:
            return file
        program.also_saves = [_FRAME_POINTER]
        names = [name for name in file.words.names if name != _FRAME_POINTER]
        return replace(file, words=Bank(names, range(len(names))), fewest=len(names))
