"""Karatsuba's three half-size products.

The middle product is of sums, each with its carry as one more word. So there are no signs to
select on, and halves of unequal length need no special case. For the shortest halves, a product of
differences takes fewer additions.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from ..algebra.field import Field, words_needed
from ..algebra.protocol import Product
from ..arithmetic.words.columns import Columns
from ..arithmetic.words.multipliers import Multiplier
from ..arithmetic.words.numbers import Chain, Number, add, constant, padded, subtract
from ..arithmetic.words.products import Multiply, Pause, Products, double_product
from ..tuning.choices import PRODUCT_METHOD, REDUCTION_METHOD, Answers
from . import strips

DEPTH, BLOCK_DEPTH = "karatsuba depth", "reduction depth"


def fewest_words(word_bits: int) -> int:
    """On the 32-bit cores a sum's carry is one more word to multiply, so small halves lose."""
    return 4 if word_bits == 32 else 2


def _slice(code: Multiplier, x: Number, start: int, end: int, name: str) -> Number:
    """Its bound comes from its words alone, so that it holds whatever the other words are."""
    limits = [code.limits[word] for word in x.words]
    top = x.most >> code.word_bits * (len(limits) - 1)
    limits[-1] = min(limits[-1], (1 << top.bit_length()) - 1)
    most = sum(limit << code.word_bits * i for i, limit in enumerate(limits[start:end]))
    return Number.of(code, x.words[start:end], most, name)


def _without_top_word(code: Multiplier, x: Number) -> Number:
    return _slice(code, x, 0, len(x.words) - 1, x.name)


def _halves(code: Multiplier, x: Number, half: int) -> tuple[Number, Number]:
    low = _slice(code, x, 0, half, f"{x.name}.low")
    return low, _slice(code, x, half, len(x.words), f"{x.name}.high")


def _parts(code: Multiplier, x: Number, half: int) -> tuple[Number, Number, Number]:
    low, high = _halves(code, x, half)
    code.stage = f"{low.name} + {high.name}"
    if all(map(code.is_constant, x.words)):
        return low, high, constant(code, low.most + high.most, f"{x.name}.sum")
    total = add(code, low, high)
    return low, high, _slice(code, total, 0, len(total.words), f"{x.name}.sum")


def _without_carry_words(
    code: Multiplier, columns: Columns, product: Product[Number]
) -> Product[Number]:
    """A top word that is one bit selects a row by a mask, and stays out of the recursion."""
    x, y = (
        _without_top_word(code, each)
        if len(each.words) > 1 and code.limits[each.words[-1]] == 1
        else each
        for each in product[:2]
    )
    for whole, short, other in ((product.x, x, product.y), (product.y, y, x)):
        for column, word in enumerate(other.words if short is not whole else (), len(short.words)):
            columns.add_product(column, whole.words[-1], word)
    return Product(x, x if product.x is product.y else y)


def _by_differences(
    code: Multiplier, multiply: Multiply, x: Number, y: Number, half: int
) -> Number:
    """The middle is low + high + (x.low - x.high) * (y.high - y.low). Each difference wraps, and
    if it borrowed, the other is taken off the upper half of their product."""
    xs, ys, unit = _halves(code, x, half), _halves(code, y, half), 1 << code.word_bits * half
    code.stage = "the differences of the halves"
    first = Chain(code, "sub", xs[0].words, xs[1].words)
    d = Number.of(code, first, unit - 1, f"{x.name}.difference")
    mask, second = first.borrow_mask(), Chain(code, "sub", ys[1].words, ys[0].words)
    e = Number.of(code, second, unit - 1, f"{y.name}.difference")
    *masked_d, sign = (code.select(second.carry, word, code.zero) for word in (*d.words, mask))
    masked_e = [code.compute("and", word, mask) for word in e.words]
    pairs = (*zip(xs, ys, strict=True), (d, e))
    low, high, middle = (double_product(code, multiply, Product(*pair)) for pair in pairs)

    code.stage, most = "sum the three products", x.most * y.most
    outer = add(code, low, Number((*[code.zero] * half, *high.words), high.most * unit)).words
    total = list(islice(padded(code, outer), words_needed(most, code.word_bits)))
    for name, start, words in (
        ("add", half, outer),
        ("add", half, middle.words),
        ("sub", 2 * half, masked_e),
        ("sub", 2 * half, [*masked_d, *[sign] * half]),
    ):
        total[start:] = Chain(code, name, total[start:], words).take(len(total) - start)
    return Number(tuple(total), most)


def _takes_differences(code: Multiplier, x: Number, y: Number, half: int) -> bool:
    if not code.unit.has_quick_halves or x is y or any(map(code.is_constant, x.words + y.words)):
        return False
    is_even = len(x.words) == len(y.words) == 2 * half
    return is_even and half <= 2 and half <= code.choose("differences of words", (1, 2, 0))


def _is_a_multiple_of_a_square(product: Product[Number]) -> bool:
    """The prover cannot tell the words of such a multiple from Karatsuba's sums."""
    x, y, _ = product
    these, those = (each.meaning.keys() - {()} for each in (x, y))
    return x is not y and len(these) == 1 and these == those


def _split(depth: int, code: Multiplier, columns: Columns, products: Products) -> Iterator[Pause]:
    if depth and not code.accumulates:
        products = [_without_carry_words(code, columns, product) for product in products]
    shortest = min(len(factor.words) for product in products for factor in product[:2])
    half = shortest // 2
    # With tiny top words, the middle product would reach past the end of the whole.
    fits = all(words_needed(x.most * y.most, code.word_bits) > 3 * half for x, y, _ in products)
    if not depth or shortest < fewest_words(code.word_bits) or not fits:
        yield from strips.multiply(code, columns, products)
        return
    columns.merges_by_multiplying = code.unit.is_quick
    for x, y, _ in products:
        if _takes_differences(code, x, y, half):
            whole = _by_differences(code, partial(_split, depth - 1), x, y, half)
            columns.add_words(0, whole.words)
            continue
        xs = _parts(code, x, half)
        ys = xs if y is x else _parts(code, y, half)
        low, high, middle = (
            double_product(code, partial(_split, depth - 1), Product(*pair))
            for pair in zip(xs, ys, strict=True)
        )
        code.stage = "middle product - low product - high product"
        middle = subtract(code, subtract(code, middle, low), high)
        for start, part in ((0, low), (2 * half, high), (half, middle)):
            columns.add_words(start, part.words)
    code.stage = "sum the three products"
    yield Pause.STRIP


def _with_top_words_apart(
    code: Multiplier, columns: Columns, products: Products, split: Multiply
) -> Iterator[Pause]:
    """A short word's row is cheap, and stays out of the recursion."""
    for x, y, _ in products:
        rest_x, rest_y = _without_top_word(code, x), _without_top_word(code, y)
        rest = double_product(code, split, Product(rest_x, rest_x if x is y else rest_y))
        columns.add_words(0, rest.words)
        code.stage, top = "the rows of the top words", x.words[-1]
        rows = [(top, len(rest_x.words), y.words), (y.words[-1], len(rest_y.words), rest_x.words)]
        if x is y:
            twice = code.compute("add", top, top, limit=2 * code.limits[top])
            rows = [(twice, len(rest_x.words), rest_x.words), (top, 2 * len(rest_x.words), (top,))]
        for factor, start, words in rows:
            for column, word in enumerate(words, start):
                columns.add_product(column, factor, word)
    yield Pause.STRIP


def multiply(
    code: Multiplier, columns: Columns, products: Products, question: str = DEPTH
) -> Iterator[Pause]:
    words = code.element_words
    deepest = max(1, (words // 4 if code.accumulates else words - 1).bit_length())
    split = partial(_split, code.choose(question, range(1, deepest + 1)))
    if any(map(_is_a_multiple_of_a_square, products)):
        return strips.multiply(code, columns, products)
    factors = [each for product in products for each in product[:2]]
    shorts = (len(x.words) > 2 and code.cheap.is_short(x.words[-1]) for x in factors)
    if code.unit.has_quick_halves and all(shorts) and code.choose("top words apart", (True, False)):
        return _with_top_words_apart(code, columns, products, split)
    return split(code, columns, products)


def deep_starts(field: Field) -> list[Answers]:
    """Where multiplies are dear, only deep recursions in both products and reductions gain."""
    both = dict.fromkeys((PRODUCT_METHOD, REDUCTION_METHOD), "karatsuba")
    deepest = (field.words - 1).bit_length()
    return [{**both, DEPTH: depth, BLOCK_DEPTH: deepest - 1} for depth in range(deepest, 0, -1)]


def obstacle(field: Field) -> str | None:
    words = words_needed(field.p, field.word_bits)
    fewest = fewest_words(field.word_bits)
    if words >= fewest:
        return None
    return f"it needs {fewest} words of {field.word_bits} bits, and the prime has {words}"
