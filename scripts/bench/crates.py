"""The table that times our crates from Rust. crate_calls/lib.rs has the work."""

import ctypes
import random
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from common import ROOT, fieldsmith
from figures import table

from generator.spec import load_spec

from .contest import least_times
from .native import BUILD, TARGET, Call, obstacle, output_of
from .rows import IFMA

_SCALARS = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001
_BASE = load_spec("bls12_381").p
_POINTS, _SHORT = 1 << 16, 1024
_OF_SCALARS = f"{_SCALARS:#x} --generator 7 --ops half,butterflies,vec_scale,vec_mul,vec_inv"
# By name, what follows `fieldsmith package`.
_CRATES = {
    "scalars": _OF_SCALARS,
    "scalars_in_words": f"{_OF_SCALARS} --no-simd",
    "base": "bls12_381 --ops mul",
}


class Race(NamedTuple):
    label: str
    ours: str
    other: str
    # What the table calls the other side.
    against: str
    # A call's time is divided by this.
    share: int = _SHORT
    needs: tuple[str, ...] = ()
    p: int = _SCALARS


_LOOP = "scalars_mul_loop", "a loop of our `mul`"
_FFT = "halo2curves_ntt", "halo2curves' `best_fft`", _POINTS
_RACES = (
    Race(
        "BN254's scalars, `x * y` in a chain", "scalars_chain", "halo2curves_chain", "halo2curves"
    ),
    Race("BLS12-381, `x * y` in a chain", "base_chain", "blst_chain", "`blst_fp_mul`", p=_BASE),
    Race("`vec_mul`, with IFMA", "scalars_vec_mul", *_LOOP, needs=IFMA),
    Race("`batch_invert`, with IFMA", "scalars_batch_invert", *_LOOP, needs=IFMA),
    Race("`batch_invert`, `--no-simd`", "scalars_in_words_batch_invert", *_LOOP),
    Race("`vec_invert`, `--no-simd`", "scalars_in_words_vec_invert", *_LOOP),
    Race("NTT of 2^16 points, with IFMA", "scalars_ntt", *_FFT, needs=IFMA),
    Race("NTT of 2^16 points, `--no-simd`", "scalars_in_words_ntt", *_FFT),
)


def _library():
    folder = BUILD / "crate_calls"
    shutil.copytree(Path(__file__).with_name("crate_calls"), folder, dirs_exist_ok=True)
    for name, words in _CRATES.items():
        print(f"fieldsmith package {words}", file=sys.stderr)
        options = "--lang", "rust", "--target", TARGET, "--prefix", name, "-o", folder / name
        # The tests and proofs of each crate take minutes.
        done = fieldsmith("package", *words.split(), *options, "--no-verify", cwd=ROOT)
        if done.returncode:
            sys.exit(done.stderr)
    paths = "--manifest-path", folder / "Cargo.toml", "--target-dir", folder / "target"
    output_of("cargo", "build", "--release", *paths)
    return ctypes.CDLL(str(folder / "target/release/libcrate_calls.so"))


def _checked_calls(library, race):
    """Every side keeps an element in Montgomery form, so they can take the same bytes."""
    source, p, size = random.Random(race.label), race.p, -(-race.p.bit_length() // 64) * 8
    numbers = [[source.randrange(1, p) for _ in range(_POINTS)] for _ in range(3)]
    contents = [b"".join(x.to_bytes(size, "little") for x in each) for each in numbers]
    calls = [Call(library[name], contents) for name in (race.ours, race.other)]
    found, expected = (
        [int.from_bytes(data[at : at + size], "little") % p for at in range(0, len(data), size)]
        for data, _ in map(Call.outcome, calls)
    )
    if race.ours.endswith("invert"):
        given = numbers[0 if "batch" in race.ours else 1]
        inverses = (pow(x, -1, p) * 256 ** (2 * size) % p for x in given[:_SHORT])
        expected = [*inverses, *numbers[0][_SHORT:]]
    if found != expected:
        sys.exit(f"{race.label}: our result is wrong")
    return calls


def crate_table():
    library = _library()
    calls = {race: _checked_calls(library, race) for race in _RACES if not obstacle(race.needs)}
    least = least_times([call for pair in calls.values() for call in pair])

    def cells(race):
        if race not in calls:
            return [race.label, f"skipped: {obstacle(race.needs)}", "", "", ""]
        ours, other = (1e9 * least[call] / race.share for call in calls[race])
        return [race.label, f"{ours:.1f}", f"{other:.1f}", f"{ours / other:.2f}", race.against]

    head = ["For each element", "Ours, ns", "The other, ns", "Share", "The other"]
    return table(head, list(map(cells, _RACES)))
