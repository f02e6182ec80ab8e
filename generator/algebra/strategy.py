"""The cheapest way through a chain of isogenies."""

from collections.abc import Iterator, Sequence
from math import inf


class Strategy:
    """Evaluations overlap, so an isogeny's cost is not linear in the points that it carries. The
    table is therefore by the steps left and by the points that wait."""

    def __init__(self, steps: int, multiply: int, push: int, isogeny: Sequence[int]) -> None:
        self._splits = [[0] * (steps + 1) for _ in isogeny]
        deeper = [inf] * (steps + 1)
        for waiting in reversed(range(len(isogeny))):
            costs: list[float] = [0, isogeny[waiting]]
            for left in range(2, steps + 1):
                cost, self._splits[waiting][left] = min(
                    (push + times * multiply + deeper[left - times] + costs[times], times)
                    for times in range(1, left)
                )
                costs.append(cost)
            deeper = costs

    def moves(self, steps: int, waiting: int) -> Iterator[tuple[str, int]]:
        """A move is a multiply, or else a push or an isogeny with the number of waiting points."""
        while steps > 1:
            times = self._splits[waiting][steps]
            yield "push", waiting
            yield from [("multiply", 0)] * times
            yield from self.moves(steps - times, waiting + 1)
            steps = times
        yield "isogeny", waiting
