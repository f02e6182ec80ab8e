"""A call's operands as one list of words, which the search changes one at a time."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...model.layout import Packed, Redundant
from ...model.limits import counts_to_test
from ...model.signatures import Argument
from ...proof.kernel.polynomial import Word, atoms_in
from ...proof.machine.execution import Execution
from ...proof.machine.wrapped import Wrapped

Words = list[int]


@dataclass(frozen=True)
class _Number:
    """One lane of one part of an argument. Its digits are a slice of the words."""

    argument: Argument
    part: str
    lane: int
    digits: slice
    bits: int
    allowed: range

    def value(self, words: Words) -> int:
        return Redundant.of(words[self.digits], self.bits)


class Operands:
    def __init__(self, run: Execution) -> None:
        """Fill the run's input buffers with atoms."""
        self._run, self.contract, self.layout = run, run.kernel.contract, run.manifest.layout
        self._numbers: list[_Number] = []
        # Each word has a range and belongs to a number. Each input atom has a place among them.
        self.ranges: list[tuple[int, int]] = []
        self._owners: list[_Number] = []
        self.places: dict[int, int] = {}
        for argument in self.contract.inputs:
            for part in argument.parts:
                for lane in range(1 if argument.kind == "word" else self.layout.lanes):
                    self._add_number(argument, part, lane)

    def _add_number(self, argument: Argument, part: str, lane: int) -> None:
        layout, bound, first = self.layout, self.contract.bound(argument), len(self.ranges)
        in_limbs = layout.in_limbs(argument)
        if argument.is_count:
            self._add_word(0, *[counts_to_test(self.contract)[0][argument.name]] * 2)
        elif argument.kind == "word":
            self._add_word(self._run.words[argument.name], 0, bound - 1)
        else:
            start = argument.parts.index(part) * layout.part_bytes(argument)
            ranges = layout.limb_ranges(argument, bound) if in_limbs else []
            for index, (offset, size) in enumerate(layout.spans(argument, lane)):
                unsigned = 0, min(bound - 1 >> layout.word_bits * index, 256**size - 1)
                least, most = ranges[index] if in_limbs else unsigned
                word: Word = self._run.atoms.new("input", least, most) if most else 0
                cell = Wrapped(word) if least else word
                self._run.regions[argument.name].cells[start + offset] = size, cell
                self._add_word(word, least, most)
        digits, allowed = (
            slice(first, len(self.ranges)),
            range(layout.least(argument, bound), bound),
        )
        bits = layout.limb_bits if in_limbs else layout.word_bits
        self._numbers.append(_Number(argument, part, lane, digits, bits, allowed))
        self._owners += [self._numbers[-1]] * (len(self.ranges) - first)

    def _add_word(self, word: Word, least: int, most: int) -> None:
        self.places |= dict.fromkeys(atoms_in(word), len(self.ranges))
        self.ranges.append((least, most))

    def words_of(self, values: Mapping[str, int]) -> Words:
        layout, words = self.layout, list[int]()
        for number in self._numbers:
            argument, value = number.argument, values[number.part]
            if argument.kind == "word":
                words.append(self.ranges[len(words)][0] if argument.is_count else value)
                continue
            data, signed = (
                layout.encode(argument, value),
                layout.signed and layout.in_limbs(argument),
            )
            for at, size in layout.spans(argument, number.lane):
                words.append(int.from_bytes(data[at : at + size], "little", signed=signed))
        return words

    def values_of(self, words: Words) -> dict[str, int]:
        lanes: dict[str, list[int]] = {}
        for number in self._numbers:
            value = number.value(words)
            lanes.setdefault(number.part, []).append(
                value if self.layout.in_limbs(number.argument) else int(value)
            )
        return {part: Packed.of(each) for part, each in lanes.items()}

    def changed(self, words: Words, place: int, word: int) -> Words | None:
        """Change one word, or return None if that takes an operand out of its range."""
        (least, most), number = self.ranges[place], self._owners[place]
        result = [*words[:place], word, *words[place + 1 :]]
        return (
            result
            if least <= word <= most and int(number.value(result)) in number.allowed
            else None
        )
