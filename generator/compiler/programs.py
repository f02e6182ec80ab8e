"""The functions of programs as jobs, each of which goes into lanes or not as a whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from emulate.errors import BadInput, quoted
from emulate.model.contract import Contract
from emulate.model.contract_terms import require_runnable_size
from emulate.model.manifest import Kernel
from emulate.model.programs.files import ProgramFile
from emulate.model.programs.meaning import ProgramOperation, exported_operation
from emulate.model.signatures import Residence

from ..arithmetic.lanes.stages.courses import of_function
from ..arithmetic.lanes.stages.functions import Whole, whole
from ..arithmetic.lanes.stages.layouts import ROUNDS, place_functions
from ..arithmetic.lanes.stages.levels import PRODUCT_STEPS
from ..form.rewriting import Style, field_form
from ..spec.options import is_identifier
from .jobs import Job
from .kernels import Compiler
from .plan import Plan
from .simd import StaysScalar, Vectoriser

# With fewer, and no loop, the way into the lanes and out again costs more than they can save.
_FEWEST_PRODUCTS = 4
# A function with more steps than this is too long for lanes, and is not unfolded to find that out.
_MOST_STEPS = 4000


def kernels_of(
    compiler: Compiler, program: ProgramFile, symbol: Callable[[str], str], ending: str = ""
) -> list[Kernel]:
    """`symbol` gives that of a function. The ending follows each name and each symbol."""
    layout = compiler.representation.field.layout
    kernels = []
    for name, operation in program.operations(layout).items():
        with program.blamed():
            if not is_identifier(name):
                raise BadInput(f"the name {quoted(name)} is no C identifier; rename that function")
            require_runnable_size(contract := Contract.standard(layout, operation))
        kernels.append(Kernel(name + ending, symbol(name) + ending, contract))
    return kernels


def _operation(kernel: Kernel) -> ProgramOperation:
    assert isinstance(kernel.contract.operation, ProgramOperation)
    return kernel.contract.operation


def _residents(kernel: Kernel) -> list[int]:
    return [each.resident for each in kernel.contract.operation.arguments]


def _has_only_elements(kernel: Kernel) -> bool:
    operation = kernel.contract.operation
    has_bytes = any(each.kind == "bytes" for each in operation.arguments)
    return not (has_bytes or operation.flag or operation.lengths)


def _as_a_whole(kernel: Kernel) -> Whole | None:
    function = _operation(kernel).function
    if function.size > _MOST_STEPS or not _has_only_elements(kernel):
        return None
    return whole(field_form(function, Style(kernel.contract.layout)))


def _with_residence(kernel: Kernel, residence: Residence | None) -> Kernel:
    own = _operation(kernel)
    operation = exported_operation(own.program, own.function.name, residence)
    require_runnable_size(contract := Contract.standard(kernel.contract.layout, operation))
    return replace(kernel, contract=contract)


def _in_lanes(kernels: Sequence[Kernel], wholes: Sequence[Whole], vectoriser: Vectoriser) -> Plan:
    pairs = list(zip(kernels, wholes, strict=True))
    courses = [of_function(vectoriser.planner(x.formula), x, _residents(k)) for k, x in pairs]
    counts = {kernel.name: each.loop.rounds for kernel, each in pairs if each.loop}
    rounds = ROUNDS if counts or wholes[1:] else 1
    placed = vectoriser.placed(partial(place_functions, courses=courses), rounds)
    return vectoriser.plan([_with_residence(x, placed.residence) for x in kernels], placed, counts)


def _not_in_lanes(name: str, vectoriser: Vectoriser) -> Plan:
    raise StaysScalar(
        f"{name} has a Resident, so it may have only sums and products in one field, choices by "
        "a Bit that is a parameter, and one loop"
    )


def _together(kernels: Sequence[Kernel]) -> Job:
    wholes = list(map(_as_a_whole, kernels))
    if unfit := [kernel.name for kernel, each in zip(kernels, wholes, strict=True) if not each]:
        return Job(kernels, partial(_not_in_lanes, unfit[0]))
    return Job(kernels, partial(_in_lanes, kernels, list(filter(None, wholes))))


def _is_worth_lanes(function: Whole | None) -> bool:
    products = function.formula.count(*PRODUCT_STEPS) if function else 0
    return products >= (1 if function and function.loop else _FEWEST_PRODUCTS)


def jobs_for(compiler: Compiler, kernels: Sequence[Kernel]) -> Iterator[Job]:
    """The functions with Residents are one job. So are those whose loops alone could use lanes."""
    if not compiler.simd:
        yield Job(kernels)
        return
    others = []
    for kernel in (each for each in kernels if not any(_residents(each))):
        if _is_worth_lanes(_as_a_whole(kernel)):
            yield _together([kernel])
        else:
            others.append(kernel)
    if others:
        yield Job(others)
    if sharing := [each for each in kernels if any(_residents(each))]:
        yield _together(sharing)
