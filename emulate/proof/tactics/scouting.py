"""Find the invariants of a routine's loops, on a run of their own.

Each starts as all that one lap left the same. It is weakened until a lap from any state that it
allows changes nothing more.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ...model.contract import Contract
from ...model.programs.graph import Function
from ...model.programs.meaning import ProgramOperation
from ...model.rounds import Outcome, Rounds, unrolled
from ...model.signatures import Argument
from ..contracts.bodies import CallBody, Counts, outlined_functions
from ..contracts.invariants import Invariants, Pace, Slot, Start, stage
from ..contracts.loops import Induction
from ..contracts.numbers import NotARoutine
from ..outcome import Stuck
from .heads import Heads
from .lessons import Lesson, Seen, Words, state_of

# With a count this large, the first laps go the same way whatever it is.
LARGE_COUNT = 64
_MOST_LAPS = 40
_FLAG = Argument("c", "word", below="any", is_condition=True)
_ELEMENT = Argument("a", "element")


class _Scout:
    def __init__(self, body: CallBody, paces: Sequence[Pace]) -> None:
        """With no pace, each loop of the meaning has the next loop of the code, lap for round."""
        self._body, self._run, self._paces = body, body.run, iter(paces)
        self._heads = Heads(body.run)
        self.lessons: dict[Hashable, Lesson] = {}
        self._open: list[Lesson] = []

    def _places(self) -> Iterator[tuple[Words, Argument]]:
        run, tracer = self._run, self._body.tracer
        yield from (
            ((name,), _FLAG) for name, x in run.state.registers.items() if x in tracer.words
        )
        for region in run.memory.regions:
            for start, (size, cell) in list(region.cells.items()):
                if cell in tracer.words:
                    yield (Slot(region.name, start, size),), _FLAG
                elif stored := tracer.storage.stored.get(cell):
                    spans = tracer.storage.spans(start, stored.form)
                    yield tuple(Slot(region.name, *span) for span in spans), stored.form

    def _constants(self) -> Iterator[tuple[Words, Argument]]:
        """A carried element may start as words that the code stored itself."""
        stack, storage = self._run.memory.stack, self._body.tracer.storage
        for start, (_, cell) in list(stack.cells.items()):
            if isinstance(cell, int):
                yield tuple(Slot(stack.name, *x) for x in storage.spans(start, _ELEMENT)), _ELEMENT

    def _numbers(self, on_entry: bool) -> dict[Words, Seen]:
        body, found = self._body, {}
        body.values.catch_up()
        for words, form in (*self._places(), *(self._constants() if on_entry else ())):
            with suppress(Stuck, NotARoutine):
                number = body.number_at(words[0], form)
                form = _simplest(form)
                most = (1 << 32) - 1 if form.is_condition else number.most
                found[words] = Seen(form, most, body.value_of(number, form))
        return found

    def _look(self, lesson: Lesson, loop: Induction, on_entry: bool = False) -> None:
        def tidied(values: list[Any]) -> list[Any]:
            pairs = zip(values, loop.rounds.sizes, strict=True)
            return [value if size else self._body.ring.residue(value) for value, size in pairs]

        lesson.note_secrets(self._run)
        lesson.note_values(tidied(loop.values), tidied(loop.first), self._numbers(on_entry))

    def _take_lap(self, lesson: Lesson, loop: Induction, done: Any) -> None:
        before = state_of(self._run)
        loop.take_lap(done)
        lesson.note_lap(before, state_of(self._run))
        self._look(lesson, loop)

    def _entered(self, rounds: Rounds) -> tuple[Lesson, Induction]:
        lesson = self.lessons.get(rounds.name)
        pace = lesson.pace if lesson else next(self._paces, None)
        head = pace.head if pace else self._heads.go_to_the_next(self._body.limit)
        if not pace and self._body.streams:
            self._body.streams.settle()
        loop = Induction(self._body, rounds, pace or Pace(head))
        loop.enter(has_arrived=not pace)
        return lesson or Lesson(loop.pace, self._run.convention.word_bytes), loop

    def __call__(self, rounds: Rounds) -> Outcome:
        if isinstance(rounds.count, int) and not rounds.is_fixed:
            return unrolled(rounds)
        for outer in self._open:
            outer.has_inner_loop = True
        with stage("in the first laps of its loop", self._body):
            lesson, loop = self._entered(rounds)
            self._open.append(lesson)
            self._look(lesson, loop, on_entry=True)
            if rounds.name not in self.lessons:
                self.lessons[rounds.name] = lesson
                lesson.note_count(loop.on_entry, rounds.count)
                self._take_lap(lesson, loop, loop.pace.rounds_before)
            for _ in range(_MOST_LAPS):
                invariant = lesson.invariant()
                self._take_lap(lesson, loop, loop.assume_any_lap(invariant))
                if lesson.invariant() == invariant:
                    break
            outcome = loop.leave(invariant)
        self._open.pop()
        return outcome


def _simplest(form: Argument) -> Argument:
    """All that tells one form from another."""
    if form.is_condition:
        return form
    kind = "element" if form.kind == "fp2" else form.kind
    return Argument("a", kind, size=form.size, limbs=form.limbs, byte_count=form.byte_count)


def _has_fixed_loop(function: Function, outlined: set[str]) -> bool:
    return any(
        (node.step == "loop" and function.nodes[node.operands[0]].step == "constant")
        or (inner.key not in outlined and _has_fixed_loop(inner, outlined))
        for node, inner in function.inner()
    )


def scouted(start: Start, contract: Contract, paces: Sequence[Pace], counts: Counts) -> Invariants:
    operation = contract.operation
    is_open = any(isinstance(each, range) for each in counts.values())
    function = operation.function if isinstance(operation, ProgramOperation) else None
    if not (is_open or (function and function.has("loop"))):
        return {}
    large = {
        name: each if isinstance(each, int) else each[LARGE_COUNT:] or each[-2:]
        for name, each in counts.items()
    }
    body = start(large)
    assert isinstance(body, CallBody)
    assert body.streams
    outlined = outlined_functions(body.run.manifest, body.kernel)
    if function and not is_open and not _has_fixed_loop(function, outlined):
        return {}
    scout = _Scout(body, paces)
    body.values.meaning(scout, **body.streams.given)
    return {name: lesson.invariant() for name, lesson in scout.lessons.items()}
