"""Compile one function: search for the best form of a kernel, or lower a routine."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from statistics import geometric_mean
from typing import Any

from emulate.errors import BadInput
from emulate.isa.cores import CORES
from emulate.model.manifest import Kernel, Remains
from emulate.model.programs.meaning import ProgramOperation
from emulate.system.parallel import parallel_map

from ..arithmetic.calls.program import RoutineCode
from ..arithmetic.lanes.stages.arrays import ArrayBlock
from ..arithmetic.lanes.stages.placing import StageKernel
from ..arithmetic.lanes.stages.single import single_stages
from ..arithmetic.lanes.stages.stage import StageCode
from ..arithmetic.lanes.units.repacking import RepackingUnit
from ..arithmetic.lanes.units.scalars import Scalars
from ..arithmetic.lanes.vectors import Overflow
from ..arithmetic.parameters import receive
from ..arithmetic.rns.leaving import Leaving
from ..arithmetic.rns.routine import Writer
from ..emit.render import Function
from ..form.bounds import PRODUCTS
from ..form.tower_products import PRICED, Prices
from ..ir.printer import as_text
from ..ir.program import Program
from ..schedules.strips import PARKED_WORDS
from ..spec.options import Options
from ..targets.forms import AS_BUILT, ORDER
from ..targets.listing import Listing
from ..targets.lowering import lower
from ..targets.registry import simd_is_optional, simd_target_for, target_for
from ..targets.representation import Representation
from ..targets.simd import SimdTarget
from ..targets.syntax import register_map
from ..targets.target import LOOKAHEAD, Target
from ..tuning.choices import METHOD_QUESTIONS, USUAL, Answers, Choices, Infeasible, Pinned
from ..tuning.search import Candidate, tune
from .plan import UNWIPED, Plan, profile_for

# At effort 1, the instructions that the search may build: most for what programs spend time in.
_BUDGETS = {"mul": 170_000, "sqr": 60_000, "fp2_mul": 120_000, "fp2_sqr": 80_000}
_BUDGETS |= {"fp2_sum_of_products": 120_000}
_BUDGETS |= dict.fromkeys(("mul_wide", "sqr_wide", "redc", "sum_of_products"), 30_000)
_BUDGETS |= dict.fromkeys(("fp2_mul_re", "fp2_mul_im", "fp2_sqr_re", "fp2_sqr_im"), 30_000)
_BUDGETS |= dict.fromkeys(
    ("add", "sub", "fp2_add", "fp2_sub", "add_sub", "fp2_add_sub", "from_mont"), 8_000
)
_OTHER_BUDGET = 3_000
_BLOCK_BUDGET = 30_000
TIMED_OPERATIONS = tuple(_BUDGETS)
# An instruction that is scheduled, or priced out of order, costs the search this many others.
_PIPELINE_WORK = 4
# The answers that need the fewest registers, for when the defaults give no kernel.
_FRUGAL = {PARKED_WORDS: 0, ORDER: AS_BUILT}


def _names_of(kernel: Kernel) -> set[str]:
    """A pin holds for a kernel and for its twin alike."""
    name = kernel.name.removesuffix(UNWIPED)
    return {name, name + UNWIPED}


@dataclass(frozen=True)
class Compiler:
    target: Target
    representation: Representation
    options: Options
    # With --simd, the same target with its vector unit.
    simd: SimdTarget | None = None

    def budget(self, kernel: Kernel) -> int:
        effort = self.options.effort if self.target.searches else 0
        name = kernel.contract.operation.name
        return effort * (_BLOCK_BUDGET if name == "formula" else _BUDGETS.get(name, _OTHER_BUDGET))

    def pins(self, kernel: Kernel) -> dict[str, str]:
        parts = (re.split("[:=]", pin) for pin in self.options.pin)
        return {choice: answer for name, choice, answer in parts if name in _names_of(kernel)}

    def _new_program(self) -> Program:
        """Only code that keeps whole vectors in its frames is worth aligning them for."""
        program = self.target.new_program()
        if isinstance(self.target, SimdTarget) or self.representation.field.layout.lanes > 1:
            program.frame_alignment = self.target.frame_alignment
        return program

    def _table(self, kernel: Kernel) -> str:
        return f"{self.options.prefix}_{kernel.name}_table"

    def candidate(
        self, kernel: Kernel, choose: Choices, stage: StageKernel | None = None
    ) -> tuple[tuple[int, ...], int, Listing]:
        """Its cost, the work that it took, and the kernel."""
        target, program = self.target, self._new_program()
        program.wipes = self.options.wipe and not kernel.helper
        if stage and self.simd:
            receive(program, kernel.contract)
            StageCode(stage.stage, self.simd.unit, program, choose).write()
        else:
            self.representation.build(program, kernel.contract, choose)
        listing = lower(target, program, choose, self._table(kernel))
        calls, length = target.calls_priced(program), len(listing.instructions)
        cycles = CORES[target.cpu].cycles([*listing.usages] * calls)
        if fetch_rate := target.instructions_per_fetch_cycle(program):
            charged = (
                cycles[0] + calls * length // fetch_rate + target.charge_for_other_cores(listing)
            )
            cycles = (charged, cycles[0]) if program.uses_lanes else (charged,)
        cost = (length, *cycles) if self.options.optimize == "size" else (*cycles, length)
        return cost, length * (_PIPELINE_WORK if fetch_rate else 1), listing

    def best(self, kernel: Kernel) -> Candidate[Listing]:
        """By the model, unless the kernel is pinned."""
        build, starts = partial(self.candidate, kernel), self.representation.starts(kernel.contract)
        try:
            if any(f"{name}:{USUAL}" in self.options.pin for name in _names_of(kernel)):
                return tune(build, (), _FRUGAL, 0)
            if pins := self.pins(kernel):
                cost, _, listing = build(pinned := Pinned(pins))
                pinned.require_all_used()
                return Candidate(cost, pinned, listing)
            best = tune(build, starts, _FRUGAL, self.budget(kernel))
            if self.target.clear_gain == 1 or best.result.program.uses_lanes:
                return best
            usual = tune(build, (), {}, 0)
            return best if best.cost[0] < self.target.clear_gain * usual.cost[0] else usual
        except Overflow as overflow:
            raise BadInput(f"this radix does not work for {kernel.name}: {overflow}") from None
        except Infeasible:
            problem = "needs too large a stack frame with these options"
            raise BadInput(f"{kernel.name} {problem}") from None

    def usual_cycles(self, name: str) -> int:
        """Modelled, for the kernel that no search has touched."""
        untuned = replace(self, options=replace(self.options, effort=0))
        best = untuned.best(Kernel(name, name, self.representation.contracts[name]))
        return CORES[self.target.cpu].cycles(best.result.usages)[0]

    def step_prices(self) -> Prices:
        """There are none if some of those kernels are routines."""
        field = self.representation.field
        if field.is_long or not field.layout.saturated:
            return ()
        return tuple((name, self.usual_cycles(name)) for name in PRICED)

    def _best_answers(self, name: str) -> Answers:
        return self.best(Kernel(name, name, self.representation.contracts[name])).choices.taken

    def tune_products(self) -> None:
        """A block is too long to search, so its products take what suits them as kernels."""
        if self.options.effort and not (self.representation.tuned or self.representation.lanes):
            answers = parallel_map(self._best_answers, PRODUCTS)
            self.representation.tuned = dict(zip(PRODUCTS, answers, strict=True))

    def best_stage(self, kernel: Kernel, stage: StageKernel) -> Candidate[Listing]:
        """A stage is long, so only the unit's few variants are tried."""
        assert self.simd
        candidates: list[Candidate[Listing]] = []
        for variant in self.simd.unit.variants[: None if self.options.effort else 1]:
            with suppress(Overflow):
                choices = Choices({**stage.answers, **variant})
                cost, _, listing = self.candidate(kernel, choices, stage)
                candidates.append(Candidate(cost, choices, listing))
        if not candidates:
            raise Overflow("a stage does not fit in its lanes")
        return min(candidates, key=lambda each: each.cost)

    def _as_written(self, kernel: Kernel, writer: Writer | ArrayBlock) -> Function:
        assert self.simd and issubclass(self.simd.unit, RepackingUnit)
        program = self._new_program()
        # The writers put their ops in an order that suits cores with one multiplier or two.
        choices = Choices({} if isinstance(writer, ArrayBlock) else {LOOKAHEAD: 0})
        receive(program, kernel.contract)
        if isinstance(writer, Leaving):
            writer.write(self.representation.on_words(program, kernel.contract, choices))
        else:
            writer.write(self.simd.unit, program, kernel.contract)
        listing = lower(self.target, program, choices, self._table(kernel))
        method = "simd" if isinstance(writer, ArrayBlock) else "residues"
        return self.printed(kernel, listing, choices)._replace(method=method, choices={})

    def printed(self, kernel: Kernel, listing: Listing, choices: Choices) -> Function:
        program = listing.program
        listing = self.target.finish(listing, for_size=self.options.optimize == "size")
        named = [choices.taken[q] for q in METHOD_QUESTIONS if q in choices.taken]
        method = " / ".join(named) or ("calls" if program.makes_calls else "direct")
        if program.uses_lanes and self.representation.lanes:
            method = f"{self.representation.lanes.label} {method}"
        elif isinstance(self.target, SimdTarget):
            is_shared = any(op.name.startswith(Scalars.prefix) for op in program.ops)
            method = "simd calls" if program.makes_calls else "hybrid" if is_shared else "simd"
        changed = {q: answer for q, answer in choices.changed.items() if q not in METHOD_QUESTIONS}
        return Function(
            list(self.target.syntax.lines(listing.instructions)),
            list(register_map(listing, self.target.machine.convention.arguments)),
            {self._table(kernel): bytes(program.table)} if program.table else {},
            method,
            changed,
            as_text(program, kernel.symbol) if self.options.dump_ir else "",
            CORES[self.target.cpu].cycles(listing.usages)[0],
            listing.leaves,
            program.callees_leave.stack_bytes if program.wipes else 0,
            cuts=listing.cuts,
            typical_cycles=self._typical_cycles(listing),
        )

    def _typical_cycles(self, listing: Listing) -> int:
        """With no core named, lanes have to pay on the cores of either maker."""
        others = () if self.options.cpu else self.target.also_judged_on
        cycles = (CORES[each].cycles(listing.usages)[0] for each in (self.target.cpu, *others))
        return round(geometric_mean(max(1, each) for each in cycles))

    def routine(self, plan: Plan, kernel: Kernel, done: Mapping[str, Function]) -> Function:
        """Its callees must be done."""
        routine, program = plan.routines[kernel.name], self._new_program()
        # Arguments on the stack would be out of reach, and a field's own routines gain too little.
        fits = len(kernel.contract.parameters) <= program.argument_registers
        is_outermost = isinstance(kernel.contract.operation, ProgramOperation) and not kernel.helper
        is_outermost |= bool(kernel.when)
        program.aligns_frame = bool(program.frame_alignment) and fits and is_outermost
        RoutineCode(program, routine, plan.callees, self.options.prefix).write()
        callees = [done[name] for name in plan.callees_of(kernel.name)]
        program.wipes = self.options.wipe and not plan.is_called(kernel)
        program.callees_leave = Remains(
            tuple({name for each in callees for name in each.leaves.registers}),
            max(each.leaves.stack_bytes for each in callees),
        )
        listing = lower(self.target, program, Choices(), self._table(kernel))
        # It clears the vectors that they use.
        needs = next((each.needs for each in callees if each.needs and self.options.wipe), "")
        return self.printed(kernel, listing, Choices())._replace(needs=needs)

    def straight(self, plan: Plan, kernels: Sequence[Kernel]) -> list[Function]:
        """A kernel, and any twin, which takes the same choices."""
        first, *twins = kernels
        if stage := plan.stages.get(first.name):
            if not isinstance(stage, StageKernel):
                return [self._as_written(first, stage)]
            best = self.best_stage(first, stage)
            return [self.printed(first, best.result, best.choices)]
        best = self.best(first)
        found = [self.printed(first, best.result, best.choices)]
        for twin in twins:
            choices = Choices(best.choices.taken)
            found.append(self.printed(twin, self.candidate(twin, choices)[2], choices))
        return [
            min([usual, *self._in_lanes(kernel)], key=lambda each: each.cycles)
            for kernel, usual in zip(kernels, found, strict=True)
        ]

    def _in_lanes(self, kernel: Kernel) -> Iterator[Function]:
        """With --simd, a product in Fp2 may use a vector unit that every processor has."""
        if (unit := self.simd) and not unit.is_optional and not self.pins(kernel):
            compiler = replace(self, target=unit)
            needs = "" if unit.machine == self.target.machine else unit.machine.name
            for stage in single_stages(
                kernel.contract, unit.unit, unit.new_program, unit.scalar_ratio
            ):
                best = compiler.best_stage(kernel, stage)
                yield compiler.printed(kernel, best.result, best.choices)._replace(needs=needs)


def compiler_for(p: int, options: Options, may_choose_lanes: bool = False) -> Compiler:
    """If it may choose, it has lanes unasked wherever the code can ask the CPU for them."""
    target = target_for(options)
    held = target.representation(p, options, profile_for(options))
    is_default = may_choose_lanes and options.simd is None and options.optimize == "speed"
    has_lanes = options.simd or (is_default and simd_is_optional(options.target))
    return Compiler(target, held, options, simd_target_for(target) if has_lanes else None)


def default_cycles(p: int, target: str, operation: str, **options: Any) -> int:
    return compiler_for(p, Options(target, "f", **options)).usual_cycles(operation)
