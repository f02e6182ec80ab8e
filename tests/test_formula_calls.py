"""Programs that call the bundled formulas, and `sidh`, which is made of such calls."""

import hashlib

import pytest
from programs import build_program
from support import assert_sound

from emulate import BadInput
from emulate.model.formulas import bundled, bundled_formulas
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus
from generator import compile_formula

MODULUS = PlainModulus(2**61 - 1)


def result(expression, top=""):
    """As a flat list of numbers in Fp, for the argument x = 3 + 5i."""
    program = program_on(f"{top}\ndef f(x: Fp2):\n    return [{expression}]", MODULUS)
    return list(program.run("f", [(3, 5)])[0])


def test_a_single_output_comes_by_itself():
    assert result("jinv(6, 1) + x") == [287496 + 3, 5]


def test_the_arguments_say_how_many_points_there_are():
    one, other = (result(f"*isog3({point}, x, 7)") for point in ("2, x", "x, 9"))
    assert result("*isog3(2, x, x, 9, x, 7)") == one[:4] + other
    assert result("*isog3(x, 7)") == other[4:]


def test_a_name_of_the_program_hides_a_formula():
    assert result("jinv * x", top="jinv = 2") == [6, 10]


def test_the_results_of_the_formulas_never_change():
    """A saved manifest holds a program's text, but not the formulas that it calls."""
    found = []
    for name in sorted(bundled_formulas()):
        formula = bundled(name)
        inputs = [f"x{'' if formula.in_fp2 else '[0]'}^{n} + 1" for n in range(len(formula.inputs))]
        spread = "*" * (len(formula.outputs) > 1)
        found += result(f"{spread}{name}({', '.join(inputs + ['1'] * len(formula.bits))})")
    assert hashlib.sha256(repr(found).encode()).hexdigest()[:16] == "d967749070dbed94"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("xdbl(x)", "xdbl takes X, Z, A24, C24, not 1 argument$"),
        ("isog2(x, x, x)", "isog2 takes X, Z for each point, and then KX, KZ, not 3 arguments"),
        ("isog2(*[x] * 132)", "the number of points must be from 0 to 64"),
        ("jinv(x, C=x)", "jinv is a formula, so its arguments go in order"),
        ("jinv(x, [x])", "for C of jinv, expected an element"),
        ("x25519_step(x, 1, 1, 1, 1, 0)", "for x2 of x25519_step, expected an element of Fp,"),
        ("xdbll(x)", "'xdbll' is not defined; .*xdbl"),
    ],
)
def test_a_bad_call_is_refused_with_its_place(call, cause):
    with pytest.raises(BadInput, match=f"line 3, column 13: {cause}"):
        result(call)


@pytest.mark.long
def test_a_formula_with_a_bit_is_proved_in_a_loop(tmp_path):
    text = "def f(x: Fp, k: Bits[8]):\n    state = 1, 0, x, 1\n    for bit in k:\n"
    text += "        state = x25519_step(*state, x, bit)\n    return state"
    assert_sound(build_program(tmp_path, text))


@pytest.mark.parametrize(("prime", "cause"), [("2^61-1", "of 12"), ("p248_5", "but 2 and 3")])
def test_sidh_refuses_a_prime_of_another_shape(prime, cause):
    with pytest.raises(BadInput, match=f"SIDH needs .* {cause}"):
        compile_formula("sidh", prime, "aarch64", effort=0)


@pytest.mark.long
def test_sidh_is_proved_for_an_odd_power_of_two(tmp_path):
    assert_sound(compile_formula("sidh", "2^13*3^7-1", "aarch64", effort=0).write(tmp_path))
