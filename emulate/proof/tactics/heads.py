"""Find the heads of the loops in some code, in the order in which a run comes to them."""

import re
from collections.abc import Iterator

from ..machine.execution import Execution
from ..outcome import Stuck

_JUMP = re.compile(r"j[a-z]*|b|[ct]bn?z|b(eq|ne|lt|ge)u?")


class Heads:
    def __init__(self, run: Execution) -> None:
        self._run, self._read, self._heads = run, set[int](), set[int]()
        self._taken: set[int] = set()

    def _successors(self, position: int) -> Iterator[int]:
        facts = self._run.code.image.facts
        try:
            instruction = self._run.code.at(position)
        except Stuck:
            return
        name, last = instruction.name, instruction.operands[-1:]
        leaves = name in facts.exits or "pc" in instruction.usage.writes
        if instruction.condition or not leaves:
            yield position + instruction.size
        if _JUMP.fullmatch(name) and name not in facts.calls and last and isinstance(last[0], int):
            start = position if facts.jumps_by_distance else 0
            yield start + last[0] | position & facts.thumb_bit

    def _read_from(self, start: int) -> None:
        """A head is where a path comes back to itself. A compiler may have put it anywhere."""
        path = {start: self._successors(start)}
        self._read.add(start)
        while path:
            following = next(next(reversed(path.values())), None)
            if following is None:
                path.popitem()
            elif following in path:
                self._heads.add(following)
            elif following not in self._read:
                self._read.add(following)
                path[following] = self._successors(following)

    def go_to_the_next(self, limit: int) -> int:
        """A routine has its frame by then, which the code that first asks the CPU has not."""
        run = self._run
        for _ in range(limit):
            if not run.advance():
                break
            if run.position not in self._read:
                self._read_from(run.position)
            if run.position in self._heads - self._taken and run.memory.stack.start < 0:
                self._taken.add(run.position)
                return run.position
        raise Stuck("cannot find a loop that keeps in step with the program's")
