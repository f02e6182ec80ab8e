"""Write a manifest for someone else's code, by trying its functions in the emulator.

Nothing here is trusted. A manifest is only a claim, which `verify` and `prove` then check.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..errors import BadInput, quoted
from ..model.documents import FORMAT
from ..model.image import Image
from ..model.manifest import Manifest, parse_manifest
from ..run.assemble import compile_all, link_for
from ..run.elf import EXECUTABLE, read_elf
from ..run.linking import undefined_symbols
from ..system.progress import Progress
from ..system.scratch import scratch_folder
from .constants import value_named
from .document import as_text, guessed_keys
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
    progress: Progress | None = None,
) -> Adoption:
    """Guess the contract of each function in the file, or of those that match one of `symbols`.

    `include`, `defines`, `sources` and `data` are a manifest's keys.
    """
    build = {
        "sources": list(map(_absolute, sources)),
        "include": list(map(_absolute, include)),
        "defines": dict(defines or {}),
        "data": dict(data or {}),
    }
    given = {"format": FORMAT, "source": _absolute(source), "target": target, "prime": hex(prime)}
    given |= {key: value for key, value in build.items() if value}
    manifest = _bare_manifest(given)
    with scratch_folder() as folder:
        objects = compile_all(manifest, folder)
        undefined = sorted(undefined_symbols(objects, manifest.machine))
        if stray := [name for name in manifest.sources.data if name not in undefined]:
            raise BadInput(f"{source} does not leave {quoted(stray[0])} undefined")
        named = {name: value for name in undefined if (value := value_named(name))}
        values = {**named, **manifest.sources.data}
        manifest = replace(manifest, sources=replace(manifest.sources, data=values))
        image = link_for(manifest, objects, folder)
        if not (functions := _functions(objects[0], manifest, image, list(symbols))):
            raise BadInput(f"{source} exports no function; does it need a macro, given with -D?")
    found = Survey(manifest, image, progress).of(functions)
    read = [section for section in map(image.section_at, found.data_read) if section]
    starts = {section.address for section in read}
    used = {name: value for name, value in named.items() if image.symbols[name] in starts}
    extra = {"constant_data": any(section.writable for section in read)}
    guessed_data = {"data": {**used, **(data or {})}} if used.keys() - (data or {}).keys() else {}
    keys = guessed_keys(found.layout, found.guesses, extra | guessed_data)
    return Adoption(given | keys, found.unidentified, found.failing)
