"""Where the arguments lie, for a kernel that does not follow the standard convention.

Every argument but a word still has a buffer. One that lies in registers alone has a private buffer,
to which the code gets no pointer. On entry its words move into the registers, and on return the
registers move into it. So all else that checks a kernel goes on reading and writing buffers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import BadInput, quoted
from .layout import Layout
from .signatures import Argument

_POINTER = re.compile(r"\*([a-z0-9]+)([+-][0-9]{1,4})?", re.ASCII)
_RANGE = re.compile(r"([a-z]+)([0-9]{1,2})-\1([0-9]{1,2})", re.ASCII)
_NUMBERED = re.compile(r"([a-z]+)([0-9]+)", re.ASCII)
_SHORTEST_RANGE = 3


def registers_in(text: str) -> tuple[str, ...]:
    """Spaces separate the names, and "r0-r2" stands for three."""
    names: list[str] = []
    for name in text.split():
        found = _RANGE.fullmatch(name)
        numbers = range(int(found[2]), int(found[3]) + 1) if found else ()
        names += [f"{found[1]}{number}" for number in numbers] if found and numbers else [name]
    return tuple(names)


def registers_text(names: Sequence[str]) -> str:
    runs: list[list[str]] = []
    following = ""
    for name in names:
        if name != following:
            runs.append([])
        runs[-1].append(name)
        found = _NUMBERED.fullmatch(name)
        following = f"{found[1]}{int(found[2]) + 1}" if found else ""
    texts = (f"{x[0]}-{x[-1]}" if len(x) >= _SHORTEST_RANGE else " ".join(x) for x in runs)
    return " ".join(texts)


@dataclass(frozen=True)
class Place:
    # The register that holds a word, or that points to a buffer.
    register: str = ""
    # The buffer starts so many bytes after where the register points.
    offset: int = 0
    # These hold the buffer's words, the lowest first. Beside a pointer they are copies.
    words: tuple[str, ...] = ()
    is_word: bool = False

    @property
    def registers(self) -> tuple[str, ...]:
        return (self.register, *self.words) if self.register else self.words

    def __str__(self) -> str:
        if self.is_word:
            return self.register
        pointer = f"*{self.register}{self.offset:+}".removesuffix("+0") if self.register else ""
        return f"{pointer} {registers_text(self.words)}".strip()


class Held(NamedTuple):
    """A word of a buffer that a register holds."""

    register: str
    argument: Argument
    offset: int
    # Whether the word lies in memory that the code can reach, too.
    is_copy: bool


def _is_given(names: Sequence[Argument]) -> bool:
    return any(each.read or each.value is not None for each in names)


def held_words(
    parameters: Sequence[Sequence[Argument]], places: Sequence[Place], step: int, on_entry: bool
) -> Iterator[Held]:
    """Those of the inputs on entry, or else those of the results on return."""
    for names, place in zip(parameters, places, strict=False):
        if _is_given(names) if on_entry else any(each.written for each in names):
            for index, register in enumerate(place.words):
                yield Held(register, names[0], index * step, bool(place.register))


def _require_fit(place: Place, argument: Argument, layout: Layout) -> None:
    name = argument.name
    if argument.limbs or argument.kind == "digits":
        raise BadInput(f"{name} is in a form of its own, so it cannot have 'registers'")
    if not place.words:
        return
    if argument.length or argument.offsets or argument.destroyed:
        raise BadInput(f"{name} must lie in memory alone, as in '*{place.words[0]}'")
    words, rest = divmod(layout.size(argument), layout.word_bits // 8)
    if rest and not place.register:
        raise BadInput(f"{name} is no whole number of words, so it cannot lie in registers")
    if len(place.words) > words or (len(place.words) < words and not place.register):
        hint = f"; a pointer is written '*{place.words[0]}'" if len(place.words) == 1 else ""
        given = f"'registers' gives it {len(place.words)}"
        raise BadInput(f"{name} has {words} words, but {given}{hint}")


def _place(text: str, names: Sequence[Argument], layout: Layout) -> Place:
    if not names:
        raise BadInput("'registers' lists no unused argument")
    first, _, rest = " ".join(text.split()).partition(" ")
    if not first:
        raise BadInput(f"'registers' gives {names[0].name} no register")
    if names[0].kind == "word":
        if rest or first.startswith("*"):
            raise BadInput(f"{names[0].name} is a word, so it takes one register and no pointer")
        return Place(first, is_word=True)
    pointer = _POINTER.fullmatch(first)
    if pointer:
        place = Place(pointer[1], int(pointer[2] or 0), registers_in(rest))
    else:
        place = Place(words=registers_in(text))
    for argument in names:
        _require_fit(place, argument, layout)
    return place


def places_of(
    texts: Sequence[str], parameters: Sequence[Sequence[Argument]], layout: Layout
) -> tuple[Place, ...]:
    """One for each parameter."""
    places = tuple(_place(x, names, layout) for x, names in zip(texts, parameters, strict=True))
    step = layout.word_bits // 8
    entering = [place.register for place in places if place.register]
    entering += (each.register for each in held_words(parameters, places, step, on_entry=True))
    leaving = [each.register for each in held_words(parameters, places, step, on_entry=False)]
    for names, when in ((entering, "on entry"), (leaving, "on return")):
        for name, count in Counter(names).items():
            if count > 1:
                raise BadInput(f"{quoted(name)} cannot hold two things {when}")
    return places
