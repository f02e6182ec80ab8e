"""From a sum of products to signed limbs: the last multiple of p, and the carries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....tuning.choices import Choices
from ..columns import Band, Columns
from ..factors import Factor
from ..montgomery import Reduction
from ..products import Multiply, PlacedProduct, add_products, by_rows
from ..radix import Radix
from ..units.neon import NeonUnit
from ..vectors import SHORT_BITS, Overflow, Vector

_ESTIMATE_BITS = 24


@dataclass(frozen=True)
class Sum:
    """The unit's lanes are two adjacent columns, or one column of two separate sums."""

    unit: NeonUnit
    # Bounds on the magnitude of each column, and of the whole.
    magnitudes: Sequence[int]
    most: int
    products: Sequence[PlacedProduct] = ()
    method: Multiply = by_rows
    addend: Factor | None = None


class Carrier:
    def __init__(self, total: Sum, radix: Radix, choose: Choices, reduces: bool) -> None:
        self.sum = total
        self.unit = total.unit
        self.choose = choose
        self.top = radix.steps + radix.limbs - 1
        self.radix = radix if reduces else radix._replace(steps=0, limbs=self.top + 1)

    def _finish_sums(self, columns: Columns, band: Band) -> None:
        """Add the addend. The bounds that come from the sum's meaning are the tighter ones."""
        addend, group = self.sum.addend, self.unit.group
        magnitudes = [*self.sum.magnitudes, *[0] * (self.top + 2)]
        for index in band:
            if addend:
                columns.add(index, addend.vector(index * group))
            if not (total := columns.total(index)).is_zero:
                mosts = magnitudes[index * group :][:group]
                columns.replace(index, total.assuming((-most, most) for most in mosts))

    def _estimate(self, below: int) -> Vector | None:
        """The cheap final reduction: one more quotient limb, read from the sum's top column."""
        unit, magnitudes = self.unit, self.sum.magnitudes
        p, bits, _, steps = self.radix
        radix = 1 << bits * steps
        if self.sum.most // radix + p < below:
            return None
        unit.stage = "estimate the multiple of p to take off the result"
        column = max(index for index, most in enumerate(magnitudes) if most)
        columns = Columns(unit)
        band = columns.covering(column, column + 1)
        add_products(columns, self.sum.products, band)
        self._finish_sums(columns, band)
        shift = min(SHORT_BITS, max(1, magnitudes[column].bit_length() - _ESTIMATE_BITS))
        exact = Fraction(1 << shift + bits * column + SHORT_BITS, radix * p)
        unread = sum(most << bits * i for i, most in enumerate(magnitudes[:column]))
        error = (unread + (1 << shift + bits * column)) // radix
        rounding = p * abs(round(exact) - exact) * ((magnitudes[column] >> shift) + 1)
        error += int(rounding) >> SHORT_BITS
        if p + error + 2 >= below:
            raise Overflow("the top limb is too short to estimate the final reduction from")
        top = unit.truncated(columns.total(band.start), shift)
        [scaled] = unit.multiply_add((unit.zero,), top, unit.constant(-round(exact), wide=False))
        return unit.spread(unit.truncated(scaled, SHORT_BITS), column % unit.group)

    def _uncarried(self, estimate: Vector | None) -> Iterator[Vector]:
        unit, radix = self.unit, self.radix
        size = self.choose("columns in a block", (4, 3, 5, 6, 2))
        can_borrow = radix.steps and radix.reduction_digits(True) != radix.reduction_digits(False)
        may_borrow = self.choose("negative digits", (False, True)) if can_borrow else False
        columns = Columns(unit)
        add_band = self.sum.method(columns, self.sum.products)

        def fill(band: Band) -> None:
            last = min(self.top, band.stop * unit.group - 1)
            unit.stage = f"columns {band.start * unit.group} to {last}"
            add_band(band)
            self._finish_sums(columns, band)

        return Reduction(columns, radix, may_borrow).result(fill, size, estimate)

    def _carry_within(self, total: Vector) -> Vector:
        return total if self.unit.group == 1 else self.unit.pass_carry(total, 1, total)

    def _carried(
        self, estimate: Vector | None, restart: int | None
    ) -> Iterator[tuple[int, Vector, Vector | None]]:
        """Each column of the result, with its carries in. A second carry chain starts at `restart`.
        That column comes with the one before it, whose carry it has not been given yet."""
        unit = self.unit
        below = unit.zero
        columns = range(self.radix.steps, self.top + 1, unit.group)
        for column, total in zip(columns, self._uncarried(estimate), strict=True):
            if column != restart:
                total = unit.pass_carry(total, 0, below)
            if column < self.top:
                total = self._carry_within(total)
            yield column, total, below if column == restart else None
            below = total

    def limbs(self, below: int) -> Iterator[Vector]:
        """The result, in vectors of the sum's shape."""
        unit, bits, steps = self.unit, self.radix.bits, self.radix.steps
        middle = (steps + self.top) // 4 * 2
        can_split = unit.group == 2 and steps < middle < self.top - 1 and bits > 26
        chains = self.choose("carry chains", (1, 2) if can_split else (1,))
        estimate = self._estimate(below) if steps else None
        for column, total, waiting in self._carried(estimate, middle if chains == 2 else None):
            own = range(column, column + unit.group)
            kept = [bits if at < self.top else SHORT_BITS if at == self.top else 0 for at in own]
            if waiting:
                total = self._carry_within(unit.pass_carry(unit.digit(total), 0, waiting))
                kept = [bits, SHORT_BITS]
            yield unit.keep(unit.truncated(total), kept)

    def long_limbs(self) -> Iterator[Vector]:
        """The same for a sum that is not negative, each limb still in a long lane."""
        for _, total, _ in self._carried(None, None):
            yield self.unit.digit(self.unit.widened(total))
