"""The example builds follow their target, and the example project passes its test."""

import os
import shutil

import pytest
from support import ROOT, fieldsmith, run_tool

# These tests are about the build rules, so this stands in for the command and writes its target.
STAND_IN = """#!/bin/sh
cd "${6:-.}" && echo "/* $4 */" > field.S && touch field.h field.json
"""


@pytest.fixture
def example(tmp_path, monkeypatch):
    for name in ("Makefile", "CMakeLists.txt", "field.toml"):
        shutil.copy(ROOT / "docs/example" / name, tmp_path)
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    (tmp_path / "fieldsmith").write_text(STAND_IN)
    (tmp_path / "fieldsmith").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    return tmp_path


def test_make_regenerates_for_another_target_and_only_then(example):
    def make(*settings):
        return run_tool("make", "--no-print-directory", "CC=true", *settings, cwd=example)

    for target in ("x86-64", "aarch64", "x86-64"):
        make(f"TARGET={target}")
        assert (example / "gen/field.S").read_text() == f"/* {target} */\n"
    (example / "demo").touch()
    assert "main.c" not in make()
    printed = make("CFLAGS=-O2")
    assert "main.c" in printed
    assert "generate" not in printed


def test_cmake_regenerates_for_another_target(example):
    for target in ("x86-64", "aarch64"):
        flags = (f"-DFIELD_TARGET={target}", "-DCMAKE_ASM_FLAGS=-Wa,--noexecstack")
        run_tool("cmake", "-B", "build", *flags, cwd=example)
        run_tool("cmake", "--build", "build", cwd=example)
        assert (example / "build/field.S").read_text() == f"/* {target} */\n"


@pytest.mark.long
def test_a_users_project_calls_x25519_from_a_package(tmp_path):
    project = shutil.copytree(ROOT / "docs/example/x25519_project", tmp_path / "project")
    contents = "--formula", "x25519", "--ops", "mul", "--target", "x86-64", "--prefix", "curve"
    quick = "--effort", 0, "--no-verify"
    assert fieldsmith("package", "--lang", "c", *contents, *quick, cwd=project).returncode == 0
    run_tool("cmake", "-S", project, "-B", build := tmp_path / "build")
    run_tool("cmake", "--build", build)
    assert "0 tests failed out of 1" in run_tool("ctest", "--test-dir", build)
