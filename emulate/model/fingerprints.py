"""Digests of objects by all that they hold, for the keys of the cache.

They take in every attribute without being told of it, so a new option cannot be left out of a key.
Code counts by its name and place, so a key must also have a digest of fieldsmith's source.
"""

from collections.abc import Iterable, Mapping
from enum import Enum
from fractions import Fraction
from functools import cache, cached_property, partial
from hashlib import sha256
from inspect import getattr_static
from types import FunctionType, MethodType
from typing import Any

from .programs.graph import Function
from .programs.program import Program

_PACKAGES = ("emulate", "generator")
_LITERALS = (type(None), bool, float, str, bytes, range, Fraction)
_CONTAINERS = (tuple, list, set, frozenset, dict)


class _Opaque(Exception):
    """Not all that the object holds can be seen."""


def _name(code: type | FunctionType) -> str:
    if code.__module__.partition(".")[0] not in _PACKAGES:
        raise _Opaque
    return f"{code.__module__}.{code.__qualname__}"


@cache
def _class_name(kind: type) -> str:
    if "<locals>" in kind.__qualname__:
        raise _Opaque
    return kind.__name__ if kind in _CONTAINERS else _name(kind)


@cache
def _is_derived(kind: type, attribute: str) -> bool:
    return isinstance(getattr_static(kind, attribute, None), cached_property)


def _attributes(value: object) -> list[tuple[str, Any]]:
    kind: type = type(value)
    is_plain = all(x.__module__.partition(".")[0] in (*_PACKAGES, "abc") for x in kind.__mro__[:-1])
    if not is_plain or any(vars(each).get("__slots__") for each in kind.__mro__):
        raise _Opaque
    return sorted((name, x) for name, x in vars(value).items() if not _is_derived(kind, name))


def _of_function(function: FunctionType) -> tuple[object, ...]:
    code = function.__code__
    # Two lambdas on one line differ in their columns.
    place = code.co_firstlineno, code.co_linetable, code.co_code
    try:
        captured = [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:
        raise _Opaque from None
    return _name(function), place, captured, function.__defaults__, function.__kwdefaults__


class Fingerprints:
    """It remembers the digest of each object, so none may change while it is in use."""

    def __init__(self) -> None:
        # The object is kept, so that no other gets its id.
        self._known: dict[int, tuple[object, str]] = {}

    def __call__(self, *values: object) -> str | None:
        """None if they hold anything foreign, or hold themselves."""
        try:
            return self._text(values)
        except (_Opaque, RecursionError):
            return None

    def _text(self, value: Any) -> str:
        if type(value) is int:
            return hex(value)
        if type(value) in _LITERALS:
            return repr(value)
        if id(value) not in self._known:
            label, parts = self._parts(value)
            text = f"{label}({','.join(parts)})"
            self._known[id(value)] = value, sha256(text.encode()).hexdigest()
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> tuple[str, Iterable[str]]:
        each = partial(map, self._text)
        kind: type = type(value)
        match value:
            case type():
                return "class", [_class_name(value)]
            case FunctionType():
                return "function", each(_of_function(value))
            case MethodType():
                return "method", each((value.__func__, value.__self__))
            case partial():
                return "partial", each((value.func, value.args, value.keywords))
            case Enum():
                return _class_name(kind), each([value.name])
            case tuple() | list():
                return _class_name(kind), each(value)
            case set() | frozenset():
                return _class_name(kind), sorted(each(value))
            case Mapping():
                return _class_name(kind), each(value.items())
            case Program():
                return "program", each((value.text, value.modulus))
            case Function():
                # Its name, key and lines change with any edit of the text, but its meaning is this.
                graph = value.nodes, value.types, value.parameters, value.results
                return "graph", each((*graph, bool(value.key)))
        return _class_name(kind), each(_attributes(value))
