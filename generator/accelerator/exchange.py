"""The ROM and the scripts of a whole SIDH exchange."""

from collections.abc import Iterable, Iterator

from emulate.accelerator.design import LADDER, Design
from emulate.accelerator.exchange_blocks import CARRIED, PARTIES, meaning_of, variables
from emulate.accelerator.machine import Accelerator
from emulate.sike.parameters import Parameters

from ..algebra.strategy import Strategy
from .blocks import Block, Rom

_MOST_WAITING = 16


class _Exchange:
    def __init__(self, parameters: Parameters, machine: Accelerator, overlap: bool) -> None:
        self.parameters, self.overlap = parameters, overlap
        self.rom = rom = Rom(parameters.p, machine, in_fp2=True)
        # A third of the registers may go to the stack.
        self.depth = max(len(CARRIED) + 1, min(_MOST_WAITING, machine.registers // 12))
        for name in variables(self.depth):
            rom.variable(name)
        # Writing these first gives every constant its register.
        for name in (f"start {party} {number}" for number in (1, 2) for party in PARTIES):
            meaning_of(name, parameters)(block := Block(rom, False))
            block.tasks()
        for bit in (0, 1):
            self._added(f"{LADDER} {bit}")

    def _added(self, name: str) -> str:
        self.rom.add(name, meaning_of(name, self.parameters, self.overlap))
        return name

    def _blocks(self, degree: int, moves: Iterable[tuple[str, int]]) -> Iterator[str]:
        for move, waiting in moves:
            names = {"push": f"push {waiting}", "multiply": f"multiply by {degree}"}
            yield self._added(names.get(move, f"isogeny of degree {degree} on {waiting} points"))

    def rounds(self, name: str, party: int) -> dict[str, list[str]]:
        parameters, rounds = self.parameters, {}
        degree, steps = (4, parameters.twos // 2) if party == 2 else (3, parameters.threes)
        priced = [("multiply", 0), ("push", 0), *(("isogeny", n) for n in range(self.depth + 1))]
        multiply, push, *isogeny = (self.rom.blocks[b].cycles for b in self._blocks(degree, priced))
        strategy = Strategy(steps, multiply, push, isogeny)
        for number, carried in ((1, len(CARRIED)), (2, 0)):
            start, finish = (self._added(f"{end} {name} {number}") for end in ("start", "finish"))
            script = [start, *[LADDER] * parameters.ladder_bits(party)]
            if party == 2 and parameters.twos % 2:
                down = [("multiply", 0)] * (parameters.twos - 1)
                script += self._blocks(2, [("push", carried), *down, ("isogeny", carried + 1)])
            script += self._blocks(degree, strategy.moves(steps, carried))
            rounds[f"{name} {number}"] = [*script, finish]
        return rounds


def exchange_design(parameters: Parameters, machine: Accelerator, overlap: bool = True) -> Design:
    """Without `overlap`, an isogeny maps one point after another."""
    exchange, rounds = _Exchange(parameters, machine, overlap), dict[str, list[str]]()
    for name, party in PARTIES.items():
        rounds |= exchange.rounds(name, party)
    used = {block for script in rounds.values() for block in script}
    blocks = [name for name in exchange.rom.blocks if name in used or name.startswith(LADDER)]
    return exchange.rom.design(blocks, rounds=rounds)
