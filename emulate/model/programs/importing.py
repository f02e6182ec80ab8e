"""`from MODULE import ...` stands for the text of a bundled module.

The text is put in place when a file is read, so a manifest holds all that its proof is about.
"""

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ...errors import BadInput, unknown
from ...system.schema import require_known
from .source import parsed, syntax_of

# The opening comment of a module lists the names that a program must set first.
_SETTING = re.compile(r"^#   (\w+)  ", re.MULTILINE)
# A module's text stands between two remarks. The second counts the user's lines that it replaced.
_MARKED = re.compile(r"(?ms)^# module (\w+)$.*^# end of module, in place of (\d{1,6})$")
# Only the places that the tool wrote, and no words of an assertion.
_PLACE = re.compile(r"(?:^|\b(?=line \d+(?:, column| changed this)))line (\d+)(, column \d+)?")


def bundled_modules() -> dict[str, Path]:
    paths = sorted((Path(__file__).parent / "modules").glob("*.program"))
    return {path.stem: path for path in paths}


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> Iterator[ast.Name]:
    everything = (each for node in nodes for each in ast.walk(node))
    return (each for each in everything if isinstance(each, ast.Name) and isinstance(each.ctx, use))


def _changed(statement: ast.stmt) -> Iterator[ast.Name]:
    """The names that it sets, or of which it changes a part."""
    for node in ast.walk(statement):
        is_method = isinstance(node, ast.Attribute) and node.attr == "append"
        if is_method or isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            if isinstance(node, ast.Name):
                yield node


def _bound(tree: ast.Module) -> dict[str, int]:
    """By each name of the top level, the last line that sets it."""
    found: dict[str, int] = {}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = statement.lineno
        else:
            loops = (x.target for x in ast.walk(statement) if isinstance(x, ast.comprehension))
            private = set(_names(loops, ast.Store))
            found |= {x.id: x.lineno for x in _changed(statement) if x not in private}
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


def with_modules(text: str) -> str:
    if "import" not in text:
        return text
    source = syntax_of(text)
    found = [each for each in source.tree.body if isinstance(each, ast.ImportFrom)]
    if not found:
        return text
    first, *others = found
    at, end = first.lineno, first.end_lineno or first.lineno
    if others:
        raise BadInput(f"line {at}: it can import only once; list all the names on this line")
    rest = [each for each in source.tree.body if each is not first]
    if any(each.lineno <= end and at <= (each.end_lineno or 0) for each in rest):
        raise BadInput(f"line {at}: an import needs a line of its own")
    if any(each.asname for each in first.names):
        raise BadInput(f"line {at}: an import takes no `as`")
    module = "." * first.level + (first.module or "")
    try:
        lines = _lines_of(module, [each.name for each in first.names])
    except BadInput as error:
        raise BadInput(f"line {at}: {error}") from None
    _require_room(module, lines, _bound(ast.Module(rest, [])), at)
    own = textwrap.dedent(source.text).split("\n")
    marked = [f"# module {module}", *lines, f"# end of module, in place of {end - at + 1}"]
    return "\n".join([*own[: at - 1], *marked, *own[end:], ""])


@lru_cache(16)
def _module_in(text: str) -> tuple[str, range, int]:
    """Its name, its lines, and by how many the text grew."""
    if not (marked := _MARKED.search(text)):
        return "", range(0), 0
    start, length = text.count("\n", 0, marked.start()) + 1, marked[0].count("\n") + 1
    return marked[1], range(start, start + length), length - int(marked[2])


def written_line(text: str, line: int, column: str = "") -> str:
    """The place in the user's own file of a line of the whole text."""
    module, lines, growth = _module_in(text)
    if line in lines:
        return f"line {lines.start} (in {module})"
    return f"line {line - growth * (line >= lines.stop)}{column}"


def as_written(message: str, text: str) -> str:
    return _PLACE.sub(lambda place: written_line(text, int(place[1]), place[2] or ""), message)
