"""Find the words of a number among some atoms, from its residue on the samples."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from ..samples import Samples, Values

# The atoms of a number, the lowest first.
Digits = tuple[int, ...]
_MOST_WAYS = 8
_MOST_NUMBERS = 3
# So many bits of a low word must match, or too many words would by chance.
_TELLING_BITS = 24
_FEWEST_SPARE_BITS = 8


class Lookup:
    def __init__(
        self, samples: Samples, pool: Sequence[int], p: int, bits: int, count: int
    ) -> None:
        """It looks only at the first `count` samples."""
        self._p = p
        self._bits = bits
        self._ones = (1 << bits) - 1
        self._inverse = pow(p, -1, 1 << bits)
        # A number is its residue plus fewer than this many times p.
        self._most_multiples = 1 << max(bits - _TELLING_BITS, _FEWEST_SPARE_BITS)
        self._values = {atom: samples[atom][:count] for atom in pool}
        self._by_low_bits: dict[Digits, list[int]] = defaultdict(list)
        for atom in reversed(pool):
            self._by_low_bits[self._low_bits(self._values[atom])].append(atom)
        # Over p, the low word is the residue plus a small number, so it sorts next to that.
        self._sorted = sorted((self._over_p(x[0]), atom) for atom, x in self._values.items())
        self._keys = [key for key, _ in self._sorted]

    def _low_bits(self, values: Values) -> Digits:
        return tuple(each & self._ones for each in values)

    def _over_p(self, value: int) -> int:
        return value * self._inverse & self._ones

    def low_words(self, residue: int) -> list[int]:
        """The atoms that the first sample allows as the low word."""
        key = self._over_p(residue)
        start = bisect_left(self._keys, key)
        end = bisect_left(self._keys, key + self._most_multiples, start)
        return [atom for _, atom in self._sorted[start:end]]

    def _less(self, rest: Values, atom: int) -> Values:
        return [x - y >> self._bits for x, y in zip(rest, self._values[atom], strict=False)]

    def _spellings(self, rest: Values, most: int) -> Iterator[Digits]:
        """The latest words come first, since an operation's last words are the ones in use."""
        if not any(rest):
            yield ()
        elif most and min(rest) >= 0:
            tried = set()
            for atom in self._by_low_bits.get(self._low_bits(rest), ()):
                if (values := tuple(self._values[atom])) not in tried:
                    tried.add(values)
                    above = self._spellings(self._less(rest, atom), most - 1)
                    yield from ((atom, *words) for words in above)

    def numbers(self, residues: Values, most_words: int) -> list[Digits]:
        """The shortest come first, and of those the latest."""
        found: list[Digits] = []
        for low in self.low_words(residues[0]):
            pairs = list(zip(residues, self._values[low], strict=False))
            multiples = [self._over_p(word - residue) for residue, word in pairs]
            if max(multiples) < self._most_multiples:
                totals = [x + k * self._p for x, k in zip(residues, multiples, strict=False)]
                above = self._spellings(self._less(totals, low), most_words - 1)
                found += ((low, *words) for words in islice(above, _MOST_WAYS))
        found.sort(key=lambda words: (-len(words), sorted(words, reverse=True)), reverse=True)
        return [words for words in found if len(set(words)) == len(words)][:_MOST_NUMBERS]

    def wide_numbers(self, values: Values, half: int) -> list[Digits]:
        """The low half is that of the values, and the high half is theirs modulo p."""
        shift = self._bits * half
        low = next(self._spellings([each % (1 << shift) for each in values], half), ())
        if len(low) < half:
            return []
        highs = self.numbers([(each >> shift) % self._p for each in values], half)
        return [(*low, *high) for high in highs if set(low).isdisjoint(high)]
