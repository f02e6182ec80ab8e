"""The kernels of an inversion by divsteps."""

from collections.abc import Sequence

from emulate.model.divsteps import JACOBI_BITS, ROWS

from ...algebra.field import split_words
from ...algebra.gcd import RUNS
from ...ir.program import Value
from ...tuning.choices import Choices
from .arithmetic import WordArithmetic
from .code import WordCode
from .columns import Columns
from .multipliers import Multiplier
from .numbers import Chain, Number, add, bits_from, constant, low_bits
from .products import without_low_word

Matrix = list[list[Value]]


def _plus(code: WordCode, x: Value, number: int) -> Value:
    name = "sub" if number < 0 else "add"
    return code.compute(name, x, code.constant(abs(number)))


def _sign_mask(code: WordCode, x: Value) -> Value:
    return code.shifted(x, "asr", code.word_bits - 1)


def _dot(code: WordCode, row: Sequence[Value], column: Sequence[Value]) -> Value:
    return code.compute("mla", row[1], column[1], code.compute("mul", row[0], column[0]))


def _is_below(code: WordCode, matrix: Matrix) -> Value:
    """Whether the first row is in the lower half-plane."""
    (u, v), _ = matrix
    return code.shifted(code.compute("add", v, _sign_mask(code, u)), "lsr", code.word_bits - 1)


def _rounded_up(code: WordCode, x: Value, is_even: Value) -> Value:
    """The next number that has the parity."""
    pairs = code.shifted(code.compute("add", x, is_even), "lsr", 1)
    return code.compute("sub", _plus(code, code.shifted(pairs, "lsl", 1), 1), is_even)


def _run(
    code: Multiplier, count: int, ahead: int, zeta: Value, pair: Sequence[Value]
) -> tuple[Value, Matrix, Sequence[Value]]:
    """Each word holds the low bits of f or g, and above them its row of the matrix, negated."""
    form, width, word = code.unit.divstep, count + ahead, code.word_bits
    assert form
    middle, top = width + 1, width + count + 2
    code.stage, packed = f"{count} divsteps on packed words", []
    for x, start, doubles in zip(pair, (middle, top), (0, form.doubles_g), strict=True):
        low = code.compute("and", x, code.constant((1 << width) - 1))
        low = code.shifted(low, "lsl", 1) if doubles else low
        packed.append(
            code.compute("orr", low, code.constant((1 << word) - (1 << start + count + doubles)))
        )
    scratch = *[code.zero] * (form.scratch - 1), code.constant(form.constant & code.word_max)
    ins = (zeta, *packed, *scratch, *[code.zero] * ahead)
    zeta, *outs = (code.program.new_word() for _ in ins)
    op = code.emit("divsteps", (zeta, *outs), ins)
    op.updates, op.immediate = len(ins), count
    code.stage, matrix = "unpack their matrix", []
    for x, doubles in zip(outs, (0, form.doubles_g), strict=False):
        # Taken from this, the two lower fields are positive, and the top one is v.
        bias = (1 << width) + ((1 << count) - 1 << middle)
        x = code.compute("sub", code.constant(bias << doubles), x)
        field = code.shifted(x, "lsr", middle + doubles)
        field = code.compute("and", field, code.constant((2 << count) - 1))
        matrix.append([_plus(code, field, 1 - (1 << count)), code.shifted(x, "asr", top + doubles)])
    return zeta, matrix, outs[2 + form.scratch :]


def _turns_of(code: WordCode, sums: Sequence[Value], matrix: Matrix) -> Value:
    (x, y), total = sums, _is_below(code, matrix)
    for word, at in ((x, 1), (x, code.word_bits - 1), (y, 1), (y, 2)):
        total = code.compute("add", total, code.shifted(code.shifted(word, "lsr", at), "lsl", 1))
    return total


def _batch(words: WordArithmetic, steps: int, ahead: int) -> None:
    code, parts, matrix, turns = words.code, words.parts, Matrix(), words.code.zero
    zeta, *pair = (words.memory.words(parts[name])[0] for name in "zab")
    for count in ((steps + index) // RUNS for index in reversed(range(RUNS))):
        zeta, own, sums = _run(code, count, ahead, zeta, pair)
        code.stage = "the next low words, and the product of the matrices"
        pair = [code.shifted(_dot(code, row, pair), "lsr", count) for row in own]
        is_first = not matrix
        matrix = (
            own
            if is_first
            else [[_dot(code, row, x) for x in zip(*matrix, strict=True)] for row in own]
        )
        if ahead:
            code.stage = "count the turns"
            turns = code.compute("add", turns, _turns_of(code, sums, own))
            is_above = code.compute("sub", code.constant(1), _is_below(code, matrix))
            turns = turns if is_first else _rounded_up(code, turns, is_above)
    code.stage, results = "magnitudes and signs", dict[str, Value]()
    for names, row in zip(ROWS, matrix, strict=True):
        masks = [_sign_mask(code, x) for x in row]
        sizes = [
            code.compute("sub", code.compute("eor", x, m), m)
            for x, m in zip(row, masks, strict=True)
        ]
        results |= zip(
            names, (*sizes, *(code.shifted(x, "lsr", code.word_bits - 1) for x in row)), strict=True
        )
    results["zeta"] = zeta
    if ahead:
        results["turns"] = code.compute("and", turns, code.constant(3))
    for name, value in results.items():
        words.memory.store_words(parts[f"r.{name}"], [value])


def divsteps(words: WordArithmetic, steps: int) -> None:
    _batch(words, steps, 0)


def jacobi_steps(words: WordArithmetic, steps: int) -> None:
    _batch(words, steps, JACOBI_BITS)


def _flipped(code: WordCode, x: Number, bit: Value) -> list[Value]:
    """x, or else its most less x. The top word is a factor of its own size."""
    mask, top = code.mask_of(bit), code.limits[x.words[-1]]
    short = bit if top == 1 else code.compute("and", mask, code.constant(top))
    masks = [*[mask] * (len(x.words) - 1), mask if top == code.word_max else short]
    pairs = zip(x.words, masks, strict=True)
    return [code.compute("eor", word, m, limit=code.limits[word]) for word, m in pairs]


def _row(words: WordArithmetic) -> list[Value]:
    return [words.memory.words(words.parts[f"m.{name}"])[0] for name in ROWS[0]]


def _shortfall(words: WordArithmetic) -> Value:
    """A negative factor's operand is flipped, which leaves it one short. This makes up for it."""
    code, (u, v, u_sign, v_sign) = words.code, _row(words)
    short = code.low_product(u, u_sign), code.low_product(v, v_sign)
    return code.compute("add", *short, limit=sum(code.limits[x] for x in short))


def _combine(
    words: WordArithmetic, columns: Columns, lowest: Value, fix: Value, position: int
) -> None:
    """Add u * a + v * b, the word `lowest`, and the word `fix` at a bit position."""
    code, (*sizes, u_sign, v_sign), (index, shift) = (
        words.code,
        _row(words),
        divmod(position, words.code.word_bits),
    )
    code.stage = "flip each operand whose factor is negative"
    fixes = (
        [code.shifted(fix, "lsl", shift), code.shifted(fix, "lsr", code.word_bits - shift)]
        if shift
        else [fix]
    )
    columns.add_word(0, lowest)
    columns.add_words(index, fixes)
    operands = [
        _flipped(code, words.load(words.parts[x]), bit) for x, bit in (("a", u_sign), ("b", v_sign))
    ]
    code.stage = "u * a + v * b"
    cells = [
        (column, word, size)
        for x, size in zip(operands, sizes, strict=True)
        for column, word in enumerate(x)
    ]
    for cell in sorted(cells, key=lambda cell: cell[0] if code.accumulates else 0):
        columns.add_product(*cell)


def transform(words: WordArithmetic, steps: int, bits: int, kept: int) -> None:
    code, (u, v, _, _) = words.code, _row(words)
    code.stage = "what the biases add"
    fix = code.compute("sub", code.compute("sub", code.constant(1 << steps), u), v)
    columns = code.columns((1 << kept + steps) - 1, Choices())
    _combine(words, columns, _shortfall(words), fix, bits - 1)
    total = Number(tuple(columns.close_complete()), (1 << code.word_bits * columns.size) - 1)
    code.stage = f"divide by 2^{steps}"
    starts = range(steps, kept + steps, code.word_bits)
    shifted = Number(
        tuple(bits_from(code, total, at) for at in starts), (1 << code.word_bits * len(starts)) - 1
    )
    words.memory.store_words(words.parts["r"], low_bits(code, shifted, kept).words)


def transform_cofactor(words: WordArithmetic, steps: int, bits: int) -> None:
    code, field, (u, v, _, _) = words.code, words.field, _row(words)
    code.stage = "what the biases add"
    short = _shortfall(words)
    used = code.compute("add", code.compute("add", u, v), code.shifted(short, "lsl", 1))
    fix = code.compute("sub", code.constant(code.word_max), used)
    columns = code.columns((1 << bits + code.word_bits) - 1, Choices())
    _combine(words, columns, short, fix, bits - 2)
    columns.add_words(0, constant(code, 1 << bits - 2).words)
    code.stage = "add the multiple of p that clears the low word"
    total = columns.close_complete()
    words.memory.store_words(words.parts["r"], without_low_word(code, field, total, len(total) - 1))


def lift(words: WordArithmetic, bits: int) -> None:
    code = words.code
    chain = Chain(
        code, "add", words.load(words.parts["a"]).words, constant(code, 1 << bits - 1).words
    )
    words.memory.store_words(words.parts["r"], chain)


def settle(words: WordArithmetic, bits: int) -> None:
    code, p, parts, bias = words.code, words.p, words.parts, 1 << bits - 2
    code.stage = "flip d if f is -1, and take off its bias"
    above = code.shifted(words.memory.words(parts["b"])[0], "lsr", 1)
    bit, x = code.compute("and", above, code.constant(1), limit=1), words.load(parts["a"])
    flipped, count = Number(tuple(_flipped(code, x, bit)), x.most), words.field.words
    mask, offsets = code.mask_of(bit), []
    choices = (split_words(each % p, code.word_bits, count) for each in (-bias, bias - x.most))
    for usual, other in zip(*choices, strict=True):
        change = code.compute("and", mask, code.constant(usual ^ other))
        offsets.append(code.compute("eor", change, code.constant(usual)))
    words.store(parts["r"], add(code, flipped, Number(tuple(offsets), p - 1)))


def add_turns(words: WordArithmetic, bits: int) -> None:
    code, (a, b, f) = words.code, (words.load(words.parts[name]) for name in "abc")
    code.stage = "f's sign settles the parity"
    total = _rounded_up(code, code.compute("add", *a.words, *b.words), bits_from(code, f, bits - 1))
    words.memory.store_words(words.parts["r"], [code.compute("and", total, code.constant(3))])
    is_true = code.compute("and", code.shifted(_plus(code, total, 3), "lsr", 1), code.constant(1))
    words.memory.return_flag(code.compute("sub", code.zero, is_true))
