"""What a kernel's wrapper tells MemorySanitizer, which cannot see into assembly."""

from emulate.model.manifest import Kernel
from emulate.model.signatures import Argument

from .declarations import c_parameters


def sanitizer_marks(kernel: Kernel) -> tuple[dict[str, str], list[tuple[str, str, str]]]:
    """First, by variable, a C expression to evaluate before the call. Then each result's address
    and size, with the variable that says whether it counts as uninitialised."""
    contract, layout = kernel.contract, kernel.contract.layout
    parameters = [name for _, name in c_parameters(kernel)]
    names = {argument: parameters[index] for argument, index in contract.positions.items()}

    def size(argument: Argument) -> str:
        if not argument.length:
            return str(layout.size(argument))
        return f"{argument.length} * {argument.width * layout.part_bytes(argument)}"

    def is_unset(argument: Argument) -> str:
        address = ("&" if argument.kind == "word" else "") + names[argument.name]
        return f"FIELDSMITH_IS_UNSET({address}, {size(argument)})"

    conditions, results = {}, []
    for output in contract.outputs:
        variable = "is_unset"
        if contract.operation.moves and "c" in names:
            # A conditional move may fill a fresh buffer, so only the value that it picks counts.
            (other,) = (a for a in contract.inputs if a.name not in (output.name, "c"))
            variable, every_lane = f"{output.name}_is_unset", (1 << layout.lanes) - 1
            conditions[variable] = (
                f"((c & {every_lane}) != 0 && {is_unset(other)}) || "
                f"((c & {every_lane}) != {every_lane} && {is_unset(output)})"
            )
        results.append((names[output.name], size(output), variable))
    if contract.operation.flag:
        results.append(("&flag", "4", "is_unset"))
    any_input = " || ".join(map(is_unset, contract.inputs))
    return conditions or {"is_unset": any_input}, results
