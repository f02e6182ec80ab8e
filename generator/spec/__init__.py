"""A prime and its options, from a bundled name, a TOML file or an expression."""

import os
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from emulate.errors import BadInput, DoubtfulInput, quoted, unknown
from emulate.model.machines import machine_named
from emulate.model.primes import MAX_PRIME_BITS, require_odd_prime
from emulate.system.schema import given_or, parsed, require_known

from ..algebra.field import DIGIT_BITS, Field
from ..algebra.generators import require_generator
from .expression import evaluate, lost_power
from .options import OPTION_DEFAULTS, Options, checked_options, is_identifier
from .toml_file import read_toml

_Number = Annotated[int | str, Meta(description="an integer or an expression in quotes")]
_Targets = Annotated[dict[str, dict[str, Any]], Meta(description="tables like [target.cortex-m4f]")]


class _SpecTable(Struct):
    name: str | UnsetType = UNSET
    prime: _Number | UnsetType = UNSET
    x: _Number | UnsetType = UNSET
    m: _Number | UnsetType = UNSET
    zero_mask: _Number | UnsetType = UNSET
    target: _Targets = {}


@dataclass(frozen=True)
class Spec:
    name: str
    p: int
    bundled: bool = False
    shared_options: Mapping[str, Any] = field(default_factory=dict)
    target_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    file: Path | None = field(default=None, compare=False)

    @property
    def expression(self) -> str:
        """The prime in one spelling, whichever the user wrote."""
        shape = Field(self.p)
        if not shape.low_zero_words:
            return hex(self.p)
        m = str(shape.m) if shape.m < 1 << DIGIT_BITS else hex(shape.m)
        return f"2^{shape.x}-1" if shape.m == 1 else f"2^{shape.x}*{m}-1"

    @property
    def argument(self) -> str:
        """As a command line would give it."""
        return self.name if self.bundled else f'"{self.expression}"'

    def options(self, target: str, **given: Any) -> Options:
        """What is given overrides the spec's table for the target, which overrides the rest."""
        merged = {**self.shared_options, **self.target_options.get(target, {})}
        merged |= {key: value for key, value in given.items() if value is not None}
        merged["prefix"] = self.prefix(merged.get("prefix"))
        options = Options(target, **checked_options(merged, target))
        if options.generator:
            require_generator(self.p, options.generator)
        if options.lang == "rust":
            return options
        if given.get("generator") is not None:
            raise BadInput("only Rust has constants for --generator to set; give --lang rust")
        return replace(options, generator=0)

    def prefix(self, given: str | None) -> str:
        chosen = self.shared_options.get("prefix") if given is None else given
        if chosen is None and not is_identifier(self.name):
            raise BadInput(f"the name {quoted(self.name)} is not a C identifier; give a --prefix")
        return str(checked_options({"prefix": self.name if chosen is None else chosen})["prefix"])


def bundled_specs() -> dict[str, Path]:
    package = Path(__file__).parent.parent
    # A wheel carries specs/ inside the package; a checkout has it beside.
    folder = package / "specs" if (package / "specs").is_dir() else package.parent / "specs"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_spec(source: str | int | Path) -> Spec:
    if isinstance(source, Path):
        return _read(source)
    if isinstance(source, str):
        bundled, text = bundled_specs(), source.strip()
        if text in bundled:
            return replace(_read(bundled[text]), bundled=True)
        may_be_file = text and not text[0].isdigit()
        if text.lower().endswith(".toml") or (may_be_file and os.path.exists(source)):
            return _read(Path(source))
        if re.fullmatch(r"[A-Za-z][\w.]{1,14}", text):
            raise unknown("prime", text, bundled)
        p, doubt = evaluate(source), lost_power(source, is_whole_prime=True)
    else:
        p, doubt = source, None
    _require_prime(p, doubt)
    return Spec(f"p{p.bit_length()}", p)


def _require_prime(p: int, doubt: str | None) -> None:
    """A doubt about how its digits were read goes into the refusal, or else into a warning."""
    try:
        require_odd_prime(p)
    except BadInput as error:
        raise BadInput(f"{error} ({doubt})" if doubt else str(error)) from None
    if doubt:
        size = f"is {p}" if p.bit_length() <= 64 else f"has {p.bit_length()} bits"
        warnings.warn(f"the prime {size}: {doubt}", DoubtfulInput, stacklevel=2)


def _read(path: Path) -> Spec:
    return replace(read_toml(path, lambda table: _from_table(table, path.stem)), file=path)


def _number(value: int | str) -> int:
    return value if isinstance(value, int) else evaluate(value)


def _prime(table: _SpecTable) -> int:
    if table.x is UNSET and table.m is UNSET and table.prime is not UNSET:
        return _number(table.prime)
    if table.x is UNSET or table.m is UNSET:
        raise BadInput("give either prime, or both x and m for 2^x * m - 1")
    if not 0 <= (x := _number(table.x)) <= MAX_PRIME_BITS:
        raise BadInput(f"x must be from 0 to {MAX_PRIME_BITS}, the limit on a prime's bits")
    p = (_number(table.m) << x) - 1
    if _number(given_or(table.prime, p)) != p:
        raise BadInput("prime is not 2^x * m - 1; give one or the other")
    return p


def _from_table(given: dict[str, Any], stem: str) -> Spec:
    options = {key: given[key] for key in given if key not in _SpecTable.__struct_fields__}
    strays = (key for key in options if key.replace("-", "_") not in OPTION_DEFAULTS)
    require_known("key", strays, (*_SpecTable.__struct_fields__, *OPTION_DEFAULTS))
    p = _prime(table := parsed(given, _SpecTable))
    texts = {key: given[key] for key in ("prime", "m") if isinstance(given.get(key), str)}
    doubts = (lost_power(text, is_whole_prime=key == "prime") for key, text in texts.items())
    _require_prime(p, next(filter(None, doubts), None))
    actual = Field(p).zero_mask
    if _number(given_or(table.zero_mask, actual)) != actual:
        raise BadInput(f"zero_mask is wrong: the zero {DIGIT_BITS}-bit digits of m are {actual:#b}")
    name = given_or(table.name, stem if is_identifier(stem) else f"p{p.bit_length()}")
    if not name.isprintable():
        raise BadInput(f"name must be a string on one line, not {quoted(name)}")
    by_target = {machine_named(t).name: checked_options(own, t) for t, own in table.target.items()}
    return Spec(name, p, False, checked_options(options), by_target)
