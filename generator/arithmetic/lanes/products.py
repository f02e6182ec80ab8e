"""Add products to columns row by row. A band of columns stays in registers as the limbs go by."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from .columns import Band, Columns
from .factors import Factor


class PlacedProduct(NamedTuple):
    """sign * x * y, moved up by `offset` columns. It is a square when both are the same object."""

    x: Factor
    y: Factor
    sign: int = 1
    offset: int = 0


# It adds what belongs in a band. It is called for each band in turn, lowest first.
Fill = Callable[[Band], None]
# A method of multiplying plugs in as this.
Multiply = Callable[[Columns, Sequence[PlacedProduct]], Fill]


def _reached(columns: Columns, product: PlacedProduct, j: int, band: Band) -> list[tuple[int, int]]:
    """For row j, each vector in the band that it adds to, and the limb of x that starts that."""
    first = product.offset + j
    own = columns.covering(first, first + product.x.length)
    indices = range(max(own.start, band.start), min(own.stop, band.stop))
    return [(index, columns.first_column(index) - first) for index in indices]


def _add_rows(columns: Columns, product: PlacedProduct, band: Band) -> None:
    x, y, sign, _ = product
    for j in range(y.length):
        if reached := _reached(columns, product, j, band):
            limb = y.limb(j)
            for index, vector in [(index, x.vector(start)) for index, start in reached]:
                columns.multiply(index, vector, limb, sign)
        columns.next_row()


def _add_diagonal(columns: Columns, product: PlacedProduct, band: Band) -> None:
    """The square of each limb."""
    unit = columns.unit
    x, _, sign, offset = product
    diagonal = dict.fromkeys(band, unit.zero)
    for j in range(x.length):
        index, place = columns.place(offset + 2 * j)
        if index in band:
            diagonal[index] = unit.add(diagonal[index], x.alone(j, place))
    columns.settle(band)
    for index, vector in diagonal.items():
        columns.multiply(index, vector, vector, sign)


def _add_square(columns: Columns, product: PlacedProduct, band: Band) -> None:
    """Each cross product once and doubled, and then the squares of the limbs.

    Limb j meets those above it, or those below it if that spares the masks.
    """
    unit = columns.unit
    x, _, sign, offset = product
    side = -1 if unit.group == 2 and not columns.place(offset)[1] else 1
    # A unit that cannot double a product doubles their sums, which must not have the squares yet.
    doubles_at_once = 2 in unit.weights and unit.group > 1
    if doubles_at_once:
        _add_diagonal(columns, product, band)
    for j in range(x.length):
        for index, start in _reached(columns, product, j, band):
            is_wanted = [(start + at - j) * side > 0 for at in range(unit.group)]
            if any(is_wanted):
                limb = x.limb(j)
                vector = x.vector(start)
                if not all(is_wanted):
                    vector = unit.keep(vector, [vector.width * each for each in is_wanted])
                columns.multiply(index, vector, limb, 2 * sign)
        columns.next_row()
    if not doubles_at_once:
        _add_diagonal(columns, product, band)


def add_products(columns: Columns, products: Sequence[PlacedProduct], band: Band) -> None:
    for product in products:
        (_add_square if product.x is product.y else _add_rows)(columns, product, band)


def by_rows(columns: Columns, products: Sequence[PlacedProduct]) -> Fill:
    return partial(add_products, columns, products)
