"""Put a formula's products in levels, so that those of one level are independent."""

from collections.abc import Sequence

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


def _heights(graph: Form, nodes: Sequence[int]) -> dict[int, int]:
    """For each node, the most products on a path from it to a result."""
    heights = dict.fromkeys(nodes, 0)
    for node in reversed(nodes):
        step, operands, _ = graph.nodes[node]
        heights[node] += step in PRODUCT_STEPS
        heights |= {x: max(heights[x], heights[node]) for x in operands if x in heights}
    return heights


def levels_of(graph: Form, nodes: Sequence[int], per_vector: int, is_eager: bool) -> dict[int, int]:
    """Level 0 is sums of what is ready. Unless it is eager, a level takes the products that
    cannot wait, and as many others as fill its vectors."""
    heights, levels, weights = _heights(graph, nodes), dict[int, int](), dict[int, int]()
    waiting, level = list(nodes), 0

    def is_known(node: int) -> bool:
        return all(x in levels or x not in heights for x in graph.nodes[node].operands)

    while waiting:
        free = [
            x for x in waiting if graph.nodes[x].step in PRODUCT_STEPS and level and is_known(x)
        ]
        free.sort(key=lambda node: -heights[node])
        urgent = sum(is_eager or heights[node] == heights[free[0]] for node in free)
        room = min(-(-urgent // per_vector) * per_vector, max(per_vector, _MOST_IN_A_LEVEL))
        levels |= dict.fromkeys(free[:room], level)
        for node in waiting:
            step, operands, _ = graph.nodes[node]
            if step not in PRODUCT_STEPS and is_known(node):
                weight = sum(
                    weights.get(x, 1) if levels.get(x) in (0, level) else 1 for x in operands
                )
                if weight <= (_HEAVIEST_SUM if level else _HEAVIEST_SUM // 2) or (
                    level and all(levels.get(x, 0) < level for x in operands)
                ):
                    levels[node], weights[node] = level, weight
        waiting, level = [node for node in waiting if node not in levels], level + 1
    return levels
