"""A function of a program as an operation, whose code is tested and proved like any kernel."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...errors import BadInput
from ..integers import Integers
from ..rings import Ring
from ..rns import Rns
from ..rounds import REPEAT, unrolled
from ..signatures import (
    COUNT,
    FLAG,
    Argument,
    Operation,
    Residence,
    Values,
    among_the_results,
    in_rns,
    radix_of,
    stream_as_results,
    stream_in,
)
from .evaluation import WATCH, Evaluator
from .graph import Function
from .program import Port, Program, Signature, plain_signature
from .types import Bit, Bits, Count, Stream, width_of

# An array's length in the tests that count, and in benchmarks.
_USUAL_LENGTH = 3
# The first digits of a text's digest are enough to name it.
DIGEST_DIGITS = 16


@dataclass(frozen=True)
class ProgramOperation(Operation):
    program: Program = None  # type: ignore[assignment]
    function: Function = None  # type: ignore[assignment]
    # By argument, its type as the program writes it.
    written_types: tuple[tuple[str, str], ...] = ()

    @property
    def digest(self) -> str:
        return self.program.source.digest[:DIGEST_DIGITS]


def _input_names(ports: Sequence[Port]) -> dict[str, str]:
    """They go into C, where a user's own names could be keywords or macros."""
    names = {}
    for index, port in enumerate(ports):
        is_plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", port.name)
        names[port.name] = f"in_{port.name if is_plain else index}"
    return names


def _in_lanes(argument: Argument, residence: Residence) -> Argument:
    if argument.width not in residence.below:
        raise BadInput(f"'resident' gives no bound for {argument.width} elements")
    offsets = residence.offsets(argument.width)
    bounds = (residence.below[argument.width],) * len(offsets)
    return replace(
        argument, width=len(offsets), offsets=offsets, bounds=bounds, limbs=residence.limbs
    )


def _argument(port: Port, name: str, length: str, residence: Residence | Rns | None) -> Argument:
    match port.kind:
        case Bit():
            return Argument(name, "word", below="any", is_condition=True)
        case Count():
            return replace(COUNT, name=name)
        case Bits(size=size):
            return Argument(name, "bytes", below="any", byte_count=-(-size // 8), is_exact=True)
    argument = Argument(name, "element", width=width_of(port.kind), length=length)
    if isinstance(residence, Rns):
        return in_rns(argument, residence)
    if not port.is_resident:
        return argument
    argument = replace(argument, resident=argument.width)
    return _in_lanes(argument, residence) if residence else argument


def _used_parts(argument: Argument) -> tuple[str, ...]:
    return argument.parts[: argument.resident] if argument.resident else argument.parts


def _operand(ring: Ring, values: Values, port: Port, argument: Argument) -> Any:
    match port.kind:
        case Bit():
            return ring.low_bit(values[argument.name])
        case Count():
            return values[argument.name]
        case Bits(size=size):
            return ring.field(values[argument.name], 8 * argument.byte_count, 0, size)
        case Stream(width=width):
            return stream_in(ring, values, argument.name, values[argument.length], width)
    scale = radix_of(ring, argument, -1)
    return tuple(ring.residue(values[part] * scale) for part in _used_parts(argument))


def _as_results(ring: Ring, argument: Argument | None, value: Any) -> dict[str, Any]:
    if argument is None:
        return {FLAG: value}
    if argument.length:
        return stream_as_results(ring, argument.name, value)
    if argument.kind == "bytes":
        return {argument.name: value}
    scale = radix_of(ring, argument)
    return {part: each * scale for part, each in zip(_used_parts(argument), value, strict=True)}


def _results(
    signature: Signature,
    inputs: Sequence[Argument],
    outputs: Sequence[Argument | None],
    literally: Callable[[Sequence[Any]], list[Any]] | None,
    ring: Ring,
    values: Values,
) -> Values:
    """The tests run the text itself where they can, so they do not rely on its graph."""
    operands = list(map(partial(_operand, ring, values), signature.parameters, inputs))
    counts = (x for x, argument in zip(operands, inputs, strict=True) if argument.is_count)
    # After no laps, a variable that starts as a number would not have its type.
    has_hooks = WATCH in values or REPEAT in values
    if literally and isinstance(ring, Integers) and all(counts) and not has_hooks:
        found = literally(operands)
    else:
        evaluator = Evaluator(ring, values.get(REPEAT, unrolled), watch=values.get(WATCH))
        found = evaluator.call(signature.function, operands)
    named = map(partial(_as_results, ring), outputs, found)
    return {part: value for each in named for part, value in each.items()}


def _operation(
    program: Program,
    signature: Signature,
    literally: Callable[..., list[Any]] | None,
    residence: Residence | Rns | None = None,
) -> ProgramOperation:
    names = _input_names(signature.parameters)

    def argument(port: Port, name: str) -> Argument:
        return _argument(port, name, names.get(port.length, ""), residence)

    inputs = [argument(port, names[port.name]) for port in signature.parameters]
    buffers = [port for port in signature.results if not isinstance(port.kind, Bit)]
    results = {x: argument(x, f"r{at}" if buffers[1:] else "r") for at, x in enumerate(buffers)}
    results = {port: replace(each, read=False, written=True) for port, each in results.items()}
    has_flag = len(buffers) < len(signature.results)
    sides = ", ".join(results[x].name if x in results else "the flag" for x in signature.results)
    shown = re.sub(r"[^\w ]", "_", signature.function.name.split()[0], flags=re.ASCII)
    call = f"{shown}({', '.join(names.values())})"
    ports = (*results.items(), *zip(signature.parameters, inputs, strict=True))
    operation = ProgramOperation(
        "program",
        f"{sides} = {call}, of the program {program.source.digest[:DIGEST_DIGITS]}",
        (*results.values(), *inputs),
        partial(_results, signature, inputs, list(map(results.get, signature.results)), literally),
        flag=among_the_results if has_flag else None,
        needs_bytes=True,
        program=program,
        function=signature.function,
        written_types=tuple((each.name, port.written) for port, each in ports if port.written),
    )
    return operation.with_lengths(dict.fromkeys(operation.lengths, _USUAL_LENGTH))


def exported_operation(
    program: Program, name: str, residence: Residence | Rns | None = None
) -> ProgramOperation:
    """With no residence, a Resident lies like any other list. An Rns is for every element."""
    return _operation(program, program.signature(name), partial(program.run, name), residence)


def inner_operation(
    program: Program, function: Function, form: Rns | None = None
) -> ProgramOperation:
    """For a function that an exported one calls."""
    return _operation(program, plain_signature(function), None, form)
