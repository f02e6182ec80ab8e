"""Roots of ratios and in Fp2, signs, arrays and byte orders, called from C and with faults."""

import gmpy2
import pytest
from support import assert_sound, build, edit_source, needs_host, run_tool

import emulate
import generator
from emulate.errors import BadInput
from emulate.model.formulas import parse_formula
from emulate.proof import attempt_proof, with_callees
from emulate.run.assemble import build_image
from generator.compiler.kernels import compiler_for

OPERATIONS = "fp2_sqrt,fp2_is_square,sqrt_ratio,sgn0,batch_inv"
BYTES = "from_bytes_be,to_bytes_be,from_bytes_wide"
# It tries every operand of a small field, and prints what it finds for Python to judge.
PROGRAM = r"""
#include <stdio.h>
#include "f.h"

static void put(uint64_t *r, unsigned value) { uint8_t byte = value; f_from_bytes_be(r, &byte); }
static unsigned got(const uint64_t *a) { uint8_t byte; f_to_bytes_be(&byte, a); return byte; }

int main(void) {
    uint64_t a[2], root[2], ratio[1], all[P];
    for (unsigned x = 0; x < P; x++) put(all + x, x);
    f_batch_inv(0, 0, 0);
    f_batch_inv(all, all, P);
    for (unsigned x = 0; x < P * P; x++) {
        put(a, x % P), put(a + 1, x / P);
        int has_root = !!f_fp2_sqrt(root, a), has_ratio = !!f_sqrt_ratio(ratio, a, a + 1);
        printf("%d %d %u %u ", has_root, !!f_fp2_is_square(a), got(root), got(root + 1));
        printf("%d %u %u %u\n", has_ratio, got(ratio), f_sgn0(a), got(all + x % P));
    }
}
"""


@needs_host("x86-64")
@pytest.mark.parametrize(("p", "n"), [(43, -1), (43, 2), (37, 2), (41, 3)])
def test_every_operand_of_a_small_field(tmp_path, p, n):
    build(tmp_path, p, "x86-64", ops=f"{OPERATIONS},{BYTES}", nonresidue=n)
    (tmp_path / "main.c").write_text(PROGRAM)
    run_tool("gcc", f"-DP={p}", "main.c", "f.S", "-o", "main", cwd=tmp_path)
    lines = run_tool(tmp_path / "main").splitlines()
    square = {(x, y): ((x * x + n * y * y) % p, 2 * x * y % p) for x in range(p) for y in range(p)}
    squares = set(square.values())
    assert len(lines) == p * p
    for index, line in enumerate(lines):
        has_root, is_square, x, y, has_ratio, root, sign, inverse = map(int, line.split())
        b, a = divmod(index, p)
        assert has_root == is_square == ((a, b) in squares)
        assert not has_root or square[x, y] == (a, b)
        ratio = a * pow(b, p - 2, p)
        assert has_ratio == (gmpy2.jacobi(ratio, p) >= 0)
        assert root * root % p == ratio * (1 if has_ratio else n) % p
        assert (sign, inverse) == (a % 2, pow(a, p - 2, p))


@pytest.mark.parametrize(
    ("operation", "pattern", "replacement"),
    [
        ("batch_inv", r"and( +\w+, \w+, )#15", r"and\1#7"),
        ("batch_inv", r"lsr( +\w+, \w+, )#4", r"lsr\1#5"),
        ("batch_inv", r"add( +\w+, \w+, )#(128|0x80)\b", r"add\1#120"),
        ("batch_inv", r"bl +f_nonzero\b", "bl f_copy"),
        ("fp2_sqrt", r"bl +f_add\b", "bl f_copy"),
        ("sqrt_ratio", r"bl +f_cmov", "nop"),
        ("sgn0", r"bl +f_to_bytes", "bl f_pack"),
        ("to_bytes_be", r"rev +(\w+), (\w+)", r"mov \1, \2"),
    ],
)
@pytest.mark.long
def test_a_planted_fault_is_not_proved(tmp_path, operation, pattern, replacement):
    path = build(tmp_path, "2^61-1", "aarch64", ops=f"{operation},copy,pack", nonresidue=3)
    manifest = emulate.load_manifest(path)

    def verdicts():
        image, kernels = build_image(manifest), manifest.kernels.items()
        return with_callees({name: attempt_proof(manifest, image, x) for name, x in kernels})

    assert verdicts()[operation].verdict == "proved"
    edit_source(path, pattern, replacement)
    assert verdicts()[operation].verdict != "proved"


@pytest.mark.parametrize("target", ["cortex-m4", "armv7-neon", "aarch64", "x86-64", "aarch64-sve"])
@pytest.mark.long
def test_all_are_proved_for_a_prime_that_is_1_mod_8(tmp_path, target):
    assert_sound(build(tmp_path, "2^130-447", target, ops=f"{OPERATIONS},{BYTES}"))


def test_a_formula_does_not_take_the_symbol_of_an_operation():
    formula = parse_formula("sqrt_ratio", "in a\nout r\nr = a + a\n")
    output = generator.compile_formula(formula, "2^61-1", "aarch64", effort=0, prefix="f")
    assert "function f_sqrt_ratio_formula, global" in output.assembly


@pytest.mark.parametrize("operation", ["sqrt", "sqrt_ratio", "fp2_sqrt"])
def test_a_root_is_refused_at_once_if_too_high_a_power_of_two_divides_p_minus_1(operation):
    with pytest.raises(BadInput, match=r"2\^534 divides p - 1, and the limit .* is 2\^256"):
        generator.generate("3*2^534+1", "aarch64", ops=operation)


def test_the_limit_is_lower_where_the_tests_are_slower():
    with pytest.raises(BadInput, match=r"2\^128 divides p - 1, and the limit .* is 2\^90"):
        generator.generate("(2^895+473)*2^128+1", "x86-64-ifma", ops="sqrt")


@pytest.mark.parametrize(
    ("prime", "target", "has_roots"),
    [
        ("3*2^534+1", "cortex-m4", False),
        ("3*2^534+1", "c64", False),
        ("2^251+17*2^192+1", "aarch64", True),
        ("2^251+17*2^192+1", "x86-64-ifma", False),
        ("2^224-2^96+1", "x86-64-ifma", True),
    ],
)
def test_the_usual_operations_leave_slow_roots_out(prime, target, has_roots):
    spec = generator.load_spec(prime)
    usual = compiler_for(spec.p, spec.options(target)).representation.contracts.usual
    assert [name in usual for name in ("sqrt", "sqrt_ratio", "fp2_sqrt")] == [has_roots] * 3
    assert "is_square" in usual
