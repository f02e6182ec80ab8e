"""The self-test says what a CPU lacks, and starts a Cortex-M7's cycle counter."""

import pytest
from support import build, failure_of, run_tool
from test_extras import BOOT

LACKS = "this CPU lacks {}, which the {} kernels need\n"
BOARD = ("-nographic", "-semihosting", "-monitor", "none", "-serial", "none", "-kernel", "t")


def compile_selftest(folder, target, *compiler, **options):
    build(folder, "2^127-1", target, ops="add", selftest=True, **options)
    run_tool(*compiler, "-Wall", "-Wextra", "f_selftest.c", "f.S", "-o", "t", cwd=folder)


@pytest.mark.parametrize(
    ("target", "machine", "missing"),
    [
        ("x86-64", "x86_64", {"Nehalem": ["ADX", "BMI1", "BMI2"], "max,-adx": ["ADX"]}),
        ("x86-64-ifma", "x86_64", {"max": ["AVX-512 F", "AVX-512 BW", "AVX-512 IFMA"]}),
        ("aarch64-sve", "aarch64", {"cortex-a72": ["SVE"]}),
        ("armv7-neon", "arm", {"cortex-a15,neon=off": ["NEON"]}),
    ],
)
def test_a_missing_feature_is_named(tmp_path, target, machine, missing):
    compiler = "arm-linux-gnueabihf-gcc" if machine == "arm" else f"{machine}-linux-gnu-gcc"
    compile_selftest(tmp_path, target, compiler, "-static")
    for cpu, features in missing.items():
        printed = failure_of(f"qemu-{machine}", "-cpu", cpu, tmp_path / "t")
        assert printed == "".join(LACKS.format(feature, target) for feature in features)


def test_another_vector_length_is_named(tmp_path):
    compile_selftest(tmp_path, "aarch64-sve", "aarch64-linux-gnu-gcc", "-static", vector_bits=256)
    printed = failure_of("qemu-aarch64", "-cpu", "max,sve512=on", tmp_path / "t")
    assert printed == "this CPU's SVE vectors have 512 bits, and the kernels need 256\n"
    assert "3 of 3" in run_tool("qemu-aarch64", "-cpu", "max,sve256=on", tmp_path / "t")


def test_on_cortex_m_boards(tmp_path):
    (tmp_path / "boot.c").write_text(BOOT)
    # The C code is for a Cortex-M3, the one core of QEMU's boards that has no FPU.
    compiler = ("arm-none-eabi-gcc", "-mthumb", "-mcpu=cortex-m3", "-Wall", "-Wextra")
    start = ("--specs=rdimon.specs", "-Wl,--section-start=.vectors=0,--no-warn-rwx-segments")
    build(tmp_path, "2^127-1", "cortex-m4f", ops="add", selftest=True)
    run_tool("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-c", "f.S", cwd=tmp_path)
    run_tool(*compiler, *start, "boot.c", "f_selftest.c", "f.o", "-o", "t", cwd=tmp_path)
    printed = failure_of("qemu-system-arm", "-machine", "mps2-an385", *BOARD, cwd=tmp_path)
    assert printed == LACKS.format("an FPU", "cortex-m4f")

    # QEMU's Cortex-M7 has no DWT, but it logs the writes to it.
    logged = ("-machine", "mps2-an500", "-d", "unimp", "-D", "log")
    assert "3 of 3" in run_tool("qemu-system-arm", *logged, *BOARD, cwd=tmp_path)
    writes = [line for line in (tmp_path / "log").read_text().splitlines() if "Write" in line]
    assert [line.split()[-1] for line in writes if "PPB" in line] == ["0x1fb0", "0x1000"]
