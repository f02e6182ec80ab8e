"""How Go's toolchain starts and links a function on arm64."""

import struct
from collections.abc import Iterator

from ..interface import GoFacts, Link

# Each is a mask, and what an instruction of the kind has under it.
_BRANCH = 0x7C000000, 0x14000000
_PAGE = 0x9F000000, 0x90000000
_ADD = 0xFFC00000, 0x91000000
_TRANSFER = 0x3B000000, 0x39000000
_LITERAL = 0x3B000000, 0x18000000
_WHOLE_VECTOR = 0x04800000, 0x04800000
# The bits that a linker fills in.
_DISTANCE_BITS, _PAGE_BITS, _LOW_BITS = 0x03FFFFFF, 0x60FFFFE0, 0x003FFC00
_SIZE = r"(?:(?:mov|movk|orr) x27, [^;]+; )*"
_FRAME = rf"(?:sub x17, sp, [^;]+; |{_SIZE}subs x17, sp, [^;]+; b\.lo #\w+; )?"
# A large frame starts with `stp x29, x30, [x20, #-8]` and then `mov sp, x20`.
_SAVE_THEN_MOVE = 0xA93FFA9D, 0x9100029F


def _is(kind: tuple[int, int], word: int) -> bool:
    return word & kind[0] == kind[1]


def _signed(word: int, start: int, bits: int) -> int:
    half = 1 << bits - 1
    return ((word >> start) + half) % (2 * half) - half


def _literals(words: list[int]) -> Iterator[int]:
    """The indices of the words that are data."""
    for index, word in enumerate(words):
        if _is(_LITERAL, word):
            first = index + _signed(word, 5, 19)
            yield from range(first, first + (1 << (word >> 30)))


def _low_part(word: int) -> tuple[str, int] | None:
    """The relocation and the offset with which an instruction completes an address."""
    field = (word & _LOW_BITS) >> 10
    if _is(_ADD, word):
        return "R_AARCH64_ADD_ABS_LO12_NC", field
    if not _is(_TRANSFER, word):
        return None
    size = 16 if _is(_WHOLE_VECTOR, word) else 1 << (word >> 30)
    return f"R_AARCH64_LDST{8 * size}_ABS_LO12_NC", field * size


def _unlink(code: bytearray, address: int) -> list[Link]:
    words = list(struct.unpack_from(f"<{len(code) // 4}I", code))
    literals = set(_literals(words))
    links = []

    def blank(index: int, bits: int, kind: str, target: int) -> None:
        struct.pack_into("<I", code, 4 * index, words[index] & ~bits)
        links.append(Link(4 * index, kind, target))

    for index, (word, following) in enumerate(zip(words, [*words[1:], 0], strict=True)):
        here = address + 4 * index
        if index in literals:
            continue
        if (word, following) == _SAVE_THEN_MOVE:
            # No signal uses a goroutine's stack, so it is the same to make room first.
            struct.pack_into("<2I", code, 4 * index, following, word)
        elif _is(_BRANCH, word):
            target = here + 4 * _signed(word, 0, 26)
            if not address <= target < address + len(code):
                kind = "R_AARCH64_CALL26" if word >> 31 else "R_AARCH64_JUMP26"
                blank(index, _DISTANCE_BITS, kind, target)
        elif _is(_PAGE, word):
            page = (here >> 12) + 4 * _signed(word, 5, 19) + (word >> 29 & 3) << 12
            # Go always completes an address in the next instruction.
            low = _low_part(following) if following >> 5 & 31 == word & 31 else None
            blank(index, _PAGE_BITS, "R_AARCH64_ADR_PREL_PG_HI21", page + low[1] if low else 0)
            if low:
                blank(index + 1, _LOW_BITS, low[0], page + low[1])
    return links


GO = GoFacts(
    unlink=_unlink,
    stack_check=rf"ldr x16, \[x28, #0x10\]; {_FRAME}cmp (?:sp|x17), x16; b\.ls #(\w+)",
    nop=bytes.fromhex("1f2003d5"),
)
