"""Operands in limbs that reach the ends of every limb's range."""

import random

from ..model.contract import Contract
from ..model.layout import Redundant
from ..model.signatures import Argument


def loosened(contract: Contract, argument: Argument, value: int, part: str = "") -> int:
    """Each unsigned limb borrows from those above wherever its range allows."""
    bits, limbs = contract.layout.digit_bits(argument), []
    *lower, _ = contract.layout.limb_ranges(argument, contract.bound(argument, part))
    for _, most in lower:
        digit = value % (1 << bits)
        borrowed = max(0, min(most, value) - digit) >> bits
        limbs.append(digit + (borrowed << bits))
        value = value - limbs[-1] >> bits
    return Redundant.of([*limbs, value], bits)


def respelt(contract: Contract, argument: Argument, value: int, generator: random.Random) -> int:
    """The same residue, perhaps negative, with each limb pushed toward one end of its range."""
    layout, bound = contract.layout, contract.bound(argument)
    if not layout.least(argument, bound):
        is_loose = (layout.limb_slack or layout.magnitudes) and layout.in_limbs(argument)
        return loosened(contract, argument, value) if is_loose else value
    value -= (
        generator.randint(0, (value + bound - 1) // layout.p) * layout.p * generator.randint(0, 1)
    )
    ranges, unit = layout.limb_ranges(argument, bound), 1 << layout.limb_bits
    padding, limbs = layout.limbs % 2, []
    for least, most in ranges[: -1 - padding]:
        ends = (least + (value - least) % unit, most - (most - value) % unit)
        limbs.append(generator.choice(ends))
        value = (value - limbs[-1]) // unit
    return Redundant.of([*limbs, value, *[0] * padding], layout.limb_bits)


def extreme(contract: Contract, argument: Argument, generator: random.Random) -> int | None:
    """Put each lower limb at an end of its range, and the top one at the number's bound."""
    layout, bound = contract.layout, contract.bound(argument)
    if not layout.least(argument, bound):
        return None
    padding = layout.limbs % 2
    sides = generator.choice(((0,), (1,), (0, 1)))
    ranges = layout.limb_ranges(argument, bound)[: -1 - padding]
    limbs = [ends[generator.choice(sides)] for ends in ranges]
    lower, weight = Redundant.of(limbs, layout.limb_bits), 1 << layout.limb_bits * len(limbs)
    tops = (-((bound - 1 + lower) // weight), (bound - 1 - lower) // weight)
    if tops[0] > tops[1]:
        return None
    return Redundant.of([*limbs, tops[generator.choice(sides)], *[0] * padding], layout.limb_bits)
