"""Atoms: the integers that a run of the code names, each with an interval and a definition."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Literal

from .polynomial import Monomial, Word, atoms_in, terms_of

Kind = Literal["input", "address", "undefined", "low", "high", "alias", "and", "count"]
# An interval includes both of its ends.
Interval = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Atom:
    """A `low` and the `high` after it satisfy operands[0] = low + 2^bits * high. An `alias` equals
    operands[0]. An `and` is the bitwise AND of its two operands. A `count` is the
    number of ones in operands[0]."""

    kind: Kind
    least: int
    most: int
    operands: tuple[Word, ...] = ()
    bits: int = 0
    # The instruction that made it.
    address: int | None = None
    name: str = ""


def times_interval(one: Interval, other: Interval) -> Interval:
    (a, b), (c, d) = one, other
    if a >= 0 and c >= 0:
        return a * c, b * d
    corners = (a * c, a * d, b * c, b * d)
    return min(corners), max(corners)


class Definitions:
    """Everything that a proof may assume. Only the machine and the contract add to it."""

    def __init__(self) -> None:
        self.all: list[Atom] = []
        # Each value and number of bits maps to the remainder and quotient by 2^bits.
        self.divisions: dict[tuple[Word, int], tuple[Word, Word]] = {}
        # Each word that is known to be a bitwise OR maps to its two operands.
        self.ors: dict[Word, tuple[Word, Word]] = {}

    def __getitem__(self, index: int) -> Atom:
        return self.all[index]

    def behind(self, words: Iterable[Word], ends: Container[int] = ()) -> list[int]:
        """In order, the atoms that the words are made from, back to the ends but without them."""
        found: set[int] = set()
        waiting = [atom for word in words for atom in atoms_in(word)]
        while waiting:
            index = waiting.pop()
            if index not in found and index not in ends:
                found.add(index)
                waiting += (atom for word in self.all[index].operands for atom in atoms_in(word))
        return sorted(found)

    def span(self, monomial: Monomial) -> Interval:
        span = 1, 1
        for index in monomial:
            atom = self.all[index]
            span = times_interval(span, (atom.least, atom.most))
        return span

    def interval(self, word: Word) -> Interval:
        least = most = 0
        for monomial, coefficient in terms_of(word).items():
            low, high = self.span(monomial)
            least += coefficient * (low if coefficient > 0 else high)
            most += coefficient * (high if coefficient > 0 else low)
        return least, most
