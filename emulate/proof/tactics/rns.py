"""Find the integers behind a reduction in a residue number system.

The moduli that divide the radix are the first base, and the others the second. A result's words in
the second base are a sum of products plus a multiple of p, all over the radix. Their sum, rounded,
says how often the product of that base is to be taken from what they give by the remainder theorem.
"""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from math import prod

from gmpy2 import mpq

from ...model.rns import Rns
from ...model.towers import centred
from ..kernel.congruences import remainder
from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Fact
from ..kernel.polynomial import (
    Monomial,
    Word,
    atoms_in,
    from_terms,
    sum_of_multiples,
    terms_of,
    variable,
)

# By modulus, a word and its scale.
Lanes = Mapping[int, tuple[Word, int]]


def _varying(word: Word) -> frozenset[tuple[Monomial, int]]:
    return frozenset(term for term in terms_of(word).items() if term[0])


def _joined(remainders: Mapping[int, Mapping[Monomial, int]]) -> dict[Monomial, int]:
    """The smallest coefficients that have these remainders."""
    whole = prod(remainders)
    weights = {each: whole // each * pow(whole // each, -1, each) for each in remainders}
    total = Counter[Monomial]()
    for modulus, terms in remainders.items():
        for monomial, coefficient in terms.items():
            total[monomial] += coefficient * weights[modulus]
    return {monomial: centred(each, whole) for monomial, each in total.items()}


def _lanes(words: Sequence[Word], form: Rns, moduli: Container[int]) -> Lanes:
    triples = zip(form.moduli, words, form.scales, strict=True)
    return {modulus: (word, scale) for modulus, word, scale in triples if modulus in moduli}


def _bases(form: Rns) -> tuple[list[int], list[int]]:
    used = [each for each in form.moduli if each > 1]
    return [x for x in used if form.radix % x == 0], [x for x in used if form.radix % x]


class Witnesses:
    def __init__(self, context: Context, p: int, known: Mapping[int, Mapping[int, Word]]) -> None:
        self._context = context
        self._atoms = context.atoms
        self._p = p
        self._known = known
        # The rounded sums that a witness has used.
        self._roundings: set[int] = set()

    @cached_property
    def _quotients(self) -> dict[frozenset[tuple[Monomial, int]], int]:
        """By what each divides, but for a constant."""
        highs = ((at, atom) for at, atom in enumerate(self._atoms.all) if atom.kind == "high")
        return {_varying(atom.operands[0]): at for at, atom in highs}

    def _by_rounding(self, lanes: Lanes) -> Word | None:
        total = sum_of_multiples((1, word) for word, _ in lanes.values())
        if (rounding := self._quotients.get(_varying(total))) is None:
            return None
        self._roundings.add(rounding)
        whole = prod(lanes)
        multiples = [(whole // modulus, word) for modulus, (word, _) in lanes.items()]
        return sum_of_multiples([*multiples, (-whole, variable(rounding))])

    def _shared(self, words: Iterable[Word]) -> set[int]:
        """The atoms on which several of the words depend."""
        first_reader: dict[int, int] = {}
        shared = set[int]()
        for reader, word in enumerate(words):
            waiting = list(atoms_in(word))
            while waiting:
                if (atom := waiting.pop()) not in first_reader:
                    first_reader[atom] = reader
                    waiting += (x for each in self._atoms[atom].operands for x in atoms_in(each))
                elif first_reader[atom] != reader:
                    shared.add(atom)
        return shared

    def _remainder(
        self, word: Word, modulus: int, kept: Container[int] = ()
    ) -> dict[Monomial, int]:
        return remainder(self._atoms, word, modulus, self._known[modulus], kept)

    def _lifted(self, lanes: Lanes, factor: int, kept: Container[int] = ()) -> dict[Monomial, int]:
        """Their number times the factor."""
        return _joined(
            {
                modulus: self._remainder(word * (factor * pow(scale, -1, modulus)), modulus, kept)
                for modulus, (word, scale) in lanes.items()
            }
        )

    def _dividend(self, lanes: Lanes, first: Sequence[int], radix: int) -> Word:
        whole = prod(lanes)
        terms = self._lifted(lanes, radix, self._shared(word for word, _ in lanes.values()))
        # Only the quotient's terms and the constant are too large for the second base.
        large = (sign * self._p * (radix // modulus) for modulus in first for sign in (1, -1))
        by_remainder = {centred(each, whole): each for each in large}
        constant = terms.pop((), 0)
        varying = from_terms({x: by_remainder.get(c, c) for x, c in terms.items()})
        constants: dict[int, Mapping[Monomial, int]] = {
            modulus: {(): constant} for modulus in lanes
        }
        for modulus in first:
            constants[modulus] = {(): -self._remainder(varying, modulus).get((), 0)}
        return varying + _joined(constants)[()]

    def result(self, words: Sequence[Word], form: Rns) -> tuple[Word, Word]:
        first, second = _bases(form)
        lanes = _lanes(words, form, second)
        if (number := self._by_rounding(lanes)) is not None:
            return number, self._dividend(lanes, first, form.radix)
        number = from_terms(self._lifted(_lanes(words, form, [*first, *second]), 1))
        return number, number * form.radix

    def input(self, words: Sequence[Word], form: Rns) -> tuple[Word, list[int]]:
        """Its number, and the moduli that show it."""
        _, second = _bases(form)
        return self._by_rounding(_lanes(words, form, second)) or 0, second

    def never_negative(self, word: Word) -> Fact | None:
        terms = terms_of(word)
        derivation = Derivation(self._context, terms)
        for rounding in self._roundings.intersection(x[0] for x in terms if len(x) == 1):
            definition = self._context.definition(rounding)
            derivation.subtract(mpq(terms[rounding,], definition.terms[rounding,]), definition)
        return derivation.bounded(0)
