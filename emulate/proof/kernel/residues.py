"""Polynomials modulo p with exponents of any size, in which any value may be given a name."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...model.layout import Layout
from ...model.primes import power_modulo
from ..outcome import Stuck

# Each variable with its exponent.
Powers = frozenset[tuple[int, int]]
_MOST_TERMS = 256


def _times(one: Powers, other: Powers) -> Powers:
    if not (one and other):
        return one or other
    exponents = dict(one)
    return frozenset((exponents | {x: exponents.get(x, 0) + k for x, k in other}).items())


@dataclass(frozen=True, slots=True)
class Sum:
    """A polynomial with integer coefficients."""

    terms: Mapping[Powers, int]

    @staticmethod
    def of(value: "Sum | int") -> "Sum":
        return value if isinstance(value, Sum) else Sum({frozenset(): value} if value else {})

    def __add__(self, other: "Sum | int") -> "Sum":
        terms = dict(self.terms)
        for powers, coefficient in Sum.of(other).terms.items():
            terms[powers] = terms.get(powers, 0) + coefficient
        return Sum({powers: value for powers, value in terms.items() if value})

    def __mul__(self, other: "Sum | int") -> "Sum":
        terms: dict[Powers, int] = {}
        factor = Sum.of(other)
        if len(self.terms) * len(factor.terms) > _MOST_TERMS:
            raise Stuck("the algebra grew past its limit")
        for one, x in self.terms.items():
            for two, y in factor.terms.items():
                powers = _times(one, two)
                terms[powers] = terms.get(powers, 0) + x * y
        return Sum({powers: value for powers, value in terms.items() if value})

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Sum":
        return Sum({powers: -value for powers, value in self.terms.items()})

    def __sub__(self, other: "Sum | int") -> "Sum":
        return self + -other

    def __rsub__(self, other: int) -> "Sum":
        return -self + other

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))


class Naming(NamedTuple):
    """Which factors, and which results of a step, get a name. Any answer is sound."""

    names_factor: Callable[[Sum], bool]
    names_result: Callable[[Sum], bool]


class Residues:
    """The ring in which meanings give such polynomials. Equal keys give the same variable."""

    def __init__(self, layout: Layout, naming: Naming) -> None:
        self.p, self.radix, self.radix_inverse = layout.p, layout.radix, layout.radix_inverse
        self.nonresidue = layout.nonresidue
        self._naming, self._variables = naming, dict[Hashable, int]()
        # The variables that are never zero, each under the polynomial that it stands for.
        self.units: dict[Sum, Sum] = {}
        self._unit_variables: set[int] = set()
        self.roots_taken: list[Sum] = []

    def variable(self, key: Hashable) -> Sum:
        return Sum({frozenset({(self._variables.setdefault(key, len(self._variables)), 1)}): 1})

    def reduced(self, value: Sum | int) -> Sum:
        """Reduce the coefficients modulo p, and the exponents by Fermat's theorem."""
        terms: dict[Powers, int] = {}
        for powers, coefficient in Sum.of(value).terms.items():
            key = powers
            if any(k >= self.p - 1 for _, k in powers):
                least = {x: int(x not in self._unit_variables) for x, _ in powers}
                exponents = ((x, (k - least[x]) % (self.p - 1) + least[x]) for x, k in powers)
                key = frozenset((x, k) for x, k in exponents if k)
            terms[key] = (terms.get(key, 0) + coefficient) % self.p
        return Sum({powers: value for powers, value in terms.items() if value})

    def monic(self, value: Sum | int) -> tuple[int, Sum]:
        """Return a unit and a polynomial whose product is the value. Multiples share the second."""
        terms = self.reduced(value).terms
        lead = terms[max(terms, key=sorted)] if terms else 1
        inverse = pow(lead, -1, self.p)
        return lead, Sum({powers: each * inverse % self.p for powers, each in terms.items()})

    def _named_if(self, is_wanted: Callable[[Sum], bool], value: Sum | int) -> Sum:
        if not is_wanted(reduced := self.reduced(value)):
            return reduced
        lead, shape = self.monic(reduced)
        return self.variable(("residue", shape)) * lead

    def factor(self, value: Sum | int) -> Sum:
        return self._named_if(self._naming.names_factor, value)

    def spelt_out(self, value: Sum | int, factors: Iterable[Sum | int]) -> Sum:
        """Undo the naming of each factor in a term that only scales it. A multiple then looks the
        same whether it was made by a product or by additions."""
        total = self.reduced(value)
        for factor in filter(self._naming.names_factor, map(self.reduced, factors)):
            shape = self.monic(factor)[1]
            name = self.variable(("residue", shape))
            [powers] = name.terms
            total += (shape - name) * total.terms.get(powers, 0)
        return total

    def result(self, value: Sum | int) -> Sum:
        return self._named_if(self._naming.names_result, value)

    def power(self, value: Sum | int, exponent: int) -> Sum:
        """Only a single term can be raised by its exponents, so a sum is named first."""
        if not exponent:
            return Sum.of(1)
        base = self._named_if(lambda each: len(each.terms) > 1, value)
        return Sum(
            {
                frozenset((x, k * exponent) for x, k in powers): power_modulo(
                    coefficient, exponent, self.p
                )
                for powers, coefficient in base.terms.items()
            }
        )

    def is_zero(self, value: Sum | int) -> Sum:
        """Return 1 or 0. It is the same test for any nonzero multiple of the value."""
        return self.variable(("zero", self.monic(value)[1]))

    def low_bit(self, value: Sum) -> Sum:
        return self.variable(("low bit", value))

    def nonzero(self, value: Sum) -> Sum:
        chosen = self.reduced(value + self.low_bit(self.is_zero(value)) * (self.radix - value))
        self.units[chosen] = self.variable(("unit", chosen))
        self._unit_variables.add(self._variables["unit", chosen])
        return self.units[chosen]

    def root(self, value: Sum) -> Sum:
        """Two calls need not give the same root, so whoever applies them checks `roots_taken`."""
        self.roots_taken.append(square := self.reduced(value))
        return self.variable(("root", square))

    def canonical(self, value: Sum) -> Sum:
        return self.variable(("canonical", self.reduced(value)))

    def reversed(self, value: Sum) -> Sum:
        return self.variable(("reversed", value))

    def quotient(self, value: Sum, bits: int) -> Sum:
        raise Stuck("only an inverse or a test for a square can be proved from divsteps")

    def concrete(self, value: Sum) -> int:
        raise Stuck("only an inverse or a test for a square can be proved from divsteps")
