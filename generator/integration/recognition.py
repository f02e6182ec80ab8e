"""Tell which library a tree holds, and whether it is as the profile expects."""

import re
from collections.abc import Mapping

from emulate.errors import BadInput, quoted

from ..profiles import Profile, bundled_profiles, load_profile
from ..profiles.library import Library
from .tree import RECORD, Tree, digest


def _has(tree: Tree, marks: Mapping[str, str]) -> bool:
    texts = ((tree.original(name), pattern) for name, pattern in marks.items())
    return all(x is not None and re.search(y, x.decode(errors="replace"), re.M) for x, y in texts)


def recognise(tree: Tree, own_profile: str | None) -> tuple[Profile, Library]:
    profiles = map(load_profile, [own_profile] if own_profile else bundled_profiles())
    known = [(each, each.library) for each in profiles if each.library]
    if not known:
        raise BadInput(f"the profile {quoted(own_profile)} has no [library] table")
    alike = [(profile, library) for profile, library in known if _has(tree, library.marks)]
    if not alike:
        names = ", ".join(dict.fromkeys(library.name for _, library in known))
        raise BadInput(f"{tree.shown('')} is not the top folder of a known library: {names}")
    for profile, library in alike:
        if _has(tree, library.version_marks):
            return profile, library
    tried = " or ".join(library.version for _, library in alike)
    name = alike[0][1].name
    raise BadInput(f"{tree.shown('')} is a version of {name} that was not tried; use {tried}")


def require_prime(tree: Tree, name: str, p: int) -> None:
    """People make a parameter set of their own by changing the constants of another."""
    text = (tree.original(name) or b"").lower()
    words = (b"%x" % (p >> at & (1 << 64) - 1) for at in range(0, p.bit_length(), 64))
    if not all(word in text for word in words):
        raise BadInput(f"{tree.shown(name)} does not hold the prime that the profile expects there")


def _refuse_if_record_is_lost(tree: Tree, library: Library) -> None:
    generated = (each.folder for each in library.sets if (tree.root / each.folder).exists())
    if not tree.is_integrated and (folder := next(generated, None)):
        raise BadInput(
            f"{tree.shown(folder)} is from an earlier run, but {RECORD} is missing, so the tree "
            "cannot be restored; integrate a fresh copy of the library, and read the security "
            "notice in fieldsmith's CHANGELOG.md"
        )


def require_as_tried(tree: Tree, library: Library, name: str) -> None:
    if (data := tree.original(name)) is None:
        raise BadInput(f"{tree.shown(name)} is missing")
    if name in library.digests and library.digests[name] != digest(data):
        _refuse_if_record_is_lost(tree, library)
        known = f"{library.name} {library.version}"
        raise BadInput(f"{tree.shown(name)} differs from that of {known}, so it is left alone")
