"""The 64-bit output drops into other people's builds, in each object format and convention."""

import re
import subprocess

import pytest
from support import WIDE_TARGETS, build, edit_source, needs_host, run_tool
from test_linking import PRIMES, PROGRAM, SOURCES

import emulate
from emulate.run.assemble import run_zig

TOOLS = {"aarch64": "aarch64-linux-gnu-", "x86-64": "x86_64-linux-gnu-"}
RUNNERS = {"aarch64": ["qemu-aarch64"], "x86-64": ["qemu-x86_64", "-cpu", "max"]}
INVERSES = [pow(7, -1, p) for p in PRIMES.values()]


@pytest.fixture(scope="module", params=WIDE_TARGETS)
def project(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    for prefix, prime in PRIMES.items():
        build(folder, prime, request.param, prefix=prefix, wipe=prefix == "g")
    (folder / "main.c").write_text(PROGRAM.replace("uint32_t", "uint64_t"))
    return folder, request.param


def test_three_fields_link_into_one_cpp_program_and_run(project):
    folder, target = project
    flags = ("-Wall", "-Wextra", "-O1", "-static", "-Wl,--gc-sections", "-o", "main")
    run_tool(TOOLS[target] + "g++", *flags, "main.c", *SOURCES, cwd=folder)
    printed = run_tool(*RUNNERS[target], folder / "main")
    assert [int(line, 16) for line in printed.split()] == INVERSES
    assert "f_fp2_mul" not in run_tool(TOOLS[target] + "nm", folder / "main")


def test_a_shared_library_keeps_its_protections(project):
    folder, target = project
    flags = ("-shared", "-nostdlib", "-Wl,-z,text")
    run_tool(TOOLS[target] + "gcc", *flags, *SOURCES, "-o", "lib.so", cwd=folder)
    shown = run_tool(TOOLS[target] + "readelf", "-lnsW", "-wf", folder / "lib.so")
    assert re.search(r"GNU_STACK.* RW ", shown)
    assert re.search("feature: (BTI|IBT, SHSTK)", shown)
    source = "".join((folder / name).read_text() for name in SOURCES)
    entries = re.findall(r"^    function [fgh]_.*\n +(\w+)", source, re.MULTILINE)
    assert set(entries) <= {"hint", "endbr64"}
    assert shown.count(" FDE ") - source.count("_wiper:") == len(entries) > 90


def test_it_assembles_for_apple_and_windows(project):
    folder, target = project
    machine = target.replace("-", "_")
    for system, name in (("apple-macos", " T _f_mul\n"), ("pc-windows-msvc", " T f_mul\n")):
        flags = (f"--target={machine}-{system}", "-c", folder / "f.S", "-o", folder / "other.o")
        assert run_zig("clang", *flags) == ""
        assert name in run_tool("llvm-nm-19", folder / "other.o")
    assert b".pdata" in (folder / "other.o").read_bytes() or target == "aarch64"


def test_a_library_can_rename_the_symbols(project):
    folder, target = project
    run_tool(TOOLS[target] + "gcc", "-c", "-Df_mul=renamed", "f.S", "-o", "r.o", cwd=folder)
    symbols = run_tool(TOOLS[target] + "nm", folder / "r.o")
    assert " T renamed" in symbols
    assert " U " not in symbols


@needs_host("x86-64")
def test_a_c_program_calls_the_windows_entry_points(tmp_path):
    for prefix, prime in PRIMES.items():
        build(tmp_path, prime, "x86-64", prefix=prefix, ops="from_bytes,to_bytes,inv,mul,is_equal")
    (tmp_path / "main.c").write_text(PROGRAM.replace("uint32_t", "uint64_t"))
    run_tool("gcc", "-O2", "-DFIELDSMITH_MS_ABI", "main.c", *SOURCES, "-o", "main", cwd=tmp_path)
    assert [int(line, 16) for line in run_tool(tmp_path / "main").split()] == INVERSES


def test_a_windows_entry_point_that_loses_rsi_is_caught(tmp_path):
    manifest = build(tmp_path, "2^127-1", "x86-64", ops="sum_of_products")
    assert emulate.verify(manifest).passed
    edit_source(manifest, r"pop +rsi", "pop rax")
    assert re.search("Windows.*rsi", emulate.verify(manifest).failures[0])


@pytest.mark.parametrize(
    ("cpu", "status"), [("max", 0), ("max,-adx", 1), ("max,-bmi1", 1), ("core2duo", 1)]
)
def test_c_can_ask_whether_the_cpu_will_do(tmp_path, cpu, status):
    build(tmp_path, "2^127-1", "x86-64", ops="add")
    (tmp_path / "m.c").write_text(
        '#include "f.h"\nint main(void) { return f_cpu_supported() + 1; }'
    )
    run_tool("x86_64-linux-gnu-gcc", "-static", "m.c", "f.S", "-o", "m", cwd=tmp_path)
    run_tool("qemu-x86_64", "--version")
    done = subprocess.run(["qemu-x86_64", "-cpu", cpu, tmp_path / "m"], check=False)
    assert done.returncode == status
