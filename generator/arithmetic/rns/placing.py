"""A stored form as the calls of a routine."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from emulate.model.programs.types import BIT, Stream, Type, size_of, width_of

from ...algebra.routine import FLAG, Ref
from ...form.merging import KernelCall
from ..calls.blocks import buffers_for, tied
from ..calls.places import Setting
from ..calls.placing import Placing, place_function
from ..calls.steps import APART, STEPS, Recipe, Site
from .contracts import contract_for, in_residues
from .kernels import Stage
from .levels import Levels, definitions_of
from .routine import RnsRoutine
from .storing import ENTER, LEAVE


def _lookup(site: Site, *places: Ref) -> None:
    assert isinstance(site.routine, RnsRoutine)
    site.routine.look_up(*places, index=size_of(site.types[1]), width=width_of(site.kind))


class RnsPlacing(Placing):
    routine: RnsRoutine
    recipes = STEPS | {
        ENTER: Recipe(lambda site, *places: site.routine.enter(*places), APART),
        LEAVE: Recipe(lambda site, *places: site.routine.leave(*places), APART),
        "lookup": Recipe(_lookup, APART),
    }

    def _shares(self, call: KernelCall, result: int) -> Collection[int]:
        """A callee's results are apart from its inputs, so its stages can write them directly."""
        return () if call.operation == "call" else super()._shares(call, result)

    def _is_in_the_way(self, value: int) -> bool:
        """The proof cannot tell a moving part of the frame from results that lie around it."""
        return self.lives.is_moving(value) and self._span(value).start.kind == "temporary"

    def _call_block(
        self, call: KernelCall, results: Mapping[int, Ref], operands: Mapping[int, Ref]
    ) -> None:
        routine = self.routine
        layout = routine.field.layout
        bits = [place for node, place in operands.items() if self.types[node] == BIT]
        elements = {node: place for node, place in operands.items() if self.types[node] != BIT}
        buffers, is_in_place = buffers_for(layout, list(results.values()), list(elements.values()))
        places = [place for each in buffers[1:] for place in each.names]
        indices = {node: places.index(place) for node, place in elements.items()}
        definitions = tuple(x.renamed(indices) for x in definitions_of(self.form, list(results)))
        arguments = [in_residues(each.argument, routine.bases) for each in buffers]
        contract = contract_for(layout, arguments, definitions)
        routine.call_on_residues(
            "stage",
            Stage(routine.bases, definitions),
            tied(contract) if is_in_place else contract,
            *(each.pointer for each in buffers),
            *bits,
        )

    def _entered(self, words: Ref, kind: Type) -> Ref:
        room = self.routine.temporary(width_of(kind))
        self.routine.enter(room, words, width_of(kind))
        return room

    def _body(self, node: int, given: list[Any], targets: list[Ref], entries: list[Ref]) -> None:
        """An array stays in words, so each lap enters its own entries."""
        body = self.helpers.bodies[node]
        kinds = [body.form.types[each] for each in body.form.parameters]
        rooms = {at: self._entered(x, kinds[at]) for at, x in enumerate(given) if x in entries}
        super()._body(node, [rooms.get(at, x) for at, x in enumerate(given)], targets, [])
        for at, room in rooms.items():
            self.routine.release(room, width_of(kinds[at]))


def _is_in_words(kind: Type) -> bool:
    return bool(width_of(kind)) and not isinstance(kind, Stream)


def place_in_residues(setting: Setting, levels: Levels, is_exported: bool) -> None:
    """An exported function enters all its elements first, and leaves the residues last."""
    routine, form = setting.routine, levels.form
    assert isinstance(routine, RnsRoutine)
    if not is_exported:
        place_function(setting, levels, kind=RnsPlacing)  # type: ignore[arg-type]
        return
    buffers = iter(routine.parameters)
    targets = [FLAG if form.types[node] == BIT else next(buffers) for node in form.results]

    def rooms(nodes: Sequence[int], places: Sequence[Ref]) -> dict[Ref, tuple[Ref, int]]:
        pairs = zip(places, (form.types[node] for node in nodes), strict=True)
        widths = {place: width_of(kind) for place, kind in pairs if _is_in_words(kind)}
        return {place: (routine.temporary(width), width) for place, width in widths.items()}

    given = list(buffers)
    inputs = rooms(form.parameters, given)
    results = rooms(form.results, targets)
    routine.stage = "from words to residues"
    for words, (room, width) in inputs.items():
        routine.enter(room, words, width)
    homes = {words: room for words, (room, _) in (inputs | results).items()}
    ports = [homes.get(x, x) for x in given], [homes.get(x, x) for x in targets]
    place_function(setting, levels, ports, RnsPlacing)  # type: ignore[arg-type]
    routine.stage = "from residues to words"
    for words, (room, width) in results.items():
        routine.leave(words, room, width)
