"""A function as a graph, with one node for each step that its text takes on secret values.

Whatever depends on no argument has been worked out. Nothing is rewritten or shared: the checks take
this graph for the meaning of the text, and must not repeat a mistake of the compiler's.
`evaluation.py` says what each step means.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..node_lists import NodeList
from .types import Type


class Node(NamedTuple):
    step: str
    # Each operand is the index of an earlier node.
    operands: tuple[int, ...] = ()
    # What the step needs besides, such as a constant's value.
    detail: Any = None


class Position(NamedTuple):
    """A public number: `start`, plus each slope times one of the node's later operands."""

    start: int
    slopes: tuple[int, ...] = ()


class Wire(NamedTuple):
    """A run of bits from the operand with that index. With none, `start` is the run's value."""

    source: int | None
    start: int
    length: int


class Function(NodeList):
    def __init__(self, name: str, key: str = "") -> None:
        """Functions with one key, unless it is empty, are the same function."""
        self.name, self.key = name, key
        self.nodes: list[Node] = []
        # By node: its type, and the line of the text that made it.
        self.types: list[Type] = []
        self.lines: list[int] = []
        self.parameters: list[int] = []
        self.results: list[int] = []

    def add(self, node: Node, kind: Type, line: int) -> int:
        self.nodes.append(node)
        self.types.append(kind)
        self.lines.append(line)
        return len(self.nodes) - 1

    def add_parameter(self, kind: Type, line: int) -> int:
        self.parameters.append(self.add(Node("input", (), len(self.parameters)), kind, line))
        return self.parameters[-1]

    @cached_property
    def order(self) -> list[int]:
        """The nodes that the results need. Read it only once the function is complete."""
        return self.needed_for(self.results)

    @cached_property
    def last_uses(self) -> dict[int, int]:
        """By node, the last node that reads it. A result is read after them all."""
        uses = {operand: index for index in self.order for operand in self.nodes[index].operands}
        return uses | dict.fromkeys(self.results, len(self.nodes))

    def inner(self) -> Iterator[tuple[Node, "Function"]]:
        """Each call and loop, with the function that it runs."""
        for node in (self.nodes[index] for index in self.order):
            if node.step in ("call", "loop"):
                yield node, node.detail if node.step == "call" else node.detail.body

    @cached_property
    def family(self) -> list["Function"]:
        """This one and all that it runs, each after those that it runs itself."""
        below = (each for _, inner in self.inner() for each in inner.family)
        return [*dict.fromkeys(below), self]

    @cached_property
    def size(self) -> int:
        """Its nodes, with every call inlined and each loop's body taken once."""
        return len(self.order) + sum(inner.size for _, inner in self.inner())

    def has(self, *steps: str) -> bool:
        return any(each.nodes[at].step in steps for each in self.family for at in each.order)


Role = Literal["carried", "entry", "fixed"]


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop's first operand is its count, for which the body gets the laps that are done.

    Each other operand has a role. The body's results are the carried values, and then an entry of
    each stream that it makes. It goes through streams from their ends if it is reversed.
    """

    body: Function
    roles: tuple[Role, ...]
    is_reversed: bool = False

    @property
    def carried(self) -> int:
        return self.roles.count("carried")

    @property
    def is_sweep(self) -> bool:
        """Whether it reads or makes a stream."""
        return "entry" in self.roles or len(self.body.results) > self.carried
