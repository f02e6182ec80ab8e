"""A routine in the intermediate form."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from emulate.model.manifest import Kernel

from ...algebra.routine import FLAG, Assignment, Invocation, Ref, Routine
from ...ir.program import FRAME, Address, Call, Op, Place, Program, Shift, Value

_MOST_IN_REGISTERS = 4


def _pointers(addresses: Iterable[Address]) -> tuple[Value, ...]:
    return tuple(x for x, _ in addresses if isinstance(x, int) and x != FRAME)


class RoutineCode:
    def __init__(
        self, program: Program, routine: Routine, callees: Mapping[str, Kernel], prefix: str
    ) -> None:
        self.program, self.stage = program, ""
        self.routine, self.callees, self.prefix = routine, callees, prefix
        contracts = [callees[call.kernel].contract for call in routine.calls]
        # If a callee saves no registers, the parameters have to wait in the frame.
        program.also_saves = [name for contract in contracts for name in contract.clobbers]
        most_arguments = max(len(contract.parameters) for contract in contracts)
        program.makes_calls = True
        program.prefix = prefix
        program.local_bytes = program.word_bytes * max(
            0, most_arguments - program.argument_registers
        )
        assigned = [step.target for step in routine.steps if isinstance(step, Assignment)]
        kept = (*(call.flag for call in routine.calls), *assigned)
        flags = dict.fromkeys(ref for ref in kept if ref and ref.kind == "flag")
        cursors = (Ref("cursor", index) for index in range(routine.cursors))
        self.kept = {ref: self._local() for ref in (*flags, *cursors)}
        program.flag_places = [self.kept[ref] for ref in flags]
        self._changing = {ref.key for ref in assigned if ref.kind == "parameter"}
        # Each loop's counter takes a register, as each pointer would.
        depth = max(len(step.loops) for step in routine.steps)
        self._is_crowded = depth > 1 or len(routine.parameters) > _MOST_IN_REGISTERS
        self.parameters = [self._receive(*each) for each in enumerate(routine.parameter_names)]
        program.local_bytes += -program.local_bytes % (program.frame_alignment or 1)
        self.temporaries, program.diversions = program.local_bytes, routine.diversions
        program.local_bytes += routine.frame_bytes

    def _local(self) -> Place:
        place = Place(FRAME, self.program.local_bytes, self.program.word_bytes)
        self.program.local_bytes += place.size
        return place

    def _receive(self, position: int, name: str) -> Value | Place:
        program, words = self.program, self.routine.word_parameters
        is_in_frame = program.also_saves or name in words or position in self._changing
        home = self._local() if is_in_frame or self._is_crowded else None
        kind = program.word if name in words else program.pointer
        program.names[pointer := program.new_value(kind)] = name
        if name in words and position >= program.argument_registers:
            program.stacked_words.append(
                (position - program.argument_registers) * program.word_bytes
            )
        outs = () if home else (pointer,)
        program.ops.append(Op("receive", outs, (), "", immediate=position, place=home))
        return home or pointer

    def _address(self, ref: Ref) -> Address:
        if ref.kind == "constant":
            return Address(f"{self.prefix}_{ref.key}", ref.offset)
        if ref.kind == "number":
            return Address(None, int(ref.key))
        if ref.kind == "parameter":
            return Address(self.parameters[int(ref.key)], ref.offset)
        if ref.kind == "temporary":
            return Address(FRAME, self.temporaries + ref.offset)
        return Address(self.kept[ref._replace(offset=0)], ref.offset)

    def _place(self, ref: Ref) -> Place:
        place = self._address(ref).base
        assert isinstance(place, Place)
        return place

    def _assign(self, step: Assignment) -> None:
        source, amount = self._address(step.source), step.amount
        op = Op("assign", (), _pointers([source]), step.stage, place=self._place(step.target))
        op.source, op.immediate = source, amount if step.operator == "and" else None
        op.shift = Shift("lsr", amount) if step.operator == "lsr" else None
        op.stride = (self._place(step.count), amount) if step.count else None
        self.program.ops.append(op)

    def _call(self, invocation: Invocation) -> None:
        self.stage = invocation.stage
        callee = self.callees[invocation.kernel]
        names = (argument.name for argument in callee.contract.operation.arguments)
        given = dict(zip(names, map(self._address, invocation.arguments), strict=True))
        addresses = tuple(given[x[0].name] if x else None for x in callee.contract.parameters)
        pointers, flag = _pointers(given.values()), invocation.flag
        result = self.kept[flag] if flag else None
        call = Call(callee.symbol, addresses, result, callee.contract.parameters)
        self.program.ops.append(Op("call", (), pointers, self.stage, call=call))

    def _straight(self, steps: Iterable[Invocation | Assignment]) -> None:
        for step in steps:
            if isinstance(step, Assignment):
                self._assign(step)
            else:
                self._call(step)

    def _nested(self, steps: Iterable[Invocation | Assignment], depth: int) -> None:
        for loops, own in groupby(steps, lambda step: step.loops[depth : depth + 1]):
            if not loops:
                self._straight(own)
                continue
            rounds = loops[0].rounds
            count = self._place(rounds) if isinstance(rounds, Ref) else rounds
            with self.program.repeat(count, self.stage):
                self._nested(own, depth + 1)

    def write(self) -> None:
        self._nested(self.routine.steps, 0)
        if self.routine.returns_flag:
            self.program.ops.append(Op("return", (), (), self.stage, place=self.kept[FLAG]))
