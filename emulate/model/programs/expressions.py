"""The value of each kind of expression."""

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from ...errors import BadInput, quoted, suggestion
from ..towers import Tower
from . import indexing, loops, operators
from .building import Builder
from .calls import Calls, Definition, Module
from .formula_calls import BundledFormula, formula_names
from .limits import MOST_BITS, MOST_ITEMS, TooLarge, require_at_most
from .operators import SYMBOLS
from .primitives import CONSTANTS, PRIMITIVES, PRIVATE, construct
from .shapes import holds_only_elements, is_array, shape_of
from .source import Misplaced
from .types import Bit, Bits, Count
from .values import Array, Items, ListOf, described, fresh, is_count

# No text can use this name.
_GATHERED = "what a comprehension has so far"
_signature = cache(inspect.signature)


class TooLargeThere(Misplaced, TooLarge):
    pass


@dataclass
class Frame:
    module: Module
    names: dict[str, Any]
    # None at the top level.
    definition: Definition | None = None


def shape_named(x: Any) -> Any:
    """From the value of an annotation."""
    if isinstance(x, Items) and x.items:
        return tuple(map(shape_named, x.items))
    if x is PRIMITIVES["Bits"]:
        raise BadInput("Bits needs its size, as in Bits[256]")
    if not isinstance(x, Tower | Bit | Bits | Count | ListOf):
        raise BadInput(f"expected a type such as Fp, Fp[3] or Bits[256], found {described(x)}")
    return x


def _resident(shape: Any) -> ListOf:
    if not isinstance(shape, ListOf) or is_array(shape) or not holds_only_elements(shape):
        raise BadInput("Resident takes a list of elements of known length, as in Resident[Fp2[4]]")
    return replace(shape, is_resident=True)


def _sized(kind: Any, size: Any) -> Any:
    if kind is PRIMITIVES["Resident"]:
        return _resident(size)
    if kind is PRIMITIVES["tuple"]:
        return Items(size.items if isinstance(size, Items) else (size,), True)
    if is_count(size) and kind is not PRIMITIVES["Bits"]:
        return ListOf(shape_named(kind), size)
    if not isinstance(size, int) or size < 0 or (kind is PRIMITIVES["Bits"] and not size):
        raise BadInput("the size in a type must be a positive integer that is known")
    if kind is PRIMITIVES["Bits"]:
        require_at_most(size, MOST_BITS, "the size of some Bits")
        return Bits(size)
    require_at_most(size, MOST_ITEMS, "the length of a list")
    return ListOf(shape_named(kind), size)


class Expressions(ABC):
    builder: Builder
    calls: Calls
    frame: Frame
    library: Module

    @abstractmethod
    def assign(self, target: ast.expr, value: Any) -> None: ...

    @abstractmethod
    def loop(
        self, walk: loops.Walk, carried: Sequence[str], body: Callable[[Any], None]
    ) -> None: ...

    def placed(self, node: ast.AST, error: Exception) -> Exception:
        """A fault in the library is shown where the program called it."""
        if isinstance(error, Misplaced) or self.frame.module.is_library:
            return error
        kind = TooLargeThere if isinstance(error, TooLarge) else Misplaced
        return kind(f"{self.frame.module.source.place(node)}: {error}")

    def value(self, node: ast.expr) -> Any:
        try:
            self.builder.spend(1)
            return getattr(self, f"_{type(node).__name__}")(node)
        except BadInput as error:
            raise self.placed(node, error) from None

    def _Constant(self, node: ast.Constant) -> Any:
        return node.value

    def _Name(self, node: ast.Name) -> Any:
        name, module = node.id, self.frame.module
        for names in (self.frame.names, module.names):
            if name in names:
                return fresh(names[name])
        shared = PRIVATE if module.is_library else self.library.names
        if name in shared and (module.is_library or not name.startswith("_")):
            return shared[name]
        if name in CONSTANTS:
            return CONSTANTS[name](self.builder)
        if name in PRIMITIVES:
            return PRIMITIVES[name]
        if name in (formulas := formula_names()):
            return BundledFormula(name)
        known = (*self.frame.names, *module.names, *shared, *CONSTANTS, *PRIMITIVES, *formulas)
        advice = suggestion(name, (each for each in known if each.isidentifier()))
        advice = "write the root of Fp2 as Fp2(0, 1)" if name == "i" else advice
        raise BadInput(f"{quoted(name)} is not defined" + (f"; {advice}" if advice else ""))

    def _spread(self, nodes: Sequence[ast.expr]) -> Iterator[Any]:
        for node in nodes:
            if isinstance(node, ast.Starred):
                yield from loops.items_of(self.builder, self.value(node.value))
            else:
                yield self.value(node)

    def _List(self, node: ast.List | ast.Tuple) -> Items:
        return Items(tuple(self._spread(node.elts)), isinstance(node, ast.Tuple))

    _Tuple = _List

    def _Starred(self, node: ast.Starred) -> Any:
        raise BadInput("a * before a value belongs in a list or a call")

    def _Attribute(self, node: ast.Attribute) -> Any:
        raise BadInput(
            f"the language has no .{node.attr}; it has x.append(y) on a line of its own, "
            "and n.bit_length()"
        )

    def _BinOp(self, node: ast.BinOp) -> Any:
        """A long sum leans to the left, and is read without recursion."""
        spine = [node]
        while isinstance(spine[-1].left, ast.BinOp):
            spine.append(spine[-1].left)
        result = self.value(spine[-1].left)
        for each in reversed(spine):
            right = self.value(each.right)
            result = operators.binary(self.builder, SYMBOLS[type(each.op)], fresh(result), right)
        return result

    def _UnaryOp(self, node: ast.UnaryOp) -> Any:
        return operators.unary(self.builder, SYMBOLS[type(node.op)], self.value(node.operand))

    def _BoolOp(self, node: ast.BoolOp) -> Any:
        is_and = isinstance(node.op, ast.And)
        words = ("`and`", "&") if is_and else ("`or`", "|")
        for each in node.values:
            if operators.truth(result := self.value(each), *words) != is_and:
                break
        return result

    def _Compare(self, node: ast.Compare) -> Any:
        left = self.value(node.left)
        for symbol, each in zip(node.ops, node.comparators, strict=True):
            right = self.value(each)
            result = operators.binary(self.builder, SYMBOLS[type(symbol)], left, right)
            if len(node.ops) > 1 and not operators.truth(result, "a chain of comparisons", "(...)"):
                break
            left = right
        return result

    def _IfExp(self, node: ast.IfExp) -> Any:
        is_true = operators.truth(self.value(node.test), "`if`")
        return self.value(node.body if is_true else node.orelse)

    def _Slice(self, node: ast.Slice) -> indexing.Slice:
        ends = node.lower, node.upper, node.step
        return indexing.Slice(*(each and self.value(each) for each in ends))

    def _Subscript(self, node: ast.Subscript) -> Any:
        whole, index = self.value(node.value), self.value(node.slice)
        is_generic = any(whole is PRIMITIVES[name] for name in ("Bits", "tuple", "Resident"))
        if is_generic or isinstance(whole, Tower | Bit | Bits | ListOf):
            return _sized(whole, index)
        return indexing.item(self.builder, whole, index)

    @contextmanager
    def _own_variables(self, generators: Sequence[ast.comprehension]) -> Iterator[None]:
        """Those of a comprehension hide the function's, and do not outlive it."""
        names = self.frame.names
        targets = (x for each in generators for x in ast.walk(each.target))
        own = [_GATHERED, *(each.id for each in targets if isinstance(each, ast.Name))]
        hidden = {name: names[name] for name in own if name in names}
        yield
        for name in own:
            names.pop(name, None)
        names.update(hidden)

    def _is_wanted(self, generator: ast.comprehension, item: Any) -> bool:
        self.assign(generator.target, item)
        return all(operators.truth(self.value(test), "`if`") for test in generator.ifs)

    def _listed(self, element: ast.expr, generators: list[ast.comprehension], walked: Any) -> Any:
        first, *others = generators
        for item in loops.items_of(self.builder, walked):
            if not self._is_wanted(first, item):
                continue
            if others:
                yield from self._listed(element, others, self.value(others[0].iter))
            else:
                yield self.value(element)

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Items | Array:
        generator, *others = node.generators
        walk = loops.walk_of(self.builder, self.value(generator.iter))
        with self._own_variables(node.generators):
            if isinstance(walk.length, int):
                found = self._listed(node.elt, node.generators, walk)
                return Items(tuple(islice(found, MOST_ITEMS + 1)))
            if others or generator.ifs or walk.is_reversed:
                raise BadInput("a list over a Count takes one `for`, with no `if` or `reversed`")
            return self._swept(node.elt, generator.target, walk)

    _GeneratorExp = _ListComp

    def _swept(self, element: ast.expr, target: ast.expr, walk: loops.Walk) -> Array:
        names = self.frame.names

        def body(sweep: Any) -> None:
            self.assign(target, walk.at(sweep))
            entry = self.value(element)
            shape = shape_of(self.builder, entry)
            names[_GATHERED] = replace(names[_GATHERED], shape=shape, new_entry=entry)

        names[_GATHERED] = Array(walk.length, None)  # type: ignore[arg-type]
        self.loop(replace(walk, at=lambda sweep: sweep), [_GATHERED], body)
        return names[_GATHERED]  # type: ignore[no-any-return]

    def _summed(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        """As a loop, so that the terms need no list."""
        names = self.frame.names

        def go_through(first: ast.comprehension, *others: ast.comprehension) -> None:
            def body(item: Any) -> None:
                if not self._is_wanted(first, item):
                    return
                if others:
                    go_through(*others)
                else:
                    term = self.value(node.elt)
                    names[_GATHERED] = operators.binary(self.builder, "+", names[_GATHERED], term)

            self.loop(loops.walk_of(self.builder, self.value(first.iter)), [_GATHERED], body)

        with self._own_variables(node.generators):
            names[_GATHERED] = 0
            go_through(*node.generators)
            return names[_GATHERED]

    def _Call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(func=ast.Attribute(attr="bit_length" | "nbits") as method, args=[]):
                if not isinstance(number := self.value(method.value), int):
                    raise BadInput(f"{method.attr} takes an integer, not {described(number)}")
                return number.bit_length()
        called = self.value(node.func)
        match node:
            case ast.Call(args=[ast.ListComp() | ast.GeneratorExp() as terms], keywords=[]):
                if called is self.library.names.get("sum"):
                    return self._summed(terms)
        given = list(self._spread(node.args))
        keywords = {str(each.arg): self.value(each.value) for each in node.keywords}
        return self.call(called, list(map(fresh, given)), keywords)

    def call(self, called: Any, given: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(called, Definition):
            return self.calls.call(called, called.bound(given, keywords))
        if isinstance(called, BundledFormula):
            return called.call(self, given, keywords)
        if isinstance(called, Tower | Bit | Bits):
            called, given = construct, [called, *given]
        if not callable(called):
            raise BadInput(f"{described(called)} is no function; a product needs its *")
        try:
            _signature(called).bind(self.builder, *given, **keywords)
        except TypeError as error:
            raise BadInput(f"the call has the wrong arguments: {error}") from None
        return called(self.builder, *given, **keywords)
