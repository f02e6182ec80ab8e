"""Write the text of a function whose results are sums of small multiples of its inputs.

That covers multiples, shifts by a fixed count, products by 1 + i, and with a condition, any move,
swap or negation. Calls on zeros with a single 1 among them give the factors.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ..model.layout import Layout
from ..model.manifest import Kernel
from ..run.runner import Call
from .meanings import Meaning, Terms
from .probe import Subject
from .signatures import conventions, terms_for
from .trials import Guess, Trials

_NAME = "linear"
_LETTERS = "abcdefgh"
_MOST_ELEMENTS = 24
_MOST_FACTOR_BITS = 32
_MOST_HALVINGS = 16
# For each result, a factor for each input, and then a constant.
_Rows = list[list[Fraction]]


def _small(residue: int, p: int) -> Fraction | None:
    """The small number, perhaps over a power of 2, that has this residue."""
    limit = 1 << min(_MOST_FACTOR_BITS, p.bit_length() // 2)
    for halvings in range(_MOST_HALVINGS):
        numerator = ((residue << halvings) + p // 2) % p - p // 2
        if abs(numerator) < limit:
            return Fraction(numerator, 1 << halvings)
    return None


def _rows(kernel: Kernel, trials: Trials, word: int) -> _Rows | None:
    """With that word as the condition. None if any factor is not small."""
    contract, layout = kernel.contract, kernel.contract.layout
    parts = [part for each in contract.inputs if not each.is_condition for part in each.parts]
    zeros = dict.fromkeys(parts, 0) | {x.name: word for x in contract.inputs if x.is_condition}
    at_zero = trials.outcome(kernel, Call(zeros, contract.separate))
    if not at_zero:
        return None
    columns = []
    for part in parts:
        if not (at_one := trials.outcome(kernel, Call(zeros | {part: 1}, contract.separate))):
            return None
        columns.append([at_one.values[name] - x for name, x in at_zero.values.items()])
    columns.append([x * layout.radix_inverse for x in at_zero.values.values()])
    rows: _Rows = []
    for residues in zip(*columns, strict=True):
        factors = [factor for x in residues if (factor := _small(x, layout.p)) is not None]
        if len(factors) < len(residues):
            return None
        rows.append(factors)
    return rows


def _sum(factors: Sequence[Fraction], names: Sequence[str]) -> str:
    terms = []
    for factor, name in zip(factors, (*names, "Fp(1)"), strict=True):
        times = f"{abs(factor.numerator)} * " if abs(factor.numerator) != 1 else ""
        over = f" / {factor.denominator}" if factor.denominator > 1 else ""
        terms += [f"{'-' if factor < 0 else '+'} {times}{name}{over}"] if factor else []
    text = " ".join(terms).removeprefix("+ ")
    return "-" + text[2:] if text.startswith("- ") else text or "Fp(0)"


def _meaning(inputs: Sequence[int], outputs: Sequence[int], cases: Sequence[_Rows]) -> Meaning:
    """The sizes are in elements. With two cases, the first is for a clear bit."""
    named = list(zip(_LETTERS, inputs, strict=False))
    parameters = [f"{name}: Fp" + (f"[{size}]" if size > 1 else "") for name, size in named]
    parameters += ["bit: Bit"] if cases[1:] else []
    names = [f"{x}[{index}]" if size > 1 else x for x, size in named for index in range(size)]
    results = []
    for at, size in enumerate(outputs):
        start = sum(outputs[:at])
        sums = (", ".join(_sum(row, names) for row in rows[start:][:size]) for rows in cases)
        each = [f"[{text}]" if size > 1 else text for text in sums]
        results.append(f"select(bit, {each[1]}, {each[0]})" if cases[1:] else each[0])
    text = f"def {_NAME}({', '.join(parameters)}):\n    return {', '.join(results)}"
    return Meaning(_NAME, text, is_linear=True)


def _is_a_factor(cases: Sequence[_Rows], at_two: _Rows | None) -> bool:
    """Whether the word that was taken for a condition just multiplies."""
    pairs = (zip(*rows, strict=True) for rows in zip(*cases, strict=True))
    return at_two == [[2 * one - zero for zero, one in row] for row in pairs]


def _solved(blank: Guess, sizes: tuple[list[int], list[int]], trials: Trials) -> Meaning | None:
    kernel = blank.kernel()
    words = (0, 1) if any(each.is_condition for each in kernel.contract.inputs) else (0,)
    cases = [rows for word in words if (rows := _rows(kernel, trials, word))]
    if len(cases) < len(words):
        return None
    # With p in place of an operand, any product would pass for 0.
    columns = list(zip(*(row for rows in cases for row in rows), strict=True))
    if not all(map(any, columns[:-1])):
        return None
    if cases[1:] and _is_a_factor(cases, _rows(kernel, trials, 2)):
        return None
    return _meaning(*sizes, cases)


def _guesses(subject: Subject, layout: Layout, prime_at: int | None, trials: Trials) -> list[Guess]:
    shape = subject.shape
    unit = layout.element_bytes
    read = {at: -(-x.read // unit) for at, x in enumerate(shape.uses) if x.read and at != prime_at}
    written = {at: x.written // unit for at, x in enumerate(shape.uses) if x.written}
    sizes = list(read.values()), list(written.values())
    is_whole = written and not any(each.written % unit for each in shape.uses)
    # What a function makes of p alone says nothing about it.
    if not is_whole or (prime_at is not None and not read):
        return []
    if max(map(sum, sizes)) > _MOST_ELEMENTS or len(shape.steering) > 1:
        return []
    zeros = [[Fraction(0)] * (sum(sizes[0]) + 1)] * sum(sizes[1])
    blank = _meaning(*sizes, [zeros] * (1 + len(shape.steering)))
    if not (operation := blank.operation(layout)):
        return []
    places = dict(zip(operation.arguments, (*written, *read, *shape.steering), strict=True))
    terms: Terms | None = terms_for(places, shape, layout)
    if not terms:
        return []
    guesses = [Guess(subject, blank, layout, each) for each in conventions(terms, operation)]
    # The last convention asks the most of a caller, so any such code works under it.
    meaning = _solved(guesses[-1], sizes, trials) if guesses[-1].is_valid else None
    return [replace(guess, meaning=meaning) for guess in guesses] if meaning else []


def linear_guesses(subject: Subject, layout: Layout, trials: Trials) -> Iterator[Guess]:
    """They are yet to be tested. Any input of one element may be the prime instead."""
    uses = enumerate(subject.shape.uses)
    primes = [at for at, use in uses if use.read == layout.element_bytes and not use.written]
    for prime_at in (None, *reversed(primes)):
        yield from _guesses(subject, layout, prime_at, trials)
