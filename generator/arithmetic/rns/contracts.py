"""What each kernel on residues must compute, as the text of a formula on its buffers."""

from collections.abc import Sequence
from dataclasses import replace

from emulate.model.contract import Contract
from emulate.model.formulas import parse_formula
from emulate.model.formulas.meaning import array, operation_of
from emulate.model.layout import Layout
from emulate.model.signatures import Argument

from .bases import Bases
from .sums import Choice, Definition, Factor

BIT_NAME = "if_0"


def _signed(terms: Sequence[tuple[int, str]]) -> str:
    """From each term's coefficient, and its other factors."""
    texts = (
        f"{'-' if c < 0 else '+'} {rest if abs(c) == 1 and rest else abs(c)}"
        + (f" * {rest}" if abs(c) != 1 and rest else "")
        for c, rest in terms
        if c
    )
    return " ".join(texts).removeprefix("+ ") or "0"


def expression(x: Definition, names: Sequence[str]) -> str:
    def factor(terms: Factor) -> str:
        text = _signed([(c, names[value]) for value, c in terms])
        return f"({text})" if terms[1:] else text

    if isinstance(x, Choice):
        sides = (expression(each, names) for each in (x.if_set, x.if_clear))
        return f"select({BIT_NAME}, {', '.join(sides)})"
    products = [(c, f"{factor(one)} * {factor(other)}") for (one, other), c in x.products]
    return _signed([*products, *((c, names[value]) for value, c in x.linear), (x.constant, "")])


def in_residues(argument: Argument, bases: Bases) -> Argument:
    return replace(argument, limbs=bases.form, bounds=(bases.form.below,) * len(argument.offsets))


def side_by_side(layout: Layout, name: str, count: int, bases: Bases | None) -> Argument:
    """With no bases, the elements are in words."""
    size = bases.element_bytes if bases else layout.element_bytes
    argument = replace(
        array(False, name, (f"{name}{index}" for index in range(count))),
        offsets=tuple(range(0, count * size, size)),
        bounds=(layout.element_below,) * count,
    )
    return in_residues(argument, bases) if bases else argument


def contract_for(
    layout: Layout, arguments: Sequence[Argument], definitions: Sequence[Definition]
) -> Contract:
    """The values in the definitions count through the numbers of the inputs."""
    r, *inputs = arguments
    names = [name for each in inputs for name in each.entries]
    lines = ["field fp", f"in {', '.join(names)}"]
    lines += [f"bit {BIT_NAME}"] if isinstance(definitions[0], Choice) else []
    lines += [f"out {', '.join(r.entries)}"]
    pairs = zip(r.entries, definitions, strict=True)
    lines += (f"{name} = {expression(each, names)}" for name, each in pairs)
    operation = operation_of(parse_formula("stage", "\n".join(lines)), layout, arguments)
    return replace(Contract.standard(layout, operation), in_place=False)
