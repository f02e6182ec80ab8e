"""Read a manifest, and refuse whatever in it makes no sense."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import UNSET, Struct, structs

from ...errors import BadInput, DoubtfulInput, quoted, suggestion
from ...system.schema import given_or, parsed, require_known
from ..buffers import buffers_of, required_rns, residence_of, rns_of
from ..built_for import built_for
from ..contract_terms import contract_of
from ..documents import hex_number, read_document
from ..formulas import formula_in
from ..formulas.meaning import operation_of
from ..indexed import lookup_in
from ..layout import Layout
from ..machines import ACCELERATOR, MACHINES, Machine, machine_named
from ..manifest_schema import ContractTable, KernelTable, ManifestTable, TextTable
from ..operations import CHECKABLE
from ..primes import require_nonresidue, require_odd_prime
from ..programs.meaning import ProgramOperation, exported_operation, inner_operation
from ..programs.program import exported_names, program_on
from ..programs.source import is_program
from ..programs.types import BIT
from ..rings import PlainModulus
from ..rns import Rns
from ..shaped import shaped_operation
from ..signatures import Argument, Operation, Residence
from ..sources import OWN_DATA_BYTES, sources_in
from .records import (
    FEWEST_LIMB_BITS,
    MOST_LIMBS,
    RESERVABLE,
    Cut,
    Kernel,
    Manifest,
    Origin,
    Remains,
)

_KEYS = ManifestTable.__struct_fields__

_CUT = re.compile(
    r"line (\d{1,6}) below ([\w^]+)(?: in lane ([0-7]))?:((?: [a-z0-9]+@\d{1,7}){1,300})", re.ASCII
)


def load_manifest(path: Path | str, source: Path | str | None = None) -> Manifest:
    """`source` takes the place of the manifest's own, as an object file from a build may."""
    given = {} if source is None else {"source": str(Path(source).absolute())}
    return read_document(Path(path), lambda document: parse_manifest(document | given, Path(path)))


def parse_manifest(document: dict[str, Any], path: Path) -> Manifest:
    if document.get("target") == ACCELERATOR:
        raise BadInput("it is for microcode, which only `fieldsmith verify` and `prove` take")
    for key in document:
        if key not in _KEYS:
            warnings.warn(f"{path}: {_ignored(key)}", DoubtfulInput, stacklevel=2)
    # This key means nothing on a machine without such entry points, whatever its value is.
    if not any(each.windows and each.name == document.get("target") for each in MACHINES.values()):
        document.pop("windows_entries", None)
    table = parsed(document, ManifestTable)
    target = machine_named(table.target)
    source = path.parent / given_or(table.source, path.stem + target.source_suffix)
    machine = built_for(target, source)
    # A generated manifest knows only the flags with which the checks themselves compile.
    is_users_build = machine.is_c and machine is not target and bool(table.command)
    if scratch := _scratch(table, machine):
        machine = replace(machine, convention=machine.convention.freeing(scratch))
    layout = _layout(table, machine)
    cpu = given_or(table.cpu, target.cpus[0])
    require_known("cpu", [cpu], target.cpus)
    require_known("reserved register", table.reserved, RESERVABLE)
    require_known("constant", table.constants, layout.constants())
    return Manifest(
        layout,
        machine,
        cpu if cpu in machine.cpus else machine.cpus[0],
        source,
        _kernels(table, layout, machine),
        table.constants,
        tuple(table.reserved),
        table.wipe,
        table.execute_only,
        table.command,
        machine.convention.red_zone if table.red_zone or is_users_build else 0,
        table.windows_entries,
        sources_in(table, path.parent, layout),
        scratch,
        tuple(table.guessed),
    )


def _scratch(table: ManifestTable, machine: Machine) -> tuple[str, ...]:
    kept = [name for name in machine.convention.kept if name != "sp"]
    require_known("scratch register", table.scratch, (*kept, *machine.convention.scratch))
    if both := [name for name in table.scratch if name in table.reserved]:
        raise BadInput(f"{both[0]} cannot be both scratch and reserved")
    return tuple(name for name in kept if name in table.scratch)


def _kernels(table: ManifestTable, layout: Layout, machine: Machine) -> dict[str, Kernel]:
    if not table.kernels:
        raise BadInput("'kernels' is empty, so there is nothing to check")
    kernels: dict[str, Kernel] = {}
    packed = _packed_layout(table, machine)
    residence = residence_of(table.resident, layout) if table.resident else None
    rns = rns_of(table.rns, layout) if table.rns else None
    for name, entry in [*table.kernels.items(), *table.helpers.items()]:
        try:
            if name in kernels:
                raise BadInput("it is listed as a helper too")
            keys = parsed(entry, KernelTable)
            if not (own := packed if keys.packed else layout):
                raise BadInput("it is 'packed', but the manifest has no such layout")
            if keys.layout or keys.data:
                _require_a_plain_kernel(name, keys, table, machine)
            if keys.layout:
                own = _layout_within(table, keys.layout, machine)
            in_lanes = residence if table.resident and keys.when == table.resident.when else None
            is_helper = name in table.helpers
            form = rns if is_helper and not (keys.when or keys.packed) else None
            kernel = parse_kernel(name, entry, own, is_helper, kernels, in_lanes, form)
            kernels[name] = kernel
            _require_one_residence(kernel, table, layout)
            _require_its_registers(kernel, table, machine)
            alike = [name for name, each in MACHINES.items() if each.isa == machine.isa]
            require_known("target in 'needs'", filter(None, [kernel.needs]), alike)
            if not table.command:
                _warn_of_narrowed_inputs(kernel)
            if kernel.leaves and not (kernel.helper and table.wipe):
                raise BadInput("only a helper in a manifest with 'wipe' can have 'leaves'")
            if kernel.contract.clobbers and table.wipe and not kernel.leaves:
                raise BadInput("a helper that wipes may not clobber; give it 'leaves'")
        except BadInput as error:
            raise BadInput(f"kernel {quoted(name)}: {error}") from None
    return kernels


def _require_its_registers(kernel: Kernel, table: ManifestTable, machine: Machine) -> None:
    contract, convention = kernel.contract, machine.convention
    free = set(convention.kept) if kernel.helper else set()
    if contract.places:
        free = {*convention.kept, *convention.general, *table.scratch}
        named = [name for place in contract.places for name in place.registers]
        usable = [name for name in convention.general if name not in table.reserved]
        require_known("register", named, usable)
        others = {
            "wipe": table.wipe,
            "windows_entries": table.windows_entries,
            "when": kernel.when,
            "shape": contract.operation.shape,
        }
        for key in filter(others.get, others):
            raise BadInput(f"'registers' cannot go with {key!r}")
    if stray := [x for x in contract.clobbers if x not in free - {"sp", *table.reserved}]:
        raise BadInput(f"it may not clobber {quoted(stray[0])}")


def _require_a_plain_kernel(
    name: str, keys: KernelTable, table: ManifestTable, machine: Machine
) -> None:
    is_special = keys.packed or keys.needs or keys.when or table.resident or table.rns
    if is_special or name in table.helpers or machine.vector_bits or not machine.has_emulator:
        raise BadInput("'layout' and 'data' are for an exported kernel that needs no vector unit")
    if stray := [symbol for symbol in keys.data if symbol not in table.data]:
        raise BadInput(f"its 'data' has {quoted(stray[0])}, which the manifest's 'data' lacks")


def _require_one_residence(kernel: Kernel, table: ManifestTable, layout: Layout) -> None:
    """What one function leaves in a Resident, any other must be able to read."""
    contract = kernel.contract
    residents = [each for each in contract.operation.arguments if each.resident]
    if residents and contract.layout != layout:
        raise BadInput("it has a Resident, so it cannot be 'packed' or have a 'layout'")
    if residents and table.resident and kernel.when.keys() != table.resident.when.keys():
        raise BadInput("it has a Resident, so its 'when' must name the variables of 'resident'")
    if any(contract.below[each.name] != each.below or each.destroyed for each in residents):
        raise BadInput("a Resident takes no bound of its own, and cannot be destroyed")


def _warn_of_narrowed_inputs(kernel: Kernel) -> None:
    contract = kernel.contract
    for argument in (each for each in contract.inputs if not each.bounds):
        text = contract.below[argument.name]
        most = contract.bound(argument)
        if text not in ("any", argument.below) and contract.layout.bound(text) > most:
            doubt = f"kernel {quoted(kernel.name)}: {argument.name} cannot reach {quoted(text)}"
            limit = f"its words hold only values below 2^{most.bit_length() - 1}"
            warnings.warn(f"{doubt}; {limit}", DoubtfulInput, stacklevel=2)


def _ignored(key: str) -> str:
    advice = suggestion(key, _KEYS) or f"the keys are {', '.join(_KEYS)}"
    return f"the unknown key {quoted(key)} is ignored; {advice}"


def _layout(table: ManifestTable, machine: Machine) -> Layout:
    p = hex_number("prime", table.prime)
    word = machine.word_bits
    require_odd_prime(p)
    limb_bits = given_or(table.limb_bits, word)
    if not FEWEST_LIMB_BITS <= limb_bits <= word:
        raise BadInput(f"'limb_bits' must be from {FEWEST_LIMB_BITS} to {word}")
    fewest = -(-p.bit_length() // limb_bits)
    limbs = given_or(table.limbs, fewest)
    if not fewest <= limbs <= fewest + 8 or (limb_bits < word and limbs > MOST_LIMBS):
        raise BadInput(f"'limbs' is {limbs}, but the prime takes {fewest}")
    width = limbs * limb_bits
    montgomery_bits = given_or(table.montgomery_bits, width)
    if not 0 <= montgomery_bits <= 2 * width:
        raise BadInput(f"'montgomery_bits' must be from 0 to {2 * width}")
    below = hex_number("element_below", given_or(table.element_below, hex(p)))
    vector_bits, lanes, slack = _vectors(table, machine)
    layout = Layout(p, word, limb_bits, limbs, montgomery_bits, below, vector_bits, lanes, slack)
    layout = replace(layout, unsigned_limbs=table.unsigned_limbs, magnitudes=table.magnitudes)
    if layout.magnitudes and (layout.saturated or layout.signed or layout.vector_bits):
        raise BadInput("'magnitudes' needs unsigned limbs that leave spare bits, and no vectors")
    most = layout.capacity(Argument("", "element")) if layout.magnitudes else 1 << width
    if not 0 < below <= most:
        raise BadInput(f"'element_below' must be positive and fit in {limbs} limbs")
    if layout.saturated and layout.lanes > 1:
        raise BadInput(f"where elements are packed, 'limb_bits' must be below {word}")
    if table.nonresidue is not UNSET:
        require_nonresidue(table.nonresidue, p)
        layout = replace(layout, nonresidue=table.nonresidue)
    for key, value in (("word_bits", word), ("element_bytes", layout.element_bytes)):
        if given_or(getattr(table, key), value) != value:
            raise BadInput(f"{key!r} must be {value} for this prime on {machine.name}")
    return layout


def _packed_layout(table: ManifestTable, machine: Machine) -> Layout | None:
    if not table.packed:
        return None
    alike = [name for name, each in MACHINES.items() if each.isa == machine.isa]
    require_known("target in 'packed'", [table.packed.target], alike)
    return _layout_within(table, table.packed, MACHINES[table.packed.target])


def _layout_within(table: ManifestTable, keys: Struct, machine: Machine) -> Layout:
    return _layout(structs.replace(table, **structs.asdict(keys), element_bytes=UNSET), machine)


def _vectors(table: ManifestTable, machine: Machine) -> list[int]:
    """Return the vector length, the number of lanes and the slack of a limb."""
    found = []
    for key, allowed in (("vector_bits", machine.vector_bits or (0,)), ("lanes", machine.lanes)):
        found.append(given_or(getattr(table, key), allowed[0]))
        if found[-1] not in allowed:
            raise BadInput(f"{key!r} must be {' or '.join(map(str, allowed))} on {machine.name}")
    if table.limb_slack < 0:
        raise BadInput("'limb_slack' cannot be negative")
    return [*found, table.limb_slack]


def _operation_named(name: str, shape: Mapping[str, int], layout: Layout) -> Operation:
    if shape:
        return shaped_operation(name, shape, layout)
    require_known("operation", [name], CHECKABLE)
    return CHECKABLE[name]


def _program_operation(
    name: str, table: KernelTable, text: str, layout: Layout, residence: Residence | Rns | None
) -> Operation:
    program = program_on(text, PlainModulus(layout.p, layout.nonresidue))
    exported = exported_names(program.source)
    function = table.function or (name if exported[1:] else exported[0])
    operation = exported_operation(program, function, residence)
    if table.digest not in ("", operation.digest):
        raise BadInput(f"its 'digest' is not that of its text, which is {operation.digest}")
    return operation


def _inner_operation(
    table: KernelTable, earlier: Mapping[str, Kernel], form: Rns | None
) -> Operation:
    require_known("earlier kernel in 'within'", [table.within], earlier)
    if not isinstance(outer := earlier[table.within].contract.operation, ProgramOperation):
        raise BadInput(f"{quoted(table.within)} has no program")
    functions = {each.name: each for each in outer.function.family if each.key}
    require_known("function", [table.function], functions)
    function = functions[table.function]
    if [function.types[node] for node in function.results].count(BIT) > 1:
        raise BadInput("its function returns more than one Bit")
    return inner_operation(outer.program, function, form)


def _operation(
    name: str,
    entry: object,
    table: KernelTable,
    layout: Layout,
    earlier: Mapping[str, Kernel],
    residence: Residence | None,
    rns: Rns | None,
) -> Operation:
    text = "" if table.formula is UNSET else "\n".join(parsed(entry, TextTable).formula)
    is_a_formula = table.formula is not UNSET and not is_program(text)
    if not is_a_formula and (table.repeat is not UNSET or table.buffers):
        raise BadInput("only a kernel with a 'formula' can have 'repeat' or 'buffers'")
    form = required_rns(rns) if table.rns else None
    is_a_lookup = table.operation == "lookup"
    if form and (is_a_formula or not (text or table.within or is_a_lookup)):
        raise BadInput("only a function of a program or a lookup can say 'rns'")
    if is_a_formula:
        formula = formula_in(name, entry, layout.p, layout.nonresidue)
        buffers = buffers_of(formula, table.buffers, layout, rns) if table.buffers else ()
        return operation_of(formula, layout, buffers)
    if text:
        return _program_operation(name, table, text, layout, form or residence)
    if table.within:
        return _inner_operation(table, earlier, form)
    operation = _operation_named(given_or(table.operation, name), table.shape, layout)
    return lookup_in(form, operation) if form else operation


def _cut(text: str, layout: Layout) -> Cut:
    if not (found := _CUT.fullmatch(text)):
        raise BadInput(f"the cut {quoted(text)} is not like 'line 7 below 2p: r8@10 r9@11'")
    line, below, lane, words = found.groups()
    pairs = (each.split("@") for each in words.split())
    origins = tuple(Origin(int(at), register) for register, at in pairs)
    cut = Cut(int(line), layout.bound(below), origins, int(lane) if lane else None)
    if cut.below < 1:
        raise BadInput(f"the cut {quoted(text)} has no value below its bound")
    return cut


def parse_kernel(
    name: str,
    entry: object,
    layout: Layout,
    helper: bool,
    earlier: Mapping[str, Kernel] = {},
    residence: Residence | None = None,
    rns: Rns | None = None,
) -> Kernel:
    table = parsed(entry, KernelTable)
    operation = _operation(name, entry, table, layout, earlier, residence, rns)
    contract = contract_of(parsed(table.contract, ContractTable, "contract key"), operation, layout)
    require_known("hint", table.hints, ("root_of_unity",))
    if table.hints and operation.counts:
        raise BadInput("a kernel with a count takes no hint")
    hints = {key: hex_number(key, text) for key, text in table.hints.items()}
    if not all(0 <= value < 1 << 32 for value in table.when.values()):
        raise BadInput("each value in 'when' must fit in 32 bits")
    kernel = Kernel(name, table.symbol, contract, table.method, helper, hints, within=table.within)
    is_straight_formula = operation.name == "formula" and not operation.counts
    is_in_fp = all(each.kind != "fp2" for each in operation.arguments)
    if table.cuts and any(isinstance(each.limbs, Rns) for each in operation.arguments):
        raise BadInput("with 'rns' it takes no 'cuts'")
    if table.cuts and not (is_straight_formula and is_in_fp and layout.group == 1):
        raise BadInput(
            "'cuts' are for a formula in Fp that does not repeat, with no group of limbs"
        )
    kernel = replace(kernel, cuts=tuple(_cut(text, layout) for text in table.cuts))
    data = {symbol: hex_number(symbol, text) for symbol, text in table.data.items()}
    if any(value >> 8 * OWN_DATA_BYTES for value in data.values()):
        raise BadInput(f"each value in its 'data' must fit in {OWN_DATA_BYTES} bytes")
    kernel = replace(kernel, data=data)
    if table.leaves:
        leaves = Remains(tuple(table.leaves.registers.split()), table.leaves.stack_bytes)
        kernel = replace(kernel, leaves=leaves)
    return replace(kernel, guessed=tuple(table.guessed), needs=table.needs, when=table.when)
