"""AND, OR and XOR, as arithmetic wherever masks, constants or disjoint bits allow."""

import re
from typing import Literal

from ..kernel.polynomial import Word, from_terms, terms_of
from .atoms import Atoms

Operator = Literal["and", "or", "xor"]


class Bitwise:
    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        # For each word that a bit selects from two values, this holds the bit and both values.
        self._selections: dict[Word, tuple[Word, Word, Word]] = {}
        self._ands: dict[frozenset[Word], Word] = {}

    def select(self, bit: Word, if_clear: Word, if_set: Word) -> Word:
        atoms = self.atoms
        if isinstance(bit, int) or if_clear == if_set:
            return if_set if bit else if_clear
        for word in (bit, if_clear, if_set):
            atoms.require_data(word)
        plain = atoms.as_bit_function(bit)
        if plain and plain[1]:
            bit, if_clear, if_set = plain[0], if_set, if_clear
        if masks := self._as_masks(if_clear, if_set):
            low, step, *bits = masks
            return low + step * self.select(bit, *bits)
        result = if_clear + bit * (if_set - if_clear)
        if not (plain and isinstance(if_clear, int) and isinstance(if_set, int)):
            ends = (*atoms.interval(if_clear), *atoms.interval(if_set))
            result = atoms.named(result, min(ends), max(ends))
            # A choice between two words may end a piece, and the next must not look behind it.
            if not atoms.names_words or isinstance(if_clear, int) or isinstance(if_set, int):
                self._selections[result] = bit, if_clear, if_set
        return result

    def _as_masks(self, x: Word, y: Word) -> tuple[int, int, Word, Word] | None:
        """If both take just the same two values, return the lower, the gap, and a bit for each."""
        choices = [self.atoms.as_bit_function(word) for word in (x, y)]
        ends = {end for choice in choices if choice for end in choice[1:]}
        ends |= {word for word in (x, y) if isinstance(word, int)}
        is_known = all(c or isinstance(w, int) for c, w in zip(choices, (x, y), strict=True))
        if not (is_known and any(choices)) or len(ends) != 2 or ends == {0, 1}:
            return None
        low = min(ends)
        step = max(ends) - min(ends)
        one, other = (
            from_terms({m: c // step for m, c in terms_of(word - low).items()}) for word in (x, y)
        )
        return low, step, one, other

    def apply(self, operator: Operator, x: Word, y: Word) -> Word:
        if x == y:
            return 0 if operator == "xor" else x
        if isinstance(x, int):
            x, y = y, x
        if isinstance(x, int) and isinstance(y, int):
            return {"and": x & y, "or": x | y, "xor": x ^ y}[operator]
        self.atoms.require_data(x)
        self.atoms.require_data(y)
        if self.atoms.is_vague and self.atoms.is_secret(x):
            return self.atoms.new("input", 0, self.atoms.word_max)
        result = self._cancelled(x, y) if operator == "xor" else None
        if result is None:
            result = self._by_cases(operator, x, y)
        if result is None:
            result = self._by_arithmetic(operator, x, y)
        if operator != "and" and result not in (x, y):
            (self.atoms.ors if operator == "or" else self.atoms.xors).setdefault(result, (x, y))
        return result

    def _cancelled(self, x: Word, y: Word) -> Word | None:
        for mixed, known in ((x, y), (y, x)):
            pair = self.atoms.xors.get(mixed, ())
            if known in pair:
                return pair[1 - pair.index(known)]
        return None

    def _by_cases(self, operator: Operator, x: Word, y: Word) -> Word | None:
        # A field of a selection is a field of that word, as it is for a shift.
        selections = {} if isinstance(y, int) else self._selections
        cases = [self.atoms.as_bit_function(word) or selections.get(word) for word in (x, y)]
        bit = next((case[0] for case in cases if case), None)
        if bit is None:
            return None
        xs, ys = (
            case[1:] if case and case[0] == bit else (word, word)
            for case, word in zip(cases, (x, y), strict=True)
        )
        return self.select(bit, *(self.apply(operator, *pair) for pair in zip(xs, ys, strict=True)))

    def _by_arithmetic(self, operator: Operator, x: Word, y: Word) -> Word:
        atoms = self.atoms
        both = self._and(x, y)
        if operator == "and":
            return both
        result = x + y - both * (2 if operator == "xor" else 1)
        (x_least, x_most), (y_least, y_most) = atoms.interval(x), atoms.interval(y)
        top = (1 << max(x_most, y_most).bit_length()) - 1
        are_unequal = x_most < y_least or y_most < x_least
        floor = int(are_unequal) if operator == "xor" else max(x_least, y_least, 0)
        least, most = atoms.interval(result)
        if least >= min(floor, 1) and most <= top:
            return result
        return atoms.named(result, min(floor, 1), top)

    def _and(self, x: Word, y: Word) -> Word:
        atoms = self.atoms
        if isinstance(y, int):
            fields: Word = 0
            for run in re.finditer("1+", f"{y:b}"[::-1]):
                above = atoms.split(x, run.start())[1] if run.start() else x
                fields = fields + atoms.split(above, len(run[0]))[0] * (1 << run.start())
            return fields
        mosts = [atoms.interval(word)[1] for word in (x, y)]
        for word, other_most in zip((y, x), mosts, strict=True):
            if all(
                value % (1 << other_most.bit_length()) == 0 for value in terms_of(word).values()
            ):
                return 0
        key = frozenset((x, y))
        if key not in self._ands:
            self._ands[key] = atoms.new("and", 0, min(mosts), x, y)
        return self._ands[key]
