"""How C99 spells a function."""

from collections.abc import Sequence

from ..listing import Instruction
from .language import Language, Variable, statement


class C(Language):
    @property
    def _word(self) -> str:
        return f"uint{self.bits}_t"

    def kept_in_use(self, parameter: str) -> str:
        return f"{{ volatile uintptr_t kept = (uintptr_t){parameter}; (void)kept; }}"

    def word_variables(self, names: Sequence[str]) -> str:
        return f"{self._word} {', '.join(names)};"

    def never_read(self, variable: str) -> list[str]:
        return [f"(void){variable};"]

    def constant(self, digits: str) -> str:
        return f"UINT{self.bits}_C({digits})"

    def as_word(self, parameter: str) -> str:
        return parameter

    def load(self, pointer: str, index: str, size: int) -> str:
        return f"{pointer}[{index}]"

    def store(self, pointer: str, index: str, size: int, word: str) -> str:
        return f"{pointer}[{index}] = {'(uint8_t)' if size == 1 else ''}{word};"

    def combined(self, operator: str, *words: str) -> str:
        return f" {operator} ".join(words)

    def inverted(self, word: str) -> str:
        return f"~{word}"

    def two_results(self, first: str, second: str, helper: str, *arguments: str) -> str:
        return f"{first} = {self.helper(helper, f'&{second}', *arguments)};"

    def returning(self, word: str) -> str:
        return f"return (uint32_t){word};"

    def frame(self, words: int) -> list[str]:
        return [f"{self._word} frame[{words}];"]

    def declaration(self, variable: Variable) -> str:
        cursor = f"{'' if variable.writes else 'const '}{self._word} *volatile"
        types = {"flag": "uint32_t", "count": "size_t volatile", "cursor": cursor}
        return f"{types[variable.kind]} {variable.name};"

    def value_of(self, variable: Variable) -> str:
        return variable.name

    def assignment(self, variable: Variable, value: str) -> str:
        return f"{variable.name} = {value};"

    def number(self, number: int) -> str:
        return f"{number}u"

    def passed(self, value: str) -> str:
        return value

    def address_of(self, constant: str) -> str:
        return constant

    def as_bytes(self, pointer: str) -> str:
        return f"(uint8_t *){pointer}"

    def added(self, count: str, amount: int) -> str:
        return f"{count} {'-' if amount < 0 else '+'} {abs(amount)}"

    def moved(self, pointer: str, distance: int, unit: int, stays_within: bool) -> str:
        return self.added(pointer, distance // unit)

    def indexed(self, pointer: str, count: str, stride: int) -> str:
        return f"{pointer} + {count} * {stride}"

    def fixed_loop(self, laps: int, depth: int, body: list[Instruction]) -> list[Instruction]:
        lap = "lap" + "s" * depth
        head = f"for (uint32_t {lap} = 0; {lap} < {laps}; {lap}++) {{"
        return [statement(head), *body, statement("}")]

    def if_unequal(self, one: str, other: str) -> str:
        return f"if ({one} != {other}) {{"

    def counted_loop(self, count: Variable, body: list[Instruction]) -> list[Instruction]:
        head = f"for (; {count.name} != 0; {count.name} = {count.name} - 1) {{"
        return [statement(head), *body, statement("}")]

    def wiper(self, stack_bytes: int) -> str:
        return f"{self.program.prefix}_wipe_{stack_bytes}();"

    def frame_wipe(self, words: int) -> list[str]:
        return [
            "for (size_t at = 0; at < sizeof frame / sizeof frame[0]; at++) {",
            f"((volatile {self._word} *)frame)[at] = 0;",
            "}",
        ]
