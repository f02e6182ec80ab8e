"""How a target holds the elements of one field."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from emulate.errors import BadInput
from emulate.model.contract import Contract
from emulate.model.formulas.meaning import FormulaOperation
from emulate.model.primes import default_nonresidue, require_nonresidue
from emulate.model.programs.meaning import ProgramOperation

from ..algebra.contracts import Contracts, shortfall
from ..algebra.evaluation import Evaluation
from ..algebra.field import DIGIT_BITS, Field, words_needed
from ..algebra.operations import STRAIGHT_LINE
from ..algebra.protocol import Arithmetic
from ..algebra.shapes import Gap
from ..arithmetic.lanes.vectors import Overflow
from ..arithmetic.parameters import receive
from ..arithmetic.words.arithmetic import WordArithmetic
from ..arithmetic.words.bits import on_bits
from ..arithmetic.words.blocks import Block
from ..arithmetic.words.helpers import SHAPED_KERNELS
from ..arithmetic.words.modular import Modular
from ..arithmetic.words.multipliers import Multiplier, WordUnit
from ..ir.program import Program
from ..profiles import Profile
from ..schedules import PRODUCT_METHODS, allowed, reductions_for
from ..schedules.strips import REDUCE_EARLY, REDUCTION_HOLDS
from ..spec.options import Options
from ..tuning.choices import FP2_METHOD, PRODUCT_METHOD, REDUCTION_METHOD, Answers, Choices


def field_in_words(p: int, options: Options, profile: Profile | None, bits: int) -> Field:
    multiple = -(-profile.word_multiple * DIGIT_BITS // bits) if profile else 1
    extra = -words_needed(p, bits) % multiple + (multiple if options.extra_word else 0)
    field = Field(p, options.reduced or bool(profile and profile.reduced), extra, bits)
    if profile and (missing := shortfall(field, profile.least_ratio)):
        raise BadInput(f"profile {profile.name} needs {missing}, with a new R for its constants")
    return field


def _as_asked(field: Field, options: Options) -> Field:
    """With the form and the nonresidue that the options give."""
    nonresidue = options.nonresidue or default_nonresidue(field.p)
    require_nonresidue(nonresidue, field.p)
    if options.profile and (options.form == "plain" or options.nonresidue):
        raise BadInput("a profile sets its own form and nonresidue")
    if options.form == "plain" and not field.layout.saturated:
        raise BadInput(f"--form plain is for the scalar targets, not for {options.target}")
    if options.form == "plain" and (obstacle := Gap.of(field.p).obstacle):
        raise BadInput(f"--form plain does not apply: {obstacle}")
    return replace(field, is_plain=options.form == "plain", nonresidue=nonresidue)


class InLanes(NamedTuple):
    """The part of a representation that works in a vector unit."""

    # What a kernel's method is prefixed with.
    label: str
    serves: Callable[[Contract], bool]
    arithmetic: Callable[[Program, Contract, Choices], Arithmetic[Any]]
    starts: list[Answers]
    # The operations that are quicker as calls of others.
    by_calls: tuple[str, ...] = ()
    # By operation, what writes it from the arithmetic, if no formula does.
    writers: Mapping[str, Callable[[Any], None]] = {}


@dataclass
class Representation:
    """Words serve every operation that the lanes, if there are any, do not."""

    field: Field
    options: Options
    multiplier: type[Multiplier]
    modular: type[Modular]
    unit: WordUnit
    first_starts: list[Answers]
    lanes: InLanes | None = None

    def __post_init__(self) -> None:
        options, foreign = self.options, "it is for SVE and IFMA"
        field = self.field = _as_asked(self.field, options)
        # By operation, the best answers for its kernel, where blocks need them.
        self.tuned: dict[str, Answers] = {}
        self.contracts = Contracts(field, options.operands_below)
        self._products = allowed(PRODUCT_METHODS, "--mul", options.mul, field, foreign)
        self._reductions = reductions_for(field, options.redc)

    def lanes_for(self, contract: Contract) -> InLanes | None:
        """Lanes know only Montgomery's reduction, and i^2 = -1."""
        if self.field.is_plain or self.is_general_product(contract):
            return None
        return self.lanes if self.lanes and self.lanes.serves(contract) else None

    def is_general_product(self, contract: Contract) -> bool:
        return contract.operation.name in ("fp2_mul", "fp2_sqr") and self.field.nonresidue != -1

    def on_words(self, program: Program, contract: Contract, choose: Choices) -> WordArithmetic:
        code = self.multiplier(program, self.unit, self.field.words, choose)
        wraps = contract.operation.wraps and not contract.operation.shape
        modular = self.modular(code, contract.bound(contract.outputs[0]) if wraps else self.field.p)
        return WordArithmetic(contract, self.field, modular, self._products, self._reductions)

    def build(self, program: Program, contract: Contract, choose: Choices) -> None:
        """Add a kernel's ops to the program."""
        receive(program, contract)
        name, shape = contract.operation.name, dict(contract.operation.shape)
        if lanes := self.lanes_for(contract):
            in_lanes = lanes.arithmetic(program, contract, choose)
            if name in lanes.writers:
                lanes.writers[name](in_lanes)
            else:
                STRAIGHT_LINE[name](Evaluation(in_lanes, choose))
            return
        arithmetic = self.on_words(program, contract, choose)
        if isinstance(contract.operation, FormulaOperation):
            Block(arithmetic, contract.operation, self.tuned).write()
            return
        for arithmetic.memory.element in range(contract.layout.lanes):
            if isinstance(contract.operation, ProgramOperation):
                on_bits(arithmetic, contract.operation.function)
            elif shape:
                SHAPED_KERNELS[name](arithmetic, **shape)
            else:
                STRAIGHT_LINE[name](Evaluation(arithmetic, choose))

    def overflow(self, new_program: Callable[[], Program], names: Iterable[str]) -> str | None:
        """The first of these kernels in which a lane could overflow, and where."""
        for name in names:
            try:
                if not self.contracts.obstacle(name) and self.lanes_for(self.contracts[name]):
                    self.build(new_program(), self.contracts[name], Choices())
            except Overflow as overflow:
                return f"{name}: {overflow}"
        return None

    def starts(self, contract: Contract) -> list[Answers]:
        """The answers that the search sets out from."""
        if lanes := self.lanes_for(contract):
            return lanes.starts
        # Where a multiply costs no more than an addition, Karatsuba's reduction cannot win.
        poor = "karatsuba" if self.unit.is_quick else ""
        return [
            *self.first_starts,
            *({REDUCTION_METHOD: name} for name in self._reductions if name != poor),
            *({REDUCE_EARLY: True}, {REDUCTION_HOLDS: "m"}, {FP2_METHOD: "sums of products"}),
            *({PRODUCT_METHOD: name} for name in self._products),
        ]
