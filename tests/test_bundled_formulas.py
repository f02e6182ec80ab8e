"""The formulas of SQIsign and X25519 against the mathematics, and the steps that they brought."""

import random
from itertools import product

import pytest
from support import assert_sound

from emulate import BadInput
from emulate.model.formulas import bundled, parse_formula
from emulate.model.formulas.meaning import operation_of
from emulate.model.integers import Integers
from emulate.model.layout import Layout
from generator import compile_formula, generate

P, A = 1019, 6


def apply(formula, *inputs, p=P, **bits):
    """The outputs, by the meaning that the checks use. A value is an integer or a pair."""
    layout = Layout(p, 64, 64, 4, 0, p)
    operation = operation_of(bundled(formula) if isinstance(formula, str) else formula, layout)
    r, a = operation.arguments[:2]
    width = len(a.parts) // len(inputs)
    parts = [part for x in inputs for part in (x if isinstance(x, tuple) else (x, 0))[:width]]
    given = dict(zip(a.parts, parts, strict=True)) | {f"bit_{x}": y for x, y in bits.items()}
    results = operation.results(Integers(layout), given)
    found = [results[part] % p for part in r.parts]
    pairs = zip(found[::width], found[1::2] if width == 2 else [0] * len(found), strict=True)
    return [(x, y) if y else x for x, y in pairs]


def over(x, y, p=P):
    return x * pow(y, -1, p) % p


def chord(one, other):
    (x, y), (u, v) = one, other
    slope = over(3 * x * x + 2 * A * x + 1, 2 * y) if one == other else over(v - y, u - x)
    third = (slope**2 - A - x - u) % P
    return third, (slope * (x - third) - y) % P


POINT = next(
    (x, y) for x, y in product(range(5, P), repeat=2) if (x**3 + A * x * x + x - y * y) % P == 0
)
TWICE = chord(POINT, POINT)


def test_jacobian_steps_follow_the_chord_and_the_tangent():
    def jacobian(point, z):
        return point[0] * z**2, point[1] * z**3, z

    def affine(x, y, z):
        return over(x, z**2), over(y, z**3)

    assert affine(*apply("jac_dbl", *jacobian(POINT, 7), A)) == TWICE
    total = apply("jac_add", *jacobian(POINT, 7), *jacobian(TWICE, 11), A)
    assert affine(*total) == chord(POINT, TWICE)


def test_the_cubical_step_doubles_and_adds():
    x, z, u, w = apply("cubical_step", POINT[0], 1, TWICE[0], 1, over(1, POINT[0]), (A + 2) // 4)
    assert (over(x, z), over(u, w)) == (TWICE[0], chord(POINT, TWICE)[0])


def test_the_x25519_ladder_gives_the_key_of_rfc_7748():
    """Alice's keys, from section 6.1."""
    secret = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
    scalar = int.from_bytes(bytes.fromhex(secret), "little") & (1 << 254) - 8 | 1 << 254
    p, state = 2**255 - 19, [1, 0, 9, 1]
    for place in reversed(range(255)):
        state = apply("x25519_step", *state, 9, p=p, swap=(scalar ^ scalar >> 1) >> place & 1)
    public = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
    assert over(*state[:2], p).to_bytes(32, "little").hex() == public


def doubled(point, null):
    a, b, c, d = (x * x for x in null)
    dual = a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d
    return apply("theta_dbl", *point, *(over(1, x) for x in (*dual, *null)))


def on_lines(first, second):
    """A point of a product of two Kummer lines, each with the coordinates (x : 1)."""
    return first * second, second, first, 1


def scaled(point):
    return [over(x, point[-1]) for x in point]


def test_a_theta_doubling_on_a_product_doubles_on_each_curve():
    def on_curve(x, null):
        return over(null + x, null - x)

    null, point = on_lines(3, 5), on_lines(17, 40)
    _, second, first, _ = scaled(doubled(point, null))
    for before, after, own in ((17, first, 3), (40, second, 5)):
        a = over(-2 * (own**4 + 1), own**4 - 1)
        assert over(*apply("xdbl", on_curve(before, own), 1, a + 2, 4)) == on_curve(after, own)


def test_a_theta_isogeny_maps_null_to_null_and_commutes_with_doubling():
    def of_order_8():
        for own, x in product(range(2, P), repeat=2):
            if own**4 % P != 1 and doubled(on_lines(x, 2), on_lines(own, 2))[1] == 0:
                yield own, x

    found = of_order_8()
    (one, x), (other, y) = next(found), next(found)
    null, source = on_lines(one, other), random.Random(0)
    made = apply("theta_codomain", *on_lines(x, other), *on_lines(one, y))
    image, constants = made[:4], made[4:]
    assert scaled(apply("theta_eval", *null, *constants)) == scaled(image)
    point = on_lines(source.randrange(P), source.randrange(P))
    one_way = apply("theta_eval", *doubled(point, null), *constants)
    assert scaled(one_way) == scaled(doubled(apply("theta_eval", *point, *constants), image))


STEPS = """in x, y
bit b
out u, v, w, z, root
u, v = cswap(b, x, y)
w = select(b, conj(x), i * y)
z = x / 2 + 121666 * y
root = sqrt(x^2)^2"""


def test_what_the_steps_mean():
    formula, x, y = parse_formula("g", STEPS), (4, 6), (1, 2)
    rest = [((2 + 121666) % P, (3 + 2 * 121666) % P), (P - 20, 48)]
    assert apply(formula, x, y, b=0) == [x, y, (P - 2, 1), *rest]
    assert apply(formula, x, y, b=1) == [y, x, (4, P - 6), *rest]


@pytest.mark.parametrize("target", ["cortex-m4f", "x86-64"])
def test_the_steps_are_proved(tmp_path, target):
    assert_sound(
        compile_formula(parse_formula("g", STEPS), 2**31 - 1, target, effort=0).write(tmp_path)
    )


@pytest.mark.parametrize(("text", "operation"), [("x / 2", "half"), ("121666 * x", "mul_small")])
def test_a_small_constant_takes_no_full_product(text, operation):
    formula = parse_formula("g", f"field fp\nin x\nout x\nx = {text}")
    ours = compile_formula(formula, "p248_5", "aarch64", effort=0).assembly
    assert (
        ours.count(" umulh ")
        <= generate("p248_5", "aarch64", ops=[operation], effort=0).assembly.count(" umulh ")
        < 16
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x = x * b", "only select and cswap can take it"),
        ("x = select(x, x, x)", "is not a bit"),
        ("x = cswap(b, x, x)", "cswap has two results"),
        ("b = x", "cannot be assigned"),
        ("bit c, d, e, f", "at most 4 bits"),
    ],
)
def test_a_misused_bit_is_refused(line, cause):
    with pytest.raises(BadInput, match=f"line 4.*{cause}"):
        parse_formula("g", f"in x\nbit b\nout x\n{line}")
