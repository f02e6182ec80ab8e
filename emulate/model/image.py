"""Linked code and constants: the bytes that every check runs on."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..errors import BadInput, quoted
from ..isa.decoding import decode
from ..isa.folders import facts_of
from ..isa.interface import Facts
from ..isa.operands import Instruction
from .sources import OWN_DATA_BYTES


class Relocation(NamedTuple):
    kind: int
    # The address of the symbol that it names, and what it adds to that.
    symbol: int
    addend: int


@dataclass(frozen=True)
class Section:
    address: int
    data: bytes
    executable: bool
    writable: bool
    # These are the bytes that the linker was given, or None if it made the section itself.
    unlinked: bytes | None = None
    relocations: Mapping[int, Relocation] = field(default_factory=dict)
    # The alignment that the source asks for, which is all that another link must give it.
    alignment: int = 1


@dataclass(frozen=True)
class Image:
    # The sections are in the order of their addresses.
    sections: tuple[Section, ...]
    # Thumb functions have bit 0 set.
    symbols: Mapping[str, int]
    isa: str
    # Whether a note tells the system that every exported function starts with a landing pad.
    promises_landing_pads: bool = False
    # Each place that refers to an undefined symbol, with the symbol's name.
    unresolved: Mapping[int, str] = field(default_factory=dict)
    exports: frozenset[str] = frozenset()
    # This gives the file and line of an address. It can be slow, so only failures ask for it.
    source_line: Callable[[int], str | None] | None = field(default=None, compare=False)

    @property
    def facts(self) -> Facts:
        return facts_of(self.isa)

    @property
    def code_bytes(self) -> int:
        return sum(len(section.data) for section in self.sections if section.executable)

    @property
    def calls_its_exports(self) -> bool:
        """In a shared library, such a call may go through the dynamic linker."""
        code = [each for each in self.sections if each.executable]
        targets = {self.even(x.symbol) for section in code for x in section.relocations.values()}
        entries = {self.even(self.symbols[name]) for name in self.exports} & targets
        return any(self.section_at(each) in code for each in entries)

    def with_constant_data(self) -> "Image":
        return replace(self, sections=tuple(replace(x, writable=False) for x in self.sections))

    def with_variable(self, symbol: str, value: int) -> "Image":
        """Give a 32-bit variable its value. It must be all that its section holds."""
        old = self.section_at(self.symbols.get(symbol, 0))
        if old is None or (old.address, len(old.data)) != (self.symbols[symbol], 4):
            raise BadInput(f"{quoted(symbol)} is not a 32-bit variable in a section of its own")
        new = replace(old, data=value.to_bytes(4, "little"), writable=False)
        return replace(self, sections=tuple(new if x is old else x for x in self.sections))

    def with_data(self, values: Mapping[str, int]) -> "Image":
        """Give other values to symbols that a manifest's `data` defines. Each has its section."""
        new = {self.symbols[x]: y.to_bytes(OWN_DATA_BYTES, "little") for x, y in values.items()}
        sections = (replace(x, data=new.get(x.address, x.data)) for x in self.sections)
        return replace(self, sections=tuple(sections)) if new else self

    def section_at(self, address: int, size: int = 1) -> Section | None:
        count = bisect_right(self.sections, address, key=lambda section: section.address)
        section = self.sections[count - 1] if count else None
        fits = section and address + size <= section.address + len(section.data)
        return section if fits else None

    def relocation_in(self, address: int, size: int) -> Relocation | None:
        section = self.section_at(address)
        if section is None or not section.relocations:
            return None
        start = address - section.address
        return next(filter(None, map(section.relocations.get, range(start, start + size))), None)

    def read(self, address: int, size: int) -> bytes:
        """Read `size` bytes, or fewer if the section ends first."""
        if section := self.section_at(address):
            return section.data[address - section.address : address - section.address + size]
        return b""

    def instructions(self, address: int, size: int, thumb: bool) -> Iterator[Instruction]:
        """Decode `size` bytes from `address`, up to the first instruction that is not valid."""
        return decode(self.isa, self.read(address, size), address, thumb)

    def even(self, address: int) -> int:
        """Clear the bit that marks an address as Thumb code."""
        return address & ~self.facts.thumb_bit

    def locate(self, address: int) -> str:
        """An address as symbol+offset, with its line of the source if that is known."""
        symbols = ((self.even(at), name) for name, at in self.symbols.items())
        starts = [symbol for symbol in symbols if symbol[0] <= address]
        if not starts or not self.section_at(address):
            return hex(address)
        # Of several names for one address, the shortest is the kernel's own.
        start, name = max(starts, key=lambda symbol: (symbol[0], -len(symbol[1])))
        line = self.source_line and self.source_line(address)
        return f"{name}+{address - start:#x}" + (f" ({line})" if line else "")
