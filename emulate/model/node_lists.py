"""What the graphs of formulas and of programs have in common."""

from collections.abc import Iterable, Sequence
from typing import Protocol


class _Node(Protocol):
    @property
    def operands(self) -> tuple[int, ...]: ...


class NodeList:
    """Each operand of a node is the index of an earlier node."""

    nodes: Sequence[_Node]

    def needed_for(self, results: Iterable[int]) -> list[int]:
        needed = set(results)
        for index in reversed(range(len(self.nodes))):
            if index in needed:
                needed.update(self.nodes[index].operands)
        return sorted(needed)
