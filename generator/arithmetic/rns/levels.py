"""The calls of a stored form. The sums that are ready at one time are one stage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...form.fusing import BLOCK
from ...form.merging import KernelCall, Results
from ...form.terms import Form
from .bases import Bases
from .prices import price_of, reduction_price
from .store import STORED
from .sums import Choice, Definition

# In turns of the multiplier. A longer stage gains nothing, and takes longer to prove.
_LARGEST_STAGE = 2000
_MOST_RESULTS = 24
# The proof meets these in the order of the text.
_IN_ORDER = ("loop", "call")
# A stage takes at least as long as so many reductions, since each of them waits for itself.
_LATENCY = 4


def _bit_of(form: Form, node: int) -> int | None:
    _, operands, definition = form.nodes[node]
    return operands[0] if isinstance(definition, Choice) else None


def definitions_of(form: Form, nodes: Sequence[int]) -> list[Definition]:
    return [form.nodes[each].detail for each in nodes]


def _stages(form: Form, bases: Bases, ready: Sequence[int]) -> Iterator[Sequence[int]]:
    """A stage with a secret bit is proved several times, so choices stay by themselves."""
    by_bit: dict[int | None, list[int]] = defaultdict(list)
    for node in ready:
        by_bit[_bit_of(form, node)].append(node)
    for nodes in by_bit.values():
        price = price_of(bases, definitions_of(form, nodes)) / bases.first.vectors**2
        count = min(
            len(nodes), max(-int(-price // _LARGEST_STAGE), -(-len(nodes) // _MOST_RESULTS))
        )
        ends = [len(nodes) * index // count for index in range(count + 1)]
        yield from map(nodes.__getitem__, map(slice, ends, ends[1:]))


class Levels:
    """It offers what the placing of calls needs."""

    clobbers = ()

    def __init__(self, form: Form, bases: Bases) -> None:
        self.form = form
        self.bases = bases
        self.calls: dict[Results, KernelCall] = {}
        self.bodies: dict[int, Levels] = {}
        self._done = {node for node in form.order if not form.nodes[node].operands}
        self._done.update(form.parameters)
        waiting = [node for node in form.order if node not in self._done]
        while waiting:
            self._take_what_is_ready(waiting)
            waiting = [node for node in waiting if node not in self._done]

    def _take_what_is_ready(self, waiting: Sequence[int]) -> None:
        """It goes no further than the next call or loop, so that few values are live at once."""
        form, ready = self.form, list[int]()
        has_passed_one = False
        for node in waiting:
            step, operands, detail = form.nodes[node]
            if step in _IN_ORDER and has_passed_one:
                break
            if not self._done.issuperset(operands):
                has_passed_one = True
            elif step == STORED:
                has_passed_one = True
                ready.append(node)
            else:
                self.calls[node,] = KernelCall(
                    step, operands, form.lines[node], form.types[node], detail
                )
                self.bodies |= {node: Levels(detail.body, self.bases)} if step == "loop" else {}
                self._done.add(node)
        for stage in _stages(form, self.bases, ready):
            operands = tuple(sorted({x for node in stage for x in form.nodes[node].operands}))
            self.calls[tuple(stage)] = KernelCall(BLOCK, operands, form.lines[stage[-1]], form.fp)
        self._done.update(ready)

    def stage_prices(self) -> float:
        """With no callee and no loop."""
        stages = (nodes for nodes, call in self.calls.items() if call.operation == BLOCK)
        prices = (price_of(self.bases, definitions_of(self.form, each)) for each in stages)
        reduction = reduction_price(self.bases)
        least = _LATENCY * reduction / self.bases.first.vectors
        return sum(each if each < reduction else max(each, least) for each in prices)
