"""Prove a kernel that calls others or has a count, for every count and every aliasing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TypeVar

from ...model.contract import Contract
from ...model.manifest import Kernel, Manifest
from ..machine.code import Code
from ..outcome import Stuck
from ..tactics.plans import Plan, makes_calls, plans, restatements, small_counts
from .bodies import CallBody, Counts, WordBody
from .invariants import Body, Start, stage
from .loops import LoopRule
from .numbers import NotARoutine
from .sharing import unproved_aliasings, with_aliasing

Guess = TypeVar("Guess")
Result = TypeVar("Result")
_MIXED = "it mixes calls with arithmetic of its own"


def with_any(guesses: Iterable[Guess], attempt: Callable[[Guess], Result]) -> Result:
    """Return what the first attempt to succeed does, or raise the first telling complaint."""
    complaints: list[Stuck] = []
    try:
        for guess in guesses:
            try:
                return attempt(guess)
            except Stuck as stuck:
                # A copy lets go of the attempt's frames.
                complaints.append(type(stuck)(str(stuck), stuck.address))
    except Stuck as out_of_guesses:
        complaints.append(out_of_guesses)
    unexplained = Stuck("the prover has no way to go about it")
    raise min(complaints, key=lambda each: str(each) == _MIXED, default=unexplained)


@contextmanager
def _as_a_routine(contract: Contract) -> Iterator[None]:
    """A kernel with a count has no other way to be proved."""
    try:
        yield
    except NotARoutine:
        if not contract.operation.counts:
            raise
        raise Stuck(_MIXED) from None


def _cases(contract: Contract, plan: Plan) -> Iterator[Counts]:
    """Together they have every value of every count. Small ones come singly, and the rest by their
    remainders."""
    choices: list[list[int | range]] = []
    for count in contract.operation.counts:
        values = contract.values_of(count)
        large = values[len(range(values.start, min(plan.least_large, values.stop))) :]
        stride = max(1, plan.stride)
        classes = (large[first::stride] for first in range(stride) if large[first:])
        small = range(values.start, large.start if large else values.stop)
        choices.append([*small, *(each if each[1:] else each[0] for each in classes)])
    names = [count.name for count in contract.operation.counts]
    return (dict(zip(names, each, strict=True)) for each in product(*choices))


def _proved(start: Start, counts: Counts, plan: Plan) -> Body:
    invariants = plan.invariants(counts)
    body = start(counts)
    known = [f"{name} = {value}" for name, value in counts.items() if isinstance(value, int)]
    try:
        if not counts and not invariants:
            body.prove(LoopRule(body, invariants))
            return body
        name = f"for {' and '.join(known)}" if known else "on leaving its loop"
        with stage(name, body, may_refute=len(known) == len(counts) and not invariants):
            body.prove(LoopRule(body, invariants))
        return body
    except Stuck as stuck:
        if not (counts or (isinstance(body, CallBody) and body.tracer.has_called)):
            raise NotARoutine from None
        raise type(stuck)(str(stuck), stuck.address or body.run.atoms.address) from None


def prove_every_count(start: Start, contract: Contract, plan: Plan) -> list[Body]:
    with _as_a_routine(contract):
        return [_proved(start, counts, plan) for counts in _cases(contract, plan)]


def _with_some_plan(start: Start, contract: Contract, kind: type) -> list[Body]:
    try:
        return with_any(
            plans(start, contract, kind is CallBody), partial(prove_every_count, start, contract)
        )
    except Stuck:
        # A small count that goes wrong explains more than an invariant that does.
        for counts in small_counts(contract, kind is CallBody):
            _proved(start, counts, Plan())
        raise


def prove_routine(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    """Return the names of the callees."""
    contract = kernel.contract
    if contract.operation.overlays_half or contract.operation.wraps:
        raise NotARoutine
    if any(each.cases for each in contract.inputs):
        raise NotARoutine
    is_on_words = contract.operation.counts and not makes_calls(manifest, code, kernel)
    kind = WordBody if is_on_words else CallBody

    def following(buffers: Mapping[str, int], own: Contract) -> list[Body]:
        start = partial(kind, manifest, code, replace(kernel, contract=own), buffers)
        return _with_some_plan(start, own, kind)

    def proved(buffers: Mapping[str, int]) -> list[Body]:
        try:
            with _as_a_routine(contract):
                for restated in restatements(kernel, buffers):
                    operation = replace(contract.operation, results=restated)
                    with suppress(Stuck):
                        return following(buffers, replace(contract, operation=operation))
                return following(buffers, contract)
        except Stuck as stuck:
            raise with_aliasing(stuck, buffers, None) from None

    bodies = proved(contract.separate)
    for buffers in unproved_aliasings(contract, *(each.run for each in bodies)):
        bodies = [*bodies, *proved(buffers)]
    return frozenset().union(*(each.callees for each in bodies))
