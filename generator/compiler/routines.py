"""The functions of formulas and programs as routines, which share their kernels."""

import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from emulate.errors import BadInput, DoubtfulInput
from emulate.model.contract import Contract
from emulate.model.formulas.meaning import FormulaOperation
from emulate.model.manifest import Kernel
from emulate.model.programs.graph import Function
from emulate.model.programs.importing import written_line
from emulate.model.programs.meaning import ProgramOperation, inner_operation
from emulate.model.programs.types import Stream

from ..algebra.routine import Ref, Routine
from ..arithmetic.calls.helpers import Helpers, Kernels
from ..arithmetic.calls.in_lanes import InLanes, no_lanes
from ..arithmetic.calls.places import Setting
from ..arithmetic.calls.placing import place_function
from ..arithmetic.lanes.stages.loops import split
from ..form.inlining import hottest
from ..form.outlining import outlined
from ..form.rewriting import Style, field_form
from ..form.straight import form_of
from ..form.terms import Form
from ..form.tower_calls import has_many_products, widest_inlined
from .kernels import Compiler
from .long_products import has_long_products


def _operation(contract: Contract) -> ProgramOperation:
    assert isinstance(contract.operation, ProgramOperation)
    return contract.operation


def _has_loop_for_lanes(form: Form) -> bool:
    loops = (node.detail for node, _ in form.inner() if node.step == "loop")
    return any(split(each, None) or _has_loop_for_lanes(each.body) for each in loops)


def _kernels(compiler: Compiler, plain: bool, forms: Collection[Form], is_mixed: bool) -> Kernels:
    in_fp2 = any(form.fp2 in each.types for form in forms for each in form.family)
    held, options = compiler.representation, compiler.options
    layout = held.field.layout
    # Signed limbs leave no room beyond the standard ranges, and their sums are cheap.
    is_in_calls = (
        options.optimize == "size"
        or held.field.is_long
        or (in_fp2 and held.field.nonresidue != -1 and not layout.saturated)
    )
    fuses = not (plain or layout.signed or is_in_calls)
    has_two_chains = held.multiplier.accumulates or compiler.target.carry_flags > 1
    # A routine with a loop in lanes calls these kernels too.
    kept = compiler.simd.frame_pointers if compiler.simd and is_mixed else ()
    clobbers = tuple(name for name in compiler.target.callee_saved if name not in kept)
    return Kernels(
        held.contracts,
        merges=not (plain or held.field.is_long),
        fuses=fuses,
        pairs=fuses and layout.saturated and has_two_chains,
        reorders=compiler.target.overlaps_calls and not plain,
        clobbers=clobbers if layout.saturated else (),
    )


def _room_to_inline(compiler: Compiler) -> int:
    """In products of elements."""
    field = compiler.representation.field
    lanes = compiler.representation.lanes
    if not compiler.options.inline or (lanes and "formula" not in lanes.writers):
        return 0
    reducing = 1 if field.is_plain else len(field.reduction_words)
    return compiler.target.inlined_word_products // (field.words * (field.words + reducing))


@lru_cache(4)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def line_comment(text: str, line: int) -> str:
    """The names that a line assigns to. Its other text could end a comment."""
    lines = _lines(text)
    if not 0 < line <= len(lines):
        return ""
    names = re.findall(r"(\w+)\s*=(?!=)", lines[line - 1].partition("#")[0], re.ASCII)
    return f"{written_line(text, line)}: {', '.join(names)[:80]}".removesuffix(": ")


def _formula_ports(routine: Routine, operation: FormulaOperation) -> tuple[list[Ref], list[Ref]]:
    """Its values lie in two arrays."""
    formula, (r, a, *_) = operation.source, operation.arguments
    stride = routine.element_bytes * (2 if formula.in_fp2 else 1)
    results, inputs, *words = routine.parameters
    given = [inputs.plus(stride * a.entries.index(name)) for name in formula.inputs]
    targets = [results.plus(stride * r.entries.index(name)) for name in formula.outputs]
    return [*given, *words], targets


def _require_one_lane(compiler: Compiler, function: Function) -> None:
    kinds = (kind for each in function.family for kind in each.types)
    is_packed = compiler.representation.field.layout.lanes > 1
    if is_packed and any(isinstance(kind, Stream) for kind in kinds):
        raise BadInput("an array whose length is a Count takes one element at a time: drop --lanes")


class Routines:
    def __init__(
        self,
        compiler: Compiler,
        kernels: Sequence[Kernel],
        plain: bool,
        unfolded: Collection[str] = (),
    ) -> None:
        """The unfolded kernels may go whole into lanes. A proof does not look into a function that
        has code of its own, so nothing that those call may have any."""
        self._compiler, self._field = compiler, compiler.representation.field
        self.operations = operations = {each.name: _operation(each.contract) for each in kernels}
        exported = [each.function for each in operations.values()]
        inner = outlined(exported, compiler.options.optimize == "size")
        needed = {each.key for name in unfolded for each in operations[name].function.family}
        inner = {key: function for key, function in inner.items() if key not in needed}
        # By the name of each function with code of its own, a kernel whose program it is in.
        self.within: dict[str, str] = {}
        # By the key of each such function, that name.
        self.names: dict[str, str] = {}
        self.contracts = {each.name: each.contract for each in kernels}
        for number, (key, function) in enumerate(inner.items()):
            shown = re.sub(r"\W", "", function.name.split()[0], flags=re.ASCII).strip("_")[:40]
            name = self.names[key] = f"call{number}_{shown}".rstrip("_")
            while name in self.contracts:
                name = self.names[key] = name + "_"
            owner = next(x for x, each in operations.items() if function in each.function.family)
            operation = inner_operation(operations[owner].program, function)
            self.contracts[name] = Contract.standard(self._field.layout, operation)
            self.within[name] = owner
        products: dict[str, ProgramOperation] = {}
        style = Style(self._field.layout, inner, prices=cache(compiler.step_prices))
        sharing = replace(style, products=products, widest_inlined=widest_inlined(exported))
        sharing = sharing if has_many_products(exported) else style
        forms = {name: self._form(each, sharing) for name, each in self.contracts.items()}
        for name, operation in products.items():
            self.contracts[name] = Contract.standard(self._field.layout, operation)
            forms[name] = field_form(operation.function, style)
        programs = (x for x, each in operations.items() if not isinstance(each, FormulaOperation))
        is_mixed = bool(compiler.simd) and any(_has_loop_for_lanes(forms[x]) for x in programs)
        is_mixed |= has_long_products(compiler)
        shared = _kernels(compiler, plain, forms.values(), is_mixed)
        shared.inlined = hottest(
            [forms[name] for name in operations],
            lambda function: forms[self.names.get(function.key, function.name)],
            _room_to_inline(compiler) if shared.fuses else 0,
        )
        self.has_blocks = bool(shared.inlined)
        # Every form widens the shared kernels' ranges before any call of one is written.
        self._helpers = {name: Helpers(shared, form) for name, form in forms.items()}
        self.made: dict[str, Routine] = {}

    def _form(self, contract: Contract, style: Style) -> Form:
        operation = _operation(contract)
        _require_one_lane(self._compiler, operation.function)
        if isinstance(operation, FormulaOperation):
            return form_of(operation.source, style)
        return field_form(operation.function, style)

    def has_loop_for_lanes(self, name: str) -> bool:
        return _has_loop_for_lanes(self._helpers[name].form)

    def callee(self, caller: Routine, function: Function) -> str:
        name = self.names.get(function.key, function.name)
        caller.subroutines[name] = self.routine(name)
        caller.helpers[name] = self.contracts[name]
        return name

    def routine(self, name: str) -> Routine:
        if name not in self.made:
            self.made[name] = self.placed(name)
        return self.made[name]

    def placed(self, name: str, in_lanes: InLanes = no_lanes) -> Routine:
        compiler, operation = self._compiler, _operation(self.contracts[name])
        routine = Routine(self._field, self.contracts[name])
        text, ports = operation.program.text, None
        if isinstance(operation, FormulaOperation):
            text, ports = operation.source.text, _formula_ports(routine, operation)
        setting = Setting(
            routine,
            partial(self.callee, routine),
            partial(line_comment, text),
            saves_stack=compiler.options.wipe and compiler.target.wipes_slowly,
            in_lanes=in_lanes,
        )
        if place_function(setting, self._helpers[name], ports).arrays.must_be_apart:
            self.contracts[name] = replace(self.contracts[name], in_place=False)
            cause = "it reads an array after it has written one"
            message = f"the results of {name} must be apart from its inputs: {cause}"
            warnings.warn(message, DoubtfulInput, stacklevel=2)
        return routine
