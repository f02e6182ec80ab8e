"""The sizes, constants and strategies of a new set, under the library's names for them."""

from emulate.sike.parameters import Parameters

from ...algebra.field import Field, split_words, words_needed
from ...compiler.isogenies import Prices
from .new_sets import WORD_BITS


def _mask(bits: int) -> str:
    """For the last byte of a secret."""
    return f"0x{0xFF >> -bits % 8:02X}"


class Numbers:
    def __init__(self, parameters: Parameters, field: Field, prices: Prices) -> None:
        self.parameters = parameters
        self._radix = field.radix
        self._words = field.words * field.word_bits // WORD_BITS
        self._orders = {"Alice": 2**parameters.twos, "Bob": 3**parameters.threes}
        self._order_words = words_needed(max(self._orders.values()), WORD_BITS)
        self._walks = {
            "Alice": prices.walk(4, parameters.twos // 2),
            "Bob": prices.walk(3, parameters.threes),
        }

    @property
    def strategies(self) -> dict[str, list[int]]:
        return {party: walk.strategy for party, walk in self._walks.items()}

    @property
    def internal_macros(self) -> dict[str, object]:
        parameters = self.parameters
        return {
            "NWORDS_FIELD": "(MAXBITS_FIELD / RADIX)",
            f"p{parameters.p.bit_length()}_ZERO_WORDS": "(OALICE_BITS / RADIX)",
            "NBITS_FIELD": parameters.p.bit_length(),
            "MAXBITS_FIELD": self._words * WORD_BITS,
            "NWORDS64_FIELD": self._words,
            "NBITS_ORDER": self._order_words * WORD_BITS,
            "OALICE_BITS": parameters.twos,
            "OBOB_BITS": parameters.secret_bits + 1,
            "OBOB_EXPON": parameters.threes,
            "MASK_ALICE": _mask(parameters.twos),
            "MASK_BOB": _mask(parameters.secret_bits),
            "PARAM_A": parameters.starting_a,
            "MAX_INT_POINTS_ALICE": self._walks["Alice"].most_waiting,
            "MAX_INT_POINTS_BOB": self._walks["Bob"].most_waiting,
            "MAX_Alice": parameters.twos // 2,
            "MAX_Bob": parameters.threes,
            "MSG_BYTES": parameters.message_bytes,
        }

    @property
    def public_macros(self) -> dict[str, object]:
        parameters = self.parameters
        lengths = parameters.lengths
        return {
            "CRYPTO_SECRETKEYBYTES": lengths["sk"],
            "CRYPTO_PUBLICKEYBYTES": lengths["pk"],
            "CRYPTO_BYTES": lengths["ss"],
            "CRYPTO_CIPHERTEXTBYTES": lengths["ct"],
            "SIDH_SECRETKEYBYTES_A": (parameters.twos + 7) // 8,
            "SIDH_SECRETKEYBYTES_B": parameters.secret_bytes,
            "SIDH_PUBLICKEYBYTES": lengths["pk"],
            "SIDH_BYTES": 2 * parameters.element_bytes,
        }

    def _elements(self, *values: int) -> list[int]:
        return [word for each in values for word in split_words(each, WORD_BITS, self._words)]

    def _in_montgomery_form(self, *values: int) -> list[int]:
        return self._elements(*(each * self._radix % self.parameters.p for each in values))

    @property
    def constants(self) -> dict[str, list[int]]:
        """Each as its 64-bit words."""
        p = self.parameters.p
        stem = f"p{p.bit_length()}"
        return {
            stem: self._elements(p),
            **{f"{stem}x{factor}": self._elements(factor * p) for factor in (2, 4, 8)},
            f"{stem}p1": self._elements(p + 1),
            **{
                f"{party}_order": split_words(order, WORD_BITS, self._order_words)
                for party, order in self._orders.items()
            },
            "A_gen": self._in_montgomery_form(*self.parameters.two_basis),
            "B_gen": self._in_montgomery_form(*self.parameters.three_basis),
            "Montgomery_R2": self._in_montgomery_form(self._radix),
            "Montgomery_one": self._in_montgomery_form(1),
        }
