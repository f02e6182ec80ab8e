"""Prove a long run piece by piece.

A cut is a number in the words of the run. It is shown to be in a range, and to be a polynomial
modulo p in some earlier numbers, of which the proof uses nothing but their ranges. A tactic says
where to cut. What the numbers are in the end is then a matter of algebra alone.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from ...model.rings import Ring
from ..deadline import check_time
from ..kernel.facts import require, require_integral
from ..kernel.polynomial import Word, affine, atoms_in, terms_of, weighted
from ..machine.atoms import Atoms
from ..machine.excerpts import Excerpt
from ..outcome import Stuck
from ..tactics.shortcuts import Shortcuts
from .claims import Claim, Input, claims_on_a_zero_test, discharge

# The value of each condition among some numbers, in their order.
Case = tuple[int, ...]
# The same piece comes again and again. By all that its proof looks at: None if it was proved, and
# else the reason and the atom that it blames.
_VERDICTS: dict[Hashable, tuple[str, int | None] | None] = {}
_MOST_VERDICTS = 400


class Span(NamedTuple):
    """Words that make a number, the lowest first, and the ranges that they keep to."""

    words: tuple[Word, ...]
    bits: int
    below: int
    mosts: tuple[int, ...]

    def claims(self, name: str) -> Iterator[Claim]:
        ends = [self.below - 1 - weighted(self.words, self.bits)]
        for word, most in zip(self.words, self.mosts, strict=True):
            ends += (word, most - word)
        return (Claim(f"{name} is in its range", "never negative", end) for end in ends)

    def is_within(self, other: "Span") -> bool:
        if (self.words, self.bits) != (other.words, other.bits) or self.below > other.below:
            return False
        pairs = enumerate(zip(self.mosts, other.mosts, strict=True))
        return all(min(own, self.below - 1 >> self.bits * at) <= most for at, (own, most) in pairs)


@dataclass(frozen=True, eq=False)
class Held:
    """A number that is known to lie in its span. Of a condition, only the low bit counts."""

    index: int
    span: Span
    is_condition: bool = False
    sources: tuple["Held", ...] = ()
    # In each case, its residue as a polynomial in the sources, whose atom k is the source k.
    relations: Mapping[Case, Word] = field(default_factory=dict)
    # For a condition that tests its source: the value that it has just when that is 0 modulo p.
    if_zero: int | None = None

    @property
    def digits(self) -> list[int]:
        """The atoms of its words."""
        return [atom for word in self.span.words for atom in atoms_in(word)]

    @property
    def can_be_a_source(self) -> bool:
        """Each word is an atom of its own, but for zeros at the top."""
        digits = self.digits
        lines = [(atom, 1, 0) for atom in dict.fromkeys(digits)]
        words = self.span.words
        return list(map(affine, words[: len(digits)])) == lines and not any(words[len(digits) :])


def cases_of(sources: Sequence[Held]) -> Iterator[Case]:
    return product((0, 1), repeat=sum(each.is_condition for each in sources))


def value_at(relation: Word, values: Sequence[Any]) -> Any:
    total: Any = 0
    for monomial, coefficient in terms_of(relation).items():
        term = coefficient
        for place in monomial:
            term = values[place] * term
        total = term + total
    return total


class Piece:
    """One case of the definitions that lead on from some numbers."""

    def __init__(self, whole: Atoms, sources: Sequence[Held], case: Case) -> None:
        self.atoms = Atoms(whole.word_bits)
        self.atoms.advisor = Shortcuts(self.atoms)
        self.numbers: list[Input] = []
        # By source, the number that it is here.
        self.values: list[Word] = []
        self._given: dict[int, Word] = {}
        bits = iter(case)
        for source in sources:
            if not (source.can_be_a_source and self._given.keys().isdisjoint(source.digits)):
                raise Stuck("cannot tell the words of its numbers apart")
            if source.is_condition:
                self._take_condition(source, next(bits))
            else:
                self._take_number(source)
        self.excerpt = Excerpt(whole, self.atoms, self._given)

    def _new(self, most: int) -> Word:
        return self.atoms.new("input", 0, most) if most else 0

    def _take_condition(self, source: Held, bit: int) -> None:
        [digit] = source.digits
        self._given[digit] = bit + self._new(source.span.mosts[0] // 2) * 2
        self.values.append(bit)

    def _take_number(self, source: Held) -> None:
        _, bits, below, mosts = source.span
        tops = [min(most, below - 1 >> bits * at) for at, most in enumerate(mosts)]
        used = max((at + 1 for at in range(len(source.digits)) if tops[at]), default=0)
        words: list[Word] = [self.atoms.new("input", 0, top) for top in tops[:used]]
        self._given |= dict.fromkeys(source.digits, 0)
        self._given |= zip(source.digits, words, strict=False)
        self.numbers.append(
            Input([x for word in words for x in atoms_in(word)], bits, 0, below - 1)
        )
        self.values.append(weighted(words, bits))

    def _is_plain(self, claim: Claim) -> bool:
        if claim.kind == "never negative":
            return self.atoms.interval(claim.word)[0] >= 0
        return claim.word == 0

    def _verdict(self, claims: Sequence[Claim], p: int) -> tuple[str, int | None] | None:
        addresses = [atom.address for atom in self.atoms.all]
        try:
            discharge(self.atoms, self.numbers, claims, p)
        except Stuck as stuck:
            is_known = stuck.address and stuck.address in addresses
            return str(stuck), addresses.index(stuck.address) if is_known else None
        return None

    def discharge(self, claims: Sequence[Claim], p: int) -> None:
        if not (claims := [each for each in claims if not self._is_plain(each)]):
            return
        numbers = tuple((tuple(each.digits), *each[1:]) for each in self.numbers)
        key = p, self.excerpt.key, numbers, tuple(claims)
        if key not in _VERDICTS:
            if len(_VERDICTS) >= _MOST_VERDICTS:
                _VERDICTS.clear()
            _VERDICTS[key] = self._verdict(claims, p)
        if failure := _VERDICTS[key]:
            reason, atom = failure
            raise Stuck(reason, None if atom is None else self.atoms[atom].address)


class Ledger:
    """The numbers of one run."""

    def __init__(self, atoms: Atoms, p: int) -> None:
        self.atoms = atoms
        self.p = p
        self.numbers: list[Held] = []

    def _enter(self, span: Span, **details: Any) -> Held:
        self.numbers.append(Held(len(self.numbers), span, **details))
        return self.numbers[-1]

    def admit(self, *numbers: Held) -> None:
        for each in numbers:
            require(self.numbers[each.index] is each, "the number is from another run")

    def given(self, span: Span, is_condition: bool = False) -> Held:
        """A number with no value but the one that a `Valuation` is given for it."""
        return self._enter(span, is_condition=is_condition)

    def in_order_of_use(self, numbers: Iterable[Held], words: Sequence[Word]) -> list[Held]:
        """Those that the words are made from. Two uses of one macro then give the same piece."""
        owners = {digit: each for each in numbers for digit in each.digits}
        inner = self.atoms.behind(words, owners)
        operands = [*(word for index in inner for word in self.atoms[index].operands), *words]
        used = (owners.get(atom) for word in operands for atom in atoms_in(word))
        return list(dict.fromkeys(filter(None, used)))

    def discharge(self, claims: Sequence[Claim]) -> None:
        """From the ranges of the latest numbers that the claims are about."""
        words = [each.word for each in claims]
        piece = Piece(self.atoms, self.in_order_of_use(self.numbers, words), ())
        pairs = zip(claims, piece.excerpt.copies(words), strict=True)
        piece.discharge([claim._replace(word=copy) for claim, copy in pairs], self.p)

    def cut(
        self, name: str, span: Span, sources: Sequence[Held], relations: Mapping[Case, Word]
    ) -> Held:
        self.admit(*sources)
        for case in cases_of(sources):
            require_integral(terms_of(relations[case]))
            piece = Piece(self.atoms, sources, case)
            words = piece.excerpt.copies(span.words)
            error = weighted(words, span.bits) - value_at(relations[case], piece.values)
            claim = Claim(f"{name} has the right value", "multiple", error)
            piece.discharge([claim, *span._replace(words=tuple(words)).claims(name)], self.p)
        return self._enter(span, sources=tuple(sources), relations=dict(relations))

    def zero_test(self, bit: Word, source: Held, if_zero: int) -> Held:
        self.admit(source)
        require(self.atoms.interval(bit) == (0, 1) and if_zero in (0, 1), "it is not a bit")
        require(not source.is_condition, "only a number can be tested")
        piece = Piece(self.atoms, [source], ())
        [copy] = piece.excerpt.copies([bit])
        piece.excerpt.copy_ors()
        truth = copy if if_zero else 1 - copy
        claims = claims_on_a_zero_test(piece.atoms, truth, piece.values[0], self.p)
        piece.discharge(list(claims), self.p)
        span = Span((bit,), 1, 2, (1,))
        return self._enter(span, is_condition=True, sources=(source,), if_zero=if_zero)


class Valuation:
    """What the numbers are in some ring."""

    def __init__(self, ring: Ring, given: Mapping[Held, Any]) -> None:
        self.ring = ring
        self._given = dict(given)
        self._values = dict(given)

    def assign(self, values: Mapping[Held, Any]) -> None:
        """From now on, later numbers are worked out from these."""
        self._given |= values
        self._values = dict(self._given)

    def __getitem__(self, number: Held) -> Any:
        needed: set[Held] = set()
        waiting = [number]
        while waiting:
            each = waiting.pop()
            if each not in self._values and each not in needed:
                needed.add(each)
                waiting += each.sources
        for each in sorted(needed, key=lambda each: each.index):
            check_time()
            self._values[each] = self._from_its_sources(each)
        return self._values[number]

    def _from_its_sources(self, number: Held) -> Any:
        ring = self.ring
        values = [self._values[each] for each in number.sources]
        if number.if_zero is not None:
            truth = ring.is_zero(values[0])
            return truth if number.if_zero else 1 - truth
        require(number.relations, "the number was given no value")
        pairs = zip(values, number.sources, strict=True)
        bits = [value for value, source in pairs if source.is_condition]

        def in_cases(start: Case) -> Any:
            if len(start) == len(bits):
                return ring.residue(value_at(number.relations[start], values))
            return ring.select(bits[len(start)], in_cases((*start, 1)), in_cases((*start, 0)))

        return in_cases(())
