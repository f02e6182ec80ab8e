"""Prove a kernel on arrays for every length n.

If n has a small bound, each length is proved on its own. Otherwise the kernel must hand one block
after another to a kernel with such a bound. That is shown by induction: at its second call, it is
in just the state in which a call on the rest of the arrays would be at its first.
"""

from contextlib import suppress
from dataclasses import replace

from ...model.manifest import Kernel, Manifest
from ...model.signatures import COUNT
from ..kernel.polynomial import Word, atoms_in, substitute
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.wrapped import plain
from ..outcome import Stuck
from .calls import Call
from .dataflow import NotARoutine, Tracer
from .routines import prove_routine

_MOST_UNROLLED, _LONGEST_DRIVER = 64, 2000
# Where it is, and what its stack holds.
Snapshot = dict[int | str, Word]


def _each_length(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    callees = set[str]()
    for count in kernel.contract.counts[1:]:
        own = replace(kernel, contract=kernel.contract.for_count(count))
        callees |= prove_routine(manifest, code, own)
    separate = list(kernel.contract.aliasings())[-1]
    empty = Tracer(manifest, code, kernel, separate, {COUNT.name: 0})
    for region in empty.run.regions.values():
        region.readable = region.writable = 0
    empty.run.run(_LONGEST_DRIVER)
    return frozenset(callees | {call.callee.name for call in empty.flow.calls})


class _Driver:
    """One call, with so many whole blocks, and then any number of elements below a block."""

    def __init__(
        self, manifest: Manifest, code: Code, kernel: Kernel, part: Kernel, blocks: range
    ) -> None:
        self.part, self.block = part, part.contract.counts[-1]
        self.run = run = Execution(manifest, code, kernel, list(kernel.contract.aliasings())[-1])
        # An atom stands even for one value, so that all the drivers number their atoms alike.
        self.blocks = run.new_count(range(blocks[0], blocks[-1] + 1), always_named=True)
        self._fewest, self._is_fixed = blocks[0], blocks[0] == blocks[-1]
        self.rest, self.snapshots = run.new_count(range(self.block)), list[Snapshot]()
        position = kernel.contract.positions[COUNT.name]
        run.state[run.convention.arguments[position]] = self.block * self.blocks + self.rest
        self._entry = {name: run.state.whole(name) for name in run.convention.kept}
        self.counts: list[Word] = []
        # Where secrets may be after each call.
        self.soiled: list[set[str]] = []
        self._first_atoms = len(run.atoms.all)
        run.state.on_call = self._call

    def _in_first_atoms(self, word: Word) -> Word:
        """The induction substitutes for the count and the pointers. A later atom could stand for
        something made from those, which would then pass for a value that never changes."""
        if any(x >= self._first_atoms and x not in self.run.atoms.foreign for x in atoms_in(word)):
            raise Stuck("it keeps a value whose change from block to block cannot be followed")
        return word

    def _call(self, target: int) -> bool:
        run, contract = self.run, self.part.contract
        if target != run.code.image.symbols[self.part.symbol]:
            return False
        if run.memory.accesses:
            raise Stuck("it does more than hand its blocks to one kernel")
        call = Call(run, self.part)
        given = {name: call.arguments[at] for name, at in contract.positions.items()}
        done = len(self.counts) * self.block * run.manifest.layout.element_bytes
        if any(given[name] != region.base + done for name, region in run.regions.items()):
            raise Stuck("cannot show that it passes on the next block")
        self.counts.append(given[COUNT.name])
        stack = run.memory.stack
        untouched = tuple(x for x, value in self._entry.items() if run.state.whole(x) == value)
        call.finish(also_forgotten=tuple(x for x in self._entry if x not in (*untouched, "sp")))
        snapshot: Snapshot = {
            f"{size} at {at}": self._in_first_atoms(plain(run.atoms, cell))
            for at, (size, cell) in stack.cells.items()
        }
        place = {"next": run.state.following, "sp": stack.start, " ".join(untouched): 0}
        self.snapshots.append(snapshot | place)
        self.soiled.append({name for name, _ in run.secrets.left()} if run.manifest.wipe else set())
        if len(self.snapshots) == 2 and not self._is_fixed:
            raise _Arrived
        return True

    def finish(self) -> list[Word]:
        """Return the length of each block that it handed on."""
        with suppress(_Arrived):
            self.run.run(_LONGEST_DRIVER)
        if self.run.memory.accesses:
            raise Stuck("it does more than hand its blocks to one kernel")
        return list(map(self.if_fewest, self.counts)) if self._is_fixed else self.counts

    def if_fewest(self, word: Word) -> Word:
        return substitute(word, next(atoms_in(self.blocks)), self._fewest)


class _Arrived(Exception):
    """The driver has reached its second call."""


def _moved_on(driver: _Driver, word: Word) -> Word:
    """The word as it would be in a call that had one block fewer."""
    size = driver.block * driver.run.manifest.layout.element_bytes
    changes = {region.base: size for region in driver.run.regions.values()} | {driver.blocks: -1}
    for atom, change in changes.items():
        word = substitute(word, next(atoms_in(atom)), atom + change)
    return word


def _by_blocks(manifest: Manifest, code: Code, kernel: Kernel, part: Kernel) -> None:
    ours, theirs = kernel.contract, part.contract
    is_alike = {**ours.below, COUNT.name: ""} == {**theirs.below, COUNT.name: ""}
    if not is_alike or replace(theirs, below=ours.below) != ours or len(ours.parameters) != 3:
        raise Stuck(f"{part.name} does not have its contract")
    most = ours.counts[-1] // theirs.counts[-1]
    none, one, more = (
        _Driver(manifest, code, kernel, part, blocks)
        for blocks in (range(1), range(1, 2), range(2, most + 1))
    )
    lengths = none.finish(), one.finish(), more.finish()
    if lengths != ([none.rest], [one.block, one.rest], [more.block] * 2):
        raise Stuck("cannot show that its blocks cover the arrays")
    first, second = more.snapshots
    moved = {place: _moved_on(more, word) for place, word in first.items()}
    with_one = [
        {at: one.if_fewest(x) for at, x in each.items()} for each in (first, one.snapshots[0])
    ]
    if with_one[0] != with_one[1] or second != moved:
        raise Stuck("cannot show that each block leaves it as the one before did")
    if not more.soiled[1] <= more.soiled[0] <= one.soiled[0]:
        raise Stuck("cannot show where its blocks leave secrets")


def prove_every_length(manifest: Manifest, code: Code, kernel: Kernel) -> frozenset[str]:
    """Return the names of the callees."""
    if kernel.contract.bound(COUNT) <= _MOST_UNROLLED:
        try:
            return _each_length(manifest, code, kernel)
        except NotARoutine:
            raise Stuck("its operation can only be proved from calls to kernels") from None
    operation = kernel.contract.operation
    unconditional = (each for each in manifest.kernels.values() if not each.when)
    alike = (each for each in unconditional if each.contract.operation is operation)
    part = next((each for each in alike if each.contract.bound(COUNT) <= _MOST_UNROLLED), None)
    if part is None:
        raise Stuck(f"it needs a helper that takes fewer than {_MOST_UNROLLED} elements")
    _by_blocks(manifest, code, kernel, part)
    return frozenset({part.name})
