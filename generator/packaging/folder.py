"""A package's folder. A run replaces an earlier package there, and leaves all else alone."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from emulate.model.machines import MACHINES
from emulate.system.files import read_text

from ..emit.output import Destination
from ..emit.ownership import Claim, objections

RECORD = "generated-files.txt"
_LARGEST_RECORD = 1 << 24
# Files of these kinds have a banner. For any other, the record is the only evidence.
_MARKED = (".S", ".c", ".h", ".json", ".md", ".rs", ".toml", ".txt")


def _earlier_files(folder: Path) -> list[str]:
    """Those that the record lists, and that are still there and inside the folder."""
    if not (folder / RECORD).is_file():
        return []
    names = read_text(folder / RECORD, _LARGEST_RECORD, "replace").split()
    present = (name for name in names if name != RECORD and os.path.isfile(folder / name))
    return [x for x in present if (folder / x).resolve().is_relative_to(folder.resolve())]


def _claim(p: int, names: Collection[str], earlier: Collection[str]) -> Claim:
    unmarked = [RECORD, *(name for name in earlier if not name.endswith(_MARKED))]
    return Claim(p, [*names, RECORD], dict.fromkeys(unmarked, ""))


def require_room(destination: Destination, p: int, names: Collection[str]) -> None:
    earlier = _earlier_files(destination.folder)
    # The targets' files name the earlier package's prime, whatever its prefix or language.
    of_targets = [name for name in earlier if Path(name).parent.name in MACHINES]
    destination.require(_claim(p, [*names, *of_targets], earlier))


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    # A folder that holds something of the user's stays.
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def write_package(destination: Destination, p: int, files: Mapping[str, str]) -> None:
    folder = destination.folder
    earlier = _earlier_files(folder)
    # Not even --force removes a file of the user's that is in nobody's way.
    claim = _claim(p, earlier, earlier)
    users = {name for name, cause in objections(folder, claim) if cause == claim.stranger}
    stale = [name for name in earlier if name not in files and name not in users]
    texts = {**files, RECORD: "\n".join(sorted(files)) + "\n"}
    contents = {name: text.encode() for name, text in texts.items()}
    destination.write(contents, _claim(p, [*files, *stale], earlier))
    for name in stale:
        _remove(folder, name)
