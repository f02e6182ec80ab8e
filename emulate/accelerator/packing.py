"""The short words that the circuit's ROM holds.

With two ports, at most one operation starts in a cycle. And the circuit stores each result by
itself, in the cycle when it is ready. So a word needs one set of registers and no stores, and the
ROM takes about a quarter of the bits.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import Fault
from .machine import Accelerator
from .microcode import LONGEST_WAIT, Word, with_waits

# The operations are 0 for none, ADD, SUBTRACT, and then a product on each pair of multipliers.
FIRST_PAIR = 3
# Those of a block RAM.
PORTS = 2


class Packed(NamedTuple):
    operation: int = 0
    to: int = 0
    a: int = 0
    b: int = 0
    wait: int = 0
    last: int = 0


def packed_bits(machine: Accelerator) -> Packed:
    at, operations = (machine.registers - 1).bit_length(), FIRST_PAIR + machine.multipliers // 2
    return Packed((operations - 1).bit_length(), at, at, at, LONGEST_WAIT.bit_length(), 1)


def _timed(rom: Sequence[Word] | Sequence[Packed], entry: int) -> Iterator[tuple[int, int]]:
    """The cycle and the address of each word of a block, and then the cycle of its end."""
    cycle = 0
    for address in range(entry, len(rom)):
        yield cycle, address
        cycle += 1 + rom[address].wait
        if rom[address].last:
            yield cycle, address
            return
    raise Fault("it runs past the end of the ROM")


def packed_block(rom: Sequence[Word], entry: int) -> list[Packed]:
    (*words, (end, _)), starts = _timed(rom, entry), {}
    for cycle, word in ((cycle, rom[address]) for cycle, address in words):
        if word.multiplier:
            operation = FIRST_PAIR + (word.multiplier - 1) // 2
            operands = word.multiplier_to, word.multiplier_a, word.multiplier_b
            starts[cycle] = Packed(operation, *operands)
        elif word.adder:
            starts[cycle] = Packed(word.adder, word.adder_to, word.adder_a, word.adder_b)
    return with_waits(starts, end, Packed())


def unpacked_block(rom: Sequence[Packed], entry: int, machine: Accelerator) -> list[Word]:
    """What the circuit does in each cycle. The cycle's parity picks a multiplier of the pair."""
    (*starts, (end, _)), words = _timed(rom, entry), dict[int, Word]()

    def note(cycle: int, **fields: int) -> None:
        if cycle < end:
            words[cycle] = words.get(cycle, Word())._replace(**fields)

    for cycle, (operation, to, a, b, _, _) in ((cycle, rom[at]) for cycle, at in starts):
        if operation >= FIRST_PAIR:
            unit = 2 * (operation - FIRST_PAIR) + 2 - cycle % 2
            note(cycle, multiplier=unit, multiplier_to=to, multiplier_a=a, multiplier_b=b)
            note(cycle + machine.latency(unit), store_product=unit)
        elif operation:
            note(cycle, adder=operation, adder_to=to, adder_a=a, adder_b=b)
            note(cycle + machine.latency(0), store_sum=1)
    return with_waits(words, end, Word())
