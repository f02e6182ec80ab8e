"""AVX-512 IFMA: products of 52-bit limbs, shuffles, and carries resolved by sums of masks."""

from collections.abc import Iterable, Mapping, Sequence

from ...arithmetic.lanes.units.base import Totals
from ...arithmetic.lanes.units.repacking import RepackingUnit
from ...arithmetic.lanes.units.shuffling import Pick, Row, ShufflingUnit, Tariff
from ...arithmetic.lanes.vectors import ANYTHING, LONG_BITS, MASK, Vector, hull, plus
from ...ir.program import Op, Place, Program, Value
from ...tuning.choices import APART, BAND

_BITS = 52
_LANES = 8
# A mask holds the lanes of so many vectors, and of one more for the carry out of them.
_MASKED_VECTORS = 7
# What a slow shuffle costs beyond its op. It only decides between equals.
_ACROSS_PAIRS = 1 / 64
_ANY_WORD = ((0, ANYTHING),)


def _in_twos(count: int) -> list[int]:
    """The first of each two words that move together. The last two may overlap those before."""
    return [min(at, count - 2) for at in range(0, count, 2)]


def _picks(row: Row) -> dict[int, Pick]:
    return {lane: each for lane, each in enumerate(row) if isinstance(each, Pick)}


def _stays_in_pairs(picks: Mapping[int, Pick]) -> bool:
    """A shuffle within pairs of lanes is much quicker than one across them."""
    return all(pick.lane // 2 == at // 2 for at, pick in picks.items())


def _source_of(picks: Mapping[int, Pick]) -> Vector:
    source = next(iter(picks.values())).source
    assert isinstance(source, Vector)
    return source


def _by_source(row: Row) -> list[tuple[bool, dict[int, Pick]]]:
    """For each source, whether it has to move, and its picks. Those that stay come first."""
    sources: dict[object, dict[int, Pick]] = {}
    for lane, pick in _picks(row).items():
        sources.setdefault(pick.source, {})[lane] = pick
    found = [(any(at != x.lane for at, x in own.items()), own) for own in sources.values()]
    return sorted(found, key=lambda each: each[0])


class IfmaUnit(RepackingUnit, ShufflingUnit):
    lanes = _LANES
    radixes = (_BITS,)
    limb_bytes = 8
    plain_bits = _BITS - 1
    blends = True
    # A multiply issues as quickly as a shuffle, and a square's columns must all be doubled.
    tariff = Tariff(multiply=1.2, square=0.85, upkeep=5)
    carries_early = False
    factors = 0, (1 << _BITS) - 1
    variants = ({BAND: 3, APART: True},)
    destructive = (
        *("multiply low", "multiply high", "add where"),
        *("masked add", "masked sub", "masked permute", "masked turn pairs"),
    )

    def __init__(self, program: Program, bits: int, elements: int, group: int = 1) -> None:
        super().__init__(program, bits, elements, group)
        self.sums_high_halves_anywhere = bits == _BITS
        self._conditions: dict[Value, Vector] = {}

    def mask_of(self, lanes: Iterable[int]) -> Vector:
        bits = sum(1 << lane for lane in lanes)
        if (key := ("mask", bits)) not in self._constants:
            self._constants[key] = Vector(self.program.new_value(MASK), ((0, 1),))
            self.program.constants[self._constants[key].value] = bits
        return self._constants[key]

    def _spread(self, x: Vector, limb: int) -> Vector:
        limbs = [x.limbs[limb]] * self.group
        if self.elements == 2:
            return self.op("spread pair", limbs, x, by=0x55 * limb)
        return self.op("permute", limbs, self.constant(limb), x)

    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        halves = zip(("low", "high"), totals, self._halves_at_most(x, y, _BITS), strict=True)
        return tuple(
            self.op(f"multiply {half}", self._grown(total, more), total, x, y)
            if any(more)
            else total
            for half, total, more in halves
        )

    def settled(self, totals: Totals) -> Totals:
        low, high = totals
        return low, self.shifted_left(high, _BITS - self.bits)

    def factor_digit(self, x: Vector) -> Vector:
        """A multiplication reads only the low 52 bits of a factor."""
        if self.bits < _BITS:
            return self.digit(x)
        return x if x.within(*self.factors) else x.assuming([self.factors] * self.group)

    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        digit = self.factor_digit(column)
        if inverse == 1:
            return digit
        return self.multiply_add((self.zero, self.zero), digit, self.constant(inverse))[0]

    def _ranks(self, name: str, vectors: Sequence[Vector], top: int, first: int = 0) -> Vector:
        """One mask for the lanes of all the vectors, compared with the largest digit."""
        if len(vectors) == 1:
            bound = self.limbs_of(self.below_top(first, top, self.digit_max, ANYTHING))
            return self.mask_op(name, vectors[0], bound)
        half = 1 << (len(vectors) - 1).bit_length() - 1
        low = self._ranks(name, vectors[:half], top, first)
        high = self._ranks(name, vectors[half:], top, first + half)
        return self.mask_op(f"join {_LANES * half}", high, low)

    def _carries_in(self, generates: Vector, reaches: Vector) -> Vector:
        """A lane that only reaches the largest digit passes a carry on, as a 1 + 0 does."""
        total = self.mask_op("add masks", generates, reaches)
        return self.mask_op("xor masks", total, self.mask_op("xor masks", generates, reaches))

    def resolve_carries(self, vectors: Sequence[Vector], top: int) -> list[Vector]:
        if top // self.group > _MASKED_VECTORS:
            vectors = self.resolve_carries(vectors, done := _MASKED_VECTORS * self.group)
            rest = self.resolve_carries(vectors[_MASKED_VECTORS:], top - done)
            return [*vectors[:_MASKED_VECTORS], *rest]
        below = vectors[: -(-top // self.group)]
        generates, reaches = (self._ranks(name, below, top) for name in ("above", "at least"))
        if self.elements == 1:
            carries = self._carries_in(generates, reaches)
        else:  # for each element, the other's lanes pass every carry on
            masks = [self.mask_of(range(first, LONG_BITS, 2)) for first in (0, 1)]
            own = []
            for mine, others in (masks, masks[::-1]):
                starts = self.mask_op("and masks", generates, mine)
                passes = self.mask_op("or masks", reaches, others)
                own.append(self.mask_op("and masks", self._carries_in(starts, passes), mine))
            carries = self.mask_op("or masks", *own)
        result = list(vectors)
        for index, vector in enumerate(vectors[: top // self.group + 1]):
            mask = self.mask_op("shift mask", carries, by=_LANES * index) if index else carries
            limbs = self._grown(vector, self.below_top(index, top + 1, 1, 0))
            added = self.op("add where", limbs, vector, mask, self.constant(1))
            result[index] = self.keep(added, self.below_top(index, top, self.bits, LONG_BITS))
        return result

    @staticmethod
    def row_cost(row: Row, is_first: bool) -> float:
        sources, signs = _by_source(row), {pick.sign for pick in _picks(row).values()}
        shuffles: float = len(sources) - (not sources[0][0])
        shuffles += _ACROSS_PAIRS * sum(not _stays_in_pairs(picks) for _, picks in sources)
        return shuffles + (len(signs) - (is_first and 1 in signs and None not in row))

    def _gathered(self, row: Row) -> Vector:
        value = None
        sources = _by_source(row)
        if self.bits < _BITS:  # such stages wait for their products, so the newest is merged last
            sources.sort(key=lambda each: _source_of(each[1]).value)
        for moves, picks in sources:
            source = _source_of(picks)
            limbs = [hull(source.limbs + (value or source).limbs)]
            order = [picks[at].lane if at in picks else at for at in range(_LANES)]
            if _stays_in_pairs(picks):
                name, ins = "turn pairs", [source]
                by: int | None = sum(lane % 2 << at for at, lane in enumerate(order))
            else:
                name, ins, by = "permute", [self.by_lane(order), source], None
            if value is None:
                value = self.op(name, limbs, *ins, by=by) if moves else source
            elif moves:
                mask = self.mask_of([*picks])
                value = self.op(f"masked {name}", limbs, value, mask, *ins, by=by)
            else:
                value = self.op("select", limbs, self.mask_of([*picks]), source, value)
        assert value
        return value

    def add_row(self, total: Vector, row: Row) -> Vector:
        value, picks = self._gathered(row), _picks(row)
        signs = sorted({pick.sign for pick in picks.values()}, reverse=True)
        result = total if None in row else self.add(total, value, signs.pop(0))
        for sign in signs:
            mask = self.mask_of([lane for lane, pick in picks.items() if pick.sign == sign])
            limbs = [hull([*result.limbs, plus(total.limbs[0], value.limbs[0], sign)])]
            name = "masked add" if sign > 0 else "masked sub"
            result = self.op(name, limbs, result, mask, total, value)
        return result

    def low_bit(self, word: Value) -> Vector:
        return self.keep(self.broadcast(word), [1])

    def blended(self, word: Value, if_set: Vector, if_clear: Vector) -> Vector:
        if word not in self._conditions:
            self._conditions[word] = self.at_least(self.low_bit(word), 1)
        return self.select(self._conditions[word], if_set, if_clear)

    def _move_pair(
        self, name: str, outs: tuple[Value, ...], x: Value, start: Place, at: int, lane: int
    ) -> None:
        place = Place(start.pointer, start.offset + at, 16)
        op = Op(name, outs, (x, start.pointer), self.stage, immediate=lane // 2, place=place)
        self.program.ops.append(op)

    def load_words(self, offsets: Sequence[int], starts: Sequence[Place]) -> list[Value]:
        words: list[Value] = []
        for first in _in_twos(len(offsets)):
            sides = [self.zero] * 2
            for lane, start in enumerate(starts):
                made = self.program.new_value(self.type_of(1, True))
                self._move_pair(
                    "v load pair", (made,), sides[lane % 2].value, start, offsets[first], lane
                )
                sides[lane % 2] = Vector(made, _ANY_WORD)
            words[first:] = (self.op(f"pair {side}", _ANY_WORD, *sides).value for side in range(2))
        return words

    def store_words(self, words: Sequence[tuple[int, Vector]], starts: Sequence[Place]) -> None:
        for first in _in_twos(len(words)):
            (offset, low), (_, high) = words[first : first + 2]
            for lane, start in enumerate(starts):
                pairs = self.op(f"pair {lane % 2}", _ANY_WORD, low, high)
                self._move_pair("v store pair", (), pairs.value, start, offset, lane)
