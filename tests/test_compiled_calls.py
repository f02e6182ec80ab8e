"""Calls that rely on more than the convention, as those of a compiler that sees the callee do."""

import pytest
from support import build, edit_source, fieldsmith, hand_written
from test_call_rules import ADD, P31, objections, on_x86

import emulate

KERNELS = {
    "add": {"symbol": "add61"},
    "double": {"symbol": "twice"},
    "triple": {"symbol": "triple", "contract": {"in_place": False}},
}
DOUBLE = "twice: push rbx; mov rdx, rsi; call add61; pop rbx; ret"


def with_add(first_steps):
    return ADD.replace("add61:", f"add61: {first_steps};")


@pytest.mark.parametrize(
    ("in_callee", "is_right"),
    [
        ("nop", True),
        ("pxor xmm0, xmm0; movups [rsp - 24], xmm0", True),
        ("pxor xmm0, xmm0; mov r8, rsp; and r8, -16; movaps [r8 - 16], xmm0", True),
        ("pxor xmm0, xmm0; movaps [rsp - 24], xmm0", False),
        ("lea r8, [rsp + 8]; and r8, 15; add rdi, r8", False),
    ],
)
@pytest.mark.parametrize("callee", ["add61", "twice"])
def test_only_an_access_needs_an_aligned_stack(tmp_path, in_callee, is_right, callee):
    text = f"{with_add(in_callee)} {DOUBLE}; outer: mov rdx, rsi; call {callee}; ret"
    kernels = {name: KERNELS[name] for name in ("add", "double")}
    kernels["outer"] = {"symbol": "outer", "operation": "double"}
    rows = emulate.verify(path := on_x86(tmp_path, text, kernels)).kernels
    assert [name for name, row in rows.items() if row.failures] == ([] if is_right else ["outer"])
    assert bool(objections(path).strip()) != is_right


def test_generated_assembly_must_align_every_call(tmp_path):
    text = f"{ADD} twice: mov rdx, rsi; call add61; ret"
    kernels = {name: KERNELS[name] for name in ("add", "double")}
    path = on_x86(tmp_path, text, kernels, command="fieldsmith generate")
    assert "not aligned to 16" in emulate.verify(path).failures[0]
    assert "out of alignment" in objections(path)


@pytest.mark.parametrize(
    ("holder", "in_add", "is_right"),
    [
        ("r8", "nop", True),
        ("r8", "mov r9, r8", True),
        ("r8", "mov r8b, 0", False),
        ("r8", "call 1f; jmp 2f; 1: xor r8d, r8d; ret; 2:", False),
        ("r10", "nop", False),
        ("xmm3", "pxor xmm2, xmm2", True),
        ("xmm3", "pxor xmm3, xmm3", False),
    ],
)
def test_a_call_keeps_what_no_callee_writes(tmp_path, holder, in_add, is_right):
    """It keeps the pointer to a across a call of twice, which calls add."""
    move = "movq" if holder == "xmm3" else "mov"
    text = f"""{with_add(in_add)} {DOUBLE}
    triple: push rbx; {move} {holder}, rsi; call twice
        mov rsi, rdi; {move} rdx, {holder}; call add61; pop rbx; ret"""
    found = objections(on_x86(tmp_path, text, KERNELS))
    assert "uninitialised" in found if not is_right else not found.strip()


@pytest.mark.parametrize(("holder", "is_right"), [("x9", True), ("x16", False)])
def test_a_linker_may_change_a_register_that_the_callee_does_not(tmp_path, holder, is_right):
    body = f"""stp x29, lr, [sp, #-32]!; mov {holder}, x0; add x0, sp, #16; bl g
        mov x1, x0; mov x0, {holder}; bl g; ldp x29, lr, [sp], #32; ret
        .global g; g: ldr x2, [x1]; str x2, [x0]; ret"""
    kernels = {"copy": {"symbol": "f"}, "inner": {"symbol": "g", "operation": "copy"}}
    path = hand_written(tmp_path, body, "copy", target="aarch64", kernels=kernels)
    assert bool(objections(path).strip()) != is_right


@pytest.mark.parametrize(
    ("ending", "objection"),
    [
        ("pop rbx; jmp add61", ""),
        ("pop rbx; mov rdx, rdi; jmp add61", "value"),
        ("pop rax; jmp add61", "callee-saved register rbx"),
        ("pop rbx; mov rax, [rdi]; lea rsi, [rsp - 8]; mov [rsi], rax; jmp add61", ""),
        ("jmp add61", "rbx"),
    ],
)
def test_a_jump_to_a_kernel_is_a_call_that_returns_for_us(tmp_path, ending, objection):
    text = f"""{ADD} {DOUBLE}
    triple: push rbx; mov rbx, rsi; call twice; mov rsi, rdi; mov rdx, rbx; {ending}"""
    found = objections(on_x86(tmp_path, text, KERNELS))
    assert objection in found if objection else not found.strip()


def test_a_tail_call_takes_no_buffer_from_the_frame_that_it_gave_up(tmp_path):
    text = f"""{ADD} {DOUBLE}
    triple: push rbx; sub rsp, 16; mov r8, rdi; mov rdi, rsp; call twice; mov rdx, rsp
        mov rdi, r8; add rsp, 16; pop rbx; jmp add61"""
    assert "where add may keep its frame" in objections(on_x86(tmp_path, text, KERNELS))


@pytest.mark.parametrize(("word", "objection"), [(0, ""), (1, "right value"), (P31, "below p")])
def test_a_constant_that_the_routine_stores_is_an_operand(tmp_path, word, objection):
    text = f"""{ADD} {DOUBLE}
    outer: push rbx; mov rbx, rdi; call twice; mov qword ptr [rsp - 8], {word}; sub rsp, 16
        mov rdi, rbx; mov rsi, rbx; lea rdx, [rsp + 8]; call add61; add rsp, 16; pop rbx; ret"""
    kernels = {name: KERNELS[name] for name in ("add", "double")}
    kernels["outer"] = {"symbol": "outer", "operation": "double"}
    found = objections(on_x86(tmp_path, text, kernels))
    assert objection in found if objection else not found.strip()


def test_a_symbol_is_needed_only_on_the_path_that_the_kernels_data_picks(tmp_path):
    text = with_add("cmp byte ptr [rip + quick], 0; jne 1f; call elsewhere; 1:")
    kernels = {"add": {"symbol": "add61", "data": {"quick": "0x1"}}}
    assert emulate.prove(on_x86(tmp_path, text, kernels, data={"quick": "0x0"})).passed
    kernels["add"]["data"]["quick"] = "0x0"
    with pytest.raises(emulate.BadInput, match="elsewhere"):
        emulate.prove(on_x86(tmp_path, text, kernels, data={"quick": "0x1"}))


NOTE = '.section .note.gnu.property, "a"; .p2align 3; .long 4, 16, 5; .asciz "GNU"'
NOTE += "; .long 0xc0000002, 4, 3, 0"


@pytest.mark.parametrize("command", ["verify", "prove"])
def test_a_missing_landing_pad_is_reported_beside_the_verdict(tmp_path, command):
    body = f"mov rax, [rsi]; mov [rdi], rax; ret; {NOTE}"
    assert not emulate.prove(
        hand_written(tmp_path, f"endbr64; {body}", "copy", target="x86-64")
    ).warnings
    path = hand_written(tmp_path, body, "copy", target="x86-64")
    done = fieldsmith(command, path, "--junit", tmp_path / "report.xml")
    assert (done.returncode, "no pad" in done.stdout) == (0, True)
    assert "warning: f: it lacks the landing pad" in done.stderr
    assert "<system-err>f: it lacks the landing pad" in (tmp_path / "report.xml").read_text()


def test_generated_code_is_refuted_without_its_landing_pad(tmp_path):
    path = build(tmp_path, "2^61-1", "x86-64", ops="copy")
    edit_source(path, r"(function f_copy, global\n) +endbr64", r"\1")
    assert "lacks the landing pad" in objections(path)
