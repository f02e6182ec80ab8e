"""The operators on a Bit and on Bits."""

from collections.abc import Iterable
from typing import Any

from ...errors import BadInput
from .building import Builder
from .graph import Position, Wire
from .types import BIT, Bit, Bits, Type
from .values import BitString, Index, Items, Run, Value, described, fresh, is_bit, known_bit

# A step reads no more bits than this from a place that changes from lap to lap.
WIDEST_WINDOW = 8


def bit(x: Any) -> Value:
    if is_bit(x):
        return x  # type: ignore[no-any-return]
    if isinstance(x, int) and x in (0, 1):
        return known_bit(x)
    advice = "; take one of them, as in k[0]" if isinstance(x, BitString) else ""
    raise BadInput(f"expected a Bit, found {described(x)}{advice}")


def inverted(builder: Builder, x: Value) -> Value:
    return builder.apply("not", [x], BIT)


def logic(builder: Builder, step: str, x: Value, y: Value) -> Value:
    """With one operand known, the truth table leaves a constant, the other, or its inverse."""
    if x.is_known == y.is_known:
        return builder.apply(step, [x, y], BIT)
    fixed, free = (x, y) if x.is_known else (y, x)
    low, high = (logic(builder, step, fixed, known_bit(each)).known for each in (0, 1))
    if low == high:
        return known_bit(low)
    return free if high else inverted(builder, free)


def constant_bits(value: int, size: int) -> BitString:
    if not 0 <= value < 1 << size:
        raise BadInput(f"the integer does not fit in Bits[{size}]")
    return BitString.of(Value(Bits(size), value))


def _constant_run(run: Run) -> int:
    return int(run.source.known >> run.start & (1 << run.length) - 1)


def joined(runs: Iterable[Run]) -> BitString:
    merged: list[Run] = []
    for run in runs:
        last = merged[-1] if merged else None
        if last and last.source.is_known and run.source.is_known:
            length = last.length + run.length
            value = _constant_run(last) | _constant_run(run) << last.length
            merged[-1] = Run(Value(Bits(length), value), 0, length)
        elif last and last.source is run.source and last.start + last.length == run.start:
            merged[-1] = last._replace(length=last.length + run.length)
        else:
            merged.append(run)
    return BitString(tuple(merged))


def bit_string(x: Any, size: int | None = None) -> BitString:
    """From Bits, a list of Bit, or an integer if the size is given."""
    if isinstance(x, int) and size:
        return constant_bits(x, size)
    if isinstance(x, Items):
        x = joined(Run(bit(each), 0, 1) for each in x.items)
    if not isinstance(x, BitString) or x.size != (size or x.size):
        raise BadInput(f"expected {Bits(size) if size else 'Bits'}, found {described(x)}")
    return fresh(x)  # type: ignore[no-any-return]


def runs_within(x: BitString, start: int, stop: int) -> list[Run]:
    found, at = [], 0
    for source, first, length in x.runs:
        low, high = max(start - at, 0), min(stop - at, length)
        if low < high:
            found.append(Run(source, first + low, high - low))
        at += length
    return found


def as_value(builder: Builder, x: BitString, kind: Type | None = None) -> Value:
    kind = kind or Bits(x.size)
    first = x.runs[0]
    if len(x.runs) == 1 and first.source.kind == kind:
        return first.source
    builder.spend(len(x.runs))
    sources = list(dict.fromkeys(run.source for run in x.runs if not run.source.is_known))
    positions = {source: index for index, source in enumerate(sources)}
    wires = tuple(
        Wire(None, _constant_run(run), run.length)
        if run.source.is_known
        else Wire(positions[run.source], run.start, run.length)
        for run in x.runs
    )
    return builder.apply("wire", sources, kind, wires)


def _window(builder: Builder, whole: Value, start: Index, offset: int, kind: Bit | Bits) -> Value:
    position = Position(start.start + offset, tuple(slope for _, _, slope in start.terms))
    return builder.add("window", [whole, *(laps for laps, _, _ in start.terms)], kind, position)


def bit_at(builder: Builder, x: BitString, index: int | Index) -> Value:
    if isinstance(index, Index):
        return _window(builder, as_value(builder, x), index, 0, BIT)
    return as_value(builder, joined(runs_within(x, index, index + 1)), BIT)


def sliced(builder: Builder, x: BitString, start: int | Index, length: int) -> BitString:
    if not isinstance(start, Index):
        return joined(runs_within(x, start, start + length))
    whole, runs = as_value(builder, x), []
    for offset in range(0, length, WIDEST_WINDOW):
        kind = Bits(min(WIDEST_WINDOW, length - offset))
        runs.append(Run(_window(builder, whole, start, offset, kind), 0, kind.size))
    return joined(runs)


def with_bits(x: BitString, start: int, new: BitString) -> BitString:
    above = runs_within(x, start + new.size, x.size)
    return joined([*runs_within(x, 0, start), *new.runs, *above])


def masked(builder: Builder, step: str, x: BitString, other: Any) -> BitString:
    """Bit by bit. An integer gives as many of its low bits as are needed."""
    y = bit_string(other % (1 << x.size) if isinstance(other, int) else other, x.size)
    runs = []
    for index in range(x.size):
        [one], [two] = (runs_within(each, index, index + 1) for each in (x, y))
        fixed, free = (one, two) if one.source.is_known else (two, one)
        if fixed.source.is_known and step != "xor":
            runs.append(fixed if _constant_run(fixed) == (step == "or") else free)
        else:
            both = (bit_at(builder, each, index) for each in (x, y))
            runs.append(Run(logic(builder, step, *both), 0, 1))
    builder.spend(x.size * (len(x.runs) + len(y.runs)))
    return joined(runs)


def reverse_bytes(x: BitString) -> BitString:
    if x.size % 8:
        raise BadInput(f"reverse_bytes needs whole bytes, not Bits[{x.size}]")
    starts = reversed(range(0, x.size, 8))
    return joined(run for start in starts for run in runs_within(x, start, start + 8))
