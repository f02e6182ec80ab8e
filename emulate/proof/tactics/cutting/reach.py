"""Which of the known numbers each atom is made from, as more numbers become known."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from ...contracts.pieces import Held
from ...kernel.definitions import Definitions
from ...kernel.polynomial import Word, atoms_in, terms_of
from ..cases import MOST_CASES

# No one piece is made from more numbers than this.
_MOST_SOURCES = 28


class Origin(NamedTuple):
    sources: frozenset[Held]
    has_product: bool


def products_in(atoms: Definitions, words: Iterable[Word]) -> Iterator[list[int]]:
    """The factors of each product of wide words."""
    for monomial in (each for word in words for each in terms_of(word) if len(each) > 1):
        wide = [x for x in monomial if atoms[x].most - atoms[x].least >= MOST_CASES]
        if len(wide) > 1:
            yield wide


class Reach:
    def __init__(self, atoms: Definitions, known: Sequence[Held], roots: Sequence[Word]) -> None:
        """It follows only the atoms that the roots need."""
        self._atoms = atoms
        self.owners = {digit: each for each in known for digit in each.digits}
        # An atom has no origin while it lies beyond a product of products.
        self._origins: dict[int, Origin | None] = {
            digit: Origin(frozenset([each]), False) for digit, each in self.owners.items()
        }
        self.groups: dict[Origin, set[int]] = defaultdict(set)
        self._roots = {atom for word in roots for atom in atoms_in(word)}
        self._reads: dict[int, set[int]] = {}
        self._readers: dict[int, set[int]] = defaultdict(set)
        for index in atoms.behind(roots, self.owners):
            self._reads[index] = {x for word in atoms[index].operands for x in atoms_in(word)}
            for each in self._reads[index]:
                self._readers[each].add(index)
            self._place(index, self._origin_of(index))

    def is_read(self, words: Iterable[Word]) -> bool:
        return any(self._readers[atom] for word in words for atom in atoms_in(word))

    def origin_of(self, words: Sequence[Word]) -> Origin | None:
        parts = {atom for word in words for atom in atoms_in(word)}
        return self._joined(parts, words)

    def _origin_of(self, index: int) -> Origin | None:
        return self._joined(self._reads[index], self._atoms[index].operands)

    def _joined(self, parts: Iterable[int], words: Sequence[Word]) -> Origin | None:
        origins = {self._origins[each] for each in parts}
        if None in origins:
            return None
        products = list(products_in(self._atoms, words))
        factors = [self._origins[each] for product in products for each in product]
        if any(len(each) > 2 for each in products) or any(x and x.has_product for x in factors):
            return None
        sources = frozenset[Held]().union(*(each.sources for each in origins if each))
        has_product = bool(products) or any(each.has_product for each in origins if each)
        return Origin(sources, has_product) if len(sources) <= _MOST_SOURCES else None

    def _place(self, index: int, origin: Origin | None) -> None:
        if (old := self._origins.get(index)) in self.groups:
            assert old
            self.groups[old].discard(index)
            if not self.groups[old]:
                del self.groups[old]
        self._origins[index] = origin
        if origin:
            self.groups[origin].add(index)

    def _release(self, index: int) -> None:
        """Forget the atom, and whatever only it needed."""
        waiting = [index]
        while waiting:
            reader = waiting.pop()
            self._place(reader, None)
            for each in self._reads.pop(reader, ()):
                self._readers[each].discard(reader)
                if not self._readers[each] and each in self._reads and each not in self._roots:
                    waiting.append(each)

    def note(self, number: Held) -> None:
        """Later atoms are now made from this number, and not from what it is made from."""
        for digit in number.digits:
            self._release(digit)
        for digit in number.digits:
            self.owners[digit] = number
            self._origins[digit] = Origin(frozenset([number]), False)
        queued = {reader for digit in number.digits for reader in self._readers[digit]}
        waiting = list(queued)
        heapify(waiting)
        while waiting:
            index = heappop(waiting)
            if (origin := self._origin_of(index)) != self._origins[index]:
                self._place(index, origin)
                for reader in self._readers[index] - queued:
                    queued.add(reader)
                    heappush(waiting, reader)

    def rank(self, origin: Origin) -> tuple[int, bool, int]:
        """A group must come after any that it may be made from."""
        return len(origin.sources), origin.has_product, min(self.groups[origin])

    def _reached(self, digit: int, ends: Container[int]) -> set[int]:
        """The ends, and the words of known numbers, from which the atom is made."""
        reached: set[int] = set()
        seen = {digit}
        waiting = [digit]
        while waiting:
            for each in self._reads.get(waiting.pop(), set()) - seen:
                seen.add(each)
                if each in ends or each in self.owners:
                    reached.add(each)
                else:
                    waiting.append(each)
        return reached

    def as_finished(
        self, digits: Sequence[int], twins: Callable[[int], Collection[int]]
    ) -> tuple[int, ...]:
        """A word of the next operation may happen to equal one of this number's, its twin. It is
        then made from that word alone, or from that and the number's other words."""
        earlier = [{x for x in twins(digit) if x < digit} for digit in digits]
        ends = set(digits).union(*earlier)
        for at, digit in enumerate(digits):
            reached = self._reached(digit, ends) if earlier[at] else set()
            is_of_the_number = reached <= ends and not reached.isdisjoint(digits)
            if (own := reached & earlier[at]) and (own == reached or is_of_the_number):
                return self.as_finished([*digits[:at], max(own), *digits[at + 1 :]], twins)
        return tuple(digits)

    def carry_above(self, digit: int, bits: int) -> int | None:
        """The carry out of a top word, if later code reads it. No sample may ever set it."""
        atom = self._atoms[digit]
        is_a_sum = (atom.kind, atom.bits) == ("low", bits) and self._atoms[digit + 1].most == 1
        return digit + 1 if is_a_sum and self._readers[digit + 1] else None

    def first_unexplained(self) -> int | None:
        """The first atom with a product that belongs to no number, or else the first of all."""
        groups = sorted(self.groups, key=lambda x: (not x.has_product, min(self.groups[x])))
        return min(self.groups[groups[0]]) if groups else None
