"""Run a program's statements as they are written. Whatever is not known becomes a graph."""

import ast
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...errors import BadInput
from ..rings import PlainModulus
from . import indexing, loops, operators
from .building import Builder
from .calls import Calls, Definition, Module
from .expressions import Expressions, Frame, shape_named
from .limits import MOST_CALL_DEPTH, TooLarge
from .liveness import carried_names
from .operators import SYMBOLS
from .shapes import fitted
from .source import parsed
from .values import Container, Items, containers, described, is_element

LIBRARY = Path(__file__).with_name("library.program")


class _Returned(BadInput):
    """A loop that is tried as one node takes it for a reason to unroll."""

    def __init__(self, value: Any) -> None:
        super().__init__("a loop over a Count cannot return")
        self.value = value


class Interpreter(Expressions):
    def __init__(self, modulus: PlainModulus | None) -> None:
        self.builder = Builder(modulus)
        self.calls = Calls(self.builder, self.run)
        self.library = Module(parsed(LIBRARY.read_text(encoding="utf-8")), is_library=True)
        self._changes: list[Container] = []
        self._depth = 0
        self.load(self.library, self.library.source.tree.body)

    def load(self, module: Module, statements: Sequence[ast.stmt]) -> None:
        self.frame = Frame(module, module.names)
        self._statements(statements)
        for value in module.names.values():
            for container in containers(value):
                container.is_shared = True

    def within(self, frame: Frame, work: Callable[[], Any]) -> Any:
        outer, line = self.frame, self.builder.line
        self.frame = frame
        self._depth += 1
        try:
            if self._depth > MOST_CALL_DEPTH:
                raise TooLarge(f"calls are nested over {MOST_CALL_DEPTH} deep; does one never end?")
            return work()
        finally:
            self.frame, self.builder.line = outer, line
            self._depth -= 1

    def run(self, definition: Definition, arguments: list[Any]) -> Any:
        names = dict(zip(definition.parameters, arguments, strict=True))
        tree = definition.tree
        frame = Frame(definition.module, names, definition)
        for parameter in (each for each in tree.args.args if each.annotation):
            shape = self.annotated(frame, parameter.annotation)
            try:
                names[parameter.arg] = fitted(self.builder, names[parameter.arg], shape)
            except BadInput as error:
                raise type(error)(f"for {parameter.arg} of {tree.name}, {error}") from None
        copies = list(containers(Items(tuple(names.values()))))
        returned = self.within(frame, lambda: self._body(tree))
        for copy, original in zip(copies, containers(Items(tuple(arguments))), strict=False):
            if copy.changed_on_line and copy is not original:
                self._note_change(original, copy.changed_on_line)
        return returned

    def annotated(self, frame: Frame, annotation: Any) -> Any:
        def shape() -> Any:
            try:
                return shape_named(self.value(annotation))
            except BadInput as error:
                raise self.placed(annotation, error) from None

        return self.within(frame, shape)

    def _body(self, tree: ast.FunctionDef) -> Any:
        try:
            self._statements(tree.body)
        except _Returned as returned:
            return returned.value
        raise self.placed(tree, BadInput(f"{tree.name} ends without returning a value"))

    def _statements(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if not self.frame.module.is_library:
                self.builder.line = statement.lineno
            try:
                getattr(self, f"_{type(statement).__name__}")(statement)
            except _Returned:
                raise
            except BadInput as error:
                raise self.placed(statement, error) from None

    def _Pass(self, node: ast.Pass) -> None:
        self.builder.spend(1)

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        names = [each.arg for each in node.args.args]
        if len(set(names)) < len(names):
            raise BadInput(f"two parameters of {node.name} have the same name")
        if isinstance(self.frame.names.get(node.name), Definition):
            raise BadInput(f"{node.name} is defined twice")
        defaults = zip(names[::-1], map(self.value, node.args.defaults[::-1]), strict=False)
        self.frame.names[node.name] = Definition(node, self.frame.module, dict(defaults))

    def _Return(self, node: ast.Return) -> None:
        if not (definition := self.frame.definition) or not node.value:
            raise BadInput("`return` belongs in a function, and needs a value")
        value = self.value(node.value)
        if definition.tree.returns:
            shape = self.annotated(self.frame, definition.tree.returns)
            value = fitted(self.builder, value, shape)
            value = Items(value.items, True) if isinstance(shape, tuple) else value
        raise _Returned(value)

    def _Assert(self, node: ast.Assert) -> None:
        if not operators.truth(self.value(node.test), "`assert`", "a Bit that is returned"):
            reason = getattr(node.msg, "value", None)
            is_plain = isinstance(reason, str) and reason.isprintable()
            raise BadInput(str(reason)[:200] if is_plain else "the assertion is false")

    def _Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Constant():
                pass
            case ast.Call(func=ast.Attribute(attr="append", value=target), args=[item]):
                new, old = self.value(item), self.value(target)
                if not isinstance(old, Items) or old.is_tuple:
                    raise BadInput(f"append takes a list, not {described(old)}")
                self.builder.spend(len(old.items) // 64)
                self._replace(target, old, Items((*old.items, new)))
            case _:
                self.value(node.value)
                raise BadInput("the value of this line goes nowhere; assign it")

    def _If(self, node: ast.If) -> None:
        self._statements(
            node.body if operators.truth(self.value(node.test), "`if`") else node.orelse
        )

    def _For(self, node: ast.For) -> None:
        definition = self.frame.definition
        carried = carried_names(definition.tree).get(node, []) if definition else []

        def body(item: Any) -> None:
            self.assign(node.target, item)
            self._statements(node.body)

        walk = loops.walk_of(self.builder, self.value(node.iter))
        try:
            self.loop(walk, carried, body)
        except _Returned as returned:
            raise (returned if isinstance(walk.length, int) else BadInput(str(returned))) from None

    def loop(self, walk: loops.Walk, carried: Sequence[str], body: Callable[[Any], None]) -> None:
        self.looping(self.frame.names, carried, body).run(walk)

    def looping(
        self, names: dict[str, Any], carried: Sequence[str], body: Callable[[Any], None]
    ) -> loops.Looping:
        return loops.Looping(self.builder, names, carried, body, self._changes)

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _AugAssign(self, node: ast.AugAssign) -> None:
        old, symbol = self.value(node.target), SYMBOLS[type(node.op)]
        if symbol == "^" and not is_element(old) and not isinstance(old, int):
            raise BadInput("^ is a power; write a = a != b for the XOR of two bits")
        new = operators.binary(self.builder, symbol, old, self.value(node.value))
        if isinstance(old, Items) and not old.is_tuple:
            self._replace(node.target, old, new)
        else:
            self.assign(node.target, new)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                self.frame.names[name] = value
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                whole = (
                    indexing.item(self.builder, value, indexing.ALL) if is_element(value) else value
                )
                items = list(loops.items_of(self.builder, whole))
                if len(items) != len(targets):
                    raise BadInput(f"{len(items)} values cannot go to {len(targets)} names")
                for each, item in zip(targets, items, strict=True):
                    self.assign(each, item)
            case ast.Subscript(value=owner, slice=index):
                old = self.value(owner)
                new = indexing.with_item(self.builder, old, self.value(index), value)
                self._replace(owner, old, new)
            case _:
                raise BadInput("only a name or an item can be assigned to")

    def _note_change(self, container: Container, line: int) -> None:
        if container.is_shared and self.frame.definition:
            raise BadInput("a function cannot change a list of the top level; copy it, as in x[:]")
        container.changed_on_line = line
        self._changes += [container] if self.builder.scopes else []

    def _replace(self, target: ast.expr, old: Any, new: Any) -> None:
        """Python would change the old value in place."""
        if isinstance(target, ast.Name) and target.id not in self.frame.names:
            raise BadInput(f"a function cannot change {target.id}; copy it, as in {target.id}[:]")
        self.assign(target, new)
        if isinstance(old, Container):
            self._note_change(old, self.builder.line)
