"""Code runs only where the CPU has what it needs, and each check asks for just that."""

import re
import signal
import subprocess
from types import SimpleNamespace

import pytest
from emitted import sources
from support import assert_sound, build, failure_of, first_is_quick, run_tool

import generator
from emulate import BadInput
from emulate.isa.x86.features import WITH_IFMA
from emulate.model.machines import MACHINES
from emulate.run.native import host

# A CPU without CET takes ENDBR64 for a no-op, and XGETBV runs only once CPUID has allowed it.
BASELINE = "-march=generic64+ibt+xsave"
CALLER = r"""
#include <stdio.h>
#include "f.h"
int main(void) {
    f_word r[f_WORDS];
    f_OPERATION(r, f_one, f_one);
    puts("returned");
}
"""


def assemble_with(folder, assembly, features, run=run_tool):
    (folder / "f.S").write_text(assembly)
    options = "".join(f"+{WITH_IFMA[name].option}" for name in features)
    return run("x86_64-linux-gnu-gcc", f"-Wa,{BASELINE}{options}", "-c", "f.S", cwd=folder)


@pytest.mark.parametrize(
    ("target", "simd"),
    first_is_quick([("x86-64", False), ("x86-64", True), ("x86-64-ifma", False)]),
)
def test_every_instruction_has_its_feature_in_the_check(tmp_path, target, simd):
    """The assembler refuses a new instruction until `features.py` has what it needs."""
    for assembly in sources(target, simd):
        features = MACHINES["x86-64-ifma" if simd else target].features
        assemble_with(tmp_path, assembly, features)
        mask = int(re.findall(r"and +ebx, (0x\w{5,})", assembly)[-1], 16)
        assert mask == sum(WITH_IFMA[name].mask for name in features)


@pytest.mark.parametrize(
    ("feature", "mnemonic"),
    [
        ("adx", "adcx"),
        ("bmi1", "andn"),
        ("bmi2", "mulx"),
        ("avx512bw", "kaddq"),
        ("avx512ifma", "vpmadd52luq"),
    ],
)
def test_the_check_asks_for_nothing_in_vain(tmp_path, feature, mnemonic):
    target = "x86-64-ifma" if "avx" in feature else "x86-64"
    output = generator.generate("2^192-237", target, effort=0, ops="mul,add,is_square")
    others = [name for name in MACHINES[target].features if name != feature]
    assert f"`{mnemonic}' is not supported" in assemble_with(
        tmp_path, output.assembly, others, failure_of
    )


def test_each_bit_is_the_one_in_the_compilers_header(tmp_path):
    claims = (
        f'_Static_assert(bit_{x.option.upper()} == {x.mask}, "");' for x in WITH_IFMA.values()
    )
    (tmp_path / "m.c").write_text("#include <cpuid.h>\n" + "\n".join(claims))
    assert run_tool("x86_64-linux-gnu-gcc", "-c", "m.c", cwd=tmp_path) == ""


def test_a_native_run_needs_bmi1(monkeypatch):
    monkeypatch.setattr(host.sys, "platform", "linux")
    monkeypatch.setattr(host.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(host, "_cpu_facts", lambda: {"flags": "adx bmi2"})
    assert host.obstacle(MACHINES["x86-64"]) == "its CPU lacks bmi1"


def test_a_native_run_needs_the_vector_length(monkeypatch):
    monkeypatch.setattr(host, "obstacle", lambda machine: None)
    monkeypatch.setattr(host.ctypes, "CDLL", lambda name: SimpleNamespace(prctl=lambda *_: 32))
    host.require_runnable(MACHINES["aarch64-sve"], 256)
    with pytest.raises(BadInput, match="its vectors have 256 bits, and not 512"):
        host.require_runnable(MACHINES["aarch64-sve"], 512)


@pytest.mark.long
def test_neon_code_from_simd_is_checked_for_as_other_neon_code_is(tmp_path):
    options = {"ops": "fp2_mul", "simd": True, "selftest": True, "lang": "rust"}
    build(tmp_path, "p434", "armv7-a", **options)
    assert "vmlal" in (tmp_path / "f.S").read_text()
    assert "f needs NEON, which this CPU lacks" in (tmp_path / "f.rs").read_text()
    run_tool("arm-linux-gnueabihf-gcc", "-static", "f_selftest.c", "f.S", "-o", "t", cwd=tmp_path)
    printed = failure_of("qemu-arm", "-cpu", "cortex-a15,neon=off", tmp_path / "t")
    assert printed.startswith("this CPU lacks NEON")
    refusal = failure_of("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-c", "f.S", cwd=tmp_path)
    assert "needs NEON, which this core lacks" in refusal


def assert_runs_only_at(bits, folder, program):
    (folder / "m.c").write_text(program)
    sources = [path.name for path in folder.glob("*.S")]
    run_tool("aarch64-linux-gnu-gcc", "-static", "m.c", *sources, "-o", "m", cwd=folder)
    cpu = "max,sve-default-vector-length={}"
    assert run_tool("qemu-aarch64", "-cpu", cpu.format(bits // 8), folder / "m") == "returned\n"
    for other in {128, 256, 384, 512, 768, 2048} - {bits}:
        # The shell keeps QEMU from writing a core file.
        command = f"ulimit -c 0; exec qemu-aarch64 -cpu {cpu.format(other // 8)} ./m"
        done = subprocess.run(["sh", "-c", command], cwd=folder, capture_output=True, check=False)
        assert (done.returncode, done.stdout) == (-signal.SIGILL, b"")


@pytest.mark.parametrize(
    ("operation", "options"),
    first_is_quick(
        [
            ("mul", {"vector_bits": 512}),
            ("add", {"vector_bits": 256, "lanes": 2}),
            ("sqrt_ratio", {"vector_bits": 256}),
            ("mul", {"vector_bits": 256, "lang": "rust"}),
        ]
    ),
)
def test_sve_code_traps_at_another_vector_length(tmp_path, operation, options):
    assert_sound(build(tmp_path, "2^61-1", "aarch64-sve", ops=operation, **options))
    assert_runs_only_at(options["vector_bits"], tmp_path, CALLER.replace("OPERATION", operation))


def test_every_function_with_vectors_checks_their_length():
    for assembly in sources("aarch64-sve", False):
        bodies = re.findall(r"^    function .*?^    end_function", assembly, re.M | re.S)
        # A routine only clears vectors, once its callees have checked.
        works = (body.partition("/* wipe */")[0] for body in bodies)
        in_vectors = [x for x, y in zip(bodies, works, strict=True) if re.search(r"\bz\d+[.,]", y)]
        assert in_vectors
        assert all("cntb" in body and "udf" in body for body in in_vectors)
