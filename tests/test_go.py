"""Go's assembly is checked from a linked program, and other foreign files get advice."""

import json
import os
import shutil
import subprocess

import pytest
from support import assert_refused, assert_sound, fieldsmith
from test_call_rules import objections

import emulate

P = 2**61 - 1
MAIN = """package main

var quick bool

func add(r, a, b *uint64)
func wrong(r, a, b *uint64)
func nosy(r, a, b *uint64)
func chosen(r, a, b *uint64)
func isZero(a *uint64) uint32
func inRegister(a *uint64) uint32

func main() {
    var x uint64
    quick = isZero(&x) == inRegister(&x)
    add(&x, &x, &x); wrong(&x, &x, &x); nosy(&x, &x, &x); chosen(&x, &x, &x)
}
"""
CONSTANT = f"""#include "textflag.h"
DATA prime<>+0(SB)/8, $0
DATA prime<>+8(SB)/8, ${P}
GLOBL prime<>(SB), RODATA, $16
"""
AMD64 = """
TEXT fold<>(SB), NOSPLIT, $0
    MOVQ AX, BX; SUBQ prime<>+8(SB), BX; CMOVQCC BX, AX; RET
#define ADD MOVQ a+8(FP), SI; MOVQ b+16(FP), R14; MOVQ (SI), AX; ADDQ (R14), AX
#define END CALL fold<>(SB); MOVQ r+0(FP), DI; MOVQ AX, (DI); RET
#define MASK MOVQ a+0(FP), SI; CMPQ (SI), $1; SBBL AX, AX
TEXT ·add(SB), $256-24
    ADD; END
TEXT ·wrong(SB), $8-24
    ADD; BTRQ $3, AX; END
TEXT ·nosy(SB), $8-24
    ADD; MOVQ AX, beyond+24(FP); END
TEXT ·chosen(SB), $8192-24
    ADD; CMPB ·quick(SB), $1; JEQ fine; INCQ AX
fine: END
TEXT ·isZero(SB), $0-12
    MASK; MOVL AX, ret+8(FP); RET
TEXT ·inRegister(SB), $0-12
    MASK; RET
"""
ARM64 = """
TEXT fold<>(SB), NOSPLIT, $0
    MOVD prime<>+8(SB), R19; SUBS R19, R0, R1; CSEL HS, R1, R0, R0; RET
#define SUM MOVD a+8(FP), R0; MOVD b+16(FP), R1; MOVD (R0), R0; MOVD (R1), R1; ADD R1, R0
#define END CALL fold<>(SB); MOVD r+0(FP), R1; MOVD R0, (R1); RET
#define MASK MOVD a+0(FP), R0; MOVD (R0), R0; CMP $0, R0; CSETMW EQ, R0
TEXT ·add(SB), $256-24
    SUM; END
TEXT ·wrong(SB), $8-24
    SUM; BIC $8, R0; END
TEXT ·nosy(SB), $8-24
    SUM; MOVD R0, link+-8(FP); END
TEXT ·chosen(SB), $8192-24
    SUM; MOVBU ·quick(SB), R2; CBNZ R2, fine; ADD $1, R0
fine: END
TEXT ·isZero(SB), $0-12
    MASK; MOVW R0, ret+8(FP); RET
TEXT ·inRegister(SB), $0-12
    MASK; RET
"""


@pytest.fixture(
    scope="module",
    params=[("amd64", "x86-64", AMD64), ("arm64", "aarch64", ARM64)],
    ids=lambda x: x[0],
)
def program(request, tmp_path_factory):
    if not shutil.which("go"):
        pytest.skip("go is not installed")
    architecture, target, assembly = request.param
    folder = tmp_path_factory.mktemp(architecture)
    (folder / "go.mod").write_text("module example\n")
    (folder / "main.go").write_text(MAIN)
    (folder / "field.s").write_text(CONSTANT + assembly, encoding="utf-8")
    settings = {"GOOS": "linux", "GOARCH": architecture, "CGO_ENABLED": "0"}
    command = ["go", "build", "-buildvcs=false", "-o", "built"]
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=True)
    return folder / "built", target


def manifest_for(program, function, operation="add", **keys):
    source, target = program
    kernel = {"symbol": f"main.{function}.abi0"}
    document = {"format": 1, "source": source.name, "target": target, "prime": hex(P)}
    (path := source.with_name("go.json")).write_text(
        json.dumps(document | {"kernels": {operation: kernel}} | keys)
    )
    return path


@pytest.mark.long
def test_right_functions_are_proved(program):
    assert "main.wrong.abi0" in assert_sound(manifest_for(program, "add")).left_out
    assert_sound(manifest_for(program, "isZero", "is_zero"))
    assert_sound(manifest_for(program, "chosen", data={"main.quick": "0x1"}))


@pytest.mark.long
@pytest.mark.parametrize(
    ("function", "operation", "keys", "objection"),
    [
        ("wrong", "add", {}, "right value"),
        ("nosy", "add", {}, "its caller's frame"),
        ("inRegister", "is_zero", {}, "uninitialised"),
        ("chosen", "add", {"data": {"main.quick": "0x0"}}, "cannot show"),
    ],
)
def test_wrong_functions_fail_both_checks(program, function, operation, keys, objection):
    path = manifest_for(program, function, operation, **keys)
    assert objection in objections(path)
    assert not emulate.verify(path).passed


@pytest.mark.long
def test_what_the_program_lacks_is_named(program):
    assert_refused(fieldsmith("prove", manifest_for(program, "chosen")), "symbol 'main.quick'")
    other = manifest_for(program, "add", target="cortex-m4")
    assert_refused(fieldsmith("prove", other), f"for the target {program[1]}")


@pytest.mark.long
def test_adopt_picks_functions_of_a_go_program(program):
    source, target = program
    adoption = emulate.adopt(source, P, target, symbols=["main.add*"])
    assert adoption.manifest.kernels["add"].symbol == "main.add.abi0"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("fe.s", (CONSTANT + AMD64).encode(), "fe.s is Go assembly; run `GOOS=linux go test -c"),
        ("fe.a", b"!<arch>\n__.PKGDEF       0", "fe.a is a Go archive"),
        ("fe.a", b"!<arch>\n/               0", "run `ar x fe.a`"),
        ("fe.asm", b"SECTION .text\n\tGLOBAL f\nf: ret\n", "run `nasm -f elf64 fe.asm -o fe.o`"),
    ],
    ids=["go", "go-archive", "archive", "nasm"],
)
def test_a_file_that_cannot_be_assembled_gets_advice(tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    done = fieldsmith("adopt", tmp_path / name, "--prime", "2^61-1", "--target", "x86-64")
    assert_refused(done, advice)
