"""A profile: the symbols, argument orders and ranges that one library expects."""

import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType, ValidationError, convert
from msgspec.structs import replace

from emulate.errors import BadInput, quoted, unknown
from emulate.model.formulas import Formula, bundled_formulas, load_source
from emulate.model.machines import MACHINES, Machine
from emulate.model.programs.files import ProgramFile, bundled_programs
from emulate.system.files import read_text
from emulate.system.schema import given_or, parsed, require_known

from ..spec.toml_file import read_toml
from .library import Library, library_in

_FILE_NAME = r"\w[\w.-]{0,99}"
_LARGEST_TEMPLATE = 1 << 24
_WORD_SIZES = ["32-bit", "64-bit"]
_Targets = Annotated[list[str], Meta(min_length=1, description='a list such as ["32-bit"]')]


class _KernelTable(Struct):
    targets: _Targets | UnsetType = UNSET


class _ProfileTable(Struct, frozen=True, forbid_unknown_fields=True):
    summary: str = ""
    # An element is a multiple of this many 32-bit words, and R / p is at least the ratio.
    word_multiple: Annotated[int, Meta(ge=1, le=4)] = 1
    least_ratio: Annotated[int, Meta(ge=1, le=(1 << 32) - 1)] = 1
    reduced: bool = False
    targets: _Targets | UnsetType = UNSET
    # The header renames the symbols, and is included only where the macro is defined.
    include: str = ""
    include_if: str = ""
    # This maps the end of each extra file's name, after the prefix, to its template.
    files: dict[str, Any] = {}
    # Each kernel has a symbol, an operation, its targets and the terms of a contract.
    kernels: dict[str, dict[str, Any]] = {}
    library: Any = None


class Profile(_ProfileTable, frozen=True):
    """Once loaded, `files` holds the text of each template, and every kernel has its targets."""

    name: str = ""
    folder: Path = Path()
    library: Library | None = None

    def text(self, name: str) -> str:
        return read_text(self.folder / name, _LARGEST_TEMPLATE)

    def known(self) -> dict[str, list[str]]:
        """By name, the digests of the library's definitions that the edits were tried on."""
        if not self.library or not self.library.known:
            return {}
        return read_toml(self.folder / self.library.known, _digests_in)

    def formula(self, source: str) -> Formula | ProgramFile:
        is_bundled = source in bundled_formulas() | bundled_programs()
        return load_source(source if is_bundled else self.folder / source)

    def on(self, machine: Machine) -> "Profile":
        """Keep only the kernels that this target has."""
        names = {machine.name, f"{machine.word_bits}-bit"}
        kernels = {name: k for name, k in self.kernels.items() if names & {*k["targets"]}}
        if not kernels:
            others = dict.fromkeys(name for k in self.kernels.values() for name in k["targets"])
            raise BadInput(f"profile {self.name} is for the {' and '.join(others)} targets")
        return replace(self, kernels=kernels)


def _digests_in(table: dict[str, Any]) -> dict[str, list[str]]:
    try:
        return convert(table, dict[str, list[str]])
    except ValidationError as error:
        raise BadInput(f"each key must have a list of digests: {error}") from None


def bundled_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def load_profile(name: str) -> Profile:
    bundled = bundled_profiles()
    if name not in bundled and not name.lower().endswith(".toml"):
        raise unknown("profile", name, bundled)
    path = bundled.get(name, Path(name))
    # The name goes into a comment in the output.
    shown = Path(name).name if re.fullmatch(_FILE_NAME, path.name, re.ASCII) else "profile.toml"
    return read_toml(path, lambda table: _from_table(table, shown, path.parent))


def _template(folder: Path, suffix: str, name: object) -> str:
    if not re.fullmatch(r"[\w.-]{1,50}", suffix, re.ASCII) or suffix in (".S", ".h", ".json"):
        raise BadInput(f"{quoted(suffix)} cannot end the name of an extra file")
    try:
        return read_text(folder / str(name), _LARGEST_TEMPLATE)
    except BadInput as error:
        raise BadInput(f"cannot read the template {quoted(name)}: {error}") from None


def _with_targets(entry: dict[str, Any], usual: list[str]) -> dict[str, Any]:
    targets = given_or(parsed(entry, _KernelTable).targets, usual)
    require_known("target", (*usual, *targets), (*_WORD_SIZES, *MACHINES))
    return {**entry, "targets": targets}


def _from_table(given: dict[str, Any], name: str, folder: Path) -> Profile:
    table = parsed(given, _ProfileTable)
    if not table.kernels:
        raise BadInput("it needs at least one table such as [kernels.mul]")
    for key, pattern in (("include", _FILE_NAME), ("include_if", r"\w+")):
        if {"include", key} & {*given} and not re.fullmatch(pattern, getattr(table, key), re.ASCII):
            raise BadInput("include must name a header, and include_if a macro")
    files = {end: _template(folder, end, file) for end, file in table.files.items()}
    usual = given_or(table.targets, _WORD_SIZES)
    kernels = {key: _with_targets(entry, usual) for key, entry in table.kernels.items()}
    library = None if table.library is None else library_in(table.library)
    profile = Profile(name=name, folder=folder, **given)
    return replace(profile, files=files, kernels=kernels, library=library)
