"""Whole numbers in lanes: carries, multiples of constants, and the way to and from words."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ....ir.program import Place
from ..carries import carried_in_turn
from ..columns import Columns
from ..factors import Factor
from ..montgomery import Reduction
from ..products import Multiply, PlacedProduct, by_rows
from ..radix import Radix
from ..units.shuffling import ShufflingUnit
from ..vectors import ANYTHING, LONG_BITS, Overflow, Vector

_MOST_STEPS = 5
_WORD_BYTES = LONG_BITS // 8
# Limbs from the lowest up.
Number = list[Vector]


class Shape(NamedTuple):
    """How a product is laid out, which changes nothing in its value."""

    # So many columns are summed at a time.
    band: int
    has_halves_apart: bool = False
    # It is for sums of products that have no square.
    method: Multiply = by_rows


class Numbers:
    def __init__(self, unit: ShufflingUnit, radix: Radix, shape: Shape) -> None:
        self.unit = unit
        self.radix = radix
        self.shape = shape
        self.top_shift = radix.top_shift
        self._whole = range(radix.limbs)

    def _columns(self) -> Columns:
        return Columns(self.unit, has_halves_apart=self.shape.has_halves_apart)

    def sum_of_products(self, pairs: Sequence[tuple[Number, Number]]) -> Number:
        """Over the radix's Montgomery factor. It is not carried."""
        columns = self._columns()
        factors = {id(x): Factor.of(self.unit, x, len(x)) for pair in pairs for x in pair}
        products = [PlacedProduct(factors[id(y)], factors[id(x)]) for x, y in pairs]
        method = by_rows if any(x is y for x, y in pairs) else self.shape.method
        reduction = Reduction(
            columns, self.radix, may_borrow=True, early_carries=self.unit.carries_early
        )
        return list(reduction.result(method(columns, products), self.shape.band))

    def chosen(self, bit: Vector, if_set: Number, otherwise: Number) -> Number:
        columns = self._columns()
        opposite = self.unit.add(self.unit.constant(1, wide=False), bit, -1)
        for index in self._whole:
            columns.multiply(index, if_set[index], bit)
            columns.multiply(index, otherwise[index], opposite)
        return list(map(columns.total, self._whole))

    def plus(self, x: Number, digits: Sequence[int]) -> Number:
        constants = map(self.unit.constant, digits, (limb.is_wide for limb in x))
        return list(map(self.unit.add, x, constants))

    def carried(self, x: Number, as_factor: bool = False) -> Number:
        return carried_in_turn(self.unit, x, len(x) - 1, as_factor)

    def _least_top(self, x: Number, multiple: int) -> int:
        least = 0
        for limb, digit in zip(x, self.radix.sparse_digits(multiple * self.radix.p), strict=True):
            least = (least >> self.radix.bits) + limb.least + digit
        return least

    def settled(self, x: Number, as_factor: bool = False) -> Number:
        """Carried, and with enough of p added to be positive if the unit has no signs."""
        if self.unit.factors[0] < 0 or (least := self._least_top(x, 0)) >= 0:
            return self.carried(x, as_factor)
        guesses = count((-least << self.top_shift) // self.radix.p)
        multiple = next(each for each in guesses if self._least_top(x, each) >= 0)
        lifted = self.plus(x, self.radix.sparse_digits(multiple * self.radix.p))
        return self.carried(lifted, as_factor)

    def to_store(self, x: Number, below: int) -> Number:
        """Carried as far as memory needs. It may still be above the bound."""
        return self.settled(x)

    def factor(self, x: Number, must_carry: bool = False) -> Number:
        if must_carry or not all(limb.within(*self.unit.factors) for limb in x):
            x = self.settled(x, as_factor=True)
        return list(map(self.unit.narrowed, x))

    def bound(self, x: Number) -> int:
        """A multiple of p above the magnitude of a carried number."""
        size = max(x[-1].most + 1, -x[-1].least)
        return max(2, (size << self.top_shift) // self.radix.p + 1) * self.radix.p

    def times(self, x: Number, factor: int) -> Number:
        """A product with a constant, carried, and below 2p.

        Each limb is multiplied by its own residue, so a few steps of reduction are enough. For a
        power of two, most of those residues have a single digit.
        """
        p, bits, _, _ = radix = self.radix
        x = self.factor(x, must_carry=True)
        if x[-1].least < 0:
            x = self.factor(self.plus(x, radix.digits(-((x[-1].least << self.top_shift) // p) * p)))
        for steps in range(1, _MOST_STEPS):
            rows = [(y, (factor << bits * (i + steps)) % p) for i, y in enumerate(x)]
            if sum(limb.most * residue for limb, residue in rows) < p << bits * steps:
                columns = self._columns()
                for limb, residue in rows:
                    columns.add_constant_row(radix.digits(residue), limb, 0, self._whole)
                reduction = Reduction(columns, radix._replace(steps=steps))
                return self.carried(list(reduction.result(size=self.shape.band)))
        raise Overflow("a constant's product does not come out small")

    def is_positive(self, x: Number) -> Vector:
        """1 for a carried number that is not below 0, and else 0."""
        return self.unit.add(self.unit.constant(1), self.unit.shifted_right(x[-1], LONG_BITS - 1))

    def canonical(self, x: Number, multiple: int = 1) -> Number:
        """Below so many times p, for a carried number below twice that."""
        unit = self.unit
        digits = self.radix.sparse_digits(-multiple * self.radix.p)
        is_large = self.is_positive(self.carried(self.plus(x, digits)))
        columns = self._columns()
        columns.replace_all(x)
        columns.add_constant_row(digits, unit.narrowed(is_large), 0, self._whole)
        *lower, top = self.carried(list(map(columns.total, self._whole)))
        return [*lower, top.assuming([(0, top.most)])]

    def _field(self, pieces: Sequence[tuple[int, Vector]], start: int, bits: int) -> Vector:
        """The bits from `start` on of the sum of pieces, each at its place. More may be above."""
        unit = self.unit
        total = unit.zero
        for place, piece in pieces:
            if place < start + bits and piece.most >> max(0, start - place):
                by = place - start
                wide = unit.widened(piece)
                moved = unit.shifted_left(wide, by) if by >= 0 else unit.shifted_right(wide, -by)
                total = unit.add(total, moved)
        return total

    @staticmethod
    def _windows(size: int) -> Iterator[int]:
        """The offsets of 64-bit words that cover so many bytes. The last two may overlap."""
        return (min(at, size - _WORD_BYTES) for at in range(0, size, _WORD_BYTES))

    def from_words(self, elements: Sequence[Place], below: int, shift: int) -> Number:
        """Load an element into each lane, and shift it left."""
        unit, radix = self.unit, self.radix
        pieces: list[tuple[int, Vector]] = []
        windows = list(self._windows(elements[0].size))
        loaded = zip(windows, unit.load_words(windows, elements), strict=True)
        for index, (at, value) in enumerate(loaded):
            word = Vector(value, ((0, min(below - 1 >> 8 * at, ANYTHING)),))
            overlap = LONG_BITS * index - 8 * at
            word = unit.shifted_right(word, overlap) if overlap else word
            pieces.append((LONG_BITS * index + shift, word))
        lower = (self._field(pieces, radix.bits * i, radix.bits) for i in range(radix.limbs - 1))
        digits = list(map(unit.digit, lower))
        return [*digits, self._field(pieces, self.top_shift, below.bit_length() + shift)]

    def to_words(self, x: Number, elements: Sequence[Place]) -> None:
        """Store each lane of a carried number that fits."""
        pieces = [(self.radix.bits * index, limb) for index, limb in enumerate(x)]
        windows = self._windows(elements[0].size)
        words = [(at, self._field(pieces, 8 * at, LONG_BITS)) for at in windows]
        self.unit.store_words(words, elements)
