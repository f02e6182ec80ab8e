"""Known answers for a package's own tests. They are in bytes, so they suit every word size."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from emulate.model.contract import Contract
from emulate.model.limits import is_too_long_to_run
from emulate.model.manifest import Kernel
from emulate.model.programs.meaning import ProgramOperation
from emulate.model.signatures import Argument
from emulate.run.reference import expected

# These work on an element's own words, which differ with the word size.
_ON_WORDS = ("to_mont", "from_mont", "pack", "unpack", "add_plain", "sub_plain")
_KINDS = ("element", "fp2", "bytes", "word")
_COUNTS = 4
# For each vector: the value of every operand, or None to draw them, and the length of the field's
# arrays. Lanes take eight entries at a time, and other code takes the rest.
_VECTORS = ((0, 9), (-1, 11), (None, 1), (None, 16), (None, 19))


class Operand(NamedTuple):
    argument: Argument
    # The encoding of each part before the call and after it; for a word, only its value.
    before: Sequence[int]
    after: Sequence[int]


class Vector(NamedTuple):
    kernel: Kernel
    operands: Sequence[Operand]
    flag: int


def _vector(kernel: Kernel, source: random.Random, edge: int | None, entries: int) -> Vector:
    """With R taken as 1, a meaning is in terms of the residues that the encodings hold."""
    layout = replace(kernel.contract.layout, montgomery_bits=0)
    operation = kernel.contract.operation
    if not isinstance(operation, ProgramOperation):
        operation = operation.with_lengths(dict.fromkeys(operation.lengths, entries))
    contract = Contract.standard(layout, operation)
    p, size, values = layout.p, (layout.p.bit_length() + 7) // 8, {}
    for argument in operation.arguments:
        for part in argument.parts if argument.read else ():
            bound = 256**argument.byte_count if argument.byte_count else p
            drawn = source.randrange(bound) if edge is None else edge % bound
            values[part] = source.getrandbits(32) if argument.kind == "word" else drawn
            values |= {part: source.randrange(_COUNTS)} if argument.is_count else {}
    results, flag = expected(contract, values)

    def encoded(argument: Argument, numbers: Sequence[int]) -> list[int]:
        if argument.kind == "word":
            return [values.get(argument.name, argument.value or 0)]
        is_exact = argument.kind == "bytes" and operation.is_exact(argument)
        each, length = (x if is_exact else x % p for x in numbers), argument.byte_count or size
        return [byte for number in each for byte in number.to_bytes(length, "little")]

    operands = [
        Operand(x, *(encoded(x, [y[k] for k in x.parts if k in y]) for y in (values, results)))
        for x in operation.arguments
    ]
    return Vector(kernel, operands, operation.true_is * flag)


def vectors_for(kernels: Sequence[Kernel]) -> Iterator[Vector]:
    source = random.Random(0)
    for kernel in kernels:
        operation = kernel.contract.operation
        is_fit = all(each.kind in _KINDS for each in operation.arguments)
        if is_fit and operation.name not in _ON_WORDS and not is_too_long_to_run(kernel):
            yield from (_vector(kernel, source, *each) for each in _VECTORS)
