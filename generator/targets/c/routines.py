"""A routine as C. What other targets keep in a word of the frame is a variable here, since a
pointer or a count need not fit in a word."""

import re
from collections.abc import Iterator, Sequence

from ...ir.program import FRAME, Address, Kind, Op, Place, Program, every_op
from ..listing import Instruction
from .statements import kept_in_use, parameter_names, statement


def _has_frame(body: str) -> bool:
    return re.search(r"\bframe\b", body) is not None


def _depth(ops: Sequence[Op]) -> int:
    return max((1 + _depth(op.body) for op in ops if op.body), default=0)


class _Routine:
    def __init__(self, program: Program) -> None:
        self.program, self.word = program, f"uint{8 * program.word_bytes}_t"
        self.names: dict[object, str] = {FRAME: "frame"}
        self.names.update(parameter_names(program).items())
        # By place: the type of its variable. A parameter that changes is copied to one too.
        self.types: dict[object, str] = {}
        self._numbers = set[object]()
        ops, values = list(every_op(program.ops)), list(program.names)
        calls = [op.call for op in ops if op.call]
        pairs = [x for call in calls for x in zip(call.arguments, call.parameters, strict=True)]
        self._written = {x.base for x, names in pairs if x and any(a.writable for a in names)}
        self._changing = {op.place for op in ops if op.name in ("assign", "repeat")}
        self._copies = [op for op in ops if op.name == "assign"]
        for place in program.flag_places:
            self.names[place] = f"flag{len(self.types)}"
            self.types[place] = "uint32_t"
        for op in ops:
            if op.name == "receive" and op.place:
                value = values[op.immediate or 0]
                self._declare(op.place, program.types[value].kind is Kind.WORD, self.names[value])
            elif op.name == "assign" and op.source and op.place not in self.types:
                base = op.source.base
                self._declare(op.place, base is None or base in self._numbers)

    def _is_written(self, place: object) -> bool:
        """Whether anything is written through this pointer, or through a copy of it."""
        copies = (x.place for x in self._copies if x.source and x.source.base == place != x.place)
        return place in self._written or any(map(self._is_written, copies))

    def _declare(self, place: Place | None, is_number: bool, parameter: str = "") -> None:
        self._numbers |= {place} if is_number else set()
        if parameter and place not in self._changing:
            self.names[place] = parameter
            return
        pointer = f"{'' if self._is_written(place) else 'const '}{self.word} *"
        self.names[place] = f"{'count' if is_number else 'cursor'}{len(self.types)}"
        self.types[place] = "size_t" if is_number else pointer

    def _expression(self, address: Address, in_bytes: bool = False) -> str:
        base, offset = address
        if base is None:
            return f"{offset}u"
        name = base if isinstance(base, str) else self.names[base]
        is_own = base == FRAME or isinstance(base, str)
        name = f"(uint8_t *){name}" if in_bytes and is_own else name
        unit = 1 if in_bytes or base in self._numbers else self.program.word_bytes
        return f"{name} {'-' if offset < 0 else '+'} {abs(offset) // unit}" if offset else name

    def _simple(self, op: Op) -> str:
        if call := op.call:
            given = ", ".join(
                self._expression(address, names[0].kind == "bytes") if address else "0"
                for address, names in zip(call.arguments, call.parameters, strict=True)
            )
            return (
                f"{f'{self.names[call.result]} = ' if call.result else ''}{call.symbol}({given});"
            )
        if op.name == "return":
            return f"return {self.names[op.place]};"
        if not op.source:
            parameter = self.names[list(self.program.names)[op.immediate or 0]]
            return f"{self.names[op.place]} = {parameter};" if op.place in self.types else ""
        text = self._expression(op.source)
        if op.stride:
            text += f" + {self.names[op.stride[0]]} * {op.stride[1] // self.program.word_bytes}"
        if op.shift or op.immediate:
            change = f">> {op.shift.amount}" if op.shift else f"& {op.immediate}"
            text = f"({text}) {change}" if op.source.offset else f"{text} {change}"
        return f"{self.names[op.place]} = {text};"

    def statements(self, ops: Sequence[Op]) -> Iterator[Instruction]:
        for op in ops:
            if op.body is None:
                yield from [statement(text, op.stage)] if (text := self._simple(op)) else []
                continue
            count = self.names.get(op.place)
            lap = "lap" + "s" * _depth(op.body)
            fixed = f"for (uint32_t {lap} = 0; {lap} < {op.immediate}; {lap}++) {{"
            counted = f"for (; {count} != 0; {count} = {count} - 1) {{"
            yield statement(counted if count else fixed)
            yield from self.statements(op.body)
            yield statement("}")

    def declarations(self, body: str) -> Iterator[str]:
        """The loops' variables are volatile, so that the prover finds them in memory."""
        if _has_frame(body):
            yield f"{self.word} frame[{-(-self.program.local_bytes // self.program.word_bytes)}];"
        for place, kind in self.types.items():
            kept = "" if kind == "uint32_t" else "volatile "
            yield f"{kind}{'' if kind.endswith('*') else ' '}{kept}{self.names[place]};"
        words = set(re.findall(r"\w+", body))
        names = parameter_names(self.program).values()
        yield from (kept_in_use(name) for name in names if name not in words)


def _wipe(program: Program, has_frame: bool) -> Iterator[Instruction]:
    """The frame comes last. A last call could become a jump, and would then miss its mark."""
    yield statement(f"{program.prefix}_wipe_{program.callees_leave.stack_bytes}();", "wipe")
    if has_frame:
        word = f"uint{8 * program.word_bytes}_t"
        yield statement("for (size_t at = 0; at < sizeof frame / sizeof frame[0]; at++) {")
        yield statement(f"((volatile {word} *)frame)[at] = 0;")
        yield statement("}")


def routine_statements(program: Program) -> list[Instruction]:
    routine = _Routine(program)
    body = list(routine.statements(program.ops))
    text = " ".join(each.mnemonic for each in body)
    if program.wipes:
        end = len(body) - (program.ops[-1].name == "return")
        body[end:end] = _wipe(program, has_frame=_has_frame(text))
    return [*map(statement, routine.declarations(text)), *body]
