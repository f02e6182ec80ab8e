"""A program over one field, with a graph for each function that it exports."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from ...errors import BadInput, unknown
from ..rings import PlainModulus
from ..towers import Tower
from .building import Scope
from .calls import Definition, Module
from .expressions import Frame
from .graph import Function
from .interpreter import Interpreter
from .limits import MOST_COUNTS, MOST_PARAMETERS, require_at_most
from .shapes import Shape, contents, is_array, is_resident, packed, shape_of, type_of, unpacked
from .source import Source, parsed
from .types import BIT, COUNT, Bits, Type
from .values import Array, Items, ListOf, Value, named

# On Apple's systems, a later 32-bit argument lies elsewhere on the stack.
_LAST_PLACE_OF_A_BIT = 8


class Port(NamedTuple):
    """A parameter or a result of an exported function."""

    name: str
    kind: Type
    # Its type as a program writes it; and the Count that is its length, if one is.
    written: str = ""
    length: str = ""
    is_resident: bool = False


class Signature(NamedTuple):
    function: Function
    parameters: Sequence[Port]
    results: Sequence[Port]


def plain_signature(function: Function) -> Signature:
    """For a function that is not exported."""
    parameters, results = (
        [Port(str(index), function.types[node]) for index, node in enumerate(nodes)]
        for nodes in (function.parameters, function.results)
    )
    return Signature(function, parameters, results)


@contextmanager
def _with_room() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise BadInput("its calls and expressions are nested too deeply") from None


def stated_prime(source: Source) -> int | None:
    """That of a line `prime = ...` at the top level."""
    for count, statement in enumerate(source.tree.body, 1):
        match statement:
            case ast.Assign(targets=[ast.Name(id="prime")]):
                with _with_room():
                    Interpreter(None).load(module := Module(source), source.tree.body[:count])
                if type(prime := module.names["prime"]) is not int:
                    raise source.refusal(statement, "the prime must be an integer")
                return prime
    return None


def exported_names(source: Source) -> list[str]:
    functions = (each.name for each in source.tree.body if isinstance(each, ast.FunctionDef))
    if not (names := [name for name in functions if not name.startswith("_")]):
        raise BadInput("it exports no function, since every name starts with _")
    return names


class Program:
    def __init__(self, text: str, modulus: PlainModulus) -> None:
        self.source, self.modulus = parsed(text), modulus
        self.text = self.source.text
        self.interpreter = Interpreter(modulus)
        self._module = Module(self.source)
        self._signatures: dict[str, Signature] = {}
        self._shapes: dict[str, tuple[list[Shape], list[Shape]]] = {}
        if stated_prime(self.source) not in (None, modulus.p):
            raise BadInput("its `prime` is not the prime that is given")
        with _with_room():
            self.interpreter.load(self._module, self.source.tree.body)
        if self._module.names.get("prime", modulus.p) != modulus.p:
            raise BadInput("it sets `prime` more than once, or not on a line of its own")

    def _definition(self, name: str) -> Definition:
        module = self._module if self.text else self.interpreter.library
        if self.text and name not in exported_names(self.source):
            raise unknown("function", name, exported_names(self.source))
        if not isinstance(definition := module.names[name], Definition):
            raise BadInput(f"{name} is both a function and a value; rename the value")
        return definition

    def signature(self, name: str) -> Signature:
        if name not in self._signatures:
            definition = self._definition(name)
            frame = Frame(definition.module, {}, definition)
            self.interpreter.builder.start_anew()
            with _with_room():
                self._signatures[name] = self.interpreter.within(frame, lambda: self._made(frame))
        return self._signatures[name]

    def shapes(self, name: str) -> tuple[list[Shape], list[Shape]]:
        """Those of an exported function's parameters, and of its results."""
        self.signature(name)
        return self._shapes[name]

    def named_types(self) -> dict[str, Shape]:
        names = self._module.names
        return {name: x for name, x in names.items() if isinstance(x, Tower | Bits | ListOf)}

    def _made(self, frame: Frame) -> Signature:
        assert frame.definition
        tree = frame.definition.tree
        try:
            with self.interpreter.builder.inside(Scope(function := Function(tree.name)), True):
                return self._signed(function, frame)
        except BadInput as error:
            raise self.interpreter.placed(tree, error) from None

    def _parameter_shapes(self, function: Function, frame: Frame) -> list[Shape]:
        """A Count comes first, since the type of an earlier array may name it."""
        assert frame.definition
        interpreter, parameters = self.interpreter, frame.definition.tree.args.args
        for each in parameters:
            if not each.annotation:
                advice = f"as in {each.arg}: Fp; or else start the function's name with _"
                raise interpreter.placed(each, BadInput(f"{each.arg} needs a type, {advice}"))
            if (
                isinstance(each.annotation, ast.Name)
                and interpreter.value(each.annotation) == COUNT
            ):
                frame.names[each.arg] = interpreter.builder.parameter(COUNT)
        require_at_most(len(frame.names), MOST_COUNTS, "the number of its Counts")
        return [interpreter.annotated(frame, each.annotation) for each in parameters]

    def _signed(self, function: Function, frame: Frame) -> Signature:
        assert frame.definition
        builder, names = self.interpreter.builder, frame.definition.parameters
        builder.line = frame.definition.tree.lineno
        shapes, counts = self._parameter_shapes(function, frame), frame.names
        values = [
            counts.get(name) or builder.parameter(type_of(shape))
            for name, shape in zip(names, shapes, strict=True)
        ]
        function.parameters = [each.node for each in values]
        arguments = [unpacked(builder, *pair) for pair in zip(values, shapes, strict=True)]
        returned = _results(self.interpreter.run(frame.definition, arguments))
        results = [shape_of(builder, each) for each in returned]
        for each, shape in zip(returned, results, strict=True):
            function.results.append(builder.node_of(self._result(function, each, shape)))
        self._shapes[function.name] = shapes, results
        lengths = {value: name for name, value in counts.items()}

        def port(name: str, shape: Shape) -> Port:
            length = lengths[shape.length] if is_array(shape) else ""
            written = named(shape).replace("a Count", length)
            return Port(name, type_of(shape), written, length, is_resident(shape))

        declared = self._declared(frame, results)
        outputs = [port(str(index), shape) for index, shape in enumerate(declared)]
        signature = Signature(function, list(map(port, names, shapes)), outputs)
        _require_callable(signature)
        return signature

    def _declared(self, frame: Frame, results: Sequence[Shape]) -> list[Shape]:
        """The shapes of the results, with the marks that only their annotation has."""
        assert frame.definition
        annotation = frame.definition.tree.returns
        stated = self.interpreter.annotated(frame, annotation) if annotation else ()
        each = stated if isinstance(stated, tuple) else (stated,)
        if not any(map(is_resident, each)):
            return list(results)
        if len(each) != len(results):
            raise BadInput("with a Resident, return a tuple for several results and a list for one")
        return [x if is_resident(x) else y for x, y in zip(each, results, strict=True)]

    def _result(self, function: Function, x: Any, shape: Shape) -> Value:
        """An array gets a loop of its own, unless one has just made it."""
        if not isinstance(x, Array):
            return packed(self.interpreter.builder, x, shape)
        if not x.stream or x.stream.node in (*function.parameters, *function.results):
            x = self.interpreter.run(self.interpreter.library.names["_copied"], [x])
        return x.stream  # type: ignore[no-any-return]

    def helper(self, name: str) -> Function:
        """A function that an exported one calls, once that one's signature has been made."""
        if name not in self.interpreter.calls.functions:
            raise unknown("function", name, self.interpreter.calls.functions)
        return self.interpreter.calls.functions[name]

    def specialised(self, name: str, *shapes: int | Shape) -> Function:
        """Any function of the text, for known integers and for unknown elements of these shapes.

        Each element is a parameter or a result of its own, whatever lists hold it.
        """
        builder = self.interpreter.builder

        def argument(shape: int | Shape) -> Any:
            if isinstance(shape, tuple):
                return Items(tuple(map(argument, shape)))
            return shape if isinstance(shape, int) else builder.parameter(shape)

        builder.start_anew()
        with builder.inside(Scope(function := Function(name)), is_closed=True):
            returned = self.interpreter.run(self._module.names[name], [*map(argument, shapes)])
            function.results = [builder.node_of(each) for each in contents(returned)]
        return function

    def run(self, name: str, arguments: Sequence[Any]) -> list[Any]:
        """On integers, straight from the text. No graph is made or read."""
        builder = self.interpreter.builder
        shapes, results = self.shapes(name)

        def known(x: Any, shape: Shape) -> Any:
            if is_array(shape):
                return Items(tuple(known(each, shape.shape) for each in x))
            return x if shape == COUNT else unpacked(builder, Value(type_of(shape), x), shape)

        def plain(x: Any, shape: Shape) -> Any:
            if is_array(shape):
                return [plain(each, shape.shape) for each in x.items]
            return packed(builder, x, shape).known

        builder.start_anew(most_steps=inf)
        returned = self.interpreter.run(self._definition(name), [*map(known, arguments, shapes)])
        return list(map(plain, _results(returned), results))


def _results(returned: Any) -> Sequence[Any]:
    return returned.items if isinstance(returned, Items) and returned.is_tuple else [returned]


def _require_callable(signature: Signature) -> None:
    kinds = [port.kind for port in signature.results]
    if kinds.count(BIT) > 1:
        raise BadInput("it can return only one Bit; return several as Bits([a, b])")
    if COUNT in kinds or not kinds:
        raise BadInput("it must return elements, Bits or a Bit")
    passed = [kind for kind in kinds if kind != BIT] + [port.kind for port in signature.parameters]
    require_at_most(len(passed), MOST_PARAMETERS, "the number of its results and parameters")
    if BIT in passed[_LAST_PLACE_OF_A_BIT:]:
        raise BadInput(f"a Bit must be among its first {_LAST_PLACE_OF_A_BIT} parameters in C")


@lru_cache(32)
def program_on(text: str, modulus: PlainModulus) -> Program:
    """With no text, it is the library."""
    return Program(text, modulus)
