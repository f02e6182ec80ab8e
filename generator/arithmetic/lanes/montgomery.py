"""Montgomery's reduction, column by column, interleaved with the product."""

from collections.abc import Iterator, Sequence

from .columns import Band, Columns
from .products import Fill
from .radix import Radix
from .vectors import LONG_BITS, Vector


class Reduction:
    """The first column of the result must start a vector."""

    def __init__(
        self, columns: Columns, radix: Radix, may_borrow: bool = False, early_carries: bool = False
    ) -> None:
        """If it may borrow, a run of ones in p becomes a negative digit. With early carries, a
        band's first sum starts from the carry, which spares an addition."""
        self._early_carries = early_carries
        self.columns = columns
        self.unit = columns.unit
        self.radix = radix
        self.digits = radix.reduction_digits(may_borrow)
        # The multiples of p so far: the digits, what multiplies them, and the first column.
        self._rows: list[tuple[Sequence[int], Vector, int]] = []
        self._is_cleared = False
        # Where a unit carries in place, this is the vector of the last column that was cleared.
        # Elsewhere it is that column, in every limb.
        self._cleared = self.unit.zero

    def _add_row(self, digits: Sequence[int], quotient: Vector, column: int, band: Band) -> None:
        self._rows.append((digits, quotient, column))
        self.columns.add_constant_row(digits, quotient, column, band)

    def add_quotient(self, column: int, quotient: Vector, band: Band) -> None:
        self._add_row(self.digits, quotient, column, band)

    def skip_all(self, last: Vector) -> None:
        """The caller has cleared every column. It gives the last, in every limb."""
        self._is_cleared = True
        self._rows.clear()
        self._cleared = last

    def _with_carry(self, column: int) -> Vector:
        """The column's vector, which now has the carry of the column before."""
        unit = self.unit
        index, limb = self.columns.place(column)
        total = self.columns.total(index)
        if not unit.carries_in_place:
            carry = unit.shifted_right(self._cleared, unit.bits)
            return unit.add(total, unit.keep(carry, [LONG_BITS, *[0] * (unit.group - 1)]))
        total = unit.pass_carry(total, limb, self._cleared)
        self.columns.replace(index, total)
        return total

    @property
    def _cancels_exactly(self) -> bool:
        """With a negative lowest digit, its product's low half is just the column's own digit."""
        return self.unit.halves == 2 and self.unit.group == 1 and self.digits[0] < 0

    def _clear_by_high_half(self, column: int, band: Band) -> None:
        unit = self.unit
        self._cleared = self._with_carry(column)
        quotient = unit.quotient(self._cleared, self.radix.inverse)
        self._add_row([0, *self.digits[1:]], quotient, column, band)
        lowest = unit.constant(-self.digits[0])
        _, high = unit.settled(unit.multiply_add((unit.zero, unit.zero), lowest, quotient))
        self.columns.add(column + 1, high, -1)

    def _clear_in_place(self, index: int, band: Band) -> None:
        unit, columns = self.unit, self.columns
        first = columns.first_column(index)
        if not any(self.digits[: unit.group]):  # no quotient adds to its own vector
            for limb in range(unit.group):
                self._cleared = self._with_carry(first + limb)
            quotients = unit.factor_digit(self._cleared)
            for limb in range(unit.group):
                self.add_quotient(first + limb, unit.spread(quotients, limb), band)
            return
        if self._cancels_exactly:
            self._clear_by_high_half(index, band)
            return
        for limb in range(unit.group):
            quotient = unit.quotient(self._with_carry(first + limb), self.radix.inverse, limb)
            self.add_quotient(first + limb, quotient, band)
            self._cleared = columns.total(index)

    def _clear_aside(self, index: int, band: Band) -> None:
        unit, columns = self.unit, self.columns
        first = columns.first_column(index)
        for column in range(max(first, 0), first + unit.group):
            from_below = unit.add_carry(columns.spread_half(column, 1), self._cleared)
            self._cleared = unit.add(columns.spread_half(column, 0), from_below)
            self.add_quotient(column, unit.quotient(self._cleared, self.radix.inverse), band)
            if self.digits[0]:
                self._cleared = unit.add(columns.spread_half(column, 0), from_below)

    def result(
        self, fill: Fill | None = None, size: int = 0, multiple: Vector | None = None
    ) -> Iterator[Vector]:
        """The vectors of the columns' sum over 2^(bits * steps), not carried, as each is finished.

        `fill` adds to the columns in bands of this size. The result gains this multiple of p.
        """
        columns, radix = self.columns, self.radix
        clear = self._clear_in_place if self.unit.carries_in_place else self._clear_aside
        end = columns.covering(0, radix.steps + radix.limbs).stop
        size = size or end
        for band in (range(at, min(end, at + size)) for at in range(0, end, size)):
            if self._early_carries and not self._cleared.is_zero:
                self._with_carry(band.start)
                self._cleared = self.unit.zero
            if fill:
                fill(band)
            for row in self._rows:
                columns.add_constant_row(*row, band)
            for index in band:
                column = columns.first_column(index)
                if column == radix.steps and multiple:
                    lowest, *others = self.digits
                    self._add_row([lowest - (radix.inverse == 1), *others], multiple, column, band)
                if column == radix.steps:
                    yield self._with_carry(column)
                    self._cleared = self.unit.zero
                elif column > radix.steps:
                    yield columns.total(index)
                elif not self._is_cleared:
                    clear(index, band)
