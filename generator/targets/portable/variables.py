"""Share a kernel's variables among its words. A build that does not optimise gives each variable
stack of its own, and one that does optimise makes the same code either way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from ..listing import Instruction
from .language import Language, statement

_PLACEHOLDER = re.compile(r"@\d+")
_NAMES_IN_A_LINE = 16


def placeholders() -> Iterator[str]:
    """Each stands for one word. The first statement that names it assigns it."""
    return (f"@{number}" for number in count())


def with_variables(
    body: Sequence[Instruction], language: Language
) -> tuple[list[Instruction], int]:
    """The declarations, then the body with a variable for each placeholder; and their number."""
    named = [list(dict.fromkeys(_PLACEHOLDER.findall(each.mnemonic))) for each in body]
    last = {each: index for index, in_line in enumerate(named) for each in in_line}
    taken = language.parameters.values()
    fresh = (name for number in count() if (name := f"w{number}") not in taken)
    variables: dict[str, str] = {}
    free: list[str] = []
    lines = []
    for index, line in enumerate(body):
        assigned = [each for each in named[index] if each not in variables]
        for each in assigned:
            variables[each] = free.pop() if free else next(fresh)
        text = _PLACEHOLDER.sub(lambda found: variables[found[0]], line.mnemonic)
        lines.append(replace(line, mnemonic=text))
        unread = (each for each in assigned if last[each] == index)
        lines += (statement(x) for each in unread for x in language.never_read(variables[each]))
        free += (variables[each] for each in named[index] if last[each] == index)
    names = list(dict.fromkeys(variables.values()))
    rows = (names[at : at + _NAMES_IN_A_LINE] for at in range(0, len(names), _NAMES_IN_A_LINE))
    return [*(statement(language.word_variables(row)) for row in rows), *lines], len(names)
