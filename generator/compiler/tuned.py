"""Keep the functions that the search found, by all that it was given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, NamedTuple, TypeVar

import msgspec

from emulate.model.fingerprints import Fingerprints
from emulate.model.manifest import Kernel
from emulate.system.cache import Cache

from ..emit.render import Function
from ..tuning.choices import Answers
from .kernels import Compiler
from .plan import Plan

T = TypeVar("T")
_cache: ContextVar[Cache | None] = ContextVar("cache", default=None)


@contextmanager
def tuning_from(cache: Cache | None) -> Iterator[None]:
    """Outside this, every kernel is searched for anew."""
    token = _cache.set(cache)
    try:
        yield
    finally:
        _cache.reset(token)


def _with_tuples(answers: Answers) -> Answers:
    """JSON turns an answer that is a tuple into a list."""
    return {question: tuple(x) if type(x) is list else x for question, x in answers.items()}


class _Kind(NamedTuple, Generic[T]):
    decoded_as: type[T]
    restored: Callable[[T], T]

    def get(self, key: str | None) -> T | None:
        cache = _cache.get()
        found = cache.get(key, self.decoded_as) if cache and key else None
        return None if found is None else self.restored(found)

    def put(self, key: str | None, value: T) -> None:
        if (cache := _cache.get()) and key and self._survives(value):
            cache.put(key, value)

    def _survives(self, value: T) -> bool:
        """Whether it would come back just as it is, down to its types."""
        try:
            back = msgspec.json.decode(msgspec.json.encode(value), type=self.decoded_as)
        except (TypeError, ValueError, msgspec.MsgspecError):
            return False
        return repr(self.restored(back)) == repr(value)


_FUNCTIONS = _Kind(
    list[Function], lambda found: [x._replace(choices=_with_tuples(x.choices)) for x in found]
)
_PRODUCTS = _Kind(
    dict[str, Answers], lambda found: {name: _with_tuples(x) for name, x in found.items()}
)


def tune_products(compiler: Compiler) -> None:
    """`Compiler.tune_products`, unless an earlier run has its answers."""
    key = Fingerprints()("products", compiler) if _cache.get() else None
    if known := _PRODUCTS.get(key):
        compiler.representation.tuned = known
        return
    compiler.tune_products()
    _PRODUCTS.put(key, compiler.representation.tuned)


class Tuned:
    """For groups of kernels, each of which is one call of `Compiler.straight`."""

    def __init__(self, compiler: Compiler, plan: Plan, groups: Sequence[Sequence[Kernel]]) -> None:
        self._keys: dict[str, str | None] = {}
        fingerprint = Fingerprints()
        for kernels in groups if _cache.get() else ():
            name = kernels[0].name
            self._keys[name] = fingerprint("tuned", compiler, kernels, plan.stages.get(name))

    def known(self, kernels: Sequence[Kernel]) -> list[Function] | None:
        return _FUNCTIONS.get(self._keys.get(kernels[0].name))

    def keep(self, kernels: Sequence[Kernel], functions: list[Function]) -> None:
        _FUNCTIONS.put(self._keys.get(kernels[0].name), functions)
