"""The operators on elements of Fp and of its extensions."""

from fractions import Fraction
from typing import Any

from ...errors import BadInput
from ..towers import Tower, power_in
from .building import Builder
from .graph import Position
from .limits import MOST_WIDTH, require_at_most
from .types import BIT
from .values import Number, Value, described, is_element

# Up to this exponent, a power in Fp is its squarings and products.
_LARGEST_SPELT_OUT = 64


def residue(value: Number, p: int) -> int:
    if value.denominator % p == 0:
        raise BadInput("it divides by a multiple of p")
    return value.numerator * pow(value.denominator, -1, p) % p


def tower_of(builder: Builder, x: Any) -> Tower:
    """A number counts as an element of Fp."""
    if isinstance(x, int | Fraction):
        return builder.fp
    if not is_element(x):
        raise BadInput(f"expected an element of a field, found {described(x)}")
    return x.kind  # type: ignore[no-any-return]


def common_tower(builder: Builder, *values: Any) -> Tower:
    towers = [tower_of(builder, each) for each in values]
    widest = max(towers, key=lambda each: each.width)
    for tower in towers:
        if tower not in widest.floors:
            raise BadInput(f"this {tower} is no floor of that {widest}, so the two cannot be mixed")
    return widest


def element(builder: Builder, x: Any, tower: Tower | None = None) -> Value:
    """The value as one of that field, which must hold its own."""
    own = tower_of(builder, x)
    tower = tower or own
    if own not in tower.floors:
        raise BadInput(f"expected an element of {tower}, found one of another field, {own}")
    if not isinstance(x, Value):
        return Value(tower, tower.embedded([residue(x, tower.p)]))
    if own == tower:
        return x
    assert tower.base
    return from_coefficients(builder, tower, [x])


def from_coefficients(builder: Builder, tower: Tower, given: list[Any]) -> Value:
    assert tower.base
    if len(given) > tower.degree:
        raise BadInput(f"{tower} takes {tower.degree} coefficients, not {len(given)}")
    padded = [*given, *[0] * (tower.degree - len(given))]
    return builder.apply("pack", [element(builder, each, tower.base) for each in padded], tower)


def coefficients(builder: Builder, x: Value) -> list[Value]:
    assert isinstance(x.kind, Tower)
    if not (base := x.kind.base):
        raise BadInput("an element of Fp has no coefficients")
    starts = range(0, x.kind.width, base.width)
    return [builder.apply("part", [x], base, Position(start)) for start in starts]


def in_fp(builder: Builder, x: Any) -> list[Value]:
    """Its coefficients in Fp."""
    x = element(builder, x)
    if x.kind == builder.fp:
        return [x]
    return [each for part in coefficients(builder, x) for each in in_fp(builder, part)]


def on_both(builder: Builder, step: str, x: Any, y: Any) -> Value:
    tower = common_tower(builder, x, y)
    return builder.apply(step, [element(builder, each, tower) for each in (x, y)], tower)


def on_one(builder: Builder, step: str, x: Any) -> Value:
    x = element(builder, x)
    return builder.apply(step, [x], x.kind)


def product(builder: Builder, x: Any, y: Any) -> Value:
    tower = common_tower(builder, x, y)
    low, high = sorted((x, y), key=lambda each: tower_of(builder, each).width)
    if not isinstance(low, Value) or low.kind == tower:
        return on_both(builder, "mul", x, y)
    scaled = [product(builder, each, low) for each in coefficients(builder, high)]
    return from_coefficients(builder, tower, scaled)


def inverse(builder: Builder, x: Any) -> Value:
    """The inverse of 0 is 0, but the number 0 as a divisor is taken for a slip."""
    if isinstance(x, int | Fraction) and not residue(x, builder.fp.p):
        raise BadInput("it divides by a multiple of p" if x else "division by zero")
    return on_one(builder, "inv", x)


def power(builder: Builder, x: Value, exponent: int) -> Value:
    tower = tower_of(builder, x)
    if exponent < 0:
        return inverse(builder, power(builder, x, -exponent))
    if x.is_known:
        builder.spend(exponent.bit_length() * tower.width**2 // 64)
        return Value(tower, power_in(tower, x.known, exponent))
    if not tower.base and exponent > _LARGEST_SPELT_OUT:
        return builder.apply("power", [x], tower, exponent)
    result = x if exponent else element(builder, 1, tower)
    for bit in f"{exponent:b}"[1:]:
        result = on_one(builder, "sqr", result)
        if bit == "1":
            result = on_both(builder, "mul", result, x)
    return result


def conjugate(builder: Builder, x: Any) -> Value:
    tower = tower_of(builder, x)
    if tower.degree == 3:
        raise BadInput("conj is for an extension of degree 2; use frobenius")
    return on_one(builder, "conjugate", x) if tower.base else element(builder, x)


def test_in_fp(builder: Builder, step: str, x: Any) -> Value:
    return builder.apply(step, [element(builder, x, builder.fp)], BIT)


def extension(builder: Builder, base: Any, degree: Any, constant: Any) -> Tower:
    if not isinstance(base, Tower):
        raise BadInput(f"extension takes a field first, not {described(base)}")
    if degree not in (2, 3):
        raise BadInput("an extension has degree 2 or 3; build a tower for more")
    require_at_most(base.width * degree, MOST_WIDTH, "the degree of a tower")
    if not (value := element(builder, constant, base)).is_known:
        raise BadInput("the constant of an extension cannot depend on an argument")
    if base.is_a_power(value.known, degree):
        kind = "square" if degree == 2 else "cube"
        raise BadInput(f"x^{degree} - c is not irreducible over {base}, since c is a {kind} there")
    return base.extended(degree, value.known)
