"""`--simd`: whole formulas in vector lanes."""

import json
import random
import re

import pytest
import sweep
from common import traced_mca
from support import (
    assert_refused,
    assert_sound,
    build,
    edit_source,
    fieldsmith,
    needs_host,
    run_tool,
)

import emulate
from emulate.errors import DoubtfulInput
from emulate.model.formulas import bundled_formulas, parse_formula
from emulate.proof import Proof, attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula, compile_resident, generate
from generator.compiler.provable import fastest_proved

# A routine that stays scalar would test nothing here.
pytestmark = pytest.mark.filterwarnings("error::emulate.errors.DoubtfulInput")
P, N1 = 2**127 - 1, {"cpu": "neoverse-n1"}
LEVEL = """in a, b, c, d
bit s
out a, b, c, d
a, b = cswap(s, (a - b) * (b - a), (2 * c - 7) * conj(d))
c = c^2 + i * d^2; d = a * b - c * d / 2"""


def in_lanes(folder, formula, prime, target, **options):
    options = {"effort": 0, "prefix": "f", "simd": True, **options}
    return compile_formula(formula, prime, target, **options).write(folder, force=True)


@pytest.mark.parametrize(
    ("prime", "target", "options"),
    [
        (P, "x86-64", {"repeat": True, "wipe": True}),
        (0x59 * 2**160 + 2**160 - 1, "x86-64", {}),
        (2**255 - 765, "aarch64", {"reduced": True, "repeat": True, **N1}),
        (2**191 - 69, "armv7-a", {"repeat": True, "wipe": True}),
        (2**255 - 19, "x86-64", {"repeat": True, "form": "plain", "nonresidue": 2}),
        (P, "x86-64", {"repeat": True, "nonresidue": -2}),
    ],
)
@pytest.mark.long
def test_selections_and_signed_sums_are_proved(tmp_path, prime, target, options):
    assert_sound(in_lanes(tmp_path, parse_formula("g", LEVEL), prime, target, **options))


@pytest.mark.parametrize(("prime", "target"), [(P, "x86-64"), (2**191 - 69, "armv7-a")])
@pytest.mark.long
def test_a_random_formula_is_proved(prime, target):
    assert sweep.outcome(prime, target, {}, sweep.in_lanes) == "proved"


def test_a_wrong_shuffle_or_mask_is_not_proved(tmp_path):
    for pattern, replacement in (
        (r"(vpermilpd .*, )\w+\n", r"\g<1>0\n"),
        (r" \{k\d\}(?=, zmm)", ""),
    ):
        edit_source(path := in_lanes(tmp_path, "xdbl", P, "x86-64"), pattern, replacement)
        manifest = emulate.load_manifest(path)
        image, stages = build_image(manifest), [x for x in manifest.kernels.values() if x.needs]
        assert any(attempt_proof(manifest, image, x).verdict != "proved" for x in stages)


def test_it_keeps_the_scalar_routines_interface():
    def interface(simd):
        output = compile_formula("xdbladd", P, "x86-64", effort=0, simd=simd)
        kernel = json.loads(output.manifest)["kernels"]["xdbladd"]
        return (
            re.findall(r"#define \w+ .*|void .*", output.header),
            kernel["symbol"],
            kernel["contract"],
        )

    assert interface(True) == interface(False)


def test_the_order_and_the_names_of_the_lines_do_not_matter():
    def multiplies_and_lines(text):
        code = compile_formula(parse_formula("g", text), P, "x86-64", effort=0, simd=True).assembly
        return code.count("vpmadd52"), len(re.findall(r"^ +v\w+ ", code, re.MULTILINE))

    text = bundled_formulas()["theta_dbl"].read_text()
    source = random.Random(0)
    shuffled = re.sub(
        r"^.*;.*$", lambda x: "; ".join(source.sample(x[0].split("; "), 4)), text, flags=re.M
    )
    ours, usual = multiplies_and_lines(re.sub(r"\bu\b", "zz", shuffled)), multiplies_and_lines(text)
    assert ours[0] == usual[0]
    assert ours[1] <= 1.02 * usual[1]


@pytest.mark.long
@pytest.mark.parametrize(
    ("target", "triple", "cpu", "share"),
    [("aarch64", "aarch64", "neoverse-n1", 0.72), ("armv7-a", "thumbv7a", "cortex-a57", 0.65)],
)
def test_llvm_mca_agrees_that_lanes_are_faster(tmp_path, target, triple, cpu, share):
    options = N1 if target == "aarch64" else {}
    paths = (
        in_lanes(tmp_path / str(x), "theta_dbl", "p248_5", target, simd=x, **options)
        for x in (True, False)
    )
    ours, scalar = (traced_mca(path, "theta_dbl", triple, cpu) for path in paths)
    assert ours < share * scalar


def test_an_fp2_product_uses_both_multipliers(tmp_path):
    path = build(tmp_path, "p324_3", "aarch64", ops="fp2_mul,fp2_sqr", simd=True, wipe=False, **N1)
    assert_sound(path)
    assert traced_mca(path, "fp2_mul", "aarch64", "neoverse-n1") < 340


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("jinv", "an inverse"),
        (parse_formula("g", "field fp\nin x\nout x\nx = x^2"), "modelled cycles"),
    ],
)
def test_what_lanes_would_slow_stays_scalar(formula, reason):
    with pytest.warns(DoubtfulInput, match=f"stays scalar: .*{reason}"):
        assert "zmm" not in compile_formula(formula, P, "x86-64", effort=0, simd=True).assembly


CHAIN = """#include <stdio.h>
#include <string.h>
#include "f.h"
#include "f_xdbl.h"
#include "f_resident.h"
int main(void) {
    uint64_t in[f_resident_VALUES_WORDS] = {0}, out[f_resident_VALUES_WORDS];
    uint64_t state[f_resident_STATE_WORDS];
    uint8_t one[f_BYTES], other[f_BYTES];
    for (int i = 0; i < f_resident_VALUES_WORDS; i += f_WORDS) in[i] = 3 + i * i;
    f_resident_enter(state, in);
    for (int i = 0; i < 5; i++) { f_resident_xdbl(state); f_resident_xadd(state); }
    f_resident_leave(out, state);
    f_xdbl(in, in, 0);
    f_xdbl(in, in, 5);
    f_to_bytes(one, out + f_resident_AT_X);
    f_to_bytes(other, in + f_xdbl_OUT_X);
    printf("%d %02x%02x%02x", memcmp(one, other, f_BYTES), one[0], one[1], one[2]);
}"""


@needs_host("x86-64")
@pytest.mark.long
def test_c_chains_formulas_on_a_cpu_with_or_without_ifma(tmp_path):
    options = {"prefix": "f", "effort": 0}
    shared = compile_resident(["xdbl", "xadd"], P, "x86-64", simd=True, **options).write(tmp_path)
    assert_sound(shared, every_build=True)
    in_lanes(tmp_path, "xdbl", P, "x86-64", repeat=True)
    generate(P, "x86-64", ops=["to_bytes"], **options).write(tmp_path)
    (tmp_path / "m.c").write_text(CHAIN)
    run_tool("gcc", "-Wall", "m.c", "f.S", "f_xdbl.S", "f_resident.S", "-o", "m", cwd=tmp_path)
    here = run_tool(tmp_path / "m")
    assert here.startswith("0 ")
    assert run_tool("qemu-x86_64", "-cpu", "max", tmp_path / "m") == here


@pytest.mark.long
def test_compare_puts_a_formula_in_lanes_beside_the_scalar_one():
    done = fieldsmith(
        "compare", P, "-t", "x86-64", "--ops", "xdbl", "--simd", "--effort", 0, "--format", "json"
    )
    scalar, lanes = json.loads(done.stdout)
    assert (scalar["kernel"], scalar["code"], lanes["code"]) == (
        "xdbl",
        "fieldsmith",
        "fieldsmith simd",
    )
    assert lanes["instructions"] < scalar["instructions"]


@needs_host("x86-64")
def test_bench_times_a_round_of_a_formulas_file(tmp_path):
    (path := tmp_path / "step.formula").write_text("in x, c\nout x\nx = x * c")
    quick = "--effort", 0, "--rounds", 3, "--format", "json"
    [row] = json.loads(
        fieldsmith("bench", P, "-t", "x86-64", "--ops", path, "--repeat", *quick).stdout
    )
    assert row["kernel"] == "step"
    assert row["median_ns"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("formula xdbl --prime p434 -t cortex-m4f --simd", "cortex-m4f has no vector unit"),
        ("formula xdbl xdbl --prime p434 -t x86-64", "two routines would be called xdbl"),
        ("formula xdbl x25519_step --prime p434 -t x86-64", "all be over Fp, or all over Fp2"),
        ("bench p434 -t x86-64 --repeat", "--ops names none"),
    ],
)
def test_refusals(tmp_path, arguments, cause):
    assert_refused(fieldsmith(*arguments.split(), cwd=tmp_path), cause)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.long
def test_lanes_that_are_not_proved_give_way_to_the_scalar_code(tmp_path, monkeypatch):
    def compiled(simd):
        return [compile_formula("xdbl", P, "x86-64", effort=0, simd=simd, repeat=True)]

    def check(output):
        return emulate.check(output.write(tmp_path, force=True), test=False)

    def stuck_in_a_stage(manifest, image, kernel, time_limit):
        return Proof("not proved" if kernel.name.startswith("stage") else "proved")

    monkeypatch.setattr("emulate.checks.report.prove_kernel", stuck_in_a_stage)
    with pytest.warns(DoubtfulInput, match="code of --no-simd"):
        [output], [report] = fastest_proved(compiled(True), compiled, check)
    assert report.passed
    assert output.assembly == compiled(False)[0].assembly
