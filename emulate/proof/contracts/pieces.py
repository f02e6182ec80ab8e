"""A piece of a run: the definitions that lead on from a few numbers, in one of their cases."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ..kernel.definitions import Interval
from ..kernel.polynomial import Word, affine, atoms_in, weighted
from ..machine.atoms import Atoms
from ..machine.excerpts import Excerpt
from ..outcome import Stuck
from ..tactics.shortcuts import Shortcuts
from .claims import Claim, Input, discharge

# The value of each condition among some numbers, in their order.
Case = tuple[int, ...]
# An interval for each word of a number, the lowest first.
Box = Sequence[Interval]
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
    # For a condition that compares its source with a residue: that, and its value if they agree.
    test: tuple[int, int] | None = None

    @property
    def digits(self) -> list[int]:
        """The atoms of its words."""
        return [atom for word in self.span.words for atom in atoms_in(word)]

    @property
    def tops(self) -> list[int]:
        """The most that each of those can be."""
        _, bits, below, mosts = self.span
        return [min(mosts[at], below - 1 >> bits * at) for at in range(len(self.digits))]

    @property
    def can_be_a_source(self) -> bool:
        """Each word is an atom of its own, but for zeros at the top."""
        digits = self.digits
        lines = [(atom, 1, 0) for atom in dict.fromkeys(digits)]
        words = self.span.words
        return list(map(affine, words[: len(digits)])) == lines and not any(words[len(digits) :])


class Split(NamedTuple):
    """Take the cases in which each word of a number is below, at or above that of some pivots."""

    number: Held
    pivots: Sequence[int]

    def boxes(self) -> Iterator[Box]:
        """Together they hold every value of the words."""
        ranges = [(0, most) for most in self.number.tops]
        bits = self.number.span.bits
        shifts = range(0, bits * len(ranges), bits)
        digits = [[(each >> at) % (1 << bits) for at in shifts] for each in self.pivots]
        return _boxes(ranges, digits)


def _boxes(ranges: Box, pivots: Sequence[Sequence[int]]) -> Iterator[Box]:
    if not (ranges and pivots):
        yield ranges
        return
    *lower, (start, most) = ranges
    for digit in sorted({each[-1] for each in pivots if start <= each[-1] <= most}):
        if start < digit:
            yield [*lower, (start, digit - 1)]
        alike = [each[:-1] for each in pivots if each[-1] == digit]
        yield from ([*box, (digit, digit)] for box in _boxes(lower, alike))
        start = digit + 1
    if start <= most:
        yield [*lower, (start, most)]


def _least_in(box: Box, bits: int) -> int:
    return sum(least << bits * at for at, (least, _) in enumerate(box))


def cases_of(sources: Sequence[Held]) -> Iterator[Case]:
    return product((0, 1), repeat=sum(each.is_condition for each in sources))


class Piece:
    def __init__(
        self, whole: Atoms, sources: Sequence[Held], case: Case, boxes: Mapping[Held, Box] = {}
    ) -> None:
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
                self._take_number(source, boxes.get(source) or [(0, x) for x in source.tops])
        self.excerpt = Excerpt(whole, self.atoms, self._given)

    def _new(self, most: int) -> Word:
        return self.atoms.new("input", 0, most) if most else 0

    def _take_condition(self, source: Held, bit: int) -> None:
        [digit] = source.digits
        self._given[digit] = bit + self._new(source.span.mosts[0] // 2) * 2
        self.values.append(bit)

    def _take_number(self, source: Held, box: Box) -> None:
        """Each word is its least value, and what the number has there beyond its own least."""
        bits = source.span.bits
        room = source.span.below - 1 - _least_in(box, bits)
        widths = [min(most - least, room >> bits * at) for at, (least, most) in enumerate(box)]
        varying = max((at + 1 for at, width in enumerate(widths) if width), default=0)
        extras: list[Word] = [self.atoms.new("input", 0, width) for width in widths[:varying]]
        digits = [atom for word in extras for atom in atoms_in(word)]
        largest = _least_in([(width, width) for width in widths], bits)
        self.numbers.append(Input(digits, bits, 0, min(room, largest)))
        extras += [0] * (len(box) - varying)
        words = [least + extra for (least, _), extra in zip(box, extras, strict=True)]
        self._given |= zip(source.digits, words, strict=True)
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


def pieces(
    whole: Atoms, sources: Sequence[Held], case: Case, split: Split | None
) -> Iterator[Piece]:
    """Between them, they cover the case."""
    if split is None or split.number not in sources or split.number.is_condition:
        yield Piece(whole, sources, case)
        return
    for box in split.boxes():
        if _least_in(box, split.number.span.bits) < split.number.span.below:
            yield Piece(whole, sources, case, {split.number: box})
