"""Types as a program writes them, and the graph's values that a value of such a type comes to."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ...errors import BadInput
from ..towers import Tower
from .bit_strings import as_value, bit, bit_string, joined, sliced
from .building import Builder
from .elements import common_tower, element
from .graph import Position
from .types import BIT, COUNT, Bit, Bits, Row, Stream, Type
from .values import (
    Array,
    BitString,
    Items,
    ListOf,
    Value,
    described,
    fresh,
    is_count,
    is_element,
    named,
)

# It is a Tower, Bit, Bits, Count or ListOf, or a tuple of shapes.
Shape = Any


def _members(shape: ListOf | tuple[Shape, ...]) -> list[Shape]:
    if isinstance(shape, tuple):
        return list(shape)
    assert isinstance(shape.length, int)
    return [shape.shape] * shape.length


def is_array(shape: Shape) -> bool:
    return isinstance(shape, ListOf) and not isinstance(shape.length, int)


def shape_of(builder: Builder, x: Any) -> Shape:
    """A number counts as an element of Fp."""
    match fresh(x):
        case bool():
            return BIT
        case int() | Fraction():
            return builder.fp
        case Value(kind=kind):
            return kind
        case BitString():
            return Bits(x.size)
        case Array():
            return ListOf(x.shape, x.count)
        case Items(items=items):
            builder.spend(len(items))
            return tuple(shape_of(builder, each) for each in items)
    raise BadInput(f"expected data, found {described(x)}")


def common_shape(builder: Builder, values: list[Any]) -> Shape:
    """One that they all fit. An integer fits whatever the others are."""
    builder.spend(len(values))
    typed = [fresh(each) for each in values if not isinstance(each, int | Fraction)]
    if not typed:
        return BIT if all(isinstance(each, bool) for each in values) else builder.fp
    if is_element(typed[0]):
        return common_tower(builder, *typed)
    if not all(isinstance(each, Items) for each in values):
        return shape_of(builder, min(typed, key=lambda each: isinstance(each, Items)))
    if len({len(each.items) for each in typed}) > 1:
        raise BadInput("the lists have different lengths")
    columns = zip(*(each.items for each in typed), strict=True)
    return tuple(common_shape(builder, list(column)) for column in columns)


def fitted(builder: Builder, x: Any, shape: Shape) -> Any:
    """The value as one of that type."""
    builder.spend(1)
    if isinstance(shape, Tower):
        return element(builder, x, shape)
    if isinstance(shape, Bit):
        return bit(x)
    if isinstance(shape, Bits):
        return bit_string(x, shape.size)
    if shape == COUNT and (is_count(x) or isinstance(x, int)):
        return x
    if is_array(shape) and isinstance(fresh(x), Array) and x.count is shape.length:
        if x.stream is None:
            return Array(x.count, shape.shape, filling=fitted(builder, x.filling, shape.shape))
        if _spelt_out(x.shape) == _spelt_out(shape.shape):
            return x
    if isinstance(shape, ListOf | tuple) and not is_array(shape) and isinstance(fresh(x), Items):
        members = _members(shape)
        if len(members) == len(x.items):
            pairs = zip(x.items, members, strict=True)
            return Items(tuple(fitted(builder, *pair) for pair in pairs), x.is_tuple)
    raise BadInput(f"expected {named(shape)}, found {described(x)}")


def _spelt_out(shape: Shape) -> Shape:
    is_list = isinstance(shape, ListOf | tuple) and not is_array(shape)
    return tuple(map(_spelt_out, _members(shape))) if is_list else shape


def _leaves(shape: Shape) -> Iterator[Shape]:
    if isinstance(shape, ListOf | tuple) and not is_array(shape):
        for member in _members(shape):
            yield from _leaves(member)
    else:
        yield shape


def holds_only_elements(shape: Shape) -> bool:
    leaves = list(_leaves(shape))
    return bool(leaves) and all(isinstance(each, Tower) for each in leaves)


def is_resident(shape: Shape) -> bool:
    """For the type of one buffer."""
    members = (
        shape if isinstance(shape, tuple) else [shape.shape] if isinstance(shape, ListOf) else []
    )
    if any(map(is_resident, members)):
        raise BadInput("only a whole parameter or a whole result can be Resident")
    return isinstance(shape, ListOf) and shape.is_resident


def _whole_bytes(size: int) -> int:
    return size + -size % 8


def type_of(shape: Shape) -> Type:
    """The one value that holds it all."""
    if not isinstance(shape, ListOf | tuple):
        return shape  # type: ignore[no-any-return]
    if is_array(shape):
        assert isinstance(shape, ListOf)
        if not holds_only_elements(shape.shape):
            raise BadInput("an array whose length is a Count can hold only elements of fields")
        return Stream(sum(each.width for each in _leaves(shape.shape)))
    leaves = list(_leaves(shape))
    if holds_only_elements(shape):
        return Row(sum(each.width for each in leaves))
    if leaves and all(isinstance(each, Bits) for each in leaves):
        return Bits(sum(_whole_bytes(each.size) for each in leaves))
    raise BadInput(f"{named(shape)[:60]} must hold only elements of fields, or only Bits")


def contents(x: Any) -> list[Any]:
    if isinstance(x, Items):
        return [leaf for each in fresh(x).items for leaf in contents(each)]
    return [x]


def packed(builder: Builder, x: Any, shape: Shape) -> Value:
    """For any type but an array whose length is a Count."""
    x, kind = fitted(builder, x, shape), type_of(shape)
    if isinstance(x, Value):
        return x
    if isinstance(x, BitString):
        return as_value(builder, x)
    if isinstance(kind, Row):
        return builder.apply("pack", contents(x), kind)
    runs = []
    for each in contents(x):
        runs += each.runs
        runs += bit_string(0, -each.size % 8).runs if each.size % 8 else ()
    return as_value(builder, joined(runs))


def unpacked(builder: Builder, value: Value, shape: Shape) -> Any:
    if is_array(shape):
        return Array(shape.length, shape.shape, stream=value)
    if not isinstance(shape, ListOf | tuple):
        return BitString.of(value) if isinstance(shape, Bits) else value
    start = 0

    def next_of(member: Shape) -> Any:
        nonlocal start
        first = start
        if isinstance(member, Tower):
            start += member.width
            return builder.apply("part", [value], member, Position(first))
        if isinstance(member, Bits):
            start += _whole_bytes(member.size)
            return sliced(builder, BitString.of(value), first, member.size)
        return Items(tuple(map(next_of, _members(member))))

    return next_of(shape)
