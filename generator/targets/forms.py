"""How a target spells its ops on lanes, and so what they cost."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from emulate.isa.cores import PIPELINES
from emulate.isa.usage import Usage

from ..ir.program import Op, Program
from ..passes.scheduling import most_urgent, schedule_ops
from ..tuning.choices import Choices
from .listing import Operand

ORDER, AS_BUILT, _BY_URGENCY = "order", "as built", "by urgency"


class Form(NamedTuple):
    mnemonic: str
    # The name by which the timing tables know it.
    kind: str
    # In these, {0} is the result, {1} and on are the inputs, and {by} is the immediate.
    operands: str

    def spelt(self, op: Op, registers: tuple[str, ...], **more: str) -> list[Operand]:
        by = op.immediate or 0
        return [
            each.format(*registers, by=by, bytes=8 * by, **more)
            for each in self.operands.split(", ")
        ]

    def usage(self, writes: tuple[str, ...], reads: tuple[str, ...]) -> Usage:
        return Usage(self.kind, writes, reads)


def in_lanes_order(
    program: Program, ops: list[Op], forms: Mapping[str, Form], cpu: str, choose: Choices
) -> list[Op]:
    """As they were built, or with other work in the waits of the longest chain.

    A chain of products is longer than a core can look past, which the default table does not show.
    """
    if program.cuts:
        order = choose.by_timing(ORDER, (_BY_URGENCY, AS_BUILT))
    else:
        order = choose(ORDER, (AS_BUILT, _BY_URGENCY))
    if order == AS_BUILT:
        return ops

    def usage_of(op: Op) -> Usage:
        return forms[op.name].usage(tuple(map(str, op.outs)), tuple(map(str, op.ins)))

    computing = [op for op in ops if not op.place]
    ordered = schedule_ops(computing, usage_of, partial(most_urgent, PIPELINES[cpu]))
    return [*ordered, *(op for op in ops if op.place)]
