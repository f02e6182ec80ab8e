"""Put calls in waves, so that neighbouring products are independent, whatever the text's order.

A wave is a few products, each after the sums that it needs, and then the sums that only leave.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby

from .bounds import PRODUCTS
from .merging import KernelCall, Results

Calls = Mapping[Results, KernelCall]
Test = Callable[[KernelCall], bool]
SUMS = ("add", "sub", "neg", "select", "scale", "add_sub", "cswap")
# Nothing moves across these. The proof meets them in the order of the text.
_BARRIERS = ("loop", "call")
# Calls move only among so many neighbours, which bounds the values that are live at once.
_WINDOW = 96
_MOST_PRODUCTS = 4
# How long a product takes, in sums.
_PRODUCT_TIME = 5


class _Window:
    def __init__(self, calls: Calls, read_later: Collection[int], is_arithmetic: Test) -> None:
        self.calls = calls
        makers = {value: results for results in calls for value in results}
        self.needs = {
            results: list(dict.fromkeys(makers[x] for x in call.operands if x in makers))
            for results, call in calls.items()
        }
        arithmetic = [results for results, call in calls.items() if is_arithmetic(call)]
        self.products = {x for x in arithmetic if calls[x].operation in PRODUCTS}
        self.sums = set(arithmetic) - self.products
        self.others = [x for x in calls if x not in self.sums and x not in self.products]
        self.leaving = {x for x in self.sums if any(value in read_later for value in x)}
        self.leaving |= self.sums.intersection(x for each in self.others for x in self.needs[each])
        self.done: set[Results] = set()
        self.ranks = self._ranks()

    def _ranks(self) -> dict[Results, tuple[int, int]]:
        """The longest way to a result comes first. A tie goes to what is soonest ready."""
        times = {x: _PRODUCT_TIME if x in self.products else 1 for x in self.calls}
        depths: dict[Results, int] = {}
        for each, needs in self.needs.items():
            depths[each] = times[each] + max((depths[x] for x in needs), default=0)
        heights: dict[Results, int] = defaultdict(int)
        for each in reversed(self.needs):
            heights[each] += times[each]
            for need in self.needs[each]:
                heights[need] = max(heights[need], heights[each])
        return {each: (-heights[each], depths[each]) for each in self.calls}

    def _sums_before(self, call: Results, made: Collection[Results]) -> list[Results] | None:
        """The sums that it still needs, in order; or None if it needs anything else."""
        found: dict[Results, None] = {}
        waiting = [call]
        while waiting:
            for need in self.needs[waiting.pop()]:
                if need in self.done or need in made or need in found:
                    continue
                if need not in self.sums:
                    return None
                found[need] = None
                waiting.append(need)
        return [each for each in self.calls if each in found]

    def _feeding_products(self, made: Collection[Results]) -> set[Results]:
        """The sums that the products of later waves need."""
        found = self.products - self.done - set(made)
        for each in reversed(self.needs):
            if each in found:
                found.update(self.sums.intersection(self.needs[each]))
        return found

    def _next_wave(self) -> list[Results]:
        waiting = (x for x in self.calls if x in self.products and x not in self.done)
        ready = [x for x in waiting if self._sums_before(x, ()) is not None]
        wave: dict[Results, None] = {}
        for product in sorted(ready, key=self.ranks.__getitem__)[:_MOST_PRODUCTS]:
            wave |= dict.fromkeys([*(self._sums_before(product, wave) or ()), product])
        kept_for_later = self._feeding_products(wave) if wave else ()
        for each in self.calls:
            is_due = each in self.leaving and each not in self.done and each not in kept_for_later
            if is_due and (before := self._sums_before(each, wave)) is not None:
                wave |= dict.fromkeys([*before, each])
        return list(wave)

    def waves(self) -> Iterator[list[Results]]:
        """A call that is no arithmetic is a wave by itself."""
        while len(self.done) < len(self.calls):
            for each in self.others:
                if each not in self.done and self.done.issuperset(self.needs[each]):
                    self.done.add(each)
                    yield [each]
            if wave := self._next_wave():
                self.done.update(wave)
                yield wave


def _windows(calls: Calls) -> Iterator[Sequence[Results]]:
    for is_barrier, run in groupby(calls, lambda each: calls[each].operation in _BARRIERS):
        keys = list(run)
        count = len(keys) if is_barrier else -(-len(keys) // _WINDOW)
        ends = [len(keys) * index // count for index in range(count + 1)]
        yield from map(keys.__getitem__, map(slice, ends, ends[1:]))


def in_waves(calls: Calls, results: Sequence[int], is_arithmetic: Test) -> Iterator[list[Results]]:
    """Only the sums and the products that count as arithmetic share a wave."""
    positions = {each: at for at, each in enumerate(calls)}
    last_read = {x: positions[each] for each, call in calls.items() for x in call.operands}
    last_read |= dict.fromkeys(results, len(calls))
    for keys in _windows(calls):
        end = positions[keys[-1]]
        later = {x for each in keys for x in each if last_read.get(x, len(calls)) > end}
        yield from _Window({each: calls[each] for each in keys}, later, is_arithmetic).waves()


def sums_first(calls: Calls, wave: Sequence[Results]) -> list[Results]:
    """A product that is called just after its sum waits for that sum's stores."""
    late: dict[Results, None] = {}
    for each in wave:
        waits = any(value in calls[each].operands for results in late for value in results)
        if waits or calls[each].operation in PRODUCTS:
            late[each] = None
    return [*(each for each in wave if each not in late), *late]
