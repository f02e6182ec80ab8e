"""Sums modulo 2^k - c, in which the bits from k on count c times over."""

from collections.abc import Iterable

from ...algebra.field import words_needed
from ...algebra.shapes import Gap
from ...ir.program import Value
from ...tuning.choices import Choices
from .multipliers import Multiplier
from .numbers import Chain, Number, bits_from, constant, low_bits


def plus_products(
    code: Multiplier, addends: Iterable[Iterable[Value]], x: Iterable[Value], c: int, most: int
) -> Number:
    columns = code.columns(most, Choices())
    columns.rows_take_an_addend = True
    words = list(x)
    for each in addends:
        columns.add_words(0, each)
    for row, factor in enumerate(constant(code, c).words):
        for column, word in enumerate(words, row):
            columns.add_product(column, word, factor)
    return Number.of(code, columns.close_complete(), most)


def folded_sum(code: Multiplier, gap: Gap, x: Number, factor: int, y: Number) -> Number | None:
    """x + factor * y in one pass, to little more than k bits; or None if that does not apply.

    The top column comes first. The bits that it has to spare then join the pass over the others.
    """
    bits = code.word_bits
    words = words_needed(1 << gap.bits - 1, bits)
    spare = words * bits - gap.bits
    shift = bits * (words - 1)
    top_most = (x.most >> shift) + factor * (y.most >> shift)
    excess_most = gap.c * (top_most >> bits - spare)
    fits = max(factor, excess_most) <= code.word_max
    if not (spare and fits and len(x.words) == len(y.words) == words > 2):
        return None
    top = Number(code.multiply(y.words[-1], code.constant(factor), x.words[-1]), top_most)
    if spare == 1 and code.shifts_by_adding:
        doubled, excess = Chain(code, "add", top.words, top.words).take(2)
        below = code.shifted(doubled, "lsr", 1)
    else:
        excess = bits_from(code, top, bits - spare)
        below = low_bits(code, top, bits - spare).words[0]
    carry = code.compute("mul", excess, code.constant(gap.c), limit=excess_most)
    most = excess_most + (1 << gap.bits) + (factor << shift)
    return plus_products(code, [[*x.words[:-1], below], [carry]], y.words[:-1], factor, most)
