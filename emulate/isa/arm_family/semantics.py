"""The instructions that mean the same in ARM, Thumb and AArch64, at either word size."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...proof.kernel.polynomial import Word
from ...proof.machine.state import Flag, State
from ...proof.outcome import Refuted, Stuck
from .. import words
from ..interface import Record
from ..operands import Address, Operand, Part, Shift
from ..words import ones
from .syntax import EXTENSIONS

Register = str | Part
# From both operands and a word of ones, each gives the two addends and the carry in.
_SUMS: dict[str, Callable[[State, Word, Word, int], tuple[Word, Word, Word]]] = {
    "add": lambda s, x, y, full: (x, y, 0),
    "adc": lambda s, x, y, full: (x, y, s.flag("C")),
    "sub": lambda s, x, y, full: (x, full - y, 1),
    "sbc": lambda s, x, y, full: (x, full - y, s.flag("C")),
    "rsb": lambda s, x, y, full: (full - x, y, 1),
    "rsc": lambda s, x, y, full: (full - x, y, s.flag("C")),
}
LOGIC: dict[str, Callable[[State, Word, Word, int], Word]] = {
    "and": lambda s, x, y, full: s.logic("and", x, y),
    "bic": lambda s, x, y, full: s.logic("and", x, full - y),
    "orr": lambda s, x, y, full: s.bitwise.apply("or", x, y),
    "orn": lambda s, x, y, full: s.bitwise.apply("or", x, full - y),
    "eor": lambda s, x, y, full: s.bitwise.apply("xor", x, y),
    "eon": lambda s, x, y, full: s.bitwise.apply("xor", x, full - y),
    "mov": lambda s, x, y, full: y,
    "mvn": lambda s, x, y, full: full - y,
}
_EXTENDED_BITS = {"b": 8, "h": 16, "w": 32, "x": 64}
CONDITIONS: dict[str, Callable[[State], Word]] = {
    "eq": lambda s: s.flag("Z"),
    "hs": lambda s: s.flag("C"),
    "mi": lambda s: s.flag("N"),
    "vs": lambda s: s.flag("V"),
    "hi": lambda s: s.is_above(lambda: s.bitwise.apply("and", s.flag("C"), 1 - s.flag("Z"))),
    "lt": lambda s: s.bitwise.apply("xor", s.flag("N"), s.flag("V")),
    "le": lambda s: s.bitwise.apply("or", s.flag("Z"), CONDITIONS["lt"](s)),
}
_OPPOSITES = {"ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "ls": "hi", "ge": "lt", "gt": "le"}


def holds(s: State, condition: str) -> Word:
    return (
        1 - holds(s, _OPPOSITES[condition]) if condition in _OPPOSITES else CONDITIONS[condition](s)
    )


def _value(s: State, operand: Operand, bits: int) -> Word:
    if isinstance(operand, int):
        return operand & ones(bits)
    assert isinstance(operand, str | Part)
    return s[operand]


def _unknown_carry() -> Word:
    raise Stuck("it uses the carry out of a rotated constant")


def extended(s: State, kind: str, x: Word, bits: int) -> Word:
    width = min(_EXTENDED_BITS[kind[-1]], bits)
    low = s.atoms.split(x, width)[0] if width < bits else x
    return words.sign_extended(s, low, width, bits) if kind[0] == "s" else low


def _shifted(s: State, x: Word, shift: Shift, bits: int) -> tuple[Word, Flag | None]:
    """The result, and the last bit shifted out."""
    if shift.kind in EXTENSIONS:
        x, shift = extended(s, shift.kind, x, bits), Shift("lsl", shift.amount)
    amount = _value(s, shift.amount, bits)
    if not isinstance(amount, int) or amount > bits:
        raise Stuck("it shifts by an amount that varies, or by more than a word")
    if not amount:
        return x, None
    if shift.kind == "lsl":
        return s.atoms.split(x * (1 << amount), bits)[0], lambda: s.bit(x, bits - amount)
    low, high = s.atoms.split(x, amount)
    filling: Callable[[], Word] = {
        "lsr": lambda: 0,
        "asr": lambda: s.bit(x, bits - 1) * ones(amount),
        "ror": lambda: low,
        "rrx": lambda: s.flag("C"),
    }[shift.kind]
    return high + filling() * (1 << bits - amount), lambda: s.bit(x, amount - 1)


def _aligned_pc(s: State) -> Word:
    section = s.memory.image.section_at(s.atoms.address or 0)
    if section and section.alignment < 4:
        raise Refuted("it rounds pc, in a section that need not be aligned to 4 bytes")
    return s["pc"] - s.pc % 4


def _sources(s: State, operands: tuple[Operand, ...], bits: int) -> tuple[Word, Word, Flag | None]:
    """Return the last two operands' values, with the second shifted, and the shifter's carry."""
    *_, first, second = operands[:-1] if isinstance(operands[-1], Shift) else operands
    x = _value(s, first, bits)
    y = x if second == first else _value(s, second, bits)
    if isinstance(operands[-1], Shift):
        return x, *_shifted(s, y, operands[-1], bits)
    if first == "pc" and isinstance(second, int):
        x = _aligned_pc(s)
    return x, y, _unknown_carry if isinstance(second, int) and second & ones(bits) > 0xFF else None


def finish(s: State, target: Any, result: Word, bits: int, flags: dict[str, Flag] | None) -> None:
    if flags is not None:
        s.flags |= {"N": lambda: s.bit(result, bits - 1), "Z": lambda: 1 - s.nonzero(result)}
        s.flags |= flags
    if target:
        s[target] = result


def arithmetic(name: str, sets_flags: bool, keeps: bool, s: State, *operands: Operand) -> None:
    bits = s.width(operands[0])
    x, y, _ = _sources(s, operands, bits)
    if x == y and not name.startswith("ad"):
        x = y = 0  # a word less itself is zero, even if it is undefined
    x, y, carry_in = _SUMS[name](s, x, y, ones(bits))
    result, carry = s.add(x, y, carry_in, bits)
    overflow = partial(words.overflow, s, x, y, result, carry, bits)
    flags: dict[str, Flag] = {"C": lambda: carry, "V": overflow}
    finish(s, keeps and operands[0], result, bits, flags if sets_flags else None)
    if sets_flags and name == "sub":
        s.note_subtraction(x, y, bits)


def logic(name: str, sets_flags: bool, keeps: bool, s: State, *operands: Operand) -> None:
    bits = s.width(operands[0])
    # A move does not read its destination, which may be undefined or not yet split.
    sources = (0, *operands[1:]) if name in ("mov", "mvn") else operands
    x, y, carry = _sources(s, sources, bits)
    flags = ({"C": carry} if carry else {}) if sets_flags else None
    finish(s, keeps and operands[0], LOGIC[name](s, x, y, ones(bits)), bits, flags)


def shift_record(kind: str, sets_flags: bool, s: State, *operands: Any) -> None:
    source, amount = (operands[1], 1) if kind == "rrx" else operands[-2:]
    logic("mov", sets_flags, True, s, operands[0], source, Shift(kind, amount))


def _require_field(s: State, target: Register, start: int, width: int) -> None:
    if width < 1 or start + width > s.width(target):
        raise Stuck("its field runs past the end of the word, which is unpredictable")


def _bit_field(
    signed: bool, s: State, target: Register, x: Register, start: int, width: int
) -> None:
    _require_field(s, target, start, width)
    piece = words.field(s, s[x], start, width)
    s[target] = words.sign_extended(s, piece, width, s.width(target)) if signed else piece


def _insert(s: State, target: Register, x: Operand, start: int, width: int) -> None:
    _require_field(s, target, start, width)
    piece = words.field(s, _value(s, x, width), 0, width)
    s[target] = words.inserted(s, s[target], piece, start, width, s.width(target))


def _extend(kind: str, s: State, target: Register, x: Register) -> None:
    s[target] = extended(s, kind, s[x], s.width(target))


def _reverse(s: State, target: Register, x: Register) -> None:
    s[target] = words.bytes_reversed(s, s[x], s.width(target))


def _count_leading_zeros(s: State, target: Register, x: Register) -> None:
    s[target] = words.leading_zeros(s, s[x], s.width(target))


def set_flags_if(s: State, condition: Word, otherwise: dict[str, Flag]) -> None:
    """The flags that have just been set hold only under the condition."""

    def chosen(name: str, new: Flag) -> Word:
        if name not in otherwise:
            raise Refuted(f"it uses the {name} flag, which may be uninitialised")
        return s.bitwise.select(condition, otherwise[name](), new())

    changed = {name: new for name, new in s.flags.items() if new is not otherwise.get(name)}
    s.flags |= {name: partial(chosen, name, new) for name, new in changed.items()}


def _divide(s: State, *operands: Register) -> None:
    if any(s.atoms.is_secret(s[name]) for name in operands[-2:]):
        raise Refuted("a division's time depends on an operand, so it is not constant time")
    raise Stuck("the prover does not know division")


def move_registers(
    loads: bool, size: int, strict: bool, s: State, names: Sequence[Register], address: Word
) -> None:
    """`strict` is for an access that must be aligned."""
    for index, name in enumerate(names):
        if loads:
            s[name] = s.memory.load(address + size * index, size, strict)
        else:
            s.memory.store(address + size * index, size, s.cell(name), strict)


def with_writeback(
    s: State,
    loads: bool,
    names: Sequence[str],
    base: str,
    moved: Word | None,
    access: Callable[[], None],
) -> None:
    if moved is not None and base in names:
        raise Stuck("it writes back to a register that it transfers, which is unpredictable")
    if loads and len(set(names)) < len(names):
        raise Stuck("it loads one register twice, which is unpredictable")
    # A push makes room first, and a pop gives it up last.
    for stage in (loads, not loads):
        if stage:
            access()
        elif moved is not None:
            s[base] = moved


def _advanced(s: State, base: Word, offset: Word) -> Word:
    return s.atoms.split(base + offset + (1 << s.atoms.word_bits), s.atoms.word_bits)[0]


def indexed(s: State, place: Address, *after: Any) -> tuple[Word, Word | None]:
    """Return the address, and the base's next value if it changes. `after` is a post-index."""
    step, bits = after[0] if after else place.offset, s.atoms.word_bits
    offset = step if isinstance(step, int) else s[step]
    if place.shift:
        offset = _shifted(s, offset, place.shift, bits)[0]
    if isinstance(offset, int) and offset >> bits - 1 == 1:
        offset -= 1 << bits
    base = _aligned_pc(s) if place.base == "pc" else s[place.base]
    moved = _advanced(s, base, offset) if after or place.writeback else None
    return base if after else base + offset, moved


def transfer(
    loads: bool, size: int, strict: bool, s: State, names: list[str], place: Address, *after: Any
) -> None:
    address, moved = indexed(s, place, *after)
    access = partial(move_registers, loads, size, strict, s, names, address)
    with_writeback(s, loads, names, place.base, moved, access)


def branch(s: State, target: int | str, exchanges: bool = False) -> None:
    """A label keeps the Thumb state unless the branch exchanges. A register's bit 0 sets it."""
    if isinstance(target, int):
        s.jump = s.memory.image_base + (target | (s.following & 1 ^ exchanges))
    else:
        s.jump = s[target]


def call(exchanges: bool, s: State, target: int | str) -> None:
    branch(s, target, exchanges)
    s["lr"] = s.memory.image_base + s.following
    if s.jump is not None and s.calls_by_contract(s.jump):
        s.jump = None


def branch_if_zero(wanted: bool, s: State, register: Register, target: int) -> None:
    if (s.public(s.nonzero(s[register])) == 0) == wanted:
        branch(s, target)


SHARED_RECORDS: dict[str, Record] = {
    **{name: partial(arithmetic, name, False, True) for name in ("add", "adc", "sub", "sbc")},
    **{name + "s": partial(arithmetic, name, True, True) for name in ("add", "adc", "sub", "sbc")},
    **{name: partial(logic, name, False, True) for name in LOGIC},
    **{kind: partial(shift_record, kind, False) for kind in ("lsl", "lsr", "asr", "ror")},
    "cmp": partial(arithmetic, "sub", True, False),
    "cmn": partial(arithmetic, "add", True, False),
    "ubfx": partial(_bit_field, False),
    "sbfx": partial(_bit_field, True),
    "bfi": _insert,
    "bfc": lambda s, target, start, width: _insert(s, target, 0, start, width),
    **{kind: partial(_extend, kind) for kind in EXTENSIONS},
    "rev": _reverse,
    "clz": _count_leading_zeros,
    "udiv": _divide,
    "sdiv": _divide,
    "b": branch,
    "bl": partial(call, False),
    "cbz": partial(branch_if_zero, True),
    "cbnz": partial(branch_if_zero, False),
    "nop": lambda s: None,
}
