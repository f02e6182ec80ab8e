"""Seeded samples of the long runs, and the checks on the docs."""

import figures
import fuzz
import manual
import pytest
import sweep

from emulate.model.machines import MACHINES

# Rust needs a tool that may be missing, and has samples in test_portable_rust.py.
TARGETS = [name for name, machine in MACHINES.items() if not machine.rust_targets]
CASES = list(sweep.cases(seed=0, primes=7, targets=TARGETS, most_bits=140, vary=True))[::3]


@pytest.mark.parametrize(("p", "target", "options"), CASES, ids=[case[1] for case in CASES])
@pytest.mark.long
def test_random_primes_are_proved(p, target, options):
    result = sweep.outcome(p, target, options)
    too_short_to_fold = options.get("redc") == "parallel" and p.bit_length() < 2 * 59
    assert result == "proved" or (too_short_to_fold and "needs 3 limbs" in result)


@pytest.mark.filterwarnings("ignore::emulate.errors.DoubtfulInput")
def test_no_parser_crashes():
    assert fuzz.crashes(150) == {}


def test_the_fuzzer_notices_a_crash(monkeypatch):
    monkeypatch.setattr(fuzz, "subjects", lambda _: {"n": ("12", fuzz.mutated_text, read_number)})
    assert "ValueError" in fuzz.crashes(20)["n", "read_number"]


def read_number(path):
    return int(path.read_text())


def answer():
    return "42\n"


def test_a_stale_figure_is_noticed_and_rewritten(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("Text\n<!-- figures: answer -->\n41\n<!-- end -->\n")
    monkeypatch.setattr(figures, "PAGES", [page])
    monkeypatch.setattr(figures, "BLOCKS", [answer])
    assert [figures.main(flags) for flags in (["--check"], [], ["--check"])] == [1, 0, 0]
    assert "-->\n42\n<!--" in page.read_text()


def test_a_command_in_the_manual_that_fails_is_noticed(tmp_path):
    (tmp_path / "page.md").write_text("```sh\nfieldsmith inspect 15 | cat\ntrue\n```\n")
    assert "composite" in manual.failure(tmp_path / "page.md")
