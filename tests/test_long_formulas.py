"""A formula's proof grows in step with its length."""

import pytest
from support import edit_manifest

import emulate
from emulate.model.formulas import parse_formula
from emulate.model.formulas.meaning import operation_of
from emulate.model.layout import Layout
from emulate.proof import attempt_proof
from emulate.proof.kernel.residues import Residues
from emulate.run.assemble import build_image
from generator import compile_formula

P = 2**127 - 1
# Each gives the text of a formula from a number of lines, and the names x0 to x(lines).
SHAPES = {
    "products and sums": lambda lines, names: "in a, b\nout a\n" + "a = a * b + a\n" * lines,
    "a running total": lambda lines, names: "in a, s\nout s\n" + "a = a * s; s = s + a\n" * lines,
    "inversions": lambda lines, names: "in a, b\nout a\n" + "a = a + 1 / (a + b)\n" * lines,
    "one long sum": lambda lines, names: f"in {' '.join(names)}\nout r\nr = {'+'.join(names)}",
    "one long product": lambda lines, names: f"in {' '.join(names)}\nout r\nr = {'*'.join(names)}",
}


def formula_of(shape, field, lines):
    names = [f"x{index}" for index in range(lines + 1)]
    return parse_formula("g", f"field {field}\n" + SHAPES[shape](lines, names))


def size_of_the_algebra(formula):
    layout, sizes = Layout(P, 64, 64, 2, 128, P), []

    class Measured(Residues):
        def product(self, x, y):
            sizes.append(len((result := super().product(x, y)).terms))
            return result

    operation, ring = operation_of(formula, layout), Measured(layout)
    operation.results(ring, {part: ring.unknown(part) for part in operation.arguments[1].parts})
    return sum(sizes)


@pytest.mark.long
@pytest.mark.parametrize("field", ["fp", "fp2"])
@pytest.mark.parametrize("shape", SHAPES)
def test_three_times_the_steps_take_at_most_about_three_times_the_terms(shape, field):
    short, long = (size_of_the_algebra(formula_of(shape, field, lines)) for lines in (200, 600))
    assert short < long < 3.5 * short


def verdict_against(folder, formula, text):
    """Compile the formula, and prove the routine against another text."""
    path = compile_formula(formula, P, "aarch64", prefix="f", effort=0).write(folder)
    edit_manifest(path, lambda document: document["kernels"]["g"].update(formula=text.split("\n")))
    manifest = emulate.load_manifest(path)
    return attempt_proof(manifest, build_image(manifest), manifest.kernels["g"]).verdict


def test_a_factor_may_be_a_sum_of_hundreds_of_terms(tmp_path):
    formula = formula_of("products and sums", "fp", 270)
    assert verdict_against(tmp_path, formula, formula.text) == "proved"


@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "not proved")])
def test_a_long_sum_may_be_taken_in_another_order(tmp_path, sign, verdict):
    formula = formula_of("one long sum", "fp", 40)
    backwards = "+".join(f"x{index}" for index in range(40, 0, -1))
    assert (
        verdict_against(tmp_path, formula, f"{formula.text}\nr = {backwards} {sign} x0") == verdict
    )
