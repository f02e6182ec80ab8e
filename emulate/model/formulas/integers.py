"""Elements with the steps of a formula as their operators, in any ring."""

from dataclasses import dataclass
from typing import Any

from ..integers import Integers
from ..programs.evaluation import STEPS, Site
from ..rings import PlainModulus, Ring
from ..towers import Tower, quadratic


@dataclass(frozen=True)
class Element:
    ring: Ring
    tower: Tower
    parts: tuple[Any, ...]

    def _step(self, name: str, *others: tuple[Any, ...]) -> "Element":
        site = Site(self.ring, self.tower, (), None)
        return Element(self.ring, self.tower, STEPS[name](site, self.parts, *others))

    def __add__(self, other: "Element") -> "Element":
        return self._step("add", other.parts)

    def __neg__(self) -> "Element":
        return self._step("neg")

    def __sub__(self, other: "Element") -> "Element":
        return self._step("sub", other.parts)

    def __mul__(self, other: "Element") -> "Element":
        return self._step("mul", other.parts)

    def square(self) -> "Element":
        return self._step("sqr")

    def conjugate(self) -> "Element":
        return self._step("conjugate")

    def times_i(self) -> "Element":
        return self._step("mul", (0, 1))

    def inverse(self) -> "Element":
        return self._step("inv")


class IntegerField:
    """Fp2 with i^2 = -1, or else Fp, on Python's integers."""

    def __init__(self, p: int, in_fp2: bool = True) -> None:
        self.phase, self._ring = "", Integers(PlainModulus(p))
        self._tower = quadratic(p, -1) if in_fp2 else Tower(p)

    def element(self, *parts: int) -> Element:
        return Element(self._ring, self._tower, self._tower.reduced(self._tower.embedded(parts)))

    def parts(self, value: Element) -> tuple[int, ...]:
        return value.parts
