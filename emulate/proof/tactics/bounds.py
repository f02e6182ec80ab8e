"""Prove that a word lies within bounds.

Here each split eliminates its carry. The partial sums then cancel, which leaves a sum of whole
numbers whose words have known intervals. A small atom that steers the code, such as a borrow that
becomes a mask, is a selector: it stays, and its own equation goes to `cases` with the goal.
"""

from collections.abc import Container, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Fact
from ..kernel.polynomial import Monomial, Terms, Word, atoms_in, terms_of
from .bases import Basis
from .budget import Budget
from .cases import Cases
from .elimination import Turn, eliminate
from .identities import LazyRules
from .survey import Survey

# Each rank has three stages, and the highest rank goes first. Carries and aliases are eliminated,
# then the top words of sums, and then factors. The very last stage joins the inputs' words.
_CARRY, _TOP_WORD, _FACTOR, _STAGES = range(4)
# A depth is the lowest rank of factor to eliminate, or one of these two.
_LOCAL, _WHOLE = 1 << 30, -1
_NEIGHBOURS, _FIRST_PAUSES, _SHORT_FORM = 8, 8, 400
# A limit is a number with a sign: 1 for a lower limit, and -1 for an upper one.
Limit = tuple[int, int]


class _Reach(NamedTuple):
    """How far to eliminate: down to a depth, and no atom before the first."""

    depth: int
    first: int = 0


class Effort(NamedTuple):
    """How many selectors' equations to use, how many other atoms' bounds, and how many cases."""

    selectors: int
    others: int
    cases: int


LIGHT = (Effort(6, 0, 100),)
HEAVY = (Effort(6, 0, 100), Effort(10, 8, 200), Effort(24, 24, 600))
_AFTER_AN_ESTIMATE = Effort(12, 8, 200)


class Bounds:
    def __init__(
        self, context: Context, survey: Survey, efforts: Sequence[Effort], budget: Budget
    ) -> None:
        self.context, self.survey, self.efforts, self.budget = context, survey, efforts, budget
        self.selectors = survey.selectors
        self._rules = LazyRules(context)
        self._top_rank = max(survey.ranks.values(), default=0)
        # These give the stage at which an atom is eliminated from a sum, and from a product.
        self._in_sums: dict[int, int] = {}
        self._in_products: dict[int, int] = {}
        # For an atom that stays, this names the atom whose equation says what it is.
        self._explained_by: dict[int, int] = {}
        self._learnt: set[int] = set()
        self._rows: dict[tuple[int, _Reach], tuple[list[Fact], set[int]]] = {}
        for index in survey.order:
            self._choose_rule(index)

    def _stage(self, rank: int, kind: int) -> int:
        return _STAGES * (self._top_rank - rank) + kind

    def _eliminate(self, atom: int, kind: int = _CARRY) -> None:
        rank = self.survey.ranks[atom]
        self._in_sums[atom] = self._stage(rank, kind)
        # Halves are joined first, so that their products look like those of whole words.
        is_half = atom in self.survey.halves
        self._in_products[atom] = self._stage(self._top_rank if is_half else rank, _FACTOR)
        self._explained_by.pop(atom, None)

    def _choose_rule(self, index: int) -> None:
        survey, kind = self.survey, self.context.atoms[index].kind
        if kind == "high" and index in self.selectors:
            self._eliminate(index - 1)
            self._explained_by[index] = index - 1
        elif kind == "high":
            self._eliminate(index)
            if index not in survey.used and survey.is_small(index):
                self._explained_by[index - 1] = index
        elif kind == "alias" and index in self.selectors and index not in survey.joined:
            self._explained_by[index] = index
            self._in_products[index] = self._stage(survey.ranks[index], _FACTOR)
        elif kind == "alias":
            self._eliminate(index)
        elif kind in ("and", "count"):
            self._explained_by[index] = index

    def learn(self, atom: int, equation: Fact, is_top_word: bool = False) -> None:
        self._rules[atom] = self.context.solve(equation, atom)
        self._eliminate(atom, _TOP_WORD if is_top_word else _CARRY)
        self._learnt.add(atom)
        self._rows.clear()

    def learn_whole(self, top_digit: int, equation: Fact) -> None:
        """The top word of an input is the whole input, whose range is known, less its others."""
        self._rules[top_digit] = self.context.solve(equation, top_digit)
        self._in_sums[top_digit] = self._in_products[top_digit] = self._stage(_WHOLE, _FACTOR)

    def promote(self, atoms: set[int]) -> bool:
        """Make a selector of each carry that has no lemma. Return whether there was any."""
        carries = {
            atom
            for atom in atoms - self.selectors - self._learnt
            if self.context.atoms[atom].kind == "high" and self.survey.is_small(atom)
            if atom in self.survey.used and atom - 1 not in self._learnt
        }
        for atom in carries:
            self.selectors.add(atom)
            del self._in_sums[atom], self._in_products[atom]
            self._choose_rule(atom)
            self._rows.clear()
        return bool(carries)

    def add_selector(self, alias: int) -> None:
        self.selectors.add(alias)
        self._explained_by[alias] = alias

    def _is_product(self, monomial: Monomial) -> bool:
        return len([atom for atom in monomial if atom not in self.selectors]) > 1

    def _is_factor(self, atom: int, monomial: Monomial) -> bool:
        return self._is_product(monomial) or atom in self.selectors

    def _turn_of(self, monomial: Monomial) -> Turn | None:
        if len(monomial) == 1:
            stage = self._in_sums.get(monomial[0])
            return None if stage is None else (stage, -monomial[0])
        stages = self._in_products if self._is_product(monomial) else self._in_sums
        return min([(stages[atom], -atom) for atom in monomial if atom in stages], default=None)

    def _turn_to_depth(self, reach: _Reach, met: set[int], monomial: Monomial) -> Turn | None:
        turn, depth = self._turn_of(monomial), reach.depth
        if turn is None:
            return None
        kind = turn[0] % _STAGES
        if -turn[1] < reach.first:
            # A top word stays, but its equation may link it to the carries in the goal.
            met.update([-turn[1]] if kind == _TOP_WORD else ())
            return None
        if kind == _FACTOR and turn[0] > self._stage(depth, _FACTOR):
            return None
        if kind == _TOP_WORD and depth == _LOCAL:
            return None
        met.add(-turn[1])
        return turn

    def _to_depth(self, derivation: Derivation, depth: _Reach) -> set[int]:
        """Return the atoms that were eliminated on the way."""
        met: set[int] = set()
        turn_of = partial(self._turn_to_depth, depth, met)
        for _ in eliminate(derivation, self._rules, turn_of, self.budget):
            pass
        return met

    def local_form(self, word: Word) -> Terms:
        """The word with its carries eliminated, but with the top words of other sums kept."""
        derivation = Derivation(self.context, terms_of(word), self.selectors)
        self._to_depth(derivation, _Reach(_LOCAL))
        return derivation.terms

    def expanded_form(self, word: Word) -> Terms:
        """The word in its simplest factors, or with the first few ranks of them eliminated."""
        if in_basis := self._in_basis(terms_of(word)):
            return in_basis.terms
        derivation = Derivation(self.context, terms_of(word), self.selectors)
        for _ in islice(self._pauses(derivation), _FIRST_PAUSES):
            pass
        return derivation.terms

    def _pauses(self, derivation: Derivation, often: bool = False) -> Iterator[bool]:
        """Eliminate everything, with a pause wherever a bound may show. The last yields True."""
        stage, top_words, last = -1, 0, 0
        for turn in eliminate(derivation, self._rules, self._turn_of, self.budget):
            kind = turn[0] % _STAGES
            top_words += kind == _TOP_WORD
            is_due = kind == _TOP_WORD and top_words & top_words - 1 == 0
            # The words of one sum are neighbours, so a gap means that another number begins.
            is_another = self.efforts is HEAVY and turn[1] - last > _NEIGHBOURS
            # Two numbers may have no gap between them, and a short form is cheap to look at.
            is_another |= often and len(derivation.terms) <= _SHORT_FORM
            last = turn[1]
            if is_due or (kind == _FACTOR and (turn[0] > stage or is_another)):
                self.budget.spend(len(derivation.terms))
                yield False
            stage = max(stage, turn[0]) if kind == _FACTOR else stage
        yield True

    def _by_intervals(self, terms: Terms, limits: Sequence[Limit]) -> list[Fact | None]:
        derivation = Derivation(self.context, terms, self.selectors)
        found = [derivation.bounded(*limit) for limit in limits]
        for is_last in () if all(found) else self._pauses(derivation, self.efforts is HEAVY):
            pairs = zip(found, limits, strict=True)
            found = [fact or derivation.bounded(*limit, is_last) for fact, limit in pairs]
            if all(found):
                break
        return found

    def _in_products_of(self, terms: Terms, kept: Container[int]) -> Derivation:
        """Every sum is opened, but for those that are kept. No factor is."""

        def turn_of(monomial: Monomial) -> Turn | None:
            opens = (x for x in monomial if x in self._in_sums and x not in kept)
            turns = [(self._in_sums[x], -x) for x in opens if self._in_sums[x] % _STAGES != _FACTOR]
            return None if self._is_product(monomial) else min(turns, default=None)

        derivation = Derivation(self.context, terms, self.selectors)
        for _ in eliminate(derivation, self._rules, turn_of, self.budget):
            pass
        return derivation

    def _in_basis(self, terms: Terms) -> Derivation | None:
        """Ranks miss this form where two operands come from the inputs in unequal steps."""
        form = self._in_products_of(terms, ()).terms if self.survey.factors else {}
        if not any(map(self._is_product, form)):
            return None
        factors = {x for each in form for x in each if len(each) > 1 and self._is_factor(x, each)}
        learnt = {atom: self._rules[atom] for atom in self._learnt}
        (basis := Basis(self.context, self.survey, self.budget, learnt)).take(factors)
        basis.rewrite(derivation := self._in_products_of(terms, basis.atoms))
        return derivation

    def _by_basis(self, terms: Terms, limits: Sequence[Limit]) -> list[Fact | None]:
        derivation = self._in_basis(terms)
        return [derivation.bounded(*limit, True) for limit in limits] if derivation else []

    def _facts_about(self, atom: int, depth: _Reach) -> tuple[list[Fact], set[int]]:
        """The atom's equation or laws at this depth, and the atoms that were eliminated."""
        if (atom, depth) not in self._rows:
            context, facts, met = self.context, [], set[int]()
            if context.atoms[atom].kind in ("and", "count") and atom not in self._rules:
                for law in context.laws(atom):
                    derivation = Derivation(self.context, law.terms, self.selectors)
                    met |= self._to_depth(derivation, depth)
                    facts.append(derivation.restated(law))
            else:
                derivation = Derivation(self.context, {(atom,): 1}, self.selectors)
                derivation.substitute((atom,), self._rules[atom])
                met = self._to_depth(derivation, depth)
                facts.append(derivation.equation())
            self._rows[atom, depth] = facts, met
        return self._rows[atom, depth]

    def _relevant(self, goal: Terms, met: set[int], depth: _Reach, effort: Effort) -> list[Fact]:
        """Take the facts about the latest selectors that the goal depends on, and about others."""
        facts: list[Fact] = []
        heap: list[int] = []
        seen: set[int] = set()
        taken: set[int] = set()

        def notice(terms: Terms) -> None:
            for atom in {a for monomial in terms for a in monomial} & self._explained_by.keys():
                if atom not in seen and atom >= depth.first:
                    seen.add(atom)
                    heappush(heap, -atom)

        def take(atom: int) -> None:
            taken.add(atom)
            more, also_met = self._facts_about(atom, depth)
            met.update(also_met)
            facts.extend(more)
            for fact in more:
                notice(fact.terms)

        notice(goal)
        while heap and len(taken) < effort.selectors:
            take(self._explained_by[-heappop(heap)])
        for atom in sorted(met - taken, key=self._interest, reverse=True)[: effort.others]:
            take(atom)
        return facts

    def _interest(self, atom: int) -> tuple[bool, int]:
        """The bounds of a top word say something, and so does the carry out of a comparison."""
        is_top_word = self._in_sums.get(atom, 0) % _STAGES == _TOP_WORD
        compares = self.context.atoms[atom].kind == "high" and atom - 1 not in self.survey.used
        return is_top_word or (compares and self.survey.is_small(atom)), atom

    def _depths(self) -> list[_Reach]:
        ranks = {self.survey.ranks[atom] for atom in self.survey.factors}
        depths = _LOCAL, _WHOLE, self._top_rank + 1, *sorted(ranks - {0}, reverse=True)
        return list(map(_Reach, depths))

    def _by_cases(
        self, terms: Terms, limits: Sequence[Limit], depth: _Reach, effort: Effort
    ) -> list[Fact | None]:
        derivation = Derivation(self.context, terms, self.selectors)
        met = self._to_depth(derivation, depth)
        facts = self._relevant(derivation.terms, met, depth, effort)
        cases = Cases(self.context, derivation.terms, facts, self.budget)
        link = derivation.equation()
        return [cases.prove(terms, sign, limit, link, effort.cases) for limit, sign in limits]

    def within(self, word: Word, limits: Sequence[Limit], quick: bool = False) -> list[Fact] | None:
        """Prove sign * (word - limit) >= 0 for each limit. A quick search splits into no cases."""
        terms, found = terms_of(word), dict[Limit, Fact]()
        searches = [self._by_intervals, *([] if quick else [self._by_basis])]
        # What an estimated quotient leaves does not depend on where the number came from.
        if not quick and (read := self.survey.estimate(max(atoms_in(word), default=0))):
            reach = _Reach(_WHOLE, min(read) - (self.context.atoms[min(read)].kind == "high"))
            searches.append(partial(self._by_cases, depth=reach, effort=_AFTER_AN_ESTIMATE))
        for effort in () if quick else self.efforts:
            searches += [partial(self._by_cases, depth=d, effort=effort) for d in self._depths()]
        for search in searches:
            wanted = [limit for limit in limits if limit not in found]
            facts = self.budget.attempt(partial(search, terms, wanted)) or ()
            found |= {limit: fact for limit, fact in zip(wanted, facts, strict=False) if fact}
            if len(found) == len(limits):
                return [found[limit] for limit in limits]
        return None

    def zero(self, word: Word, quick: bool = False) -> Fact | None:
        facts = self.within(word, ((0, 1), (0, -1)), quick)
        return self.context.both_ways(*facts) if facts else None
