"""The torsion bases on y^2 = x^3 + 6x^2 + x, as section 1.3.3 of SIKE's specification derives them.

Each point is a multiple of the first point, at x = c or x = c + i for c = 0, 1, ..., that serves.
"""

from collections.abc import Callable
from functools import cached_property

from ..errors import BadInput
from ..model.formulas.integers import Element, IntegerField
from ..model.primes import is_square, power_modulo

STARTING_A = 6
# None is the point at infinity.
_Point = tuple[Element, Element] | None
_Affine = tuple[Element, Element]


class Bases:
    """A basis is x(P), x(Q) and x(P - Q), each as its real and imaginary part."""

    def __init__(self, twos: int, threes: int) -> None:
        self._twos = twos
        self._threes = threes
        self._p = int(2**twos * 3**threes - 1)
        self._element = IntegerField(self._p).element
        self._one = self._element(1)
        self._a = self._element(STARTING_A)

    def _inverse(self, value: Element) -> Element:
        """A power takes ten times as long."""
        real, imaginary = value.parts
        scale = pow(real * real + imaginary * imaginary, -1, self._p)
        return self._element(real * scale, -imaginary * scale)

    def _sum(self, first: _Point, second: _Point) -> _Point:
        if first is None or second is None:
            return first or second
        (x, y), (u, v) = first, second
        if x != u:
            slope = (v - y) * self._inverse(u - x)
        elif y == -v:
            return None
        else:
            slope = ((x + x + x + self._a + self._a) * x + self._one) * self._inverse(y + y)
        result = slope.square() - self._a - x - u
        return result, slope * (x - result) - y

    def _multiple(self, factor: int, point: _Point) -> _Point:
        total: _Point = None
        for bit in f"{factor:b}":
            total = self._sum(total, total)
            if bit == "1":
                total = self._sum(total, point)
        return total

    def _root_in_fp(self, value: int) -> int:
        return power_modulo(value % self._p, (self._p + 1) // 4, self._p)

    def _any_root(self, value: Element) -> Element | None:
        p = self._p
        real, imaginary = value.parts
        if not imaginary:
            root = self._root_in_fp(real)
            return self._element(root) if is_square(real, p) else self._element(0, root)
        norm = real * real + imaginary * imaginary
        if not is_square(norm, p):
            return None
        half = (real + self._root_in_fp(norm)) * (p + 1) // 2
        root = self._root_in_fp(half if is_square(half, p) else real - half)
        return self._element(root, imaginary * pow(2 * root, -1, p))

    def _point_at(self, x: Element) -> _Point:
        """Of the two points, it is the one whose y has an even first part that is not zero."""
        y = self._any_root(((x + self._a) * x + self._one) * x)
        if y is None:
            return None
        leading = y.parts[0] or y.parts[1]
        return x, -y if leading % 2 else y

    def _first(
        self, imaginary: int, cofactor: int, is_wanted: Callable[[_Affine], bool], last: int
    ) -> _Affine:
        """The result's multiple by `last` is not the point at infinity."""
        for real in range(self._p):
            start = self._point_at(self._element(real, imaginary))
            if start is None or not is_wanted(start):
                continue
            point = self._multiple(cofactor, start)
            if point and self._multiple(last, point):
                return point
        raise BadInput(f"the field of {self._p} elements is too small for SIKE's torsion bases")

    def _basis(self, first: _Affine, second: _Affine) -> tuple[int, ...]:
        difference = self._sum(first, (second[0], -second[1]))
        assert difference
        return tuple(part for x, _ in (first, second, difference) for part in x.parts)

    def _has_square_x(self, point: _Affine) -> bool:
        """By 2-descent, a point of full even order lies above (0, 0) just if its x is a square."""
        real, imaginary = point[0].parts
        return is_square(real * real + imaginary * imaginary, self._p)

    @cached_property
    def of_two(self) -> tuple[int, ...]:
        """Only Q lies above (0, 0), so no kernel P + kQ does, which the formulas cannot take."""
        cofactor = 3**self._threes
        last = 2 ** (self._twos - 1)
        first = self._first(1, cofactor, lambda point: not self._has_square_x(point), last)
        second = self._first(1, cofactor, self._has_square_x, last)
        return self._basis(first, second)

    @cached_property
    def of_three(self) -> tuple[int, ...]:
        """P is on the curve over Fp, and Q is on its twist."""
        # Unless 8 divides p + 1, the group over Fp is cyclic.
        cofactor = 2 ** max(2, self._twos - 1)
        last = 3 ** (self._threes - 1)
        first = self._first(0, cofactor, lambda point: point[1].parts[0] != 0, last)
        second = self._first(0, cofactor, lambda point: point[1].parts[1] != 0, last)
        return self._basis(first, second)
