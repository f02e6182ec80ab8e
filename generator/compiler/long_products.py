"""Put each product of long elements across vector lanes, behind the check of the CPU.

Elements stay in words. Every routine that multiplies gets a copy that calls the products in lanes,
and the routine as it was serves a CPU without them.
"""

from copy import copy
from dataclasses import replace
from functools import cache

from emulate.model.contract import Contract
from emulate.model.manifest import Kernel

from ..algebra.routine import Invocation, Routine
from ..arithmetic.lanes.elements.from_words import OPERATIONS, FromWords
from ..arithmetic.lanes.units.repacking import RepackingUnit
from ..form.straight import Straight
from ..ir.program import Program
from ..schedules.lane_reductions import parallel
from ..targets.representation import InLanes
from ..tuning.choices import Choices
from .kernels import Compiler
from .plan import UNWIPED, Plan, choose_by_unit, forward, unwiped

# With fewer words the carries take as long as lanes save. With more, the proof takes minutes.
WORDS = range(16, 65)
# With so many products at a time, a lane for each is quicker.
_WIDE = 5
_PRODUCT_STEPS = ("mul", "sqr")
_MARK = "_lanes"


def has_long_products(compiler: Compiler) -> bool:
    field = compiler.representation.field
    can_repack = compiler.simd is not None and issubclass(compiler.simd.unit, RepackingUnit)
    return can_repack and field.words in WORDS and not field.is_plain


def _is_product(contract: Contract) -> bool:
    return contract.operation.name in OPERATIONS


def has_products(plan: Plan) -> bool:
    return any(_is_product(kernel.contract) for kernel in plan.kernels.values())


def is_narrow(formula: Straight) -> bool:
    """Whether its products are quicker one after another than side by side, each in a lane."""
    depths: dict[int, int] = {}
    for index in formula.order:
        node = formula.graph.nodes[index]
        before = max((depths.get(each, 0) for each in node.operands), default=0)
        depths[index] = before + (node.step in _PRODUCT_STEPS)
    return not formula.in_fp2 and formula.count(*_PRODUCT_STEPS) < _WIDE * max(depths.values())


def for_lanes(compiler: Compiler) -> Compiler:
    assert compiler.simd
    kind = compiler.simd.unit

    def arithmetic(program: Program, contract: Contract, choose: Choices) -> FromWords:
        assert issubclass(kind, RepackingUnit)
        unit = kind(program, max(kind.radixes), 1, kind.lanes)
        # A serial reduction would wait for each of so many limbs in turn.
        return FromWords(contract, unit, choose, {"parallel": parallel})

    held = replace(compiler.representation, lanes=InLanes("vector", _is_product, arithmetic, []))
    return replace(compiler, target=compiler.simd, representation=held)


class _Copier:
    def __init__(self, compiler: Compiler, scalar: Plan) -> None:
        assert compiler.simd
        self._compiler = compiler
        self._needs = compiler.simd.machine.name
        self.plan = replace(scalar, kernels={}, routines={}, callees={}, listed_as={})
        self.plan.add(scalar)
        self.multiplies = cache(self._multiplies)

    def _multiplies(self, name: str) -> bool:
        is_product = _is_product(self.plan.kernels[name].contract)
        return is_product or any(map(self.multiplies, self.plan.callees_of(name)))

    def keep_only_a_call(self, kernel: Kernel) -> None:
        """What asks the CPU is a routine that no other calls."""
        plan = self.plan
        if not _is_product(kernel.contract) and not plan.is_called(kernel):
            return
        twin = unwiped(kernel, self._compiler.options.prefix)
        if twin.name not in plan.kernels and kernel.name in plan.routines:
            plan.routines[twin.name] = plan.routines[kernel.name]
        plan.callees |= {key: twin for key, x in plan.callees.items() if x.name == kernel.name}
        forward(plan, self._compiler.representation, kernel, twin)

    def _callee(self, key: str) -> str:
        plan, kernel = self.plan, self.plan.callees[key]
        if not self.multiplies(kernel.name):
            return key
        name = kernel.name.removesuffix(UNWIPED) + _MARK
        if name not in plan.kernels:
            symbol = f"{self._compiler.options.prefix}_{name}"
            own = replace(kernel, name=name, symbol=symbol, needs=self._needs)
            plan.kernels[name] = plan.callees[name] = own
            if not _is_product(kernel.contract):
                plan.routines[name] = self._copy_of(plan.routines[kernel.name])
        return name

    def _copy_of(self, routine: Routine) -> Routine:
        other = copy(routine)
        other.steps = [
            replace(step, kernel=self._callee(step.kernel))
            if isinstance(step, Invocation)
            else step
            for step in routine.steps
        ]
        other.diversions = [
            x._replace(symbol=self._jumped_to(x.symbol)) for x in routine.diversions
        ]
        return other

    def _jumped_to(self, symbol: str) -> str:
        plan = self.plan
        [kernel] = (each for each in plan.kernels.values() if each.symbol == symbol)
        name = kernel.name + _MARK
        plan.kernels[name] = replace(kernel, name=name, symbol=symbol + _MARK, needs=self._needs)
        plan.routines[name] = self._copy_of(plan.routines[kernel.name])
        plan.listed_as[name] = None
        return symbol + _MARK

    def divert(self, kernel: Kernel) -> None:
        routine = self._copy_of(self.plan.routines[kernel.name])
        choose_by_unit(self.plan, self._compiler.options, kernel, self._needs, routine)


def with_long_products(compiler: Compiler, scalar: Plan) -> Plan:
    """A kernel that needs the vector unit is for the compiler that `for_lanes` gives."""
    copier = _Copier(compiler, scalar)
    public = [x for x in scalar.kernels.values() if not x.helper and copier.multiplies(x.name)]
    for kernel in public:
        copier.keep_only_a_call(kernel)
    for kernel in public:
        copier.divert(kernel)
    return copier.plan
