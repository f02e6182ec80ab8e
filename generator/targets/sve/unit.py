"""Products of limbs in 64-bit lanes, and carries resolved by a population count."""

import struct
from collections.abc import Sequence

from ...arithmetic.lanes.elements.unsigned_sums import limb_mosts
from ...arithmetic.lanes.units.base import Totals
from ...arithmetic.lanes.units.masked import MaskedUnit
from ...arithmetic.lanes.vectors import ANYTHING, LONG_BITS, Vector, up_to
from ...ir.program import Program

_BYTES, _NO_BYTE = 8, 0xFF
# A lane that generates a carry is ranked 2^this higher, which is more than any count of its ones.
_GENERATES = 6


class SveUnit(MaskedUnit):
    """MLA sums whole products, and wraps. UMULH of a shifted factor gives each one's high part,
    and once those are taken out again, what is left is the sum of the low parts."""

    destructive = ("mla", "mul", "umulh", "count", "extract")
    sums_high_halves_anywhere = False

    def __init__(self, program: Program, bits: int, elements: int, group: int = 1) -> None:
        super().__init__(program, bits, elements, group)
        # One bit above the radix, so that a limb with slack can still be shifted up.
        self._cut = bits + 1
        self.factors = 0, (1 << self._cut) - 1

    def _spread(self, x: Vector, limb: int) -> Vector:
        name = "spread pair" if self.elements == 2 else "spread"
        return self.op(name, [x.limbs[limb]] * self.group, x, by=limb)

    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        low, high = totals
        lows, highs = self._halves_at_most(x, y, self._cut)
        shifted, other = (x, y) if x.value in self.program.constants else (y, x)
        if any(highs):
            raised = self.shifted_left(shifted, LONG_BITS - self._cut)
            high = self.add(high, self.op("umulh", up_to(highs), other, raised))
        if low.is_zero:
            return self.op("mul", up_to(lows), x, y), high
        return self.op("mla", self._grown(low, lows), low, x, y), high

    def settled(self, totals: Totals) -> Totals:
        low, high = totals
        return self.subtract(low, self.shifted_left(high, self._cut)), self.add(high, high)

    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        if inverse != 1:
            column = self.op("mul", up_to([ANYTHING] * self.group), column, self.constant(inverse))
        return self.digit(column)

    def _bytes(self, x: Vector, sources: dict[int, int], most: int) -> Vector:
        """By byte of the result, the byte of x that it takes. The others are zero."""
        count = self.group * self.elements
        indices = bytes(sources.get(at, _NO_BYTE) for at in range(_BYTES * count))
        lanes = struct.unpack(f"<{count}Q", indices)
        taken = {at // _BYTES // self.elements for at in sources}
        mosts = (most if limb in taken else 0 for limb in range(self.group))
        return self.op("bytes", up_to(mosts), x, self.by_lane(lanes))

    def _byte_pairs(self, index: int, limbs: range, first: int) -> dict[int, int]:
        """From the low byte of each lane that holds one of the limbs, to its byte of the sum."""
        return {
            _BYTES * (limb % self.group * self.elements + element): _BYTES * element + limb - first
            for limb in limbs
            for element in range(self.elements)
            if limb // self.group == index
        }

    def _resolve_window(self, vectors: list[Vector], first: int, last: int) -> None:
        """Each limb's rank is a byte. With the bias, a limb of all ones makes 255, and so passes a
        carry on; one that generates makes more, and any other less."""
        ranks, digits = self.zero, [self.bits] * self.group
        for index in range(first // self.group, (last - 1) // self.group + 1):
            ones = self.op("count", up_to(digits), self.keep(vectors[index], digits))
            generates = self.shifted_right(vectors[index], self.bits)
            rank = self.add(ones, self.shifted_left(generates, _GENERATES))
            pairs = self._byte_pairs(index, range(first, last), first)
            more = self._bytes(rank, {to: at for at, to in pairs.items()}, ANYTHING)
            ranks = more if ranks.is_zero else self.op("add", more.limbs, ranks, more)
        bias = self.limbs_of([ANYTHING // 255 * (255 - self.bits), *[0] * (self.group - 1)])
        carries = self.op("add", ranks.limbs, ranks, bias)
        for taken in (ranks, bias):
            carries = self.op("sub bytes", ranks.limbs, carries, taken)
        for index in range(first // self.group, last // self.group + 1):
            pairs = self._byte_pairs(index, range(first + 1, last + 1), first)
            added = self.add(vectors[index], self._bytes(carries, pairs, 1))
            vectors[index] = self.keep(added, self.below_top(index, last, self.bits, LONG_BITS))

    def resolve_carries(self, vectors: Sequence[Vector], top: int) -> list[Vector]:
        result, mosts = list(vectors), limb_mosts(vectors)
        start = next(limb for limb, most in enumerate(mosts) if most > self.digit_max)
        for first in range(start, top, _BYTES - 1):
            self._resolve_window(result, first, min(top, first + _BYTES - 1))
        return result
