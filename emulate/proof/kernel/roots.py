"""The values in a computation on a nonzero square x, by their discrete logarithms.

Let p - 1 = q * 2^s with q odd, and let g have order 2^s. Then there are bits k[1..s-1] with
x^q = g^-(sum of k[j] * 2^j). A value here is a constant, times a power of x, times g to a sum that
is linear in those bits. Products, tests for equality and choices by such tests keep that form.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ..outcome import Stuck

NO_ROOT = "cannot show that it finds a root of every square"
# A test holds exactly when bit k[j] is clear, and is written as j. No square has a bit k[0].
ALWAYS = 0


class Value(NamedTuple):
    constant: int
    power: int
    # This maps each j to the coefficient of k[j] in the exponent of g.
    logarithm: Mapping[int, int]


class Logarithms:
    def __init__(self, p: int, unity: int) -> None:
        self.p = p
        self.unity = unity
        self.order = (p - 1) & (1 - p)
        if pow(unity, self.order // 2, p) != p - 1:
            raise Stuck("the hint root_of_unity does not have the order that it must")

    def _combined(self, x: Mapping[int, int], factor: int, y: Mapping[int, int]) -> dict[int, int]:
        sums = ((j, (x.get(j, 0) + factor * y.get(j, 0)) % self.order) for j in {*x, *y})
        return {j: value for j, value in sums if value}

    def product(self, x: Value, y: Value) -> Value:
        logarithm = self._combined(x.logarithm, 1, y.logarithm)
        return Value(x.constant * y.constant % self.p, x.power + y.power, logarithm)

    def compare(self, x: Value, y: Value) -> int:
        """Return the test that says whether the values are equal."""
        times, rest = divmod(x.power - y.power, (self.p - 1) // self.order)
        bits = {j: 1 << j for j in range(1, self.order.bit_length() - 1)}
        ratio = self._combined(self._combined(x.logarithm, -1, y.logarithm), -times, bits)
        if rest or x.constant != y.constant or not x.constant or len(ratio) > 1:
            raise Stuck(NO_ROOT)
        return next(iter(ratio), ALWAYS)

    def choose(self, test: int, if_false: Value, if_true: Value, shift: int) -> Value:
        """The caller says that if_false = if_true * g^shift."""
        if (if_false.power, if_false.logarithm) != (if_true.power, if_true.logarithm):
            raise Stuck(NO_ROOT)
        if test == ALWAYS:
            return if_true
        if if_false.constant != if_true.constant * pow(self.unity, shift, self.p) % self.p:
            raise Stuck(NO_ROOT)
        return if_true._replace(logarithm=self._combined(if_true.logarithm, shift, {test: 1}))
