"""Prove a kernel that repeats a step, for every count, by induction on the laps of its loop.

A tactic proposes the invariant. Counts too small for it are unrolled. For all the others, three
things are checked: it holds on entry, a lap keeps it and leaves fewer rounds to do, and when too
few are left for another lap, the kernel finishes them and returns. Each check runs along one path,
on which the count alone must decide every branch.
"""

from functools import partial

from ...model.contract import describe_aliasing
from ...model.manifest import Kernel, Manifest
from ...model.signatures import COUNT
from ..kernel.polynomial import Word
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.wrapped import plain
from ..outcome import Stuck
from ..tactics.loops import LoopSearch, makes_calls
from .invariants import Body, Invariant, Location, Slot, Start, put, snapshot, stage
from .loop_calls import CallBody
from .loop_words import WordBody
from .routines import with_any


def _unknown(run: Execution) -> Word:
    return run.atoms.unknown("what the lap before left behind")


def _name(location: Location) -> str:
    if isinstance(location, Slot):
        return f"the word at {location.offset} in {location.region}"
    return location


class _AtTheHead:
    """A call that has reached the head of its loop."""

    def __init__(self, body: Body, invariant: Invariant, counts: range) -> None:
        self.body, self.invariant, self.counts = body, invariant, counts
        self.run, self.registers = self.body.run, (*invariant.registers, "sp")
        for _ in range(invariant.laps_before + 1):
            self._go_to_the_head(invariant.rounds_before)

    def _go_to_the_head(self, rounds: int) -> None:
        run = self.run
        if not run.run(self.body.limit * (rounds + 1), until=self.invariant.head):
            raise Stuck("it returns too soon")
        allowed = self.invariant.secrets
        if run.manifest.wipe and allowed.joined(run.secrets.places()) != allowed:
            raise Stuck("cannot show where its laps leave secrets")

    def _skip_laps(self, least_left: int, most_left: int) -> None:
        """Go to the head after any number of laps, and keep only what the invariant says."""
        run, state, invariant = self.run, self.run.state, self.invariant
        most_done = self.counts[-1] - invariant.rounds_before - least_left
        laps = run.new_count(range(most_done // invariant.rounds_per_lap + 1))
        left = run.new_count(range(least_left, most_left + 1))
        count = invariant.rounds_before + invariant.rounds_per_lap * laps + left
        on_entry = snapshot(run, self.registers)
        for location, (per_count, per_lap) in invariant.counters.items():
            first = plain(run.atoms, on_entry[location][0])
            # `count` is n, so with no laps this is the word as it was on entry.
            put(run, location, first + per_count * (count - run.words[COUNT.name]) + per_lap * laps)
        state.forget_scratch(self.registers)
        for location in self._changing():
            put(run, location, _unknown(run))
        if run.manifest.wipe:
            run.secrets.soil(invariant.secrets.registers, flags=True)
            run.memory.abandoned |= dict.fromkeys(invariant.secrets.stack, run.atoms.secret)
        self.body.assume(invariant.carried)

    def _changing(self) -> list[Location]:
        carried = self.invariant.carried
        words = (word for each in carried for word in (*each.words, *dict(each.copies)))
        return [*self.invariant.scratch, *words]

    def require_lap(self, least_left: int) -> None:
        run, invariant = self.run, self.invariant
        self._skip_laps(least_left, self.counts[-1] - invariant.rounds_before)
        wanted = snapshot(run, self.registers)
        for location, counter in invariant.counters.items():
            wanted[location] = [plain(run.atoms, wanted[location][0]) + counter.per_lap]
        self._go_to_the_head(invariant.rounds_per_lap)
        found = snapshot(run, self.registers)
        for location in sorted({*wanted, *found} - {*self._changing()}, key=str):
            if wanted.get(location) != found.get(location):
                raise Stuck(f"{_name(location)} does not keep in step with the laps")
        self.body.require(invariant.carried, invariant.rounds_per_lap)

    def require_exit(self, left: int) -> None:
        self._skip_laps(left, left)
        self.run.run(self.body.limit * (left + 1))
        self.body.require_results(left)


def _unroll(start: Start, counts: range) -> frozenset[str]:
    callees: set[str] = set()
    for count in counts:
        with stage(f"for n = {count}", body := start(count), may_refute=True):
            body.run.run(body.limit * (count + 1))
            body.require_results(count)
        callees |= body.callees
    return frozenset(callees)


def check_invariant(start: Start, counts: range, invariant: Invariant | None) -> frozenset[str]:
    """Raise Stuck unless the contract holds for all the counts, and return the callees' names.

    With no invariant, every count is unrolled.
    """
    if invariant is None:
        return _unroll(start, counts)
    stride, fewest = invariant.rounds_per_lap, invariant.fewest_left
    least = invariant.rounds_before + fewest
    if min(invariant.laps_before, invariant.rounds_before, fewest, stride - 1) < 0:
        raise Stuck("its loop runs backwards")
    if counts[-1] < least + stride:
        raise Stuck("no count is large enough for a lap of its loop")
    callees = _unroll(start, range(counts[0], least))
    # With these rounds left it must finish, and with more it must go round again.
    for left in (None, *range(fewest, fewest + stride)):
        body = start(large := range(max(counts[0], least), counts.stop))
        with stage("on entry to its loop", body):
            call = _AtTheHead(body, invariant, large)
            if left is None:  # the way in is the same each time
                body.require(invariant.carried, invariant.rounds_before)
        with stage("in a lap of its loop" if left is None else "on leaving its loop", body):
            if left is None:
                call.require_lap(fewest + stride)
            else:
                call.require_exit(left)
        callees |= body.callees
    return callees


def _prove_every_count(start: Start, counts: range, search: LoopSearch) -> frozenset[str]:
    try:
        return with_any(search.invariants(start), partial(check_invariant, start, counts))
    except Stuck:
        # A small count that goes wrong explains more than an invariant that does.
        _unroll(start, search.small_counts)
        raise


def prove_repeated(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    """Return the names of the callees."""
    kind = CallBody if makes_calls(manifest, code, kernel) else WordBody
    callees, search = set[str](), LoopSearch(kernel.contract, kind is CallBody)
    for buffers in reversed(list(kernel.contract.aliasings())):
        start = partial(kind, manifest, code, kernel, buffers)
        try:
            callees |= _prove_every_count(start, kernel.contract.counts, search)
        except Stuck as stuck:
            aliasing = describe_aliasing(buffers)
            reason = f"with {aliasing}, {stuck}" if aliasing else str(stuck)
            raise type(stuck)(reason, stuck.address) from None
    return frozenset(callees)
