"""The part of a formula that one stage computes, as text for that stage's contract."""

from collections.abc import Mapping

from emulate.model.towers import centred

from ....form.straight import Straight
from .levels import needed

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


def excerpt(formula: Straight, inputs: Mapping[int, str], outputs: Mapping[str, int]) -> str:
    """It takes the formula's own steps, so that a proof of the whole needs no algebra."""
    names, lines, bits = dict(inputs), list[str](), list[str]()
    for node in needed(formula.graph, list(outputs.values()), inputs):
        step, operands, value = formula.graph.nodes[node]
        if node in formula.bits.values():
            names[node] = f"if_{list(formula.bits.values()).index(node)}"
            bits.append(f"bit {names[node]}")
        elif step == "constant":
            real, *others = (centred(each, formula.graph.fp.p) for each in value)
            names[node] = f"({real} + ({others[0]}) * i)" if any(others) else f"({real})"
        else:
            names[node] = f"v{len(lines)}"
            lines.append(f"{names[node]} = {_SPELLINGS[step].format(*map(names.get, operands))}")
    head = [f"field {'fp2' if formula.in_fp2 else 'fp'}", f"in {', '.join(inputs.values())}"]
    results = (f"{name} = {names[node]}" for name, node in outputs.items())
    return "\n".join([*head, *bits, f"out {', '.join(outputs)}", *lines, *results])
