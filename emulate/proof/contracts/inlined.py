"""Prove a routine whose field operations are inlined: cut it into those, then do the algebra."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...model.limits import instruction_limit
from ...model.manifest import Kernel, Manifest
from ...model.programs.meaning import ProgramOperation
from ...model.rounds import REPEAT, Outcome, Rounds, unrolled
from ..kernel.expansion import Expansion, TooManyTerms
from ..kernel.residues import Residues
from ..machine.code import Code
from ..outcome import Refuted, Stuck
from ..tactics.cutting import NotFound
from .cut_runs import CutRun, can_be_cut, require_equal
from .ledger import Valuation
from .pieces import Held
from .sharing import unproved_aliasings, with_aliasing
from .straight import Attempt, NotOnWords, Words, prove_straight


class _InStep:
    """Unroll each loop. Where the code holds what a round gives, both go on from a new unknown,
    so that the polynomials stay short."""

    def __init__(self, call: CutRun, valuation: Valuation, ring: Residues) -> None:
        self._call = call
        self._valuation = valuation
        self._ring = ring

    @cached_property
    def _hints(self) -> Iterator[list[list[Held]]]:
        return self._call.matching.laps()

    def _renamed(self, carried: Sequence[Any], sizes: Sequence[int]) -> Sequence[Any]:
        ring = self._ring
        hints = next(self._hints)
        renamed = list(carried)
        names: dict[Held, Any] = {}
        for index in (at for at, size in enumerate(sizes) if not size):
            value = ring.residue(carried[index]) * ring.radix
            if len(value.terms) < 2:
                continue
            self._call.ledger.admit(*hints[index])
            equal = [each for each in hints[index] if self._valuation[each] == value]
            if not equal:
                return carried
            name = ring.unknown(("carried", value))
            names |= dict.fromkeys(equal, name)
            renamed[index] = name * ring.radix_inverse
        self._valuation.assign(names)
        return renamed

    def __call__(self, rounds: Rounds) -> Outcome:
        def step(*arguments: Any) -> Outcome:
            carried, made = rounds.step(*arguments)
            return self._renamed(carried, rounds.sizes), made

        return unrolled(rounds._replace(step=step))


def _compare(call: CutRun, found: Mapping[str, Held], ring: Residues, is_in_step: bool) -> None:
    valuation, operands = call.in_ring(ring)
    repeat = _InStep(call, valuation, ring) if is_in_step else unrolled
    wanted = call.wanted(ring, operands | {REPEAT: repeat})
    require_equal(valuation, found, wanted)


def _prove_call(call: CutRun) -> None:
    layout = call.contract.layout
    call.run.run(instruction_limit(call.run.kernel))
    try:
        found = call.results()
        with suppress(NotFound, TooManyTerms):
            return _compare(call, found, Expansion(layout), is_in_step=True)
        _compare(call, found, Residues(layout), is_in_step=False)
    except NotFound as lost:
        line = call.matching.first_missing()
        missing = f", since no words were found that hold the value of line {line}" if line else ""
        raise Stuck(f"{lost}{missing}", lost.address) from None


def _prove_in_pieces(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    def proved(buffers: Mapping[str, int]) -> CutRun:
        call = CutRun(Attempt(manifest, code, kernel, buffers))
        try:
            _prove_call(call)
        except Stuck as stuck:
            address = None if call.run.has_returned else call.run.atoms.address
            raise with_aliasing(stuck, buffers, address) from None
        return call

    separate = proved(kernel.contract.separate)
    for buffers in unproved_aliasings(kernel.contract, separate.run):
        proved(buffers)


def prove_through_calls(manifest: Manifest, code: Code, kernel: Kernel) -> bool:
    """Whether it is proved if its calls are followed. It may then form other products than the
    text does, and do arithmetic of its own between the calls."""
    contract = kernel.contract
    is_text = isinstance(contract.operation, ProgramOperation)
    if not is_text or contract.operation.counts or code.is_surveyed or not can_be_cut(contract):
        return False
    with suppress(Stuck):
        _prove_in_pieces(manifest, code, kernel)
        return True
    return False


def _is_one_level(manifest: Manifest, code: Code, kernel: Kernel) -> bool:
    attempt = Attempt(manifest, code, kernel, kernel.contract.separate)
    try:
        known = {**attempt.values[0], "offset": kernel.contract.offset}
        kernel.contract.operation.outcome(Words(attempt.run, 0), known, lambda test: 0)
    except NotOnWords:
        return False
    return True


def prove_on_words(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    """The way that is likelier to work comes first, and its complaint stands."""
    contract = kernel.contract
    if kernel.cuts or code.is_surveyed or contract.operation.counts or not can_be_cut(contract):
        return prove_straight(manifest, code, kernel)
    is_text = isinstance(contract.operation, ProgramOperation)
    if is_text and not _is_one_level(manifest, code, kernel):
        return _prove_in_pieces(manifest, code, kernel)
    if manifest.is_generated_assembly:
        return prove_straight(manifest, code, kernel)
    ways = (_prove_in_pieces, prove_straight) if is_text else (prove_straight, _prove_in_pieces)
    first, second = ways
    try:
        first(manifest, code, kernel)
    except Refuted:
        raise
    except Stuck:
        with suppress(Stuck):
            return second(manifest, code, kernel)
        raise
