"""Read and write files of known answers for SIKE."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import BadInput, quoted
from ..model.primes import require_odd_prime
from ..system.files import read_text
from .parameters import Parameters, Shape, parameter_sets, parameters_for

_FIELDS = ("pk", "sk", "ct", "ss")
_LARGEST_FILE = 16 << 20
_PRIME_LINE = re.compile(r"^# p = 2\^([0-9]{1,4})\*3\^([0-9]{1,4})-1\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Record:
    count: int
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    # Of the generator that gave its randomness. No check here reads it.
    seed: bytes = b""


# Each name maps to the number of its line and to its value.
_Entries = Mapping[str, tuple[int, str]]


def _entries(text: str) -> list[_Entries]:
    records: list[dict[str, tuple[int, str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, equals, value = (piece.strip() for piece in line.partition("="))
        pattern = "[0-9]{1,9}" if name == "count" else "([0-9a-fA-F]{2})+"
        if not equals or name not in ("count", "seed", *_FIELDS):
            raise BadInput(f"line {number}: expected count, seed, pk, sk, ct or ss, and then =")
        if not re.fullmatch(pattern, value):
            raise BadInput(
                f"line {number}: {name} is not {'a number' if name == 'count' else 'hex bytes'}"
            )
        if name == "count":
            records.append({})
        if not records or name in records[-1]:
            raise BadInput(f"line {number}: this {name} has no count line of its own")
        records[-1][name] = number, value
    return [*records]


def _record(entries: _Entries, parameters: Parameters) -> Record:
    for name, length in parameters.lengths.items():
        if name not in entries:
            raise BadInput(f"line {entries['count'][0]}: this record has no {name}")
        if len(entries[name][1]) != 2 * length:
            raise BadInput(
                f"line {entries[name][0]}: {name} must have {length} bytes in {parameters.name}"
            )
    return Record(int(entries["count"][1]), *(bytes.fromhex(entries[name][1]) for name in _FIELDS))


def _published_parameters(first: _Entries) -> Parameters:
    sizes = {name: len(value) // 2 for name, (_, value) in first.items()}
    for parameters in parameter_sets().values():
        if any(sizes.get(name) == parameters.lengths[name] for name in ("pk", "sk")):
            return parameters
    line = first.get("pk", first["count"])[0]
    raise BadInput(
        f"line {line}: the keys are not those of uncompressed SIKEp434, p503, p610 or p751; "
        "name the prime with --prime"
    )


def _stated_prime(text: str, given: int | None) -> int | None:
    if not (found := _PRIME_LINE.search(text)):
        return given
    shape = Shape(int(found[1]), int(found[2]))
    line = text.count("\n", 0, found.start()) + 1
    if given not in (None, shape.p):
        raise BadInput(f"line {line}: the answers are for another prime, {shape}")
    try:
        require_odd_prime(shape.p)
    except BadInput as error:
        raise BadInput(f"line {line}: {error}") from None
    return shape.p


def _parse(text: str, given: int | None) -> tuple[Parameters, list[Record]]:
    records = _entries(text)
    if not records:
        raise BadInput("line 1: it has no record")
    p = _stated_prime(text, given)
    parameters = parameters_for(p) if p else _published_parameters(records[0])
    return parameters, [_record(entries, parameters) for entries in records]


def read_records(path: Path | str, p: int | None = None) -> tuple[Parameters, list[Record]]:
    """Unless the prime is given or the file states it, the lengths of the keys tell the set."""
    text = read_text(Path(path), _LARGEST_FILE, errors="replace")
    try:
        return _parse(text, p)
    except BadInput as error:
        raise BadInput(f"{quoted(str(path), 200)}, {error}") from None


def records_text(parameters: Parameters, records: Iterable[Record]) -> str:
    """It is in NIST's format, with the prime in a comment."""
    lines = [f"# {parameters.name}", f"# p = {parameters.shape}"]
    for record in records:
        lines += ["", f"count = {record.count}"]
        lines += (f"{name} = {getattr(record, name).hex().upper()}" for name in ("seed", *_FIELDS))
    return "\n".join(lines) + "\n"
