"""Many inverses for the price of one and three products each, by Montgomery's trick."""

from dataclasses import replace

from emulate.model.arrays import USUAL_COUNT
from emulate.model.signatures import COUNT

from .routine import FLAG, Ref, Routine

# Where r is a, the running products must wait on the stack. So such an array goes in blocks.
_BLOCK = USUAL_COUNT
_BLOCK_BITS = _BLOCK.bit_length() - 1


def _nonzero(routine: Routine, x: Ref, a: Ref, *copy: Ref) -> None:
    """With two more places, the first gets the second, or 0 if a is 0."""
    if routine.field.layout.saturated and not routine.field.is_long:
        routine.call("nonzero_and_copy" if copy else "nonzero", x, *copy[:1], a, *copy[1:])
        return
    routine.call("is_zero", a, keeps_flag=True)
    routine.call("copy", x, a)
    routine.call("cmov", x, routine.constant("one"), FLAG)
    if copy:
        routine.call("copy", *copy)
        routine.call("cmov", copy[0], routine.constant("zero", 0), FLAG)


def _by_one_inverse(
    routine: Routine, r: Ref, a: Ref, n: Ref, waiting: Ref, laps: Ref | int
) -> None:
    """The products of the entries before each wait in an array. It inverts in so many laps."""
    size = routine.element_bytes
    x = routine.temporary()
    product = routine.temporary()
    must_reduce = routine.contract.bound(routine.contract.outputs[0]) < routine.field.element_below
    pointers = dict.fromkeys((r, a, waiting))
    routine.stage = "multiply them up, with 1 in place of 0"
    routine.call("copy", product, routine.constant("one"))
    with routine.repeated(routine.cursor(n)):
        _nonzero(routine, x, a, waiting, product)
        if must_reduce and waiting == r:  # a proof keeps one bound on all that an array has held
            routine.call("reduce", r, r)
        routine.call("mul", product, product, x)
        routine.advance(size, *pointers)
    routine.stage = "invert the product"
    with routine.repeated(laps):
        routine.call("inv", product, product)
    routine.stage = "take the factors off again"
    with routine.repeated(n):
        routine.advance(-size, *pointers)
        _nonzero(routine, x, a)
        routine.call("mul", r, waiting, product)
        routine.call("mul", product, product, x)
        if must_reduce:
            routine.call("reduce", r, r)


def side_by_side(routine: Routine, lanes: int, products: str, inverses: str) -> None:
    """With a running product in each lane. `products` multiplies so many pairs."""
    r, a, n = routine.parameters
    size = routine.element_bytes
    offsets = range(0, lanes * size, size)
    x = routine.temporary(lanes)
    running = routine.temporary(2 * lanes)
    last = routine.temporary(lanes)

    def blocks() -> Ref:
        return routine.cursor(n, "lsr", lanes.bit_length() - 1)

    routine.stage = "multiply them up, with 1 in place of 0"
    for at in offsets:
        routine.call("copy", running.plus(at), routine.constant("one"))
    with routine.repeated(blocks()):
        for at in offsets:
            _nonzero(routine, x.plus(at), a.plus(at), r.plus(at), running.plus(at))
        routine.call(products, running, running, x)
        routine.advance(lanes * size, r, a)
    routine.stage = "each entry of the rest moves its product to the back of the row"
    front = routine.cursor(running)
    with routine.repeated(routine.cursor(n, "and", lanes - 1)):
        _nonzero(routine, x, a, r, front)
        routine.call("mul", front.plus(lanes * size), front, x)
        routine.advance(size, r, a, front)
    routine.stage = "invert the products, and take the factors off again"
    routine.call(inverses, last, front, Ref("number", lanes))
    with routine.repeated(blocks()):
        routine.advance(-lanes * size, r, a)
        for at in offsets:
            _nonzero(routine, x.plus(at), a.plus(at))
        routine.call(products, r, r, last)
        routine.call(products, last, last, x)
    back = routine.cursor(last.plus(lanes * size))
    with routine.repeated(routine.cursor(n, "and", lanes - 1)):
        routine.advance(-size, r, back)
        routine.call("mul", r, r, back)


def batch_inv(routine: Routine, r: Ref, a: Ref, n: Ref) -> None:
    if routine.contract.bound(COUNT) <= _BLOCK + 1:
        unless_empty = routine.cursor(n.plus(_BLOCK - 1), "lsr", _BLOCK_BITS)
        _by_one_inverse(routine, r, a, n, routine.cursor(routine.temporary(_BLOCK)), unless_empty)
        return
    if not routine.contract.in_place:
        _by_one_inverse(routine, r, a, n, r, 1)
        return
    routine.is_quicker_apart = True
    below = {**routine.contract.below, "n": hex(_BLOCK + 1)}
    routine.helpers["invert_block"] = replace(routine.contract, below=below)
    routine.stage = f"whole blocks of {_BLOCK}, and then the rest"
    # The parameters change in place, so no stale copy makes one round unlike the next.
    rest, blocks = routine.cursor(n, "and", _BLOCK - 1), routine.change(n, "lsr", _BLOCK_BITS)
    with routine.repeated(blocks):
        routine.call("invert_block", r, a, Ref("number", _BLOCK))
        routine.advance(_BLOCK * routine.element_bytes, r, a)
    routine.call("invert_block", r, a, rest)
