"""Guess the invariant of a loop that does its own arithmetic, from a run on random operands."""

import random
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ...model.integers import Integers
from ...model.rounds import REPEAT, Outcome, Rounds
from ..contracts.bodies import Counts
from ..contracts.invariants import Body, Carried, Invariant, Pace, Snapshot, Start, snapshot, stage
from ..kernel.polynomial import atoms_in
from ..machine.execution import Execution
from ..machine.wrapped import Cell, source
from ..outcome import Stuck
from .lessons import Lesson, state_of

_MOST_ROUNDS_BEFORE, _MOST_MULTIPLE = 2, 8
_MOST_LAPS_BEFORE, _ARRIVALS = 1, 3
_ROUNDS = 16


def _fill(run: Execution) -> dict[str, int]:
    contract, layout = run.kernel.contract, run.manifest.layout
    source, operands, step = random.Random(0), {}, run.convention.word_bytes
    for argument in (each for each in contract.inputs if not each.is_count):
        for index, part in enumerate(argument.parts):
            operands[part] = value = source.randrange(contract.bound(argument))
            cells = run.regions[argument.name].cells if argument.kind != "word" else {}
            for place, word in enumerate(layout.split(value, layout.limbs)):
                cells[index * layout.element_bytes + place * step] = step, word
    return operands


def _carried_values(run: Execution, operands: dict[str, int]) -> tuple[Hashable, list[list[int]]]:
    """The name of the meaning's loop, and its values after each of its first rounds."""
    layout, operation = run.manifest.layout, run.kernel.contract.operation
    found: list[Any] = []

    def repeat(rounds: Rounds) -> Outcome:
        values = [rounds.first]
        for lap in range(_ROUNDS):
            values.append(rounds.step(lap, values[-1], [])[0])
        found.append(
            (rounds.name, [[x * layout.radix % layout.p for x in each] for each in values])
        )
        return values[-1], []

    known = {**operands, REPEAT: repeat, **{each.name: _ROUNDS for each in operation.counts}}
    operation.results(Integers(layout), known)
    return found[-1]  # type: ignore[no-any-return]


def _latest_atom(cells: Sequence[Cell]) -> int:
    return max((atom for cell in cells for atom in atoms_in(source(cell))), default=0)


def _find(
    run: Execution,
    concrete: Sequence[Snapshot],
    symbolic: Sequence[Snapshot],
    index: int,
    values: Sequence[int],
) -> Carried | None:
    """`values` has the residue at each arrival. The code may add multiples of p."""
    layout = run.manifest.layout
    places = [at for at in concrete[0] if symbolic[1].get(at) != symbolic[2].get(at)]
    # A word from before the last correction of a result often equals the one from after it.
    places.sort(key=lambda at: -_latest_atom(symbolic[1].get(at, [])))
    candidates, largest = [places] * layout.limbs, 0
    for arrival, value in zip(concrete, values, strict=False):
        for number in range(value, _MOST_MULTIPLE * layout.p, layout.p):
            words = zip(candidates, layout.split(number, layout.limbs), strict=True)
            matches = [[at for at in each if arrival.get(at) == [word]] for each, word in words]
            if all(matches):
                candidates, largest = matches, max(largest, number)
                break
        else:
            return None
    copies = [
        (other, at)
        for at, (first, *others) in enumerate(candidates)
        for other in others
        if all(each.get(other) == each.get(first) for each in symbolic)
    ]
    return Carried(index, tuple(each[0] for each in candidates), largest, tuple(copies))


def _arrive(body: Body, head: int) -> None:
    with stage("in the first laps of its loop", body):
        if not body.run.run(body.limit * _ROUNDS, until=head):
            raise Stuck("it returns too soon")


def _bounds(run: Execution) -> list[int]:
    """The range is one that the contract names, or else one that lazy code keeps."""
    contract, layout = run.kernel.contract, run.manifest.layout
    named = [contract.bound(a) for a in (*contract.outputs, *contract.inputs) if not a.is_count]
    full = 1 << layout.word_bits * layout.limbs
    return list(dict.fromkeys((*named, min(2 * layout.p, full), full)))


def word_invariants(
    start: Start, large: Counts, head: int, stride: int
) -> Iterator[tuple[Hashable, Invariant]]:
    body = start(large)
    trial = start(
        {name: each[0] if isinstance(each, range) else each for name, each in large.items()}
    )
    name, rounds = _carried_values(trial.run, _fill(trial.run))
    symbolic: list[Snapshot] = []
    concrete: list[Snapshot] = []
    secrets = Lesson(Pace(head), body.run.convention.word_bytes)
    for laps in range(_MOST_LAPS_BEFORE + 1):
        while len(symbolic) < laps + _ARRIVALS:
            for each in (body, trial):
                _arrive(each, head)
            symbolic.append(state_of(body.run))
            concrete.append(snapshot(trial.run, list(trial.run.state.registers)))
            secrets.note_secrets(body.run)
        lesson = Lesson(Pace(head), body.run.convention.word_bytes)
        for before, after in pairwise(symbolic[laps:]):
            lesson.note_lap(before, after)
        lesson.note_count(symbolic[laps], *(body.run.words[each] for each in large))
        for done in range(laps, _MOST_ROUNDS_BEFORE):
            columns = enumerate(zip(*rounds[done::stride], strict=True))
            found = [_find(body.run, concrete[laps:], symbolic[laps:], *each) for each in columns]
            carried = [each for each in found if each]
            for bound in _bounds(body.run) if len(carried) == len(found) else ():
                if all(each.most < bound for each in carried):
                    bounded = [each._replace(most=bound - 1) for each in carried]
                    pace, places = Pace(head, laps, done, stride), secrets.invariant().secrets
                    yield name, replace(lesson.invariant(bounded), pace=pace, secrets=places)
