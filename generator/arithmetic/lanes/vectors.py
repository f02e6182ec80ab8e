"""A vector, with an interval for each of its limbs.

The interval is that of the integer which the limb stands for. Sums and products may wrap on the
way, so a limb has to fit only where something reads its value, such as a shift or a product.
"""

from collections.abc import Iterable
from typing import NamedTuple

from emulate.model.layout import Interval

from ...ir.program import Kind, Type, Value
from ...tuning.choices import Infeasible

# The two widths of a lane.
SHORT_BITS, LONG_BITS = 32, 64
ANYTHING = (1 << LONG_BITS) - 1
MASK = Type(Kind.MASK, 8)


class Overflow(Infeasible):
    """A lane could overflow. The message names the step."""


def signed_range(bits: int) -> Interval:
    return -1 << bits - 1, (1 << bits - 1) - 1


def plus(x: Interval, y: Interval, factor: int = 1) -> Interval:
    """x + factor * y"""
    if factor > 0:
        return x[0] + factor * y[0], x[1] + factor * y[1]
    return x[0] + factor * y[1], x[1] + factor * y[0]


def times(x: Interval, y: Interval) -> Interval:
    corners = x[0] * y[0], x[0] * y[1], x[1] * y[0], x[1] * y[1]
    return min(corners), max(corners)


def hull(intervals: Iterable[Interval]) -> Interval:
    leasts, mosts = zip(*intervals, strict=True)
    return min(leasts), max(mosts)


def up_to(mosts: Iterable[int]) -> list[Interval]:
    return [(0, most) for most in mosts]


class Vector(NamedTuple):
    value: Value
    # Each holds for that limb of all the numbers in the vector.
    limbs: tuple[Interval, ...]
    is_wide: bool = True
    # All of the value; its "low" or "high" half; or lane "0" or "1" as a scalar.
    view: str = ""

    @property
    def least(self) -> int:
        return min(self.limbs)[0]

    @property
    def mosts(self) -> list[int]:
        return [most for _, most in self.limbs]

    @property
    def most(self) -> int:
        return max([most for _, most in self.limbs])

    @property
    def size(self) -> int:
        return max(self.most, -self.least)

    @property
    def width(self) -> int:
        return LONG_BITS if self.is_wide else SHORT_BITS

    @property
    def is_zero(self) -> bool:
        return self.limbs.count((0, 0)) == len(self.limbs)

    def within(self, least: int, most: int) -> bool:
        return least <= self.least and self.most <= most

    def assuming(self, limbs: Iterable[Interval]) -> "Vector":
        """With intervals from an argument that limb-by-limb arithmetic cannot make."""
        return self._replace(limbs=tuple(limbs))

    def at_most(self, mosts: Iterable[int]) -> "Vector":
        return self.assuming(up_to(map(min, self.mosts, mosts)))

    def half(self, index: int) -> "Vector":
        count = len(self.limbs) // 2
        limbs = self.limbs[index * count :][:count]
        return Vector(self.value, limbs, self.is_wide, ("low", "high")[index])

    def scalar(self, index: int) -> "Vector":
        return Vector(self.value, self.limbs[index : index + 1], self.is_wide, str(index))
