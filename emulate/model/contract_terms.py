"""Read a kernel's contract from the terms that a manifest gives."""

import re
import string
from dataclasses import replace

from msgspec import UNSET

from ..errors import BadInput, quoted
from ..system.schema import given_or, require_known
from .contract import Contract
from .layout import Layout
from .manifest_schema import ContractTable
from .places import places_of, registers_in
from .programs.limits import MOST_PARAMETERS
from .signatures import FLAG_MASK, Argument, Operation

LARGEST_ARGUMENT = 1 << 16
MOST_LEAST_COUNT = 8
MOST_CLOBBERED_BYTES = 128


def require_runnable_size(contract: Contract) -> None:
    if max(map(contract.layout.size, contract.operation.arguments)) > LARGEST_ARGUMENT:
        raise BadInput(f"its inputs or its outputs take more than {LARGEST_ARGUMENT} bytes")


def contract_of(table: ContractTable, operation: Operation, layout: Layout) -> Contract:
    if given_or(table.formula, operation.formula) != operation.formula:
        raise BadInput(f"the formula of {operation.name} is {operation.formula!r}")
    standard = Contract.standard(layout, operation)
    require_known("argument", table.below, [a.name for a in operation.arguments if not a.bounds])
    operation = _with_destroyed(table, operation, layout)
    operation = _with_whole_words(table.whole_words, operation)
    operation = _with_true(given_or(table.true_is, operation.true_is), operation, layout)
    if table.registers is not UNSET and table.arguments is not UNSET:
        raise BadInput("'registers' takes the place of 'arguments', so it cannot have both")
    key = "arguments" if table.registers is UNSET else "registers"
    listed = table.arguments if table.registers is UNSET else list(table.registers)
    operation = _with_fixed(given_or(listed, []), operation, layout)
    in_place = given_or(table.in_place, standard.in_place)
    apart = []
    if isinstance(in_place, list):
        inputs = [a.name for a in standard.inputs if a.kind != "word" and not a.written]
        require_known("input in in_place", in_place, inputs)
        apart = [name for name in inputs if in_place and name not in in_place]
    below = {argument.name: argument.below for argument in operation.arguments}
    contract = replace(
        standard,
        operation=operation,
        parameters=_parameters(given_or(listed, list(below)), operation, key),
        below={**below, **table.below},
        in_place=bool(in_place),
        apart=tuple(apart),
        offset=0 if table.offset is UNSET else layout.bound(table.offset),
        clobbers=registers_in(table.clobbers),
        least_count=table.least_count,
    )
    if table.registers is not UNSET:
        places = places_of(list(table.registers.values()), contract.parameters, layout)
        contract = replace(contract, places=places, clobbers_stack=table.clobbers_stack)
    elif table.clobbers_stack:
        raise BadInput("only a kernel with 'registers' can have 'clobbers_stack'")
    if table.clobbers_stack not in range(0, MOST_CLOBBERED_BYTES + 1, layout.word_bits // 8):
        raise BadInput(f"'clobbers_stack' must be whole words, up to {MOST_CLOBBERED_BYTES} bytes")
    _require_counts(contract)
    require_runnable_size(contract)
    for argument in operation.arguments:
        if contract.bound(argument) < 1:
            raise BadInput(f"no value of {argument.name} is below 0")
        if not layout.in_limbs(argument) or argument.limbs:
            continue
        ranges = layout.limb_ranges(argument, contract.bound(argument))
        if max(most for _, most in ranges) >> layout.word_bits - 1:
            raise BadInput(f"the limbs of {argument.name} would not fit in signed words")
    return contract


def _require_counts(contract: Contract) -> None:
    operation = contract.operation
    if not operation.counts or operation.lengths:
        if contract.least_count:
            raise BadInput(f"{operation.name} repeats no step, so it takes no 'least_count'")
    elif not 0 <= contract.least_count <= MOST_LEAST_COUNT:
        raise BadInput(f"'least_count' must be from 0 to {MOST_LEAST_COUNT}")
    for count in operation.counts:
        if not contract.values_of(count):
            limit = f"the bound on {count.name}"
            raise BadInput(f"no count from {contract.least_count} on is below {limit}")
        if count.value is not None and count.value not in contract.values_of(count):
            raise BadInput(f"it must take arrays of up to {count.value} entries or more")
    if operation.lengths and contract.layout.lanes > 1:
        raise BadInput("with arrays, it must take one element at a time")


def _with_destroyed(table: ContractTable, operation: Operation, layout: Layout) -> Operation:
    """Mark the buffers in which the kernel may leave anything, and add its temporaries."""
    if not (table.destroys or table.temporaries or table.room):
        return operation
    own = operation.arguments
    inputs = [a.name for a in own if a.kind != "word" and not a.written]
    require_known("input to destroy", table.destroys, inputs)
    require_known("result in room", table.room, [a.name for a in own if not (a.read or a.length)])
    arguments = [
        replace(
            a, destroyed=a.name in (*table.destroys, *table.room), size=table.room.get(a.name, 0)
        )
        for a in own
    ]
    for result in (a for a in own if a.name in table.room):
        if not (least := layout.size(result)) <= table.room[result.name] <= LARGEST_ARGUMENT:
            raise BadInput(f"{result.name} takes from {least} to {LARGEST_ARGUMENT} bytes of room")
    for name, size in table.temporaries.items():
        if not name.isidentifier() or name == "_" or any(name == a.name for a in own):
            raise BadInput(f"a temporary cannot have the name {quoted(name)}")
        if not 0 < size <= LARGEST_ARGUMENT:
            raise BadInput(f"the temporary {name} must have from 1 to {LARGEST_ARGUMENT} bytes")
        arguments.append(
            Argument(name, "temporary", read=False, below="any", destroyed=True, size=size)
        )
    return replace(operation, arguments=tuple(arguments))


def _with_whole_words(names: list[str], operation: Operation) -> Operation:
    """Its callers pass these as whole registers, with nothing stray above 32 bits."""
    if not names:
        return operation
    own = operation.arguments
    require_known("word in whole_words", names, [a.name for a in own if a.kind == "word"])
    arguments = (replace(a, native=True) if a.name in names else a for a in own)
    return replace(operation, arguments=tuple(arguments))


def _with_true(value: int, operation: Operation, layout: Layout) -> Operation:
    if value == operation.true_is:
        return operation
    if not operation.flag or layout.lanes > 1:
        raise BadInput("'true_is' is for a kernel that returns one flag")
    if value not in (1, FLAG_MASK):
        raise BadInput(f"'true_is' must be 1, or {FLAG_MASK} for all ones")
    return replace(operation, true_is=value)


def _with_fixed(texts: list[str], operation: Operation, layout: Layout) -> Operation:
    """Add each argument that is a number, such as "6", or that points to one, such as "&p"."""
    fixed = []
    word_bytes = layout.word_bits // 8
    for name in dict.fromkeys(text.replace(" ", "") for text in texts if "=" not in text):
        if not name.startswith(("&", *string.digits)):
            continue
        text = name.removeprefix("&")
        value = int(text) if re.fullmatch("[0-9]{1,20}", text) else layout.bound(text)
        fits_a_word = value.bit_length() <= layout.word_bits
        if name.startswith("&"):
            if not (fits_a_word or (layout.saturated and layout.lanes == 1)):
                raise BadInput(f"{quoted(name)} needs a layout in whole words")
            size = word_bytes if fits_a_word else len(layout.constant_bytes(value))
            fixed.append(Argument(name, "constant", False, below="any", size=size, value=value))
        elif fits_a_word:
            fixed.append(Argument(name, "word", False, below="any", native=True, value=value))
        else:
            raise BadInput(f"the argument {quoted(name)} does not fit in a word")
    return replace(operation, arguments=(*operation.arguments, *fixed)) if fixed else operation


def _parameters(
    texts: list[str], operation: Operation, key: str
) -> tuple[tuple[Argument, ...], ...]:
    by_name = {argument.name: argument for argument in operation.arguments}
    groups = [[] if text == "_" else text.replace(" ", "").split("=") for text in texts]
    if (
        sorted(name for group in groups for name in group) != sorted(by_name)
        or len(groups) > MOST_PARAMETERS
    ):
        raise BadInput(f"{key!r} must name each of {', '.join(by_name)} once")
    parameters = tuple(tuple(by_name[name] for name in group) for group in groups)
    if any(
        len(group) > 1 and argument.kind == "word" for group in parameters for argument in group
    ):
        raise BadInput("only pointers can share a parameter")
    if any(len({(a.offsets, a.limbs) for a in group}) > 1 for group in parameters):
        raise BadInput("two buffers can share a parameter only if their numbers lie alike")
    if any(len({(a.length, a.length and a.width) for a in group}) > 1 for group in parameters):
        raise BadInput("an array can share a parameter only with one of its own type")
    if any(len(group) > 1 and a.kind == "temporary" for group in parameters for a in group):
        raise BadInput("a temporary cannot share a parameter")
    return parameters
