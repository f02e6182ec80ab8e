"""Show that a routine finds a root of every square, from the logarithms of its numbers."""

from collections.abc import Callable, Mapping

from ...model.layout import Layout
from ..kernel.roots import ALWAYS, NO_ROOT, Logarithms, Value
from ..outcome import Stuck
from .dataflow import Dataflow
from .numbers import Number

# From p, g and two constants, this guesses the power of g that is their ratio.
ShiftFinder = Callable[[int, int, int, int], int]


def require_every_root(
    flow: Dataflow, layout: Layout, hints: Mapping[str, int], find_shift: ShiftFinder
) -> None:
    if "root_of_unity" not in hints:
        raise Stuck(f"{NO_ROOT}: its exponent is wrong, or it needs the hint root_of_unity")
    group = Logarithms(layout.p, hints["root_of_unity"])
    values = {flow.inputs["a"]: Value(1, 1, {})} if "a" in flow.inputs else {}
    tests: dict[Number | None, int] = {}

    def value(number: Number | None) -> Value:
        if number and isinstance(number.constant, int):
            return Value(number.constant * layout.radix_inverse % layout.p, 0, {})
        if number is None or number not in values:
            raise Stuck(NO_ROOT)
        return values[number]

    for call in flow.calls:
        name, inputs = call.callee.contract.operation.name, call.inputs
        a = value(inputs.get("a"))
        if name in ("mul", "sqr"):
            values[call.outputs["r"]] = group.product(a, value(inputs.get("b", inputs["a"])))
        elif name == "copy":
            values[call.outputs["r"]] = a
        elif name == "cmov" and inputs["c"] in tests:
            old = value(inputs["r"])
            shift = find_shift(layout.p, group.unity, old.constant, a.constant)
            values[call.outputs["r"]] = group.choose(tests[inputs["c"]], old, a, shift)
        elif name == "is_equal":
            tests[call.flag] = group.compare(a, value(inputs["b"]))
        else:
            raise Stuck(NO_ROOT)
    # Whatever the flags were, the result is a multiple of this power of x: so 0 gives 0.
    if tests.get(flow.flag) != ALWAYS or not value(flow.outputs.get("r")).power:
        raise Stuck(NO_ROOT)
