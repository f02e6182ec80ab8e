"""The output drops into other people's builds. GNU tools and qemu give a second opinion."""

import re

import pytest
from support import TARGETS, build, run_tool

from emulate.model.machines import MACHINES
from emulate.run.assemble import run_zig

LINUX, BARE = "arm-linux-gnueabihf-", "arm-none-eabi-"
PROGRAM = r"""
#include <stdio.h>
#include "f.h"
#include "g.h"
#include "h.h"

#define INVERT_SEVEN(P) do { \
    uint8_t bytes[P##_BYTES + 1] = {0, 7}; \
    uint32_t x[P##_WORDS], y[P##_WORDS]; \
    if (!P##_from_bytes(x, bytes + 1)) return 1; \
    P##_inv(y, x); \
    P##_mul(x, x, y); \
    if (!P##_is_equal(x, P##_one)) return 2; \
    P##_to_bytes(bytes + 1, y); \
    for (int i = P##_BYTES; i > 0; i--) printf("%02x", bytes[i]); \
    printf("\n"); \
} while (0)

int main(void) {
    INVERT_SEVEN(f);
    INVERT_SEVEN(g);
    INVERT_SEVEN(h);
    return 0;
}
"""
PRIMES = {"f": 2**216 * 3**137 - 1, "g": 2**216 * 3**137 - 1, "h": 2**255 - 19}
SOURCES = [f"{prefix}.S" for prefix in PRIMES]


@pytest.fixture(scope="module", params=TARGETS)
def project(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    for prefix, prime in PRIMES.items():
        build(folder, prime, request.param, prefix=prefix, wipe=prefix == "g")
    (folder / "main.c").write_text(PROGRAM)
    return folder


@pytest.mark.parametrize(
    "compiler", [("gcc", "-marm", "-O0"), ("gcc", "-mthumb", "-O2"), ("g++", "-O1")], ids=" ".join
)
@pytest.mark.long
def test_three_fields_link_into_one_program_and_run(project, compiler):
    flags = ("-Wall", "-Wextra", "-static", "-Wl,--gc-sections", "-o", "main")
    run_tool(LINUX + compiler[0], *compiler[1:], *flags, "main.c", *SOURCES, cwd=project)
    printed = run_tool("qemu-arm", "-cpu", "cortex-a8", project / "main")
    assert [int(line, 16) for line in printed.split()] == [pow(7, -1, p) for p in PRIMES.values()]
    symbols = run_tool(LINUX + "nm", project / "main")
    assert " f_mul\n" in symbols
    assert "f_fp2_mul" not in symbols


@pytest.mark.parametrize("abi", ["soft", "softfp", "hard"])
def test_bare_metal_links_under_every_float_abi(project, abi):
    core = ("-mcpu=cortex-a8", "-mfpu=neon") if "neon" in project.name else ("-mcpu=cortex-m4",)
    (project / "bare.c").write_text(
        '#include "f.h"\nuint32_t x[f_WORDS];\nfloat _start(float y) { f_inv(x, x); return y; }\n'
    )
    flags = (*core, "-mthumb", f"-mfloat-abi={abi}", "-O0", "-nostdlib", "-o", "bare")
    run_tool(BARE + "gcc", *flags, "bare.c", "f.S", cwd=project)
    assert "T f_inv" in run_tool(BARE + "nm", project / "bare")


def test_a_shared_library_needs_no_text_relocation_or_executable_stack(project):
    run_tool(LINUX + "gcc", "-shared", "-Wl,-z,text", *SOURCES, "-o", "lib.so", cwd=project)
    assert re.search(r"GNU_STACK.* RW ", run_tool(LINUX + "readelf", "-lW", project / "lib.so"))


def test_functions_have_a_type_a_size_and_unwind_information(project):
    run_tool(LINUX + "gcc", "-c", "f.S", cwd=project)
    count = len(re.findall(r"^    function f_", (project / "f.S").read_text(), re.MULTILINE))
    symbols, tables, frames = (
        run_tool(LINUX + "readelf", flag, project / "f.o") for flag in ("-sW", "-u", "-wf")
    )
    assert len(re.findall(r"[13579bdf] +[1-9]\d* FUNC +(?:GLOBAL|LOCAL)", symbols)) == count > 30
    assert tables.count("Compact model index") == count
    assert "pop {r4, r5, r6, r7, r8, r9, r10, r11" in tables
    assert frames.count(" FDE ") == count


@pytest.mark.parametrize("source", ["f.S", "g.S"])
def test_the_unwind_information_is_right_at_every_instruction(project, source):
    """Replay each function's changes to sp, and compare with what its directives say."""
    depth = declared = 0
    for line in (project / source).read_text().splitlines():
        name, _, operands = line.replace(".w ", " ").strip().partition(" ")
        if name == "function":
            depth = declared = 0
        elif name == ".cfi_def_cfa_offset":
            declared = int(operands)
        elif name == ".cfi_adjust_cfa_offset":
            declared += int(operands)
        elif re.fullmatch(r"[a-z]+", name) and name not in ("ehabi", "constant"):
            assert depth == declared, line
            if name in ("push", "vpush", "vpop"):
                spans = re.findall(r"(?:[rd](\d+)(?:-[rd](\d+))?|lr)", operands)
                count = sum(int(last) - int(first) + 1 if last else 1 for first, last in spans)
                depth += count * {"push": 4, "vpush": 8, "vpop": -8}[name]
            elif moved := re.search(r"sp, sp, #(\w+)|\[sp, #-(\d+)\]!", operands):
                depth += int(moved[1] or moved[2], 0) * (-1 if name.startswith("add") else 1)


def test_it_assembles_for_apple_with_underscores(project):
    run_zig("clang", "--target=armv7s-apple-ios", "-c", project / "f.S", "-o", project / "mach.o")
    data = (project / "mach.o").read_bytes()
    assert data[:4] == bytes.fromhex("cefaedfe")
    assert b"\0_f_mul\0" in data


def test_it_forces_no_cpu_and_has_no_literal(project):
    assert not re.search(r"\.cpu|\.arch|ldr.*(=|\[pc)", (project / "f.S").read_text())


def test_large_frames_assemble_without_a_warning(tmp_path):
    source = build(tmp_path, "2^2048-1557", ops="fp2_sqr,inv", wipe=True).with_suffix(".S")
    flags = MACHINES["cortex-m4f"].assembler_flags
    assert run_zig("clang", *flags, "-c", source, "-o", tmp_path / "llvm.o") == ""
    run_tool(BARE + "as", "-mcpu=cortex-m4", source, "-o", tmp_path / "gnu.o")
