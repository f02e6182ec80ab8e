"""Work out some atoms for sample values of the numbers that they are made from."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import islice, product
from math import prod

from ...contracts.ledger import value_at
from ...contracts.pieces import Case, Held, cases_of
from ...kernel.definitions import Definitions
from ...kernel.polynomial import Monomial, Word, atoms_in, from_terms, weighted
from ..samples import Input, Samples, Values, sample
from .reach import products_in

_FEWEST_RANDOM, _SPARE_RANDOM = 16, 4
_MOST_CORNERS, _STRESSED = 8, 40


def _digits_of(source: Held, value: int) -> list[int]:
    """The largest value also gets the largest limbs."""
    _, bits, below, mosts = source.span
    count = len(source.digits)
    top = bits * (count - 1)
    lower = [value >> bits * at & (1 << bits) - 1 for at in range(count - 1)]
    loose = list(mosts[: count - 1])
    if value == below - 1 and any(each >> bits for each in loose):
        rest = value - sum(each << bits * at for at, each in enumerate(loose))
        if rest >= 0:
            return [*loose, min(mosts[count - 1], rest >> top)]
    digits = [*lower, value >> top]
    return [min(each, most) for each, most in zip(digits, mosts, strict=False)]


class Trial:
    """The random samples come first. Then come the ends of the ranges, and words that stress
    carries."""

    def __init__(
        self, atoms: Definitions, p: int, sources: Sequence[Held], roots: Sequence[Word]
    ) -> None:
        self.atoms = atoms
        self.p = p
        self.sources = sources
        self.numbers = [place for place, each in enumerate(sources) if not each.is_condition]
        self._places = {digit: at for at, each in enumerate(sources) for digit in each.digits}
        self.inner = atoms.behind(roots, self._places)
        self.pairs = self._pairs(roots)
        # The monomials, in the places of the sources, that a relation may have.
        self.monomials: list[Monomial] = [(), *((at,) for at in self.numbers), *self.pairs]
        self.random = max(_FEWEST_RANDOM, len(self.monomials) + _SPARE_RANDOM)
        self.corners = range(self.random, self.random + min(_MOST_CORNERS, 2 ** len(self.numbers)))
        self.count = self.corners.stop + _STRESSED

    def _pairs(self, roots: Sequence[Word]) -> list[Monomial]:
        """The numbers whose words meet in a product."""
        places = {digit: frozenset([at]) for digit, at in self._places.items()}
        pairs: set[Monomial] = set()
        for index in self.inner:
            reads = (x for word in self.atoms[index].operands for x in atoms_in(word))
            places[index] = frozenset[int]().union(*(places[each] for each in reads))
        operands = (word for index in self.inner for word in self.atoms[index].operands)
        for one, other, *_ in products_in(self.atoms, [*roots, *operands]):
            pairs.update(tuple(sorted(each)) for each in product(places[one], places[other]))
        return sorted(each for each in pairs if set(each) <= set(self.numbers))

    @cached_property
    def _rows(self) -> list[list[int]]:
        """For each sample, the value of each number."""
        generator = random.Random(0)
        spans = [self.sources[at].span for at in self.numbers]
        rows = [[generator.randrange(each.below) for each in spans] for _ in range(self.random)]
        ends = product(*((each.below - 1, 0) for each in spans))
        rows += map(list, islice(ends, len(self.corners)))
        inputs = [Input((), each.bits, 0, each.below - 1) for each in spans]
        for turn in range(_STRESSED):
            rows.append([sample(each, 2 * turn + 3, self.p, generator) for each in inputs])
        return rows

    def run(self, case: Case, rows: Sequence[Sequence[int]]) -> Samples:
        samples = Samples(self.atoms, [], self.p, len(rows), [])
        for column, place in enumerate(self.numbers):
            source = self.sources[place]
            digits = zip(*(_digits_of(source, row[column]) for row in rows), strict=True)
            for digit, values in zip(source.digits, digits, strict=True):
                samples[digit] = list(values)
        conditions = (each for each in self.sources if each.is_condition)
        for condition, bit in zip(conditions, case, strict=True):
            samples[condition.digits[0]] = [bit] * len(rows)
        for index in self.inner:
            samples.add(index)
        return samples

    @cached_property
    def samples(self) -> dict[Case, Samples]:
        return {case: self.run(case, self._rows) for case in cases_of(self.sources)}

    @cached_property
    def values(self) -> list[tuple[int, ...]]:
        """For each sample, the value of each source. A condition has that of the first case."""
        first = next(iter(self.samples.values()))
        columns = (first.of(weighted(each.span.words, each.span.bits)) for each in self.sources)
        return list(zip(*columns, strict=True)) or [()] * self.count

    def twins(self, atom: int) -> list[int]:
        """The atoms that equal it on every sample."""
        found = self.inner
        for samples in self.samples.values():
            found = [each for each in found if samples[each] == samples[atom]]
        return found

    def of_monomial(self, monomial: Monomial) -> Values:
        return [prod(row[at] for at in monomial) for row in self.values]

    def _fitted(self, wanted: Values) -> Word | None:
        """Solve modulo p for the coefficients, on the random samples."""
        p = self.p
        columns = [*map(self.of_monomial, self.monomials), wanted]
        rows = [[each[at] % p for each in columns] for at in range(self.random)]
        solved: dict[int, list[int]] = {}
        for column in range(len(self.monomials)):
            if pivot := next((row for row in rows if row[column]), None):
                rows.remove(pivot)
                inverse = pow(pivot[column], -1, p)
                pivot = [each * inverse % p for each in pivot]
                for row in (each for each in (*rows, *solved.values()) if each[column]):
                    factor = row[column]
                    row[:] = [(x - factor * y) % p for x, y in zip(row, pivot, strict=True)]
                solved[column] = pivot
        if any(row[-1] for row in rows):
            return None
        centred = {at: (row[-1] + p // 2) % p - p // 2 for at, row in solved.items()}
        return from_terms({self.monomials[at]: each for at, each in centred.items()})

    def relations(self, number: Word) -> dict[Case, Word] | None:
        """In each case, the polynomial in the sources that the number is on random samples."""
        found = {case: self._fitted(each.of(number)) for case, each in self.samples.items()}
        fitted = {case: each for case, each in found.items() if each is not None}
        return fitted if len(fitted) == len(found) else None

    def always_holds(self, number: Word, relations: dict[Case, Word]) -> bool:
        return not any(
            (value - value_at(relation, row)) % self.p
            for case, relation in relations.items()
            for value, row in zip(self.samples[case].of(number), self.values, strict=True)
        )
