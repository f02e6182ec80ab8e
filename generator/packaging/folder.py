"""A package's folder. A run replaces an earlier package there, and leaves all else alone."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from emulate.errors import BadInput, quoted
from emulate.model.machines import MACHINES
from emulate.system.files import read_text

from ..emit.marks import head_of, mark_of
from ..emit.output import Destination
from ..emit.ownership import Claim, objections
from .metadata import CARGO, CMAKE, Earlier, with_users_metadata

RECORD = "generated-files.txt"
# It tells whether the user has changed a file that is theirs to edit.
DIGESTS = "generated-files.sha256"
_LARGEST_FILE = 1 << 24
# Files of these kinds have a banner. For any other, the record is the only evidence.
_MARKED = (".S", ".c", ".h", ".json", ".md", ".rs", ".toml", ".txt")


def _text(path: Path) -> str:
    return read_text(path, _LARGEST_FILE, "replace") if path.is_file() else ""


def _is_inside(folder: Path, name: str) -> bool:
    path = folder / name
    return os.path.isfile(path) and path.resolve().is_relative_to(folder.resolve())


def _earlier_files(folder: Path) -> list[str]:
    """Those that the record lists, and that are still there and inside the folder."""
    names = _text(folder / RECORD).split()
    return [name for name in names if name != RECORD and _is_inside(folder, name)]


def _digest(data: bytes) -> str:
    """A checkout may change the line ends."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _unedited(folder: Path) -> dict[str, str]:
    """By name, the digest of each file that is the user's to edit, and is as a run wrote it."""
    lines = re.findall(r"^([0-9a-f]{64})  (\S+)$", _text(folder / DIGESTS), re.MULTILINE)
    present = ((name, digest) for digest, name in lines if _is_inside(folder, name))
    return {name: x for name, x in present if _digest((folder / name).read_bytes()) == x}


def _claim(p: int, names: Collection[str], earlier: Collection[str]) -> Claim:
    unmarked = [RECORD, *(name for name in earlier if not name.endswith(_MARKED))]
    return Claim(p, [*names, RECORD], dict.fromkeys(unmarked, ""))


def _claim_of_copies(folder: Path, copies: Mapping[str, bytes]) -> Claim:
    """An edited copy may be the only one of its text."""
    unedited = _unedited(folder)
    names = [name for name in copies if name not in unedited]
    return Claim(None, names, stranger="differs from the file given, and is no earlier copy of it")


def _keeping_metadata(destination: Destination, name: str, ours: str, earlier: Earlier) -> str:
    path = destination.folder / name
    if not (path.is_file() and mark_of(path)) or name in _unedited(destination.folder):
        return ours
    users = read_text(path, _LARGEST_FILE)
    if users.strip() == ours.strip():
        return ours
    try:
        return with_users_metadata(name, users, ours, earlier)
    except BadInput as error:
        if destination.force:
            return ours
        raise BadInput(f"{quoted(str(path), 200)} {error}") from None


def require_room(
    destination: Destination, p: int, names: Collection[str], copies: Mapping[str, bytes]
) -> None:
    earlier = _earlier_files(destination.folder)
    # The targets' files name the earlier package's prime, whatever its prefix or language.
    of_targets = [name for name in earlier if Path(name).parent.name in MACHINES]
    # A manifest beside a user's source counts as the user's too, so the source is named first.
    of_targets.sort(key=lambda name: name.endswith(".json"))
    destination.require(_claim(p, [*names, DIGESTS, *of_targets], earlier))
    destination.require(_claim_of_copies(destination.folder, copies), copies)
    if CARGO in names:  # One that cannot be read is refused before the long work.
        _keeping_metadata(destination, CARGO, "", Earlier("", ()))


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    # A folder that holds something of the user's stays.
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _stale(folder: Path, p: int, names: Collection[str]) -> list[str]:
    """Not even --force removes a file of the user's that is in nobody's way."""
    earlier = _earlier_files(folder)
    claim = _claim(p, earlier, earlier)
    users = {name for name, cause in objections(folder, claim) if cause == claim.stranger}
    users |= {CARGO, CMAKE} - _unedited(folder).keys()
    return [name for name in earlier if name not in names and name not in users]


def _earlier_prefix(folder: Path) -> str:
    """It is the title of the README."""
    readme = folder / "README.md"
    return head_of(readme).partition("\n")[0].removeprefix("# ") if readme.is_file() else ""


def write_package(
    destination: Destination, p: int, files: Mapping[str, str], copies: Mapping[str, bytes]
) -> None:
    """The record leaves out the copies of the user's inputs, as no run removes those."""
    folder, names = destination.folder, [*files, DIGESTS]
    stale, texts = _stale(folder, p, names), dict(files)
    digests = {name: x for name, x in _unedited(folder).items() if name not in stale}
    digests |= {name: _digest(data) for name, data in copies.items()}
    earlier = Earlier(_earlier_prefix(folder), stale)
    for name in files.keys() & {CARGO, CMAKE}:
        digests[name] = _digest(files[name].encode())
        texts[name] = _keeping_metadata(destination, name, files[name], earlier)
    texts[DIGESTS] = "".join(f"{digests[name]}  {name}\n" for name in sorted(digests))
    texts[RECORD] = "\n".join(sorted(names)) + "\n"
    contents = {name: text.encode() for name, text in texts.items()} | dict(copies)
    claim = _claim(p, [*names, *stale], _earlier_files(folder))
    destination.write(contents, claim, _claim_of_copies(folder, copies))
    for name in stale:
        _remove(folder, name)
