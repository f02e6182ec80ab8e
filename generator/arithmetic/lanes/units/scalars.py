"""The scalar multiplier as one more lane, on the same limbs, beside a unit of signed pairs."""

from collections.abc import Iterable, Sequence

from emulate.model.layout import Interval

from ....ir.program import Place, Type, Value
from ..vectors import ANYTHING, SHORT_BITS, Vector, signed_range
from .base import Totals
from .pairs import summed
from .shuffling import Pick, Row, ShufflingUnit


class Scalars(ShufflingUnit):
    """Every limb is a signed word. It is narrow if its low half can be a factor."""

    lanes = 1
    limb_bytes = 4
    factors = signed_range(SHORT_BITS)
    has_short_factors = True
    halves = 1
    weights = (1, 2)
    prefix = "v scalar"

    def type_of(self, limbs: int, is_wide: bool) -> Type:
        return self.program.word

    def by_lane(self, numbers: Sequence[int], wide: bool = True) -> Vector:
        return super().by_lane(numbers)._replace(is_wide=wide)

    def load(self, place: Place, limbs: Iterable[Interval]) -> Vector:
        return super().load(place._replace(aligned=False), limbs)

    def widened(self, x: Vector) -> Vector:
        return x._replace(is_wide=True)

    def narrowed(self, x: Vector) -> Vector:
        self.require(x, *self.factors)
        return self.op("extend", x.limbs, x, wide=False) if x.is_wide else x

    def digit(self, x: Vector) -> Vector:
        if x.within(0, self.digit_max):
            return x
        return self.op("and", [(0, self.digit_max)], x, by=self.digit_max)

    def factor_digit(self, x: Vector) -> Vector:
        return self.digit(x)._replace(is_wide=False)

    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        [total] = totals
        if weight == 2:
            y = self.narrowed(self.add(y, y))
        limbs = summed(total, x, y, 1)
        if total.is_zero:
            return (self.op("multiply", limbs, x, y),)
        return (self.op("multiply add", limbs, x, y, total),)

    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        if inverse != 1:
            [column] = self.multiply_add((self.zero,), self.digit(column), self.constant(inverse))
        return self.digit(column)

    @staticmethod
    def row_cost(row: Row, is_first: bool) -> int:
        return int(not is_first or any(isinstance(x, Pick) and x.sign < 0 for x in row))

    def add_row(self, total: Vector, row: Row) -> Vector:
        [pick] = row
        assert isinstance(pick, Pick) and isinstance(pick.source, Vector)
        return self.add(total, pick.source, pick.sign)

    def load_words(self, offsets: Sequence[int], starts: Sequence[Place]) -> list[Value]:
        [start] = starts
        places = [Place(start.pointer, start.offset + at, 8) for at in offsets]
        return [ShufflingUnit.load(self, place, [(0, ANYTHING)]).value for place in places]
