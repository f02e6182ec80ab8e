"""Watch a call's memory accesses for the faults that leave no mark on its results."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import unicorn

from ..errors import Fault
from ..isa.operands import Instruction
from ..model.manifest import Kernel
from .runner import (
    BUFFER_STRIDE,
    BUFFERS,
    ENTRY_SP,
    MAX_BUFFERS,
    STACK_BYTES,
    STACK_END,
    Call,
    Runner,
)

_ACCESS = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE


def watch(
    runner: Runner, kernel: Kernel, call: Call, code: Mapping[int, Instruction], whole_stack: bool
) -> None:
    """Raise Fault for a stray or misaligned access. Unicorn itself never faults on alignment."""
    layout, convention, faults = runner.manifest.layout, runner.convention, []
    facts = runner.image.facts
    next_piece: tuple[Instruction | None, int] = None, 0
    spans = [
        (argument, runner.address_of(kernel, call, argument), layout.size(argument))
        for argument in kernel.contract.operation.arguments
        if argument.kind != "word" and not kernel.contract.is_in_registers(argument)
    ]
    passed = 0 if kernel.contract.places else len(kernel.contract.parameters)
    passed += convention.returns_on_stack and bool(kernel.contract.operation.flag)
    on_stack_bytes = convention.word_bytes * max(0, passed - len(convention.arguments))
    arguments_end = ENTRY_SP + convention.callers_bytes + on_stack_bytes
    arguments_end += kernel.contract.clobbers_stack

    def current(cpu: Any) -> Instruction | None:
        return code.get(cpu.reg_read(runner.ids["pc"]))

    def report(cpu: Any, problem: str) -> None:
        instruction = current(cpu)
        faults.append(
            f"{problem} at {runner.here()}" + (f": {instruction.text}" if instruction else "")
        )

    def check_alignment(cpu: Any, instruction: Instruction | None, address: int, size: int) -> None:
        """Unicorn reports a long access in pieces, and only the first shows where it starts."""
        nonlocal next_piece
        is_first = next_piece != (instruction, address)
        next_piece = instruction, address + size
        if is_first and instruction and facts.is_misaligned(instruction, address):
            report(cpu, "a misaligned access")

    def on_buffer(cpu: Any, access: int, address: int, size: int, *_: object) -> None:
        writes = access == unicorn.UC_MEM_WRITE
        if not any(
            start <= address <= start + length - size and (argument.writable or not writes)
            for argument, start, length in spans
        ):
            report(cpu, "a write outside the result" if writes else "a read outside the buffers")
        if address % facts.data_alignment:
            check_alignment(cpu, current(cpu), address, size)

    def on_stack(cpu: Any, _: int, address: int, size: int, *__: object) -> None:
        sp, instruction = cpu.reg_read(runner.ids["sp"]), current(cpu)
        pushes = instruction and (
            instruction.name in facts.pushes
            or any(getattr(operand, "writeback", False) for operand in instruction.operands)
        )
        if address + size > arguments_end:
            report(cpu, "an access to the caller's stack frame")
        elif address < sp - runner.manifest.red_zone and not pushes:
            report(cpu, "an access below the stack pointer")
        elif sp % convention.stack_alignment:
            report(cpu, "a misaligned stack pointer")
        check_alignment(cpu, instruction, address, size)

    def on_call(cpu: Any, *_: object) -> None:
        if cpu.reg_read(runner.ids["sp"]) % convention.call_alignment:
            report(cpu, f"a call with the stack not aligned to {convention.call_alignment} bytes")

    # A callee needs only the alignment that its own accesses do, unless a library may replace it.
    image = runner.image
    standard = (each for each in runner.manifest.kernels.values() if not each.contract.places)
    entries = {image.even(image.symbols[each.symbol]) for each in standard}
    calls = [
        at
        for at, instruction in code.items()
        if instruction.name in facts.calls
        and (instruction.operands[-1] in entries or not isinstance(instruction.operands[-1], int))
    ]
    with ExitStack() as hooks:
        end = BUFFERS + MAX_BUFFERS * BUFFER_STRIDE
        hooks.enter_context(runner.hooked(_ACCESS, on_buffer, BUFFERS, end))
        start = STACK_END - STACK_BYTES if whole_stack else arguments_end
        hooks.enter_context(runner.hooked(_ACCESS, on_stack, start, STACK_END))
        for at in calls if whole_stack and runner.manifest.is_generated_assembly else ():
            hooks.enter_context(runner.hooked(unicorn.UC_HOOK_CODE, on_call, at, at))
        runner.call(kernel, call)
    if faults:
        raise Fault(faults[0])
