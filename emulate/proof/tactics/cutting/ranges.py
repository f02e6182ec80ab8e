"""Guess the range of a number from its samples. The tightest that can be proved serves best."""

from collections.abc import Iterator, Sequence

from ....model.layout import Layout
from ...contracts.pieces import Held, Piece, Span, cases_of
from ...kernel.polynomial import Word, weighted
from ...machine.atoms import Atoms
from .trials import Trial

_MOST_GUESSES = 4
_NEAR_BITS = 8


def _largest_limbs(
    atoms: Atoms, trial: Trial, words: Sequence[Word], sources: Sequence[Held], bits: int
) -> tuple[int, ...]:
    """Intervals show the range of a limb, unless it is the part of a sum that does not wrap."""
    if bits == atoms.word_bits:
        return (atoms.word_max,) * len(words)
    mosts = [0] * len(words)
    for case in cases_of(sources):
        piece = Piece(atoms, sources, case)
        ends = (piece.atoms.interval(each)[1] for each in piece.excerpt.copies(words))
        mosts = list(map(max, mosts, ends))
    seen = (max(max(each.of(word)) for each in trial.samples.values()) for word in words)
    roomy = ((2 << max(bits, each.bit_length())) - 1 for each in seen)
    return tuple(map(min, mosts, roomy))


def _bounds(layout: Layout, largest: int, is_at_a_corner: bool) -> Iterator[int]:
    p = layout.p
    yield from (p, p + (p >> _NEAR_BITS), 2 * p, p << layout.limbs * layout.limb_bits)
    yield from (1 << max(p, largest).bit_length() + more for more in (1, 2))
    if (power := 1 << max(p, largest).bit_length()) - p > p >> _NEAR_BITS:
        yield power
    # A sum or a product that is not reduced is largest at the ends of its operands' ranges.
    if is_at_a_corner and largest >= p:
        yield largest + 1 if largest % p == 0 else largest + p - largest % p


def spans(
    atoms: Atoms, trial: Trial, words: tuple[Word, ...], sources: Sequence[Held], layout: Layout
) -> list[Span]:
    """The last is all that the words can hold."""
    bits = layout.limb_bits
    mosts = _largest_limbs(atoms, trial, words, sources, bits)
    capacity = 1 + sum(most << bits * at for at, most in enumerate(mosts))
    values = [each.of(weighted(words, bits)) for each in trial.samples.values()]
    largest = max(map(max, values))
    is_at_a_corner = any(each[at] == largest for each in values for at in trial.corners)
    bounds = {x for x in _bounds(layout, largest, is_at_a_corner) if largest < x < capacity}
    tried = [*sorted(bounds)[:_MOST_GUESSES], capacity]
    return [Span(words, bits, below, mosts) for below in tried]
