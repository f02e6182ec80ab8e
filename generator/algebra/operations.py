"""How each straight-line kernel is computed. What it must compute is in `emulate.model`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..tuning.choices import FP2_METHOD
from . import fp2
from .evaluation import Evaluation
from .expressions import Expression, halve, operands, reduce

Recipe = Callable[[Evaluation[Any]], None]
# From a method's name and the nonresidue, the two parts of a result.
Method = Callable[[str, int], fp2.Pair]
a, b, c, d, k, r = operands("a b c d k r")
a0, a1, b0, b1 = operands("a0 a1 b0 b1")
_AB = (a0, a1), (b0, b1)
_CD = operands("c0 c1"), operands("d0 d1")


def _gives(**results: Expression) -> Recipe:
    return lambda run: run.store(results)


def _in_fp2(run: Evaluation[Any], methods: Sequence[str], by: Method) -> None:
    method = run.choose(FP2_METHOD, methods) if len(methods) > 1 else methods[0]
    store = run.store_side_by_side if method == fp2.SIDE_BY_SIDE else run.store
    store(dict(zip(("r0", "r1"), by(method, run.arithmetic.layout.nonresidue), strict=True)))


def _fp2_products(pairs: Sequence[tuple[fp2.Pair, fp2.Pair]], run: Evaluation[Any]) -> None:
    _in_fp2(run, run.arithmetic.fp2_products, partial(fp2.sum_of_products, pairs))


def _fp2_square(run: Evaluation[Any]) -> None:
    _in_fp2(run, run.arithmetic.fp2_squares, partial(fp2.square, (a0, a1)))


def _add_and_subtract(suffixes: Sequence[str], run: Evaluation[Any]) -> None:
    for i in suffixes:
        both = run.arithmetic.add_and_subtract(*(run[x] for x in operands(f"a{i} b{i}")))
        for name, value in zip((f"r{i}", f"s{i}"), both, strict=True):
            run.arithmetic.store(run.parts[name], value)


def _subtract_both(run: Evaluation[Any]) -> None:
    difference = run.arithmetic.subtract_and_return_borrow(run[r], run[a + b])
    run.arithmetic.store(run.parts["r"], difference)


def _is_zero(x: Expression, run: Evaluation[Any]) -> None:
    run.arithmetic.return_whether_zero(run.value(x, run.parts["a"]))


def _nonzero(copied: Sequence[Expression], run: Evaluation[Any]) -> None:
    results = run.arithmetic.one_for_zero(run[a], [run[each] for each in copied])
    for name, value in zip("rs", results, strict=False):
        run.arithmetic.store(run.parts[name], value)


def _unpack(run: Evaluation[Any]) -> None:
    run.arithmetic.store(run.parts["r"], run.arithmetic.keep_and_return_whether_reduced(run[a]))


def _move_if(target: str, source: str, swaps: bool, run: Evaluation[Any]) -> None:
    run.arithmetic.move_if(run.parts["c"], run.parts[target], run.parts[source], swaps)


def _one_part(index: int, of: Callable[[int], fp2.Pair]) -> Recipe:
    return lambda run: run.store({"r": of(run.arithmetic.layout.nonresidue)[index]})


_PRODUCT = partial(fp2.sum_of_products, [_AB], "sums of products")
_SQUARE = partial(fp2.square, (a0, a1), "difference of squares")
# Operations that share a formula differ in the ranges and the widths that their contracts give.
STRAIGHT_LINE: dict[str, Recipe] = {
    "mul": _gives(r=reduce(a * b)),
    "sqr": _gives(r=reduce(a * a)),
    "sum_of_products": _gives(r=reduce(a * b + c * d)),
    **dict.fromkeys(("redc", "from_mont"), _gives(r=reduce(a))),
    **dict.fromkeys(("mul_wide", "mul_words"), _gives(r=a * b)),
    "sqr_wide": _gives(r=a * a),
    "mul_small": _gives(r=a * k),
    **dict.fromkeys(("add", "add_plain", "add_wide", "add_wrapped"), _gives(r=a + b)),
    **dict.fromkeys(("sub", "sub_plain", "sub_wide", "sub_wrapped"), _gives(r=a - b)),
    **dict.fromkeys(("neg", "neg_wrapped"), _gives(r=-a)),
    "half": _gives(r=halve(a)),
    **dict.fromkeys(
        ("copy", "reduce", "pack", "unpack_any", "to_words", "from_words"), _gives(r=a)
    ),
    "add_sub": partial(_add_and_subtract, [""]),
    "sub_both_wide": _subtract_both,
    "is_zero": partial(_is_zero, a),
    "is_equal": partial(_is_zero, a - b),
    "nonzero": partial(_nonzero, []),
    "nonzero_and_copy": partial(_nonzero, [b]),
    "unpack": _unpack,
    "reverse_bytes": lambda run: run.arithmetic.reverse_bytes(run.parts["r"], run.parts["a"]),
    "is_odd": lambda run: run.arithmetic.return_low_bit(run[a]),
    "cmov": partial(_move_if, "r", "a", False),
    "cswap": partial(_move_if, "a", "b", True),
    "fp2_add": _gives(r0=a0 + b0, r1=a1 + b1),
    "fp2_sub": _gives(r0=a0 - b0, r1=a1 - b1),
    "fp2_neg": _gives(r0=-a0, r1=-a1),
    "fp2_conj": _gives(r0=a0, r1=-a1),
    "fp2_add_sub": partial(_add_and_subtract, "01"),
    "fp2_mul": partial(_fp2_products, [_AB]),
    "fp2_sum_of_products": partial(_fp2_products, [_AB, _CD]),
    "fp2_sqr": _fp2_square,
    "fp2_mul_re": _one_part(0, _PRODUCT),
    "fp2_mul_im": _one_part(1, _PRODUCT),
    "fp2_sqr_re": _one_part(0, _SQUARE),
    "fp2_sqr_im": _one_part(1, _SQUARE),
}
