"""What each AArch64 instruction does. Sums, logic and shifts are in `arm_family`."""

from functools import partial
from typing import Any

from ...proof.kernel.polynomial import Word
from ...proof.machine.state import Flag, State
from ...proof.outcome import Refuted, Stuck
from .. import words
from ..arm_family.semantics import (
    SHARED_RECORDS,
    Register,
    arithmetic,
    branch,
    call,
    holds,
    indexed,
    logic,
    move_registers,
    set_flags_if,
    with_writeback,
)
from ..interface import Record
from ..operands import Address, Part, Shift
from ..words import ones
from .signed import as_signed, low_half

_BITS = 64
_VERBS = ("ld", "st")


def _accumulate(subtracts: bool, s: State, target: Register, product: Word, to: Register) -> None:
    bits = s.width(target)
    if subtracts:
        s[target] = s.add(s[to], ones(bits) - product, 1, bits)[0]
    else:
        s[target] = product if s[to] == 0 else s.add(s[to], product, 0, bits)[0]


def _short_product(
    subtracts: bool, s: State, target: Register, x: Register, y: Register, to: Register = "xzr"
) -> None:
    _accumulate(subtracts, s, target, words.product(s, s[x], s[y], s.width(target))[0], to)


def _long_product(
    signed: bool, subtracts: bool, s: State, target: str, x: Part, y: Part, to: str = "xzr"
) -> None:
    factors = (words.signed_value(s, s[each], 32) if signed else s.data(each) for each in (x, y))
    _accumulate(subtracts, s, target, s.atoms.split_signed(s.atoms.multiply(*factors), 64)[0], to)


def _high_product(signed: bool, s: State, target: str, x: str, y: str) -> None:
    s[target] = (words.signed_product if signed else words.product)(s, s[x], s[y], _BITS)[1]


def _negate(name: str, s: State, target: Register, *source: Any) -> None:
    SHARED_RECORDS[name](s, target, 0, *source)


def _test(name: str, keeps: bool, s: State, *operands: Any) -> None:
    logic(name, True, keeps, s, *operands)
    s.flags |= dict.fromkeys("CV", lambda: 0)


def _constant_flags(nzcv: int) -> dict[str, Flag]:
    return {name: partial(int, nzcv >> 3 - at & 1) for at, name in enumerate("NZCV")}


def _compare_if(name: str, s: State, x: Register, y: Any, nzcv: int, condition: str) -> None:
    bit = holds(s, condition)
    arithmetic(name, True, False, s, x, y)
    set_flags_if(s, bit, _constant_flags(nzcv))


def _shift(kind: str, s: State, target: Register, x: Register, by: Register | int) -> None:
    if not isinstance(amount := by if isinstance(by, int) else s[by], int):
        raise Stuck("it shifts by an amount that varies")
    SHARED_RECORDS[kind](s, target, x, amount % s.width(target))


def _move_keeping(s: State, target: Register, half: int, shift: Shift | None = None) -> None:
    at = int(shift.amount) if shift else 0
    s[target] = words.inserted(s, s[target], half, at, 16, s.width(target))


def _select(
    inverts: bool, adds: int, s: State, target: Register, x: Register, y: Register, condition: str
) -> None:
    _choose(inverts, adds, s, target, x, y, holds(s, condition))


def _change_if(
    inverts: bool, adds: int, s: State, target: Register, x: Register, condition: str
) -> None:
    _choose(inverts, adds, s, target, x, x, 1 - holds(s, condition))


def _choose(
    inverts: bool, adds: int, s: State, target: Register, x: Register, y: Register, takes_x: Word
) -> None:
    """The other choice is y, which may be inverted and then incremented."""
    bits = s.width(target)
    if adds and not inverts and s[x] == s[y]:
        # Compilers add a carry so, and it is easier to follow as the sum that it is.
        s.atoms.require_data(s[x] + takes_x)
        s[target] = s.add(s[x], 0, 1 - takes_x, bits)[0]
        return
    other = ones(bits) - s[y] if inverts else s[y]
    other = s.add(other, 0, 1, bits)[0] if adds else other
    s[target] = s.bitwise.select(takes_x, other, s[x])


def _set(fills: bool, s: State, target: Register, condition: str) -> None:
    s[target] = holds(s, condition) * (ones(s.width(target)) if fills else 1)


def _extract(s: State, target: Register, high: Register, low: Register, by: int) -> None:
    kept = s.atoms.split(s[high], by)[0] * (1 << s.width(target) - by)
    s[target] = s.atoms.split(s[low], by)[1] + kept


def _place_field(
    signed: bool, s: State, target: Register, x: Register, at: int, width: int
) -> None:
    piece = words.field(s, s[x], 0, width)
    if signed:
        piece = words.sign_extended(s, piece, width, s.width(target) - at)
    s[target] = piece * (1 << at)


def _insert_low(s: State, target: Register, x: Register, start: int, width: int) -> None:
    piece = words.field(s, s[x], start, width)
    s[target] = words.inserted(s, s[target], piece, 0, width, s.width(target))


def _reverse_in_halves(s: State, target: Register, x: Register) -> None:
    low, high = (words.bytes_reversed(s, half, 16) for half in s.atoms.split(s[x], 16))
    s[target] = low + high * (1 << 16)


def _branch_on_bit(wanted: int, s: State, register: Register, position: int, target: int) -> None:
    if s.public(s.bit(s[register], position)) == wanted:
        branch(s, target)


def _point(s: State, target: str, address: int) -> None:
    s[target] = s.memory.image_base + address


def _count_vector_bytes(s: State, target: str) -> None:
    s[target] = 8 * s.vectors.count


def _sign(key: str, s: State) -> None:
    signed = s.atoms.new("address", 0, s.atoms.word_max, name="a signed address")
    s.signatures[signed], s["lr"] = (s["lr"], key, s["sp"]), signed


def _authenticate(key: str, s: State) -> None:
    address, *signed_with = s.signatures.get(s["lr"], (0, "", 0))
    if signed_with != [key, s["sp"]]:
        raise Refuted("it authenticates an address that this key and stack pointer did not sign")
    s["lr"] = address


def located(s: State, place: Address | int, *after: Any) -> tuple[Word, str, Word | None]:
    """Return the address, the base and its next value. A number is the place of a literal."""
    if isinstance(place, int):
        return s.memory.image_base + place, "pc", None
    address, moved = indexed(s, place, *after)
    return address, place.base, moved


def _transfer(loads: bool, count: int, size: int, s: State, *operands: Any) -> None:
    """Without a size, it moves whole x or w registers."""
    registers, (address, base, moved) = operands[:count], located(s, *operands[count:])
    names = [each.register if isinstance(each, Part) else each for each in registers]
    access = partial(move_registers, loads, size or s.width(registers[0]) // 8, False, s)
    with_writeback(s, loads, names, base, moved, partial(access, names, address))


def _load_signed(size: int, s: State, target: Register, *place: Any) -> None:
    _transfer(True, 1, size, s, target, *place)
    limb = low_half(s, Part(target, 32)) if size == 4 and isinstance(target, str) else None
    extended = partial(words.sign_extended, s, s[target], 8 * size, s.width(target))
    s[target] = extended() if limb is None else as_signed(s, limb)


A64_RECORDS: dict[str, Record] = {
    **SHARED_RECORDS,
    **{f"neg{s}": partial(_negate, f"sub{s}") for s in ("", "s")},
    **{f"ngc{s}": partial(_negate, f"sbc{s}") for s in ("", "s")},
    "ands": partial(_test, "and", True),
    "bics": partial(_test, "bic", True),
    "tst": partial(_test, "and", False),
    "ccmp": partial(_compare_if, "sub"),
    "ccmn": partial(_compare_if, "add"),
    **{kind: partial(_shift, kind) for kind in ("lsl", "lsr", "asr", "ror")},
    **dict.fromkeys(("mul", "madd"), partial(_short_product, False)),
    **dict.fromkeys(("mneg", "msub"), partial(_short_product, True)),
    **dict.fromkeys(("umull", "umaddl"), partial(_long_product, False, False)),
    **dict.fromkeys(("umnegl", "umsubl"), partial(_long_product, False, True)),
    **dict.fromkeys(("smull", "smaddl"), partial(_long_product, True, False)),
    **dict.fromkeys(("smnegl", "smsubl"), partial(_long_product, True, True)),
    "umulh": partial(_high_product, False),
    "smulh": partial(_high_product, True),
    "movk": _move_keeping,
    "csel": partial(_select, False, 0),
    "csinc": partial(_select, False, 1),
    "csinv": partial(_select, True, 0),
    "csneg": partial(_select, True, 1),
    "cinc": partial(_change_if, False, 1),
    "cinv": partial(_change_if, True, 0),
    "cneg": partial(_change_if, True, 1),
    "cset": partial(_set, False),
    "csetm": partial(_set, True),
    "extr": _extract,
    "ubfiz": partial(_place_field, False),
    "sbfiz": partial(_place_field, True),
    "bfxil": _insert_low,
    "rev16": _reverse_in_halves,
    "adr": _point,
    "adrp": _point,
    "cntb": _count_vector_bytes,
    "tbz": partial(_branch_on_bit, 0),
    "tbnz": partial(_branch_on_bit, 1),
    "blr": partial(call, False),
    "prfm": lambda s, kind, place: s.memory.touch(indexed(s, place)[0]),
    "ret": lambda s, target="lr": branch(s, target),
    **{f"paci{key}sp": partial(_sign, key) for key in "ab"},
    **{f"auti{key}sp": partial(_authenticate, key) for key in "ab"},
    "bti": lambda s, *kind: None,
    **{
        f"{verb}{x}": partial(_transfer, verb == "ld", 2, 0) for verb in _VERBS for x in ("p", "np")
    },
}
for _stem in ("r", "ur"):
    for _suffix, _size in {"": 0, "h": 2, "b": 1}.items():
        for _verb in _VERBS:
            A64_RECORDS[_verb + _stem + _suffix] = partial(_transfer, _verb == "ld", 1, _size)
    for _suffix, _size in {"sw": 4, "sh": 2, "sb": 1}.items():
        A64_RECORDS["ld" + _stem + _suffix] = partial(_load_signed, _size)
