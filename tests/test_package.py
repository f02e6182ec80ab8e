"""One package, built as its users would: with CMake, here and for other machines."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import assert_refused, fieldsmith, needs_host, run_tool

from emulate.errors import BadInput
from emulate.model.formulas import parse_formula
from generator import packaging
from generator.packaging.names import require_free_names

QUICK = ("2^127-1", "--prefix", "f", "--effort", 0, "--no-verify")
OPERATIONS = ("--ops", "mul,sqr,add,inv,is_zero,cmov,fp2_mul", "--formula", "xdbl")
WARNINGS = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wmissing-prototypes -Werror"
USER = """#include <f.h>
int main(void) { f_word r[f_WORDS]; f_mul(r, f_one, f_one); return f_is_zero(r) != 0; }
"""
USERS_PROJECT = """cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(f 0.1 REQUIRED)
add_executable(user user.c)
target_link_libraries(user f::f)
"""
WASI = """import {WASI} from 'node:wasi';
import {readFileSync} from 'node:fs';
const wasi = new WASI({version: 'preview1', returnOnExit: true});
const module = await WebAssembly.compile(readFileSync(process.argv[2]));
const imports = {wasi_snapshot_preview1: wasi.wasiImport};
process.exitCode = wasi.start(await WebAssembly.instantiate(module, imports));
"""


def write(folder, *options):
    result = fieldsmith("package", *QUICK, "-o", folder, *options)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return write(tmp_path_factory.mktemp("package") / "f", "--lang", "c", *OPERATIONS)


def built(package, folder, *settings):
    run_tool("cmake", "-S", package, "-B", folder, f"-DCMAKE_C_FLAGS={WARNINGS}", *settings)
    run_tool("cmake", "--build", folder)
    return folder / "f_test"


def crossed(package, folder, compiler, *settings):
    run_tool(compiler, "--version")
    linux = "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_EXE_LINKER_FLAGS=-static"
    return built(package, folder, f"-DCMAKE_C_COMPILER={compiler}", *(settings or linux))


def code_that_passed(*command):
    right, _, count, *_, code = run_tool(*command).split()
    assert int(right) == int(count) > 20
    return code


@needs_host("x86-64")
def test_the_cpu_decides_at_run_time(package, tmp_path):
    test = built(package, tmp_path)
    assert "100% tests passed" in run_tool("ctest", "--test-dir", tmp_path)
    assert code_that_passed(test) == "x86-64"
    assert code_that_passed("qemu-x86_64", "-cpu", "Nehalem", test) == "c64"


@pytest.mark.long
@pytest.mark.parametrize(
    ("triple", "emulator", "code"),
    [
        ("aarch64-linux-gnu", "qemu-aarch64", "aarch64"),
        ("arm-linux-gnueabihf", "qemu-arm", "armv7-a"),
        ("riscv64-linux-gnu", "qemu-riscv64", "riscv64"),
        ("s390x-linux-gnu", "qemu-s390x", "c64"),
    ],
)
def test_other_machines(package, tmp_path, triple, emulator, code):
    assert code_that_passed(emulator, crossed(package, tmp_path, f"{triple}-gcc")) == code


@pytest.mark.long
def test_webassembly(package, tmp_path):
    if subprocess.run(["dpkg", "--status", "wasi-libc"], capture_output=True).returncode:
        pytest.skip("wasi-libc is not installed")
    settings = "-DCMAKE_SYSTEM_NAME=Generic", "-DCMAKE_C_COMPILER_TARGET=wasm32-wasi"
    test = crossed(package, tmp_path, "clang-19", *settings)
    (runner := tmp_path / "run.mjs").write_text(WASI)
    flags = "--no-warnings", "--experimental-wasi-unstable-preview1"
    assert code_that_passed("node", *flags, runner, test) == "c32"


@pytest.mark.parametrize(
    ("triple", "code"),
    [
        ("thumbv7em-none-eabihf", "CORTEX_M4F"),
        ("thumbv7em-none-eabi", "CORTEX_M4"),
        ("riscv32-none-elf", "RISCV32"),
        ("arm64-apple-macos", "AARCH64"),
        ("x86_64-w64-mingw32", "X86_64"),
        ("thumbv7m-none-eabi", None),
        ("aarch64_be-linux-gnu", None),
        ("x86_64-linux-gnux32", None),
    ],
)
def test_a_build_takes_only_assembly_that_serves_it(package, tmp_path, triple, code):
    clang = "clang-19", f"--target={triple}"
    run_tool(*clang, "-c", package / "src/assembly.S", cwd=tmp_path)
    macros = run_tool(*clang, "-E", "-dM", package / "src/choice.h").split()
    assert [x for x in macros if "TAKES" in x] == ([f"f_TAKES_{code}"] if code else [])


def test_gnu_as_for_windows_takes_a_field_and_a_formula(package, tmp_path):
    flags = "--target=x86_64-w64-mingw32", "-E", "-P"
    (tmp_path / "all.s").write_text(run_tool("clang-19", *flags, package / "src/assembly.S"))
    run_tool("x86_64-w64-mingw32-as", "all.s", cwd=tmp_path)
    assert b"f_adx_xdbl" in (tmp_path / "a.out").read_bytes()


@pytest.mark.long
def test_an_installed_library_is_found_both_ways(package, tmp_path):
    shared = "-DBUILD_SHARED_LIBS=ON", "-DCMAKE_C_VISIBILITY_PRESET=hidden"
    built(package, tmp_path / "build", *shared, "-DCMAKE_INSTALL_LIBDIR=lib")
    run_tool("cmake", "--install", tmp_path / "build", "--prefix", root := tmp_path / "root")
    exports = run_tool("nm", "--dynamic", "--defined-only", root / "lib/libf.so")
    assert " f_mul\n" in exports and "_in_c" not in exports and "adx" not in exports
    (tmp_path / "user.c").write_text(USER)
    (tmp_path / "CMakeLists.txt").write_text(USERS_PROJECT)
    built(tmp_path, tmp_path / "user", f"-DCMAKE_PREFIX_PATH={root}")
    run_tool(tmp_path / "user/user")
    flags = run_tool("pkg-config", "--cflags", "--libs", root / "lib/pkgconfig/f.pc").split()
    run_tool("gcc", "user.c", *flags, f"-Wl,-rpath,{root}/lib", cwd=tmp_path)
    run_tool(tmp_path / "a.out")


def test_its_own_tests_notice_a_wrong_kernel(package, tmp_path):
    copy = shutil.copytree(package, tmp_path / "copy")
    for source in copy.glob("src/c*/f.c"):
        source.write_text(source.read_text().replace("0x7fffffff", "0x7ffffffe"))
    test = built(copy, tmp_path / "build", "-Df_PORTABLE=ON", "-DCMAKE_BUILD_TYPE=Debug")
    done = subprocess.run([test], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "is wrong in test" in done.stdout


def test_a_second_run_replaces_the_first(package, tmp_path):
    copy = shutil.copytree(package, tmp_path / "copy")
    write(copy, "--lang", "c", "--ops", "add", "--target", "riscv64")
    folders = {path.name for path in (copy / "src").iterdir() if path.is_dir()}
    assert folders == {"c32", "c64", "riscv64"}


@pytest.mark.long
def test_it_is_checked_unless_told_otherwise(tmp_path):
    options = "--lang", "c", "--ops", "add", "-t", "riscv64", "--effort", 0
    result = fieldsmith("package", "2^61-1", *options, cwd=tmp_path)
    assert result.stdout == "Wrote p61, tested and proved, for c32, c64, riscv64\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lang c --target armv7-neon", "unknown target for a package"),
        ("--lang rust --prefix core", "cannot be called core"),
        ("--lang rust --prefix fn", "cannot be called fn"),
        ("--lang c --prefix stdint", "cannot be called stdint"),
        ("--lang c --formula xdbl --formula xdbl", "the same name"),
    ],
)
def test_refusals(tmp_path, options, cause):
    assert_refused(fieldsmith("package", "p248_5", *options.split(), cwd=tmp_path), cause)
    assert not list(tmp_path.iterdir())


def test_no_formula_can_take_a_name_of_the_packages_own():
    folder = Path(packaging.__file__).parent.with_name("templates")
    templates = (folder / "package").iterdir()
    texts = {each.name: each.read_text() for each in templates}
    texts["dispatch.c.j2"] = (folder / "dispatch.j2").read_text()
    in_c = "".join(text for name, text in texts.items() if re.search(r"\.[chS]\.|bits", name))
    own = {*re.findall(r"(?<!\w)\{\{ prefix }}_(\w*[^\W_])\b", in_c)}
    # These are in a field's own header too, so a formula gets another symbol.
    own -= {"word", "from_bytes", "to_bytes"}
    assert {"answer", "WORD_BITS"} < own
    for language, names in ("c", [*own, "mul_in_c", "adx_mul"]), ("rust", ["Element", "answer"]):
        for name in names:
            with pytest.raises(BadInput, match=f"needs the name {name} for itself"):
                require_free_names("f", [parse_formula(name, "in a\nout b\nb = a")], language)


@pytest.mark.parametrize("option", ["nonresidue = 3", 'form = "plain"'])
def test_every_machine_gets_the_same_field(tmp_path, option):
    (tmp_path / "f.toml").write_text(f'prime = "2^61-1"\nops = ["add"]\n[target.c32]\n{option}')
    result = fieldsmith("package", "f.toml", "--lang", "c", "--no-verify", cwd=tmp_path)
    assert result.returncode == 2 and "another form or nonresidue" in result.stderr
    assert not (tmp_path / "f").exists()
