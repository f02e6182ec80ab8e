"""What a user may say of a package in its files for Cargo and CMake. A later run keeps that."""

import re
from collections.abc import Collection, MutableMapping
from dataclasses import dataclass
from typing import Any

from emulate.errors import BadInput

CARGO, CMAKE = "Cargo.toml", "CMakeLists.txt"
_PROJECT = re.compile(r'^project\s*\(\s*\w+((?:"(?:[^"\\]|\\.)*"|#.*|[^()"#])*)\)', re.M | re.I)
_OUR_DESCRIPTION = re.compile(r"Constant-time arithmetic modulo a \d+-bit prime")
Table = MutableMapping[str, Any]


@dataclass(frozen=True)
class Earlier:
    """What is known of the package that a run replaces."""

    prefix: str
    # Its files that the new package does not have.
    dropped: Collection[str]


def _cmake(users: str, ours: str) -> str:
    """All that follows the name in `project`, such as the version, is the user's."""
    if not (theirs := _PROJECT.search(users)):
        return ours
    own = _PROJECT.search(ours)
    assert own
    return ours[: own.start(1)] + theirs[1] + ours[own.end(1) :]


def _overlay(users: Table, ours: Table) -> None:
    """The code needs our keys. The user's other keys stay, and so do their entries in a list."""
    for key, value in ours.items():
        theirs = users.get(key)
        if isinstance(theirs, dict) and isinstance(value, dict):
            # A dependency that a workspace gives can have no version of its own.
            if not theirs.get("workspace"):
                _overlay(theirs, value)
        elif isinstance(theirs, list) and isinstance(value, list):
            theirs.extend([each for each in value if each not in theirs])
        elif theirs != value:
            users[key] = value


def _table(document: Table, name: str) -> Table:
    table = document.get(name)
    return table if isinstance(table, dict) else {}


def _cargo(users_text: str, ours_text: str, earlier: Earlier) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        users, ours = tomlkit.parse(users_text), tomlkit.parse(ours_text)
    except (TOMLKitError, RecursionError) as error:
        raise BadInput(f"is not valid TOML: {error}") from None
    package = _table(users, "package")
    chosen = package.keys() - {"edition"}
    if package.get("name") == earlier.prefix:
        chosen.discard("name")
    if _OUR_DESCRIPTION.fullmatch(str(package.get("description"))):
        chosen.discard("description")
    for key in chosen:
        _table(ours, "package").pop(key, None)
    if "default" in _table(users, "features"):
        _table(ours, "features").pop("default", None)
    if "native/portable.c" in earlier.dropped:
        # They were for the C, and `links` would keep two crates with one prefix out of a program.
        package.pop("links", None)
        _table(users, "build-dependencies").pop("cc", None)
        if not _table(users, "build-dependencies"):
            users.pop("build-dependencies", None)
    _overlay(users, ours)
    return tomlkit.dumps(users)


def with_users_metadata(name: str, users: str, ours: str, earlier: Earlier) -> str:
    return _cargo(users, ours, earlier) if name == CARGO else _cmake(users, ours)
