"""`fieldsmith adopt` finds where the arguments of a private convention lie."""

import pytest
from test_private_conventions import P61, P127, SUMS, source_of

import emulate
from emulate.model.machines import MACHINES


def adopted(folder, target, exported, **functions):
    """Each function's operation and contract, once the manifest is proved."""
    prime = P61 if MACHINES[target].word_bits == 32 else P127
    adoption = emulate.adopt(source_of(folder, target, exported, **functions), prime, target)
    assert not emulate.prove(adoption.manifest).failures
    assert "scratch" not in adoption.document
    entries = adoption.document["kernels"].values()
    return {x["symbol"]: {"operation": x["operation"], **x["contract"]} for x in entries}


@pytest.mark.long
@pytest.mark.parametrize("target", SUMS)
def test_pointers_operands_results_and_clobbers_are_found(tmp_path, target):
    body, places, clobber = SUMS[target]
    found = adopted(tmp_path, target, ["f"], f=body)["f"]
    assert (found["registers"], found["clobbers"]) == (places, clobber)


@pytest.mark.long
def test_a_local_function_gets_the_constants_and_copies_that_its_callers_pass(tmp_path):
    inner = (
        "ldr x1, [x9, #8]; adds x0, x3, x4; adc x1, x1, x5; lsr x2, x1, #63; and x1, x1, x12;"
        "adds x0, x0, x2; adc x1, x1, xzr; stp x0, x1, [x10]; ret"
    )
    outer = (
        "mov x10, x0; mov x9, x1; ldr x3, [x1]; ldp x4, x5, [x2]; mov x12, #(1 << 63) - 1; b inner"
    )
    found = adopted(tmp_path, "aarch64", ["outer"], inner=inner, outer=outer)
    assert "registers" not in found["outer"]
    assert set(found["inner"]["registers"].values()) == {"*x9 x3", "x4 x5", "*x10", "x12"}
    assert found["inner"]["registers"][hex(2**63 - 1)] == "x12"


@pytest.mark.long
def test_a_word_of_the_prime_is_found_with_no_caller_to_watch(tmp_path):
    """It matters only after a borrow, which p - b would never have."""
    body = (
        "ldp x2, x3, [x9]; subs x4, x4, x2; sbcs x5, x5, x3; csetm x2, lo; and x3, x2, x12;"
        "adds x4, x4, x2; adc x5, x5, x3; stp x4, x5, [x10]; ret"
    )
    found = adopted(tmp_path, "aarch64", ["f"], f=body)["f"]
    assert found["operation"] == "sub"
    assert found["registers"] == {"a": "x4 x5", "b": "*x9", "r": "*x10", hex(2**63 - 1): "x12"}


@pytest.mark.long
def test_the_prime_may_come_in_registers(tmp_path):
    """With p for a, and any element in its place, this would subtract that."""
    body = (
        "ldp x2, x3, [x9]; ldp x4, x5, [x10]; adds x2, x2, x4; adc x3, x3, x5; subs x4, x2, x6;"
        "sbcs x5, x3, x7; csel x0, x2, x4, lo; csel x1, x3, x5, lo; ret"
    )
    found = adopted(tmp_path, "aarch64", ["f"], f=body)["f"]
    assert (found["operation"], found["registers"]["&p"]) == ("add", "x6 x7")


@pytest.mark.long
def test_a_lazy_difference_is_not_taken_for_a_negation(tmp_path):
    body = (
        "ldm r8, {r0, r1}; ldm r9, {r2, r3}; subs r0, r2; sbc r1, r3; subs r0, #2;"
        "sbc r1, r1, #0; add r1, #1 << 30; bx lr"
    )
    found = adopted(tmp_path, "cortex-m4", ["f"], f=body)["f"]
    assert found["registers"] == {"a": "*r8", "b": "*r9", "r": "r0 r1"}


@pytest.mark.long
def test_the_result_is_what_was_finished_last(tmp_path):
    """On the way to 3a, it leaves a in r4 and r5, and 2a in r2 and r3."""
    body = (
        "ldm r1, {r4, r5}; adds r2, r4, r4; adc r3, r5, r5; adds r0, r2, r4; adc r1, r3, r5; bx lr"
    )
    found = adopted(tmp_path, "cortex-m4", ["f"], f=body)["f"]
    assert (found["operation"], found["registers"]) == ("triple", {"r": "r0 r1", "a": "*r1"})


@pytest.mark.long
def test_a_caller_may_rely_on_what_a_local_function_keeps(tmp_path):
    """The standard convention would let the callee change r0, and would not let it change r4."""
    inner = "ldm r1, {r3, r4}; ldm r2, {r1, r2}; adds r1, r3; adc r2, r4; stm r0, {r1, r2}; bx lr"
    outer = (
        "push {r4, r5, lr}; mov r5, r1; mov r2, r1; bl inner; mov r1, r5; ldm r0, {r2, r3};"
        "ldm r5, {r4, r5}; adds r2, r4; adc r3, r5; stm r0, {r2, r3}; pop {r4, r5, pc}"
    )
    found = adopted(tmp_path, "cortex-m4", ["outer"], inner=inner, outer=outer)
    assert (found["inner"]["clobbers"], found["outer"]["operation"]) == ("r4", "triple")


@pytest.mark.long
def test_a_write_to_the_top_of_the_callers_stack_is_declared(tmp_path):
    body = SUMS["cortex-m4"][0].replace("bx lr", "strd r0, r7, [sp]; bx lr")
    assert adopted(tmp_path, "cortex-m4", ["f"], f=body)["f"]["clobbers_stack"] == 8


@pytest.mark.long
def test_a_core_with_no_fpu_is_not_built_as_if_it_had_one(tmp_path):
    body = ";#ifdef __ARM_FP;vmov s0, r0;#endif;ldm r1, {r2, r3}; stm r0, {r2, r3}; bx lr"
    assert adopted(tmp_path, "cortex-m4", ["f"], f=body)["f"]["operation"] == "copy"
