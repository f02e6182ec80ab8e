"""The numbers that a routine hands from call to call, and where in memory each one lies."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ...model.rns import Rns
from ...model.signatures import Argument, Limbs
from ..kernel.polynomial import Word
from ..machine.execution import Execution
from ..machine.memory import Region
from ..machine.wrapped import Cell
from ..outcome import Refuted, Stuck


class NotARoutine(Exception):
    """The kernel handles operand words itself."""


@dataclass(frozen=True, eq=False)
class Number:
    most: int
    # Its value, if that is public: a constant, or a word in the laps of loops.
    constant: Word | None = None
    # If it is cut from other numbers: each of those, its first bit that is taken, and how many are.
    pieces: tuple[tuple["Number", int, int], ...] = ()
    # If the laps pick it: the steps that its position has taken, and the number after each.
    picked: tuple[Word, tuple["Number", ...]] | None = None


class Stored(NamedTuple):
    number: Number
    # Each word, with its size.
    cells: list[tuple[int, Cell]]
    # The argument as which it was written.
    form: Argument


class Storage:
    def __init__(self, run: Execution, may_load_words: bool) -> None:
        """The words of a number can share one atom, which is quicker, as long as none is loaded."""
        self.run, self.layout, self._may_load_words = run, run.manifest.layout, may_load_words
        # A number in memory is found by its first word.
        self.stored: dict[Cell, Stored] = {}
        # For a number in plain words that share an atom: its offset, and whether it is digits.
        self._starts: dict[Cell, tuple[int, bool]] = {}

    def _limbs(self, argument: Argument) -> Limbs | Rns | bool:
        """A number is in limbs of its own, in the manifest's limbs, or in neither."""
        return argument.limbs or self.layout.in_limbs(argument)

    def spans(self, offset: int, argument: Argument) -> list[tuple[int, int]]:
        if argument.limbs:
            return [(offset + at, size) for at, size in self.layout.spans(argument, 0)]
        step, end = self.layout.word_bits // 8, offset + self.layout.part_bytes(argument)
        return [(at, min(step, end - at)) for at in range(offset, end, step)]

    def write(self, region: Region, offset: int, argument: Argument, number: Number) -> None:
        """New atoms stand for the number's words, so that a store over any of them is seen."""
        spans, cells = self.spans(offset, argument), list[tuple[int, Cell]]()
        if any(region.cells.get(at, (0, 0))[0] != length for at, length in spans):
            for at, length in spans:
                self.run.memory.forget(region, at, length)
        for at, length in spans:
            if self._may_load_words or not cells:
                word = self.run.atoms.new("input", 0, 256**length - 1)
            region.cells[at] = length, word
            cells.append((length, word))
        self.stored[cells[0][1]] = Stored(number, cells, argument)
        if not (self._may_load_words or self._limbs(argument) or argument.kind == "bytes"):
            self._starts[cells[0][1]] = offset, argument.kind == "digits"

    def _cut_out(self, offset: int, cells: list[tuple[int, Cell]], argument: Argument) -> Number:
        """Digits may be any run of words, and any number may be made of digits."""
        pieces, most, bits = [], 0, 0
        for (size, word), run in groupby(cells):
            start, is_digits = self._starts.get(word, (None, False))
            if start is None or size != self.run.convention.word_bytes or self._limbs(argument):
                raise NotARoutine
            if argument.kind == "bytes" or not (is_digits or argument.kind == "digits"):
                raise NotARoutine
            whole, length = self.stored[word].number, 8 * size * len(list(run))
            pieces.append((whole, first := 8 * (offset - start) + bits, length))
            most, bits = most + (min(whole.most >> first, (1 << length) - 1) << bits), bits + length
        return Number(most, pieces=tuple(pieces))

    def read(self, region: Region, offset: int, argument: Argument) -> Number:
        spans = self.spans(offset, argument)
        if any(at not in region.cells for at, _ in spans):
            raise Refuted(f"a number in {region.name} is used uninitialised")
        cells = [region.cells[at] for at, _ in spans]
        stored = self.stored.get(cells[0][1])
        is_whole = stored and stored.cells == cells and cells[-1][0] == spans[-1][1]
        if stored and is_whole and self._limbs(stored.form) == self._limbs(argument):
            return stored.number
        if all(isinstance(word, int) for _, word in cells):
            return self._written_out(region, offset, argument)
        return self._cut_out(offset, cells, argument)

    def _written_out(self, region: Region, offset: int, argument: Argument) -> Number:
        """A compiler may turn the copy of a constant into stores of its words."""
        size = self.layout.part_bytes(argument)
        whole = self.run.memory.contents(region, offset, size)
        if self._limbs(argument) or self.layout.lanes > 1 or not isinstance(whole, int):
            raise NotARoutine
        return self._decoded(whole.to_bytes(size, "little"), argument)

    def constant(self, place: int, argument: Argument, index: int) -> Number:
        """The part with that index, of an argument that lies at this place in the image."""
        size, memory = self.layout.part_bytes(argument), self.run.memory
        try:
            # The callee's contract asks for it, though its code may not.
            if argument.kind != "bytes":
                memory.require_aligned_in_image(place, self.run.convention.word_bytes)
        except Refuted as misaligned:
            raise Stuck(f"{misaligned}; put a .p2align before it") from None
        whole = memory.constant(place + self.layout.start(argument, index), size)
        return self._decoded(whole.to_bytes(size, "little"), argument)

    def _decoded(self, data: bytes, argument: Argument) -> Number:
        value = self.layout.decode(argument, data)
        if value < 0 or self.layout.encode(argument, int(value)) != data:
            raise Stuck("it passes a constant whose limbs are not carried")
        return Number(int(value), constant=int(value))
