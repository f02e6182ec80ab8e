"""The other libraries' routines, compiled from their crates."""

import json
import shutil
from functools import cache
from pathlib import Path

from .native import BUILD, TARGET, output_of, shared_library


@cache
def crate(name):
    """Its folder. Cargo works on a copy of the manifest, to keep its lock file out of the way."""
    BUILD.mkdir(parents=True, exist_ok=True)
    manifest = shutil.copy(Path(__file__).with_name("Cargo.toml"), BUILD)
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


def _blst(name):
    root = crate("blst")
    flags = ["-fno-builtin", *["-D__ADX__", "-mno-avx"] * (TARGET == "x86-64")]
    sources = (root / "blst/src/server.c", root / "blst/build/assembly.S")
    return {name: shared_library(BUILD / root.name / "blst.so", *flags, *sources)[name]}


def variants(name):
    """By symbol, each function that this machine has for the routine."""
    return _blst(name) if name.startswith("blst_") else _s2n_bignum(name)
