"""Numbers in a residue number system: one word for each of several small moduli."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import gcd, prod

from ..errors import BadInput

_MOST_WORDS = 64
_WORD_BYTES = 8


@dataclass(frozen=True)
class Rns:
    """A number x, which may be negative, stands for x / radix modulo p. Each of its words is
    congruent to x times that word's scale. A word whose modulus is 1 is always 0."""

    moduli: tuple[int, ...]
    scales: tuple[int, ...]
    radix: int
    # The bounds on the magnitude of every number, and on every word.
    below: int
    word_below: int

    # As for limbs: the bytes in a word, and from the start of one to that of the next.
    size = stride = _WORD_BYTES

    @property
    def count(self) -> int:
        return len(self.moduli)

    @cached_property
    def product(self) -> int:
        return prod(self.moduli)

    @cached_property
    def _weights(self) -> list[int]:
        others = [self.product // modulus for modulus in self.moduli]
        triples = zip(others, self.scales, self.moduli, strict=True)
        return [other * pow(other * scale, -1, modulus) for other, scale, modulus in triples]

    @property
    def word_ranges(self) -> list[tuple[int, int]]:
        return [(0, self.word_below - 1 if modulus > 1 else 0) for modulus in self.moduli]

    def words_of(self, number: int) -> list[int]:
        pairs = zip(self.scales, self.moduli, strict=True)
        return [number * scale % modulus for scale, modulus in pairs]

    def number_in(self, words: Sequence[int]) -> int:
        """The one that is nearest to 0."""
        half = self.product // 2
        return (sum(map(int.__mul__, words, self._weights)) + half) % self.product - half

    def require_sound(self, p: int) -> None:
        if not 0 < self.count <= _MOST_WORDS or len(self.scales) != self.count:
            raise BadInput(f"it needs from 1 to {_MOST_WORDS} moduli, and a scale for each")
        if not 1 <= min(self.moduli) <= max(self.moduli) <= self.word_below < 256**_WORD_BYTES:
            raise BadInput("each modulus must be from 1 to 'word_below', which must fit in a word")
        pairs = [*combinations(self.moduli, 2), *zip(self.scales, self.moduli, strict=True)]
        if any(gcd(*pair) > 1 for pair in pairs):
            raise BadInput("a modulus shares a factor with another, or with its scale")
        if self.radix % p == 0:
            raise BadInput("its radix is a multiple of p")
        if not p < self.below <= self.product // 2:
            raise BadInput("'below' must be above p, and at most half the product of the moduli")
