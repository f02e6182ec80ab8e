"""Write the factors of some products in terms of the simplest among them.

Karatsuba's sums then become the words that they were summed from. Those words stay whole, however
they were made, so that a product of two of them is plainly not negative.
"""

from collections.abc import Mapping

from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Rule
from ..kernel.polynomial import Monomial, atoms_in, terms_of
from .budget import Budget
from .elimination import Turn, eliminate
from .survey import Survey


class Basis:
    def __init__(
        self, context: Context, survey: Survey, budget: Budget, learnt: Mapping[int, Rule]
    ) -> None:
        self.context, self.survey, self.budget, self._learnt = context, survey, budget, learnt
        # The factors, and whatever they are sums or pieces of.
        self.atoms: set[int] = set()
        # The first rules lead from a word to its sources, and the others from there to the basis.
        self._to_sources: dict[int, Rule] = {}
        self._to_basis: dict[int, Rule] = {}

    def _is_piece(self, index: int) -> bool:
        """Whether it is the low part of a word, and the high part is more than a carry."""
        return self.context.atoms[index].kind == "low" and not self.survey.is_small(index + 1)

    def _open(self, factor: int) -> None:
        atoms, waiting = self.context.atoms, [factor]
        while waiting:
            if (index := waiting.pop()) in self.atoms:
                continue
            self.atoms.add(index)
            kind, operands = atoms[index].kind, atoms[index].operands
            if kind not in ("low", "high", "alias") or max(map(len, terms_of(operands[0]))) > 1:
                continue
            if kind == "high":
                waiting.append(index - 1)
                if self.survey.is_small(index) and index in self._learnt:
                    self._to_sources[index] = self._learnt[index]
                continue
            is_piece = self._is_piece(index)
            self._to_sources[index + is_piece] = self.context.solve(
                self.context.definition(index), index + is_piece
            )
            waiting += (*atoms_in(operands[0]), *([index + 1] if kind == "low" else []))

    def _apply(self, derivation: Derivation, rules: Mapping[int, Rule]) -> None:
        def turn_of(monomial: Monomial) -> Turn | None:
            return min([(0, -atom) for atom in monomial if atom in rules], default=None)

        for _ in eliminate(derivation, rules, turn_of, self.budget):
            pass

    def rewrite(self, derivation: Derivation) -> None:
        self._apply(derivation, self._to_sources)
        self._apply(derivation, self._to_basis)

    def _complexity(self, factor: int) -> tuple[int, ...]:
        """How many whole words it is made from. A sum has more than either of its addends."""
        self._apply(derivation := Derivation(self.context, {(factor,): 1}), self._to_sources)
        sources = {atom for monomial in derivation.terms for atom in monomial}
        pieces = {atom for atom in sources if atom + 1 in self._to_sources and self._is_piece(atom)}
        return (
            sum(not self.survey.is_small(atom) for atom in sources - pieces),
            len(sources - pieces),
            factor,
        )

    def take(self, factors: set[int]) -> None:
        """A factor joins the basis if it has a wide source that the simpler ones leave free."""
        for factor in factors:
            self._open(factor)
        basis: set[int] = set()
        for factor in sorted(factors, key=self._complexity):
            self.rewrite(derivation := Derivation(self.context, {(factor,): 1}))
            sources = {atom for monomial in derivation.terms for atom in monomial} - basis
            if free := [atom for atom in sources if not self.survey.is_small(atom)]:
                basis.add(factor)
                if factor not in free:
                    self._to_basis[max(free)] = self.context.solve(derivation.equation(), max(free))
