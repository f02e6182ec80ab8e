"""The options of `generate`. The command line, a spec and the Python API all give the same ones."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, cast

from emulate.errors import BadInput, quoted, unknown
from emulate.model.machines import machine_named
from emulate.model.manifest import FEWEST_LIMB_BITS, RESERVABLE
from emulate.model.operations import OPERATIONS
from emulate.system.schema import require_known

from ..schedules import AUTO, PRODUCT_METHODS, REDUCTION_METHODS, UNSIGNED_REDUCTIONS

FORMS = ("montgomery", "plain")
# For each option that takes one of a few names: what a message calls its value, and the names.
NAMED = {
    "mul": ("product method", (AUTO, *PRODUCT_METHODS)),
    "redc": ("reduction method", (AUTO, *REDUCTION_METHODS, *UNSIGNED_REDUCTIONS)),
    "form": ("form", FORMS),
    "optimize": ("goal to optimize", ("speed", "size")),
    "visibility": ("visibility", ("default", "hidden")),
    "lang": ("language", ("c", "rust")),
}
_LIMITS = {"effort": (0, 1000), "limb_bits": (FEWEST_LIMB_BITS, 63), "operands_below": (1, 65535)}


@dataclass(frozen=True)
class Options:
    target: str
    prefix: str = ""
    # Empty for every operation that the prime allows.
    ops: tuple[str, ...] = ()
    mul: str = AUTO
    redc: str = AUTO
    cpu: str = ""
    reduced: bool = False
    # Products accept operands below this many times p; 0 for the element bound.
    operands_below: int = 0
    extra_word: bool = False
    # The radix of limbs, or 0 to choose it; and whether, on NEON, memory keeps saturated words.
    limb_bits: int = 0
    packed: bool = False
    # For SVE and IFMA: the elements that are packed together; and the vector length, or 0.
    lanes: int = 1
    vector_bits: int = 0
    # Whether a scalar target's vector unit may be used. None leaves that to the target.
    simd: bool | None = None
    optimize: str = "speed"
    # Whether the hottest loops of a program or a formula get code of their own, in place of calls.
    inline: bool = True
    effort: int = 1
    reserve: tuple[str, ...] = ()
    wipe: bool = True
    visibility: str = "default"
    profile: str = ""
    selftest: bool = False
    lang: str = "c"
    # Each is kernel:choice=answer. A kernel with any is not searched.
    pin: tuple[str, ...] = ()
    dump_ir: bool = False
    form: str = "montgomery"
    # The square of i in Fp2, or 0 for the default.
    nonresidue: int = 0
    # For Rust: the generator behind the roots of unity, or 0 for the least.
    generator: int = 0

    def flags(self) -> list[str]:
        """The command line that gives the same code."""
        words = ["--target", self.target]
        for option in fields(self)[1:]:
            value = getattr(self, option.name)
            if value != option.default and option.name != "dump_ir":
                words.append(("--no-" if value is False else "--") + option.name.replace("_", "-"))
                if not isinstance(value, bool):
                    words.append(",".join(value) if isinstance(value, tuple) else str(value))
        return words


OPTION_DEFAULTS: dict[str, Any] = {option.name: option.default for option in fields(Options)[1:]}


def is_identifier(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", text) is not None


def _names(key: str, what: str, value: object, known: Iterable[str]) -> tuple[str, ...]:
    if isinstance(value, str):
        value = [name.strip() for name in value.split(",") if name.strip()]
    if not isinstance(value, list | tuple):
        raise BadInput(f"{key} must be a list of names, not {quoted(value)}")
    if key == "ops" and not value:
        raise BadInput("ops names no operation")
    require_known(what, value, known)
    return tuple(name for name in known if name in value)


def _pins(value: object) -> tuple[str, ...]:
    pins = value.replace(" ", "").split(",") if isinstance(value, str) else value
    for pin in pins if isinstance(pins, list | tuple) else [None]:
        if not isinstance(pin, str) or not re.fullmatch(r"\w+:[\w-]+=[\w.+-]+", pin, re.ASCII):
            raise BadInput(f"a pin is written kernel:choice=answer, not {quoted(pin or value)}")
    return tuple(cast(Iterable[str], pins))


def _checked(key: str, value: Any) -> Any:
    if key == "ops":
        return _names(key, "operation", value, OPERATIONS)
    if key == "reserve":
        return _names(key, "register to reserve", value, RESERVABLE)
    if key == "pin":
        return _pins(value)
    kind: Any = bool if key == "simd" else type(OPTION_DEFAULTS[key])
    if type(value) is not kind:
        wanted = {str: "a string", int: "an integer", bool: "true or false"}[kind]
        raise BadInput(f"{key} must be {wanted}, not {quoted(value)}")
    if key == "prefix" and not is_identifier(value):
        raise BadInput(f"the prefix {quoted(value)} is not a C identifier of up to 100 characters")
    if key in NAMED and value not in NAMED[key][1]:
        raise unknown(NAMED[key][0], value, NAMED[key][1])
    if key == "nonresidue" and not value:
        raise BadInput("0 is a square, so it cannot be the nonresidue")
    if key == "generator" and not value:
        raise BadInput("0 is a square, so it cannot be the generator")
    if key in _LIMITS:
        least, most = _LIMITS[key]
        if not least <= value <= most:
            raise BadInput(f"{key} must be from {least} to {most}, not {quoted(value)}")
    return value


def checked_options(given: Mapping[str, Any], target: str | None = None) -> dict[str, Any]:
    """The given options in standard form. None stands for an option that was not given."""
    result = {}
    for spelling, value in given.items():
        require_known("key", [key := spelling.replace("-", "_")], OPTION_DEFAULTS)
        if value is not None:
            result[key] = _checked(key, value)
    if target is not None:
        cpus = machine_named(target).cpus
        for key in ("lanes", "vector_bits"):
            allowed = getattr(machine_named(target), key)
            if key in result and result[key] not in allowed:
                choices = " or ".join(map(str, allowed)) or "left out"
                raise BadInput(f"{key} must be {choices} on {target}, not {quoted(result[key])}")
        require_known(f"cpu for {target}", [result.get("cpu", cpus[0])], cpus)
    return result
