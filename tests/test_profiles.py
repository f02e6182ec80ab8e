import json

import pytest
from support import assert_refused, assert_sound, build, edit_source, fieldsmith, run_tool

import emulate
from emulate import BadInput

SIDH_SYMBOLS = """fpadd434 fpsub434 fpneg434 fpdiv2_434 fpcorrection434 mp_sub434_p2 mp_sub434_p4
    mp_mul rdc_mont digit_x_digit fpmul434 fp2mul434_c0_mont fp2mul434_c1_mont fp2sqr434_c0_mont
    fp2sqr434_c1_mont"""
SIDH_ASM_SYMBOLS = """fpadd127_asm fpsub127_asm mp_add127_asm mp_sub127_p2_asm mp_sub127_p4_asm
    mul127_asm rdc127_asm mp_subadd127x2_asm mp_dblsub127x2_asm"""
SIDH_FUSED_SYMBOLS = {
    "aarch64": """fpmul127 fp2mul127_c0_mont fp2mul127_c1_mont fp2sqr127_c0_mont
        fp2sqr127_c1_mont""",
    "x86-64": """fpmul127_asm fp2mul127_c0_asm fp2mul127_c1_asm fp2sqr127_c0_asm
        fp2sqr127_c1_asm""",
}
SMALL = "5*2^248-1"
TOOLS = {
    32: ("arm-linux-gnueabihf-gcc", "qemu-arm", "-cpu", "cortex-a8"),
    64: ("aarch64-linux-gnu-gcc", "qemu-aarch64"),
}


def run_c(folder, program, *sources, bits=32):
    (folder / "main.c").write_text(program)
    flags = ("-Wall", "-Wextra", "-O1", "-static", "-I.", "-o", "main")
    compiler, *emulator = TOOLS[bits]
    run_tool(compiler, *flags, "main.c", *sources, cwd=folder)
    return run_tool(*emulator, folder / "main").split()


@pytest.mark.parametrize("target", ["armv7-a", "armv7-neon"])
@pytest.mark.long
def test_pqcrypto_sidh_has_the_librarys_symbols_and_real_ranges(tmp_path, target):
    report = assert_sound(build(tmp_path, "p434", target, profile="pqcrypto-sidh"))
    kernels = report.manifest.kernels
    assert {kernel.symbol for kernel in kernels.values()} == set(SIDH_SYMBOLS.split())
    product = kernels["mul_wide"].contract
    assert all(product.bound(a) > 19 * report.manifest.layout.p for a in product.inputs)
    assert [names[0].name for names in kernels["add"].contract.parameters] == ["a", "b", "r"]
    assert "Montgomery_one[7] = { 0x000000000000742c," in (tmp_path / "f_constants.inc").read_text()


@pytest.mark.parametrize("target", SIDH_FUSED_SYMBOLS)
def test_pqcrypto_sidh_on_64_bits_has_what_the_librarys_wrappers_call(tmp_path, target):
    manifest = build(tmp_path, "2^127-1", target, profile="pqcrypto-sidh", extra_word=True)
    symbols = {kernel.symbol for kernel in assert_sound(manifest).manifest.kernels.values()}
    assert symbols == {*SIDH_ASM_SYMBOLS.split(), *SIDH_FUSED_SYMBOLS[target].split()}


def test_a_profile_is_refused_on_a_target_for_which_it_has_no_kernel(tmp_path):
    with pytest.raises(BadInput, match="modarith is for the 32-bit targets"):
        build(tmp_path, SMALL, "aarch64", profile="modarith")


def test_an_odd_number_of_words_is_rounded_up_for_a_64_bit_library(tmp_path):
    layout = assert_sound(build(tmp_path, "p324_3", profile="pqm4-sike")).manifest.layout
    assert (layout.limbs, layout.montgomery_bits) == (12, 384)


def test_too_little_headroom_is_refused_with_the_way_out(tmp_path):
    command = ("generate", "p765z", "--target", "armv7-a", "--profile", "pqcrypto-sidh")
    assert_refused(fieldsmith(*command, cwd=tmp_path), "3 more bits of headroom; --extra-word")
    assert_sound(build(tmp_path, SMALL, profile="pqcrypto-sidh", extra_word=True))


@pytest.mark.long
def test_a_result_that_spoils_the_imaginary_half_too_early_is_not_proved(tmp_path):
    (tmp_path / "p.toml").write_text("[kernels.fp2_sqr_im]\n")
    manifest = build(tmp_path, "2^31-1", profile=str(tmp_path / "p.toml"))
    assert_sound(manifest)
    early = r"\1\n    ldr r3, [r1]\n    str r3, [r0]\n    ldr r3, [r1, #4]"
    edit_source(manifest, r"(function fp2_sqr_im, global)", early)
    assert emulate.verify(manifest).passed
    assert "imaginary half" in emulate.prove(manifest).failures[0]


@pytest.mark.long
@pytest.mark.parametrize(("target", "bits"), [("cortex-m4f", 32), ("aarch64", 64)])
def test_sqisign_glue(tmp_path, target, bits):
    assert_sound(build(tmp_path, SMALL, target, profile="sqisign"))
    (tmp_path / "fp.h").write_text(
        f"""#include <stddef.h>
        #include <stdint.h>
        #define NWORDS_FIELD {256 // bits}
        typedef uint{bits}_t digit_t, fp_t[NWORDS_FIELD];
        typedef const void *in;
        void fp_copy(fp_t *, in), fp_mul_small(fp_t *, in, uint32_t), fp_encode(void *, in);
        void fp_mul(fp_t *, in, in), fp_add(fp_t *, in, in), fp_div3(fp_t *, const fp_t *);
        void fp_decode_reduce(fp_t *, in, size_t), fp_set_small(fp_t *, digit_t);"""
    )
    program = r"""#include <stdio.h>
        #include <fp.h>
        int main(void) {
            uint8_t bytes[70]; fp_t x, y;
            for (int i = 0; i < 70; i++) bytes[i] = 255 - i;
            fp_decode_reduce(&x, bytes, 70); fp_div3(&x, &x);
            fp_set_small(&y, (digit_t)-5); fp_add(&x, &x, &y); fp_encode(bytes, &x);
            for (int i = 31; i >= 0; i--) printf("%02x", bytes[i]);
        }"""
    p, value = 5 * 2**248 - 1, int.from_bytes(bytes(range(255, 185, -1)), "little")
    (printed,) = run_c(tmp_path, program, "f.S", "f_glue.c", bits=bits)
    assert int(printed, 16) == (value * pow(3, -1, p) + 2**bits - 5) % p


def test_sqisign_constants(tmp_path):
    table = tmp_path / "table.c"
    table.write_text(
        "#elif RADIX == 32\n{0x7}\n#elif RADIX == 64\n#if defined(SQISIGN_GF_IMPL_BROADWELL)\n"
        "{0x100000002, 0x3}\n#else\n{0x9}\n#endif\n"
    )
    assert fieldsmith("sqisign-constants", table).returncode == 0
    converted = table.read_text()
    assert "BROADWELL)\n{0x2, 0x1, 0x3, 0x0}\n#else\n{0x7}\n#endif" in converted
    assert_refused(fieldsmith("sqisign-constants", table), "no table")
    assert table.read_text() == converted


def test_modarith_functions(tmp_path):
    assert_sound(build(tmp_path, "2^127-1", profile="modarith"))
    program = r"""#include <stdio.h>
        #include "f_modarith.h"
        int main(void) {
            spint a[4], b[4]; char bytes[16];
            modint_f_ct(9, a); mod2r_f_ct(100, b); modinv_f_ct(a, NULL, a); modmul_f_ct(a, b, a);
            modexp_f_ct(a, bytes); modimp_f_ct(bytes, b);
            for (int i = 0; i < 16; i++) printf("%02x", bytes[i]);
            printf(" %d %d %d", modcmp_f_ct(a, b), modqr_f_ct(NULL, a), modis1_f_ct(a));
            modzer_f_ct(b); b[1] = 5; modshl_f_ct(31, b);
            printf(" %d %d", (int)b[2], (int)modshr_f_ct(4, b) + modfsb_f_ct(b));
        }"""
    p = 2**127 - 1
    assert run_c(tmp_path, program, "f.S") == [f"{2**100 * pow(9, -1, p) % p:032x}", *"11021"]


@pytest.mark.long
def test_csidh_results_are_canonical(tmp_path):
    layout = assert_sound(build(tmp_path, "csidh512", profile="csidh")).manifest.layout
    assert (layout.element_below, layout.montgomery_bits) == (layout.p, 512)
    program = r"""#include <stdio.h>
        #include <stdbool.h>
        #include <string.h>
        #include "f.h"
        void fp_set(uint32_t *, uint64_t), fp_random(uint32_t *); bool fp_issquare(uint32_t *);
        const uint64_t fp_0[8], fp_1[8]; /* the library's constants.c has these */
        void randombytes(void *x, size_t n) { static int fill = 256; memset(x, --fill, n); }
        int main(void) {
            uint32_t x[16];
            fp_set(x, 4); printf("%d", fp_issquare(x)); fp_dec(x, x); printf(" %d", (int)x[0]);
            fp_random(x); printf(" %d", x[15] <= f_p[15]);
        }"""
    assert run_c(tmp_path, program, "f.S", "f_glue.c") == ["1", "4", "1"]


OWN = """
[files]
".txt" = "notes.j2"
[kernels]
times = { symbol = "my{bits}_mul", operation = "mul", arguments = ["a", "r", "b"] }
inv = { symbol = "{prefix}_invert", arguments = ["r=a"] }
"""


def test_a_users_own_profile(tmp_path):
    (tmp_path / "own.toml").write_text(OWN)
    (tmp_path / "notes.j2").write_text("{{ (R % p) | digits(words) }}")
    manifest = build(tmp_path, "2^61-1", profile=str(tmp_path / "own.toml"))
    assert assert_sound(manifest).kernels["inv"].proof.relies_on == {"times_unwiped", "sqr"}
    assert json.loads(manifest.read_text())["kernels"]["times"]["symbol"] == "my61_mul"
    assert (tmp_path / "f.txt").read_text() == "0x00000008, 0x00000000"


@pytest.mark.parametrize(
    ("profile", "template", "cause"),
    [
        (OWN.replace("my{bits}", "my */"), "", "not a C identifier"),
        (OWN.replace('"a", "r", "b"', '"a", "r"'), "", "must name each"),
        (OWN.replace("symbol", "symbl"), "", "did you mean 'symbol'"),
        (OWN.replace(".txt", "/../x"), "", "cannot end the name"),
        (OWN + 'add_plain = { below = { r = "2p" } }', "", "out of its range"),
        (OWN + 'add = { targets = ["arch64"] }', "", "did you mean 'aarch64'"),
        (OWN + 'add = { targets = "aarch64" }', "", "targets must be a list"),
        (OWN + 'sub_both_wide = { below = { a = "any" } }', "", "must fit"),
        (OWN, "{{ p.__class__.__base__ }}", "unsafe"),
        (OWN, "{% if %}", "template for .txt"),
    ],
)
def test_bad_profiles(tmp_path, profile, template, cause):
    (tmp_path / "own.toml").write_text(profile)
    (tmp_path / "notes.j2").write_text(template)
    with pytest.raises(BadInput, match=cause):
        build(tmp_path, "2^61-1", profile=str(tmp_path / "own.toml"))
