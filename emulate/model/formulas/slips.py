"""Slips in a new formula: its text is legal, but does not say what its author meant.

A saved manifest states what its code does, so none of this applies to the formula in one.
"""

import re
from collections.abc import Iterator, Sequence

from ...errors import BadInput
from .formula import Assignment, Formula

# How papers name the new value of X, as in X3 or X_new.
_NEW_VALUE = r"(_?(\d+|new|next|out))?"
_MOST_NAMED = 8


def _listed(assignments: Sequence[Assignment]) -> str:
    named = [f"{name} (line {each.line})" for each in assignments for name in each.names]
    return _shortened(named)


def _shortened(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _last_assignments(formula: Formula) -> dict[str, int]:
    return {name: index for index, each in enumerate(formula.assignments) for name in each.names}


def _never_read(formula: Formula) -> list[int]:
    """The assignments that no later one reads, and that give no output its value."""
    last = _last_assignments(formula)
    read = {last[name] for name in formula.outputs if name in last}
    read.update(*(each.reads for each in formula.assignments))
    return [index for index in range(len(formula.assignments)) if index not in read]


def _resembles(assignment: Assignment, output: str) -> bool:
    pattern = re.compile(output + _NEW_VALUE, re.IGNORECASE)
    return any(map(pattern.fullmatch, assignment.names))


def _why_lost(formula: Formula, unread: Sequence[int]) -> str | None:
    """An unused value may be a harmless leftover. It is a result if an output seems to want it."""
    last = _last_assignments(formula)
    if unassigned := [name for name in formula.outputs if name not in last]:
        return f"`out` lists {_shortened(unassigned)}, which no line assigns"
    for index in unread:
        assignment = formula.assignments[index]
        for output in formula.outputs:
            if output in assignment.names and not assignment.is_constant:
                return f"line {formula.assignments[last[output]].line} overwrites {output}"
            if last[output] < index and _resembles(assignment, output):
                line = formula.assignments[last[output]].line
                return f"the output {output} keeps its value from line {line}"
    return None


def require_no_lost_result(formula: Formula) -> None:
    unread = _never_read(formula)
    if unread and (reason := _why_lost(formula, unread)):
        lost = _listed([formula.assignments[index] for index in unread])
        advice = "give each result its output's name, or delete its line"
        raise BadInput(f"no output depends on {lost}, and {reason}; {advice}")


def doubts(formula: Formula) -> Iterator[str]:
    """What may be a slip, but may also be meant."""
    if not formula.shows_its_field:
        yield (
            "it has no `field` line, so it is over Fp2, with two elements in each value; "
            "start it with `field fp` for Fp, or with `field fp2` to keep that"
        )
    if unread := [formula.assignments[index] for index in _never_read(formula)]:
        yield f"no output depends on {_listed(unread)}"
    last = _last_assignments(formula)
    steps = [each for each in formula.assignments if formula.outputs.keys().isdisjoint(each.names)]
    for output in (name for name in formula.outputs if name not in last):
        if alike := [each for each in steps if _resembles(each, output)]:
            yield f"the output {output} is a copy of the input, and not {_listed(alike)}"
