"""Read a program's text as a syntax tree. Python parses it, and never runs it."""

import ast
import hashlib
import re
import textwrap
import unicodedata
import warnings
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...errors import BadInput
from .limits import LONGEST_TEXT
from .operators import SYMBOLS

# How papers print what Python spells otherwise.
SPELLINGS = {
    **dict.fromkeys("·⋅∙×∗", "*"),
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys((":=", "≔", "←"), "="),
    "÷": "/",
}
_RAISED, _LOWERED = "⁻?[⁰¹²³⁴-⁹]+", "[₀-₉]"
# Python takes this letter in a name, where it does not take a prime.
_PRIME = "\N{MODIFIER LETTER PRIME}"
_PIECE = re.compile(
    rf"(?P<kept>#.*|'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|(?<![\w'’′])'[^'\n]*')|"
    rf"{_RAISED}|{_LOWERED}|"
    r"(?P<prime>(?<=\w)['’′]+)|:=|[^ -~\t\n]|\^"
)
_ALLOWED = (
    *(ast.Module, ast.FunctionDef, ast.arguments, ast.arg, ast.Return, ast.Pass, ast.Assert),
    *(ast.Assign, ast.AugAssign, ast.For, ast.If, ast.Expr, ast.Name, ast.Constant, ast.Tuple),
    *(ast.List, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.And, ast.Or, ast.Compare, ast.IfExp),
    *(ast.Call, ast.keyword, ast.Subscript, ast.Slice, ast.Starred, ast.Attribute, ast.ListComp),
    *(ast.GeneratorExp, ast.comprehension, ast.Load, ast.Store, *SYMBOLS),
)
# By the name of its node: what to call a construct that the language lacks, and any advice.
_LACKING = {
    "While": "`while`; a loop is `for i in range(n)`",
    "Break": "`break`; a loop runs all its laps",
    "Continue": "`continue`; put the rest of the loop under an `if`",
    "Lambda": "`lambda`; use `def`",
    "ClassDef": "classes",
    "AnnAssign": "types on variables",
    "MatMult": "`@`",
    "JoinedStr": "strings",
    **dict.fromkeys(
        ("Import", "ImportFrom"), "`import` but `from pairings import ...`, at the top"
    ),
    **dict.fromkeys(("Dict", "DictComp"), "dictionaries"),
    **dict.fromkeys(("Set", "SetComp"), "sets"),
    **dict.fromkeys(("In", "NotIn"), "`in` outside a loop"),
    **dict.fromkeys(("Is", "IsNot"), "`is`"),
}
_OF_SAGE = {"^^": "the XOR of two bits is !=", "..": "a list of numbers is range(a, b)"}


class Misplaced(BadInput):
    """Its message starts with the place."""


def is_program(text: str) -> bool:
    opening = r"^\s*(def\s+\w+\s*\(|from\s+\w+\s+import\b)"
    return re.search(opening, text, re.MULTILINE) is not None


def _respelt(match: re.Match[str]) -> str:
    text = match[0]
    if match["kept"]:
        return text
    if match["prime"]:
        return _PRIME * len(text)
    if text == "^":
        return "**"
    if re.fullmatch(_RAISED, text):
        return "**" + unicodedata.normalize("NFKC", text).replace("−", "-")
    if re.fullmatch(_LOWERED, text):
        return unicodedata.normalize("NFKC", text)
    kind = unicodedata.category(text[0])
    return {"Cf": "", "Zs": " "}.get(kind, SPELLINGS.get(text, text))


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    tree: ast.Module

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()

    def place(self, node: ast.AST) -> str:
        line = getattr(node, "lineno", 1)
        return _place(self.text, line, getattr(node, "col_offset", 0), in_bytes=True)

    def refusal(self, node: ast.AST, cause: object) -> Misplaced:
        return Misplaced(f"{self.place(node)}: {cause}")


def _place(text: str, line: int, offset: int, in_bytes: bool = False) -> str:
    """The offset is in the line as Python saw it, and the column in the line as it was written."""
    written, plain = (
        [*each.split("\n"), ""][min(line, each.count("\n") + 2) - 1]
        for each in (text, textwrap.dedent(text))
    )
    column = min(offset, len(plain))
    while column:
        seen = _PIECE.sub(_respelt, plain[:column])
        if len(seen.encode(errors="replace") if in_bytes else seen) <= offset:
            break
        column -= 1 + column // 200
    return f"line {line}, column {len(written) - len(plain) + column + 1}"


def _objection(node: ast.AST, is_at_the_top: bool) -> str | None:
    kind = type(node).__name__
    if not isinstance(node, _ALLOWED):
        return _LACKING.get(kind, f"`{kind.lower()}`")
    match node:
        case ast.FunctionDef(decorator_list=[_, *_]):
            return "decorators"
        case ast.FunctionDef() if not is_at_the_top:
            return "nested functions"
        case ast.arguments() if node.vararg or node.kwarg or node.kwonlyargs or node.posonlyargs:
            return "parameters with * or /"
        case ast.keyword(arg=None):
            return "arguments with **"
        case ast.For(orelse=[_, *_]):
            return "`else` after a loop"
        case ast.comprehension(is_async=1):
            return "`async`"
        case ast.Constant(value=float() | complex()):
            return "decimal numbers; write a fraction as 1/2"
        case ast.Constant(value=value) if not isinstance(value, int):
            return "strings" if isinstance(value, str | bytes) else f"`{ast.unparse(node)}`"
    return None


def _is_remark(node: ast.AST) -> bool:
    """A string on a line of its own, as a docstring is."""
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), str)


def _require_the_subset(source: Source) -> None:
    """Even where it is never reached."""
    waiting: list[tuple[ast.AST, ast.AST]] = [(each, each) for each in source.tree.body[::-1]]
    top = set(source.tree.body)
    while waiting:
        node, placed = waiting.pop()
        placed = node if hasattr(node, "lineno") else placed
        if objection := _objection(node, node in top):
            raise source.refusal(placed, f"the language has no {objection}")
        children = [node.test] if isinstance(node, ast.Assert) else [*ast.iter_child_nodes(node)]
        waiting += [] if _is_remark(node) else [(each, placed) for each in children[::-1]]


def syntax_of(text: str) -> Source:
    """It may hold what the language lacks."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"it is longer than {LONGEST_TEXT} characters")
    text = re.sub(r"\r\n?", "\n", text).rstrip()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_PIECE.sub(_respelt, textwrap.dedent(text)))
    except SyntaxError as error:
        place = _place(text, error.lineno or 1, max(0, (error.offset or 1) - 1))
        advice = "; a product needs its *" if re.search("decimal|a comma", error.msg) else ""
        line = "".join(text.split("\n")[(error.lineno or 1) - 1 :][:1])
        advice = next((f"; {x}" for sign, x in _OF_SAGE.items() if sign in line), advice)
        cause = error.msg.partition(". Perhaps")[0].partition(";")[0]
        raise Misplaced(f"{place}: {cause}{advice}") from None
    except (RecursionError, MemoryError):
        raise BadInput("an expression is too long or too deeply nested; split it") from None
    except ValueError as error:
        raise BadInput(str(error)) from None
    return Source(text, tree)


@lru_cache(64)
def parsed(text: str) -> Source:
    source = syntax_of(text)
    _require_the_subset(source)
    return source
