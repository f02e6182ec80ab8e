"""Products and reductions of long elements, as loops over strips of a few words."""

from dataclasses import replace

from emulate.model.contract import Contract
from emulate.model.operations import OPERATIONS

from .routine import Ref, Routine

# The words in a strip, by the bits in a word. The running sum of a strip stays in registers.
_STRIP_WORDS = {32: 5, 64: 8}


def _strips(routine: Routine) -> list[tuple[int, int]]:
    """Each width in bits, and how many strips have it."""
    bits = routine.field.word_bits
    count, rest = divmod(routine.field.words, _STRIP_WORDS[bits])
    return [(_STRIP_WORDS[bits] * bits, count), *([(rest * bits, 1)] if rest else [])]


def mul_wide(routine: Routine, r: Ref, a: Ref, b: Ref) -> None:
    routine.stage, (x, y) = "r may be in the place of a or b", (routine.temporary() for _ in "ab")
    routine.call("copy", x, a)
    routine.call("copy", y, b)
    routine.call("copy", r, routine.constant("zero", 0))
    routine.stage = "add a times each strip of b"
    total, strip, bits = routine.cursor(r), routine.cursor(y), 8 * routine.element_bytes
    for width, count in _strips(routine):
        with routine.repeated(count):
            kernel = routine.helper("add_product", ("r", "c"), bits=bits, strip=width)
            routine.call(kernel, total, total, x, strip)
            routine.advance(width // 8, total, strip)


def redc(routine: Routine, r: Ref, a: Ref) -> None:
    (low, high), window, bits = routine.halves(a), routine.temporary(), 8 * routine.element_bytes
    routine.stage = "divide the low half by R, a strip at a time"
    routine.call(routine.helper("copy_digits", bits=bits), window, low)
    for width, count in _strips(routine):
        kernel = routine.helper("divide", ("r", "a"), bits=bits, strip=width)
        routine.call_repeatedly(count, kernel, window, window)
    routine.stage = "add the high half"
    routine.call(routine.helper("add_digits", bits=bits), r, window, high)


def _running_below(contract: Contract) -> int:
    """The bound that each strip keeps, if it multiplies the smaller factor."""
    return min(map(contract.bound, contract.inputs)) + contract.layout.p


def has_room_to_interleave(contract: Contract) -> bool:
    layout = contract.layout
    return not _running_below(contract) >> layout.word_bits * layout.limbs


def _with_ranges(routine: Routine, name: str, contract: Contract, **below: int) -> str:
    """The name by which to call that kernel."""
    texts = {argument: contract.layout.bound_text(most) for argument, most in below.items()}
    ranged = f"{name}_{texts['a']}_to_{texts['r']}"
    routine.helpers[ranged] = replace(contract, below={**contract.below, **texts})
    return ranged


def mul(routine: Routine, r: Ref, a: Ref, b: Ref) -> None:
    """A product and its reduction take turns, so the running sum is never wide."""
    contract = routine.contract
    bounds = list(map(contract.bound, contract.inputs))
    whole, in_strips = (a, b) if bounds[0] <= bounds[-1] else (b, a)
    below = _running_below(contract)
    total = routine.temporary()
    routine.call("copy", total, routine.constant("zero", 0))
    routine.stage = "add a product with each strip, and divide by a strip"
    strip = routine.cursor(in_strips)
    for width, count in _strips(routine):
        name = routine.helper("add_and_divide", ("r", "c"), strip=width)
        step = routine.helpers.pop(name)
        kernel = _with_ranges(routine, name, step, r=below, c=below, a=min(bounds))
        with routine.repeated(count):
            routine.call(kernel, total, total, whole, strip)
            routine.advance(width // 8, strip)
    routine.stage = "bring it into range"
    reduce = Contract.standard(contract.layout, OPERATIONS["reduce"])
    wanted = contract.bound(contract.outputs[0])
    routine.call(_with_ranges(routine, "reduce", reduce, r=wanted, a=below), r, total)


def sqr(routine: Routine, r: Ref, a: Ref) -> None:
    mul(routine, r, a, a)
