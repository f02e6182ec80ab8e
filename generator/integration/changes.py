"""Make one change to the text of a source file."""

import re

from emulate.errors import BadInput, quoted

from ..profiles.library import Change
from ..profiles.sqisign_constants import saturated
from .syntax import Definition, Source, block_end, digest_of_tokens, parsed_source


def _function(source: Source, name: str) -> Definition:
    functions = (each for each in source.definitions if each.body is not None)
    if not (found := next((each for each in functions if each.name == name), None)):
        raise BadInput(f"it does not define {name}")
    return found


def _spans(text: str, change: Change, file: str) -> list[tuple[int, int]]:
    """What the change replaces."""
    if change.drop in ("file", "constants"):
        return [(0, len(text))]
    code, start, end = text, 0, len(text)
    if change.function:
        source = parsed_source(text, file)
        function = _function(source, change.function)
        code, start, end = source.code, function.body or 0, function.end
        if change.drop == "function":
            return [(function.start, end + text.startswith("\n", end))]
        if change.drop == "body":
            return [(start, end - 1)]
    matches = list(re.finditer(change.at, code[start:end], re.M))
    if not (matches := matches[change.nth - 1 : change.nth] if change.nth else matches):
        raise BadInput(f"it has no place like {quoted(change.at)}")
    spans = [(start + match.start(), start + match.end()) for match in matches]
    if change.drop == "block":
        return [(first, block_end(code, first)) for first, _ in spans]
    return [(first, first if change.drop == "nothing" else last) for first, last in spans]


def place_of(text: str, change: Change, file: str) -> str:
    """A digest of where in its function the change goes. A regular expression does see layout."""
    source = parsed_source(text, file)
    start = _function(source, change.function).start
    try:
        edges = [edge for span in _spans(text, change, file) for edge in span]
    except (BadInput, re.error):
        # An earlier change may make the place.
        edges = []
    return digest_of_tokens(" @ ".join(source.uncommented[start:edge] for edge in edges))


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


def _put(text: str, spans: list[tuple[int, int]], new: str, if_defined: str) -> str:
    for first, last in reversed(spans):
        if not if_defined:
            text = text[:first] + new + text[last:]
        elif new != text[first:last]:
            text = _beside_the_old(text, first, last, new, if_defined)
    return text


def changed(text: str, change: Change, if_defined: str = "", file: str = "") -> str:
    """The file's name tells its language. `change.helpers` is the text of the helpers."""
    new = saturated(text) if change.drop == "constants" else change.put
    new = f"\n{new}" if change.drop == "body" else new
    result = _put(text, _spans(text, change, file), new, if_defined)
    if not change.helpers:
        return result
    # All else that changes comes after this place.
    start = _function(parsed_source(text, file), change.function).start
    return _put(result, [(start, start)], change.helpers, if_defined)
