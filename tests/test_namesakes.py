"""Two fields under one name work apart, or fail to link. Neither computes in the other's field."""

import re
import subprocess

import pytest
from support import build, failure_of, fieldsmith, first_is_quick, run_tool
from test_rust_linking import LIBRARY, run_on, rustc

import generator

P, Q = 2**127 - 1, 2**127 - 25
OPERATIONS = "from_bytes,to_bytes,mul,sqr,sqrt,exp3div4"
# It prints from two constants, and the low byte of a result that takes calls within the library.
USER = """#include <stdio.h>
#include "f.h"
#if __has_include("f_step.h")
#include "f_step.h"
#endif
void NAME(void) {
    uint8_t bytes[f_BYTES] = {7};
    f_word x[f_WORDS], y[f_WORDS];
    void (*volatile power)(f_word *, const f_word *) = f_exp3div4;
    f_from_bytes(x, bytes);
    f_step(y, x);
    power(x, y);
    f_to_bytes(bytes, x);
    printf("%d %d %d\\n", (int)(f_p[0] & 255), f_one[0] == 1, bytes[0]);
}
"""
MAIN = "void a(void), b(void);\nint main(void) { a(); b(); return 0; }\n"
# By how the second differs from the first: its prime, form, and the factor in its formula.
FIRST = P, "montgomery", 2
SECONDS = {"prime": (Q, "montgomery", 2), "form": (P, "plain", 2), "formula": (P, "montgomery", 3)}
MACHINES = {
    "x86-64": ("x86_64-linux-gnu-gcc", "qemu-x86_64"),
    "aarch64": ("aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    "armv7-a": ("arm-linux-gnueabihf-gcc", "qemu-arm -L /usr/arm-linux-gnueabihf"),
    "riscv64": ("riscv64-linux-gnu-gcc", "qemu-riscv64 -L /usr/riscv64-linux-gnu"),
    "c64": ("gcc", "env"),
    "c32": ("clang-19", "env"),
}


def step(folder, factor):
    folder.mkdir()
    (path := folder / "step").write_text(f"field fp\nin a\nout b\nb = {factor} * a\n")
    return path


def plain_files(folder, target, prime, form, factor):
    options = {"form": form, "effort": 0, "prefix": "f"}
    formula = generator.compile_formula(step(folder, factor), prime, target, **options)
    formula.write(folder)
    build(folder, prime, target, ops=OPERATIONS, form=form)
    return folder, sorted(folder.glob("*.[cS]"))


def packaged(folder, target, prime, form, factor, language="c"):
    options = "--prefix", "f", "--effort", 0, "--no-verify", "--form", form, "-t", target
    contents = "--ops", OPERATIONS, "--formula", step(folder, factor), "--lang", language
    result = fieldsmith("package", prime, *options, *contents, "-o", folder / "f")
    assert result.returncode == 0, result.stderr
    return folder / "f", [folder / "f/src/portable.c", folder / "f/src/assembly.S"]


def answer(prime, form, factor):
    power = pow(7 * factor, (prime - 3) // 4, prime)
    return f"{prime % 256} {form == 'plain':d} {power % 256}\n"


@pytest.mark.parametrize(
    ("write", "target", "difference"),
    first_is_quick(
        [
            (plain_files, "aarch64", "prime"),
            *((plain_files, x, "prime") for x in MACHINES if x != "aarch64"),
            *((plain_files, x, y) for x in ("x86-64", "c64") for y in ("form", "formula")),
            *((packaged, x, "prime") for x in ("x86-64", "aarch64", "c64")),
            *((packaged, "x86-64", x) for x in ("form", "formula")),
        ]
    ),
)
def test_libraries(tmp_path, write, target, difference):
    compiler, emulator = MACHINES[target]
    (tmp_path / "user.c").write_text(USER)
    (tmp_path / "main.c").write_text(MAIN)
    for name, field in ("a", FIRST), ("b", SECONDS[difference]):
        headers, sources = write(folder := tmp_path / name, target, *field)
        run_tool(compiler, "-fPIC", "-c", *sources, cwd=folder)
        objects = sorted(folder.glob("*.o"))
        run_tool("ar", "rcs", f"lib{name}.a", *objects, cwd=tmp_path)
        run_tool(compiler, "-shared", *objects, "-o", f"lib{name}.so", cwd=tmp_path)
        flags = f"-I{headers}", f"-DNAME={name}", "-fno-pie", "-c"
        run_tool(compiler, *flags, "user.c", "-o", f"{name}.o", cwd=tmp_path)
    wanted = answer(*FIRST) + answer(*SECONDS[difference])
    for one, other in ("so", "so"), ("a", "so"), ("so", "a"), ("a", "a"):
        libraries = tmp_path / f"liba.{one}", tmp_path / f"libb.{other}"
        command = [compiler, "-no-pie", "main.c", "a.o", "b.o", *libraries]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        if done.returncode:
            assert one == other == "a" and "multiple definition" in done.stderr
        else:
            assert run_tool(*emulator.split(), tmp_path / "a.out") == wanted


@pytest.mark.parametrize("write", [plain_files, pytest.param(packaged, marks=pytest.mark.long)])
def test_one_file_cannot_include_both_headers(tmp_path, write):
    one, _ = write(tmp_path / "a", "c64", *FIRST)
    other, _ = write(tmp_path / "b", "c64", *SECONDS["prime"])
    (tmp_path / "m.c").write_text(f'#include "{one}/f.h"\n#include "{one}/f.h"\n')
    run_tool("gcc", "-c", "m.c", cwd=tmp_path)
    (tmp_path / "m.c").write_text(f'#include "{one}/f.h"\n#include "{other}/f.h"\n')
    assert "another f.h" in failure_of("gcc", "-c", "m.c", cwd=tmp_path)


@pytest.mark.parametrize(
    ("triple", "linker"),
    first_is_quick(
        [
            ("x86_64-pc-windows-msvc", "lld-link-19 -dll -noentry -out:all.dll"),
            ("x86_64-w64-mingw32", "lld-link-19 -dll -noentry -out:all.dll"),
            ("i686-w64-mingw32", "lld-link-19 -dll -noentry -safeseh:no -out:all.dll"),
            ("arm64-apple-macos11", "ld64.lld-19 -dylib -arch arm64 -platform_version macos 11 11"),
            ("wasm32", "wasm-ld-19 --no-entry --export=use --export=plain -o all.wasm"),
        ]
    ),
)
def test_the_c_is_checked_in_other_object_formats(tmp_path, triple, linker):
    flags = f"--target={triple}", "-ffreestanding", "-fno-stack-protector", "-c"
    for name, prime in ("a", P), ("b", Q):
        build(tmp_path / name, prime, "c32", ops="add")
        run_tool("clang-19", *flags, f"{name}/f.c", "-o", f"{name}.o", cwd=tmp_path)
    call = "void {}(unsigned *x) {{ f_add(x, x, f_one); }}\n"
    own = "extern const unsigned f_one[];\nvoid f_add(unsigned *, unsigned *, const unsigned *);\n"
    (tmp_path / "m.c").write_text('#include "a/f.h"\n' + call.format("use"))
    (tmp_path / "plain.c").write_text(own + call.format("plain"))
    run_tool("clang-19", *flags, "m.c", "plain.c", cwd=tmp_path)
    command = *linker.split(), "m.o", "plain.o"
    run_tool(*command, "a.o", cwd=tmp_path)
    assert "4_words_of_32_bits" in failure_of(*command, "b.o", cwd=tmp_path)


@pytest.mark.long
def test_only_the_plain_names_of_a_package_lack_its_digest(tmp_path):
    folder, sources = packaged(tmp_path / "a", "x86-64", *FIRST)
    run_tool("gcc", "-c", *sources, cwd=tmp_path)
    symbols = run_tool("nm", "-gj", "portable.o", "assembly.o", cwd=tmp_path).split()
    plain = {x for x in symbols if x.startswith("f_") and not re.search("_for_[0-9a-f]{12}", x)}
    plain.remove("f_must_have_one_layout")
    assert plain == set(re.findall(r"#define (\w+) \1_for_", (folder / "f.h").read_text()))
    (tmp_path / "m.c").write_text(
        "extern const unsigned long f_one[2];\nvoid f_to_bytes(char *, const unsigned long *);\n"
        "int main(void) { char bytes[16]; f_to_bytes(bytes, f_one); return bytes[0] != 1; }\n"
    )
    run_tool("gcc", "m.c", "portable.o", "assembly.o", cwd=tmp_path)
    run_tool(tmp_path / "a.out")


@pytest.mark.long
def test_two_crates_work_apart(tmp_path):
    manifest = '[package]\nname = "both"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n'
    for name, prime in ("a", P), ("b", Q), ("c", P):
        crate, _ = packaged(tmp_path / name, "x86-64", prime, "montgomery", 2, "rust")
        renamed = (crate / "Cargo.toml").read_text().replace('= "f"', f'= "{name}"')
        (crate / "Cargo.toml").write_text(renamed)
        manifest += f'{name} = {{ path = "{name}/f" }}\n'
    (tmp_path / "Cargo.toml").write_text(manifest)
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_text(
        'fn main() { print!("{:?} {:?}", -a::Element::from(1), -b::Element::from(1)); '
        "assert_eq!((-c::Element::ONE).to_bytes(), (-a::Element::ONE).to_bytes()); }"
    )
    run_tool("cargo", "--version")
    if subprocess.run(["cargo", "fetch"], cwd=tmp_path, capture_output=True).returncode:
        pytest.skip("the crates that it depends on cannot be fetched")
    assert run_tool("cargo", "run", "--quiet", cwd=tmp_path) == f"{P - 1:#x} {Q - 1:#x}"


@pytest.mark.long
@pytest.mark.parametrize("target", ["x86-64", "aarch64"])
def test_two_rust_modules_work_apart(tmp_path, target):
    for crate, prime in ("a", P), ("b", Q):
        build(tmp_path / crate, prime, target, lang="rust", ops="from_bytes,to_bytes,inv")
        (tmp_path / crate / f"{crate}.rs").write_text(LIBRARY)
        rustc(target, "--crate-type=rlib", f"{crate}/{crate}.rs", cwd=tmp_path)
    (tmp_path / "main.rs").write_text(
        'fn main() { print!("{} {}", a::inverse_of_seven(), b::inverse_of_seven()); }'
    )
    rustc(target, "--extern=a=liba.rlib", "--extern=b=libb.rlib", "main.rs", cwd=tmp_path)
    assert run_on("max", target, tmp_path / "main").stdout == f"{pow(7, -1, P)} {pow(7, -1, Q)}"
