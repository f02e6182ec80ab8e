"""Write the JSON of a manifest that the generator made."""

import json
from typing import Any

from ..buffers import buffers_document, resident_document, rns_document
from ..documents import FORMAT
from ..formulas.meaning import FormulaOperation
from ..layout import Layout
from ..programs.meaning import ProgramOperation
from ..rns import Rns
from .records import Cut, Kernel, Manifest


def _cut_text(cut: Cut, layout: Layout) -> str:
    words = " ".join(f"{register}@{instruction}" for instruction, register in cut.words)
    lane = "" if cut.lane is None else f" in lane {cut.lane}"
    return f"line {cut.line} below {layout.bound_text(cut.below)}{lane}: {words}"


def _rns_of(kernel: Kernel) -> Rns | None:
    forms = (each.limbs for each in kernel.contract.operation.arguments)
    return next((each for each in forms if isinstance(each, Rns)), None)


def manifest_text(manifest: Manifest) -> str:
    layout = manifest.layout
    kernels = manifest.kernels.values()
    document = {
        "format": FORMAT,
        "command": manifest.command,
        "source": manifest.source.name,
        "prime": hex(layout.p),
        "target": manifest.machine.name,
        "cpu": manifest.cpu,
        "word_bits": layout.word_bits,
        "limb_bits": layout.limb_bits,
        "limbs": layout.limbs,
        "element_bytes": layout.element_bytes,
        "montgomery_bits": layout.montgomery_bits,
        "element_below": hex(layout.element_below),
        "nonresidue": layout.nonresidue,
        "reserved": list(manifest.reserved),
        "wipe": manifest.wipe,
        "execute_only": manifest.execute_only,
        "constants": dict(manifest.constants),
        "kernels": {k.name: _kernel_document(k, layout) for k in kernels if not k.helper},
        "helpers": {k.name: _kernel_document(k, layout) for k in kernels if k.helper},
    }
    if layout.vector_bits:
        document |= {key: getattr(layout, key) for key in ("vector_bits", "lanes", "limb_slack")}
    for packed in {each.contract.layout for each in kernels} - {layout}:
        keys = ("lanes", "limb_bits", "limbs", "montgomery_bits")
        document["packed"] = {
            "target": manifest.widest.name,
            **{key: getattr(packed, key) for key in keys},
            "element_below": hex(packed.element_below),
        }
    residents = [
        (kernel, argument)
        for kernel in kernels
        for argument in kernel.contract.operation.arguments
        if argument.resident and argument.limbs
    ]
    if residents:
        table = resident_document([each for _, each in residents], layout)
        document["resident"] = table | {"when": residents[0][0].when}
    for form in filter(None, map(_rns_of, kernels)):
        document["rns"] = rns_document(form, layout)
    if manifest.machine.convention.red_zone:
        document["red_zone"] = bool(manifest.red_zone)
    if manifest.machine.windows:
        document["windows_entries"] = manifest.windows_entries
    return json.dumps(document, indent=2) + "\n"


def _kernel_document(kernel: Kernel, usual: Layout) -> dict[str, Any]:
    contract = kernel.contract
    terms: dict[str, Any] = {
        "formula": contract.operation.formula,
        "arguments": contract.parameter_names,
        "below": {
            a.name: contract.below[a.name] for a in contract.operation.arguments if not a.bounds
        },
        "in_place": contract.in_place,
    }
    if contract.offset:
        terms["offset"] = contract.layout.bound_text(contract.offset)
    document: dict[str, Any] = {"symbol": kernel.symbol, "method": kernel.method, "contract": terms}
    if contract.clobbers:
        terms["clobbers"] = " ".join(contract.clobbers)
    if isinstance(contract.operation, FormulaOperation):
        source = contract.operation.source
        document |= {"formula": source.text.split("\n"), "points": source.points}
        document |= {"repeat": True} if source.repeats else {}
        if buffers := buffers_document(contract.operation, contract.layout):
            document["buffers"] = buffers
    elif isinstance(operation := contract.operation, ProgramOperation):
        text = {"formula": operation.program.text.split("\n"), "digest": operation.digest}
        document |= {"within": kernel.within} if kernel.within else text
        document["function"] = operation.function.name
    elif kernel.name != contract.operation.name:
        document["operation"] = contract.operation.name
    document |= {"shape": dict(contract.operation.shape)} if contract.operation.shape else {}
    document |= {key: getattr(kernel, key) for key in ("needs", "when") if getattr(kernel, key)}
    if contract.layout != usual:
        document["packed"] = True
    if _rns_of(kernel) and "buffers" not in document:
        document["rns"] = True
    if kernel.leaves:
        registers, stack_bytes = kernel.leaves
        document["leaves"] = {"registers": " ".join(registers), "stack_bytes": stack_bytes}
    if kernel.choices:
        document["choices"] = {
            question: "+".join(map(str, answer)) if isinstance(answer, tuple) else answer
            for question, answer in kernel.choices.items()
        }
    if kernel.cuts:
        document["cuts"] = [_cut_text(each, kernel.contract.layout) for each in kernel.cuts]
    if kernel.hints:
        document["hints"] = {name: hex(value) for name, value in kernel.hints.items()}
    return document
