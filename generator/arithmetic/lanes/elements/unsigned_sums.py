"""Numbers in unsigned limbs: their carries, sums and differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, zip_longest

from ....algebra.field import multiple_above
from ..carries import carried_in_turn, carried_once
from ..radix import digits_from
from ..units.masked import MaskedUnit
from ..vectors import Vector


@dataclass(frozen=True)
class Limbs:
    vectors: Sequence[Vector]
    length: int
    # A bound on the whole number.
    most: int
    name: str = "t"


def limb_mosts(vectors: Sequence[Vector]) -> list[int]:
    return [most for vector in vectors for most in vector.mosts]


def _constant(unit: MaskedUnit, value: int, length: int) -> list[Vector]:
    return unit.vectors_of(digits_from(value, unit.bits, [0] * length))


def constant(unit: MaskedUnit, value: int, length: int) -> Limbs:
    return Limbs(_constant(unit, value, length), length, value, "a constant")


def carried(unit: MaskedUnit, vectors: Sequence[Vector], top: int, most: int) -> list[Vector]:
    """The same number, with each limb below `top` at most `most`."""
    if unit.group == 1:
        return carried_in_turn(unit, vectors, top)
    while max(mosts := limb_mosts(vectors)[:top]) > most:
        carries_one = all(x + (i > 0) <= 2 * unit.digit_max + 1 for i, x in enumerate(mosts))
        if carries_one and most == unit.digit_max:
            return unit.resolve_carries(vectors, top)
        vectors = carried_once(unit, vectors, top)
    return list(vectors)


def normal(unit: MaskedUnit, x: Limbs, exact: bool = False) -> Limbs:
    """Fit to be a factor or a result; if `exact`, with every carry made."""
    vectors = carried(unit, x.vectors, x.length - 1, unit.digit_max if exact else unit.limb_max)
    shifts = count(0, unit.bits)
    bounded = [each.at_most([x.most >> next(shifts) for _ in each.limbs]) for each in vectors]
    return Limbs(bounded, x.length, x.most, x.name)


def _sum(unit: MaskedUnit, xs: Sequence[Vector], ys: Sequence[Vector]) -> list[Vector]:
    return [unit.add(x, y) for x, y in zip_longest(xs, ys, fillvalue=unit.zero)]


def add(unit: MaskedUnit, x: Limbs, y: Limbs) -> Limbs:
    """With no carry made yet, as for the differences below."""
    vectors = _sum(unit, x.vectors, y.vectors)
    return Limbs(vectors, x.length, x.most + y.most, f"({x.name} + {y.name})")


def _less(unit: MaskedUnit, x: Limbs, y: Limbs, digits: Sequence[int]) -> list[Vector]:
    lifted = _sum(unit, x.vectors, unit.vectors_of(digits))
    return [unit.subtract(*pair) for pair in zip_longest(lifted, y.vectors, fillvalue=unit.zero)]


def lifted_difference(unit: MaskedUnit, x: Limbs, y: Limbs, p: int) -> Limbs:
    """x - y, plus the least multiple of p that keeps every limb from going below zero."""
    floors = limb_mosts(y.vectors)[: -(-y.most.bit_length() // unit.bits)]
    lift = next(k * p for k in count(1) if digits_from(k * p, unit.bits, floors)[-1] >= floors[-1])
    vectors = _less(unit, x, y, digits_from(lift, unit.bits, floors))
    return Limbs(vectors, y.length, x.most + lift, f"({x.name} - {y.name})")


def signed_difference(unit: MaskedUnit, x: Limbs | None, y: Limbs, p: int) -> Limbs:
    """x - y, plus a multiple of p. A limb may go below zero, so carries must be made in turn."""
    lift = constant(unit, multiple_above(p, y.most), y.length)
    lifted = add(unit, x, lift) if x else lift
    vectors = [unit.add(*pair, -1) for pair in zip(lifted.vectors, y.vectors, strict=True)]
    return Limbs(vectors, y.length, lifted.most)


def _wrapped_difference(unit: MaskedUnit, x: Limbs, y: Limbs, offset: int) -> list[Vector]:
    """x - y + offset, plus 1 just above the top limb."""
    lift = offset + (1 << unit.bits * y.length)
    digits = digits_from(lift, unit.bits, limb_mosts(y.vectors)[: y.length])
    return carried(unit, _less(unit, x, y, digits), y.length - 1, unit.digit_max)


def _overflowed(unit: MaskedUnit, vectors: Sequence[Vector], length: int) -> Vector:
    top = unit.spread(vectors[-1], (length - 1) % unit.group)
    return unit.at_least(top, unit.digit_max + 1)


def _truncated(unit: MaskedUnit, vectors: Sequence[Vector]) -> list[Vector]:
    return [*vectors[:-1], unit.digit(vectors[-1])]


def subtract(unit: MaskedUnit, x: Limbs, y: Limbs, offset: int) -> Limbs:
    """x - y + offset, which the caller knows is not negative."""
    difference = _wrapped_difference(unit, x, y, offset)
    return Limbs(_truncated(unit, difference), y.length, x.most + offset)


def subtract_modulo(unit: MaskedUnit, x: Limbs, y: Limbs, modulus: int) -> Limbs:
    difference = _wrapped_difference(unit, x, y, 0)
    unit.stage = "add the modulus back after a borrow"
    unborrowed = _overflowed(unit, difference, y.length)
    kept = _truncated(unit, difference)
    lifted = _sum(unit, kept, _constant(unit, modulus, y.length))
    chosen = [unit.select(unborrowed, *pair) for pair in zip(kept, lifted, strict=True)]
    vectors = _truncated(unit, carried(unit, chosen, y.length - 1, unit.digit_max))
    return Limbs(vectors, y.length, max(x.most, modulus - 1))


def half(unit: MaskedUnit, x: Limbs, p: int) -> Limbs:
    """(x >> 1) + (x & 1) * (p + 1) / 2"""
    bits = [unit.keep(vector, [1] * unit.group) for vector in x.vectors]
    odd = unit.at_least(unit.spread(bits[0], 0), 1)
    halves = []
    for vector, own, above in zip(x.vectors, bits, [*bits[1:], unit.zero], strict=True):
        lent = unit.moved_up(own, above, unit.group - 1)
        halved = unit.shifted_right(vector, 1)
        halves.append(unit.add(halved, unit.shifted_left(lent, unit.bits - 1)))
    upper = _constant(unit, (p + 1) // 2, x.length)
    addends = [unit.select(odd, each, unit.zero) for each in upper]
    return Limbs(_sum(unit, halves, addends), x.length, (x.most + p) // 2)


def reduce_below(unit: MaskedUnit, x: Limbs, step: int, bound: int) -> Limbs:
    """Take off multiples of the step, each only if it fits."""
    while x.most >= bound:
        modulus = (x.most // step + 2) // 2 * step
        unit.stage = "subtract the modulus, and keep the difference unless it borrowed"
        negated = _constant(unit, (1 << unit.bits * x.length) - modulus, x.length)
        less = carried(unit, _sum(unit, x.vectors, negated), x.length - 1, unit.digit_max)
        fits = _overflowed(unit, less, x.length)
        same = normal(unit, x, exact=bound == step)
        pairs = zip(_truncated(unit, less), same.vectors, strict=True)
        most = max(modulus - 1, x.most - modulus)
        x = Limbs([unit.select(fits, *pair) for pair in pairs], x.length, most)
    return x
