"""Polynomials in numbered atoms. One that is constant is a plain int."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import prod
from typing import Any

# Atoms in ascending order, each as often as its exponent.
Monomial = tuple[int, ...]
# Coefficients are integers in a register's value, and rationals once carries are eliminated.
Terms = Mapping[Monomial, Any]


def times(one: Monomial, other: Monomial) -> Monomial:
    return tuple(sorted(one + other)) if one and other else one or other


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def __add__(self, other: "Word") -> "Word":
        terms = dict(self.terms)
        for monomial, coefficient in terms_of(other).items():
            terms[monomial] = terms.get(monomial, 0) + coefficient
        return from_terms(terms)

    def __mul__(self, other: "Word") -> "Word":
        terms: dict[Monomial, int] = {}
        for one, x in terms_of(other).items():
            for two, y in self.terms.items():
                monomial = times(one, two)
                terms[monomial] = terms.get(monomial, 0) + x * y
        return from_terms(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Word":
        return Polynomial({monomial: -value for monomial, value in self.terms.items()})

    def __sub__(self, other: "Word") -> "Word":
        return self + -other

    def __rsub__(self, other: "Word") -> "Word":
        return -self + other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))


Word = int | Polynomial


def variable(atom: int) -> Polynomial:
    return Polynomial({(atom,): 1})


def terms_of(word: Word) -> Terms:
    return word.terms if isinstance(word, Polynomial) else {(): word} if word else {}


def from_terms(terms: Terms) -> Word:
    kept = {monomial: value for monomial, value in terms.items() if value}
    return Polynomial(kept) if any(kept) else int(kept.get((), 0))


def atoms_in(word: Word) -> Iterator[int]:
    return (atom for monomial in terms_of(word) for atom in monomial)


def affine(word: Word) -> tuple[int, int, int] | None:
    """The atom, slope and constant of a word that is linear in one atom."""
    terms = terms_of(word)
    varying = [monomial for monomial in terms if monomial]
    if len(varying) != 1 or len(varying[0]) != 1:
        return None
    return varying[0][0], terms[varying[0]], terms.get((), 0)


def substitute(word: Word, atom: int, value: Word) -> Word:
    result = from_terms({m: c for m, c in terms_of(word).items() if atom not in m})
    for monomial, coefficient in terms_of(word).items():
        if atom in monomial:
            term = from_terms({tuple(a for a in monomial if a != atom): coefficient})
            for _ in range(monomial.count(atom)):
                term = term * value
            result = result + term
    return result


def evaluate(word: Word, values: Sequence[int] | Mapping[int, int]) -> int:
    return sum(c * prod([values[atom] for atom in m]) for m, c in terms_of(word).items())


def sum_of_multiples(multiples: Iterable[tuple[int, Word]]) -> Word:
    total: dict[tuple[int, ...], int] = {}
    for factor, word in multiples:
        for monomial, coefficient in terms_of(word).items():
            total[monomial] = total.get(monomial, 0) + factor * coefficient
    return from_terms(total)


def weighted(words: Sequence[Word], bits: int) -> Word:
    """The number whose digits these are, least significant first."""
    return sum_of_multiples((1 << bits * index, word) for index, word in enumerate(words))
