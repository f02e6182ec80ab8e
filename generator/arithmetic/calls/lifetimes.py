"""When each value of a form is made and last read, and where it is wanted. Time counts steps."""

from collections.abc import Sequence
from math import inf

from emulate.model.programs.types import Several, Stream, Type, width_of

from ...algebra.routine import Ref, Routine
from ...form.merging import KernelCall, Results
from .helpers import Helpers
from .steps import slots_for

# One slot of a value that has memory of its own: the value, and the slot's index in it.
Cell = tuple[int, int]


class Lifetimes:
    def __init__(self, helpers: Helpers, targets: Sequence[Ref], routine: Routine) -> None:
        self.form = form = helpers.form
        self._calls = helpers.calls
        self._routine = routine
        self.targets = list(zip(form.results, targets, strict=True))
        self.types: dict[int, Type] = dict(enumerate(form.types))
        self.steps: list[tuple[Results, KernelCall]] = []
        self.cells: dict[int, list[Cell]] = {}
        self.last_use: dict[Cell, float] = {}
        # By value, when it is made; and the pack or the target in which it is wanted, at which
        # slot.
        self.made: dict[int, int] = {}
        self.wishes: dict[int, tuple[int | Ref, int]] = {}
        self._survey()

    def length(self, value: int) -> int:
        kind = self.types[value]
        return 0 if isinstance(kind, Stream) else slots_for(kind, self._routine)

    def _scatter_targets(self) -> set[int]:
        """A pack that is only a result is never made: its pieces are results. Return those."""
        read = {operand for call in self._calls.values() for operand in call.operands}
        packs = {x for x, _ in self.targets if self.form.nodes[x].step == "pack"} - read
        wholes, self.targets = self.targets, []
        for value, target in wholes:
            for piece in self.form.nodes[value].operands if value in packs else [value]:
                self.targets.append((piece, target))
                target = target.plus(self.length(piece) * self._routine.element_bytes)
        return packs

    def cells_of(self, value: int) -> list[Cell]:
        return self.cells.setdefault(value, [(value, at) for at in range(self.length(value) or 1)])

    def is_moving(self, value: int) -> bool:
        """Whether it is a part that a loop's laps pick."""
        step, operands, _ = self.form.nodes[value] if value >= 0 else ("", (), None)
        return step == "part" and (len(operands) > 1 or self.is_moving(operands[0]))

    def _survey(self) -> None:
        scattered = self._scatter_targets()
        for results, call in self._calls.items():
            if call.operation == "result" or results[0] in scattered:
                continue
            if isinstance(call.kind, Several):
                # In a form, the nodes of a step's results follow its own.
                node = results[0]
                results = tuple(node + 1 + at for at in range(len(call.kind.types)))
                call = call._replace(detail=(node, call.detail))
            else:
                self.types |= dict.fromkeys(results, call.kind)
            time = len(self.steps)
            self.steps.append((results, call))
            self.made |= dict.fromkeys(results, time)
            if call.operation == "part":
                whole, start = self.cells_of(call.operands[0]), call.detail.start
                is_fixed = not self.is_moving(results[0])
                self.cells[results[0]] = (
                    whole[start : start + width_of(call.kind)] if is_fixed else whole
                )
                if is_fixed:
                    continue
            for cell in (x for operand in call.operands for x in self.cells_of(operand)):
                self.last_use[cell] = time
            offset = 0
            for operand in call.operands if call.operation == "pack" else ():
                self.wishes.setdefault(operand, (results[0], offset))
                offset += self.length(operand)
        for value, target in reversed(self.targets):
            self.last_use |= dict.fromkeys(self.cells_of(value), inf)
            self.wishes[value] = target, 0
