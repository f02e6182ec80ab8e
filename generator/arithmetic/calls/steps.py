"""The calls for each step that takes and gives elements in their standard range, or bits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from emulate.model.contract import Contract
from emulate.model.programs.graph import Wire
from emulate.model.programs.limits import MOST_BITS
from emulate.model.programs.meaning import ProgramOperation
from emulate.model.programs.types import BIT, Bit, Bits, Type, size_of, width_of
from emulate.model.shaped import shaped_operation
from emulate.model.towers import Tower

from ...algebra.chains import raise_to
from ...algebra.routine import Ref, Routine
from .texts import LOGIC, MOST_SOURCES, helper_for, wiring


class Site(NamedTuple):
    routine: Routine
    # The type of the result, and those of the operands.
    kind: Type
    types: Sequence[Type] = ()
    detail: Any = None

    def on_each_part(self, kernel: str, *values: Ref, word: Ref | None = None) -> None:
        for offset in range(width_of(self.kind)):
            parts = (each.plus(offset * self.routine.element_bytes) for each in values)
            self.routine.call(kernel, *parts, *filter(None, [word]))

    def call(self, kernel: str, r: Ref, *operands: Ref) -> None:
        """A result that is a Bit is the kernel's flag."""
        if isinstance(self.kind, Bit):
            self.routine.call(kernel, *operands, keeps_flag=r)
        else:
            self.routine.call(kernel, r, *operands)

    def by_text(self, step: str, expression: str, r: Ref, *operands: Ref) -> None:
        layout = self.routine.field.layout
        name, contract = helper_for(layout, step, self.types, self.kind, expression)
        self.routine.helpers[name] = contract
        self.call(name, r, *operands)

    def shaped(self, operation: str, **shape: int) -> str:
        layout, name = self.routine.field.layout, "_".join([operation, *map(str, shape.values())])
        contract = Contract.standard(layout, shaped_operation(operation, shape, layout))
        self.routine.helpers[name] = replace(contract, in_place=False)
        return name


def slots_for(kind: Type, routine: Routine) -> int:
    """The room that a value takes in memory, in elements."""
    if not isinstance(kind, Bits):
        return width_of(kind)
    return -(-kind.size * routine.field.layout.lanes // (8 * routine.element_bytes))


def copy(routine: Routine, kind: Type, target: Ref, source: Ref) -> None:
    """Bits are copied to another place only."""
    site = Site(routine, kind, [kind])
    if isinstance(kind, Bit):
        site.by_text("same", LOGIC["same"], target, source)
    elif isinstance(kind, Bits):
        site.by_text("wire", "a[:]", target, source)
    elif target != source:
        site.on_each_part("copy", target, source)


def scale(site: Site, r: Ref, x: Ref) -> None:
    numerator, denominator = site.detail.as_integer_ratio()
    if abs(numerator) > 1:
        site.on_each_part("mul_small", r, x, word=Ref("number", abs(numerator)))
        x = r
    for kernel in ["half"] * (denominator.bit_length() - 1) + (["neg"] if numerator < 0 else []):
        site.on_each_part(kernel, r, x)
        x = r


def _times_i(site: Site, r: Ref, x: Ref) -> None:
    routine = site.routine
    (r_real, r_imaginary), (real, imaginary) = map(routine.halves, (r, x))
    scale(
        Site(routine, Tower(routine.field.p), (), Fraction(routine.field.nonresidue)),
        r_real,
        imaginary,
    )
    routine.call("copy", r_imaginary, real)


def _select(site: Site, r: Ref, bit: Ref, if_set: Ref, if_clear: Ref) -> None:
    if not width_of(site.kind):
        site.by_text("select", "select(a, b, c)", r, bit, if_set, if_clear)
        return
    copy(site.routine, site.kind, r, if_clear)
    site.on_each_part("cmov", r, if_set, word=bit)


def _swap(site: Site, r: Ref, s: Ref, x: Ref, y: Ref, bit: Ref) -> None:
    copy(site.routine, site.kind, r, x)
    copy(site.routine, site.kind, s, y)
    site.on_each_part("cswap", r, s, word=bit)


def _power(site: Site, r: Ref, x: Ref) -> None:
    """In a program it gets a routine of its own, since its loops are not the program's."""
    routine, field, operation = site.routine, site.routine.field, site.routine.contract.operation
    if 4 * site.detail == field.p - 3 and operation.name != "exp3div4":
        routine.call("exp3div4", r, x)
    elif not isinstance(operation, ProgramOperation) or (
        site.detail.bit_count() == 1 and not operation.function.has("loop")
    ):
        routine.stage = f"a^e by an addition chain, for an e of {site.detail.bit_length()} bits"
        raise_to(routine, r, x, site.detail)
    else:
        name, contract = helper_for(
            field.layout, "power", [site.kind], site.kind, f"a^{site.detail:#x}"
        )
        routine.helpers[name] = contract
        routine.subroutines[name] = own = Routine(field, contract)
        raise_to(own, own.parameters[0], own.parameters[1], site.detail)
        routine.call(name, r, x)


def _beside_one_another(site: Site, r: Ref, sources: Sequence[Ref]) -> None:
    """Whole sources are joined in a few strings, from which one kernel takes all the wires."""
    routine = site.routine
    sizes = list(map(size_of, site.types))
    third = -(-len(sources) // MOST_SOURCES)
    groups = [range(at, min(at + third, len(sources))) for at in range(0, len(sources), third)]
    kinds = [Bits(sum(sizes[at] for at in group)) for group in groups]
    places = [routine.temporary(slots_for(kind, routine)) for kind in kinds]
    for group, kind, place in zip(groups, kinds, places, strict=True):
        whole = [Wire(index, 0, sizes[at]) for index, at in enumerate(group)]
        own = Site(routine, kind, [site.types[at] for at in group], whole)
        _wire(own, place, *(sources[at] for at in group))

    def moved(wire: Wire) -> Wire:
        if wire.source is None:
            return wire
        index, within = divmod(wire.source, third)
        start = wire.start + sum(sizes[wire.source - within : wire.source])
        return wire._replace(source=index, start=start)

    _wire(Site(routine, site.kind, kinds, list(map(moved, site.detail))), r, *places)
    for kind, place in zip(kinds, places, strict=True):
        routine.release(place, slots_for(kind, routine))


def _wire(site: Site, r: Ref, *sources: Ref) -> None:
    """Many sources are first gathered in groups, side by side."""
    routine, types, wires = site.routine, list(site.types), site.detail
    if len(sources) <= MOST_SOURCES:
        site.by_text("wire", wiring(wires, types, site.kind), r, *sources)
        return
    are_interleaved = len(wires) > MOST_SOURCES * len(sources)
    if are_interleaved and sum(map(size_of, types)) <= MOST_BITS:
        _beside_one_another(site, r, sources)
        return
    third = -(-len(wires) // MOST_SOURCES)
    groups = [wires[at : at + third] for at in range(0, len(wires), third)]
    kinds = [Bits(sum(wire.length for wire in group)) for group in groups]
    rooms = [slots_for(kind, routine) for kind in kinds]
    places = list(map(routine.temporary, rooms))
    for group, kind, place in zip(groups, kinds, places, strict=True):
        used = list(dict.fromkeys(x.source for x in group if x.source is not None)) or [0]
        own = [x if x.source is None else x._replace(source=used.index(x.source)) for x in group]
        _wire(
            Site(routine, kind, [types[at] for at in used], own),
            place,
            *(sources[at] for at in used),
        )
    whole = [Wire(at, 0, kind.size) for at, kind in enumerate(kinds)]
    _wire(Site(routine, site.kind, kinds, whole), r, *places)
    for place, room in zip(places, rooms, strict=True):
        routine.release(place, room)


def _window(site: Site, r: Ref, bits: Ref, position: Ref) -> None:
    size = size_of(site.types[0])
    if site.kind == BIT:
        site.call(site.shaped("bit_at", size=size), r, bits, position)
    else:
        site.call(site.shaped("bits_at", size=size, length=size_of(site.kind)), r, bits, position)


def _lookup(site: Site, r: Ref, table: Ref, index: Ref) -> None:
    kernel = site.shaped("lookup", index=size_of(site.types[1]), width=width_of(site.kind))
    site.call(kernel, r, table, index)


def _logic(step: str) -> Callable[..., None]:
    return lambda site, *places: site.by_text(step, LOGIC[step], *places)


def _kernel(name: str, in_fp2: str = "") -> Callable[..., None]:
    return lambda site, *places: site.call(
        in_fp2 if in_fp2 and width_of(site.kind) > 1 else name, *places
    )


class Recipe(NamedTuple):
    # It takes the places of the results, and then those of the operands.
    write: Callable[..., None]
    # For each result, the operands whose buffers it may have. None stands for any.
    shares: tuple[tuple[int, ...], ...] | None = None


APART = ((),)
_AS_THEY_ARE = ("is_zero", "is_equal", "is_square", "sgn0", "add_wide", "sub_wide")
STEPS = {
    "scale": Recipe(scale),
    "inv": Recipe(_kernel("inv", "fp2_inv")),
    "conjugate": Recipe(_kernel("fp2_conj")),
    "power": Recipe(_power),
    "times_i": Recipe(_times_i, APART),
    "select": Recipe(_select, ((2,),)),
    "cswap": Recipe(_swap, ((0,), (1,))),
    "sqrt": Recipe(lambda site, r, flag, x: site.routine.call("sqrt", r, x, keeps_flag=flag)),
    "to_bits": Recipe(_kernel("to_bytes"), APART),
    "wire": Recipe(_wire, APART),
    "window": Recipe(_window, APART),
    "lookup": Recipe(_lookup, APART),
    **{step: Recipe(_logic(step)) for step in LOGIC},
    **{name: Recipe(_kernel(name)) for name in _AS_THEY_ARE},
    **{
        name: Recipe(_kernel(name), APART)
        for name in ("unpack_any", "mul_wide", "sqr_wide", "redc")
    },
}
