"""Decide whether the library can hold a prime, and give its set a name and a layout."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from emulate.errors import BadInput
from emulate.sike.parameters import Shape, parameter_sets, shape_of

from ...algebra.field import LONGEST_STRAIGHT
from ...compiler.isogenies import kernel_options
from ..tree import Tree

WORD_BITS = 64
# The library's check of a public key may compare as little as one element of Fp.
_FEWEST_BITS = 32


@dataclass(frozen=True)
class NewSet:
    shape: Shape
    # It stands where the library's own sets have their bit length, as in sike434.
    label: str

    @property
    def folder(self) -> str:
        return f"src/P{self.label}"

    @property
    def options(self) -> dict[str, Any]:
        return kernel_options(self.shape.p)

    @property
    def advice(self) -> str:
        return (
            f"SIKEp{self.label} has the prime {self.shape}: `make tests_p{self.label}` builds it, "
            f"and `make test{self.label}` runs its KEM test and its known answers."
        )


def _require_room(shape: Shape) -> None:
    bits = shape.p.bit_length()
    if bits < _FEWEST_BITS:
        cause = f"below {_FEWEST_BITS} bits, its check of a public key would refuse good ones"
    elif bits > LONGEST_STRAIGHT:
        cause = f"its kernels are straight-line code, which ends at {LONGEST_STRAIGHT} bits"
    elif shape.twos < 4 or shape.threes < 2:
        cause = "each party's walk needs two steps, so 2^4*3^2 must divide p + 1"
    else:
        return
    raise BadInput(f"PQCrypto-SIDH cannot hold {shape}: {cause}")


def new_sets(tree: Tree, primes: Iterable[int]) -> Iterator[NewSet]:
    """A set's label depends only on those before it, so a later one renames none."""
    published = {each.p.bit_length(): each.p for each in parameter_sets().values()}
    labels = set()
    for p in primes:
        shape = shape_of(p)
        _require_room(shape)
        bits = p.bit_length()
        label = str(bits)
        is_in_tree = tree.original(f"src/P{label}/P{label}.c") is not None
        if is_in_tree or label in labels or published.get(bits, p) != p:
            label = f"{bits}_{shape.twos}"
        labels.add(label)
        yield NewSet(shape, label)
