"""What each lane of a vector is to hold: a sum of other lanes, which may depend on a few bits."""

from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple


class Role(IntEnum):
    """What a vector of numbers is to a stage."""

    STORED = 0
    OPERAND = 1
    PRODUCT = 2
    SHARED = 3
    CONSTANT = 4
    # A product from the scalar multiplier, which is in every lane.
    SCALAR = 5


# It names a vector of numbers.
Slot = tuple[Role, int]


class Lane(NamedTuple):
    vector: Slot
    lane: int
    # It counts only while each of these bits has its value.
    when: tuple[tuple[str, bool], ...] = ()


# The coefficient of this lane is a sum's constant, which is a fraction.
ONE = Lane((Role.CONSTANT, 0), 0)
Sum = tuple[tuple[Lane, Any], ...]
# What each lane of a vector is to hold. None is for a lane that may hold anything.
Target = tuple[Sum | None, ...]


def combined(*multiples: tuple[Any, Sum]) -> Sum:
    total: dict[Lane, Any] = defaultdict(int)
    for factor, addends in multiples:
        for lane, coefficient in addends:
            total[lane] += factor * coefficient
    return tuple(sorted(each for each in total.items() if each[1]))


def _only_when(addends: Sum, bit: str, value: bool) -> Sum:
    possible = ((x, c) for x, c in addends if (bit, not value) not in x.when)
    return tuple((x._replace(when=tuple(sorted({*x.when, (bit, value)}))), c) for x, c in possible)


def choice(bit: str, if_set: Sum, if_clear: Sum) -> Sum:
    return combined((1, _only_when(if_set, bit, True)), (1, _only_when(if_clear, bit, False)))


def first_condition(target: Target) -> str:
    """The name of a bit that it depends on, if there is any."""
    lanes = (lane for each in target for lane, _ in each or ())
    return min((bit for lane in lanes for bit, _ in lane.when), default="")


@lru_cache(1 << 12)
def given(target: Target, bit: str, value: bool) -> Target:
    """What it comes to for that value of the bit."""

    def resolved(addends: Sum) -> Sum:
        others = (
            (x._replace(when=tuple(each for each in x.when if each[0] != bit)), c)
            for x, c in _only_when(addends, bit, value)
        )
        return combined((1, tuple(others)))

    return tuple(each and resolved(each) for each in target)


@lru_cache(1 << 12)
def cases_of(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """Each of them for each value of its bits."""
    cases: list[Target] = []
    for target in targets:
        if bit := first_condition(target):
            cases += cases_of((given(target, bit, True), given(target, bit, False)))
        else:
            cases.append(target)
    return tuple(cases)
