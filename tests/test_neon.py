import itertools
import random

import pytest
from reached import REACHED_ON_NEON
from support import (
    assert_sound,
    build,
    edit_manifest,
    edit_source,
    hand_written,
    llvm_mca,
)

import emulate
from emulate import BadInput, load_manifest
from emulate.run.assemble import build_image
from emulate.run.cases import Cases
from emulate.run.reference import mismatch
from emulate.run.runner import Call, Runner

NEON = "armv7-neon"
PRODUCTS = ("mul", "sqr", "mul_wide", "sqr_wide", "redc", "sum_of_products")
ON_LANES = (*PRODUCTS, "add", "sub", "add_wide", "fp2_mul", "fp2_sqr")


@pytest.mark.long
def test_p503_has_the_papers_radix(tmp_path):
    layout = assert_sound(build(tmp_path, "p503", NEON, ops=ON_LANES)).manifest.layout
    assert (layout.limbs, layout.limb_bits, layout.montgomery_bits) == (18, 28, 504)


@pytest.mark.parametrize("prime", ["11", "2^28-57", "2^61-1", "2^255-19"])
@pytest.mark.long
def test_small_and_unshaped_primes(tmp_path, prime):
    assert_sound(build(tmp_path, prime, NEON))


@pytest.mark.parametrize(
    ("prime", "options"),
    [
        ("p434", {"mul": "karatsuba", "cpu": "cortex-a8"}),
        ("p376_65", {"limb_bits": 26, "wipe": True, "cpu": "cortex-a7"}),
        ("p248_5", {"operands_below": 8}),
        ("p248_5", {"optimize": "size"}),
    ],
    ids=str,
)
def test_options(tmp_path, prime, options):
    assert_sound(build(tmp_path, prime, NEON, ops=ON_LANES, **options))


@pytest.mark.parametrize("prime", ["2^24-3", "2^61-1"])
def test_canonical_limbs_are_packed_with_no_reduction(tmp_path, prime):
    """The smaller prime leaves its top limb 0, so only the whole number has the bound p."""
    manifest = build(tmp_path, prime, NEON, ops="pack")
    assert_sound(manifest)
    assert "subtract the modulus" not in manifest.with_suffix(".S").read_text()


@pytest.mark.long
def test_the_largest_primes(tmp_path):
    assert_sound(build(tmp_path, "2^1024-105", NEON, ops="sqr,add,fp2_sqr"))
    with pytest.raises(BadInput, match="up to 1024 bits"):
        build(tmp_path, "2^1279-1", NEON)


@pytest.mark.parametrize("prime", ["p434", "p324_3"])
def test_packed_keeps_the_layout_of_the_scalar_targets(tmp_path, prime):
    report = assert_sound(build(tmp_path, prime, NEON, packed=True, ops=PRODUCTS))
    assert all(row.counts.classes["vmul"] for row in report.kernels.values())
    assert report.manifest.layout == load_manifest(build(tmp_path, prime, ops="add")).layout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            {"limb_bits": 29, "ops": "fp2_mul"},
            r"fp2_mul: a 64-bit lane could need 65 bits at 'columns",
        ),
        ({"limb_bits": 31}, r"a 32-bit lane could need \d+ bits at"),
        ({"reduced": True}, "signed limbs"),
        ({"mul": "blocks"}, "does not apply"),
    ],
)
def test_refusals(tmp_path, options, cause):
    with pytest.raises(BadInput, match=cause):
        build(tmp_path, "p503", NEON, **options)


def test_cases_reach_both_ends_of_every_limb(tmp_path):
    manifest = load_manifest(build(tmp_path, "p503", NEON, ops="sqr"))
    contract = manifest.kernels["sqr"].contract
    (argument,) = contract.inputs
    values = [case["a"] for case in itertools.islice(Cases(contract), 200)]
    assert not any(contract.out_of_range(argument, value) for value in values)
    for index, ends in enumerate(
        manifest.layout.limb_ranges(argument, contract.bound(argument))[:-1]
    ):
        assert set(ends) <= {value.limbs[index] for value in values}


def test_a_long_chain_feeds_outputs_back_in(tmp_path):
    manifest = load_manifest(build(tmp_path, "p503", NEON, ops="mul,sqr,add,sub,neg,half"))
    runner, generator = Runner(manifest, build_image(manifest)), random.Random(0)
    pool = [case["a"] for case in itertools.islice(Cases(manifest.kernels["mul"].contract), 5)]
    for _ in range(3000):
        kernel = generator.choice(list(manifest.kernels.values()))
        operands = {argument.name: generator.choice(pool) for argument in kernel.contract.inputs}
        outcome = runner.call(kernel, Call(operands, {"r": 0, "a": 1, "b": 2}))
        assert mismatch(kernel.contract, operands, outcome.values, outcome.returned) is None
        pool[generator.randrange(1, len(pool))] = outcome.values["r"]
    assert len({value % manifest.layout.p for value in pool}) > 1


@pytest.mark.parametrize(
    ("operation", "pattern", "replacement"),
    [
        ("mul", r"vmlal\.s32", "vmlal.u32"),
        ("mul", r"vsra\.s64(.*)#28", r"vsra.u64\1#28"),
        ("sqr", r"vqdmlal", "vmlal"),
        ("add", r"vshr\.s32", "vshr.u32"),
        ("add", r"vrshr", "vshr"),
        ("mul", r"vpop +\{d8-d15\}", "add sp, #64"),
    ],
)
def test_planted_faults(tmp_path, operation, pattern, replacement):
    manifest = build(tmp_path, "p503", NEON, ops=operation)
    edit_source(manifest, pattern, replacement)
    assert not emulate.verify(manifest).passed
    assert not emulate.prove(manifest).passed


def test_wider_limbs_than_the_code_was_made_for_are_not_proved(tmp_path):
    manifest = build(tmp_path, "p503", NEON, ops="sqr")
    edit_manifest(manifest, lambda m: m["kernels"]["sqr"]["contract"]["below"].update(a="12p"))
    assert "saturates" in emulate.prove(manifest).failures[0]


def test_a_limb_out_of_range_fails_though_the_value_is_right(tmp_path):
    body = "ldrd r2, r3, [r1]; add r2, #0x20000000; sub r3, #2; strd r2, r3, [r0]; bx lr"
    keys = {"limb_bits": 28, "limbs": 2, "element_below": hex(2 * (2**55 - 55))}
    manifest = hand_written(tmp_path, body, "copy", 2**55 - 55, NEON, **keys)
    assert "expected limb" in emulate.verify(manifest).failures[0]
    assert "limb 0 of r" in emulate.prove(manifest).failures[0]


@pytest.mark.long
def test_mul_is_no_slower_than_it_has_been(tmp_path):
    manifest = build(tmp_path, "p503", NEON, effort=1, ops="mul", wipe=False)
    counts = emulate.check(manifest, test=False, prove=False).kernels["mul"].counts
    instructions, cycles = REACHED_ON_NEON["p503"]["mul"]
    assert counts.instructions <= instructions
    assert llvm_mca(manifest, "mul", "thumbv7a", "cortex-a57") <= cycles
