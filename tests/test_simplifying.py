"""The compiler simplifies a formula, and the checks hold its code to the text as it stands."""

import pytest
from support import assert_sound

import emulate
from emulate.model.formulas import parse_formula
from emulate.model.rings import PlainModulus
from generator import compile_formula
from generator.form.straight import straight

P = 2**61 - 1


def test_the_checks_read_one_step_for_each_operator():
    formula = parse_formula("g", "in a, b\nout r\nr = 3 * (a * b) + b * a + 0")
    assert (formula.count("mul"), formula.count("add")) == (3, 2)
    form = straight(formula, PlainModulus(P))
    assert (form.count("mul"), form.count("add")) == (1, 3)


def test_a_product_with_zero_belongs_to_no_point():
    formula = parse_formula("g", "in a\neach x\nout r, t\nr = 0 * x + a; t = x * a")
    assert list(formula.for_points(2).outputs) == ["t_0", "t_1", "r"]


def test_a_fault_in_the_simplifier_is_refuted(tmp_path, monkeypatch):
    def verdict():
        formula = parse_formula("g", "field fp\nin a, b\nout r\nr = 3 * a * b")
        path = compile_formula(formula, P, "x86-64", effort=0).write(tmp_path)
        return emulate.check(path, test=False).kernels["g"].proof.verdict

    assert verdict() == "proved"
    monkeypatch.setattr("generator.form.terms.Term._times", lambda x, _: x + x)
    assert verdict() == "refuted"


@pytest.mark.parametrize(
    "result",
    [
        "(3 * (a + b) + a) * (1000003 * (a - b) + b) + (a + b) / 2",
        "(2 * i * (a + b) - b) * (a + b) * (a + conj(a) + i)",
        "(a + b) * (a + b) * (1 + i) + 2^70 * (a - b) + b * (a + b)",
        "(0 * a + 5) * (a + b) + select(c, b, b)",
    ],
)
def test_a_multiple_is_proved_however_it_is_made(tmp_path, result):
    formula = parse_formula("g", f"field fp2\neach a\nin b\nbit c\nout r\nr = {result}")
    assert_sound(compile_formula(formula, P, "aarch64", effort=0, points=2).write(tmp_path))
