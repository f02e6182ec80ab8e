"""Each method of search, against brute force or a published count."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import Future
from math import prod
from unittest import mock

import gmpy2
import numpy as np
import pytest
from support import assert_refused, assert_sound, build, fieldsmith

from generator import load_spec
from generator.search import exhaustive, pairing
from generator.search.neighbours import Neighbours
from generator.search.pell import Pell
from generator.search.pte import ProuhetTarryEscott, solutions, value
from generator.search.run import Run
from generator.search.scanning import scan
from generator.search.smooth import is_smooth, multiples, primes_up_to
from generator.search.word_arrays import laid_out
from generator.search.zero_words import Goal


class InThisProcess:
    count = 1

    def share(self, value):
        return value

    def submit(self, function, *arguments):
        done = Future()
        done.set_result(function(*arguments))
        return done


def results(search):
    return list(search.found(Run(InThisProcess(), None, print)))


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_table_1_of_the_umaal_paper(monkeypatch):
    monkeypatch.setitem(exhaustive._DEVICES, "cpu", (1 << 23, 1 << 15, 1))
    search = exhaustive.Exhaustive(Goal(11, 353, 479, 1, 32), "cpu")
    assert results(search) == []
    assert [line.split()[3] for line in search.summary()][2:4] == ["1072157", "43976602"]


def planted_scans():
    """A zero word in each place, which a start reaches only after some steps."""
    generator = random.Random(0)
    for least, most in ((65, 96), (97, 128), (90, 170)):
        goal, starts = Goal(7, least, most, 1, 32), [1, 11]
        for bits in (least, most):
            for word in range(1, (bits - 1) // 32):
                m = (generator.getrandbits(bits) | 1 << bits - 1) & ~(2**32 - 1 << 32 * word)
                starts.append((m | 1 << 31) // 315)
        yield goal, starts


def assert_scans_agree_with_integers(device):
    for goal, starts in planted_scans():
        starts = starts[2:] if device == "cuda" else starts
        every = [m for x in starts for m in multiples(x, (3, 5, 7), 1 << goal.max_bits)]
        count, suspects = scan(goal, device, starts, (5, 7))
        assert count == sum(m.bit_length() >= goal.min_bits for m in every)
        assert set(filter(goal.is_met_by, suspects)) == set(filter(goal.is_met_by, every)) != set()


def test_the_cpu_scan_agrees_with_integers():
    assert_scans_agree_with_integers("cpu")


def assert_split_launches_agree_with_integers():
    """With two blocks to a launch, and then with thread numbers that no 32 bits hold."""
    from generator.search import scan_cuda

    launches, kernel_for = [], scan_cuda._kernel

    class Counted:
        def __init__(self, *sizes):
            self.kernel = kernel_for(*sizes)

        def __getitem__(self, shape):
            launches.append(shape[0])
            return self.kernel[shape]

    with mock.patch.multiple(scan_cuda, _MOST_BLOCKS=2, _kernel=Counted):
        assert_scans_agree_with_integers("cuda")
    assert max(launches) == 2

    outer, inner = laid_out([1, 1 << 64 | 1], 3), laid_out([1], 3)
    ends, out = np.array([0, 1 << 39, (1 << 39) + 1], np.uint64), np.zeros(2000, np.int64)
    kernel_for(65, 66)[1, 128](*outer, *inner, ends, out, (1 << 39) // 128)
    marked, counters, pairs = np.split(out, [1, 1 + scan_cuda._COUNTERS])
    assert (marked[0], counters.sum(), *pairs[:2]) == (1, 2, 1, 0)


@pytest.mark.long
def test_the_cuda_scan_agrees_with_integers_in_the_simulator(monkeypatch, request):
    monkeypatch.setenv("NUMBA_ENABLE_CUDASIM", "1")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    code = "import test_search_primes as t; t.assert_split_launches_agree_with_integers()"
    subprocess.run([sys.executable, "-c", code], cwd=request.path.parent, check=True)
    sizes = ("--bound", 5, "--min-bits", 65, "--max-bits", 80)
    done = fieldsmith("search", "zero-words", *sizes, "--device", "cuda")
    expected = sum(m >> 64 > 0 for m in multiples(1, (3, 5), 2**80))
    assert f"in all: {expected} candidates" in done.stderr


@pytest.mark.long
def test_the_lattice_finds_a_prime_with_two_zero_words_that_generate_takes(tmp_path):
    wanted = ("--bound", 127, "--min-bits", 353, "--max-bits", 382, "--zeros", 2, "--x", 384)
    done = fieldsmith(
        "search", "zero-words", *wanted, "--limit", 1, "--specs", tmp_path, "--format", "json"
    )
    [row], [spec] = rows(done), tmp_path.glob("*.toml")
    m = int(row["m"], 16)
    assert is_smooth(m, prod(primes_up_to(127)))
    assert m >> 32 & 2**64 - 1 == 0
    assert load_spec(spec).p == (m << 384) - 1
    for prime in (spec, "p750zz"):
        report = assert_sound(build(tmp_path, prime, ops="redc"))
        assert report.kernels["redc"].counts.multiplies == 240


def test_pell_is_exact_and_neighbours_come_close():
    exact, primorial = results(Pell(41)), prod(primes_up_to(41))
    assert len(set(exact)) == len(exact) == 869
    assert {n for n in exact if n < 20000} == {
        n for n in range(1, 20000) if is_smooth(n * (n + 1), primorial)
    }
    closure = results(Neighbours(41))
    assert set(closure) <= set(exact)
    assert len(closure) == len(set(closure)) > 860


def test_the_closure_for_100_and_its_shortcuts():
    whole = set(results(Neighbours(100)))
    assert len(whole) == 13333
    for shortcut in ({"ratio": 1.5}, {"places": 300}, {"least_yield": 100}):
        found = set(results(Neighbours(100, **shortcut)))
        assert found < whole
        assert len(found) > 0.9 * len(whole)


@pytest.mark.parametrize("bits", [20, 44, 51, 53, 64, 80, 99, 101, 140, 500])
def test_pairing_is_exact_at_every_size(bits):
    generator, twins = random.Random(bits), set()
    for _ in range(40):
        gap = generator.getrandbits(bits - generator.choice((1, 3, 15))) + 1
        b = (1 << bits) // gap * gap - generator.randrange(2)
        twins |= {b, b + gap, b + gap + 1}
    twins = sorted(twins)
    sets = [pairing.Twins.of(each) for each in ([], twins, [1])]
    found, _ = pairing.pair_batch(sets, [(n, 0, 0, 0, i) for i, n in enumerate(twins)])
    pairs = ((b, big) for i, big in enumerate(twins) for b in twins[:i])
    assert found == sorted({b * (B + 1) // (B - b) for b, B in pairs if b * (B + 1) % (B - b) == 0})
    assert len(found) >= 30


def test_the_sieve_finds_what_trying_every_x_finds():
    search, primorial = ProuhetTarryEscott(100, 20, 24, 4), prod(primes_up_to(100))
    smooth = {x for x in range(1, search.span().stop + 61) if is_smooth(x, primorial)}
    expected = set()
    for a, b in solutions(4):
        for x in search.span_of(a, b):
            if all(x - r in smooth and x + r in smooth for r in a + b):
                n, rest = divmod(value(a, x), value(b, x) - value(a, x))
                expected |= {n} if not rest and 20 <= (2 * n + 1).bit_length() <= 24 else set()
    assert sorted(results(search)) == sorted(expected) != []
    assert all(is_smooth(n * (n + 1), primorial) for n in expected)


@pytest.mark.long
def test_twins_give_primes_with_both_factorisations_and_go_on_from_a_saved_set(tmp_path):
    first = fieldsmith("search", "twins", "--bound", 31, "--method", "pell", "--format", "json")
    for row in rows(first):
        assert ("p" in row) == gmpy2.is_prime(2 * int(row["n"]) + 1)
    (tmp_path / "saved").write_text(first.stdout)
    options = ("--start", "saved", "--primes", "--specs", ".", "--best", 1, "--format", "json")
    primes = rows(fieldsmith("search", "twins", "--bound", 37, *options, cwd=tmp_path))
    assert {row["n"] for row in rows(first) if "p" in row} < {row["n"] for row in primes}
    for row in primes[-20:]:
        sides = f"{row['p_minus_1']} + 1", f"{row['p_plus_1']} - 1"
        assert {load_spec(side).p for side in sides} == {int(row["p"])}
    [spec] = tmp_path.glob("*.toml")
    assert load_spec(spec).p == max(int(row["p"]) for row in primes)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("zero-words --bound 53 --min-bits 353 --max-bits 479", "too large to finish"),
        ("zero-words --bound 13 --min-bits 400 --max-bits 300", "is above"),
        ("zero-words --bound 13 --min-bits 9 --max-bits 64", "more than 64 bits"),
        ("twins --bound 200 --method pell", "too large to finish"),
        ("twins --bound 20 --method pell --ratio 2", "is for --method neighbours"),
        ("twins --bound 20 --start missing", "cannot read"),
    ],
)
def test_refusals(arguments, cause):
    assert_refused(fieldsmith("search", *arguments.split()), cause)
