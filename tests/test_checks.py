"""Each check catches the fault that it is there for."""

import pytest
from support import ROOT, assert_sound, build, edit_manifest, edit_source, hand_written, run_tool

import emulate
from emulate import BadInput

COPY = "ldr r2, [r1]; str r2, [r0]; bx lr"


def failure(report):
    assert not report.passed
    return "\n".join(report.failures)


def test_the_unchanged_template_passes(tmp_path):
    assert_sound(hand_written(tmp_path, COPY, "copy"))


@pytest.mark.parametrize(
    ("planted", "when_tested", "when_proved"),
    [
        ("mov r4, #0", "callee-saved register r4", "callee-saved register r4"),
        ("vmov s16, r1", "callee-saved register s16", "callee-saved register s16"),
        ("sub sp, #8", "callee-saved register sp", "callee-saved register sp"),
        ("str r1, [r0, #-4]", "outside r", "writes outside r"),
        ("ldr r3, [r1, #-4]", "read outside", "reads outside a"),
        ("ldr r3, [r1]; str r3, [r1]", "write outside the result", "to its input a"),
        ("str r1, [sp, #-4]", "below the stack pointer", "below the stack pointer"),
        ("str r1, [sp]", "caller's stack frame", "caller's frame"),
        ("sub sp, #12; add r3, sp, #2; strd r0, r1, [r3]; add sp, #12", "misaligned", "misaligned"),
        ("ldr r3, [r1]; lsls r3, #1; bcc 1f; nop; 1:", "not constant time", "branch depends"),
        ("1: b 1b", "did not return", "did not return"),
        ("udf #0", "crashed", "does not know the form `udf #`"),
    ],
)
def test_both_checks_catch(tmp_path, planted, when_tested, when_proved):
    manifest = hand_written(tmp_path, f"{planted}; {COPY}", "copy")
    assert when_tested in failure(emulate.verify(manifest))
    assert when_proved in failure(emulate.prove(manifest))


@pytest.mark.parametrize(
    ("planted", "cause"),
    [
        ("ldr r3, [r1]; and r3, #3; ldrb r3, [r1, r3]", "an address depends on an operand"),
        ("ldr r3, [r1]; movw r2, #0x1234; cmp r3, r2; bne 1f; nop; 1:", "a branch depends"),
        ("ldr r3, [r1]; cmp r3, #9; it eq; ldreq r3, [r1]", "an access depends"),
        ("ldr r3, [r1]; mov r2, #3; udiv r3, r3, r2", "division's time"),
        ("sub sp, #8; ldr r3, [sp]; add sp, #8", "uninitialised memory"),
        ("ldr r3, [r0]", "uninitialised memory"),
        ("add r3, r12, #1", "r12, which is uninitialised"),
        ("mov r3, #0; adc r3, #0", "C flag, which is uninitialised"),
    ],
)
def test_only_the_proof_catches(tmp_path, planted, cause):
    manifest = hand_written(tmp_path, f"{planted}; {COPY}", "copy")
    assert emulate.verify(manifest).passed
    assert "refuted: " in failure(emulate.prove(manifest))
    assert cause in failure(emulate.prove(manifest))


@pytest.mark.parametrize(
    ("planted", "keys", "cause"),
    [
        ("push {r7}; pop {r7}", {"reserved": ["r7"]}, "reserved"),
        ("vmov s0, r1", {"target": "cortex-m4"}, "no FPU"),
        ("ldr r3, =0x12345678", {"execute_only": True}, "f"),
    ],
)
def test_promises_in_the_manifest_are_checked(tmp_path, planted, keys, cause):
    assert_sound(hand_written(tmp_path, f"{planted}; {COPY}", "copy"))
    body = f".fpu fpv4-sp-d16; {planted}; {COPY}"
    manifest = hand_written(tmp_path, body, "copy", **keys)
    assert cause in failure(emulate.verify(manifest))
    assert cause in failure(emulate.prove(manifest))


@pytest.mark.parametrize(
    ("planted", "where"),
    [
        ("mov r12, r2", "r12"),
        ("vmov s3, r2", "s3"),
        ("push {r2}; add sp, #4", "the stack"),
        ("cmp r2, #5", "the N flag"),
    ],
)
def test_an_incomplete_wipe_is_refuted(tmp_path, planted, where):
    body = "ldr r2, [r1]; str r2, [r0]; {}; mov r2, #0; bx lr"
    assert_sound(hand_written(tmp_path, body.replace("{}", "nop"), "copy", wipe=True))
    manifest = hand_written(tmp_path, body.replace("{}", planted), "copy", wipe=True)
    assert f"leaves a secret in {where}" in failure(emulate.prove(manifest))


def test_code_that_is_wrong_only_in_place(tmp_path):
    body = "mov r3, #0; ldr r2, [r1]; str r3, [r0, #4]; str r2, [r0]; ldr r2, [r1, #4]; str r2, [r0, #4]; bx lr"
    manifest = hand_written(tmp_path, body, "copy", 2**61 - 1)
    assert "with r = a" in failure(emulate.verify(manifest))
    assert "with r = a" in failure(emulate.prove(manifest))
    assert_sound(hand_written(tmp_path, body, "copy", 2**61 - 1, contract={"in_place": False}))


def test_a_failure_shows_the_kernel_the_operands_and_what_was_expected(tmp_path):
    manifest = build(tmp_path, "p248_5", ops="mul")
    edit_source(manifest, r"umaal", "umull")
    text = failure(emulate.verify(manifest))
    assert all(
        part in text for part in ("f_mul", "expected 0x", "operand a = 0x", "operand b = 0x")
    )


@pytest.mark.long
def test_each_adcs_turned_into_adds_is_caught(tmp_path):
    manifest = build(tmp_path, "2^256-189", ops="add")
    source = manifest.with_suffix(".S")
    pieces = source.read_text().split("adcs")
    assert len(pieces) > 10
    for index in range(1, len(pieces)):
        source.write_text("adcs".join(pieces[:index]) + "adds" + "adcs".join(pieces[index:]))
        assert not emulate.verify(manifest).passed


def test_a_carry_lost_once_in_2_to_the_32_passes_the_tests_but_is_refuted(tmp_path):
    def body(carry):
        return f"""ldrd r1, r3, [r1]; ldrd r2, r12, [r2]; adds r1, r2; adc r3, r12
            movw r2, #0x5678; movt r2, #0x1234; mvn r12, r2
            push {{r4, r5}}; mov r4, #0; movw r5, #0x9e37; umaal r4, r2, r1, r5
            adds r4, r12; {carry}; pop {{r4, r5}}; strd r1, r3, [r0]; bx lr"""

    contract = {"below": {"r": "2p"}}
    assert_sound(hand_written(tmp_path, body("nop"), "add_plain", 2**61 - 1, contract=contract))
    rare = body("subs r4, #77; cmp r4, #1; sbc r1, r1, #0")
    manifest = hand_written(tmp_path, rare, "add_plain", 2**61 - 1, contract=contract)
    assert emulate.verify(manifest).passed
    answer = failure(emulate.prove(manifest))
    assert answer.startswith("f refuted: r = 0x")
    assert "the proof stuck: cannot show that" in answer


@pytest.mark.long
@pytest.mark.parametrize(
    ("operation", "bounds"),
    [
        ("mul", {"a": "R", "b": "R"}),
        ("add", {"a": "any"}),
        ("sub", {"r": "p"}),
        ("redc", {"r": "p"}),
        ("sqrt", {"a": "3p"}),
        ("inv", {"r": "p"}),
    ],
    ids=str,
)
def test_a_wider_input_or_a_narrower_output_is_not_proved(tmp_path, operation, bounds):
    manifest = build(tmp_path, "p248_5", ops=operation)
    edit_manifest(manifest, lambda m: m["kernels"][operation]["contract"]["below"].update(bounds))
    assert f"f_{operation} " in failure(emulate.prove(manifest))


@pytest.mark.parametrize(
    "hints", [{"root_of_unity": "0x2"}, {"root_of_unity": hex(15 * 2**27)}, {}]
)
@pytest.mark.long
def test_a_false_or_missing_hint_is_not_proved(tmp_path, hints):
    manifest = build(tmp_path, "15*2^27+1", ops="sqrt")
    edit_manifest(manifest, lambda m: m["kernels"]["sqrt"].update(hints=hints))
    assert "root_of_unity" in failure(emulate.prove(manifest))


@pytest.mark.long
@pytest.mark.parametrize(
    ("prime", "operation", "pattern", "replacement"),
    [
        ("p248_5", "exp3div4", r"bl +f_sqr", "nop"),
        ("p248_5", "sqrt", r"bl +f_is_equal", "mvn r0, #0"),
        ("p248_5", "fp2_inv", r"bl +f_neg", "nop"),
        ("p248_5", "to_mont", r"\.Lf_r_squared - ", ".Lf_one - "),
        ("15*2^27+1", "sqrt", r"bl +f_cmov", "nop"),
    ],
)
def test_a_wrong_chain_is_not_proved(tmp_path, prime, operation, pattern, replacement):
    manifest = build(tmp_path, prime, ops=operation)
    edit_source(manifest, pattern, replacement, count=2)
    assert emulate.prove(manifest).kernels[operation].proof.verdict != "proved"


def test_a_routine_is_not_proved_when_its_callee_is_not(tmp_path):
    manifest = build(tmp_path, "p248_5", ops="to_mont")
    edit_source(manifest, "umaal", "umull")
    assert "calls mul, which is not proved" in emulate.check(manifest, test=False).failures[1]


def test_a_wrong_constant_fails(tmp_path):
    manifest = build(tmp_path, "p248_5", ops="copy")
    edit_source(manifest, r"\.long 0xffffffff", ".long 0xfffffffe")
    assert "f_p = " in failure(emulate.verify(manifest))


@pytest.mark.parametrize(
    ("operation", "mode", "body"),
    [
        (
            "add",
            "arm",
            "ldr r1, [r1]; ldr r2, [r2]; add r1, r2; mvn r3, #0x80000000; subs r2, r1, r3; movhs r1, r2; str r1, [r0]; bx lr",
        ),
        (
            "cmov",
            "thumb",
            "and r2, #1; rsb r2, #0; ldr r1, [r1]; ldr r3, [r0]; eor r1, r3; and r1, r2; eor r3, r1; str r3, [r0]; bx lr",
        ),
        (
            "cmov",
            "thumb",
            "sbfx r2, r2, #0, #1; ldr r1, [r1]; ldr r3, [r0]; and r1, r2; bic r3, r2; orr r3, r1; str r3, [r0]; bx lr",
        ),
        (
            "pack",
            "thumb",
            "add r2, r0, #4; 1: ldrb r3, [r1], #1; strb r3, [r0], #1; cmp r0, r2; bne 1b; bx lr",
        ),
    ],
)
def test_other_idioms_are_proved(tmp_path, operation, mode, body):
    assert_sound(hand_written(tmp_path, body, operation, target="armv7-a", mode=mode))


def test_the_documented_example_as_source_and_as_object(tmp_path):
    example = ROOT / "docs" / "example"
    assert_sound(example / "add127.json")
    manifest = tmp_path / "add127.json"
    manifest.write_bytes((example / "add127.json").read_bytes())
    edit_manifest(manifest, lambda m: m.update(source="add127.o"))
    run_tool("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-c", example / "add127.S", cwd=tmp_path)
    assert_sound(manifest)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=2), "upgrade fieldsmith"),
        (lambda m: m.update(source="gone.S"), "cannot read"),
        (lambda m: m["kernels"]["copy"].update(symbol="g"), "does not define the symbol 'g'"),
        (lambda m: m["kernels"]["copy"].update(contract={"below": {"a": "2q"}}), "no bound"),
        (lambda m: m["kernels"]["copy"].update(contract={"formula": "r = 1"}), "formula"),
        (lambda m: m.update(kernels={}), "nothing to check"),
        (lambda m: m.update(prime="0xf"), "composite"),
        (lambda m: m.pop("target"), "'target' is missing"),
    ],
)
def test_bad_manifests(tmp_path, change, cause):
    manifest = hand_written(tmp_path, COPY, "copy")
    edit_manifest(manifest, change)
    with pytest.raises(BadInput, match=cause):
        emulate.prove(manifest)
