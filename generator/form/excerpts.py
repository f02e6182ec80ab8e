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


def excerpt(
    graph: Form,
    in_fp2: bool,
    inputs: Mapping[int, str],
    bits: Mapping[int, str],
    outputs: Mapping[str, int],
    first: Sequence[int] = (),
) -> str:
    """It takes the form's own steps, so that a proof of the whole needs no algebra. The `first`
    nodes come in that order, each after what it needs."""
    names = {**inputs, **bits}
    lines: list[str] = []
    used = set(outputs.values())
    goals = [*([each] for each in first), list(outputs.values())]
    for node in (each for goal in goals for each in needed(graph, goal, names)):
        step, operands, value = graph.nodes[node]
        used.update(operands)
        if step == "constant":
            real, *others = (centred(each, graph.fp.p) for each in value)
            names[node] = f"({real} + ({others[0]}) * i)" if any(others) else f"({real})"
        else:
            names[node] = f"v{len(lines)}"
            lines.append(f"{names[node]} = {_SPELLINGS[step].format(*map(names.get, operands))}")
    head = [
        f"field {'fp2' if in_fp2 else 'fp'}",
        f"in {', '.join(dict.fromkeys(inputs.values()))}",
        *(f"bit {name}" for node, name in bits.items() if node in used),
        f"out {', '.join(outputs)}",
    ]
    results = (f"{name} = {names[node]}" for name, node in outputs.items())
    return "\n".join([*head, *lines, *results])
