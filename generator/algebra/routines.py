"""The operations that are sequences of calls."""

from collections.abc import Callable

from . import arrays, batches, gcd, long
from .routine import Ref, Routine


def _to_mont(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("mul", r, a, routine.constant("r_squared"))


def _from_bytes(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("unpack", r, a, keeps_flag=True)
    if not routine.field.is_plain:
        _to_mont(routine, r, r)


def _from_bytes_be(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("reverse_bytes", other := routine.temporary(), a)
    routine.call("from_bytes", r, other, keeps_flag=True)


def _to_bytes_be(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("to_bytes", other := routine.temporary(), a)
    routine.call("reverse_bytes", r, other)


def _from_bytes_wide(routine: Routine, r: Ref, a: Ref) -> None:
    layout, low, high = routine.field.layout, routine.temporary(), routine.temporary()
    size = layout.lane_bytes(routine.contract.inputs[0])
    routine.call("unpack_any", low, a)
    routine.call("unpack_any", high, a.plus(size))
    weight = routine.constant("high_weight", 256**size * layout.radix**2 % layout.p)
    routine.call("sum_of_products", r, low, routine.constant("r_squared"), high, weight)


def _sgn0(routine: Routine, a: Ref) -> None:
    routine.call("to_bytes", residue := routine.temporary(), a)
    routine.call("is_odd", residue, keeps_flag=True)


def _to_bytes(routine: Routine, r: Ref, a: Ref) -> None:
    plain = routine.temporary()
    routine.call("from_mont", plain, a)
    routine.call("pack", r, plain)


def _from_mont(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("mul", r, a, routine.constant("plain_one", 1))
    routine.call("reduce", r, r)


def _is_equal(routine: Routine, a: Ref, b: Ref) -> None:
    difference = routine.temporary()
    routine.call("sub", difference, a, b)
    routine.call("is_zero", difference, keeps_flag=True)


def _fp2_sqr(routine: Routine, r: Ref, a: Ref) -> None:
    routine.call("fp2_mul", r, a, a)


# Each takes the routine, and then the arguments of its operation.
ROUTINES: dict[str, Callable[..., None]] = {
    "to_mont": _to_mont,
    "from_bytes": _from_bytes,
    "to_bytes": _to_bytes,
    "from_bytes_be": _from_bytes_be,
    "to_bytes_be": _to_bytes_be,
    "from_bytes_wide": _from_bytes_wide,
    "sgn0": _sgn0,
    "batch_inv": batches.batch_inv,
    "vec_inv": batches.batch_inv,
    **arrays.SWEEPS,
}
BY_DIVSTEPS: dict[str, Callable[..., None]] = {"inv": gcd.inv, "is_square": gcd.is_square}
BY_STRIPS: dict[str, Callable[..., None]] = {"mul_wide": long.mul_wide, "redc": long.redc}
BY_INTERLEAVED_STRIPS: dict[str, Callable[..., None]] = {"mul": long.mul, "sqr": long.sqr}
# For small flash, these take the place of the usual code.
COMPACT_ROUTINES: dict[str, Callable[..., None]] = {
    "from_mont": _from_mont,
    "is_equal": _is_equal,
    "fp2_sqr": _fp2_sqr,
}
