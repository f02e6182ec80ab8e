"""What one kernel is proved to do must cover what another relies on."""

import pytest
from programs import build_program
from support import edit_manifest, hand_written

import emulate
from emulate import BadInput
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula

P = 2**61 - 1
MOVES_A_UNIT_DOWN = "mov rdx, rcx;and rdx, 1;shr rcx, 1;add rcx, rcx;shl rdx, 32;add rax, rdx"
SMALL = "def f(u: Bits[64], c: Bit) -> Bits[64]:\n    return bits(select(c, Fp(u), 3)^2)\n"


def proof_of(path, name):
    manifest = emulate.load_manifest(path)
    return attempt_proof(manifest, build_image(manifest), manifest.kernels[name], 30)


def test_a_fallback_may_not_keep_a_result_in_limbs_of_its_own(tmp_path):
    path = compile_formula("xdbl", "p248_5", "x86-64", effort=0).write(tmp_path)
    assert "xdbl_scalar" in proof_of(path, "xdbl").relies_on

    def edit(manifest):
        exported, fallback = manifest["kernels"]["xdbl"], manifest["helpers"]["xdbl_scalar"]
        source = emulate.load_manifest(path).kernels["xdbl"].contract.operation.source
        for kernel in (exported, fallback):
            kernel["contract"] = {"in_place": False}
            kernel["buffers"] = {
                buffer: {
                    "names": list(names),
                    "offsets": list(range(0, 64 * len(names), 32)),
                    "below": ["element_below"] * 2 * len(names),
                }
                for buffer, names in (("r", source.outputs), ("a", source.inputs))
            }
        limbs = {"bits": 63, "count": 4, "size": 8, "stride": 8, "montgomery_bits": 256}
        fallback["buffers"]["r"]["limbs"] = limbs

    edit_manifest(path, edit)
    assert "promises something else" in proof_of(path, "xdbl").detail


@pytest.mark.parametrize(("name", "bound"), [("in_c", "0x100"), ("in_u", "R")])
def test_instances_in_turn_need_a_callee_that_takes_anything(tmp_path, name, bound):
    path = build_program(tmp_path, SMALL, P, "x86-64", lanes=8)
    assert proof_of(path, "f_x8_scalar").verdict == "proved"

    def edit(manifest):
        for kernel in ("f_x8_once", "f_x8_scalar"):
            manifest["helpers"][kernel]["contract"]["below"][name] = bound

    edit_manifest(path, edit)
    assert proof_of(path, "f_x8_scalar").verdict != "proved"


def test_packed_elements_cannot_be_in_whole_words(tmp_path):
    path = hand_written(tmp_path, "ret", "copy", P, "x86-64-ifma", lanes=8, limb_bits=64)
    with pytest.raises(BadInput, match="'limb_bits' must be below 64"):
        emulate.load_manifest(path)


def test_a_lookup_is_not_proved_if_it_fails_only_when_all_its_buffers_are_one(tmp_path):
    pick = "movzx ecx, byte ptr [rdx];mov r8, [rsi];mov r9, [rsi + 8];mov r10, r8;mov rax, rcx"
    pick += ";and rax, 1;cmovne r10, r9;mov qword ptr [rdi], 0"
    # Each factor is 0 unless that store has changed its buffer.
    spoil = "movzx eax, byte ptr [rdx];xor rax, rcx;mov r11, [rsi];xor r11, r8;and rax, r11"
    body = f"{pick};{spoil};add r10, rax;mov [rdi], r10;ret"
    kernels = {"lookup": {"symbol": "f", "shape": {"index": 1, "width": 1}}}
    path = hand_written(tmp_path, body, "lookup", P, "x86-64", kernels=kernels)
    assert "r = a = k" in proof_of(path, "lookup").detail


@pytest.mark.parametrize(("respelling", "is_proved"), [("", True), (MOVES_A_UNIT_DOWN, False)])
def test_a_copy_must_keep_each_limb(tmp_path, respelling, is_proved):
    """Its caller takes the copy of a canonical number to have carried limbs."""
    body = f"mov rax, [rsi];mov rcx, [rsi + 8];{respelling};mov [rdi], rax;mov [rdi + 8], rcx;ret"
    layout = {"limb_bits": 32, "limbs": 2, "limb_slack": 2**32, "element_below": hex(2 * P)}
    contract = {"below": {"r": "2p", "a": "p"}}
    path = hand_written(tmp_path, body, "copy", P, "x86-64", contract=contract, **layout)
    assert (proof_of(path, "copy").verdict == "proved") == is_proved
