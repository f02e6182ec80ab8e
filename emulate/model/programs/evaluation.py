"""What each step of a function means, in any ring.

An element or a row is a tuple of residues, with no Montgomery factor. Bits are an integer.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ..rings import Ring
from ..rounds import Repeat, Rounds, unrolled
from ..towers import Element, Tower, minus, negated, plus
from .graph import Function, Loop, Position, Wire
from .types import Bit, Bits, Several, Type, size_of, width_of

# Among an operation's values, this names what `Evaluator.watch` is to be.
WATCH = "the watcher"


class Site(NamedTuple):
    """One step, but for the values of its operands."""

    ring: Ring
    kind: Any
    operand_types: Sequence[Type]
    detail: Any


def square_test(ring: Ring, value: Any) -> Any:
    """It is 0 just for a square: Euler's criterion, times the value so that 0 counts."""
    return ring.power(value, (ring.p + 1) // 2) - value


def _tidied(site: Site, x: Element) -> Element:
    return tuple(map(site.ring.residue, x))


def _product(site: Site, x: Element, y: Element) -> Element:
    if not any(all(isinstance(part, int) for part in each) for each in (x, y)):
        x, y = (tuple(map(site.ring.factor, each)) for each in (x, y))
    return _tidied(site, site.kind.product(x, y))


def _inverse(site: Site, x: Element) -> Element:
    ring = site.ring
    return _tidied(site, site.kind.inverse(x, lambda each: ring.power(each, ring.p - 2)))


def _select(site: Site, bit: Any, if_set: Any, if_clear: Any) -> Any:
    if isinstance(site.kind, Bit | Bits):
        chosen = site.ring.masked(bit, if_set - if_clear) + if_clear
        # The whole field is the same integer, but a ring then knows how short it is.
        return site.ring.field(chosen, site.kind.size, 0, site.kind.size)
    return _tidied(site, tuple(map(partial(site.ring.select, bit), if_set, if_clear)))


def _position(position: Position, laps: Sequence[Any]) -> Any:
    return sum(lap * slope for lap, slope in zip(laps, position.slopes, strict=True)) + position[0]


def _part(site: Site, row: Element, *laps: Any) -> Element:
    start = _position(site.detail, laps)
    places = (start + index for index in range(site.kind.width))
    return tuple(site.ring.at_position(place, row.__getitem__) for place in places)


def _lookup(site: Site, table: Element, index: Any) -> Element:
    width = site.kind.width
    return tuple(site.ring.at_index(index, table[column::width]) for column in range(width))


def _window(site: Site, bits: Any, *laps: Any) -> Any:
    size = size_of(site.operand_types[0])
    return site.ring.field(bits, size, _position(site.detail, laps), site.kind.size)


def _wired(site: Site, *sources: Any) -> Any:
    def run(wire: Wire) -> Any:
        if wire.source is None:
            return wire.start
        size = size_of(site.operand_types[wire.source])
        return site.ring.field(sources[wire.source], size, wire.start, wire.length)

    return site.ring.joined([(run(wire), wire.length) for wire in site.detail])


STEPS: dict[str, Callable[..., Any]] = {
    "constant": lambda site: site.detail,
    "add": lambda site, x, y: _tidied(site, plus(x, y)),
    "sub": lambda site, x, y: _tidied(site, minus(x, y)),
    "neg": lambda site, x: _tidied(site, negated(x)),
    "mul": _product,
    "sqr": lambda site, x: _product(site, x, x),
    "inv": _inverse,
    "conjugate": lambda site, x: _tidied(site, site.kind.conjugate(x)),
    # These take an element of Fp.
    "power": lambda site, x: (site.ring.power(x[0], site.detail),),
    "is_zero": lambda site, x: site.ring.is_zero(x[0]),
    "is_square": lambda site, x: site.ring.is_zero(square_test(site.ring, x[0])),
    "sgn0": lambda site, x: site.ring.low_bit(site.ring.canonical(x[0])),
    "to_bits": lambda site, x: site.ring.canonical(x[0]),
    "from_bits": lambda site, bits: (site.ring.residue(bits),),
    "not": lambda site, x: 1 - x,
    "and": lambda site, x, y: site.ring.masked(x, y),
    "or": lambda site, x, y: x + y - site.ring.masked(x, y),
    "xor": lambda site, x, y: x + y - site.ring.masked(x, y) * 2,
    "select": _select,
    "wire": _wired,
    "window": _window,
    "pack": lambda site, *parts: tuple(each for part in parts for each in part),
    "part": _part,
    "lookup": _lookup,
    "result": lambda site, several: several[site.detail],
}


def sizes_of(types: Sequence[Type]) -> list[int]:
    """For each number in such values: its bits, or 0 for a residue."""
    return [size_of(kind) for kind in types for _ in range(width_of(kind) or 1)]


def flattened(values: Sequence[Any]) -> list[Any]:
    return [each for value in values for each in (value if isinstance(value, tuple) else [value])]


def regrouped(numbers: Sequence[Any], types: Sequence[Type]) -> list[Any]:
    rest = iter(numbers)
    return [
        tuple(next(rest) for _ in range(kind.width)) if width_of(kind) else next(rest)  # type: ignore[union-attr]
        for kind in types
    ]


@dataclass(frozen=True)
class Evaluator:
    ring: Ring
    repeat: Repeat = unrolled
    # The calls and loops that lead to the function in hand.
    path: tuple[int, ...] = ()
    # Kernels may stand in for some steps.
    steps: Mapping[str, Callable[..., Any]] = field(default_factory=lambda: STEPS)
    # It takes a function, a node, the node's operands and its value, and gives the value to use.
    watch: Callable[[Function, int, Sequence[Any], Any], Any] | None = None

    def call(self, function: Function, arguments: Sequence[Any]) -> list[Any]:
        types = [function.types[node] for node in function.results]
        if function.key:
            unknowns = self.ring.opaque(function.key, flattened(arguments), sizes_of(types))
            if unknowns is not None:
                return regrouped(unknowns, types)
        return self._run(function, arguments)

    def _run(self, function: Function, arguments: Sequence[Any]) -> list[Any]:
        values = dict(zip(function.parameters, arguments, strict=True))
        for index in function.order:
            step, operands, detail = function.nodes[index]
            given = [values[operand] for operand in operands]
            kind = function.types[index]
            if step == "call":
                values[index] = self._within(index).call(detail, given)
            elif step == "loop":
                assert isinstance(kind, Several)
                is_fixed = function.nodes[operands[0]].step == "constant"
                values[index] = self._within(index)._loop(detail, kind.types, given, is_fixed)
            elif step != "input":
                site = Site(self.ring, kind, [function.types[each] for each in operands], detail)
                values[index] = self.steps[step](site, *given)
                if self.watch:
                    values[index] = self.watch(function, index, given, values[index])
            for operand in operands:
                if function.last_uses[operand] == index:
                    values.pop(operand, None)
        return [values[node] for node in function.results]

    def _within(self, node: int) -> "Evaluator":
        return replace(self, path=(*self.path, node))

    def _loop(
        self, loop: Loop, types: Sequence[Type], operands: Sequence[Any], is_fixed: bool
    ) -> list[Any]:
        count, *given = operands
        pairs = list(zip(loop.roles, given, strict=True))
        carried_types = types[: loop.carried]

        def step(lap: Any, carried: Sequence[Any], entries: Sequence[Element]) -> Any:
            sources = {"carried": iter(regrouped(carried, carried_types)), "entry": iter(entries)}
            arguments = (value if role == "fixed" else next(sources[role]) for role, value in pairs)
            results = self._run(loop.body, [lap, *arguments])
            return flattened(results[: loop.carried]), results[loop.carried :]

        rounds = Rounds(
            self.path,
            count,
            step,
            first=flattened([value for role, value in pairs if role == "carried"]),
            sizes=sizes_of(carried_types),
            streams=[value for role, value in pairs if role == "entry"],
            streams_made=len(types) - loop.carried,
            is_reversed=loop.is_reversed,
            is_fixed=is_fixed,
        )
        carried, streams = self.repeat(rounds)
        return [*regrouped(carried, carried_types), *streams]


def work_of(function: Function, p: int, count: int, takes_one_lap: bool = False) -> int:
    """Roughly the products that a call takes, if each Count is `count`."""
    totals: dict[Function, int] = {}
    for each in function.family:
        totals[each] = 0
        for index in each.order:
            step, operands, detail = each.nodes[index]
            kind = each.types[index]
            if step == "loop":
                laps = each.nodes[operands[0]]
                laps_taken = laps.detail if laps.step == "constant" else count
                totals[each] += (1 if takes_one_lap else laps_taken) * (1 + totals[detail.body])
            elif step == "call":
                totals[each] += totals[detail]
            elif step in ("inv", "is_square", "power"):
                totals[each] += 2 * p.bit_length() + 4 * width_of(kind) ** 2
            elif step in ("mul", "sqr") and isinstance(kind, Tower):
                totals[each] += kind.width**2
            else:
                totals[each] += 1 + sum(width_of(each.types[x]) for x in operands) // 4
    return totals[function]
