"""The other libraries' routines, compiled from their crates."""

import ctypes
import json
import shutil
import zlib
from functools import cache
from pathlib import Path

from .native import BUILD, TARGET, output_of, shared_library

_HERE = Path(__file__).parent


def _manifest(name):
    """Cargo works on a copy, to keep its lock file out of the way."""
    BUILD.mkdir(parents=True, exist_ok=True)
    if (_HERE / name).is_dir():
        return shutil.copytree(_HERE / name, BUILD / name, dirs_exist_ok=True) / "Cargo.toml"
    return shutil.copy(_HERE / "Cargo.toml", BUILD)


@cache
def crate(name):
    """Its folder. A crate that is called from Rust has a package of ours, under its own name."""
    manifest = _manifest(name)
    listing = output_of("cargo", "metadata", "--format-version=1", "--manifest-path", manifest)
    [package] = (each for each in json.loads(listing)["packages"] if each["name"] == name)
    return Path(package["manifest_path"]).parent


def _s2n_bignum(name):
    root = crate("aws-lc-sys")
    folder = root / "aws-lc/third_party/s2n-bignum/s2n-bignum-imported"
    includes = (f"-I{folder}/include", f"-I{root}/aws-lc/include")
    machine = folder / ("x86_att" if TARGET == "x86-64" else "arm")
    sources = [*machine.glob(f"*/{name}.S"), *machine.glob(f"*/{name}_alt.S")]
    return {
        x.stem: shared_library(BUILD / root.name / f"{x.stem}.so", *includes, x)[x.stem]
        for x in sources
    }


def blst(name):
    root = crate("blst")
    flags = ["-fno-builtin", *["-D__ADX__", "-mno-avx"] * (TARGET == "x86-64")]
    calls = _HERE / "blst_calls.c"
    sources = (root / "blst/src/server.c", root / "blst/build/assembly.S", calls)
    # A library is built only once, so its name must change when our part of it does.
    path = BUILD / root.name / f"blst_{zlib.crc32(calls.read_bytes()):08x}.so"
    return shared_library(path, *flags, f"-I{root}/blst/bindings", *sources)[name]


@cache
def _called_from_rust(name):
    manifest = _manifest(name)
    folder = manifest.with_name("target")
    output_of("cargo", "build", "--release", "--manifest-path", manifest, "--target-dir", folder)
    return ctypes.CDLL(str(folder / f"release/lib{name.replace('-', '_')}_calls.so"))


def crate_with(routine):
    """The name of the crate that has it."""
    prefix = routine.partition("_")[0]
    crates = {"blst": "blst", "halo2curves": "halo2curves", "fiat": "fiat-crypto"}
    return crates.get(prefix, "aws-lc-sys")


def variants(name):
    """By symbol, each function that this machine has for the routine."""
    match crate_with(name):
        case "blst":
            return {name: blst(name)}
        case "halo2curves" | "fiat-crypto" as package:
            return {name: _called_from_rust(package)[name]}
    return _s2n_bignum(name)
