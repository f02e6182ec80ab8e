"""A unit that can cut one number into digits of another size, with a digit in each lane."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..vectors import ANYTHING, LONG_BITS, Vector, up_to
from .masked import MaskedUnit


class Digits(NamedTuple):
    bits: int
    length: int
    # By the index of its first digit, each vector. They may overlap.
    vectors: Mapping[int, Vector]


class RepackingUnit(MaskedUnit):
    @abstractmethod
    def mask_of(self, lanes: Iterable[int]) -> Vector: ...

    def _any_words(self, name: str, *ins: Vector) -> Vector:
        return self.op(name, up_to([ANYTHING] * self.group), *ins)

    def _picked(self, digits: Digits, wanted: Mapping[int, int]) -> Vector:
        """By lane, the index of the digit that it gets. The other lanes get any digit."""
        orders: dict[int, dict[int, int]] = {}
        for lane, index in wanted.items():
            first = min(each for each in digits.vectors if index < each + self.group)
            orders.setdefault(first, {})[lane] = index - first
        picked = None
        for first, order in orders.items():
            indices = self.by_lane([order.get(lane, 0) for lane in range(self.group)])
            source = digits.vectors[first]
            if picked is None:
                picked = self._any_words("permute", indices, source)
            else:
                mask = self.mask_of(order)
                picked = self._any_words("masked permute", picked, mask, indices, source)
        assert picked
        return picked

    def windows(self, digits: Digits, starts: Sequence[int], bits: int) -> Vector:
        """Each lane has so many of the number's bits from its start on. More may be above them."""
        total = self.zero
        for step in range(-(-bits // digits.bits) + 1):
            indices = (start // digits.bits + step for start in starts)
            wanted = {
                lane: index
                for lane, index in enumerate(indices)
                if 0 <= index < digits.length and index * digits.bits < starts[lane] + bits
            }
            if not wanted:
                continue
            # A shift by a whole lane clears it.
            distances = [LONG_BITS] * self.group
            for lane, index in wanted.items():
                distances[lane] = abs(index * digits.bits - starts[lane])
            name = "shl each" if step else "shr each"
            piece = self._any_words(name, self._picked(digits, wanted), self.by_lane(distances))
            total = self.add(total, piece)
        return total
