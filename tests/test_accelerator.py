"""Microcode, and the simulator that checks it."""

import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from msgspec import structs
from support import assert_refused, fieldsmith, random_formula

from emulate.accelerator.checks import simulate
from emulate.accelerator.design import load_design
from emulate.accelerator.microcode import ADD, Word
from emulate.accelerator.proof import prove_design
from emulate.accelerator.simulator import Simulator
from emulate.errors import Fault
from emulate.model.formulas import bundled, bundled_formulas, parse_formula
from emulate.proof import Proof
from emulate.sike.parameters import parameter_sets
from generator import load_spec
from generator.accelerator.blocks import design_for
from generator.accelerator.description import load_machine
from generator.accelerator.exchange import exchange_design

P = 2**61 - 1
MACHINE = load_machine(P)
SUM, PRODUCT = Word(ADD, 2, 0, 1), Word(multiplier=2, multiplier_to=3)


@pytest.mark.parametrize(("prime", "latency"), [("p503", 98), ("p751", 145)])
def test_the_default_machine_is_within_a_cycle_of_the_papers(prime, latency):
    machine = load_machine(load_spec(prime).p)
    assert (machine.multiplier_latency, machine.registers) == (latency, 256)


@pytest.mark.parametrize("name", [x for x in bundled_formulas() if not bundled(x).bits])
def test_bundled_formulas_run_with_no_hazard_and_are_proved(name):
    design = design_for(bundled(name), P, MACHINE)
    assert 0 < simulate(design).multiplier_use <= 1
    assert prove_design(design) == {"formula": Proof("proved")}


@pytest.mark.parametrize("seed", range(30))
def test_random_formulas_on_random_machines(seed):
    numbers = random.Random(seed)
    timings = ("adder_latency", "adder_interval", "multiplier_latency", "multiplier_interval")
    machine = structs.replace(
        MACHINE,
        **{name: numbers.randint(1, 9) for name in timings},
        ports=numbers.randint(2, 5),
        read_cycles=numbers.randint(0, 2),
        multipliers=numbers.choice((2, 4)),
        registers=40,
    )
    p = numbers.choice((7, P, 2**55 - 169))
    design = design_for(parse_formula("g", random_formula(numbers)), p, machine)
    assert simulate(design).cycles
    assert prove_design(design) == {"formula": Proof("proved")}


@pytest.mark.parametrize(
    ("words", "hazard"),
    [
        ([SUM, SUM._replace(adder_to=4)], "the adder is busy"),
        ([PRODUCT._replace(wait=1), PRODUCT._replace(multiplier_to=4)], "multiplier 2 is busy"),
        ([Word(), PRODUCT], "only on even cycles"),
        ([SUM._replace(wait=1), Word(ADD, 4, 2, 0)], "read before its result is stored"),
        ([SUM, Word(store_sum=1)], "stored before it is ready"),
        ([SUM._replace(multiplier=2)], "needs 4 ports"),
        ([SUM._replace(wait=9), SUM._replace(store_sum=1)], "needs 3 ports"),
        ([Word(ADD, 2, 0, 9)], "never written"),
        ([SUM._replace(wait=1), Word(ADD, 4, wait=9), Word(store_sum=1)], "overwritten"),
        ([SUM._replace(last=1)], "ends before"),
    ],
)
def test_each_hazard_stops_the_simulator(words, hazard):
    with pytest.raises(Fault, match=hazard):
        Simulator(structs.replace(MACHINE, adder_interval=2), P, words, {0: 5, 1: 6}).run(0)


def test_overlapping_points_gains_and_fits_few_registers():
    def cycles(overlap=True, **changes):
        p = load_spec("p503").p
        machine = structs.replace(load_machine(p), **changes)
        return simulate(design_for(bundled("isog4", 4), p, machine, overlap)).cycles.total()

    assert cycles(multipliers=10) < cycles() < cycles(overlap=False) / 1.5
    assert cycles(registers=66) > cycles()


@pytest.mark.long
def test_an_exchange_is_right_and_within_the_papers_cycles():
    parameters = parameter_sets()["SIKEp503"]
    design = exchange_design(parameters, load_machine(parameters.p))
    assert simulate(design).cycles.total() <= 2_805_260
    assert set(prove_design(design).values()) == {Proof("proved")}
    uneven = {**design.blocks, "ladder 1": design.blocks["multiply by 4"]}
    with pytest.raises(Fault, match="depends on the secret"):
        simulate(replace(design, blocks=uneven))
    assert prove_design(replace(design, blocks=uneven))["ladder 1"].verdict != "proved"
    last = design.blocks["ladder 1"] - 1
    slow = [*design.rom[:last], design.rom[last]._replace(wait=2), *design.rom[last + 1 :]]
    assert "on the secret" in prove_design(replace(design, rom=slow))["ladder 0"].detail
    with pytest.raises(Fault, match="never written"):
        simulate(replace(design, rounds={**design.rounds, "Bob 1": []}))


def test_the_files_and_a_fault_in_the_rom(tmp_path):
    (tmp_path / "m.toml").write_text('multipliers = 4\nmultiplier_latency = "2 * m"\n')
    options = ("--prime", P, "--target", "accelerator", "--machine", "m.toml", "--prefix", "f")
    done = fieldsmith("formula", "xdbl", *options, cwd=tmp_path)
    assert "for 4 multipliers" in done.stdout
    design = load_design(manifest := tmp_path / "f_xdbl_microcode.json")
    assert design.machine.multiplier_latency == 8
    assert (tmp_path / "f_xdbl_microcode.lst").read_text().count("store") == len(
        simulate(design).starts
    )
    bars = ElementTree.parse(tmp_path / "f_xdbl_microcode.svg").findall("{*}rect")
    assert len(bars) == 1 + len(simulate(design).starts)
    assert fieldsmith("verify", manifest).returncode == 0
    wrong = replace(design, rom=[design.rom[0]._replace(adder_a=5), *design.rom[1:]])
    (tmp_path / "f_xdbl_microcode.rom").write_text(wrong.rom_image())
    done = fieldsmith("verify", manifest)
    assert (done.returncode, "where integers give" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("formula isog4 --points 40", "line 14: more live values than the machine's 256"),
        ("formula xdbl --multipliers 3", "in pairs"),
        ("formula xdbl --points 2", "no `each` line"),
        ("formula xdbl --wipe", "--wipe does not apply"),
        ("formula xdlb", "did you mean 'xdbl'"),
        ("exchange p248_5", "SIKE needs a prime 2^a*3^b-1"),
    ],
)
def test_refusals(tmp_path, arguments, cause):
    more = ("--prime", "p503", "-t", "accelerator") * arguments.startswith("formula")
    assert_refused(fieldsmith(*arguments.split(), *more, cwd=tmp_path), cause)
