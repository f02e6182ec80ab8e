"""Find the line of the source that an instruction came from.

The files are built again with a line table, and only once a message needs a line. The assembler's
own table goes wrong after `.include` and never looks inside a macro, so each line of assembly is
given a `.loc` directive instead.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from ..isa.folders import facts_of
from ..model.image import Image
from ..model.manifest import Manifest
from ..run.assemble import link_for
from ..run.builds.branches import Place, surviving_lines, without_comments
from ..run.builds.portable import as_elf, resolved_text
from ..run.builds.systems import Build, builds_for
from ..run.objects import is_assembly, object_of, preprocessor_flags
from ..run.toolchain import run_zig, zig_output
from ..system.scratch import scratch_folder

_INCLUDE = re.compile(r'\s*\.include\s+"([^"]+)"\s*$')
_DROPPED = re.compile(r"\s*(#|\.loc\b|\.file\s+\d)")
_DEEPEST_INCLUDE = 20
# No compiler gives this column, so it can mark the lines inside a macro.
_IN_A_MACRO = 60_000
# A line table can only be reached through a compilation unit, and this is the smallest one.
_UNIT = """
.section .debug_abbrev, "", %progbits
.Lfieldsmith_abbreviations: .byte 1, 0x11, 0, 0x10, 0x17, 0, 0, 0
.section .debug_line, "", %progbits
.Lfieldsmith_lines:
.section .debug_info, "", %progbits
.4byte 12; .2byte 4; .4byte .Lfieldsmith_abbreviations; .byte {}, 1; .4byte .Lfieldsmith_lines
"""


class _Row(NamedTuple):
    address: int
    # This is None where a stretch of code ends.
    text: str | None


def _shown(file: Path, line: int) -> str:
    here = Path.cwd()
    return f"{file.relative_to(here) if file.is_relative_to(here) else file}:{line}"


def _file_names(program: Any) -> dict[int, Path]:
    """DWARF counts files and folders from 0 in version 5, and from 1 before that."""
    first = int(program["version"] < 5)
    folders = [b""] * first + list(program["include_directory"])
    return {
        number: Path(*(x.decode(errors="replace") for x in (folders[each.dir_index], each.name)))
        for number, each in enumerate(program["file_entry"], first)
    }


def _rows(linked: Path) -> Iterator[_Row]:
    with linked.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info()
        units = dwarf.iter_CUs() if dwarf.has_debug_info else ()
        for program in filter(None, map(dwarf.line_program_for_CU, units)):
            names, use = _file_names(program), ""
            for state in (entry.state for entry in program.get_entries() if entry.state):
                if state.end_sequence or not state.line:
                    yield _Row(state.address, None)
                elif state.column == _IN_A_MACRO:
                    inner = _shown(names[state.file], state.line)
                    yield _Row(
                        state.address, f"{inner}, in a macro used at {use}" if use else inner
                    )
                else:
                    yield _Row(state.address, use := _shown(names[state.file], state.line))


class SourceLines:
    def __init__(self, manifest: Manifest, image: Image, build: Build) -> None:
        self._manifest, self._image, self._build = manifest, image, build
        self._folders = (manifest.source.parent.resolve(), *manifest.sources.include)

    def _with_includes(
        self, lines: Iterable[tuple[Place, str]], depth: int = 0
    ) -> Iterator[tuple[Place, str]]:
        for place, line in lines:
            include = _INCLUDE.match(line) if depth < _DEEPEST_INCLUDE else None
            paths = (x / include[1] for x in (Path(), *self._folders)) if include else ()
            if path := next((str(each) for each in paths if each.is_file()), None):
                inner = surviving_lines(without_comments(path), path)
                yield from self._with_includes(inner, depth + 1)
            elif not _DROPPED.match(line):
                yield place, line

    def _annotated(self, source: str) -> tuple[str, str]:
        """Return the directives that number the files, and the text that refers to them."""
        if self._build.preprocesses:
            flags = (*preprocessor_flags(self._manifest), *self._build.flags)
            text = zig_output("clang", *flags, "-E", "-x", "assembler-with-cpp", source).stdout
        else:
            text = without_comments(source)
        files: dict[str, int] = {}
        lines, depth = [f".set {symbol}, 1" for symbol in self._build.symbols], 0
        for (file, number), line in self._with_includes(surviving_lines(text, source)):
            index = files.setdefault(file, len(files) + 1)
            lines += [f".loc {index} {number} {_IN_A_MACRO if depth else 0}", line]
            depth += len(re.findall(r"(?i)\.macro\b", line))
            depth -= len(re.findall(r"(?i)\.endm(?:acro)?\b", line))
        paths = (Path(file).resolve().as_posix().replace('"', r"\"") for file in files)
        numbering = "".join(f'.file {index} "{path}"\n' for index, path in enumerate(paths, 1))
        return numbering, "\n".join(lines) + "\n"

    def _object(self, source: Path, compiled: Path) -> Path:
        manifest, machine = self._manifest, self._manifest.machine
        if not is_assembly(source):
            with_table = replace(
                machine,
                assembler_flags=(*machine.assembler_flags, "-g"),
                rust_flags=(*machine.rust_flags, "-Cdebuginfo=line-tables-only"),
            )
            return object_of(replace(manifest, machine=with_table), source, compiled)
        numbering, text = self._annotated(str(source.resolve()))
        include = [f"-I{folder.resolve()}" for folder in self._folders]
        if not self._build.is_elf:
            text = resolved_text(numbering + text, self._build.flags, include, compiled.parent)[0]
            text = as_elf(text, facts_of(machine.isa))
        unit = _UNIT.format(manifest.layout.word_bits // 8)
        (annotated := compiled.with_suffix(".s")).write_text(numbering + text + unit)
        run_zig("clang", *machine.assembler_flags, *include, "-c", annotated, "-o", compiled)
        return compiled

    def _read_table(self) -> list[_Row]:
        manifest = self._manifest
        with scratch_folder() as folder:
            objects = [
                self._object(x, folder / f"lines{n}.o") for n, x in enumerate(manifest.files)
            ]
            again = link_for(manifest, objects, folder, has_underscores=self._build.has_underscores)
            rows = sorted(_rows(folder / "linked"), key=lambda row: (row.address, bool(row.text)))
        # The table is only good for code that came out the same, at the same place.
        same = {(x.address, x.data) for x in again.sections}
        sections = (self._image.section_at(row.address) for row in rows)
        return [
            row if section and (section.address, section.data) in same else _Row(row.address, None)
            for row, section in zip(rows, sections, strict=True)
        ]

    @cached_property
    def _table(self) -> list[_Row]:
        try:
            return self._read_table()
        except Exception:  # an answer without its line is better than none
            return []

    def __call__(self, address: int) -> str | None:
        count = bisect_right(self._table, address, key=lambda row: row.address)
        return self._table[count - 1].text if count else None


def with_source_lines(manifest: Manifest, image: Image, build: Build | None = None) -> Image:
    """Make the image name source lines. With no build given, it is the one from `build_image`."""
    lines = SourceLines(manifest, image, build or builds_for(manifest)[0])
    return replace(image, source_line=lines)
