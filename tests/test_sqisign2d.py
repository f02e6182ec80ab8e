"""The steps that `integrate` puts into SQIsign2D-West, and the trees that it takes for that."""

import random

import pytest
from test_bundled_formulas import P, apply
from test_forks import OPTIONS, write

from emulate import BadInput
from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.rings import PlainModulus
from generator.integration.tree import Tree
from generator.integration.work import Integration
from generator.profiles import load_profile

MODULUS = PlainModulus(P, -1)
STEPS = load_profile("sqisign2d").formula("sqisign2d/steps.program").operations(MODULUS)


def values(count):
    return random.Random(count).sample(range(2, P), count)


def step(name, *arguments):
    """A list is of values in Fp2 whose imaginary parts are 0, and so is the result."""
    given = [tuple(y for z in x for y in (z, 0)) if isinstance(x, list) else x for x in arguments]
    results = Evaluator(Integers(MODULUS)).call(STEPS[name].function, given)
    return [part % P for each in results for part in each[::2]]


def test_the_steps_on_curves_are_multiples_of_the_bundled_ones():
    x, z, u, w, dx, dz, a24, c = values(8)
    points = [x, z], [u, w], [dx, dz]
    wanted = apply("xdbladd", x, z, u, w, dx, dz, a24)
    doubled, added = wanted[:2], wanted[2:]
    scaled = [each * 4 * c % P for each in doubled]
    fraction = [a24 * 4 * c, 4 * c]
    assert step("step_by_constant", *points, [a24]) == wanted
    assert step("step_by_fraction", *points, fraction) == scaled + added
    assert step("add_points", *points) == added
    assert step("double_by_constant", [x, z], [a24]) == doubled
    assert step("double_by_fraction", [x, z], fraction) == scaled
    assert step("double_on_curve", [x, z], [(4 * a24 - 2) * c, c]) == scaled


def test_the_steps_on_surfaces_are_the_bundled_ones():
    x, y, z, t, *constants = values(12)
    point, first, second = [x, y, z, t], constants[:4], constants[4:]
    kept = [first[3], *first[:3], second[3], *second[:3]]
    once = apply("theta_dbl", *point, *constants)
    assert step("double_theta", point, kept, 2) == apply("theta_dbl", *once, *constants)
    assert step("theta_image", point, first) == apply("theta_eval", *point, *first)


@pytest.mark.parametrize(
    ("prime", "words", "cause"),
    [(2**61 - 1, 2, "NWORDS_FIELD as 1"), (2**61 - 31, 1, "3 mod 4"), (2**61 - 1, 1, "fp_t is")],
)
def test_a_fork_under_any_name_is_refused_if_its_field_is_another(tmp_path, prime, words, cause):
    field = f"const uint64_t p[N] = {{{prime:#x}}};\nvoid fp_mul() {{ fiat_my_mul(); }}"
    files = {
        "src/gf/ref/include/fp.h": "void fp_mont_setone(fp_t *);",
        "src/gf/ref/mine/CMakeLists.txt": "add_library(mine fp_p61.c)",
        "src/gf/ref/mine/fp_p61.c": field,
        "src/precomp/ref/mine/include/fp_constants.h": f"#define NWORDS_FIELD {words}",
    }
    write(tmp_path, files)
    with pytest.raises(BadInput, match=cause):
        Integration(Tree(tmp_path), "aarch64", None, OPTIONS).edited()
