"""The module for pairings, against affine arithmetic, the definition and published values."""

import random
from dataclasses import replace
from functools import cache
from itertools import count

import pytest
from programs import build_program
from support import assert_refused, assert_sound, fieldsmith, first_is_quick, needs_host, run_tool

from emulate.model.formulas import load_source
from emulate.model.programs.files import ProgramFile
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus
from emulate.model.towers import minus, plus, power_in, quadratic
from generator import compile_formula, generate
from generator.compiler.routines import line_comment

# Small curves of each family and each kind of twist, with seeds of either sign.
_BLS = "prime = (seed - 1)^2 * (seed^4 - seed^2 + 1) // 3 + seed"
_BN = "prime = 36 * seed^4 + 36 * seed^3 + 24 * seed^2 + 6 * seed + 1"
_TEXT = """seed = {}
{}
b = {}
xi = Fp2({}, 1)
twist_b = b {} xi
from pairings import *
"""
SMALL = {
    "bls, m": _TEXT.format(1147, _BLS, 1, 2, "*"),
    "bls, d": _TEXT.format(-836, _BLS, 2, 3, "/"),
    "bn, d": _TEXT.format(6145, _BN, 6, 4, "/"),
    "bn, m": _TEXT.format(-6175, _BN, 3, 6, "*"),
    "bls, sparse": _TEXT.format(2**24 - 2**9 - 1, _BLS, 1, 2, "*"),
}
# x and y of a generator of G1, and the four numbers of one of G2. The last two are the standards'.
GENERATORS = {
    "bls, m": (
        *(637519608894033875, 70633982229233895, 572611094984971609),
        *(224660512330417237, 409703271254365444, 398993625771938968),
    ),
    "bls, d": (
        *(31563050937120838, 61877042760611715, 37879088913615832),
        *(37177253513668107, 37519874015249606, 108428008693147914),
    ),
    "bn, d": (
        *(5, 23048430638429822, 5611296883046963),
        *(45253536508651262, 18721334816239688, 51007280267722173),
    ),
    "bn, m": (
        *(5, 36629069182238156, 15853574319496024),
        *(6087171013897373, 43506628248236169, 19190158348578422),
    ),
    "bls, sparse": (
        2349722754637225052891451709725636995444021,
        5946527999281797476869442714111754741767665,
        2528722259032237626727656888258591188955872,
        4403962288085902686252217720991202890123976,
        6289548897554937144949160579768845300640489,
        1943623972350686343422676631544906503491423,
    ),
    "bls12_381_pairing": (
        0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
        0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
        0x024AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
        0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
        0x0CE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
        0x0606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
    ),
    "bn254_pairing": (
        1,
        2,
        0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
        0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
        0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
        0x090689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
    ),
}
# The constant term of their pairing, from blst and from halo2curves.
KNOWN = {
    "bls12_381_pairing": int(
        "1250EBD871FC0A92A7B2D83168D0D727272D441BEFA15C50"
        "3DD8E90CE98DB3E7B6D194F60839C508A84305AACA1789B6",
        16,
    ),
    "bn254_pairing": 0x12C70E90E12B7874510CD1707E8856F71BF7F61D72631E268FCA81000DB9A1F5,
}


def source_of(name):
    return (
        ProgramFile("own", SMALL[name]).with_its_imports() if name in SMALL else load_source(name)
    )


class Curve:
    """A point is its numbers in Fp, and is None at infinity."""

    def __init__(self, name):
        source = source_of(name)
        self.p = source.prime
        probe = "\ndef constants(z: Fp):\n    return Fp12(z), Fp(order), Fp(b), twist_b"
        self.program = program_on(source.text + probe, PlainModulus(self.p))
        function = self.program.signature("constants").function
        self.fp12 = function.types[function.results[0]]
        _, (order,), self.b, self.twist_b = self.program.run("constants", [(0,)])
        self.order = order
        self.fields = {2: quadratic(self.p, -1).base, 4: quadratic(self.p, -1)}
        self.one = self.fp12.embedded([1])
        self.size = 8 * -(-order.bit_length() // 8)

    def run(self, name, *arguments):
        return self.program.run(name, arguments)[0]

    def add(self, one, other):
        if not (one and other):
            return one or other
        field, half = self.fields[len(one)], len(one) // 2
        x1, y1, x2, y2 = one[:half], one[half:], other[:half], other[half:]
        if x1 == x2 and not any(field.reduced(plus(y1, y2))):
            return None
        square = field.product(x1, x1)
        rise = tuple(3 * each for each in square) if x1 == x2 else minus(y2, y1)
        run = plus(y1, y1) if x1 == x2 else minus(x2, x1)
        slope = field.product(rise, field.inverse(run, lambda each: pow(each, -1, self.p)))
        x = minus(field.product(slope, slope), plus(x1, x2))
        return field.reduced(x + minus(field.product(slope, minus(x1, x)), y1))

    def times(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def any_point(self, width, start=1):
        """It is seldom in the group, unless the cofactor is 1."""
        field = self.fields[width]
        root = program_on(f"def f(a: {field}):\n    return sqrt(a)", PlainModulus(self.p))
        for n in count(start):
            x = (n, 1)[: width // 2]
            cube = field.product(x, field.product(x, x))
            square = field.reduced(plus(cube, self.b if width == 2 else self.twist_b))
            [y] = root.run("f", [square])
            if field.reduced(field.product(y, y)) == square:
                return x + y
        raise AssertionError


@cache
def curve_and_generators(name):
    numbers = GENERATORS[name]
    return Curve(name), numbers[:2], numbers[2:]


@pytest.mark.parametrize("name", KNOWN)
def test_the_pairing_of_the_generators_is_the_published_one(name):
    curve, g1, g2 = curve_and_generators(name)
    assert curve.run("pairing", g1, g2)[0] == KNOWN[name]


EVERY_CURVE = first_is_quick([*SMALL, *KNOWN])


@pytest.mark.parametrize("name", EVERY_CURVE)
def test_it_is_bilinear_and_its_final_power_is_the_stated_one(name):
    curve, g1, g2 = curve_and_generators(name)
    e = curve.run("pairing", g1, g2)
    exponent = (curve.p**12 - 1) // curve.order * (3 if name.startswith("bls") else 1)
    assert e != curve.one
    assert e == power_in(curve.fp12, curve.run("miller_loop", g1, g2), exponent)
    assert curve.run("pairing", curve.times(5, g1), curve.times(7, g2)) == power_in(
        curve.fp12, e, 35
    )
    assert curve.run("final_exp", curve.one) == curve.one
    assert not any(curve.run("final_exp", (0,) * 12))


@pytest.mark.parametrize("name", EVERY_CURVE)
def test_a_pair_with_infinity_counts_as_one(name):
    curve, g1, g2 = curve_and_generators(name)
    e, zero1, zero2 = curve.run("pairing", g1, g2), (0, 0), (0, 0, 0, 0)
    for one, other in ((zero1, g2), (g1, zero2), (zero1, zero2)):
        assert curve.run("pairing", one, other) == curve.one
        assert curve.run("two_pairings", one + g1, other + g2) == e
    minus_g1 = curve.times(curve.order - 1, g1)
    assert curve.run("two_pairings", g1 + minus_g1, g2 + g2) == curve.one
    product = curve.run("pairing_product", [g1, zero1, g1], [g2, g2, g2], 3)
    assert product == power_in(curve.fp12, e, 2)


@pytest.mark.parametrize("name", EVERY_CURVE)
def test_multiples_are_right_for_any_scalar(name):
    curve, *generators = curve_and_generators(name)
    source, order, top = random.Random(name), curve.order, 2**curve.size
    scalars = [0, 1, 2, order - 1, order, order + 1, top - 1, top // 2]
    scalars += [source.randrange(top) for _ in range(12 if name in SMALL else 4)]
    for function, point in zip(("g1_mul", "g2_mul"), generators, strict=True):
        infinity = (0,) * len(point)
        assert curve.run(function, 5, infinity) == infinity
        for k in (each % top for each in scalars):
            assert curve.run(function, k, point) == (curve.times(k, point) or infinity)


@pytest.mark.parametrize("name", EVERY_CURVE)
@pytest.mark.parametrize("group", ["g1", "g2"])
def test_only_points_of_the_group_pass(name, group):
    curve, *generators = curve_and_generators(name)
    member = generators[group == "g2"]
    others = [curve.any_point(len(member), start) for start in (0, 1, 20, 40)]
    # These have only the order of the cofactor, and those have both.
    others += filter(None, (curve.times(curve.order, each) for each in others[:]))
    others += [curve.add(member, each) for each in others[4:]]
    for point in (member, curve.times(9, member), *others):
        assert curve.run(f"{group}_is_on_curve", point) == 1
        assert curve.run(f"{group}_is_in_group", point) == (not curve.times(curve.order, point))
    off_the_curve = (*member[:-1], (member[-1] + 1) % curve.p)
    for test in ("is_on_curve", "is_in_group"):
        assert curve.run(f"{group}_{test}", off_the_curve) == 0
        assert curve.run(f"{group}_{test}", (0,) * len(member)) == 1


def test_a_point_of_order_two_is_not_in_the_group():
    curve, _, _ = curve_and_generators("bls, m")
    assert curve.run("g1_is_on_curve", (curve.p - 1, 0)) == 1
    assert curve.run("g1_is_in_group", (curve.p - 1, 0)) == 0


@pytest.mark.long
@pytest.mark.parametrize("target", ["aarch64", "cortex-m4f", "riscv32", "c64"])
def test_a_small_curve_is_proved(tmp_path, target):
    source = replace(source_of("bls, d"), wanted=("pairing", "g1_mul", "g1_is_in_group"))
    assert_sound(compile_formula(source, None, target, effort=0, prefix="f").write(tmp_path))


_MAIN = """#include <stdio.h>
#include "f.h"
#include "f_%(name)s.h"
static const uint8_t given[6][f_BYTES] = {%(bytes)s};
int main(void) {
    uint64_t points[6 * f_WORDS], r[12 * f_WORDS];
    uint8_t found[f_BYTES];
    for (int i = 0; i < 6; i++) f_from_bytes(points + i * f_WORDS, given[i]);
    f_pairing(r, points, points + 2 * f_WORDS);
    f_to_bytes(found, r);
    for (int i = f_BYTES; i--;) printf("%%02x", found[i]);
}
"""


@pytest.mark.long
@needs_host("x86-64")
@pytest.mark.parametrize("name", KNOWN)
def test_the_bundled_pairing_is_proved_and_gives_the_published_value(tmp_path, name):
    source = replace(load_source(name), wanted=("pairing",))
    output = compile_formula(source, None, "x86-64", effort=0, prefix="f")
    report = assert_sound(output.write(tmp_path))
    assert report.code_bytes < 400_000
    assert any(each.kernel.method == "residues" for each in report.kernels.values())
    options = {"effort": 0, "prefix": "f", "ops": ("from_bytes", "to_bytes")}
    generate(source.prime, "x86-64", **options).write(tmp_path)
    size = -(-source.prime.bit_length() // 8)
    rows = (", ".join(map(str, each.to_bytes(size, "little"))) for each in GENERATORS[name])
    listed = ", ".join(f"{{{row}}}" for row in rows)
    (tmp_path / "main.c").write_text(_MAIN % {"name": name, "bytes": listed})
    run_tool("cc", "main.c", "f.S", f"f_{name}.S", "-o", "main", cwd=tmp_path)
    assert int(run_tool(tmp_path / "main"), 16) == KNOWN[name]


def _with(old, new):
    return SMALL["bls, m"].replace(old, new)


@pytest.mark.parametrize(
    "names",
    [
        "(g1_mul,\r\n    pairing)  # two",
        "(g1_mul,  # (cheap), see 1)\n    pairing)",
        "g1_mul, \\\n    pairing",
        'g1_mul, pairing\n"""\nfrom pairings import *\nfrom sage import notes\n"""',
    ],
)
def test_a_program_exports_only_what_it_imports(names):
    text = _with("import *", f"import {names}\ndef f(P: G1):\n    Q = _phi(P)\n    return Q")
    program = ProgramFile("own", text).with_its_imports()
    assert program.functions == ["pairing", "g1_mul", "f"]
    line = program.text.split("\n").index("    Q = _phi(P)") + 1
    written = text.split("\n").index("    Q = _phi(P)") + 1
    assert line_comment(program.text, line) == f"line {written}: Q"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (_with("from pairings", "from pairing"), "line 6: unknown module 'pairing'"),
        (_with("import *", "import paring"), "unknown name in pairings 'paring'"),
        (_with("b = 1\n", "").replace("b *", "1 *"), "set b before importing"),
        (_with("import *", "import *\nb = 5"), "line 7: pairings needs the name b"),
        (_with("import *", "import *\ndef _add(x):\n    return x"), "needs the name _add"),
        (_with("from", "sum = 3\nfrom"), "line 6: pairings needs the name sum"),
        (_with("b * xi", "b"), "line 6 (in pairings): twist_b is neither"),
        (_with("1147", "1072"), "the order is no prime"),
        (_with("import *", "import *\nxi[0] += 1"), "line 7: pairings needs the name xi"),
        (_with("import *", "import *; c = 1"), "line 6: an import needs a line of its own"),
        (_with("import *", "import pairing as e"), "line 6: an import takes no `as`"),
        (_with("import *", "import *\nassert b == 2, 'see line 900'"), "1: see line 900"),
        (_with("b = 1", "b = 3"), "the curve has another order"),
        (_with("b * xi", "b / xi"), "the twist has another order"),
        (_with("Fp2(2, 1)", "Fp2(0, 1)"), "is not irreducible"),
        (_with("import *", "import *\ndef f(a: Fp):\n    return z"), "line 8, column 12"),
    ],
)
def test_a_slip_gets_one_line(tmp_path, text, cause):
    (tmp_path / "own.program").write_text(text)
    assert_refused(fieldsmith("formula", "own.program", "--target", "aarch64", cwd=tmp_path), cause)


@pytest.mark.parametrize("p", [2**31 - 1, 2**255 - 19])
@pytest.mark.long
def test_bits_multiply_and_divide_as_integers(p):
    text = """def f(k: Bits[300], m: Bits[70]):
    return multiply(k, m), multiply(m, 3^99), *divmod(k, 10^9 + 7)"""
    program, source = program_on(text, PlainModulus(p)), random.Random(p)
    multiple = (2**300 - 1) // (10**9 + 7) * (10**9 + 7)
    for k in (0, 2**300 - 1, multiple, multiple - 1, *(source.getrandbits(300) for _ in range(8))):
        for m in (2**70 - 1, source.getrandbits(70)):
            assert program.run("f", [k, m]) == [k * m, m * 3**99, *divmod(k, 10**9 + 7)]


@pytest.mark.parametrize("target", first_is_quick(["cortex-m4f", "riscv32", "armv7-a"]))
def test_a_table_may_lie_beyond_the_reach_of_an_offset(tmp_path, target):
    text = "def f(t: Fp[5][16], k: Bits[4]):\n    return t[k]"
    assert_sound(build_program(tmp_path, text, "p434", target))


@pytest.mark.long
def test_bits_of_many_strings_are_interleaved(tmp_path):
    text = """def f(a: Bits[9], b: Bits[9], c: Bits[9], d: Bits[9]):
    return Bits([each[i] for i in range(9) for each in [a, b, c, d]])"""
    assert_sound(build_program(tmp_path, text, "2^61-1", "aarch64"))
