"""The steps of a routine that runs once, of one that repeats, and of those that share a state."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from emulate.model.formulas import Formula

from ....form.excerpts import needed
from ....form.straight import Straight
from .planning import Group, Planner, Step
from .sums import Role


@dataclass
class Course:
    """A routine enters the lanes, does what it need do only once, runs its body and leaves."""

    formula: Straight
    entry: list[Step] = field(default_factory=list)
    body: list[Step] = field(default_factory=list)
    exit: list[Step] = field(default_factory=list)
    # For each vector that is in words, the index of each of its values in `a` or in `r`.
    inputs: dict[int, list[int]] = field(default_factory=dict)
    outputs: dict[int, list[int]] = field(default_factory=dict)
    # The body writes each of these vectors over the state's vector that it maps to.
    overwrites: dict[int, int] = field(default_factory=dict)


def _enter(course: Course, planner: Planner, groups: Sequence[Group]) -> list[int]:
    """Return the vector that each group is then in."""
    positions, vectors = list(course.formula.inputs.values()), []
    for group in groups:
        course.inputs[words := next(planner.numbers)] = list(map(positions.index, group))
        planner.hold(words, group)
        course.entry.append(step := planner.gather(group))
        vectors.append(step.outputs[0][0])
        planner.hold(vectors[-1], group)
    return vectors


def _leave(
    course: Course, planner: Planner, nodes: Sequence[int], positions: Sequence[int]
) -> None:
    for group, indices in zip(planner.groups(nodes), planner.groups(positions), strict=True):
        course.exit.append(step := planner.gather(group))
        course.outputs[step.outputs[0][0]] = list(indices)


def _update(course: Course, planner: Planner, state: Mapping[int, Group]) -> None:
    """Put new values in the state's vectors. One that is still to be read waits in the frame."""
    planner.loose = {(Role.STORED, vector) for vector in state if planner.prices.is_plain}
    steps = planner.compute([node for group in state.values() for node in group], [*state.values()])
    # The steps of the last level list their results in the order of their numbers.
    news = sorted(vector for step in steps for vector, _ in step.outputs)[-len(state) :]
    course.body += steps
    for new, (old, group) in zip(news, state.items(), strict=True):
        first = next(at for at, step in enumerate(steps) if new in dict(step.outputs))
        if any(old == vector for step in steps[first:] for vector, _ in step.leaves.values()):
            planner.hold(new, group)
            course.body.append(planner.gather(group))
            new = course.body[-1].outputs[0][0]
        course.overwrites[new] = old


def single(planner: Planner) -> Course:
    formula, course = planner.formula, Course(planner.formula)
    _enter(
        course, planner, planner.groups([x for x in formula.inputs.values() if x in formula.order])
    )
    outputs = list(formula.outputs.values())
    course.body = planner.compute(outputs)
    _leave(course, planner, outputs, range(len(outputs)))
    return course


def repeating(planner: Planner) -> Course:
    formula, course, graph = planner.formula, Course(planner.formula), planner.graph
    fed = [formula.inputs[name] for name in formula.outputs]
    outputs = list(formula.outputs.values())
    staying = [x for x in formula.inputs.values() if x in formula.order and x not in fed]
    state = _enter(course, planner, planner.groups(fed))
    _enter(course, planner, planner.groups(staying))
    # In a program, each lap has bits of its own.
    changing = {*fed, *formula.bits.values()}
    for node in needed(graph, outputs, fed):
        if changing.intersection(graph.nodes[node].operands):
            changing.add(node)
    used = {*outputs, *(x for node in changing for x in graph.nodes[node].operands)}
    course.entry += planner.compute(sorted(used - changing))
    _leave(course, planner, fed, range(len(fed)))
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
    _leave(leaving, planner, list(names), range(len(names)))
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
