"""Guess what multiple of 2^bits a sum drops. Samples judge the guesses, and bounds prove one."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from gmpy2 import mpq

from ..kernel.polynomial import Monomial, Word, atoms_in, from_terms, terms_of
from .bounds import Bounds
from .samples import Samples, Values

_DOUBTFUL_SELECTORS, _SPARE_SAMPLES = 8, 4


def guesses(
    bounds: Bounds, samples: Samples, value: Word, dropped: Word, unit: int, error: Values
) -> Iterator[Word]:
    """Yield words that `dropped - error` may equal, but for a constant. The likeliest are first."""
    yield from _products_of_selectors(bounds, dropped)
    yield 0
    yield from_terms({m: (c + unit // 2) // unit for m, c in terms_of(value).items()})
    weights = _selector_weights(bounds, dropped)
    nearest = {m: int((2 * c + 1) // 2) for m, c in weights.items()}
    doubtful = sorted((m for m in weights if weights[m] != nearest[m]), key=max, reverse=True)
    for count in range(3):
        for changed in combinations(doubtful[:_DOUBTFUL_SELECTORS], count):
            other_side = {m: nearest[m] + (1 if weights[m] > nearest[m] else -1) for m in changed}
            yield from_terms(nearest | other_side)
    wanted = [x - y for x, y in zip(samples.of(dropped), error, strict=True)]
    above = [(atom,) for atom in _words_above(bounds, value)]
    # The samples may not tell an estimated quotient, or the top word that it reads, from a carry.
    quotient = [(atom,) for atom in bounds.survey.estimate(max(atoms_in(value), default=0))[:1]]
    estimate = quotient and [*quotient, *(m for m in above if not bounds.survey.is_small(m[0]))]
    for first in ([], estimate) if estimate else ([],):
        near = dict.fromkeys([*first, *filter(None, terms_of(value)), *above, *weights])
        options = [m for m in near if max(m) not in atoms_in(dropped)]
        if fit := _fitted(samples, options[: samples.count - _SPARE_SAMPLES], wanted):
            yield fit


def _selector_weights(bounds: Bounds, dropped: Word) -> dict[Monomial, Any]:
    """With its carries eliminated, the dropped word shows how much each selector adds to it."""
    selectors = bounds.selectors - set(atoms_in(dropped))
    if not selectors or not all(map(bounds.survey.is_small, atoms_in(dropped))):
        return {}
    form = bounds.budget.attempt(lambda: bounds.local_form(dropped)) or {}
    return {m: c for m, c in form.items() if m and selectors.issuperset(m)}


def _products_of_selectors(bounds: Bounds, dropped: Word) -> Iterator[Word]:
    """A product of two sums may leave out the product of their carries, which is seldom 1."""
    if len(bounds.selectors) > 1 and len(terms_of(dropped)) > 2:
        form = bounds.budget.attempt(lambda: bounds.expanded_form(dropped)) or {}
        pairs = {m: c for m, c in form.items() if len(m) == 2 and bounds.selectors.issuperset(m)}
        if guess := from_terms({m: int(c) for m, c in pairs.items() if c.denominator == 1}):
            yield guess


def _words_above(bounds: Bounds, value: Word) -> list[int]:
    """A sum that is cut short leaves out the high words of its addends. It also leaves out the
    words that an estimated quotient reads, and then cancels."""
    atoms, used, found = bounds.survey.atoms, bounds.survey.used, list[int]()
    for index in atoms_in(value):
        while atoms[index].kind == "low" and index + 1 in used:
            found.append(index + 1)
            index = max(atoms_in(atoms[index].operands[0]))
    waiting = [m[0] for m, c in terms_of(value).items() if len(m) == 1 and abs(c) > 1]
    quotients, seen = set(waiting), set(waiting)
    while waiting:
        atom = atoms[index := waiting.pop()]
        if atom.operands and (index in quotients or atom.bits < atoms.word_bits):
            new = [each for each in atoms_in(atom.operands[0]) if each not in seen]
            waiting += new
            seen.update(new)
        found += [] if index in quotients else [index]
    return found


def _fitted(samples: Samples, options: Sequence[Monomial], wanted: Values) -> Word | None:
    """A sum of whole multiples of the options that gives the wanted values, but for a constant."""
    basis: list[tuple[int, list[Any], dict[Monomial, Any]]] = []

    def reduced(values: Values, parts: dict[Monomial, Any]) -> list[Any]:
        row: list[Any] = [value - values[0] for value in values]
        for pivot, other, other_parts in basis:
            if factor := mpq(row[pivot]) / other[pivot]:
                row = [x - factor * y for x, y in zip(row, other, strict=True)]
                parts |= {m: parts.get(m, 0) - factor * c for m, c in other_parts.items()}
        return row

    for monomial in options:
        parts = {monomial: 1}
        row = reduced(samples.of(from_terms(parts)), parts)
        if any(row):
            basis.append((next(i for i, x in enumerate(row) if x), row, parts))
    found: dict[Monomial, Any] = {}
    if any(reduced(wanted, found)) or any(c.denominator != 1 for c in found.values()):
        return None
    return from_terms({m: -int(c) for m, c in found.items()})
