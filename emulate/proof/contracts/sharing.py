"""Which ways of sharing buffers need a proof of their own, once one with none shared is made."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

from ...model.contract import Contract, describe_aliasing
from ..deadline import check_time
from ..machine.execution import Execution
from ..machine.memory import Region
from ..outcome import Stuck


def clashes(run: Execution, result_offset: int = 0) -> set[frozenset[Region]]:
    """The pairs of buffers of which one is used where the other has been written.

    With an offset, r starts so far into the buffer that it shares.
    """
    first_writes: dict[Region, dict[int, int]] = {}
    last_uses: dict[Region, dict[int, int]] = {}
    accesses = list(enumerate(run.memory.accesses))

    def bytes_of(region: Region, offset: int, size: int) -> range:
        start = offset + result_offset * (region is run.regions.get("r"))
        return range(start, start + size)

    for time, (region, offset, size, writes) in reversed(accesses):
        if writes:
            first_writes.setdefault(region, {}).update(
                dict.fromkeys(bytes_of(region, offset, size), time)
            )
    for time, (region, offset, size, _) in accesses:
        last_uses.setdefault(region, {}).update(dict.fromkeys(bytes_of(region, offset, size), time))
    return {
        frozenset((written, used))
        for written, used in permutations(last_uses, 2)
        if any(
            last_uses[used].get(at, -1) > time for at, time in first_writes.get(written, {}).items()
        )
    }


def _telling_pairs(contract: Contract, runs: Sequence[Execution]) -> set[frozenset[str]]:
    """The buffers whose sharing some access of a run could notice."""
    pairs: set[frozenset[str]] = set()
    for run in runs:
        names = {region: name for name, region in run.regions.items()}
        pairs |= {frozenset(names[x] for x in pair) for pair in clashes(run) | run.memory.apart}
    # An array's entries take turns at the same offsets, so those say nothing of it.
    pairs |= contract.arrays_in_place
    separate = contract.separate
    return {pair for pair in pairs if len({separate[name] for name in pair}) > 1}


def require_no_unlike_inputs(contract: Contract, *runs: Execution) -> None:
    """No proof has two inputs of different types in one buffer. So a result that may cover both
    must leave one of them alone until that has been read."""
    pairs = _telling_pairs(contract, runs)
    for result in contract.outputs:
        covered = (x for x in contract.inputs if frozenset((result.name, x.name)) in pairs)
        for one, other in combinations(
            (x for x in covered if contract.may_share([result], [x])), 2
        ):
            if not contract.may_share([one], [other]) and not (one.destroyed or other.destroyed):
                raise Stuck(f"cannot show it for {result.name} = {one.name} = {other.name}")


def unproved_aliasings(contract: Contract, *runs: Execution) -> Iterator[Mapping[str, int]]:
    """Those in which some access of a run with separate buffers could tell that they are shared."""
    require_no_unlike_inputs(contract, *runs)
    pairs = _telling_pairs(contract, runs)

    def is_unproved(buffers: Mapping[str, int]) -> bool:
        check_time()
        return any(len({buffers[name] for name in pair}) == 1 for pair in pairs)

    if any(map(is_unproved, contract.pairings())):
        yield from filter(is_unproved, contract.aliasings())


def with_aliasing(stuck: Stuck, buffers: Mapping[str, int], address: int | None) -> Stuck:
    aliasing = describe_aliasing(buffers)
    reason = f"with {aliasing}, {stuck}" if aliasing else str(stuck)
    return type(stuck)(reason, stuck.address or address)
