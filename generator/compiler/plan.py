"""Which kernels a file has: those asked for, and whatever they call."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from emulate.errors import BadInput, quoted
from emulate.model.contract import Contract
from emulate.model.machines import machine_named
from emulate.model.manifest import Kernel, parse_kernel
from emulate.model.operations import OPERATIONS
from emulate.model.programs.meaning import ProgramOperation
from emulate.system.schema import require_known

from ..algebra import gcd
from ..algebra.contracts import Contracts
from ..algebra.evaluation import Evaluation
from ..algebra.long import has_room_to_interleave
from ..algebra.operations import STRAIGHT_LINE
from ..algebra.routine import Ref, Routine
from ..algebra.routines import (
    BY_DIVSTEPS,
    BY_INTERLEAVED_STRIPS,
    BY_STRIPS,
    COMPACT_ROUTINES,
    ROUTINES,
)
from ..arithmetic.calls.arithmetic import OPERATIONS as BY_SHARED_PRODUCTS
from ..arithmetic.calls.arithmetic import CallArithmetic, TwistingCalls
from ..arithmetic.calls.library import OPERATIONS as BY_PROGRAMS
from ..arithmetic.calls.library import from_its_program
from ..arithmetic.lanes.stages.arrays import ArrayBlock
from ..arithmetic.lanes.stages.placing import StageKernel
from ..arithmetic.rns.routine import Writer
from ..ir.program import Diversion
from ..profiles import Profile, load_profile
from ..schedules import AUTO
from ..spec.options import Options, is_identifier
from ..targets.representation import Representation
from ..tuning.choices import USUAL, Choices
from .ranges import around_the_standard, beyond, require_attainable

_CONTRACT_KEYS = ("arguments", "below", "in_place", "offset")
_ENTRY_KEYS = ("symbol", "operation", "weak", "optional", "targets", *_CONTRACT_KEYS)
# It ends the name of the helper that is like an exported kernel, but leaves wiping to its caller.
UNWIPED = "_unwiped"
# It ends the name of the routine that takes over if r is not a.
APART = "_apart"
# The values of the variable in which a file keeps what the CPU has said.
SCALAR, IN_LANES = 1, 2
Recipes = dict[str, Callable[..., None]]


@dataclass
class Plan:
    kernels: dict[str, Kernel] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    # By operation, the kernel that routines call for it.
    callees: dict[str, Kernel] = field(default_factory=dict)
    # Symbols that give way to a definition in the library.
    weak: set[str] = field(default_factory=set)
    # For a formula, the prefix of the field whose elements it shares.
    field_prefix: str = ""
    profile: Profile | None = None
    stages: dict[str, StageKernel | Writer | ArrayBlock] = field(default_factory=dict)
    # For a function that is entered only through another: what the manifest lists in its place.
    listed_as: dict[str, Kernel | None] = field(default_factory=dict)

    def callees_of(self, name: str) -> list[str]:
        calls = self.routines[name].calls if name in self.routines else ()
        return list(dict.fromkeys(self.callees[call.kernel].name for call in calls))

    @property
    def callers_of_stages(self) -> list[str]:
        """Also by way of other routines."""

        @cache
        def reaches_one(name: str) -> bool:
            return name in self.stages or any(map(reaches_one, self.callees_of(name)))

        return list(filter(reaches_one, self.routines))

    def is_called(self, kernel: Kernel) -> bool:
        return any(callee.name == kernel.name for callee in self.callees.values())

    def amend(self, name: str, **changes: Any) -> None:
        self.kernels[name] = kernel = replace(self.kernels[name], **changes)
        self.callees |= {key: kernel for key, each in self.callees.items() if each.name == name}

    def add(self, other: "Plan") -> None:
        """Any name that both have must stand for the same function."""
        self.kernels |= other.kernels
        self.routines |= other.routines
        self.callees |= other.callees
        self.stages |= other.stages
        self.listed_as |= other.listed_as


def unit_variable(options: Options) -> str:
    return f"{options.prefix}_unit"


def choose_by_unit(
    plan: Plan, options: Options, kernel: Kernel, needs: str, in_lanes: Routine
) -> None:
    """The kernel gets this routine, and its old one serves a CPU without the unit."""
    unit, symbol = unit_variable(options), f"{kernel.symbol}_scalar"
    twin = replace(kernel, name=f"{kernel.name}_scalar", helper=True)
    plan.kernels[twin.name] = replace(twin, symbol=symbol)
    plan.listed_as[twin.name] = replace(twin, when={unit: SCALAR})
    plan.routines[twin.name] = plan.routines[kernel.name]
    plan.kernels[kernel.name] = replace(kernel, needs=needs, when={unit: IN_LANES})
    plan.routines[kernel.name] = in_lanes
    in_lanes.diversions.insert(0, Diversion(symbol, variable=unit))


def profile_for(options: Options) -> Profile | None:
    if options.profile and (options.ops or options.operands_below or options.lang != "c"):
        raise BadInput("a profile sets its own kernels: drop --ops, --operands-below and --lang")
    machine = machine_named(options.target)
    return load_profile(options.profile).on(machine) if options.profile else None


def _requested(contracts: Contracts, options: Options) -> list[Kernel]:
    obstacle = contracts.obstacle
    for name in options.ops:
        if obstacle(name):
            raise BadInput(f"{name} does not apply: {obstacle(name)}")
    names = options.ops or contracts.usual
    return [Kernel(name, f"{options.prefix}_{name}", contracts[name]) for name in names]


def _from_entry(
    contracts: Contracts, prefix: str, name: str, entry: Mapping[str, Any]
) -> Kernel | None:
    if not is_identifier(name):
        raise BadInput("its name is not a C identifier")
    if name.endswith(UNWIPED):
        raise BadInput(f"its name cannot end in {UNWIPED}")
    require_known("key", entry, _ENTRY_KEYS)
    require_known("operation", [operation := entry.get("operation", name)], OPERATIONS)
    if obstacle := contracts.obstacle(operation):
        if entry.get("optional"):
            return None
        raise BadInput(f"{operation} does not apply: {obstacle}")
    symbol = str(entry.get("symbol", name)).replace("{prefix}", prefix)
    symbol = symbol.replace("{bits}", str(contracts.field.p.bit_length()))
    if not is_identifier(symbol):
        raise BadInput(f"the symbol {quoted(symbol)} is not a C identifier")
    terms = {key: entry[key] for key in _CONTRACT_KEYS if key in entry}
    document = {"symbol": symbol, "operation": operation, "contract": terms}
    kernel = parse_kernel(name, document, contracts.field.layout, helper=False)
    require_attainable(kernel.contract)
    return kernel


def _from_profile(contracts: Contracts, prefix: str, profile: Profile) -> Iterator[Kernel]:
    for name, entry in profile.kernels.items():
        try:
            if kernel := _from_entry(contracts, prefix, name, entry):
                yield kernel
        except BadInput as error:
            raise BadInput(f"profile {profile.name}, kernel {quoted(name)}: {error}") from None


def _can_stand_for(kernel: Kernel, standard: Contract) -> bool:
    contract = kernel.contract
    return (
        contract.operation is standard.operation
        and (contract.in_place or not standard.in_place)
        and not contract.clobbers
        and sorted(map(len, contract.parameters)) == [1] * len(standard.parameters)
        and all(contract.bound(a) >= standard.bound(a) for a in standard.inputs)
        and all(contract.bound(a) <= standard.bound(a) for a in standard.outputs)
    )


def unwiped(kernel: Kernel, prefix: str) -> Kernel:
    name = kernel.name + UNWIPED
    return replace(kernel, name=name, symbol=f"{prefix}_{name}", helper=True)


def _callee(
    contracts: Contracts, options: Options, plan: Plan, routine: Routine, name: str
) -> Kernel:
    # A helper's name spells its ranges, so routines can share it.
    if name in routine.helpers and name in plan.callees:
        return plan.callees[name]
    contract = routine.helpers.get(name) or contracts[name]
    for kernel in () if name in routine.helpers else plan.kernels.values():
        if kernel.symbol not in plan.weak and _can_stand_for(kernel, contract):
            return unwiped(kernel, options.prefix) if options.wipe and not kernel.helper else kernel
    helper = Kernel(name, f"{options.prefix}_{name}", contract, helper=True)
    while helper.name in plan.kernels:
        helper = replace(helper, name=helper.name + "_")
    return helper


def forward(plan: Plan, held: Representation, kernel: Kernel, twin: Kernel) -> None:
    """The exported kernel only calls its twin, and wipes."""
    plan.kernels[twin.name] = plan.callees[twin.name] = twin
    plan.routines[kernel.name] = routine = Routine(held.field, kernel.contract)
    routine.call(twin.name, *routine.parameters, keeps_flag=routine.returns_flag)


def _share_with_twins(plan: Plan, held: Representation, options: Options) -> None:
    """A straight kernel is quicker as a copy of its twin. Otherwise the code is there only once."""
    for kernel in [each for each in plan.kernels.values() if not each.helper]:
        twin, is_routine = unwiped(kernel, options.prefix), kernel.name in plan.routines
        if twin.name in plan.kernels and (is_routine or options.optimize == "size"):
            forward(plan, held, kernel, twin)
        elif machine_named(options.target).is_portable and not is_routine:
            # Only a function's caller can clear the stack that a compiler gave it.
            forward(plan, held, kernel, twin)


def _interleaves_strips(held: Representation, options: Options, contract: Contract) -> bool:
    """Whether a loop is the quickest way to this product, and no option asks for another."""
    is_free = options.optimize == "speed" and options.mul == options.redc == AUTO
    is_slow_to_fetch = 0 < held.unit.most_straight_words < held.field.words
    is_in_words = not held.field.is_plain and not held.lanes
    return is_free and is_slow_to_fetch and is_in_words and has_room_to_interleave(contract)


def _recipes(held: Representation, options: Options, contract: Contract) -> Recipes:
    """Later entries take the place of earlier ones."""
    name, field, recipes = contract.operation.name, held.field, dict(ROUTINES)
    # The shared subroutines keep only the standard ranges.
    arguments, standard = contract.operation.arguments, held.contracts[name]
    is_standard = all(contract.bound(each) == standard.bound(each) for each in arguments)
    is_small = options.optimize == "size"
    is_compact = field.is_long or (
        is_standard and (is_small or bool(held.lanes and name in held.lanes.by_calls))
    )
    recipes |= dict.fromkeys(BY_PROGRAMS, partial(from_its_program, held.contracts, is_compact))
    if is_compact:
        recipes |= COMPACT_ROUTINES
        recipes |= dict.fromkeys(BY_SHARED_PRODUCTS, partial(_by_calls, CallArithmetic))
    if field.nonresidue != -1 and (is_compact or not field.layout.saturated):
        recipes["fp2_mul"] = partial(_by_calls, TwistingCalls)
        recipes["fp2_sqr"] = COMPACT_ROUTINES["fp2_sqr"]
    takes_divsteps = name in BY_DIVSTEPS and held.unit.divstep
    if takes_divsteps and (field.is_long or (not is_small and gcd.is_cheaper(field))):
        recipes |= BY_DIVSTEPS
    if field.is_long:
        recipes |= {x: y for x, y in BY_STRIPS.items() if x != "redc" or not field.is_plain}
    if name in BY_INTERLEAVED_STRIPS and _interleaves_strips(held, options, contract):
        recipes |= BY_INTERLEAVED_STRIPS
    return recipes


def _by_calls(kind: type[CallArithmetic], routine: Routine, *parameters: Ref) -> None:
    arithmetic = kind(routine.contract, routine)
    STRAIGHT_LINE[routine.contract.operation.name](Evaluation(arithmetic, Choices()))


def _routine(held: Representation, options: Options, contract: Contract) -> Routine | None:
    """None for an operation that is to be straight-line code."""
    if contract.operation.shape or isinstance(contract.operation, ProgramOperation):
        return None
    routine, name = Routine(held.field, contract), contract.operation.name
    if not (recipe := _recipes(held, options, contract).get(name)):
        return None
    # A long product takes any words.
    takes_any_range = name == "mul_wide" or recipe in BY_INTERLEAVED_STRIPS.values()
    if not takes_any_range and beyond(contract, held.contracts[name]):
        around_the_standard(routine, held.contracts[name])
    else:
        recipe(routine, *routine.parameters)
    return routine if routine.calls else None


def _where_apart(plan: Plan, kernel: Kernel) -> Kernel:
    """It is tested and proved as a part of the kernel that jumps to it."""
    contract = replace(kernel.contract, in_place=False)
    other = Kernel(kernel.name + APART, kernel.symbol + APART, contract, helper=True)
    plan.kernels[other.name] = other
    plan.listed_as[other.name] = None
    jump = Diversion(other.symbol, contract.positions["a"], unlike=contract.positions["r"])
    plan.routines[kernel.name].diversions.append(jump)
    return other


def make_plan(
    held: Representation, options: Options, only: Sequence[tuple[Kernel, Routine]] = ()
) -> Plan:
    """`only` stands in for the kernels that the options ask for."""
    plan, contracts, prefix = Plan(profile=profile_for(options)), held.contracts, options.prefix
    if only:
        waiting = [kernel for kernel, _ in only]
        plan.routines = {kernel.name: routine for kernel, routine in only}
    elif plan.profile:
        waiting = list(_from_profile(contracts, prefix, plan.profile))
        plan.weak = {each.symbol for each in waiting if plan.profile.kernels[each.name].get("weak")}
    else:
        waiting = _requested(contracts, options)
    plan.kernels = {kernel.name: kernel for kernel in waiting}
    while waiting:
        kernel = waiting.pop(0)
        if routine := plan.routines.get(kernel.name) or _routine(held, options, kernel.contract):
            plan.routines[kernel.name] = routine
            has_one_each = len(kernel.contract.parameters) == len(routine.parameters)
            if routine.is_quicker_apart and has_one_each:
                waiting.append(_where_apart(plan, kernel))
            for name in dict.fromkeys(call.kernel for call in routine.calls):
                callee = plan.callees[name] = _callee(contracts, options, plan, routine, name)
                if callee.name not in plan.kernels:
                    plan.kernels[callee.name] = callee
                    waiting.append(callee)
                if name in routine.subroutines:
                    plan.routines[callee.name] = routine.subroutines[name]
    searched = [name for name in plan.kernels if name not in plan.routines]
    for name, _, answer in (pin.partition(":") for pin in options.pin):
        require_known("kernel to pin", [name], plan.kernels if answer == USUAL else searched)
    if options.wipe:
        _share_with_twins(plan, held, options)
    symbols = [kernel.symbol for kernel in plan.kernels.values()]
    if repeated := next((symbol for symbol in symbols if symbols.count(symbol) > 1), None):
        raise BadInput(f"two kernels have the symbol {repeated}; give another --prefix")
    return plan
