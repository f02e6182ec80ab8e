"""The functions of a program as routines on elements in residues, where that promises to pay."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from emulate.errors import BadInput
from emulate.model.contract import Contract
from emulate.model.formulas.meaning import FormulaOperation
from emulate.model.manifest import Kernel
from emulate.model.programs.graph import Function
from emulate.model.programs.meaning import ProgramOperation, exported_operation, inner_operation
from emulate.model.programs.types import Stream, width_of

from ..algebra.routine import Routine
from ..arithmetic.calls.places import Setting
from ..arithmetic.lanes.stages.layouts import ROUNDS
from ..arithmetic.lanes.units.repacking import RepackingUnit
from ..arithmetic.rns.bases import PRIME_BITS, bases_for
from ..arithmetic.rns.kernels import Stage
from ..arithmetic.rns.levels import Levels
from ..arithmetic.rns.placing import place_in_residues
from ..arithmetic.rns.prices import reduction_price
from ..arithmetic.rns.routine import RnsRoutine
from ..arithmetic.rns.storing import ENTER, LEAVE, stored_form
from ..form.rewriting import Style, field_form
from ..form.tower_calls import has_many_products, widest_inlined
from .kernels import Compiler
from .plan import Plan, make_plan
from .routines import Routines, line_comment
from .simd import StaysScalar, Vectoriser

_MARK = "_rns"
# A product of n words and its additions are priced as n (n + 2) turns of the vector multiplier. By
# these prices, residues break even at about twice the price on words, and at 0.6 of it if limbs in
# lanes can take a loop. They are compiled below these shares.
_WORTH_IT, _BESIDE_LIMBS = 1.2, 0.5
# In turns of the multiplier, each of which takes about ten bytes.
_LONGEST_CODE = 60_000
_KARATSUBA = 1.6


def has_residues(compiler: Compiler) -> bool:
    has_unit = compiler.simd is not None and issubclass(compiler.simd.unit, RepackingUnit)
    return has_unit and compiler.representation.field.p.bit_length() in PRIME_BITS


def _laps(function: Function, loop: int) -> int:
    count = function.nodes[function.nodes[loop].operands[0]]
    return count.detail if count.step == "constant" else ROUNDS


def _products_on_words(function: Function) -> float:
    """Each stands for a product in Fp or for its reduction."""
    totals: dict[Function, float] = {}
    for each in function.family:
        totals[each] = 0
        for index in each.order:
            step, operands, detail = each.nodes[index]
            width = width_of(each.types[index])
            if step in ("mul", "sqr") and all(each.nodes[x].step != "constant" for x in operands):
                totals[each] += width**_KARATSUBA * (1 if step == "mul" else 0.7) + width
            elif step == "call":
                totals[each] += totals[detail]
            elif step == "loop":
                totals[each] += _laps(each, index) * totals[detail.body]
    return totals[function]


def _takes_elements(function: Function) -> bool:
    return any(width_of(function.types[x]) for x in (*function.parameters, *function.results))


def _makes_an_array(function: Function) -> bool:
    loops = (
        node.detail for each in function.family for node, _ in each.inner() if node.step == "loop"
    )
    has_one = any(len(loop.body.results) > loop.carried for loop in loops)
    return has_one or any(isinstance(function.types[x], Stream) for x in function.results)


class Residues:
    def __init__(self, compiler: Compiler, routines: Routines) -> None:
        self._compiler = compiler
        self._scalar = routines
        self._field = compiler.representation.field
        self._bases = bases_for(self._field.p)
        exported = [each.function for each in routines.operations.values()]
        self._products: dict[str, ProgramOperation] = {}
        self._inlining = Style(self._field.layout, routines.names, keeps_towers=True)
        self._style = replace(self._inlining, widest_inlined=widest_inlined(exported))
        if has_many_products(exported):
            self._style = replace(self._style, products=self._products)
        self._levels: dict[Function, Levels] = {}
        self._prices: dict[Levels, float] = {}
        self._made: dict[str, RnsRoutine] = {}
        self._within: dict[str, str] = {}

    def _levels_of(self, function: Function) -> Levels:
        if function not in self._levels:
            is_a_product = any(function is x.function for x in self._products.values())
            form = field_form(function, self._inlining if is_a_product else self._style)
            self._levels[function] = Levels(stored_form(form, self._bases), self._bases)
        return self._levels[function]

    def _price(self, levels: Levels) -> float:
        if levels not in self._prices:
            total = levels.stage_prices()
            for (node, *_), call in levels.calls.items():
                if call.operation == "loop":
                    total += _laps(levels.form, node) * self._price(levels.bodies[node])
                elif call.operation == "call":
                    total += self._price(self._levels_of(call.detail))
                elif call.operation in (ENTER, LEAVE):
                    total += 3 * reduction_price(self._bases)
            self._prices[levels] = total
        return self._prices[levels]

    def _is_cheap(self, name: str, function: Function) -> bool:
        share = _BESIDE_LIMBS if self._scalar.has_loop_for_lanes(name) else _WORTH_IT
        words = self._field.words
        budget = share * words * (words + 2) * _products_on_words(function)
        ports = sum(width_of(function.types[x]) for x in (*function.parameters, *function.results))
        budget -= 2 * ports * reduction_price(self._bases)
        return budget > 0 and self._price(self._levels_of(function)) < budget

    def pays_for(self, kernel: Kernel) -> bool:
        """By rough prices. The model has the last word, once the code is written."""
        operation = self._scalar.operations[kernel.name]
        if isinstance(operation, FormulaOperation) or _makes_an_array(operation.function):
            return False
        try:
            return self._is_cheap(kernel.name, operation.function)
        except BadInput:  # it has too many steps in this form
            return False

    def _inner_contract(self, name: str, function: Function) -> Contract:
        form = self._bases.form
        if function.key:
            self._within[name] = owner = self._scalar.within[name.removesuffix(_MARK)]
            operation = inner_operation(self._scalar.operations[owner].program, function, form)
        else:
            operation = exported_operation(
                self._products[function.name].program, function.name, form
            )
        return replace(Contract.standard(self._field.layout, operation), in_place=False)

    def _callee(self, caller: Routine, function: Function) -> str:
        if not _takes_elements(function):
            return self._scalar.callee(caller, function)
        name = self._scalar.names.get(function.key, function.name) + _MARK
        if name not in self._made:
            self._place(name, self._inner_contract(name, function), function, is_exported=False)
        caller.subroutines[name] = self._made[name]
        caller.helpers[name] = self._made[name].contract
        return name

    def _place(
        self, name: str, contract: Contract, function: Function, is_exported: bool
    ) -> Routine:
        assert isinstance(contract.operation, ProgramOperation)
        routine = self._made[name] = RnsRoutine(self._field, contract, self._bases)
        comment = partial(line_comment, contract.operation.program.text)
        setting = Setting(routine, partial(self._callee, routine), comment)
        place_in_residues(setting, self._levels_of(function), is_exported)
        return routine

    def plan(self, kernels: Sequence[Kernel], vectoriser: Vectoriser) -> Plan:
        functions = (self._scalar.operations[each.name].function for each in kernels)
        try:
            only = [
                (kernel, self._place(kernel.name, kernel.contract, function, is_exported=True))
                for kernel, function in zip(kernels, functions, strict=True)
            ]
        except BadInput as error:  # its frame is larger in this form
            raise StaysScalar(f"in residues, {error}") from None
        plan = make_plan(self._compiler.representation, self._compiler.options, only)
        for name, owner in (self._scalar.within | self._within).items():
            if name in plan.kernels:
                plan.amend(name, within=owner)
        writers = {name: x for each in self._made.values() for name, x in each.writers.items()}
        stages = (x for name, x in writers.items() if name in plan.kernels and isinstance(x, Stage))
        if sum(each.price for each in stages) > _LONGEST_CODE:
            raise StaysScalar("its code in residues would be too long")
        return vectoriser.with_stages(plan, writers)
