"""A product in Fp2 as one stage, from words to words."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, islice

from emulate.model.contract import Contract
from emulate.model.formulas import parse_formula

from ....form.straight import straight
from ....ir.program import Program
from ..units.shuffling import ShufflingUnit
from ..vectors import Overflow
from .layouts import prices, radixes
from .placing import StageKernel, Stages
from .planning import Planner
from .stage import Elements, Level, Result, Stage

FORMULAS = {"fp2_mul": "in a, b\nout r\nr = a * b", "fp2_sqr": "in a\nout r\nr = a^2"}
_RIVALS = 4


def _kernels(
    contract: Contract, unit: type[ShufflingUnit], new_program: Callable[[], Program], ratio: float
) -> Iterator[StageKernel]:
    layout = contract.layout
    formula = straight(parse_formula("f", FORMULAS[contract.operation.name]), layout)
    size, outputs = layout.element_bytes, tuple(formula.outputs.values())
    result, *sources = (
        Elements(each.name, (0, size), size, contract.bound(each))
        for each in contract.operation.arguments
    )
    planner = Planner(formula, unit, prices(layout, unit, ratio), 1, count(len(sources)))
    for vector, node in enumerate(formula.inputs.values()):
        planner.hold(vector, (node,))
    [step] = planner.compute(outputs, [outputs])
    for radix in radixes(layout, unit):
        factor = pow(2, radix.bits * radix.steps - layout.montgomery_bits, layout.p)
        results = (Result(step.results[0], result, factor),)
        level = Level(step.operands, step.products, results, step.scalar_products)
        stage = Stage(radix, tuple(sources), (level,))
        with suppress(Overflow):
            trial = Stages(layout, unit, new_program, radix, False).trial(stage)
            yield StageKernel(stage, contract, trial.answers)


def single_stages(
    contract: Contract,
    unit: type[ShufflingUnit],
    new_program: Callable[[], Program],
    scalar_ratio: float,
) -> list[StageKernel]:
    """The likeliest ways to do the operation in lanes, with and without the scalar multiplier."""
    if contract.operation.name not in FORMULAS or contract.layout.limbs < 2:
        return []
    ways = (_kernels(contract, unit, new_program, ratio) for ratio in {0, scalar_ratio})
    return [kernel for each in ways for kernel in islice(each, _RIVALS)]
