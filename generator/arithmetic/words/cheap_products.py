"""Word products that spare a slow multiplier: from shifts, or from products of half words."""

from collections.abc import Sequence
from typing import NamedTuple

from ...algebra.field import split_words
from ...algebra.shapes import signed_powers
from ...ir.program import Value
from .code import WordCode
from .numbers import Chain, Number, shifted_left

# A sign, a word, and the power of two that it is multiplied by.
Term = tuple[int, Value, int]
# In turn, whether each product of two variables is of halves.
_PATTERNS = {"every third": "001", "every second": "01", "two in three": "011", "all": "1"}
_PATTERNS |= {"every sixth": "001000"}
BY_HALVES = ("none", "squares and constants", *_PATTERNS)


class Row(NamedTuple):
    """Two numbers whose sum is a row of products. The first has a word more than the row."""

    lows: list[Value]
    others: list[Value]


class CheapProducts:
    def __init__(self, code: WordCode) -> None:
        self.code, self.half = code, code.word_bits // 2
        # The constants whose products are made of shifts, and which other products are of halves.
        self.by_shifts, self.by_halves = {1}, BY_HALVES[0]
        self._shifts: dict[tuple[Value, str, int], Value] = {}
        self._general_products = 0

    def _shifted(self, x: Value, kind: str, amount: int) -> Value:
        if (x, kind, amount) not in self._shifts:
            self._shifts[x, kind, amount] = self.code.shifted(x, kind, amount)
        return self._shifts[x, kind, amount]

    def _in_two_words(self, x: Value, exponent: int) -> tuple[Value, Value]:
        code = self.code
        if exponent in (0, code.word_bits):
            return (code.zero, x) if exponent else (x, code.zero)
        return self._shifted(x, "lsl", exponent), self._shifted(x, "lsr", code.word_bits - exponent)

    def _sum(self, terms: list[Term], most: int) -> tuple[Value, Value]:
        code, ((_, *first), *rest) = self.code, terms
        low, high = self._in_two_words(*first)
        for sign, *term in rest:
            name, (lower, upper) = "add" if sign > 0 else "sub", self._in_two_words(*term)
            if sign > 0 and code.zero in (low, lower) and code.zero in (high, upper):
                low, high = (x if y == code.zero else y for x, y in ((low, lower), (high, upper)))
                continue
            low, carry = code.link(name, low, lower, None, True)
            high, _ = code.link(name, high, upper, carry, False)
        code.limits[high] = min(code.limits[high], most >> code.word_bits)
        return low, high

    def whole(self, x: Value, factor: int) -> Number | None:
        """x times a constant of several words, if each of those is to be multiplied by shifts."""
        code, rows = self.code, list[tuple[int, dict[int, Value]]]()
        if not self.by_shifts.issuperset(filter(None, split_words(factor, code.word_bits))):
            return None
        for sign, exponent in sorted(signed_powers(factor), key=lambda term: (-term[0], term[1])):
            start, shift = divmod(exponent, code.word_bits)
            words = dict(enumerate(self._in_two_words(x, shift)[: 1 + bool(shift)], start))
            fitting = (row for each, row in rows if each == sign and row.keys().isdisjoint(words))
            if (row := next(fitting, None)) is None:
                rows.append((sign, row := {}))
            row |= words
        total = Number((), most := code.limits[x] * factor)
        for index, (sign, row) in enumerate(rows):
            each = [row.get(column, code.zero) for column in range(max(row) + 1)]
            chain = Chain(code, "add" if sign > 0 else "sub", total.words, each)
            total = Number.of(code, chain if index else each, most)
        return total

    def is_short(self, x: Value) -> bool:
        """Whether its product with half a word has room for two more halves."""
        return 1 < self.code.limits[x] < 1 << self.half - 1

    def _short_row(self, words: Sequence[Value], factor: Value) -> Row:
        """Each product of a lower half adds what the product before it has above its word."""
        code, half, above, row = self.code, self.half, self.code.zero, Row([], [])
        high, low = divmod(code.limits[factor], 1 << half)
        factor = code.constant(low) if high else factor

        def product(x: Value, addend: Value) -> Value:
            limit = min(code.limits[x], (1 << half) - 1) * low + code.limits[addend]
            if addend == code.zero:
                return code.compute("half_mul", x, factor, limit=limit)
            return code.compute("half_mla", x, factor, addend, limit=limit)

        for x in words:
            row.lows.append(product(x, above))
            upper, mask = self._shifted(x, "lsr", half), code.constant((1 << half) - 1)
            lower = code.compute("and", x, mask, limit=code.limits[mask]) if high else code.zero
            middle = product(upper, lower) if code.limits[upper] or high else code.zero
            moved, above = self._in_two_words(middle, half) if code.limits[middle] else [middle] * 2
            if high:
                limit = code.limits[above] + code.limits[upper]
                above = code.compute("add", above, upper, limit=limit)
            row.others.append(moved)
        row.lows.append(above)
        return row

    def row(self, run: Sequence[tuple[Value, Value]]) -> Row | None:
        """The products of some words and one factor, if they are cheaper together."""
        code = self.code
        for factor in (x for x in run[0] if len(run) > 1 and all(x in pair for pair in run)):
            words, most = [x if y == factor else y for x, y in run], code.limits[factor]
            if any(map(code.is_constant, words)):
                continue
            if code.is_constant(factor) and most in self.by_shifts:
                if most > 1 and most.bit_count() == 1:
                    whole = Number(tuple(words), (1 << code.word_bits * len(words)) - 1)
                    return Row([*shifted_left(code, whole, most.bit_length() - 1).words], [])
            elif self.by_halves != BY_HALVES[0]:
                is_one_more = code.is_constant(factor) and most >> self.half - 1 == 2
                if self.is_short(factor) or is_one_more:
                    return self._short_row(words, factor)
        return None

    def _of_halves(self, x: Value, y: Value) -> list[Term]:
        """The multiplier reads only the low half of each register."""
        code, half, upper = self.code, self.half, self._shifted(x, "lsr", self.half)
        if x == y:
            pairs = [(x, x, 0), (upper, upper, 2 * half), (x, upper, half + 1)]
        elif code.is_constant(y):
            high, low = divmod(code.limits[y], 1 << half)
            pairs = [(x, code.constant(low), 0), (upper, code.constant(low), half)]
        else:
            return self._of_four_halves(x, y)
        terms = [(1, code.compute("half_mul", one, other), at) for one, other, at in pairs]
        return terms + [(1, x, half)] * (x != y and code.is_constant(y) and high)

    def _of_four_halves(self, x: Value, y: Value) -> list[Term]:
        """A product has room for half a word more, so two of them each add half of a third."""
        code, half = self.code, self.half
        upper_x, upper_y = (self._shifted(each, "lsr", half) for each in (x, y))
        split = code.compute("half_mul", x, upper_y)
        lower = code.compute("and", split, code.constant((1 << half) - 1))
        middle = code.compute("half_mla", upper_x, y, lower)
        top = code.compute("half_mla", upper_x, upper_y, code.shifted(split, "lsr", half))
        return [(1, code.compute("half_mul", x, y), 0), (1, top, 2 * half), (1, middle, half)]

    def _takes_halves(self, x: Value, y: Value) -> bool:
        code = self.code
        if self.by_halves == BY_HALVES[0] or min(code.limits[x], code.limits[y]) < 2:
            return False
        if x == y or code.is_constant(y):
            return x == y or code.limits[y] >> self.half < 2
        pattern, self._general_products = (
            _PATTERNS.get(self.by_halves, "0"),
            self._general_products + 1,
        )
        return pattern[self._general_products % len(pattern)] == "1"

    def prepare(self, x: Value, y: Value) -> None:
        """Make the product now if it is to be cheap, before a row takes the carry."""
        code, (x, y) = self.code, sorted((x, y), key=self.code.is_constant)
        if code.is_constant(y) and code.limits[y] in self.by_shifts:
            powers = sorted(signed_powers(code.limits[y]), reverse=True)
            terms = [(sign, x, exponent) for sign, exponent in powers]
        elif not code.is_constant(x) and self._takes_halves(x, y):
            terms = self._of_halves(x, y)
        else:
            return
        code.prepared[frozenset((x, y))] = self._sum(terms, code.limits[x] * code.limits[y])
