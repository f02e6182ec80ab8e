"""See how the code uses each atom, working back from the values that the claims are about."""

from collections import Counter
from collections.abc import Iterable

from ..kernel.polynomial import Word, atoms_in, terms_of
from ..machine.atoms import Atoms
from .cases import MOST_CASES


class Survey:
    def __init__(self, atoms: Atoms, roots: Iterable[Word], is_thorough: bool = False) -> None:
        self.atoms, self.is_thorough = atoms, is_thorough
        self.used: set[int] = set()
        # The atoms whose value matters beyond a sum that wraps.
        self.exactly_used: set[int] = set()
        # The atoms that are multiplied by anything but a power of two.
        self._steering: set[int] = set()
        # The atoms that are a factor in a product of two wide words.
        self.factors: set[int] = set()
        for root in roots:
            self._use(root)
        for index in reversed(range(len(atoms.all))):
            self._visit(index)
        # Where both halves of a word are factors, so is the word.
        self.halves: set[int] = set()
        for low in [x for x in self.factors if atoms[x].kind == "low" and x + 1 in self.factors]:
            if 2 * atoms[low].bits == atoms.word_bits:
                self.halves |= {low, low + 1}
                self.factors.update(atoms_in(atoms[low].operands[0]))
        # Each of these small atoms steers the code, so a proof may have to split on its value.
        self.selectors = {
            index
            for index in self._steering
            if self.is_small(index) and atoms[index].kind != "input"
        }
        self.order = [index for index in range(len(atoms.all)) if self._is_needed(index)]
        # A product of two selectors cancels only once it is written as that. It is the last
        # correction to a product of differences, so a word that takes it in is exact.
        self.joined = set(filter(self._joins_two_bits, self.selectors))
        for index in self.order if self.joined else ():
            if atoms[index].kind == "low" and self.joined & {*atoms_in(atoms[index].operands[0])}:
                self.exactly_used.add(index)
        # The wide words that are multiplied by a constant, or cut into fields, and so need bounds.
        self.scaled: set[int] = set()
        if is_thorough:
            cut = (x for x in self.order if 0 < atoms[x].bits < atoms.word_bits)
            self.scaled = self._steering.union(*(atoms_in(atoms[x].operands[0]) for x in cut))
            self._add_likely_selectors()
        # An atom's rank is the longest chain of factors that it is computed from.
        self.ranks: dict[int, int] = {}
        for index in self.order:
            sources = (a for word in atoms[index].operands for a in atoms_in(word))
            self.ranks[index] = max(
                (self.ranks[a] + (a in self.factors) for a in sources), default=0
            )

    def _joins_two_bits(self, index: int) -> bool:
        if self.atoms[index].kind != "alias":
            return False
        bits = {*atoms_in(word := self.atoms[index].operands[0])}
        return len(bits) == 2 and bits <= self.selectors and tuple(sorted(bits)) in terms_of(word)

    def _add_likely_selectors(self) -> None:
        """A carry may steer too, if it enters several sums or comes from selectors alone."""
        sources = {
            index: {a for word in self.atoms[index].operands for a in atoms_in(word)}
            for index in self.order
        }
        uses = Counter(a for x in self.order if self.atoms[x].kind != "high" for a in sources[x])
        for index in self.order:
            is_carry = self.atoms[index].kind == "high" and self.is_small(index)
            if is_carry and uses[index] and (uses[index] > 1 or sources[index] <= self.selectors):
                self.selectors.add(index)

    def is_small(self, index: int) -> bool:
        return self.atoms[index].most - self.atoms[index].least < MOST_CASES

    def estimate(self, before: int) -> list[int]:
        """The latest small quotient that is the high word of a product, and what it reads."""
        for index in sorted(self.selectors, reverse=True):
            atom = self.atoms[index]
            is_quotient = atom.kind == "high" and atom.most > 1 and index - 1 not in self.used
            if is_quotient and index <= before:
                return self._with_its_fields(index)
        return []

    def _with_its_fields(self, index: int) -> list[int]:
        sources = atoms_in(self.atoms[index].operands[0])
        fields = (a for a in sources if 0 < self.atoms[a].bits < self.atoms.word_bits)
        return [index, *(each for field in fields for each in self._with_its_fields(field))]

    def is_made_from(self, index: int, source: int) -> bool:
        waiting, seen = [index], {index}
        while waiting and source not in seen:
            found = {a for word in self.atoms[waiting.pop()].operands for a in atoms_in(word)}
            waiting += (a for a in found - seen if a > source)
            seen |= found
        return source in seen

    def _is_needed(self, index: int) -> bool:
        partner = {"low": index + 1, "high": index - 1}.get(self.atoms[index].kind)
        return index in self.used or partner in self.used

    def _visit(self, index: int) -> None:
        atom = self.atoms[index]
        if atom.kind == "high" or not self._is_needed(index):
            return
        wraps = atom.kind == "low" and index + 1 not in self.used
        is_passing = atom.bits == self.atoms.word_bits or index not in self.exactly_used
        for operand in atom.operands:
            self._use(operand, atom.bits if wraps and is_passing else 0)
            if self._steers_with_small_atoms(index + 1 if atom.kind == "low" else index):
                self._steering.update(atoms_in(operand))

    def _steers_with_small_atoms(self, index: int) -> bool:
        """Whatever small atoms a selector is made from steer the code too."""
        if index not in self._steering or not self.is_small(index):
            return False
        return all(self.is_small(a) for word in self.atoms[index].operands for a in atoms_in(word))

    def _use(self, word: Word, modulo_bits: int = 0) -> None:
        for monomial, coefficient in terms_of(word).items():
            self.used.update(monomial)
            is_scaled = abs(coefficient) & abs(coefficient) - 1
            if len(monomial) > 1 or is_scaled:
                self._steering.update(monomial)
            if len(monomial) > 1 and len(wide := [a for a in monomial if not self.is_small(a)]) > 1:
                self.factors.update(wide)
            for index in monomial:
                bits = self.atoms[index].bits
                passes = modulo_bits and bits and not (coefficient << bits) % (1 << modulo_bits)
                if is_scaled or not passes or (self.is_thorough and len(monomial) > 1):
                    self.exactly_used.add(index)
