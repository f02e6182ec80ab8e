"""A formula's text as a list of nodes, one for each operator that it writes.

Arithmetic on numbers alone is worked out, and a product with 0 is 0, which depends on no point.
Nothing else is rewritten or shared. `functions.py` makes it a function of a program.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from ..node_lists import NodeList

Operator = Literal[
    "input", "bit", "constant", "add", "sub", "neg", "mul", "sqr", "inv",
    "conjugate", "times_i", "select", "sqrt",
]  # fmt: skip


class Node(NamedTuple):
    step: Operator
    # Each operand is the index of an earlier node.
    operands: tuple[int, ...] = ()
    # A constant's value, or what tells one input from another.
    value: Fraction | str = ""


class Graph(NodeList):
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        # For each node, this holds the line of the formula that first needed it.
        self.lines: list[int] = []
        self.line = 0
        # The numbers that it divides by, with their lines.
        self.divisors: dict[Fraction, int] = {}

    def add(self, node: Node) -> "Expression":
        self.nodes.append(node)
        self.lines.append(self.line)
        return Expression(self, len(self.nodes) - 1)

    def input(self, name: str) -> "Expression":
        return self.add(Node("input", value=name))

    def constant(self, value: Fraction | int) -> "Expression":
        return self.add(Node("constant", value=Fraction(value)))


@dataclass(frozen=True)
class Expression:
    """A node of a graph. Each operator adds one more."""

    graph: Graph
    index: int

    @property
    def known(self) -> Fraction | None:
        value = self.graph.nodes[self.index].value
        return value if isinstance(value, Fraction) else None

    def _apply(self, step: Operator, *others: "Expression") -> "Expression":
        return self.graph.add(Node(step, (self.index, *(other.index for other in others))))

    def __add__(self, other: "Expression") -> "Expression":
        if self.known is None or other.known is None:
            return self._apply("add", other)
        return self.graph.constant(self.known + other.known)

    def __neg__(self) -> "Expression":
        return self._apply("neg") if self.known is None else self.graph.constant(-self.known)

    def __sub__(self, other: "Expression") -> "Expression":
        if self.known is None or other.known is None:
            return self._apply("sub", other)
        return self.graph.constant(self.known - other.known)

    def __mul__(self, other: "Expression") -> "Expression":
        if 0 in (self.known, other.known):
            return self.graph.constant(0)
        if self.known is None or other.known is None:
            return self._apply("mul", other)
        return self.graph.constant(self.known * other.known)

    def square(self) -> "Expression":
        return self._apply("sqr") if self.known is None else self * self

    def conjugate(self) -> "Expression":
        return self._apply("conjugate") if self.known is None else self

    def times_i(self) -> "Expression":
        return self._apply("times_i")

    def select(self, if_set: "Expression", if_clear: "Expression") -> "Expression":
        """This node is a bit."""
        return self._apply("select", if_set, if_clear)

    def sqrt(self) -> "Expression":
        return self._apply("sqrt")

    def inverse(self) -> "Expression":
        """The inverse of 0 is taken to be 0."""
        if self.known is None:
            return self._apply("inv")
        self.graph.divisors.setdefault(self.known, self.graph.line)
        return self.graph.constant(1 / self.known if self.known else 0)
