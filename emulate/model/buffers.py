"""The buffers whose layout a manifest gives: those of a formula's kernel, and Residents."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from ..errors import BadInput, quoted
from .documents import hex_number
from .formulas import Formula
from .formulas.meaning import array
from .layout import Layout
from .manifest_schema import BufferTable, LimbsTable, ResidentTable, RnsTable
from .rns import Rns
from .signatures import Argument, Limbs, Operation, Residence

MOST_BUFFERS = 6
_MOST_LANES = 64
_MOST_LIMBS = 400
_FURTHEST = 1 << 16


def _limbs(table: LimbsTable, layout: Layout) -> Limbs:
    limbs = Limbs(*(getattr(table, key) for key in table.__struct_fields__))
    if limbs.size not in (4, layout.word_bits // 8) or not 0 < limbs.bits < 8 * limbs.size:
        raise BadInput("a limb takes 4 bytes or a word, and leaves at least one bit spare")
    if not (0 < limbs.count <= _MOST_LIMBS and 0 < limbs.stride <= _FURTHEST):
        raise BadInput(f"a number has up to {_MOST_LIMBS} limbs, at most {_FURTHEST} bytes apart")
    if limbs.stride % limbs.size or not 0 <= limbs.montgomery_bits <= _FURTHEST:
        raise BadInput("the limbs' stride or their 'montgomery_bits' is impossible")
    if limbs.loose and limbs.signed:
        raise BadInput("signed limbs cannot be 'loose'")
    return limbs


def rns_of(table: RnsTable, layout: Layout) -> Rns:
    try:
        if not layout.saturated or layout.word_bits != 8 * Rns.size:
            raise BadInput("it needs elements in whole words of 64 bits")
        radix = hex_number("radix", table.radix)
        below = layout.bound(table.below)
        form = Rns(tuple(table.moduli), tuple(table.scales), radix, below, table.word_below)
        form.require_sound(layout.p)
    except BadInput as error:
        raise BadInput(f"in 'rns', {error}") from None
    return form


def rns_document(form: Rns, layout: Layout) -> dict[str, Any]:
    return asdict(form) | {"radix": hex(form.radix), "below": layout.bound_text(form.below)}


def required_rns(form: Rns | None) -> Rns:
    if not form:
        raise BadInput("'rns' is for a helper with no 'when', in a manifest that has that form")
    return form


def _form(table: BufferTable, layout: Layout, rns: Rns | None) -> Limbs | Rns | None:
    if not table.rns:
        return _limbs(table.limbs, layout) if table.limbs else None
    if table.limbs or {*map(layout.bound, table.below)} != {required_rns(rns).below}:
        raise BadInput("with 'rns' it has no 'limbs', and each bound is that of the form")
    return rns


def _buffer(
    formula: Formula, name: str, table: BufferTable, layout: Layout, rns: Rns | None
) -> Argument:
    argument = replace(
        array(formula.in_fp2, name, table.names),
        offsets=tuple(table.offsets),
        bounds=tuple(map(layout.bound, table.below)),
        limbs=_form(table, layout, rns),
    )
    if not table.names or len(set(table.names)) < len(table.names):
        raise BadInput("its names must differ, and there must be some")
    if {len(table.offsets), len(table.below)} != {len(argument.parts)}:
        raise BadInput(f"it needs an offset and a bound for each of {len(argument.parts)} numbers")
    unit = argument.limbs.size if argument.limbs else layout.word_bits // 8
    if any(offset % unit or not 0 <= offset <= _FURTHEST for offset in table.offsets):
        raise BadInput(f"each offset must be a multiple of {unit}, up to {_FURTHEST}")
    if not all(0 < bound <= layout.capacity(argument) for bound in argument.bounds):
        raise BadInput("a bound is 0, or more than its number can hold")
    if len(layout.footprint(argument)) < len(argument.parts) * layout.part_bytes(argument):
        raise BadInput("two of its numbers overlap")
    return argument


def buffers_of(
    formula: Formula, tables: Mapping[str, BufferTable], layout: Layout, rns: Rns | None = None
) -> list[Argument]:
    """Return r, and then the inputs."""
    if "r" not in tables or not 1 < len(tables) <= MOST_BUFFERS or formula.repeats:
        raise BadInput(f"'buffers' needs r and up to {MOST_BUFFERS - 1} inputs, and no 'repeat'")
    if layout.signed or (not layout.saturated and any(each.limbs for each in tables.values())):
        raise BadInput("'buffers' needs unsigned elements, and 'limbs' needs those in whole words")
    if formula.in_fp2 and any(each.rns for each in tables.values()):
        raise BadInput("only a formula in Fp can have a buffer with 'rns'")
    found = []
    for name in sorted(tables, key=lambda name: name != "r"):
        try:
            if not (len(name) == 1 and name.isalpha()):
                raise BadInput("its name must be one letter")
            found.append(_buffer(formula, name, tables[name], layout, rns))
        except BadInput as error:
            raise BadInput(f"buffer {quoted(name)}: {error}") from None
    given = [name for each in found[1:] for name in each.entries]
    if stray := [name for name in formula.inputs if given.count(name) != 1]:
        raise BadInput(f"just one buffer must hold the input {stray[0]}")
    if stray := [name for name in formula.outputs if name not in found[0].entries]:
        raise BadInput(f"r does not hold the output {stray[0]}")
    return found


def residence_of(table: ResidentTable, layout: Layout) -> Residence:
    limbs = _limbs(table.limbs, layout)
    if not layout.saturated or limbs.stride > _MOST_LANES * limbs.size:
        raise BadInput(f"'resident' needs elements in whole words, and at most {_MOST_LANES} lanes")
    if not all(re.fullmatch("[1-9][0-9]{0,5}", each) for each in table.below):
        raise BadInput("in 'resident', each key of 'below' must be a number of elements")
    below = {int(elements): layout.bound(text) for elements, text in table.below.items()}
    most = layout.capacity(Argument("", "element", limbs=limbs))
    if not all(0 < bound <= most for bound in below.values()):
        raise BadInput("in 'resident', a bound is 0, or more than its number can hold")
    return Residence(limbs, below)


def resident_document(arguments: Sequence[Argument], layout: Layout) -> dict[str, Any]:
    """They are all Residents in limbs."""
    assert isinstance(arguments[0].limbs, Limbs)
    below = {each.resident: layout.bound_text(each.bounds[0]) for each in arguments}
    return {"limbs": _limbs_document(arguments[0].limbs), "below": dict(sorted(below.items()))}


def _limbs_document(limbs: Limbs) -> dict[str, int]:
    return {key: value for key, value in asdict(limbs).items() if value or key != "loose"}


def buffers_document(operation: Operation, layout: Layout) -> dict[str, Any]:
    return {
        each.name: {
            "names": each.entries,
            "offsets": each.offsets,
            "below": list(map(layout.bound_text, each.bounds)),
            **({"limbs": _limbs_document(each.limbs)} if isinstance(each.limbs, Limbs) else {}),
            **({"rns": True} if isinstance(each.limbs, Rns) else {}),
        }
        for each in operation.arguments
        if each.offsets
    }
