"""What happens to the low columns of a product in unsigned limbs, before they are cleared in turn.

Each method gives the most that the whole reduction adds, in multiples of p.
"""

from ..algebra.field import Field
from ..arithmetic.lanes.columns import Band
from ..arithmetic.lanes.elements.unsigned_sums import carried, limb_mosts
from ..arithmetic.lanes.montgomery import Reduction
from ..arithmetic.lanes.units.masked import MaskedUnit
from ..arithmetic.lanes.vectors import Vector


def serial(unit: MaskedUnit, reduction: Reduction) -> int:
    """Each quotient limb waits for the row before."""
    return (1 << unit.bits * reduction.radix.steps) - 1


def _plus_product(unit: MaskedUnit, total: Vector, digit: int, y: Vector) -> tuple[Vector, ...]:
    totals = total, unit.zero
    return unit.settled(unit.multiply_add(totals, unit.constant(digit), y)) if digit else totals


def _last_two_steps(unit: MaskedUnit, reduction: Reduction, band: Band) -> None:
    """Their two columns are summed again on the side, so no quotient waits for a whole row."""
    columns, radix, digits = reduction.columns, reduction.radix, reduction.digits
    last = radix.steps - 2, radix.steps - 1
    total, above = (unit.add(columns.spread_half(x, 0), columns.spread_half(x, 1)) for x in last)
    for column in last:
        unit.stage = f"reduce column {column}"
        quotient = unit.quotient(total, radix.inverse)
        reduction.add_quotient(column, quotient, band)
        cleared, high = _plus_product(unit, total, digits[0], quotient)
        total = unit.add(_plus_product(unit, above, digits[1], quotient)[0], high)
        total = unit.add_carry(total, cleared)
    reduction.skip_all(cleared)


def parallel(unit: MaskedUnit, reduction: Reduction) -> int:
    """All but two of the low limbs are folded, independently, by powers of the radix (Ren)."""
    columns, radix = reduction.columns, reduction.radix
    folded = radix.steps - 2
    band = columns.covering(0, radix.steps + radix.limbs)
    unit.stage = "carry the low columns"
    vectors = carried(unit, list(map(columns.total, band)), columns.origin + folded, unit.limb_max)
    columns.replace_all(vectors)
    unit.stage = f"fold columns 0 to {folded - 1} onto column {folded}"
    for column, limb in enumerate([columns.spread_half(column, 0) for column in range(folded)]):
        power = pow(2, unit.bits * (column - folded), radix.p)
        columns.add_constant_row(radix.digits(power), limb, folded, band)
    _last_two_steps(unit, reduction, band)
    folds = sum(limb_mosts(vectors)[columns.origin :][:folded]) << unit.bits * folded
    return folds + (1 << unit.bits * radix.steps)


def parallel_obstacle(field: Field) -> str | None:
    return None if field.layout.limbs >= 3 else "it needs 3 limbs"
