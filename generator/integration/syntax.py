"""Find what a file of C or Rust defines."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import tree_sitter_c
import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from emulate.errors import BadInput

_C = Language(tree_sitter_c.language())
_RUST = Language(tree_sitter_rust.language())
_FUNCTIONS = ("function_definition", "function_item")
_NAMED = (
    *("preproc_def", "preproc_function_def", "struct_specifier", "union_specifier", "enumerator"),
    *("function_item", "struct_item", "enum_item", "const_item", "static_item", "type_item"),
    "macro_definition",
)
_DECLARING = ("function_definition", "type_definition", "init_declarator")
# What these mean depends on what is around them: a type, or the constants before.
_PARTS = ("init_declarator", "enumerator")
_RUST_LITERALS = (
    *("line_comment", "block_comment"),
    *("string_literal", "raw_string_literal", "char_literal"),
)
# A backslash at the end of a line continues a comment too.
_C_COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?\*/"
_C_LITERAL = re.compile(_C_COMMENT + r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])'""", re.S)
_C_HEAD_END = re.compile(r"\)\s*\{")
_BRACE = re.compile("[{}]")
# A backslash at the end of a line continues a macro.
_INK = re.compile(r"[^\n\\]|\\(?!\n)")
_ANYTHING = re.compile(".", re.S)
_NUMBER = r"0[xX][0-9a-fA-F]+|\d+"
_DIGEST_DIGITS = 12
Span = tuple[int, int]


@dataclass(frozen=True)
class Definition:
    """A function, a type, a constant or a macro. Its places are indices into the file's text."""

    name: str
    start: int
    end: int
    # For a function, the place after its opening brace.
    body: int | None
    # It has no comments.
    text: str

    @cached_property
    def words(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\b[A-Za-z_]\w*", self.text)))

    @property
    def is_exported_function(self) -> bool:
        head = self.text.partition("{")[0]
        return self.body is not None and not re.search(r"\bstatic\b", head)

    def digest(self, has_numbers: bool = True) -> str:
        """Layout and comments never count."""
        return digest_of_tokens(self.text if has_numbers else re.sub(_NUMBER, "0", self.text))


def digest_of_tokens(text: str) -> str:
    tokens = re.findall(r"\w+|[-+&|]{2}|\S", text.replace("\\\n", ""))
    spelled = " ".join(tokens).encode(errors="surrogateescape")
    return hashlib.sha256(spelled).hexdigest()[:_DIGEST_DIGITS]


def _below(root: Node, closed: tuple[str, ...]) -> Iterator[Node]:
    """In the order of the text. It does not look inside the closed kinds."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        if node.type not in closed:
            waiting += reversed(node.named_children)


def _declared(node: Node) -> Node | None:
    """The name at the heart of a C declarator."""
    while not node.type.endswith(("identifier", "primitive_type")):
        inner = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        if inner is None:
            return None
        node = inner
    return node


def _names(node: Node) -> list[Node | None]:
    if node.type == "use_as_clause":
        return [node.child_by_field_name("alias")]
    if node.type in _DECLARING:
        return list(map(_declared, node.children_by_field_name("declarator")))
    is_mention = node.type.endswith("_specifier") and not node.child_by_field_name("body")
    return [node.child_by_field_name("name")] if node.type in _NAMED and not is_mention else []


def _start_with_attributes(node: Node) -> int:
    """In Rust, those can change a layout, or take a definition out of a build."""
    before = node.prev_named_sibling
    while before and before.type in ("attribute_item", "line_comment", "block_comment"):
        node = before if before.type == "attribute_item" else node
        before = before.prev_named_sibling
    return node.start_byte


def block_end(code: str, start: int) -> int:
    """The place after the first block from `start` on. The code has no comments or strings."""
    depth = 0
    for brace in _BRACE.finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    raise BadInput("a block has no end")


def _blanked(text: str, spans: Iterable[Span], ink: re.Pattern[str] = _INK) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], ink.sub(" ", text[start:end])
        done = end
    return "".join([*pieces, text[done:]])


def _c_bodies(code: str) -> Iterator[Span]:
    end = 0
    with suppress(BadInput):
        while head := _C_HEAD_END.search(code, end):
            end = block_end(code, head.start())
            yield head.end(), end - 1


def _tree(language: Language, text: str) -> Node:
    """With one byte for each character, the parser's places are those of the text."""
    return Parser(language).parse(text.encode("ascii", "replace")).root_node


class Source:
    def __init__(self, text: str, is_rust: bool) -> None:
        if is_rust:
            self._root = _tree(_RUST, text)
            nodes = _below(self._root, _RUST_LITERALS)
            literals = [x.byte_range for x in nodes if x.type in _RUST_LITERALS]
        else:
            literals = [each.span() for each in _C_LITERAL.finditer(text)]
        # The text with its comments and strings blanked, and everything else in its place.
        self.code = _blanked(text, literals)
        # A line that ends within a comment does not end a macro of C.
        comments = (each for each in literals if text[each[0]] == "/")
        self.uncommented = _blanked(text, comments, _INK if is_rust else _ANYTHING)
        if not is_rust:
            # Macros can make a body look like no C at all, and the parser would lose its way.
            self._root = _tree(_C, _blanked(self.uncommented, _c_bodies(self.code)))

    @cached_property
    def definitions(self) -> list[Definition]:
        text = self.uncommented
        found = []
        for node in _below(self._root, _FUNCTIONS):
            block = node.child_by_field_name("body") if node.type in _FUNCTIONS else None
            body = block.start_byte + 1 if block else None
            whole = node.parent if node.parent and node.type in _PARTS else node
            own = text[_start_with_attributes(whole) : whole.end_byte]
            for name in filter(None, _names(node)):
                spelled = text[name.start_byte : name.end_byte]
                found.append(Definition(spelled, node.start_byte, node.end_byte, body, own))
        return found


@lru_cache(maxsize=8)
def parsed_source(text: str, file: str) -> Source:
    return Source(text, file.endswith(".rs"))
