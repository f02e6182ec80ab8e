"""Residues whose products are multiplied out, so that any two spellings of a polynomial agree."""

from collections.abc import Hashable, Mapping
from functools import reduce
from typing import Any

from ...model.rings import Modulus
from ..outcome import Stuck
from .polynomial import Word
from .residues import Residue, Residues, Terms

_MOST_PAIRS_OF_TERMS = 400_000
_LARGEST_EXPANDED_POWER = 16


class TooManyTerms(Stuck):
    """The algebra that names its factors may still do."""


class Expansion(Residues):
    def __init__(self, modulus: Modulus) -> None:
        super().__init__(modulus)
        # Each of these variables is 0 or 1, and so is its own square.
        self._idempotent: set[int] = set()
        # Each of these bits is set only if the variable that it maps to is 0.
        self._tested: dict[int, int] = {}

    def bit(self, key: Hashable) -> Word:
        self._idempotent.add(self._variable(key))
        return super().bit(key)

    def is_zero(self, value: Any) -> Word:
        truth = super().is_zero(value)
        tested = [self._monomials[each] for each in self.residue(value).terms]
        if len(tested) == 1 and len(tested[0]) == 1:
            [(variable, _)] = tested[0]
            [monomial] = self.residue(truth).terms
            [(bit, _)] = self._monomials[monomial]
            self._tested[bit] = variable
        return truth

    def masked(self, bit: Any, value: Any) -> Word:
        return bit * value  # type: ignore[no-any-return]

    def _term(self, exponents: Mapping[int, int]) -> Terms:
        if any(self._tested.get(each) in exponents for each in exponents):
            return {}
        return super()._term({x: 1 if x in self._idempotent else k for x, k in exponents.items()})

    def product(self, x: Residue, y: Residue) -> Residue:
        if len(x.terms) * len(y.terms) > _MOST_PAIRS_OF_TERMS:
            raise TooManyTerms("its formula has too many terms to multiply out")
        return self._multiplied_out(x.terms, y.terms)

    def power(self, value: Any, exponent: int) -> Residue:
        if not 0 < exponent <= _LARGEST_EXPANDED_POWER:
            return super().power(value, exponent)
        return reduce(self.product, [self.residue(value)] * exponent)
