"""One level of Karatsuba on differences, for signed limbs with one column in a vector."""

from collections.abc import Sequence

from ..columns import Band, Columns
from ..products import Fill, PlacedProduct


def _add_cyclic(columns: Columns, product: PlacedProduct, band: Band, half: int) -> None:
    """Add columns k and k + half of a product of halves, for each k in the band."""
    x, y, sign, offset = product
    for j in range(half):
        for k in band:
            column = offset + k + (half if j > k else 0)
            columns.multiply(column, x.vector((k - j) % half), y.limb(j), sign)


def karatsuba(columns: Columns, products: Sequence[PlacedProduct]) -> Fill:
    """The high half of the low product and the low half of the high one share their sums."""
    length = products[0].x.length
    half = -(-length // 2)
    outer: list[PlacedProduct] = []
    middle: list[PlacedProduct] = []
    for x, y, sign, _ in products:
        low = PlacedProduct(x.slice(0, half), y.slice(0, half), sign)
        high = PlacedProduct(x.slice(half, length), y.slice(half, length), sign, half)
        outer += low, high
        middle.append(PlacedProduct(high.x.plus(low.x, -1), low.y.plus(high.y, -1), sign, half))
    outer.sort(key=lambda product: product.offset)

    def fill(first: Band) -> None:
        """It fills every column at the first call, with three of its own for each of a band's."""
        step = max(1, len(first) // 3)
        for at in range(0, 0 if first.start else half, step):
            band = range(at, min(half, at + step))
            for product in outer:
                _add_cyclic(columns, product, band, half)
            for k in band:
                low, shared, high = (columns.total(k + half * index) for index in range(3))
                columns.replace(k + half, columns.unit.add(low, shared))
                columns.add(k + 2 * half, shared)
                columns.add(k + 3 * half, high)
            for product in middle:
                _add_cyclic(columns, product, band, half)

    return fill
