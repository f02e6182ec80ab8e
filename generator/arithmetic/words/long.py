"""The shared blocks of a product that is too long for straight-line code."""

from collections.abc import Sequence

from ...ir.program import Value
from .arithmetic import WordArithmetic
from .columns import Columns
from .montgomery import QuotientGrid
from .numbers import add


def _columns(words: WordArithmetic, most: int, addend: Sequence[Value]) -> Columns:
    columns = words.code.columns(most)
    columns.rows_take_an_addend = True
    columns.add_words(0, addend)
    return columns


def _sum_with_product(words: WordArithmetic, most: int) -> list[Value]:
    """c + a * b"""
    addend, streamed, held = (words.load(words.parts[name]).words for name in "cab")
    columns = _columns(words, most, addend)
    for j, word in enumerate(streamed):
        words.code.stage = f"a[{j}] * b"
        for i, factor in enumerate(held):
            columns.add_product(i + j, factor, word)
        columns.close_next()
    return columns.close_complete()


def divided(words: WordArithmetic, most: int, number: Sequence[Value], strip: int) -> list[Value]:
    """The bound is for the number with its multiple of p."""
    code = words.code
    columns = _columns(words, most, number)
    count = strip // code.word_bits
    grid = QuotientGrid(columns, words.field, count)
    # The quotient words come one by one, from the rows through the lowest words of p.
    for i in grid.rows if not words.field.low_zero_words else ():
        code.stage = f"reduce by q[{i}]"
        for j in range(count):
            grid.visit(i, j)
    for j in grid.across:
        code.stage = grid.describe(grid.rows, [j])
        for i in grid.rows:
            grid.visit(i, j)
        grid.close_finished()
    grid.close_complete()
    return columns.closed[count:]


def add_product(words: WordArithmetic, bits: int, strip: int) -> None:
    words.memory.store_words(words.parts["r"], _sum_with_product(words, (1 << bits + strip) - 1))


def divide(words: WordArithmetic, bits: int, strip: int) -> None:
    number = words.load(words.parts["a"]).words
    quotient = divided(words, (1 << bits + strip) - 1, number, strip)
    words.memory.store_words(words.parts["r"], quotient)


def add_and_divide(words: WordArithmetic, strip: int) -> None:
    result = words.parts["r"]
    most = result.below - 1 << strip
    words.memory.store_words(result, divided(words, most, _sum_with_product(words, most), strip))


def copy_digits(words: WordArithmetic, bits: int) -> None:
    words.store(words.parts["r"], words.load(words.parts["a"]))


def add_digits(words: WordArithmetic, bits: int) -> None:
    words.code.stage = "a + b"
    words.store(words.parts["r"], add(words.code, *(words.load(words.parts[x]) for x in "ab")))
