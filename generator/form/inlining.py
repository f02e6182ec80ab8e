"""Say which forms are worth blocks of their own: the hottest, while a budget lasts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from graphlib import TopologicalSorter

from emulate.model.programs.graph import Function
from emulate.model.programs.types import width_of

from .terms import Form

# A form is hot if a call runs it so often. A loop whose count is not known has that many laps.
_HOT = 16
# It gives the form of a function that has code of its own.
Callee = Callable[[Function], Form]


def _products(form: Function) -> int:
    steps = ((form.nodes[index].step, form.types[index]) for index in form.order)
    return sum(step in ("mul", "sqr") and width_of(kind) == 1 for step, kind in steps)


def _inner_runs(form: Function, callee: Callee) -> Iterator[tuple[Function, int]]:
    for node, inner in form.inner():
        if node.step == "call":
            yield callee(inner), 1
        else:
            count = form.nodes[node.operands[0]]
            yield inner, count.detail if count.step == "constant" else _HOT


def _runs(exported: Sequence[Form], callee: Callee) -> Counter[Function]:
    inner: dict[Function, list[tuple[Function, int]]] = {}
    waiting: list[Function] = [*exported]
    while waiting:
        if (form := waiting.pop()) not in inner:
            inner[form] = list(_inner_runs(form, callee))
            waiting += (each for each, _ in inner[form])
    runs = Counter[Function](exported)
    order = TopologicalSorter({form: [x for x, _ in each] for form, each in inner.items()})
    for form in reversed(list(order.static_order())):
        for each, times in inner[form]:
            runs[each] += runs[form] * times
    return runs


def hottest(exported: Sequence[Form], callee: Callee, most_products: int) -> set[Function]:
    chosen = set()
    for each, times in _runs(exported, callee).most_common():
        if times >= _HOT and 0 < _products(each) <= most_products:
            chosen.add(each)
            most_products -= _products(each)
    return chosen
