"""What each x86-64 instruction does."""

from collections.abc import Callable
from functools import partial

from ...proof.kernel.polynomial import Word, terms_of
from ...proof.machine.bitwise import Operator
from ...proof.machine.pieces import Joined, cut, holding, join
from ...proof.machine.state import Flag, State
from ...proof.machine.wrapped import Cell, plain
from ...proof.outcome import Refuted, Stuck
from .. import words
from ..interface import Record
from ..operands import Bytes, Element, Operand, Part
from ..words import ones

_BITS = 64
_CONDITIONS: dict[str, Callable[[State], Word]] = {
    "e": lambda s: s.flag("Z"),
    "b": lambda s: s.flag("C"),
    "s": lambda s: s.flag("N"),
    "o": lambda s: s.flag("V"),
    "be": lambda s: 1 - s.is_above(lambda: 1 - s.bitwise.apply("or", s.flag("C"), s.flag("Z"))),
    "l": lambda s: s.bitwise.apply("xor", s.flag("N"), s.flag("V")),
    "le": lambda s: s.bitwise.apply("or", s.flag("Z"), holds(s, "l")),
    "rcxz": lambda s: 1 - s.nonzero(s["rcx"]),
}
_OPPOSITES = {"ne": "e", "ae": "b", "ns": "s", "no": "o", "a": "be", "ge": "l", "g": "le"}
_EAX, _EDX = Part("rax", 32), Part("rdx", 32)


def holds(s: State, condition: str) -> Word:
    if condition in _OPPOSITES:
        return 1 - holds(s, _OPPOSITES[condition])
    return _CONDITIONS[condition](s)


def _width(operand: Operand) -> int:
    if isinstance(operand, Bytes):
        return 8 * operand.size
    return operand.bits if isinstance(operand, Part) else _BITS


def _sum_of(s: State, place: Bytes) -> Word:
    total: Word = place.offset % (1 << _BITS)
    for name, scale in place.terms:
        total = total + s[name] * scale
    return total


def address_of(s: State, place: Bytes) -> Word:
    """Addresses wrap, so an offset or an index may be negative."""
    total = _sum_of(s, place)
    wraps = terms_of(total).get((), 0) + (1 << _BITS - 1) >> _BITS
    return total - int(wraps << _BITS)


def _low(s: State, value: Word, bits: int) -> Word:
    return s.atoms.split(value, bits)[0]


def fetch(s: State, operand: Operand, bits: int = _BITS) -> Cell:
    """`bits` is the width to which an immediate is extended."""
    if isinstance(operand, int):
        return operand % (1 << bits)
    if isinstance(operand, Bytes):
        return s.memory.load(address_of(s, operand), operand.size, False)
    if isinstance(operand, Element):
        return words.field(s, s.data(operand.register), 8 * operand.index, 8)
    assert isinstance(operand, str | Part)
    return s.cell(operand)


def read(s: State, operand: Operand, bits: int = _BITS) -> Word:
    return plain(s.atoms, fetch(s, operand, bits))


def write(s: State, operand: Operand, value: Cell) -> None:
    if isinstance(operand, Bytes):
        s.memory.store(address_of(s, operand), operand.size, value, False)
    else:
        assert isinstance(operand, str | Part)
        s[operand] = value


def _set_flags(s: State, result: Cell, bits: int, carry: Flag, overflow: Flag) -> None:
    word = partial(plain, s.atoms, result)
    s.flags |= {"N": lambda: s.bit(word(), bits - 1), "Z": lambda: 1 - s.nonzero(word())}
    s.flags |= {"C": carry, "V": overflow}


def _undefined_flag() -> Word:
    raise Stuck("it uses a flag that the instruction before leaves undefined")


def _combine(s: State, subtracts: bool, x: Word, y: Word, carry_in: Word, bits: int) -> Word:
    """A subtraction adds the complement, and its carry flag is the borrow."""
    if subtracts:
        y, carry_in = (1 << bits) - 1 - y, 1 - carry_in
    result, carry = s.add(x, y, carry_in, bits)
    overflow = partial(words.overflow, s, x, y, result, carry, bits)
    _set_flags(s, result, bits, lambda: 1 - carry if subtracts else carry, overflow)
    if subtracts and carry_in == 1:
        s.note_subtraction(x, y, bits)
    if not (isinstance(result, int) or s.atoms.is_secret(result) or result in s.gaps):
        # The instruction moved a pointer.
        s.flags |= dict.fromkeys("NZV", lambda: carry)
    return result


def _sum(subtracts: bool, carries: bool, keeps: bool, s: State, x: Operand, y: Operand) -> None:
    bits, carry_in = _width(x), s.flag("C") if carries else 0
    # A register less itself is zero, even if it is undefined.
    one, other = (0, 0) if subtracts and x == y else (read(s, x), read(s, y, bits))
    result = _combine(s, subtracts, one, other, carry_in, bits)
    if keeps:
        write(s, x, result)


def _count(subtracts: bool, s: State, x: Operand) -> None:
    carry = s.flags.get("C")
    _sum(subtracts, False, True, s, x, 1)
    if carry:
        s.flags["C"] = carry
    else:
        del s.flags["C"]


def _set_carry(s: State, value: Word) -> None:
    s.flags["C"] = lambda: value


def _negate(s: State, x: Operand) -> None:
    write(s, x, _combine(s, True, 0, read(s, x), 0, _width(x)))


def _chained_sum(flag: str, s: State, x: Operand, y: Operand) -> None:
    result, carry = s.add(read(s, x), read(s, y), s.flag(flag), _width(x))
    s.flags[flag] = lambda: carry
    write(s, x, result)


def _combined(s: State, operator: Operator, x: Cell, y: Cell) -> Cell:
    """Compilers combine flags in whole registers, and later drop the stray bits above them."""
    if operator == "and" and isinstance(y, int):
        x = holding(x, y.bit_length())
    joined = next((each for each in (x, y) if isinstance(each, Joined)), None)
    if joined is None or any(isinstance(each, int) for each in (x, y)):
        return s.logic(operator, plain(s.atoms, x), plain(s.atoms, y))
    pairs = zip(cut(s.atoms, x, joined.bits), cut(s.atoms, y, joined.bits), strict=True)
    low, high = (_combined(s, operator, *pair) for pair in pairs)
    return join(low, high, joined.bits)


def _logic(operator: Operator, keeps: bool, s: State, x: Operand, y: Operand) -> None:
    bits = _width(x)
    if x == y:
        # Code clears the flags so with any register, and need not have defined it.
        kept = 0 if operator == "xor" else fetch(s, x)
    elif keeps and (operator, y) in (("and", 0), ("or", -1), ("or", ones(bits))):
        # These are short ways to set a word, whatever it held.
        kept = fetch(s, y, bits)
    else:
        kept = _combined(s, operator, fetch(s, x), fetch(s, y, bits))
    _set_flags(s, kept, bits, lambda: 0, lambda: 0)
    if keeps:
        write(s, x, kept)


def _and_not(s: State, target: Operand, x: Operand, y: Operand) -> None:
    bits = _width(target)
    result = s.bitwise.apply("and", ones(bits) - read(s, x), read(s, y))
    _set_flags(s, result, bits, lambda: 0, lambda: 0)
    write(s, target, result)


def _known(s: State, operand: Operand, bits: int = 8) -> int:
    """Only the low bits of a count matter."""
    if not isinstance(value := holding(fetch(s, operand), bits), int):
        raise Stuck("it shifts by an amount that varies, or picks bits at a place that does")
    return value & ones(bits)


def _amount(s: State, operand: Operand, bits: int) -> int:
    amount = _known(s, operand) % max(bits, 32)
    if not 0 < amount < bits:
        raise Stuck("it shifts by none, or by more than a word")
    return amount


def _shifted_left(s: State, word: Word, filler: Word, amount: int, bits: int) -> Word:
    return _low(s, word * (1 << amount), bits) + s.atoms.split(filler, bits - amount)[1]


def _shifted_right(s: State, word: Word, filler: Word, amount: int, bits: int) -> Word:
    top = _low(s, filler, amount)
    return s.atoms.split(word, amount)[1] + top * (1 << bits - amount)


def _signs(s: State, word: Word, bits: int) -> Word:
    return s.bit(word, bits - 1) * ones(bits)


def _shift_left(s: State, x: Operand, filler: Operand, by: Operand) -> None:
    old, bits = read(s, x), _width(x)
    amount = _amount(s, by, bits)
    result = _shifted_left(s, old, read(s, filler), amount, bits)
    _set_flags(s, result, bits, lambda: s.bit(old, bits - amount), _undefined_flag)
    write(s, x, result)


def _shift_right(signed: bool, s: State, x: Operand, filler: Operand, by: Operand) -> None:
    old, bits = read(s, x), _width(x)
    if bits >= 32 and not _known(s, by) % bits:
        write(s, x, old)  # the flags stay as they are
        return
    amount = _amount(s, by, bits)
    top = _signs(s, old, bits) if signed else read(s, filler)
    result = _shifted_right(s, old, top, amount, bits)
    _set_flags(s, result, bits, lambda: s.bit(old, amount - 1), _undefined_flag)
    write(s, x, result)


def _shift_keeping_flags(
    shifted: Callable[..., Word], signed: bool, s: State, target: Operand, x: Operand, by: Operand
) -> None:
    word, bits = read(s, x), _width(x)
    if amount := _known(s, by) % bits:
        word = shifted(s, word, _signs(s, word, bits) if signed else 0, amount, bits)
    write(s, target, word)


def _rotated(s: State, word: Word, amount: int, bits: int) -> Word:
    return _shifted_right(s, word, word, amount, bits)


def _rotate_keeping_flags(s: State, target: Operand, x: Operand, by: Operand) -> None:
    write(s, target, _rotated(s, read(s, x), _amount(s, by, _width(x)), _width(x)))


def _rotate(leftward: bool, s: State, x: Operand, by: Operand) -> None:
    old, bits = read(s, x), _width(x)
    amount = bits - _amount(s, by, bits) if leftward else _amount(s, by, bits)
    s.flags |= {"C": lambda: s.bit(old, amount if leftward else amount - 1), "V": _undefined_flag}
    write(s, x, _rotated(s, old, amount, bits))


def _rotate_through_carry(leftward: bool, s: State, x: Operand, by: Operand = 1) -> None:
    old, bits = read(s, x), _width(x)
    if by != 1:
        raise Stuck("the prover knows a rotation through the carry only by one bit")
    if leftward:
        result, carry = s.add(old, old, s.flag("C"), bits)
    else:
        carry, rest = s.atoms.split(old, 1)
        result = rest + s.flag("C") * (1 << bits - 1)
    s.flags |= {"C": lambda: carry, "V": _undefined_flag}
    write(s, x, result)


def _test_bit(new: Callable[[Flag], Word] | None, s: State, x: Operand, position: Operand) -> None:
    """`new` gives the bit's next value from its old one."""
    cell, bits = fetch(s, x), _width(x)
    at = _known(s, position) % bits
    word = plain(s.atoms, cell if new else holding(cell, at + 1))
    bit = partial(s.bit, word, at)
    s.flags |= {"N": _undefined_flag, "V": _undefined_flag, "C": bit}
    if new:
        write(s, x, words.inserted(s, word, new(bit), at, 1, bits))


def _take_field(s: State, target: Operand, x: Operand, start: int, width: int) -> None:
    if not 0 < width < _width(x) or start + width > _width(x):
        raise Stuck("its field is empty, is the whole word or runs past the end")
    result = words.field(s, read(s, x), start, width)
    _set_flags(s, result, _width(x), lambda: 0, lambda: 0)
    s.flags["N"] = _undefined_flag
    write(s, target, result)


def _keep_low_bits(s: State, target: Operand, x: Operand, count: Operand) -> None:
    _take_field(s, target, x, 0, _known(s, count))


def _extract_field(s: State, target: Operand, x: Operand, control: Operand) -> None:
    width, start = divmod(_known(s, control, 16), 0x100)
    _take_field(s, target, x, start, width)


def _product_keeping_flags(s: State, high: Operand, low: Operand, y: Operand) -> None:
    bits = _width(y)
    halves = words.product(s, s["rdx" if bits == _BITS else _EDX], read(s, y), bits)
    for target, half in zip((low, high), halves, strict=True):
        write(s, target, half)


def _long_product(signed: bool, s: State, y: Operand) -> None:
    bits, product = _width(y), words.signed_product if signed else words.product
    low, high = product(s, s["rax" if bits == _BITS else _EAX], read(s, y), bits)
    s["rax"], s["rdx"] = low, high
    s.flags |= dict.fromkeys("NZCV", _undefined_flag)
    if not signed:
        s.flags |= dict.fromkeys("CV", partial(s.nonzero, high))


def _signed_product(s: State, target: Operand, *sources: Operand) -> None:
    """With a destination it keeps the low half, which does not depend on the signs."""
    if not sources:
        _long_product(True, s, target)
        return
    bits = _width(target)
    x, y = (read(s, each, bits) for each in (target, *sources)[-2:])
    write(s, target, words.product(s, x, y, bits)[0])
    s.flags |= dict.fromkeys("NZ", _undefined_flag)
    s.flags |= dict.fromkeys("CV", partial(words.product_overflows, s, x, y, bits))


def _move(s: State, target: Operand, source: Operand) -> None:
    write(s, target, fetch(s, source, _width(target)))


def _move_signed(s: State, target: Operand, source: Operand) -> None:
    write(s, target, words.sign_extended(s, read(s, source), _width(source), _width(target)))


def _move_reversed(s: State, target: Operand, source: Operand) -> None:
    write(s, target, words.bytes_reversed(s, read(s, source), _width(source)))


def _exchange(s: State, x: Operand, y: Operand) -> None:
    """An operand in memory comes first, so it is written before its address can change."""
    for target, value in zip((x, y), (fetch(s, y), fetch(s, x)), strict=True):
        write(s, target, value)


def _load_address(s: State, target: Operand, place: Bytes) -> None:
    write(s, target, _low(s, _sum_of(s, place), _width(target)))


def _select(s: State, condition: str, target: Operand, source: Operand) -> None:
    write(s, target, s.bitwise.select(holds(s, condition), read(s, target), read(s, source)))


def push(s: State, value: Cell) -> None:
    s["sp"] = s["sp"] - 8
    s.memory.store(s["sp"], 8, value, True)


def pop(s: State) -> Cell:
    value = s.memory.load(s["sp"], 8, True)
    s["sp"] = s["sp"] + 8
    return value


def _leave(s: State) -> None:
    s["sp"] = s["rbp"]
    s["rbp"] = pop(s)


def _jump(s: State, target: Operand) -> None:
    s.jump = s.memory.image_base + target if isinstance(target, int) else read(s, target)
    if s.memory.in_image(s.jump) is None:
        s.public(s.jump)  # only RET may leave, or a shadow stack would fall out of step


def _jump_if(s: State, condition: str, target: int) -> None:
    if s.public(holds(s, condition)):
        _jump(s, target)


def _loop(s: State, target: int) -> None:
    s["rcx"] = (s.public(s["rcx"]) - 1) % (1 << _BITS)
    if s["rcx"] != 0:
        _jump(s, target)


def _call(s: State, target: Operand) -> None:
    _jump(s, target)
    if s.jump is not None and s.calls_by_contract(s.jump):
        s.jump = None
    else:
        push(s, s.memory.image_base + s.following)


def _return(s: State) -> None:
    s.jump = plain(s.atoms, pop(s))


def _divide(s: State, y: Operand) -> None:
    if any(s.atoms.is_secret(word) for word in (s["rax"], s["rdx"], read(s, y))):
        raise Refuted("a division's time depends on an operand, so it is not constant time")
    raise Stuck("the prover does not know division")


X86_RECORDS: dict[str, Record] = {
    "add": partial(_sum, False, False, True),
    "adc": partial(_sum, False, True, True),
    "sub": partial(_sum, True, False, True),
    "sbb": partial(_sum, True, True, True),
    "cmp": partial(_sum, True, False, False),
    "neg": _negate,
    "inc": partial(_count, False),
    "dec": partial(_count, True),
    "clc": lambda s: _set_carry(s, 0),
    "stc": lambda s: _set_carry(s, 1),
    "cmc": lambda s: _set_carry(s, 1 - s.flag("C")),
    "adcx": partial(_chained_sum, "C"),
    "adox": partial(_chained_sum, "V"),
    "and": partial(_logic, "and", True),
    "or": partial(_logic, "or", True),
    "xor": partial(_logic, "xor", True),
    "test": partial(_logic, "and", False),
    "not": lambda s, x: write(s, x, (1 << _width(x)) - 1 - read(s, x)),
    "shl": lambda s, x, by: _shift_left(s, x, 0, by),
    "shld": _shift_left,
    "shr": lambda s, x, by: _shift_right(False, s, x, 0, by),
    "sar": lambda s, x, by: _shift_right(True, s, x, 0, by),
    "shrd": partial(_shift_right, False),
    "shlx": partial(_shift_keeping_flags, _shifted_left, False),
    "shrx": partial(_shift_keeping_flags, _shifted_right, False),
    "sarx": partial(_shift_keeping_flags, _shifted_right, True),
    "rorx": _rotate_keeping_flags,
    "rol": partial(_rotate, True),
    "ror": partial(_rotate, False),
    "rcl": partial(_rotate_through_carry, True),
    "rcr": partial(_rotate_through_carry, False),
    "bt": partial(_test_bit, None),
    "btr": partial(_test_bit, lambda old: 0),
    "bts": partial(_test_bit, lambda old: 1),
    "btc": partial(_test_bit, lambda old: 1 - old()),
    "andn": _and_not,
    "bzhi": _keep_low_bits,
    "bextr": _extract_field,
    "mulx": _product_keeping_flags,
    "mul": partial(_long_product, False),
    "imul": _signed_product,
    **dict.fromkeys(("mov", "movabs", "movzx"), _move),
    **dict.fromkeys(("movsx", "movsxd"), _move_signed),
    "cdqe": lambda s: _move_signed(s, "rax", _EAX),
    "cdq": lambda s: write(s, _EDX, _signs(s, s[_EAX], 32)),
    "cqo": lambda s: write(s, "rdx", _signs(s, s["rax"], _BITS)),
    "movbe": _move_reversed,
    "bswap": lambda s, x: _move_reversed(s, x, x),
    "xchg": _exchange,
    "lea": _load_address,
    "jmp": _jump,
    "call": _call,
    "ret": _return,
    "leave": _leave,
    "loop": _loop,
    # These three take their condition first.
    "j": _jump_if,
    "cmov": _select,
    "set": lambda s, condition, target: write(s, target, holds(s, condition)),
    "push": lambda s, source: push(s, fetch(s, source)),
    "pop": lambda s, target: write(s, target, pop(s)),
    "div": _divide,
    "idiv": _divide,
    "nop": lambda s, *operands: None,
    **dict.fromkeys(("endbr64", "lfence"), lambda s: None),
    # They come only in a run that leaves the x87's stack as it was.
    **dict.fromkeys(("fldz", "fstp"), lambda s, *top: None),
    **{
        f"prefetch{level}": lambda s, place: s.memory.touch(address_of(s, place))
        for level in ("t0", "t1", "t2", "nta")
    },
}
