"""The operations of helpers whose sizes the manifest gives, under `shape`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace

from ..errors import BadInput
from ..system.schema import require_known
from . import divsteps
from .divsteps import SPARE_BITS, digits
from .indexed import INDEXED, SIZES
from .layout import Layout
from .signatures import Argument, Operation


def add_product(layout: Layout, bits: int, strip: int) -> Operation:
    sizes = {"r": bits + strip, "c": bits, "a": bits, "b": strip}
    arguments = tuple(digits(layout, *each) for each in sizes.items())
    return Operation(
        "add_product",
        "r = c + a * b",
        arguments,
        lambda f, v: {"r": v["c"] + v["a"] * v["b"]},
        True,
    )


def divide(layout: Layout, bits: int, strip: int) -> Operation:
    arguments = digits(layout, "r", bits), digits(layout, "a", bits)
    formula = f"r = a / 2^{strip} mod p"
    return Operation("divide", formula, arguments, lambda f, v: {"r": v["a"] * pow(2, -strip, f.p)})


def add_and_divide(layout: Layout, strip: int) -> Operation:
    r = Argument("r", "element", read=False, written=True)
    arguments = r, Argument("c", "element"), Argument("a", "element"), digits(layout, "b", strip)
    return Operation(
        "add_and_divide",
        f"r = (c + a * b) / 2^{strip} mod p",
        arguments,
        lambda f, v: {"r": (v["c"] + v["a"] * v["b"]) * pow(2, -strip, f.p)},
    )


def copy_digits(layout: Layout, bits: int) -> Operation:
    arguments = digits(layout, "r", bits), digits(layout, "a", bits)
    return Operation("copy_digits", "r = a", arguments, lambda f, v: {"r": v["a"]}, True)


def add_digits(layout: Layout, bits: int) -> Operation:
    r = Argument("r", "element", read=False, written=True)
    arguments = r, digits(layout, "a", bits), digits(layout, "b", bits)
    return Operation(
        "add_digits", "r = a + b mod p", arguments, lambda f, v: {"r": v["a"] + v["b"]}
    )


_MAKERS: tuple[Callable[..., Operation], ...] = (
    *(divsteps.divsteps, divsteps.jacobi_steps, divsteps.transform, divsteps.transform_cofactor),
    *(divsteps.lift, divsteps.settle, divsteps.add_turns, add_product, divide),
    *(add_and_divide, copy_digits, add_digits),
)
SHAPED = {maker.__name__: maker for maker in _MAKERS} | INDEXED


def shaped_operation(name: str, shape: Mapping[str, int], layout: Layout) -> Operation:
    require_known("operation with a shape", [name], SHAPED)
    if not (layout.saturated or name in INDEXED):
        raise BadInput(f"{name} needs a layout in whole words")
    if set(shape) != set(keys := list(inspect.signature(SHAPED[name]).parameters)[1:]):
        raise BadInput(f"the shape of {name} has {' and '.join(keys)}")
    for key, value in shape.items():
        word = layout.word_bits
        most = word - SPARE_BITS if key == "steps" else word * (layout.limbs + 2)
        least, most = SIZES.get(key, (2, most))
        if not least <= value <= most:
            raise BadInput(f"{key} in a shape must be from {least} to {most}")
    return replace(SHAPED[name](layout, **shape), shape=tuple(shape.items()))
