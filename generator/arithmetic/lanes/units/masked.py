"""SVE and IFMA: unsigned 64-bit lanes, products in two halves, and masks from comparisons."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from ....ir.program import Value
from ..vectors import ANYTHING, MASK, SHORT_BITS, Vector, hull, up_to
from .base import Unit


class MaskedUnit(Unit):
    halves = 2
    # How far a factor's limb may exceed the radix.
    slack = 0

    @property
    def limb_max(self) -> int:
        return self.digit_max + self.slack

    def mask_op(self, name: str, *ins: Vector, by: int | None = None) -> Vector:
        return Vector(self._emit(name, MASK, ins, by), ((0, 1),))

    def subtract(self, x: Vector, y: Vector) -> Vector:
        """The caller knows that no limb goes below zero."""
        return x if y.is_zero else self.op("sub", up_to(x.mosts), x, y)

    def spread(self, x: Vector, limb: int) -> Vector:
        return x if self.group == 1 else self._spread(x, limb)

    def at_least(self, x: Vector, threshold: int) -> Vector:
        return self.mask_op("at least", self.require(x, 0, ANYTHING), self.constant(threshold))

    def select(self, mask: Vector, if_set: Vector, otherwise: Vector) -> Vector:
        if if_set.value == otherwise.value:
            return if_set
        limbs = map(hull, zip(if_set.limbs, otherwise.limbs, strict=True))
        return self.op("select", limbs, mask, if_set, otherwise)

    def broadcast(self, word: Value) -> Vector:
        anything = up_to([ANYTHING] * self.group)
        return self.op("broadcast", anything, Vector(word, tuple(anything)))

    def mask_from_bits(self, word: Value) -> Vector:
        """The word has a bit for each element."""
        spread = self.keep(self.broadcast(word), [SHORT_BITS] * self.group)
        bits = self.by_lane([1 << lane for lane in range(self.elements)] * self.group)
        return self.at_least(self.op("and", spread.limbs, spread, bits), 1)

    def _halves_at_most(self, x: Vector, y: Vector, cut: int) -> tuple[list[int], list[int]]:
        products = list(map(int.__mul__, self.narrowed(x).mosts, self.narrowed(y).mosts))
        return [min(most, (1 << cut) - 1) for most in products], [most >> cut for most in products]

    @staticmethod
    def _grown(total: Vector, more: Iterable[int]) -> list[tuple[int, int]]:
        return [(least, most + x) for (least, most), x in zip(total.limbs, more, strict=True)]

    @abstractmethod
    def _spread(self, x: Vector, limb: int) -> Vector: ...

    @abstractmethod
    def resolve_carries(self, vectors: Sequence[Vector], top: int) -> list[Vector]:
        """Make every carry into limb `top` at once. No limb below it may carry more than 1."""
