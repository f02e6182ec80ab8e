"""A kernel for several instances of a program, which calls the kernel for one on each in turn."""

from itertools import combinations

from ...model.contract import Contract
from ...model.manifest import Kernel, Manifest
from ...model.programs.meaning import ProgramOperation
from ...model.signatures import FLAG_BITS
from ..kernel.polynomial import Word, weighted
from ..machine.code import Code
from ..machine.execution import Execution
from ..outcome import Stuck
from .calls import Call
from .forwarding import LONGEST_ENTRY


def _terms(contract: Contract) -> object:
    """All that it promises of one instance, if that does not depend on a layout."""
    operation = contract.operation
    is_bits = (x.is_condition or (x.byte_count and not x.size) for x in operation.arguments)
    takes_anything = set(contract.below.values()) == {"any"}
    if type(operation) is not ProgramOperation or not (all(is_bits) and takes_anything):
        return None
    function = operation.program.text, operation.function.name, operation.function.key
    return function, operation.arguments, contract.parameters


def _serves(single: Contract, packed: Contract) -> bool:
    """Buffers that may be shared have one size, so no instance writes over another's operand."""
    if single.layout.lanes > 1 or not _terms(packed) or _terms(single) != _terms(packed):
        return False
    pairs = combinations(packed.parameters, 2)
    return all(single.may_share(*pair) for pair in pairs if packed.may_share(*pair))


def for_one_lane(manifest: Manifest, kernel: Kernel) -> Kernel | None:
    """The helper that does for one instance what the kernel does for several."""
    if kernel.contract.layout.lanes == 1 or max(map(len, kernel.contract.parameters)) > 1:
        return None
    helpers = (each for each in manifest.kernels.values() if each.helper and not each.when)
    return next((each for each in helpers if _serves(each.contract, kernel.contract)), None)


def _require_own_lane(run: Execution, call: Call, lane: int) -> None:
    contract = run.kernel.contract
    for names, given, own in zip(contract.parameters, call.arguments, run.parameters, strict=True):
        for argument in names:
            if argument.is_condition:
                run.atoms.require_data(given)
                is_right = run.state.bit(given, 0) == run.state.bit(own, lane)
            else:
                is_right = given == own + lane * contract.layout.lane_bytes(argument)
            if not is_right:
                raise Stuck(f"cannot show that call {lane} gets its own part of {argument.name}")


def prove_each_lane(manifest: Manifest, code: Code, kernel: Kernel, single: Kernel) -> None:
    """Raise Stuck unless it does nothing else that a caller could see."""
    lanes = kernel.contract.layout.lanes
    run = Execution(manifest, code, kernel, kernel.contract.separate)
    flags: list[Word] = []

    def on_call(target: int) -> bool:
        if target != code.image.symbols[single.symbol]:
            return False
        call = Call(run, single)
        _require_own_lane(run, call, len(flags))
        flag, _ = call.finish() or (0, 0)
        flags.append(flag)
        return True

    run.state.on_call = on_call
    try:
        run.run(LONGEST_ENTRY * lanes)
        if len(flags) != lanes or run.memory.accesses:
            raise Stuck("it does more than call one instance after another")
        if kernel.contract.operation.flag:
            returned = run.state.data(run.convention.result)
            mask = run.atoms.split(returned, FLAG_BITS)[0]
            if mask * single.contract.largest_flag != weighted(flags, 1):
                raise Stuck("cannot show that it returns a bit for each instance's flag")
    except Stuck as stuck:
        raise type(stuck)(str(stuck), run.atoms.address) from None
