"""By default, nothing that depends on an operand is left behind, and only exports pay for that."""

import json
import re
from itertools import islice
from statistics import geometric_mean

import pytest
from support import assert_sound, build, edit_manifest, edit_source, fieldsmith, run_tool
from support import first_is_quick as quick

import emulate
from emulate.run.assemble import build_image
from emulate.run.runner import ENTRY_SP, Call, Runner
from emulate.run.testing import calls, count_kernel
from generator import compile_formula
from generator.spec import bundled_specs

P = "2^127-1"
KERNELS = "mul,add,cswap,inv,sqrt,fp2_mul,fp2_inv,sum_of_products"
DEPTH = 0x4000


def left_behind(path):
    """The exported kernels after which the stack or a register depends on the operands."""
    manifest = emulate.load_manifest(path)
    image, found = build_image(manifest), []
    for name, kernel in manifest.kernels.items():
        states, separate = [], kernel.contract.separate
        for call in islice((x for x in calls(kernel) if x.buffers == separate), 4, 12, 3):
            runner = Runner(*manifest.for_kernel(kernel, image))
            count = {"n": 2} if kernel.contract.operation.counts else {}
            runner.call(kernel, Call(call.values | count, separate))
            result = runner.convention.result if kernel.contract.operation.flag else ""
            registers = [runner.cpu.reg_read(x) for key, x in runner.ids.items() if key != result]
            states.append((bytes(runner.cpu.mem_read(ENTRY_SP - DEPTH, DEPTH + 16)), registers))
        found += [name] if not kernel.helper and states != states[:1] * len(states) else []
    return found


@pytest.mark.parametrize(
    "target", quick(["cortex-m4f", "x86-64", "aarch64", "riscv32", "cortex-m4", "armv7-neon"])
)
def test_a_run_leaves_the_same_stack_and_registers_for_any_operands(tmp_path, target):
    assert left_behind(build(tmp_path, P, target, ops=KERNELS)) == []
    assert {"mul", "inv", "sqrt"} <= {
        *left_behind(build(tmp_path, P, target, ops=KERNELS, wipe=False))
    }


@pytest.mark.parametrize(
    ("target", "options"),
    # The emulator has no IFMA, so only the proof below speaks for the lanes of x86-64.
    quick(
        [("cortex-m4f", {"repeat": True}), ("armv7-a", {"simd": True}), ("x86-64", {"simd": False})]
    ),
)
def test_a_formula_leaves_nothing(tmp_path, target, options):
    path = compile_formula("xdbl", P, target, effort=0, **options).write(tmp_path)
    assert left_behind(path) == []


@pytest.mark.parametrize("options", [{}, {"optimize": "size"}])
def test_only_an_exported_function_wipes_and_it_calls_none_that_does(tmp_path, options):
    source = build(tmp_path, P, ops=KERNELS, **options).with_suffix(".S").read_text()
    functions = re.findall(r"(?ms)^    function (f_\w+), (\w+)\n(.*?)end_function", source)
    exported = {name for name, linkage, _ in functions if linkage == "global"}
    assert {name for name, _, body in functions if "/* wipe */" in body} == exported
    assert not exported & {*re.findall(r"bl +(\w+)", source)}


@pytest.mark.parametrize(
    ("leaves", "objection"),
    [
        ({"stack_bytes": 4}, "more than its `leaves` says"),
        ({"registers": "r0 r1"}, "which its `leaves` does not name"),
        ({"stack_bytes": 4000}, "leaves a secret in the stack"),
        ({"registers": "r0 r1 r2 r3 r12 lr s7"}, "leaves a secret in s7"),
    ],
)
def test_what_a_helper_leaves_is_proved_of_it_and_asked_of_its_caller(tmp_path, leaves, objection):
    path = build(tmp_path, "2^89-1", ops="to_mont")
    edit_manifest(path, lambda document: document["helpers"]["mul"]["leaves"].update(leaves))
    assert objection in emulate.check(path, test=False).failures[0]


def test_a_helper_may_not_move_what_its_caller_left_in_a_register(tmp_path):
    path = build(tmp_path, "2^89-1", ops="to_mont")
    edit_source(path, r"(function f_mul, local\n)", r"\1    vmov.f32 s9, s8\n")
    assert "may leave a secret in s9" in emulate.check(path, test=False).failures[0]


@pytest.mark.parametrize(
    ("target", "dropped"),
    quick(
        [
            ("x86-64", r"vpxorq +zmm3, zmm3, zmm3(?=\n +vpxorq)"),
            ("x86-64", r"call +\.Lf_xdbl_\w*wiper"),
            ("aarch64", r"movi +v17\.2d, #0(?=\n +movi +v18)"),
        ]
    ),
)
def test_a_routine_must_clear_what_its_callees_left(tmp_path, target, dropped):
    options = {"cpu": "neoverse-n1"} if target == "aarch64" else {}
    output = compile_formula("xdbl", "p248_5", target, effort=0, simd=True, prefix="f", **options)
    edit_source(path := output.write(tmp_path), dropped, "", count=0)
    assert "leaves a secret in" in emulate.check(path, test=False).failures[0]


@pytest.mark.long
def test_the_windows_entry_clears_a_condition_on_the_stack(tmp_path):
    lines = "field fp\nin a, b\nbit c, d, e\nout a\n"
    lines += "".join(f"a = select({bit}, a, b) * b\n" for bit in "cde")
    (source := tmp_path / "pick.formula").write_text(lines)
    path = compile_formula(source, "2^61-1", "x86-64", effort=0).write(tmp_path)
    assert_sound(path, every_build=True)
    edit_source(path, r"(function \w+_pick, global), 1", r"\1")
    assert "as built for Windows" in emulate.prove(path).failures[0]


@pytest.mark.long
@pytest.mark.parametrize("target", quick(["cortex-m4", "aarch64", "riscv64", "x86-64"]))
def test_a_large_frame_is_wiped_in_a_loop(tmp_path, target):
    names = ", ".join(f"x{index}" for index in range(18))
    sums = "".join(f"s{index} = x{index} + x{index}\n" for index in range(18))
    total = " + ".join(f"s{index}" for index in range(18))
    (source := tmp_path / "wide.formula").write_text(
        f"field fp2\nin {names}\nout r\n{sums}r = {total}"
    )
    path = compile_formula(source, "p751", target, effort=0, simd=False).write(tmp_path)
    assert "\n9:" in path.with_suffix(".S").read_text()
    assert left_behind(path) == []
    assert_sound(path)


def _cycles(path, name):
    manifest = emulate.load_manifest(path)
    counts = count_kernel(manifest, build_image(manifest), manifest.kernels[name])
    return counts.modelled_cycles["fitted"]


@pytest.mark.long
@pytest.mark.parametrize(("name", "most"), [("mul", 1.08), ("inv", 1.01), ("xdbladd", 1.01)])
def test_what_wiping_costs_on_a_cortex_m4(tmp_path, name, most):
    def cycles(prime, wipe):
        if name != "xdbladd":
            return _cycles(build(tmp_path, prime, ops=name, wipe=wipe), name)
        output = compile_formula(name, prime, "cortex-m4f", effort=0, wipe=wipe)
        return _cycles(output.write(tmp_path), name)

    assert 1 < geometric_mean(cycles(x, True) / cycles(x, False) for x in bundled_specs()) <= most


LOOKING = r"""#include <stdio.h>
#include <stdlib.h>
#include "f.h"
#define DEPTH 4096
#define APART static __attribute__((noinline)) void
static f_word a[2 * f_WORDS], b[2 * f_WORDS], r[2 * f_WORDS];
static size_t seen[2][DEPTH];
static volatile int lap;
APART paint(void) { volatile size_t x[DEPTH + 64]; for (int i = 0; i < DEPTH + 64; i++) x[i] = 7; }
APART look(size_t *to) {
    volatile size_t x[DEPTH], *at = x;
    __asm__("" : "+r"(at));
    for (int i = 0; i < DEPTH; i++) to[i] = at[i];
}
APART run(void) {
    volatile char gap[64] = {0};
    f_mul(r, a, b); f_add(r, a, b); f_inv(r, a); f_fp2_mul(r, a, b);
    gap[1] = gap[0];
}
int main(void) {
    int differences = 0;
    for (lap = 0; lap < 2; lap++) {
        for (int i = 0; i < 2 * f_WORDS; i++) if ((i + 1) % f_WORDS) a[i] = rand(), b[i] = -rand();
        paint(); run(); look(seen[lap]);
    }
    for (int i = 0; i < DEPTH; i++) differences += seen[0][i] != seen[1][i];
    printf("%d", differences);
}"""


@pytest.mark.parametrize(
    ("target", "compiler", "emulator"),
    quick(
        [
            ("c64", "gcc -O2", ""),
            ("c64", "gcc -O0", ""),
            ("c64", "gcc -Os -DFIELDSMITH_PLAIN_C", ""),
            ("c32", "gcc -O3 -flto", ""),
            ("c64", "clang-19 -O2", ""),
            ("c64", "clang-19 -O0", ""),
            ("c64", "aarch64-linux-gnu-gcc -O2", "qemu-aarch64"),
            ("c32", "arm-linux-gnueabihf-gcc -O2", "qemu-arm"),
            ("c64", "riscv64-linux-gnu-gcc -O2", "qemu-riscv64"),
            ("c64", "s390x-linux-gnu-gcc -O2", "qemu-s390x"),
        ]
    ),
)
def test_the_c_leaves_nothing_on_the_stack(tmp_path, target, compiler, emulator):
    def differences(wipe):
        build(tmp_path, "bn254", target, ops="mul,add,inv,fp2_mul", wipe=wipe)
        (tmp_path / "main.c").write_text(LOOKING)
        run_tool(*compiler.split(), "-w", "-static", "main.c", "f.c", cwd=tmp_path)
        return int(run_tool(*emulator.split(), tmp_path / "a.out"))

    assert differences(wipe=True) == 0
    assert differences(wipe=False) > 4


@pytest.mark.parametrize(("flags", "wipes"), [((), True), (("--no-wipe",), False)])
def test_a_package_wipes_unless_told_not_to(tmp_path, flags, wipes):
    options = "--ops", "add", "--target", "aarch64", "--effort", 0, "--no-verify", *flags
    assert not fieldsmith("package", "2^61-1", "--lang", "c", "-o", tmp_path, *options).returncode
    manifest = json.loads((tmp_path / "src/aarch64/p61.json").read_text())
    assert (manifest["wipe"], "--no-wipe" in manifest["command"]) == (wipes, not wipes)
    assert ("FIELDSMITH_WIPER" in (tmp_path / "src/c64/p61.c").read_text()) == wipes
