"""Call a function of the text: as one node, whose function is made once for each kind of call."""

import ast
import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...errors import BadInput
from .building import Builder, Scope
from .graph import Function
from .moulds import Mould, cast, is_known, key_of, mould_of, types_in, values_in
from .source import Source
from .types import Several
from .values import BitString, Items, Value, containers, is_count


@dataclass(eq=False)
class Module:
    source: Source
    is_library: bool = False
    names: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Definition:
    tree: ast.FunctionDef
    module: Module
    defaults: dict[str, Any]

    @property
    def parameters(self) -> list[str]:
        return [each.arg for each in self.tree.args.args]

    def __repr__(self) -> str:
        text = "the library" if self.module.is_library else self.module.source.digest
        return f"{self.tree.name} at {self.tree.lineno}:{self.tree.col_offset} of {text}"

    def bound(self, given: list[Any], keywords: dict[str, Any]) -> list[Any]:
        names = self.parameters
        named = dict(zip(names, given, strict=False))
        if stray := [name for name in keywords if name not in names or name in named]:
            raise BadInput(f"{self.tree.name} takes no further argument called {stray[0]}")
        named = self.defaults | named | keywords
        if len(given) > len(names) or len(named) < len(names):
            counts = f"{len(names)} argument{'s' * (len(names) != 1)}, not {len(given)}"
            raise BadInput(f"{self.tree.name} takes {counts}")
        return [named[name] for name in names]


class _Made(NamedTuple):
    function: Function
    result: Mould
    weight: int


def _is_tied_to_its_loop(x: Any) -> bool:
    """Whether it is public and not known, as a loop's variable and a Count are."""
    if isinstance(x, Items):
        return any(map(_is_tied_to_its_loop, x.items))
    return is_count(x) or not (is_known(x) or isinstance(x, Value | BitString))


class Calls:
    def __init__(self, builder: Builder, run: Callable[[Definition, list[Any]], Any]) -> None:
        """`run` runs a function's statements where it is called."""
        self.builder, self._run = builder, run
        self._made: dict[Hashable, _Made | None] = {}
        # By their names, which a manifest gives.
        self.functions: dict[str, Function] = {}

    def call(self, definition: Definition, arguments: list[Any]) -> Any:
        builder, given = self.builder, Items(tuple(arguments), True)
        if not builder.scopes or is_known(given) or _is_tied_to_its_loop(given):
            return self._run(definition, arguments)
        mould = mould_of(builder, given, True)
        key = definition, key_of(builder, mould)
        if key not in self._made:
            digest = hashlib.sha256(repr((key, builder.fp2)).encode()).hexdigest()
            function = Function(f"{definition.tree.name} {digest[:8]}", digest)
            self._made[key] = self._make(definition, mould, function)
        if not (made := self._made[key]):
            return self._run(definition, arguments)
        types = Several(tuple(types_in(made.result)))
        node = builder.add("call", values_in(builder, given, mould), types, made.function)
        builder.weight += made.weight
        return cast(builder, made.result, builder.several(node))

    def _make(self, definition: Definition, mould: Mould, function: Function) -> _Made | None:
        """None if the caller could tell its arguments from copies of them."""
        builder, weight = self.builder, self.builder.weight
        with builder.inside(Scope(function), is_closed=True):
            given = cast(builder, mould, map(builder.parameter, types_in(mould)))
            returned = self._run(definition, list(given.items))
            own, shared = list(containers(given)), list(containers(returned))
            is_changed = any(each.changed_on_line for each in own)
            is_shared = len({*own, *shared}) < len(own) + len(shared)
            made = None
            if not (is_changed or is_shared or _is_tied_to_its_loop(returned)):
                result = mould_of(builder, returned, True)
                function.results = list(map(builder.node_of, values_in(builder, returned, result)))
                made = _Made(function, result, builder.weight - weight)
                self.functions[function.name] = function
        builder.weight = weight
        return made
