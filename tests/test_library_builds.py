"""`integrate` changes arithmetic and nothing else, and every build runs where it did."""

import re

import pytest
from support import assert_refused, build, edit_manifest, fieldsmith, needs_host, run_tool

from emulate import load_manifest
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from emulate.run.runner import Call, Runner
from generator.compiler.kernels import compiler_for
from generator.integration.builds import build_conditions
from generator.integration.changes import changed
from generator.integration.tree import digest
from generator.profiles import bundled_profiles, load_profile
from generator.profiles.library import Change
from generator.spec.options import Options

MAIN = """#include <stdint.h>
#include <stdio.h>

void toy_mul(uint64_t *r, const uint64_t *a, const uint64_t *b);

void toy_mul(uint64_t *r, const uint64_t *a, const uint64_t *b) { *r = *a + *b; }

int main(void) {
    uint64_t x[2] = {3, 0}, y[2] = {4, 0};
    toy_mul(x, x, y);
    printf("%d", (int)x[0]);
}
"""
PROFILE = """
[kernels]
mul_wide = { symbol = "toy_mul", arguments = ["r", "a", "b"], in_place = true }

[library]
name = "Toy"
version = "1"
targets = ["x86-64"]
marks = {}
version_marks = {}
any_cpu = true
sets = [{ prime = "2^61-1", prefix = "small", if_present = "main.c", folder = "made" }]

[[library.edits]]
file = "main.c"
if_defined = "FAST"
changes = [{ function = "toy_mul", drop = "function" }]
"""
ARM = "arm-linux-gnueabihf-gcc"


@needs_host("x86-64")
def test_a_build_for_any_cpu_runs_without_adx_and_another_keeps_the_librarys_code(tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    (tmp_path / "toy.toml").write_text(PROFILE)
    command = "integrate", tmp_path, "-t", "x86-64", "--profile", tmp_path / "toy.toml"
    assert "tested and proved" in fieldsmith(*command, "--effort", 0).stdout
    compiler = "gcc", "-Wall", "-Wextra", "-Werror", "-O2", "main.c"
    run_tool(*compiler, "-o", "own", cwd=tmp_path)
    assert run_tool(tmp_path / "own") == "7"
    sources = "made/small_any_cpu.c", "made/small_any_cpu.S"
    run_tool(*compiler, "-DFAST", "-DFIELDSMITH_NO_LAYOUT_CHECK", *sources, cwd=tmp_path)
    assert run_tool(tmp_path / "a.out") == "12"
    assert run_tool("qemu-x86_64", "-cpu", "Nehalem", tmp_path / "a.out") == "12"
    assert "mulx" in run_tool("objdump", "-d", tmp_path / "a.out")


def integrate_toy(folder, profile):
    (folder / "toy.toml").write_text(profile.replace("any_cpu = true", ""))
    options = "--profile", folder / "toy.toml", "--effort", 0, "--no-verify"
    return fieldsmith("integrate", folder, "-t", "x86-64", *options)


def test_a_set_with_another_prime_is_refused(tmp_path):
    profile = PROFILE.replace("if_present", 'prime_in = "main.c", if_present')
    (tmp_path / "main.c").write_text(f"{MAIN}#define P 0x1FFFFFFFFFFFFFE1")
    assert_refused(integrate_toy(tmp_path, profile), "does not hold the prime")
    (tmp_path / "main.c").write_text(f"{MAIN}#define P 0x1FFFFFFFFFFFFFFF")
    assert integrate_toy(tmp_path, profile).returncode == 0


def test_a_tree_that_has_lost_its_record_is_not_called_the_users_own(tmp_path):
    digests = f'digests = {{ "main.c" = "{digest(MAIN.encode())}" }}\nsets'
    profile = PROFILE.replace("sets", digests)
    (tmp_path / "main.c").write_text(MAIN)
    assert integrate_toy(tmp_path, profile).returncode == 0
    (tmp_path / "fieldsmith-undo.json").unlink()
    assert_refused(integrate_toy(tmp_path, profile), "fieldsmith-undo.json is missing")


@pytest.mark.parametrize(
    "change",
    [
        Change(function="f", drop="body", put="new();\n"),
        Change(function="f", drop="function"),
        Change(function="f", put="new();"),
        Change(function="f", at="for", drop="block", put="new();"),
        Change(at="old", nth=0, drop="match", put="new"),
        Change(at=r"\Z", put="int new;\n"),
        Change(drop="file", put="int new;\n"),
    ],
)
def test_a_guarded_change_counts_only_with_its_macro(tmp_path, change):
    def tokens(source, *flags):
        (tmp_path / "x.c").write_text(source)
        return re.findall(r"\w+|\S", run_tool("gcc", "-E", "-P", *flags, tmp_path / "x.c"))

    text = "void f(void) { // why\n    for (;;) {\n        if (!old(1)) old(2);\n    }\n}\nint g;"
    guarded = changed(text, change, "FAST")
    assert tokens(guarded) == tokens(text)
    assert tokens(guarded, "-DFAST") == tokens(changed(text, change).replace(";int", "; int"))


@pytest.mark.parametrize(
    ("target", "simd", "compiler", "runs"),
    [
        ("x86-64", True, "gcc", False),
        ("x86-64", True, "gcc -march=haswell", False),
        ("x86-64", True, "gcc -march=broadwell", True),
        ("aarch64", True, "gcc", False),
        ("aarch64", True, "aarch64-linux-gnu-gcc", True),
        ("armv7-a", False, ARM, True),
        ("armv7-a", False, f"{ARM} -marm -march=armv6+fp", False),
        ("armv7-a", True, ARM, False),
        ("armv7-neon", False, ARM, False),
        ("armv7-neon", False, f"{ARM} -mfpu=neon", True),
        ("cortex-m4f", False, "arm-none-eabi-gcc -mcpu=cortex-m4", False),
        ("cortex-m4f", False, "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard", True),
    ],
)
@needs_host("x86-64")
def test_code_is_taken_only_where_the_flags_promise_its_instructions(
    tmp_path, target, simd, compiler, runs
):
    conditions = build_conditions(compiler_for(2**127 - 1, Options(target, "f", simd=simd)))
    (tmp_path / "x.c").write_text(f"#if {conditions['if_it_runs']}\nruns\n#endif\n")
    assert ("runs" in run_tool(*compiler.split(), "-E", "-P", tmp_path / "x.c")) == runs


@pytest.mark.parametrize("name", bundled_profiles())
def test_no_profile_touches_a_source_of_randomness(name):
    for edit in load_profile(name).library.edits:
        assert not re.search("rand|rng|drbg", edit.file)
        # That folder has SQIsign's generators, and dCTIDH's arithmetic.
        assert name == "dctidh" or "common/" not in edit.file
        # SQIsign's build type also chooses its generator, so only the field's folder may set it.
        if any("set(SQISIGN_BUILD_TYPE" in change.put for change in edit.changes):
            assert edit.file == "src/gf/CMakeLists.txt"


@pytest.mark.parametrize("target", ["armv7-a", "aarch64", "x86-64"])
def test_sidhs_sums_and_differences_are_those_of_the_library_word_for_word(tmp_path, target):
    p = 2**127 - 1
    manifest = load_manifest(build(tmp_path, p, target, profile="pqcrypto-sidh", extra_word=True))
    runner = Runner(manifest, build_image(manifest))
    for name, sign in (("fpadd127", 1), ("fpsub127", -1)):
        [kernel] = (each for each in manifest.kernels.values() if each.symbol.startswith(name))
        for a, b in ((5, 0), (0, 5), (p, 0), (p + 5, 7), (2 * p - 1, 1), (7 * p, 3 * p + 1)):
            outcome = runner.call(kernel, Call({"a": a, "b": b}, {"r": 0, "a": 1, "b": 2}))
            assert outcome.values == {"r": (a + sign * b) % (2 * p)}


def test_a_difference_that_is_right_only_modulo_p_is_not_taken_for_a_wrapped_one(tmp_path):
    path = build(tmp_path, "2^61-1", "cortex-m4", ops="sub")
    edit_manifest(path, lambda x: x["kernels"]["sub"].update(operation="sub_wrapped", contract={}))
    manifest = load_manifest(path)
    proof = attempt_proof(manifest, build_image(manifest), manifest.kernels["sub"])
    assert proof.verdict == "not proved"
