"""The one road from a program to its instructions: passes, frame, writer and scheduler."""

import os
from collections.abc import Callable, Hashable
from functools import partial
from itertools import groupby

from emulate.isa.cores import PIPELINES

from ..ir.program import FRAME, Op, Program, every_op
from ..ir.verifier import verify
from ..passes.allocation import allocate
from ..passes.frame import plan_frame
from ..passes.prune import prune
from ..passes.scheduling import Priority, Task, schedule, soonest
from ..passes.stores import place_stores, words_at
from ..passes.table import fill_table
from ..tuning.choices import Choices
from .listing import Instruction, Listing
from .target import Target
from .writer import Writer

Pass = Callable[[Program, list[Op]], list[Op]]
# The tests set this. It would slow the search down for users.
_VERIFIES = bool(os.environ.get("FIELDSMITH_VERIFY_IR"))


def _by_stretch(straight: Pass, program: Program, ops: list[Op]) -> list[Op]:
    """Give a pass each stretch of straight-line code on its own."""
    if not program.repeats:
        return straight(program, ops)
    result: list[Op] = []
    for is_repeat, run in groupby(ops, lambda op: op.body is not None):
        for op in run if is_repeat else straight(program, list(run)):
            op.body = op.body and _by_stretch(straight, program, op.body)
            result.append(op)
    return result


def _run_passes(target: Target, program: Program, choose: Choices) -> None:
    passes: tuple[Pass, ...] = (
        prune,
        partial(_by_stretch, target.select),
        partial(_by_stretch, partial(target.order, choose=choose)),
        partial(_by_stretch, place_stores),
        fill_table,
    )
    if _VERIFIES:
        verify(program)
    for each in passes:
        program.ops = each(program, program.ops)
        if _VERIFIES:
            verify(program)


def _task(writer: Writer, bundle: list[Instruction]) -> Task:
    program, reads, writes = writer.program, list[Hashable](), list[Hashable]()
    for each in bundle:
        usage, place, flags = each.usage, each.place, writer.flags_of(each)
        reads += (*usage.reads, *usage.address, *flags[0])
        writes += (*usage.writes, *flags[1])
        if (memory := each.memory) and memory.advances:
            writes.append(memory.base)
        if place and (place.pointer == FRAME or program.is_buffer(place.pointer)):
            # Any two buffers may be the same, so only the offset tells two of their words apart.
            words = ((place.pointer == FRAME, at) for at in words_at(program, place))
            (reads if any(name[0] != "[" for name in usage.writes) else writes).extend(words)
    return Task([each.usage for each in bundle], reads, writes)


def _scheduled(writer: Writer, code: list[Instruction], priority: Priority) -> list[Instruction]:
    bundles: list[list[Instruction]] = []
    for each in code:
        if bundles and bundles[-1][-1].stays_with_next:
            bundles[-1].append(each)
        else:
            bundles.append([each])
    order = schedule([_task(writer, bundle) for bundle in bundles], priority)
    return [each for index in order for each in bundles[index]]


def lower(target: Target, program: Program, choose: Choices, table: str) -> Listing:
    """`table` is the symbol for the function's constants, if it keeps any in memory."""
    _run_passes(target, program, choose)
    if listing := target.as_source(program):
        return listing
    allocation = allocate(program, target.register_file(program, choose), choose)
    convention = target.machine.convention
    used = {*target.registers_in_use(program, allocation), *program.also_saves}
    kept = [name for name in used if name not in program.may_clobber]
    frame = plan_frame(
        convention,
        target.saving,
        kept,
        allocation.frame_bytes,
        program.makes_calls,
        0 if program.aligns_frame else program.frame_alignment,
    )
    writer = target.writer(convention, program, allocation, frame, choose, table)
    writer.enter()
    start = len(writer.out)
    writer.write_steps()
    is_straight = not (program.makes_calls or program.repeats)
    if is_straight and (lookahead := target.lookahead(program, choose)):
        priority = partial(soonest, PIPELINES[target.cpu], lookahead)
        writer.out[start:] = _scheduled(writer, writer.out[start:], priority)
    leaves = writer.remains()
    if program.wipes:
        returns = any(op.name == "return" for op in every_op(program.ops))
        spared = convention.result if returns else ""
        writer.stage = "wipe"
        writer.wipe([name for name in leaves.registers if name != spared], spared)
        writer.stage = ""
    writer.leave()
    return Listing(writer.out, program, used, frame, leaves)
