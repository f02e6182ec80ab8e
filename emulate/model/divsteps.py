"""The helpers of an inversion by Bernstein and Yang's divsteps, and what each one means.

A divstep takes (zeta, f, g), with f odd. If g is odd and zeta is negative, it gives
(-zeta - 2, g, (g - f) / 2). Otherwise it gives (zeta - 1, f, (g + f * (g mod 2)) / 2). So n steps
multiply (f, g) by a matrix (u, v; q, r) and divide it by 2^n, and only the low n bits decide which.

A signed number of k bits is held with 2^(k - 1) added, and a cofactor with 2^(k - 2) added.
"""

from dataclasses import replace
from typing import Any

from .layout import Layout
from .rings import Ring
from .signatures import Argument, IsOdd, Operation, Values

STEP_OPERATIONS = ("divsteps", "jacobi_steps")
# Each row of the matrix is two magnitudes and then their sign bits.
ROWS = (("u", "v", "u_sign", "v_sign"), ("q", "r", "q_sign", "r_sign"))
FIRST_ZETA = -1
# The low bits that the Jacobi symbol reads ahead.
JACOBI_BITS = 2
# A word's bits to spare.
SPARE_BITS = 4


def steps_needed(p: int) -> int:
    """After so many, g is 0 whenever 0 <= g <= f = p. Harrison proved this bound in HOL Light."""
    return -(-(9437 * p.bit_length() + 1) // 4096)


def run_divsteps(count: int, zeta: int, f: int, g: int, word_bits: int) -> dict[str, int]:
    """`turns` counts how often the first row changes between the upper and the lower half-plane,
    and two more for each change of the Jacobi symbol that the low bits of f show."""
    u, v, q, r = 1, 0, 0, 1
    turns = 0
    ones = (1 << word_bits) - 1
    for _ in range(count):
        was_one = f % 4 == 1
        was_below = (v, u) < (0, 0)
        if g % 2 and zeta >> word_bits - 1:
            zeta, f, g, u, v, q, r = ones - zeta, g, g - f, q, r, q - u, r - v
        elif g % 2:
            g, q, r = g + f, q + u, r + v
        zeta, g, u, v = zeta - 1 & ones, g >> 1, 2 * u, 2 * v
        turns += 2 * (f % 8 in (3, 5)) + 2 * (was_one and f % 4 == 3)
        turns += was_below != ((v, u) < (0, 0))
    matrix = {"u": u, "v": v, "q": q, "r": r}
    signs = {f"{name}_sign": int(x < 0) for name, x in matrix.items()}
    return {name: abs(x) for name, x in matrix.items()} | signs | {"zeta": zeta, "turns": turns % 4}


def digits(layout: Layout, name: str, bits: int) -> Argument:
    """A number of so many bits, in a buffer that no other argument shares. Only r is written."""
    size = -(-bits // layout.word_bits) * layout.word_bits // 8
    argument = Argument(name, "digits", name != "r", name == "r", "any", size=size)
    return replace(argument, offsets=(0,), bounds=(1 << bits,))


def _record(layout: Layout, name: str, bounds: dict[str, int]) -> Argument:
    word = digits(layout, name, layout.word_bits)
    offsets = tuple(word.size * index for index in range(len(bounds)))
    return replace(word, entries=tuple(bounds), offsets=offsets, bounds=tuple(bounds.values()))


def _row_bounds(row: tuple[str, ...], steps: int) -> dict[str, int]:
    return dict(zip(row, ((1 << steps) + 1, (1 << steps) + 1, 2, 2), strict=True))


def _steps(name: str, layout: Layout, steps: int) -> Operation:
    bits = layout.word_bits
    bounds = _row_bounds(ROWS[0], steps) | _row_bounds(ROWS[1], steps) | {"zeta": 1 << bits}
    bounds |= {"turns": 4} if name == "jacobi_steps" else {}
    z, a, b = (digits(layout, each, bits) for each in "zab")

    def results(f: Ring, v: Values) -> Values:
        found = run_divsteps(steps, f.concrete(v["z"]), v["a"], v["b"], bits)
        return {f"r.{entry}": found[entry] for entry in bounds}

    formula = f"r = ({', '.join(bounds)}) of {steps} divsteps on (z, a, b), for an odd a"
    arguments = (_record(layout, "r", bounds), z, replace(a, is_odd=True), b)
    return Operation(name, formula, arguments, results, wraps=True)


def divsteps(layout: Layout, steps: int) -> Operation:
    return _steps("divsteps", layout, steps)


def jacobi_steps(layout: Layout, steps: int) -> Operation:
    return _steps("jacobi_steps", layout, steps)


def _combined(v: Values, bias: int) -> Any:
    pairs = zip("uv", "ab", strict=True)
    return sum(v[f"m.{x}"] * (1 - 2 * v[f"m.{x}_sign"]) * (v[y] - bias) for x, y in pairs)


def _with_a_row(layout: Layout, steps: int, bits: int, kept: int) -> tuple[Argument, ...]:
    numbers = digits(layout, "r", kept), digits(layout, "a", bits), digits(layout, "b", bits)
    return (*numbers, _record(layout, "m", _row_bounds(ROWS[0], steps)))


def transform(layout: Layout, steps: int, bits: int, kept: int) -> Operation:
    bias = 1 << bits - 1
    return Operation(
        "transform",
        f"r = floor((u * a + v * b) / 2^{steps}) mod 2^{kept}, each with 2^{bits - 1} added",
        _with_a_row(layout, steps, bits, kept),
        lambda f, v: {"r": f.quotient(_combined(v, bias), steps) + bias},
        wraps=True,
    )


def transform_cofactor(layout: Layout, steps: int, bits: int) -> Operation:
    bias = 1 << bits - 2
    word_bits = layout.word_bits
    return Operation(
        "transform_cofactor",
        f"r = (u * a + v * b) / 2^{word_bits} mod p, each with 2^{bits - 2} added",
        _with_a_row(layout, steps, bits, bits),
        lambda f, v: {"r": _combined(v, bias) * pow(2, -word_bits, f.p) + bias},
    )


def lift(layout: Layout, bits: int) -> Operation:
    arguments = digits(layout, "r", bits), Argument("a", "element", below="p")
    formula = f"r = a + 2^{bits - 1}"
    return Operation("lift", formula, arguments, lambda f, v: {"r": v["a"] + (1 << bits - 1)}, True)


def settle(layout: Layout, bits: int) -> Operation:
    r = Argument("r", "element", read=False, written=True)

    def results(f: Ring, v: Values) -> Values:
        return {"r": (v["a"] - (1 << bits - 2)) * (1 - 2 * f.low_bit(f.quotient(v["b"], 1)))}

    formula = f"r = a - 2^{bits - 2} mod p, negated if bit 1 of b is set"
    arguments = (
        r,
        digits(layout, "a", bits),
        replace(digits(layout, "b", layout.word_bits), cases=4),
    )
    return Operation("settle", formula, arguments, results)


def add_turns(layout: Layout, bits: int) -> Operation:
    """f changes sign as often as the matrix's row turns, or once more. Its sign says which."""

    def total(f: Ring, v: Values) -> Any:
        is_positive = f.quotient(v["c"], bits - 1)
        return 2 * f.quotient(v["a"] + v["b"] + is_positive, 1) + 1 - is_positive

    return Operation(
        "add_turns",
        "r = a + b mod 4, rounded up to be odd just if c is negative, and true if r is 0 or 3",
        (*(digits(layout, each, 2) for each in "rab"), digits(layout, "c", bits)),
        lambda f, v: {"r": total(f, v)},
        flag=lambda f, v: IsOdd(f.quotient(total(f, v) + 3, 1)),
        wraps=True,
    )
