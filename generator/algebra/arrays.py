"""The operations that go once through arrays, an entry at a time."""

from collections.abc import Callable
from functools import partial

from .routine import Ref, Routine


def _entry_by_entry(kernel: str, routine: Routine, r: Ref, a: Ref, b: Ref, n: Ref) -> None:
    with routine.repeated(n):
        routine.call(kernel, r, a, b)
        routine.advance(routine.element_bytes, r, a, b)


def _scaled(routine: Routine, r: Ref, a: Ref, k: Ref, n: Ref) -> None:
    with routine.repeated(n):
        routine.call("mul", r, a, k)
        routine.advance(routine.element_bytes, r, a)


def _dot(routine: Routine, r: Ref, a: Ref, b: Ref, n: Ref) -> None:
    total = routine.temporary()
    product = routine.temporary()
    routine.call("copy", total, routine.constant("zero", 0))
    with routine.repeated(n):
        routine.call("mul", product, a, b)
        routine.call("add", total, total, product)
        routine.advance(routine.element_bytes, a, b)
    routine.call("copy", r, total)


def _butterflies(routine: Routine, a: Ref, b: Ref, w: Ref, n: Ref) -> None:
    product = routine.temporary()
    with routine.repeated(n):
        routine.call("mul", product, b, w)
        routine.call("sub", b, a, product)
        routine.call("add", a, a, product)
        routine.advance(routine.element_bytes, a, b, w)


SWEEPS: dict[str, Callable[..., None]] = {
    "vec_mul": partial(_entry_by_entry, "mul"),
    "vec_add": partial(_entry_by_entry, "add"),
    "vec_sub": partial(_entry_by_entry, "sub"),
    "vec_scale": _scaled,
    "dot": _dot,
    "butterflies": _butterflies,
}
