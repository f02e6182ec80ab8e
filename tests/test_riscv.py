"""RISC-V: the kernels are right, the checks catch what is not, and GCC can build them."""

import pytest
from support import assert_sound, build, edit_source, hand_written, run_tool

import emulate
import generator
from emulate.model.formulas import load_formula
from generator.compiler.formulas import compile_formula

TARGETS = ("riscv32", "riscv64")
SOME = "mul,sqr,add,sub,half,is_equal,cswap,fp2_mul,from_bytes,inv"


@pytest.mark.parametrize("target", TARGETS)
def test_some_operations_with_wiping(tmp_path, target):
    assert_sound(build(tmp_path, "2^89-1", target, ops=SOME, wipe=True))


@pytest.mark.long
@pytest.mark.parametrize(
    ("target", "prime", "form"),
    [("riscv32", "2^128-159", "plain"), ("riscv64", "2^130-5", "montgomery")],
)
def test_every_operation(tmp_path, target, prime, form):
    assert len(assert_sound(build(tmp_path, prime, target, form=form)).kernels) >= 28


def test_a_repeated_formula_that_wipes(tmp_path):
    spec, formula = generator.load_spec("2^61-1"), load_formula("theta_dbl")
    output = compile_formula(formula, spec, "riscv64", repeat=True, wipe=True, effort=0)
    assert_sound(output.write(tmp_path))


@pytest.mark.parametrize(("target", "most"), [("riscv32", 580), ("riscv64", 171)])
@pytest.mark.long
def test_the_instructions_of_a_product(tmp_path, target, most):
    manifest = build(tmp_path, "p248_5", target, ops="mul", effort=1, wipe=False)
    assert emulate.verify(manifest).kernels["mul"].counts.instructions <= most


@pytest.mark.parametrize("target", TARGETS)
def test_a_signed_comparison_for_a_carry_is_refuted(tmp_path, target):
    manifest = build(tmp_path, "2^127-1", target, ops="mul")
    edit_source(manifest, r"sltu ", "slt ")
    assert emulate.prove(manifest).kernels["mul"].proof.verdict == "refuted"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("", None),
        ("beqz t0, 1f; 1:", "branch"),
        ("divu t1, t0, t0", "divides"),
        ("mv s1, t0", "s1"),
        ("mv gp, t0", "gp"),
        ("lh t1, 1(a1)", "misaligned"),
    ],
)
def test_hand_written_faults(tmp_path, fault, cause):
    body = f"lw t0, 0(a1); {fault}; sw t0, 0(a0); ret"
    failures = emulate.prove(hand_written(tmp_path, body, "copy", target="riscv32")).failures
    assert cause in failures[0] if cause else not failures


def test_gcc_builds_the_self_test_and_qemu_passes_it(tmp_path):
    build(tmp_path, "2^127-1", "riscv64", ops=SOME, selftest=True)
    flags = "-O1", "-Wall", "-Wextra", "-static"
    run_tool("riscv64-linux-gnu-gcc", *flags, "f.S", "f_selftest.c", "-o", "test", cwd=tmp_path)
    assert "mul" in run_tool("qemu-riscv64", tmp_path / "test")


def test_a_flag_from_two_borrows_that_exclude_each_other(tmp_path):
    """The top word of p is all ones, so its comparison is an addition of 1."""
    assert_sound(build(tmp_path, "2^128-275", "riscv64", ops="from_bytes"))
