"""What the laps of one loop have shown so far. Each lap can only weaken it."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from ...model.signatures import Argument
from ..contracts.invariants import Carried, Invariant, Location, Pace, Slot, Snapshot, snapshot
from ..kernel.polynomial import Polynomial, atoms_in
from ..machine.execution import Execution
from ..machine.secrets import Places
from ..machine.wrapped import Cell


class Seen(NamedTuple):
    """A number at the head of a loop."""

    form: Argument
    most: int
    value: Any


Words = tuple[Location, ...]


def state_of(run: Execution) -> Snapshot:
    # Hand-written code may park a pointer in the low lanes of a vector.
    prefix = run.code.image.facts.low_vector
    vectors = [prefix + name.lstrip("zm") for name in run.state.vectors.registers] if prefix else []
    return snapshot(run, [*run.state.registers, *run.convention.kept, *vectors])


def _growth(before: list[Cell] | None, after: list[Cell] | None) -> int | None:
    if before == after:
        return 0
    words = [each[0] for each in (before, after) if each and len(each) == 1]
    if len(words) < 2 or not all(isinstance(each, int | Polynomial) for each in words):
        return None
    step = words[1] - words[0]  # type: ignore[operator]
    return step if isinstance(step, int) else None


class Lesson:
    def __init__(self, pace: Pace, word_bytes: int) -> None:
        self.pace, self._word_bytes = pace, word_bytes
        # By word, what each lap has added to it; or None, if that was not the same number.
        self._growths: dict[Location, int | None] = {}
        self._has_seen_a_lap = False
        # The words that are made from the count, though no lap changes them.
        self._counts: set[Location] = set()
        self.has_inner_loop = False
        self._secrets = Places()
        # Carried values by their indices, and numbers by their words. Those of one class have been
        # equal every time.
        self._classes: dict[int | Words, Hashable] | None = None
        self._numbers: dict[Words, Seen] = {}
        self._changed: set[int] = set()

    def note_lap(self, before: Snapshot, after: Snapshot) -> None:
        for location in dict.fromkeys((*before, *after)):
            growth = _growth(before.get(location), after.get(location))
            earlier = self._growths.get(location, 0 if self._has_seen_a_lap else growth)
            self._growths[location] = growth if growth == earlier else None
        self._has_seen_a_lap = True

    def note_count(self, state: Snapshot, count: Any) -> None:
        atoms = set(atoms_in(count))
        words = ((at, cells[0]) for at, cells in state.items() if isinstance(cells[0], Polynomial))
        self._counts = {at for at, word in words if not atoms.isdisjoint(atoms_in(word))}

    def note_secrets(self, run: Execution) -> None:
        if run.manifest.wipe:
            self._secrets = self._secrets.joined(run.secrets.places())

    def note_values(
        self, values: Sequence[Any], first: Sequence[Any], numbers: Mapping[Words, Seen]
    ) -> None:
        self._changed |= {at for at, value in enumerate(values) if value != first[at]}
        now: dict[int | Words, Any] = dict(enumerate(values))
        now.update((words, seen.value) for words, seen in numbers.items())
        earlier = dict.fromkeys(now) if self._classes is None else self._classes
        names: dict[Hashable, int] = {}
        self._classes = {
            member: names.setdefault((earlier[member], value), len(names))
            for member, value in now.items()
            if member in earlier
        }
        self._numbers = {
            words: seen._replace(most=max(seen.most, self._numbers.get(words, seen).most))
            for words, seen in numbers.items()
            if words in self._classes
        }

    def _scratch(self) -> list[Slot]:
        """In pieces that do not overlap."""
        lost = (x for x, growth in self._growths.items() if growth is None and isinstance(x, Slot))
        slots: list[Slot] = []
        for region, at in sorted({byte for slot in lost for byte in slot.bytes}):
            last = slots[-1] if slots else None
            if (
                last
                and (last.region, last.offset + last.size) == (region, at)
                and at % self._word_bytes
            ):
                slots[-1] = last._replace(size=last.size + 1)
            else:
                slots.append(Slot(region, at, 1))
        return slots

    def invariant(self, carried: Sequence[Carried] | None = None) -> Invariant:
        """The carried numbers are those that it has seen, unless they are given."""
        scratch, growths = self._scratch(), self._growths
        free = {byte for slot in scratch for byte in slot.bytes}
        known = {x: growth for x, growth in growths.items() if growth is not None}
        known = {x: y for x, y in known.items() if isinstance(x, str) or free.isdisjoint(x.bytes)}
        # An inner loop over the same count needs its copies as they are.
        copies = set() if self.has_inner_loop else self._counts
        counters = {x: growth for x, growth in known.items() if growth or x in copies}
        classes, leaders = self._classes or {}, dict[Hashable, int]()
        indices = [member for member in classes if isinstance(member, int)]
        alike = {index: leaders.setdefault(classes[index], index) for index in indices}
        if carried is None:
            carried = [
                Carried(leaders.get(classes[words]), words, seen.most, form=seen.form)
                for words, seen in self._numbers.items()
                if words[0] not in known
            ]
        return Invariant(
            self.pace,
            counters,
            carried,
            [x for x in known if isinstance(x, str)],
            scratch,
            self._secrets,
            {index: leader for index, leader in alike.items() if index != leader},
            [index for index in leaders.values() if index not in self._changed],
        )
