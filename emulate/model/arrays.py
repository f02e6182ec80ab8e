"""What the operations on arrays of elements mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .rings import Ring
from .rounds import Outcome, Rounds, repeated
from .signatures import COUNT, Argument, Operation, Values, stream_as_results, stream_in

# An array's length in the tests that count, and in benchmarks.
USUAL_COUNT = 16


def _streams(f: Ring, v: Values, names: str) -> list[Any]:
    return [stream_in(f, v, name, v["n"], 1) for name in names]


def _entry_by_entry(
    results: str, names: str, rule: Callable[..., Sequence[Any]], f: Ring, v: Values
) -> Values:
    def step(lap: Any, carried: Any, entries: Any) -> Outcome:
        return [], [(f.residue(each),) for each in rule(*(x for (x,) in entries))]

    rounds = Rounds((), v["n"], step, streams=_streams(f, v, names), streams_made=len(results))
    made = zip(results, repeated(v, rounds)[1], strict=True)
    return {part: x for name, own in made for part, x in stream_as_results(f, name, own).items()}


def _scaled(f: Ring, v: Values) -> Values:
    k = f.residue(v["k"] * f.radix_inverse)
    return _entry_by_entry("r", "a", lambda a: [a * k], f, v)


def _dot(f: Ring, v: Values) -> Values:
    def step(lap: Any, carried: Any, entries: Any) -> Outcome:
        (a,), (b,) = entries
        return [f.residue(carried[0] + a * b)], []

    [total], _ = repeated(v, Rounds((), v["n"], step, [0], [0], _streams(f, v, "ab")))
    return {"r": total * f.radix}


def _inverse(f: Ring, a: Any) -> Any:
    return f.select(f.is_zero(a), 0, f.power(f.nonzero(a), f.p - 2))


def _inverses(f: Ring, v: Values) -> Values:
    return _entry_by_entry("r", "a", lambda a: [_inverse(f, a)], f, v)


def _inverses_by_products(chains: int, f: Ring, v: Values) -> Values:
    """Montgomery's trick. The entries go in turn to so many running products."""

    def times(x: Any, a: Any) -> Any:
        return f.residue(f.residue(x) * f.select(f.is_zero(a), 1, a))

    def up(lap: Any, carried: Any, entries: Any) -> Outcome:
        [product, *others], [(a,)] = carried, entries
        return [*others, times(product, a)], [(f.select(f.is_zero(a), 0, product),)]

    def down(lap: Any, carried: Any, entries: Any) -> Outcome:
        [*others, inverse], [(a,), (before,)] = carried, entries
        return [times(inverse, a), *others], [(f.residue(f.residue(before) * inverse),)]

    [given], sizes = _streams(f, v, "a"), [0] * chains
    products, [waiting] = repeated(v, Rounds("up", v["n"], up, [1] * chains, sizes, [given], 1))
    first = [_inverse(f, f.residue(x)) if chains > 1 else f.power(x, f.p - 2) for x in products]
    back = Rounds("down", v["n"], down, first, sizes, [given, waiting], 1, is_reversed=True)
    return stream_as_results(f, "r", repeated(v, back)[1][0])


def _arrays(names: str) -> list[Argument]:
    return [Argument(name, "element", width=1, length="n") for name in names]


_RESULT = Argument("r", "element", read=False, written=True)
_RESULTS = replace(_RESULT, width=1, length="n")
_BINARY = (_RESULTS, *_arrays("ab"), COUNT)
_UNARY = (_RESULTS, *_arrays("a"), COUNT)
_UPDATED = [replace(each, written=True) for each in _arrays("ab")]
_BY_PRODUCTS = tuple(partial(_inverses_by_products, chains) for chains in (1, 8))
_EACH = "mod p, for each i below n"
_INVERSE = f"r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 {_EACH}"

# fmt: off
_CATALOG = (
    Operation("batch_inv", _INVERSE, _UNARY, _inverses, restated=_BY_PRODUCTS),
    Operation("vec_inv", _INVERSE, _UNARY, _inverses, restated=_BY_PRODUCTS, is_apart=True),
    Operation("vec_mul", f"r[i] = a[i] * b[i] / R {_EACH}", _BINARY,
              partial(_entry_by_entry, "r", "ab", lambda a, b: [a * b])),
    Operation("vec_add", f"r[i] = a[i] + b[i] {_EACH}", _BINARY,
              partial(_entry_by_entry, "r", "ab", lambda a, b: [a + b])),
    Operation("vec_sub", f"r[i] = a[i] - b[i] {_EACH}", _BINARY,
              partial(_entry_by_entry, "r", "ab", lambda a, b: [a - b])),
    Operation("vec_scale", f"r[i] = a[i] * k / R {_EACH}",
              (_RESULTS, *_arrays("a"), Argument("k", "element"), COUNT), _scaled),
    Operation("dot", "r = the sum of a[i] * b[i] / R mod p, over each i below n",
              (_RESULT, *_arrays("ab"), COUNT), _dot),
    Operation("butterflies", f"a[i], b[i] = a[i] + t, a[i] - t with t = w[i] * b[i] / R {_EACH}",
              (*_UPDATED, *_arrays("w"), COUNT),
              partial(_entry_by_entry, "ab", "abw", lambda a, b, w: [a + w * b, a - w * b]),
              is_apart=True),
)
# fmt: on

ON_ARRAYS = {each.name: each.with_lengths({"n": USUAL_COUNT}) for each in _CATALOG}
