"""Say which functions of a program get code of their own. All the others are inlined."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from emulate.model.programs.graph import Function
from emulate.model.programs.limits import MOST_PARAMETERS
from emulate.model.programs.types import BIT, size_of, width_of

# A call saves the registers and hides its bounds, so a function must have this much work in it.
_LEAST_WORK = 24
# And calling it must spare at least this much code.
_LEAST_SAVING = 48
# One that spares this much may have half as much work.
_GREAT_SAVING = 400


def _tall_product_steps(function: Function, index: int) -> int:
    """A constant factor is often sparse."""
    width = width_of(function.types[index])
    operands = (function.nodes[each] for each in function.nodes[index].operands)
    constants = (node.detail for node in operands if node.step == "constant")
    return min((width * sum(map(bool, each)) // 2 for each in constants), default=2 * width**2)


@lru_cache(4096)
def _steps(function: Function) -> int:
    """Roughly the calls of kernels in its code."""
    total = sum(_steps(inner) for _, inner in function.inner())
    for index in function.order:
        step, kind = function.nodes[index].step, function.types[index]
        if step in ("mul", "sqr", "inv") and width_of(kind) > 2:
            total += _tall_product_steps(function, index)
        elif step not in ("input", "constant", "part", "pack", "result"):
            total += max(1, width_of(kind) // 2)
    return total


def _can_be_called(function: Function) -> bool:
    results = [function.types[node] for node in function.results]
    parameters = [function.types[node] for node in function.parameters]
    passed = [kind for kind in results if kind != BIT] + parameters
    return results.count(BIT) < 2 and len(passed) <= MOST_PARAMETERS and BIT not in passed[8:]


def _is_only_on_bits(function: Function) -> bool:
    return all(size_of(function.types[x]) for x in (*function.parameters, *function.results))


def outlined(exported: Sequence[Function], for_size: bool) -> dict[str, Function]:
    """By their keys. Each comes before those that it calls."""
    found: dict[str, Function] = {}
    copies = Counter(exported)
    family = dict.fromkeys(each for root in exported for each in root.family)
    for function in reversed(family):
        steps = _steps(function)
        is_worth_it = (copies[function] - 1) * steps >= _LEAST_SAVING // (4 if for_size else 1)
        # Work on bits alone then needs no conversion, whatever form its caller's elements have.
        is_worth_it |= _is_only_on_bits(function) and function.has("from_bits")
        is_long = for_size or steps >= _LEAST_WORK
        is_long |= steps >= _LEAST_WORK // 2 and (copies[function] - 1) * steps >= _GREAT_SAVING
        if function.key and is_worth_it and is_long and _can_be_called(function):
            found[function.key] = function
            copies[function] = 1
        for _, inner in function.inner():
            copies[inner] += copies[function]
    return found
