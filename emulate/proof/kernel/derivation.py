"""Rewrite a polynomial by known facts, one checked step at a time, and draw a conclusion."""

from collections.abc import Container
from itertools import product
from math import gcd, prod
from types import MappingProxyType
from typing import Any

from gmpy2 import mpq

from .facts import Context, Fact, Rule, require, require_integral
from .polynomial import Monomial, Terms, Word, terms_of

_RATIONALS = (int, type(mpq()))
_MOST_CORNER_VARIABLES = 10


class Derivation:
    """At every step `start` is at least `terms`. They are equal until an inequality is used."""

    def __init__(self, context: Context, start: Terms, bits: Container[int] = ()) -> None:
        """In a product, the square of any of these atoms that is a bit becomes that bit."""
        require(all(isinstance(c, _RATIONALS) for c in start.values()), "a number is not exact")
        self._context = context
        self._bits = bits
        self._is_exact = True
        self._start = dict(start)
        self._terms = dict(start)
        self.terms: Terms = MappingProxyType(self._terms)

    def substitute(self, monomial: Monomial, rule: Rule) -> list[Monomial]:
        """Replace the rule's atom once in this term. Return the monomials that are new."""
        self._context.admit(rule)
        at = monomial.index(rule.atom)
        rest = monomial[:at] + monomial[at + 1 :]
        return self._add(self._terms.pop(monomial), rest, rule.terms)

    def subtract(self, multiplier: Any, fact: Fact) -> list[Monomial]:
        self._context.admit(fact)
        require(isinstance(multiplier, _RATIONALS), "the multiplier is not exact")
        require(fact.is_equation or multiplier >= 0, "an inequality has a negative multiplier")
        self._is_exact = self._is_exact and fact.is_equation
        return self._add(-multiplier, (), fact.terms)

    def _add(self, multiplier: Any, factor: Monomial, addend: Terms) -> list[Monomial]:
        terms = self._terms
        new = []
        for monomial, coefficient in addend.items():
            if factor:
                monomial = self._times(factor, monomial)
            if monomial not in terms:
                terms[monomial] = multiplier * coefficient
                new.append(monomial)
            elif total := terms[monomial] + multiplier * coefficient:
                terms[monomial] = total
            else:
                del terms[monomial]
        return new

    def _times(self, one: Monomial, other: Monomial) -> Monomial:
        squared = [a for a in other if a in one and a in self._bits]
        if squared:
            other = tuple(a for a in other if a not in squared or self._context.bounds(a) != (0, 1))
        return tuple(sorted(one + other))

    def equation(self) -> Fact:
        """Conclude that the start, less the terms, is zero."""
        require(self._is_exact, "an inequality was used")
        difference = Derivation(self._context, self._start)
        difference._add(-1, (), self._terms)
        return self._context._fact(difference._terms, True)

    def restated(self, fact: Fact) -> Fact:
        """Carry a fact about the start over to the terms."""
        self._context.admit(fact)
        require(self._is_exact and fact.terms == self._start, "the fact is about something else")
        return self._context._fact(self._terms, fact.is_equation)

    def bounded(self, limit: int, sign: int = 1, at_corners: bool = False) -> Fact | None:
        """Conclude sign * (start - limit) >= 0, if the atoms' intervals show it.

        The start is an integer, so it is enough that it cannot pass the limit by a whole unit.
        """
        require(sign == 1 or (sign == -1 and self._is_exact), "no upper bound follows")
        require(isinstance(limit, int), "the limit is not an integer")
        require_integral(self._start)
        least = self._least_at_corners(sign) if at_corners else self._least(self._terms, sign)
        if least - sign * limit <= -1:
            return None
        terms = {**self._start, (): self._start.get((), 0) - limit}
        return self._context._fact({m: sign * c for m, c in terms.items() if c}, False)

    def _least(self, terms: Terms, sign: int) -> Any:
        span = self._context.span
        is_upward = sign > 0
        return sign * sum([c * span(m)[(c < 0) == is_upward] for m, c in terms.items()])

    def _least_at_corners(self, sign: int) -> Any:
        """With each repeated factor taken as a variable of its own, the polynomial is linear in
        every variable, so it is least at a corner. With too many corners, each term stands alone.
        """
        terms = self._terms
        keyed = {m: [(a, m[:i].count(a)) for i, a in enumerate(m)] for m in terms if len(m) > 1}
        variables = {key for keys in keyed.values() for key in keys}
        if len(variables) > _MOST_CORNER_VARIABLES:
            return self._least(terms, sign)
        keyed |= {m: [(m[0], 0)] for m in terms if len(m) == 1 and (m[0], 0) in variables}
        apart = self._least({m: c for m, c in terms.items() if m not in keyed}, sign)
        ends = [[(key, end) for end in self._context.bounds(key[0])] for key in variables]
        return apart + min(
            sign * sum(terms[m] * prod(corner[key] for key in keys) for m, keys in keyed.items())
            for corner in map(dict, product(*ends))
        )


def confirm_multiple(context: Context, equation: Fact, word: Word, modulus: int) -> None:
    """Require that the word, less the equation, is visibly a multiple of the modulus.

    A denominator that is prime to the modulus is a unit modulo it, so it does no harm.
    """
    require(equation.is_equation and len(context._lineage) == 1, "it is no plain equation")
    require_integral(terms_of(word))
    rest = Derivation(context, terms_of(word))
    rest.subtract(1, equation)
    for coefficient in rest.terms.values():
        is_multiple = coefficient.numerator % modulus == 0
        require(is_multiple and gcd(coefficient.denominator, modulus) == 1, "a term is left over")
