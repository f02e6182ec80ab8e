"""A table-driven pipeline: units, issue cycles, latencies and accumulator forwarding.

Every access hits the first-level cache and every branch is predicted.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .forwarding import Forwarding, StoreQueue
from .usage import Usage, class_of

_VECTOR_KINDS = (
    ("vector multiply", ("vmul", "vml", "vqdm")),
    ("vector shift and add", ("vsra",)),
    ("vector shift", ("vsh", "vrsh", "vsli")),
    ("vector permute", ("vext", "vtrn")),
    ("vector load", ("vld", "vpop")),
    ("vector store", ("vst", "vpush")),
    ("vector compare", ("vcmp",)),
    ("vector count", ("vcnt",)),
    ("vector copy", ("vcopy",)),
    ("mask across", ("vmask far",)),
    ("mask", ("vmask",)),
    ("vector", ("v",)),
)


_CARRYING = ("adc", "adcx", "adox", "sbb", "cmov", "adds", "adcs", "subs", "sbcs")


class Timing(NamedTuple):
    # Any one of these will do.
    units: tuple[str, ...]
    issue: int
    latency: int
    # Until the result can feed an address or the integer multiplier, where that is later.
    early: int = 0
    # Until the next multiply can accumulate onto the result, where that is sooner.
    forwarded: int = 0
    # Nothing else issues until its last cycle.
    blocks: bool = False


@cache
def kind_of(name: str) -> str:
    if name[0] == "v":
        return next(kind for kind, prefixes in _VECTOR_KINDS if name.startswith(prefixes))
    kind = class_of(name)
    if name in ("umulh", "mulx"):
        return "long multiply"
    if name in ("smull", "smaddl", "umaddl"):
        return "short multiply"
    if name in _CARRYING:
        return "carry"
    return "long multiply" if kind.startswith("um") else "alu" if kind in ("add", "other") else kind


@dataclass(frozen=True)
class Pipeline:
    timings: Mapping[str, Timing]
    width: int
    # How far ahead of a waiting instruction the core can issue; 1 is in order.
    window: int
    # Words that a load or store moves in a cycle.
    core_words: int
    vector_words: int
    # Whether instructions enter the window only `width` a cycle.
    fetches_in_order: bool = False
    # Without this, a load waits only for a store to a slot that its usage names as a register.
    forwarding: Forwarding | None = None

    def timing(self, kind: str) -> Timing:
        """A table names "carry" and "short multiply" only where they differ from their kin."""
        return self.timings.get(kind) or self.timings["mul" if kind == "short multiply" else "alu"]

    def cycles(self, run: Sequence[Usage]) -> tuple[int]:
        clock = Clock(self, self.window)
        for usage in run:
            clock.issue(usage)
        return (clock.end,)


class _Demand(NamedTuple):
    """What one kind of instruction, moving so many words, asks of a pipeline."""

    timing: Timing
    cycles: int
    # Which of an input's ready times it waits for, and how much later than its start it reads it.
    stage: int
    grace: int
    accumulates: bool
    # An operand in memory is loaded before the instruction proper starts.
    loading: int
    # After its start, the three times at which its result is ready.
    ready: tuple[int, int, int]
    stores: bool
    # After its start, when it has what it reads from memory.
    fetched: int


class Clock:
    """The state of a pipeline as instructions enter it."""

    def __init__(self, pipeline: Pipeline, window: int) -> None:
        self.pipeline, self.window = pipeline, window
        self.end = 0
        # By register: when it is ready, when for an early stage, and when as an accumulator.
        self._ready: dict[str, tuple[int, int, int]] = {}
        # By unit, a bit for each cycle in which it is taken.
        self._busy: dict[str, int] = defaultdict(int)
        self._issued: dict[int, int] = defaultdict(int)
        # By instruction: the cycle by which it and all before it have issued.
        self._passed = [0] * window
        self._demands: dict[tuple[str, int], _Demand] = {}
        self._queue = StoreQueue(pipeline.forwarding) if pipeline.forwarding else None

    def _demand(self, usage: Usage) -> _Demand:
        if demand := self._demands.get((usage.name, usage.words)):
            return demand
        pipeline, kind = self.pipeline, kind_of(usage.name)
        timing = pipeline.timing(kind)
        per_cycle = pipeline.vector_words if usage.name[0] == "v" else pipeline.core_words
        cycles = max(timing.issue, -(-usage.words // per_cycle))
        latencies = (timing.latency, timing.early, timing.forwarded)
        usual, early, forwarded = (cycles - timing.issue + (x or timing.latency) for x in latencies)
        demand = self._demands[usage.name, usage.words] = _Demand(
            timing,
            cycles,
            stage=int(kind in ("mul", "short multiply", "long multiply")),
            grace=int(kind == "store"),
            accumulates=kind == "vector multiply",
            loading=0 if kind.endswith(("load", "store")) else pipeline.timings["load"].latency,
            ready=(usual, early, forwarded),
            stores=kind.endswith("store"),
            fetched=usual if kind.endswith("load") else 0,
        )
        return demand

    def earliest(self, usage: Usage) -> tuple[int, str]:
        """The cycle and the unit that the instruction would get."""
        timing, cycles, stage, grace, accumulates, loading, _, stores, fetched = self._demand(usage)
        start, ready, width = self._passed[-self.window], self._ready, self.pipeline.width
        for register in usage.reads:
            if times := ready.get(register):
                time = times[2 if accumulates and register in usage.writes else stage] - grace
                start = time if time > start else start
        if self.pipeline.fetches_in_order:
            start = max(start, (len(self._passed) - self.window) // width)
        for register in usage.address:
            start = max(start, ready.get(register, (0, 0))[1] + loading)
        if self._queue and not stores:
            start = max(start, self._queue.loaded(usage) - fetched)
        span = (1 << cycles) - 1
        while True:
            if self._issued[start] < width:
                for unit in timing.units:
                    if not self._busy[unit] & span << start:
                        return start, unit
            start += 1

    def issue(self, usage: Usage) -> None:
        (start, unit), demand = self.earliest(usage), self._demand(usage)
        cycles, (usual, early, forwarded) = demand.cycles, demand.ready
        self._busy[unit] |= (1 << cycles) - 1 << start
        last = start + cycles - 1 if demand.timing.blocks else start
        self._issued[last] += 1
        self._passed.append(max(self._passed[-1], last))
        self.end = max(self.end, start + cycles)
        if self._queue and demand.stores:
            # The queue takes the place of the slot that it may name.
            self._queue.store(usage, start + demand.grace)
            return
        for register in usage.writes:
            self._ready[register] = start + usual, start + early, start + forwarded
            if self._queue:
                self._queue.forget(register)
