"""Helpers whose contracts are a line of a program: those on bits, and powers."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from emulate.model.contract import Contract
from emulate.model.layout import Layout
from emulate.model.programs.meaning import exported_operation
from emulate.model.programs.program import program_on
from emulate.model.programs.types import Bit, Type
from emulate.model.rings import PlainModulus

from ...form.wiring import InvertedWire, Strand

# By step, its expression. "same" gives a flag of all ones from any Bit.
LOGIC = {"same": "a", "not": "~a", "and": "a & b", "or": "a | b", "xor": "a != b"}
# A kernel takes no more sources than fit in registers on every target.
MOST_SOURCES = 3
_NAMES = "abc"


def helper_for(
    layout: Layout, step: str, types: Sequence[Type], result: Type, expression: str
) -> tuple[str, Contract]:
    """Its name and its contract. The parameters are a, b and c."""
    parameters = ", ".join(f"{name}: {kind}" for name, kind in zip(_NAMES, types, strict=False))
    text = f"def {step}_step({parameters}) -> {result}:\n    return {expression}"
    program = program_on(text, PlainModulus(layout.p, layout.nonresidue))
    contract = Contract.standard(layout, exported_operation(program, f"{step}_step"))
    name = f"{step}_{hashlib.sha256(text.encode()).hexdigest()[:6]}"
    return name, replace(contract, in_place=step != "wire")


def wiring(wires: Sequence[Strand], types: Sequence[Type], result: Type) -> str:
    def run(wire: Strand) -> str:
        if wire.source is None:
            return f"Bits[{wire.length}]({wire.start:#x})"
        name = "~" * isinstance(wire, InvertedWire) + _NAMES[wire.source]
        is_a_bit = isinstance(types[wire.source], Bit)
        return f"Bits([{name}])" if is_a_bit else f"{name}[{wire.start}:{wire.start + wire.length}]"

    whole = " + ".join(map(run, wires))
    return f"Bit({whole})" if isinstance(result, Bit) else whole
