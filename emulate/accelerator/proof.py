"""Prove microcode: run each block on symbols, with the machine's timing, against its meaning."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..errors import Fault
from ..model.formulas.formula import residue
from ..model.formulas.functions import function_of
from ..model.programs.evaluation import Evaluator
from ..model.programs.graph import Function
from ..model.rings import PlainModulus
from ..model.towers import Element, Tower, quadratic
from ..proof.deadline import DEFAULT_TIME_LIMIT, OutOfTime, time_limited
from ..proof.kernel.residues import Residue, Residues
from ..proof.outcome import Proof, Stuck
from ..sike.parameters import parameters_for
from .checks import simulate
from .design import LADDER, Design
from .exchange_blocks import PARTIES, Block, meaning_of
from .processor import Processor
from .radix import Radix


class _Held(NamedTuple):
    """A register holds R times this residue, modulo p, and is at most `most`."""

    residue: Residue
    most: int


class _Run(Processor[_Held]):
    def __init__(self, design: Design) -> None:
        super().__init__(design.machine, design.rom)
        self.radix = Radix(design.p)
        self.ring = Residues(PlainModulus(design.p))

    def held(self, value: Residue, most: int) -> _Held:
        if most >= self.radix.below:
            raise Stuck("cannot show that a value stays below twice the scaled modulus")
        return _Held(value, most)

    def _sum(self, subtracts: bool, a: _Held, b: _Held) -> _Held:
        """Its operands are in range, so one correction by the bound brings it into range."""
        total = a.residue - b.residue if subtracts else a.residue + b.residue
        most = self.radix.below - 1
        return self.held(total, most if subtracts else min(most, a.most + b.most))

    def _product(self, a: _Held, b: _Held) -> _Held:
        """It is (a b + q M) / R, for the scaled modulus M and some q below R."""
        most = (a.most * b.most + (self.radix.r - 1) * self.radix.scaled) // self.radix.r
        return self.held(a.residue * b.residue, most)


class _Meaning:
    """What the registers must hold after a block."""

    def __init__(self, design: Design, ring: Residues, before: dict[int, Residue]) -> None:
        self._design, self._ring, self._before = design, ring, before
        self._tower = quadratic(design.p, -1) if design.width == 2 else Tower(design.p)
        self.written: dict[int, Residue] = {}

    def _element(self, parts: Sequence[Residue | int]) -> Element:
        whole = self._tower.embedded(parts)
        return tuple(map(self._ring.residue, whole))

    def constant(self, value: Fraction | int) -> Element:
        return self._element([residue(Fraction(value), self._design.p)])

    def read(self, *names: str, phase: int = 0) -> list[Element]:
        places = (range(x, x + self._design.width) for x in map(self._design.variable, names))
        return [self._element([self._before[at] for at in each]) for each in places]

    def write(self, names: Sequence[str], values: Sequence[Element]) -> None:
        for first, value in zip(map(self._design.variable, names), values, strict=True):
            self.written.update(enumerate(value, first))

    def apply(self, function: Function, *inputs: Element) -> list[Element]:
        return [self._element(each) for each in Evaluator(self._ring).call(function, inputs)]


def _meaning(design: Design, name: str) -> Callable[[Block], None]:
    if not (formula := design.formula):
        return meaning_of(name, parameters_for(design.p))

    def write(block: Block) -> None:
        inputs = block.read(*(f"in {name}" for name in formula.inputs))
        outputs = block.apply(function_of(formula, PlainModulus(design.p)), *inputs)
        block.write([f"out {name}" for name in formula.outputs], outputs)

    return write


def _owners(design: Design) -> dict[int, str]:
    """By register, the variable or the constant that it belongs to."""
    owners = {register: f"the constant in register {register}" for register in design.constants}
    for name, first in design.variables.items():
        for register in range(first, first + design.width):
            if owners.setdefault(register, name) != name:
                raise Fault(f"{name} shares a register with {owners[register]}")
    return owners


def _prove_block(design: Design, name: str) -> int:
    """Return its cycles. Whatever the block is not meant to write must keep its value."""
    run, owners = _Run(design), _owners(design)
    before = {register: run.ring.unknown(register) for register in owners}
    before |= {register: run.ring.residue(x) for register, x in design.constants.items()}
    for register, value in before.items():
        # Only an exchange keeps its results from one block to the next.
        if not (design.formula and owners[register].startswith("out ")):
            run.put(register, run.held(value, run.radix.below - 1))
    run.run(design.entry(name))
    if not run.is_as_at_the_start:
        raise Fault("it ends on an odd cycle, or with a unit that is still busy")
    _meaning(design, name)(meaning := _Meaning(design, run.ring, before))
    for register, value in (before | meaning.written).items():
        if run.read(register).residue != value:
            raise Stuck(f"cannot show that {owners[register]} has the right value")
    return run.cycle


def prove_design(design: Design, time_limit: float = DEFAULT_TIME_LIMIT) -> dict[str, Proof]:
    """A verdict for each block. Where a proof sticks, the trials look for a wrong result."""
    rounds = (f"{party} {number}" for party in PARTIES for number in (1, 2))
    used = {block for name in rounds for block in design.script(name)}
    steps = [f"{LADDER} {bit}" for bit in (0, 1) if LADDER in used]
    proofs, cycles = dict[str, Proof](), {}
    for name in dict.fromkeys([*steps, *sorted(used - {LADDER})]):
        try:
            with time_limited(time_limit):
                cycles[name], proofs[name] = _prove_block(design, name), Proof("proved")
        except Fault as fault:
            proofs[name] = Proof("refuted", str(fault))
        except (Stuck, OutOfTime) as reason:
            proofs[name] = Proof("not proved", str(reason))
    if len({cycles[name] for name in steps if name in cycles}) > 1:
        proofs |= dict.fromkeys(steps, Proof("refuted", "its time depends on the secret"))
    stuck = {name: proof for name, proof in proofs.items() if proof.verdict == "not proved"}
    # A wrong result can be laid at a block's door only if every other block is proved.
    if len(stuck) == 1 and len(cycles) == len(proofs) - 1:
        try:
            simulate(design)
        except Fault as fault:
            proofs |= dict.fromkeys(stuck, Proof("refuted", str(fault)))
    return proofs
