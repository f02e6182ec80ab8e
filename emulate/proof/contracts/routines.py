"""Prove a routine from the contracts of the kernels that it calls."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from ...model.contract import describe_aliasing
from ...model.divsteps import STEP_OPERATIONS
from ...model.limits import call_limit
from ...model.manifest import Kernel, Manifest
from ..kernel.residues import Naming
from ..machine.code import Code
from ..outcome import Stuck
from ..tactics.routines import find_shift, namings
from .dataflow import Dataflow, NotARoutine, Tracer
from .gcd import require_gcd
from .square_roots import require_every_root
from .values import Evaluation

Guess = TypeVar("Guess")
Result = TypeVar("Result")


def with_any(guesses: Iterable[Guess], attempt: Callable[[Guess], Result]) -> Result:
    """Return what the first attempt to succeed does, or raise the first one's complaint."""
    complaint = None
    try:
        for guess in guesses:
            try:
                return attempt(guess)
            except Stuck as stuck:
                complaint = complaint or type(stuck)(str(stuck), stuck.address)
    except Stuck as out_of_guesses:
        complaint = complaint or out_of_guesses
    raise complaint or Stuck("the prover has no way to go about it")


def _require_contract(flow: Dataflow, kernel: Kernel, naming: Naming) -> None:
    if any(call.callee.contract.operation.name in STEP_OPERATIONS for call in flow.calls):
        require_gcd(flow, kernel.contract)
    elif not Evaluation(flow, kernel.contract, naming).check() or kernel.hints:
        require_every_root(flow, kernel.contract.layout, kernel.hints, find_shift)


def prove_routine(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    """Return the names of the callees."""
    if kernel.contract.operation.overlays_half or kernel.contract.operation.wraps:
        raise NotARoutine
    callees: set[str] = set()
    for buffers in reversed(list(kernel.contract.aliasings())):
        tracer = Tracer(manifest, code, kernel, buffers)
        try:
            flow = tracer.trace(call_limit(kernel))
            with_any(namings(kernel.contract.operation), partial(_require_contract, flow, kernel))
        except Stuck as stuck:
            if not tracer.has_called:
                raise NotARoutine from None
            aliasing = describe_aliasing(buffers)
            reason = f"with {aliasing}, {stuck}" if aliasing else str(stuck)
            raise type(stuck)(reason, tracer.run.atoms.address) from None
        callees |= {call.callee.name for call in flow.calls}
    return frozenset(callees)
