"""Guesses for the proof of a routine. A wrong one can only leave the proof stuck."""

from ...model.image import Image
from ..contracts.forwarding import LONGEST_ENTRY
from ..machine.code import Code
from ..outcome import Stuck


def find_shift(p: int, unity: int, x: int, y: int) -> int:
    """Find k with x = y * unity^k, a bit at a time. The order of `unity` is a power of two."""
    order, shift = (p - 1) & (1 - p), 0
    ratio = x * pow(y, p - 2, p) % p
    while ratio != 1:
        bit, square = order, ratio
        while square != 1 and bit:
            bit, square = bit // 2, square * square % p
        if not bit:
            break
        shift, ratio = shift + bit, ratio * pow(unity, -bit, p) % p
    return shift


def first_callee(image: Image, entry: int) -> int | None:
    """Find the kernel under an entry point."""
    code = Code(image)
    for _ in range(LONGEST_ENTRY):
        try:
            instruction = code.at(entry)
        except Stuck:
            break
        if instruction.name in image.facts.calls and isinstance(instruction.operands[0], int):
            return instruction.operands[0]
        if instruction.name in image.facts.exits:
            break
        entry += instruction.size
    return None
