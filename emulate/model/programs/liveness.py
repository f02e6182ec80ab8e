"""Which variables go from one lap of a loop to the next, or out of it."""

import ast
from collections.abc import Iterable, Sequence
from functools import lru_cache

Names = frozenset[str]


def _names(nodes: Iterable[ast.AST | None], context: type) -> Names:
    found = (each for node in nodes if node for each in ast.walk(node))
    return frozenset(x.id for x in found if isinstance(x, ast.Name) and isinstance(x.ctx, context))


def _root(node: ast.expr) -> ast.expr:
    return _root(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else node


def _assigned(statements: Sequence[ast.stmt]) -> Names:
    """Those that get a new value, whole or in part."""
    nodes = [each for statement in statements for each in ast.walk(statement)]
    targets = [x for x in nodes if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Store)]
    methods = [x for x in nodes if isinstance(x, ast.Attribute) and x.attr == "append"]
    return _names(statements, ast.Store) | _names(map(_root, (*targets, *methods)), ast.Load)


def _live_before(
    statements: Sequence[ast.stmt], live: Names, carried: dict[ast.For, list[str]]
) -> Names:
    for statement in reversed(statements):
        match statement:
            case ast.Return(value=value):
                live = _names([value], ast.Load)
            case ast.If(test=test, body=body, orelse=orelse):
                either = _live_before(body, live, carried) | _live_before(orelse, live, carried)
                live = either | _names([test], ast.Load)
            case ast.For(target=target, iter=walked, body=body):
                own = _names([target], ast.Store)
                live |= _live_before(body, frozenset(), {}) - own
                _live_before(body, live, carried)
                carried[statement] = sorted(live & (_assigned(body) | own))
                live |= _names([walked, target], ast.Load)
            case ast.Assign(targets=targets):
                live = live - _names(targets, ast.Store) | _names([statement], ast.Load)
            case _:
                live |= _names([statement], ast.Load) | _names([statement], ast.Store)
    return live


@lru_cache(1024)
def carried_names(function: ast.FunctionDef) -> dict[ast.For, list[str]]:
    """By loop, the variables that it assigns and that may be read before the next assignment."""
    carried: dict[ast.For, list[str]] = {}
    _live_before(function.body, frozenset(), carried)
    return carried
