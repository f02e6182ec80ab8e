"""A form's elements, with every list taken apart into values of one field."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from emulate.model.programs.types import BIT, width_of
from emulate.model.towers import Tower

from ....form.terms import Form
from .levels import LANE_STEPS

_ARITHMETIC = {*LANE_STEPS} - {"input", "constant", "select"}


class _Half(NamedTuple):
    """The real or the imaginary part of a value in Fp2."""

    value: int
    side: int


def _field_of(source: Form) -> Tower:
    nodes = ((x.nodes[at].step, x.types[at]) for x in source.family for at in x.order)
    is_in_fp2 = any(step in _ARITHMETIC and width_of(kind) > 1 for step, kind in nodes)
    return source.fp2 if is_in_fp2 else source.fp


class Flat:
    def __init__(self, source: Form, kind: Tower, form: Form) -> None:
        """The values go into `form`."""
        self.source = source
        self.kind = kind
        self.form = form
        # By a node of the source, those that it comes to.
        self.values: dict[int, list[int]] = {}
        self.bits: dict[int, int] = {}
        # The form takes a value in Fp2 apart to scale it by a constant of Fp.
        self._halves: dict[int, _Half] = {}

    @staticmethod
    def of(source: Form) -> "Flat | None":
        """With a new parameter for each value in the source's parameters."""
        kind = _field_of(source)
        if any(source.width(each) % kind.width for each in source.parameters):
            return None
        flat = Flat(source, kind, Form(source.name, source.modulus, source.most_additions))
        for node in source.parameters:
            flat.values[node] = flat.unknowns(node)
        return flat

    def unknowns(self, node: int) -> list[int]:
        count = self.source.width(node) // self.kind.width
        return [self.form.add_parameter(self.kind, 0) for _ in range(count)]

    def bit(self, node: int) -> int:
        if node not in self.bits:
            self.bits[node] = self.form.add_parameter(BIT, 0)
        return self.bits[node]

    def _half_of(self, node: int) -> _Half | None:
        """A step that is linear over Fp does to a part what it does to the whole."""
        source, form, kind = self.source, self.form, self.kind
        step, operands, detail = source.nodes[node]
        if step == "part" and not operands[1:] and operands[0] in self.values:
            index, side = divmod(detail.start, kind.width)
            return _Half(self.values[operands[0]][index], side)
        halves = [self._halves[each] for each in operands if each in self._halves]
        wholes = [each.value for each in halves]
        constants = [source.known(each) for each in operands if source.known(each) is not None]
        if len({each.side for each in halves}) != 1:
            return None
        if step == "mul" and constants:
            wholes.append(form.constant(kind.embedded(constants[0]), kind))
        elif step not in ("add", "sub", "neg") or len(halves) < len(operands):
            return None
        return _Half(form.shared(step, wholes, kind), halves[0].side)

    def _joined(self, operands: Sequence[int]) -> list[int] | None:
        values = []
        rest = iter(operands)
        for each in rest:
            if each in self.values:
                values += self.values[each]
                continue
            following = next(rest, -1)
            real = self._halves.get(each)
            imaginary = self._halves.get(following)
            if not real or real.side or imaginary != _Half(real.value, 1):
                return None
            values.append(real.value)
        return values

    def _values_of(self, node: int) -> list[int] | None:
        form, kind, width = self.form, self.kind, self.kind.width
        step, operands, detail = self.source.nodes[node]
        if step == "pack":
            return self._joined(operands)
        if any(self.source.width(each) and each not in self.values for each in operands):
            return None
        given = [self.values[each] for each in operands if self.source.width(each)]
        count = self.source.width(node) // width
        if step == "input":
            return self.values[node]
        if step == "constant":
            starts = range(0, len(detail), width)
            return [form.constant(detail[at : at + width], kind) for at in starts]
        if step == "part" and not operands[1:] and detail.start % width == 0:
            return given[0][detail.start // width :][:count]
        if step == "select":
            bit = self.bit(operands[0])
            return [form.select(bit, x, y, kind) for x, y in zip(*given, strict=True)]
        if step in LANE_STEPS and count == 1:
            return [form.shared(step, [value for [value] in given], kind)]
        return None

    def take(self, node: int) -> bool:
        """Return whether the lanes can do its step."""
        if self.source.width(node) % self.kind.width == 0:
            if values := self._values_of(node):
                self.values[node] = values
            return bool(values)
        if self.source.width(node) > 1:
            return False
        if half := self._half_of(node):
            self._halves[node] = half
        return bool(half) or self.source.known(node) is not None

    def has_whole(self, nodes: Iterable[int]) -> bool:
        return all(each in self.values for each in nodes if self.source.width(each))
