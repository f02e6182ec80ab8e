"""A straight-line kernel as C. The file's template defines the few helpers that it calls."""

from ...ir.program import Op, Place, Program, Value
from ..listing import Instruction
from .statements import kept_in_use, parameter_names, statement
from .variables import placeholders, with_variables

_OPERATORS = {"add": "+", "sub": "-", "and": "&", "orr": "|", "eor": "^", "shift_down": ">>"}
_PRODUCTS = ("mul", "mla", "mls", "umulh", "umull", "umaal")
# A compiler might branch on a factor that it knows to be as small as this.
_FEW = 3


class _Kernel:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.bits = 8 * program.word_bytes
        self.out: list[Instruction] = []
        self.stage = ""
        self._parameters = parameter_names(program)
        self._used: set[Value | None] = set()
        self._names: dict[Value | None, str] = {}
        self._masks: dict[Value | None, str] = {}
        self._placeholders = placeholders()

    def _line(self, text: str, kind: str = "add") -> None:
        self.out.append(statement(text, self.stage, kind))

    def _assigned(self, expression: str, kind: str = "add") -> str:
        name = next(self._placeholders)
        self._line(f"{name} = {expression};", kind)
        return name

    def _call(self, helper: str, *arguments: str, kind: str = "add") -> str:
        """A call is a statement of its own. In a longer expression, a build that does not optimise
        would keep the other operands on the stack, in new places each time."""
        return self._assigned(f"{helper}{self.bits}({', '.join(arguments)})", kind)

    def _element(self, place: Place) -> str:
        self._used.add(place.pointer)
        return f"{self._parameters[place.pointer]}[{place.offset // place.size}]"

    def _name(self, value: Value | None) -> str:
        """An input is read once, just before its first use."""
        self._used.add(value)
        if value is None or value in self._names:
            return self._names.get(value, "0")
        if (number := self.program.constants.get(value)) is not None:
            return f"UINT{self.bits}_C({number if number < 256 else hex(number)})"
        if value in self._parameters:
            self._names[value] = self._assigned(self._parameters[value], "mov")
        else:
            self._names[value] = self._assigned(self._element(self.program.inputs[value]), "load")
        return self._names[value]

    def _operands(self, op: Op) -> list[str]:
        names = list(map(self._name, op.ins))
        if op.shift and op.shift.kind == "asr":
            assert op.shift.amount == self.bits - 1
            names[-1] = self._call("opaque", f"0 - ({names[-1]} >> {op.shift.amount})")
        elif op.shift and op.shift.kind == "lsl":
            names[-1] = self._call("unmerged", f"{names[-1]} << {op.shift.amount}")
        elif op.shift:
            names[-1] = self._assigned(f"{names[-1]} >> {op.shift.amount}")
        for at, value in enumerate(op.ins) if op.name in _PRODUCTS else ():
            is_factor = at >= len(op.ins) - 2 if op.name == "umaal" else at < 2
            if is_factor and self._is_few(value):
                names[at] = self._call("opaque", names[at])
        return names

    def _is_few(self, value: Value) -> bool:
        return self.program.limits[value] <= _FEW and value not in self.program.constants

    def _with_second_result(self, op: Op, second: Value, helper: str, *operands: str) -> str:
        self._names[second] = next(self._placeholders)
        return self._call(helper, f"&{self._names[second]}", *operands, kind=op.name)

    def _mask(self, carry: Value | None) -> str:
        """All ones for a carry. The compiler must not learn that it has only two values."""
        if carry not in self._masks:
            self._masks[carry] = self._call("opaque", f"0 - {self._name(carry)}")
        return self._masks[carry]

    def _product(self, op: Op, names: list[str]) -> str:
        if op.name in ("umull", "umaal"):
            *addends, x, y = names
            return self._with_second_result(op, op.outs[1], "multiply_add", x, y, *addends or "00")
        if op.name == "umulh":
            return self._call("high_product", *names, kind=op.name)
        product = self._call("low_product", *names[:2], kind=op.name)
        if op.name == "mul":
            # A quotient word must stay one, and not be merged with the product that it enters.
            return self._call("opaque", product)
        return self._call("unmerged", f"{names[2]} {'+' if op.name == 'mla' else '-'} {product}")

    def _result(self, op: Op) -> str:
        """Write the op's statements, and return the name of its first result."""
        if op.name == "sub" and op.ins[0] == op.ins[1] and op.carry_out is None:
            return self._mask(op.carry_in)
        if op.name == "byte_at":
            self._used.add(pointer := op.ins[0])
            return self._assigned(f"{self._parameters[pointer]}[{self._name(op.ins[1])}]", "load")
        names = self._operands(op)
        if op.name in _PRODUCTS:
            return self._product(op, names)
        if op.carry_out is not None:
            helper = "add_with_carry" if op.name == "add" else "sub_with_borrow"
            carry = self._name(op.carry_in)
            return self._with_second_result(op, op.carry_out, helper, *names, carry)
        if op.name == "csel":
            mask = self._mask(op.carry_in)
            inverse = self._call("opaque", f"~{mask}")
            return self._assigned(f"({names[0]} & {inverse}) + ({names[1]} & {mask})", op.name)
        if op.name == "mov":
            return names[0] if op.shift else self._assigned(names[0], op.name)
        names += [self._name(op.carry_in)] if op.carry_in is not None else []
        text = f" {_OPERATORS[op.name]} ".join(names)
        # This is how a bit becomes a mask.
        if op.name == "sub" and all(self.program.limits[x] <= _FEW for x in op.ins):
            return self._call("opaque", text)
        if op.name == "and" and op.ins[0] in self._parameters and self._is_few(op.outs[0]):
            return self._call("opaque", text)
        if op.name in ("add", "sub"):
            return self._call("unmerged", text)
        return self._assigned(text, op.name)

    def write(self, op: Op) -> None:
        self.stage = op.stage or self.stage
        if op.name == "store" and op.place:
            word = self._name(op.ins[0])
            cast = "(uint8_t)" if op.place.size == 1 else ""
            self._line(f"{self._element(op.place)} = {cast}{word};", "store")
        elif op.name == "return":
            self._line(f"return (uint32_t){self._name(op.ins[0])};", "mov")
        elif op.name != "prefetch":
            self._names[op.outs[0]] = self._result(op)

    def finished(self) -> tuple[list[Instruction], int]:
        unread = [kept_in_use(name) for x, name in self._parameters.items() if x not in self._used]
        end = len(self.out) - self.out[-1].mnemonic.startswith("return")
        body = [*self.out[:end], *map(statement, unread), *self.out[end:]]
        return with_variables(body, f"uint{self.bits}_t", self._parameters.values())


def kernel_statements(program: Program) -> tuple[list[Instruction], int]:
    """With the number of its variables."""
    kernel = _Kernel(program)
    for op in program.ops:
        kernel.write(op)
    return kernel.finished()
