"""Numbers in the plain form, for a prime just below a power of two.

What passes the top limb comes back in at the bottom, times a small constant. So no step waits for a
quotient, and a single pass of carries, all side by side, makes a number fit to be a factor.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count

from ..carries import carried_once
from ..columns import Band, Columns
from ..factors import Factor
from ..products import PlacedProduct, add_products
from ..radix import digits_from
from ..vectors import LONG_BITS, Overflow, Vector
from .numbers import Number, Numbers

# A multiple with more set bits than this is quicker by multiplication than by shifts.
_MOST_SHIFTS = 3
# The sums that follow a product need these bits of a lane.
_SPARE_BITS = 3
_MOST_PASSES = 3
# So many columns give a multiplier enough independent sums.
_BAND = 5


def _bands(start: int, end: int) -> list[Band]:
    return [range(at, min(end, at + _BAND)) for at in range(start, end, _BAND)]


class FoldingNumbers(Numbers):
    def _columns(self) -> Columns:
        return Columns(self.unit, has_halves_apart=True)

    def _by_shifts(self, limb: Vector) -> Vector:
        unit, wrap = self.unit, self.radix.wrap
        shifts = (at for at in range(wrap.bit_length()) if wrap >> at & 1)
        return reduce(unit.add, (unit.shifted_left(limb, at) for at in shifts))

    def _add_wrapped(self, columns: Columns, high: Number) -> None:
        """Add what the limbs above the top one are worth."""
        unit, wrap = self.unit, self.radix.wrap
        largest = max(each.most for each in high) * wrap
        takes_one_product = largest <= unit.factors[1]
        can_shift = wrap.bit_count() <= _MOST_SHIFTS and not largest >> LONG_BITS - _SPARE_BITS
        if can_shift and not takes_one_product:
            for index, limb in enumerate(high):
                columns.add(index, self._by_shifts(limb))
            return
        if not all(limb.within(*unit.factors) for limb in high):
            high = carried_once(unit, [*high, unit.zero], len(high))
        for index, limb in enumerate(high):
            columns.multiply(index, limb, unit.constant(wrap))

    def _above(self, columns: Columns) -> Number:
        """Take out the columns above the top one."""
        above = range(self.radix.limbs, 2 * self.radix.limbs)
        high = list(map(columns.total, above))
        for index in above:
            columns.replace(index, self.unit.zero)
        return high

    def _folded(self, columns: Columns, high: Number) -> Number:
        while not all(limb.is_zero for limb in high):
            self._add_wrapped(columns, high)
            high = self._above(columns)
        return list(map(columns.total, self._whole))

    def sum_of_products(self, pairs: Sequence[tuple[Number, Number]]) -> Number:
        """The high columns come first, so that they are folded while the low ones are summed."""
        columns, limbs = self._columns(), self.radix.limbs
        factors = {id(x): Factor.of(self.unit, x, len(x)) for pair in pairs for x in pair}
        products = [PlacedProduct(factors[id(y)], factors[id(x)]) for x, y in pairs]
        for band in _bands(limbs - 1, 2 * limbs - 1):
            add_products(columns, products, band)
        high = self._above(columns)
        for band in _bands(0, limbs - 1):
            add_products(columns, products, band)
        return self._folded(columns, high)

    def _carried_round(self, x: Number) -> Number:
        *low, top = carried_once(self.unit, [*x, self.unit.zero], len(x))
        columns = self._columns()
        columns.replace_all(low)
        return self._folded(columns, [top])

    def _lifted(self, x: Number) -> Number:
        """With a multiple of p that keeps every limb from going below zero."""
        p, bits, _, _ = self.radix
        floors = [max(0, -limb.least) for limb in x]
        multiples = count((floors[-1] << self.top_shift) // p)
        spellings = (digits_from(each * p, bits, floors) for each in multiples)
        return self.plus(x, next(each for each in spellings if each[-1] >= floors[-1]))

    def _carried_until(self, x: Number, fits: Callable[[Number], bool]) -> Number:
        x = self._lifted(x) if any(limb.least < 0 for limb in x) else x
        for _ in range(_MOST_PASSES):
            if fits(x):
                return x
            x = self._carried_round(x)
        raise Overflow("its carries do not settle")

    def settled(self, x: Number, as_factor: bool = False) -> Number:
        return self._carried_until(x, lambda y: all(limb.within(*self.unit.factors) for limb in y))

    def to_store(self, x: Number, below: int) -> Number:
        return self._carried_until(x, lambda y: self.bound(y) <= below)

    def bound(self, x: Number) -> int:
        """A loose number's bound limits each of its limbs."""
        most = max(limb.most for limb in x)
        from_below = (most >> self.radix.bits - 1) + 2
        return most + from_below << self.top_shift

    def times(self, x: Number, factor: int) -> Number:
        unit, p = self.unit, self.radix.p
        if factor != 1:
            constant: list[Vector] = list(map(unit.constant, self.radix.digits(factor)))
            x = self.sum_of_products([(self.factor(x), constant)])
        *lower, top = self.carried(self.factor(x))
        bits = p.bit_length() - self.top_shift
        columns = self._columns()
        columns.replace_all([*lower, unit.keep(top, [bits])])
        columns.multiply(0, unit.shifted_right(top, bits), unit.constant(-p % 2 ** p.bit_length()))
        return self.carried(list(map(columns.total, self._whole)))
