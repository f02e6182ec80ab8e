"""The rule for numbers in a residue number system.

It is the Chinese remainder theorem: an integer that is a multiple of each of some coprime moduli,
and is smaller than their product, is 0. A tactic proposes the integers to which that is applied.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

from ...model.rns import Rns
from ..kernel.congruences import remainder
from ..kernel.facts import Context, require, require_integral
from ..kernel.polynomial import Word, affine, atoms_in, substitute, terms_of
from ..machine.atoms import Atoms
from ..outcome import Stuck
from ..tactics.rns import Witnesses


class RnsNumbers:
    """Those of one call."""

    def __init__(self, atoms: Atoms, p: int) -> None:
        self._atoms = atoms
        self._p = p
        self._context = Context(atoms)
        # By modulus and by the atom of an input's word, what that is congruent to.
        self._known: dict[int, dict[int, Word]] = defaultdict(dict)
        # By the words of an input, its atom and its form.
        self._inputs: dict[tuple[Word, ...], tuple[Word, Rns]] = {}
        self._tactics = Witnesses(self._context, p, self._known)

    def number_in(self, words: Sequence[Word], form: Rns) -> Word:
        """A new atom, for an input."""
        if (key := tuple(words)) not in self._inputs:
            number = self._atoms.new("input", 1 - form.below, form.below - 1)
            self._inputs[key] = number, form
            for word, modulus, scale in zip(words, form.moduli, form.scales, strict=True):
                line = affine(word)
                if modulus > 1:
                    if not line or line[1:] != (1, 0) or line[0] in self._known[modulus]:
                        raise Stuck("inputs of different forms share a buffer")
                    self._known[modulus][line[0]] = number * scale
        return self._inputs[key][0]

    def _integer(self, word: Word) -> Word:
        require_integral(terms_of(word))
        self._atoms.require_data(word)
        return word

    def _is_multiple(self, word: Word, modulus: int) -> bool:
        return not remainder(self._atoms, word, modulus, self._known[modulus])

    def _is_smaller(self, word: Word, bound: int) -> bool:
        """In magnitude."""
        for room in (bound - 1 - word, bound - 1 + word):
            if (fact := self._tactics.never_negative(room)) is None:
                return False
            self._context.confirm(fact, room, is_equation=False)
        return True

    def _is_zero(self, word: Word, form: Rns, moduli: Sequence[int]) -> bool:
        are_the_forms = len({*moduli}) == len(moduli) and {*moduli} <= {*form.moduli}
        require(are_the_forms, "the moduli may not be coprime")
        is_multiple = all(self._is_multiple(word, modulus) for modulus in moduli)
        return is_multiple and self._is_smaller(word, prod(moduli))

    def require_result(
        self, name: str, words: Sequence[Word], form: Rns, wanted: Word | None
    ) -> None:
        """The words are those of some number in range, which is the wanted one modulo p."""
        for index, (word, (least, most)) in enumerate(zip(words, form.word_ranges, strict=True)):
            self._atoms.require_data(word)
            low, high = self._atoms.interval(word)
            if low < least or high > most:
                raise Stuck(f"cannot show that word {index} of {name} is at most {most:#x}")
        # The second is the first times the radix, in terms that show its size and its residue.
        number, multiple = map(self._integer, self._tactics.result(words, form))
        for word, modulus, scale in zip(words, form.moduli, form.scales, strict=True):
            if not self._is_multiple(word - number * scale, modulus):
                raise Stuck(f"cannot show that the words of {name} are those of one number")
        moduli = [each for each in form.moduli if each > 1]
        if not self._is_zero(number * form.radix - multiple, form, moduli):
            raise Stuck(f"cannot show that {name} is an exact quotient")
        if not self._is_smaller(multiple, form.below * form.radix):
            raise Stuck(f"cannot show that {name} is in its range")
        if wanted is not None and not self._is_multiple(multiple - wanted * form.radix, self._p):
            raise Stuck(f"cannot show that {name} has the right value")

    def in_words(self, value: Word) -> Word:
        """The same integer, with each input's number put in terms of that input's words."""
        for words, (number, form) in self._inputs.items():
            [atom] = atoms_in(number)
            if atom in atoms_in(value):
                found, moduli = self._tactics.input(words, form)
                if not self._is_zero(self._integer(found) - number, form, moduli):
                    raise Stuck("cannot show that it finds the number that an input's words give")
                value = substitute(value, atom, found)
        return value
