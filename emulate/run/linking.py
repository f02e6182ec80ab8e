"""Link ELF objects so that nothing works by luck.

A user's linker may put each section anywhere. So here each gets a place of its own, with unmapped
bytes before it, and no constant starts on a page boundary or has more alignment than it asks for.
Code that runs off a section's end, or that forms only part of an address, then fails the checks.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..errors import BadInput, quoted
from ..isa.folders import facts_of
from ..model.image import Image, Relocation, Section
from ..model.machines import Machine
from .elf import EXECUTABLE, WRITABLE, Elf, Part, Symbol, read_elf
from .toolchain import run_zig

BASE = 0x100000
_DISCARDED = (".eh_frame", ".note")
_READ_ONLY = (".rodata", ".data.rel.ro")
_LINKERS_OWN = ("_GLOBAL_OFFSET_TABLE_",)
_GAP = 64
# This maps each section's name in the output to its file's number and its part of that file.
_Inputs = Mapping[str, tuple[int, Part]]


def _exported(files: Sequence[Elf]) -> set[str]:
    return {s.name for file in files for s in file.symbols if s.section and not s.is_local}


def _undefined(files: Sequence[Elf]) -> set[str]:
    """The linker gives a weak symbol a value itself, and a script cannot spell every name."""
    wanted = (s for file in files for s in file.symbols if not s.section and not s.is_weak)
    names = {s.name for s in wanted if s.name and s.name.isprintable() and '"' not in s.name}
    return names - _exported(files) - {*_LINKERS_OWN}


def undefined_symbols(objects: Sequence[Path], machine: Machine) -> set[str]:
    return _undefined([read_elf(path, machine) for path in objects])


def _aliases(files: Sequence[Elf]) -> dict[str, str]:
    """Join the names in Apple's assembly, which start with an underscore, to those in C."""
    exported = _exported(files)
    pairs = ((x, y) for x in _undefined(files) for y in (x.removeprefix("_"), "_" + x))
    return {name: other for name, other in pairs if other in exported}


def _script(
    inputs: _Inputs, base: int, discarded: Sequence[str], given: Mapping[str, str], least: int
) -> str:
    """Code and data are on pages of their own, so that the code can be mapped execute-only.
    Data gets at least the alignment `least`."""

    def placed(executable: int) -> Iterator[str]:
        for name, (number, part) in inputs.items():
            if part.flags & EXECUTABLE == executable:
                place = f"ALIGN(. + {_GAP}, {max(part.alignment, _GAP)})"
                if not executable and part.alignment < _GAP:
                    place += f" + {max(part.alignment, least)}"
                yield f'{name} {place} : {{ *linked{number}.o("{part.name}") }}'

    patterns = " ".join(f"{name}*" for name in discarded)
    lines = [f". = {base:#x};", *placed(EXECUTABLE), ". = ALIGN(0x10000);", *placed(0)]
    symbols = (f'"{name}" = {value};' for name, value in sorted(given.items()))
    return "\n".join(["SECTIONS {", *lines, f"/DISCARD/ : {{ *({patterns}) }}", "}", *symbols])


def _sections(inputs: _Inputs, linked: Elf, symbols: Mapping[str, int]) -> Iterator[Section]:
    # A section that the linker merged or added to is no longer the one that it was given.
    places = {
        (known[0], known[1].index): part.address
        for part in linked.parts
        if (known := inputs.get(part.name)) and len(known[1].data) == len(part.data)
    }

    def address(number: int, symbol: Symbol) -> int:
        """A symbol in no placed section gets the address 0."""
        if not symbol.is_local:
            return symbols.get(symbol.name, 0)
        start = places.get((number, symbol.section))
        return 0 if start is None else start + symbol.value

    for part in sorted(linked.parts, key=lambda part: part.address):
        number, source = inputs.get(part.name, (0, part))
        is_intact = source is not part and (number, source.index) in places
        yield Section(
            part.address,
            part.data,
            executable=bool(part.flags & EXECUTABLE),
            writable=bool(part.flags & WRITABLE) and not source.name.startswith(_READ_ONLY),
            alignment=source.alignment,
            unlinked=source.data if is_intact else None,
            relocations={
                each.offset: Relocation(each.kind, address(number, each.symbol), each.addend)
                for each in (source.references if is_intact else ())
            },
        )


def _unresolved(inputs: _Inputs, linked: Elf, undefined: set[str]) -> dict[int, str]:
    starts, found = {part.name: part.address for part in linked.parts}, {}
    for name, (_, part) in inputs.items():
        for each in (x for x in part.references if not x.symbol.section):
            if each.symbol.name not in undefined:
                continue
            # The linker joined this section to another of its name, so the place is not known.
            if name not in starts:
                raise BadInput(f"the symbol {quoted(each.symbol.name)} is undefined")
            found[starts[name] + each.offset] = each.symbol.name
    return found


def link(
    objects: Sequence[Path],
    folder: Path,
    machine: Machine,
    base: int = BASE,
    has_underscores: bool = False,
) -> Image:
    """An undefined symbol gets a stand-in address, and the image records each use of it."""
    script, output = folder / "link.ld", folder / "linked"
    discarded = (*facts_of(machine.isa).unwind_sections, *_DISCARDED)
    files = [read_elf(path, machine) for path in objects]
    inputs = {
        f".part{number}.{part.index}": (number, part)
        for number, file in enumerate(files)
        for part in file.parts
        if not part.name.startswith(discarded) and '"' not in part.name
    }
    aliases = _aliases(files) if has_underscores else {}
    undefined = _undefined(files) - aliases.keys()
    given = dict.fromkeys(undefined, hex(base)) | {x: f'"{y}"' for x, y in aliases.items()}
    script.write_text(
        _script(inputs, base, discarded, given, facts_of(machine.isa).linked_alignment)
    )
    # The script tells the files apart by these names.
    copies = [shutil.copyfile(path, folder / f"linked{n}.o") for n, path in enumerate(objects)]
    # Nothing runs on the stack here, so an object that asks to is let through.
    run_zig("ld.lld", "-T", script, "-e", "0", "-zexecstack", *copies, "-o", output)
    linked = read_elf(output, machine)
    # Of several symbols with one name, the exported one counts, or else that of the first file.
    ranked = sorted(linked.symbols, key=lambda symbol: symbol.is_local)
    symbols = {
        s.name: s.value
        for s in reversed(ranked)
        if s.section
        and s.name[:1] not in "$"
        and not s.name.startswith(".L")
        and s.name not in undefined
    }
    return Image(
        tuple(_sections(inputs, linked, symbols)),
        symbols,
        machine.isa,
        files[0].promises_landing_pads,
        unresolved=_unresolved(inputs, linked, undefined),
        exports=frozenset(_exported(files) & symbols.keys()),
    )
