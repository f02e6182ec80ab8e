"""Code that is wrong only in how it calls, returns, loops or is linked. The proof alone must reject
each, and must prove its twin that is right."""

import json

import pytest
from support import build, edit_manifest, edit_source, fieldsmith, hand_written

import emulate
from emulate.proof import attempt_proof, with_callees
from emulate.run.assemble import build_image
from generator import compile_formula, compile_resident

P31 = 2**31 - 1
ADD = """
add61: mov rax, [A1]; add rax, [A2]; mov r10, rax; sub r10, 0x7fffffff; cmovae rax, r10
    mov [A0], rax; ret
"""
REGISTERS = {
    False: {"A0": "rdi", "A1": "rsi", "A2": "rdx"},
    True: {"A0": "rcx", "A1": "rdx", "A2": "r8"},
}


def objections(path, windows=False):
    """What the prover says, with no test run and no search for a wrong result."""
    manifest = emulate.load_manifest(path)
    manifest = manifest.for_windows() if windows else manifest
    image = build_image(manifest)
    proofs = {name: attempt_proof(manifest, image, k) for name, k in manifest.kernels.items()}
    return " ".join(proof.detail for proof in with_callees(proofs).values())


def on_x86(folder, text, kernels, windows=False, **keys):
    defines = "".join(
        f"#define {name} {register}\n" for name, register in REGISTERS[windows].items()
    )
    exports = "".join(f".globl {kernel['symbol']}\n" for kernel in kernels.values())
    lines = text.replace(";", "\n")
    (folder / "f.S").write_text(f"{defines}.intel_syntax noprefix\n.text\n{exports}{lines}\n")
    document = {"format": 1, "target": "x86-64", "prime": hex(P31), "kernels": kernels}
    (folder / "f.json").write_text(json.dumps(document | keys))
    return folder / "f.json"


def tripling(folder, place, windows=False):
    """It keeps 2a at that place across two calls."""
    text = f"""{ADD}
    triple: push rbx; push rbp; sub rsp, 40; mov rbx, A0; mov rbp, A1
        lea A0, [{place}]; mov A2, A1; call add61
        mov A0, rbx; lea A1, [{place}]; mov A2, rbp; call add61
        add rsp, 40; pop rbp; pop rbx; ret"""
    kernels = {"add": {"symbol": "add61"}, "triple": {"symbol": "triple"}}
    return objections(on_x86(folder, text, kernels, windows), windows)


@pytest.mark.parametrize(("place", "windows"), [("rsp - 8", False), ("rsp + 24", True)])
def test_a_buffer_must_be_out_of_the_callees_red_zone_and_shadow_space(tmp_path, place, windows):
    assert tripling(tmp_path, "rsp + 32", windows) == " "
    assert "where add may keep its frame" in tripling(tmp_path, place, windows)


@pytest.mark.parametrize(("offset", "is_right"), [(0, True), (-64, False)])
def test_the_red_zone_is_given_up_before_an_operand_is_read(tmp_path, offset, is_right):
    text = f"""
    square: push rbx; mov rax, [A1]; imul rax, rax; mov rbx, rax; shr rbx, 31; and eax, {P31}
        add rax, rbx; mov [A0], rax; pop rbx; ret
    squares: push rbx; push rbp; sub rsp, 8; mov rbp, A0; mov rbx, A2
        mov rax, [A1]; mov [A0], rax; test rbx, rbx; je 2f
    1:  mov rax, [rbp]; lea A1, [rsp + {offset}]; mov [A1], rax; mov A0, rbp; call square
        dec rbx; jne 1b
    2:  add rsp, 8; pop rbp; pop rbx; ret""".replace(
        "add rax, rbx;", f"add rax, rbx; mov rbx, rax; shr rbx, 31; and eax, {P31}; add rax, rbx;"
    )
    kernels = {"sqr": {"symbol": "square"}, "sqr_n": {"symbol": "squares"}}
    path = on_x86(tmp_path, text, kernels, montgomery_bits=0, element_below=hex(2**32))
    assert (objections(path) == " ") == is_right


def test_a_register_in_a_callees_shadow_space_is_lost(tmp_path):
    text = f"""{ADD}
    double: sub rsp, 40; mov [rsp + SLOT], rbx; mov rbx, A1; mov A2, rbx; call add61
        mov rbx, [rsp + SLOT]; add rsp, 40; ret"""
    kernels = {"add": {"symbol": "add61"}, "double": {"symbol": "double"}}
    for slot, objection in (("32", ""), ("8", "uninitialised")):
        found = objections(on_x86(tmp_path, text.replace("SLOT", slot), kernels, True), True)
        assert objection in found if objection else found == " "


@pytest.mark.parametrize("clearing", ["mov edx, edx", "nop"])
def test_a_short_argument_is_cleared_before_it_is_passed_as_a_whole_word(tmp_path, clearing):
    text = f"""
    by_word: mov rax, [rsi]; mul rdx; mov rcx, rax; shr rcx, 31; and eax, {P31}; add rax, rcx
        lea rax, [rax + 4 * rdx]; mov [rdi], rax; ret
    by_short: push rbx; {clearing}; call by_word; pop rbx; ret"""
    contract = {"below": {"a": "p", "r": "any"}}
    kernels = {
        "mul_word": {"symbol": "by_word", "contract": contract},
        "mul_small": {"symbol": "by_short", "contract": contract},
    }
    found = objections(on_x86(tmp_path, text, kernels))
    assert "bits above it" in found if clearing == "nop" else found == " "


@pytest.mark.parametrize(
    ("ending", "objection"),
    [("nop", ""), ("slli a0, a0, 32; srli a0, a0, 32", "sign-extended")],
)
def test_a_flag_on_rv64_is_sign_extended(tmp_path, ending, objection):
    body = f"ld a1, 0(a0); sltiu a1, a1, 1; neg a0, a1; {ending}; ret"
    contract = {"below": {"a": "p"}}
    path = hand_written(tmp_path, body, "is_zero", 2**61 - 1, "riscv64", contract=contract)
    assert objection in objections(path) if objection else not objections(path)
    assert emulate.verify(path).passed == (not objection)


def test_a_routine_on_rv64_hands_on_the_whole_flag(tmp_path):
    path = build(tmp_path, "2^61-1", "riscv64", ops="from_bytes")
    assert not objections(path).strip()
    routine = r"(?s)(function f_from_bytes, global.*?)    ret"
    edit_source(path, routine, r"\1    slli a0, a0, 32; srli a0, a0, 32; ret")
    assert objections(path).strip()


@pytest.mark.parametrize(
    ("target", "alignment", "operation"),
    [
        ("cortex-m4", 2, "to_mont"),
        ("riscv64", 3, "to_mont"),
        ("riscv64", 3, "mul"),
        ("armv7-neon", 2, "mul"),
    ],
)
def test_a_constant_needs_a_section_that_asks_for_its_alignment(
    tmp_path, target, alignment, operation
):
    path = build(tmp_path, "bn254", target, ops=operation)
    assert not objections(path).strip()
    edit_source(path, rf'("a", %progbits\n) +\.p2align {alignment}\n', r"\1")
    assert "need not be aligned" in objections(path)


def test_a_literal_needs_code_that_is_aligned_to_a_word(tmp_path):
    body = (
        '.section .text.own, "ax"; .p2align {}; g: ldr r3, [pc, #0]; b 1f; .word 0; 1: ldr r2, [r1]'
    )
    for power, objection in ((2, ""), (1, "need not be aligned")):
        text = f"b g; {body.format(power)}; add r2, r3; str r2, [r0]; bx lr"
        found = objections(hand_written(tmp_path, text, "copy"))
        assert objection in found if objection else not found


def test_a_flag_has_a_bit_for_each_lane(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64-ifma", ops="sqrt", lanes=8, wipe=False)
    assert not objections(path).strip()
    edit_source(path, r"(mov +rax, \[rsp\])", r"\1; and eax, 1; neg eax")
    assert "with the last one's flag" in objections(path)


def test_a_constant_condition_is_the_same_in_every_lane(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64-ifma", ops="copy,cmov", lanes=8, wipe=False)
    source = path.with_suffix(".S").read_text()
    copy = r"(?s)(function f_copy, global\n +endbr64\n).*?(    end_function)"
    steps = "push rdi; push rsi; push rbx; lea rsi, [rip + .Lf_one]; call .L.f_fill"
    steps += "; pop rbx; pop rsi; pop rdi; push rbx; mov edx, {}; call .L.f_cmov; pop rbx; ret"
    for mask, is_right in ((255, True), (1, False)):
        path.with_suffix(".S").write_text(source)
        edit_source(path, r"(?s)function f_copy, global.*?end_function f_copy", _with_a_twin)
        edit_source(path, copy, rf"\1unwind_ready; {steps.format(mask)}\n\2")
        document = json.loads(path.read_text())
        document["helpers"]["fill"] = {"symbol": "f_fill", "operation": "copy"}
        document["kernels"]["copy"]["contract"]["in_place"] = False
        path.write_text(json.dumps(document))
        assert ("lane to lane" in objections(path)) != is_right


def _with_a_twin(function):
    return (
        f"{function[0]}\n    {function[0].replace('f_copy', 'f_fill').replace('global', 'local')}"
    )


@pytest.mark.long
@pytest.mark.parametrize(
    "derivation",
    ["mov rax, rdx; shr rax, 9", "mov eax, 3; mul rdx; shr rax, 7", "mov rax, rdx; and eax, 64"],
)
def test_a_value_made_from_the_length_is_no_invariant(tmp_path, derivation):
    """The last elements are skipped for some lengths that no test tries."""
    path = build(tmp_path, "2^61-1", "x86-64", ops="batch_inv", wipe=False)
    driver = r"(?s)(function f_batch_inv, global.*?)"
    edit_source(path, driver + r"sub +rsp, 32", r"\1sub rsp, 48")
    edit_source(path, driver + r"add +rsp, 32", r"\g<1>8: add rsp, 48")
    edit_source(
        path, driver + r"(mov +\[rsp \+ 24\], rdx)", rf"\1\2; {derivation}; mov [rsp + 32], rax"
    )
    edit_source(path, driver + r"\n21:", r"\1\n21: cmp qword ptr [rsp + 32], 0; jne 8f")
    assert objections(path).strip()


@pytest.fixture(scope="module")
def dispatching():
    return compile_formula(
        "xdbl", "2^127-1", "x86-64", simd=True, repeat=True, effort=0, prefix="f"
    )


@pytest.mark.parametrize(
    ("old", "new", "objection"),
    [
        ("^", "", ""),
        (r"mov +rdx, r11", "nop", "changes rdx"),
        (r"jb +1f", "jae 7f; xor esi, esi; jmp 1f; 7:", "changes rsi"),
        (r"jae +1f", "jb 7f; xor edi, edi; jmp 1f; 7:", "changes rdi"),
        (r"xor +r10d, r10d", "nop", "a secret in r10"),
        (r"mov +rcx, r10", "mov rcx, r10; push rdx; pop rdx", ""),
        (r"mov +rcx, r10", "mov rcx, r10; push rcx; pop rcx", "a secret in the stack"),
        (r"(0x40290108)", r"\1; cmp ebx, 0x210000; je 7f; test ebx, ebx; 7:", "it chooses"),
        (r"inc +eax", "add eax, 2", "the value 3"),
        (r"and +ebx, 0x40290108", "and ebx, 0x40090108", "without AVX-512 IFMA, it chooses"),
        (r"and +ebx, 0xe6", "and ebx, 6", "without bit 5 of XCR0, it chooses"),
        (r"jae +1f", "nop", "an xgetbv that faults"),
    ],
)
def test_the_first_call_is_proved_for_every_answer(tmp_path, dispatching, old, new, objection):
    path = dispatching.write(tmp_path)
    head, start, rest = dispatching.assembly.partition("function f_xdbl_unit_choose")
    path.with_suffix(".S").write_text(start + rest)
    edit_source(path, f"(?s){old}", new)
    path.with_suffix(".S").write_text(head + path.with_suffix(".S").read_text())
    manifest = emulate.load_manifest(path)
    detail = attempt_proof(manifest, build_image(manifest), manifest.kernels["xdbl"]).detail
    assert objection in detail if objection else not detail


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        (lambda twin: twin["formula"].append("# another text"), "promises something else"),
        (lambda twin: twin["contract"].update(in_place=False), "promises something else"),
        (lambda twin: twin.update(leaves={"registers": "rax", "stack_bytes": 8}), "promises"),
    ],
)
def test_each_unit_keeps_the_exported_promise(tmp_path, dispatching, change, objection):
    path = dispatching.write(tmp_path)
    edit_manifest(path, lambda document: change(document["helpers"]["xdbl_scalar"]))
    assert objection in objections(path)


def test_each_unit_may_keep_a_state_in_its_own_form(tmp_path):
    output = compile_resident(["xdbl"], "2^127-1", "x86-64", simd=True, effort=0)
    assert '"limbs"' in output.manifest
    assert not objections(output.write(tmp_path)).strip()


def test_the_first_call_needs_a_variable_that_it_can_write(tmp_path, dispatching):
    path = dispatching.write(tmp_path)
    read_only = r'.section .rodata.unit, "a"; .p2align 2; \1: .long 0; .text'
    edit_source(path, r"\.lcomm (\w+), 4", read_only)
    assert "read-only" in objections(path)


@pytest.mark.parametrize(
    ("target", "right", "wrong", "rest"),
    [
        ("aarch64", "adrp x2, c + 8", "adrp x2, c", "ldr x2, [x2, :lo12:c + 8]"),
        ("riscv64", "lui a2, %hi(c + 8)", "lui a2, %hi(c)", "ld a2, %lo(c + 8)(a2)"),
        ("cortex-m4", "ldr r2, =c; add r2, #8", "ldr r2, =c; orr r2, #8", "ldr r2, [r2]"),
        (
            "cortex-m4",
            "movw r2, #:lower16:c; movt r2, #:upper16:c; add r2, #8",
            "movw r2, #:lower16:c; movt r2, #:upper16:c; orr r2, #8",
            "ldr r2, [r2]",
        ),
    ],
)
def test_an_address_must_be_right_in_every_link(tmp_path, target, right, wrong, rest):
    power, ending = {
        "aarch64": (3, "ldr x3, [x1]; add x3, x3, x2; str x3, [x0]; ret"),
        "riscv64": (3, "ld a3, 0(a1); add a3, a3, a2; sd a3, 0(a0); ret"),
        "cortex-m4": (2, "ldr r3, [r1]; add r3, r2; str r3, [r0]; bx lr"),
    }[target]
    data = f".section .rodata; .p2align {power}; c: .quad 5, 0"
    for start in (right, wrong):
        path = hand_written(tmp_path, f"{start}; {rest}; {ending}; {data}", "copy", target=target)
        assert bool(objections(path)) == (start == wrong)


@pytest.mark.parametrize(("upper", "is_right"), [("", True), ("shl rcx, 32; or rax, rcx;", False)])
def test_no_secret_lies_above_a_flag(tmp_path, upper, is_right):
    body = f"mov rcx, [rdi]; cmp rcx, 1; sbb eax, eax; {upper} xor ecx, ecx; ret"
    contract = {"below": {"a": "p"}}
    path = hand_written(tmp_path, body, "is_zero", P31, "x86-64", contract=contract, wipe=True)
    assert (not objections(path)) == is_right


@pytest.mark.parametrize(
    ("in_callee", "before", "after", "objection"),
    [
        ("nop", "nop", "xor ecx, ecx", ""),
        ("push rcx; pop rcx", "nop", "xor ecx, ecx", "a secret in the stack"),
        ("mov r8, rcx", "nop", "xor ecx, ecx", "a secret in r8"),
        ("nop", "test edx, 1", "mov ecx, 0", "flag"),
    ],
)
def test_a_secret_is_followed_across_a_call(tmp_path, in_callee, before, after, objection):
    text = f"""
    swap: mov rax, [rdi]; mov r9, [rsi]; mov r10, rax; test edx, 1; cmovne rax, r9
        cmovne r9, r10; mov [rdi], rax; mov [rsi], r9; mov r9d, 0; mov r10d, 0; mov edx, 0
        xor eax, eax; ret
    move: {in_callee}; mov rax, [rsi]; mov [rdi], rax; mov eax, 0; ret
    outer: push rbx; push rbp; sub rsp, 24; mov rbx, rdi; mov rbp, rsi; mov [rsp], rdx
        mov rcx, rdx; {before}; mov edx, 0; mov rsi, rdi; call move
        mov rdi, rbx; mov rsi, rbp; mov rdx, [rsp]; call swap
        mov qword ptr [rsp], 0; {after}; lea rsp, [rsp + 24]; pop rbp; pop rbx; ret"""
    kernels = {
        "copy": {"symbol": "move"},
        "cswap": {"symbol": "swap"},
        "outer": {"symbol": "outer", "operation": "cswap"},
    }
    found = objections(on_x86(tmp_path, text, kernels, wipe=True))
    assert objection in found if objection else not found.strip()


@pytest.mark.long
def test_a_secret_may_not_spread_from_block_to_block(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64", ops="batch_inv")
    assert not objections(path).strip()
    back_edge = r"(?s)(function f_batch_inv, global.*?)jne +3b"
    edit_source(path, back_edge, r"\1je 21f; mov r11, rax; jmp 3b")
    assert "a secret in r11" in objections(path)


def test_prove_runs_the_tests_and_names_what_the_manifest_leaves_out(tmp_path, monkeypatch):
    body = (
        "ldr r2, [r1]; str r2, [r0]; bx lr; .global spare, same; .thumb_set same, f; spare: bx lr"
    )
    path = hand_written(tmp_path, body, "copy")
    for command in ("prove", "verify"):
        assert "Not covered: spare, which the manifest" in fieldsmith(command, path).stdout
    assert emulate.prove(path).kernels["copy"].verification.cases
    monkeypatch.setattr("emulate.run.testing.mismatch", lambda *_: "a planted failure")
    assert "a planted failure" in emulate.prove(path).failures[0]
