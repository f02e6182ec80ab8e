"""Lift the assembly functions out of a program that Go has linked, as text for the assembler.

Every instruction keeps its bytes, but for the addresses in it and the way that a frame is opened.
What only the running program has becomes an undefined symbol: a function in Go, or a variable that
the program sets as it starts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from ..errors import BadInput
from ..isa.decoding import decode
from ..isa.folders import facts_of
from ..isa.interface import Link
from ..model.manifest import Manifest
from .elf import EXECUTABLE, WRITABLE, Symbol, read_symbols, readable_elf

_ASSEMBLY = ".abi0"
# The assembly of these packages is no arithmetic, and there is much of it.
_SYSTEM = re.compile(r"(runtime|syscall|reflect|internal|sync|os)[./]")
_GROWS_THE_STACK = "runtime.morestack"
_CONSTANTS = (".rodata", ".noptrdata")
_LONGEST_CHECK = 48
# So many bytes may come before the call that grows the stack.
_BEFORE_THE_CALL = 8
_MOST_ALIGNMENT = 32


def _package(name: str) -> str:
    """It is empty for a symbol that is private to its assembly file."""
    return name.removesuffix(_ASSEMBLY).rpartition(".")[0]


class _Section(NamedTuple):
    name: str
    flags: int
    address: int
    offset: int


class _Program:
    def __init__(self, path: Path, isa: str) -> None:
        self._isa = isa
        facts = facts_of(isa).go
        assert facts
        self._facts = facts
        with readable_elf(path) as elf:
            self._sections = self._sections_of(elf)
            symbols = read_symbols(elf)
        self._bytes = path.read_bytes()
        usable = (x for x in symbols if x.size and 0 < x.section < len(self._sections))
        plain = (x for x in usable if x.name.isprintable() and not re.search(r'["\\]', x.name))
        self.symbols = sorted(plain, key=lambda symbol: symbol.value)
        # By address, the label of each symbol that has been named so far.
        self._labels: dict[int, str] = {}
        self.waiting: list[Symbol] = []

    @staticmethod
    def _sections_of(elf: ELFFile) -> list[_Section]:
        return [
            _Section(each.name, each["sh_flags"], each["sh_addr"], each["sh_offset"])
            for each in elf.iter_sections()
        ]

    def _symbol_at(self, address: int) -> Symbol | None:
        count = bisect_right(self.symbols, address, key=lambda symbol: symbol.value)
        found = self.symbols[count - 1] if count else None
        return found if found and address < found.value + found.size else None

    def is_code(self, symbol: Symbol) -> bool:
        return bool(self._sections[symbol.section].flags & EXECUTABLE)

    def _can_be_lifted(self, symbol: Symbol) -> bool:
        if not self.is_code(symbol):
            return self._sections[symbol.section].name in _CONSTANTS
        is_assembly = symbol.name.endswith(_ASSEMBLY) or not _package(symbol.name)
        return is_assembly and not _SYSTEM.match(symbol.name)

    def label(self, symbol: Symbol) -> str:
        """Two files may each have a private symbol of one name."""
        if symbol.value not in self._labels:
            is_taken = f'"{symbol.name}"' in self._labels.values()
            self._labels[symbol.value] = f'"{symbol.name}{f".{symbol.value:x}" * is_taken}"'
            self.waiting += [symbol] if self._can_be_lifted(symbol) else []
        return self._labels[symbol.value]

    def _expression(self, link: Link) -> str:
        if not (symbol := self._symbol_at(link.target)):
            return f"unnamed.{abs(link.target):x}"
        return f"{self.label(symbol)}{link.target - symbol.value + link.addend:+}"

    def _stack_check_bytes(self, code: bytes, address: int, links: list[Link]) -> int:
        """Where the stack is too small, Go grows it and starts the function again. So the rest
        always runs as if there were no check."""
        first = list(decode(self._isa, code[:_LONGEST_CHECK], address, False))
        found = re.match(self._facts.stack_check, "; ".join(each.text for each in first))
        if not found:
            return 0
        slow_way = int(found[1], 0) - address
        called = (x for x in links if slow_way <= x.offset <= slow_way + _BEFORE_THE_CALL)
        callees = filter(None, (self._symbol_at(link.target) for link in called))
        if not any(each.name.startswith(_GROWS_THE_STACK) for each in callees):
            return 0
        return sum(each.size for each in first[: found[0].count(";") + 1])

    def lines(self, symbol: Symbol) -> Iterator[str]:
        section, label = self._sections[symbol.section], self.label(symbol)
        start = section.offset + symbol.value - section.address
        data = bytearray(self._bytes[start : start + symbol.size])
        links: list[Link] = []
        if self.is_code(symbol):
            links = self._facts.unlink(data, symbol.value)
            skipped = self._stack_check_bytes(bytes(data), symbol.value, links)
            data[:skipped] = self._facts.nop * (skipped // len(self._facts.nop))
            yield f'.section .text.{symbol.value:x}, "ax"'
            yield f".type {label}, %function"
            yield f".globl {label}" if symbol.name.endswith(_ASSEMBLY) else ""
        elif section.flags & WRITABLE:
            yield f'.section .data.{symbol.value:x}, "aw"'
        else:
            yield f'.section .rodata.{symbol.value:x}, "a"'
        yield f".balign {min(symbol.value & -symbol.value, _MOST_ALIGNMENT)}"
        yield f"{label}: 1:"
        yield from (f".reloc 1b+{x.offset}, {x.kind}, {self._expression(x)}" for x in links)
        yield f".byte {','.join(map(str, data))}"


def lifted(manifest: Manifest) -> str:
    """The assembly of the kernels' packages. With no kernel, that of every package."""
    program = _Program(manifest.source, manifest.machine.isa)
    if not program.symbols:
        advice = "build it without -ldflags=-s"
        raise BadInput(f"{manifest.source.name} is a Go program with no symbols; {advice}")
    wanted = {kernel.symbol for kernel in manifest.kernels.values()}
    packages = set(map(_package, wanted))
    for symbol in filter(program.is_code, program.symbols):
        is_listed = not wanted or _package(symbol.name) in packages
        if symbol.name in wanted or (is_listed and symbol.name.endswith(_ASSEMBLY)):
            program.label(symbol)
    lines: list[str] = []
    # Lifting one symbol may add others to the list.
    for symbol in program.waiting:
        lines += program.lines(symbol)
    return "\n".join(lines) + "\n"
