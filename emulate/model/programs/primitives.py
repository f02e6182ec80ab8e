"""The functions that the language has of itself. `library.program` builds the rest on them."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...errors import BadInput
from ..towers import Tower
from . import bit_strings, elements, indexing, loops, operators
from .building import Builder
from .shapes import shape_of
from .types import BIT, COUNT, Bit, Bits
from .values import BitString, Items, Run, Value, described, is_bit, is_element


def _integers(what: str, values: Any) -> list[Any]:
    if stray := [each for each in values if not isinstance(each, int | Fraction)]:
        raise BadInput(f"{what} takes numbers that are known, not {described(stray[0])}")
    return list(values)


def _range(builder: Builder, first: Any, stop: Any = None, step: Any = 1) -> loops.Walk:
    start, stop = (0, first) if stop is None else (first, stop)
    return loops.ranged(builder, start, stop, step)


def _enumerate(builder: Builder, x: Any, start: Any = 0) -> loops.Walk:
    walk = loops.walk_of(builder, x)
    stop = operators.binary(builder, "+", start, walk.length) if start else walk.length
    return loops.zipped([loops.ranged(builder, start, stop, 1), walk])


def _length(builder: Builder, x: Any) -> Any:
    if is_element(x) and x.kind.base:
        return x.kind.degree
    return loops.walk_of(builder, x).length


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(builder: Builder, first: Any, *rest: Any) -> Any:
        values = [first, *rest] if rest else list(loops.items_of(builder, first))
        if not values:
            raise BadInput("the list is empty")
        return pick(_integers(pick.__name__, values))

    return extreme


def _power(builder: Builder, base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is None:
        return operators.binary(builder, "^", base, exponent)
    if not all(isinstance(each, int) for each in (base, exponent, modulus)):
        raise BadInput("pow with a modulus takes three integers")
    builder.spend(exponent.bit_length() * (modulus.bit_length() >> 6) ** 2 >> 10)
    try:
        return pow(base, exponent, modulus)
    except ValueError:
        raise BadInput("pow needs a modulus that is not 0, and an inverse that exists") from None


def _integer(builder: Builder, x: Any) -> int:
    x = bit_strings.as_value(builder, x) if isinstance(x, BitString) else x
    if isinstance(x, Value) and not x.is_known:
        raise BadInput("int takes only what is known at compile time; bits(x) takes a secret")
    if is_element(x):
        return int(elements.element(builder, x, builder.fp).known[0])
    return int(x.known if isinstance(x, Value) else _integers("int", [x])[0])


def _swap(builder: Builder, condition: Any, x: Any, y: Any) -> Items:
    pairs = (y, x), (x, y)
    return Items(tuple(indexing.select(builder, condition, *pair) for pair in pairs), True)


def _bits(builder: Builder, x: Any) -> BitString:
    size = builder.fp.p.bit_length() + -builder.fp.p.bit_length() % 8
    parts = (builder.apply("to_bits", [each], Bits(size)) for each in elements.in_fp(builder, x))
    return bit_strings.joined(Run(each, 0, size) for each in parts)


def construct(builder: Builder, kind: Any, first: Any, *rest: Any) -> Any:
    """A call of a type, as in Fp(1) or Bits[8](k)."""
    if isinstance(kind, Tower) and rest and kind.base:
        return elements.from_coefficients(builder, kind, [first, *rest])
    if rest:
        raise BadInput(f"{kind} takes one value")
    if isinstance(kind, Bit):
        is_single = isinstance(first, BitString) and first.size == 1
        return bit_strings.bit_at(builder, first, 0) if is_single else bit_strings.bit(first)
    if isinstance(kind, Bits):
        given = Items((first,)) if is_bit(first) else first
        bits = bit_strings.bit_string(given, kind.size if isinstance(first, int) else None)
        if bits.size > kind.size:
            raise BadInput(f"{described(bits)} does not fit in {kind}; take a slice")
        zeros = (
            bit_strings.bit_string(0, kind.size - bits.size).runs if bits.size < kind.size else ()
        )
        return bit_strings.joined([*bits.runs, *zeros])
    if is_bit(first):
        first = indexing.select(builder, first, 1, 0)
    elif isinstance(first, BitString):
        first = operators.from_bits(builder, first)
    return elements.element(builder, first, kind)


def _type(builder: Builder, x: Any) -> Any:
    if isinstance(x, Items):
        raise BadInput("type takes an element, a Bit or Bits")
    return shape_of(builder, x)


def _only_a_type(builder: Builder, x: Any) -> Any:
    raise BadInput(
        "Resident is only for types, as in Resident[Fp2[4]]; a value needs no conversion"
    )


PRIMITIVES: dict[str, Callable[..., Any]] = {
    "range": _range,
    "reversed": loops.reversed_walk,
    "enumerate": _enumerate,
    "zip": lambda builder, *each: loops.zipped([loops.walk_of(builder, x) for x in each]),
    "len": _length,
    "list": lambda builder, x: Items(tuple(loops.items_of(builder, x))),
    "tuple": lambda builder, x: Items(tuple(loops.items_of(builder, x)), True),
    "min": _extreme(min),
    "max": _extreme(max),
    "abs": lambda builder, x: abs(_integers("abs", [x])[0]),
    "pow": _power,
    "int": _integer,
    "type": _type,
    "extension": elements.extension,
    "conj": elements.conjugate,
    "select": indexing.select,
    "cswap": _swap,
    "is_zero": operators.is_zero,
    "bits": _bits,
    "reverse_bytes": lambda builder, x: bit_strings.reverse_bytes(bit_strings.bit_string(x)),
    "Bits": lambda builder, x: bit_strings.bit_string(x),
    "Resident": _only_a_type,
}
# Only the library sees these.
PRIVATE: dict[str, Callable[..., Any]] = {
    "_is_square_in_fp": lambda builder, x: elements.test_in_fp(builder, "is_square", x),
    "_sgn0_in_fp": lambda builder, x: elements.test_in_fp(builder, "sgn0", x),
    "_is_integer": lambda builder, x: isinstance(x, int),
    "_width": lambda builder, tower: tower.width,
}
CONSTANTS: dict[str, Callable[[Builder], Any]] = {
    "prime": lambda builder: builder.fp.p,
    "Fp": lambda builder: builder.fp,
    "Fp2": lambda builder: builder.fp2,
    "Bit": lambda builder: BIT,
    "Count": lambda builder: COUNT,
}
