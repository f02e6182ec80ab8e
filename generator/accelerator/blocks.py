"""Blocks of microcode that share one register memory."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from emulate.accelerator.design import FORMULA, Design, joined
from emulate.accelerator.machine import Accelerator
from emulate.accelerator.microcode import ADD, SUBTRACT
from emulate.model.formulas import Formula
from emulate.model.formulas.formula import residue
from emulate.model.formulas.functions import function_of
from emulate.model.primes import default_nonresidue
from emulate.model.programs.graph import Function
from emulate.model.rings import PlainModulus

from ..algebra import extensions
from ..form.rewriting import Rewriter, Style
from .scheduler import MULTIPLY, Schedule, Task, TooManyValues, schedule

_OPERATIONS = {"add": ADD, "sub": SUBTRACT, "neg": SUBTRACT, "mul": MULTIPLY, "sqr": MULTIPLY}


@dataclass(frozen=True)
class Wired:
    """An element of a block."""

    node: int


class Block:
    """Records what is read from variables and written to them."""

    def __init__(self, rom: "Rom", schoolbook: bool) -> None:
        """Four products for one of Fp2 take more multipliers, but wait for fewer sums."""
        method = extensions.schoolbook if schoolbook else extensions.karatsuba
        modulus = PlainModulus(rom.p, default_nonresidue(rom.p))
        self.rom = rom
        self.rewriter = Rewriter("block", Style(modulus, only_in_fp=method))
        self.graph = self.rewriter.form
        self.tower = self.graph.fp2 if rom.width == 2 else self.graph.fp
        # Each input node has a register and a phase, and each output register has a node.
        self._inputs: dict[int, tuple[int, int]] = {}
        self._outputs: dict[int, int] = {}

    def constant(self, value: Fraction | int) -> Wired:
        parts = self.tower.embedded([residue(Fraction(value), self.rom.p)])
        return Wired(self.graph.constant(parts, self.tower))

    def read(self, *names: str, phase: int = 0) -> list[Wired]:
        values = []
        for first in map(self.rom.variable, names):
            registers = range(first, first + self.rom.width)
            parts = {self.graph.shared("input", (), self.graph.fp, x): x for x in registers}
            self._inputs |= {node: (register, phase) for node, register in parts.items()}
            values.append(Wired(self.graph.pack(list(parts), self.tower)))
        return values

    def write(self, names: Sequence[str], values: Sequence[Wired]) -> None:
        for first, value in zip(map(self.rom.variable, names), values, strict=True):
            for index in range(self.rom.width):
                self._outputs[first + index] = self.graph.part(value.node, index, self.graph.fp)

    def apply(self, function: Function, *inputs: Wired) -> list[Wired]:
        results = self.rewriter.inline(function, [each.node for each in inputs])
        return [Wired(node) for node in results]

    def tasks(self) -> list[Task]:
        tasks: list[Task] = []
        places = {node: ~register for node, (register, _) in self._inputs.items()}
        phases = {node: phase for node, (_, phase) in self._inputs.items()}
        for index in self.graph.needed_for(list(self._outputs.values())):
            (step, nodes, value), line = self.graph.nodes[index], self.graph.lines[index]
            if step == "constant":
                places[index] = ~self.rom.constant(value[0], line)
            elif nodes:
                a = ~self.rom.constant(0, line) if step == "neg" else places[nodes[0]]
                phases[index], places[index] = max(phases.get(x, 0) for x in nodes), len(tasks)
                operands = a, places[nodes[-1]]
                tasks.append(Task(_OPERATIONS[step], operands, line, phase=phases[index]))
        for register, node in self._outputs.items():
            if (place := places[node]) >= 0 and tasks[place].target is None:
                tasks[place] = tasks[place]._replace(target=register)
            else:
                line = self.graph.lines[node]
                operands = place, ~self.rom.constant(0, line)
                tasks.append(Task(ADD, operands, line, register, phases.get(node, 0)))
        return tasks


class Rom:
    def __init__(self, p: int, machine: Accelerator, in_fp2: bool) -> None:
        self.p, self.machine, self.width = p, machine, 2 if in_fp2 else 1
        self.variables: dict[str, int] = {}
        self.blocks: dict[str, Schedule] = {}
        self._constants: dict[int, int] = {}
        self._taken = 0

    def _take(self, count: int, line: int) -> int:
        assert not self.blocks, "an earlier block may use this register as a temporary"
        self._taken += count
        if self._taken > self.machine.registers:
            raise TooManyValues(line, self.machine)
        return self._taken - count

    def variable(self, name: str, line: int = 0) -> int:
        if name not in self.variables:
            self.variables[name] = self._take(self.width, line)
        return self.variables[name]

    def constant(self, value: Fraction | int, line: int = 0) -> int:
        if (reduced := residue(Fraction(value), self.p)) not in self._constants:
            self._constants[reduced] = self._take(1, line)
        return self._constants[reduced]

    def add(self, name: str, write: Callable[[Block], None]) -> None:
        """Temporaries take all the registers that variables and constants have left."""
        if name not in self.blocks:
            rivals = []
            for schoolbook in (False, True)[: self.width]:
                write(block := Block(self, schoolbook))
                rivals.append(block.tasks())
            spare = range(self._taken, self.machine.registers)
            schedules = [schedule(rivals[0], self.machine, spare)]
            with suppress(TooManyValues):
                schedules += [schedule(tasks, self.machine, spare) for tasks in rivals[1:]]
            self.blocks[name] = min(schedules, key=lambda each: each.cycles)

    def design(self, blocks: Sequence[str], **purpose: Any) -> Design:
        words, entries = joined({name: self.blocks[name].words for name in blocks})
        constants = {register: value for value, register in self._constants.items()}
        return Design(self.p, self.machine, words, entries, self.variables, constants, **purpose)


def design_for(formula: Formula, p: int, machine: Accelerator, overlap: bool = True) -> Design:
    """Without `overlap`, each point waits for the one before."""
    formula.require_fit_for(p)
    formula.require_no_choice("the accelerator")
    rom, each = Rom(p, machine, formula.in_fp2), len(formula.repeated)
    sides: Mapping[str, Mapping[str, int]] = {"in": formula.inputs, "out": formula.outputs}
    for side, named in sides.items():
        for name, node in named.items():
            rom.variable(f"{side} {name}", formula.graph.lines[node])

    def write(block: Block) -> None:
        inputs = []
        for index, name in enumerate(formula.inputs):
            waits = not overlap and formula.points > 1 and index < each * formula.points
            inputs += block.read(f"in {name}", phase=1 + index // each if waits else 0)
        outputs = block.apply(function_of(formula, block.graph.modulus), *inputs)
        block.write([f"out {name}" for name in formula.outputs], outputs)

    rom.add(FORMULA, write)
    return rom.design([FORMULA], formula=formula)
