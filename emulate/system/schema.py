"""Turn a table from JSON or TOML into a msgspec Struct, or say in one line what is wrong with it.

msgspec decides what is valid. Its own messages name Python types and hide the keys of a table, so
after a refusal this module finds the value at fault and words the complaint.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import inspect

from ..errors import BadInput, quoted, unknown

T = TypeVar("T")
S = TypeVar("S", bound=msgspec.Struct)
_WORDS: dict[type, str] = {
    inspect.StrType: "a string",
    inspect.IntType: "an integer",
    inspect.BoolType: "true or false",
    inspect.ListType: "a list",
}


def given_or(value: T | msgspec.UnsetType, default: T) -> T:
    return default if value is msgspec.UNSET else value


def require_known(what: str, names: Iterable[object], known: Iterable[str]) -> None:
    choices = list(known)
    for name in names:
        if name not in choices:
            raise unknown(what, name, choices)


def parsed(table: object, schema: type[S], key_name: str = "key") -> S:
    """An unknown key is an error only if the schema forbids it. `key_name` words that error."""
    keys = schema.__struct_fields__
    if not isinstance(table, dict):
        raise BadInput(f"expected a table with {keys[0]!r}, found {quoted(table)}")
    if schema.__struct_config__.forbid_unknown_fields:
        require_known(key_name, table, keys)
    try:
        return msgspec.convert({key: table[key] for key in keys if key in table}, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput(_complaint(table, schema) or str(error)) from None


def _complaint(table: Mapping[str, Any], schema: type[msgspec.Struct]) -> str | None:
    for field in msgspec.structs.fields(schema):
        if field.name in table:
            if mismatch := _mismatch(field.name, table[field.name], field.type):
                return mismatch
        elif field.required:
            return f"{field.name!r} is missing"
    return None


def _mismatch(name: str, value: Any, kind: Any) -> str | None:
    """Describe the innermost part of the value that does not have its type."""
    try:
        msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError):
        # An optional field is written `T | UnsetType`.
        if msgspec.UnsetType in get_args(kind):
            kind = get_args(kind)[0]
        parts: list[tuple[str, Any]] = []
        if get_origin(kind) is dict and isinstance(value, dict):
            parts = [(f"{quoted(key)} in {name}", part) for key, part in value.items()]
        elif get_origin(kind) is list and isinstance(value, list):
            parts = [(f"each item of {name}", part) for part in value]
        inner = (_mismatch(place, part, get_args(kind)[-1]) for place, part in parts)
        wanted = _wanted(inspect.type_info(kind))
        # A number in quotes may well lie in the range, so the range alone would not explain it.
        is_quoted_number = isinstance(value, str) and wanted.startswith("from ")
        whole = f"{name} must be {'an integer ' * is_quoted_number}{wanted}, not {quoted(value)}"
        return next(filter(None, inner), whole)
    return None


def _wanted(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.Metadata):
        return str((kind.extra_json_schema or {})["description"])
    if isinstance(kind, inspect.IntType) and kind.le is not None:
        return f"from {kind.ge} to {kind.le}"
    return _WORDS.get(type(kind), "a table")
