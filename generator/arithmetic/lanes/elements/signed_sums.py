"""Sums and differences in signed limbs, four limbs at a time."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ....algebra.protocol import Part
from ..vectors import SHORT_BITS, Overflow, Vector
from .signed_memory import LimbMemory

_LANES = 4
# One or two operands, each with its sign.
Addends = Sequence[tuple[int, Part]]


def _combined(memory: LimbMemory, addends: Addends, start: int, count: int = _LANES) -> Vector:
    unit = memory.unit
    total = unit.zero
    for sign, part in addends:
        total = unit.add(total, memory.load(part, start, count), sign)
    return unit.narrowed(total)


def limb_by_limb(memory: LimbMemory, addends: Addends, goal: Part) -> Iterator[Vector]:
    """Limbs are signed, so not even a negation needs a carry."""
    memory.unit.stage = "limb by limb, with no carries"
    return (_combined(memory, addends, at) for at in range(0, len(memory.ranges(goal)), _LANES))


def _estimate(memory: LimbMemory, addends: Addends, top: int, modulus: int, below: int) -> Vector:
    """The sum over the modulus, to the nearest integer, from its top two limbs."""
    unit, bits = memory.unit, memory.radix.bits
    unit.stage = "estimate the multiple of 2p to take off, from the top two limbs"
    tops = _combined(memory, addends, top - 1, 2)
    shift = SHORT_BITS - 2 + modulus.bit_length() - 1 - bits * top
    if shift < SHORT_BITS - 3 - bits // 2:
        raise Overflow("the top limb is too short to estimate a sum's reduction from")
    exact = [Fraction(1 << shift + bits * index, modulus) for index in (top - 1, top)]
    [weighed] = unit.multiply_add((unit.zero,), tops, unit.limbs_of(map(round, exact), wide=False))
    estimate = unit.shifted_in_place(unit.add(weighed.half(0), weighed.half(1)), shift, rounds=True)
    errors = (most * abs(round(w) - w) for most, w in zip(tops.mosts, exact, strict=True))
    lower = (each for _, part in addends for each in enumerate(memory.ranges(part)[: top - 1]))
    unread = sum(most << bits * index for index, (_, most) in lower)
    if modulus * (sum(errors) / Fraction(1 << shift) + Fraction(1, 2)) + unread >= below:
        raise Overflow("the top limbs are too short to estimate a sum's reduction from")
    return estimate._replace(is_wide=False).scalar(0)


def reduced(memory: LimbMemory, addends: Addends, goal: Part) -> Iterator[Vector]:
    unit, radix = memory.unit, memory.radix
    p, bits, limb_count, _ = radix
    length = len(memory.ranges(goal))
    top = length - 1 - limb_count % 2
    # A double-width sum is reduced by a multiple of p that starts so many limbs up.
    low_limbs = top + 1 - limb_count
    # The widest multiple of p that leaves room for an estimate's error keeps the estimate small.
    multiple = goal.below // (p << bits * low_limbs) * p
    digits = [*[0] * low_limbs, *radix.centred_digits(multiple), 0]
    estimate = _estimate(memory, addends, top, multiple << bits * low_limbs, goal.below)
    unit.stage = "take that multiple off, and carry once"
    carries = unit.limbs_of([0] * _LANES, wide=False)
    for start in range(0, length, _LANES):
        limbs = _combined(memory, addends, start)
        indices = range(start, start + len(limbs.limbs))
        if any(digits[index] for index in indices):
            multiplicand = unit.limbs_of((digits[index] for index in indices), wide=False)
            limbs = unit.less_short_product(limbs, multiplicand, estimate)
        earlier = carries if len(indices) == _LANES else carries.half(1)
        carries = unit.shifted_in_place(limbs, bits)
        moved = unit.moved_up(earlier, carries, 1)
        moved = unit.keep(moved, [SHORT_BITS if index <= top else 0 for index in indices])
        kept = unit.keep(limbs, [bits if index < top else SHORT_BITS for index in indices])
        yield unit.add(kept, moved)
