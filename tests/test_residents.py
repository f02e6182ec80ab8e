"""Values that stay in lanes from one call to the next."""

import shutil
from dataclasses import replace

import pytest
from programs import build_program
from support import (
    ROOT,
    assert_refused,
    assert_sound,
    edit_manifest,
    edit_source,
    fieldsmith,
    needs_host,
    run_tool,
)
from test_sqisign_formulas import SQISIGN

import emulate
from emulate import BadInput
from emulate.checks.refutation import prove_kernel
from emulate.checks.variants import OtherBuilds
from emulate.proof import first_call_proof
from emulate.run.assemble import build_image
from emulate.run.builds import survey
from generator import compile_formula

P = 5 * 2**248 - 1
CHAIN = """
Pair = Resident[Fp2[2]]

def enter(x: Fp2[2]) -> Pair:
    return x

def step(x: Pair, y: Pair, swaps: Bit) -> Pair:
    a, b = select(swaps, y, x)
    return [a * y[1] / 3, (a - b)^2 * b]

def leave(x: Pair) -> Fp2[2]:
    return x
"""
MAIN = """#include <stdio.h>
#include "p_program.h"
int main(void) {
    uint64_t x[16] = {5, [8] = 7}, y[16] = {11, [8] = 13};
    uint64_t u[p_program_RESIDENT_WORDS(4)], v[p_program_RESIDENT_WORDS(4)];
    p_enter(u, x);
    p_enter(v, y);
    for (int i = 0; i < 100; i++)
        p_step(u, u, v, i == 3);
    p_leave(x, u);
    for (int i = 15; i >= 0; i--)
        printf(i % 4 ? "%016llx" : "%016llx ", (unsigned long long)x[i]);
}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_program(tmp_path_factory.mktemp("chain"), CHAIN, P, "x86-64")


@pytest.fixture
def chain(built, tmp_path):
    shutil.copytree(built.parent, tmp_path / "copy")
    return tmp_path / "copy" / built.name


def proof_in_every_build(path, name):
    manifest = emulate.load_manifest(path)
    image, kernel = build_image(manifest), manifest.kernels[name]
    first = prove_kernel(manifest, image, kernel, 30)
    assert first.verdict == "proved"
    return OtherBuilds(manifest, image, survey(manifest)[0], 30).extend(kernel, first)


@pytest.mark.long
def test_they_are_in_limbs_only_with_ifma_and_are_proved(built):
    kernels = emulate.load_manifest(built).kernels
    assert kernels["step"].contract.outputs[0].limbs
    assert not kernels["step_scalar"].contract.outputs[0].limbs
    assert_sound(built)


@needs_host("x86-64")
def test_a_long_chain_from_c_is_right_on_any_cpu(chain):
    (chain.parent / "main.c").write_text(MAIN)
    run_tool("gcc", "main.c", chain.with_suffix(".S"), "-o", "main", cwd=chain.parent)
    radix = emulate.load_manifest(chain).layout.radix
    a, b, *other = (x * pow(radix, -1, P) for x in (5, 7, 11, 13))
    for lap in range(100):
        a, b = other if lap == 3 else (a, b)
        a, b = a * other[1] * pow(3, -1, P) % P, (a - b) ** 2 * b % P
    for emulator in ((), ("qemu-x86_64", "-cpu", "max")):
        printed = run_tool(*emulator, chain.parent / "main").split()
        assert [int(x, 16) % P for x in printed] == [0, b * radix % P, 0, a * radix % P]


@pytest.mark.parametrize(("bound", "name"), [("2^200", "enter"), ("2^260", "step")])
def test_one_bound_must_suit_both_the_writers_and_the_readers(chain, bound, name):
    edit_manifest(chain, lambda x: x["resident"]["below"].update({"4": bound}))
    manifest = emulate.load_manifest(chain)
    proof = prove_kernel(manifest, build_image(manifest), manifest.kernels[name], 30)
    assert proof.verdict != "proved"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: x["kernels"]["step"].pop("when"), "its 'when' must name"),
        (
            lambda x: x["kernels"]["step"]["contract"].update(destroys=["in_x"]),
            "cannot be destroyed",
        ),
        (lambda x: x["resident"].update(below={"2": "4p"}), "no bound for 4 elements"),
        (lambda x: x["resident"]["below"].update({"4": "2^900"}), "more than its number can hold"),
    ],
)
def test_a_manifest_in_which_functions_could_disagree_is_refused(chain, change, cause):
    edit_manifest(chain, change)
    with pytest.raises(BadInput, match=cause):
        emulate.load_manifest(chain)


@pytest.mark.long
@pytest.mark.parametrize(
    ("place", "fault"),
    [
        (r"function p_leave,.*\n.*\n", "xchg rdi, rsi"),
        (r"function p_program_unit_choose,.*\n", "xor edi, edi"),
        (r"function p_program_unit_choose,.*\n", "ret"),
    ],
)
def test_the_first_proof_does_not_cover_a_fault_on_apple_alone(chain, place, fault):
    assert proof_in_every_build(chain, "leave").verdict == "proved"
    edit_source(chain, place, rf"\g<0>#ifdef __APPLE__\n    {fault}\n#endif\n")
    assert proof_in_every_build(chain, "leave").detail.startswith("as built for Apple")


@pytest.mark.parametrize(
    ("place", "text", "cause"),
    [
        (
            r"function p_program_unit_choose,.*\n",
            "mov dword ptr [rip + p_program_unit], 1",
            "twice",
        ),
        (r"function p_leave,.*\n.*\n", "jmp 3f; call .L.p_enter; 3:", "by the same function"),
    ],
)
def test_a_choice_that_another_thread_could_change_is_not_proved(chain, place, text, cause):
    edit_source(chain, place, rf"\g<0>    {text}\n")
    manifest = emulate.load_manifest(chain)
    assert (
        cause
        in first_call_proof(manifest, build_image(manifest), manifest.kernels["leave"], 30).detail
    )


@pytest.mark.long
def test_the_first_proof_does_not_cover_a_variable_that_the_code_does_not_read(chain):
    decoy = ".ifdef .Lmacho; .data; _p_program_unit: .long 2; .text; .endif\n"
    edit_source(chain, r"    .lcomm .*\n", rf"\g<0>{decoy}")
    fault = "#ifdef __APPLE__\n    xor edi, edi\n#endif\n"
    edit_source(chain, r"function p_program_unit_choose,.*\n", rf"\g<0>{fault}")
    assert proof_in_every_build(chain, "leave").detail.startswith("as built for Apple")


@pytest.mark.long
def test_results_that_share_a_stage_leave_it_together(tmp_path):
    """One result of this function may overwrite its argument, and the other may not."""
    source = SQISIGN.formula("sqisign/curves.program")
    wanted = ("enter_point", "leave_point", "doubled_and_added", "two_images4", "isogeny4")
    output = compile_formula(replace(source, wanted=wanted), "p248_5", "x86-64", effort=0)
    assert_sound(output.write(tmp_path))


@pytest.mark.long
def test_in_the_plain_form_a_copy_keeps_the_bound_of_its_source(tmp_path):
    path = build_program(tmp_path, CHAIN, 2**255 - 19, "x86-64")
    assert emulate.load_manifest(path).kernels["step"].contract.outputs[0].limbs.loose
    assert_sound(path)


def test_a_resident_is_a_whole_parameter(tmp_path):
    with pytest.raises(BadInput, match="only a whole parameter"):
        build_program(tmp_path, "def f(x: Resident[Fp[2]][2]) -> Fp:\n    return x[0][0]\n")


def test_a_package_refuses_them(tmp_path):
    example = ROOT / "docs/example/chain.program"
    result = fieldsmith(
        "package", "p248_5", "--lang", "c", "--formula", example, "-o", tmp_path / "out"
    )
    assert_refused(result, "Resident")
    assert not (tmp_path / "out").exists()
