"""The programs and the glue for the CTIDH family, with a small library of our own."""

import re
import shutil

import pytest
from support import fieldsmith, needs_host, run_tool
from test_bundled_formulas import POINT, A, P, chord, over

from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.rings import PlainModulus
from generator import load_spec
from generator.profiles import load_profile

PROFILE = load_profile("ctidh")
MODULUS = PlainModulus(P, -1)
FUNCTIONS = {
    name: operation.function
    for use in PROFILE.library.formulas.values()
    for name, operation in PROFILE.formula(use.source).operations(MODULUS).items()
}
A24 = [7 * (A + 2), 7 * 4]


def run(name, *arguments):
    """Elements come in flat lists, and bits as they are."""
    given = [tuple(x) if isinstance(x, list) else int(x) for x in arguments]
    results = Evaluator(Integers(MODULUS)).call(FUNCTIONS[name], given)
    return [[x % P for x in each] if isinstance(each, tuple) else each for each in results]


def x_of(multiple):
    point = POINT
    for _ in range(multiple - 1):
        point = chord(point, POINT)
    return point[0]


def projective(multiple, z):
    return [x_of(multiple) * z % P, z]


def test_sums_and_doubles_follow_the_chord_and_the_tangent():
    three, two, one = projective(3, 5), projective(2, 9), projective(1, 11)
    [total] = run("add_points", three, two, one)
    [double] = run("double_point", three, A24)
    assert (over(*total), over(*double)) == (x_of(5), x_of(6))
    assert run("ladder_step", three, two, one, A24) == [double, total]
    assert run("double_on_affine", three, [A + 2]) == run("double_point", three, [A + 2, 4])


def by_steps(point, evens):
    first, [second] = point, run("double_point", point, A24)
    [total], collides = run("add_points", second, first, first), not point[1]
    for is_even in evens:
        is_at_infinity, first, following = run("chain_step", first, second, total, is_even)
        second, total, collides = total, following, collides or bool(is_at_infinity)
    return total, collides


def in_lanes(point, evens, idle_steps):
    [chain] = run("begin_chain", point, A24)
    for step, is_even in enumerate([False, *evens, *[True] * idle_steps]):
        [chain] = run("extend_chain", chain, is_even, step <= len(evens) + 1)
    [[x, z, heights]] = run("end_chain", chain, not idle_steps)
    return [x, z], not heights


@pytest.mark.parametrize(
    ("evens", "multiple"),
    [([], 3), ([True], 5), ([True, False], 7), ([True, True, False], 11), ([True] * 3, 13)],
)
@pytest.mark.parametrize("idle_steps", [0, 1, 3])
def test_both_kinds_of_chain_give_the_same_multiple(evens, multiple, idle_steps):
    total, collides = by_steps(point := projective(1, 17), evens)
    assert (over(*total), collides) == (x_of(multiple), False)
    assert in_lanes(point, evens, idle_steps) == (total, False)


def test_both_kinds_of_chain_notice_a_difference_at_infinity():
    of_order_3 = next([x, 1] for x in range(P) if (3 * x**4 + 4 * A * x**3 + 6 * x * x) % P == 1)
    for point, evens in (([1, 0], []), (of_order_3, [False, False, True, True])):
        assert by_steps(point, evens)[1]
        assert in_lanes(point, evens, 2)[1]


@pytest.mark.parametrize("is_wanted", [False, True])
def test_velus_products_grow_only_when_they_are_wanted(is_wanted):
    (x, z), points, images = (3, 8), [(21, 4), (9, 30)], [[2, 5], [6, 7]]
    sums, differences = [u + w for u, w in points], [u - w for u, w in points]
    curve, factors = run("velu_curve", [10, 12], [x, z], is_wanted)
    assert curve == ([10 * (x - z) % P, 12 * (x + z)] if is_wanted else [10, 12])
    grown = []
    for (u, w), image in zip(points, images, strict=True):
        grown += run("velu_point", image, factors, [u + w], [u - w], is_wanted)
        wanted = [image[0] * 2 * (u * x - w * z) % P, image[1] * 2 * (u * z - w * x) % P]
        assert grown[-1] == (wanted if is_wanted else image)
    both = run("velu_two", [10, 12], images[0] + images[1], [x, z], sums, differences, is_wanted)
    assert both == [curve, grown[0] + grown[1]]


# The library's own arithmetic only says that it was called.
FIELD = """#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { uint64_t c[8]; } fp;
typedef struct { fp x, z; } proj;
static long long fp_mulsq_count, fp_sq_count, fp_addsub_count;
static const fp fp_2 = {{ TWO }};
#define OWN(...) (printf("its own"), exit(0))
#define fp_add2 OWN
#define fp_add3 OWN
#define fp_sub2 OWN
#define fp_sub3 OWN
#define fp_mul2 OWN
#define fp_mul3 OWN
#define fp_sq1 OWN
#define fp_sq2 OWN
static inline void fp_neg1(fp *x) { OWN(x); }
"""
CURVES = """#include "fp.h"
static void proj_cmov(proj *P, const proj *Q, long long c) { *P = c ? *Q : *P; }
void xADD(proj *S, const proj *P, const proj *Q, const proj *PQ) { OWN(); }
void xDBL(proj *Q, const proj *P, const proj *A24, int Aaffine) { OWN(); }
void xMUL_dac(proj *Q, const proj *A24, int Aaffine, const proj *P,
              long long dac, long long daclen, long long maxdaclen) { OWN(); }
void xISOG_matryoshka(void);

int main(void) {
    proj P = {{{5}}, {{9}}}, A24 = {fp_2};
    xMUL_dac(&P, &A24, 1, &P, 2, 2, 4);
    fp_mul2(&P.x, &P.z);
    fp_sq1(&P.z);
    for (int i = 15; i >= 0; i--)
        printf("%016llx", (unsigned long long)(i > 7 ? P.z : P.x).c[i % 8]);
    printf(" %lld", fp_mulsq_count);
}
"""


def words_of(value):
    return ", ".join(hex(value >> 64 * at & 2**64 - 1) for at in range(8))


def write_library(tree, p):
    """Its profile is the bundled one, but for the digests of the real library."""
    shutil.copytree(PROFILE.folder / "ctidh", tree / "ctidh")
    profile = (PROFILE.folder / "ctidh.toml").read_text()
    (tree / "own.toml").write_text(re.sub(r"(?m)^(known|needs) = .*", "", profile))
    (tree / "Makefile").write_text("libhighctidh_512.a: uintbig512.o\n")
    (tree / "uintbig512.S").write_text(f".data\nuintbig_p:\n    .quad {words_of(p)}\n")
    (tree / "fp512.S").write_text(".set plimbs,8\n")
    (tree / "fp.h").write_text(FIELD.replace("TWO", words_of(2**513 % p)))
    (tree / "mont.c").write_text(CURVES)


def seven_times(x, p):
    """On the curve with A = 0."""
    multiples = [None, x, (x * x - 1) ** 2 * pow(4 * x * (x * x + 1), -1, p) % p]
    while len(multiples) < 8:
        before, last = multiples[-2:]
        multiples.append((last * x - 1) ** 2 * pow((last - x) ** 2 * before, -1, p) % p)
    return multiples[7]


@pytest.mark.long
@needs_host("x86-64")
def test_a_library_gets_the_same_words_with_lanes_and_without_and_its_own_on_an_old_cpu(tmp_path):
    write_library(tmp_path, p := load_spec("csidh512").p)
    options = "--profile", tmp_path / "own.toml", "--effort", 0, "--no-verify"
    listing = fieldsmith("integrate", tmp_path, "-t", "x86-64", *options).stdout
    assert "Replaced: xADD, xDBL, xMUL_dac." in listing
    assert "xDBLADD, since xDBLADD is missing" in listing
    run_tool("gcc", "-O2", "-DBITS=512", "mont.c", "uintbig512.S", cwd=tmp_path)
    program = tmp_path / "a.out"
    printed = run_tool(program)
    words, products = printed.split()
    assert over(int(words[128:], 16), int(words[:128], 16), p) == seven_times(over(5, 9, p), p)
    assert int(products) == 5 + 6 * 5 + 2
    assert run_tool("qemu-x86_64", "-cpu", "Nehalem,+adx,+bmi1,+bmi2", program) == printed
    assert run_tool("qemu-x86_64", "-cpu", "Nehalem", program) == "its own"
