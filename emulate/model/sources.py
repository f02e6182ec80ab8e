"""What a manifest's code is built from, beside its main source."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import BadInput, quoted
from .layout import Layout
from .manifest_schema import ManifestTable

_MACRO = re.compile(r"[A-Za-z_]\w*(\([\w, .]*\))?", re.ASCII)
# Go's names start with the path of their package.
_SYMBOL = re.compile(r"[A-Za-z_][\w.$/%~-]*", re.ASCII)
_LONGEST_DEFINITION = 10_000
# The linker leaves at least this much room after the start of each section.
OWN_DATA_BYTES = 64


@dataclass(frozen=True)
class Sources:
    files: tuple[Path, ...] = ()
    include: tuple[Path, ...] = ()
    # A macro whose value is None is left undefined.
    defines: Mapping[str, str | None] = field(default_factory=dict)
    # These are the values of symbols that the files leave undefined, as the manifest writes them.
    data: Mapping[str, str] = field(default_factory=dict)
    # Whether writable data is taken to keep the value that it is linked with.
    constant_data: bool = False

    @property
    def include_flags(self) -> tuple[str, ...]:
        """An absolute path cannot be taken for an option or a response file."""
        return tuple(f"-I{folder.resolve()}" for folder in self.include)

    @property
    def flags(self) -> tuple[str, ...]:
        macros = (
            f"-U{name}" if text is None else f"-D{name}={text}"
            for name, text in self.defines.items()
        )
        return (*self.include_flags, *macros)


def is_a_symbol(name: str) -> bool:
    """Whether `data` can give it a value."""
    return bool(_SYMBOL.fullmatch(name))


def _definition(name: str, value: object) -> str | None:
    if not _MACRO.fullmatch(name[:_LONGEST_DEFINITION]) or len(name) > _LONGEST_DEFINITION:
        raise BadInput(f"{quoted(name)} in defines is not the name of a macro")
    if value is False:
        return None
    if value is True or value is None:
        return "1"
    if not isinstance(value, int | str):
        raise BadInput(f"{quoted(name)} in defines must be a string, an integer, true or false")
    text = str(value)
    if not text.replace("\t", " ").isprintable() or len(text) > _LONGEST_DEFINITION:
        raise BadInput(f"{quoted(name)} in defines must be one short line of text")
    return text


def _existing(key: str, folder: Path, names: list[str], kind: str) -> tuple[Path, ...]:
    """A path that is listed twice counts once."""
    found = {}
    for path in (folder / name for name in names):
        try:
            exists = path.is_dir() if kind == "folder" else path.is_file()
        except (OSError, ValueError):
            exists = False
        if not exists:
            raise BadInput(f"{quoted(str(path), 200)} in {key} is not a {kind}")
        found[path.resolve()] = path
    return tuple(found.values())


def sources_in(table: ManifestTable, folder: Path, layout: Layout) -> Sources:
    for symbol, text in table.data.items():
        if not is_a_symbol(symbol):
            raise BadInput(f"{quoted(symbol)} in data is not the name of a symbol")
        try:
            layout.constant_bytes(layout.bound(text))
        except (BadInput, OverflowError):
            raise BadInput(
                f"{quoted(symbol)} in data must be hex, or a form like 2p or p+1, that fits"
            ) from None
    return Sources(
        _existing("sources", folder, table.sources, "file"),
        _existing("include", folder, table.include, "folder"),
        {name: _definition(name, value) for name, value in table.defines.items()},
        table.data,
        table.constant_data,
    )
