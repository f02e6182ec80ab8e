"""How Rust spells a function.

It uses only raw pointers, since a result may be the same buffer as an input. Sums and accesses go
through helpers, so that a debug build checks for no overflow and gives none of them a stack slot.
"""

from collections.abc import Sequence

from ..listing import Instruction
from .language import Language, Variable, statement

_WRAPPING = {"+": "plus", "-": "minus", "<<": "shifted_up", ">>": "shifted_down"}


def rust_parameter(name: str) -> str:
    """No keyword, helper or variable is a single letter, or ends in an underscore."""
    return name if len(name) == 1 else f"{name}_"


class Rust(Language):
    def parameter(self, name: str) -> str:
        return rust_parameter(name)

    def kept_in_use(self, parameter: str) -> str:
        return f"core::hint::black_box({parameter});"

    def word_variables(self, names: Sequence[str]) -> str:
        variables = "".join(f"mut {name}, " for name in names)
        return f"let [{variables[:-2]}]: [u{self.bits}; {len(names)}];"

    def never_read(self, variable: str) -> list[str]:
        return []

    def constant(self, digits: str) -> str:
        return digits

    def as_word(self, parameter: str) -> str:
        return f"{parameter} as u{self.bits}"

    def load(self, pointer: str, index: str, size: int) -> str:
        return self.helper("byte_at" if size == 1 else "word_at", pointer, index)

    def store(self, pointer: str, index: str, size: int, word: str) -> str:
        return self.helper("put_byte" if size == 1 else "put_word", pointer, index, word) + ";"

    def combined(self, operator: str, *words: str) -> str:
        if operator not in _WRAPPING:
            return f" {operator} ".join(words)
        text, *rest = words
        for word in rest:
            text = self.helper(_WRAPPING[operator], text, word)
        return text

    def inverted(self, word: str) -> str:
        return f"!{word}"

    def two_results(self, first: str, second: str, helper: str, *arguments: str) -> str:
        return f"({first}, {second}) = {self.helper(helper, *arguments)};"

    def returning(self, word: str) -> str:
        return f"return {word} as u32;"

    def frame(self, words: int) -> list[str]:
        return [
            f"let mut room = core::mem::MaybeUninit::<[u{self.bits}; {words}]>::uninit();",
            f"let frame = room.as_mut_ptr().cast::<u{self.bits}>();",
        ]

    def declaration(self, variable: Variable) -> str:
        if variable.kind == "flag":
            return f"let mut {variable.name}: u32 = 0;"
        cursor = f"*{'mut' if variable.writes else 'const'} u{self.bits}"
        kind = "usize" if variable.kind == "count" else cursor
        return f"let mut {variable.name} = Volatile::<{kind}>::unset();"

    def value_of(self, variable: Variable) -> str:
        return variable.name if variable.kind == "flag" else f"{variable.name}.get()"

    def assignment(self, variable: Variable, value: str) -> str:
        if variable.kind == "flag":
            return f"{variable.name} = {value};"
        return f"{variable.name}.set({value});"

    def number(self, number: int) -> str:
        return str(number)

    def passed(self, number: str) -> str:
        return f"({number}) as _" if " " in number else f"{number} as _"

    def address_of(self, constant: str) -> str:
        return f"{constant}.as_ptr()"

    def as_bytes(self, pointer: str) -> str:
        return f"{pointer}.cast::<u8>()"

    def moved(self, base: str, distance: int) -> str:
        return f"{base}.wrapping_{'sub' if distance < 0 else 'add'}({abs(distance)})"

    def indexed(self, pointer: str, count: str, stride: int) -> str:
        return f"{pointer}.wrapping_add(usize::wrapping_mul({self.passed(count)}, {stride}))"

    def fixed_loop(self, laps: int, depth: int, body: list[Instruction]) -> list[Instruction]:
        return [statement(f"for _ in 0..{laps}u32 {{"), *body, statement("}")]

    def if_unequal(self, one: str, other: str) -> str:
        return f"if {one} != {other} {{"

    def counted_loop(self, count: Variable, body: list[Instruction]) -> list[Instruction]:
        left = self.value_of(count)
        step = statement(self.assignment(count, self.moved(left, -1)))
        return [statement(f"while {left} != 0 {{"), *body, step, statement("}")]

    def wiper(self, stack_bytes: int) -> str:
        return f"wipe_stack::<{{ rows_in({stack_bytes}) }}>();"

    def frame_wipe(self, words: int) -> list[str]:
        return [f"wipe_words(frame, {words});"]

    def after_calls(self) -> list[str]:
        """rustc has no flag that keeps a last call from becoming a jump."""
        return ["core::hint::black_box(());"]
