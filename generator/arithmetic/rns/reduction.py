"""Montgomery's reduction in residues: a change to the second base, and an exact one back."""

from collections.abc import Generator, Sequence
from functools import reduce

from ..lanes.units.repacking import RepackingUnit
from ..lanes.vectors import Vector
from .bases import FACTOR_BITS, LANES, Bases
from .lanes import Lanes, Wide

_SWAPPED = 0x55


class Reduction:
    """Its generators pause after each few ops, so that several reductions can take turns."""

    def __init__(self, unit: RepackingUnit, bases: Bases) -> None:
        self._unit = unit
        self._bases = bases
        self._first, self._second = (
            [Lanes(unit, bases, base, index) for index in range(base.vectors)]
            for base in (bases.first, bases.second)
        )
        # In the order of an element's vectors.
        self.lanes = [*self._first, *self._second]

    def _spread(self, digits: Sequence[Vector], first: int) -> Vector:
        """The digit with that index in the even lanes, and the next in the odd ones."""
        vector = digits[first // LANES]
        return self._unit.op(
            "spread pair", vector.limbs, vector, by=_SWAPPED * (first % LANES // 2)
        )

    def _swapped(self, pairs: Vector) -> Vector:
        return self._unit.op("turn pairs", pairs.limbs, pairs, by=_SWAPPED)

    def _changed(
        self, digits: Sequence[Vector], rows: Sequence[Sequence[int]], totals: dict[Lanes, Wide]
    ) -> Generator[None, None, Vector]:
        """Add each digit times its row. Return the sum of the even digits, and of the odd ones."""
        sums = self._unit.zero
        for first in range(0, len(rows), 2):
            pairs = self._spread(digits, first)
            sums = self._unit.add(sums, pairs)
            for turn, factor in enumerate((pairs, self._swapped(pairs))):
                row = [rows[first + (at + turn) % 2][at] for at in range(len(rows))]
                for lanes, total in totals.items():
                    totals[lanes] = lanes.plus_product(total, factor, lanes.constant(row))
                yield
        return sums

    def _over_the_radix(self, lanes: Lanes, x: Wide) -> Wide:
        bases = self._bases
        low, carry = lanes.split(x.low)
        digits = low, *lanes.split(self._unit.add(x.high, carry))
        total = Wide(lanes.constant(bases.second.words_of(bases.centring)), self._unit.zero)
        for index, digit in enumerate(digits):
            factor = lanes.constant(bases.over_the_radix(1 << FACTOR_BITS * index))
            total = lanes.plus_product(total, digit, factor)
        return total

    def reduced(self, wides: Sequence[Wide]) -> Generator[None, None, list[Vector]]:
        unit, bases, count = self._unit, self._bases, len(self._first)
        quotient = list(map(Lanes.folded, self._first, wides))
        yield
        pairs = zip(self._second, wides[count:], strict=True)
        totals = {lanes: self._over_the_radix(lanes, x) for lanes, x in pairs}
        yield
        yield from self._changed(quotient, bases.rows_to_the_second, totals)
        second = [lanes.folded(total) for lanes, total in totals.items()]
        yield
        totals = {lanes: lanes.zero for lanes in self._first}
        sums = yield from self._changed(second, bases.rows_to_the_first, totals)
        # A result is far below N, so the sum of its digits is close to a multiple of 2^bits.
        rounded = reduce(unit.add, (sums, self._swapped(sums), unit.constant(1 << bases.bits - 1)))
        excess = unit.shifted_right(rounded, bases.bits)
        back = bases.first.words_of(-bases.second.product)
        for lanes, total in totals.items():
            totals[lanes] = lanes.plus_product(total, excess, lanes.constant(back))
        yield
        return [*(lanes.folded(total) for lanes, total in totals.items()), *second]
