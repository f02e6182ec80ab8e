"""Arithmetic on words that every instruction set has. `bits` is the width of the operation."""

from ..proof.kernel.polynomial import Word, weighted
from ..proof.machine.state import State


def ones(bits: int) -> int:
    return (1 << bits) - 1


def field(s: State, word: Word, start: int, width: int) -> Word:
    return s.atoms.split(s.atoms.split(word, start)[1] if start else word, width)[0]


def inserted(s: State, word: Word, piece: Word, start: int, width: int, bits: int) -> Word:
    """Replace a field of the word by a piece that fits it."""
    kept = s.bitwise.apply("and", word, ones(bits) ^ ones(width) << start)
    return kept + piece * (1 << start)


def sign_extended(s: State, word: Word, width: int, bits: int) -> Word:
    return word + s.bit(word, width - 1) * (ones(bits) - ones(width))


def bytes_reversed(s: State, word: Word, bits: int) -> Word:
    found = []
    for _ in range(bits // 8):
        byte, word = s.atoms.split(word, 8)
        found.append(byte)
    return weighted(found[::-1], 8)


def leading_zeros(s: State, word: Word, bits: int) -> Word:
    """Compilers test for zero by the count's top bit, so that bit is kept apart from the rest."""
    s.atoms.require_data(word)
    is_zero = 1 - s.nonzero(word)
    reached = sum(s.atoms.at_least(word, 1 << position) for position in range(1, bits))
    rest = s.atoms.named((bits - 1) * (1 - is_zero) - reached, 0, bits - 1)
    return s.atoms.packed(rest, is_zero, bits.bit_length() - 1)


def _known_within(s: State, word: Word, least: int, most: int) -> Word:
    low, high = s.atoms.interval(word)
    return word if least <= low and high <= most else s.atoms.named(word, least, most)


def signed_value(s: State, word: Word, bits: int) -> Word:
    half = 1 << bits - 1
    return _known_within(s, word - s.bit(word, bits - 1) * (1 << bits), -half, half - 1)


def product(s: State, x: Word, y: Word, bits: int) -> tuple[Word, Word]:
    """Return the low and the high half. Every product of the same factors has the same halves."""
    s.atoms.require_data(x)
    s.atoms.require_data(y)
    return s.atoms.split(s.atoms.multiply(x, y), bits, shared=True)


def signed_product(s: State, x: Word, y: Word, bits: int) -> tuple[Word, Word]:
    whole = s.atoms.multiply(signed_value(s, x, bits), signed_value(s, y, bits))
    low, high = s.atoms.split_signed(whole, bits)
    return low, s.atoms.split_signed(high, bits)[0]


def product_overflows(s: State, x: Word, y: Word, bits: int) -> Word:
    """Whether the signed product needs more than a word."""
    whole = s.atoms.multiply(signed_value(s, x, bits), signed_value(s, y, bits))
    excess = s.atoms.split_signed(whole + (1 << bits - 1), bits)[1]
    return s.nonzero(s.atoms.split_signed(excess, bits)[0])


def overflow(s: State, x: Word, y: Word, result: Word, carry: Word, bits: int) -> Word:
    """A sum overflows if the sign of its result is not that of the exact sum of signed values."""
    is_negative = _known_within(s, s.bit(x, bits - 1) + s.bit(y, bits - 1) - carry, 0, 1)
    return s.bitwise.apply("xor", s.bit(result, bits - 1), is_negative)
