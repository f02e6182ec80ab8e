"""The formulas that `integrate` puts into SQIsign, against the bundled ones and the mathematics."""

import random

import pytest
from test_bundled_formulas import POINT, TWICE, A, P, apply, doubled, over, scaled

from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.rings import PlainModulus
from generator.compiler.formulas import names_in
from generator.emit.render import filled_in
from generator.profiles import bundled_profiles, load_profile

SQISIGN = load_profile("sqisign")
A24 = (A + 2) // 4


def own(name, *inputs, **bits):
    return apply(SQISIGN.formula(f"sqisign/{name}.formula"), *inputs, **bits)


def chain(name, *arguments):
    """A list is of values in Fp2 whose imaginary parts are 0, and so is the result."""

    def given(x):
        return tuple(part for each in x for part in (each % P, 0)) if isinstance(x, list) else x

    modulus = PlainModulus(P, -1)
    function = SQISIGN.formula("sqisign/chains.program").operations(modulus)[name].function
    arguments = [[*map(given, x)] if isinstance(x, tuple) else given(x) for x in arguments]
    results = Evaluator(Integers(modulus)).call(function, arguments)
    rows = (row for each in results for row in (each if isinstance(each, list) else [each]))
    return [part % P for row in rows for part in row[::2]]


def squares(point):
    return [x * x % P for x in point]


def values(count):
    return random.Random(count).sample(range(2, P), count)


def test_the_ladder_is_the_bundled_step_after_a_swap():
    x, z, u, w, dx, dz = values(6)
    step = apply("xdbladd", x, z, u, w, dx, dz, A24)
    assert own("ladder", x, z, u, w, dx, dz, A24, swap=0) == [*step, dx, dz]
    assert own("ladder", x, z, dx, dz, u, w, A24, swap=1) == [*step, dx, dz]
    assert own("xdbl_affine", x, z, A24) == step[:2]


@pytest.mark.parametrize("bits", range(16))
def test_a_step_of_two_ladders(bits):
    first, second, by_b, by_d = (bits >> at & 1 for at in range(4))
    given = values(14)
    points = [given[at : at + 2] for at in range(0, 14, 2)]
    wanted = own("xdbl_affine", *points[first + second], A24)
    wanted += apply("xadd", *points[second], *points[second + 1], *points[3 + by_b])
    wanted += apply("xadd", *points[0], *points[2], *points[5 + by_d])
    assert (
        own("two_ladders", *given, A24, first=first, second=second, by_b=by_b, by_d=by_d) == wanted
    )


def test_modified_jacobian_coordinates_double():
    shift, z = over(A, 3), 7
    a = 1 - A * shift
    x, y, z, t = own("modified_jacobian", (POINT[0] + shift) * z**2, POINT[1] * z**3, z, a * z**4)
    assert ((over(x, z**2) - shift) % P, over(y, z**3), t) == (*TWICE, a * z**4 % P)


def test_a_4_isogeny_is_the_bundled_one_but_for_the_sign_of_x():
    x, z, kx, kz = values(4)
    bundled = apply("isog4", x, z, kx, kz)
    assert own("image4", x, z, 4 * kz**2, kx - kz, kx + kz) == [bundled[0], P - bundled[1]]


def test_the_theta_constants_and_the_codomain():
    null, point = values(4), values(8)[:4]
    last, *rest = own("theta_constants", *null)
    constants = *rest[:3], last, *rest[4:], rest[3]
    assert scaled(apply("theta_dbl", *point, *constants)) == scaled(doubled(point, null))
    *codomain, left, right = own("checked_codomain", *values(8))
    assert codomain == apply("theta_codomain", *values(8))
    assert left != right


def test_the_chains_on_curves_give_what_the_formulas_do():
    given = values(9)
    end, middle, far, (x, y, z) = given[0:2], given[2:4], given[4:6], given[6:]
    sums = apply("xadd", *end, *middle, x, 1) + apply("xadd", *end, *far, y, 1)
    for name, point in (("double_end", end), ("double_middle", middle)):
        wanted = own("xdbl_affine", *point, A24) + sums
        assert chain(name, end, middle, far, [x], [y], [A24]) == wanted
    assert chain("images4", (end,), [x], [y], [z], 1) == own("image4", *end, x, y, z)
    twice = own("modified_jacobian", *own("modified_jacobian", *given[:4]))
    assert chain("double_jacobian", given[:3], given[3:4], 2) == twice[:3]
    wanted = [y**4 - x**4, y**4, 4 * y**2, x - y, x + y]
    assert chain("isogeny4", [x, y]) == [each % P for each in wanted]


def test_the_chains_on_squares_give_what_the_formulas_do():
    given = values(12)
    point, other = given[:4], given[4:8]
    last, *rest = given[4:]
    twice = apply("theta_dbl", *point, *rest[:3], last, *rest[4:], rest[3])
    assert chain("double_squares", squares(point), given[4:], 1) == squares(twice)
    image = apply("theta_eval", *point, *other)
    assert chain("images_of_squares", (squares(point),), other, 1) == image
    assert chain("map_squares", (squares(point),), other, 1) == squares(image)
    wanted = own("checked_codomain", *point, *other)
    assert chain("codomain_of_squares", squares(point), squares(other)) == wanted


@pytest.mark.parametrize("name", bundled_profiles())
def test_every_profile_knows_its_library(name):
    profile = load_profile(name)
    library = profile.library
    for each in library.sets:
        for target in library.targets:
            given = {"prefix": each.prefix or each.prime, "folder": each.folder, **each.values}
            given |= {"target": target, "simd": target == "x86-64", "wipe": True}
            given |= {"word_bits": 64, "if_it_builds": "1", "if_it_runs": "1"}
            given |= {"name": "lvl1", "words": 4, "bits": 251, "formulas": list(library.formulas)}
            texts = [change.put for edit in library.edits for change in edit.changes]
            texts += map(profile.text, library.files.values())
            assert not any("{{" in filled_in(text, given, name) for text in texts)
            edited = {filled_in(edit.file, given, name) for edit in library.edits}
            assert name == "sqisign3" or library.known or edited <= library.digests.keys()
    assert all(names_in(profile.formula(use.source)) for use in library.formulas.values())
