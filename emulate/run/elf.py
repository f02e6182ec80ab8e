"""Read what the linker and the checks need from an ELF object."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from ..errors import BadInput
from ..isa.folders import facts_of
from ..isa.interface import Facts
from ..model.machines import Machine

WRITABLE, _ALLOCATED, EXECUTABLE = 1, 2, 4
_LOCAL, _WEAK = 0, 2
_VARIABLE, _FUNCTION = 1, 2


class Symbol(NamedTuple):
    name: str
    # This is 0 for an undefined symbol.
    section: int
    value: int
    info: int
    size: int

    @property
    def is_local(self) -> bool:
        return self.info >> 4 == _LOCAL

    @property
    def is_weak(self) -> bool:
        return self.info >> 4 == _WEAK

    @property
    def is_variable(self) -> bool:
        return self.info & 15 == _VARIABLE

    @property
    def is_function(self) -> bool:
        return self.info & 15 == _FUNCTION


class Reference(NamedTuple):
    offset: int
    kind: int
    symbol: Symbol
    addend: int


@dataclass(frozen=True)
class Part:
    """A section that takes up memory."""

    index: int
    name: str
    flags: int
    alignment: int
    address: int
    data: bytes
    references: list[Reference]


@dataclass(frozen=True)
class Elf:
    parts: list[Part]
    symbols: list[Symbol]
    promises_landing_pads: bool


def read_symbols(elf: ELFFile) -> list[Symbol]:
    """pyelftools is slow for thousands of symbols."""
    found, is_wide = [], elf.elfclass == 64
    for table in elf.iter_sections("SHT_SYMTAB"):
        names = elf.get_section(table["sh_link"]).data()
        for entry in struct.iter_unpack("<IBBHQQ" if is_wide else "<IIIBBH", table.data()):
            fields = (entry[at] for at in ((3, 4, 1, 5) if is_wide else (5, 1, 3, 2)))
            name = names[entry[0] : names.index(0, entry[0])].decode(errors="replace")
            found.append(Symbol(name, *fields))
    return found


def _parts(elf: ELFFile, symbols: list[Symbol]) -> list[Part]:
    word, kind_bits = ("q", 32) if elf.elfclass == 64 else ("i", 8)
    sections, references = list(elf.iter_sections()), dict[int, list[Reference]]()
    for table in sections:
        if table["sh_type"] in ("SHT_REL", "SHT_RELA"):
            entry = "<" + word * (3 if table["sh_type"] == "SHT_RELA" else 2)
            references[table["sh_info"]] = [
                Reference(at, info % (1 << kind_bits), symbols[info >> kind_bits], sum(addend))
                for at, info, *addend in struct.iter_unpack(entry, table.data())
            ]
    return [
        Part(
            index,
            part.name,
            part["sh_flags"],
            part["sh_addralign"],
            part["sh_addr"],
            part.data(),
            references.get(index, []),
        )
        for index, part in enumerate(sections)
        if part["sh_flags"] & _ALLOCATED and part["sh_size"]
    ]


def _promises_landing_pads(elf: ELFFile, facts: Facts) -> bool:
    note = elf.get_section_by_name(".note.gnu.property")
    if not note or facts.landing_pad_property is None:
        return False
    # A property's type and size come before its value.
    value = note.data().partition(struct.pack("<II", facts.landing_pad_property, 4))[2]
    return bool(value and value[0] & 1)


@contextmanager
def readable_elf(path: Path) -> Iterator[ELFFile]:
    """The file is read only as its parts are asked for, so a fault in it may show at any time."""
    try:
        yield ELFFile(BytesIO(path.read_bytes()))
    except (ELFError, struct.error, ValueError, IndexError, OverflowError, MemoryError) as error:
        raise BadInput(f"cannot read {path} as an object file: {error}") from None


def read_elf(path: Path, machine: Machine) -> Elf:
    facts = facts_of(machine.isa)
    with readable_elf(path) as elf:
        if elf["e_machine"] != facts.elf_machine or not elf.little_endian:
            raise BadInput(f"{path} is not little-endian code for {machine.name}")
        symbols = read_symbols(elf)
        return Elf(_parts(elf, symbols), symbols, _promises_landing_pads(elf, facts))
