"""Programs, from their text to proved code."""

import json
import random
import re

import pytest
from programs import SAMPLES, build_program, random_program
from support import assert_refused, assert_sound, fieldsmith, first_is_quick

import emulate
from emulate.run.assemble import build_image
from emulate.run.runner import Call, Runner
from emulate.run.testing import safe_caller
from generator import compile_formula

TARGETS = ("aarch64", "x86-64", "cortex-m4f", "riscv64", "c64")
FP12 = """
Fp6 = extension(Fp2, 3, Fp2(1, 1))
Fp12 = extension(Fp6, 2, Fp6(0, 1, 0))
def f(a: Fp12, b: Fp12) -> Fp12:
    return a * b
"""
# By program: its function, and the arguments and the result in hex. They are from RFC 7748, 5.2,
# and from RFC 5903, 8.1.
P256_BASE = (
    "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
    "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"
)
VECTORS = {
    "x25519": (
        "x25519",
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    "x448": (
        "x448",
        "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121"
        "700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3",
        "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9"
        "814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086",
        "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f"
        "e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f",
    ),
    "p256": (
        "ecdh",
        "c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433",
        P256_BASE,
        "dad0b65394221cf9b051e1feca5787d098dfe637fc90b9ef945d0c3772581180"
        "5271a0461cdb8252d61f1c456fa3e59ab1f45b33accf5f58389e0577b8990bb3",
    ),
}


def number(digits):
    return int.from_bytes(bytes.fromhex(digits), "little")


def outcome(path, name, *arguments):
    manifest = emulate.load_manifest(path)
    kernel = manifest.kernels[name]
    values = {x.name: number(y) for x, y in zip(kernel.contract.inputs, arguments, strict=True)}
    runner = safe_caller(*manifest.for_kernel(kernel, build_image(manifest)))
    return runner.call(kernel, Call(values, kernel.contract.separate))


@pytest.mark.parametrize(
    ("name", "target"), first_is_quick([(name, x) for name in VECTORS for x in TARGETS])
)
def test_a_bundled_program_is_proved_and_gives_the_standards_answer(tmp_path, name, target):
    function, k, point, result = VECTORS[name]
    assert_sound(path := compile_formula(name, None, target, effort=0).write(tmp_path))
    assert outcome(path, function, k, point).values == {"r": number(result)}


def test_ecdh_gives_false_and_zeros_for_a_bad_point_and_for_infinity(tmp_path):
    path = compile_formula("p256", None, "aarch64", effort=0).write(tmp_path)
    _, k, point, result = VECTORS["p256"]
    order = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"
    cases = ((k, point), (k, point[:-1] + "4"), (order, point), ("00" * 32, point))
    found = [outcome(path, "ecdh", *each) for each in cases]
    assert [(x.values["r"], bool(x.returned)) for x in found] == [
        (number(result), True),
        *[(0, False)] * 3,
    ]


@pytest.mark.parametrize(
    ("name", "target"),
    [
        pytest.param(name, target, marks=() if at == index else pytest.mark.long)
        for index, name in enumerate(SAMPLES)
        for at, target in enumerate(("cortex-m4f", "x86-64", "aarch64", "riscv32", "c32"))
    ],
)
def test_each_kind_of_loop_and_call_is_proved(tmp_path, name, target):
    assert_sound(build_program(tmp_path, SAMPLES[name], target=target))


@pytest.mark.parametrize("seed", first_is_quick([111, *range(14, 28)]))
def test_a_random_program_agrees_with_its_text(tmp_path, seed):
    text = random_program(random.Random(seed))
    assert_sound(build_program(tmp_path, text, target=TARGETS[seed % len(TARGETS)]))


@pytest.mark.long
def test_a_product_in_fp12_has_twelve_reductions_unless_another_way_is_cheaper(
    tmp_path, monkeypatch
):
    chosen = assert_sound(build_program(tmp_path, FP12, "bls12_381")).kernels["f"].counts
    monkeypatch.setattr("generator.compiler.kernels.Compiler.step_prices", lambda _: ())
    usual = assert_sound(path := build_program(tmp_path, FP12, "bls12_381")).kernels["f"].counts
    assert min(chosen.modelled_cycles.values()) < min(usual.modelled_cycles.values())
    body = path.with_suffix(".S").read_text().partition("function p_f,")[2]
    callees = re.findall(r"bl +p_program_(\w+)", body.partition("end_function")[0])
    assert callees.count("redc") == 12
    assert {x for x in callees if x.startswith(("mul", "sqr", "fp2_mul"))} == {"mul_wide"}


def test_a_loop_that_is_too_long_to_run_is_proved_and_never_called_verified(tmp_path):
    text = "def f(x: Fp):\n    for _ in range(2^30):\n        x = x^2 + 3\n    return x"
    report = emulate.check(path := build_program(tmp_path, text))
    assert (report.kernels["f"].proof.verdict, report.kernels["f"].verification) == ("proved", None)
    assert "too long to run" in emulate.verify(path).failures[0]


@pytest.mark.long
@pytest.mark.parametrize("prime", ["2^16+1", "2^61-1", "2^64-59", "2^64-2^32+1"])
def test_a_root_is_found_for_every_prime(tmp_path, prime):
    text = "def f(x: Fp, z: Fp2):\n    return (sqrt(x^2)^2 == x^2) & (sqrt(z^2)^2 == z^2)"
    assert_sound(path := build_program(tmp_path, text, prime))
    manifest = emulate.load_manifest(path)
    runner, kernel = Runner(manifest, build_image(manifest)), manifest.kernels["f"]
    for seed in range(8):
        parts = (part for each in kernel.contract.inputs for part in each.parts)
        values = {x: random.Random(f"{seed}{x}").randrange(manifest.layout.p) for x in parts}
        assert runner.call(kernel, Call(values, kernel.contract.separate)).returned


@pytest.mark.parametrize("target", first_is_quick(["x86-64", "cortex-m4", "c64"]))
def test_arguments_beyond_the_registers_arrive_in_every_build(tmp_path, target):
    text = "def f(a: Fp, b: Fp, c: Fp, d: Fp, e: Fp, k: Bit, g: Fp, n: Count):\n"
    text += "    for _ in range(n):\n        a = a * g\n    return a * b, select(k, c * d, e)"
    assert_sound(build_program(tmp_path, text, target=target), every_build=True)


def test_the_header_and_the_manifest_name_the_text_and_what_must_be_apart(tmp_path):
    path = build_program(tmp_path, SAMPLES["arrays"])
    digest = json.loads(path.read_text())["kernels"]["f"]["digest"]
    header = path.with_suffix(".h").read_text()
    assert f"of the program {digest}" in header
    assert "These must be apart all the same: r0 from in_x, r1 from in_a." in header
    path.write_text(path.read_text().replace("Fp(1)", "Fp(2)"))
    with pytest.raises(emulate.BadInput, match="'digest' is not that of its text"):
        emulate.load_manifest(path)


def test_the_command_takes_the_prime_from_a_file_as_windows_saves_it(tmp_path):
    text = "\ufeffprime = 2^61 - 1\r\n\r\ndef mul(a: Fp, b: Fp):\r\n\treturn a * b\r\n"
    (tmp_path / "two.program").write_bytes(text.encode())
    arguments = ("formula", "two.program", "-t", "aarch64", "--effort", "0", "-o", "build")
    verdict = fieldsmith(*arguments, cwd=tmp_path).stdout
    assert "verified, proved" in verdict
    digest = json.loads((tmp_path / "build/p61_two.json").read_text())["kernels"]["mul"]["digest"]
    assert f"whose digest is {digest}" in verdict
    assert "void p61_mul_formula(" in (tmp_path / "build/p61_two.h").read_text()
    assert_refused(fieldsmith(*arguments, "--prime", "p434", cwd=tmp_path), "not the prime")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if c:\n        a = a * a\n    return a", "line 2, column 5: .*select"),
        ("return a if is_zero(a) else a + 1", "line 2, .*select"),
        ("return t[2]", "line 2, column 12: .*index"),
        ("for i in range(9):\n        a = select(k[i], a, a^2)\n    return a", "line 3, "),
        ("return a + k", "line 2, column 12: cannot apply"),
        ("while 1:\n        a = a * a\n    return a", "line 2, column 5: .*while"),
        ("import os\n    return a", "line 2, column 5: .*import"),
        ("return a.__class__", "line 2, "),
        ("return f(a, t, k, c)", "line 2, .*(deep|itself|recurs)"),
        ("return [a] * 10^9", "line 2, "),
        ("return a^(2^(2^40))", "line 2, "),
    ],
)
def test_a_bad_program_gets_one_line_with_the_place_and_the_cause(tmp_path, body, cause):
    with pytest.raises(emulate.BadInput, match=cause) as refusal:
        build_program(tmp_path, f"def f(a: Fp, t: Fp[2], k: Bits[8], c: Bit):\n    {body}")
    assert "\n" not in str(refusal.value)


def test_many_products_in_a_tower_share_one_copy_of_each_kind(tmp_path):
    text = "K = extension(Fp, 3, 5)\ndef f(a: K, b: Fp[2]):\n    return a^0xBEEFBEEFBEEF / a"
    kernels = assert_sound(build_program(tmp_path, text)).kernels
    assert sorted(x[:7] for x in kernels if x.startswith("fp3_")) == [
        "fp3_inv",
        "fp3_mul",
        "fp3_sqr",
    ]


def test_a_mask_with_gaps_and_a_choice_of_bits_are_proved(tmp_path):
    text = "def f(k: Bits[13], c: Bit):\n    return k & 0x15A3 | 4, select(~c, k[3:13], k[0:10])"
    assert_sound(build_program(tmp_path, text))


@pytest.mark.parametrize("target", ["x86-64", "cortex-m4f"])
def test_bits_are_inverted_by_one_kernel(tmp_path, target):
    text = "def f(k: Bits[90], c: Bit):\n    return ~k[3:80] + [~c, ~k[85], ~k[84]] + k[0:9]"
    kernels = assert_sound(build_program(tmp_path, text, target=target)).kernels
    # The second copies the result to its place, which may be that of k.
    assert [name[:4] for name in kernels] == ["f", "wire", "wire"]


def test_calls_that_double_at_each_level_are_compiled_once_each(tmp_path):
    text = "def _g(x, n):\n    return _g(x, n - 1) * _g(x + 1, n - 1) if n else x\n"
    path = build_program(tmp_path, text + "def f(x: Fp):\n    return _g(x, 32)")
    assert len(emulate.load_manifest(path).kernels) < 40
