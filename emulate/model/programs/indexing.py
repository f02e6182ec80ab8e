"""Read and replace the items of lists, Bits, arrays and extension elements, and choose by a bit."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import BadInput
from ..towers import Tower
from . import bit_strings
from .building import Builder
from .elements import coefficients, from_coefficients
from .graph import Position
from .shapes import (
    Shape,
    common_shape,
    fitted,
    holds_only_elements,
    packed,
    shape_of,
    type_of,
    unpacked,
)
from .types import Row, width_of
from .values import (
    Array,
    BitString,
    Index,
    Items,
    Sweep,
    Value,
    described,
    fresh,
    is_bit,
    is_element,
)

# One step reads a table by at most so many bits. A larger table is read in rounds.
WIDEST_LOOKUP = 5


class Slice(NamedTuple):
    start: Any
    stop: Any
    step: Any


ALL = Slice(None, None, None)


def select(builder: Builder, condition: Any, if_set: Any, if_clear: Any) -> Any:
    bit = bit_strings.bit(condition)
    return _selected(builder, bit, if_set, if_clear, common_shape(builder, [if_set, if_clear]))


def _selected(builder: Builder, bit: Value, if_set: Any, if_clear: Any, shape: Shape) -> Any:
    x, y = (fitted(builder, each, shape) for each in (if_set, if_clear))
    if isinstance(x, Array):
        raise BadInput("select cannot take an array whose length is a Count; select its entries")
    if isinstance(x, Items):
        triples = zip(x.items, y.items, shape, strict=True)
        return Items(tuple(_selected(builder, bit, *each) for each in triples), x.is_tuple)
    if bit.is_known:
        chosen = x if bit.known else y
        return replace(chosen) if isinstance(chosen, BitString) else chosen
    operands = [bit, packed(builder, x, shape), packed(builder, y, shape)]
    return unpacked(builder, builder.add("select", operands, shape), shape)


def _within(index: Any, length: int) -> int | Index:
    if isinstance(index, Index):
        least, most = index.ends
        if least < 0 or most >= length:
            raise BadInput("the index leaves its range")
        return index
    if not isinstance(index, int):
        raise BadInput(f"an index must be an integer here, not {described(index)}")
    if not -length <= index < length:
        shown = index if abs(index) < 1 << 64 else "this large"
        raise BadInput(f"index {shown} is out of range for a length of {length}")
    return index % length


def _span(cut: Slice, length: int) -> range:
    """An end past the last item is taken for a slip, though Python would allow it."""
    for end in cut:
        if not isinstance(end, int | None):
            raise BadInput(f"a slice takes integers here, not {described(end)}")
    for end in cut[:2]:
        if end is not None and not -length <= end <= length:
            raise BadInput(f"the slice is out of range for a length of {length}")
    if cut.step == 0:
        raise BadInput("the step of a slice cannot be 0")
    return range(length)[slice(*cut)]


def _slice_of_bits(builder: Builder, x: BitString, cut: Slice) -> BitString:
    start, stop, step = cut
    if isinstance(start, Index) and isinstance(stop, Index) and step is None:
        length = stop.start - start.start
        if set(start.terms) == set(stop.terms) and length > 0:
            return bit_strings.sliced(builder, x, _within(start, x.size - length + 1), length)
    span = _span(cut, x.size)
    if span.step == 1:
        return bit_strings.sliced(builder, x, span.start, len(span))
    builder.spend(len(span) * len(x.runs))
    return bit_strings.joined(run for at in span for run in bit_strings.runs_within(x, at, at + 1))


def _table(builder: Builder, items: tuple[Any, ...], shape: Shape) -> Value:
    return packed(builder, Items(items), (shape,) * len(items))


def _picked(builder: Builder, x: Items, index: Index) -> Any:
    least, most = index.ends
    items = x.items[least : most + 1]
    shape = common_shape(builder, list(items))
    if not holds_only_elements(shape):
        raise BadInput("a loop's variable can only pick elements of a field")
    if any(shape_of(builder, each) != shape for each in items if not isinstance(each, int)):
        raise BadInput("the items have different types")
    kind = type_of(shape)
    width = width_of(kind)
    slopes = tuple(width * slope for _, _, slope in index.terms)
    operands = [_table(builder, items, shape), *(laps for laps, _, _ in index.terms)]
    position = Position(width * (index.start - least), slopes)
    return unpacked(builder, builder.add("part", operands, kind, position), shape)


def _looked_up(builder: Builder, x: Items, index: BitString) -> Any:
    entries = 1 << min(index.size, 64)
    if len(x.items) < entries:
        raise BadInput(f"an index of {index.size} bits is out of range for {described(x)}")
    items = x.items[:entries]
    shape = common_shape(builder, list(items))
    whole = bit_strings.as_value(builder, index)
    if whole.is_known:
        return fitted(builder, items[whole.known], shape)
    if index.size == 1:
        return select(builder, bit_strings.bit_at(builder, index, 0), items[1], items[0])
    low_bits = WIDEST_LOOKUP if holds_only_elements(shape) else 1
    if index.size <= low_bits:
        found = builder.add("lookup", [_table(builder, items, shape), whole], type_of(shape))
        return unpacked(builder, found, shape)
    low = bit_strings.sliced(builder, index, 0, low_bits)
    high = bit_strings.sliced(builder, index, low_bits, index.size - low_bits)
    blocks = (Items(items[at : at + (1 << low_bits)]) for at in range(0, entries, 1 << low_bits))
    return _looked_up(
        builder, Items(tuple(_looked_up(builder, each, low) for each in blocks)), high
    )


def _require_sweep(x: Array, index: Any) -> Sweep:
    if not isinstance(index, Sweep) or index.count is not x.count:
        raise BadInput(
            "an array whose length is a Count takes only the variable of a loop over that Count, "
            "as in `for i in range(n)`"
        )
    return index


def _entry(builder: Builder, x: Array, sweep: Sweep) -> Any:
    if x.new_entry is not None:
        return x.new_entry
    if x.stream is None:
        return fitted(builder, x.filling, x.shape)
    if x.stream not in sweep.entries:
        kind = x.shape if isinstance(x.shape, Tower) else Row(width_of(x.stream.kind))
        sweep.entries[x.stream] = builder.parameter(kind, sweep.body)
    return unpacked(builder, sweep.entries[x.stream], x.shape)


def item(builder: Builder, x: Any, index: Any) -> Any:
    if isinstance(x, Array):
        is_copy = index == ALL
        return replace(x) if is_copy else fresh(_entry(builder, x, _require_sweep(x, index)))
    if is_element(x):
        x = Items(tuple(coefficients(builder, x)))
    if isinstance(x, BitString) and isinstance(index, Slice):
        return _slice_of_bits(builder, x, index)
    if isinstance(x, BitString):
        return bit_strings.bit_at(builder, x, _within(index, x.size))
    if not isinstance(x, Items):
        raise BadInput(f"{described(x)} has no items")
    if isinstance(index, Slice):
        builder.spend(len(x.items) // 16)
        return Items(tuple(x.items[at] for at in _span(index, len(x.items))), x.is_tuple)
    if isinstance(index, BitString) or is_bit(index):
        return _looked_up(builder, x, BitString.of(index) if is_bit(index) else index)
    at = _within(index, len(x.items))
    return _picked(builder, x, at) if isinstance(at, Index) else fresh(x.items[at])


def _fixed(index: Any, length: int) -> int:
    if isinstance(index, BitString) or is_bit(index):
        raise BadInput("a secret cannot say which item to write; use select on each item")
    if isinstance(at := _within(index, length), Index):
        raise BadInput("a loop that is kept cannot write to a list by its variable")
    return at


def _run_of(cut: Slice, length: int) -> range:
    if (span := _span(cut, length)).step != 1:
        raise BadInput("a slice that is assigned to cannot have a step")
    return span


def with_item(builder: Builder, x: Any, index: Any, new: Any) -> Any:
    """A copy in which the item is replaced."""
    if isinstance(x, Array):
        _require_sweep(x, index)
        shape = x.shape if x.stream else common_shape(builder, [x.filling, new])
        return replace(x, shape=shape, new_entry=fitted(builder, new, shape))
    if isinstance(x, BitString) and isinstance(index, Slice):
        span = _run_of(index, x.size)
        return bit_strings.with_bits(x, span.start, bit_strings.bit_string(new, len(span) or -1))
    if isinstance(x, BitString):
        return bit_strings.with_bits(x, _fixed(index, x.size), BitString.of(bit_strings.bit(new)))
    if is_element(x):
        changed = with_item(builder, Items(tuple(coefficients(builder, x))), index, new)
        return from_coefficients(builder, x.kind, list(changed.items))
    if not isinstance(x, Items) or x.is_tuple:
        raise BadInput(f"the items of {described(x)} cannot be assigned")
    builder.spend(len(x.items) // 64)
    if not isinstance(index, Slice):
        at = _fixed(index, len(x.items))
        return Items((*x.items[:at], new, *x.items[at + 1 :]))
    if not isinstance(new, Items):
        raise BadInput(f"expected a list, found {described(new)}")
    span = _run_of(index, len(x.items))
    return Items((*x.items[: span.start], *new.items, *x.items[max(span.start, span.stop) :]))
