"""Take arrays a block at a time in vector lanes, behind the check of the CPU."""

from copy import copy

from emulate.model.contract import Contract
from emulate.model.manifest import Kernel

from ..algebra.batches import side_by_side
from ..algebra.routine import Routine
from ..arithmetic.lanes.stages.arrays import OPERATIONS, ArrayBlock
from .kernels import Compiler
from .plan import APART, Plan, choose_by_unit

# One word gains nothing from lanes. Longer elements are quicker one at a time, across the lanes.
_WORDS = range(2, 16)
_INVERSES = ("batch_inv", "vec_inv")


def kernels_for_lanes(compiler: Compiler, plan: Plan) -> list[Kernel]:
    """Unasked, batch_inv alone brings no lanes into a file."""
    held = compiler.representation
    if not (compiler.simd and compiler.simd.is_optional and held.field.words in _WORDS):
        return []
    public = (each for each in plan.kernels.values() if not each.helper)
    arrays = (x for x in public if x.contract.operation.name in (*OPERATIONS, *_INVERSES))
    found = [x for x in arrays if x.contract == held.contracts[x.contract.operation.name]]
    is_asked = any(each.contract.operation.name != "batch_inv" for each in found)
    return found if is_asked or compiler.options.simd else []


def _by_blocks(routine: Routine, entries: int, block: str, rest: str) -> None:
    *buffers, n = routine.parameters
    arguments = routine.contract.operation.arguments
    arrays = [buffer for buffer, each in zip(buffers, arguments, strict=False) if each.length]
    is_a_sum = not arguments[0].length
    routine.stage = f"whole blocks of {entries}, and then the rest"
    if is_a_sum:
        r = buffers[0]
        total = routine.temporary()
        buffers[0] = routine.temporary()
        routine.call("copy", total, routine.constant("zero", 0))
    updated = [x for x, each in zip(buffers, arguments, strict=False) if each.read and each.written]
    left = routine.cursor(n, "and", entries - 1)
    with routine.repeated(routine.change(n, "lsr", entries.bit_length() - 1)):
        routine.call(block, *updated, *buffers)
        if is_a_sum:
            routine.call("add", total, total, buffers[0])
        routine.advance(entries * routine.element_bytes, *arrays)
    routine.call(rest, *buffers, left)
    if is_a_sum:
        routine.call("add", r, total, buffers[0])


class LanesForArrays:
    def __init__(self, compiler: Compiler, plan: Plan) -> None:
        assert compiler.simd
        self._compiler, self._plan = compiler, plan
        self._field = compiler.representation.field
        self._unit, self._needs = compiler.simd.unit, compiler.simd.machine.name

    def _helper(self, name: str, contract: Contract, needs: str = "") -> Kernel:
        symbol = f"{self._compiler.options.prefix}_{name}"
        self._plan.kernels[name] = Kernel(name, symbol, contract, helper=True, needs=needs)
        return self._plan.kernels[name]

    def _block(self, writer: ArrayBlock) -> str:
        name = f"stage_{writer.operation}"
        contract = writer.contract(self._field.layout, self._unit)
        self._plan.callees[name] = self._helper(name, contract, self._needs)
        self._plan.stages[name] = writer
        return name

    def _on_words(self, kernel: Kernel) -> str:
        name = f"{kernel.name}_on_words"
        self._plan.callees[name] = self._helper(name, kernel.contract)
        self._plan.routines[name] = self._plan.routines[kernel.name]
        return name

    def _in_lanes(self, kernel: Kernel) -> Routine:
        plan, routine = self._plan, Routine(self._field, kernel.contract)
        name = kernel.contract.operation.name
        if name not in _INVERSES:
            writer = ArrayBlock(name)
            _by_blocks(
                routine, writer.entries(self._unit), self._block(writer), self._on_words(kernel)
            )
        elif not kernel.contract.in_place:
            products = self._block(ArrayBlock("vec_mul"))
            side_by_side(routine, self._unit.lanes, products, self._on_words(kernel))
        else:  # only the routine that it jumps to changes
            apart = plan.kernels[kernel.name + APART]
            other = self._helper(f"{apart.name}_lanes", apart.contract, self._needs)
            plan.routines[other.name], plan.listed_as[other.name] = self._in_lanes(apart), None
            routine = copy(plan.routines[kernel.name])
            routine.diversions = [each._replace(symbol=other.symbol) for each in routine.diversions]
        return routine

    def take(self, kernel: Kernel) -> None:
        routine = self._in_lanes(kernel)
        choose_by_unit(self._plan, self._compiler.options, kernel, self._needs, routine)
