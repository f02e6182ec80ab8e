"""What the square roots of a ratio and in Fp2 mean.

The tests check that a result is a root. The proof checks that the code follows the library's
program for it, in which `sqrt` in Fp stands for whichever root the kernel of that name gives.
"""

from collections.abc import Sequence
from typing import Any

from .programs.evaluation import Evaluator, square_test
from .programs.graph import Function
from .programs.kernels import kernel_function, root_in_fp
from .rings import PlainModulus, Ring
from .signatures import IsZero, Values
from .towers import quadratic


def montgomery_power(f: Ring, value: Any, exponent: int) -> Any:
    return f.power(value * f.radix_inverse, exponent) * f.radix


def euler_test(f: Ring, value: Any) -> IsZero:
    return IsZero(square_test(f, value * f.radix_inverse))


class _WithAnyRoot(Evaluator):
    def call(self, function: Function, arguments: Sequence[Any]) -> list[Any]:
        f = self.ring
        if function.key != root_in_fp(PlainModulus(f.p, f.nonresidue)).key:
            return super().call(function, arguments)
        [(square,)] = arguments
        return [(f.root(square * f.radix) * f.radix_inverse,)]


def _by_the_library(f: Ring, name: str, *operands: Sequence[Any]) -> list[Any]:
    function = kernel_function(name, PlainModulus(f.p, f.nonresidue))
    plain = [tuple(part * f.radix_inverse for part in each) for each in operands]
    return [part * f.radix for part in _WithAnyRoot(f).call(function, plain)[0]]


def ratio_is_square(f: Ring, v: Values) -> IsZero:
    return euler_test(f, v["a"] * v["b"] * f.radix_inverse)


def ratio_root(f: Ring, v: Values) -> Values:
    return {"r": _by_the_library(f, "sqrt_ratio", [v["a"]], [v["b"]])[0]}


def ratio_root_relations(f: Ring, v: Values) -> list[Any]:
    ratio = v["a"] * f.power(v["b"], f.p - 2) * (1 if v["flag"] else f.nonresidue)
    return [v["r"] ** 2 * f.radix_inverse**2 - ratio]


def fp2_is_square(f: Ring, v: Values) -> IsZero:
    fp2 = quadratic(f.p, f.nonresidue)
    a = (v["a0"], v["a1"])
    return euler_test(f, fp2.norm(a, fp2.conjugate(a))[0] * f.radix_inverse)


def fp2_root(f: Ring, v: Values) -> Values:
    real, imaginary = _by_the_library(f, "fp2_sqrt", [v["a0"], v["a1"]])
    return {"r0": real, "r1": imaginary}


def fp2_root_relations(f: Ring, v: Values) -> list[Any]:
    root = v["r0"], v["r1"]
    square = quadratic(f.p, f.nonresidue).product(root, root)
    return [
        (x - v[part] * f.radix) * v["flag"] for x, part in zip(square, ("a0", "a1"), strict=True)
    ]
