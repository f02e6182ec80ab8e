"""Meet the ranges that a profile asks of a kernel, or say at once why they cannot be met."""

from emulate.errors import BadInput
from emulate.model.contract import Contract
from emulate.model.signatures import Argument

from ..algebra.routine import Ref, Routine

_ELEMENTS = ("element", "fp2")


def _least_bound(contract: Contract, result: Argument) -> int:
    """A result that is exact cannot be reduced, so its operands decide how large it gets."""
    operation = contract.operation
    mosts = [contract.bound(each) - 1 for each in contract.inputs if not each.is_condition]
    match operation.name:
        case "mul_wide" | "sqr_wide" | "mul_words":
            return mosts[0] * mosts[-1] + 1
        case "add_plain":
            return sum(mosts) + 1
        case "sub_plain":
            return mosts[0] + contract.offset + 1
        case "copy" | "cmov" | "cswap":
            return max(mosts) + 1
    is_residue = not operation.exact or operation.name == "unpack"
    return contract.layout.p if is_residue else contract.layout.capacity(result)


def _spelled(contract: Contract, bound: int) -> str:
    """The least multiple of p that is enough, or else a power of two."""
    multiple = -(-bound // contract.layout.p)
    if multiple >> 16:
        return f"2^{(bound - 1).bit_length()}"
    return contract.layout.bound_text(multiple * contract.layout.p)


def _require_provable_in_place(contract: Contract) -> None:
    """The prover has one bound for all that an array ever holds."""
    arrays = [each for each in contract.operation.arguments if each.length]
    if arrays and contract.in_place and contract.bound(arrays[0]) < contract.bound(arrays[1]):
        raise BadInput("r may be the array a, so give a the same bound, or add in_place = false")


def require_attainable(contract: Contract) -> None:
    operation = contract.operation
    _require_provable_in_place(contract)
    if operation.name == "sub_plain" and contract.offset < contract.bound(contract.inputs[1]) - 1:
        raise BadInput("its offset is less than b can be")
    for result in contract.outputs:
        if contract.bound(result) >= (least := _least_bound(contract, result)):
            continue
        if not operation.exact:
            raise BadInput(f"its result cannot be below less than p; give {result.name} p or more")
        advice = "lower the bounds on its operands"
        if least <= contract.layout.capacity(result):
            advice = f"give it the bound {_spelled(contract, least)}, or {advice}"
        raise BadInput(f"{result.name} could be out of its range, as it is not reduced; {advice}")


def beyond(contract: Contract, standard: Contract) -> list[Argument]:
    """The operands that may be larger, and the results that must be smaller."""
    operands = [x for x in contract.inputs if contract.bound(x) > standard.bound(x)]
    # An exact result is as small as its operands make it, and a loop reduces an array's entries.
    results = [
        x for x in contract.outputs if not (contract.operation.exact or contract.operation.restated)
    ]
    return operands + [x for x in results if contract.bound(x) < standard.bound(x)]


def _reduce(routine: Routine, argument: Argument, target: Ref, source: Ref) -> None:
    for index, _ in enumerate(argument.parts):
        offset = index * routine.element_bytes
        routine.call("reduce", target.plus(offset), source.plus(offset))


def _require_reducible(argument: Argument, standard: Contract) -> None:
    if argument.kind not in _ELEMENTS or argument.length or standard.operation.exact:
        usual = _spelled(standard, standard.bound(argument))
        name = standard.operation.name
        raise BadInput(f"{name} is made of calls here, so give {argument.name} the bound {usual}")


def around_the_standard(routine: Routine, standard: Contract) -> None:
    """A routine's callees keep the standard ranges, so it reduces whatever lies outside those."""
    contract, name = routine.contract, f"usual_{standard.operation.name}"
    unusual = beyond(contract, standard)
    given = dict(zip(contract.operation.arguments, routine.parameters, strict=True))
    for argument in unusual:
        _require_reducible(argument, standard)
    routine.stage = "bring the operands into the usual range"
    for argument in (each for each in unusual if not each.written):
        reduced = routine.temporary(len(argument.parts))
        _reduce(routine, argument, reduced, given[argument])
        given[argument] = reduced
    routine.stage = standard.operation.formula
    routine.helpers[name] = standard
    routine.call(name, *given.values(), keeps_flag=routine.returns_flag)
    routine.stage = "bring the result into its range"
    for argument in (each for each in unusual if each.written):
        _reduce(routine, argument, given[argument], given[argument])
