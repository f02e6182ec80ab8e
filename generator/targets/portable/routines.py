"""A routine as statements. What other targets keep in a word of the frame is a variable here, since
a pointer or a count need not fit in a word."""

import re
from collections.abc import Iterator, Sequence

from ...ir.program import FRAME, Address, Call, Kind, Op, Place, every_op
from ..listing import Instruction
from .language import Language, Variable, statement


def _depth(ops: Sequence[Op]) -> int:
    return max((1 + _depth(op.body) for op in ops if op.body), default=0)


class _Routine:
    def __init__(self, language: Language) -> None:
        self.language, self.program = language, (program := language.program)
        self.names: dict[object, str] = {FRAME: "frame"}
        self.names.update(language.parameters.items())
        # By place. A parameter that changes is copied to a variable too.
        self.variables: dict[object, Variable] = {}
        self._numbers = set[object]()
        ops, values = list(every_op(program.ops)), list(program.names)
        calls = [op.call for op in ops if op.call]
        pairs = [x for call in calls for x in zip(call.arguments, call.parameters, strict=True)]
        self._written = {x.base for x, names in pairs if x and any(a.writable for a in names)}
        self._changing = {op.place for op in ops if op.name in ("assign", "repeat")}
        self._copies = [op for op in ops if op.name == "assign"]
        for place in program.flag_places:
            self._add_variable(place, "flag")
        for op in ops:
            if op.name == "receive" and op.place:
                value = values[op.immediate or 0]
                self._declare(op.place, program.types[value].kind is Kind.WORD, self.names[value])
            elif op.name == "assign" and op.source and op.place not in self.variables:
                base = op.source.base
                self._declare(op.place, base is None or base in self._numbers)

    def _is_written(self, place: object) -> bool:
        """Whether anything is written through this pointer, or through a copy of it."""
        copies = (x.place for x in self._copies if x.source and x.source.base == place != x.place)
        return place in self._written or any(map(self._is_written, copies))

    def _add_variable(self, place: Place | None, kind: str) -> None:
        variable = Variable(f"{kind}{len(self.variables)}", kind, self._is_written(place))
        self.variables[place] = variable
        self.names[place] = self.language.value_of(variable)

    def _declare(self, place: Place | None, is_number: bool, parameter: str = "") -> None:
        self._numbers |= {place} if is_number else set()
        if parameter and place not in self._changing:
            self.names[place] = parameter
        else:
            self._add_variable(place, "count" if is_number else "cursor")

    def _expression(self, address: Address, in_bytes: bool = False, is_used: bool = False) -> str:
        """`is_used` says that a callee is sure to access what is there."""
        language, (base, offset) = self.language, address
        if base is None:
            return language.number(offset)
        name = language.address_of(base) if isinstance(base, str) else self.names[base]
        is_own = base == FRAME or isinstance(base, str)
        name = language.as_bytes(name) if in_bytes and is_own else name
        if not offset:
            return name
        if base in self._numbers:
            return language.added(name, offset)
        return language.moved(name, offset, 1 if in_bytes else self.program.word_bytes, is_used)

    def _call(self, call: Call) -> str:
        given = []
        for address, names in zip(call.arguments, call.parameters, strict=True):
            if address:
                text = self._expression(address, names[0].kind == "bytes", not names[0].length)
            given.append(self.language.passed(text) if address else "0")
        text = f"{call.symbol}({', '.join(given)})"
        return self._assignment(call.result, text) if call.result else f"{text};"

    def _assignment(self, place: Place | None, text: str) -> str:
        return self.language.assignment(self.variables[place], self.language.passed(text))

    def _simple(self, op: Op) -> str:
        if op.call:
            return self._call(op.call)
        if op.name == "return":
            return f"return {self.names[op.place]};"
        if not op.source:
            parameter = self.names[list(self.program.names)[op.immediate or 0]]
            return self._assignment(op.place, parameter) if op.place in self.variables else ""
        text = self._expression(op.source)
        if op.stride:
            words = op.stride[1] // self.program.word_bytes
            text = self.language.indexed(text, self.names[op.stride[0]], words)
        if op.shift or op.immediate:
            change = f">> {op.shift.amount}" if op.shift else f"& {op.immediate}"
            text = f"({text}) {change}" if op.source.offset else f"{text} {change}"
        return self._assignment(op.place, text)

    def statements(self, ops: Sequence[Op]) -> Iterator[Instruction]:
        for op in ops:
            if op.body is None:
                yield from [statement(text, op.stage)] if (text := self._simple(op)) else []
                continue
            body = list(self.statements(op.body))
            if op.place:
                yield from self.language.counted_loop(self.variables[op.place], body)
            else:
                yield from self.language.fixed_loop(op.immediate or 0, _depth(op.body), body)


def _diversions(language: Language) -> Iterator[Instruction]:
    names = list(language.parameters.values())
    for symbol, parameter, _, unlike in language.program.diversions:
        assert unlike is not None, "only a unit that is optional has the other kinds"
        opening = language.if_unequal(names[parameter], names[unlike])
        yield from map(statement, (opening, f"{symbol}({', '.join(names)});", "return;", "}"))


def routine_statements(language: Language) -> list[Instruction]:
    routine, program = _Routine(language), language.program
    body = list(routine.statements(program.ops))
    named = set(re.findall(r"\w+", " ".join(each.mnemonic for each in body)))
    words = -(-program.local_bytes // program.word_bytes)
    start = language.frame(words) if "frame" in named else []
    start += map(language.declaration, routine.variables.values())
    start += language.lap_variables(_depth(program.ops))
    start += (language.kept_in_use(x) for x in language.parameters.values() if x not in named)
    end = len(body) - (program.ops[-1].name == "return")
    calls, ending = body[:end], []
    if program.wipes:
        calls = language.to_be_wiped(calls)
        # The frame comes last. A last call could become a jump, and would then miss its mark.
        ending.append(statement(language.wiper(program.callees_leave.stack_bytes), "wipe"))
        ending += map(statement, language.frame_wipe(words) if "frame" in named else ())
    ending += map(statement, language.after_calls())
    return [*map(statement, start), *_diversions(language), *calls, *ending, *body[end:]]
