"""Simplify a formula: compute each value once, and take small multiples by additions.

The checks read the text anew, and never see this graph.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from emulate.errors import BadInput
from emulate.model.formulas import Formula, bundled, load_formula
from emulate.model.formulas.formula import MOST_STEPS, take_step
from emulate.model.formulas.graph import Expression, Graph, Node

# A multiple that takes no more additions than this is cheaper than a product.
_MOST_ADDITIONS = 8


class SharingGraph(Graph):
    def __init__(self) -> None:
        super().__init__()
        self._indices: dict[Node, int] = {}

    def add(self, node: Node) -> Expression:
        if node.step in ("add", "mul"):
            node = node._replace(operands=tuple(sorted(node.operands)))
        if node not in self._indices:
            self._indices[node] = super().add(node).index
        return _Simplified(self, self._indices[node])


@dataclass(frozen=True)
class _Simplified(Expression):
    def __add__(self, other: Expression) -> Expression:
        if 0 in (self.known, other.known):
            return other if self.known == 0 else self
        return super().__add__(other)

    def __sub__(self, other: Expression) -> Expression:
        if self.known == 0 or other.known is not None:
            return self + -other
        return super().__sub__(other)

    def _times(self, factor: int) -> Expression:
        if factor < 2:
            return self if factor else self.graph.constant(0)
        half = self._times(factor // 2)
        return half + half + self if factor % 2 else half + half

    def __mul__(self, other: Expression) -> Expression:
        if self.known is not None:
            return other * self if other.known is None else super().__mul__(other)
        for x, y in ((self, other), (other, self)):
            step, operands, _ = self.graph.nodes[y.index]
            if step == "times_i" and _Simplified(self.graph, operands[0]).known is not None:
                return (x * _Simplified(self.graph, operands[0])).times_i()
        if other.known is not None and other.known.denominator == 1:
            size = abs(other.known.numerator)
            if size.bit_length() + size.bit_count() - 2 <= _MOST_ADDITIONS:
                return self._times(size) if other.known >= 0 else -self._times(size)
        return self.square() if other.index == self.index else super().__mul__(other)

    def select(self, if_set: Expression, if_clear: Expression) -> Expression:
        """The parser bounds the size of every number, so no new one may start here."""
        is_needless = if_set == if_clear and if_set.known is None
        return if_set if is_needless else super().select(if_set, if_clear)


def simplified(formula: Formula) -> Formula:
    if isinstance(formula.graph, SharingGraph):
        return formula
    graph = SharingGraph()
    graph.divisors = dict(formula.graph.divisors)
    values: list[Expression] = []
    for graph.line, node in zip(formula.graph.lines, formula.graph.nodes, strict=True):
        operands = [values[index] for index in node.operands]
        values.append(take_step(node.step, operands) if operands else graph.add(node))
        if len(graph.nodes) > MOST_STEPS:
            raise BadInput(f"{formula.name}, line {graph.line}: it has over {MOST_STEPS} steps")
    inputs, outputs, bits = (
        {name: values[index].index for name, index in named.items()}
        for named in (formula.inputs, formula.outputs, formula.bits)
    )
    rolled = formula.rolled and simplified(formula.rolled)
    return replace(formula, graph=graph, inputs=inputs, outputs=outputs, bits=bits, rolled=rolled)


@cache
def simplified_bundled(name: str, points: int) -> Formula:
    return simplified(bundled(name)).for_points(points)


def formula_to_compile(source: Formula | str | Path) -> Formula:
    return simplified(source if isinstance(source, Formula) else load_formula(source))
