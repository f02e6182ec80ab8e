"""The one algebra of residues modulo p, in which equal sums of products look the same.

A residue is a sum of monomials, whose exponents may have any size. A product is never multiplied
out in full. Each factor is first written in terms of the earlier factors, and gets a name only if
it is no combination of those. So Karatsuba's product and the schoolbook one come out alike.

An integer whose bits matter is a `Word`, in the ring's variables.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from math import gcd
from typing import Any

import gmpy2

from ...model.primes import power_modulo
from ...model.rings import Modulus, Ring
from ..deadline import check_time
from ..outcome import Stuck
from .definitions import Definitions
from .polynomial import Polynomial, Word, from_terms, terms_of, variable, weighted

# Each variable with its exponent. A monomial is known by its number, and that of 1 is 0.
Powers = frozenset[tuple[int, int]]
Terms = Mapping[int, int]
# A factor with more terms, or a monomial with more variables, gets a name of its own.
_MOST_TERMS = 128
_MOST_VARIABLES = 72


def _add_to(total: dict[int, int], factor: int, part: Terms, p: int) -> dict[int, int]:
    for monomial, coefficient in part.items():
        if value := (total.get(monomial, 0) + factor * coefficient) % p:
            total[monomial] = value
        else:
            total.pop(monomial, None)
    return total


class Residue:
    __slots__ = ("_hash", "ring", "terms")

    def __init__(self, ring: "Residues", terms: Terms) -> None:
        self.ring = ring
        self.terms = terms
        self._hash: int | None = None

    def _plus(self, sign: int, other: "Residue | Word") -> "Residue":
        terms = self.ring.residue(other).terms
        return Residue(self.ring, _add_to(dict(self.terms), sign, terms, self.ring.p))

    def __add__(self, other: "Residue | Word") -> "Residue":
        return self._plus(1, other)

    def __sub__(self, other: "Residue | Word") -> "Residue":
        return self._plus(-1, other)

    def __mul__(self, other: "Residue | Word") -> "Residue":
        if isinstance(other, int):
            return Residue(self.ring, _add_to({}, other, self.terms, self.ring.p))
        return self.ring.product(self, self.ring.residue(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Residue":
        return self * -1

    def __rsub__(self, other: int) -> "Residue":
        return -self + other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Residue) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash


def positions_of(atoms: Definitions, position: Word) -> tuple[Word, range]:
    """A public position that changes from lap to lap, as the steps that it has taken, and as all
    the values that it may have. Multiples of one position take the same steps."""
    start = terms_of(position).get((), 0)
    varying = terms_of(position - start)
    stride = gcd(*varying.values())
    steps = from_terms({monomial: each // stride for monomial, each in varying.items()})
    least, most = atoms.interval(steps)
    return steps, range(start + stride * least, start + stride * most + 1, stride)


class Residues(Ring):
    """Equal keys give the same variable."""

    def __init__(
        self, modulus: Modulus, atoms: Definitions | None = None, outlined: Collection[str] = ()
    ) -> None:
        """Positions are words in the `atoms`. It does not look into the `outlined` functions."""
        super().__init__(modulus)
        self._atoms = atoms or Definitions()
        self._outlined = outlined
        self._variables: dict[Hashable, int] = {}
        self._numbers: dict[Powers, int] = {frozenset(): 0}
        self._monomials: list[Powers] = [frozenset()]
        # By its last monomial, whose coefficient is 1: a factor, and that in terms of the names.
        self._factors: dict[int, tuple[Terms, Terms]] = {}
        # A product that is a power of a sum, with its base and exponent; and the other way round.
        self._as_power: dict[Residue, tuple[Residue, int]] = {}
        self._powers: dict[tuple[Residue, int], Residue] = {}
        # The variables that are never zero, each under the sum that it stands for.
        self.units: dict[Residue, Residue] = {}
        self._unit_variables: set[int] = set()
        self.roots_taken: list[Residue] = []
        # By integer, its bits up to the last that may be set; and by variable, a residue it has.
        self._bits: dict[Word, tuple[Word, ...]] = {}
        self._residues: dict[int, Residue] = {}

    def cannot(self, what: str) -> Any:
        raise Stuck("only an inverse or a test for a square can be proved from divsteps")

    def _variable(self, key: Hashable) -> int:
        return self._variables.setdefault(key, len(self._variables))

    def integer(self, key: Hashable) -> Polynomial:
        return variable(self._variable(key))

    def unknown(self, key: Hashable) -> Residue:
        return self.residue(self.integer(key))

    # Residues.

    def _monomial(self, exponents: Mapping[int, int]) -> int:
        """Fermat's theorem reduces the exponents."""
        least = {x: int(x not in self._unit_variables) for x in exponents}
        reduced = ((x, (k - least[x]) % (self.p - 1) + least[x]) for x, k in exponents.items())
        powers = frozenset((x, k) for x, k in reduced if k)
        if powers not in self._numbers:
            self._numbers[powers] = len(self._monomials)
            self._monomials.append(powers)
        return self._numbers[powers]

    def residue(self, value: Any) -> Residue:
        if isinstance(value, Residue):
            return value
        total: dict[int, int] = {}
        for variables, coefficient in terms_of(value).items():
            term = Residue(self, {0: 1})
            for each in variables:
                term *= self._residues.get(each) or Residue(self, {self._monomial({each: 1}): 1})
            _add_to(total, coefficient, term.terms, self.p)
        return Residue(self, total)

    def _monic(self, values: Sequence[Residue]) -> tuple[int, tuple[Residue, ...]]:
        """A unit, and the values over it. Their multiples share the second."""
        lead = next((each.terms[max(each.terms)] for each in values if each.terms), 1)
        inverse = int(gmpy2.invert(lead, self.p))
        return lead, tuple(each * inverse for each in values)

    def _named(self, value: Residue) -> Residue:
        lead, shape = self._monic([value])
        return self.unknown(("residue", shape)) * lead

    def _as_factor(self, value: Residue) -> Terms:
        """The same residue, in terms of factors that are independent, by Gaussian elimination."""
        p = self.p
        varying = {x: c for x, c in value.terms.items() if x}
        rest = dict(varying)
        found = dict[int, int]()
        while rest and (pivot := max(rest)) in self._factors:
            row, meaning = self._factors[pivot]
            _add_to(found, rest[pivot], meaning, p)
            _add_to(rest, -rest[pivot], row, p)
        if rest:
            is_short = len(varying) == 1 and len(self._monomials[max(varying)]) <= _MOST_VARIABLES
            name = varying if is_short else self.unknown(object()).terms
            scale = int(gmpy2.invert(rest[pivot], p))
            meaning = _add_to(_add_to({}, scale, name, p), -scale, found, p)
            self._factors[pivot] = _add_to({}, scale, rest, p), meaning
            found = dict(name)
        if len(found) > _MOST_TERMS:
            return self._named(value).terms
        return _add_to(found, value.terms.get(0, 0), {0: 1}, p)

    def product(self, x: Residue, y: Residue) -> Residue:
        for one, other in ((x, y), (y, x)):
            if one.terms.keys() <= {0}:
                return other * one.terms.get(0, 0)
        result = self._multiplied_out(self._as_factor(x), self._as_factor(y))
        self._note_power(x, y, result)
        return result

    def _multiplied_out(self, xs: Terms, ys: Terms) -> Residue:
        total = dict[int, int]()
        for first, factor in xs.items():
            check_time()
            for second, coefficient in ys.items():
                exponents = dict(self._monomials[first])
                for each, exponent in self._monomials[second]:
                    exponents[each] = exponents.get(each, 0) + exponent
                _add_to(total, factor * coefficient, self._term(exponents), self.p)
        return Residue(self, total)

    def _term(self, exponents: Mapping[int, int]) -> Terms:
        return {self._monomial(exponents): 1}

    def _note_power(self, x: Residue, y: Residue, product: Residue) -> None:
        """A sum of factors has no exponent of its own, so its chain of products is followed."""
        (base, one), (other_base, other) = (self._as_power.get(each, (each, 1)) for each in (x, y))
        if base == other_base and len(self._as_factor(base)) > 1:
            self._as_power.setdefault(product, (base, one + other))
            self._powers.setdefault((base, one + other), product)

    def power(self, value: Any, exponent: int) -> Residue:
        assert exponent >= 0
        value = self.residue(value)
        if exponent < 2 or not value.terms:
            return value if exponent else self.residue(1)
        base, times = self._as_power.get(value, (value, 1))
        if len(terms := self._as_factor(value)) > 1:
            if made := self._powers.get((base, times * exponent)):
                return made
            terms = self._named(value).terms
        [(monomial, coefficient)] = terms.items()
        exponents = {x: k * exponent for x, k in self._monomials[monomial]}
        return Residue(
            self, {self._monomial(exponents): power_modulo(coefficient, exponent, self.p)}
        )

    def is_zero(self, value: Any) -> Word:
        """It is the same test for any nonzero multiple of the value."""
        value = self.residue(value)
        if value.terms.keys() <= {0}:
            return int(not value.terms)
        return self.bit(("zero", self._monic([value])[1]))

    def nonzero(self, value: Any) -> Residue:
        chosen = self.select(self.is_zero(value), 1, value)
        if self.residue(chosen).terms.keys() <= {0}:
            return self.residue(chosen)
        self._unit_variables.add(self._variable(("unit", chosen)))
        unit = self.unknown(("unit", chosen))
        self.units[chosen * self.radix] = unit * self.radix
        return unit

    def root(self, value: Any) -> Residue:
        """Two calls need not give the same root, so whoever applies them checks `roots_taken`."""
        self.roots_taken.append(square := self.residue(value))
        return self.unknown(("root", square))

    def canonical(self, value: Any) -> Word:
        value = self.residue(value)
        if value.terms.keys() <= {0}:
            return int(value.terms.get(0, 0))
        self._residues[self._variable(("canonical", value))] = value
        return self.integer(("canonical", value))

    def select(self, bit: Any, if_set: Any, if_clear: Any) -> Any:
        # A bit and its opposite must make the same choice between the same two names.
        if isinstance(bit, Polynomial) and terms_of(bit).get(()) == 1:
            return self.select(1 - bit, if_clear, if_set)
        if any(isinstance(each, Residue) for each in (if_set, if_clear)):
            if_set = self.residue(if_set)
        return super().select(bit, if_set, if_clear)

    def picked(self, key: Hashable, residues: Sequence[Any]) -> Residue:
        """The one of them that something picks. The key says what does."""
        lead, shapes = self._monic(list(map(self.residue, residues)))
        return (shapes[0] if len(set(shapes)) == 1 else self.unknown((key, shapes))) * lead

    def at_position(self, position: Any, read: Callable[[int], Any]) -> Any:
        if isinstance(position, int):
            return read(position)
        steps, positions = positions_of(self._atoms, position)
        return self.picked(("position", steps), list(map(read, positions)))

    def at_index(self, index: Any, residues: Sequence[Any]) -> Any:
        return (
            residues[index] if isinstance(index, int) else self.picked(("index", index), residues)
        )

    def opaque(self, function: str, arguments: Sequence[Any], sizes: Sequence[int]) -> Any:
        if function not in self._outlined:
            return None
        call = self._variable((function, tuple(map(self._as_key, arguments))))
        return [self.any_value((call, index), size) for index, size in enumerate(sizes)]

    def _as_key(self, value: Any) -> Hashable:
        """A constant may come as an integer or as a residue."""
        is_constant = isinstance(value, Residue) and value.terms.keys() <= {0}
        return value.terms.get(0, 0) if is_constant else value  # type: ignore[no-any-return]

    def any_value(self, key: Hashable, size: int) -> Any:
        """An integer of so many bits, or for a size of 0 a residue."""
        if not size:
            return self.unknown(key)
        self._bits_of(self.integer(key), size)
        return self.integer(key)

    # Integers.

    def bit(self, key: Hashable) -> Word:
        return self.any_value(key, 1)  # type: ignore[no-any-return]

    def note_bit(self, value: Word) -> None:
        """The caller knows that it is 0 or 1."""
        self._bits_of(value, 1)

    def above(self, value: Word, bits: int) -> Word:
        """The integer over 2^bits, rounded down."""
        return self.integer(("above", value, bits)) if bits else value

    def _bits_of(self, value: Word, size: int) -> tuple[Word, ...]:
        """Each is a difference of two quotients, so neighbours cancel what they share."""
        if isinstance(value, int):
            return tuple(value >> index & 1 for index in range(size))
        if value not in self._bits or size == 1:
            quotients = [*(self.above(value, index) for index in range(size)), 0]
            self._bits[value] = tuple(quotients[at] - quotients[at + 1] * 2 for at in range(size))
        return (*self._bits[value], *[0] * size)[:size]

    def low_bit(self, value: Any) -> Word:
        if isinstance(value, int):
            return value & 1
        return self._bits[value][0] if value in self._bits else value - self.above(value, 1) * 2

    def _from_bits(self, bits: Sequence[Word]) -> Word:
        if not isinstance(value := weighted(bits, 1), int):
            self._bits.setdefault(value, tuple(bits))
        return value

    def field(self, value: Any, size: int, start: Any, length: int) -> Word:
        if isinstance(start, int):
            return self._from_bits(self._bits_of(value, size)[start : start + length])
        steps, positions = positions_of(self._atoms, start)
        if positions[0] < 0 or positions[-1] + length > size:
            raise Stuck("cannot show that a position stays inside its bits")
        bits = self._bits_of(value, size)
        columns = (tuple(bits[each + at] for each in positions) for at in range(length))
        return self._from_bits([self.bit(("position", steps, each)) for each in columns])

    def joined(self, fields: Sequence[tuple[Any, int]]) -> Word:
        return self._from_bits([bit for each in fields for bit in self._bits_of(*each)])

    def masked(self, bit: Any, value: Any) -> Word:
        if isinstance(bit, int) or isinstance(value, int):
            return bit * value  # type: ignore[no-any-return]
        return self.integer(("product", frozenset((bit, value))))

    def quotient(self, value: Any, bits: int) -> Any:
        return self.cannot("a quotient")
