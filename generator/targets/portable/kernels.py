"""A straight-line kernel as statements. The file's template defines the helpers that it calls."""

from ...ir.program import Op, Place, Value
from ..listing import Instruction
from ..syntax import number_text
from .language import Language, statement
from .variables import placeholders, with_variables

_OPERATORS = {"add": "+", "sub": "-", "and": "&", "orr": "|", "eor": "^", "shift_down": ">>"}
_PRODUCTS = ("mul", "mla", "mls", "umulh", "umull", "umaal")
# A compiler might branch on a factor that it knows to be as small as this.
_FEW = 3


class _Kernel:
    def __init__(self, language: Language) -> None:
        self.language, self.program = language, language.program
        self.out: list[Instruction] = []
        self.stage = ""
        self._parameters = language.parameters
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
        return self._assigned(self.language.helper(helper, *arguments), kind)

    def _element(self, place: Place) -> tuple[str, str, int]:
        self._used.add(place.pointer)
        return self._parameters[place.pointer], str(place.offset // place.size), place.size

    def _name(self, value: Value | None) -> str:
        """An input is read once, just before its first use."""
        self._used.add(value)
        if value is None or value in self._names:
            return self._names.get(value, "0")
        if (number := self.program.constants.get(value)) is not None:
            return self.language.constant(number_text(number))
        if value in self._parameters:
            word = self.language.as_word(self._parameters[value])
            self._names[value] = self._assigned(word, "mov")
        else:
            word = self.language.load(*self._element(self.program.inputs[value]))
            self._names[value] = self._assigned(word, "load")
        return self._names[value]

    def _operands(self, op: Op) -> list[str]:
        names, combined = list(map(self._name, op.ins)), self.language.combined
        if op.shift and op.shift.kind == "asr":
            assert op.shift.amount == self.language.bits - 1
            sign = self._assigned(combined(">>", names[-1], str(op.shift.amount)))
            names[-1] = self._call("opaque", combined("-", "0", sign))
        elif op.shift and op.shift.kind == "lsl":
            names[-1] = self._call("unmerged", combined("<<", names[-1], str(op.shift.amount)))
        elif op.shift:
            names[-1] = self._assigned(combined(">>", names[-1], str(op.shift.amount)))
        for at, value in enumerate(op.ins) if op.name in _PRODUCTS else ():
            is_factor = at >= len(op.ins) - 2 if op.name == "umaal" else at < 2
            if is_factor and self._is_few(value):
                names[at] = self._call("opaque", names[at])
        return names

    def _is_few(self, value: Value) -> bool:
        return self.program.limits[value] <= _FEW and value not in self.program.constants

    def _with_second_result(self, op: Op, second: Value, helper: str, *operands: str) -> str:
        self._names[second] = next(self._placeholders)
        first = next(self._placeholders)
        text = self.language.two_results(first, self._names[second], helper, *operands)
        self._line(text, op.name)
        return first

    def _mask(self, carry: Value | None) -> str:
        """All ones for a carry. The compiler must not learn that it has only two values."""
        if carry not in self._masks:
            negated = self.language.combined("-", "0", self._name(carry))
            self._masks[carry] = self._call("opaque", negated)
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
        total = self.language.combined("+" if op.name == "mla" else "-", names[2], product)
        return self._call("unmerged", total)

    def _result(self, op: Op) -> str:
        """Write the op's statements, and return the name of its first result."""
        if op.name == "sub" and op.ins[0] == op.ins[1] and op.carry_out is None:
            return self._mask(op.carry_in)
        if op.name == "byte_at":
            self._used.add(pointer := op.ins[0])
            byte = self.language.load(self._parameters[pointer], self._name(op.ins[1]), 1)
            return self._assigned(byte, "load")
        names = self._operands(op)
        if op.name in _PRODUCTS:
            return self._product(op, names)
        if op.carry_out is not None:
            helper = "add_with_carry" if op.name == "add" else "sub_with_borrow"
            carry = self._name(op.carry_in)
            return self._with_second_result(op, op.carry_out, helper, *names, carry)
        if op.name == "csel":
            mask = self._mask(op.carry_in)
            inverse = self._call("opaque", self.language.inverted(mask))
            halves = f"({names[0]} & {inverse})", f"({names[1]} & {mask})"
            return self._assigned(self.language.combined("+", *halves), op.name)
        if op.name == "mov":
            return names[0] if op.shift else self._assigned(names[0], op.name)
        names += [self._name(op.carry_in)] if op.carry_in is not None else []
        text = self.language.combined(_OPERATORS[op.name], *names)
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
            self._line(self.language.store(*self._element(op.place), word), "store")
        elif op.name == "return":
            self._line(self.language.returning(self._name(op.ins[0])), "mov")
        elif op.name != "prefetch":
            self._names[op.outs[0]] = self._result(op)

    def finished(self) -> tuple[list[Instruction], int]:
        unread = (name for value, name in self._parameters.items() if value not in self._used)
        kept = map(self.language.kept_in_use, unread)
        end = len(self.out) - self.out[-1].mnemonic.startswith("return")
        body = [*self.out[:end], *map(statement, kept), *self.out[end:]]
        return with_variables(body, self.language)


def kernel_statements(language: Language) -> tuple[list[Instruction], int]:
    """With the number of its variables."""
    kernel = _Kernel(language)
    for op in language.program.ops:
        kernel.write(op)
    return kernel.finished()
