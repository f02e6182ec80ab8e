"""A formula is shorthand for one function of a program. This gives that function's graph."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..programs import elements, indexing
from ..programs.building import Scope
from ..programs.expressions import Expressions
from ..programs.graph import Function
from ..programs.loops import Walk
from ..programs.program import program_on
from ..programs.types import BIT, COUNT
from ..rings import PlainModulus
from ..towers import Tower
from .formula import Formula
from .graph import Node


def _value(reader: Expressions, tower: Tower, node: Node, operands: list[Any]) -> Any:
    builder = reader.builder
    match node.step:
        case "constant":
            assert isinstance(node.value, Fraction)
            return elements.element(builder, node.value, tower)
        case "add" | "sub" | "mul":
            return elements.on_both(builder, node.step, *operands)
        case "times_i":
            root = elements.from_coefficients(builder, tower, [0, 1])
            return elements.on_both(builder, "mul", operands[0], root)
        case "select":
            return indexing.select(builder, *operands)
        case "sqrt":
            return reader.call(reader.library.names["sqrt"], operands, {})
    return elements.on_one(builder, node.step, *operands)


def outputs_of(
    reader: Expressions, formula: Formula, given: dict[str, Any], has_own_lines: bool = False
) -> dict[str, Any]:
    """Take its steps, in the function that is being read."""
    builder = reader.builder
    tower = builder.fp2 if formula.in_fp2 else builder.fp
    values = {node: given[name] for name, node in {**formula.inputs, **formula.bits}.items()}
    for index in (each for each in formula.order if each not in values):
        if has_own_lines:
            builder.line = formula.graph.lines[index]
        node = formula.graph.nodes[index]
        values[index] = _value(reader, tower, node, [values[each] for each in node.operands])
    return {name: values[node] for name, node in formula.outputs.items()}


@lru_cache(64)
def function_of(formula: Formula, modulus: PlainModulus) -> Function:
    """Its parameters are the inputs, the bits and any count. Its results are the outputs."""
    interpreter = program_on("", modulus).interpreter
    builder, function = interpreter.builder, Function(formula.name)
    tower = builder.fp2 if formula.in_fp2 else builder.fp
    builder.start_anew()
    with builder.inside(Scope(function), is_closed=True):
        names = {}
        for name, node in {**formula.inputs, **formula.bits}.items():
            builder.line = formula.graph.lines[node]
            names[name] = builder.parameter(BIT if name in formula.bits else tower)

        def step(lap: object = None) -> None:
            names.update(outputs_of(interpreter, formula, names, has_own_lines=True))

        if formula.repeats:
            laps = Walk(builder.parameter(COUNT), lambda sweep: sweep)
            interpreter.looping(names, list(formula.outputs), step).run(laps)
        else:
            step()
        function.results = [builder.node_of(names[name]) for name in formula.outputs]
    return function
