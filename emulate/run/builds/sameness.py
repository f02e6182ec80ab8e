"""Whether two images hold the same code, wherever each has put it."""

from collections.abc import Container, Mapping

from ...model.image import Image, Section


def _moved_targets(section: Section, other: Image, shift: int) -> list[tuple[int, int]] | None:
    """Return each address that the section refers to, and how far that moved in the other image.
    Return None unless the other image has the same bytes, `shift` bytes further on."""
    twin = other.section_at(section.address + shift, len(section.data))
    if twin is None or twin.unlinked is None or section.unlinked is None:
        return None
    start, size = section.address + shift - twin.address, len(section.data)
    theirs = {at - start: each for at, each in twin.relocations.items() if 0 <= at - start < size}
    if (
        twin.alignment < section.alignment
        or start % max(1, section.alignment)
        or (twin.executable, twin.writable) != (section.executable, section.writable)
        or twin.unlinked[start : start + size] != section.unlinked
        or {at: each.kind for at, each in theirs.items()}
        != {at: each.kind for at, each in section.relocations.items()}
    ):
        return None
    return [
        (ours.symbol, theirs[at].symbol + theirs[at].addend - ours.symbol - ours.addend)
        for at, ours in section.relocations.items()
    ]


def _section_address(image: Image, address: int) -> int | None:
    section = image.section_at(image.even(address))
    return section.address if section else None


def same_code(
    image: Image,
    entry: int,
    other: Image,
    other_entry: int,
    unused: Container[int] = (),
    twins: Mapping[int, int] = {},
) -> bool:
    """True if the entry's section, and every section that it refers to, is in the other image too.
    Whatever holds of a call to one entry then holds of a call to the other.

    Where the entry's own section refers to one of the `unused` sections, that may differ. `twins`
    has further addresses, each with the one that must stand for it in the other image.
    """
    waiting = [(ours, theirs - ours) for ours, theirs in [*twins.items(), (entry, other_entry)]]
    shifts: dict[int, int] = {}
    while waiting:
        address, shift = waiting.pop()
        section = image.section_at(image.even(address))
        if section is None or shifts.get(section.address, shift) != shift:
            return False
        if section.address not in shifts:
            skipped = () if shifts else unused
            shifts[section.address] = shift
            if (targets := _moved_targets(section, other, shift)) is None:
                return False
            waiting += {x for x in targets if _section_address(image, x[0]) not in skipped}
    return True
