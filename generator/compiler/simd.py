"""Put routines in vector lanes, and keep them only if that is faster than the scalar ones."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from itertools import count
from math import prod

from emulate.errors import DoubtfulInput
from emulate.model.formulas import Formula
from emulate.model.manifest import Kernel
from emulate.model.programs.graph import Loop
from emulate.model.signatures import COUNT
from emulate.system.progress import Progress

from ..algebra.routine import Ref, Routine
from ..arithmetic.calls.in_lanes import LaneLoop
from ..arithmetic.calls.laps import Laps
from ..arithmetic.lanes.stages import courses, layouts
from ..arithmetic.lanes.stages.layouts import ROUNDS, Calls, Placed, place_alone
from ..arithmetic.lanes.stages.levels import LANE_STEPS, PRODUCT_STEPS
from ..arithmetic.lanes.stages.loops import split
from ..arithmetic.lanes.stages.placing import Call, StageKernel, Stages
from ..arithmetic.lanes.stages.planning import Planner
from ..arithmetic.rns.routine import Writer
from ..emit.render import Function
from ..form.straight import Straight, straight
from ..ir.program import Diversion
from ..targets.simd import SimdTarget
from ..tuning.choices import Infeasible
from .kernels import Compiler
from .long_products import has_long_products, has_products, is_narrow
from .pipeline import compile_long_products, compile_plan
from .plan import IN_LANES, SCALAR, Plan, make_plan, unit_variable

# Past these, the code would outgrow the caches, and its proof would take minutes.
_MOST_PRODUCTS, _MOST_COST = 300, 120_000
# The search seldom takes more than this off the scalar kernels' cycles.
_UNTUNED_SHARE = 0.75
Functions = dict[str, Function]


class StaysScalar(Exception):
    """Its arguments are the reason, and any scalar functions that are already compiled."""


class Vectoriser:
    def __init__(self, compiler: Compiler, unit: SimdTarget, progress: Progress | None) -> None:
        self.compiler, self.target, self.progress = replace(compiler, simd=None), unit, progress
        self.layout, self._numbers = compiler.representation.field.layout, count()
        self._with_unit = compiler
        self._stage_names: dict[object, str] = {}
        self._stages: dict[str, StageKernel] = {}
        # Why no loop has gone into lanes, as long as none has.
        self._obstacle = "it has no loop whose elements take only sums, products and choices"
        # By the effort that went into them, the helpers that are already compiled.
        self._helpers: dict[int, Functions] = defaultdict(dict)

    def _compiled(self, compiler: Compiler, plan: Plan, done: Functions | None = None) -> Functions:
        helpers = self._helpers[compiler.options.effort]
        functions = compile_plan(compiler, plan, self.progress, helpers | (done or {}))
        helpers |= {name: x for name, x in functions.items() if plan.kernels[name].helper}
        return functions

    def planner(self, source: Formula | Straight) -> Planner:
        formula = straight(source, self.layout) if isinstance(source, Formula) else source
        steps = {formula.graph.nodes[node].step for node in formula.order}
        if not steps.issubset(LANE_STEPS):
            raise StaysScalar("an inverse or a square root takes nearly all of its time")
        if formula.count(*PRODUCT_STEPS) > _MOST_PRODUCTS:
            raise StaysScalar(f"it has more than {_MOST_PRODUCTS} products")
        if self.layout.limbs < 2:
            raise StaysScalar("an element is a single word")
        if has_long_products(self._with_unit) and is_narrow(formula):
            raise StaysScalar("it has too few products at a time for such long elements")
        prices = layouts.prices(self.layout, self.target.unit, self.target.scalar_ratio)
        return Planner(
            formula, self.target.unit, prices, self.compiler.options.effort, self._numbers
        )

    def placed(self, place: Callable[[Stages], Placed], rounds: int) -> Placed:
        target = self.target
        found = layouts.cheapest(self.layout, target.unit, target.new_program, place, rounds)
        if found is None:
            raise StaysScalar("no layout in lanes fits it")
        return found

    def _call(self, routine: Routine, phase: str, call: Call, arguments: Sequence[Ref]) -> None:
        names = self._stage_names
        unused = f"{phase}_{sum(x.startswith(phase) for x in names.values())}"
        name = names.setdefault((call.stage, call.text, call.buffers, call.is_in_place), unused)
        if name not in self._stages:
            self._stages[name] = call.kernel(self.layout)
        routine.helpers[name] = self._stages[name].contract
        routine.call(name, *arguments)

    def _routine(self, kernel: Kernel, calls: Calls, count: Ref | None) -> Routine:
        """The count is that of a function's loop. A formula's own is its last parameter."""
        contract = kernel.contract
        routine = Routine(self.compiler.representation.field, contract)
        routine.frame_bytes = calls.frame_bytes
        bits = [contract.positions[each.name] for each in contract.inputs if each.is_condition]
        body = routine.repeated(routine.parameters[-1] if COUNT in contract.inputs else 1)
        for phase, own in calls.phases.items():
            routine.stage = phase
            laps = Laps(routine).running(count) if count else body
            with laps if own is calls.body else nullcontext():
                for call in own:
                    given = (Ref("parameter", bits[index]) for index in call.bits)
                    self._call(routine, phase, call, [*call.pointers, *given])
        return routine

    @staticmethod
    def _require_short(placed: Placed) -> None:
        for routine in placed.routines:
            calls = (call for own in routine.phases.values() for call in own)
            if sum({(x.stage, x.text, x.buffers): x.cost for x in calls}.values()) > _MOST_COST:
                raise StaysScalar("its code in lanes would be too long")

    def plan(
        self, kernels: Sequence[Kernel], placed: Placed, counts: Mapping[str, Ref] = {}
    ) -> Plan:
        """`counts` has that of each function with a loop, by its kernel's name."""
        self._require_short(placed)
        pairs = zip(kernels, placed.routines, strict=True)
        only = [(x, self._routine(x, own, counts.get(x.name))) for x, own in pairs]
        return self.with_stages(
            make_plan(self.compiler.representation, self.compiler.options, only)
        )

    def loop(self, loop: Loop, laps: int | None) -> LaneLoop | None:
        """A loop that lanes cannot take stays as it is."""
        if found := split(loop, laps):
            try:
                course = courses.repeating(self.planner(found.formula))
                placed = self.placed(partial(place_alone, course=course), laps or ROUNDS)
                self._require_short(placed)
                return LaneLoop(found, placed.routines[0], self._call)
            except StaysScalar as reason:
                self._obstacle = reason.args[0]
        return None

    def with_stages(self, plan: Plan, writers: Mapping[str, Writer] = {}) -> Plan:
        """Mark the stages in it, and the routines that call them."""
        stages: Mapping[str, StageKernel | Writer] = {**self._stages, **writers}
        plan.stages = {name: each for name, each in stages.items() if name in plan.kernels}
        if not plan.stages:
            raise StaysScalar(self._obstacle)
        machine = self.target.machine
        needs = "" if machine == self.compiler.target.machine else machine.name
        for name in (*plan.stages, *plan.callers_of_stages):
            plan.amend(name, needs=needs)
        return plan

    def _divert(self, plan: Plan, name: str) -> None:
        """The scalar twin serves a processor without the unit, and copies for a count of 0."""
        kernel, routine = plan.kernels[name], plan.routines[name]
        twin, unit = f"{kernel.symbol}_scalar", unit_variable(self.compiler.options)
        if self.target.is_optional:
            routine.diversions.append(Diversion(twin, variable=unit))
            plan.kernels[name] = replace(kernel, when={unit: IN_LANES})
        position = kernel.contract.positions.get(COUNT.name)
        if position and position < len(self.target.machine.convention.arguments):
            routine.diversions.append(Diversion(twin, position))

    def _with_twins(self, plan: Plan, scalar: Plan, public: Sequence[str]) -> None:
        """Add what the diversions lead to. With no choice of unit, that is only the copies."""
        for name in (each for each in public if plan.routines[each].diversions):
            kernel, routine, twin = scalar.kernels[name], scalar.routines[name], f"{name}_scalar"
            plan.kernels[twin] = replace(
                kernel, name=twin, symbol=f"{kernel.symbol}_scalar", helper=True
            )
            plan.routines[twin], plan.listed_as[twin] = routine, None
            if self.target.is_optional:
                when = dict.fromkeys(plan.kernels[name].when, SCALAR)
                plan.listed_as[twin] = replace(kernel, name=twin, helper=True, when=when)
                plan.routines |= {x: y for x, y in scalar.routines.items() if x not in public}
                plan.callees |= scalar.callees
            else:
                routine.steps = [step for step in routine.steps if not step.loops]
                routine.constants, plan.callees["copy"] = {}, scalar.callees["copy"]
        plan.kernels |= {each.name: each for each in plan.callees.values()}

    def _is_far_ahead(self, cycles: int, scalar: Plan, names: Sequence[str]) -> bool:
        """If so, the scalar code need not be tuned."""
        untuned = replace(self.compiler, options=replace(self.compiler.options, effort=0))
        return cycles <= _UNTUNED_SHARE * _cycles(scalar, self._compiled(untuned, scalar), names)

    def _choose(self, scalar: Plan, plan: Plan) -> tuple[Plan, Functions]:
        compiler = self.compiler
        public = [name for name, kernel in plan.kernels.items() if not kernel.helper]
        callers = plan.callers_of_stages
        for name in (each for each in callers if each in public):
            self._divert(plan, name)
        others = {x: y for x, y in plan.kernels.items() if x not in (*callers, *plan.stages)}
        on_words = self._compiled(compiler, replace(plan, kernels=others))
        in_lanes = replace(compiler, target=self.target, simd=self.target)
        try:
            functions = self._compiled(in_lanes, plan, on_words)
        except Infeasible:
            raise StaysScalar("no layout in lanes fits it") from None
        ours, tuned = _cycles(plan, functions, public), None
        if self.target.is_optional or not self._is_far_ahead(ours, scalar, public):
            tuned = self._compiled(compiler, scalar)
            if ours >= (theirs := _cycles(scalar, tuned, public)):
                reason = f"in lanes it would take {ours} modelled cycles, against {theirs}"
                raise StaysScalar(reason, tuned)
        self._with_twins(plan, scalar, public)
        return plan, self._compiled(compiler, plan, {**(tuned or {}), **functions})

    def _with_long_products(self, scalar: Plan) -> tuple[Plan, Functions]:
        helpers = self._helpers[self.compiler.options.effort]
        plan, functions = compile_long_products(self._with_unit, scalar, self.progress, helpers)
        helpers |= {name: x for name, x in functions.items() if plan.kernels[name].helper}
        return plan, functions

    def better(self, scalar: Plan, make: Callable[["Vectoriser"], Plan]) -> tuple[Plan, Functions]:
        """`make` gives the plan in lanes."""
        try:
            return self._choose(scalar, make(self))
        except StaysScalar as reason:
            if has_long_products(self._with_unit) and has_products(scalar):
                return self._with_long_products(scalar)
            message = f"{self.compiler.options.prefix} stays scalar: {reason.args[0]}"
            if self.compiler.options.simd:
                warnings.warn(message, DoubtfulInput, stacklevel=2)
            return scalar, self._compiled(self.compiler, scalar, *reason.args[1:])


def _cycles(plan: Plan, functions: Mapping[str, Function], names: Sequence[str]) -> int:
    """Modelled. A loop whose count is not known takes a few rounds."""

    @cache
    def with_callees(name: str) -> int:
        calls = plan.routines[name].calls if name in plan.routines else ()
        return functions[name].typical_cycles + sum(
            prod(each.laps or ROUNDS for each in call.loops)
            * with_callees(plan.callees[call.kernel].name)
            for call in calls
        )

    return sum(map(with_callees, names))
