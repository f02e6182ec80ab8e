"""Carries. Each function gives the same number, with smaller limbs below limb `top`."""

from collections.abc import Sequence

from .units.base import Unit
from .vectors import LONG_BITS, Vector


def carried_once(unit: Unit, vectors: Sequence[Vector], top: int) -> list[Vector]:
    """Each limb keeps its digit and takes the carry of the one below, so none waits for another."""
    if unit.group == 1:
        kept = [*map(unit.digit, vectors[:top]), *vectors[top:]]
        return [kept[0], *map(unit.add_carry, kept[1:], vectors[:top]), *kept[top + 1 :]]
    below = unit.zero
    result = []
    for index, vector in enumerate(vectors):
        carries = unit.shifted_right(vector, unit.bits)
        carries = unit.keep(carries, unit.below_top(index, top, LONG_BITS, 0))
        digits = unit.keep(vector, unit.below_top(index, top, unit.bits, LONG_BITS))
        result.append(unit.add(digits, unit.moved_up(below, carries, 1)))
        below = carries
    return result


def carried_in_turn(
    unit: Unit, limbs: Sequence[Vector], top: int, as_factor: bool = False
) -> list[Vector]:
    """For a unit with one limb of each number in a vector. It leaves digits."""
    result = list(limbs)
    for index in range(top):
        limb = result[index]
        result[index + 1] = unit.add_carry(result[index + 1], limb)
        result[index] = unit.factor_digit(limb) if as_factor else unit.digit(limb)
    return result
