"""Kernels as the templates show them: prototypes, contracts and lines."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from emulate.model.contract import Contract
from emulate.model.formulas.meaning import FormulaOperation
from emulate.model.manifest import Kernel, Manifest
from emulate.model.programs.meaning import ProgramOperation
from emulate.model.rns import Rns
from emulate.model.signatures import Argument

from ..algebra.field import DIGIT_BITS
from ..targets.listing import TAG
from ..targets.portable.rust import rust_parameter


def c_parameters(kernel: Kernel) -> list[tuple[str, str]]:
    """Each one's type and name."""
    layout, parameters = kernel.contract.layout, []
    for index, names in enumerate(kernel.contract.parameters):
        if names and names[0].is_public:
            parameters.append(("size_t ", names[0].name))
            continue
        if not names or names[0].kind == "word":
            bits = 8 * layout.part_bytes(names[0]) if names else DIGIT_BITS
            parameters.append((f"uint{bits}_t ", names[0].name if names else f"unused{index}"))
            continue
        unit = "uint8_t" if names[0].kind == "bytes" else f"uint{layout.word_bits}_t"
        const = "" if any(argument.written for argument in names) else "const "
        parameters.append((f"{const}{unit} *", "_".join(a.name for a in names)))
    return parameters


def c_bytes(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def rust_type(c_type: str) -> str:
    unit = "u" + ("".join(filter(str.isdigit, c_type)) or "size")
    return f"*{'const' if 'const' in c_type else 'mut'} {unit}" if "*" in c_type else unit


def prototype(kernel: Kernel) -> str:
    result = "uint32_t" if kernel.contract.operation.flag else "void"
    return f"{result} {kernel.symbol}({', '.join(map(''.join, c_parameters(kernel)))})"


def rust_signature(kernel: Kernel) -> str:
    pairs = (f"{rust_parameter(name)}: {rust_type(kind)}" for kind, name in c_parameters(kernel))
    result = " -> u32" if kernel.contract.operation.flag else ""
    return f"fn {kernel.symbol}({', '.join(pairs)}){result}"


def _extent(contract: Contract, argument: Argument) -> str:
    operation = contract.operation
    if argument.name in operation.lengths:
        return "the length of each array, which is public"
    if argument.is_count and isinstance(operation, FormulaOperation):
        return "any count, which is public; 0 copies the inputs that the outputs are named for"
    if argument.is_count:
        return "any count, which is public"
    if argument.is_condition and not contract.operation.moves:
        if contract.layout.lanes > 1:
            return "a secret condition, of which bit k counts for element k"
        return "a secret condition, of which only bit 0 counts"
    layout = contract.layout
    if argument.resident and isinstance(operation, ProgramOperation):
        written = dict(operation.written_types)[argument.name]
        return f"{written}, in RESIDENT_WORDS({argument.resident}) words of a private layout"
    if isinstance(limbs := argument.limbs, Rns):
        return f"residues of {limbs.count} words, within +-{layout.bound_text(limbs.below)}"
    if limbs:
        form = f"{limbs.count} limbs of {limbs.bits} bits, {limbs.stride} bytes apart"
        side = "within +-" if limbs.signed else "below "
        largest = layout.bound_text(contract.bound(argument))
        return f"lanes of {form}, with R = 2^{limbs.montgomery_bits}, {side}{largest}"
    size, bound = layout.lane_bytes(argument), contract.bound(argument)
    words = size * 8 // layout.word_bits
    order = "big" if contract.operation.name.endswith("_be") else "little"
    extent = {
        "bytes": f"{size * len(argument.parts)} bytes, {order}-endian, at any alignment",
        "word": f"{8 * size} bits",
        "fp2": f"2 x {words} words, real part first",
    }.get(argument.kind, f"{words} word{'s' if words > 1 else ''}")
    if argument.entries or argument.length:
        extent = f"an array, each of {extent}"
    if isinstance(operation, ProgramOperation) and argument.name in dict(operation.written_types):
        elements = f"{argument.width} x " if argument.width > 1 else ""
        extent = extent.replace(f"{words} word", f"{elements}{words} word")
        extent = f"{dict(operation.written_types)[argument.name]}, as {extent}"
    if layout.lanes > 1 and argument.kind != "word":
        order = "limb by limb" if layout.in_limbs(argument) else "one after another"
        extent = f"{layout.lanes} numbers, {order}, each of {extent}"
    if layout.least(argument, bound):
        limit = layout.limb_ranges(argument, bound)[0][1]
        return f"{extent}, within +-{layout.bound_text(bound)}, lower limbs within +-{limit:#x}"
    return extent + (", any value" if bound == 256**size else f", below {layout.bound_text(bound)}")


def _sharing(contract: Contract) -> list[str]:
    buffers = (each for each in contract.inputs if each.kind != "word")
    pairs = product(contract.outputs, buffers)
    apart = [f"{r.name} from {a.name}" for r, a in pairs if not contract.may_share([r], [a])]
    lines = ["A result may be the same buffer as an input, but may not overlap one in part."]
    lines += [f"These must be apart all the same: {', '.join(apart)}."] if apart else []
    return lines + ["The results must be apart from each other."] * (len(contract.outputs) > 1)


def terms(kernel: Kernel) -> list[str]:
    """The contract, a line for each term."""
    contract = kernel.contract
    operation = contract.operation
    is_packed = contract.layout.lanes > 1
    names: dict[str, list[str]] = {}
    for argument in operation.arguments:
        names.setdefault(_extent(contract, argument), []).append(argument.name)
    lines = [operation.formula, *(f"{', '.join(names[extent])}: {extent}" for extent in names)]
    if contract.layout.nonresidue != -1 and re.search(r"Fp2|i\^2", operation.formula):
        lines.append(f"i^2 = {contract.layout.nonresidue}")
    if contract.offset:
        lines.append(f"offset: {contract.layout.bound_text(contract.offset)}")
    if contract.clobbers:
        lines.append("Its caller saves the callee-saved registers for it.")
    if operation.flag and is_packed:
        lines.append("Returns bit k set if it is true of element k.")
    elif operation.flag and operation.true_is == 1:
        lines.append("Returns 1 or 0.")
    elif operation.flag:
        lines.append("Returns all ones for true, 0 for false.")
    if is_packed and "c" in contract.positions and operation.moves:
        lines.append("Element k follows bit k of c.")
    if contract.outputs and not contract.in_place and all(each.read for each in contract.outputs):
        lines.append("No buffer that it writes may overlap another.")
    elif contract.outputs and not contract.in_place:
        lines.append("The result must be apart from the inputs.")
    elif operation.overlays_half:
        lines.append("r may be either half of an input.")
    elif contract.outputs and (type(operation) is ProgramOperation or operation.lengths):
        lines += _sharing(contract)
    elif contract.outputs:
        lines.append("Any two buffers may be the same; none may overlap in part.")
    return lines


class Block(NamedTuple):
    """A Resident takes so many words for each so many of its elements."""

    elements: int
    words: int


def resident_block(manifest: Manifest) -> Block | None:
    layout = manifest.layout
    arguments = (x for k in manifest.kernels.values() for x in k.contract.operation.arguments)
    residents = sorted((x for x in arguments if x.resident), key=lambda x: not x.limbs)
    if not residents:
        return None
    if not (limbs := residents[0].limbs):
        return Block(1, layout.element_words)
    lanes = limbs.stride // limbs.size
    words = limbs.stride * limbs.count * 8 // layout.word_bits
    return Block(lanes, max(words, lanes * layout.element_words))


def from_a_program(kernel: Kernel) -> bool:
    return type(kernel.contract.operation) is ProgramOperation


def body(lines: Sequence[str], tag: str) -> str:
    return "\n".join(lines).replace(TAG, tag)


FILTERS = (body, c_bytes, c_parameters, prototype, resident_block, rust_signature, rust_type, terms)
