"""What an ELF file says of its own machine: an object of the portable C, or a Go program."""

import struct
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import ARMAttributesSection

from ..errors import BadInput
from ..isa.c.machines import AS_BUILT
from ..isa.folders import facts_of
from .machines import MACHINES, Machine


def _is_for_a_microcontroller(elf: ELFFile) -> bool:
    sections = (each for each in elf.iter_sections() if isinstance(each, ARMAttributesSection))
    vendors = (each for section in sections for each in section.iter_subsections())
    groups = (each for vendor in vendors for each in vendor.iter_subsubsections())
    profiles = (x.value for each in groups for x in each.iter_attributes("TAG_CPU_ARCH_PROFILE"))
    return ord("M") in profiles


class _Header(NamedTuple):
    machine: str
    word_bits: int
    is_for_a_microcontroller: bool
    is_go: bool


def _header_of(source: Path) -> _Header | None:
    try:
        with source.open("rb") as file:
            elf = ELFFile(file)
            is_go = elf.get_section_by_name(".go.buildinfo") is not None
            return _Header(elf["e_machine"], elf.elfclass, _is_for_a_microcontroller(elf), is_go)
    except (OSError, ELFError, struct.error, ValueError, KeyError, OverflowError, MemoryError):
        return None


def _as_go_calls(machine: Machine, header: _Header, name: str) -> Machine:
    able = (each for each in MACHINES.values() if each.go)
    own = next((x for x in able if facts_of(x.isa).elf_machine == header.machine), None)
    if not (own and own.go):
        raise BadInput(f"{name} is a Go program, but not for amd64 or arm64")
    if own is not machine:
        raise BadInput(f"{name} is a Go program for the target {own.name}, not {machine.name}")
    return replace(own, convention=own.go, is_go=True, windows=None)


def _as_compiled(machine: Machine, header: _Header, name: str) -> Machine:
    found = header.machine, header.word_bits, header.is_for_a_microcontroller
    for each in AS_BUILT:
        if (facts_of(each.isa).elf_machine, each.word_bits, each.microcontroller) != found:
            continue
        if each.word_bits != machine.word_bits:
            cause = f"{name} is {each.word_bits}-bit code, and {machine.name} can be checked"
            raise BadInput(f"{cause} only as {machine.word_bits}-bit code; generate {each.name}")
        return each
    raise BadInput(f"{name} is not code for x86-64, AArch64, ARMv7 or RISC-V")


def built_for(machine: Machine, source: Path) -> Machine:
    """Any other file leaves the machine as it is, and is looked at when it is built."""
    header = _header_of(source)
    if header and header.is_go:
        return _as_go_calls(machine, header, source.name)
    return _as_compiled(machine, header, source.name) if header and machine.is_c else machine
