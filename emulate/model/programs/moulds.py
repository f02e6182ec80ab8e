"""How a value goes into a call or round a loop: which of its parts become values of the graph."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ...errors import BadInput
from .bit_strings import as_value
from .building import Builder
from .shapes import Shape, packed, shape_of, type_of, unpacked
from .types import Type
from .values import BitString, Items, Value, described, fresh, is_count, is_element


class Baked(NamedTuple):
    """It is known, and the same each time."""

    value: Any


class Packed(NamedTuple):
    shape: Shape


class Group(NamedTuple):
    members: tuple["Mould", ...]
    is_tuple: bool


Mould = Baked | Packed | Group


def is_known(x: Any) -> bool:
    if isinstance(x, Items):
        return all(map(is_known, x.items))
    if isinstance(x, BitString):
        return all(run.source.is_known for run in x.runs)
    return x.is_known if isinstance(x, Value) else getattr(x, "is_known", True)


def _is_all_elements(x: Any) -> bool:
    if isinstance(x, Items):
        return bool(x.items) and all(map(_is_all_elements, x.items))
    return is_element(x)


def mould_of(builder: Builder, x: Any, bakes_what_is_known: bool) -> Mould:
    builder.spend(1)
    is_data = isinstance(fresh(x), Value | BitString | Items) and not is_count(x)
    if is_known(x) and (bakes_what_is_known or not is_data):
        return Baked(x)
    if not is_data:
        raise BadInput(f"{described(x)} cannot change from lap to lap")
    if not isinstance(x, Items) or (_is_all_elements(x) and not x.is_tuple):
        return Packed(shape_of(builder, x))
    members = (mould_of(builder, each, bakes_what_is_known) for each in x.items)
    return Group(tuple(members), x.is_tuple)


def types_in(mould: Mould) -> list[Type]:
    if isinstance(mould, Group):
        return [kind for member in mould.members for kind in types_in(member)]
    return [type_of(mould.shape)] if isinstance(mould, Packed) else []


def values_in(builder: Builder, x: Any, mould: Mould) -> list[Value]:
    if isinstance(mould, Group):
        pairs = zip(x.items, mould.members, strict=True)
        return [value for pair in pairs for value in values_in(builder, *pair)]
    return [packed(builder, x, mould.shape)] if isinstance(mould, Packed) else []


def _copied(x: Any) -> Any:
    if isinstance(x, Items):
        return Items(tuple(map(_copied, x.items)), x.is_tuple)
    return replace(x) if isinstance(x, BitString) else x


def cast(builder: Builder, mould: Mould, values: Iterator[Value]) -> Any:
    if isinstance(mould, Group):
        return Items(tuple(cast(builder, each, values) for each in mould.members), mould.is_tuple)
    if isinstance(mould, Packed):
        return unpacked(builder, next(values), mould.shape)
    return _copied(mould.value)


def key_of(builder: Builder, x: Any) -> Hashable:
    """For a mould. Its text names the mould in a manifest."""
    builder.spend(1)
    match x:
        case Baked(value=value):
            return "known", key_of(builder, value)
        case Group(members=members) | Items(items=members):
            return x.is_tuple, *(key_of(builder, each) for each in members)
        case BitString():
            return key_of(builder, as_value(builder, x))
        case Value(kind=kind, known=known):
            return kind, *map(hex, known if isinstance(known, tuple) else [known])
        case int() | Fraction():
            return type(x).__name__, hex(x.numerator), hex(x.denominator)
    return x  # type: ignore[no-any-return]
