"""Spare the records most of a long routine in residues, whose few stages run thousands of times.

A stage is run once. After that its contract gives its results, and its first path stands for it.
Each stage has its own tests too.
"""

from typing import NamedTuple

from ..errors import Fault
from ..model.formulas.meaning import FormulaOperation
from ..model.manifest import Kernel
from ..model.rns import Rns
from ..model.signatures import Argument
from ..proof.kernel.polynomial import Word
from ..proof.machine.execution import Execution
from .reference import expected


class _Seen(NamedTuple):
    stretch: tuple[int, int]
    stack_bytes: int


def _is_a_stage(kernel: Kernel, registers: int) -> bool:
    operation = kernel.contract.operation
    if len(kernel.contract.parameters) > registers:
        return False
    forms = (each.limbs for each in operation.arguments if each.kind != "word")
    return isinstance(operation, FormulaOperation) and all(isinstance(x, Rns) for x in forms)


def _offsets(argument: Argument, start: int) -> set[int]:
    """Those of its words."""
    assert isinstance(argument.limbs, Rns)
    size = 8 * argument.limbs.count
    return {at for each in argument.offsets for at in range(start + each, start + each + size, 8)}


class KnownCalls:
    def __init__(self, run: Execution) -> None:
        self._run = run
        registers = len(run.convention.arguments)
        stages = (each for each in run.manifest.kernels.values() if _is_a_stage(each, registers))
        self._stages = {run.code.image.symbols[each.symbol]: each for each in stages}
        self._seen: dict[int, _Seen] = {}
        # For a stage's first call: the stretches before it, and the stack pointer and its lowest.
        self._first: tuple[int, int, int] | None = None

    def note_first_call(self) -> None:
        """At the next call, or at the end."""
        if not self._first:
            return
        before, top, lowest = self._first
        memory = self._run.memory
        (_, call_end), *taken = self._run.path[before:]
        own, *later = taken or [(0, 0)]
        went_straight_back = (later[0][0] if later else self._run.stretch_start) == call_end
        if went_straight_back:
            self._seen[own[0]] = _Seen(own, top - memory.lowest_stack)
        memory.lowest_stack = min(memory.lowest_stack, lowest)
        self._first = None

    def _given(self, stage: Kernel) -> dict[str, Word]:
        run, positions = self._run, stage.contract.positions
        return {name: run.state[run.convention.arguments[at]] for name, at in positions.items()}

    def _is_within_its_contract(self, stage: Kernel) -> bool:
        """Its words are known, and its result lies apart from its operands."""
        contract, given = stage.contract, self._given(stage)
        [r] = contract.outputs
        written = self._run.memory.locate(given[r.name])
        for each in contract.inputs:
            if each.kind == "word":
                if not isinstance(given[each.name], int):
                    return False
                continue
            if self._run.memory.in_image(given[each.name]) is not None:
                continue
            read = self._run.memory.locate(given[each.name])
            if read[0] is written[0] and _offsets(r, written[1]) & _offsets(each, read[1]):
                return False
        return True

    def _numbers(self, argument: Argument, given: Word) -> dict[str, int]:
        form = argument.limbs
        if not isinstance(form, Rns):
            assert isinstance(given, int)
            return {argument.name: given}
        numbers = {}
        for part, offset in zip(argument.parts, argument.offsets, strict=True):
            words = self._run.memory.load_words(given + offset, form.count)
            if not all(isinstance(word, int) for word in words):
                raise Fault(f"it passes an {argument.name} that is not all written")
            numbers[part] = form.number_in(words)  # type: ignore[arg-type]
        return numbers

    def _apply(self, stage: Kernel) -> None:
        run, contract, given = self._run, stage.contract, self._given(stage)
        operands: dict[str, int] = {}
        for argument in contract.inputs:
            operands |= self._numbers(argument, given[argument.name])
        results, _ = expected(contract, operands)
        [r] = contract.outputs
        assert isinstance(r.limbs, Rns)
        for part, offset in zip(r.parts, r.offsets, strict=True):
            words = r.limbs.words_of(results.get(part, 0) % contract.layout.p)
            run.memory.store_words(given[r.name] + offset, words)
        kept = run.manifest.with_units_for(stage).convention.kept
        run.state.forget_scratch(tuple(name for name in kept if name not in contract.clobbers))

    def __call__(self, target: int) -> bool:
        self.note_first_call()
        run, memory = self._run, self._run.memory
        if target not in self._stages:
            return False
        if not (seen := self._seen.get(target)):
            self._first = len(run.path), memory.stack.start, memory.lowest_stack
            memory.lowest_stack = memory.stack.start
            return False
        if not self._is_within_its_contract(self._stages[target]):
            return False
        self._apply(self._stages[target])
        run.path += [(run.stretch_start, run.state.following), seen.stretch]
        run.stretch_start = run.state.following
        memory.lowest_stack = min(memory.lowest_stack, memory.stack.start - seen.stack_bytes)
        return True
