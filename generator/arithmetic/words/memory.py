"""The parts of a contract as words, whatever their layout in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from emulate.model.layout import Layout

from ...algebra.protocol import Part
from ...ir.program import Place, Shift, Value
from .code import WordCode
from .conversion import from_limbs, packed_words, to_limbs
from .numbers import Number, padded


class WordMemory:
    def __init__(self, code: WordCode, layout: Layout) -> None:
        self.code, self.layout, self._arguments = code, layout, code.program.parameters
        # Which of the packed elements is being worked on, and the flags of those before it.
        self.element, self._flags = 0, list[Value]()

    def word(self, part: Part) -> Value:
        """A 32-bit argument may come with anything above it in its register."""
        code, value = self.code, self._arguments[part.name]
        most = 256 ** self.layout.part_bytes(part.argument) - 1
        if most == code.word_max:
            return value
        return code.compute("and", value, code.constant(most), limit=most)

    def _places(self, part: Part) -> Iterator[list[Place]]:
        """For each word of the part, the accesses that cover it, widest first."""
        pointer, aligned = self._arguments[part.argument.name], part.argument.kind != "bytes"
        for start, length in self.layout.spans(part.argument, self.element):
            sizes = [piece for piece in (8, 4, 2, 1) if length & piece]
            offsets = accumulate(sizes, initial=part.offset + start)
            yield [Place(pointer, *access, aligned) for access in zip(offsets, sizes, strict=False)]

    def words(self, part: Part) -> list[Value]:
        """As they lie in memory."""
        code, layout, in_limbs = self.code, self.layout, self.layout.in_limbs(part.argument)
        below = 256 ** layout.lane_bytes(part.argument) if in_limbs else part.below
        is_unsigned = in_limbs and not layout.signed
        ranges = layout.limb_ranges(part.argument, part.below) if is_unsigned else []
        code.stage = code.stage or f"load {part.name}"

        def load(index: int, places: list[Place]) -> Value:
            limit = ranges[index][1] if ranges else below - 1 >> code.word_bits * index
            word, *rest = (code.input(at, min(limit, 256**at.size - 1)) for at in places)
            for place, piece in zip(places[1:], rest, strict=True):
                shift = Shift("lsl", 8 * (place.offset - places[0].offset))
                word = code.compute("add", word, piece, shift=shift, limit=limit)
            return word

        return [load(*each) for each in enumerate(self._places(part))]

    def number(self, part: Part) -> Number:
        """From signed limbs it is only the same modulo p, and may be larger."""
        code, layout = self.code, self.layout
        if not layout.in_limbs(part.argument):
            return Number.of(code, self.words(part), part.below - 1, part.name)
        code.stage = f"{part.name} from limbs to words"
        limbs = self.words(part)[: layout.limbs]
        if layout.signed:
            ranges = layout.limb_ranges(part.argument, part.below)[: layout.limbs]
            number = from_limbs(code, layout, limbs, ranges, part.below)
            return replace(number, name=part.name)
        words = packed_words(code, layout.limb_bits, limbs)
        return Number.of(code, words, part.below - 1, part.name)

    def store_words(self, part: Part, words: Iterable[Value]) -> None:
        for places, word in zip(self._places(part), padded(self.code, words), strict=False):
            for place in places:
                self.code.program.store(word, place)
                if place is not places[-1]:
                    word = self.code.shifted(word, "lsr", 8 * place.size)

    def store_number(self, part: Part, x: Number) -> None:
        if self.layout.in_limbs(part.argument):
            self.code.stage = f"{part.name} from words to limbs"
            self.store_words(part, to_limbs(self.code, self.layout, x))
        else:
            self.store_words(part, x.words)

    def reverse(self, target: Part, source: Part) -> None:
        """Any bytes that are left over from whole words go one by one."""
        code, size, done = self.code, self.layout.lane_bytes(source.argument), 0
        start, word = self.element * size, code.program.word_bytes
        while done < size:
            step = word if size - done >= word else 1
            there = Place(self._arguments[source.name], start + size - done - step, step, False)
            value = code.input(there, 256**step - 1)
            here = Place(self._arguments[target.name], start + done, step, False)
            code.program.store(code.compute("rev", value) if step > 1 else code.copy(value), here)
            done += step

    def return_flag(self, mask: Value) -> None:
        """Where elements are packed, each gives one bit of what is returned."""
        code, count, own = self.code, self.layout.lanes, 1 << self.element
        if count > 1:
            bit = code.compute("and", mask, code.constant(own), limit=own)
            self._flags = [code.compute("add", *self._flags, bit) if self._flags else bit]
        if self.element == count - 1:
            code.emit("return", (), (self._flags[0] if self._flags else mask,))
