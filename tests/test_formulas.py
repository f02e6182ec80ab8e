"""The formula language, and routines for a CPU."""

import random
import re

import pytest
from support import (
    assert_refused,
    assert_sound,
    edit_manifest,
    edit_source,
    fieldsmith,
    needs_host,
    random_formula,
    run_tool,
)

import emulate
from emulate.model.formulas import bundled, parse_formula
from emulate.model.formulas.formula import residue
from emulate.model.formulas.integers import IntegerField
from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.rings import PlainModulus
from generator import compile_formula
from generator.form.straight import straight

# 2^61 - 1 has three bits of headroom in 64, this one nine, and the last one.
P, ROOMY, TIGHT = 2**61 - 1, 2**55 - 169, 2**127 - 1


def routine(folder, formula, prime=ROOMY, target="cortex-m4f", **options):
    options = {"effort": 0, "prefix": "f", **options}
    return compile_formula(formula, prime, target, **options).write(folder, force=True)


def values(formula, *inputs, p=P):
    field = IntegerField(p)
    results = formula.evaluate(
        list(map(field.element, inputs)), lambda x: field.element(residue(x, p))
    )
    return [result.parts[0] for result in results]


def test_precedence_and_spellings():
    text = "\ufefffield: Fp\r\ninputs a b\r\nout x, y, z # why\r\n"
    text += "x = -a^2 + 3·b³/2; y = a − b − 1\nz=x*0x10**2"
    assert values(parse_formula("f", text), 5, 4) == [71, 0, 71 * 256]


def test_the_curve_formulas_agree_with_one_another():
    a, x = 6, 12345

    def affine(x, z):
        return x * pow(z, -1, P) % P

    double = values(bundled("xdbl"), x, 1, a + 2, 4)
    assert affine(*double) == affine((x * x - 1) ** 2, 4 * x * (x * x + a * x + 1))
    triple = values(bundled("xadd"), *double, x, 1, x, 1)
    assert affine(*triple) == affine(*values(bundled("xtpl"), x, 1, a + 2, a - 2))
    step = values(bundled("xdbladd"), x, 1, *double, x, 1, 2)
    assert (affine(*step[:2]), affine(*step[2:])) == (affine(*double), affine(*triple))
    assert values(bundled("jinv"), 6, 1) == [287496]


def test_unrolled_points_share_the_work_on_the_kernel():
    one, three = (straight(bundled("isog4", points), PlainModulus(P)) for points in (1, 3))
    assert (one.count("mul", "sqr"), three.count("mul", "sqr")) == (12, 4 + 3 * 8)
    call = Evaluator(Integers(PlainModulus(P))).call
    inputs = [(x, 0) for x in range(1, 9)]
    assert call(three.graph, inputs)[4:] == call(one.graph, inputs[4:])


@pytest.mark.parametrize(
    ("name", "prime", "target", "options"),
    [
        ("xdbladd", P, "cortex-m4", {"reserve": "r7,r9"}),
        ("xtpl", ROOMY, "cortex-m4f", {}),
        ("xadd", TIGHT, "armv7-a", {"wipe": True}),
        ("isog2", "2^89-1", "armv7-neon", {}),
        ("isog3", TIGHT, "aarch64", {"points": 2}),
        ("jinv", ROOMY, "x86-64", {}),
        ("xdbl", TIGHT, "aarch64-sve", {}),
        ("isog4", "2^89-1", "x86-64-ifma", {"lanes": 2}),
    ],
)
def test_bundled_formulas_are_verified_and_proved(tmp_path, name, prime, target, options):
    assert_sound(routine(tmp_path, name, prime, target, **options))


@pytest.mark.parametrize("seed", range(6))
def test_random_formulas(tmp_path, seed):
    formula = parse_formula("g", random_formula(random.Random(seed)))
    assert_sound(routine(tmp_path, formula, (2**31 - 1, 2**19 - 1, 2**29 - 33)[seed % 3]))


def test_only_the_reductions_that_the_bounds_need_are_kept(tmp_path):
    text = "field fp\nin a, b\nout r\nr = (a + b) * (a - b) + (8 * a + b) * b"

    def helpers(prime):
        return set(
            emulate.load_manifest(routine(tmp_path, parse_formula("g", text), prime)).kernels
        )

    assert {"add_sub_2p_2p_to_4p_4p", "add_2p_16p_to_18p"} < helpers(ROOMY)
    assert "sum_of_products_2p_2p_2p_2p_to_2p" in helpers(P)


def test_a_square_in_fp2_takes_a_sum_unreduced_and_is_called_after_all_the_sums(tmp_path):
    formula = parse_formula("g", "field fp2\nin a, b, c\nout r, s\nr = (a + b)^2; s = (a + c)^2")
    assert_sound(path := routine(tmp_path, formula, "p248_5", "x86-64"))
    called = re.findall(r"call +\S+_fp2_(\w+)", path.with_suffix(".S").read_text())
    assert called == [*["add_2p_2p_to_4p"] * 2, *["sqr_4p_to_2p"] * 2]


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"bl +f_xdbl_fp2_sub_2p_2p_to_4p", "bl f_xdbl_fp2_add_2p_2p_to_4p"),
        (r"(bl +f_xdbl_fp2_sqr\w+)", r"mov r4, r0\n\1\nmov r0, r4\nldr r1, [r0]"),
        (r"vpop +\{d8-d15\}", "add sp, sp, #64"),
    ],
)
def test_a_wrong_call_or_a_lost_register_is_not_proved(tmp_path, pattern, replacement):
    manifest = routine(tmp_path, "xdbl")
    edit_source(manifest, pattern, replacement)
    assert emulate.prove(manifest).kernels["xdbl"].proof.verdict != "proved"


@pytest.mark.long
def test_the_manifest_cannot_change_the_formula_the_ranges_or_the_convention(tmp_path):
    def changed(change):
        edit_manifest(manifest := routine(tmp_path, "xdbl"), change)
        return manifest

    def narrow(document):
        document["helpers"]["fp2_sqr_4p_to_2p"]["contract"]["below"]["a"] = "2p"

    other = changed(lambda document: document["kernels"]["xdbl"]["formula"].append("X = X + Z"))
    assert not emulate.verify(other).passed
    assert not emulate.check(other, test=False).passed
    assert "below 2p" in emulate.prove(changed(narrow)).failures[0]
    with pytest.raises(emulate.BadInput, match="may not clobber"):
        emulate.prove(changed(lambda d: d["kernels"]["xdbl"]["contract"].update(clobbers="r4")))
    with pytest.raises(emulate.BadInput, match="a helper that wipes may not clobber"):
        emulate.prove(changed(lambda d: d["helpers"]["fp2_sqr_4p_to_2p"].pop("leaves")))


@needs_host("x86-64")
def test_c_calls_a_routine_beside_the_field(tmp_path):
    (tmp_path / "my step.txt").write_text("field fp\nin a, b\nout b, a\na = a * b + 5\n")
    options = ("--target", "x86-64", "--prefix", "f", "--effort", 0)
    fieldsmith("formula", "my step.txt", "--prime", P, *options, cwd=tmp_path)
    fieldsmith("generate", P, "--ops", "from_bytes,to_bytes", *options, cwd=tmp_path)
    (tmp_path / "m.c").write_text(
        '#include <stdio.h>\n#include "f.h"\n#include "f_my_step.h"\nint main(void) {'
        "uint64_t v[f_my_step_INPUT_WORDS]; uint8_t a[f_BYTES] = {6}, b[f_BYTES] = {7};"
        "f_from_bytes(v + f_my_step_IN_a, a); f_from_bytes(v + f_my_step_IN_b, b); f_my_step(v, v);"
        "f_to_bytes(a, v + f_my_step_OUT_a); f_to_bytes(b, v + f_my_step_OUT_b);"
        'printf("%d %d", a[0], b[0]); }'
    )
    run_tool("gcc", "-Wall", "m.c", "f.S", "f_my_step.S", "-o", "m", cwd=tmp_path)
    assert run_tool(tmp_path / "m") == "47 7"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("in a\nout r\nr = a * bb", "line 3, column 9: 'bb' is not defined"),
        ("in a\nout r\nr = (a + 1", "line 3, column 11: expected ')'"),
        ("in a\nout r, s\nr = a", "line 2, column 8: 's' is not defined"),
        ("in a\nout r\nr = __import__('os')", "line 3, column 5"),
        ("in a\nout r\nr = a * (9^999)^9", "more than 9216 bits"),
        ("in a\nout r\nr = " + "(" * 99, "nested"),
        ("in a\nout r\nr = a / (2^217 * 3^137 - 2)", "line 3: it divides by a multiple of p"),
        ("in a\nr = a", "no `out` line"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(tmp_path, text, cause):
    (tmp_path / "f.txt").write_text(text)
    done = fieldsmith("formula", "f.txt", "--prime", "p434", "-t", "cortex-m4", cwd=tmp_path)
    assert_refused(done, cause)
    assert [path.name for path in tmp_path.iterdir()] == ["f.txt"]
