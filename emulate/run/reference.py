"""Judge a call's results with Python's integers."""

from collections.abc import Mapping

from ..model.contract import Contract
from ..model.integers import Integers
from ..model.layout import in_lane
from ..model.signatures import IsReduced, IsZero, Test, Values


def expected(contract: Contract, operands: Mapping[str, int]) -> tuple[Values, bool]:
    """The results, not reduced, and the flag."""
    ring, operation = Integers(contract.layout), contract.operation

    def truth(test: Test) -> int:
        answers = {IsZero: test.value % ring.p == 0, IsReduced: test.value < ring.p}
        return int(answers.get(type(test), test.value % 2))

    if operation.relations and operation.flag:
        return {}, bool(truth(operation.flag(ring, operands)))
    results, flag = operation.outcome(ring, {**operands, "offset": contract.offset}, truth)
    return results, bool(flag)


def _lane_mismatch(
    contract: Contract, operands: Mapping[str, int], results: Mapping[str, int], returned: int
) -> str | None:
    """How the results break the contract, if they do."""
    layout, operation = contract.layout, contract.operation
    wanted, flag = expected(contract, operands)
    mask = operation.true_is if flag else 0
    if operation.flag and returned != mask:
        return f"it returned {returned:#x}, expected {mask:#x}"
    if operation.wraps:
        bounds = {part: contract.bound(a, part) for a in contract.outputs for part in a.parts}
        wanted = {part: value % bounds[part] for part, value in wanted.items()}
    known = {**operands, **results, "flag": int(flag)}
    relations = operation.relations(Integers(layout), known) if operation.relations else ()
    if any(value % layout.p for value in relations):
        return f"r = {', '.join(map(hex, results.values()))}, which is not the root"
    exact = {part for each in contract.outputs if operation.is_exact(each) for part in each.parts}
    for part, value in wanted.items():
        if (part in exact or operation.wraps) and results[part] != value:
            return f"{part} = {results[part]:#x}, expected {value:#x}"
        if (results[part] - value) % layout.p:
            return f"{part} = {results[part]:#x}, expected {value % layout.p:#x} mod p"
    if operation.root and flag and (results["r"] ** 2 - operands["a"] * layout.radix) % layout.p:
        return f"r = {results['r']:#x}, expected a square root of a"
    for argument in contract.outputs:
        for part in argument.parts:
            if wanted_range := contract.out_of_range(argument, results[part], part):
                return f"{part} = {results[part]:#x}, expected {wanted_range}"
    return None


def mismatch(
    contract: Contract, operands: Mapping[str, int], results: Mapping[str, int], returned: int
) -> str | None:
    """Where elements are packed, a flag or a condition has one bit for each."""
    lanes = contract.layout.lanes
    if lanes == 1:
        return _lane_mismatch(contract, operands, results, returned)
    if contract.operation.flag and returned >> lanes:
        return f"it returned {returned:#x}, expected one bit for each lane"
    conditions = [a.name for a in contract.inputs if a.is_condition]
    for lane in range(lanes):
        given, found = ({k: in_lane(v, lane) for k, v in x.items()} for x in (operands, results))
        given |= {name: given[name] >> lane for name in conditions}
        flag = contract.operation.true_is * (returned >> lane & 1)
        if problem := _lane_mismatch(contract, given, found, flag):
            return f"in lane {lane}, {problem}"
    return None
