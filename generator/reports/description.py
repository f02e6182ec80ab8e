"""A prime's shape, in words."""

from dataclasses import replace
from math import isqrt

from emulate.model.operations import OPERATIONS
from emulate.model.primes import default_nonresidue

from ..algebra.contracts import Contracts
from ..algebra.field import DIGIT_BITS, Field, split_words
from ..algebra.shapes import FEW_POWERS, Gap, signed_powers
from ..arithmetic.lanes.elements.fields import PRIME_BITS
from ..compiler.kernels import default_cycles
from ..schedules import PRODUCT_METHODS, REDUCTION_METHODS, UNSIGNED_REDUCTIONS
from ..spec import Spec
from ..spec.options import FORMS, Options
from ..targets.registry import target_for

_IN_LIMBS = {"NEON": "armv7-neon", "SVE": "aarch64-sve", "IFMA": "x86-64-ifma"}
_SMALL = 1 << 15
_SCALAR = ("cortex-m4f", "armv7-a", "aarch64", "x86-64")


def _as_powers(p: int) -> str | None:
    """The prime as a few powers of two and a small number, if it can be written so."""
    rest = (p + _SMALL) % (2 * _SMALL) - _SMALL
    powers = signed_powers(p - rest)
    if not 0 < len(powers) <= FEW_POWERS:
        return None
    terms = [(sign, f"2^{exponent}") for sign, exponent in powers] + [(rest, str(abs(rest)))]
    return " ".join(f"{'+' if sign > 0 else '-'} {text}" for sign, text in terms)[2:]


def _plain_form(field: Field) -> dict[str, str]:
    """Where the plain form wins is judged by `mul`, with no search."""
    if obstacle := Gap.of(field.p).obstacle:
        return {"--form plain": f"does not apply: {obstacle}"}
    if field.is_long:
        return {"--form plain": "applies; `compare --form montgomery,plain` shows what it saves"}
    facts, winners = {}, []
    for target in _SCALAR:
        plain, usual = (default_cycles(field.p, target, "mul", form=x) for x in FORMS[::-1])
        facts[f"mul on {target}"] = f"{plain} modelled cycles plain, {usual} Montgomery (untuned)"
        winners += [target] if plain < usual else []
    advice = f"recommended on {', '.join(winners)}" if winners else "applies, but is no faster"
    return {"--form plain": advice, **facts}


def _methods(field: Field) -> dict[str, str]:
    facts, is_foldable = {}, not Gap.of(field.p).obstacle
    variants = {"": field, " on the 64-bit targets": replace(field, word_bits=2 * DIGIT_BITS)}
    variants |= {" with --form plain": replace(field, is_plain=True)} if is_foldable else {}
    for flag, methods in (("--mul", PRODUCT_METHODS), ("--redc", REDUCTION_METHODS)):
        for name, method in methods.items():
            obstacles = {where: method.obstacle(each) for where, each in variants.items()}
            applies = (f"applies{where}" for where, obstacle in obstacles.items() if not obstacle)
            facts[f"{flag} {name}"] = next(applies, f"does not apply: {[*obstacles.values()][1]}")
    return facts


def describe(spec: Spec) -> dict[str, str]:
    field, p = Field(spec.p), spec.p
    digits, per_word = split_words(field.m, DIGIT_BITS), len(field.reduction_words)
    zeros = ", ".join(str(i) for i, digit in enumerate(digits) if not digit) or "none"
    quotient_products = 0 if field.low_zero_words else field.words
    facts = {
        "name": spec.name,
        "p": hex(p),
        "bits": str(p.bit_length()),
        "p mod 4": str(p % 4),
        "shape": f"2^{field.x} * m - 1",
        **({"in powers of 2": powers} if (powers := _as_powers(p)) else {}),
        "x": str(field.x),
        "m": hex(field.m),
        "zero digits": f"{zeros} (of m's {len(digits)}; zero_mask = {field.zero_mask:#b})",
        "words": f"{field.words} of {DIGIT_BITS} bits",
        "R": f"2^{DIGIT_BITS * field.words}",
        "headroom": f"{DIGIT_BITS * field.words - p.bit_length()} bits",
        "elements": f"below {field.layout.bound_text(field.element_below)}",
        "operands": f"products can accept up to {isqrt(field.radix // p)}p",
        "reduction": f"{field.words * per_word + quotient_products} multiplies",
        "Fp2": f"i^2 = {default_nonresidue(p)}, unless --nonresidue says otherwise",
        **_plain_form(field),
    }
    folds = "does not apply"
    for unit, name in _IN_LIMBS.items() if p.bit_length() in PRIME_BITS else ():
        held = target_for(Options(name)).representation(p, Options(name), None).field
        limbs = f"{held.layout.limbs} limbs of {held.layout.limb_bits} bits"
        facts[f"on {unit}"] = f"{limbs}, R = 2^{held.layout.montgomery_bits}"
        if unit == "IFMA" and not UNSIGNED_REDUCTIONS["parallel"].obstacle(held):
            folds = "applies"
    facts |= _methods(field)
    facts["--redc parallel"] = f"{folds} on IFMA; it needs SVE or IFMA, and three limbs or more"
    contracts = Contracts(field, 0)
    for name in OPERATIONS:
        if not name.endswith("_words") and (obstacle := contracts.obstacle(name)):
            facts[name] = f"left out: {obstacle}"
    return facts
