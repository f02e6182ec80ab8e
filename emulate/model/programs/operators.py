"""What each operator does, by the types of its operands."""

import ast
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from ...errors import BadInput
from ..towers import Tower
from . import bit_strings, elements
from .building import Builder
from .limits import MOST_INTEGER_BITS, MOST_ITEMS, require_at_most
from .shapes import common_shape, fitted, shape_of
from .types import Bits
from .values import (
    Array,
    BitString,
    Index,
    Items,
    Number,
    Sweep,
    Value,
    described,
    is_bit,
    is_count,
    is_element,
    known_bit,
)

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%"},
    **{ast.FloorDiv: "//", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not"},
}
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction},
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le},
    **{">": operator.gt, ">=": operator.ge},
}
_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    **{"%": operator.mod, "//": operator.floordiv, "<<": operator.lshift, ">>": operator.rshift},
    **{"&": operator.and_, "|": operator.or_},
}
_LOGIC = {"&": "and", "|": "or", "!=": "xor"}
_TOO_LONG = "the length of an integer, in bits,"


def _bits_in(x: Number) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _on_numbers(builder: Builder, symbol: str, x: Number, y: Number) -> Any:
    is_whole = isinstance(x, int) and isinstance(y, int)
    if (symbol in ("/", "//", "%") and not y) or (symbol == "^" and not x and y < 0):
        raise BadInput("division by zero")
    if symbol in ("<<", ">>") and y < 0:
        raise BadInput("a shift cannot be negative")
    if symbol == "^" and isinstance(y, int):
        require_at_most((_bits_in(x) - 1) * abs(y), MOST_INTEGER_BITS, _TOO_LONG)
        result = Fraction(x) ** y
    elif symbol in _ON_NUMBERS:
        result = _ON_NUMBERS[symbol](x, y)
    elif is_whole and symbol in _ON_INTEGERS:
        require_at_most(int(y) * (symbol == "<<"), MOST_INTEGER_BITS, _TOO_LONG)
        result = Fraction(_ON_INTEGERS[symbol](int(x), int(y)))
    else:
        raise _misfit(symbol, x, y)
    require_at_most(_bits_in(result), MOST_INTEGER_BITS, _TOO_LONG)
    builder.spend((max(map(_bits_in, (x, y, result))) >> 10) ** 2)
    return result.numerator if isinstance(result, Fraction) and result.denominator == 1 else result


def _misfit(symbol: str, x: Any, y: Any) -> BadInput:
    advice = ""
    if symbol in "<=>=" and (is_element(x) or is_element(y)):
        advice = "; a field has no order"
    elif symbol in ("%", "//") and is_element(x):
        advice = "; every element is reduced already, and / divides"
    elif symbol == "^" and (is_bit(x) or isinstance(x, BitString)):
        advice = "; ^ is a power, and != is the XOR of two bits"
    elif symbol == "^":
        advice = "; an exponent must be an integer that is known at compile time"
    elif symbol == "<<" and isinstance(x, BitString):
        advice = "; to shift up, put zeros first, as in Bits[1](0) + k"
    elif symbol in "<=>=" and isinstance(x, BitString):
        advice = "; Bits have no order, but bits(Fp(k)) == k says that k is below the prime"
    elif any(is_bit(each) or isinstance(each, BitString) for each in (x, y)):
        advice = "; use select, or Fp(...) to make an element"
    elif any(is_count(each) or isinstance(each, Sweep) for each in (x, y)):
        advice = "; a Count is only the length of a loop or an array"
    return BadInput(f"cannot apply {symbol} to {described(x)} and {described(y)}{advice}")


def _scaled(x: int | Index, factor: int) -> int | Index:
    if isinstance(x, int) or not factor:
        return factor and x * factor  # type: ignore[operator]
    return Index(x.start * factor, tuple((*term[:2], term[2] * factor) for term in x.terms))


def _summed(x: int | Index, y: int | Index) -> int | Index:
    start, slopes = 0, dict[tuple[Value, int], int]()
    for each in (x, y):
        start += each if isinstance(each, int) else each.start
        for laps, most, slope in () if isinstance(each, int) else each.terms:
            slopes[laps, most] = slopes.get((laps, most), 0) + slope
    terms = tuple((*key, slope) for key, slope in slopes.items() if slope)
    return Index(start, terms) if terms else start


def _on_indices(symbol: str, x: int | Index, y: int | Index) -> int | Index:
    if symbol in "+-":
        return _summed(x, y if symbol == "+" else _scaled(y, -1))
    if symbol == "*" and isinstance(x, int):
        return _scaled(y, x)
    if symbol == "*" and isinstance(y, int):
        return _scaled(x, y)
    raise _misfit(symbol, x, y)


def _as_elements(builder: Builder, x: BitString) -> Items:
    """Each piece is short enough to be below p."""
    step = builder.fp.p.bit_length() - 1
    starts = range(0, x.size, step)
    pieces = (bit_strings.sliced(builder, x, at, min(step, x.size - at)) for at in starts)
    return Items(tuple(from_bits(builder, each) for each in pieces))


def is_zero(builder: Builder, x: Any) -> Value:
    if isinstance(x, BitString):
        return is_zero(builder, _as_elements(builder, x))
    if is_bit(x):
        return bit_strings.inverted(builder, x)
    if isinstance(x, Items):
        return every(builder, [is_zero(builder, each) for each in x.items])
    parts = elements.in_fp(builder, x)
    return every(builder, [elements.test_in_fp(builder, "is_zero", each) for each in parts])


def every(builder: Builder, bits: list[Value]) -> Value:
    return reduce(lambda x, y: bit_strings.logic(builder, "and", x, y), bits, known_bit(1))


def from_bits(builder: Builder, x: BitString) -> Value:
    return builder.apply("from_bits", [bit_strings.as_value(builder, x)], builder.fp)


def _equal(builder: Builder, x: Any, y: Any) -> Value:
    shape = common_shape(builder, [x, y])
    x, y = (fitted(builder, each, shape) for each in (x, y))
    if isinstance(shape, Tower):
        return is_zero(builder, elements.on_both(builder, "sub", x, y))
    if isinstance(shape, Bits):
        x, y = (_as_elements(builder, each) for each in (x, y))
    if isinstance(x, Items):
        pairs = zip(x.items, y.items, strict=True)
        return every(builder, [_equal(builder, *pair) for pair in pairs])
    differs = bit_strings.logic(builder, "xor", bit_strings.bit(x), bit_strings.bit(y))
    return bit_strings.inverted(builder, differs)


def _on_elements(builder: Builder, symbol: str, x: Any, y: Any) -> Value:
    if symbol in "+-":
        return elements.on_both(builder, "add" if symbol == "+" else "sub", x, y)
    if symbol == "*":
        return elements.product(builder, x, y)
    if symbol == "/":
        return elements.product(builder, x, elements.inverse(builder, y))
    if symbol == "^" and isinstance(y, int):
        return elements.power(builder, x, y)
    raise _misfit(symbol, x, y)


def _on_bits(builder: Builder, symbol: str, x: Any, y: Any) -> BitString:
    if is_element(x) or is_element(y):
        raise _misfit(symbol, x, y)
    if symbol == "+" and not isinstance(x, int) and not isinstance(y, int):
        return bit_strings.joined(
            run for each in (x, y) for run in bit_strings.bit_string(each).runs
        )
    if symbol in "&|":
        one, other = (x, y) if isinstance(x, BitString) else (y, x)
        return bit_strings.masked(builder, _LOGIC[symbol], one, other)
    if symbol == ">>" and isinstance(y, int) and 0 <= y < x.size:
        zeros = bit_strings.constant_bits(0, y).runs if y else ()
        return bit_strings.joined([*bit_strings.runs_within(x, y, x.size), *zeros])
    raise _misfit(symbol, x, y)


def _repeated(builder: Builder, x: Items, times: Any) -> Items | Array:
    if is_count(times) and len(x.items) == 1:
        return Array(times, shape_of(builder, x.items[0]), filling=x.items[0])
    if not isinstance(times, int):
        raise _misfit("*", x, times)
    require_at_most(len(x.items) * times, MOST_ITEMS, "the length of a list")
    return Items(x.items * max(0, times if x.items else 0), x.is_tuple)


def _is_number(x: Any) -> bool:
    return isinstance(x, int | Fraction)


def _holds_only_numbers(x: Any) -> bool:
    return all(map(_holds_only_numbers, x.items)) if isinstance(x, Items) else _is_number(x)


def _as_python(x: Any) -> Any:
    return tuple(map(_as_python, x.items)) if isinstance(x, Items) else x


def binary(builder: Builder, symbol: str, x: Any, y: Any) -> Any:
    both = x, y
    if _is_number(x) and _is_number(y):
        return _on_numbers(builder, symbol, x, y)
    if all(isinstance(each, int | Index) for each in both):
        return _on_indices(symbol, x, y)
    if symbol in _LOGIC and all(is_bit(each) or isinstance(each, int) for each in both):
        return bit_strings.logic(builder, _LOGIC[symbol], *map(bit_strings.bit, both))
    if symbol in ("==", "!=") and isinstance(x, Tower) and isinstance(y, Tower):
        return (x == y) == (symbol == "==")
    if symbol in ("==", "!=") and all(map(_holds_only_numbers, both)):
        return (_as_python(x) == _as_python(y)) == (symbol == "==")
    if any(is_count(each) or isinstance(each, Index | Sweep | Array) for each in both):
        if symbol != "*" or not any(isinstance(each, Items) for each in both):
            raise _misfit(symbol, x, y)
    elif symbol in ("==", "!="):
        same = _equal(builder, x, y)
        return same if symbol == "==" else bit_strings.inverted(builder, same)
    if all(is_element(each) or _is_number(each) for each in both):
        return _on_elements(builder, symbol, x, y)
    if any(isinstance(each, BitString) for each in both):
        return _on_bits(builder, symbol, x, y)
    if symbol == "+" and isinstance(x, Items) and isinstance(y, Items):
        builder.spend(len(x.items) // 64)
        return Items(x.items + y.items, x.is_tuple)
    if symbol == "*" and any(isinstance(each, Items) for each in both):
        return _repeated(builder, *(both if isinstance(x, Items) else (y, x)))
    raise _misfit(symbol, x, y)


def truth(x: Any, what: str, advice: str = "select") -> bool:
    """For what steers the reading, and so must be public."""
    if _is_number(x) or (is_bit(x) and x.is_known):
        return bool(x.known if is_bit(x) else x)
    if is_count(x) or isinstance(x, Index | Sweep):
        raise BadInput(f"{what} takes only what is known at compile time, and a Count is not")
    if (isinstance(x, Value) and not x.is_known) or isinstance(x, BitString):
        raise BadInput(f"{what} on a secret would leak it; use {advice}")
    raise BadInput(f"{what} takes a truth value, not {described(x)}")


def unary(builder: Builder, symbol: str, x: Any) -> Any:
    if symbol == "not":
        return not truth(x, "`not`", "~")
    if symbol == "~" and (is_bit(x) or isinstance(x, bool)):
        return bit_strings.inverted(builder, bit_strings.bit(x))
    if symbol == "~" and isinstance(x, BitString):
        return bit_strings.masked(builder, "xor", x, -1)
    if symbol == "~" and isinstance(x, int):
        return ~x
    if symbol != "~" and isinstance(x, int | Fraction | Index):
        return binary(builder, symbol, 0, x)
    if symbol != "~" and is_element(x):
        return elements.on_one(builder, "neg", x) if symbol == "-" else x
    raise BadInput(f"cannot apply {symbol} to {described(x)}")
