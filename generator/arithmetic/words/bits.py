"""The kernels that move bits about, combine flags, and read a table at a secret index."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from emulate.model.programs.graph import Function
from emulate.model.programs.types import BIT, size_of

from ...algebra.protocol import Part
from ...ir.program import Place, Shift, Value
from .arithmetic import WordArithmetic
from .multipliers import Multiplier
from .numbers import Chain

_GATES = {"and": "and", "or": "orr", "xor": "eor"}
# How many words of an entry a lookup holds in registers.
_PICKED_BY_FLAG = 8
_PICKED_BY_PRODUCT = 6


class Origin(NamedTuple):
    """A bit of a result: an operand and the index in it, or else no operand and the bit's value."""

    part: Part | None
    bit: int
    is_inverted: bool = False


def _byte(arithmetic: WordArithmetic, name: str, index: int, size: int = 1) -> Place:
    """Of the element in hand."""
    start = arithmetic.memory.element * arithmetic.layout.lane_bytes(
        arithmetic.parts[name].argument
    )
    return Place(arithmetic.code.program.parameters[name], start + index, size, False)


def _low_bits(arithmetic: WordArithmetic, word: Value, start: int, length: int) -> Value:
    code, mask = arithmetic.code, (1 << length) - 1
    word = code.shifted(word, "lsr", start) if start else word
    if code.limits[word] <= mask:
        return word
    return code.compute("and", word, code.constant(mask), limit=mask)


def _field(arithmetic: WordArithmetic, part: Part, start: int, length: int) -> Value:
    """It lies within one byte, or is a flag of the element in hand."""
    if part.argument.kind == "word":
        word = arithmetic.code.program.parameters[part.name]
        return _low_bits(arithmetic, word, arithmetic.memory.element, 1)
    byte = arithmetic.code.input(_byte(arithmetic, part.name, start // 8), 255)
    return _low_bits(arithmetic, byte, start % 8, length)


def _run_of(at: int, origin: Origin) -> tuple[Origin, int]:
    """It is the same for neighbours that come from neighbours in one byte."""
    return origin._replace(bit=origin.bit // 8), origin.bit - at


def _gathered(arithmetic: WordArithmetic, origins: Sequence[Origin]) -> Value:
    """At most a byte."""
    code = arithmetic.code
    known = sum(each.bit << at for at, each in enumerate(origins) if each.part is None)
    total = code.constant(known)
    for _, run in groupby(enumerate(origins), lambda pair: _run_of(*pair)):
        (at, (part, start, is_inverted)), *rest = run
        if part is None:
            continue
        field = _field(arithmetic, part, start, 1 + len(rest))
        if is_inverted:
            ones = (2 << len(rest)) - 1
            field = code.compute("sub", code.constant(ones), field, limit=ones)
        limit = code.limits[total] + (code.limits[field] << at)
        if total == code.zero and not at:
            total = field
            continue
        shift = Shift("lsl", at) if at else None
        total = code.compute("add", total, field, shift=shift, limit=limit)
    return total


def _origins(function: Function, parts: Sequence[Part], node: int) -> list[Origin]:
    step, operands, detail = function.nodes[node]
    size = size_of(function.types[node])
    if step == "input":
        return [Origin(parts[function.parameters.index(node)], at) for at in range(size)]
    if step == "constant":
        return [Origin(None, detail >> at & 1) for at in range(size)]
    sources = [_origins(function, parts, each) for each in operands]
    if step == "not":
        return [each._replace(is_inverted=not each.is_inverted) for each in sources[0]]
    return [
        Origin(None, wire.start >> at & 1)
        if wire.source is None
        else sources[wire.source][wire.start + at]
        for wire in detail
        for at in range(wire.length)
    ]


def _rewire(arithmetic: WordArithmetic, origins: Sequence[Origin]) -> None:
    code, done = arithmetic.code, 0
    while own := origins[8 * done :][: code.word_bits]:
        (part, start, _), size = own[0], code.word_bits // 8
        whole = [Origin(part, start + at) for at in range(code.word_bits)]
        if part and start % 8 == 0 and own == whole:
            word = code.input(_byte(arithmetic, part.name, start // 8, size), code.word_max)
        else:
            word, size = _gathered(arithmetic, own[:8]), 1
        code.program.store(word, _byte(arithmetic, "r", done, size))
        done += size


def _chosen(arithmetic: WordArithmetic, bit: Value, if_set: Value, if_clear: Value) -> Value:
    code = arithmetic.code
    opposite = code.compute("sub", code.constant(1), bit, limit=1)
    pairs = [(own, x) for own, x in ((bit, if_set), (opposite, if_clear)) if x != code.zero]
    kept = [code.compute("and", x, code.mask_of(own), limit=code.limits[x]) for own, x in pairs]
    limit = max(code.limits[if_set], code.limits[if_clear])
    return code.compute("add", *kept, limit=limit) if kept[1:] else (*kept, code.zero)[0]


def _flag(
    arithmetic: WordArithmetic, function: Function, parts: Sequence[Part], node: int
) -> Value:
    code, (step, operands, _) = arithmetic.code, function.nodes[node]
    if step in ("input", "constant", "wire"):
        return _gathered(arithmetic, _origins(function, parts, node))
    bits = [_flag(arithmetic, function, parts, each) for each in operands]
    if step == "not":
        return code.compute("sub", code.constant(1), *bits, limit=1)
    if step == "select":
        whole = _chosen(arithmetic, *bits)
    else:
        whole = code.compute(_GATES[step], *bits, limit=1)
    # Shifted out and back in, it is plainly a single bit, to the prover as to a reader.
    top = code.shifted(whole, "lsl", code.word_bits - 1)
    return code.shifted(top, "lsr", code.word_bits - 1)


def on_bits(arithmetic: WordArithmetic, function: Function) -> None:
    """A function that only rewires its operands, picks one of two, or is a gate."""
    code, memory, [result] = arithmetic.code, arithmetic.memory, function.results
    parts = [arithmetic.parts[each.name] for each in arithmetic.contract.inputs]
    code.stage, (step, operands, _) = function.name, function.nodes[result]
    if function.types[result] == BIT:
        memory.return_flag(code.mask_of(_flag(arithmetic, function, parts, result)))
    elif step == "select":
        bit = _flag(arithmetic, function, parts, operands[0])
        both = [_origins(function, parts, each) for each in operands[1:]]
        for index, start in enumerate(range(0, len(both[0]), 8)):
            pair = (_gathered(arithmetic, each[start : start + 8]) for each in both)
            code.program.store(_chosen(arithmetic, bit, *pair), _byte(arithmetic, "r", index))
    else:
        _rewire(arithmetic, _origins(function, parts, result))


def _window(arithmetic: WordArithmetic, length: int) -> Value:
    """Its last bit may lie in the next byte. No other byte is read."""
    code = arithmetic.code
    code.stage = "the bits from n on"
    pointer, position = code.program.parameters["a"], code.program.parameters["n"]
    start = _byte(arithmetic, "a", 0).offset

    def byte_with(offset: int) -> Value:
        bit = code.compute("add", position, code.constant(offset)) if offset else position
        return code.compute("byte_at", pointer, code.shifted(bit, "lsr", 3), limit=255)

    word = byte_with(8 * start)
    if length > 1:
        upper = byte_with(8 * start + length - 1)
        word = code.compute("add", word, upper, shift=Shift("lsl", 8), limit=0xFFFF)
    word = code.compute("shift_down", word, _low_bits(arithmetic, position, 0, 3), limit=0xFFFF)
    return _low_bits(arithmetic, word, 0, length)


def bit_at(arithmetic: WordArithmetic, size: int) -> None:
    bit = _window(arithmetic, 1)
    is_packed = arithmetic.layout.lanes > 1
    arithmetic.memory.return_flag(arithmetic.code.mask_of(bit) if is_packed else bit)


def bits_at(arithmetic: WordArithmetic, size: int, length: int) -> None:
    arithmetic.code.program.store(_window(arithmetic, length), _byte(arithmetic, "r", 0))


def _masked(code: Multiplier, wanted: Value, table: Sequence[Sequence[Value]]) -> Iterator[Value]:
    masks = []
    for entry in range(len(table)):
        other = code.compute("eor", wanted, code.constant(entry), limit=len(table) - 1)
        below = code.compute("sub", other if entry else wanted, code.constant(1))
        masks.append(code.shifted(below, "asr", code.word_bits - 1))
    for column in zip(*table, strict=True):
        kept = (code.compute("and", *pair) for pair in zip(column, masks, strict=True))
        yield reduce(lambda x, y: code.compute("orr", x, y), kept)


def _picked(code: Multiplier, wanted: Value, table: Sequence[Sequence[Value]]) -> Iterator[Value]:
    """A few words at a time stay in registers. Each entry down to the wanted one replaces them."""
    length = len(table[0])
    groups = -(-length // (_PICKED_BY_FLAG if code.unit.selects else _PICKED_BY_PRODUCT))
    for start, end in pairwise(length * group // groups for group in range(groups + 1)):
        held = [code.zero] * (end - start)
        entries = list(enumerate(table))
        # Downwards, each comparison subtracts an immediate, and so needs no register for it.
        for entry, words in reversed(entries) if code.unit.selects else entries:
            pairs = list(zip(words[start:end], held, strict=True))
            if code.unit.selects and entry + 1 < len(table):
                next(below := Chain(code, "sub", [wanted], [code.constant(entry + 1)]))
                held = [code.select(below.carry, *pair) for pair in pairs]
            elif code.unit.selects:
                held = list(words[start:end])
            else:
                other = code.compute("eor", wanted, code.constant(entry)) if entry else wanted
                less_one = code.compute("sub", other, code.constant(1))
                bit = code.shifted(less_one, "lsr", code.word_bits - 1)
                held = [code.compute("mla", word, bit, total) for word, total in pairs]
        yield from held


def lookup(arithmetic: WordArithmetic, index: int, width: int) -> None:
    """Every word of the table is read, and only one entry's are kept."""
    code, memory, parts = arithmetic.code, arithmetic.memory, arithmetic.parts
    results, names, _ = (each.parts for each in arithmetic.contract.operation.arguments)
    code.stage = "the entry that k picks"
    wanted = _field(arithmetic, parts["k"], 0, index)
    entries = (names[at : at + width] for at in range(0, len(names), width))
    table = [[word for name in each for word in memory.words(parts[name])] for each in entries]
    pick = _picked if code.unit.selects or code.unit.is_quick else _masked
    words = pick(code, wanted, table)
    for name in results:
        memory.store_words(parts[name], list(islice(words, len(table[0]) // width)))
