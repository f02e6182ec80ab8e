"""The header sets Arm's DIT bit, and the manual accounts for every instruction in the kernels."""

import re

import pytest
from emitted import sources
from support import ROOT, build, fieldsmith, run_tool

import generator
from emulate.model.machines import MACHINES
from generator.compiler.kernels import compiler_for
from generator.targets.registry import has_simd

PROGRAM = r"""
#include <stdio.h>
#include "f.h"

static void show(void) {
    uint64_t dit = 0;
    if (f_dit_supported()) __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
    printf("%d", dit != 0);
}

int main(void) {
    show();
    int outer = f_dit_set(), inner = f_dit_set();
    show();
    f_dit_restore(inner);
    show();
    f_dit_restore(outer);
    show();
}
"""
# The linker sends the call of the kernel to `spy`, which shows the bit as the kernel would find it.
SPYING = r"""
#include <stdio.h>
#include HEADER

static void show(void) {
    uint64_t dit = 0;
    if (OWN(dit_supported)()) __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
    printf("%d", dit != 0);
}

uint32_t spy(void) { return show(), 7; }

int main(void) {
    show();
    printf("%u", f_is_nil(OWN(one)));
    show();
    OWN(dit_set)();
    f_is_nil(OWN(one));
    show();
}
"""
# By target, the table's rows for its scalar and its vector instructions.
ROWS = {
    "aarch64": ("AArch64", "AArch64 NEON"),
    "aarch64-sve": ("AArch64", "SVE"),
    "x86-64": ("x86-64", "IFMA"),
    "x86-64-ifma": ("x86-64", "IFMA"),
    **dict.fromkeys(("riscv32", "riscv64"), ("RISC-V", None)),
    **dict.fromkeys(
        ("cortex-m4f", "cortex-m4", "armv7-a", "armv7-neon"), ("Thumb-2", "32-bit FPU and NEON")
    ),
}
VECTOR = re.compile(r"\b(zmm|[zpkvqd])\d+\b|^v")


def test_dit_is_set_and_restored_where_the_cpu_has_it(tmp_path):
    build(tmp_path, "2^61-1", "aarch64", ops="add")
    (tmp_path / "m.c").write_text(PROGRAM)
    flags = ("-O2", "-Wall", "-Wextra", "-static")
    run_tool("aarch64-linux-gnu-gcc", *flags, "m.c", "-o", "m", cwd=tmp_path)
    assert run_tool("qemu-aarch64", "-cpu", "max", tmp_path / "m") == "0110"
    assert run_tool("qemu-aarch64", "-cpu", "cortex-a72", tmp_path / "m") == "0000"


@pytest.mark.parametrize(
    ("command", "flag", "shown"),
    [
        ("formula", "-O2", "017011"),
        ("formula", "-DFIELDSMITH_NO_DIT", "007011"),
        ("package", "-O0", "017011"),
        pytest.param("package", "-DFIELDSMITH_NO_LAYOUT_CHECK", "017011", marks=pytest.mark.long),
    ],
)
def test_a_programs_function_sets_dit_for_its_own_call(tmp_path, command, flag, shown):
    text = "prime = 2^61 - 1\ndef is_nil(a: Fp) -> Bit:\n    return is_zero(a)\n"
    (tmp_path / "own").write_text(text)
    words = ["own"] if command == "formula" else ["--lang", "c", "--ops", "add", "--formula", "own"]
    options = "--prefix", "f", "-t", "aarch64", "--effort", 0, "--no-verify", "-o", "."
    assert fieldsmith(command, *words, *options, cwd=tmp_path).returncode == 0
    own, assembly = ("f_own", "f_own.S") if command == "formula" else ("f", "src/assembly.S")
    run_tool("aarch64-linux-gnu-gcc", "-c", assembly, "-o", "kernels.o", cwd=tmp_path)
    symbols = run_tool("nm", "-gj", "kernels.o", cwd=tmp_path).split()
    spied = [x for x in symbols if x.startswith("f_is_nil")]
    (tmp_path / "m.c").write_text(SPYING)
    flags = [flag, "-static", "-Wall", f'-DHEADER="{own}.h"', f"-DOWN(name)={own}_##name"]
    flags += [f"-Wl,--wrap={x},--defsym=__wrap_{x}=spy" for x in spied]
    flags += ["src/portable.c"] if command == "package" else []
    run_tool("aarch64-linux-gnu-gcc", *flags, "m.c", "kernels.o", cwd=tmp_path)
    assert run_tool("qemu-aarch64", "-cpu", "max", tmp_path / "a.out") == shown
    assert run_tool("qemu-aarch64", "-cpu", "cortex-a72", tmp_path / "a.out") == "007000"


@pytest.mark.parametrize(
    ("triple", "query"), [("arm64-apple-macos", "_sysctlbyname"), ("aarch64-linux", "getauxval")]
)
def test_clang_compiles_the_dit_functions_as_cpp(tmp_path, triple, query):
    build(tmp_path, "2^61-1", "aarch64-sve", ops="add")
    (tmp_path / "m.cc").write_text('#include "f.h"\nvoid g() { f_dit_restore(f_dit_set()); }\n')
    flags = (f"--target={triple}", "-ffreestanding", "-Wall", "-Wextra", "-c")
    run_tool("clang-19", *flags, "m.cc", cwd=tmp_path)
    assert f"U {query}\n" in run_tool("llvm-nm-19", tmp_path / "m.o")


def listed(row):
    cells = re.search(rf"^\| {row} \|(.*)", (ROOT / "docs/builds.md").read_text(), re.MULTILINE)
    return set(re.findall(r"`(\w+)`", cells[1])) if cells else set()


def unaccounted(assembly, target):
    scalar, vector = map(listed, ROWS[target])
    macros = set(re.findall(r"\.macro (\w+)", assembly))
    kernel = r"^    function (?!\w+_cpu_supported|\w+_unit_choose).*?\n(.*?)^    end_function"
    bodies = "".join(re.findall(kernel, assembly, re.MULTILINE | re.DOTALL))
    lines = re.findall(r"^ +([a-z]\w*)(.*)", bodies, re.MULTILINE)
    assert lines
    return {
        name
        for name, operands in lines
        if name not in macros
        and name not in (vector if VECTOR.search(name + operands.partition("/*")[0]) else scalar)
    }


def test_every_target_in_assembly_has_its_rows():
    assert set(ROWS) == {name for name, machine in MACHINES.items() if not machine.is_portable}


@pytest.mark.parametrize(
    ("target", "simd"),
    [
        *((name, False) for name in ROWS if name.startswith(("aarch64", "x86"))),
        *(
            pytest.param(name, False, marks=pytest.mark.long)
            for name in ROWS
            if not name.startswith(("aarch64", "x86"))
        ),
        *(pytest.param(name, True, marks=pytest.mark.long) for name in ROWS if has_simd(name)),
    ],
)
def test_the_manual_accounts_for_every_instruction(target, simd):
    for assembly in sources(target, simd):
        assert unaccounted(assembly, target) == set()


@pytest.mark.parametrize("target", ["aarch64-sve", "x86-64-ifma"])
def test_the_manual_accounts_for_every_vector_form(target):
    """A form may be one that no sample happens to use."""
    spec = generator.load_spec("2^61-1")
    forms = compiler_for(spec.p, spec.options(target)).target.forms
    assert {form.mnemonic for form in forms.values()} <= listed(ROWS[target][1])


def test_an_instruction_that_the_manual_omits_is_noticed():
    assembly = generator.generate("2^61-1", "aarch64-sve", effort=0, prefix="f", ops="add").assembly
    planted = assembly.replace(
        "    ret\n", "    udiv x1, x1, x2\n    orr z1.d, z1.d, z2.d\n    ret\n"
    )
    assert unaccounted(planted, "aarch64-sve") == {"udiv", "orr"}
