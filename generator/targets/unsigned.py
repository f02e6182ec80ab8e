"""What the targets with unsigned limbs share: SVE and IFMA."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from emulate.errors import BadInput
from emulate.model.contract import Contract

from ..algebra.field import Field
from ..arithmetic.lanes.elements.blocks import block
from ..arithmetic.lanes.elements.fields import PRIME_BITS, UnsignedField, narrowest_radixes
from ..arithmetic.lanes.elements.lookups import lookup
from ..arithmetic.lanes.elements.unsigned import OPERATIONS, UnsignedArithmetic
from ..arithmetic.lanes.units.masked import MaskedUnit
from ..arithmetic.lanes.vectors import MASK
from ..ir.program import Kind, Op, Program
from ..passes.allocation.steps import RegisterFile
from ..profiles import Profile
from ..schedules import AUTO, UNSIGNED_REDUCTIONS, allowed
from ..spec.options import Options
from ..tuning.choices import FP2_METHOD, REDUCTION_METHOD, Answers, Choices
from .forms import Form, in_lanes_order
from .representation import InLanes, Representation
from .target import LOOKAHEAD, LOOKAHEADS, Target, with_lanes

# If any kernel overflows a lane, one of these does.
_FULLEST = ("sqr", "sum_of_products", "fp2_sqr")


class UnsignedTarget(Target):
    """What is simpler on words runs as the code of the scalar target that this is joined with."""

    unit: ClassVar[type[MaskedUnit]]
    limb_bits: ClassVar[range]
    # Whether a factor's limb may exceed the radix by a carry.
    has_loose_limbs: ClassVar[bool]
    # None that a kernel would have to save.
    vector_names: ClassVar[Sequence[str]]
    mask_names: ClassVar[Sequence[str]]
    forms: ClassVar[Mapping[str, Form]]

    def _in_limbs(self, field: UnsignedField, options: Options) -> Representation:
        held = self.in_words(field, replace(options, mul=AUTO, redc=AUTO))
        known = f"SVE and IFMA have {' and '.join(UNSIGNED_REDUCTIONS)}"
        methods = allowed(UNSIGNED_REDUCTIONS, "--redc", options.redc, field, known)

        def arithmetic(program: Program, contract: Contract, choose: Choices) -> UnsignedArithmetic:
            unit = self.unit(program, field.limb_bits, field.lanes, field.layout.group)
            unit.slack = field.layout.limb_slack
            return UnsignedArithmetic(contract, unit, choose, methods)

        starts: list[Answers] = [{FP2_METHOD: "three products"}]
        starts += [{REDUCTION_METHOD: name} for name in reversed(methods)]
        writers = {"lookup": lookup} if field.lanes > 1 else {}
        # A cut needs a number whose every limb is made by some instruction.
        has_blocks = field.layout.group == 1 and field.p >> field.limb_bits
        writers |= {"formula": block} if has_blocks else {}

        def serves(contract: Contract) -> bool:
            return contract.operation.name in (*OPERATIONS, *writers)

        held.lanes = InLanes("vector", serves, arithmetic, starts, writers=writers)
        return held

    def _overflow(self, field: UnsignedField, options: Options) -> str | None:
        for name in allowed(UNSIGNED_REDUCTIONS, "--redc", AUTO, field, ""):
            held = self._in_limbs(field, replace(options, redc=name))
            if overflow := held.overflow(self.new_program, _FULLEST):
                return overflow
        return None

    def _require_options(self, p: int, options: Options) -> None:
        name, (least, *more) = self.machine.name, self.limb_bits
        if p.bit_length() > PRIME_BITS[-1]:
            sizes = f"up to {PRIME_BITS[-1]} bits, not {p.bit_length()}"
            raise BadInput(f"{name} takes primes of {sizes}")
        if options.packed or options.profile:
            raise BadInput(f"{name} keeps limbs in memory, so it has no --packed or --profile")
        if options.lanes > 1 and options.lang != "c":
            raise BadInput("the Rust module is for one element at a time: drop --lanes")
        if options.limb_bits and options.limb_bits not in self.limb_bits:
            widths = f"from {least} to {more[-1]}" if more else least
            raise BadInput(f"limb_bits must be {widths} on {name}")
        if options.mul not in (AUTO, "rows"):
            raise BadInput(f"--mul {options.mul} does not apply: SVE and IFMA have only rows")

    def representation(self, p: int, options: Options, profile: Profile | None) -> Representation:
        self._require_options(p, options)
        length = options.vector_bits or self.machine.vector_bits[0]
        shape = (length, options.lanes, self.has_loose_limbs)
        radixes = [options.limb_bits] if options.limb_bits else narrowest_radixes(p, self.limb_bits)
        for bits in radixes:
            field = UnsignedField(p, options.reduced, options.extra_word, 64, bits, *shape)
            overflow = self._overflow(field, options) if self.has_loose_limbs else None
            if not overflow:
                return self._in_limbs(field, options)
        raise BadInput(f"limbs of {bits} bits do not work for {overflow}")

    def promising_starts(self, field: Field) -> list[Answers]:
        """Its word code has no long products."""
        return []

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        if not program.uses_lanes:
            return super().order(program, ops, choose)
        return in_lanes_order(program, ops, self.forms, self.cpu, choose)

    def lookahead(self, program: Program, choose: Choices) -> int:
        if not program.uses_lanes:
            return super().lookahead(program, choose)
        return choose.last(LOOKAHEAD, LOOKAHEADS) if choose("schedule", (True, False)) else 0

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().register_file(program, choose)
        if not program.uses_lanes:
            return file
        vector = next(each for each in program.types if each.kind is Kind.VECTOR)
        return with_lanes(file.words, {vector: self.vector_names, MASK: self.mask_names})
