"""Symbolic memory: the argument buffers, the stack and the image's constants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from ...model.image import Image
from ..kernel.polynomial import Polynomial, Word, atoms_in, sum_of_multiples, terms_of
from ..outcome import Refuted, Stuck
from .atoms import Atoms
from .footprint import Footprint
from .pieces import cut
from .wrapped import Cell, plain, source


@dataclass(eq=False)
class Region:
    name: str
    base: Polynomial
    # Offsets from the base: where the region starts, and where reading and writing must end.
    start: int
    readable: int
    writable: int
    aligned: bool = True
    # Each offset maps to a size in bytes and a value.
    cells: dict[int, tuple[int, Cell]] = field(default_factory=dict)
    # The offsets between the parts of a result, which are not to be written.
    gaps: set[int] = field(default_factory=set)
    # In an array whose length is a count, offsets are from the entry that a loop is at.
    origin: Word = 0


class Memory:
    def __init__(self, atoms: Atoms, image: Image, execute_only: bool) -> None:
        self.atoms = atoms
        self.image = image
        self.execute_only = execute_only
        self._regions: dict[Word, Region] = {}
        self._word_bytes = atoms.word_bits // 8
        self.stack_alignment = image.facts.stack_alignment
        self.red_zone = self.return_bytes = self.lowest_stack = 0
        self.stack = self.region("the stack", 0, 0)
        # Where the user's linker will put the code is not known, so its addresses are not data.
        self.image_base = atoms.new("address", 0, atoms.word_max, name="the address of the code")
        # What lies below the stack pointer. It cannot be read: an interrupt may overwrite it.
        self.abandoned: dict[int, Word] = {}
        self._soiled = range(0)
        # By place and size, words outside the buffers and the stack that the code may use.
        self.variables: dict[tuple[int, int], Word] = {}
        self.on_variable: Callable[[Word], None] = lambda word: None
        # Each buffer access: the region, the offset, the size, and whether it writes.
        self.accesses: list[tuple[Region, int, int, bool]] = []
        # Pairs of buffers that a callee could not have taken, had they been the same.
        self.apart: set[frozenset[Region]] = set()
        # Two buffers that get a proof of their own for when they start at one address, or none.
        self.told_apart: frozenset[Region] = frozenset()
        self.on_load: Callable[[Word], None] = lambda word: None
        self.footprint = Footprint()

    def region(self, name: str, readable: int, writable: int, aligned: bool = True) -> Region:
        base = self.atoms.new("address", 0, self.atoms.word_max, name=f"the address of {name}")
        self._regions[base] = Region(name, base, 0, readable, writable, aligned)
        return self._regions[base]

    @property
    def regions(self) -> list[Region]:
        return list(self._regions.values())

    def in_image(self, address: Word) -> int | None:
        """The place in the image, if the address is absolute or was formed from pc."""
        place = address if isinstance(address, int) else address - self.image_base
        return place if isinstance(place, int) else None

    def may_wrap(self, addend: Word) -> bool:
        """Any address may wrap in a sum, except a pointer into a buffer or its complement."""
        if self.atoms.is_data(addend):
            return False
        for pointer in (addend, self.atoms.word_max - addend):
            offset = terms_of(pointer).get((), 0)
            if region := self._regions.get(pointer - offset):
                is_inside = region.start - self.red_zone <= offset <= region.readable
                return not (is_inside and region.origin == 0)
            if pointer - offset == self.image_base:
                return not (self.image.section_at(offset) or self.image.section_at(offset - 1))
        return True

    def is_gap(self, word: Word) -> bool:
        """Whether it is how far one of those two starts from the other, plus the word's range."""
        pairs = permutations(self.told_apart, 2)
        return any(word == x.base - y.base + self.atoms.word_max + 1 for x, y in pairs)

    def as_number(self, word: Word) -> Word:
        """Code may borrow a pointer as a number that is not all ones. Its value is then unknown."""
        offset = terms_of(word).get((), 0)
        region = self._regions.get(word - offset)
        if region is None or not region.aligned or offset % self._word_bytes:
            return word
        return self.atoms.new("input", 0, self.atoms.word_max + 1 - self._word_bytes)

    def locate(self, address: Word) -> tuple[Region, int]:
        self.touch(address)
        base, offset = self.atoms.as_pointer(address) or (0, 0)
        if not (region := self._regions.get(base)):
            if self.in_image(address) is None:
                self.atoms.require_data(address)
            raise Refuted("it accesses memory outside its buffers")
        if not isinstance(offset := offset - region.origin, int):
            raise Stuck(f"cannot show that its place in {region.name} keeps in step with its loop")
        return region, offset

    def region_at(self, address: Word) -> Region | None:
        return self._regions.get((self.atoms.as_pointer(address) or (0, 0))[0])

    def check(self, address: Word, size: int, writes: bool, strict: bool) -> tuple[Region, int]:
        """`strict` is for an access that faults unless it is aligned to a word."""
        region, offset = self.locate(address)
        start = region.start - self.red_zone if region is self.stack else region.start
        if not start <= offset <= (region.writable if writes else region.readable) - size:
            if region is self.stack:
                where = "below the stack pointer" if offset < 0 else "in its caller's frame"
            else:
                inside = 0 <= offset <= region.readable - size
                where = f"to its input {region.name}" if inside else f"outside {region.name}"
            raise Refuted(f"it {'writes' if writes else 'reads'} {where}")
        if writes and region.gaps and not region.gaps.isdisjoint(range(offset, offset + size)):
            if region is self.stack:
                raise Refuted("it writes in its caller's frame")
            raise Refuted(f"it writes between the numbers of {region.name}")
        if strict and (offset % self._word_bytes or not region.aligned):
            raise Refuted(f"its access to {region.name} may be misaligned")
        return region, offset

    def require_aligned(self, address: Word, size: int) -> None:
        """Only constants and the stack are known to be aligned to more than a word."""
        if (place := self.in_image(address)) is not None:
            self.require_aligned_in_image(place, size)
            return
        region, offset = self.locate(address)
        if region is not self.stack:
            raise Refuted(f"its access to {region.name} may be misaligned")
        self.footprint.needs_alignment = True
        if (offset - self.return_bytes) % size:
            raise Refuted(f"its access is not aligned to {size} bytes")

    def require_aligned_in_image(self, place: int, size: int) -> None:
        """Another link gives a section no more alignment than it asks for."""
        if (section := self.image.section_at(place)) and section.alignment < size:
            raise Refuted(f"its constant is in a section that need not be aligned to {size} bytes")
        if place % size:
            raise Refuted(f"its access to a constant is not aligned to {size} bytes")

    def touch(self, address: Word) -> None:
        """The cache shows the address of any access, even of a prefetch."""
        if not self.atoms.is_public(address):
            raise Refuted("an address depends on an operand, so it is not constant time")
        # What a callee or an earlier lap left in a register may be a secret too.
        for atom in (self.atoms[index] for index in atoms_in(address)):
            if atom.kind == "undefined":
                raise Refuted(f"it uses {atom.name}, which is uninitialised")

    def move_stack_pointer(self, value: Word) -> None:
        region, offset = self.locate(value)
        if region is not self.stack or offset % self.stack_alignment or offset > self.return_bytes:
            raise Refuted("it moves the stack pointer out of its frame, or out of alignment")
        self.abandon(region.start - self.red_zone, offset - self.red_zone)
        region.start = offset
        self.lowest_stack = min(offset, self.lowest_stack)

    def abandon(self, start: int, end: int) -> None:
        self._isolate(self.stack, start, end - start)
        for at in range(start, end):
            if at in self.stack.cells:
                size, word = self.stack.cells.pop(at)
                self.abandoned.update(dict.fromkeys(range(at, at + size), source(word)))
                self._soiled = range(0)

    def soil(self, span: range) -> None:
        """These bytes of the stack, which hold no cell, may now hold secrets."""
        # A routine makes thousands of calls from one place.
        if span and not (span[0] in self._soiled and span[-1] in self._soiled):
            self.abandoned.update(dict.fromkeys(span, self.atoms.secret))
            self._soiled = span

    def _isolate(self, region: Region, offset: int, size: int) -> None:
        """Cut in two each cell that lies across an end of the span."""
        for end in (offset, offset + size):
            for at in range(end - self._word_bytes + 1, end):
                length, whole = region.cells.get(at, (0, 0))
                if at + length > end:
                    low, high = cut(self.atoms, whole, 8 * (end - at))
                    region.cells[at], region.cells[end] = (end - at, low), (at + length - end, high)

    def contents(self, region: Region, offset: int, size: int) -> Word | None:
        """Return the bytes as one number, or None if any has not been written."""
        self._isolate(region, offset, size)
        multiples = []
        at = offset
        while at < offset + size:
            if at not in region.cells:
                return None
            length, word = region.cells[at]
            multiples.append((1 << 8 * (at - offset), plain(self.atoms, word)))
            at += length
        return sum_of_multiples(multiples)

    def cell(self, region: Region, offset: int, size: int) -> Cell | None:
        if region.cells.get(offset, (0, 0))[0] != size:
            self._isolate(region, offset, size)
        length, value = region.cells.get(offset, (0, 0))
        return value if length == size else self.contents(region, offset, size)

    def constant(self, address: int, size: int) -> int:
        section = self.image.section_at(address, size)
        if section is None:
            raise Refuted("it reads outside its buffers and constants")
        if section.executable and self.execute_only:
            raise Refuted("it reads from execute-only code")
        if section.writable:
            raise Stuck("it reads a global variable, which could hold anything")
        return int.from_bytes(self.image.read(address, size), "little")

    def load(self, address: Word, size: int, strict: bool) -> Cell:
        if (place := self.in_image(address)) is not None:
            if strict:
                self.require_aligned_in_image(place, self._word_bytes)
            if (place, size) in self.variables:
                return self.variables[place, size]
            value = self.constant(place, size)
            is_linked = size == self._word_bytes and self.image.relocation_in(place, size)
            return self.image_base + value if is_linked and self.image.section_at(value) else value
        return self._load_at(*self.check(address, size, False, strict), size)

    def load_words(self, address: Word, count: int) -> list[Cell]:
        size = self._word_bytes
        if (place := self.in_image(address)) is not None:
            whole = self.constant(place, size * count)
            return [whole >> 8 * size * index & self.atoms.word_max for index in range(count)]
        region, offset = self.check(address, size * count, False, False)
        return [self._load_at(region, offset + size * index, size) for index in range(count)]

    def _load_at(self, region: Region, offset: int, size: int) -> Cell:
        value = self.cell(region, offset, size)
        if value is None:
            raise Refuted(f"it reads uninitialised memory in {region.name}")
        self.on_load(source(value))
        if region is not self.stack:
            self.accesses.append((region, offset, size, False))
        return value

    def forget(self, region: Region, offset: int, size: int) -> None:
        self._isolate(region, offset, size)
        for at in range(offset, offset + size):
            region.cells.pop(at, None)

    def store(self, address: Word, size: int, value: Cell, strict: bool) -> None:
        if self.variables and (key := (self.in_image(address) or 0, size)) in self.variables:
            self.variables[key] = plain(self.atoms, cut(self.atoms, value, 8 * size)[0])
            self.on_variable(self.variables[key])
            return
        self._store_at(*self.check(address, size, True, strict), size, value)

    def store_words(self, address: Word, cells: Sequence[Cell]) -> None:
        region, offset = self.check(address, self._word_bytes * len(cells), True, False)
        for index, cell in enumerate(cells):
            self._store_at(region, offset + self._word_bytes * index, self._word_bytes, cell)

    def _store_at(self, region: Region, offset: int, size: int, value: Cell) -> None:
        if region is not self.stack:
            self.accesses.append((region, offset, size, True))
        if region.cells.get(offset, (0, 0))[0] != size:
            self.forget(region, offset, size)
        kept = cut(self.atoms, value, 8 * size)[0] if size < self._word_bytes else value
        region.cells[offset] = size, kept
