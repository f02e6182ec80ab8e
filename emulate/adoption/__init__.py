"""Write a manifest for someone else's code, by trying its functions in the emulator.

Nothing here is trusted. A manifest is only a claim, which `verify` and `prove` then check.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..errors import BadInput, quoted
from ..model.documents import FORMAT
from ..model.image import Image
from ..model.manifest import Manifest, parse_manifest
from ..model.sources import is_a_symbol
from ..run.assemble import compile_all, link_for
from ..run.elf import EXECUTABLE, read_elf
from ..run.linking import undefined_symbols
from ..system.progress import Progress
from ..system.scratch import scratch_folder
from .constants import value_named
from .dispatch import Dispatch, find_dispatch
from .document import as_text, guessed_keys
from .meanings import users_meanings
from .ranges import can_be_chained
from .survey import Survey

__all__ = ["Adoption", "adopt"]


@dataclass(frozen=True)
class Adoption:
    # This is the manifest's JSON, with absolute paths. Its `kernels` may be empty.
    document: Mapping[str, Any]
    # Each of these maps a symbol to a reason.
    unidentified: Mapping[str, str]
    # These are in the manifest, and fail their tests.
    failing: Mapping[str, str]
    # No contract was found under which these could be given their own results.
    unchained: Sequence[str] = ()
    # The user's formulas, and functions of the user's programs, that no function computes.
    unmatched: Sequence[str] = ()

    @property
    def manifest(self) -> Manifest:
        return parse_manifest(dict(self.document), Path(self.document["source"]))

    def text(self, folder: Path | str) -> str:
        """The text of a manifest that is kept in this folder."""
        return as_text(self.document, Path(folder))


def _functions(
    compiled: Path, manifest: Manifest, image: Image, patterns: Sequence[str]
) -> list[str]:
    """The main source's functions in its own order, or those that the patterns pick."""
    elf = read_elf(compiled, manifest.machine)
    code = {part.index for part in elf.parts if part.flags & EXECUTABLE}
    inside = [s for s in elf.symbols if s.section in code and s.name in image.symbols]
    inside.sort(key=lambda symbol: (symbol.section, symbol.value))
    exported = [s.name for s in inside if not s.is_local and not s.is_variable]
    names = dict.fromkeys(s.name for s in inside if s.is_function or s.name in exported)
    picked = set[str]() if patterns else set(names)
    for pattern in patterns:
        # A name may itself hold * or [, as Go's do.
        found = [name for name in names if name == pattern or fnmatchcase(name, pattern)]
        if not found:
            raise BadInput(f"no function of {manifest.source.name} matches {quoted(pattern)}")
        picked.update(found)
    return [name for name in names if name in picked]


def _absolute(path: Path | str) -> str:
    try:
        return str(Path(path).resolve())
    except (OSError, ValueError, RuntimeError):
        raise BadInput(f"{quoted(str(path), 200)} is not a usable path") from None


def _bare_manifest(given: dict[str, Any]) -> Manifest:
    """Check what the user gave as a manifest's own keys are checked."""
    with_a_kernel = given | {"kernels": {"add": {"symbol": ""}}}
    manifest = replace(parse_manifest(with_a_kernel, Path(given["source"])), kernels={})
    if not manifest.machine.has_emulator or manifest.layout.vector_bits:
        raise BadInput(f"adopt cannot guess at {manifest.machine.name} code; write its manifest")
    return manifest


def _as_a_bound(text: str) -> str:
    """A manifest takes no plain decimal number."""
    return hex(int(text)) if re.fullmatch("[0-9]{1,100}", str(text)) else text


def _with_data(manifest: Manifest, values: Mapping[str, str]) -> Manifest:
    data = {**values, **manifest.sources.data}
    return replace(manifest, sources=replace(manifest.sources, data=data))


def adopt(
    source: Path | str,
    prime: int,
    target: str,
    *,
    include: Iterable[Path | str] = (),
    defines: Mapping[str, str | int] | None = None,
    sources: Iterable[Path | str] = (),
    data: Mapping[str, str] | None = None,
    symbols: Iterable[str] = (),
    formulas: Iterable[Path | str] = (),
    progress: Progress | None = None,
) -> Adoption:
    """Guess the contract of each function in the file, or of those that match one of `symbols`.

    `include`, `defines`, `sources` and `data` are a manifest's keys. `formulas` are files or
    bundled names, of formulas or programs to try before all else.
    """
    build = {
        "sources": list(map(_absolute, sources)),
        "include": list(map(_absolute, include)),
        "defines": dict(defines or {}),
        "data": {symbol: _as_a_bound(text) for symbol, text in (data or {}).items()},
    }
    given = {"format": FORMAT, "source": _absolute(source), "target": target, "prime": hex(prime)}
    given |= {key: value for key, value in build.items() if value}
    manifest = _bare_manifest(given)
    users = users_meanings(formulas, manifest.layout)
    with scratch_folder() as folder:
        objects = compile_all(manifest, folder)
        undefined = sorted(undefined_symbols(objects, manifest.machine))
        if stray := [name for name in manifest.sources.data if name not in undefined]:
            raise BadInput(f"{source} does not leave {quoted(stray[0])} undefined")
        image = link_for(manifest, objects, folder)
        if not (functions := _functions(objects[0], manifest, image, list(symbols))):
            raise BadInput(f"{source} exports no function; does it need a macro, given with -D?")
        dispatch = Dispatch()
        open_names = (name for name in undefined if name not in manifest.sources.data)
        if unknown := [name for name in open_names if is_a_symbol(name)]:
            blank = _with_data(manifest, dict.fromkeys(unknown, "0x0"))
            dispatch = find_dispatch(blank, link_for(blank, objects, folder), functions, unknown)
        named = {name: value for name in unknown if (value := value_named(name))}
        if named := named | dict.fromkeys(sorted(dispatch.symbols), "0x0"):
            image = link_for(_with_data(manifest, named), objects, folder)
    paths = [(name, data) for name in functions for data in dispatch.paths.get(name, [()])]
    found = Survey(_with_data(manifest, named), image, users, progress).of(paths)
    addresses = {at for guess in found.guesses for at in guess.subject.shape.data_read}
    read = [section for section in map(image.section_at, addresses) if section]
    starts = {section.address for section in read}
    chosen = {name for guess in found.guesses for name, _ in guess.subject.data}
    used = {x: value for x, value in named.items() if x in chosen or image.symbols[x] in starts}
    extra: dict[str, Any] = {"constant_data": any(section.writable for section in read)}
    extra |= {"data": used | dict(manifest.sources.data)} if used else {}
    keys = guessed_keys(manifest.layout, found.guesses, extra)
    unchained = dict.fromkeys(x.subject.symbol for x in found.guesses if not can_be_chained(x))
    matched = {(x.meaning.name, x.meaning.text) for x in found.guesses if x.meaning.is_users}
    unmatched = [each.name for each in users if (each.name, each.text) not in matched]
    return Adoption(given | keys, found.unidentified, found.failing, list(unchained), unmatched)
