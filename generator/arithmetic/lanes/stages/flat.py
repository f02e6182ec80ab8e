"""A form's elements, with every list taken apart into values of one field."""

from emulate.model.programs.types import BIT, width_of
from emulate.model.towers import Tower

from ....form.terms import Form
from .levels import LANE_STEPS, PRODUCT_STEPS

_SUMS = ("add", "sub", "neg", "conjugate", "times_i")


def _field_of(source: Form) -> Tower | None:
    """That of its products, or with none, that of its sums."""
    nodes = [(x.nodes[at].step, x.types[at]) for x in source.family for at in x.order]
    products = {width_of(kind) for step, kind in nodes if step in PRODUCT_STEPS} - {0}
    sums = {width_of(kind) for step, kind in nodes if step in _SUMS}
    widths = products or sums or {1}
    if len(widths) > 1:
        return None
    return source.fp if widths == {1} else source.fp2


class Flat:
    def __init__(self, source: Form, kind: Tower, form: Form) -> None:
        """The values go into `form`."""
        self.source = source
        self.kind = kind
        self.form = form
        # By a node of the source, those that it comes to.
        self.values: dict[int, list[int]] = {}
        self.bits: dict[int, int] = {}

    @staticmethod
    def of(source: Form) -> "Flat | None":
        """With a new parameter for each value in the source's parameters."""
        kind = _field_of(source)
        if not kind or any(source.width(each) % kind.width for each in source.parameters):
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

    def _values_of(self, node: int) -> list[int] | None:
        form, kind, width = self.form, self.kind, self.kind.width
        step, operands, detail = self.source.nodes[node]
        given = [self.values[each] for each in operands if self.source.width(each)]
        count = self.source.width(node) // width
        if step == "input":
            return self.values[node]
        if step == "constant":
            starts = range(0, len(detail), width)
            return [form.constant(detail[at : at + width], kind) for at in starts]
        if step == "pack":
            return [value for each in given for value in each]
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
        is_whole = self.source.width(node) % self.kind.width == 0
        self.values[node] = (is_whole and self._values_of(node)) or []
        return bool(self.values[node])
