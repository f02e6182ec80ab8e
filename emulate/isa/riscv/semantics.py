"""What each RISC-V instruction does."""

from collections.abc import Callable
from functools import partial

from ...proof.kernel.polynomial import Word
from ...proof.machine.bitwise import Operator
from ...proof.machine.state import State
from ...proof.outcome import Refuted, Stuck
from .. import words
from ..interface import Record
from ..operands import Address
from ..words import ones
from .decode import LOADS, STORES

# It takes two words and their width.
Operation = Callable[[State, Word, Word, int], Word]
_HALF, _UPPER_SHIFT = 32, 12


def _sum(s: State, x: Word, y: Word, bits: int) -> Word:
    """Adding a number is subtracting its negative, which a comparison may do too."""
    if x == 0 or y == 0:
        return x + y
    if s.atoms.is_secret(x + y) and (isinstance(x, int) or isinstance(y, int)):
        return s.atoms.split(x + y, bits, shared=True)[0]
    return s.add(x, y, 0, bits)[0]


def _difference(s: State, x: Word, y: Word, bits: int) -> tuple[Word, Word]:
    """The difference, and whether it did not borrow. A comparison shares both."""
    if x == y:
        return 0, 1
    if s.atoms.is_secret(x - y):
        return s.atoms.split(x - y + (1 << bits), bits, shared=True)
    return s.add(x, ones(bits) - y, 1, bits)


def _is_below(s: State, x: Word, y: Word, bits: int) -> Word:
    s.atoms.require_data(no_borrow := _difference(s, x, y, bits)[1])
    return 1 - no_borrow


def _is_less(s: State, x: Word, y: Word, bits: int) -> Word:
    if y == 0:
        return s.bit(x, bits - 1)
    gap = words.signed_value(s, x, bits) - words.signed_value(s, y, bits)
    return 1 - s.atoms.split(gap + (1 << bits), bits)[1]


def _logic(operator: Operator, s: State, x: Word, y: Word, bits: int) -> Word:
    if operator == "xor" and y == ones(bits):
        s.atoms.require_data(x)
        return y - x
    return s.logic(operator, x, y)


def _shift(kind: str, s: State, x: Word, amount: Word, bits: int) -> Word:
    if not isinstance(amount, int):
        raise Stuck("it shifts by an amount that varies")
    s.atoms.require_data(x)
    if not (amount := amount % bits):
        return x
    if kind == "sll":
        return s.atoms.split(x * (1 << amount), bits)[0]
    filling = s.bit(x, bits - 1) * ones(amount) if kind == "sra" else 0
    return s.atoms.split(x, amount)[1] + filling * (1 << bits - amount)


def _divide(s: State, x: Word, y: Word, bits: int) -> Word:
    if s.atoms.is_secret(x) or s.atoms.is_secret(y):
        raise Refuted("it divides an operand, which is not constant time")
    raise Stuck("it divides")


_OPERATIONS: dict[str, Operation] = {
    "add": _sum,
    "sub": lambda s, x, y, bits: _difference(s, x, y, bits)[0],
    "sltu": _is_below,
    "slt": _is_less,
    "and": partial(_logic, "and"),
    "or": partial(_logic, "or"),
    "xor": partial(_logic, "xor"),
    **{kind: partial(_shift, kind) for kind in ("sll", "srl", "sra")},
    "mul": lambda s, x, y, bits: words.product(s, x, y, bits)[0],
    "mulhu": lambda s, x, y, bits: words.product(s, x, y, bits)[1],
    "mulh": lambda s, x, y, bits: words.signed_product(s, x, y, bits)[1],
    **dict.fromkeys(("div", "divu", "rem", "remu"), _divide),
}


def _compute(name: str, on_halves: bool, s: State, target: str, x: str, y: str | int) -> None:
    """With `on_halves`, it works on the low 32 bits, and extends the sign of the result."""
    whole = s.atoms.word_bits
    bits = _HALF if on_halves else whole
    if isinstance(y, int) and name in ("sll", "srl", "sra") and y >= bits:
        raise Stuck("it shifts by more than a word")
    if name == "add" and y == 0 and not on_halves:
        s[target] = s.cell(x)
        return
    one, other = s[x], y & ones(whole) if isinstance(y, int) else s[y]
    if on_halves:
        one, other = (s.atoms.split(each, bits)[0] for each in (one, other))
    s[target] = _extended(s, _OPERATIONS[name](s, one, other, bits), bits)


def _extended(s: State, word: Word, width: int) -> Word:
    bits = s.atoms.word_bits
    return word if width == bits else words.sign_extended(s, word, width, bits)


def _upper(is_relative: bool, s: State, target: str, number: int) -> None:
    value = (number << _UPPER_SHIFT ^ 1 << _HALF - 1) - (1 << _HALF - 1)
    s[target] = s.memory.image_base + s.pc + value if is_relative else value & s.atoms.word_max


def _aligned_address(s: State, place: Address, size: int) -> Word:
    """A core may fault on any access that is not aligned to its size."""
    assert isinstance(place.offset, int)
    address = s[place.base] + place.offset
    if (offset := s.memory.in_image(address)) is not None:
        s.memory.require_aligned_in_image(offset, size)
        return address
    region, offset = s.memory.locate(address)
    if size > 1 and (offset % size or not region.aligned):
        raise Refuted("its access may be misaligned")
    return address


def _load(name: str, s: State, target: str, place: Address) -> None:
    size = LOADS[name]
    s[target] = s.memory.load(_aligned_address(s, place, size), size, False)
    if not name.endswith("u") and 8 * size < s.atoms.word_bits:
        s[target] = _extended(s, s.data(target), 8 * size)


def _store(size: int, s: State, source: str, place: Address) -> None:
    s.memory.store(_aligned_address(s, place, size), size, s.cell(source), False)


def _branch(test: Operation, wanted: int, s: State, x: str, y: str, offset: int) -> None:
    if s.public(test(s, s[x], s[y], s.atoms.word_bits)) == wanted:
        s.jump = s.memory.image_base + s.pc + offset


def _differ(s: State, x: Word, y: Word, bits: int) -> Word:
    return s.nonzero(x if y == 0 else _difference(s, x, y, bits)[0])


def _jump(s: State, link: str, target: Word) -> None:
    s.jump, s[link] = target, s.memory.image_base + s.following
    if link == "lr" and s.calls_by_contract(target):
        s.jump = None


def _jump_by(s: State, link: str, offset: int) -> None:
    _jump(s, link, s.memory.image_base + s.pc + offset)


def _jump_to(s: State, link: str, base: str, offset: int) -> None:
    """The processor clears bit 0 of the target, so an odd one is not followed here."""
    if (s.memory.in_image(target := s[base] + offset) or 0) % 2 or offset % 2:
        raise Stuck("it jumps to an odd address")
    _jump(s, link, target & s.atoms.word_max if isinstance(target, int) else target)


_WITH_A_NUMBER = {
    name + "i": name for name in ("add", "and", "or", "xor", "slt", "sll", "srl", "sra")
}
_NAMES = {name: name for name in _OPERATIONS} | _WITH_A_NUMBER | {"sltiu": "sltu"}
_TESTS = {"ne": (_differ, "eq"), "lt": (_is_less, "ge"), "ltu": (_is_below, "geu")}

RISCV_RECORDS: dict[str, Record] = {
    **{name: partial(_compute, operation, False) for name, operation in _NAMES.items()},
    **{name + "w": partial(_compute, operation, True) for name, operation in _NAMES.items()},
    "lui": partial(_upper, False),
    "auipc": partial(_upper, True),
    **{name: partial(_load, name) for name in LOADS},
    **{name: partial(_store, size) for name, size in STORES.items()},
    **{f"b{name}": partial(_branch, test, 1) for name, (test, _) in _TESTS.items()},
    **{f"b{opposite}": partial(_branch, test, 0) for test, opposite in _TESTS.values()},
    **dict.fromkeys(("j", "jal"), _jump_by),
    **dict.fromkeys(("jr", "jalr"), _jump_to),
}
