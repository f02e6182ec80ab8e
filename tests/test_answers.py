"""What `prove` tells the user when a kernel is not proved."""

import re
from pathlib import Path

import pytest
from support import assert_refused, edit_manifest, fieldsmith, hand_written

import emulate
from emulate.run.toolchain import run_zig

COPY = "ldr r1, [r1]; str r1, [r0]; bx lr"
UNKNOWN = {"cortex-m4f": "wfe", "aarch64": "wfe", "x86-64": "cpuid"}


def proof_of(manifest, **options):
    (row,) = emulate.prove(manifest, **options).kernels.values()
    return row.proof


def place_of(text, file):
    lines = Path(file).read_text().split("\n")
    return f"{file}:{next(n for n, line in enumerate(lines, 1) if line.strip() == text)}"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("target", "name"), UNKNOWN.items())
def test_an_unknown_instruction_is_named_with_its_line(here, target, name):
    body = f"nop;;{name};{'bx lr' if target == 'cortex-m4f' else 'ret'}"
    proof = proof_of(hand_written(here, body, "is_zero", target=target))
    assert re.search(rf"`{name}`.* at f\+0x\d \({place_of(name, 'hand.S')}\): {name}", proof.detail)


@pytest.mark.parametrize("include", ['#include "inner.h"', '.include "inner.h"'])
def test_a_line_is_followed_through_a_macro_in_another_file(here, include):
    (here / "inner.h").write_text("/* Two\nlines. */\n.macro spoil\nnop\nldr r3, [r1, #8]\n.endm\n")
    proof = proof_of(hand_written(here, f"{include};nop;spoil;{COPY}", "copy"))
    assert proof.verdict == "refuted"
    assert f"(inner.h:5, in a macro used at {place_of('spoil', 'hand.S')}): ldr" in proof.detail


def test_a_line_is_given_in_the_build_for_another_system(here):
    body = "ldr x1, [x1];str x1, [x0];#ifdef __APPLE__;wfe;#endif;ret"
    manifest = hand_written(here, body, "copy", target="aarch64")
    source = here / "hand.S"
    source.write_text(source.read_text().replace(".type f, %function", ""))
    detail = proof_of(manifest).detail
    assert detail.startswith("as built for Apple")
    assert f"({place_of('wfe', 'hand.S')})" in detail


@pytest.mark.parametrize("flags", [(), ("-g",)])
def test_an_object_file_gives_a_line_only_if_it_has_a_table(here, flags):
    manifest = hand_written(here, f"ldr r3, [r1, #8];{COPY}", "copy")
    run_zig("clang", "--target=thumbv7em-none-eabi", *flags, "-c", "hand.S", "-o", "hand.o")
    edit_manifest(manifest, lambda document: document.update(source="hand.o"))
    line = f" ({place_of('ldr r3, [r1, #8]', 'hand.S')})" if flags else ""
    assert f"at f+0x0{line}: ldr" in proof_of(manifest).detail


def test_a_proof_that_passes_builds_no_line_table(tmp_path, monkeypatch):
    built = []
    monkeypatch.setattr("emulate.checks.source_lines.SourceLines._read_table", built.append)
    assert (proof_of(hand_written(tmp_path, COPY, "copy")).verdict, built) == ("proved", [])


def test_a_routine_that_never_returns_is_not_proved(tmp_path):
    report = emulate.prove(hand_written(tmp_path, "1: b 1b", "copy"))
    proof, test = report.failures
    assert proof.startswith("f not proved: it did not return")
    assert test.startswith("f failed: it did not return")


def test_a_proof_past_its_time_limit_is_not_proved(tmp_path):
    done = fieldsmith("prove", hand_written(tmp_path, COPY, "copy"), "--time-limit", "1e-12")
    assert done.returncode == 1
    assert "f not proved: the proof ran past its time limit of 1e-12 s" in done.stderr


def test_a_time_limit_must_be_positive(tmp_path):
    manifest = hand_written(tmp_path, COPY, "copy")
    assert_refused(fieldsmith("prove", manifest, "--time-limit", "0"), "--time-limit")
    with pytest.raises(emulate.BadInput, match="above 0 seconds"):
        emulate.prove(manifest, time_limit=float("nan"))


def test_an_internal_error_is_one_line_except_in_these_tests(tmp_path, monkeypatch):
    def crash(*_):
        raise RecursionError("too\ndeep")

    manifest = hand_written(tmp_path, COPY, "copy")
    monkeypatch.setattr("emulate.proof._prove", crash)
    with pytest.raises(RecursionError):
        emulate.prove(manifest)
    monkeypatch.delenv("FIELDSMITH_TRACEBACK")
    (failure,) = emulate.prove(manifest).failures
    assert failure.startswith(
        "f not proved: the prover met an internal error (RecursionError: too d"
    )
    assert "\n" not in failure


def test_code_that_the_emulator_gets_wrong_is_not_refuted(tmp_path):
    body = "vmovq xmm0, [rsi]; vpsllvq xmm1, xmm0, xmm0; vmovq [rdi], xmm1; ret"
    assert proof_of(hand_written(tmp_path, body, "copy", target="x86-64")).verdict == "not proved"
