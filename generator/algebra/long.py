"""Products and reductions of long elements, as loops over strips of a few words."""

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
