"""A program's loops stay in lanes, which x86-64 takes unasked where they win."""

import json
import warnings

import pytest
from programs import LADDER, build_program
from support import assert_sound, edit_manifest, edit_source

import emulate
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula

IN_FP2 = """
def chain(P: Fp2[2], A: Fp2[2]) -> Fp2[2]:
    for _ in range(6):
        P = list(xdbl(*P, *A))
    return P
"""


def stages_of(path):
    kernels = emulate.load_manifest(path).kernels
    return [kernel for name, kernel in kernels.items() if name.startswith("stage")]


def verdict_of_stage(path):
    manifest = emulate.load_manifest(path)
    [stage] = stages_of(path)
    return attempt_proof(manifest, build_image(manifest), stage, 30).verdict


@pytest.fixture(scope="module")
def ladder_files(tmp_path_factory):
    path = build_program(tmp_path_factory.mktemp("ladder"), LADDER, "p25519", "x86-64")
    return {each.name: each.read_text() for each in path.parent.iterdir() if each.is_file()}


@pytest.fixture
def ladder(ladder_files, tmp_path):
    for name, text in ladder_files.items():
        (tmp_path / name).write_text(text)
    return next(tmp_path.glob("*.json"))


@pytest.mark.long
def test_a_ladder_is_one_stage_in_the_plain_form(ladder):
    [stage] = stages_of(ladder)
    limbs = stage.contract.outputs[0].limbs
    assert (limbs.bits, limbs.count, limbs.montgomery_bits, limbs.loose) == (51, 5, 0, True)
    assert stage.cuts
    assert_sound(ladder)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        # The choice is the wrong way round for one value of the bit.
        (r"vpcmpnltuq", "vpcmpnleuq"),
        (r"(vpsrlq +\w+, \w+, )51", r"\g<1>52"),
        (r"(vpsllq +\w+, \w+, )4", r"\g<1>3"),
    ],
)
def test_a_fault_in_a_stage_with_cuts_is_not_proved(ladder, pattern, replacement):
    within = r"(?s)(function \w+_stage_0,.*?)"
    edit_source(ladder, within + pattern, r"\1" + replacement.replace("<1>", "<2>"))
    assert verdict_of_stage(ladder) != "proved"


@pytest.mark.parametrize("lane", ["", " in lane 7"])
def test_a_cut_in_the_wrong_lane_loses_the_proof(ladder, lane):
    def edit(manifest):
        cuts = manifest["helpers"]["stage_0"]["cuts"]
        cuts[0] = cuts[0].replace(" in lane 0", lane)

    edit_manifest(ladder, edit)
    assert verdict_of_stage(ladder) != "proved"


def test_limbs_that_are_not_said_to_be_loose_are_not_proved(ladder):
    def edit(manifest):
        for name in "ra":
            del manifest["helpers"]["stage_0"]["buffers"][name]["limbs"]["loose"]

    edit_manifest(ladder, edit)
    assert verdict_of_stage(ladder) != "proved"


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "prime", "target", "options"),
    [
        (IN_FP2, "p248_5", "x86-64", {}),
        (IN_FP2, "p248_5", "armv7-a", {"simd": True}),
        (LADDER, "2^255-765", "x86-64", {"form": "plain"}),
        (LADDER, "nistp521", "x86-64", {"form": "plain", "cpu": "zen5"}),
    ],
)
def test_other_loops_go_into_lanes(tmp_path, text, prime, target, options):
    path = build_program(tmp_path, text, prime, target, **options)
    assert stages_of(path)
    assert_sound(path)


@pytest.mark.parametrize("options", [{"simd": False}, {"optimize": "size"}, {"plain": True}])
def test_some_options_keep_the_code_on_words(options):
    output = compile_formula("xdbl", "p248_5", "x86-64", effort=0, **options)
    assert "zmm" not in output.assembly
    assert ("--no-simd" in json.loads(output.manifest)["command"]) == ("simd" in options)


def test_lanes_that_lose_are_passed_over_and_only_a_request_gets_a_warning():
    arguments = "x25519_step", "2^192-2^64-1", "x86-64"
    with warnings.catch_warnings(action="error"):
        assert "zmm" not in compile_formula(*arguments, effort=0, repeat=True).assembly
    with pytest.warns(match="stays scalar: in lanes it would take"):
        compile_formula(*arguments, effort=0, repeat=True, simd=True)
