"""Make one change to the text of a source file."""

import re

from emulate.errors import BadInput, quoted

from ..profiles.library import Change
from ..profiles.sqisign_constants import saturated

_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])'""", re.S
)


def _code_only(text: str) -> str:
    """The C text with its comments and strings blanked, and everything else in its place."""
    return _COMMENT_OR_STRING.sub(lambda found: re.sub(".", " ", found[0]), text)


def _block_end(code: str, start: int) -> int:
    depth = 0
    for brace in re.compile("[{}]").finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    raise BadInput("a block has no end")


def _function(code: str, name: str) -> tuple[int, int, int]:
    """Where its definition starts, where its body starts, and where both end."""
    found = re.search(
        rf"^(?:\w[\w ]*\n)?(?:\w[^\n;]*[ *])?{re.escape(name)}\([^;{{]*\{{", code, re.M
    )
    if not found:
        raise BadInput(f"it does not define {name}")
    return found.start(), found.end(), _block_end(code, found.end() - 1)


def _spans(text: str, change: Change) -> list[tuple[int, int]]:
    """What the change replaces."""
    if change.drop in ("file", "constants"):
        return [(0, len(text))]
    code, start, end = text, 0, len(text)
    if change.function:
        head, start, end = _function(code := _code_only(text), change.function)
        if change.drop == "function":
            return [(head, end + text.startswith("\n", end))]
        if change.drop == "body":
            return [(start, end - 1)]
    matches = list(re.finditer(change.at, code[start:end], re.M))
    if not (matches := matches[change.nth - 1 : change.nth] if change.nth else matches):
        raise BadInput(f"it has no place like {quoted(change.at)}")
    spans = [(start + match.start(), start + match.end()) for match in matches]
    if change.drop == "block":
        return [(first, _block_end(code, first)) for first, _ in spans]
    return [(first, first if change.drop == "nothing" else last) for first, last in spans]


def _as_lines(text: str, indent: str = "") -> str:
    return indent + text.lstrip("\n").rstrip() + "\n" if text.strip() else ""


def _beside_the_old(text: str, first: int, last: int, new: str, macro: str) -> str:
    """The preprocessor chooses between the new text and the old."""
    before, after = (
        text[:first].rstrip(" \t"),
        text[last:].removeprefix("\n" if last > first else ""),
    )
    starts_a_line = not before or before.endswith("\n")
    indent = text[len(before) : first] if starts_a_line else ""
    ours, theirs = _as_lines(new, indent), _as_lines(text[first:last], indent)
    if ours and theirs:
        choice = f"#ifdef {macro}\n{ours}#else\n{theirs}"
    else:
        choice = f"#ifdef {macro}\n{ours}" if ours else f"#ifndef {macro}\n{theirs}"
    before += "" if starts_a_line else "\n"
    return f"{before}{choice}#endif\n{'' if theirs else indent}{after}"


def changed(text: str, change: Change, if_defined: str = "") -> str:
    new = saturated(text) if change.drop == "constants" else change.put
    new = f"\n{new}" if change.drop == "body" else new
    for first, last in reversed(_spans(text, change)):
        if not if_defined:
            text = text[:first] + new + text[last:]
        elif new != text[first:last]:
            text = _beside_the_old(text, first, last, new, if_defined)
    return text
