"""The C targets: proved as the bundled Clang compiles them, and right under other compilers."""

import json

import pytest
from support import assert_refused, assert_sound, build, fieldsmith, run_tool

import emulate

SOME = "mul,sqr,add,sub,half,is_equal,cswap,fp2_mul,from_bytes,to_bytes,inv"
STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror")


@pytest.mark.parametrize("target", ["c32", "c64"])
def test_some_operations(tmp_path, target):
    assert_sound(build(tmp_path, "2^89-1", target, ops=SOME))


@pytest.mark.long
@pytest.mark.parametrize(("target", "prime"), [("c32", "2^130-5"), ("c64", "2^128-159")])
def test_every_operation(tmp_path, target, prime):
    assert len(assert_sound(build(tmp_path, prime, target)).kernels) >= 28


def test_a_callee_that_ignores_an_argument_is_still_given_it(tmp_path):
    assert_sound(build(tmp_path, 3, "c32", ops="sqrt_ratio"))


@pytest.mark.parametrize(("target", "assembly"), [("c32", "cortex-m4"), ("c64", "aarch64")])
def test_the_symbols_and_layout_are_those_of_the_assembly(tmp_path, target, assembly):
    def interface(name):
        manifest = emulate.load_manifest(build(tmp_path / name, "2^127-1", name))
        public = (kernel for kernel in manifest.kernels.values() if not kernel.helper)
        return manifest.layout, manifest.constants, {x.symbol: x.contract for x in public}

    assert interface(target) == interface(assembly)


@pytest.mark.parametrize(
    ("target", "compiler", "flags"),
    [
        ("c32", "gcc", "-O2"),
        ("c64", "gcc", "-O2"),
        ("c64", "clang-19", "-O1 -DFIELDSMITH_PLAIN_C"),
        ("c32", "clang-19", "-O0 -fsanitize=undefined,address -fno-sanitize-recover=all"),
        ("c64", "clang-19", "-O0 -fsanitize=undefined,address -fno-sanitize-recover=all"),
    ],
)
def test_other_compilers_pass_the_self_test(tmp_path, target, compiler, flags):
    build(tmp_path, "2^127-1", target, ops=SOME, selftest=True)
    run_tool(compiler, *STRICT, *flags.split(), "-c", "f.c", cwd=tmp_path)
    run_tool(compiler, *flags.split(), "f.o", "f_selftest.c", "-o", "test", cwd=tmp_path)
    assert "mul" in run_tool(tmp_path / "test")


def test_it_compiles_with_the_intrinsics_of_msvc(tmp_path):
    build(tmp_path, "2^127-1", "c64", ops="mul")
    command = "clang-19", "--target=x86_64-pc-windows-msvc", "-U__SIZEOF_INT128__", "-ffreestanding"
    run_tool(*command, *STRICT, "-c", "f.c", cwd=tmp_path)
    assert "_umul128(x, y, &upper)" in run_tool(*command, "-E", "f.c", cwd=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(uint64_t)x + y + c", "(uint64_t)x + y", "refuted"),
        ("return x;", 'if (x == 5) __asm__ volatile("nop");\n    return x;', "branch"),
    ],
)
def test_a_fault_in_the_c_is_refuted(tmp_path, old, new, cause):
    manifest = build(tmp_path, "2^89-1", "c32", ops="add")
    source = tmp_path / json.loads(manifest.read_text())["source"]
    source.write_text(source.read_text().replace(old, new))
    assert cause in emulate.prove(manifest).failures[0]


@pytest.mark.parametrize("flag", ["--tune", "--lang=rust"])
def test_options_that_need_assembly_are_refused(tmp_path, flag):
    result = fieldsmith("generate", "p248_5", "-t", "c64", flag, cwd=tmp_path)
    assert_refused(result, "does not apply to c64")
