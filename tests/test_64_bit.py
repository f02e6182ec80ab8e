"""AArch64 and x86-64: the kernels are right, and the checks catch what is not."""

import random
import re

import gmpy2
import pytest
from support import WIDE_TARGETS, assert_sound, build, edit_source, run_tool

import emulate

PRODUCTS = ("mul", "sqr", "mul_wide", "sqr_wide", "redc")
pytestmark = pytest.mark.parametrize("target", WIDE_TARGETS)


@pytest.mark.long
@pytest.mark.parametrize(
    ("prime", "options"),
    [("p248_5", {}), ("2^128-159", {"wipe": True}), ("15*2^27+1", {"optimize": "size"})],
)
def test_every_operation(tmp_path, target, prime, options):
    assert len(assert_sound(build(tmp_path, prime, target, **options)).kernels) >= 28


@pytest.mark.parametrize("words", [3, 9, 13, 32])
@pytest.mark.long
def test_lengths_that_spill(tmp_path, target, words):
    prime = int(gmpy2.prev_prime(random.Random(words).getrandbits(64 * words - words % 3)))
    assert_sound(build(tmp_path, prime, target, ops="mul,sqr,add,sub"))


@pytest.mark.parametrize(
    ("mul", "redc"),
    [("karatsuba", "karatsuba"), ("strips", "large-radix"), ("product-scanning", "inline")],
)
def test_other_methods(tmp_path, target, mul, redc):
    assert_sound(build(tmp_path, "p434", target, mul=mul, redc=redc, ops="mul,sqr"))


def test_karatsuba_saves_multiplies_in_the_reduction(tmp_path, target):
    with_it, without = (
        emulate.verify(build(tmp_path, "p503", target, ops="redc", redc=redc)).kernels["redc"]
        for redc in ("karatsuba", "interleaved")
    )
    assert with_it.counts.multiplies < without.counts.multiplies


FAULTS = {
    "aarch64": [
        (r"adcs ", "adds ", "expected"),
        (r"\bx19\b(?=.*\[sp\], #)", "x18", "x18"),
        (r"ret\n", "str x1, [sp, #-8]\nret\n", "below the stack pointer"),
        (r"ret\n", "ldr x1, [x0]\ncmn x1, x1\nb.hs 1f\nnop\n1: ret\n", "constant time"),
    ],
    "x86-64": [
        (r"adox ", "adcx ", "expected"),
        (r"(f_mul, global[\s\S]*?)pop +rbx", r"\1pop rcx", "rbx"),
        (
            r"(f_mul, global[\s\S]*?)ret\n",
            r"\1mov [rsp - 8], rdx\nret\n",
            "below the stack pointer",
        ),
        (
            r"(f_mul, global[\s\S]*?)ret\n",
            r"\1test byte ptr [rdi], 1\nje 1f\nnop\n1: ret\n",
            "constant time",
        ),
    ],
}


@pytest.mark.parametrize("index", range(4))
def test_planted_faults_fail_both_checks(tmp_path, target, index):
    manifest, (pattern, replacement, cause) = (
        build(tmp_path, "p434", target, ops="mul"),
        FAULTS[target][index],
    )
    edit_source(manifest, pattern, replacement)
    assert cause in emulate.prove(manifest).failures[0]
    if cause != "constant time":  # testing sees that only if its operands happen to differ so
        assert cause in emulate.verify(manifest).failures[0]


def test_reserved_registers_are_left_alone(tmp_path, target):
    source = build(tmp_path, "p751", target, ops="fp2_mul").with_suffix(".S").read_text()
    assert re.search(r"\b(x28|r15)\b", source)
    assert not re.search(r"\b[xw](18|29|30)\b|\bxmm", source)


def test_the_selftest_runs(tmp_path, target):
    build(tmp_path, "2^127-1", target, selftest=True, ops="mul,from_bytes,mul_small,is_zero")
    gcc, runner = ("gcc", []) if target == "x86-64" else ("aarch64-linux-gnu-gcc", ["qemu-aarch64"])
    run_tool(gcc, "-Wall", "-Wextra", "-static", "f_selftest.c", "f.S", "-o", "t", cwd=tmp_path)
    assert run_tool(*runner, tmp_path / "t").endswith("12 of 12 vectors right\n")
