"""Primes 2^a * 3^b - 1 whose two powers are of about one size, and what SIDH costs with each."""

from collections.abc import Iterator
from itertools import count, islice

import gmpy2

from emulate.errors import BadInput
from emulate.sike.parameters import Shape

from ..algebra.field import LONGEST_STRAIGHT
from ..compiler.isogenies import Prices, kernel_options
from ..compiler.kernels import compiler_for
from ..reports.tables import Row
from ..spec.options import Options


def _of_length(bits: int, imbalance: int) -> Iterator[Shape]:
    for threes in count(2):
        three_bits = (3**threes).bit_length()
        twos = bits - three_bits
        if twos < 4:
            return
        shape = Shape(twos, threes)
        if abs(twos - three_bits) <= imbalance and gmpy2.is_prime(shape.p):
            yield shape


def nearest(bits: int, imbalance: int, wanted: int) -> list[Shape]:
    lengths = sorted(range(LONGEST_STRAIGHT + 1), key=lambda each: abs(each - bits))
    return list(islice((x for each in lengths for x in _of_length(each, imbalance)), wanted))


def _row(shape: Shape, target: str) -> tuple[int, Row]:
    try:
        compiler = compiler_for(shape.p, Options(target, "f", **kernel_options(shape.p)))
    except BadInput:
        raise BadInput(f"the prices are for whole words, and {target} keeps limbs") from None
    cycles = Prices(compiler).exchange(shape)
    return cycles, {
        "prime": str(shape),
        "bits": shape.p.bit_length(),
        "shorter_secret_bits": min(shape.twos, (3**shape.threes).bit_length() - 1),
        "words": compiler.representation.field.words,
        "modelled_cycles": cycles,
    }


def cheapest_first(shapes: list[Shape], target: str) -> list[Row]:
    priced = sorted((_row(each, target) for each in shapes), key=lambda each: each[0])
    return [row for _, row in priced]
