"""What each operation means.

A meaning is ordinary arithmetic on named values, so the tests evaluate it on integers and the
prover on polynomials. Nothing outside this folder says what a kernel must compute.
"""

from dataclasses import replace
from typing import Any

from . import roots
from .arrays import ON_ARRAYS
from .rings import Ring
from .roots import montgomery_power
from .rounds import Outcome, Rounds, repeated
from .signatures import (
    COUNT,
    Argument,
    IsOdd,
    IsReduced,
    IsZero,
    Kind,
    Operation,
    Values,
)
from .towers import quadratic


def _squared_often(f: Ring, v: Values) -> Values:
    def step(lap: Any, carried: Any, entries: Any) -> Outcome:
        a = f.factor(carried[0])
        return [f.residue(a * a)], []

    first = f.residue(v["a"] * f.radix_inverse)
    [last], _ = repeated(v, Rounds((), v["n"], step, [first], [0]))
    return {"r": last * f.radix}


def _is_square(f: Ring, v: Values) -> IsZero:
    return roots.euler_test(f, v["a"])


def _plain_fp2_product(f: Ring, a0: Any, a1: Any, b0: Any, b1: Any) -> Values:
    real, imaginary = quadratic(f.p, f.nonresidue).product((a0, a1), (b0, b1))
    return {"r0": real, "r1": imaginary}


def _fp2_product(f: Ring, a0: Any, a1: Any, b0: Any, b1: Any) -> Values:
    return {part: x * f.radix_inverse for part, x in _plain_fp2_product(f, a0, a1, b0, b1).items()}


def _fp2_sum_of_products(f: Ring, v: Values) -> Values:
    one, other = (_fp2_product(f, *(v[x + i] for x in pair for i in "01")) for pair in ("ab", "cd"))
    return {part: one[part] + other[part] for part in one}


def _fp2_inverse(f: Ring, v: Values) -> Values:
    plain = (v["a0"] * f.radix_inverse, v["a1"] * f.radix_inverse)
    real, imaginary = quadratic(f.p, f.nonresidue).inverse(plain, lambda x: f.power(x, f.p - 2))
    return {"r0": real * f.radix, "r1": imaginary * f.radix}


def _swap(f: Ring, v: Values) -> Values:
    bit = f.low_bit(v["c"])
    return {"a": f.select(bit, v["b"], v["a"]), "b": f.select(bit, v["a"], v["b"])}


def _nonzero(f: Ring, v: Values) -> Values:
    return {"r": f.select(v["flag"], f.radix % f.p, v["a"])}


def _nonzero_and_copy(f: Ring, v: Values) -> Values:
    return {**_nonzero(f, v), "s": f.select(v["flag"], 0, v["b"])}


def _borrows(f: Ring, v: Values) -> IsReduced:
    """A number is negative exactly when, with p added, it is below p."""
    return IsReduced(v["r"] - v["a"] - v["b"] + f.p)


def _result(kind: Kind = "element", below: str = "element_below") -> Argument:
    return Argument("r", kind, read=False, written=True, below=below)


def _inputs(names: str, kind: Kind = "element", below: str = "element_below") -> list[Argument]:
    return [Argument(name, kind, below=below) for name in names]


def _two_results(kind: Kind) -> tuple[Argument, ...]:
    return _result(kind), Argument("s", kind, read=False, written=True), *_inputs("ab", kind)


def _updated(name: str, kind: Kind = "element") -> Argument:
    return Argument(name, kind, written=True, below="any")


def _from_wide_bytes(f: Ring, v: Values) -> Values:
    return {"r": (v["a0"] + v["a1"] * 256 ** ((f.p.bit_length() + 7) // 8)) * f.radix}


_UNARY = (_result(), *_inputs("a"))
_BINARY = (_result(), *_inputs("ab"))
_WIDE_BINARY = (_result("wide", "pR"), *_inputs("ab", "wide", "pR"))
_PLAIN_BINARY = (_result(below="any"), *_inputs("ab"))
_FP2_UNARY = (_result("fp2"), *_inputs("a", "fp2"))
_FP2_BINARY = (_result("fp2"), *_inputs("ab", "fp2"))
_HALF_BINARY = (_result(), *_inputs("ab", "fp2"))
_DIGITS = [Argument(name, "word", below="any", native=True) for name in "ab"]
_CONDITION = Argument("c", "word", below="any", is_condition=True)
_FACTOR = Argument("k", "word", below="any", native=True)
_WIDE_PAIR = replace(_result("wide", "pR"), is_doubled=True)
_BYTES = Argument("a", "bytes", below="any")

# fmt: off
_CATALOG = (
    Operation("mul", "r = a * b / R mod p", _BINARY,
              lambda f, v: {"r": v["a"] * v["b"] * f.radix_inverse}),
    Operation("sqr", "r = a^2 / R mod p", _UNARY,
              lambda f, v: {"r": v["a"] * v["a"] * f.radix_inverse}),
    Operation("mul_wide", "r = a * b", (_result("wide", "any"), *_inputs("ab")),
              lambda f, v: {"r": v["a"] * v["b"]}, exact=True),
    Operation("sqr_wide", "r = a^2", (_result("wide", "any"), *_inputs("a")),
              lambda f, v: {"r": v["a"] * v["a"]}, exact=True),
    Operation("redc", "r = a / R mod p", (_result(), *_inputs("a", "wide", "pR")),
              lambda f, v: {"r": v["a"] * f.radix_inverse}),
    Operation("add", "r = a + b mod p", _BINARY, lambda f, v: {"r": v["a"] + v["b"]}),
    Operation("sub", "r = a - b mod p", _BINARY, lambda f, v: {"r": v["a"] - v["b"]}),
    Operation("neg", "r = -a mod p", _UNARY, lambda f, v: {"r": -v["a"]}),
    Operation("half", "r = a / 2 mod p", _UNARY, lambda f, v: {"r": v["a"] * ((f.p + 1) // 2)}),
    Operation("mul_small", "r = a * k mod p", (*_UNARY, Argument("k", "word", below="any")),
              lambda f, v: {"r": v["a"] * v["k"]}),
    Operation("reduce", "r = a mod p", (_result(below="p"), *_inputs("a", below="any")),
              lambda f, v: {"r": v["a"]}),
    Operation("to_mont", "r = a * R mod p", _UNARY, lambda f, v: {"r": v["a"] * f.radix}),
    Operation("from_mont", "r = a / R mod p", (_result(below="p"), *_inputs("a")),
              lambda f, v: {"r": v["a"] * f.radix_inverse}),
    Operation("from_bytes", "r = a * R mod p and true if a < p, else r = 0 mod p and false",
              (_result(), _BYTES), lambda f, v: {"r": v["flag"] * v["a"] * f.radix},
              flag=lambda f, v: IsReduced(v["a"])),
    Operation("to_bytes", "r = a / R mod p", (_result("bytes", "p"), *_inputs("a")),
              lambda f, v: {"r": v["a"] * f.radix_inverse}),
    Operation("unpack", "r = a and true if a < p, else r = 0 and false",
              (_result(below="p"), _BYTES), lambda f, v: {"r": v["flag"] * v["a"]},
              exact=True, flag=lambda f, v: IsReduced(v["a"])),
    Operation("pack", "r = a mod p", (_result("bytes", "p"), *_inputs("a", below="p")),
              lambda f, v: {"r": v["a"]}),
    Operation("from_words", "r = a mod p", (_result(), *_inputs("a", "words", "any")),
              lambda f, v: {"r": v["a"]}),
    Operation("to_words", "r = a mod p", (_result("words", "p"), *_inputs("a", below="any")),
              lambda f, v: {"r": v["a"]}),
    Operation("is_zero", "true if a = 0 mod p", tuple(_inputs("a")), lambda f, v: {},
              flag=lambda f, v: IsZero(v["a"])),
    Operation("is_equal", "true if a = b mod p", tuple(_inputs("ab")), lambda f, v: {},
              flag=lambda f, v: IsZero(v["a"] - v["b"])),
    Operation("copy", "r = a", (_result(below="any"), *_inputs("a", below="any")),
              lambda f, v: {"r": v["a"]}, exact=True, moves=True),
    Operation("cmov", "r = a if bit 0 of c is set",
              (_updated("r"), *_inputs("a", below="any"), _CONDITION),
              lambda f, v: {"r": f.select(f.low_bit(v["c"]), v["a"], v["r"])},
              exact=True, moves=True),
    Operation("cswap", "a and b trade places if bit 0 of c is set",
              (_updated("a"), _updated("b"), _CONDITION), _swap, exact=True, moves=True),
    Operation("inv", "r = R^2 / a mod p, or 0 for a = 0 mod p", _UNARY,
              lambda f, v: {"r": montgomery_power(f, v["a"], f.p - 2)}),
    Operation("sqrt", "r^2 / R = a mod p and true if a is a square, else false", _UNARY,
              lambda f, v: {}, flag=_is_square, root=True),
    Operation("is_square", "true if a is a square mod p, 0 included", tuple(_inputs("a")),
              lambda f, v: {}, flag=_is_square),
    Operation("exp3div4", "r = (a / R)^((p - 3) / 4) * R mod p", _UNARY,
              lambda f, v: {"r": montgomery_power(f, v["a"], (f.p - 3) // 4)}),
    Operation("add_plain", "r = a + b", _PLAIN_BINARY,
              lambda f, v: {"r": v["a"] + v["b"]}, exact=True),
    Operation("sub_plain", "r = a - b + offset", _PLAIN_BINARY,
              lambda f, v: {"r": v["a"] - v["b"] + v["offset"]}, exact=True),
    Operation("add_wrapped", "r = a + b mod the bound on r", _BINARY,
              lambda f, v: {"r": v["a"] + v["b"]}, wraps=True),
    Operation("sub_wrapped", "r = a - b mod the bound on r", _BINARY,
              lambda f, v: {"r": v["a"] - v["b"]}, wraps=True),
    Operation("neg_wrapped", "r = -a mod the bound on r", _UNARY,
              lambda f, v: {"r": -v["a"]}, wraps=True),
    Operation("add_wide", "r = a + b mod p", _WIDE_BINARY, lambda f, v: {"r": v["a"] + v["b"]}),
    Operation("sub_wide", "r = a - b mod p", _WIDE_BINARY, lambda f, v: {"r": v["a"] - v["b"]}),
    Operation("sub_both_wide", "r = r - a - b and false, or if that is negative, plus R^2 and true",
              (_updated("r", "wide"), *_inputs("ab", "wide", "pR")),
              lambda f, v: {"r": v["r"] - v["a"] - v["b"] + v["flag"] * f.radix**2},
              exact=True, flag=_borrows),
    Operation("sum_of_products", "r = (a * b + c * d) / R mod p", (_result(), *_inputs("abcd")),
              lambda f, v: {"r": (v["a"] * v["b"] + v["c"] * v["d"]) * f.radix_inverse}),
    Operation("fp2_add", "r = a + b in Fp2", _FP2_BINARY,
              lambda f, v: {"r0": v["a0"] + v["b0"], "r1": v["a1"] + v["b1"]}),
    Operation("fp2_sub", "r = a - b in Fp2", _FP2_BINARY,
              lambda f, v: {"r0": v["a0"] - v["b0"], "r1": v["a1"] - v["b1"]}),
    Operation("fp2_neg", "r = -a in Fp2", _FP2_UNARY,
              lambda f, v: {"r0": -v["a0"], "r1": -v["a1"]}),
    Operation("fp2_conj", "r = a0 - a1 * i in Fp2", _FP2_UNARY,
              lambda f, v: {"r0": v["a0"], "r1": -v["a1"]}),
    Operation("fp2_mul", "r = a * b / R in Fp2", _FP2_BINARY,
              lambda f, v: _fp2_product(f, v["a0"], v["a1"], v["b0"], v["b1"])),
    Operation("fp2_sqr", "r = a^2 / R in Fp2", _FP2_UNARY,
              lambda f, v: _fp2_product(f, v["a0"], v["a1"], v["a0"], v["a1"])),
    Operation("fp2_sum_of_products", "r = (a * b + c * d) / R in Fp2",
              (_result("fp2"), *_inputs("abcd", "fp2")), _fp2_sum_of_products),
    Operation("add_sub", "r = a + b and s = a - b mod p", _two_results("element"),
              lambda f, v: {"r": v["a"] + v["b"], "s": v["a"] - v["b"]}),
    Operation("fp2_add_sub", "r = a + b and s = a - b in Fp2", _two_results("fp2"),
              lambda f, v: {"r0": v["a0"] + v["b0"], "r1": v["a1"] + v["b1"],
                            "s0": v["a0"] - v["b0"], "s1": v["a1"] - v["b1"]}),
    Operation("fp2_mul_re", "r = the real part of a * b / R", _HALF_BINARY,
              lambda f, v: {"r": _fp2_product(f, v["a0"], v["a1"], v["b0"], v["b1"])["r0"]}),
    Operation("fp2_mul_im", "r = the imaginary part of a * b / R", _HALF_BINARY,
              lambda f, v: {"r": _fp2_product(f, v["a0"], v["a1"], v["b0"], v["b1"])["r1"]},
              overlays_half=True),
    Operation("fp2_sqr_re", "r = the real part of a^2 / R", _HALF_BINARY[:2],
              lambda f, v: {"r": _fp2_product(f, v["a0"], v["a1"], v["a0"], v["a1"])["r0"]}),
    Operation("fp2_sqr_im", "r = the imaginary part of a^2 / R", _HALF_BINARY[:2],
              lambda f, v: {"r": _fp2_product(f, v["a0"], v["a1"], v["a0"], v["a1"])["r1"]},
              overlays_half=True),
    Operation("mul_words", "r = a * b", (_result("double", "any"), *_DIGITS),
              lambda f, v: {"r": v["a"] * v["b"]}, exact=True),
    Operation("fp2_inv", "r = R^2 / a in Fp2, or 0 for a = 0", _FP2_UNARY, _fp2_inverse),
    Operation("fp2_is_square", "true if a is a square in Fp2, 0 included", _FP2_UNARY[1:],
              lambda f, v: {}, flag=roots.fp2_is_square),
    Operation("fp2_sqrt", "r^2 / R = a in Fp2 and true if a is a square, else false", _FP2_UNARY,
              roots.fp2_root, flag=roots.fp2_is_square, relations=roots.fp2_root_relations),
    Operation("sqrt_ratio",
              "r^2 / R = a * R / b mod p and true if that is a square, else i^2 times it and false",
              _BINARY, roots.ratio_root, flag=roots.ratio_is_square,
              relations=roots.ratio_root_relations),
    ON_ARRAYS["batch_inv"],
    Operation("nonzero", "r = a and false, or r = R mod p and true if a = 0 mod p", _UNARY,
              _nonzero, flag=lambda f, v: IsZero(v["a"])),
    Operation("nonzero_and_copy", "as nonzero, and s = b, or s = 0 if a = 0 mod p",
              _two_results("element"), _nonzero_and_copy, flag=lambda f, v: IsZero(v["a"])),
    Operation("sgn0", "the low bit of a / R mod p", tuple(_inputs("a")), lambda f, v: {},
              flag=lambda f, v: IsOdd(f.canonical(v["a"] * f.radix_inverse)), true_is=1),
    Operation("from_bytes_be", "as from_bytes, with the most significant byte first",
              (_result(), _BYTES), lambda f, v: {"r": v["flag"] * f.reversed(v["a"]) * f.radix},
              flag=lambda f, v: IsReduced(f.reversed(v["a"])), needs_bytes=True),
    Operation("to_bytes_be", "as to_bytes, with the most significant byte first",
              (_result("bytes", "any"), *_inputs("a")),
              lambda f, v: {"r": f.reversed(f.canonical(v["a"] * f.radix_inverse))}, exact=True),
    Operation("from_bytes_wide", "r = a * R mod p", (_result(), replace(_BYTES, is_doubled=True)),
              _from_wide_bytes),
    Operation("unpack_any", "r = a mod p", (_result(), _BYTES), lambda f, v: {"r": v["a"]}),
    Operation("reverse_bytes", "r = a with its bytes in the other order",
              (_result("bytes", "any"), _BYTES), lambda f, v: {"r": f.reversed(v["a"])},
              exact=True, needs_bytes=True),
    Operation("is_odd", "the low bit of a", (_BYTES,), lambda f, v: {},
              flag=lambda f, v: IsOdd(v["a"]), true_is=1, needs_bytes=True),
)
# Hand-written code has these too. The generator makes none of them.
_HAND_WRITTEN = (
    Operation("mul_mod", "r = a * b mod p", _BINARY, lambda f, v: {"r": v["a"] * v["b"]}),
    Operation("sqr_mod", "r = a^2 mod p", _UNARY, lambda f, v: {"r": v["a"] * v["a"]}),
    Operation("sqr_n", "r = (a / R)^(2^n) * R mod p", (*_UNARY, COUNT), _squared_often),
    Operation("reduce_wide", "r = a mod p", (_result(), *_inputs("a", "wide", "any")),
              lambda f, v: {"r": v["a"]}),
    Operation("double", "r = 2 * a mod p", _UNARY, lambda f, v: {"r": 2 * v["a"]}),
    Operation("triple", "r = 3 * a mod p", _UNARY, lambda f, v: {"r": 3 * v["a"]}),
    Operation("mul_word", "r = a * k mod p", (*_UNARY, _FACTOR),
              lambda f, v: {"r": v["a"] * v["k"]}),
    Operation("add_wide_plain", "r = a + b", (_result("wide", "any"), *_inputs("ab", "wide", "pR")),
              lambda f, v: {"r": v["a"] + v["b"]}, exact=True),
    Operation("fp2_mul_wide", "r = a * b in Fp2", (_WIDE_PAIR, *_inputs("ab", "fp2")),
              lambda f, v: _plain_fp2_product(f, v["a0"], v["a1"], v["b0"], v["b1"])),
    Operation("fp2_sqr_wide", "r = a^2 in Fp2", (_WIDE_PAIR, *_inputs("a", "fp2")),
              lambda f, v: _plain_fp2_product(f, v["a0"], v["a1"], v["a0"], v["a1"])),
    Operation("mul_word_wrapped", "r = a * k mod the bound on r", (*_UNARY, _FACTOR),
              lambda f, v: {"r": v["a"] * v["k"]}, wraps=True),
    Operation("from_word", "r = k", (_result(below="any"), Argument("k", "word", below="any")),
              lambda f, v: {"r": v["k"]}, exact=True),
    Operation("select", "r = a if bit 0 of c is set, and else b",
              (_result(below="any"), *_inputs("ab", below="any"), _CONDITION),
              lambda f, v: {"r": f.select(f.low_bit(v["c"]), v["a"], v["b"])},
              exact=True, moves=True),
    Operation("unpack_any_be", "as unpack_any, with the most significant byte first",
              (_result(), _BYTES), lambda f, v: {"r": f.reversed(v["a"])}, needs_bytes=True),
    Operation("is_odd_number", "true if a is odd as it stands", tuple(_inputs("a")),
              lambda f, v: {}, flag=lambda f, v: IsOdd(v["a"])),
    Operation("is_even_number", "true if a is even as it stands", tuple(_inputs("a")),
              lambda f, v: {}, flag=lambda f, v: IsOdd(v["a"] + 1)),
    Operation("is_one", "true if a = R mod p", tuple(_inputs("a")), lambda f, v: {},
              flag=lambda f, v: IsZero(v["a"] - f.radix % f.p)),
    Operation("is_reduced", "true if a < p", tuple(_inputs("a", below="any")), lambda f, v: {},
              flag=lambda f, v: IsReduced(v["a"])),
    Operation("is_high", "true if a > p / 2", tuple(_inputs("a", below="p")),
              lambda f, v: {}, flag=lambda f, v: IsReduced(f.p + f.p // 2 - v["a"])),
)
# fmt: on

OPERATIONS = {operation.name: operation for operation in _CATALOG} | ON_ARRAYS
CHECKABLE = OPERATIONS | {operation.name: operation for operation in _HAND_WRITTEN}
