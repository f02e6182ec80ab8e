"""How Rust spells a function.

It uses only raw pointers, since a result may be the same buffer as an input. Sums and accesses go
through helpers, so that a debug build checks for no overflow and gives none of them a stack slot.
"""

import re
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
        return f"words!({', '.join(names)});"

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
        return f"{first} = {self.helper(helper, f'&mut {second}', *arguments)};"

    def returning(self, word: str) -> str:
        return f"return {word} as u32;"

    def frame(self, words: int) -> list[str]:
        return [
            f"let mut room = const {{ MaybeUninit::<[u{self.bits}; {words}]>::uninit() }};",
            f"let frame = &raw mut room as *mut u{self.bits};",
        ]

    def declaration(self, variable: Variable) -> str:
        null = f"const {{ core::ptr::null{'_mut' * variable.writes}::<u{self.bits}>() }}"
        start = {"flag": "0u32", "count": "0usize", "cursor": null}[variable.kind]
        return f"let mut {variable.name} = {start};"

    def value_of(self, variable: Variable) -> str:
        return variable.name if variable.kind == "flag" else f"get!({variable.name})"

    def assignment(self, variable: Variable, value: str) -> str:
        if variable.kind == "flag":
            return f"{variable.name} = {value};"
        return f"set!({variable.name}, {value});"

    def number(self, number: int) -> str:
        return f"{number}usize" if number >= 1 << 31 else str(number)

    def passed(self, value: str) -> str:
        return f"({value}) as _" if re.search(" (>>|&) ", value) else f"{value} as _"

    def address_of(self, constant: str) -> str:
        return f"&raw const {constant}"

    def as_bytes(self, pointer: str) -> str:
        return pointer

    def added(self, count: str, amount: int) -> str:
        return f"added({count} as usize, {amount})"

    def moved(self, pointer: str, distance: int, unit: int, stays_within: bool) -> str:
        if stays_within and distance > 0:
            return f"within!({pointer}, {distance})"
        return f"moved({pointer} as _, 1, {distance})"

    def indexed(self, pointer: str, count: str, stride: int) -> str:
        return f"moved({pointer} as _, {count} as _, {stride * self.bits // 8})"

    def lap_variables(self, depths: int) -> list[str]:
        return [f"let mut lap{'s' * depth}: usize = 0;" for depth in range(depths)]

    def fixed_loop(self, laps: int, depth: int, body: list[Instruction]) -> list[Instruction]:
        lap = "lap" + "s" * depth
        start = f"{lap} = 0;", f"while {lap} < {laps} {{"
        end = f"{lap} = {self.added(lap, 1)};", "}"
        return [*map(statement, start), *body, *map(statement, end)]

    def if_unequal(self, one: str, other: str) -> str:
        return f"if {one} != {other} {{"

    def counted_loop(self, count: Variable, body: list[Instruction]) -> list[Instruction]:
        left = self.value_of(count)
        step = statement(self.assignment(count, self.added(left, -1)))
        return [statement(f"while {left} != 0 {{"), *body, step, statement("}")]

    def to_be_wiped(self, calls: list[Instruction]) -> list[Instruction]:
        return [statement("deeper! {"), *calls, statement("}")]

    def wiper(self, stack_bytes: int) -> str:
        return f"wipe_stack::<{{ rows_in({stack_bytes}) }}>();"

    def frame_wipe(self, words: int) -> list[str]:
        return [f"wipe_words(frame, {words});"]

    def after_calls(self) -> list[str]:
        """rustc has no flag that keeps a last call from becoming a jump."""
        return ["core::hint::black_box(());"]
