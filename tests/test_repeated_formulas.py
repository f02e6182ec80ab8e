"""`formula --repeat`: a routine that applies its formula n times."""

import pytest
from support import assert_refused, edit_source, fieldsmith, needs_host, run_tool

import emulate
from emulate.model.formulas import parse_formula
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from emulate.run.testing import failure_in_a_few_cases
from generator import compile_formula, generate

P = 2**61 - 1
# In place, the results of the first cover an input that stays.
STEP = "field fp\nin c, x, y\nout y, x\nt = x * y + c\nx = y - 3\ny = t"
ROTATION = "in a, b, c, d\nout b, a, c, d\nt = a; a = b; b = t; c = 5"


def routine(folder, text, target, **options):
    formula = parse_formula("g", text)
    output = compile_formula(formula, P, target, prefix="f", effort=0, repeat=True, **options)
    return output.write(folder, force=True)


def outcome(path):
    """The verdict on the routine alone, and how it fails its first tests."""
    manifest = emulate.load_manifest(path)
    parts = manifest, build_image(manifest), manifest.kernels["g"]
    return attempt_proof(*parts).verdict, failure_in_a_few_cases(*parts)


@pytest.mark.parametrize(
    ("text", "target", "options"),
    [
        (STEP, "cortex-m4f", {}),
        (ROTATION, "armv7-a", {"wipe": True}),
        (STEP, "armv7-neon", {}),
        (STEP, "aarch64", {"wipe": True}),
        (STEP, "aarch64-sve", {}),
        (STEP, "x86-64", {"plain": True}),
        (ROTATION, "x86-64-ifma", {}),
    ],
)
def test_a_repeated_formula_is_tested_and_proved(tmp_path, text, target, options):
    assert outcome(routine(tmp_path, text, target, **options)) == ("proved", None)


@pytest.mark.parametrize(
    ("pattern", "replacement", "count"),
    [
        (r"(cmp\S* +(\w+), #0\s+)beq\S* +21f", r"\1it eq; moveq \2, #1", "0x0"),
        (r"bne +3b", "nop", "0x3"),
        (r"bne +3b", "bcs 3b", "0x1"),
    ],
)
def test_the_tests_and_the_proof_both_notice_a_wrong_count(tmp_path, pattern, replacement, count):
    edit_source(path := routine(tmp_path, STEP, "cortex-m4"), pattern, replacement)
    verdict, failure = outcome(path)
    assert verdict != "proved"
    assert f"operand n = {count}" in failure


def test_a_secret_that_a_lap_leaves_in_the_frame_must_be_wiped(tmp_path):
    path = routine(tmp_path, STEP, "x86-64", wipe=True)
    edit_source(path, r"mov +\[rsp \+ 40\], rcx", "")
    assert "leaves a secret in the stack" in emulate.prove(path).failures[0]


@needs_host("x86-64")
def test_c_repeats_a_step_in_place(tmp_path):
    routine(tmp_path, "field fp\nin c, x\nout x\nx = x + c", "x86-64")
    generate(P, "x86-64", prefix="f", effort=0, ops=["from_bytes", "to_bytes"]).write(tmp_path)
    (tmp_path / "m.c").write_text(
        '#include <stdio.h>\n#include "f.h"\n#include "f_g.h"\nint main(void) {'
        "for (size_t n = 0; n < 1000; n += 700) {"
        "uint64_t v[f_g_INPUT_WORDS]; uint8_t c[f_BYTES] = {3}, x[f_BYTES] = {7};"
        "f_from_bytes(v + f_g_IN_c, c); f_from_bytes(v + f_g_IN_x, x); f_g(v, v, n);"
        'f_to_bytes(x, v + f_g_OUT_x); printf("%d,", x[0] + 256 * x[1]); } }'
    )
    run_tool("gcc", "-Wall", "m.c", "f.S", "f_g.S", "-o", "m", cwd=tmp_path)
    assert run_tool(tmp_path / "m") == "7,2107,"


@pytest.mark.parametrize(
    ("name", "target", "cause"),
    [
        ("jinv", "aarch64", "jinv cannot repeat: its output J is not an input too"),
        ("xdbl", "accelerator", "--repeat does not apply to accelerator"),
    ],
)
def test_what_cannot_repeat_is_refused(tmp_path, name, target, cause):
    done = fieldsmith("formula", name, "--prime", "p434", "-t", target, "--repeat", cwd=tmp_path)
    assert_refused(done, cause)


def test_arguments_on_the_stack_are_found_beyond_a_large_frame(tmp_path):
    names = ", ".join(f"x{index}" for index in range(260))
    text = f"in {names}\nbit a, b\nout {names}\nx0 = select(a, x1, select(b, x2, x3))"
    assert outcome(routine(tmp_path, text, "cortex-m4")) == ("proved", None)
