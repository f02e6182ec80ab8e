"""Sums and differences modulo p, with one carry chain at a time.

An exact correction needs the borrow out of the top word, so it takes two passes.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from ...algebra.field import multiple_above, split_words, words_needed
from ...ir.program import Value
from ...tuning.choices import Choices
from .estimates import SPARE_BITS, plan_estimate
from .multipliers import Multiplier
from .numbers import Chain, Number, add, bits_from, constant


class Modular:
    def __init__(self, code: Multiplier, p: int) -> None:
        self.code, self.p = code, p

    def constant_words(self, value: int, most: int) -> list[Value]:
        """As many as a number with that bound has."""
        bits = self.code.word_bits
        return list(map(self.code.constant, split_words(value, bits, words_needed(most, bits))))

    def plus_multiple(
        self, x: Iterable[Value], factor: Value, multiplicand: Iterable[Value], most: int
    ) -> Number:
        """x + factor * multiplicand, modulo the words that the bound needs."""
        columns = self.code.columns(most, Choices())
        columns.add_words(0, islice(x, columns.size))
        for column, word in enumerate(islice(multiplicand, columns.size)):
            columns.add_product(column, factor, word)
        return Number.of(self.code, columns.close_complete(), most)

    def _plus_constant(self, x: Iterator[Value], words: Iterable[Value], most: int) -> Number:
        finished = Number.of(self.code, x, most).words
        return Number.of(self.code, Chain(self.code, "add", finished, words), most)

    def lifted_difference(self, x: Number, y: Number, offset: int) -> Number:
        """x - y + offset, which the caller knows is not negative."""
        code, fixed = self.code, constant(self.code, offset).words
        words = Chain(code, "sub", x.words or fixed, y.words)
        if x.words and offset:
            return self._plus_constant(words, fixed, x.most + offset)
        return Number.of(code, words, x.most + offset)

    def add_and_subtract(self, x: Number, y: Number, offset: int) -> tuple[Number, Number]:
        return add(self.code, x, y), self.lifted_difference(x, y, offset)

    def _swapped_words(self, bit: Value, pairs: Iterable[tuple[Value, Value]]) -> list[list[Value]]:
        code = self.code
        next(borrow := Chain(code, "sub", [code.zero], [bit]))
        return [[code.select(borrow.carry, *pair[::way]) for way in (1, -1)] for pair in pairs]

    def swapped(self, bit: Value, x: Number, y: Number) -> tuple[Number, Number]:
        """x and y if the bit is set, and else y and x. Whichever is not used is pruned."""
        code = self.code
        pairs = zip_longest(x.words, y.words, fillvalue=code.zero)
        chosen, others = zip(*self._swapped_words(bit, pairs), strict=True)
        return Number(chosen, max(x.most, y.most)), Number(others, max(x.most, y.most))

    def _add_back(self, x: list[Value], mask: Value, digits: list[int]) -> Iterator[Value]:
        code = self.code

        def masked(digit: int) -> Value:
            if digit in (0, code.word_max):
                return mask if digit else code.zero
            return code.compute("and", mask, code.constant(digit), limit=digit)

        return Chain(code, "add", x, map(masked, digits))

    def subtract_exactly(self, x: Number, y: Number, modulus: int, most: int) -> Number:
        """x - y, plus the modulus if that is negative."""
        code, count = self.code, words_needed(most, self.code.word_bits)
        chain = Chain(code, "sub", x.words, y.words)
        difference = chain.take(max(len(x.words), len(y.words)))
        gap = (1 << code.word_bits * count) - modulus
        if code.unit.selects and len(difference) == count and 0 < gap <= code.word_max:
            code.stage = "after a borrow, take off what the modulus lacks to fill its words"
            lack = self._mask_of_carry(chain, gap)
            return Number.of(code, Chain(code, "sub", difference, [lack]), most)
        mask = chain.borrow_mask()
        code.stage = "add the modulus back after a borrow"
        difference += [mask] * (count - len(difference))
        digits = split_words(modulus, code.word_bits, count)
        return Number.of(code, self._add_back(difference, mask, digits), most)

    def _keep_unless_negative(self, x: Number, modulus: Number, most: int) -> Number:
        if len(modulus.words) > len(x.words):
            return self.subtract_exactly(x, modulus, modulus.most, most)
        code, chain = self.code, Chain(self.code, "sub", x.words, modulus.words)
        pairs = zip(x.words, chain.take(len(x.words)), strict=True)
        code.stage = "keep the difference unless it borrowed"
        return Number.of(code, (code.select(chain.carry, *pair) for pair in pairs), most)

    def subtract_if_at_least(self, x: Number, modulus: int) -> Number:
        self.code.stage = "subtract the modulus"
        most = max(modulus - 1, x.most - modulus)
        return self._keep_unless_negative(x, constant(self.code, modulus), most)

    def _subtract_estimate(self, x: Number) -> Number:
        code = self.code
        code.stage = "subtract a multiple of p, estimated from the top bits"
        excess = (x.most // self.p).bit_length() - (code.word_bits - SPARE_BITS - 3)
        divisor = self.p << max(0, excess)
        plan = plan_estimate(code, [x.most], divisor)
        assert plan, "the divisor is large enough for one of the positions"
        position, reciprocal, most = plan
        _, quotient = code.multiply(bits_from(code, x, position), code.constant(reciprocal))
        return self.plus_multiple(x.words, quotient, self.constant_words(-divisor, most), most)

    def _fold_top_word(self, x: Number) -> Number | None:
        """Where p nearly fills its words, the word above them is a good enough quotient."""
        code, count = self.code, words_needed(self.p, self.code.word_bits)
        radix = 1 << code.word_bits * count
        most = radix - 1 + x.most // radix * (radix - self.p)
        if len(x.words) != count + 1 or most >= 2 * self.p:
            return None
        code.stage, gap = "take off p times the top word", constant(code, radix - self.p)
        return self.plus_multiple(x.words[:-1], x.words[-1], gap.words, most)

    def reduce_below(self, x: Number, bound: int) -> Number:
        """The same residue, below a bound of p or more."""
        while x.most >= bound:
            if x.most < 2 * self.p:
                x = self.subtract_if_at_least(x, self.p)
            else:
                x = self._fold_top_word(x) or self._subtract_estimate(x)
        return x

    def _mask_of_carry(self, chain: Chain, ones: int) -> Value:
        """These bits if the sum has carried, and otherwise zero."""
        return self.code.select(chain.carry, self.code.constant(ones), self.code.zero)

    def _add_and_wrap(self, x: Number, y: Number, radix: int) -> Number:
        """Where the result need only fit in its words, the carry says when to correct it."""
        code = self.code
        count = words_needed(radix - 1, code.word_bits)
        chain = Chain(code, "add", x.words, y.words)
        total = chain.take(count)
        code.stage = "take off a multiple of p after a carry"
        if (gap := radix % self.p) <= code.word_max:
            words: Iterator[Value] = Chain(code, "add", total, [self._mask_of_carry(chain, gap)])
        else:
            mask = self._mask_of_carry(chain, code.word_max)
            words = self._add_back(total, mask, split_words(gap, code.word_bits, count))
        return Number.of(code, words, radix - 1)

    def _add_and_correct(self, x: Number, y: Number, bound: int) -> Number:
        radix = 1 << self.code.word_bits * words_needed(self.p, self.code.word_bits)
        if bound == radix and x.most + y.most + radix % self.p < 2 * radix:
            return self._add_and_wrap(x, y, radix)
        total = add(self.code, x, y)
        if bound % self.p == 0 and total.most < 2 * bound:
            return self.subtract_if_at_least(total, bound)
        return self.reduce_below(total, bound)

    def add(self, x: Number, y: Number, bound: int) -> Number:
        self.code.stage = f"{x.name} + {y.name}"
        if x.most + y.most < bound:
            return add(self.code, x, y)
        return self._add_and_correct(x, y, bound)

    def _subtract_and_correct(self, x: Number, y: Number, modulus: int) -> Number:
        return self.subtract_exactly(x, y, modulus, max(x.most, modulus - 1))

    def subtract(self, x: Number, y: Number, bound: int) -> Number:
        self.code.stage, modulus = f"{x.name} - {y.name}", multiple_above(self.p, y.most)
        if max(x.most, y.most) >= 2 * self.p or x.most + modulus < bound:
            return self.reduce_below(self.lifted_difference(x, y, modulus), bound)
        return self.reduce_below(self._subtract_and_correct(x, y, modulus), bound)
