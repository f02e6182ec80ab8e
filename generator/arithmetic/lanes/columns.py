"""Sums of limb products, by column. Column c is limb c + origin of a row of vectors."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import reduce

from .units.base import Unit
from .vectors import Vector

# The indices of the vectors that are summed at a time.
Band = range
# A vector's index, and whether it is for the high halves of the products at that index.
_Slot = tuple[int, int]


class Columns:
    def __init__(
        self, unit: Unit, origin: int = 0, chains: int = 1, has_halves_apart: bool = False
    ) -> None:
        """Rows take turns on so many running sums. That hides a multiplier's latency, and so does
        a sum of their own for the high halves, which a group of limbs needs anyway."""
        self.unit = unit
        self.origin = origin
        self._chains = chains
        self._has_halves_apart = has_halves_apart or unit.group > 1
        self._rows = 0
        self._settled: dict[_Slot, Vector] = {}
        # By the weight of its products and by its chain, each running sum of a slot.
        self._running: dict[_Slot, dict[tuple[int, int], Vector]] = defaultdict(dict)

    def copy(self) -> "Columns":
        self.settle(sorted({index for index, _ in self._running}))
        other = copy(self)
        other._settled = dict(self._settled)
        other._running = defaultdict(dict)
        return other

    def place(self, column: int) -> tuple[int, int]:
        """The index of its vector, and its limb in that."""
        return divmod(column + self.origin, self.unit.group)

    def first_column(self, index: int) -> int:
        return index * self.unit.group - self.origin

    def covering(self, first: int, end: int) -> Band:
        """The vectors that have some of these columns."""
        return range(self.place(first)[0], self.place(end - 1)[0] + 1)

    def _at(self, index: int, half: int = 0) -> Vector:
        return self._settled.get((index, half), self.unit.zero)

    def add(self, index: int, x: Vector, sign: int = 1) -> None:
        self._settled[index, 0] = self.unit.add(self._at(index), x, sign)

    def _sum_so_far(self, slot: _Slot, key: tuple[int, int]) -> Vector:
        """A new sum takes over what is there, to spare an addition."""
        if key in self._running[slot]:
            return self._running[slot][key]
        may_take_over = key[0] == 1 and (self.unit.sums_high_halves_anywhere or not slot[1])
        return self._settled.pop(slot, self.unit.zero) if may_take_over else self.unit.zero

    def multiply(self, index: int, x: Vector, y: Vector, weight: int = 1) -> None:
        """A weight that the unit cannot apply waits until its sum is settled."""
        unit = self.unit
        if x.is_zero or y.is_zero:
            return
        now = weight if weight in unit.weights else 1
        key = weight // now, self._rows % self._chains
        high = (index, 1) if self._has_halves_apart else (index + 1, 0)
        slots = ((index, 0), high)[: unit.halves]
        totals = tuple([self._sum_so_far(slot, key) for slot in slots])
        for slot, total in zip(slots, unit.multiply_add(totals, x, y, now), strict=True):
            self._running[slot][key] = total

    def next_row(self) -> None:
        self._rows += 1

    def add_constant_row(self, digits: Sequence[int], y: Vector, column: int, band: Band) -> None:
        """Add what lies in the band of y times a constant that starts at the column."""
        first, limb = self.place(column)
        factors = self.unit.constant_factors((*[0] * limb, *digits))
        for index in range(max(first, band.start), min(first + len(factors), band.stop)):
            x, sign = factors[index - first]
            self.multiply(index, x, y, sign)
        self.next_row()

    def _tree(self, vectors: Sequence[Vector]) -> Vector:
        unit = self.unit
        even, odd = (reduce(unit.add, each, unit.zero) for each in (vectors[::2], vectors[1::2]))
        return unit.add(even, odd)

    def settle(self, indices: Sequence[int]) -> None:
        unit = self.unit
        for index in indices:
            running = [self._running.pop((index, half), {}) for half in range(unit.halves)]
            for weight in sorted({key[0] for sums in running for key in sums}, reverse=True):
                chains = ([x for key, x in sums.items() if key[0] == weight] for sums in running)
                for half, total in enumerate(unit.settled(tuple(map(self._tree, chains)))):
                    scaled = unit.shifted_left(total, abs(weight) - 1)
                    sign = 1 if weight > 0 else -1
                    self._settled[index, half] = unit.add(self._at(index, half), scaled, sign)

    def total(self, index: int) -> Vector:
        """The whole columns of a vector."""
        self.settle((index - 1, index))
        highs = self.unit.moved_up(self._at(index - 1, 1), self._at(index, 1), 1)
        return self.unit.add(self._at(index), highs)

    def replace(self, index: int, total: Vector) -> None:
        """It stands for all that `total` gave. With high halves, a vector must be one column."""
        self._settled[index, 0] = total
        self._settled.pop((index - 1, 1), None)

    def replace_all(self, totals: Sequence[Vector]) -> None:
        self._settled = {(index, 0): total for index, total in enumerate(totals)}

    def spread_half(self, column: int, half: int) -> Vector:
        """The low or the high halves that belong to a column, in every limb."""
        index, limb = self.place(column - half)
        self.settle([index])
        return self.unit.spread(self._at(index, half), limb)
