"""Sums and differences modulo p, where a multiply can add words without touching the carry.

A chain of such multiplies runs beside a carry chain. So where the result may be anything below 2p,
the multiple of p is estimated from the top words first, and one pass does it all.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...algebra.field import trailing_zeros, words_needed
from ...ir.program import Value
from .estimates import plan_estimate, plan_lift
from .modular import Modular
from .numbers import Chain, Number, add, bits_from, constant, padded


class FusedModular(Modular):
    def _accumulated(
        self,
        x: Iterable[Value],
        factor: Value,
        multiplicand: Iterable[Value],
        carry: Value | None = None,
    ) -> Iterator[Value]:
        """The words of x + factor * multiplicand + carry, without end. This carry is a word."""
        code = self.code
        for word, other in zip(padded(code, x), padded(code, multiplicand), strict=True):
            addends = [each for each in (word, carry) if each is not None and each != code.zero]
            if other == code.zero and len(addends) < 2:
                word, carry = (addends or [word])[0], None
            else:
                word, carry = code.multiply(factor, other, *addends)
            yield word

    def plus_multiple(
        self, x: Iterable[Value], factor: Value, multiplicand: Iterable[Value], most: int
    ) -> Number:
        return Number.of(self.code, self._accumulated(x, factor, multiplicand), most)

    def _plus_constant(self, x: Iterator[Value], words: Iterable[Value], most: int) -> Number:
        return self.plus_multiple(x, self.code.constant(1), words, most)

    def add_and_subtract(self, x: Number, y: Number, offset: int) -> tuple[Number, Number]:
        """The two go side by side, so each word is loaded once."""
        code, most = self.code, x.most + offset
        one, fixed = code.constant(1), constant(code, offset).words
        less = self._accumulated(Chain(code, "sub", x.words, y.words), one, fixed)
        pairs = zip(less, self._accumulated(x.words, one, y.words), strict=True)
        differences, sums = zip(*islice(pairs, words_needed(most, code.word_bits)), strict=True)
        return Number.of(code, sums, x.most + y.most), Number.of(code, differences, most)

    def _swapped_words(self, bit: Value, pairs: Iterable[tuple[Value, Value]]) -> list[list[Value]]:
        return [self.code.swapped_by_products(bit, *pair) for pair in pairs]

    def _add_back(self, x: list[Value], mask: Value, digits: list[int]) -> Iterator[Value]:
        code = self.code
        if sum(digit not in (0, code.word_max) for digit in digits) <= 2:
            return super()._add_back(x, mask, digits)
        bit = code.compute("sub", code.zero, mask, limit=1)
        return self._accumulated(x, bit, map(code.constant, digits))

    def _keep_unless_negative(self, x: Number, modulus: Number, most: int) -> Number:
        return self.subtract_exactly(x, modulus, modulus.most, most)

    def _sum_less_multiple(self, x: Number, y: Number, k: Value, most: int) -> Iterator[Value]:
        """Subtracting k * p is adding k, and then k * -(p + 1), whose low words are zero."""
        code, carry = self.code, k
        xs, ys = padded(code, x.words), padded(code, y.words)
        zero_words = trailing_zeros(self.p + 1) // code.word_bits
        plain = min(zero_words, words_needed(most, code.word_bits))
        for _ in range(plain):
            word, carry = code.multiply(next(ys), code.constant(1), next(xs), carry)
            yield word
        rest = self.constant_words(-(self.p + 1), most)[plain:]
        yield from self._accumulated(Chain(code, "add", xs, ys), k, rest, carry)

    def _add_and_correct(self, x: Number, y: Number, bound: int) -> Number:
        code = self.code
        plan = plan_estimate(code, [x.most, y.most], self.p) if bound >= 2 * self.p else None
        if plan is None:
            return self.reduce_below(add(code, x, y), bound)
        position, reciprocal, most = plan
        code.stage = f"estimate k = ({x.name} + {y.name}) / p from the top words"
        top = code.compute("add", bits_from(code, x, position), bits_from(code, y, position))
        _, k = code.multiply(top, code.constant(reciprocal))
        code.stage = f"{x.name} + {y.name} - k * p"
        return Number.of(code, self._sum_less_multiple(x, y, k, most), most)

    def _subtract_and_correct(self, x: Number, y: Number, modulus: int) -> Number:
        code, p = self.code, self.p
        plan = plan_lift(code, 2 * p - 1, y.most, p) if modulus > p else None
        if plan is None:
            return super()._subtract_and_correct(x, y, modulus)
        (position, bias, slope), title = plan, f"{x.name} - {y.name} + k * p"
        code.stage = f"estimate k from the top words, so that 0 <= {title} < 2p"
        top = code.compute("add", bits_from(code, y, position), code.constant(bias))
        if x.words:
            top = code.compute("sub", top, bits_from(code, x, position))
        _, k = code.multiply(top, code.constant(slope))
        code.stage = title
        difference = Chain(code, "sub", x.words, y.words)
        return self.plus_multiple(difference, k, constant(code, p).words, 2 * p - 1)
