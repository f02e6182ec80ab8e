"""Random primes of every shape, through every target. Each must be proved, or refused.

python scripts/sweep.py [--primes N] [--seed S] [--targets a,b] [--bits MOST] [--options]
    [--formulas | --programs | --simd | --blocks | --residues | --protocols | --tuned]
"""

import argparse
import random
import sys
import tempfile
import time
import traceback

import gmpy2
from common import assert_sound, build, random_formula, random_step
from programs import build_in_residues, build_program, random_program

from emulate import BadInput
from emulate.model.formulas import parse_formula
from emulate.model.machines import MACHINES
from generator import compile_formula
from generator.algebra.shapes import Gap
from generator.arithmetic.words.cheap_products import BY_HALVES
from generator.tuning.choices import slug

FEWEST_BITS, MOST_BITS = 20, 1024
# Between them, these call every kind of straight-line kernel.
OPERATIONS = ("mul", "sqr", "add", "sub", "from_bytes", "to_bytes")
EXTRAS = (
    *("neg", "half", "mul_small", "reduce", "is_zero", "is_equal", "cmov", "cswap", "redc"),
    *("mul_wide", "sqr_wide", "sum_of_products", "add_wide", "sub_wide", "inv", "sqrt"),
)
PROTOCOLS = (
    *("inv", "is_square", "fp2_inv", "fp2_sqrt", "sqrt_ratio", "sgn0", "batch_inv"),
    *("from_bytes_be", "to_bytes_be", "from_bytes_wide"),
)
# On these cores, lanes are the most often chosen.
SIMD_CORES = {"x86-64": None, "aarch64": "neoverse-n1", "armv7-a": None}
FP2 = ("fp2_mul", "fp2_sqr", "fp2_add", "fp2_sub", "fp2_neg", "fp2_conj")


def _odd(source, bits):
    return source.getrandbits(bits) | 1 | 1 << bits - 1


def _shifted(source, bits, sign, least_m_bits, most_m_bits):
    m_bits = source.randint(least_m_bits, most_m_bits)
    return (_odd(source, m_bits) << bits - m_bits) + sign


SHAPES = {
    "random": _odd,
    "isogeny": lambda source, bits: _shifted(source, bits, -1, bits // 3, 2 * bits // 3),
    "small cofactor": lambda source, bits: _shifted(source, bits, -1, 3, 14),
    "many twos below": lambda source, bits: _shifted(source, bits, 1, max(12, bits - 70), bits - 3),
    "just under a power": lambda source, bits: 2**bits - _odd(source, source.randint(2, 14)),
    "just over a power": lambda source, bits: 2 ** (bits - 1) + _odd(source, source.randint(2, 14)),
    "sparse": lambda source, bits: (
        2**bits - 1 - sum(2**at for at in source.sample(range(1, bits - 1), 3))
    ),
}


def random_prime(source, shape, most_bits=MOST_BITS):
    """Half of the sizes fill their words, or nearly do, since that is where bounds are tight."""
    bits = source.randint(FEWEST_BITS, most_bits)
    if source.random() < 0.5:
        unit = source.choice((32, 64, 52, 28))
        bits = min(most_bits, -(-bits // unit) * unit - source.randrange(4))
    while not gmpy2.is_prime(p := SHAPES[shape](source, bits)):
        pass
    return p


def random_options(source, p, target, vary):
    machine = MACHINES[target]
    extras = [*EXTRAS, *FP2 * (p % 4 == 3)]
    options = {"ops": [*OPERATIONS, *source.sample(extras, 3)]}
    if machine.vector_bits:
        options["lanes"] = source.choice(machine.lanes)
    if vary:
        options["wipe"] = source.random() < 0.8
        if not machine.has_neon:
            options |= {"reduced": source.random() < 0.2, "extra_word": source.random() < 0.2}
        if machine.vector_bits:
            options["vector_bits"] = source.choice(machine.vector_bits)
            options["redc"] = source.choice(("auto", "parallel", "serial"))
    return options


def cases(seed, primes, targets, most_bits=MOST_BITS, vary=False):
    for index in range(primes):
        source = random.Random(f"{seed} {index}")
        p = random_prime(source, list(SHAPES)[index % len(SHAPES)], most_bits)
        for target in targets:
            yield p, target, random_options(source, p, target, vary)


def as_routine(folder, p, target, **options):
    text = random_formula(random.Random(f"{p} {target}"))
    return compile_formula(parse_formula("g", text), p, target, effort=0, **options).write(folder)


def as_program(folder, p, target, **options):
    text = random_program(random.Random(f"{p} {target}"))
    return build_program(folder, text, p, target, **options)


def in_residues(folder, p, target, **options):
    text = random_program(random.Random(f"{p} residues"))
    return build_in_residues(folder, text, p, wipe=options.get("wipe", True))


def for_protocols(folder, p, target, **options):
    """With the plain form where it applies, any nonresidue, and on AArch64 products of halves."""
    source, machine = random.Random(f"{p} {target}"), MACHINES[target]
    names = [x for x in PROTOCOLS if options.get("lanes", 1) == 1 or x in PROTOCOLS[:6]]
    options["ops"] = [*options["ops"], *source.sample(FP2, 2), *source.sample(names, 3)]
    factors = source.sample(range(-50, 50), 100)
    options["nonresidue"] = next(x for x in factors if gmpy2.jacobi(x, p) < 0)
    is_scalar = not (machine.has_neon or machine.vector_bits)
    if is_scalar and not Gap.of(p).obstacle and source.random() < 0.7:
        options["form"] = "plain"
    if target == "aarch64":
        pins = (f"{x}:products-of-halves={slug(source.choice(BY_HALVES))}" for x in ("mul", "sqr"))
        options |= {"cpu": "neoverse-n1", "pin": list(pins)}
    return build(folder, p, target, **options)


def tuned(folder, p, target, **options):
    """The products that a search picks, for any core and form."""
    source, machine = random.Random(f"{p} {target}"), MACHINES[target]
    options["ops"] = ["mul", "sqr", "fp2_mul", "fp2_sqr", "sum_of_products"]
    if not (machine.has_neon or machine.vector_bits or Gap.of(p).obstacle):
        options["form"] = source.choice(("plain", "montgomery"))
    return build(folder, p, target, effort=1, cpu=source.choice(machine.cpus), **options)


def in_lanes(folder, p, target, **options):
    source = random.Random(f"{p} {target}")
    formula = parse_formula("g", random_step(source, source.random() < 0.7))
    factors = sorted(source.sample(range(-20, 20), 30), key=abs)
    if p % 4 == 1 or source.random() < 0.3:
        options["nonresidue"] = next(x for x in factors if gmpy2.jacobi(x, p) < 0)
    if not Gap.of(p).obstacle and source.random() < 0.7:
        options["form"] = "plain"
    options |= {"simd": True, "repeat": source.random() < 0.5, "cpu": SIMD_CORES[target]}
    return compile_formula(formula, p, target, effort=0, **options).write(folder)


def in_blocks(folder, p, target, **options):
    source = random.Random(f"{p} {target}")
    formula = parse_formula("g", random_step(source, False))
    if not (Gap.of(p).obstacle or MACHINES[target].vector_bits) and source.random() < 0.7:
        options["form"] = "plain"
    options |= {"repeat": True, "cpu": source.choice(MACHINES[target].cpus)}
    return compile_formula(formula, p, target, effort=0, **options).write(folder)


def outcome(p, target, options, make=build):
    with tempfile.TemporaryDirectory() as folder:
        try:
            manifest = make(folder, p, target, **options)
        except BadInput as refusal:
            return f"refused: {refusal}"
        assert_sound(manifest)
    return "proved"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("primes", 200), ("seed", 0), ("bits", MOST_BITS)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--targets")
    parser.add_argument("--options", action="store_true", help="vary the options too")
    parser.add_argument("--formulas", action="store_true", help="compile random formulas")
    parser.add_argument("--programs", action="store_true", help="compile random programs")
    parser.add_argument("--simd", action="store_true", help="compile random formulas into lanes")
    parser.add_argument("--blocks", action="store_true", help="inline random loops")
    parser.add_argument("--residues", action="store_true", help="put random programs in residues")
    parser.add_argument("--protocols", action="store_true", help="add roots, forms and Fp2")
    parser.add_argument("--tuned", action="store_true", help="search, on a random core")
    given, failures = parser.parse_args(), 0
    targets = (
        given.targets.split(",") if given.targets else [*(SIMD_CORES if given.simd else MACHINES)]
    )
    make = in_lanes if given.simd else as_routine if given.formulas else build
    make = for_protocols if given.protocols else tuned if given.tuned else make
    make = as_program if given.programs else in_blocks if given.blocks else make
    if given.residues:
        make, targets = in_residues, ["x86-64"]
    for p, target, options in cases(given.seed, given.primes, targets, given.bits, given.options):
        start = time.monotonic()
        try:
            result = outcome(p, target, options, make)
        except Exception:
            failures += 1
            result = f"FAILED {p:#x} {options}\n{traceback.format_exc(limit=-2)}"
        print(
            f"{p.bit_length():4} {target:12} {time.monotonic() - start:5.1f} s", result, flush=True
        )
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
