"""The three ways in which cores multiply words, each with the column heaps that suit it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...algebra.field import split_words, words_needed
from ...algebra.shapes import signed_powers
from ...ir.program import Program, Shift, Value
from ...tuning.choices import Choices
from .cheap_products import BY_HALVES, CheapProducts
from .code import WordCode
from .columns import Columns
from .rows import RowColumns, TwinChainColumns

_ROW_KINDS = ("product", "all", "reduction", "none")
SHIFTS, HALVES, _MOST_SHIFTS = "powers by shifts", "products of halves", 3


class DivstepForm(NamedTuple):
    """The op `divsteps` updates zeta, f, g, the scratch registers, and perhaps two sums."""

    scratch: int
    # Whether the register of g holds twice g, between two steps.
    doubles_g: bool = False
    # What the last scratch register starts as.
    constant: int = 0


@dataclass(frozen=True)
class WordUnit:
    """What the methods need to know of a core."""

    # Whether a product is ready for the very next instruction.
    is_quick: bool
    # None if the target takes no divsteps.
    divstep: DivstepForm | None
    # Whether four products of half words take the multiplier less time than one of whole words.
    has_quick_halves: bool = False
    # Whether one instruction picks either of two words by a flag.
    selects: bool = False
    # The code of a longer product takes more time to fetch than to run, if this is not 0.
    most_straight_words: int = 0
    # How many input words can wait in spare registers.
    parking: int = 0
    is_in_table: Callable[[int], bool] = lambda number: False


class Multiplier(WordCode):
    """It writes the word products of one kernel, whose elements have so many words.

    This plain one has an instruction for each half of a product, as AArch64 does.
    """

    # Whether a product adds two more words at no cost, and with no carry.
    accumulates: ClassVar = False
    # Whether a carry chain moves a bit into the next word in fewer instructions than shifts do.
    shifts_by_adding: ClassVar = False
    # The widths of strips that fit in the registers. A strip of w words takes 2w + 2 of them.
    strip_widths: ClassVar[tuple[int, ...]] = (12, 10, 8, 6)

    def __init__(self, program: Program, unit: WordUnit, words: int, choose: Choices) -> None:
        super().__init__(program, unit.is_in_table)
        self.unit, self.element_words, self.choose = unit, words, choose
        self.cheap = CheapProducts(self)

    @contextmanager
    def choosing(self, choose: Choices) -> Iterator[None]:
        """For one product of several."""
        outer = self.choose
        self.choose = choose
        yield
        self.choose = outer
        self.cheap = CheapProducts(self)

    def prepare(self, x: Value, y: Value) -> None:
        self.cheap.prepare(x, y)

    def low_word(self, x: Value, factor: int) -> Value:
        """A shift and an addition are quicker than any multiply."""
        (_, first), *rest = sorted(signed_powers(factor), reverse=True)
        if self.accumulates or first >= self.word_bits or [x for x in rest if x != (1, 0)]:
            return self.low_product(x, self.constant(factor))
        return self.compute("add", x, x, shift=Shift("lsl", first)) if first else x

    def allow_halves(self, is_worth_a_search: bool) -> None:
        if self.unit.has_quick_halves:
            ask = self.choose if is_worth_a_search else self.choose.last
            self.cheap.by_halves = ask(HALVES, BY_HALVES)

    def columns(self, most: int, choose: Choices | None = None) -> Columns:
        """For a sum that is at most `most`."""
        return self._columns(words_needed(most, self.word_bits), choose or self.choose)

    def allow_shifts(self, *factors: int, by_default: bool = False) -> None:
        """Ask up to how many powers of two a word of these may have, to be multiplied by shifts."""
        words = {word for each in factors for word in split_words(each, self.word_bits) if word > 1}
        weights = {word: len(signed_powers(word)) for word in words}
        options = sorted({each for each in weights.values() if each <= _MOST_SHIFTS})
        if options and not self.accumulates:
            most = self.choose(SHIFTS, (*options[::-1], 0) if by_default else (0, *options))
            self.cheap.by_shifts |= {word for word in words if weights[word] <= most}

    def _columns(self, size: int, choose: Choices) -> Columns:
        return RowColumns(self, size, self.cheap)

    def _halves(self, x: Value, y: Value) -> tuple[Value, Value]:
        return self.low_product(x, y), self.high_product(x, y)

    def multiply(self, x: Value, y: Value, *addends: Value) -> tuple[Value, Value]:
        low, high = self._halves(x, y)
        for addend in addends:
            low, carry = self.link("add", low, addend, None, True)
            high, _ = self.link("add", high, self.zero, carry, False)
        return low, high


class TwinCarryMultiplier(Multiplier):
    """One instruction for both halves, beside two carry flags, as with MULX and ADX."""

    shifts_by_adding = True

    def _columns(self, size: int, choose: Choices) -> Columns:
        return TwinChainColumns(self, size, choose.by_timing("rows summed first", _ROW_KINDS))

    def _halves(self, x: Value, y: Value) -> tuple[Value, Value]:
        if halves := self.prepared.get(frozenset((x, y))):
            return halves
        low, high = self.new_halves(self.limits[x] * self.limits[y])
        self.emit("umull", (low, high), (x, y))
        return low, high if self.limits[high] else self.zero


class AccumulatingMultiplier(Multiplier):
    """One instruction that also adds two words, as UMAAL does."""

    accumulates = True
    strip_widths: ClassVar[tuple[int, ...]] = (6, 5, 4, 3)

    def _columns(self, size: int, choose: Choices) -> Columns:
        return Columns(self, size, choose("zero pairs", (2, 1, 6, 3, 0)))

    def multiply(self, x: Value, y: Value, *addends: Value) -> tuple[Value, Value]:
        limits = self.limits
        outs = self.new_halves(limits[x] * limits[y] + sum([limits[each] for each in addends]))
        if addends:
            second = addends[1] if len(addends) == 2 else self.zero
            self.emit("umaal", outs, (addends[0], second, x, y)).updates = 2
        else:
            self.emit("umull", outs, (x, y))
        return outs
