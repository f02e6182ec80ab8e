"""The operations on arrays: called from C, in lanes and on words, and with planted faults."""

import random
from dataclasses import replace

import pytest
from support import assert_sound, build, edit_source, first_is_quick, needs_host, run_tool

from emulate import check, load_manifest
from emulate.model.arrays import ON_ARRAYS
from emulate.model.integers import Integers
from emulate.proof import attempt_proof, first_call_proof
from emulate.run.assemble import build_image
from emulate.run.testing import count_kernel
from generator import generate

ALL = ",".join(ON_ARRAYS)
TWO_WORDS = "2^122-3"
# It compares each with the kernels for one element, at every length up to two blocks and more.
PROGRAM = r"""
#include <stdio.h>
#include <string.h>
#include "f.h"

enum { N = 41 };
typedef f_word element[f_WORDS];
static element a[N], b[N], w[N], r[N], s[N], x, y;

#define EACH(call, wanted, found) \
    call; \
    for (int i = 0; i < n; i++) { wanted; if (!f_is_equal(x, found)) return puts(#call); } \
    if (memcmp(r[n], a[n], sizeof x)) return puts("past the end");

int main(void) {
    for (int i = 0; i < N; i++) {
        f_mul_small(x, i ? b[i - 1] : f_one, 3 + i);
        f_inv(a[i], x);
        f_add(b[i], a[i], f_one);
        f_neg(w[i], x);
    }
    for (int i = 2; i < N; i += 7) f_sub(a[i], a[i], a[i]);
    for (int n = 0; n < N; n++) {
        memcpy(r, a, sizeof r);
        EACH(f_vec_mul(*r, *r, *b, n), f_mul(x, a[i], b[i]), r[i])
        EACH(f_vec_add(*r, *a, *b, n), f_add(x, a[i], b[i]), r[i])
        EACH(f_vec_sub(*r, *a, *b, n), f_sub(x, a[i], b[i]), r[i])
        EACH(f_vec_scale(*r, *a, w[3], n), f_mul(x, a[i], w[3]), r[i])
        EACH(f_vec_inv(*r, *a, n), f_inv(x, a[i]), r[i])
        EACH(f_batch_inv(*r, *w, n), f_inv(x, w[i]), r[i])
        EACH(memcpy(r, a, sizeof r); f_batch_inv(*r, *r, n), f_inv(x, a[i]), r[i])
        memcpy(r, a, sizeof r);
        memcpy(s, b, sizeof s);
        EACH(f_butterflies(*r, *s, *w, n), f_mul(x, b[i], w[i]); f_add(x, a[i], x), r[i])
        EACH(, f_mul(x, b[i], w[i]); f_sub(x, a[i], x), s[i])
        f_dot(y, *a, *w, n);
        for (int i = 0; i < n; i++) { f_mul(x, a[i], w[i]); f_sub(y, y, x); }
        if (!f_is_zero(y)) return puts("dot");
    }
    puts("right");
    return 0;
}
"""


@needs_host("x86-64")
@pytest.mark.parametrize(
    ("prime", "options"),
    first_is_quick(
        [
            ("bn254", {}),
            ("bn254", {"simd": False}),
            ("secp256k1", {}),
            ("2^255-19", {"wipe": False}),
            ("csidh1024", {"simd": True}),
        ]
    ),
)
def test_they_agree_with_the_kernels_for_one_element(tmp_path, prime, options):
    ops = f"{ALL},mul,add,sub,neg,inv,mul_small,is_equal,is_zero"
    build(tmp_path, prime, "x86-64", ops=ops, **options)
    (tmp_path / "main.c").write_text(PROGRAM)
    run_tool("cc", "-o", tmp_path / "main", tmp_path / "main.c", tmp_path / "f.S")
    assert run_tool(tmp_path / "main").strip() == "right"


@pytest.mark.parametrize(
    "target", first_is_quick(["aarch64", "x86-64", "cortex-m4", "riscv32", "c32", "armv7-neon"])
)
def test_they_are_tested_and_proved(tmp_path, target):
    assert_sound(build(tmp_path, TWO_WORDS, target, ops=ALL))


@pytest.mark.long
@pytest.mark.parametrize("prime", ["nistp256", "2^130-5"])
def test_blocks_in_lanes_are_proved_with_little_room(tmp_path, prime):
    path = build(tmp_path, prime, "x86-64", ops="vec_mul,dot,butterflies")
    manifest = load_manifest(path)
    image = build_image(manifest)
    stages = [x for name, x in manifest.kernels.items() if name.startswith("stage")]
    assert [attempt_proof(manifest, image, x).verdict for x in stages] == ["proved"] * 3


@pytest.mark.parametrize(
    ("options", "has_lanes"),
    [
        ({"ops": ["vec_mul"]}, True),
        ({"ops": ["vec_mul"], "simd": False}, False),
        ({"ops": ["batch_inv"]}, False),
        ({"ops": ["batch_inv"], "simd": True}, True),
    ],
)
def test_lanes_come_with_the_arrays(options, has_lanes):
    assert ("zmm" in generate(TWO_WORDS, "x86-64", effort=0, **options).assembly) == has_lanes


def test_batch_inv_takes_one_inversion(tmp_path):
    manifest = load_manifest(build(tmp_path, "bn254", "aarch64", ops="batch_inv,inv,mul"))
    image, kernel = build_image(manifest), manifest.kernels["batch_inv"]
    longer = replace(kernel, contract=kernel.contract.with_lengths({"n": 100}))
    kernels = longer, manifest.kernels["inv"], manifest.kernels["mul"]
    batch, inverse, product = (count_kernel(manifest, image, x).multiplies for x in kernels)
    assert batch == inverse + 300 * product


def test_the_restatements_give_inverses(tmp_path):
    layout = load_manifest(build(tmp_path, "2^7-1", "aarch64", ops="copy")).layout
    operation, source = ON_ARRAYS["batch_inv"], random.Random(0)
    for n in range(20):
        entries = (source.choice((0, source.randrange(254))) for _ in range(n))
        values = {"n": n} | {f"a.{at}": each for at, each in enumerate(entries)}
        wanted = {
            f"r.{at}": pow(values[f"a.{at}"], 125, 127) * layout.radix**2 % 127 for at in range(n)
        }
        for restated in operation.restated:
            assert {x: y % 127 for x, y in restated(Integers(layout), values).items()} == wanted


@pytest.mark.parametrize(
    ("name", "pattern", "replacement"),
    first_is_quick(
        [
            # In place, it would go to the routine that needs r apart.
            ("batch_inv_scalar", r"(batch_inv_scalar, .*?)jne ", r"\1je "),
            ("vec_mul", r"(f_vec_mul, global.*?and +\w+, )7", r"\g<1>3"),
            ("vec_inv", r"(f_vec_inv, global.*?)call +\S+_nonzero\n", r"\1call .L.f_copy\n"),
            ("dot", r"(f_dot, global.*?)call +\S+_add\w*\n", r"\1call .L.f_copy\n"),
            ("stage_butterflies", r"(f_stage_butterflies, .*?)vpsubq", r"\1vpaddq"),
            ("stage_dot", r"(f_stage_dot, .*?)vpmadd52huq", r"\1vpmadd52luq"),
        ]
    ),
)
def test_a_planted_fault_is_not_proved(tmp_path, name, pattern, replacement):
    ops = "batch_inv,vec_inv,vec_mul,dot,butterflies"
    path = build(tmp_path, TWO_WORDS, "x86-64", ops=ops, wipe=False)
    edit_source(path, f"(?s){pattern}", replacement)
    manifest = load_manifest(path)
    proof = attempt_proof(manifest, build_image(manifest), manifest.kernels[name])
    assert proof.verdict != "proved"
    assert "internal error" not in proof.detail


def test_a_first_call_may_not_turn_on_whether_it_is_in_place(tmp_path):
    path = build(tmp_path, TWO_WORDS, "x86-64", ops="batch_inv", simd=True)
    early = r"\1    cmp rsi, rdi\n    jne 97f\n    ret\n97:\n"
    edit_source(path, r"(?s)(function f_batch_inv, global.*?ja +2f\n)", early)
    manifest = load_manifest(path)
    proof = first_call_proof(manifest, build_image(manifest), manifest.kernels["batch_inv"], 60)
    assert proof.verdict != "proved"


@pytest.mark.long
def test_an_entry_for_windows_may_not_skip_a_call_in_place(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64", ops="batch_inv")
    skip = r"cmp rsi, rdi\n    jne 97f\n    cmp rdx, 1000\n    je 98f\n97:"
    planted = rf"    .ifc \\name,f_batch_inv\n    {skip}\n    .endif\n\g<1>98:\n"
    edit_source(path, r"(    call    \.L\.\\name\n)", planted)
    assert any("batch_inv" in each for each in check(path, test=False).failures)


def test_a_plain_name_in_rust_must_only_jump(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64", ops="add", lang="rust")
    edit_source(path, r"(    jmp \\name\\\(\)\.h)", r"    ret\n\1")
    assert any("f_add" in each for each in check(path).failures)


def test_the_header_promises_only_the_sharing_that_is_proved():
    header = generate(
        TWO_WORDS, "aarch64", effort=0, ops=["vec_scale", "dot", "butterflies"]
    ).header
    assert "Any two buffers" not in header
    assert "apart all the same: r from k." in header
    assert "apart all the same: r from a, r from b." in header
    assert "No buffer that it writes may overlap another." in header
