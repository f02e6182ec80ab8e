"""The programs that `integrate` puts into SQIsign, against bundled formulas and the mathematics."""

import random

import pytest
from test_bundled_formulas import POINT, TWICE, A, P, apply, chord, doubled, over, scaled

from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.rings import PlainModulus
from generator.compiler.formulas import names_in
from generator.emit.render import filled_in
from generator.profiles import bundled_profiles, load_profile

SQISIGN = load_profile("sqisign")
A24 = (A + 2) // 4


def caller(file):
    """A list is of values in Fp2 whose imaginary parts are 0. All results come in one such list."""
    modulus = PlainModulus(P, -1)
    operations = SQISIGN.formula(file).operations(modulus)

    def given(x):
        return tuple(part for each in x for part in (each % P, 0)) if isinstance(x, list) else x

    def call(name, *arguments):
        function = operations[name].function
        results = Evaluator(Integers(modulus)).call(function, [*map(given, arguments)])
        if not isinstance(results[0], tuple):
            return results[0]
        return [part % P for each in results for part in each[::2]]

    return call


@pytest.fixture(scope="module")
def curves():
    return caller("sqisign/curves.program")


@pytest.fixture(scope="module")
def surfaces():
    return caller("sqisign/surfaces.program")


@pytest.fixture(scope="module")
def dual_surfaces():
    return caller("sqisign_crate/surfaces.program")


def squares(point):
    return [x * x % P for x in point]


def hadamard(point):
    x, y, z, t = point
    return [each % P for each in (x + y + z + t, x - y + z - t, x + y - z - t, x - y - z + t)]


def values(count):
    return random.Random(count).sample(range(2, P), count)


def twice(point):
    return apply("xdbladd", *point, 1, 1, 1, 1, A24)[:2]


def test_every_doubling_is_the_bundled_one(curves):
    point, other, third = values(2), values(3)[:2], values(4)[:2]
    wanted = [x for each in (point, other, third) for x in twice(twice(each))]
    assert curves("double_affine", point, [A24], 2) == wanted[:2]
    assert curves("double_two", point + other, [A24], 2) == wanted[:4]
    assert curves("double_basis", point + other + third, [A24], 2) == wanted
    assert over(*curves("double", point, [3 * A24, 3], 2)) == over(*wanted[:2])
    assert over(*curves("double_on_codomain", point, [A24, 1, 0, 0, 0], 2)) == over(*wanted[:2])


def test_a_word_of_the_ladder_is_32_bundled_steps(curves):
    k, given = 0x9E3779B9, values(6)
    total, point, difference = given[:2], given[2:4], given[4:]
    for at in range(32):
        if k >> at & 1:
            total = apply("xadd", *point, *total, *difference)
        else:
            difference = apply("xadd", *point, *difference, *total)
        point = twice(point)
    assert curves("ladder_word", k, given, [A24]) == total + point + difference


def test_the_steps_of_differential_chains(curves):
    low, high, difference = values(2), values(3)[:2], values(4)[:2]
    total = apply("xadd", *low, *high, *difference)
    assert curves("added", low, high, difference) == total
    assert curves("doubled_and_added", low, high, difference, [A24, 1]) == twice(low) + total
    for bit, point in enumerate([low, high]):
        assert curves("montgomery_rung", low, high, bit, [*difference, A24]) == twice(point) + total


def test_the_cubical_ladders_double_and_add(curves):
    x, thrice = POINT[0], chord(POINT, TWICE)[0]
    u, w, *double = curves("cubical_ladder", [TWICE[0], 1], [x, 1], [over(1, x)], [A24], 1)
    assert (over(u, w), over(*double)) == (thrice, TWICE[0])
    found = curves("two_cubical_ladders", [x, 1, TWICE[0], 1] * 2, [x, x], [A24], 1)
    assert [over(*found[at : at + 2]) for at in range(0, 8, 2)] == [TWICE[0], thrice] * 2


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("second", [0, 1])
def test_a_step_of_two_ladders(curves, first, second):
    *given, near, far = values(8)
    points = [given[at : at + 2] for at in range(0, 6, 2)]
    wanted = twice(points[first + second])
    wanted += apply("xadd", *points[second], *points[second + 1], near, 1)
    wanted += apply("xadd", *points[0], *points[2], far, 1)
    assert curves("secret_rung", given, first, second, [near, 1, far, 1], [A24, 1]) == wanted
    assert curves(f"rung{first}{second}", given, [near, far, A24]) == wanted
    picked = [2 + 2 * first, 3 + 2 * first, 6 + 2 * second, 7 + 2 * second]
    assert curves("pick_differences", [*range(2, 10)], first, second) == picked


def test_a_4_isogeny_is_the_bundled_one_but_for_the_sign_of_x(curves):
    x, z, kx, kz = values(4)
    step = curves("isogeny4", [kx, kz])
    assert curves("codomain4", step) == [(kz**4 - kx**4) % P, kz**4 % P]
    bundled = apply("isog4", x, z, kx, kz)
    wanted = [bundled[0], P - bundled[1]]
    assert curves("image4", [x, z], step) == wanted
    assert curves("two_images4", [x, z], [x, z], step) == wanted * 2


def test_jacobian_doublings_follow_the_tangent(surfaces):
    point = [POINT[0] * 7**2, POINT[1] * 7**3, 7]
    found = surfaces("double_jacobians", point * 2, point * 2, [A], [A], 2)
    x, y, z = found[:3]
    assert (over(x, z**2), over(y, z**3)) == chord(TWICE, TWICE)
    assert found == [x, y, z] * 4


def test_a_theta_step_on_squares_gives_what_the_formulas_do(surfaces):
    kernel, point = values(8), values(4)
    codomain = apply("theta_codomain", *kernel)
    *step, c, d, gap = surfaces("theta_step", squares(kernel))
    null = surfaces("last_null_point", step)
    image = apply("theta_eval", *point, *codomain[4:])
    assert null == codomain[:4]
    assert surfaces("last_image", squares(point), step) == image
    assert surfaces("last_images", squares(point) * 2, step) == image * 2
    assert surfaces("map_pair", squares(point) * 2, step) == squares(image) * 2
    found = surfaces("double_pair", squares(point) * 2, surfaces("surface_after", step), 1)
    assert scaled(found[:4]) == scaled(squares(doubled(point, null)))
    assert c and d and gap


def test_the_dual_steps_are_those_steps_in_other_coordinates(surfaces, dual_surfaces):
    kernel, point = values(8), values(4)
    step = surfaces("theta_step", squares(kernel))[:6]
    found = dual_surfaces("theta_step", hadamard(kernel[:4]) + hadamard(kernel[4:]))
    inverses, pieces = found[:4], found[4:8]
    image = hadamard(dual_surfaces("map_theta", hadamard(point), inverses))
    assert scaled(image) == scaled(surfaces("last_image", squares(point), step))
    surface = dual_surfaces("surface_after", inverses, pieces)
    double = dual_surfaces("double_pair", point * 2, surface, 1)
    null = surfaces("last_null_point", step)
    assert scaled(double[:4]) == scaled(doubled(point, hadamard(null)))


@pytest.mark.parametrize(
    ("given", "unchecked", "checked"),
    [([2, 3, 0], 1, 1), ([2, 3, 5], 1, 0), ([0, 3, 0], 0, 0), ([2, 0, 0], 0, 0)],
)
def test_a_step_is_valid_only_with_a_kernel(surfaces, dual_surfaces, given, unchecked, checked):
    assert surfaces("is_valid_step", given, 0) == unchecked
    assert surfaces("is_valid_step", given, 1) == checked
    assert dual_surfaces("is_valid_step", given) == checked


@pytest.mark.parametrize("name", bundled_profiles())
def test_every_profile_knows_its_library(name):
    profile = load_profile(name)
    library = profile.library
    for each in library.sets:
        for target in library.targets:
            given = {"prefix": each.prefix or each.prime, "folder": each.folder, **each.values}
            given |= {"target": target, "simd": target == "x86-64", "wipe": True}
            given |= {"word_bits": 64, "if_it_builds": "1", "if_it_runs": "1"}
            given |= {"formulas": list(library.formulas)}
            given |= {"name": "lvl1", "words": 4, "bits": 251}
            given |= {"p": 2**251 - 9, "R": 2**256, "number": 1, **library.values}
            texts = [change.put for edit in library.edits for change in edit.changes]
            texts += map(profile.text, library.files.values())
            assert not any("{{" in filled_in(text, given, name) for text in texts)
            edited = {filled_in(edit.file, given, name) for edit in library.edits}
            assert name == "sqisign3" or library.known or edited <= library.digests.keys()
    assert all(names_in(profile.formula(use.source)) for use in library.formulas.values())
