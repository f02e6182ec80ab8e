import mutation
import pytest
from common import ROOT

from emulate import load_manifest
from emulate.proof import Proof

EFFORT = 0.1


def tally(found):
    return [outcome for outcome, _ in found]


@pytest.mark.parametrize("target", mutation.TARGETS)
def test_no_wrong_mutant_is_proved(target):
    found = mutation.generated_outcomes(target, "2^89-1", "mul", 3, effort=EFFORT)
    assert [each for each in found if each[0] in (mutation.WRONG, mutation.ERROR)] == []
    assert len(found) == 3
    assert mutation.CAUGHT in tally(found)


def test_the_run_would_expose_a_prover_that_accepts_anything(monkeypatch, capsys):
    monkeypatch.setattr(mutation, "attempt_proof", lambda *_: Proof("proved"))
    assert mutation.main([str(ROOT / "docs/example/add127.json"), "-n", "2", "--kind", "drop"]) == 1
    assert f"{mutation.WRONG}: add of" in capsys.readouterr().out


def test_the_run_would_expose_a_check_that_crashes(monkeypatch):
    monkeypatch.setattr(mutation, "verify_kernel", lambda *_: {}["planted"])
    manifest = load_manifest(ROOT / "docs/example/add127.json")
    assert tally(mutation.outcomes(manifest, "add", 1)) == [mutation.ERROR]
