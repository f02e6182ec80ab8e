"""A number as a factor. Its vectors are made or loaded only when a product first asks for them."""

from collections.abc import Callable, Sequence

from .units.base import Unit
from .vectors import Vector

Fetch = Callable[[int], Vector]


class Factor:
    def __init__(self, unit: Unit, length: int, fetch: Fetch, at_any_start: bool = False) -> None:
        """`fetch` gives the vector that starts at a limb: at a multiple of the unit's group, or
        anywhere within the number."""
        self.unit = unit
        self.length = length
        self._fetch = fetch
        self._at_any_start = at_any_start
        self._vectors: dict[int, Vector] = {}

    @staticmethod
    def of(unit: Unit, vectors: Sequence[Vector], length: int) -> "Factor":
        return Factor(unit, length, lambda start: vectors[start // unit.group])

    def reaches(self, start: int) -> bool:
        return -self.unit.group < start < self.length

    def vector(self, start: int) -> Vector:
        """The limbs from this one on, with zeros beyond the number's ends."""
        if start not in self._vectors:
            self._vectors[start] = self._make(start)
        return self._vectors[start]

    def _make(self, start: int) -> Vector:
        unit = self.unit
        if not self.reaches(start):
            return unit.constant(0, wide=False)
        is_inside = 0 <= start <= self.length - unit.group
        if start % unit.group == 0 or (is_inside and self._at_any_start):
            return self._fetch(start)
        below = start - start % unit.group
        vectors = self.vector(below), self.vector(below + unit.group)
        return unit.moved_up(*vectors, -start % unit.group)

    def limb(self, index: int) -> Vector:
        """One limb, to multiply a whole vector by."""
        at = index % self.unit.group
        return self.unit.spread(self.vector(index - at), at)

    def alone(self, index: int, place: int) -> Vector:
        """One limb in the given place of a vector, with zeros beside it."""
        vector = self.limb(index)
        if vector.view:  # only a product can read such a limb
            vector = self.vector(index - place)
        bits = [vector.width if at == place else 0 for at in range(self.unit.group)]
        return self.unit.keep(vector, bits)

    def slice(self, first: int, end: int) -> "Factor":
        def fetch(start: int) -> Vector:
            return self.vector(first + start)

        return Factor(self.unit, end - first, fetch, at_any_start=True)

    def plus(self, other: "Factor", sign: int = 1) -> "Factor":
        def fetch(start: int) -> Vector:
            total = self.unit.add(self.vector(start), other.vector(start), sign)
            return self.unit.narrowed(total)

        return Factor(self.unit, max(self.length, other.length), fetch)

    def negated(self) -> "Factor":
        return Factor(self.unit, self.length, lambda start: self.unit.negated(self.vector(start)))
