"""Facts about atoms, and the rules that make them. Only the kernel can make a fact."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from gmpy2 import mpq

from .definitions import Definitions, Interval, times_interval
from .polynomial import Monomial, Polynomial, Terms, Word, affine, terms_of, variable


class BadStep(Exception):
    """A tactic offered a step that does not follow. This is a fault of the tactic."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise BadStep(complaint)


def require_integral(terms: Terms) -> None:
    require(all(c.denominator == 1 for c in terms.values()), "the word may not be an integer")


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    """In this context, the polynomial is zero if this is an equation, and else not negative."""

    terms: Terms
    is_equation: bool
    context: "Context"

    def states(self, word: Word, is_equation: bool) -> bool:
        return self.is_equation == is_equation and self.terms == terms_of(word)


@dataclass(frozen=True, eq=False, slots=True)
class Rule:
    """An equation that has been solved for one atom."""

    atom: int
    terms: Terms
    context: "Context"


class Context:
    """The definitions, with the assumptions of the case that a proof is in."""

    def __init__(self, atoms: Definitions) -> None:
        self.atoms = atoms
        # The facts of these contexts hold here too.
        self._lineage: tuple[Context, ...] = (self,)
        self._narrowed: dict[int, Interval] = {}

    def _fact(self, terms: Terms, is_equation: bool) -> Fact:
        return Fact(MappingProxyType(dict(terms)), is_equation, self)

    def admit(self, known: Fact | Rule) -> None:
        if known.context not in self._lineage:
            raise BadStep("the fact belongs to another case")

    def bounds(self, atom: int) -> Interval:
        if atom in self._narrowed:
            return self._narrowed[atom]
        found = self.atoms.all[atom]
        return found.least, found.most

    def span(self, monomial: Monomial) -> Interval:
        span = self.bounds(monomial[0]) if monomial else (1, 1)
        for atom in monomial[1:]:
            span = times_interval(span, self.bounds(atom))
        return span

    def definition(self, index: int) -> Fact:
        """The equation of an alias, or of the split that a low or high atom comes from."""
        atom = self.atoms.all[index]
        require(index >= 0 and atom.kind in ("alias", "low", "high"), "the atom has no equation")
        if atom.kind == "alias":
            own: Terms = {(index,): -1}
        else:
            low = index - 1 if atom.kind == "high" else index
            own = {(low,): -1, (low + 1,): -1 << atom.bits}
        # An operand holds only earlier atoms, so the two share no term.
        return self._fact({**terms_of(atom.operands[0]), **own}, True)

    def division(self, value: Word, bits: int) -> Fact:
        low, high = self.atoms.divisions[value, bits]
        return self._fact(terms_of(value - low - high * (1 << bits)), True)

    def laws(self, index: int) -> list[Fact]:
        """The inequalities that hold of an AND, or of a count of ones."""
        atom = self.atoms.all[index]
        result = variable(index)
        require(index >= 0 and atom.kind in ("and", "count"), "the atom has no laws")
        bits = max(self.atoms.interval(word)[1] for word in atom.operands).bit_length()
        ones = (1 << bits) - 1
        x = atom.operands[0]
        if atom.kind == "and":
            y = atom.operands[1]
            laws = [x - result, y - result, result - (x + y - ones)]
        else:
            # Each missing one takes at least 1 from the word, and only a full word misses none.
            laws = [(ones - x) - (bits - result), x - ones * (result - bits + 1)]
        return [self._fact(terms_of(law), False) for law in laws]

    def evaluated(self, index: int, x: int, y: int, equations: Sequence[Fact]) -> Fact:
        """An AND has a known value if the equations say that its operands are x and y."""
        atom = self.atoms.all[index]
        require(index >= 0 and atom.kind == "and", "the atom is not an AND")
        for operand, value, equation in zip(atom.operands, (x, y), equations, strict=True):
            self.admit(equation)
            require(equation.states(operand - value, True), "an operand's value is not known")
        return self._fact(terms_of(variable(index) - (x & y)), True)

    def or_laws(self, word: Word) -> list[Fact]:
        x, y = self.atoms.ors[word]
        return [self._fact(terms_of(law), False) for law in (word - x, word - y, x + y - word)]

    def value_of(self, atom: int) -> Rule:
        least, most = self.bounds(atom)
        require(least == most, "the atom has more than one value")
        return Rule(atom, MappingProxyType(dict(terms_of(least))), self)

    def solve(self, equation: Fact, atom: int) -> Rule:
        self.admit(equation)
        require(equation.is_equation and (atom,) in equation.terms, "it cannot be solved for that")
        slope = -equation.terms[atom,]
        factor = slope if abs(slope) == 1 else 1 / mpq(slope)
        terms = {m: c * factor for m, c in equation.terms.items() if m != (atom,)}
        return Rule(atom, MappingProxyType(terms), self)

    def both_ways(self, fact: Fact, opposite: Fact) -> Fact:
        """A polynomial is zero if neither it nor its negation is negative."""
        self.admit(fact)
        self.admit(opposite)
        require(opposite.terms == {m: -c for m, c in fact.terms.items()}, "they are not opposite")
        return self._fact(fact.terms, True)

    def narrow(self, fact: Fact) -> None:
        """Shrink an atom's interval by a fact that bounds that atom alone."""
        self.admit(fact)
        line = affine(Polynomial(fact.terms))
        if line is None or abs(line[1]) != 1:
            raise BadStep("the fact is not a bound on one atom")
        require_integral(fact.terms)
        atom, slope, constant = line
        least, most = self.bounds(line[0])
        if slope == 1:
            self._narrowed[atom] = max(least, -int(constant)), most
        else:
            self._narrowed[atom] = least, min(most, int(constant))

    def by_cases(self, atom: int, most: int, prove: Callable[["Context", int], Fact]) -> Fact:
        """Prove one thing where the atom is at most `most` (case 0), and where it is above."""
        require(isinstance(most, int), "a case must end at an integer")
        least, top = self.bounds(atom)
        require(least <= most < top, "one of the cases is empty")
        found = []
        for number, interval in enumerate(((least, most), (most + 1, top))):
            case = Context(self.atoms)
            case._lineage = (*self._lineage, case)
            case._narrowed = {**self._narrowed, atom: interval}
            found.append(prove(case, number))
            case.admit(found[-1])
        first, second = found
        is_same = (first.terms, first.is_equation) == (second.terms, second.is_equation)
        require(is_same, "the two cases prove different things")
        return self._fact(first.terms, first.is_equation)

    def confirm(self, fact: Fact, word: Word, is_equation: bool) -> None:
        """Require that the fact states just this of the word, with no assumption."""
        require(len(self._lineage) == 1, "a claim must hold in every case")
        self.admit(fact)
        require(fact.states(word, is_equation), "the fact is not the claim")
