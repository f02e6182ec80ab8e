"""A generator of the multiplicative group, and the constants of `ff` that follow from it."""

from functools import lru_cache
from itertools import count
from typing import NamedTuple

import gmpy2

from emulate.errors import BadInput, quoted

from .field import trailing_zeros

_TRIAL_DIVISORS = 1 << 20


class Constants(NamedTuple):
    # The power of two in p - 1.
    two_adicity: int
    # Whether p - 1 was factored whole, so that the generator is known to be one.
    is_certain: bool
    # By their names in `PrimeField`.
    elements: dict[str, int]
    # An element of order 3, or 0 if there is none.
    zeta: int


@lru_cache(8)
def _known_factors(number: int) -> tuple[tuple[int, ...], bool]:
    """Its prime factors that are small or else the last one, and whether those are all."""
    factors, divisor = [], 2
    small_part = gmpy2.gcd(number, gmpy2.primorial(_TRIAL_DIVISORS))
    while small_part > 1:
        if small_part % divisor == 0:
            factors.append(divisor)
            small_part //= divisor
            number = gmpy2.remove(number, divisor)[0]
        divisor += 1
    is_prime = bool(gmpy2.is_prime(number))
    return (*factors, *[int(number)] * is_prime), is_prime or number == 1


def _missing_factor(p: int, x: int) -> int | None:
    """The least known prime q for which x is a q-th power."""
    factors, _ = _known_factors(p - 1)
    return next((q for q in factors if gmpy2.powmod(x, (p - 1) // q, p) == 1), None)


def require_generator(p: int, x: int) -> None:
    if not 1 < x < p:
        raise BadInput(f"the generator must be from 2 to p - 1, not {quoted(x)}")
    if q := _missing_factor(p, x):
        power = {2: "a square", 3: "a cube"}.get(q, f"a q-th power for q = {quoted(q)}")
        raise BadInput(f"{quoted(x)} is {power} modulo p, so it cannot be the generator")


def constants_of(p: int, generator: int = 0) -> Constants:
    """With no generator given, it is the least."""
    generator = generator or next(x for x in count(2) if not _missing_factor(p, x))
    twos = trailing_zeros(p - 1)
    root = pow(generator, p - 1 >> twos, p)
    elements = {
        "TWO_INV": (p + 1) // 2,
        "MULTIPLICATIVE_GENERATOR": generator,
        "ROOT_OF_UNITY": root,
        "ROOT_OF_UNITY_INV": pow(root, -1, p),
        "DELTA": pow(generator, 1 << twos, p),
    }
    # Of the two cube roots, this is the one that halo2curves has for BN254's scalars.
    zeta = pow(generator, 2 * (p - 1) // 3, p) if p % 3 == 1 else 0
    return Constants(twos, _known_factors(p - 1)[1], elements, zeta)
