"""Entry points that only pass a call on: to adapt a calling convention, or to wipe afterwards."""

from ...isa.machine import Convention
from ...model.manifest import Kernel, Manifest
from ..kernel.polynomial import Word
from ..machine.code import Code
from ..machine.execution import Execution
from ..outcome import Refuted, Stuck
from .calls import Call

LONGEST_ENTRY = 100


def prove_forwarding(
    manifest: Manifest,
    code: Code,
    kernel: Kernel,
    inner: int,
    callee: Kernel,
    convention: Convention | None = None,
) -> None:
    """Raise Stuck unless the entry calls `inner` once, with its own arguments, and does nothing
    else that a caller could see. The callee there has the same contract, under `convention`."""
    contract = kernel.contract
    public = (each for each in contract.operation.arguments if each.is_public)
    any_count = {each.name: contract.values_of(each) for each in public}
    run = Execution(manifest, code, kernel, contract.separate, any_count)
    flags: list[tuple[Word, Word] | None] = []

    def on_call(target: int) -> bool:
        if target != inner:
            return False
        call = Call(run, callee, convention)
        for names, given, own in zip(
            kernel.contract.parameters, call.arguments, run.parameters, strict=True
        ):
            # The callee reads no more of a short argument's register than this kernel may.
            if names and given not in (own, run.words.get(names[0].name, own)):
                raise Refuted(f"it does not pass {names[0].name} on to the kernel")
        flags.append(call.finish())
        return True

    run.state.on_call = on_call
    try:
        run.run(LONGEST_ENTRY * 10)
        if len(flags) != 1 or run.memory.accesses:
            raise Stuck("its entry point does more than call the kernel once")
        if flags[0] and not run.returns(*flags[0]):
            raise Refuted("it does not return what the kernel did")
    except Stuck as stuck:
        raise type(stuck)(str(stuck), run.atoms.address) from None
