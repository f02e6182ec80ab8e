"""Formulas as people type them, or paste them from a paper."""

import pytest
from support import assert_sound

from emulate import BadInput
from emulate.model.formulas import parse_formula
from emulate.model.formulas.formula import residue
from emulate.model.formulas.integers import IntegerField
from generator import compile_formula

P, U, V = 2**61 - 1, 1234567, 7654321
HEAD = "field fp\nin u, v\nout r\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("r := u ⋅ v", U * V),
        ("r ← u**3 ∗ v", U**3 * V),
        ("r <- u ÷ v", U * pow(V, -1, P)),
        ("r = u^-1", pow(U, -1, P)),
        ("r = -u^(-3) v", -pow(U, -3, P) * V),
        ("r = u⁻¹ + v¹⁰", pow(U, -1, P) + V**10),
        ("r = 3 (u - v) (u + v)", 3 * (U - V) * (U + V)),
        ("r = 2u v^2 - u(v + 1)", 2 * U * V**2 - U * (V + 1)),
        ("r = u v / 2", U * V * pow(2, -1, P)),
        ("λ = u; Λ = v; r = λ² - Λ", U**2 - V),
        ("X₁ = u; X₁' = v; X₁′′ = 2; r = X1 - X₁’ * X1''", U - 2 * V),
        ("r = u +\n  v", U + V),
        ("r = u  # first\n\n  - v", U - V),
        ("r = (u\n v\n)", U * V),
        ("r = u \\\r\n * v", U * V),
        ("r =\n u", U),
    ],
)
def test_a_spelling_means_what_its_author_meant(text, expected):
    field = IntegerField(P)
    [r] = parse_formula("g", HEAD + text).evaluate(
        [field.element(U), field.element(V)], lambda number: field.element(residue(number, P))
    )
    assert r == field.element(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("r = u / 2 v", "line 4, column 11: a / b c can be read in two ways"),
        ("ξ = u; xi = v; r = ξ", "ξ and xi are both read as xi"),
        ("sqrt = u; r = sqrt(v)", "both a function and a value"),
        ("r = u 2", "found '2'"),
        ("r = uv", "'uv' is not defined"),
        ("r = u v mod 7", "reduced already"),
        ("r = 0.5 * u", "write a fraction as 1/2"),
        ("r = u^{2}", "round brackets"),
        ("r == u", "assign with ="),
        ("r = u * 0^-1", "division by zero"),
        ("t = u +\nr = t", "line 4, column 8"),
        ("r = u +\n w", "line 5, column 2"),
        ("r = u\nv", "line 5"),
        ("in w,\neach x\nr = x", "line 4, column 6"),
    ],
)
def test_a_doubtful_spelling_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_formula("g", HEAD + text)


def test_i_may_stand_before_a_bracket():
    one, other = (parse_formula("g", f"in a\nout r\nr = i{x}(a + 1)") for x in ("", " * "))
    assert one.graph.nodes == other.graph.nodes


def test_names_reach_the_files_in_ascii(tmp_path):
    text = "field fp\nin λ, X₁\nbit β\nout X'\nX' ← select(β, λ X₁, X₁⁻¹)"
    path = compile_formula(parse_formula("g", text), P, "c64").write(tmp_path)
    assert_sound(path)
    header = path.with_suffix(".h").read_text()
    assert "r = (X_prime) from a = (lambda, X1)" in header
    assert "bit_beta" in header
