"""Products in signed limbs: operand scanning, and one level of refined Karatsuba."""

from collections.abc import Sequence

from ..arithmetic.lanes.columns import Band, Columns
from ..arithmetic.lanes.factors import Factor
from ..arithmetic.lanes.products import Fill, Multiply, PlacedProduct, add_products, by_rows


def _karatsuba(columns: Columns, products: Sequence[PlacedProduct]) -> Fill:
    """With t for a shift by half the limbs, x * y = (1 - t)(low - t * high) + t * middle.

    The high product is subtracted as it is made, which leaves one subtraction for each vector.
    """
    length = products[0].x.length
    # The halves must start on a pair of limbs.
    half = (length + 3) // 4 * 2
    parts: dict[Factor, tuple[Factor, ...]] = {}
    for factor in (factor for product in products for factor in product[:2]):
        low = factor.slice(0, half)
        high = factor.slice(half, length)
        parts.setdefault(factor, (low, high, low.plus(high)))
    outer = []
    middle = []
    for x, y, sign, _ in products:
        lows, highs, sums = zip(parts[x], parts[y], strict=True)
        outer.append(PlacedProduct(lows[0], lows[1], sign))
        outer.append(PlacedProduct(highs[0], highs[1], -sign, half))
        middle.append(PlacedProduct(sums[0], sums[1], sign, half))
    differences = Columns(columns.unit)

    def fill(band: Band) -> None:
        add_products(differences, outer, band)
        for index in band:
            columns.add(index, differences.total(index))
            columns.add(index, differences.total(index - half // columns.unit.group), -1)
        add_products(columns, middle, band)

    return fill


SIGNED_PRODUCTS: dict[str, Multiply] = {"strips": by_rows, "karatsuba": _karatsuba}
