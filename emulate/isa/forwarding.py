"""When a load can have what an earlier store wrote.

Two accesses are known to meet only if they have the same base register, unchanged between them.
"""

from collections import defaultdict
from typing import NamedTuple

from .usage import Usage

_WORD = 8


class Forwarding(NamedTuple):
    """Cycles from a store's data to the result of a load of it."""

    word: int
    # If either of the two is a vector.
    vector: int
    # If no one store holds all that the load needs, so that it waits for the cache.
    failed: int


class _Store(NamedTuple):
    start: int
    end: int
    is_vector: bool
    time: int


def _words(start: int, end: int) -> range:
    return range(start // _WORD, (end - 1) // _WORD + 1)


class StoreQueue:
    def __init__(self, forwarding: Forwarding) -> None:
        self._forwarding = forwarding
        # By base register and word, the last store.
        self._stores: dict[str, dict[int, _Store]] = defaultdict(dict)

    def store(self, usage: Usage, time: int) -> None:
        """Its data are ready at that time."""
        if usage.span:
            store = _Store(*usage.span, usage.name[0] == "v", time)
            self._stores[usage.address[0]] |= dict.fromkeys(_words(*usage.span), store)

    def forget(self, register: str) -> None:
        """It points somewhere else now."""
        self._stores.pop(register, None)

    def loaded(self, usage: Usage) -> int:
        """The first cycle in which earlier stores let the load have its result."""
        if not usage.span or not (stores := self._stores.get(usage.address[0])):
            return 0
        start, end = usage.span
        near = filter(None, map(stores.get, _words(start, end)))
        met = [each for each in near if each.start < end and start < each.end]
        if not met:
            return 0
        last = max(met, key=lambda each: each.time)
        if any(each != last for each in met) or start < last.start or last.end < end:
            return last.time + self._forwarding.failed
        is_vector = last.is_vector or usage.name[0] == "v"
        return last.time + (self._forwarding.vector if is_vector else self._forwarding.word)
