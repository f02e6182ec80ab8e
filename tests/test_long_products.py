"""Long products on x86-64: across the lanes of AVX-512 IFMA, and as loops on words."""

import json

import pytest
from programs import build_program
from support import assert_sound, build, edit_source, needs_host, run_tool

import emulate
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula, generate, load_spec

# The first has a word more than two vectors, and the second has no spare bit.
ODD_WORDS, FULL_WORDS = "2^1030*1335-1", "2^1024-105"
IN_STRIPS = "2*3^1110*239+1"
NARROW = """
def f(a: Fp, b: Fp, n: Count) -> Fp:
    for _ in range(n):
        a = a * b * a * b + b
    return a * b
"""
MAIN = """#include <stdio.h>
#include "f.h"

int main(void) {
    uint64_t x[16] = {3, [15] = 5};
    for (int i = 0; i < 9; i++) f_mul(x, x, x);
    for (int i = 15; i >= 0; i--) printf("%016llx", (unsigned long long)x[i]);
}
"""


@pytest.fixture(scope="module")
def files():
    options = {"ops": ("mul",), "simd": True, "reduced": True, "effort": 0, "prefix": "f"}
    return generate("csidh1024", "x86-64", **options).files


def written(files, folder):
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / "f.json"


@pytest.fixture
def product(files, tmp_path):
    return written(files, tmp_path)


def proof_of(path, kernel="mul_lanes"):
    manifest = emulate.load_manifest(path)
    return attempt_proof(manifest, build_image(manifest), manifest.kernels[kernel], 20)


def test_the_product_in_lanes_is_proved(product):
    assert proof_of(product).verdict == "proved"


def test_a_shift_by_secret_counts_is_not_proved(product):
    edit_source(product, r"(vpsrlvq +\w+, (\w+), )\w+", r"\1\2")
    proof = proof_of(product)
    assert (proof.verdict, "counts that vary" in proof.detail) == ("not proved", True)


@pytest.mark.long
@pytest.mark.parametrize(("right", "wrong"), [("vpsrlvq", "vpsllvq"), ("vpsllvq", "vpsrlvq")])
def test_a_shift_the_wrong_way_is_not_proved(product, right, wrong):
    edit_source(product, right, wrong)
    assert proof_of(product).verdict != "proved"


@needs_host("x86-64")
def test_a_cpu_without_the_lanes_gets_the_same_words(product):
    p, x = load_spec("csidh1024").p, 3 + (5 << 960)
    for _ in range(9):
        x = x * x * pow(2, -1024, p) % p
    (product.parent / "main.c").write_text(MAIN)
    run_tool("gcc", "main.c", "f.S", cwd=product.parent)
    program = product.parent / "a.out"
    assert int(run_tool(program), 16) == x
    assert int(run_tool("qemu-x86_64", "-cpu", "Nehalem,+adx,+bmi1,+bmi2", program), 16) == x


@pytest.mark.parametrize(("prime", "simd"), [("csidh1024", None), ("p957z", True)])
def test_it_takes_the_option_and_a_long_prime(prime, simd):
    assert "zmm" not in generate(prime, "x86-64", ops=("sqr",), simd=simd, effort=0).assembly


@pytest.mark.long
@pytest.mark.parametrize(
    ("prime", "options"),
    [
        (ODD_WORDS, {"ops": ("sum_of_products",)}),
        (FULL_WORDS, {"ops": ("sqr", "to_mont", "mul"), "wipe": False}),
    ],
)
def test_other_shapes_and_callers(tmp_path, prime, options):
    path = build(tmp_path, prime, "x86-64", simd=True, **options)
    assert all(each["when"] for each in json.loads(path.read_text())["kernels"].values())
    assert_sound(path)


@pytest.mark.long
def test_a_narrow_program_takes_them_unasked(tmp_path):
    path = build_program(tmp_path, NARROW, "csidh1024", "x86-64")
    names = emulate.load_manifest(path).kernels
    assert any(name.endswith("_lanes") for name in names)
    assert not any(name.startswith("stage") for name in names)
    assert_sound(path)


@pytest.mark.long
def test_a_formula_keeps_to_words_when_told():
    assert (
        "zmm" not in compile_formula("xadd", "csidh1024", "x86-64", simd=False, effort=0).assembly
    )


@pytest.fixture(scope="module")
def files_in_strips():
    """Its prime leaves the last strip short, and has elements below 2p."""
    return generate(IN_STRIPS, "x86-64", ops=("mul", "sqr"), effort=0, prefix="f").files


@pytest.fixture
def in_strips(files_in_strips, tmp_path):
    return written(files_in_strips, tmp_path)


@pytest.mark.long
def test_a_product_too_long_to_fetch_is_a_loop_over_strips(in_strips):
    assert "add_and_divide_512_2p_to_3p" in emulate.load_manifest(in_strips).kernels
    assert_sound(in_strips)


@pytest.mark.long
@pytest.mark.parametrize(
    ("kernel", "right", "wrong"),
    [
        # It drops a word of the running sum, or takes the same strip again.
        (
            "add_and_divide_256_2p_to_3p",
            r"(?s)(f_add_and_divide_256\w+,.*?)\[rdi \+ 8\]",
            r"\1[rdi]",
        ),
        ("mul", r"(?s)(function f_mul,.*?)\b64\b", r"\g<1>0"),
    ],
)
def test_a_fault_in_the_strips_is_not_proved(in_strips, kernel, right, wrong):
    edit_source(in_strips, right, wrong)
    assert proof_of(in_strips, kernel).verdict != "proved"


@pytest.mark.long
def test_a_prime_too_long_for_straight_code_gets_lanes_too(tmp_path):
    path = build(tmp_path, "2^2203-1", "x86-64", ops=("sqr",), simd=True)
    assert "sqr_lanes" in emulate.load_manifest(path).kernels
    assert_sound(path)
