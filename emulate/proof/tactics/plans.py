"""Guess how the laps of a kernel's loops go with the rounds of its meaning."""

import collections
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from ...model.contract import Contract
from ...model.formulas.meaning import FormulaOperation
from ...model.manifest import Kernel, Manifest
from ...model.programs.meaning import ProgramOperation
from ...model.signatures import Values
from ..contracts.bodies import CallBody, Counts
from ..contracts.invariants import Invariant, Invariants, Pace, Start, stage
from ..contracts.numbers import NotARoutine
from ..machine.code import Code
from ..outcome import Stuck
from .scouting import LARGE_COUNT, scouted
from .word_loops import word_invariants

# The first pair of counts whose runs differ by one lap gives the rounds in a lap.
_PROBES = ((2, 3), (6, 7), (8, 10), (9, 12), (12, 16), (32, 48), (40, 48))
_MOST_HEADS, _MOST_LAPS_BEFORE, _MOST_ROUNDS = 3, 1, 4
# Calls that are followed, and their returns, look like heads too.
_MOST_HEADS_ON_WORDS = 8
# A count with no more values than this gets a proof for each.
_MOST_UNROLLED = 64


class Plan(NamedTuple):
    # Each smaller count gets a proof of its own. The rest get one for each remainder by the stride.
    least_large: int = 1
    stride: int = 1
    invariants: Callable[[Counts], Invariants] = lambda counts: {}


def _each_count(contract: Contract, value: int) -> dict[str, int]:
    ranges = {each.name: contract.values_of(each) for each in contract.operation.counts}
    return {name: min(max(value, each[0]), each[-1]) for name, each in ranges.items()}


def makes_calls(manifest: Manifest, code: Code, kernel: Kernel) -> bool:
    """Whether the first rounds call any kernel in the manifest."""
    body = CallBody(
        manifest, code, kernel, kernel.contract.separate, _each_count(kernel.contract, 1)
    )
    with suppress(Stuck, NotARoutine):
        for _ in range(body.limit):
            if body.tracer.has_called or not body.run.advance():
                break
    return body.tracer.has_called


def _is_one_step_repeated(contract: Contract) -> bool:
    """Hand-written code for such a meaning may take its rounds at any pace."""
    operation = contract.operation
    is_program = isinstance(operation, ProgramOperation) and not isinstance(
        operation, FormulaOperation
    )
    return bool(operation.counts) and not is_program


def restatements(kernel: Kernel, buffers: Mapping[str, int]) -> Sequence[Callable[..., Values]]:
    """Code goes twice through long arrays only where the results have room of their own. The
    later restatements are for lanes."""
    contract = kernel.contract
    is_long = any(contract.values_of(x).stop > _MOST_UNROLLED for x in contract.operation.counts)
    if is_long and buffers != contract.separate:
        return ()
    return contract.operation.restated[:: -1 if kernel.needs else 1]


def _is_restated(contract: Contract) -> bool:
    return contract.operation.results in contract.operation.restated


def small_counts(contract: Contract, by_calls: bool) -> list[Counts]:
    """Words can be followed through only one round at a time."""
    values = range(1 + (_MOST_ROUNDS if by_calls else 1)) if _is_one_step_repeated(contract) else ()
    return [_each_count(contract, value) for value in values]


def _jumps(start: Start, counts: Mapping[str, int]) -> collections.Counter[int]:
    """Count the jumps to each place, with the targets of jumps backwards first."""
    [count] = counts.values()
    with stage(f"for n = {count}", body := start(counts), may_refute=True):
        body.run.run(body.limit * (count + 1))
    path = body.run.path
    backwards = {target: 0 for (_, end), (target, _) in pairwise(path) if target < end}
    jumps = collections.Counter(backwards)
    jumps.update(target for target, _ in path)
    return jumps


def _heads(start: Start, contract: Contract, most: int) -> tuple[list[int], int]:
    """With the rounds in a lap."""
    [count] = contract.operation.counts
    extra = max(0, contract.least_count - _PROBES[0][0])
    # Restated code may have a loop for the rest after each loop on blocks.
    probes = _PROBES[:: -1 if _is_restated(contract) else 1]
    for few, many in (each for each in probes if each[1] + extra in contract.values_of(count)):
        before, after = (_jumps(start, {count.name: each + extra}) for each in (few, many))
        if heads := [at for at in after if after[at] == before[at] + 1 > 1]:
            return heads[:most], many - few
    raise Stuck("cannot find a loop that the count steers")


def _paces(start: Start, contract: Contract, most_left: int) -> Iterator[list[Pace]]:
    """One for each loop of the meaning."""
    heads, stride = _heads(start, contract, _MOST_HEADS)
    if _is_restated(contract):
        yield [Pace(head, 0, 0, stride, stride) for head in heads]
        return
    for head, laps in product(heads, range(_MOST_LAPS_BEFORE + 1)):
        befores = range(laps * stride, (laps + 1) * stride + 2)
        lefts = dict.fromkeys((stride, *range(1, most_left + 1)))
        for done, left in product(befores[: _MOST_ROUNDS + 2], lefts):
            yield [Pace(head, laps, done, stride, left)]


def _only(invariant: Invariant, name: object, counts: Counts) -> Invariants:
    return {name: invariant}


def _for_every_remainder(scout: Callable[[Counts], Invariants]) -> Callable[[Counts], Invariants]:
    """What it finds for the first remainder is likely to hold for the others."""
    found: dict[Hashable, Invariant] = {}

    def invariants(counts: Counts) -> Invariants:
        if all(isinstance(each, int) for each in counts.values()):
            return scout(counts)
        found.update(found or scout(counts))
        return found

    return invariants


def plans(start: Start, contract: Contract, by_calls: bool) -> Iterator[Plan]:
    counts = contract.operation.counts
    if _is_one_step_repeated(contract) and contract.values_of(counts[0]).stop <= _MOST_UNROLLED:
        yield Plan(least_large=_MOST_UNROLLED)
    if by_calls:
        yield Plan(invariants=partial(scouted, start, contract, ()))
    if not (_is_one_step_repeated(contract) or (len(counts) == 1 and not by_calls)):
        return
    if by_calls:
        for paces in _paces(start, contract, _MOST_ROUNDS):
            pace, scout = paces[0], partial(scouted, start, contract, paces)
            if pace.rounds_per_lap > _MOST_ROUNDS:
                yield Plan(pace.fewest_rounds, pace.rounds_per_lap, _for_every_remainder(scout))
            yield Plan(pace.fewest_rounds, pace.rounds_per_lap, scout)
        return
    heads, stride = _heads(start, contract, _MOST_HEADS_ON_WORDS)
    values = contract.values_of(counts[0])
    large = {counts[0].name: values[values.index(min(LARGE_COUNT, values[-1])) :]}
    for head in heads:
        for name, invariant in word_invariants(start, large, head, stride):
            yield Plan(invariant.pace.fewest_rounds, stride, partial(_only, invariant, name))
    raise Stuck("cannot find the numbers that its loop carries from lap to lap")
