"""Integer expressions, as people type them and as papers print them."""

import re
import unicodedata
from decimal import Decimal

from emulate.errors import BadInput, quoted
from emulate.model.primes import MAX_PRIME_BITS

_MAX_DEPTH, _MAX_LENGTH = 50, 20_000
# Room for a difference of two numbers past the limit, with no room for a long computation.
_MAX_BITS = 2 * MAX_PRIME_BITS
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SPELLINGS = (
    (r"\\cdot|\\times|\\ast|[·×⋅∙•∗]", "*"),
    (r"[−–‐‑]", "-"),
    (r"\*\*|ˆ", "^"),
    (r"\\left|\\right|\\[,;:! ]|[$~]", " "),
    (r"≪|\\ll\b", "<<"),
    # The suffixes of C's integers and of JavaScript's.
    (r"(?<=[0-9a-fA-F])([uUlL]{1,3}|n)\b", ""),
)
# Hex may come in groups; so may decimal, after a line break or in threes.
_TOKEN = re.compile(
    r"0[xX]\s*[0-9a-fA-F_]+(?:[\s:]+(?!0[xX])[0-9a-fA-F_]+)*"
    r"|[0-9][0-9_]*(?:\s*\n\s*[0-9]+|[ ,][0-9]{3}(?![0-9]))*"
    r"|<<|\S"
)
# A name before the number, as in a paper or in OpenSSL's output.
_LABEL = re.compile(r"^\s*(p\w*|modulus)\s*[=:]", re.IGNORECASE)
# Standards print hex in groups, and OpenSSL prints bytes between colons. Neither has a 0x.
_GROUPED_HEX = re.compile(r"(?=[0-9\s]*[a-f])[0-9a-f\s]{16,}", re.IGNORECASE)
_HEX_BYTES = re.compile(r"\s*([0-9a-f]{2}:\s*)+[0-9a-f]{2}\s*", re.IGNORECASE)
_CLOSERS = {"(": ")", "{": "}"}
# C and Python read 1 << 255 - 19 as 1 << 236, and Go reads it as its author most likely did.
_BARE_SHIFT = "languages differ on what << takes first; put it in brackets, as in (1 << 255) - 19"


def _normalised(text: str) -> str:
    digits = str.maketrans(_SUPERSCRIPTS, "0123456789")
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda run: f"^({run[0].translate(digits)})", text)
    for pattern, plain in _SPELLINGS:
        text = re.sub(pattern, plain, text)
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    text = _LABEL.sub("", "".join(visible))
    is_bare_hex = _GROUPED_HEX.fullmatch(text) or _HEX_BYTES.fullmatch(text)
    return "0x" + text if is_bare_hex else text


def _within_limit(bits: int) -> None:
    if bits > _MAX_BITS:
        raise BadInput(f"the number is too large; the limit is {MAX_PRIME_BITS} bits")


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.last = ""
        self.depth = 0

    def take(self) -> str:
        self.last = self.tokens.pop()
        return self.last

    def accept(self, *symbols: str) -> str | None:
        return self.take() if self.tokens and self.tokens[-1] in symbols else None

    def unexpected(self, wanted: str) -> BadInput:
        found = quoted(self.tokens[-1], 20) if self.tokens else "the end"
        return BadInput(f"expected {wanted}, found {found}")

    def sum(self) -> int:
        is_negated = self.accept("-")
        total = -self.product() if is_negated else self.product()
        if not is_negated and self.accept("<<"):
            return self.shifted(total)
        while sign := self.accept("+", "-"):
            total += self.product() if sign == "+" else -self.product()
        if self.accept("<<"):
            raise BadInput(_BARE_SHIFT)
        return total

    def shifted(self, value: int) -> int:
        amount = self.atom()
        if self.accept("+", "-", "*", "/", "^", "<<"):
            raise BadInput(_BARE_SHIFT)
        if amount < 0:
            raise BadInput("a shift is negative")
        _within_limit(value.bit_length() + amount)
        return value << amount

    def implied_sign(self, follows_division: bool) -> str | None:
        """Papers leave out the sign beside a bracket: 2^224 (2^32 - 1), or 2^{216}3^{137}."""
        following = self.tokens[-1] if self.tokens else ""
        follows_bracket = self.last in _CLOSERS.values() and following[:1].isdigit()
        if following != "(" and not follows_bracket:
            return None
        if follows_division:
            raise BadInput("a / b (c) can be read in two ways; write * or add brackets")
        return "*"

    def product(self) -> int:
        result = self.power()
        symbol = None
        while symbol := self.accept("*", "/") or self.implied_sign(symbol == "/"):
            factor = self.power()
            if symbol == "/" and (not factor or result % factor):
                raise BadInput("a division leaves a remainder" if factor else "division by zero")
            result = result * factor if symbol == "*" else result // factor
            _within_limit(result.bit_length())
        return result

    def power(self) -> int:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise BadInput(f"it is nested more than {_MAX_DEPTH} deep")
        result = self.atom()
        if self.accept("^"):
            exponent = self.power()
            if exponent < 0:
                raise BadInput("an exponent is negative")
            _within_limit((result.bit_length() - 1) * exponent)
            result **= exponent
        self.depth -= 1
        return result

    def atom(self) -> int:
        if opener := self.accept(*_CLOSERS):
            result = self.sum()
            if not self.accept(_CLOSERS[opener]):
                raise self.unexpected(repr(_CLOSERS[opener]))
            return result
        if not self.tokens or self.tokens[-1][0] not in "0123456789":
            raise self.unexpected("a number")
        digits = re.sub(r"[\s_:,]", "", self.take()).lower()
        _within_limit(3 * len(digits.lstrip("0x")))
        if digits == "0x":
            raise BadInput("0x has no digits")
        # Python itself refuses a very long decimal number.
        return int(digits, 16) if digits.startswith("0x") else int(Decimal(digits))


def lost_power(text: str, is_whole_prime: bool = False) -> str | None:
    """How the digits were read, if they look like a power whose superscript was lost in pasting."""
    plain = _normalised(text)
    tokens = _TOKEN.findall(plain)
    if len(tokens) == 1 and is_whole_prime:
        return None
    for token in tokens:
        if parts := re.fullmatch(r"([1-9][0-9]{0,2})\s+([0-9]{1,4})", token):
            base, exponent = parts.groups()
            reading = f"'{base} {exponent}' was read as {base}{exponent}"
            return f"{reading}; for a power, write {base}^{exponent}"
    # Nobody writes a prime as a sum of small numbers with no power among them.
    if {"^", "<<"}.isdisjoint(tokens) and {"+", "-"} & set(tokens):
        for token in tokens:
            if re.fullmatch(r"2[1-9][0-9]{1,7}", token):
                example = f"2^{token[1:4]}" if len(token) > 5 else f"2^{token[1:]}"
                return f"{token} was read as one number; for a power, write ^, as in {example}"
    return None


def evaluate(text: str) -> int:
    try:
        if len(text) > _MAX_LENGTH:
            raise BadInput(f"it is longer than {_MAX_LENGTH} characters")
        parser = _Parser(_normalised(text))
        value = parser.sum()
        if parser.tokens:
            advice = "; for a power, write ^" if parser.tokens[-1][0].isdigit() else ""
            raise BadInput(f"{parser.unexpected('an operator')}{advice}")
    except BadInput as error:
        raise BadInput(f"cannot read the expression {quoted(text)}: {error}") from None
    return value
