"""Each operation's ranges for a field, or the reason why the field cannot have it."""

from dataclasses import replace
from math import isqrt

from emulate.errors import BadInput
from emulate.model.arrays import ON_ARRAYS
from emulate.model.contract import Contract
from emulate.model.operations import OPERATIONS

from .field import LONGEST_STRAIGHT, Field, trailing_zeros

_PRODUCTS = ("mul", "sqr", "mul_wide", "sqr_wide", "sum_of_products", "fp2_mul", "fp2_sqr")
# Only particular libraries and formulas want these.
_FP2_PARTS = ("fp2_mul_re", "fp2_mul_im", "fp2_sqr_re", "fp2_sqr_im")
_FUSED = ("fp2_sum_of_products", "add_sub", "fp2_add_sub")
_WRAPPED = ("add_wrapped", "sub_wrapped", "neg_wrapped")
_STANDING_IN = ("nonzero", "nonzero_and_copy")
_ONLY_IN_WORDS = (*_FP2_PARTS, *_FUSED, *_WRAPPED, "mul_words", "sub_both_wide", *_STANDING_IN)
FOR_SLICES = tuple(name for name in ON_ARRAYS if name != "batch_inv")
ONLY_ON_REQUEST = (*_ONLY_IN_WORDS, *FOR_SLICES, "unpack_any", "reverse_bytes", "is_odd")
# On long elements, each test of one of these takes minutes in the emulator.
_ROOTS = ("sqrt", "exp3div4", "sqrt_ratio", "fp2_sqrt")
# If 2^s divides p - 1, a root takes s^2 / 2 more squarings, and its proof follows each of them.
_MOST_TWOS = 256
# The vector targets take no longer prime, and their tests are slower.
_LONGEST_IN_VECTORS = 1024
_PLAIN = ("add_plain", "sub_plain")


def shortfall(field: Field, factor: int) -> str | None:
    """What is missing, if factor * p does not fit in R."""
    needed = factor * field.p
    if needed <= field.radix:
        return None
    bits = (needed - 1).bit_length() - (field.radix - 1).bit_length()
    advice = "; --extra-word makes room" if bits <= field.word_bits else ""
    unit = "bits" if bits > 1 else "bit"
    return f"{factor}p <= R, which takes {bits} more {unit} of headroom{advice}"


class Contracts:
    def __init__(self, field: Field, operands_below: int) -> None:
        self.field = field
        self._twos = trailing_zeros(field.p - 1)
        elements = field.element_below // field.p
        # In multiples of p. A plain sum or difference of two terms is again an operand.
        self.operands = max(elements, operands_below)
        self.in_limbs, self.signed = not field.layout.saturated, field.layout.signed
        # The ranges of signed limbs grow an element at a time.
        step = elements if self.signed else 1
        self.terms = max(elements, operands_below // (2 * step) * step)
        # Signed limbs always have a cheap final reduction to fall back on.
        if field.is_long and self.operands > elements:
            raise BadInput(f"--operands-below needs a prime of up to {LONGEST_STRAIGHT} bits")
        load = self.operands if field.is_plain else self.operands**2
        if not self.signed and (missing := shortfall(field, load)):
            raise BadInput(f"products of operands below {self.operands}p need {missing}")

    def _twos_within(self, powers: int) -> int:
        """The most s whose extra squarings cost no more than so many of the longest powers."""
        longest = _LONGEST_IN_VECTORS if self.field.layout.vector_bits else LONGEST_STRAIGHT
        bits = self.field.p.bit_length()
        squarings = max(bits, powers * longest**3 // bits**2)
        return min(_MOST_TWOS, isqrt(2 * squarings))

    @property
    def usual(self) -> list[str]:
        """The operations that a file has if none are named."""
        has_slow_roots = self.field.is_long or self._twos > self._twos_within(1)
        left_out = (*ONLY_ON_REQUEST, *(_ROOTS if has_slow_roots else ()))
        return [name for name in OPERATIONS if name not in left_out and not self.obstacle(name)]

    def obstacle(self, name: str) -> str | None:
        if name in ("from_words", "to_words") and not self.in_limbs:
            return "elements are in words already"
        if name in _ONLY_IN_WORDS and self.in_limbs:
            return "it needs saturated words"
        if name in (*_FP2_PARTS, "fp2_sum_of_products") and self.field.is_long:
            return f"it needs a prime of up to {LONGEST_STRAIGHT} bits"
        if name in (*ON_ARRAYS, "from_bytes_wide") and self.field.layout.lanes > 1:
            return "it takes one element at a time"
        room = 2 * self.terms if name in _PLAIN and not self.signed else 0
        if missing := shortfall(self.field, 2 if name == "sub_both_wide" else room):
            return f"it needs {missing}"
        if name == "sub_both_wide" and self.field.is_plain:
            return "it needs Montgomery form"
        if name == "exp3div4" and self.field.p % 4 != 3:
            return "it needs p = 3 mod 4, and p is 1 mod 4"
        if name in _ROOTS and self._twos > (most := self._twos_within(4)):
            return f"2^{self._twos} divides p - 1, and the limit for a square root is 2^{most}"
        return None

    def __getitem__(self, name: str) -> Contract:
        layout, p = self.field.layout, self.field.p
        contract = Contract.standard(layout, OPERATIONS[name])
        bounds: dict[str, int] = {}
        if name in _PRODUCTS and self.operands * p > layout.element_below:
            bounds = {argument.name: self.operands * p for argument in contract.inputs}
        if name in ("mul_wide", "sqr_wide"):
            bounds["r"] = (self.operands * p) ** 2
        if name in _PLAIN:
            bounds = {"r": 2 * self.terms * p, "a": self.terms * p, "b": self.terms * p}
        if self.signed and name in ("redc", "add_wide", "sub_wide"):
            unit = p * self.field.radix
            wide = -(-((self.operands * p) ** 2) // unit) * unit
            bounds = {a.name: wide for a in contract.operation.arguments if a.kind == "wide"}
        if layout.is_plain and name in ("redc", "add_wide", "sub_wide"):
            names = (a.name for a in contract.operation.arguments if a.kind == "wide")
            bounds = dict.fromkeys(names, self.field.wide_below)
        below = {key: layout.bound_text(bound) for key, bound in bounds.items()}
        offset = self.terms * p if name == "sub_plain" and not self.signed else 0
        return replace(contract, below={**contract.below, **below}, offset=offset)
