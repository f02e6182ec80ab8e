"""Price SIDH by the modelled cycles of our kernels, and find its cheapest strategies."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from emulate.isa.cores import CORES
from emulate.sike.parameters import Shape

from .. import profiles
from ..algebra.field import Field
from ..algebra.strategy import Strategy
from .kernels import Compiler
from .plan import make_plan

_PROFILE = str(Path(profiles.__file__).with_name("sidh") / "pqcrypto-sidh-added.toml")
# The cheapest strategy for a thousand steps has about 12 points waiting.
_MOST_WAITING = 16
# Those of the other party's basis, which a public key is made of.
_CARRIED_POINTS = 3


class _Steps(NamedTuple):
    """For each kind of step in Fp2: how many a formula takes, or the cycles of one."""

    products: int
    squares: int
    sums: int


class _Formulas(NamedTuple):
    multiple: _Steps
    codomain: _Steps
    image: _Steps


# The formulas of SIKE's specification, by the degree of the isogeny.
_FORMULAS = {
    4: _Formulas(_Steps(8, 4, 8), _Steps(0, 4, 5), _Steps(6, 2, 6)),
    3: _Formulas(_Steps(7, 5, 10), _Steps(2, 3, 11), _Steps(4, 2, 4)),
}
_LADDER_STEP = _Steps(7, 4, 8)


class Walk(NamedTuple):
    # How many times to multiply the working point, each time that it has been put by.
    strategy: list[int]
    most_waiting: int
    # With no point carried along.
    cycles: int


def kernel_options(p: int) -> dict[str, Any]:
    """They give the kernels that PQCrypto-SIDH takes for a new prime."""
    least_radix = profiles.load_profile(_PROFILE).least_ratio * p
    return {"profile": _PROFILE, "extra_word": Field(p, word_bits=64).radix < least_radix}


class Prices:
    """They are for kernels that no search has touched, so they do not depend on the effort."""

    def __init__(self, compiler: Compiler) -> None:
        """The compiler must have the `kernel_options`."""
        untuned = replace(compiler, options=replace(compiler.options, effort=0))
        kernels = make_plan(untuned.representation, untuned.options).kernels

        def cycles(name: str) -> int:
            listing = untuned.best(kernels[name]).result
            return CORES[untuned.target.cpu].cycles(listing.usages)[0]

        self._each = _Steps(
            cycles("fp2_mul_re") + cycles("fp2_mul_im"),
            cycles("fp2_sqr_re") + cycles("fp2_sqr_im"),
            2 * cycles("add_plain"),
        )

    def _of(self, steps: _Steps) -> int:
        return sum(count * cycles for count, cycles in zip(steps, self._each, strict=True))

    def of_steps(self, degree: int) -> list[int]:
        """A multiple by the degree, a codomain and an image."""
        return list(map(self._of, _FORMULAS[degree]))

    def walk(self, degree: int, length: int) -> Walk:
        multiple, codomain, image = self.of_steps(degree)
        isogeny = [codomain + waiting * image for waiting in range(_MOST_WAITING + 1)]
        strategy: list[int] = []
        most_waiting = 0
        cycles = 0
        for move, waiting in Strategy(length, multiple, 0, isogeny).moves(length, 0):
            if move == "push":
                strategy.append(0)
            elif move == "multiply":
                strategy[-1] += 1
                cycles += multiple
            else:
                most_waiting = max(most_waiting, waiting)
                cycles += isogeny[waiting]
        return Walk(strategy, most_waiting, cycles)

    def exchange(self, shape: Shape) -> int:
        """The ladders and the chains of both parties' two rounds."""
        ladder_bits = (shape.p + 1).bit_length() - 1
        cycles = 2 * ladder_bits * self._of(_LADDER_STEP)
        for degree, length in ((4, shape.twos // 2), (3, shape.threes)):
            cycles += 2 * self.walk(degree, length).cycles
            cycles += _CARRIED_POINTS * length * self._of(_FORMULAS[degree].image)
        # An odd power of two takes a run of doublings and a 2-isogeny first.
        return cycles + shape.twos % 2 * shape.twos * self._of(_FORMULAS[4].multiple)
