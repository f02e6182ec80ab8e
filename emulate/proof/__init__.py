"""Prove a kernel's contract from its assembled bytes, for every input in range."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..errors import internal_error
from ..isa.machine import Convention
from ..model.divsteps import STEP_OPERATIONS
from ..model.image import Image
from ..model.manifest import Kernel, Manifest
from .contracts.divsteps import prove_divsteps
from .contracts.first_call import prove_first_call
from .contracts.forwarding import prove_forwarding
from .contracts.inlined import prove_on_words, prove_through_calls
from .contracts.instances import for_one_lane, prove_each_lane
from .contracts.numbers import NotARoutine
from .contracts.routines import prove_routine
from .deadline import DEFAULT_TIME_LIMIT, OutOfTime, time_limited
from .footprints import Footprints
from .machine.code import Code
from .outcome import Proof, Refuted, Stuck, Verdict, with_callees

__all__ = [
    "Proof",
    "attempt_forwarding",
    "attempt_proof",
    "first_call_proof",
    "landing_pad_proof",
    "with_callees",
]


def _verdict(
    code: Code,
    attempt: Callable[[], frozenset[str] | None],
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> Proof:
    try:
        with time_limited(time_limit):
            callees = [attempt() or () for _ in code.stack_placement.each()]
            return Proof("proved", relies_on=frozenset().union(*callees))
    except Stuck as stuck:
        verdict: Verdict = "refuted" if isinstance(stuck, Refuted) else "not proved"
        detail, address = str(stuck), stuck.address
    except OutOfTime as late:
        return Proof("not proved", str(late))
    except Exception as error:
        return Proof("not proved", internal_error("the prover", error))
    if address is not None:
        detail += f", at {code.describe(address)}"
    return Proof(verdict, detail, address=address)


def _twins(manifest: Manifest, kernel: Kernel) -> list[Kernel]:
    """The helpers to which an exported kernel could simply pass its call."""
    helpers = (each for each in manifest.kernels.values() if each.helper and not each.when)
    return [] if kernel.helper else [x for x in helpers if x.contract == kernel.contract]


def _prove(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    if manifest.command:
        _require_landing_pad(code, kernel)
    for twin in _twins(manifest, kernel):
        with suppress(Stuck):
            prove_forwarding(manifest, code, kernel, code.image.symbols[twin.symbol], twin)
            return frozenset({twin.name})
    # Only packed elements need a vector unit, so a kernel without one has no other way.
    if not manifest.machine.vector_bits and (single := for_one_lane(manifest, kernel)):
        prove_each_lane(manifest, code, kernel, single)
        return frozenset({single.name})
    if kernel.contract.operation.name in STEP_OPERATIONS:
        prove_divsteps(manifest, code, kernel)
        return frozenset()
    try:
        return prove_routine(manifest, code, kernel)
    except NotARoutine:
        if kernel.hints:
            raise Stuck("its hint is false: only a square root made of calls takes one") from None
        prove_on_words(manifest, code, kernel)
    except Refuted:
        raise
    except Stuck:
        if manifest.command or not prove_through_calls(manifest, code, kernel):
            raise
    return frozenset()


def _prove_as_compiled(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    """A callee's footprint takes time to find, so the convention alone is tried first."""
    try:
        return _prove(manifest, code, kernel)
    except Stuck:
        may_have_lost = code.footprint.is_partial and code.footprint.reads_unset
        if manifest.is_generated_assembly or code.keeps_unwritten or not may_have_lost:
            raise
    code.keeps_unwritten = True
    return _prove(manifest, code, kernel)


def _require_landing_pad(code: Code, kernel: Kernel) -> None:
    if code.image.promises_landing_pads and kernel.is_called_from_c:
        first = code.at(code.image.symbols[kernel.symbol])
        if first.text not in code.image.facts.landing_pads:
            raise Refuted("it lacks the landing pad that the file's note promises", first.address)


def first_call_proof(manifest: Manifest, image: Image, kernel: Kernel, time_limit: float) -> Proof:
    code = Code(image)
    return _verdict(code, partial(prove_first_call, manifest, code, kernel), time_limit)


def attempt_proof(
    manifest: Manifest, image: Image, kernel: Kernel, time_limit: float = DEFAULT_TIME_LIMIT
) -> Proof:
    """Try to prove the kernel by reasoning alone, with no test run."""
    own, fixed = manifest.for_kernel(kernel, image)
    code = Code(fixed)
    code.footprint_of = Footprints(manifest, image, _prove)
    proof = _verdict(code, partial(_prove_as_compiled, own, code, kernel), time_limit)
    if proof.verdict != "proved" or not kernel.when:
        return proof
    proof = replace(proof, sections=code.sections_entered)
    if kernel.helper:
        return proof
    first = first_call_proof(manifest, image, kernel, time_limit)
    if first.verdict != "proved":
        return first
    others = {x.name for x in manifest.kernels.values() if x.symbol == kernel.symbol and x.helper}
    return replace(proof, relies_on=proof.relies_on | others)


def landing_pad_proof(image: Image, kernel: Kernel) -> Proof:
    """Prove that a call through a pointer can enter the kernel."""
    code = Code(image)
    return _verdict(code, partial(_require_landing_pad, code, kernel))


def attempt_forwarding(
    manifest: Manifest, image: Image, kernel: Kernel, inner: int, convention: Convention
) -> Proof:
    """Prove that the kernel's symbol only passes the call on to `inner`, under that convention."""
    manifest, image = manifest.for_kernel(kernel, image)
    code = Code(image)
    return _verdict(
        code, partial(prove_forwarding, manifest, code, kernel, inner, kernel, convention)
    )
