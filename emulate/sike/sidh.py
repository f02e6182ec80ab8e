"""The SIDH key exchange, by the bundled formulas, over any implementation of Fp2.

A curve is (A + 2C : 4C) for the party with 2-isogenies, and (A + 2C : A - 2C) for the other.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol

from ..model.formulas import bundled
from ..model.formulas.formula import residue
from .records import Parameters

# These are the coordinates of a curve, of a point, or of several points in a row.
Values = list[Any]
MULTIPLY = {2: ["xdbl"], 3: ["xtpl"], 4: ["xdbl", "xdbl"]}


class Evaluable(Protocol):
    def evaluate(self, inputs: Sequence[Any], constant: Callable[[Fraction], Any]) -> Values: ...


# It gives a bundled formula by its name and its number of points, as written or as compiled.
Formulas = Callable[[str, int], Evaluable]


class Field(Protocol):
    # The work from now on is counted under this name.
    phase: str

    def element(self, real: int, imaginary: int) -> Any: ...

    def parts(self, value: Any) -> tuple[int, ...]: ...


class Sidh:
    """A party is named by its prime, 2 or 3."""

    def __init__(self, parameters: Parameters, field: Field, formulas: Formulas = bundled) -> None:
        self.parameters, self.field, self._formulas = parameters, field, formulas
        self._constants: dict[Fraction | int, Any] = {}

    def _constant(self, value: Fraction | int) -> Any:
        if value not in self._constants:
            real = residue(Fraction(value), self.parameters.p)
            self._constants[value] = self.field.element(real, 0)
        return self._constants[value]

    def _run(self, name: str, *inputs: Any, points: int = 1) -> Values:
        return self._formulas(name, points).evaluate(inputs, self._constant)

    def elements(self, parts: Sequence[int]) -> Values:
        return [self.field.element(*parts[at : at + 2]) for at in range(0, len(parts), 2)]

    def _kernel(self, basis: Values, a: Any, secret: int, bits: int) -> Values:
        """x(P + secret * Q)"""
        a24 = (a + self._constant(2)) * self._constant(Fraction(1, 4))
        total, doubled, difference = ([x, self._constant(1)] for x in basis)
        for bit in range(max(bits, secret.bit_length())):
            moving, fixed = (total, difference) if secret >> bit & 1 else (difference, total)
            results = self._run("xdbladd", *doubled, *moving, *fixed, a24)
            doubled, moving[:] = results[:2], results[2:]
        return total

    def _multiple(self, degree: int, times: int, point: Values, curve: Values) -> Values:
        for name in MULTIPLY[degree] * times:
            point = self._run(name, *point, *curve)
        return point

    def _walk(
        self, degree: int, steps: int, curve: Values, kernel: Values, points: Values
    ) -> tuple[Values, Values]:
        """Halving the steps each time takes n log n operations, near enough to the best."""
        if steps == 1:
            results = self._run(f"isog{degree}", *points, *kernel, points=len(points) // 2)
            return results[-2:], results[:-2]
        smaller = self._multiple(degree, steps // 2, kernel, curve)
        curve, points = self._walk(degree, steps - steps // 2, curve, smaller, kernel + points)
        return self._walk(degree, steps // 2, curve, points[:2], points[2:])

    def _isogeny(
        self, party: int, basis: Values, a: Any, secret: int, carried: Values
    ) -> tuple[Values, Values]:
        parameters, two = self.parameters, self._constant(2)
        kernel = self._kernel(basis, a, secret, parameters.ladder_bits(party))
        points = [value for x in carried for value in (x, self._constant(1))]
        if party == 3:
            return self._walk(3, parameters.threes, [a + two, a - two], kernel, points)
        curve = [a + two, self._constant(4)]
        if parameters.twos % 2:
            of_order_two = self._multiple(2, parameters.twos - 1, kernel, curve)
            curve, points = self._walk(2, 1, curve, of_order_two, kernel + points)
            kernel, points = points[:2], points[2:]
        return self._walk(4, parameters.twos // 2, curve, kernel, points)

    def public_key(self, party: int, secret: int) -> Values:
        own, other = map(self.elements, self.parameters.bases(party))
        a = self._constant(self.parameters.starting_a)
        return self._run("affine", *self._isogeny(party, own, a, secret, other)[1])

    def shared(self, party: int, secret: int, key: Values) -> Any:
        """The j-invariant."""
        [a] = self._run("coefficient", *key)
        (plus, other), _ = self._isogeny(party, key, a, secret, [])
        return self._run("jinv", *a_and_c(party, plus, other))[0]


def a_and_c(party: int, plus: Any, other: Any) -> tuple[Any, Any]:
    half = plus + other if party == 3 else plus + plus - other
    return half + half, plus - other if party == 3 else other
