"""Many inverses for the price of one and three products each, by Montgomery's trick."""

from dataclasses import replace

from emulate.model.operations import USUAL_COUNT
from emulate.model.signatures import COUNT

from .routine import FLAG, Ref, Routine

# The running products wait on the stack, because r may be a. So an array goes in blocks.
_BLOCK = USUAL_COUNT
_BLOCK_BITS = _BLOCK.bit_length() - 1


def _nonzero(routine: Routine, x: Ref, a: Ref) -> None:
    routine.call("is_zero", a, keeps_flag=True)
    routine.call("copy", x, a)
    routine.call("cmov", x, routine.constant("one"), FLAG)


def _one_block(routine: Routine, r: Ref, a: Ref, n: Ref) -> None:
    size, x, inverse = routine.element_bytes, routine.temporary(), routine.temporary()
    routine.stage = "multiply them up, with 1 in place of 0"
    product, r, a = map(routine.cursor, (routine.temporary(_BLOCK + 1), r, a))
    routine.call("copy", product, routine.constant("one"))
    with routine.repeated(routine.cursor(n)):
        _nonzero(routine, x, a)
        routine.call("mul", product.plus(size), product, x)
        routine.advance(size, product, r, a)
    routine.stage = "invert the product, unless there is none"
    with routine.repeated(routine.cursor(n.plus(_BLOCK - 1), "lsr", _BLOCK_BITS)):
        routine.call("inv", inverse, product)
    routine.stage = "take the factors off again"
    with routine.repeated(routine.cursor(n)):
        routine.advance(-size, product, r, a)
        _nonzero(routine, x, a)
        routine.call("mul", r, inverse, product)
        if routine.contract.bound(routine.contract.outputs[0]) < routine.field.element_below:
            routine.call("reduce", r, r)
        routine.call("cmov", r, routine.constant("zero", 0), FLAG)
        routine.call("mul", inverse, inverse, x)


def batch_inv(routine: Routine, r: Ref, a: Ref, n: Ref) -> None:
    if routine.contract.bound(COUNT) <= _BLOCK + 1:
        _one_block(routine, r, a, n)
        return
    below = {**routine.contract.below, "n": hex(_BLOCK + 1)}
    routine.helpers["invert_block"] = replace(routine.contract, below=below)
    routine.stage = f"whole blocks of {_BLOCK}, and then the rest"
    # The parameters change in place, so no stale copy makes one round unlike the next.
    rest, blocks = routine.cursor(n, "and", _BLOCK - 1), routine.change(n, "lsr", _BLOCK_BITS)
    with routine.repeated(blocks):
        routine.call("invert_block", r, a, Ref("number", _BLOCK))
        routine.advance(_BLOCK * routine.element_bytes, r, a)
    routine.call("invert_block", r, a, rest)
