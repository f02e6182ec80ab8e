"""The one rule for a loop: induction on its laps, in step with the loop of the meaning.

A tactic proposes the invariant. It must hold on entry. From any state in which it holds, with
rounds for another lap to come, the code must reach the head again and keep it. The proof then goes
on from any such state with only the last rounds left. Whatever the invariant does not name is
unknown at the head, and the count alone must decide every branch. So no cost depends on the count.
"""

from typing import Any

from ...model.rounds import Outcome, Rounds, unrolled
from ..kernel.polynomial import Word, affine, substitute, variable
from ..machine.wrapped import plain
from ..outcome import Stuck
from .invariants import Body, Invariant, Invariants, Location, Pace, Slot, put, snapshot, stage
from .streams import Stream


def _name(location: Location) -> str:
    if isinstance(location, Slot):
        return f"the word at {location.offset} in {location.region}"
    return location


class Induction:
    """One time that a call comes to a loop."""

    def __init__(self, body: Body, rounds: Rounds, pace: Pace) -> None:
        self.body, self.run, self.rounds, self.pace = body, body.run, rounds, pace
        stride = pace.rounds_per_lap
        if min(pace.laps_before, pace.rounds_before, pace.fewest_left - 1, stride - 1) < 0:
            raise Stuck("its loop runs backwards")
        # The count is `fixed` plus `slope` times one atom, if it has any.
        line = (None, 0, rounds.count) if isinstance(rounds.count, int) else affine(rounds.count)
        if not line or line[1] not in (0, stride):
            raise Stuck("cannot share its rounds among its laps")
        self._atom, self._fixed = line[0], line[2]
        self._last = pace.fewest_left + (self._fixed - pace.fewest_rounds) % stride
        self._offset = (self._fixed - pace.rounds_before - self._last) // stride
        least, most = self.run.atoms.interval(rounds.count)
        if least < pace.rounds_before + self._last:
            raise Stuck("cannot show that it has the rounds for a lap")
        self._most_laps = (most - pace.rounds_before - self._last) // stride
        self.values, self._count = list(rounds.first), rounds.count
        self._made = [Stream() for _ in range(rounds.streams_made)]
        self._is_sweep = bool(rounds.streams or self._made)
        if self._is_sweep and (pace.rounds_before or pace.laps_before or not body.streams):
            raise Stuck("cannot follow its arrays from their first entries")

    def go_to_the_head(self) -> None:
        rounds = 1 + self.pace.rounds_before + self.pace.rounds_per_lap
        if not self.run.run(self.body.limit * rounds, until=self.pace.head):
            raise Stuck("it returns too soon")
        if self.body.streams:
            self.body.streams.settle()

    def enter(self, has_arrived: bool = False) -> None:
        self.take_rounds(0, self.pace.rounds_before)
        for _ in range(self.pace.laps_before + (not has_arrived)):
            self.go_to_the_head()
        self.first = list(self.values)
        self.on_entry = snapshot(self.run, list(self.run.state.registers))
        streams = self.body.streams
        self._contents = streams and dict(streams.contents)
        self._sweep = streams.start(self._count, self._made) if streams and self._is_sweep else None

    def take_rounds(self, done: Word, number: int, are_last: bool = False) -> None:
        """On the side of the meaning, which takes the code through any inner loops."""
        rounds, streams = self.rounds, self.body.streams
        places = range(number)[::-1] if rounds.is_reversed else range(number)
        first = self._count - done - number if rounds.is_reversed else done
        sweep = self._sweep if self._is_sweep and number else None
        if streams and sweep:
            streams.open(sweep, first, number)
        made: list[Any] = [None] * number
        for lap, at in enumerate(places):
            entries = (
                [streams.entry(each, first + at) for each in rounds.streams] if streams else []
            )
            values, made[at] = rounds.step(done + lap, self.values, entries)
            self.values = list(values)
        if streams and sweep:
            streams.expect(sweep, first, made, are_last)

    def _changing(self, invariant: Invariant) -> list[Location]:
        words = (word for each in invariant.carried for word in (*each.words, *dict(each.copies)))
        return [*invariant.scratch, *words]

    def assume(self, invariant: Invariant, laps: Word, atom_is: Word | None = None) -> None:
        """Go to the head after so many laps, and keep only what the invariant says."""
        run = self.run

        def restated(word: Word) -> Word:
            return word if atom_is is None else substitute(word, self._atom, atom_is)  # type: ignore[arg-type]

        self._count = restated(self.rounds.count)
        for location, per_lap in invariant.counters.items():
            if location not in self.on_entry:
                raise Stuck(f"{_name(location)} is not set before the loop")
            put(
                run,
                location,
                restated(plain(run.atoms, self.on_entry[location][0])) + per_lap * laps,
            )
        if whole := run.state.vectors.names_in_use().intersection(invariant.registers):
            raise Stuck(f"it cannot follow all of {min(whole)} from lap to lap")
        run.state.forget_scratch((*invariant.registers, "sp"))
        # Each gets an unknown of its own, or two of them would compare as equal.
        for location in self._changing(invariant):
            put(run, location, run.atoms.unknown("what the lap before left behind"))
        if run.manifest.wipe:
            run.secrets.soil(invariant.secrets.registers, flags=True)
            run.memory.abandoned |= dict.fromkeys(invariant.secrets.stack, run.atoms.secret)
        leaders = [invariant.alike.get(index, index) for index in range(len(self.first))]
        steady = {index: self.first[index] for index in invariant.steady}
        sizes = {index: self.rounds.sizes[index] for index in leaders if index not in steady}
        values = self.body.assume(invariant.carried, sizes, steady)
        self.values = [values[index] for index in leaders]

    def require(self, invariant: Invariant) -> None:
        """All that the invariant says of one moment."""
        run, values, allowed = self.run, self.values, invariant.secrets
        if run.manifest.wipe and allowed.joined(run.secrets.places()) != allowed:
            raise Stuck("cannot show where its laps leave secrets")
        if self.body.streams and self.body.streams.contents != self._contents:
            raise Stuck("an array changes in a loop that does not go through it")
        pairs = [(values[one], values[other], one) for one, other in invariant.alike.items()]
        pairs += [(values[index], self.first[index], index) for index in invariant.steady]
        for x, y, index in pairs:
            residue = self.body.ring.residue
            if x != y if self.rounds.sizes[index] else residue(x) != residue(y):
                raise Stuck("two values that its invariant takes for equal are not")
        self.body.require(invariant.carried, values)

    def assume_any_lap(self, invariant: Invariant) -> Word | None:
        """Return the rounds that are done, or None if no count leaves room for a lap."""
        if not self._most_laps:
            return None
        laps = self.run.new_count(range(self._most_laps))
        to_come = self.run.new_count(range(1, self._most_laps + 1))
        self.assume(invariant, laps, None if self._atom is None else laps + to_come - self._offset)
        return self.pace.rounds_before + self.pace.rounds_per_lap * laps

    def take_lap(self, done: Word) -> None:
        accesses = self.run.memory.accesses
        first = len(accesses)
        self.take_rounds(done, self.pace.rounds_per_lap)
        self.go_to_the_head()
        # One such lap may follow another.
        accesses += accesses[first:]

    def require_lap(self, invariant: Invariant) -> None:
        run, registers = self.run, (*invariant.registers, "sp")
        if (done := self.assume_any_lap(invariant)) is None:
            return
        wanted = snapshot(run, registers)
        for location, per_lap in invariant.counters.items():
            if location not in wanted:
                raise Stuck(f"{_name(location)} is both a counter and unknown")
            wanted[location] = [plain(run.atoms, wanted[location][0]) + per_lap]
        self.take_lap(done)
        found, changing = snapshot(run, registers), self._changing(invariant)
        free = {byte for each in changing if isinstance(each, Slot) for byte in each.bytes}
        for location in sorted({*wanted, *found}, key=str):
            if wanted.get(location) == found.get(location) or location in changing:
                continue
            if not (isinstance(location, Slot) and free.issuperset(location.bytes)):
                raise Stuck(f"{_name(location)} does not keep in step with the laps")
        self.require(invariant)

    def leave(self, invariant: Invariant) -> Outcome:
        """The code goes on by itself, when the proof next needs it to."""
        laps = self._offset + (0 if self._atom is None else variable(self._atom))
        self.assume(invariant, laps)
        self.take_rounds(self.rounds.count - self._last, self._last, are_last=True)
        return self.values, self._made


class LoopRule:
    """A way to repeat, for a meaning that is worked out beside the code."""

    def __init__(self, body: Body, invariants: Invariants) -> None:
        self._body, self._invariants = body, invariants

    def __call__(self, rounds: Rounds) -> Outcome:
        invariant = self._invariants.get(rounds.name)
        if isinstance(rounds.count, int) and not (invariant and rounds.is_fixed):
            return unrolled(rounds)
        if not invariant:
            raise Stuck("cannot find a loop that the count steers")
        with stage("on entry to its loop", self._body):
            loop = Induction(self._body, rounds, invariant.pace)
            loop.enter()
            loop.require(invariant)
        with stage("in a lap of its loop", self._body):
            loop.require_lap(invariant)
        with stage("on leaving its loop", self._body):
            return loop.leave(invariant)
