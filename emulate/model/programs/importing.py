"""`from MODULE import ...` stands for the text of a bundled module.

The text is put in place when a file is read, so a manifest holds all that its proof is about.
"""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInput, unknown
from ...system.schema import require_known
from .source import IMPORT, parsed

# The opening comment of a module lists the names that a program must set first.
_SETTING = re.compile(r"^#   (\w+)  ", re.MULTILINE)


class Imported(NamedTuple):
    module: str
    # Its lines in the whole text, and how many of the user's own they replace.
    lines: range
    replaced: int


def bundled_modules() -> dict[str, Path]:
    paths = sorted((Path(__file__).parent / "modules").glob("*.program"))
    return {path.stem: path for path in paths}


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> Iterator[ast.Name]:
    everything = (each for node in nodes for each in ast.walk(node))
    return (each for each in everything if isinstance(each, ast.Name) and isinstance(each.ctx, use))


def _bound(tree: ast.Module) -> dict[str, int]:
    """By each name of the top level, the last line that sets it."""
    found: dict[str, int] = {}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = statement.lineno
        else:
            loops = (x.target for x in ast.walk(statement) if isinstance(x, ast.comprehension))
            private = set(_names(loops, ast.Store))
            found |= {x.id: x.lineno for x in _names([statement], ast.Store) if x not in private}
    return found


def _needed(tree: ast.Module) -> set[str]:
    """The names of the top level that it sets or reads."""
    found = set(_bound(tree))
    for statement in tree.body:
        own = {each.id for each in _names([statement], ast.Store)}
        own |= {each.arg for each in ast.walk(statement) if isinstance(each, ast.arg)}
        found |= {each.id for each in _names([statement], ast.Load)} - own
    return found


def _lines_of(module: str, wanted: Sequence[str]) -> list[str]:
    """With only the exported functions that are wanted. No other function calls those."""
    if module not in bundled_modules():
        raise unknown("module", module, bundled_modules())
    source = parsed(bundled_modules()[module].read_text(encoding="utf-8"))
    functions = (each for each in source.tree.body if isinstance(each, ast.FunctionDef))
    exported = {each.name: each for each in functions if not each.name.startswith("_")}
    if wanted == ["*"]:
        wanted = list(exported)
    require_known(f"name in {module}", wanted, _bound(source.tree))
    lines = source.text.split("\n")
    for name, function in reversed(exported.items()):
        if name not in wanted:
            del lines[function.lineno - 3 : function.end_lineno]
    return lines


def _require_room(module: str, lines: Sequence[str], own: dict[str, int], at: int) -> None:
    """A function reads a name of the top level when it is called, so each must keep its value."""
    source = parsed("\n".join(lines))
    settings = _SETTING.findall(source.text)
    if missing := [name for name in settings if name not in own]:
        raise BadInput(f"line {at}: set {', '.join(missing)} before importing {module}")
    for name in sorted(_needed(source.tree) & own.keys(), key=own.__getitem__):
        if name not in settings or own[name] > at:
            advice = "set it only before the import" if name in settings else "take another"
            raise BadInput(f"line {own[name]}: {module} needs the name {name}; {advice}")


def with_modules(text: str) -> tuple[str, tuple[Imported, ...]]:
    plain = textwrap.dedent(re.sub(r"\r\n?", "\n", text))
    if not (found := list(IMPORT.finditer(plain))):
        return text, ()
    first, *others = found
    at = plain.count("\n", 0, first.start()) + 1
    if others:
        raise BadInput(f"line {at}: it can import only once; list all the names on this line")
    replaced = first[0].count("\n") + 1
    before, after = plain[: first.start()], plain[first.end() :]
    own = _bound(parsed(before + "pass" + "\n" * (replaced - 1) + after).tree)
    try:
        lines = _lines_of(first["module"], re.findall(r"\w+|\*", re.sub("#.*", "", first["names"])))
    except BadInput as error:
        raise BadInput(f"line {at}: {error}") from None
    _require_room(first["module"], lines, own, at)
    imported = Imported(first["module"], range(at, at + len(lines)), replaced)
    return before + "\n".join(lines) + after, (imported,)


def as_written(message: str, imports: Sequence[Imported]) -> str:
    """With the lines of the user's own file, in place of those of the whole text."""

    def renumbered(match: re.Match[str]) -> str:
        line = int(match[1])
        for module, lines, replaced in imports:
            if line in lines:
                return f"line {lines.start} (in {module})"
            line -= (len(lines) - replaced) * (line >= lines.stop)
        return f"line {line}{match[2] or ''}"

    return re.sub(r"\bline (\d+)(, column \d+)?", renumbered, message)
