"""Loops that do their own arithmetic on words, proved for every count by an invariant."""

from dataclasses import replace
from functools import partial

import pytest
from support import assert_sound, edit_manifest, hand_written

import emulate
from emulate.proof import attempt_proof
from emulate.proof.contracts.bodies import WordBody
from emulate.proof.contracts.routines import prove_every_count
from emulate.proof.contracts.straight import prove_straight
from emulate.proof.machine.code import Code
from emulate.proof.outcome import Stuck
from emulate.proof.tactics.plans import plans
from emulate.run.assemble import build_image

# Each prime is one word, with room for elements below 2p.
SMALL, LARGE = 2**29 - 3, 2**61 - 1
LAZY = {"below": {"a": "2p", "r": "2p"}}
# The number stays in a register, and the count goes down.
THUMB = f"""
    push {{r4-r6, lr}}; ldr r1, [r1]; cbz r2, 9f
    ldr r5, ={SMALL}; ldr r6, ={-pow(SMALL, -1, 2**32) % 2**32}
3:  umull r3, r1, r1, r1; mul r4, r3, r6; umlal r3, r1, r4, r5
    subs r2, #1; bne 3b
9:  str r1, [r0]; pop {{r4-r6, pc}}"""
# The number is in two registers at the head, and the count goes up.
A64 = f"""
    ldr x1, [x1]; mov x8, x1; mov x7, #0; mov x5, #{LARGE}; mov x6, #1; add x6, x6, x6, lsl #61
3:  cmp x7, x2; b.hs 9f
    mul x3, x1, x8; umulh x1, x1, x8; mul x4, x3, x6; mul x8, x4, x5; umulh x4, x4, x5
    adds x3, x3, x8; adc x1, x1, x4; mov x8, x1
    add x7, x7, #1; b 3b
9:  str x1, [x0]; ret"""
# The number goes through memory, and only the first lap reads a.
X86 = f"""
    mov rcx, rdx; mov r10, {LARGE}; mov r11, {2**61 + 1}
3:  mov rax, [rsi]; mul rax; mov r8, rax; mov r9, rdx
    imul rax, r11; mul r10; add r8, rax; adc r9, rdx; mov [rdi], r9
    mov rsi, rdi; dec rcx; jnz 3b
    ret"""
LOOPS = {
    "cortex-m4": (THUMB, SMALL, LAZY),
    "aarch64": (A64, LARGE, LAZY),
    "x86-64": (X86, LARGE, {**LAZY, "least_count": 1}),
}


def written(folder, target, old="", new="", **terms):
    text, prime, contract = LOOPS[target]
    assert old in text
    text = text.replace(old, new)
    return hand_written(folder, text, "sqr_n", prime, target, contract=contract | terms)


def loaded(path):
    manifest = emulate.load_manifest(path)
    return manifest, build_image(manifest), manifest.kernels["sqr_n"]


@pytest.mark.parametrize("target", LOOPS)
def test_an_inline_loop_is_proved_for_every_count(tmp_path, target):
    proof = attempt_proof(*loaded(written(tmp_path, target)))
    assert (proof.verdict, proof.detail) == ("proved", "")


def test_an_inline_formula_is_verified_and_proved(tmp_path):
    def as_formula(document):
        lines = ["field fp", "in x", "out x", "x = x^2"]
        document["kernels"]["sqr_n"] |= {"formula": lines, "repeat": True}

    edit_manifest(path := written(tmp_path, "cortex-m4"), as_formula)
    assert_sound(path)


FAULTS = {
    "one round too many": ("cortex-m4", "bne", "bcs", {}),
    "wrong only for 0": ("cortex-m4", "ldr r1, [r1]; cbz r2, 9f", "cbz r2, 9f; ldr r1, [r1]", {}),
    "a 32-bit counter": ("x86-64", "dec rcx", "dec ecx", {}),
    "the wrong constant from the second lap": ("cortex-m4", "subs", "adds r5, #2; subs", {}),
    "a copy that goes stale": ("aarch64", "x4; mov x8, x1", "x4; mov x8, x4", {}),
    # It is right modulo p, but leaves its range in the second lap or soon after.
    "a range that grows": (
        "cortex-m4", "subs", "add r1, r1, r5, lsl #1; subs", {"below": {"a": "p", "r": "4p"}}),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_not_proved(tmp_path, fault):
    target, old, new, terms = FAULTS[fault]
    assert attempt_proof(*loaded(written(tmp_path, target, old, new, **terms))).verdict != "proved"


def test_a_loop_on_limbs_is_not_proved_as_one_on_words(tmp_path):
    """The loop is right for one element in words, and never writes the other seven."""
    path = written(tmp_path, "x86-64")
    packed = {"target": "x86-64-ifma", "lanes": 8, "limb_bits": 63}
    edit_manifest(path, lambda document: document.update(packed))
    proof = attempt_proof(*loaded(path))
    assert proof.verdict != "proved"
    assert "only be proved from calls" in proof.detail


def test_a_count_is_never_proved_as_straight_line_code(tmp_path):
    """Such a proof sees the arrays at one sample length, which is all that this code copies."""
    body = "ldp x3, x4, [x1]; ldr x5, [x1, #16]; stp x3, x4, [x0]; str x5, [x0, #16]; ret"
    text = ["def f(a: Fp[n], n: Count) -> Fp[n]:", "    return a"]
    path = hand_written(tmp_path, body, "f", LARGE, "aarch64")
    edit_manifest(path, lambda document: document["kernels"]["f"].update(formula=text))
    manifest = emulate.load_manifest(path)
    image = build_image(manifest)
    kernel = manifest.kernels["f"]
    assert attempt_proof(manifest, image, kernel).verdict != "proved"
    with pytest.raises(Stuck, match="for every count"):
        prove_straight(manifest, Code(image), kernel)


def test_a_false_invariant_is_refused(tmp_path):
    manifest, image, kernel = loaded(written(tmp_path, "aarch64"))
    start = partial(WordBody, manifest, Code(image), kernel, {"r": 0, "a": 1})
    plan = next(plans(start, kernel.contract, by_calls=False))
    [(name, true)] = plan.invariants({}).items()
    (number,) = true.carried

    def check(invariant):
        lying = plan._replace(invariants=lambda counts: {name: invariant})
        return prove_every_count(start, kernel.contract, lying)

    assert check(true)
    for lie in (
        {"most": LARGE},
        {"most": 2**64 - 1},
        {"copies": ()},
        {"copies": (*number.copies, ("x5", 0))},
        {"words": ("x5",), "copies": ()},
    ):
        with pytest.raises(Stuck):
            check(replace(true, carried=[number._replace(**lie)]))


@pytest.mark.parametrize(
    "use", ["eor x11, x11, x12; eor x1, x1, x11; mov x8, x1", "cmp x11, x12; b.eq 4f; nop; 4:"]
)
def test_two_words_that_the_lap_before_left_are_not_taken_for_equal(tmp_path, use):
    """They differ only after 4,096 laps."""
    leave = "lsr x13, x7, #12; eor x13, x13, x3; stp x3, x13, [sp]"
    text = A64.replace("ldr x1, [x1];", "stp xzr, xzr, [sp, #-16]!; ldr x1, [x1];")
    text = text.replace("add x7, x7, #1;", f"ldp x11, x12, [sp]; USE; {leave}; add x7, x7, #1;")
    text = text.replace("; ret", "; add sp, sp, #16; ret")

    def verdict(body):
        path = hand_written(tmp_path, body, "sqr_n", LARGE, "aarch64", contract=LAZY)
        return attempt_proof(*loaded(path)).verdict

    assert verdict(text.replace("USE", "nop")) == "proved"
    assert verdict(text.replace("USE", use)) == "not proved"


def test_an_invariant_cannot_keep_a_whole_vector_unseen(tmp_path):
    counting = "fmov x11, d3; add x11, x11, #1; fmov d3, x11; add x7, x7, #1;"
    text = "fmov d3, xzr;" + A64.replace("add x7, x7, #1;", counting)
    manifest, image, kernel = loaded(
        hand_written(tmp_path, text, "sqr_n", LARGE, "aarch64", contract=LAZY)
    )
    start = partial(WordBody, manifest, Code(image), kernel, {"r": 0, "a": 1})
    plan = next(plans(start, kernel.contract, by_calls=False))
    [(name, true)] = plan.invariants({}).items()
    lie = replace(true, registers=[*true.registers, "z3"])
    with pytest.raises(Stuck, match="all of z3"):
        prove_every_count(start, kernel.contract, plan._replace(invariants=lambda _: {name: lie}))
