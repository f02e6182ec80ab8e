"""The steps of a routine in lanes: for a formula, for formulas on a state, and for a function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

from emulate.model.formulas import Formula

from ....form.excerpts import needed
from ....form.straight import Straight
from ....form.terms import Form
from .functions import Repetition, Whole
from .planning import Group, Planner, Step
from .sums import Role


class Words(NamedTuple):
    """A vector's values lie at these indices of a parameter."""

    parameter: int
    indices: Sequence[int]


class InResident(NamedTuple):
    """A vector has this index in a parameter, which is a Resident of so many elements."""

    parameter: int
    index_in_it: int
    elements: int


@dataclass
class Course:
    """A routine enters the lanes, does what it need do only once, runs its body and leaves."""

    formula: Straight
    entry: list[Step] = field(default_factory=list)
    body: list[Step] = field(default_factory=list)
    exit: list[Step] = field(default_factory=list)
    # By vector, those that the routine's parameters hold.
    words: dict[int, Words] = field(default_factory=dict)
    resident_inputs: dict[int, InResident] = field(default_factory=dict)
    resident_results: dict[int, InResident] = field(default_factory=dict)
    # The body writes each of these vectors over the state's vector that it maps to.
    overwrites: dict[int, int] = field(default_factory=dict)


def _copy(steps: list[Step], planner: Planner, group: Group) -> int:
    """Return the new vector."""
    steps.append(step := planner.gather(group))
    return step.outputs[0][0]


def _enter_from(course: Course, planner: Planner, group: Group, place: Words) -> int:
    """Return the vector that the group is then in."""
    course.words[words := next(planner.numbers)] = place
    planner.hold(words, group)
    planner.hold(vector := _copy(course.entry, planner, group), group)
    return vector


def _enter(course: Course, planner: Planner, groups: Sequence[Group]) -> list[int]:
    """A formula's inputs are all in its second parameter."""
    positions = list(course.formula.inputs.values())
    places = (Words(1, list(map(positions.index, group))) for group in groups)
    return list(map(partial(_enter_from, course, planner), groups, places))


def _leave(course: Course, planner: Planner, nodes: Sequence[int], parameter: int = 0) -> None:
    positions = planner.groups(range(len(nodes)))
    for group, indices in zip(planner.groups(nodes), positions, strict=True):
        course.words[_copy(course.exit, planner, group)] = Words(parameter, indices)


def _last_vectors(steps: Sequence[Step], count: int) -> list[int]:
    """The steps of the last level list their results in the order of their numbers."""
    return sorted(vector for step in steps for vector, _ in step.outputs)[-count:]


def _from_the_maker_on(steps: Sequence[Step], vector: int) -> Sequence[Step]:
    return steps[next(at for at, step in enumerate(steps) if vector in dict(step.outputs)) :]


def _read_by(steps: Sequence[Step]) -> set[int]:
    return {vector for step in steps for vector, _ in step.leaves.values()}


def _update(course: Course, planner: Planner, state: Mapping[int, Group]) -> None:
    """Put new values in the state's vectors. One that is still to be read waits in the frame."""
    planner.loose = {(Role.STORED, vector) for vector in state if planner.prices.is_plain}
    steps = planner.compute([node for group in state.values() for node in group], [*state.values()])
    course.body += steps
    for new, (old, group) in zip(_last_vectors(steps, len(state)), state.items(), strict=True):
        if old in _read_by(_from_the_maker_on(steps, new)):
            planner.hold(new, group)
            new = _copy(course.body, planner, group)
        course.overwrites[new] = old


def _invariants(graph: Form, news: Sequence[int], changing: set[int]) -> list[int]:
    """What a body needs that is the same in every lap."""
    for node in needed(graph, news, changing):
        if changing.intersection(graph.nodes[node].operands):
            changing.add(node)
    used = {*news, *(x for node in changing for x in graph.nodes[node].operands)}
    return sorted(used - changing)


def single(planner: Planner) -> Course:
    formula, course = planner.formula, Course(planner.formula)
    _enter(
        course, planner, planner.groups([x for x in formula.inputs.values() if x in formula.order])
    )
    outputs = list(formula.outputs.values())
    course.body = planner.compute(outputs)
    _leave(course, planner, outputs)
    return course


def repeating(planner: Planner) -> Course:
    formula, course, graph = planner.formula, Course(planner.formula), planner.graph
    fed = [formula.inputs[name] for name in formula.outputs]
    outputs = list(formula.outputs.values())
    staying = [x for x in formula.inputs.values() if x in formula.order and x not in fed]
    state = _enter(course, planner, planner.groups(fed))
    _enter(course, planner, planner.groups(staying))
    # In a program, each lap has bits of its own.
    course.entry += planner.compute(_invariants(graph, outputs, {*fed, *formula.bits.values()}))
    _leave(course, planner, fed)
    _update(course, planner, dict(zip(state, planner.groups(outputs), strict=True)))
    return course


def sharing(
    everything: Formula, formulas: Sequence[Formula], planner_for: Callable[[Formula], Planner]
) -> tuple[dict[int, Group], list[Course]]:
    """Return the state's vectors, and the courses: the way in, the way out, and each formula.

    `everything` passes on each name. The names in one vector are all set by the same formulas.
    """

    def writers(name: str) -> list[bool]:
        return [name not in each.outputs for each in formulas]

    planner = planner_for(everything)
    nodes = planner.formula.inputs
    entering, leaving = Course(planner.formula), Course(planner.formula)
    names = {node: name for name, node in nodes.items()}
    alike = groupby(sorted(nodes, key=writers), writers)
    groups = [x for _, own in alike for x in planner.groups([nodes[name] for name in own])]
    state = dict(zip(_enter(entering, planner, groups), groups, strict=True))
    _leave(leaving, planner, list(names))
    courses = [entering, leaving]
    for planner in map(planner_for, formulas):
        formula, written = planner.formula, {}
        for vector, group in state.items():
            own = [names[node] for node in group]
            planner.where |= {
                formula.inputs[x]: (vector, at) for at, x in enumerate(own) if x in formula.inputs
            }
            if own[0] in formula.outputs:
                written[vector] = tuple(formula.outputs[name] for name in own)
        courses.append(Course(formula))
        _update(courses[-1], planner, written)
    return state, courses


def _receive(course: Course, planner: Planner, function: Whole, residents: Sequence[int]) -> None:
    used = set(course.formula.order)
    for parameter in range(function.results, len(function.buffers)):
        values = function.buffers[parameter]
        if residents[parameter]:
            for index, group in enumerate(planner.groups(values)):
                planner.hold(vector := next(planner.numbers), group)
                course.resident_inputs[vector] = InResident(parameter, index, residents[parameter])
            continue
        for indices in planner.groups([at for at, each in enumerate(values) if each in used]):
            group = tuple(values[at] for at in indices)
            _enter_from(course, planner, group, Words(parameter, indices))


def _repeat(course: Course, planner: Planner, loop: Repetition) -> None:
    """Afterwards the planner knows only what holds once the loop has ended."""
    changing = {*loop.carried, *course.formula.bits.values()}
    invariants = _invariants(planner.graph, loop.following, changing)
    course.entry += planner.compute([*loop.first, *invariants])
    state = [_copy(course.entry, planner, group) for group in planner.groups(loop.first)]
    for vector, group in zip(state, planner.groups(loop.carried), strict=True):
        planner.hold(vector, group)
    before = dict(planner.where)
    _update(course, planner, dict(zip(state, planner.groups(loop.following), strict=True)))
    planner.where = before


def _can_go_straight(
    steps: Sequence[Step], vector: int, course: Course, places: Mapping[int, InResident]
) -> bool:
    """A call has one buffer of results, and that may be the same as a Resident that is read."""
    maker, *later = _from_the_maker_on(steps, vector)
    if any(each not in places for each, _ in maker.outputs):
        return False
    written = [places[each] for each, _ in maker.outputs]
    read = [course.resident_inputs.get(each) for each in _read_by([maker, *later])]
    is_clear = {x[1:] for x in written}.isdisjoint(x[1:] for x in read if x)
    return is_clear and len({each.parameter for each in written}) == 1


def _give(course: Course, planner: Planner, function: Whole, residents: Sequence[int]) -> None:
    results = list(enumerate(function.buffers[: function.results]))
    places = [
        (InResident(parameter, index, residents[parameter]), group)
        for parameter, values in results
        for index, group in enumerate(planner.groups(values))
    ]
    has_residents = any(place.elements for place, _ in places)
    groups = [group for _, group in places] if has_residents else []
    steps = planner.compute([each for _, values in results for each in values], groups)
    (course.exit if function.loop else course.body).extend(steps)
    made = dict(zip(_last_vectors(steps, len(groups)), places, strict=True)) if groups else {}
    wanted = {vector: place for vector, (place, _) in made.items() if place.elements}
    for vector, (place, group) in made.items():
        planner.hold(vector, group)
        if vector in wanted:
            is_straight = _can_go_straight(steps, vector, course, wanted)
            course.resident_results[
                vector if is_straight else _copy(course.exit, planner, group)
            ] = place
    for parameter, values in results:
        if not residents[parameter]:
            _leave(course, planner, values, parameter)


def of_function(planner: Planner, function: Whole, residents: Sequence[int]) -> Course:
    """For each C parameter, `residents` has the elements in it if it is a Resident, and else 0."""
    course = Course(planner.formula)
    _receive(course, planner, function, residents)
    if function.loop:
        _repeat(course, planner, function.loop)
    _give(course, planner, function, residents)
    return course
