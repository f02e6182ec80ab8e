"""A build whose flags assume the CPU's features holds no CPUID, and is checked like any other."""

import pytest
from support import edit_source, needs_host, run_tool

import emulate
from generator import compile_formula, generate

ADX = ("-madx", "-mbmi2")
IFMA = (*ADX, "-mavx512ifma")
# With X = Z = 0, the results are 0. A CPU without IFMA would stop at the first of its instructions.
CALLER = """#include "f_xdbl.h"
int main(void) {
    f_xdbl_word in[f_xdbl_INPUT_WORDS] = {0}, out[f_xdbl_OUTPUT_WORDS] = {1};
    if (!f_xdbl_cpu_supported()) return 2;
    f_xdbl(out, in);
    return out[0] != 0;
}
"""


@pytest.fixture(scope="module")
def in_lanes():
    return compile_formula("xdbl", "2^127-1", "x86-64", simd=True, effort=0, prefix="f")


def asks(source, *flags):
    made = source.with_suffix(".o")
    run_tool("clang-19", "--target=x86_64-linux-gnu", *flags, "-c", source, "-o", made)
    return "cpuid" in run_tool("llvm-objdump-19", "-d", made)


@pytest.mark.parametrize(
    ("target", "too_few", "enough"), [("x86-64", ADX[:1], ADX), ("x86-64-ifma", ADX, IFMA)]
)
def test_a_field(tmp_path, target, too_few, enough):
    generate("2^61-1", target, ops="add", effort=0, prefix="f").write(tmp_path)
    assert asks(tmp_path / "f.S", *too_few)
    assert not asks(tmp_path / "f.S", *enough)


def test_lanes_are_asked_for_until_the_build_decides(tmp_path, in_lanes):
    source = in_lanes.write(tmp_path).with_suffix(".S")
    assert asks(source, *ADX)
    assert not asks(source, *IFMA)
    assert not asks(source, *ADX, "-DFIELDSMITH_NO_LANES")


@pytest.mark.parametrize("symbol", [".Lassume_ifma", ".Lno_lanes"])
def test_symbols_decide_where_there_is_no_preprocessor(tmp_path, in_lanes, symbol):
    settings = f".set .Lassume_adx, 1\n.set {symbol}, 1\n"
    (source := tmp_path / "bare.s").write_text(settings + in_lanes.assembly)
    assert not asks(source)


@pytest.mark.parametrize(
    ("flags", "runner"),
    [
        pytest.param(IFMA, (), marks=needs_host("x86-64-ifma")),
        pytest.param(
            (*IFMA, "-DFIELDSMITH_NO_LANES"),
            ("qemu-x86_64", "-cpu", "max"),
            marks=needs_host("x86-64"),
        ),
    ],
)
def test_such_a_build_runs(tmp_path, in_lanes, flags, runner):
    in_lanes.write(tmp_path)
    (tmp_path / "m.c").write_text(CALLER)
    run_tool("gcc", *flags, "-c", "f_xdbl.S", cwd=tmp_path)
    run_tool("gcc", "m.c", "f_xdbl.o", cwd=tmp_path)
    run_tool(*runner, tmp_path / "a.out")


@pytest.mark.long
@pytest.mark.parametrize(
    ("old", "new", "objection"),
    [(2, 3, "-mavx512ifma, on its first call"), (1, 2, "NO_LANES, on its first call")],
)
def test_a_wrong_choice_in_such_a_build_is_not_proved(tmp_path, in_lanes, old, new, objection):
    path = in_lanes.write(tmp_path)
    edit_source(path, rf"(mov +dword ptr \[rip \+ \w+\]), {old}", rf"\1, {new}")
    assert objection in emulate.prove(path).kernels["xdbl"].proof.detail
