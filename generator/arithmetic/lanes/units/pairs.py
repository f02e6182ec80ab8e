"""NEON: two lanes of signed 32-bit limbs, whose products are summed in 64 bits."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from emulate.model.layout import Interval

from ....ir.program import Place, Value
from ..vectors import LONG_BITS, SHORT_BITS, Vector, hull, plus, signed_range, times
from .base import Totals
from .shuffling import FREE, Pick, Row, ShufflingUnit


def _filled(row: Row) -> list[Pick | None]:
    """A free lane takes the other lane of the same source."""
    other = next(each for each in row if isinstance(each, Pick))
    spare = other._replace(lane=1 - other.lane)
    return [each if isinstance(each, Pick) else spare if each == FREE else None for each in row]


def summed(total: Vector, x: Vector, y: Vector, weight: int) -> list[Interval]:
    """The intervals of total + weight * x * y. y may be one limb for all of x's."""
    products = map(times, x.limbs, y.limbs * len(x.limbs))
    return [plus(*pair, weight) for pair in zip(total.limbs, products, strict=True)]


class Pairs(ShufflingUnit):
    lanes = 2
    radixes = (29, 28, 27, 26)
    limb_bytes = 4
    factors = signed_range(SHORT_BITS)
    has_short_factors = True
    halves = 1
    weights: ClassVar[Sequence[int]] = (1, 2)
    destructive: ClassVar[Sequence[str]] = (
        "multiply add",
        "add carry",
        "pick 01",
        "pick 01 narrow",
    )
    # Whether one instruction can take any lane from each of two vectors.
    has_every_pick: ClassVar[bool]

    def _widen(self, x: Vector) -> Vector:
        return self.op("widen", x.limbs, x)

    def widened(self, x: Vector) -> Vector:
        if x.least == x.most:
            return self.limbs_of(x.mosts)
        return x if x.is_wide else self._widen(self.narrowed(x))

    def narrowed(self, x: Vector) -> Vector:
        self.require(x, *self.factors)
        return self.op("narrow", x.limbs, x, wide=False) if x.is_wide else x

    def _sum(self, x: Vector, y: Vector, sign: int) -> Vector:
        if sign < 0 or x.is_wide == y.is_wide:
            return super()._sum(x, y, sign)
        wide, short = (x, y) if x.is_wide else (y, x)
        return self.op("add to wide", map(plus, x.limbs, y.limbs), wide, self.narrowed(short))

    def _carries(self, x: Vector) -> list[Interval]:
        self.require(x, *signed_range(LONG_BITS))
        return [(least >> self.bits, most >> self.bits) for least, most in x.limbs]

    def add_carry(self, total: Vector, x: Vector) -> Vector:
        if total.is_zero or x.within(0, self.digit_max):
            return super().add_carry(total, x)
        limbs = map(plus, total.limbs, self._carries(x))
        return self.op("add carry", limbs, self.widened(total), self.widened(x), by=self.bits)

    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        [total] = totals
        y = self.narrowed(self.shifted_left(y, weight - 1))
        limbs = summed(total, x, y, 1)
        if total.is_zero:
            return (self.op("multiply", limbs, x, y),)
        return (self.op("multiply add", limbs, self.widened(total), x, y),)

    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        if inverse == self.digit_max:
            column = self.negated(column)
        elif inverse != 1:
            factors = self.factor_digit(column), self.constant(inverse, wide=False)
            [column] = self.multiply_add((self.zero,), *factors)
        return self.factor_digit(column)

    @staticmethod
    def row_cost(row: Row, is_first: bool) -> int:
        one, other = _filled(row)
        signs = {each.sign for each in (one, other) if each}
        is_whole = one and other and one.lane == 0 and other == one._replace(lane=1)
        return (not is_whole) + (len(signs) > 1) + (not is_first or signs == {-1})

    def picked(self, x: Vector, first: int, y: Vector, second: int) -> Vector:
        """Lane `first` of x, and lane `second` of y."""
        if x.value == y.value and (first, second) == (0, 1):
            return x
        wide, (x, y) = self._alike([(0, 0)], x, y)
        if not self.has_every_pick and (first, second) != (1, 0):
            x = x if first else self.picked(x, 1, x, 0)
            y = self.picked(y, 1, y, 0) if second else y
            first, second = 1, 0
        name = f"pick {first}{second}" + ("" if wide else " narrow")
        return self.op(name, [hull(x.limbs + y.limbs)], x, y, wide=wide)

    def add_row(self, total: Vector, row: Row) -> Vector:
        picks = _filled(row)
        sign = max(each.sign for each in picks if each)
        sources = [each.source for each in picks if each]
        wide = any(each.is_wide for each in sources if isinstance(each, Vector))
        lanes: list[tuple[Vector, int]] = []
        for index, each in enumerate(picks):
            if each and isinstance(each.source, Vector):
                lanes.append((self.add(self.zero, each.source, each.sign * sign), each.lane))
            else:
                lanes.append((self.constant(0, wide), 1 - index))
        return self.add(total, self.picked(*lanes[0], *lanes[1]), sign)

    def from_scalar(self, x: Vector) -> Vector:
        return self.op("from scalar", x.limbs, x)

    @abstractmethod
    def load_word(self, first: Place, second: Place) -> Value: ...

    def load_words(self, offsets: Sequence[int], starts: Sequence[Place]) -> list[Value]:
        ends = starts[0], starts[-1]
        return [
            self.load_word(*(Place(x.pointer, x.offset + at, 8) for x in ends)) for at in offsets
        ]

    def low_bit(self, word: Value) -> Vector:
        anything = (self.factors,)
        return self.keep(self.op("spread", anything, Vector(word, anything), wide=False), [1])
