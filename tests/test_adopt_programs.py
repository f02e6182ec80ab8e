"""`fieldsmith adopt` on code that is no single operation, or that has several paths or layouts."""

import json

import pytest
from support import assert_refused, fieldsmith
from test_adopt import (
    ADD,
    BELOW,
    CONSTANTS,
    MUL,
    PRODUCT,
    REDC,
    P,
    fewer_calls,  # noqa: F401
)

import emulate
from emulate.checks.assumptions import assumptions
from emulate.errors import BadInput

REDUCED = BELOW.format(m=P)
DOUBLED = "add x4, x4, x4;" + REDUCED
TIMES_X5 = f"umulh x7, x4, x5; mul x4, x4, x5; {CONSTANTS} {REDC} {REDUCED}"
NEGATED = "sub x5, x6, x4; cmp x4, #0; csel x5, x5, xzr, ne;"


def source_of(folder, **functions):
    text = "".join(f".globl {name}; {name}: {body} ret;" for name, body in functions.items())
    (folder / "field.S").write_text(text.replace(";", "\n") + "\n")
    return folder / "field.S"


def entries_of(adoption):
    assert not adoption.failing
    return {entry["symbol"]: entry for entry in adoption.document["kernels"].values()}


@pytest.mark.long
def test_linear_routines_get_a_text_and_no_condition_is_hidden(tmp_path):
    source = source_of(
        tmp_path,
        times_8=f"ldr x4, [x1]; {DOUBLED * 3} str x4, [x0];",
        # It is given p, so its condition could be taken for -1/p.
        negate_if=f"ldr x4, [x1]; ldr x6, [x3]; {NEGATED} cmp w2, #0; csel x4, x5, x4, ne;"
        "str x4, [x0];",
        move_pair="ldp x4, x5, [x0]; ldp x6, x7, [x1]; cmp x2, #0; csel x4, x6, x4, ne;"
        "csel x5, x7, x5, ne; stp x4, x5, [x0];",
        swap="ldr x4, [x0]; ldr x5, [x1]; tst w2, #1; csel x6, x5, x4, ne; csel x7, x4, x5, ne;"
        "str x6, [x0]; str x7, [x1];",
        shift=f"ldr x4, [x1]; 1: {DOUBLED} subs w2, w2, #1; b.ne 1b; str x4, [x0];",
        is_zero="ldr x4, [x0]; cmp x4, #0; cset w0, eq;",
        in_range=f"ldr x4, [x0]; ldr x5, ={P}; cmp x4, x5; csetm w0, lo;",
    )
    adoption = emulate.adopt(source, P, "aarch64")
    found = entries_of(adoption)
    assert found["times_8"]["formula"] == ["def linear(a: Fp):", "    return 8 * a"]
    assert found["negate_if"]["formula"][1] == "    return select(bit, -a, a)"
    contract = found["negate_if"]["contract"]
    assert contract["arguments"] == ["r", "in_a", "in_bit", "&p"]
    assert (contract["below"]["in_bit"], "whole_words" in contract) == ("0x2", False)
    assert found["move_pair"]["contract"]["whole_words"] == ["in_bit"]
    assert found["swap"]["operation"] == "cswap"
    assert "c" not in found["swap"]["contract"].get("below", {})
    assert found["shift"]["function"] == "shift_left"
    assert found["shift"]["contract"]["below"]["in_n"] == "2^32"
    assert found["in_range"]["operation"] == "is_reduced"
    assert found["is_zero"]["contract"]["true_is"] == 1
    assert not emulate.prove(adoption.manifest).failures


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "text", "arguments"),
    [
        (
            "own.program",
            "def other(x: Fp):\n    return x\ndef f(y: Fp, x: Fp):\n    return x^2 * y",
            ["in_x", "r", "in_y"],
        ),
        ("own.formula", "field fp\nin y, x\nout z\nz = x^2 * y", ["b", "r", "a"]),
    ],
)
def test_a_users_text_is_tried_in_any_order_of_arguments(tmp_path, name, text, arguments):
    body = f"ldr x4, [x0]; mov x5, x4; {TIMES_X5} ldr x5, [x2]; {TIMES_X5} str x4, [x1];"
    source = source_of(tmp_path, f=body, unwanted=ADD)
    (tmp_path / name).write_text(text)
    options = ("--prime", str(P), "--target", "aarch64", "--symbol", "[f]")
    done = fieldsmith("adopt", source, *options, "--formula", tmp_path / name)
    assert done.returncode == 0, done.stderr
    [entry] = json.loads((tmp_path / "field.json").read_text())["kernels"].values()
    assert (entry["formula"], entry["contract"]["arguments"]) == (text.split("\n"), arguments)
    assert ("compute other, of --formula" in done.stdout) == ("other" in text)
    assert done.stdout.count("Not matched") == text.count("other")
    assert not emulate.prove(tmp_path / "field.json").failures


@pytest.mark.long
def test_a_users_text_that_fits_nothing_is_named_though_another_meaning_fits(tmp_path):
    (text := tmp_path / "own.program").write_text("def less(a: Fp, b: Fp):\n    return a - b")
    adoption = emulate.adopt(source_of(tmp_path, f=ADD), P, "aarch64", formulas=[text])
    assert (list(adoption.manifest.kernels), adoption.unmatched) == (["add"], ["less"])


@pytest.mark.long
def test_point_formulas_are_told_apart_at_infinity(tmp_path):
    (source := tmp_path / "points.c").write_text(
        f"""typedef unsigned long F;
        #define P {P}ul
        static F red(F x) {{ F y = x - P; return y + (P & -(y >> 63)); }}
        static F sub(F a, F b) {{ return red(a + P - b); }}
        static F mul(F a, F b) {{
            unsigned __int128 t = (unsigned __int128)a * b;
            t += (unsigned __int128)((F)t * {-pow(P, -1, 2**64) % 2**64}ul) * P;
            return red(t >> 64);
        }}
        static inline void sum(F *r, const F *a, const F *b, F mask) {{
            F zz = mul(a[2], a[2]), h = sub(mul(b[0], zz), a[0]), hh = mul(h, h);
            F s = sub(mul(b[1], mul(zz, a[2])), a[1]), v = mul(a[0], hh), hhh = mul(h, hh);
            F x = sub(sub(sub(mul(s, s), hhh), v), v);
            F y = sub(mul(s, sub(v, x)), mul(a[1], hhh)), z = mul(a[2], h);
            __asm__("" : "+r"(mask));
            x ^= (x ^ b[0]) & mask; y ^= (y ^ b[1]) & mask; z ^= (z ^ {2**64 % P}) & mask;
            r[0] = x; r[1] = y; r[2] = z;
        }}
        void plain(F *r, const F *a, const F *b) {{ sum(r, a, b, 0); }}
        void careful(F *r, const F *b, const F *a) {{ sum(r, a, b, -(F)!a[2]); }}"""
    )
    found = entries_of(emulate.adopt(source, P, "aarch64", symbols=["plain", "careful"]))
    assert found["plain"]["function"] == "mixed_add"
    assert found["careful"]["function"] == "mixed_add_with_one_infinity"
    assert found["careful"]["contract"]["arguments"] == ["r", "in_Q", "in_P"]


@pytest.mark.long
def test_the_condition_of_a_local_function_is_not_taken_for_a_constant(tmp_path):
    body = (
        f"ldr x4, [x10]; ldr x6, [x12]; {NEGATED} cmp w11, #0; csel x4, x5, x4, ne; str x4, [x9];"
    )
    source = source_of(tmp_path, f=f"{ADD} ret; .type local, %function; local: {body}")
    found = entries_of(emulate.adopt(source, P, "aarch64", symbols=["local"]))["local"]
    assert found["formula"][1] == "    return select(bit, -a, a)"
    assert found["contract"]["registers"]["in_bit"] == "x11"


def dispatching(folder, other):
    choice = "adrp x9, cpu_cap_P; ldrb w9, [x9, :lo12:cpu_cap_P]; and w9, w9, #0x18; cmp w9, #0x18;"
    source = source_of(folder, add=f"{choice} b.eq 1f; {ADD} ret; 1: {other}")
    return source, emulate.adopt(source, P, "aarch64")


@pytest.mark.long
def test_each_path_that_a_symbol_chooses_gets_a_kernel(tmp_path):
    source, adoption = dispatching(tmp_path, ADD + "cmp x4, #1; cinc x4, x4, eq; str x4, [x0];")
    values = [each["data"] for each in adoption.document["kernels"].values()]
    assert values == [{"cpu_cap_P": "0x0"}, {"cpu_cap_P": "0x18"}]
    assert adoption.failing["add"].startswith("with cpu_cap_P = 0x18, ")
    assert "cpu_cap_P = 0x0 and with cpu_cap_P = 0x18" in assumptions(adoption.manifest)[0]
    rows = emulate.check(adoption.manifest, test=False).kernels.values()
    assert [row.proof.verdict for row in rows] == ["proved", "refuted"]
    chosen = emulate.adopt(source, P, "aarch64", data={"cpu_cap_P": "0"})
    assert (list(chosen.document["kernels"]), chosen.failing) == (["add"], {})


# Three limbs of 21 bits hold 2^61 - 1, and 2^63 is 4 modulo it.
def limb_product(limb):
    return f"""void mul({limb} *r, const {limb} *a, const {limb} *b) {{
        typedef unsigned long long W;
        W x = (W)a[0] * b[0] + 4 * ((W)a[1] * b[2] + (W)a[2] * b[1]);
        W y = (W)a[0] * b[1] + (W)a[1] * b[0] + 4 * ((W)a[2] * b[2]) + (x >> 21);
        W z = (W)a[0] * b[2] + (W)a[1] * b[1] + (W)a[2] * b[0] + (y >> 21);
        x = (x & 0x1fffff) + (z >> 19);
        r[0] = x & 0x1fffff; r[1] = (y & 0x1fffff) + (x >> 21); r[2] = z & 0x7ffff;
    }}"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("target", "limb"), [("aarch64", "unsigned long"), ("cortex-m4", "unsigned")]
)
def test_limbs_with_magnitudes_beside_whole_words(tmp_path, target, limb):
    whole = """void add(unsigned long long *r, unsigned long long *a, unsigned long long *b) {
        *r = *a + *b; }"""
    (source := tmp_path / "field.c").write_text(limb_product(limb) + whole)
    adoption = emulate.adopt(source, 2**61 - 1, target)
    contracts = {x.symbol: x.contract for x in adoption.manifest.kernels.values()}
    layout = contracts["mul"].layout
    assert (layout.limb_bits, layout.magnitudes, layout.signed) == (21, True, False)
    assert contracts["add"].layout.saturated
    assert not adoption.unchained
    assert not emulate.prove(adoption.manifest).failures


@pytest.mark.long
def test_a_closed_contract_is_preferred_and_its_lack_is_reported(tmp_path):
    # R is barely above this prime, so only a bound of R holds for both sides of a lazy product.
    prime = 2**64 - 59
    factor = -pow(prime, -1, 2**64) % 2**64
    lazy = (
        f"{PRODUCT} ldr x6, ={prime}; ldr x9, ={factor}; mul x5, x4, x9; umulh x5, x5, x6;"
        "cmp x4, #1; adcs x4, x7, x5; csel x6, x6, xzr, hs; sub x4, x4, x6; str x4, [x0];"
    )
    adoption = emulate.adopt(source_of(tmp_path, mul=lazy), prime, "aarch64")
    assert entries_of(adoption)["mul"]["contract"]["below"] == dict.fromkeys("abr", "any")
    assert not adoption.unchained
    source = source_of(tmp_path, twice="ldr x4, [x1]; add x4, x4, x4; str x4, [x0];")
    assert emulate.adopt(source, P, "aarch64").unchained == ["twice"]


@pytest.mark.long
def test_a_product_modulo_another_prime_is_named(tmp_path):
    adoption = emulate.adopt(source_of(tmp_path, f=MUL), 2**61 - 1, "aarch64")
    assert hex(P) in adoption.unidentified["f"]


def test_a_bad_pattern_or_text_is_refused(tmp_path):
    source = source_of(tmp_path, f=ADD)
    with pytest.raises(BadInput, match=r"no function of field\.S matches 'g\*'"):
        emulate.adopt(source, P, "aarch64", symbols=["g*"])
    with pytest.raises(BadInput, match="not the prime that is given"):
        emulate.adopt(source, P, "aarch64", formulas=["x25519"])
    options = ("--prime", str(P), "--target", "aarch64", "--formula", "xdbll")
    assert_refused(fieldsmith("adopt", source, *options), "did you mean 'xdbl'")
