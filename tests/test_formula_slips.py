"""Formulas that are legal, but do not say what their authors meant."""

import re

import pytest
from support import ROOT, assert_refused, assert_sound, fieldsmith, first_is_quick

import generator
from emulate import BadInput
from emulate.errors import DoubtfulInput
from emulate.model.formulas import (
    bundled,
    bundled_formulas,
    formula_in,
    load_formula,
    parse_formula,
)

POINT = "field fp\nin X, Z\nout X, Z\n"
WITH_I = "in a\nout r\nr = i * i * a + a\n"
P = 2**61 - 1
# -1 is a square modulo this, and 2 is not.
ONE_MOD_4 = 2**61 - 259


def saved(folder, text):
    (folder / "g.formula").write_text(text)
    return folder / "g.formula"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("X3 = X * Z\nZ3 = X + Z", "X3 (line 4), Z3 (line 5), and `out` lists X, Z, which no"),
        ("Z = X + Z\nU = X * Z", "U (line 5), and `out` lists X, which"),
        ("X = X * Z\nz = X + Z", "z (line 5), and `out` lists Z, which"),
        ("X = X * Z\nX = Z^2", "X (line 4), and `out` lists Z, which"),
        ("X = X * Z\nZ = Z^2\nX = Z + 1", "X (line 4), and line 6 overwrites X"),
        ("X = X + Z; Z = Z^2\nX3 = X * Z", "X3 (line 5), and the output X keeps its value from"),
        ("X = X + Z; Z = Z^2\nx = X * Z", "x (line 5), and the output X keeps"),
        ("X = X + Z; Z = Z^2\nZ_new = Z", "Z_new (line 5), and the output Z keeps"),
        ("bit b\nU, W = cswap(b, X, Z)", "U (line 5), W (line 5), and `out` lists X, Z"),
    ],
)
def test_a_result_that_goes_nowhere_is_refused(tmp_path, lines, cause):
    with pytest.raises(BadInput, match=re.escape(f"no output depends on {cause}")):
        generator.compile_formula(saved(tmp_path, POINT + lines), P, "aarch64")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (POINT + "t = X + Z\nX = X^2; Z = Z^2", "no output depends on t (line 4)"),
        (POINT + "X3 = X^2\nZ = X3 * Z", "X is a copy of the input, and not X3 (line 4)"),
        ("in a\nout r\nr = a^2", "over Fp2, with two elements in each value; start it with `field"),
    ],
)
def test_what_may_be_meant_compiles_with_a_warning(tmp_path, text, doubt):
    with pytest.warns(DoubtfulInput, match=re.escape(doubt)):
        output = generator.compile_formula(saved(tmp_path, text), P, "aarch64", effort=0)
    assert ("in Fp2" in output.header) == ("field fp" not in text)


@pytest.mark.parametrize(
    "command",
    first_is_quick(
        [
            "formula g.formula -t accelerator --prime",
            "package --lang c --target c32 --no-verify --formula g.formula",
            "compare --target aarch64,x86-64 --effort 0 --ops g.formula",
        ]
    ),
)
def test_a_command_warns_once_of_a_missing_field_line(tmp_path, command):
    saved(tmp_path, "in a\nout r\nr = a^2")
    done = fieldsmith(*command.split(), P, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("it has no `field` line")) == (0, 1)


def test_right_formulas_draw_no_warning(tmp_path):
    files = [*ROOT.glob("generator/profiles/*/*.formula"), *ROOT.glob("docs/example/*.formula")]
    assert not any(load_formula(each).doubts for each in (*bundled_formulas(), *files))
    for text in (
        POINT,
        POINT + "t = X * Z; X = t + X",
        POINT + "bit b\nX, t = cswap(b, X, Z)",
        WITH_I,
        "in a\nout r\nr = conj(a)",
    ):
        assert load_formula(saved(tmp_path, text)).doubts == ()


@pytest.mark.parametrize(
    ("text", "prime", "cause"),
    [
        (POINT + "X3 = X * Z; Z3 = X + Z", P, "X3 (line 4), Z3 (line 4)"),
        (WITH_I, ONE_MOD_4, "i^2"),
    ],
    ids=["lost", "i"],
)
@pytest.mark.parametrize(
    "command",
    [
        "formula g.formula -t aarch64 --prime",
        "formula g.formula -t accelerator --prime",
        "package --lang c --formula g.formula",
        "compare --target aarch64 --ops g.formula",
        "bench --target x86-64 --ops g.formula",
    ],
)
def test_every_command_refuses(tmp_path, command, text, prime, cause):
    path = saved(tmp_path, text)
    assert_refused(fieldsmith(*command.split(), prime, cwd=tmp_path), cause)
    assert list(tmp_path.iterdir()) == [path]


def test_i_is_taken_once_its_square_is_stated(tmp_path):
    path = saved(tmp_path, WITH_I)
    with pytest.raises(BadInput, match="as with --nonresidue 2"):
        generator.compile_resident([path, "xdbl"], ONE_MOD_4, "aarch64")
    (tmp_path / "s.toml").write_text(f"prime = {ONE_MOD_4}\nnonresidue = 2\neffort = 0")
    by_spec = generator.compile_formula(path, tmp_path / "s.toml", "aarch64", prefix="f")
    by_option = generator.compile_formula(
        path, ONE_MOD_4, "aarch64", prefix="f", nonresidue=2, effort=0
    )
    assert by_spec.assembly == by_option.assembly
    assert_sound(by_option.write(tmp_path))


def test_the_accelerator_does_not_ignore_the_specs_nonresidue(tmp_path):
    (tmp_path / "s.toml").write_text(f"prime = {P}\nnonresidue = 3")
    done = fieldsmith("formula", "xdbl", "-t", "accelerator", "--prime", "s.toml", cwd=tmp_path)
    assert_refused(done, "i^2 = 3, but the accelerator has only -1")


def test_a_saved_manifest_with_a_lost_result_opens(tmp_path):
    formula = parse_formula("g", POINT + "X3 = X * Z")
    assert_sound(generator.compile_formula(formula, P, "aarch64", effort=0).write(tmp_path))


def test_points_count_towards_the_limit_on_steps(tmp_path):
    text = "field fp\neach x\nin c\nout x\n" + "x = x * x + c\n" * 50
    with pytest.raises(BadInput, match=r"6465 steps for 64 points.* --points 39 or fewer"):
        generator.compile_formula(saved(tmp_path, text), P, "aarch64", points=64)
    assert len(parse_formula("g", text).for_points(39).outputs) == 39
    assert all(bundled(name, 64) for name in bundled_formulas() if bundled(name).repeated)

    in_a_manifest = {"formula": text.splitlines(), "points": 64}
    assert len(formula_in("g", in_a_manifest, P).outputs) == 64


def test_a_formula_on_a_state_cannot_take_the_name_of_a_constant():
    formulas = [parse_formula(name, "field fp\nin a\nout a\na = a^2") for name in ("one", "two")]
    with pytest.raises(BadInput, match="needs the name one"):
        generator.compile_resident(formulas, "2^61-1", "aarch64", effort=0)
