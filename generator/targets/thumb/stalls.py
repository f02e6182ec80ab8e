"""The last pass for a Cortex-M4: avoid the two stalls that docs/timing.md describes.

It adds no instruction, and no cycle under either model.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from emulate.isa.arm import cortex_m4

from ..listing import Instruction, Listing, Memory
from .widths import is_ambiguous, is_narrow, is_only_narrow, writes_back

# How many places an instruction may move.
_REACH = 8
# What both str and strd can encode.
_OFFSETS, _ADVANCES = range(-252, 1024), range(256)


def _stalls(previous: Instruction, instruction: Instruction) -> bool:
    is_indexed = (memory := previous.memory) and memory.advances in ("before", "after")
    return cortex_m4.needs_just_written(instruction.usage, previous.usage, bool(is_indexed))


def _costs(code: Sequence[Instruction]) -> tuple[int, ...]:
    stalls = sum(_stalls(*pair) for pair in pairwise(code))
    return stalls, *cortex_m4.cycles([instruction.usage for instruction in code])


def _offset_and_advance(store: Instruction) -> tuple[int, int]:
    _, number, advances, *_ = store.memory or Memory("")
    return (0, number) if advances else (number, 0)


def _readdressed(store: Instruction, offset: int, advance: int = 0) -> Instruction:
    words, (base,) = store.usage.reads, store.usage.address
    where = Memory(base, advance, "after") if advance else Memory(base, offset)
    return replace(store, operands=(*words, where))


def _is_readdressable(instruction: Instruction, base: str) -> bool:
    usage = instruction.usage
    return usage.name.startswith("str") and base not in usage.reads and base != "sp"


class _Pass:
    def __init__(self, listing: Listing) -> None:
        self.code = list(listing.instructions)
        # Once sp has been copied, any pointer may point into the frame.
        self.frame_is_private = not any(
            "sp" in usage.reads and "sp" not in usage.writes for usage in listing.usages
        )

    def effects(self, instruction: Instruction) -> tuple[set[str], set[str]]:
        """All that it reads and all that it writes, with the flags and memory."""
        name, writes, reads, pointers, words, _ = instruction.usage
        read, written = {*reads, *pointers}, {*writes}
        frame = "frame" if self.frame_is_private else "memory"
        if words:
            (read if writes else written).add(frame if "sp" in pointers else "memory")
        if writes_back(instruction):
            written.update(pointers)
        if "sp" in written:
            written.add(frame)
        if name.startswith(("adc", "sbc", "cmp")) or name.endswith("s"):
            written.add("flags")
        return read, written

    def may_swap(self, first: Instruction, second: Instruction) -> bool:
        if any(each.usage.name in ("bl", "bx", "beq", "bne") for each in (first, second)):
            return False
        (read, written), (also_read, also_written) = self.effects(first), self.effects(second)
        conflicts = written & (also_read | also_written) | read & also_written
        return not conflicts and "pc" not in read | written | also_read | also_written

    def may_move(self, source: int, target: int) -> bool:
        low, high = sorted((source, target))
        if low < 0 or high >= len(self.code):
            return False
        if any(each.label for each in self.code[low : high + 1]):
            return False
        if any(
            each.stays_with_next for each in self.code[max(0, low - 1) : high + 1] if each.stage
        ):
            return False
        passed = (self.code[at] for at in range(low, high + 1) if at != source)
        return all(self.may_swap(self.code[source], other) for other in passed)

    def move(self, source: int, target: int, stalls_saved: int) -> bool:
        """Only if that is safe, saves so many stalls and costs no cycle."""
        if not self.may_move(source, target):
            return False
        start, end = max(0, min(source, target) - 1), max(source, target) + 2
        window = self.code[start:end]
        stalls, *cycles = _costs(window)
        window.insert(target - start, window.pop(source - start))
        limits = (stalls - stalls_saved, *cycles)
        if any(cost > limit for cost, limit in zip(_costs(window), limits, strict=True)):
            return False
        self.code[start:end] = window
        return True

    def separate(self, at: int) -> bool:
        """Put some instruction between the one at `at` and the next."""
        for distance in range(1, _REACH + 1):
            before, after = at - distance, at + 1 + distance
            moves = ((at, before), (at + 1, after), (before, at), (after, at + 1))
            if any(self.move(source, target, stalls_saved=1) for source, target in moves):
                return True
        return False

    def touching(self, base: str, positions: range) -> Iterator[tuple[int, Instruction]]:
        for at in positions:
            usage = self.code[at].usage
            if base in usage.reads + usage.writes + usage.address:
                yield at, self.code[at]

    def apply(self, changes: dict[int, Instruction]) -> bool:
        for at, instruction in changes.items():
            self.code[at] = instruction
        return True

    def stop_advancing(self, start: int, base: str) -> bool:
        """Leave the pointer where it is from `start` on, if offsets can serve all later stores."""
        changes, lag = {}, 0
        for at, instruction in self.touching(base, range(start, len(self.code))):
            if base not in instruction.usage.reads + instruction.usage.address:
                break
            offset, advance = _offset_and_advance(instruction)
            if not _is_readdressable(instruction, base) or offset + lag not in _OFFSETS:
                return False
            changes[at] = _readdressed(instruction, offset + lag)
            lag += advance
        return self.apply(changes)

    def advance_earlier(self, start: int, base: str) -> bool:
        """Let the last store that advanced the pointer also do the advance at `start`."""
        _, lead = _offset_and_advance(self.code[start])
        changes = {}
        for at, instruction in self.touching(base, range(start, -1, -1)):
            offset, advance = _offset_and_advance(instruction)
            if not _is_readdressable(instruction, base) or offset - lead not in _OFFSETS:
                return False
            if advance and at != start:
                changes[at] = _readdressed(instruction, 0, advance + lead)
                return advance + lead in _ADVANCES and self.apply(changes)
            changes[at] = _readdressed(instruction, offset - lead)
        return False

    def readdress(self, at: int) -> bool:
        if not writes_back(self.code[at]):
            return False
        (base,) = self.code[at].usage.address
        return self.stop_advancing(at, base) or self.advance_earlier(at, base)

    def avoid_address_stalls(self) -> None:
        at = 0
        while at + 1 < len(self.code):
            if _stalls(*self.code[at : at + 2]) and (self.readdress(at) or self.separate(at)):
                # A move can shift a stall that was yet to be visited.
                at = max(0, at - _REACH)
            else:
                at += 1

    def pair_additions_of_pc(self) -> None:
        """`add rX, pc` cannot be widened, so bring a 16-bit instruction next to it."""
        for at, instruction in enumerate(self.code):
            if "pc" in instruction.usage.reads and not is_narrow(self.code[at + 1]):
                for source in range(at - 1, max(-1, at - _REACH), -1):
                    if is_narrow(self.code[source]) and self.move(source, at - 1, stalls_saved=0):
                        break

    def align(self) -> None:
        """Widen each 16-bit instruction that would leave a 32-bit one across two words."""
        aligned = True
        for at, (instruction, following) in enumerate(pairwise(self.code)):
            narrow = is_narrow(instruction)
            is_odd_one = narrow and aligned and not is_narrow(following)
            if is_ambiguous(instruction) or (is_odd_one and not is_only_narrow(instruction)):
                self.code[at] = replace(instruction, mnemonic=f"{instruction.mnemonic}.w")
            elif narrow:
                aligned = not aligned


def avoid_stalls(listing: Listing, widen: bool) -> Listing:
    state = _Pass(listing)
    state.avoid_address_stalls()
    if widen:
        state.pair_additions_of_pc()
        state.align()
    return replace(listing, instructions=state.code)
