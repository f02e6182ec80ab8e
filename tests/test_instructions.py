"""Hand-written code in the styles of other libraries and of compilers verifies and is proved."""

import pytest
from support import assert_sound, hand_written

import emulate
from emulate.model.manifest import load_manifest
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image

PRIMES = {"x86-64": 2**61 - 1, "aarch64": 2**61 - 1, "cortex-m4f": 2**31 - 1}
# Each leaves a + b in one register and a + b - p in another, and the borrow in the carry flag.
X86_SUMS = "mov r8, [rsi]; add r8, [rdx]; mov r9, r8; movabs rcx, 0x1fffffffffffffff; sub r9, rcx"
A64_SUMS = (
    "ldr x4, [x1]; ldr x5, [x2]; add x4, x4, x5; mov x3, #0x1fffffffffffffff; subs x5, x4, x3"
)
M4_SUMS = "ldr r1, [r1]; ldr r2, [r2]; add r1, r2; mvn r3, #0x80000000; subs r2, r1, r3"
X86_END = "cmovc r9, r8; mov [rdi], r9"
X86_OUT = (
    "mov eax, 0; adox rax, r9; push rax; mov rsi, rsp; mov ecx, 1; cld; rep movsq; pop rax; ret"
)
A64_BY_W6 = "cmp w6, #1; csel x4, x4, x5, eq; str x4, [x0]; ret"
A64_END = "csel x4, x4, x5, lo; str x4, [x0]; ret"


def adder(folder, target, body, **keys):
    return hand_written(folder, body, "add", PRIMES[target], target, **keys)


def failure(manifest):
    return "".join(emulate.prove(manifest).failures)


@pytest.mark.parametrize(
    ("target", "body"),
    [
        (
            "x86-64",
            f"{X86_SUMS}; setc al; mov r10d, eax; test r11b, r11b; bt r10, 0; {X86_END}; ret",
        ),
        (
            "x86-64",
            f"{X86_SUMS}; sbb eax, eax; cdqe; and rax, rcx; add r9, rax; mov [rdi], r9; ret",
        ),
        (
            "x86-64",
            f"push rbp; mov rbp, rsp; sub rsp, 40; and rsp, -32; {X86_SUMS}; cmovc r9, r8;"
            "movq xmm0, r9; movaps [rsp], xmm0; mov rax, [rsp]; mov [rdi], rax; leave; repz ret",
        ),
        (
            "x86-64",
            "lea rsi, [rsi + 8]; mov rcx, -1; mov rax, [rsi + 8*rcx]; mov [rsp - 8], rax;"
            f"lea rsi, [rsp - 8]; mov ecx, 3; 1: stc; loop 1b; {X86_SUMS}; {X86_END}; ret",
        ),
        *(
            ("x86-64", f"{X86_SUMS}; setc dl; setnc al; {steps}; {X86_END}; ret")
            for steps in (
                "not eax; and eax, edx; movzx eax, al; neg eax",
                "lea eax, [rdx + rdx]; mov [rsp - 1], al; add byte ptr [rsp - 1], 0xff",
                "neg rdx; bt edx, 7",
                "movzx edx, dl; shl rdx, 62; imul rdx, rdx, 2",
                "or rsi, -1; movzx edx, dl; add rdx, rsi",
            )
        ),
        ("x86-64", f"{X86_SUMS}; cmovc r9, r8; mov eax, 61; bzhi r9, r9, rax; {X86_OUT}"),
        ("aarch64", f"{A64_SUMS}; cset w6, hs; clz w6, w6; lsr w6, w6, #5; {A64_BY_W6}"),
        (
            "aarch64",
            f"{A64_SUMS}; fmov d0, x4; fmov d1, x5; fcsel d0, d0, d1, lo; str d0, [x0]; ret",
        ),
        ("aarch64", f"{A64_SUMS}; cset w6, lo; cmp w6, #1; csel x4, x4, x5, eq; str x4, [x0]; ret"),
        (
            "aarch64",
            "ldr d0, [x1]; ld1 {v0.d}[1], [x2]; addp d0, v0.2d; fmov x4, d0; mov w6, #2;"
            f"tbz w6, #1, 1f; ldr x3, =0x1fffffffffffffff; 1: subs x5, x4, x3; {A64_END}",
        ),
        ("cortex-m4f", f"{M4_SUMS}; ite lo; movlo r12, r1; movhs r12, r2; str r12, [r0]; bx lr"),
        (
            "cortex-m4f",
            f"{M4_SUMS}; mrs r3, apsr; cmp r1, r1; msr apsr_nzcvq, r3; it lo; movlo r2, r1;"
            "str r2, [r0]; bx lr",
        ),
    ],
)
def test_right_code_verifies_and_is_proved(tmp_path, target, body):
    assert_sound(adder(tmp_path, target, body))


@pytest.mark.parametrize(
    ("target", "body", "cause"),
    [
        ("x86-64", f"{X86_SUMS}; setc al; bt rax, 8; {X86_END}; ret", "rax, which is uninit"),
        ("x86-64", f"{X86_SUMS}; setc dl; neg edx; {X86_END}; ret", "flag that depends"),
        ("x86-64", f"{X86_SUMS}; setc dl; neg rdx; bt edx, 8; {X86_END}; ret", "upper bits of rdx"),
        ("x86-64", f"{X86_SUMS}; setc al; shr eax, 1; bt eax, 0; {X86_END}; ret", "uninit"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; mov ecx, 2; rep movsq; ret", "outside"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; mov rcx, r9; rep movsq; ret", "a branch depends"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; fldz; fldz; fstp st(0); ret", "the x87 only"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; fstp st(0); fldz; ret", "the x87 only"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; movq xmm0, r9; packuswb xmm0, xmm0; ret", "saturates"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; std; ret", "`std`"),
        ("x86-64", f"{X86_SUMS}; test al, al; cmovz r9, r8; mov [rdi], r9; ret", "uninit"),
        ("x86-64", f"{X86_SUMS}; {X86_END}; movaps [rsp - 16], xmm0; ret", "aligned to 16"),
        (
            "x86-64",
            f"{X86_SUMS}; {X86_END}; lea rax, [rip + 1f]; movaps xmm0, [rax]; ret;"
            ".section .rodata; .p2align 3; 1: .quad 1, 2",
            "aligned to 16",
        ),
        ("x86-64", f"{X86_SUMS}; {X86_END}; popcnt rax, r9; ret", "`popcnt r64, r64"),
        ("aarch64", f"{A64_SUMS}; tbz x5, #63, 1f; 1: {A64_END}", "a branch depends"),
        ("aarch64", f"{A64_SUMS}; prfm pldl1keep, [x5]; {A64_END}", "an address depends"),
        ("aarch64", f"{A64_SUMS}; mov v8.d[0], x5; {A64_END}", "register d8"),
        ("cortex-m4f", f"{M4_SUMS}; it lo; movlo r12, r1; str r12, [r0]; bx lr", "uninit"),
    ],
)
def test_wrong_or_unknown_code_is_not_proved(tmp_path, target, body, cause):
    assert cause in failure(adder(tmp_path, target, body))


@pytest.mark.parametrize("bad", [8, 24, 40, 56])
def test_code_must_be_right_wherever_the_stack_lies(tmp_path, bad):
    body = (
        f"{X86_SUMS}; {X86_END}; mov rax, rsp; and rax, 63; cmp rax, {bad}; jne 1f; not rbx; 1: ret"
    )
    manifest = load_manifest(adder(tmp_path, "x86-64", body))
    proof = attempt_proof(manifest, build_image(manifest), manifest.kernels["add"])
    assert "callee-saved register rbx" in proof.detail


def test_a_piece_of_a_register_can_hold_a_secret(tmp_path):
    clear = "xor r8d, r8d; xor r9d, r9d"
    assert_sound(adder(tmp_path, "x86-64", f"{X86_SUMS}; {X86_END}; {clear}; ret", wipe=True))
    body = f"{X86_SUMS}; setc al; {X86_END}; {clear}; ret"
    assert "leaves a secret in rax" in failure(adder(tmp_path, "x86-64", body, wipe=True))
