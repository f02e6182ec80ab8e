"""How numbers lie in memory: in saturated words, or in limbs of a smaller radix.

Limbs of 32-bit words are signed, unless the layout says otherwise. Those of 64-bit words are not,
and several elements may be packed together, limb by limb.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import BadInput, quoted
from .rns import Rns
from .signatures import Argument, Limbs

# An interval includes both of its ends.
Interval = tuple[int, int]
# In limbs, "any" is this many times the element bound.
_ANY_ELEMENTS = 3


class Redundant(int):
    """A number that remembers which of its many spellings in limbs it has."""

    limbs: tuple[int, ...]

    @staticmethod
    def spelt(value: int, limbs: Sequence[int]) -> "Redundant":
        number = Redundant(value)
        number.limbs = tuple(limbs)
        return number

    @staticmethod
    def of(limbs: Sequence[int], limb_bits: int) -> "Redundant":
        return Redundant.spelt(sum(limb << limb_bits * i for i, limb in enumerate(limbs)), limbs)


class Packed(int):
    """One number for each lane. Used as an int, it is the number in the first lane."""

    each: tuple[int, ...]

    @staticmethod
    def of(each: Sequence[int]) -> int:
        if len(each) == 1:
            return each[0]
        number = Packed(each[0])
        number.each = tuple(each)
        return number


def in_lane(value: int, lane: int) -> int:
    """A plain number is the same in every lane."""
    return value.each[lane] if isinstance(value, Packed) else value


@dataclass(frozen=True)
class Layout:
    p: int
    word_bits: int
    limb_bits: int
    limbs: int
    montgomery_bits: int
    element_below: int
    vector_bits: int = 0
    lanes: int = 1
    # How far an unsigned limb may exceed the largest digit, unless its number is canonical.
    limb_slack: int = 0
    # The square of i in Fp2.
    nonresidue: int = -1
    unsigned_limbs: bool = False
    # If so, an element below m times 2^bits has limbs below m times a digit's bound, as a sum of m
    # carried elements has. `bits` are those of p.
    magnitudes: bool = False

    @cached_property
    def radix(self) -> int:
        return 1 << self.montgomery_bits

    @cached_property
    def radix_inverse(self) -> int:
        return pow(self.radix, -1, self.p)

    @property
    def is_plain(self) -> bool:
        return not self.montgomery_bits

    @property
    def saturated(self) -> bool:
        return self.limb_bits == self.word_bits

    @property
    def signed(self) -> bool:
        return not self.saturated and self.word_bits == 32 and not self.unsigned_limbs

    @property
    def is_redundant(self) -> bool:
        """Whether one number can be spread over the limbs in several ways."""
        return self.signed or self.magnitudes or bool(self.limb_slack)

    @property
    def group(self) -> int:
        """Limbs are stored in groups of this size, and zeros fill the last group."""
        if self.vector_bits:
            return self.vector_bits // self.word_bits // self.lanes
        return 2 if self.signed else 1

    @property
    def padded_limbs(self) -> int:
        return self.limbs + -self.limbs % self.group

    @property
    def element_words(self) -> int:
        return self.padded_limbs * self.lanes

    @property
    def element_bytes(self) -> int:
        return self.element_words * self.word_bits // 8

    def in_limbs(self, argument: Argument) -> bool:
        is_field = argument.kind in ("element", "wide", "fp2")
        return bool(argument.limbs) or (is_field and not self.saturated)

    def digit_bits(self, argument: Argument) -> int:
        if isinstance(argument.limbs, Limbs):
            return argument.limbs.bits
        return self.limb_bits if self.in_limbs(argument) else self.word_bits

    def is_signed(self, argument: Argument) -> bool:
        if argument.limbs:
            return isinstance(argument.limbs, Limbs) and argument.limbs.signed
        return self.signed and self.in_limbs(argument)

    def lane_bytes(self, argument: Argument) -> int:
        """The size of one number in the argument."""
        if argument.limbs:
            return argument.limbs.count * argument.limbs.size
        bits = self.p.bit_length()
        word_bytes = self.word_bits // 8
        sizes = {
            "bytes": argument.byte_count or (bits + 7) // 8,
            "word": word_bytes if argument.native else 4,
            "temporary": argument.size,
            "constant": argument.size,
            "digits": argument.size,
            "double": 2 * word_bytes,
            "words": -(-bits // self.word_bits) * word_bytes,
            "wide": 2 * self.padded_limbs * word_bytes,
        }
        return sizes.get(argument.kind, self.padded_limbs * word_bytes)

    def part_bytes(self, argument: Argument) -> int:
        """The size of one part of the argument, with all its lanes."""
        is_single = argument.kind in ("word", "temporary", "constant")
        return self.lane_bytes(argument) * (1 if is_single else self.lanes)

    def fixed_bytes(self, argument: Argument) -> bytes:
        """What the buffer holds in every call. Only a constant holds anything."""
        if argument.kind != "constant" or argument.value is None:
            return b""
        return argument.value.to_bytes(argument.size, "little")

    def spans(self, argument: Argument, lane: int) -> list[tuple[int, int]]:
        """Return the offset within a part, and the size, of each word of a lane's number."""
        if limbs := argument.limbs:
            return [(index * limbs.stride, limbs.size) for index in range(limbs.count)]
        size = self.lane_bytes(argument)
        step = self.word_bits // 8
        if self.in_limbs(argument):
            return [(at * self.lanes + lane * step, step) for at in range(0, size, step)]
        return [(lane * size + at, min(step, size - at)) for at in range(0, size, step)]

    def start(self, argument: Argument, index: int) -> int:
        """The offset of the part with this index."""
        return argument.offsets[index] if argument.offsets else index * self.part_bytes(argument)

    def pieces(self, argument: Argument, index: int) -> list[slice]:
        """The stretches of the buffer that hold the part with this index."""
        is_spread = isinstance(argument.limbs, Limbs)
        spans = self.spans(argument, 0) if is_spread else [(0, self.part_bytes(argument))]
        start = self.start(argument, index)
        return [slice(start + at, start + at + size) for at, size in spans]

    def footprint(self, argument: Argument) -> set[int]:
        """The offset of each byte that holds any part."""
        pieces = (x for index in range(len(argument.parts)) for x in self.pieces(argument, index))
        return {at for piece in pieces for at in range(piece.start, piece.stop)}

    def write(self, argument: Argument, values: Mapping[str, int], buffer: memoryview) -> None:
        for index, part in enumerate(argument.parts):
            data = self.encode(argument, values[part])
            for piece in self.pieces(argument, index):
                size = piece.stop - piece.start
                buffer[piece], data = data[:size], data[size:]

    def take(self, argument: Argument, buffer: memoryview, copy: memoryview) -> dict[str, int]:
        """Read the parts, and put their bytes in the copy too."""
        values = {}
        for index, part in enumerate(argument.parts):
            pieces = self.pieces(argument, index)
            values[part] = self.decode(argument, b"".join(buffer[piece] for piece in pieces))
            for piece in pieces:
                copy[piece] = buffer[piece]
        return values

    def size(self, argument: Argument) -> int:
        if argument.offsets:
            last = argument.offsets.index(max(argument.offsets))
            return max(argument.size, self.pieces(argument, last)[-1].stop)
        return max(argument.size, self.part_bytes(argument) * len(argument.parts))

    def capacity(self, argument: Argument) -> int:
        if isinstance(limbs := argument.limbs, Rns):
            return limbs.below
        if limbs:
            return 1 << limbs.bits * (limbs.count - 1) + 8 * limbs.size - 1
        if not self.in_limbs(argument):
            return 1 << 8 * self.lane_bytes(argument)
        if self.magnitudes and argument.kind != "wide":
            return 1 << self.p.bit_length() + self.word_bits - 1 - self.limb_bits
        if not self.signed:
            return 1 << self.limb_bits * self.limbs * (2 if argument.kind == "wide" else 1)
        return _ANY_ELEMENTS * self.element_below * (self.radix if argument.kind == "wide" else 1)

    def least(self, argument: Argument, bound: int) -> int:
        """In signed limbs a bound is on the magnitude, except that a bound of p means canonical."""
        has_sign = self.is_signed(argument) or isinstance(argument.limbs, Rns)
        return 1 - bound if has_sign and bound > self.p else 0

    def limb_ranges(self, argument: Argument, bound: int) -> list[Interval]:
        """Return a range for each word in memory. The ranges grow with the number's bound."""
        if isinstance(limbs := argument.limbs, Rns):
            return limbs.word_ranges
        if limbs:
            shift = limbs.bits * (limbs.count - 1)
            top_limb = self.least(argument, bound) >> shift, bound - 1 >> shift
            most = max((1 << limbs.bits) - 1, top_limb[1] if limbs.loose else 0)
            return [*[(0, most)] * (limbs.count - 1), top_limb]
        wide = argument.kind == "wide"
        unit = 1 << self.limb_bits
        if not self.signed:
            magnitude = -(-bound >> self.p.bit_length()) if self.magnitudes and not wide else 1
            most = magnitude * unit - 1 + (self.limb_slack if bound > self.p else 0)
            shifts = range(
                0, self.limb_bits * self.padded_limbs * (2 if wide else 1), self.limb_bits
            )
            return [(0, min(most, bound - 1 >> shift)) for shift in shifts]
        lower = self.limbs - 1 + (self.element_words if wide else 0)
        weight = 1 << self.limb_bits * lower
        padding = [(0, 0)] * (self.limbs % 2)
        if bound <= self.p:
            return [*[(0, unit - 1)] * lower, (0, (bound - 1) // weight), *padding]
        most = (unit + max(16, unit >> 16)) * (1 if wide else -(-bound // self.element_below))
        top = (bound + most * (weight - 1) // (unit - 1)) // weight
        return [*[(-most, most)] * lower, (-top, top), *padding]

    def split(self, value: int, count: int, padding: int = 0) -> list[int]:
        """Split into fully carried limbs. The top limb takes the sign and all that is left."""
        lower = [value >> self.limb_bits * i & (1 << self.limb_bits) - 1 for i in range(count - 1)]
        return [*lower, value >> self.limb_bits * (count - 1), *[0] * padding]

    def _encode_one(self, argument: Argument, value: int) -> bytes:
        size = self.lane_bytes(argument)
        step = self.word_bits // 8
        if not self.in_limbs(argument):
            return value.to_bytes(size, "little")
        if isinstance(form := argument.limbs, Rns):
            words = getattr(value, "limbs", None) or form.words_of(value)
            return b"".join(word.to_bytes(form.size, "little") for word in words)
        if form:
            lower = [value >> form.bits * i & (1 << form.bits) - 1 for i in range(form.count - 1)]
            digits = getattr(value, "limbs", (*lower, value >> form.bits * len(lower)))
            return b"".join(x.to_bytes(form.size, "little", signed=form.signed) for x in digits)
        padding = self.limbs % 2 if self.signed else 0
        limbs = getattr(value, "limbs", None) or self.split(value, size // step - padding, padding)
        return b"".join(limb.to_bytes(step, "little", signed=self.signed) for limb in limbs)

    def encode(self, argument: Argument, value: int) -> bytes:
        if self.lanes == 1:
            return self._encode_one(argument, value)
        data = bytearray(self.part_bytes(argument))
        step = self.word_bits // 8
        for lane in range(self.lanes):
            own = self._encode_one(argument, in_lane(value, lane))
            for index, (at, size) in enumerate(self.spans(argument, lane)):
                data[at : at + size] = own[step * index :][:size]
        return bytes(data)

    def _decode_one(self, argument: Argument, data: bytes, lane: int) -> int:
        if not self.in_limbs(argument):
            size = self.lane_bytes(argument)
            return int.from_bytes(data[lane * size :][:size], "little")
        spans = self.spans(argument, lane)
        if argument.limbs:  # the data is only its pieces
            spans = [(index * size, size) for index, (_, size) in enumerate(spans)]
        words = (data[at : at + size] for at, size in spans)
        signed = self.is_signed(argument)
        limbs = [int.from_bytes(word, "little", signed=signed) for word in words]
        if isinstance(argument.limbs, Rns):
            return Redundant.spelt(argument.limbs.number_in(limbs), limbs)
        return Redundant.of(limbs, self.digit_bits(argument))

    def decode(self, argument: Argument, data: bytes) -> int:
        return Packed.of([self._decode_one(argument, data, lane) for lane in range(self.lanes)])

    def constant_bytes(self, value: int) -> bytes:
        """Encode the value as an element. In saturated words, a large value takes more words."""
        if not self.saturated:
            return self.encode(Argument("", "element"), value)
        words = max(self.limbs, -(-value.bit_length() // self.word_bits))
        return value.to_bytes(words * self.word_bits // 8, "little")

    def constants(self) -> dict[str, int]:
        """The values that C can read by name."""
        p = self.p
        radix = self.radix
        return {
            "p": p,
            "p_times_2": 2 * p,
            "p_plus_1": p + 1,
            "one": radix % p,
            "r_squared": radix * radix % p,
        }

    def bound(self, text: object) -> int:
        """The number that `text` names: element_below, hex, or a form like 2p, pR or 2^255-1."""
        if text == "element_below":
            return self.element_below
        if isinstance(text, str):
            if re.fullmatch(r"0x[0-9a-fA-F]{1,5000}", text):
                return int(text, 16)
            if match := re.fullmatch(r"([0-9]{1,20})?(p|p\^2|pR|R)", text):
                units = {"p": self.p, "p^2": self.p**2, "pR": self.p * self.radix, "R": self.radix}
                return int(match[1] or 1) * units[match[2]]
            if match := re.fullmatch(r"2\^(1?[0-9]{1,4})", text):
                return 1 << int(match[1])
            if match := re.fullmatch(r"([^-+ ]+) ?([-+]) ?([0-9]{1,20})", text):
                return max(0, self.bound(match[1]) + int(match[2] + match[3]))
        raise BadInput(f"{quoted(text)} is no bound; write hex, or a form like 2p, 4p^2 or pR")

    def bound_text(self, value: int) -> str:
        """The shortest spelling that `bound` reads back."""
        for unit in ("pR", "p^2", "p", "R") if self.montgomery_bits else ("p^2", "p"):
            factor, rest = divmod(value, self.bound(unit))
            if rest == 0 and factor < 1 << 32:
                return f"{factor if factor != 1 else ''}{unit}"
        return hex(value)
