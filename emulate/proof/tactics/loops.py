"""Find the head of a loop, and guess its invariant by watching a few laps."""

import collections
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from ...model.contract import Contract
from ...model.manifest import Kernel, Manifest
from ...model.signatures import COUNT
from ..contracts.dataflow import NotARoutine
from ..contracts.invariants import Body, Counter, Invariant, Location, Slot, Start, snapshot, stage
from ..contracts.loop_calls import CallBody
from ..kernel.polynomial import Polynomial, Word, atoms_in, terms_of
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.secrets import Places
from ..machine.wrapped import Cell
from ..outcome import Stuck
from .carried import CallWatcher, Snapshot, WordWatcher

# The first pair of counts whose runs differ by one lap gives the rounds in a lap.
_PROBES = ((2, 3), (6, 7), (8, 10), (9, 12), (12, 16))
# With a count this large, the first laps go the same way whatever it is.
_LARGE_COUNT = 32
_MOST_HEADS, _MOST_LAPS_BEFORE, _MOST_ROUNDS = 3, 1, 4


def makes_calls(manifest: Manifest, code: Code, kernel: Kernel) -> bool:
    """Whether the first rounds call any kernel in the manifest."""
    counts, separate = kernel.contract.counts, list(kernel.contract.aliasings())[-1]
    body = CallBody(manifest, code, kernel, separate, min(max(1, counts[0]), counts[-1]))
    with suppress(Stuck, NotARoutine):
        body.run.run(body.limit)
    return body.tracer.has_called


def _jumps(start: Start, count: int) -> collections.Counter[int]:
    """Count the jumps to each place, with the targets of jumps backwards first."""
    with stage(f"for n = {count}", body := start(count), may_refute=True):
        body.run.run(body.limit * (count + 1))
    path = body.run.path
    backwards = {target: 0 for (_, end), (target, _) in pairwise(path) if target < end}
    jumps = collections.Counter(backwards)
    jumps.update(target for target, _ in path)
    return jumps


def _counter(run: Execution, cells: Sequence[list[Cell] | None]) -> Counter | None:
    """How the word grows, if that is by the same number in each lap."""
    words = [each[0] for each in cells if each and isinstance(each[0], int | Polynomial)]
    if len(words) < len(cells) or any(len(each or ()) > 1 for each in cells):
        return None
    steps: list[Word] = [later - earlier for earlier, later in pairwise(words)]
    if not isinstance(steps[0], int) or len(set(steps)) > 1:
        return None
    count = tuple(atoms_in(run.words.get(COUNT.name, 0)))
    return Counter(terms_of(words[0]).get(count, 0) if count else 0, steps[0])


def _sorted_out(
    run: Execution, arrivals: Sequence[Snapshot]
) -> tuple[dict[Location, Counter], list[str], list[Slot]]:
    """Return the counters, the registers worth keeping, and the memory that is only scratch."""
    counters, registers, scratch = dict[Location, Counter](), list[str](), list[Slot]()
    for location in dict.fromkeys(each for arrival in arrivals for each in arrival):
        cells = [arrival.get(location) for arrival in arrivals]
        counter = _counter(run, cells)
        if counter and any(counter):
            counters[location] = counter
        is_known = counter or all(each == cells[0] for each in cells)
        if isinstance(location, str):
            registers += [location] if is_known else []
        elif not is_known:
            scratch.append(location)
    return counters, registers, scratch


def _arrive(body: Body, head: int) -> Snapshot:
    run = body.run
    with stage("in its first laps", body):
        if not run.run(body.limit * _LARGE_COUNT, until=head):
            raise Stuck("it returns too soon")
    # Hand-written code may park a pointer in the low lanes of a vector.
    vectors = (f"xmm{name[1:]}" for name in run.state.vectors.registers)
    return snapshot(run, [*run.state.registers, *run.convention.kept, *vectors])


class LoopSearch:
    def __init__(self, contract: Contract, by_calls: bool = True) -> None:
        # Words can be followed through only one round at a time.
        self._counts, self._most_rounds = contract.counts, _MOST_ROUNDS if by_calls else 1
        self.small_counts = range(self._counts[0], min(self._counts.stop, self._most_rounds + 1))
        # The heads and the rounds in a lap are the same under every aliasing.
        self._heads: list[int] = []
        self._stride = 1

    def _find_heads(self, start: Start) -> None:
        extra = max(0, self._counts[0] - _PROBES[0][0])
        for few, many in _PROBES:
            if self._heads or many + extra not in self._counts:
                return
            before, after = _jumps(start, few + extra), _jumps(start, many + extra)
            self._heads = [at for at in after if after[at] == before[at] + 1 > 1][:_MOST_HEADS]
            self._stride = many - few

    def _at(self, start: Start, head: int) -> Iterator[Invariant]:
        large = range(min(_LARGE_COUNT, self._counts[-1]), self._counts.stop)
        body, stride, arrivals = start(large), self._stride, list[Snapshot]()
        watcher = (
            CallWatcher(body, stride)
            if isinstance(body, CallBody)
            else WordWatcher(start(large.start).run, head, body.limit, arrivals)
        )
        secrets = Places()
        for laps in range(_MOST_LAPS_BEFORE + 1):
            while len(arrivals) < laps + 3:
                arrivals.append(_arrive(body, head))
                watcher.look()
                if body.run.manifest.wipe:
                    secrets = secrets.joined(body.run.secrets.places())
            counters, registers, scratch = _sorted_out(body.run, arrivals[laps:])
            for done, carried in watcher.guesses(laps):
                for left in range(1, self._most_rounds + 1):
                    yield Invariant(
                        head,
                        laps,
                        done,
                        stride,
                        left,
                        counters,
                        carried,
                        registers,
                        scratch,
                        secrets,
                    )

    def invariants(self, start: Start) -> Iterator[Invariant | None]:
        """None suggests that every count be unrolled."""
        if self._counts.stop <= _LARGE_COUNT:
            yield None
        self._find_heads(start)
        complaint = None if self._heads else Stuck("cannot find a loop that the count steers")
        for head in self._heads:
            try:
                yield from self._at(start, head)
            except Stuck as stuck:
                complaint = complaint or stuck
        raise complaint or Stuck("cannot find the numbers that its loop carries from lap to lap")
