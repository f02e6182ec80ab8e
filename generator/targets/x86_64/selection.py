"""Ops in the forms that x86-64 has: two addresses, one operand in memory, and a factor in rdx."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...ir.program import Op, Program, Value
from .flags import fit_to_flags

_COMMUTES = ("add", "adcx", "adox", "and", "orr", "eor", "mul")
_TAKES_IMMEDIATE = ("add", "sub", "and", "orr", "eor")
_AS_THEY_ARE = (
    "umull",
    "hold",
    "clear",
    "lea",
    "store",
    "return",
    "call",
    "receive",
    "assign",
    "divsteps",
    "byte_at",
    "shift_down",
)


def as_immediate(number: int) -> int | None:
    """An immediate has 32 bits, and is extended by its sign."""
    signed = number - (number >> 63 << 64)
    return signed if -1 << 31 <= signed < 1 << 31 else None


def _simple(program: Program, op: Op) -> Iterator[Op]:
    """No shifted operand, and no multiply that also adds."""
    if op.name in _AS_THEY_ARE:
        yield op
    elif op.shift and op.name != "mov":
        shifted = program.new_word()
        yield Op("mov", (shifted,), op.ins[-1:], op.stage, shift=op.shift)
        yield replace(op, ins=(*op.ins[:-1], shifted), shift=None)
    elif op.shift == ("lsl", 1):
        yield Op("lea", op.outs, op.ins * 2, op.stage)
    elif op.name in ("mla", "mls"):
        product = program.new_word()
        yield Op("mul", (product,), op.ins[:2], op.stage)
        yield Op("add" if op.name == "mla" else "sub", op.outs, (op.ins[2], product), op.stage)
    else:
        yield op


def _with_factors_held(program: Program, ops: list[Op]) -> Iterator[Op]:
    """A factor that the next product shares goes in rdx; else one that has to be loaded anyway."""
    products = [op for op in ops if op.name == "umull"]
    following = {id(op): after.ins for op, after in pairwise(products)}
    fetched = {*program.inputs, *program.constants}
    held: Value | None = None
    for op in ops:
        if op.name != "umull":
            yield op
            continue
        if held not in op.ins:
            shared = following.get(id(op), ())
            held = max(op.ins, key=lambda x: (x in shared, x in fetched))
            yield Op("hold", (), (held,), op.stage, reads_memory=True)
        other = tuple(value for value in op.ins if value != held)
        yield replace(op, ins=other, reads_memory=bool(other))


def _in_two_addresses(program: Program, op: Op) -> Op:
    if op.name in _AS_THEY_ARE:
        return op
    ins = op.ins[::-1] if op.name in _COMMUTES and op.ins[0] in program.constants else op.ins
    if op.name in _TAKES_IMMEDIATE and ins[1] in program.constants:
        immediate = as_immediate(program.constants[ins[1]])
        if immediate is not None:
            return replace(op, ins=ins[:1], immediate=immediate, updates=1)
    binary, commutes = len(ins) == 2, op.name in _COMMUTES
    return replace(op, ins=ins, updates=1, reads_memory=binary, commutes=commutes)


def select(program: Program, ops: list[Op]) -> list[Op]:
    simple = [each for op in ops if op.name != "prefetch" for each in _simple(program, op)]
    held = _with_factors_held(program, fit_to_flags(program, simple))
    return [_in_two_addresses(program, op) for op in held]
