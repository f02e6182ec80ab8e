"""ARMv7-A with NEON. What is simpler on words runs as Thumb-2 code."""

from collections.abc import Iterable
from dataclasses import replace

from emulate.errors import BadInput
from emulate.isa.usage import class_of
from emulate.model.contract import Contract
from emulate.model.manifest import MOST_LIMBS

from ...algebra.field import DIGIT_BITS, Field
from ...arithmetic.lanes.elements.fields import PRIME_BITS, SignedField, candidate_fields
from ...arithmetic.lanes.elements.signed import OPERATIONS, PACKED_OPERATIONS, SignedArithmetic
from ...arithmetic.lanes.elements.signed_memory import LimbMemory, PackedMemory
from ...arithmetic.lanes.units.neon import NeonUnit
from ...ir.program import Kind, Program, Type
from ...passes.allocation.steps import Allocation, RegisterFile
from ...profiles import Profile
from ...schedules import AUTO
from ...schedules.lane_products import SIGNED_PRODUCTS
from ...spec.options import Options
from ...tuning.choices import FP2_METHOD, PRODUCT_METHOD, Answers, Choices
from ..listing import Listing
from ..representation import InLanes, Representation, field_in_words
from ..target import LOOKAHEAD, LOOKAHEADS, with_lanes
from ..thumb import Thumb
from .writer import FAR, LONG_NAMES, NeonWriter, needs_far_pointer

# Below this many limbs, Karatsuba has no two halves of whole pairs.
_FEWEST_KARATSUBA_LIMBS = 3
_PACKED_LIMB_BITS = 28


def _serves_packed(field: Field, contract: Contract) -> bool:
    if (name := contract.operation.name) not in PACKED_OPERATIONS or field.words < 2:
        return False
    # Packed results leave the lanes with no final subtraction, so they must not need one.
    bounds = [contract.bound(argument) - 1 for argument in contract.inputs]
    most = bounds[0] if name == "redc" else max(bounds) ** 2 * (len(bounds) + 1 >> 1)
    is_small = most // field.radix + field.p < contract.bound(contract.outputs[0])
    return contract.operation.exact or is_small


def _in_signed_limbs(field: Field, options: Options) -> InLanes:
    if options.mul not in (AUTO, *SIGNED_PRODUCTS):
        known = " and ".join(SIGNED_PRODUCTS)
        raise BadInput(f"--mul {options.mul} does not apply: NEON has {known}")
    if options.redc != AUTO:
        raise BadInput(f"--redc {options.redc} does not apply: NEON always reduces blockwise")
    layout = field.layout
    bits = options.limb_bits or _PACKED_LIMB_BITS if layout.saturated else layout.limb_bits
    methods = {name: run for name, run in SIGNED_PRODUCTS.items() if options.mul in (AUTO, name)}
    if layout.limbs < _FEWEST_KARATSUBA_LIMBS:
        methods.pop("karatsuba", None)

    def serves(contract: Contract) -> bool:
        if layout.saturated:
            return bool(methods) and _serves_packed(field, contract)
        return bool(methods) and contract.operation.name in OPERATIONS

    def arithmetic(program: Program, contract: Contract, choose: Choices) -> SignedArithmetic:
        unit = NeonUnit(program, bits, elements=1, group=NeonUnit.lanes)
        unit.masks_short_lanes = True
        memory = (PackedMemory if layout.saturated else LimbMemory)(unit, layout)
        return SignedArithmetic(contract, memory, choose, methods)

    starts: list[Answers] = [{PRODUCT_METHOD: name} for name in reversed(methods)]
    by_calls = () if layout.saturated else ("from_mont", "is_equal")
    return InLanes(
        "neon", serves, arithmetic, [*starts, {FP2_METHOD: "sums of products"}], by_calls
    )


class Neon(Thumb):
    writer = NeonWriter

    def _with_lanes(self, field: Field, options: Options) -> Representation:
        held = self.in_words(field, options)
        held.lanes = _in_signed_limbs(field, options)
        return held

    def _overflow(self, field: Field, options: Options, names: Iterable[str]) -> str | None:
        held = self._with_lanes(field, replace(options, mul=AUTO, redc=AUTO))
        return held.overflow(self.new_program, names)

    def representation(self, p: int, options: Options, profile: Profile | None) -> Representation:
        bits = options.limb_bits
        if bits >= DIGIT_BITS:
            raise BadInput(f"limb_bits must be below {DIGIT_BITS} on {self.machine.name}")
        if p.bit_length() not in PRIME_BITS:
            sizes = f"{PRIME_BITS[0]} and up to {PRIME_BITS[-1]} bits"
            raise BadInput(f"NEON takes primes of at least {sizes}, not {p.bit_length()}")
        if bits and p.bit_length() >= bits * MOST_LIMBS:
            raise BadInput(f"limbs of {bits} bits would be more than {MOST_LIMBS}")
        if options.packed or profile:
            return self._with_lanes(field_in_words(p, options, profile, DIGIT_BITS), options)
        if options.reduced or options.extra_word:
            flag = "--reduced" if options.reduced else "--extra-word"
            raise BadInput(f"{flag} does not apply to signed limbs; add --packed")
        if bits:
            field = SignedField(p, limb_bits=bits)
            if overflow := self._overflow(field, options, [*options.ops, "add"]):
                raise BadInput(f"limbs of {bits} bits do not work for {overflow}")
            return self._with_lanes(field, options)
        for field in candidate_fields(p):
            if not self._overflow(field, options, OPERATIONS):
                return self._with_lanes(field, options)
        raise BadInput(f"no radix has room for operands below {options.operands_below}p")

    def instructions_per_fetch_cycle(self, program: Program) -> int | None:
        return 4 if program.uses_lanes else None

    def charge_for_other_cores(self, listing: Listing) -> int:
        return sum(class_of(usage.name) == "vmul" for usage in listing.usages) // 3

    def lookahead(self, program: Program, choose: Choices) -> int:
        if program.uses_lanes:
            return choose.last(LOOKAHEAD, LOOKAHEADS)
        return super().lookahead(program, choose)

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        file = super().registers(program, choose)
        if not program.uses_lanes:
            return file
        usable = [number for number in file.words.usable if file.words.names[number] != FAR]
        # Only d0 to d15 can be a scalar factor, so short values get those. Half must be saved.
        shorts = [f"d{number}" for number in range(choose("short registers", (16, 8)))]
        names = {Type(Kind.VECTOR, 8): shorts, Type(Kind.VECTOR, 16): LONG_NAMES}
        return with_lanes(replace(file.words, usable=usable), names)

    def registers_in_use(self, program: Program, allocation: Allocation) -> Iterable[str]:
        far = [FAR] if needs_far_pointer(program, allocation) else []
        return (*super().registers_in_use(program, allocation), *far)
