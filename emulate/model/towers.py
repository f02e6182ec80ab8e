"""Fp and its extensions, by their plain definitions.

An element is a flat tuple of numbers modulo p, with the constant term first at every floor. The
numbers may be of any ring, so the tests and the proofs share these definitions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import add, sub
from typing import Any

import gmpy2

Element = tuple[Any, ...]


def centred(value: int, p: int) -> int:
    """The same residue, as near to 0 as it can be."""
    return (value + p // 2) % p - p // 2


def plus(x: Element, y: Element) -> Element:
    return tuple(map(add, x, y))


def minus(x: Element, y: Element) -> Element:
    return tuple(map(sub, x, y))


def negated(x: Element) -> Element:
    return tuple(-each for each in x)


@dataclass(frozen=True)
class Tower:
    """Fp, or base[x] / (x^degree - constant)."""

    p: int
    base: "Tower | None" = None
    degree: int = 1
    constant: tuple[int, ...] = ()

    def extended(self, degree: int, constant: Sequence[int]) -> "Tower":
        return Tower(self.p, self, degree, tuple(centred(each, self.p) for each in constant))

    @cached_property
    def width(self) -> int:
        """The numbers in an element."""
        return self.degree * self.base.width if self.base else 1

    @cached_property
    def floors(self) -> tuple["Tower", ...]:
        """From Fp up to this one."""
        return (*self.base.floors, self) if self.base else (self,)

    def __str__(self) -> str:
        return f"Fp{self.width}" if self.base else "Fp"

    def embedded(self, x: Sequence[Any]) -> Element:
        """From any floor below."""
        return (*x, *[0] * (self.width - len(x)))

    def coefficients(self, x: Element) -> list[Element]:
        step = self.width // self.degree
        return [x[at : at + step] for at in range(0, self.width, step)]

    def product(self, x: Element, y: Element) -> Element:
        if not (base := self.base):
            return (x[0] * y[0],)
        if self.width == 2:
            return x[0] * y[0] + x[1] * y[1] * self.constant[0], x[1] * y[0] + x[0] * y[1]
        sums = [base.embedded(())] * (2 * self.degree - 1)
        others = self.coefficients(y)
        for i, one in enumerate(self.coefficients(x)):
            for j, other in enumerate(others):
                sums[i + j] = plus(base.product(one, other), sums[i + j])
        for power, high in enumerate(sums[self.degree :]):
            sums[power] = plus(sums[power], base.product(high, self.constant))
        return sum(sums[: self.degree], ())

    def conjugate(self, x: Element) -> Element:
        """For degree 2."""
        low, high = self.coefficients(x)
        return low + negated(high)

    def adjugate(self, x: Element) -> Element:
        """The product of x's other conjugates."""
        if self.degree == 2:
            return self.conjugate(x)
        assert self.base
        times = self.base.product
        a, b, c = self.coefficients(x)
        low = minus(times(a, a), times(times(b, c), self.constant))
        middle = minus(times(times(c, c), self.constant), times(a, b))
        return low + middle + minus(times(b, b), times(a, c))

    def norm(self, x: Element, adjugate: Element) -> Element:
        """It lies in the base."""
        assert self.base
        first, *others = self.coefficients(x)
        constant_term, *higher = self.coefficients(adjugate)
        total = self.base.product(first, constant_term)
        for one, other in zip(others, reversed(higher), strict=True):
            total = plus(total, self.base.product(self.base.product(one, other), self.constant))
        return total

    def inverse(self, x: Element, invert: Callable[[Any], Any]) -> Element:
        """`invert` does it in Fp. The inverse of 0 is 0."""
        if not (base := self.base):
            return (invert(x[0]),)
        adjugate = self.adjugate(x)
        scale = base.inverse(self.norm(x, adjugate), invert)
        return sum((base.product(each, scale) for each in self.coefficients(adjugate)), ())

    def reduced(self, x: Element) -> Element:
        return tuple(each % self.p for each in x)

    def is_a_power(self, x: Element, degree: int) -> bool:
        """Whether the integers x are some element to that prime degree."""
        order = self.p**self.width - 1
        if order % degree or not any(self.reduced(x)):
            return True
        if self.base and (self.p**self.base.width - 1) % degree == 0:
            return self.base.is_a_power(self.norm(x, self.adjugate(x)), degree)
        return power_in(self, self.reduced(x), order // degree) == self.embedded([1])


@lru_cache(1024)
def power_in(tower: Tower, x: tuple[int, ...], exponent: int) -> tuple[int, ...]:
    if not tower.base:
        return (int(gmpy2.powmod(x[0], exponent, tower.p)),)
    result = tower.embedded([1])
    for bit in f"{exponent:b}":
        result = tower.reduced(tower.product(result, result))
        if bit == "1":
            result = tower.reduced(tower.product(result, x))
    return result


@lru_cache(64)
def quadratic(p: int, nonresidue: int) -> Tower:
    """Fp2."""
    return Tower(p).extended(2, [nonresidue])
