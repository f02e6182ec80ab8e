"""From a field form whose towers are whole to one whose only arithmetic is stored sums.

Whatever is no sum or product is done on words, between a step that leaves the residues and one that
enters them.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import mul
from typing import Any

from emulate.model.programs.types import Several, Stream, Type, width_of
from emulate.model.rings import PlainModulus
from emulate.model.towers import Tower, centred, minus, negated, plus

from ...form.terms import Form
from ...form.tower_methods import Methods, Numbers, cheapest, unreduced
from .bases import Bases
from .levels import Levels
from .prices import price_of
from .store import STORED, Lazy, Store
from .sums import Choice, Sum

ENTER, LEAVE = "enter", "leave"

_NUMBERS = Numbers(mul, Lazy.is_zero)
_PRODUCTS = ("mul", "sqr", "inv")
_ARITHMETIC = (*_PRODUCTS, "add", "sub", "neg", "conjugate")
# These take their elements as they are stored.
_IN_RESIDUES = ("call", "loop", "lookup", "part")
# In nodes, over all the trials for one form.
_SEARCH_BUDGET = 5000

Element = tuple[Lazy, ...]


@lru_cache(256)
def _methods(
    bases: Bases, tower: Tower, is_square: bool, zeros: tuple[tuple[bool, ...], ...]
) -> Methods:
    def price(methods: Methods) -> float:
        form = Form("", PlainModulus(bases.p), 0)
        store = Store(form, bases)

        def number(is_zero: bool) -> Lazy:
            return Lazy(store, Sum() if is_zero else Sum.of(form.add_parameter(form.fp, 0)))

        x, y = (tuple(map(number, each)) for each in zeros)
        product = unreduced(tower, x, x if is_square else y, methods, _NUMBERS)
        form.results = [each.node() for each in product]
        sums = [form.nodes[at].detail for at in form.order if form.nodes[at].step == STORED]
        return price_of(bases, sums)

    return cheapest(tower, is_square, price).methods


def _factors(source: Form) -> set[int]:
    """The nodes that are multiplied as they stand. Stored at once, they serve later sums too."""
    found = set[int]()
    for index in reversed(source.order):
        step, operands, _ = source.nodes[index]
        is_product = step in _PRODUCTS and all(source.known(x) is None for x in operands)
        if is_product or (step == "pack" and index in found):
            found.update(operands)
    return found


def _wanted(source: Form) -> set[int]:
    """The nodes that have to be stored in any case."""
    found = set(source.results)
    for index in reversed(source.order):
        step, operands, _ = source.nodes[index]
        is_whole = step == "pack" and index in found
        if is_whole or step in ("call", "loop", "lookup", "select"):
            found.update(operands)
    return found


class _Storer:
    def __init__(self, source: Form, bases: Bases) -> None:
        self._source = source
        self._bases = bases
        self.form = Form(source.name, source.modulus, 0)
        self._store = Store(self.form, bases)
        # By the source's node: an element, or a node of the new form.
        self._values: dict[int, Any] = {}

    def _opened(self, node: int, kind: Type) -> Element | int:
        if isinstance(kind, Stream) or not width_of(kind):
            return node
        parts = (self.form.part(node, at, self.form.fp) for at in range(width_of(kind)))
        return tuple(Lazy(self._store, Sum.of(each)) for each in parts)

    def _node(self, index: int) -> int:
        if isinstance(value := self._values[index], int):
            return value
        return self.form.pack([each.node() for each in value], self._source.types[index])

    def _on_words(self, step: str, operands: Sequence[Any], kind: Type, detail: Any = None) -> Any:
        form = self.form

        def in_words(x: Element | int) -> int:
            return x if isinstance(x, int) else form.shared(LEAVE, [x[0].node()], form.fp)

        node = form.shared(step, list(map(in_words, operands)), kind, detail)
        return self._opened(form.shared(ENTER, [node], kind), kind) if width_of(kind) else node

    def _inverse(self, x: Lazy) -> Lazy:
        return self._on_words("inv", [(x,)], self.form.fp)[0]  # type: ignore[no-any-return]

    def _product(self, tower: Tower, x: Element, y: Element) -> Sequence[Lazy]:
        if any(all(each.sum.is_constant for each in side) for side in (x, y)):
            return tower.product(x, y)
        x, y = (tuple(each.as_factor() for each in side) for side in (x, y))
        zeros = tuple(tuple(each.is_zero() for each in side) for side in (x, y))
        return unreduced(tower, x, y, _methods(self._bases, tower, x == y, zeros), _NUMBERS)

    def _arithmetic(self, step: str, tower: Tower, x: Element, y: Element) -> Element:
        results = {
            "add": partial(plus, x, y),
            "sub": partial(minus, x, y),
            "neg": partial(negated, x),
            "conjugate": partial(tower.conjugate, x),
            "inv": partial(tower.inverse, x, self._inverse),
        }
        return tuple(results.get(step, partial(self._product, tower, x, y))())

    def _chosen(self, bit: int, if_set: Lazy, if_clear: Lazy) -> Lazy:
        if if_set == if_clear:
            return if_set
        choice = Choice(if_set.stored().sum, if_clear.stored().sum)
        if not choice.values:  # a stage must have an input
            choice = Choice(self._store.with_constant_stored(choice.if_set), choice.if_clear)
        node = self.form.shared(STORED, [bit, *choice.values], self.form.fp, choice)
        return Lazy(self._store, Sum.of(node))

    def _in_residues(self, index: int) -> Any:
        step, operands, detail = self._source.nodes[index]
        kind = self._source.types[index]
        if step == "loop":
            detail = replace(detail, body=stored_form(detail.body, self._bases))
        node = self.form.shared(step, list(map(self._node, operands)), kind, detail)
        if not isinstance(kind, Several):
            return self._opened(node, kind)
        results = [self.form.shared("result", [node], x, at) for at, x in enumerate(kind.types)]
        return list(map(self._opened, results, kind.types))

    def _value(self, index: int) -> Any:
        step, operands, detail = self._source.nodes[index]
        kind = self._source.types[index]
        given = [self._values[each] for each in operands]
        if step == "constant" and width_of(kind):
            return tuple(Lazy(self._store, Sum(constant=centred(x, self._bases.p))) for x in detail)
        if step in _ARITHMETIC:
            return self._arithmetic(step, detail or self.form.fp, given[0], given[-1])
        if step == "pack":
            return tuple(each for piece in given for each in piece)
        if step == "part" and not given[1:]:
            return given[0][detail.start : detail.start + width_of(kind)]
        if step == "result":
            return given[0][detail]
        if step == "select" and width_of(kind):
            return tuple(map(partial(self._chosen, given[0]), *given[1:]))
        if step == "is_equal":
            return self._on_words("is_zero", [minus(*given)], kind)
        if step in _IN_RESIDUES:
            return self._in_residues(index)
        return self._on_words(step, given, kind, detail)

    def write(self, factors: Container[int]) -> Form:
        source, form, values = self._source, self.form, self._values
        for index in source.parameters:
            node = form.add_parameter(source.types[index], source.lines[index])
            values[index] = self._opened(node, source.types[index])
        wanted = _wanted(source)
        for index in (each for each in source.order if each not in values):
            form.line = source.lines[index]
            values[index] = value = self._value(index)
            if isinstance(value, tuple) and index in wanted:
                values[index] = tuple(map(Lazy.stored, value))
            elif isinstance(value, tuple) and index in factors:
                values[index] = tuple(map(Lazy.as_factor, value))
        form.results = list(map(self._node, source.results))
        return form


def _shared_sums(source: Form) -> list[int]:
    """Those that several steps read."""
    readers = Counter(x for index in source.order for x in set(source.nodes[index].operands))
    return [x for x, count in readers.items() if count > 1 and source.nodes[x].step in _ARITHMETIC]


@lru_cache(256)
def stored_form(source: Form, bases: Bases) -> Form:
    """A sum that is no factor itself may still be worth storing, if factors are made from it."""
    factors = _factors(source)
    best = _Storer(source, bases).write(factors)
    candidates = [each for each in _shared_sums(source) if each not in factors]
    if not 0 < len(candidates) * len(best.nodes) <= _SEARCH_BUDGET:
        return best
    least = Levels(best, bases).stage_prices()
    for candidate in candidates:
        form = _Storer(source, bases).write(factors | {candidate})
        if (price := Levels(form, bases).stage_prices()) < least:
            factors.add(candidate)
            least, best = price, form
    return best
