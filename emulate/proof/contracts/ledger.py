"""Prove a long run piece by piece.

A cut is a number in the words of the run. It is shown to be in a range, and to be a polynomial
modulo p in some earlier numbers, of which the proof uses nothing but their ranges. A tactic says
where to cut. What the numbers are in the end is then a matter of algebra alone.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...model.rings import Ring
from ..deadline import check_time
from ..kernel.facts import require, require_integral
from ..kernel.polynomial import Word, atoms_in, terms_of, weighted
from ..machine.atoms import Atoms
from .claims import Claim, claims_on_a_zero_test
from .pieces import Case, Held, Piece, Span, Split, cases_of, pieces


def value_at(relation: Word, values: Sequence[Any]) -> Any:
    total: Any = 0
    for monomial, coefficient in terms_of(relation).items():
        term = coefficient
        for place in monomial:
            term = values[place] * term
        total = term + total
    return total


class Ledger:
    """The numbers of one run."""

    def __init__(self, atoms: Atoms, p: int) -> None:
        self.atoms = atoms
        self.p = p
        self.numbers: list[Held] = []

    def _enter(self, span: Span, **details: Any) -> Held:
        self.numbers.append(Held(len(self.numbers), span, **details))
        return self.numbers[-1]

    def admit(self, *numbers: Held) -> None:
        for each in numbers:
            require(self.numbers[each.index] is each, "the number is from another run")

    def given(self, span: Span, is_condition: bool = False) -> Held:
        """A number with no value but the one that a `Valuation` is given for it."""
        return self._enter(span, is_condition=is_condition)

    def in_order_of_use(self, numbers: Iterable[Held], words: Sequence[Word]) -> list[Held]:
        """Those that the words are made from. Two uses of one macro then give the same piece."""
        owners = {digit: each for each in numbers for digit in each.digits}
        inner = self.atoms.behind(words, owners)
        operands = [*(word for index in inner for word in self.atoms[index].operands), *words]
        used = (owners.get(atom) for word in operands for atom in atoms_in(word))
        return list(dict.fromkeys(filter(None, used)))

    def discharge(self, claims: Sequence[Claim]) -> None:
        """From the ranges of the latest numbers that the claims are about."""
        words = [each.word for each in claims]
        piece = Piece(self.atoms, self.in_order_of_use(self.numbers, words), ())
        pairs = zip(claims, piece.excerpt.copies(words), strict=True)
        piece.discharge([claim._replace(word=copy) for claim, copy in pairs], self.p)

    def cut(
        self,
        name: str,
        span: Span,
        sources: Sequence[Held],
        relations: Mapping[Case, Word],
        split: Split | None = None,
    ) -> Held:
        self.admit(*sources)
        for case in cases_of(sources):
            require_integral(terms_of(relations[case]))
            for piece in pieces(self.atoms, sources, case, split):
                words = piece.excerpt.copies(span.words)
                error = weighted(words, span.bits) - value_at(relations[case], piece.values)
                claim = Claim(f"{name} has the right value", "multiple", error)
                piece.discharge([claim, *span._replace(words=tuple(words)).claims(name)], self.p)
        return self._enter(span, sources=tuple(sources), relations=dict(relations))

    def comparison(
        self, bit: Word, source: Held, test: tuple[int, int], split: Split | None = None
    ) -> Held:
        self.admit(source)
        residue, if_equal = test
        require(self.atoms.interval(bit) == (0, 1) and if_equal in (0, 1), "it is not a bit")
        require(isinstance(residue, int) and not source.is_condition, "it compares no numbers")
        for piece in pieces(self.atoms, [source], (), split):
            [copy] = piece.excerpt.copies([bit])
            truth = copy if if_equal else 1 - copy
            claims = claims_on_a_zero_test(piece.atoms, truth, piece.values[0] - residue, self.p)
            piece.discharge(list(claims), self.p)
        span = Span((bit,), 1, 2, (1,))
        return self._enter(span, is_condition=True, sources=(source,), test=test)


class Valuation:
    """What the numbers are in some ring."""

    def __init__(self, ring: Ring, given: Mapping[Held, Any]) -> None:
        self.ring = ring
        self._given = dict(given)
        self._values = dict(given)

    def assign(self, values: Mapping[Held, Any]) -> None:
        """From now on, later numbers are worked out from these."""
        self._given |= values
        self._values = dict(self._given)

    def __getitem__(self, number: Held) -> Any:
        needed: set[Held] = set()
        waiting = [number]
        while waiting:
            each = waiting.pop()
            if each not in self._values and each not in needed:
                needed.add(each)
                waiting += each.sources
        for each in sorted(needed, key=lambda each: each.index):
            check_time()
            self._values[each] = self._from_its_sources(each)
        return self._values[number]

    def _from_its_sources(self, number: Held) -> Any:
        ring = self.ring
        values = [self._values[each] for each in number.sources]
        if number.test:
            residue, if_equal = number.test
            truth = ring.is_zero(values[0] - residue)
            return truth if if_equal else 1 - truth
        require(number.relations, "the number was given no value")
        pairs = zip(values, number.sources, strict=True)
        bits = [value for value, source in pairs if source.is_condition]

        def in_cases(start: Case) -> Any:
            if len(start) == len(bits):
                return ring.residue(value_at(number.relations[start], values))
            return ring.select(bits[len(start)], in_cases((*start, 1)), in_cases((*start, 0)))

        return in_cases(())
