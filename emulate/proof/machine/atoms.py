"""Symbolic words: polynomials in atoms, each atom an integer with an interval and a definition."""

from functools import cached_property
from typing import Any

from ..kernel.definitions import Atom, Definitions, Kind
from ..kernel.facts import Fact, require, require_integral
from ..kernel.polynomial import Polynomial, Word, affine, atoms_in, from_terms, terms_of, variable
from ..outcome import Refuted, Stuck
from .advice import Advisor, Division, Occasion

STAND_IN = "a stand-in"


def _largest_remainder(value: Polynomial, bits: int) -> int:
    """A square is 0, 1, 4 or 9 modulo 16, so code may add a few carries to its low word."""
    [(monomial, coefficient), *others] = value.terms.items()
    is_square = not others and coefficient == 1 and len(monomial) == 2 and len(set(monomial)) == 1
    return (1 << bits) - (7 if is_square and bits >= 4 else 1)


class Atoms(Definitions):
    def __init__(self, word_bits: int) -> None:
        super().__init__()
        self.word_bits = word_bits
        self.word_max = (1 << word_bits) - 1
        self.address: int | None = None
        self.advisor = Advisor()
        # Addresses and undefined values: they may be moved, but not computed with.
        self.foreign: set[int] = set()
        # The atoms of counts and laps, which are unknown but public.
        self.public: set[int] = set()
        # Of the registers whose values are not known, those that may hold a secret.
        self.soiled: set[str] = set()
        # For a run that need only show where the code goes: logic on secrets gives any word.
        self.is_vague = False
        # For a run whose cuts are not known yet: each word that is written gets a stand-in.
        self.names_words = False
        # Each word that is known to be an XOR maps to its two operands.
        self.xors: dict[Word, tuple[Word, Word]] = {}
        self._aliases: dict[Word, Word] = {}
        self._before_wrapping: dict[tuple[Word, int], Word] = {}

    def new(self, kind: Kind, least: int, most: int, *operands: Word, **details: Any) -> Polynomial:
        if kind in ("address", "undefined"):
            self.foreign.add(len(self.all))
        self.all.append(Atom(kind, least, most, operands, address=self.address, **details))
        return variable(len(self.all) - 1)

    def undefined(self, name: str) -> Polynomial:
        return self.new("undefined", 0, self.word_max, name=name)

    def unknown(self, name: str) -> Word:
        """Any word at all. It counts as uninitialised, and as a secret too."""
        return self.undefined(name) * self.new("input", 0, 1)

    def unread(self, register: str) -> Word:
        """What a register holds before the code has put anything known in it."""
        return self.unknown(register) if register in self.soiled else self.undefined(register)

    @cached_property
    def secret(self) -> Word:
        return self.unknown("what a callee left behind")

    def is_secret(self, word: Word) -> bool:
        return not self.foreign.issuperset(atoms_in(word))

    def is_public(self, word: Word) -> bool:
        """Whether it depends on nothing but counts, addresses and what was never set."""
        return self.foreign.issuperset(set(atoms_in(word)) - self.public)

    def as_pointer(self, word: Word) -> tuple[Polynomial, Word] | None:
        """An address, and the public offset from it."""
        terms = terms_of(word)
        bases = [m for m in terms if not self.public.issuperset(m)]
        if len(bases) != 1 or len(bases[0]) != 1 or terms[bases[0]] != 1:
            return None
        base = variable(bases[0][0])
        return (base, word - base) if self.all[bases[0][0]].kind == "address" else None

    def is_data(self, word: Word) -> bool:
        return self.foreign.isdisjoint(atoms_in(word))

    def require_data(self, word: Word) -> None:
        for index in self.foreign.intersection(atoms_in(word)):
            if self.all[index].kind == "undefined":
                raise Refuted(f"it uses {self.all[index].name}, which is uninitialised")
            raise Stuck(f"it computes with {self.all[index].name}")

    def as_bit_function(self, word: Word) -> tuple[Word, int, int] | None:
        """The bit, and the word's value for each state of it, if that is all it depends on."""
        line = affine(word)
        if line is None or (self.all[line[0]].least, self.all[line[0]].most) != (0, 1):
            return None
        return variable(line[0]), line[2], line[1] + line[2]

    def split(self, value: Word, bits: int, shared: bool = False) -> tuple[Word, Word]:
        """value mod 2^bits and value div 2^bits, for a value that is not negative."""
        if isinstance(value, int):
            return value & (1 << bits) - 1, value >> bits
        if not self.is_data(value):
            return self._split_pointer(value, bits)
        # Shifts of one word must agree on their atoms. A repeated sum gets new ones, which keeps
        # the atoms in the order of the program.
        if bits == self.word_bits and not (shared or self.names_words):
            return self._split_anew(value, bits)
        if (value, bits) not in self.divisions:
            self.divisions[value, bits] = self._split_anew(value, bits)
        return self.divisions[value, bits]

    def _split_pointer(self, value: Word, bits: int) -> tuple[Word, Word]:
        """A pointer is kept modulo a word, with an offset of less than half of that either way."""
        pointer = self.as_pointer(value) if bits == self.word_bits else None
        ends = self.interval(pointer[1]) if pointer else ()
        turns = {end + (1 << bits - 1) >> bits for end in ends}
        if len(turns) != 1:
            self.require_data(value)
        return value - (turns.pop() << bits), self.new("address", 0, 1, name="an address's carry")

    def split_signed(self, value: Word, bits: int, takes_advice: bool = True) -> tuple[Word, Word]:
        """The same for any integer, with the quotient rounded down."""
        if isinstance(value, int):
            return self.split(value, bits)
        if (value, bits) not in self.divisions:
            self.require_data(value)
            self.divisions[value, bits] = self._split_anew(value, bits, True, takes_advice)
        return self.divisions[value, bits]

    def packed(self, low: Word, high: Word, bits: int) -> Word:
        """The two side by side, which a split there gives back. `low` is below 2^bits."""
        if not isinstance(value := low + high * (1 << bits), int):
            self.divisions.setdefault((value, bits), (low, high))
        return value

    def wrapped(self, value: Word, bits: int) -> Word:
        """The value modulo 2^bits, from which `unwrapped` can get back to it."""
        least, most = self.interval(value)
        if least >= 0 and not most >> bits:
            return value
        if not isinstance(low := self.split_signed(value, bits)[0], int):
            self._before_wrapping[low, bits] = value
        return low

    def unwrapped(self, word: Word, bits: int) -> Word:
        """An integer that equals the word modulo 2^bits."""
        return self._before_wrapping.get((word, bits), word)

    def _split_anew(
        self, value: Polynomial, bits: int, may_be_negative: bool = False, takes_advice: bool = True
    ) -> tuple[Word, Word]:
        least, most = self.interval(value)
        least = least if may_be_negative else max(least, 0)
        if least >> bits == most >> bits:
            return self.named_if_loose(value - (most >> bits << bits), bits), most >> bits
        if choice := self.as_bit_function(value):
            bit = choice[0]
            (high_0, low_0), (high_1, low_1) = (divmod(end, 1 << bits) for end in choice[1:])
            return low_0 + bit * (low_1 - low_0), high_0 + bit * (high_1 - high_0)
        if parts := self._split_termwise(value, bits):
            return parts
        if takes_advice and not self.is_vague and (advice := self.advisor.divide(value, bits)):
            low_part, high_part = self._confirmed(value, bits, advice)
            if least >= 0 and self.interval(high_part)[0] < 0:
                high_part = self.named(high_part, least >> bits, most >> bits)
            return low_part, high_part
        low = self.new("low", 0, _largest_remainder(value, bits), value, bits=bits)
        return low, self.new("high", least >> bits, most >> bits, value, bits=bits)

    def _split_termwise(self, value: Polynomial, bits: int) -> tuple[Word, Word] | None:
        """For a sum of an input's bits and bytes, in which nothing can carry across the cut."""
        if any(
            self.all[x].kind != "input" or self.all[x].most not in (1, 255) for x in atoms_in(value)
        ):
            return None
        terms = terms_of(value).items()
        low = from_terms({monomial: c % (1 << bits) for monomial, c in terms})
        high = from_terms({monomial: c >> bits for monomial, c in terms})
        least, most = self.interval(low)
        is_clean = least >= 0 and not most >> bits and self.interval(high)[0] >= 0
        return (low, high) if is_clean else None

    def named_if_loose(self, word: Word, bits: int) -> Word:
        """Every word in a register must show from its interval that it is one."""
        least, most = self.interval(word)
        return word if least >= 0 else self.named(word, 0, min(most, (1 << bits) - 1))

    def _confirmed(self, value: Word, bits: int, advice: Division) -> tuple[Word, Word]:
        low, high, equation, ends = advice
        ones = (1 << bits) - 1
        self._confirm(equation, value - low - high * (ones + 1), True, low, high)
        if ends is None:
            least, most = self.interval(low)
            require(least >= 0 and most <= ones, "the low part may be out of range")
            return low, high
        self._confirm(ends[0], low, False)
        self._confirm(ends[1], ones - low, False)
        return self.named(low, 0, ones), high

    def _confirm(self, fact: Fact, word: Word, is_equation: bool, *offered: Word) -> None:
        require(fact.context.atoms is self, "the advice is about other code")
        fact.context.confirm(fact, word, is_equation)
        for each in offered:
            require_integral(terms_of(each))
            self.require_data(each)

    def advised(self, word: Word, occasion: Occasion, *operands: Word) -> Word:
        """The word, or one that the advisor has proved equal to it."""
        advice = None if isinstance(word, int) else self.advisor.restate(word, occasion, *operands)
        if advice is None:
            return word
        self._confirm(advice[1], word - advice[0], True, advice[0])
        return advice[0]

    def at_least(self, word: Word, threshold: int) -> Word:
        """1 if the word reaches the threshold, and else 0."""
        least, most = self.interval(word)
        if least >= threshold or most < threshold:
            return int(least >= threshold)
        # At a power of two it is the very bit that a shift would give.
        is_carry = not threshold & threshold - 1 and least >= 0 and most < 2 * threshold
        bits = (threshold - 1 if is_carry else most - least).bit_length()
        return self.split_signed(word - threshold + (1 << bits), bits)[1]

    def alias(self, word: Word) -> Polynomial:
        """A new atom that equals the word."""
        require_integral(terms_of(word))
        return self.new("alias", *self.interval(word), word)

    def named(self, word: Word, least: int, most: int) -> Word:
        """The word as one atom, which the caller knows to lie in the interval."""
        line = affine(word)
        if isinstance(word, int) or (line and line[1:] == (1, 0)):
            return word
        if word not in self._aliases:
            self._aliases[word] = self.new("alias", least, most, word)
        return self._aliases[word]

    def stand_in(self, word: Word) -> Word:
        """An alias at which a proof may cut. Elsewhere an excerpt puts the word back."""
        self.require_data(word)
        return self.new("alias", *self.interval(word), word, name=STAND_IN)

    def as_written(self, word: Polynomial) -> Word:
        """Each word of a cut must be one atom. Masks, strings and addresses stay as they are."""
        parts = set(atoms_in(word))
        if self.is_public(word) or not self.foreign.isdisjoint(parts):
            return word
        if word == variable(min(parts)) or self.as_bit_function(word):
            return word
        if all(self.all[each].kind == "input" and self.all[each].most == 1 for each in parts):
            return word
        if word not in self._aliases:
            self._aliases[word] = self.stand_in(word)
        return self._aliases[word]

    def multiply(self, x: Word, y: Word) -> Word:
        """Each factor becomes one atom, so that the product's interval is as tight as theirs."""
        if isinstance(x, int) or isinstance(y, int):
            return x * y
        self.require_data(x)
        self.require_data(y)
        return self.named(x, *self.interval(x)) * self.named(y, *self.interval(y))
