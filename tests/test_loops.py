"""Hand-written loops of calls, proved for every count by an invariant."""

import json
from dataclasses import replace
from functools import partial

import pytest
from support import edit_manifest, hand_written

import emulate
from emulate.proof import attempt_proof
from emulate.proof.contracts.bodies import CallBody
from emulate.proof.contracts.routines import prove_every_count
from emulate.proof.machine.code import Code
from emulate.proof.outcome import Stuck
from emulate.proof.tactics.plans import Plan, plans
from emulate.run.assemble import build_image

P = 2**61 - 1
# Each target keeps r, a, n and a second counter in callee-saved registers.
DIALECTS = {
    "cortex-m4": {
        "enter": "push {r3-r7, lr}; mov r4, r0; mov r5, r1; mov r6, r2; movs r7, #0",
        "leave": "pop {r3-r7, pc}",
        "copy": "ldrd r0, r1, [r5]; strd r0, r1, [r4]",
        "first": "mov r0, r4; mov r1, r5; bl sqr",
        "square": "mov r0, r4; mov r1, r4; bl sqr",
        "double": "mov r0, r4; mov r1, r4; mov r2, r4; bl add_plain",
        "return": "bx lr",
    },
    "aarch64": {
        "enter": "stp x19, lr, [sp, #-48]!; stp x20, x21, [sp, #16]; str x22, [sp, #32];"
        "mov x19, x0; mov x20, x1; mov x21, x2; mov x22, #0",
        "leave": "ldr x22, [sp, #32]; ldp x20, x21, [sp, #16]; ldp x19, lr, [sp], #48; ret",
        "copy": "ldr x0, [x20]; str x0, [x19]",
        "first": "mov x0, x19; mov x1, x20; bl sqr",
        "square": "mov x0, x19; mov x1, x19; bl sqr",
        "return": "ret",
    },
    "x86-64": {
        "enter": "push rbx; push rbp; push r12; push r13; push rdx;"
        "mov r12, rdi; mov r13, rsi; mov rbx, rdx; xor ebp, ebp",
        "leave": "pop rax; pop r13; pop r12; pop rbp; pop rbx; ret",
        "copy": "mov rax, [r13]; mov [r12], rax",
        "first": "mov rdi, r12; mov rsi, r13; call sqr",
        "square": "mov rdi, r12; mov rsi, r12; call sqr",
        "return": "ret",
    },
}
THUMB, A64, X86 = DIALECTS
DOWN = "{copy}; cbz r6, 9f; 3: {square}; subs r6, #1; bne 3b"
AT_LEAST_ONE = {"least_count": 1}


def loaded(folder, target, loop, contract):
    """The callees are empty, since the proof of a routine reads only their contracts."""
    lines = "{enter};" + loop + "; 9: {leave}"
    names = ("sqr", "add_plain", "sqr_n")
    for name in names:
        lines += f"; .global {name}; .type {name}, %function; {name}: {{return}}"
    text = lines.format_map(DIALECTS[target])
    path = hand_written(folder, text, "sqr_n", P, target, contract=contract)
    helpers = {f"its_{name}": {"symbol": name, "operation": name} for name in names}
    edit_manifest(path, lambda document: document.update(helpers=helpers))
    manifest = emulate.load_manifest(path)
    return manifest, build_image(manifest), manifest.kernels["sqr_n"]


@pytest.mark.parametrize(
    ("target", "loop", "contract"),
    [
        (THUMB, DOWN, {}),
        (THUMB, "{copy}; 3: cmp r7, r6; bhs 9f; {square}; adds r7, #1; b 3b", {}),
        (THUMB, "{copy}; b 4f; 3: {square}; 4: subs r6, #1; bcs 3b", {}),
        (THUMB, "3: {first}; mov r5, r4; subs r6, #1; bgt 3b",
         {"least_count": 1, "below": {"n": "2^31"}}),
        (A64, "{copy}; 3: cbz x21, 9f; {square}; sub x21, x21, #1; b 3b", {}),
        (A64, "{copy}; 3: {square}; add x22, x22, #1; cmp x22, x21; b.ne 3b", AT_LEAST_ONE),
        (A64, "{copy}; 3: cmp x21, #2; b.lo 4f; {square}; {square}; sub x21, x21, #2; b 3b;"
              "4: cbz x21, 9f; {square}", {}),
        (X86, "{first}; 3: dec rbx; jz 9f; {square}; jmp 3b", AT_LEAST_ONE),
        (X86, "{copy}; jmp 4f; 3: {square}; inc rbp; 4: cmp rbp, [rsp]; jb 3b", {}),
        (X86, "{copy}; neg rbx; jz 9f; 3: {square}; inc rbx; jnz 3b", {}),
        (X86, "{copy}; 3: {square}; dec ebx; jnz 3b", {"least_count": 1, "below": {"n": "2^32"}}),
        (X86, "{first}; cmp ebx, 1; je 9f; {square}", {"least_count": 1, "below": {"n": "0x3"}}),
        # Each lap squares once, by a call with a count of its own.
        (X86, "{copy}; 3: mov rdi, r12; mov rsi, r12; mov edx, 1; call sqr_n; dec rbx; jnz 3b",
         AT_LEAST_ONE),
    ],
)  # fmt: skip
def test_a_loop_of_calls_is_proved_for_every_count(tmp_path, target, loop, contract):
    proof = attempt_proof(*loaded(tmp_path, target, loop, contract))
    assert (proof.verdict, proof.detail) == ("proved", "")
    assert len(proof.relies_on) == 1


FAULTS = {
    "one round too many": (THUMB, DOWN.replace("bne", "bcs"), "for n = 1, cannot show that r"),
    "one round too few": (THUMB, DOWN.replace("cbz r6,", "subs r6, #1; bls"), "for n = 1"),
    "wrong only for 0": (THUMB, DOWN.replace("{copy}; cbz r6, 9f", "cbz r6, 9f; {copy}"), "n = 0"),
    "wrong from the third lap": (
        THUMB, DOWN.replace("subs", "adds r7, #1; cmp r7, #3; blo 4f; {square}; 4: subs"), "n = 3"),
    "wrong only in lap 200": (
        THUMB, DOWN.replace("subs", "adds r7, #1; cmp r7, #200; bne 4f; {square}; 4: subs"),
        "the count alone decides this branch"),
    "a pointer that moves after 2^20 laps": (
        THUMB, DOWN.replace("subs", "adds r7, #1; lsrs r0, r7, #20; add r4, r0; subs"), "lap"),
    "wrong only for the largest count": (
        THUMB, DOWN.replace("cbz", "cmn r6, #1; beq 9f; cbz"), "the count alone decides"),
    "a 32-bit counter": (
        X86, "{copy}; test rbx, rbx; jz 9f; 3: {square}; dec ebx; jnz 3b", "count alone decides"),
    "a signed counter": (
        A64, "{copy}; 3: subs x21, x21, #1; b.lt 9f; {square}; b 3b", "the count alone decides"),
    "a range that grows": (THUMB, DOWN.replace("{square}", "{square}; {double}"), "is below p"),
    "no end": (THUMB, "{copy}; cbz r6, 9f; 3: subs r0, r6, #1; b 3b", "did not return"),
    "no end for an odd count": (THUMB, "{copy}; 3: cbz r6, 9f; subs r6, #2; b 3b", "not return"),
    "a stack that grows": (THUMB, DOWN.replace("subs", "sub sp, #8; subs"), "for n = 1"),
    "a secret count": (THUMB, DOWN.replace("subs", "ldr r6, [r4]; subs"), "not constant time"),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_not_proved(tmp_path, fault):
    target, loop, reason = FAULTS[fault]
    proof = attempt_proof(*loaded(tmp_path, target, loop, {}))
    assert proof.verdict != "proved"
    assert reason in proof.detail


def test_a_false_invariant_is_refused(tmp_path):
    manifest, image, kernel = loaded(tmp_path, THUMB, DOWN, {})
    start = partial(CallBody, manifest, Code(image), kernel, {"r": 0, "a": 1})
    plan = next(plans(start, kernel.contract, by_calls=True))
    [(name, true)] = plan.invariants({"n": range(1, 2**32)}).items()

    def check(invariant):
        lying = Plan(invariants=lambda counts: {name: invariant})
        return {
            x for each in prove_every_count(start, kernel.contract, lying) for x in each.callees
        }

    (number,) = true.carried
    assert check(true) == {"its_sqr"}
    for lie in (
        {"pace": true.pace._replace(head=true.pace.head + 2)},
        {"pace": true.pace._replace(laps_before=1)},
        {"pace": true.pace._replace(laps_before=-1)},
        {"pace": true.pace._replace(rounds_before=1)},
        {"pace": true.pace._replace(rounds_per_lap=2)},
        {"pace": true.pace._replace(rounds_per_lap=0)},
        {"pace": true.pace._replace(fewest_left=0)},
        {"counters": {}},
        {"counters": {"r6": -2}},
        {"counters": {"r6": 0}},
        {"counters": {**true.counters, "sp": 0}},
        {"steady": [0]},
        {"carried": []},
        {"carried": [], "scratch": []},
        {"carried": [number._replace(most=P - 2)]},
        {"carried": [number._replace(most=P)]},
        {"registers": [*true.registers, "r0"]},
    ):
        with pytest.raises(Stuck):
            check(replace(true, **lie))


@pytest.mark.parametrize(
    ("operation", "kernel", "cause"),
    [
        ("sqr", {"contract": {"least_count": 1}}, "sqr repeats no step"),
        ("sqr_n", {"contract": {"least_count": -1}}, "must be from 0 to 8"),
        ("sqr_n", {"contract": {"least_count": 2, "below": {"n": "0x2"}}}, "no count from 2 on"),
        ("sqr_n", {"hints": {"root_of_unity": "0x1"}}, "takes no hint"),
        ("sqr", {"repeat": True}, "only a kernel with a 'formula'"),
        ("g", {"formula": ["in a", "out b", "b = a"], "repeat": True}, "b is not an input too"),
    ],
)
def test_a_count_that_makes_no_sense_is_refused(tmp_path, operation, kernel, cause):
    document = {"format": 1, "target": THUMB, "prime": hex(P)}
    document["kernels"] = {operation: {"symbol": "f", **kernel}}
    (path := tmp_path / "f.json").write_text(json.dumps(document))
    with pytest.raises(emulate.BadInput, match=cause):
        emulate.load_manifest(path)
