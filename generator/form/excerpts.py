"""A part of a field form as the text of a formula, for the contract of a kernel that does it."""

from collections.abc import Collection, Mapping, Sequence

from emulate.model.towers import centred

from .terms import Form

_SPELLINGS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "mul": "{} * {}",
    "neg": "-{}",
    "sqr": "{}^2",
    "conjugate": "conj({})",
    "times_i": "i * {}",
    "select": "select({}, {}, {})",
}


def needed(graph: Form, wanted: Collection[int], ready: Collection[int]) -> list[int]:
    """The nodes that lie between the ready ones and the wanted ones, in order."""
    found: set[int] = set()
    waiting = list(wanted)
    while waiting:
        if (node := waiting.pop()) not in found and node not in ready:
            found.add(node)
            waiting += graph.nodes[node].operands
    return sorted(found)


class Excerpt:
    """It takes the form's own steps, so that a proof of the whole needs no algebra."""

    def __init__(
        self,
        graph: Form,
        in_fp2: bool,
        inputs: Mapping[int, str],
        bits: Mapping[int, str],
        outputs: Mapping[str, int],
    ) -> None:
        self._graph = graph
        self._outputs = outputs
        self._names = {**inputs, **bits}
        steps = needed(graph, list(outputs.values()), self._names)
        used = {operand for node in steps for operand in graph.nodes[node].operands}
        self._head = [
            f"field {'fp2' if in_fp2 else 'fp'}",
            f"in {', '.join(dict.fromkeys(inputs.values()))}",
            *(f"bit {name}" for node, name in bits.items() if node in used),
            f"out {', '.join(outputs)}",
        ]
        self._lines: list[str] = []

    def _assigned(self, expression: str) -> str:
        name = f"v{len(self._lines)}"
        self._lines.append(f"{name} = {expression}")
        return name

    def add(self, wanted: Collection[int]) -> None:
        """Their lines come next, after what they need."""
        names = self._names
        for node in needed(self._graph, wanted, names):
            step, operands, value = self._graph.nodes[node]
            if step == "constant":
                real, *others = (centred(each, self._graph.fp.p) for each in value)
                names[node] = f"({real} + ({others[0]}) * i)" if any(others) else f"({real})"
            else:
                names[node] = self._assigned(_SPELLINGS[step].format(*map(names.get, operands)))

    def cut_at(self, groups: Sequence[Sequence[int]]) -> list[int]:
        """Give each node a line that only later groups read, and return the numbers of those."""
        numbers = []
        for group in groups:
            kept = dict(self._names)
            self.add(group)
            for node in group:
                kept[node] = self._assigned(f"{self._names[node]} + 0")
                numbers.append(len(self._head) + len(self._lines))
            self._names = kept
        return numbers

    def finished(self) -> str:
        self.add(list(self._outputs.values()))
        results = (f"{name} = {self._names[node]}" for name, node in self._outputs.items())
        return "\n".join([*self._head, *self._lines, *results])
