"""Between limbs and words, for the kernels that are simpler on words."""

from collections.abc import Iterator, Sequence

from emulate.model.layout import Interval, Layout

from ...algebra.field import words_needed
from ...ir.program import Shift, Value
from .code import WordCode
from .columns import Columns
from .numbers import Number, padded


def from_limbs(
    code: WordCode, layout: Layout, limbs: Sequence[Value], ranges: Sequence[Interval], below: int
) -> Number:
    """The same residue. A multiple of p, spread over the limbs, first makes each one positive."""
    bits = layout.limb_bits
    needed = sum(-least << bits * i for i, (least, _) in enumerate(ranges))
    extra = layout.split(-needed % layout.p, len(ranges))
    biases = [more - least for more, (least, _) in zip(extra, ranges, strict=True)]
    limits = [bias + most for bias, (_, most) in zip(biases, ranges, strict=True)]
    total = sum(limit << bits * i for i, limit in enumerate(limits))
    if not any(biases):
        # The limbs' own limits add up to more, which would have a reduced number reduced again.
        total = min(total, below - 1)
    columns = Columns(code, words_needed(total, code.word_bits))
    for index, (limb, bias, limit) in enumerate(zip(limbs, biases, limits, strict=True)):
        column, shift = divmod(bits * index, code.word_bits)
        while len(columns.closed) < column:
            columns.close_next()
        biased = code.compute("add", limb, code.constant(bias), limit=limit) if bias else limb
        columns.add_product(column, biased, code.constant(1 << shift))
    return Number.of(code, columns.close_complete(), total)


def packed_words(code: WordCode, bits: int, limbs: Sequence[Value]) -> Iterator[Value]:
    """From unsigned limbs, which may still have to carry."""
    word, filled, carry, digit_max = code.zero, 0, code.zero, (1 << bits) - 1

    def joined(x: Value, y: Value) -> Value:
        limit = code.limits[x] + code.limits[y]
        return code.compute("add", x, y, limit=limit) if code.limits[x] else y

    for index, limb in enumerate(limbs, 1):
        digit, carry = joined(carry, limb), code.zero
        if code.limits[digit] > digit_max and index < len(limbs):
            carry = code.shifted(digit, "lsr", bits)
            digit = code.compute("and", digit, code.constant(digit_max), limit=digit_max)
        word = joined(word, code.shifted(digit, "lsl", filled) if filled else digit)
        filled += bits
        if filled >= code.word_bits:
            yield word
            filled -= code.word_bits
            word = code.shifted(digit, "lsr", bits - filled) if filled else code.zero
    yield word


def to_limbs(code: WordCode, layout: Layout, x: Number) -> Iterator[Value]:
    words, rest, left = padded(code, x.words), code.zero, 0

    def take(count: int) -> Value:
        """The next bits of the word in hand."""
        nonlocal rest, left
        field, mask, left = rest, (1 << count) - 1, left - count
        if code.limits[field] <= mask:
            rest = code.zero
            return field
        rest = code.shifted(field, "lsr", count)
        return code.compute("and", field, code.constant(mask), limit=mask)

    for _ in range(layout.limbs):
        held = min(left, layout.limb_bits)
        limb = take(held) if held else code.zero
        if held < layout.limb_bits:
            rest, left = next(words), code.word_bits
            upper = take(layout.limb_bits - held)
            limb = code.compute("add", limb, upper, shift=Shift("lsl", held)) if held else upper
        yield limb
