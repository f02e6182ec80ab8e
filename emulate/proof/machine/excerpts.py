"""A piece of a run, worked out again from numbers of which only the ranges are known."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from operator import mul

from ..deadline import check_time
from ..kernel.definitions import Atom
from ..kernel.polynomial import Word, atoms_in, sum_of_multiples, terms_of, variable
from .atoms import STAND_IN, Atoms
from .bitwise import Bitwise, Operator
from .thresholds import Thresholds


class Excerpt:
    """In any real run, each word of the whole equals its copy, if that holds of the given ones."""

    def __init__(self, whole: Atoms, atoms: Atoms, given: Mapping[int, Word]) -> None:
        """`given` has words in the new `atoms` for some atoms of the whole."""
        self.atoms = atoms
        self._whole = whole
        self._bitwise = Bitwise(atoms)
        self._copies = dict(given)

    def copies(self, words: Sequence[Word]) -> list[Word]:
        whole = self._whole
        indices = whole.behind(words, self._copies)
        for index in indices:
            check_time()
            self.atoms.address = whole[index].address
            if index not in self._copies:
                self._copy_atom(index)
        return list(map(self._copy, words))

    @property
    def key(self) -> Hashable:
        """Two excerpts with one key have the same definitions."""
        atoms = ((x.kind, x.least, x.most, x.operands, x.bits) for x in self.atoms.all)
        return tuple(atoms), tuple(self.atoms.ors.items())

    def _copy(self, word: Word) -> Word:
        multiples = []
        for monomial, coefficient in terms_of(word).items():
            wide = [self._copies[x] for x in monomial if self._whole[x].most > 1]
            bits = [self._copies[x] for x in monomial if self._whole[x].most <= 1]
            product = reduce(self.atoms.multiply, wide) if wide else 1
            multiples.append((coefficient, reduce(mul, bits, product)))
        return sum_of_multiples(multiples)

    def _copy_atom(self, index: int) -> None:
        atom = self._whole[index]
        self._whole.require_data(variable(index))
        operands = list(map(self._copy, atom.operands))
        if atom.kind in ("low", "high"):
            low = index - (atom.kind == "high")
            parts = self._split(low, operands[0])
            self._copies.setdefault(low, parts[0])
            self._copies.setdefault(low + 1, parts[1])
        elif logic := self._logic_behind(index):
            self._copies[index] = self._bitwise.apply(*logic)
        elif atom.kind == "alias":
            is_inlined = atom.name == STAND_IN
            self._copies[index] = operands[0] if is_inlined else self._named(operands[0], atom)
        elif atom.kind == "and":
            self._copies[index] = self._bitwise.apply("and", *operands)
        elif atom.kind == "count":
            self._copies[index] = Thresholds(self.atoms).ones(operands[0])
        else:
            self._copies[index] = self.atoms.new("input", atom.least, atom.most)

    def _logic_behind(self, index: int) -> tuple[Operator, Word, Word] | None:
        """An OR or an XOR is made anew, since its operands' ranges may now say more of it."""
        whole = self._whole
        if whole[index].kind != "alias":
            return None
        names = variable(index), whole[index].operands[0]
        operators: tuple[Operator, ...] = "or", "xor"
        for operator, table in zip(operators, (whole.ors, whole.xors), strict=True):
            for x, y in (table[name] for name in names if name in table):
                if all(atom in self._copies for word in (x, y) for atom in atoms_in(word)):
                    return operator, self._copy(x), self._copy(y)
        return None

    def _split(self, low: int, value: Word) -> tuple[Word, Word]:
        whole = self._whole
        bits = whole[low].bits
        if whole[low + 1].least < 0:
            return self.atoms.split_signed(value, bits)
        is_shared = (whole[low].operands[0], bits) in whole.divisions
        return self.atoms.split(value, bits, is_shared)

    def _named(self, word: Word, original: Atom) -> Word:
        least, most = self.atoms.interval(word)
        if self.atoms.as_bit_function(word):
            return word
        return self.atoms.named(word, max(least, original.least), min(most, original.most))
