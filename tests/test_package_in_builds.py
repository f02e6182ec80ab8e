"""A C package has the protections of `generate`, in the builds that other people have."""

import json
import re

import pytest
from support import assert_refused, failure_of, fieldsmith, first_is_quick, needs_host, run_tool
from test_package import WARNINGS, built, code_that_passed, write

import generator

# `step` has lanes on x86-64, and so a variable in its file.
PROGRAM = """def step(a: Fp[8], b: Fp[8], n: Count) -> Fp[8]:
    for _ in range(n):
        a = [x * y + y for x, y in zip(a, b)]
    return a

def scale(a: Fp[n], c: Fp, n: Count) -> (Bit, Fp[n]):
    return is_zero(c), [c * x for x in a]
"""
# With an argument, one byte of the input is left uninitialised.
USER = """#include <string.h>
#include "f.h"
#ifdef __cplusplus
extern "C"
#endif
int use(int spoils);
int use(int spoils) {
    uint8_t in[f_BYTES], out[f_BYTES];
    f_word a[8 * f_WORDS], b[8 * f_WORDS], c[f_WORDS];
    memset(in, 0, sizeof in - (size_t)spoils);
    in[0] = 3;
    for (int i = 0; i < 8; i++) f_from_bytes(a + i * f_WORDS, in);
    f_step(b, a, a, 1);
    f_vec_mul(a, b, b, 8);
    if (f_scale(b, a, f_one, 8)) return 2;
#ifdef CLEAR_FIRST
    memset(c, 0, sizeof c);
#endif
    f_cmov(c, b + 7 * f_WORDS, 1);
    f_mul(c, c, f_one);
    f_to_bytes(out, c);
    if (out[0] != 144 || out[f_BYTES - 1] != 0) return 3;
    return 0;
}
"""
MAIN = "int use(int);\nint main(int count, char **words) { (void)words; return use(count > 1); }\n"
WRAPPING = """cmake_minimum_required(VERSION 3.16)
project(user C)
{before}
add_subdirectory({package} f)
{after}
add_library(user SHARED user.c)
target_link_libraries(user PRIVATE f::f)
"""
LINUX = {
    "x86-64": "x86_64-linux-gnu-",
    "aarch64": "aarch64-linux-gnu-",
    "armv7-a": "arm-linux-gnueabihf-",
    "riscv64": "riscv64-linux-gnu-",
}


def options_in(folder):
    (folder / "own.program").write_text(PROGRAM)
    operations = "mul,sqr,cmov,vec_mul,butterflies"
    return "--lang", "c", "--ops", operations, "--formula", folder / "own.program"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    return write(folder / "f", *options_in(folder), "--reserve", "r7,r9,rbp", "--simd")


@pytest.fixture
def here(tmp_path, monkeypatch):
    (tmp_path / "user.c").write_text(USER)
    (tmp_path / "main.c").write_text(MAIN)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def sources(package):
    return f"-I{package}", package / "src/portable.c", package / "src/assembly.S"


def exports(library):
    return {*run_tool("nm", "--dynamic", "--defined-only", "-j", library).split()}


@pytest.mark.parametrize(
    ("target", "before", "after"),
    first_is_quick(
        [
            ("aarch64", "set(CMAKE_C_VISIBILITY_PRESET hidden)", ""),
            ("x86-64", "set(CMAKE_C_VISIBILITY_PRESET hidden)", ""),
            ("armv7-a", "", "set_target_properties(f PROPERTIES C_VISIBILITY_PRESET hidden)"),
            ("x86-64", "", ""),
        ]
    ),
)
def test_a_shared_library_exports_the_package_unless_cmake_hides_it(
    package, here, target, before, after
):
    run_tool(compiler := f"{LINUX[target]}gcc", "--version")
    project = WRAPPING.format(package=package, before=before, after=after)
    (here / "CMakeLists.txt").write_text(project)
    strict = "-DCMAKE_SHARED_LINKER_FLAGS=-Wl,-z,text,-z,defs"
    built(here, here / "build", f"-DCMAKE_C_COMPILER={compiler}", strict)
    ours = exports(here / "build/libuser.so") - {"use"}
    assert not ours if before or after else "f_mul" in ours


@pytest.mark.long
def test_visibility_hidden_needs_no_flag(here):
    hidden = write(here / "f", *options_in(here), "--visibility", "hidden", "-t", "x86-64,aarch64")
    for target in ("x86-64", "aarch64", "riscv64"):
        run_tool(f"{LINUX[target]}gcc", "-shared", "-fPIC", "user.c", *sources(hidden))
        assert exports("a.out") == {"use"}


def test_apples_symbols_are_hidden_too(package, here):
    flags = "--target=arm64-apple-macos", "-ffreestanding", "-Df_HIDDEN", "-c"
    run_tool("clang-19", *flags, *sources(package))
    lines = run_tool("llvm-nm-19", "-gUm", "portable.o", "assembly.o").splitlines()
    symbols = [line for line in lines if " _f_" in line]
    assert symbols and all("private external" in line for line in symbols)


@needs_host("x86-64")
@pytest.mark.parametrize(
    "flags",
    first_is_quick([("-O0",), ("-O2",), ("-Df_PORTABLE",), ("-DFIELDSMITH_NO_LAYOUT_CHECK",)]),
)
def test_memory_sanitizer_reports_only_what_is_uninitialised(package, here, flags):
    strict = WARNINGS.split()[1:]
    run_tool("clang-19", "-fsanitize=memory", flags, *strict, "-c", "user.c", *sources(package)[:2])
    run_tool("clang-19", flags, "-c", sources(package)[2])
    run_tool("clang-19", "-fsanitize=memory", "main.c", "user.o", "portable.o", "assembly.o")
    run_tool(here / "a.out")
    assert "use-of-uninitialized-value" in failure_of(here / "a.out", "spoil")


@needs_host("x86-64")
@pytest.mark.long
def test_valgrind_reports_only_what_is_uninitialised(package, here):
    flags = "-madx", "-mbmi2", "-DCLEAR_FIRST"
    run_tool("gcc", *flags, "main.c", "user.c", *sources(package))
    valgrind = "valgrind", "-q", "--error-exitcode=1", "--read-inline-info=no", here / "a.out"
    run_tool(*valgrind)
    assert "uninitialised" in failure_of(*valgrind, "spoil")


def test_each_target_reserves_its_own_registers(package):
    manifests = {path.parent.name: path for path in package.glob("src/*/*own.json")}
    reserved = {name: json.loads(x.read_text()).get("reserved") for name, x in manifests.items()}
    assert reserved["x86-64"] == ["rbp"] and reserved["cortex-m4"] == ["r7", "r9"]
    assert not reserved["aarch64"]
    assert not any(
        "rbp" in x.read_text().partition("==== F")[2] for x in package.glob("src/x*/f_adx.S")
    )


def test_a_register_of_no_target_is_refused(here):
    words = "package", "2^61-1", "--lang", "c", "-t", "aarch64", "--reserve", "rbp"
    assert_refused(fieldsmith(*words, cwd=here), "applies to none")


def test_no_simd_leaves_the_vector_registers_alone(package, here):
    scalar = write(here / "f", *options_in(here), "-t", "x86-64", "--no-simd")
    assert "zmm" in (package / "src/x86-64/f_adx_own.S").read_text()
    assert not any("zmm" in path.read_text() for path in scalar.glob("src/*/*.S"))


@pytest.mark.parametrize(
    ("flags", "asks"),
    [
        ("", True),
        ("-madx -mbmi2", False),
        ("-madx -mbmi2 -Df_ASK_FOR_LANES", True),
        ("-madx -mbmi -mbmi2 -mavx512ifma", False),
    ],
)
def test_a_build_that_assumes_the_features_holds_no_cpuid(package, here, flags, asks):
    run_tool("x86_64-linux-gnu-gcc", *flags.split(), "-c", package / "src/assembly.S")
    assert ("cpuid" in run_tool("x86_64-linux-gnu-objdump", "-d", "assembly.o")) == asks


@needs_host("x86-64-ifma")
@pytest.mark.long
def test_lanes_and_arrays_pass_the_known_answers_on_every_cpu(package, here):
    test = built(package, here / "build", "-DCMAKE_C_FLAGS=-DFIELDSMITH_MS_ABI")
    assert code_that_passed(test) == "x86-64"
    assert code_that_passed("qemu-x86_64", "-cpu", "max", test) == "x86-64"
    assert code_that_passed("qemu-x86_64", "-cpu", "Nehalem", test) == "c64"
    tested = re.findall(r'{"(\w+)"', (package / "tests/test.c").read_text())
    assert {"step", "scale", "vec_mul", "butterflies"} < {*tested}


def test_a_header_and_a_library_with_different_words_do_not_link(package, here):
    run_tool("gcc", "-c", *sources(package))
    command = "gcc", f"-I{package}", "main.c", "user.c", "portable.o", "assembly.o"
    assert re.search("f_mul_for_.*_32_bits", failure_of(*command, "-Df_WORD_BITS=32"))


@pytest.mark.parametrize("form", ["montgomery", "plain"])
def test_a_formula_from_outside_must_have_the_packages_layout(package, here, form):
    generator.compile_formula("xadd", "2^127-1", "aarch64", prefix="f", effort=0, form=form).write(
        here
    )
    (here / "both.c").write_text('#include "f.h"\n#include "f_xadd.h"\n')
    compiling = "aarch64-linux-gnu-gcc", f"-I{package}", "-c", "both.c"
    linking = "aarch64-linux-gnu-gcc", "-shared", "f_xadd.S", package / "src/assembly.S"
    for command in (compiling, linking):
        if form == "plain":
            assert "f_must_have_one_layout" in failure_of(*command)
        else:
            run_tool(*command)


@pytest.mark.parametrize(
    ("target", "flag", "note"),
    first_is_quick(
        [
            ("aarch64", "-mbranch-protection=standard", "BTI, PAC"),
            ("x86-64", "-fcf-protection", "IBT, SHSTK"),
            ("armv7-a", "-marm", ""),
            ("riscv64", "-O0", ""),
        ]
    ),
)
@pytest.mark.parametrize("kind", first_is_quick(["-Uf_PORTABLE", "-Df_PORTABLE"]))
def test_a_hardened_shared_library_keeps_its_notes(package, here, target, flag, note, kind):
    linking = "-shared", "-fPIC", "-nostdlib", "-Wl,-z,text,--fatal-warnings"
    run_tool(f"{LINUX[target]}gcc", flag, kind, *linking, *sources(package))
    described = run_tool("readelf", "--notes", "--segments", "--wide", "a.out")
    assert note in described and re.search(r"GNU_STACK.* RW ", described)


@pytest.mark.parametrize(
    "flags",
    first_is_quick(
        [
            "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
            "-mcpu=cortex-m4 -mfloat-abi=softfp -mfpu=fpv4-sp-d16",
            "-mcpu=cortex-m33 -mfloat-abi=soft -mpure-code",
            "-mcpu=cortex-m0 -Os",
        ]
    ),
)
def test_a_board_links_it_with_no_library(package, here, flags):
    """So no product calls a helper of the compiler's."""
    linking = "-ffreestanding", "-nostdlib", "-Wl,--fatal-warnings,--entry=f_mul"
    run_tool("arm-none-eabi-gcc", *flags.split(), *linking, *sources(package))
    assert " T f_mul\n" in run_tool("arm-none-eabi-nm", "a.out")


@pytest.mark.long
def test_two_packages_link_into_cpp_and_unused_code_drops_out(package, here):
    other = write(here / "g", "--lang", "c", "--ops", "mul", "--prefix", "g", "-t", "x86-64")
    for folder in (package, other):
        built(
            folder, here / "build" / folder.name, "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=Debug"
        )
    (here / "main.cc").write_text(
        '#include "g.h"\n#include "user.c"\n'
        "int main() { g_word r[g_WORDS]; g_mul(r, g_one, g_one); return use(r[0] != g_one[0]); }\n"
    )
    libraries = "build/f/libf.a", "build/g/libg.a", "-Wl,--gc-sections"
    run_tool("g++", "-Wall", "-Wextra", f"-I{package}", f"-I{other}", "main.cc", *libraries)
    run_tool(here / "a.out")
    symbols = run_tool("nm", "a.out")
    assert " f_mul_for" in symbols and not re.search(r" f_(adx_)?sqr(_in_c)?_for", symbols)


@pytest.mark.long
@pytest.mark.parametrize("prime", ["15*2^27+1", "(1<<256)-189"])
def test_primes_of_awkward_sizes_pass_the_known_answers(here, prime):
    operations = "--ops", "mul,add,sub,fp2_mul,from_bytes_wide,to_bytes_be", "-t", "x86-64"
    words = "package", prime, "--lang", "c", "--prefix", "f", "--effort", 0, "--no-verify"
    assert fieldsmith(*words, *operations, cwd=here).returncode == 0
    assert code_that_passed(built(here / "f", here / "build", "-DCMAKE_BUILD_TYPE=Debug"))
