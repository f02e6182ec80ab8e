"""Cut a formula into statements and tokens, as people type it or paste it from a paper."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..programs.source import SPELLINGS

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_LETTERS, _PRIMES = "A-Za-z_Α-ΡΣ-Ωα-ωϑϕϵµℓ", "'’′"
_WRITTEN_NAME = re.compile(rf"[{_LETTERS}][{_LETTERS}0-9₀-₉{_PRIMES}]*")
_ONE_STYLE = str.maketrans("₀₁₂₃₄₅₆₇₈₉’′", "0123456789''")
_RAISED = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_TOKEN = re.compile(
    rf"{_WRITTEN_NAME.pattern}|{_RAISED.pattern}|0[xX][0-9a-fA-F]+|[0-9]+|\*\*|:=|<-|==|//|\S"
)
_SPELLINGS = SPELLINGS | {"<-": "=", "**": "^"}
_OPERATORS = ("+", "-", "*", "/", "^")
# Each word that starts a declaration, with its usual spelling.
KEYWORDS = {name: name for name in ("field", "in", "each", "out", "bit")}
KEYWORDS |= {"input": "in", "inputs": "in", "output": "out", "outputs": "out", "bits": "bit"}
# What to write in place of a token that the language does not have.
ADVICE = {
    "==": "assign with =",
    "//": "divide with /, and start a comment with #",
    "%": "every value is reduced already, and a comment starts with #",
    "mod": "every value is reduced already",
    ".": "write a fraction as 1/2, and a product with *",
    "√": "write sqrt(x)",
    "\\": "write * for \\cdot, and a / b for \\frac",
    **dict.fromkeys("[]{}", "use round brackets, and write an index as in X1"),
}


class Token(NamedTuple):
    # It is empty at the end of a statement.
    text: str
    line: int
    column: int
    # A name as it was written, but for the style of its digits and primes.
    written: str = ""


def _in_ascii(character: str) -> str:
    """A name goes into C and assembly."""
    if character in _PRIMES:
        return "_prime"
    plain = unicodedata.normalize("NFKC", character)
    if plain.isascii():
        return plain
    spelt = unicodedata.name(plain).split()[-1].replace("LAMDA", "LAMBDA")
    return spelt.capitalize() if plain.isupper() else spelt.lower()


def _spelt(written: str) -> list[str]:
    if _WRITTEN_NAME.fullmatch(written):
        return ["".join(map(_in_ascii, written))]
    if _RAISED.fullmatch(written):
        digits = unicodedata.normalize("NFKC", written.removeprefix("⁻"))
        return ["^", "-", digits] if written.startswith("⁻") else ["^", digits]
    return [_SPELLINGS.get(written, written)]


def _tokens(line: str, number: int) -> list[Token]:
    visible = "".join(c for c in line.partition("#")[0] if unicodedata.category(c) != "Cf")
    tokens = [
        Token(text, number, match.start() + 1, match[0].translate(_ONE_STYLE))
        for match in _TOKEN.finditer(visible)
        for text in _spelt(match[0])
    ]
    return [*tokens, Token("", number, len(visible.rstrip()) + 1)]


def _goes_on(last: str, is_open: bool, following: Sequence[Token]) -> bool:
    """An unfinished line does not swallow the next statement."""
    if following[0].text in KEYWORDS or any(token.text == "=" for token in following):
        return False
    return is_open or last in (*_OPERATORS, "=", ",", "\\") or following[0].text in _OPERATORS


def logical_lines(lines: Sequence[str]) -> Iterator[list[Token]]:
    """Each has a line with those that continue it, and ends in an empty token."""
    joined: list[Token] = []
    open_brackets = 0
    for number, line in enumerate(lines, 1):
        tokens = _tokens(line, number)
        if len(tokens) == 1:
            continue
        if joined and _goes_on(joined[-2].text, open_brackets > 0, tokens):
            del joined[-2 if joined[-2].text == "\\" else -1 :]
        elif joined:
            yield joined
            joined, open_brackets = [], 0
        joined += tokens
        open_brackets += sum((token.text == "(") - (token.text == ")") for token in tokens)
    if joined:
        yield joined
