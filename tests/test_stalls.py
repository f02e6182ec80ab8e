"""The two Cortex-M4 stalls that the models leave out: counting them, and avoiding them."""

import re
from itertools import product
from unittest import mock

import pytest
from support import assert_sound, build, hand_written, run_tool

import emulate
from emulate.isa.usage import Usage
from emulate.model.operations import OPERATIONS
from emulate.run.assemble import run_zig
from generator.targets.listing import Listing, Memory, Registers
from generator.targets.thumb import Thumb
from generator.targets.thumb.stalls import avoid_stalls
from generator.targets.thumb.writer import ThumbWriter

KERNELS = "mul,sqr,add,sub,reduce,fp2_conj,to_bytes,from_bytes"


def counts(manifest):
    rows = emulate.check(manifest, test=False, prove=False).kernels
    return {name: row.counts for name, row in rows.items()}


@pytest.mark.parametrize(
    ("body", "misaligned", "address"),
    [
        ("mov r3, r1; mov r3, r1; mov r3, #0; mov r3, #0", 0, 0),
        ("mov r3, r1; mov r3, #0; mov r3, #0; mov r3, #0", 3, 0),
        ("mov.w r3, r1; mov r3, #0; mov r3, #0; mov r3, #0", 0, 0),
        ("movs r3, #4; 1: subs.w r3, r3, #1; bne 1b", 4, 0),
        ("mov r3, r1; ldr r2, [r3]", 0, 1),
        ("movs r3, #0; ldr r2, [r1, r3]", 0, 1),
        ("mov r3, r1; mov r2, r1; ldr r2, [r3]", 0, 0),
        ("mov r3, r1; str r3, [r0]", 0, 0),
        ("vmov s0, r1; vmov r3, s0; ldr r2, [r3]", 0, 1),
        ("str r1, [r0], #4; str r1, [r0, #-4]!; mov r2, r1", 0, 1),
        ("str r1, [sp, #-8]!; str r1, [sp, #4]; add sp, #8", 0, 1),
        ("push {r4}; pop {r4}", 0, 0),
    ],
)
def test_planted_stalls_are_counted(tmp_path, body, misaligned, address):
    source = f".p2align 2; {body}; mov r2, r1; mov r2, r1; ldr r2, [r1]; str r2, [r0]; bx lr"
    stalls = counts(hand_written(tmp_path, source, "copy"))["copy"].stalls
    assert stalls == {"misaligned": misaligned, "address": address}


@pytest.mark.parametrize("target", ["cortex-m4f", "cortex-m4"])
@pytest.mark.parametrize("wipe", [False, True])
def test_kernels_lose_their_stalls_and_gain_no_cycle(tmp_path, target, wipe):
    with (
        mock.patch.object(Thumb, "finish", lambda _, listing, for_size: listing),
        mock.patch("generator.compiler.pipeline.parallel_map", map),
    ):
        before = counts(build(tmp_path, "p248_5", target, ops=KERNELS, wipe=wipe))
    after = assert_sound(build(tmp_path, "p248_5", target, ops=KERNELS, wipe=wipe)).kernels
    assert all(before["mul"].stalls.values())
    for name, row in after.items():
        # There may be nothing to put between the last `add sp` and `pop`.
        unavoidable = int(row.kernel.method == "calls" or wipe)
        assert row.counts.stalls["misaligned"] == 0, name
        assert row.counts.stalls["address"] <= unavoidable, name
        assert row.counts.modelled_cycles == before[name].modelled_cycles
        assert row.counts.classes == before[name].classes


@pytest.mark.parametrize(
    ("prime", "target", "wipe"), [("2^127-1", "cortex-m4", False), ("2^61-1", "cortex-m4f", True)]
)
def test_both_assemblers_align_every_wide_instruction(tmp_path, prime, target, wipe):
    # These pass a constant's address where no 16-bit instruction is at hand to pair with it.
    left_out = ("fp2_sqrt", "sqrt_ratio", "batch_inv", "vec_inv", "dot", "from_words", "to_words")
    names = [name for name in OPERATIONS if name not in left_out]
    manifest = build(tmp_path, prime, target, wipe=wipe, ops=names)
    assert {each.stalls["misaligned"] for each in counts(manifest).values()} == {0}
    run_tool("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-c", "f.S", cwd=tmp_path)
    dump = run_tool("arm-none-eabi-objdump", "-d", tmp_path / "f.o")
    wide = re.findall(r"^ *(\w+):\t\w{4} \w{4}", dump, re.MULTILINE)
    assert {int(address, 16) % 4 for address in wide} == {0}


@pytest.mark.parametrize(
    ("target", "options", "widens"),
    [
        ("cortex-m4", {}, True),
        ("cortex-m4", {"optimize": "size"}, False),
        ("cortex-m4", {"cpu": "cortex-m7"}, False),
        ("armv7-a", {}, False),
    ],
)
def test_only_fast_code_for_the_m4_is_widened(tmp_path, target, options, widens):
    source = build(tmp_path, "2^127-1", target, ops="add", **options).with_suffix(".S")
    assert (".w " in source.read_text()) == widens


def new_writer():
    return ThumbWriter(None, None, mock.Mock(), None, None, "")


def finished(out, widen):
    return avoid_stalls(Listing(out.out, None, (), None, None), widen).instructions


def every_form():
    """What the target can write, on both sides of each limit of a 16-bit encoding."""
    out, registers = new_writer(), ("r0", "r7", "r8")
    for name in ("add", "adds", "sub", "subs", "adc", "adcs", "sbc", "sbcs", "rsb", "rsbs", "eor"):
        for target, first in product(registers, repeat=2):
            for second in registers:
                out.compute(name, target, first, second)
            for number in (0, 7, 8, 255, 256, 0xFFFFFFFF):
                out.compute(name, target, first, number)
    for target, amount in product((*registers, "sp"), (0, 2, 4, 508, 512, 1020, 1024, -4, -512)):
        out.offset(target, "sp", amount)
    offsets = (-4, 0, 1, 31, 32, 62, 64, 124, 128, 1020, 1024)
    for size, word, base, offset in product(("", "h", "b"), registers, ("r1", "r9", "sp"), offsets):
        out.transfer(f"ldr{size}", (word,), word, Memory(base, offset))
        out.transfer(f"str{size}", (word,), word, Memory(base, offset))
    for last, mark in product(("r7", "r8"), ("", "past")):
        names = ("r2", "r3", last)
        out.transfer("stm", names, Memory("r0", 0, mark), Registers(names))
    for saved in (("lr",), ("r4", "lr"), ("r8", "lr")):
        out.transfer("push", saved, Registers(saved))
    return out.out


@pytest.mark.parametrize("assembler", ["gnu", "llvm"])
def test_each_form_alone_between_wide_instructions_fills_a_word(tmp_path, assembler):
    out = new_writer()
    for instruction in every_form():
        out.out.append(instruction)
        out.constant("r10", 0)
    text = "\n".join(Thumb.syntax.lines(finished(out, widen=True)))
    (source := tmp_path / "forms.s").write_text(f".syntax unified\n.thumb\n{text}\n")
    flags = ("-mcpu=cortex-m4", "-c", source, "-o", tmp_path / "forms.o")
    if assembler == "gnu":
        run_tool("arm-none-eabi-gcc", *flags)
    else:
        assert run_zig("clang", "--target=thumbv7em-none-eabi", *flags) == ""
    dump = run_tool("arm-none-eabi-objdump", "-d", tmp_path / "forms.o")
    assert re.findall(r":\t\w{4}  .*", dump) == []
    assert len(re.findall(r":\t\w{4} \w{4}", dump)) == len(out.out)


def heads(out):
    return [each.mnemonic for each in finished(out, widen=False)]


@pytest.mark.parametrize(
    ("first", "is_passed"),
    [
        (Usage("eor", ("r4",), ("r4", "r5")), True),
        (Usage("eor", ("r4",), ("r3", "r5")), False),
        (Usage("eor", ("r1",), ("r4", "r5")), False),
        (Usage("adc", ("r4",), ("r4", "r5")), False),
        (Usage("bl"), False),
    ],
)
def test_an_address_is_computed_earlier_only_where_that_is_safe(first, is_passed):
    out = new_writer()
    out.emit(first.name, first)
    out.compute("adds", "r3", "r1", "r2")
    out.transfer("ldr", ("r2",), "r2", Memory("r3"))
    assert heads(out).index("adds") == (0 if is_passed else 1)


def test_nothing_moves_across_a_label():
    out = new_writer()
    out.compute("eor", "r4", "r4", "r5")
    out.label = "1"
    out.compute("mov", "r3", "r1")
    out.transfer("ldr", ("r2",), "r2", Memory("r3"))
    assert heads(out) == ["eor", "mov", "ldr"]


@pytest.mark.parametrize(("pointer", "order"), [("r1", ["add", "str"]), ("sp", ["str", "add"])])
def test_a_frame_closes_only_after_every_store_that_may_reach_it(pointer, order):
    out = new_writer()
    out.compute("mov", "r12", pointer)
    out.compute("mov", "r2", "r12")
    out.transfer("str", ("r2",), "r2", Memory("r12"))
    out.offset("sp", "sp", 8)
    out.transfer("pop", ("r4", "pc"), Registers(("r4", "pc")))
    assert [head for head in heads(out) if head in order] == order
