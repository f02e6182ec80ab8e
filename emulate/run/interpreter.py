"""Run a kernel on real operands by the prover's instruction records, where no emulator can."""

from ..errors import Fault
from ..model.image import Image
from ..model.layout import Layout
from ..model.limits import instruction_limit
from ..model.manifest import Kernel, Manifest
from ..model.signatures import FLAG_MASK, Argument
from ..proof.machine.code import Code
from ..proof.machine.execution import Execution
from ..proof.outcome import Stuck
from .counts import Trace
from .known_calls import KnownCalls
from .runner import Call, Outcome


def _pieces(layout: Layout, argument: Argument) -> list[slice]:
    return [x for index in range(len(argument.parts)) for x in layout.pieces(argument, index)]


class Interpreter:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self.manifest, self.code = manifest, Code(image)
        # This is the trace of the last call.
        self.trace = Trace(manifest, image, [], 0)
        # The stretches of code that the last call ran, even if it failed.
        self.path: list[tuple[int, int]] = []

    def _fill(self, run: Execution, kernel: Kernel, call: Call) -> None:
        layout = self.manifest.layout
        for argument in (each for each in kernel.contract.inputs if each.kind != "word"):
            layout.write(
                argument, call.values, data := memoryview(bytearray(layout.size(argument)))
            )
            for piece in _pieces(layout, argument):
                for at in range(piece.start, piece.stop, 8):
                    word = data[at : min(at + 8, piece.stop)]
                    run.regions[argument.name].cells[at] = len(word), int.from_bytes(word, "little")

    def _results(self, run: Execution, kernel: Kernel) -> dict[str, int]:
        layout, results = self.manifest.layout, dict[str, int]()
        for argument in kernel.contract.outputs:
            data = memoryview(bytearray(layout.size(argument)))
            for piece in _pieces(layout, argument):
                size = piece.stop - piece.start
                whole = run.memory.contents(run.regions[argument.name], piece.start, size)
                if not isinstance(whole, int):
                    raise Fault(f"it did not write all of {argument.name}")
                data[piece] = whole.to_bytes(size, "little")
            results |= layout.take(argument, data, data)
        return results

    def call(self, kernel: Kernel, call: Call) -> Outcome:
        run = Execution(self.manifest, self.code, kernel, call.buffers, call.values)
        run.tell_arrays_apart()
        self._fill(run, kernel, call)
        self.path = run.path
        run.state.on_call = known_calls = KnownCalls(run)
        try:
            run.run(instruction_limit(kernel))
        except Stuck as stuck:
            at = run.atoms.address or 0
            self.path.append((run.stretch_start, run.state.following))
            raise Fault(
                f"{stuck}, at {self.code.image.locate(at)}: {self.code.text_at(at)}"
            ) from None
        known_calls.note_first_call()
        depth = run.convention.return_bytes - run.memory.lowest_stack
        self.trace = Trace(
            self.manifest, self.code.image, [(*each, False) for each in run.path], depth
        )
        returned = run.state[run.convention.result]
        return Outcome(
            self._results(run, kernel), returned & FLAG_MASK if isinstance(returned, int) else -1
        )
