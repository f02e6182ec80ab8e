"""Keep the functions that the search found, by all that it was given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import msgspec

from emulate.model.fingerprints import Fingerprints
from emulate.model.manifest import Kernel
from emulate.system.cache import Cache

from ..emit.render import Function
from .kernels import Compiler
from .plan import Plan

_cache: ContextVar[Cache | None] = ContextVar("cache", default=None)


@contextmanager
def tuning_from(cache: Cache | None) -> Iterator[None]:
    """Outside this, every kernel is searched for anew."""
    token = _cache.set(cache)
    try:
        yield
    finally:
        _cache.reset(token)


def _restored(functions: Sequence[Function]) -> list[Function]:
    """JSON turns an answer that is a tuple into a list."""
    return [
        each._replace(
            choices={q: tuple(x) if type(x) is list else x for q, x in each.choices.items()}
        )
        for each in functions
    ]


def _survives(functions: list[Function]) -> bool:
    """Whether they would come back just as they are, down to their types."""
    try:
        back = msgspec.json.decode(msgspec.json.encode(functions), type=list[Function])
    except (TypeError, ValueError, msgspec.MsgspecError):
        return False
    return repr(_restored(back)) == repr(functions)


class Tuned:
    """For groups of kernels, each of which is one call of `Compiler.straight`."""

    def __init__(self, compiler: Compiler, plan: Plan, groups: Sequence[Sequence[Kernel]]) -> None:
        self._cache = _cache.get()
        self._keys: dict[str, str] = {}
        fingerprint = Fingerprints()
        for kernels in groups if self._cache else ():
            name = kernels[0].name
            if key := fingerprint("tuned", compiler, kernels, plan.stages.get(name)):
                self._keys[name] = key

    def known(self, kernels: Sequence[Kernel]) -> list[Function] | None:
        key = self._keys.get(kernels[0].name)
        found = self._cache.get(key, list[Function]) if self._cache and key else None
        return _restored(found) if found and len(found) == len(kernels) else None

    def keep(self, kernels: Sequence[Kernel], functions: list[Function]) -> None:
        if self._cache and (key := self._keys.get(kernels[0].name)) and _survives(functions):
            self._cache.put(key, functions)
