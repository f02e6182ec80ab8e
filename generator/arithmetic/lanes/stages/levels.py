"""Put a formula's products in levels, so that those of one level are independent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ....form.terms import Form

PRODUCT_STEPS = ("mul", "sqr", "select")
LANE_STEPS = (
    "input",
    "constant",
    "add",
    "sub",
    "neg",
    "conjugate",
    "times_i",
    *PRODUCT_STEPS,
)
# A sum of more addends than this waits for the next level, where it starts from stored values.
_HEAVIEST_SUM, _MOST_IN_A_LEVEL = 16, 8


def stored_nodes(graph: Form, levels: Mapping[int, int], wanted: Collection[int]) -> set[int]:
    """Those that a later level or the caller reads."""
    pairs = ((x, node) for node in levels for x in graph.nodes[node].operands)
    return {x for x, reader in pairs if levels.get(x, 0) < levels[reader]}.union(wanted)


@dataclass(frozen=True)
class Leveller:
    """Level 0 is for the sums that are formed anew by each level that reads them."""

    graph: Form
    # The steps that count as products.
    tasks: Collection[str]
    per_vector: int

    def _is_task(self, node: int) -> bool:
        return self.graph.nodes[node].step in self.tasks

    def _heights(self, nodes: Sequence[int]) -> dict[int, int]:
        """For each node, the most products on a path from it to a result."""
        heights = dict.fromkeys(nodes, 0)
        for node in reversed(nodes):
            heights[node] += self._is_task(node)
            operands = (x for x in self.graph.nodes[node].operands if x in heights)
            heights |= {x: max(heights[x], heights[node]) for x in operands}
        return heights

    def _taken(self, free: list[int], heights: Mapping[int, int], is_eager: bool) -> list[int]:
        """Unless it is eager: those that cannot wait, and as many others as fill their vectors."""
        free = sorted(free, key=lambda node: -heights[node])
        urgent = sum(is_eager or heights[node] == heights[free[0]] for node in free)
        most = max(self.per_vector, _MOST_IN_A_LEVEL)
        return free[: min(urgent + -urgent % self.per_vector, most)]

    def levels(self, nodes: Sequence[int], is_eager: bool) -> dict[int, int]:
        heights = self._heights(nodes)
        levels: dict[int, int] = {}
        weights: dict[int, int] = {}
        waiting = list(nodes)
        level = 0

        def is_known(node: int) -> bool:
            return all(x in levels or x not in heights for x in self.graph.nodes[node].operands)

        while waiting:
            free = [x for x in waiting if level and self._is_task(x) and is_known(x)]
            levels |= dict.fromkeys(self._taken(free, heights, is_eager), level)
            for node in waiting:
                if self._is_task(node) or not is_known(node):
                    continue
                operands = self.graph.nodes[node].operands
                formed = (x for x in operands if levels.get(x) in (0, level))
                weight = len(operands) + sum(weights.get(x, 1) - 1 for x in formed)
                has_only_stored = all(levels.get(x, 0) < level for x in operands)
                heaviest = _HEAVIEST_SUM if level else _HEAVIEST_SUM // 2
                if weight <= heaviest or (level and has_only_stored):
                    levels[node] = level
                weights[node] = weight
            waiting = [node for node in waiting if node not in levels]
            level += 1
        return levels
