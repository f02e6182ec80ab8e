"""An image's instructions, decoded a function at a time."""

from collections.abc import Callable
from itertools import islice

from ...isa.machine import Machine
from ...isa.operands import Instruction
from ...model.image import Image
from ...model.manifest import Kernel
from ..outcome import Refuted, Stuck
from .footprint import Footprint
from .placement import StackPlacement

_LONGEST_INSTRUCTION = 16


class Code:
    """Bit 0 of a position is set for Thumb."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self._guarded_count = image.facts.guarded_count
        self.stack_placement = StackPlacement()
        self.footprint = Footprint()
        # It gives None where a callee's code cannot be followed.
        self.footprint_of: Callable[[Kernel], Footprint | None] = lambda callee: None
        # Whether a call keeps each register that its callee never writes.
        self.keeps_unwritten = False
        # Whether only the footprint is wanted, so that no claim on a result need be shown.
        self.is_surveyed = False
        self._decoded: dict[int, Instruction] = {}
        self._blocks: dict[int, list[Instruction]] = {}
        self._machine: Machine | None = None
        self._accepted: dict[tuple[int, int], bool] = {}

    def accepted_on(self, machine: Machine) -> dict[tuple[int, int], bool]:
        """What is known of the instructions that have run, by their position and their address."""
        if machine is not self._machine:
            self._machine = machine
            self._accepted = {}
        return self._accepted

    @property
    def sections_entered(self) -> frozenset[int]:
        """The address of each section of which it has read any instruction."""
        sections = (self.image.section_at(self.image.even(each)) for each in self._decoded)
        return frozenset(each.address for each in sections if each)

    def _decode_from(self, position: int) -> None:
        start = self.image.even(position)
        section = self.image.section_at(start)
        thumb = position - start
        if section is None or not section.executable:
            return
        if section.alignment < (needed := 2 if thumb else self.image.facts.code_alignment):
            raise Refuted(f"its code is in a section that need not be aligned to {needed} bytes")
        symbols = map(self.image.even, self.image.symbols.values())
        later = (at for at in symbols if at > start + _LONGEST_INSTRUCTION)
        size = min(later, default=start + len(section.data)) - start
        stream = self.image.instructions(start, size, bool(thumb))
        for instruction in stream:
            self._decoded[instruction.address | thumb] = instruction
            # The same bytes mean something else to a branch that lands inside an IT block.
            for _ in range(self._guarded_count(instruction)):
                next(stream, None)

    def at(self, position: int) -> Instruction:
        if position not in self._decoded:
            self._decode_from(position)
        if position not in self._decoded:
            raise Stuck("it runs into bytes that are not an instruction")
        return self._decoded[position]

    def block_after(self, it: Instruction) -> list[Instruction]:
        """The instructions that an IT guards, with their conditions."""
        if it.address not in self._blocks:
            count = self._guarded_count(it)
            stream = self.image.instructions(it.address, it.size + 4 * count, it.thumb)
            self._blocks[it.address] = list(islice(stream, 1, 1 + count))
        block = self._blocks[it.address]
        if len(block) < self._guarded_count(it) or not all(each.condition for each in block):
            raise Stuck("its IT block holds something that cannot have a condition")
        return block

    def text_at(self, address: int) -> str:
        """Return the text of an instruction that has already run."""
        guarded = (each for block in self._blocks.values() for each in block)
        plain = filter(None, map(self._decoded.get, (address, address | 1)))
        return next((each.text for each in (*guarded, *plain) if each.address == address), "?")

    def describe(self, address: int) -> str:
        return f"{self.image.locate(address)}: {self.text_at(address)}"
