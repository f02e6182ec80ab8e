"""Reduction with no Montgomery factor: modulo 2^k - c, the bits from k on count c times over."""

from itertools import count

from ..algebra.field import Field
from ..algebra.shapes import Gap, signed_powers
from ..arithmetic.words.gaps import folded_sum, plus_products
from ..arithmetic.words.multipliers import Multiplier
from ..arithmetic.words.numbers import Chain, Number, bits_from, constant, low_bits, shifted_left
from ..arithmetic.words.products import Fill, summed, word_times


def _plus_shifts(code: Multiplier, low: Number, high: Number, c: int) -> Number:
    """It works modulo the words of the result, so no partial sum needs a bound of its own."""
    most, total = low.most + c * high.most, low.words
    for sign, exponent in sorted(signed_powers(c), reverse=True):
        words, bits = divmod(exponent, code.word_bits)
        moved = (*[code.zero] * words, *shifted_left(code, high, bits).words)
        total = Number.of(code, Chain(code, "add" if sign > 0 else "sub", total, moved), most).words
    return Number(total, most)


def _at_the_bit(code: Multiplier, x: Number, gap: Gap) -> Number:
    code.stage = f"fold the bits from {gap.bits} on"
    starts = count(gap.bits, code.word_bits)
    high = Number.of(code, (bits_from(code, x, at) for at in starts), x.most >> gap.bits)
    low = low_bits(code, x, gap.bits)
    is_long = gap.c >> code.word_bits and not code.accumulates and high.most > code.word_max
    if gap.c == 1 or (gap.is_sparse and is_long):
        return _plus_shifts(code, low, high, gap.c)
    return plus_products(code, [low.words], high.words, gap.c, low.most + gap.c * high.most)


def _at_the_word(code: Multiplier, x: Number, gap: Gap, words: int) -> Number:
    bits = words * code.word_bits
    factor = gap.c << bits - gap.bits
    low = Number(x.words[:words], (1 << bits) - 1)
    high = Number(x.words[words:], x.most >> bits)
    code.stage = f"fold the words from {words} on"
    most = low.most + 1 + factor * high.most
    in_one_pass = folded_sum(code, gap, low, factor, high)
    return in_one_pass or plus_products(code, [low.words], high.words, factor, most)


def _to_below_p(code: Multiplier, x: Number, gap: Gap, words: int) -> Number:
    """For k a whole number of words. It takes off one more p, and gives it back if it must."""
    code.stage = "fold the top word, plus one"
    q = code.compute("add", x.words[words], code.constant(1), limit=(x.most >> gap.bits) + 1)
    total = Chain(code, "add", x.words[:words], word_times(code, q, gap.c).words)
    low, c = total.take(words), constant(code, gap.c).words
    code.stage = "take c off again unless that carried"
    if code.accumulates:
        mask = code.compute("sub", next(total), code.constant(1))
        masked = [code.compute("and", mask, word) for word in c]
    else:
        masked = [code.select(total.carry, code.zero, word) for word in c]
    return Number.of(code, Chain(code, "sub", low, masked), (1 << gap.bits) - gap.c - 1)


def reduce(code: Multiplier, field: Field, most: int, fill: Fill) -> Number:
    gap, x = Gap.of(field.p), summed(code, most, fill)
    spare = field.words * code.word_bits - gap.bits
    # Over many folds, the bounds on products by shifts are more than the prover can follow.
    if gap.is_short:
        code.allow_shifts(gap.c, gap.c << spare)
    if gap.c > 1 and gap.c << spare <= code.word_max and len(x.words) > field.words + 1:
        x = _at_the_word(code, x, gap, field.words)
    while x.most >= 2 * field.p and gap.c * (x.most >> gap.bits) < x.most - (1 << gap.bits):
        top = (x.most >> gap.bits) + 1
        if not spare and top <= code.word_max and top * gap.c < field.p:
            return _to_below_p(code, x, gap, field.words)
        x = _at_the_bit(code, x, gap)
    return x
