"""Read a formula. docs/formulas.md has the grammar."""

import re

from ...errors import BadInput, quoted, suggestion, unknown
from ..primes import MAX_PRIME_BITS
from .formula import MOST_STEPS, Assignment, Formula
from .graph import Expression, Graph, Node
from .tokens import ADVICE, KEYWORDS, NAME, Token, logical_lines

LONGEST_TEXT = 1 << 20
_MOST_DEPTH, _MOST_DIGITS, _MOST_EXPONENT = 50, 640, 1 << 16
_MOST_BITS = 4
# The limit on steps counts a repeated value once, and the text may repeat it often.
_MOST_NODES = 16 * MOST_STEPS
_FUNCTIONS = ("conj", "sqrt", "select", "cswap")


class _Parser:
    def __init__(self) -> None:
        self.graph, self.in_fp2, self.depth = Graph(), True, 0
        self.names: dict[str, Expression] = {}
        self.inputs: dict[str, int] = {}
        self.repeated: list[str] = []
        self.bits: dict[str, Expression] = {}
        # Once a step has depended on the field, the field cannot change.
        self.is_field_settled = False
        self.shows_its_field = False
        self.assignments: list[Assignment] = []
        # By name, the assignment that gave it its value; and those that this statement has read.
        self.sources: dict[str, int] = {}
        self.reads: set[int] = set()
        # This records where each output was declared.
        self.outputs: dict[str, tuple[int, int]] = {}
        self.spellings: dict[str, str] = {}
        self.tokens: list[Token] = []
        self.graph.line = self.column = 1

    @property
    def ahead(self) -> str:
        return self.tokens[-1].text

    def take(self) -> str:
        token = self.tokens.pop() if self.tokens[1:] else self.tokens[0]
        self.graph.line, self.column = token.line, token.column
        first = self.spellings.setdefault(token.text, token.written)
        if first != token.written and re.match(NAME, token.text):
            raise BadInput(f"{first} and {token.written} are both read as {token.text}; rename one")
        return token.text

    def accept(self, *symbols: str) -> str | None:
        return self.take() if self.ahead in symbols else None

    def expected(self, wanted: str) -> BadInput:
        token = self.take()
        found = quoted(token) if token else "the end"
        advice = f"; {ADVICE[token]}" if token in ADVICE else ""
        return BadInput(f"expected {wanted}, found {found}{advice}")

    def require(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.expected(f"'{symbol}'")

    def name(self) -> str:
        if not re.fullmatch(NAME, self.ahead) or len(self.ahead) > 40:
            raise self.expected("a name of up to 40 characters")
        return self.take()

    def lookup(self, name: str) -> Expression:
        if name in self.bits:
            raise BadInput(f"{quoted(name)} is a bit, so only select and cswap can take it")
        if name == "i" and name not in self.names and self.in_fp2:
            self.is_field_settled = self.shows_its_field = True
            return self.graph.constant(1).times_i()
        if name not in self.names:
            hint = suggestion(name, self.names) or "inputs go on an `in` line"
            raise BadInput(f"{quoted(name)} is not defined; {hint}")
        if name in self.sources:
            self.reads.add(self.sources[name])
        return self.names[name]

    def bounded(self, expression: Expression) -> Expression:
        if (
            expression.known
            and max(map(abs, expression.known.as_integer_ratio())) >> MAX_PRIME_BITS
        ):
            raise BadInput(f"a constant has more than {MAX_PRIME_BITS} bits")
        if len(self.graph.nodes) > _MOST_NODES:
            raise BadInput(f"the text has more than {_MOST_NODES} operators and numbers")
        return expression

    def sum(self) -> Expression:
        total = self.product()
        while sign := self.accept("+", "-"):
            total = self.bounded(total + self.product() if sign == "+" else total - self.product())
        return total

    def has_bare_factor(self) -> bool:
        """A number is not one, since `X 2` may have lost a ^ and `1 000` may be one number."""
        is_a_name = re.match(NAME, self.ahead) and (self.ahead != "mod" or "mod" in self.names)
        return self.ahead == "(" or bool(is_a_name)

    def quotient(self, dividend: Expression) -> Expression:
        divisor = self.signed()
        if self.has_bare_factor():
            self.take()
            raise BadInput("a / b c can be read in two ways; write a / (b * c) or a / b * c")
        return dividend * self.inverse(divisor)

    def inverse(self, value: Expression) -> Expression:
        if value.known == 0:
            raise BadInput("division by zero")
        return value.inverse()

    def product(self) -> Expression:
        result = self.signed()
        while True:
            if self.accept("/"):
                result = self.bounded(self.quotient(result))
            elif self.accept("*") or self.has_bare_factor():
                result = self.bounded(result * self.signed())
            else:
                return result

    def signed(self) -> Expression:
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            raise BadInput(f"it is nested more than {_MOST_DEPTH} deep")
        result = -self.signed() if self.accept("-") else self.power()
        self.depth -= 1
        return result

    def exponent(self) -> int:
        is_bracketed = self.accept("(")
        sign = -1 if self.accept("-") else 1
        size = self.number()
        if not 1 <= size <= _MOST_EXPONENT:
            raise BadInput(f"an exponent must be from 1 to {_MOST_EXPONENT}, or minus that")
        if is_bracketed:
            self.require(")")
        return sign * size

    def power(self) -> Expression:
        result = base = self.atom()
        if not self.accept("^"):
            return base
        exponent = self.exponent()
        for bit in f"{abs(exponent):b}"[1:]:
            result = self.bounded(result.square() * base if bit == "1" else result.square())
        return result if exponent > 0 else self.inverse(result)

    def number(self) -> int:
        if not re.match("[0-9]", self.ahead) or len(self.ahead) > _MOST_DIGITS:
            raise self.expected(f"a number of up to {_MOST_DIGITS} digits")
        token = self.take().lower()
        return int(token, 16 if token.startswith("0x") else 10)

    def atom(self) -> Expression:
        if self.accept("("):
            result = self.sum()
            self.require(")")
            return result
        if re.match("[0-9]", self.ahead):
            return self.bounded(self.graph.constant(self.number()))
        if not re.match(NAME, self.ahead):
            raise self.expected("a name, a number or '('")
        name = self.take()
        if self.ahead == "(" and name in _FUNCTIONS and name in self.names:
            raise BadInput(f"{name} is both a function and a value here; rename the value")
        if self.ahead == "(" and name not in self.names and not (name == "i" and self.in_fp2):
            return self.bounded(self.call(name))
        return self.lookup(name)

    def choice(self) -> tuple[Expression, Expression, Expression]:
        """Read `(bit, x, y)`."""
        self.require("(")
        if (name := self.name()) not in self.bits:
            raise BadInput(f"{quoted(name)} is not a bit; conditions go on a `bit` line")
        self.require(",")
        x = self.sum()
        self.require(",")
        y = self.sum()
        self.require(")")
        return self.bits[name], x, y

    def call(self, name: str) -> Expression:
        if name not in _FUNCTIONS:
            raise unknown("function", name, _FUNCTIONS)
        if name == "cswap":
            raise BadInput("cswap has two results; write x, y = cswap(bit, x, y)")
        if name == "select":
            return Expression.select(*self.choice())
        x, self.is_field_settled = self.atom(), True
        if name == "sqrt":
            return x.sqrt()
        self.shows_its_field = True
        return x.conjugate() if self.in_fp2 else x

    def assign(self, values: dict[str, Expression]) -> None:
        for name, value in values.items():
            if name in self.bits:
                raise BadInput(f"{quoted(name)} is a bit, which cannot be assigned")
            self.names[name] = self.bounded(value)
            self.sources[name] = len(self.assignments)
        is_constant = all(value.known is not None for value in values.values())
        reads = frozenset(self.reads)
        self.assignments.append(Assignment(tuple(values), self.graph.line, reads, is_constant))
        self.reads.clear()

    def swap(self, first: str) -> None:
        second = self.name()
        self.require("=")
        self.require("cswap")
        bit, x, y = self.choice()
        self.assign({first: bit.select(y, x), second: bit.select(x, y)})

    def declare(self, keyword: str, name: str) -> None:
        if name in (self.outputs if keyword == "out" else self.names) or name in self.bits:
            raise BadInput(f"{quoted(name)} is already there")
        if keyword == "bit":
            self.bits[name] = self.graph.add(Node("bit", value=name))
            if len(self.bits) > _MOST_BITS:
                raise BadInput(f"a formula takes at most {_MOST_BITS} bits")
            return
        if keyword == "out":
            self.outputs[name] = self.graph.line, self.column
            return
        self.names[name] = self.bounded(self.graph.input(name))
        self.inputs[name] = self.names[name].index
        if keyword == "each":
            self.repeated.append(name)

    def statement(self) -> None:
        first = self.name()
        if self.accept("="):
            self.assign({first: self.sum()})
        elif self.accept(","):
            self.swap(first)
        elif (keyword := KEYWORDS.get(first, "")) in ("in", "each", "out", "bit"):
            self.accept(":")
            while True:
                self.declare(keyword, self.name())
                if not self.accept(",") and not re.match(NAME, self.ahead):
                    break
        elif keyword == "field":
            self.accept(":")
            if self.ahead.lower() not in ("fp", "fp2"):
                raise self.expected("fp or fp2")
            in_fp2 = self.take().lower() == "fp2"
            if self.is_field_settled and in_fp2 != self.in_fp2:
                raise BadInput("the `field` line must come before i, conj and sqrt")
            self.in_fp2 = in_fp2
            self.shows_its_field = True
        else:
            raise self.expected("'='")

    def line(self, tokens: list[Token]) -> None:
        self.tokens = tokens[::-1]
        while self.tokens[1:]:
            self.statement()
            if self.tokens[1:] and not self.accept(";"):
                raise self.expected("an operator or the end of the line")

    def results(self) -> dict[str, int]:
        if not self.outputs or not self.inputs:
            raise BadInput(f"the formula has no `{'out' if self.inputs else 'in'}` line")
        results = {}
        for name, place in self.outputs.items():
            self.graph.line, self.column = place
            if name == "i" and name not in self.names:
                raise BadInput("'i' is an output, but is never assigned")
            results[name] = self.lookup(name).index
        return results


def parse_formula(name: str, text: str) -> Formula:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"it is longer than {LONGEST_TEXT} characters")
    parser, lines = _Parser(), re.split(r"\r\n?|\n", text.rstrip())
    try:
        for tokens in logical_lines(lines):
            parser.line(tokens)
        outputs = parser.results()
    except BadInput as error:
        raise BadInput(f"line {parser.graph.line}, column {parser.column}: {error}") from None
    parts = parser.in_fp2, parser.graph, parser.inputs, outputs, tuple(parser.repeated)
    bits = {name: bit.index for name, bit in parser.bits.items()}
    return Formula(
        name,
        "\n".join(lines),
        *parts,
        bits=bits,
        assignments=parser.assignments,
        shows_its_field=parser.shows_its_field,
    )
