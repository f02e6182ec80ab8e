"""Tell which library a tree holds, and whether it is as the profile expects."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from emulate.errors import BadInput, quoted

from ..emit.marks import has_banner
from ..profiles import Profile, bundled_profiles, load_profile
from ..profiles.library import Library
from .tree import RECORD, Tree, digest


def _has(tree: Tree, marks: Mapping[str, str]) -> bool:
    return all(
        any(re.search(pattern, tree.text(file), re.M) for file in tree.files_like([name]))
        for name, pattern in marks.items()
    )


def _folder_below(tree: Tree, libraries: Sequence[Library]) -> str:
    """A paper's repository often has the library beside its other code."""
    for folder in sorted(tree.root.glob("*/")):
        with suppress(BadInput, OSError):
            if any(_has(Tree(folder), each.marks) for each in libraries):
                return folder.name
    return ""


def recognise(tree: Tree, own_profile: str | None) -> tuple[Profile, Library]:
    profiles = map(load_profile, [own_profile] if own_profile else bundled_profiles())
    known = [(each, each.library) for each in profiles if each.library]
    if not known:
        raise BadInput(f"the profile {quoted(own_profile)} has no [library] table")
    alike = [(profile, library) for profile, library in known if _has(tree, library.marks)]
    if not alike and (below := _folder_below(tree, [library for _, library in known])):
        raise BadInput(f"the library is one folder down: give {tree.shown(below)} as DIR")
    if not alike:
        names = ", ".join(dict.fromkeys(library.name for _, library in known))
        raise BadInput(f"{tree.shown('')} is not the top folder of a known library: {names}")
    for profile, library in alike:
        if _has(tree, library.version_marks):
            return profile, library
    tried = " or ".join(library.version for _, library in alike)
    name = alike[0][1].name
    raise BadInput(f"{tree.shown('')} is a version of {name} that was not tried; use {tried}")


def refuse_if_record_is_lost(tree: Tree, generated: Iterable[str]) -> None:
    ours = (name for name in generated if has_banner(tree.original(name) or b""))
    if not tree.is_integrated and (name := next(ours, None)):
        raise BadInput(
            f"{tree.shown(name)} is from an earlier run, but {RECORD} is missing, so the tree "
            "cannot be restored; integrate a fresh copy of the library, and read the security "
            "notice in fieldsmith's CHANGELOG.md"
        )


def require_as_tried(tree: Tree, library: Library, name: str) -> None:
    if (data := tree.original(name)) is None:
        raise BadInput(f"{tree.shown(name)} is missing")
    if name in library.digests and library.digests[name] != digest(data):
        known = f"{library.name} {library.version}"
        raise BadInput(f"{tree.shown(name)} differs from that of {known}, so it is left alone")
