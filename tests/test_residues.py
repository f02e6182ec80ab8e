"""Elements in a residue number system: the code, its proof, and faults planted in both."""

import json
import random
import re

import gmpy2
import pytest
from programs import IN_RESIDUES, build_in_residues, build_program, random_program
from support import assert_sound, edit_manifest, edit_source, first_is_quick

from emulate import BadInput, load_manifest
from emulate.checks.refutation import Refutation
from emulate.model.rns import Rns
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from emulate.run.testing import count_kernel, verify_kernel
from generator import compile_formula
from generator.arithmetic.rns.bases import bases_for
from generator.spec import load_spec

BLS = load_spec("bls12_381").p
TOWER = """
Fp6 = extension(Fp2, 3, Fp2(1, 1))
Fp12 = extension(Fp6, 2, Fp6(0, 1))

def f(a: Fp12, b: Fp12, n: Count) -> Fp12:
    for _ in range(n):
        a = a * b
    return a
"""
# Each was once right but not proved, or reaches a limit of a sum.
AWKWARD = {
    "constant in a factor": "b = select(c, t[0], a)\n    return b * (a + 1)",
    "choice of constants": "return select(c, 3, 0) * a",
    "heavy sums": "return (1000 * a * t[0] - 999 * t[1]^2 + a / 2) * (77 * t[2] - 2^70 * a)",
    "many products": "return sum([(a + i * t[0]) * (t[1] - i * t[2]) for i in range(40)])",
    "steps on words": "return select(a == t[0], 1 / a, Fp(bits(t[1])[3:40])) * t[2]",
    "moving part": "for i in range(4):\n        a = [a * t[i], a + t[i]^2][0] * a\n    return a",
}


def methods_in(path):
    return {each.method for each in load_manifest(path).kernels.values()}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = build_in_residues(tmp_path_factory.mktemp("residues"), IN_RESIDUES)
    return {suffix: path.with_suffix(suffix).read_text() for suffix in (".S", ".json")}


@pytest.fixture
def built(sample, tmp_path):
    for suffix, text in sample.items():
        (tmp_path / "p_program").with_suffix(suffix).write_text(text)
    return tmp_path / "p_program.json"


def kernel_with(path, stem, pattern):
    """The first helper of that kind whose entry in the manifest matches."""
    helpers = json.loads(path.read_text())["helpers"]
    named = (name for name in helpers if name.startswith(stem))
    return next(name for name in named if re.search(pattern, json.dumps(helpers[name])))


def proof_of(path, name):
    manifest = load_manifest(path)
    return attempt_proof(manifest, build_image(manifest), manifest.kernels[name])


def test_every_kind_of_kernel_is_tested_and_proved(built):
    report = assert_sound(built)
    kinds = {
        name.split("_")[0] for name, x in report.kernels.items() if x.kernel.method == "residues"
    }
    assert kinds == {"enter", "stage", "leave"}


@pytest.mark.parametrize("bits", [128, 189, 254, 289, 381, 389, 390, 511, 1024])
def test_the_bases_have_room_for_a_product_in_fp12(bits):
    p = int(gmpy2.prev_prime(1 << bits))
    bases = bases_for(p)
    bases.form.require_sound(p)
    assert bases.room >= 24
    assert bases.form.number_in(bases.form.words_of(1 - bases.form.below)) == 1 - bases.form.below


@pytest.mark.parametrize("name", first_is_quick(AWKWARD))
def test_awkward_texts_are_proved(tmp_path, name):
    text = f"def f(a: Fp, t: Fp[4], c: Bit):\n    {AWKWARD[name]}"
    path = build_in_residues(tmp_path, text, BLS)
    assert "residues" in methods_in(path)
    assert_sound(path)


@pytest.mark.long
@pytest.mark.parametrize("prime", ["2^130-5", "bn254", "2^389-21", "p503", "p751"])
def test_random_programs_are_proved(tmp_path, prime):
    path = build_in_residues(tmp_path, random_program(random.Random(prime)), prime)
    assert "residues" in methods_in(path)
    assert_sound(path)


def test_a_tall_tower_takes_residues_unasked(tmp_path):
    manifest = load_manifest(build_program(tmp_path, TOWER, BLS, "x86-64"))
    image = build_image(manifest)
    stages = [x for name, x in manifest.kernels.items() if name.startswith("stage")]
    multiplies = max(count_kernel(manifest, image, each).multiplies for each in stages)
    # Twelve reductions of 46, and at most 144 products of 4.
    assert 12 * 46 < multiplies <= 12 * 46 + 144 * 4


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "options"), [("p256", {}), ("x25519", {}), ("f", {"simd": False})]
)
def test_other_programs_keep_their_form(tmp_path, name, options):
    path = (
        build_program(tmp_path, TOWER, BLS, "x86-64", **options)
        if name == "f"
        else compile_formula(name, None, "x86-64", effort=0).write(tmp_path)
    )
    assert "residues" not in methods_in(path)


def _in_kernel(name, pattern):
    return rf"(?s)(\n +function \w*{name}\b.*?){pattern}"


@pytest.mark.parametrize(
    ("stem", "entry", "pattern", "replacement"),
    [
        ("stage", r" \* ", r"vpmadd52huq", "vpmadd52luq"),
        ("stage", r" \* ", r"(vpsrlq +\w+, \w+, )46", r"\g<2>47"),
        ("stage", r" \* ", r"(vshufi64x2 +\w+, \w+, \w+, )0\b", r"\g<2>1"),
        ("stage", "lookup", r"vpcmpnltuq", "vpcmpnleuq"),
        ("enter", "", r"(vpsrlq +\w+, \w+, )52", r"\g<2>53"),
        ("leave", "", r"(shr +\w+, )46", r"\g<2>45"),
    ],
)
def test_a_wrong_instruction_is_not_proved(built, stem, entry, pattern, replacement):
    name = kernel_with(built, stem, entry)
    edit_source(built, _in_kernel(name, pattern), rf"\g<1>{replacement}")
    assert proof_of(built, name).verdict != "proved"


_CALLS = """
Fp4 = extension(Fp2, 2, Fp2(1, 1))

def f(a: Fp4, b: Fp4) -> Fp4:
    for _ in range(9):
        a = a * b
    return a
"""


@pytest.mark.parametrize(
    "planted",
    [
        r"\1\2    vmovdqu64 zmm17, [rdi]\n\3\1    vmovdqu64 [rdi], zmm17\n\1\2\3",
        r"\1\2\3\1\2    lea rdi, [rsi + 128]\n\3",
    ],
    ids=["a register across the call", "a result on an operand"],
)
def test_records_see_a_fault_at_a_later_call_of_a_stage(tmp_path, monkeypatch, planted):
    path = build_in_residues(tmp_path, _CALLS, "2^130-5")
    edit_source(path, r"( +lea +rdi,.*\n)((?: +lea .*\n)+)( +call +\S+_stage_.*\n)", planted)
    monkeypatch.setattr("emulate.run.testing.obstacle", lambda *_: "no IFMA")
    manifest = load_manifest(path)
    assert verify_kernel(manifest, build_image(manifest), manifest.kernels["f"]).failure


def test_the_search_finds_nothing_wrong_with_a_sound_lookup(built):
    manifest = load_manifest(built)
    kernel = manifest.kernels[kernel_with(built, "stage", "lookup")]
    assert Refutation(manifest, build_image(manifest), kernel).find() is None


def _halve_the_bound(document):
    text = json.dumps(document).replace(f'"{document["rns"]["below"]}"', '"2p"')
    document.update(json.loads(text))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (_halve_the_bound, "in its range"),
        (lambda x: x["rns"].update(word_below=1 << 46), "is at most"),
        (lambda x: x["rns"].update(radix=hex(int(x["rns"]["radix"], 16) * 3)), "cannot show"),
        (lambda x: x["rns"]["scales"].__setitem__(0, 5), "cannot show"),
    ],
)
def test_a_false_form_is_not_proved(built, change, complaint):
    name = kernel_with(built, "stage", r" \* ")
    edit_manifest(built, change)
    assert complaint in proof_of(built, name).detail


def test_another_formula_is_not_proved(built):
    name = kernel_with(built, "stage", r" \* ")

    def change(document):
        document["helpers"][name]["formula"][-1] += " + 1"

    edit_manifest(built, change)
    assert "the right value" in proof_of(built, name).detail


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: x.pop("rns"), "a manifest that has that form"),
        (lambda x: x["rns"]["moduli"].__setitem__(1, x["rns"]["moduli"][0]), "shares a factor"),
        (lambda x: x["rns"]["scales"].pop(), "a scale for each"),
        (lambda x: x["rns"].update(below="2^1000"), "half the product"),
        (lambda x: x["rns"].update(radix=x["prime"]), "multiple of p"),
        (lambda x: x["kernels"]["f"].update(rns=True), "is for a helper"),
    ],
)
def test_an_impossible_form_is_refused(built, change, cause):
    edit_manifest(built, change)
    with pytest.raises(BadInput, match=cause):
        load_manifest(built)


def test_words_that_are_not_of_one_number_are_out_of_range():
    form = Rns((101, 103, 107), (1, 1, 1), 101, 50, 128)
    words = form.words_of(-7)
    assert form.number_in([words[0] + 101, *words[1:]]) == -7
    assert abs(form.number_in([words[0] + 1, *words[1:]])) >= form.below
