"""The first call of a kernel that asks the CPU, and keeps the answer in a variable.

The kernel's contract is proved for each value in `when`. Here the variable still has the value that
the file gives it. Whatever the CPU answers, the code must set one of those values and start again,
with nothing else changed that a caller could see.
"""

from collections.abc import Collection, Iterator, Mapping

from ...isa.folders import semantics_of
from ...isa.interface import Cpu
from ...model.formulas.meaning import FormulaOperation
from ...model.image import Image
from ...model.machines import MACHINES
from ...model.manifest import Kernel, Manifest
from ...model.programs.meaning import ProgramOperation
from ..kernel.polynomial import Word, atoms_in
from ..machine.code import Code
from ..machine.execution import Execution
from ..outcome import Refuted, Stuck
from ..tactics.routines import first_callee
from .invariants import snapshot

_LONGEST_CHOICE, _MOST_BRANCHES = 500, 10


class _Path:
    """One way through the code. The first branches on the CPU's answers go as `turns` says."""

    def __init__(
        self, manifest: Manifest, code: Code, kernel: Kernel, cpu: Cpu, turns: list[int]
    ) -> None:
        self.run = Execution(manifest, code, kernel, kernel.contract.separate)
        self.cpu, self.turns, self._taken = cpu, turns, 0
        self.run.state.on_branch = self._turn
        self.stored: list[Word] = []
        self.run.memory.on_variable = self.stored.append

    def _is_the_cpus(self, word: Word) -> bool:
        atoms = (self.run.atoms.all[index] for index in atoms_in(word))
        return all(
            all(map(self._is_the_cpus, atom.operands)) if atom.operands else atom.name == Cpu.ANSWER
            for atom in atoms
        )

    def _turn(self, word: Word) -> Word:
        is_a_bit = self.run.atoms.interval(word) == (0, 1)
        if not (is_a_bit and self._is_the_cpus(word)):
            return word
        if self._taken == _MOST_BRANCHES:
            raise Stuck("it branches too often on the CPU's answers")
        self.turns += [0] * (self._taken == len(self.turns))
        self._taken += 1
        return self.turns[self._taken - 1]

    def values_chosen(self, variable: int, initial: int) -> Iterator[int]:
        """All that it may store. Another thread could see any of those."""
        run, code, entry = self.run, self.run.code, self.run.position
        run.memory.variables[variable, 4] = initial
        if f"_{run.kernel.symbol}" in code.image.symbols:
            run.memory.variables |= self.cpu.apple_words(run.state)
        is_a_pad = code.at(entry).text in code.image.facts.landing_pads
        starts = (entry, entry + code.at(entry).size * is_a_pad)
        registers = (*run.convention.kept, *run.convention.arguments[: len(run.parameters)])
        before = snapshot(run, registers)
        for _ in range(_LONGEST_CHOICE):
            instruction = code.at(run.position)
            run.atoms.address = instruction.address
            if self.cpu.answer(run.state, instruction):
                run.skip_to(run.position + instruction.size)
            elif not run.advance():
                break
            if self.stored and run.position in starts:
                after = snapshot(run, registers)
                if changed := [place for place, cell in before.items() if after.get(place) != cell]:
                    raise Refuted(f"asking the CPU changes {changed[0]}")
                if run.memory.accesses:
                    break
                self._require_no_copy_of_a_secret(registers)
                return self._stored_values()
        raise Stuck("it does not simply ask the CPU and start again")

    def _require_no_copy_of_a_secret(self, unchanged: tuple[str, ...]) -> None:
        run = self.run
        if run.manifest.wipe:
            run.memory.abandon(-run.memory.red_zone, 0)
            run.secrets.require_wiped(lambda at, word: at in unchanged or self._is_the_cpus(word))

    def _stored_values(self) -> Iterator[int]:
        for word in self.stored:
            self.run.atoms.require_data(word)
            if not self._is_the_cpus(word):
                raise Refuted("its choice of code depends on an operand")
            least, most = self.run.atoms.interval(word)
            yield from range(least, most + 1)


def _require_fit(path: _Path, variable: int, initial: int, by_value: Mapping[int, Kernel]) -> None:
    for value in path.values_chosen(variable, initial):
        if value not in by_value:
            raise Stuck(f"it may choose the value {value}, for which the manifest has no kernel")
        if path.cpu.lacks and by_value[value].needs:
            raise Refuted(f"it chooses {by_value[value].needs} code")


def _sharers(manifest: Manifest) -> list[Kernel]:
    """The kernels whose buffers outlive a call, in a layout that depends on the choice."""
    chosen = (each for each in manifest.kernels.values() if each.when and not each.helper)
    return [x for x in chosen if any(each.limbs for each in x.contract.operation.arguments)]


def _require_one_chooser(image: Image, kernel: Kernel, other: Kernel) -> None:
    """Threads may race through the first calls of different kernels."""
    ours, theirs = (first_callee(image, image.symbols[x.symbol]) for x in (kernel, other))
    if ours != theirs:
        raise Stuck(f"it must ask the CPU by the same function as {other.name}")


def _promise(kernel: Kernel, states: Collection[str]) -> object:
    contract, operation = kernel.contract, kernel.contract.operation
    if not isinstance(operation, ProgramOperation):
        return contract
    # Each kernel reads its text anew, so only the texts can be compared.
    meaning: object = operation.program.text, operation.function.name, operation.function.key
    if isinstance(operation, FormulaOperation):
        meaning = operation.source.text, operation.source.points, operation.source.repeats
    seen = [argument for argument in operation.arguments if argument.name not in states]
    terms = vars(contract) | {"operation": meaning, "parameters": contract.parameter_names}
    return terms, seen


def _require_one_promise(kernel: Kernel, alike: list[Kernel]) -> None:
    """A caller cannot tell which of them will run."""
    # A state has limbs in one unit, and only the same unit's code ever reads it.
    arguments = kernel.contract.operation.arguments
    states = {x.name: kernel.contract.layout.size(x) for x in arguments if x.limbs}
    for each in alike:
        own = (x for x in each.contract.operation.arguments if x.name in states)
        is_larger = any(each.contract.layout.size(x) > states[x.name] for x in own)
        if _promise(each, states) != _promise(kernel, states) or each.leaves or is_larger:
            raise Stuck(f"{each.name} has its symbol, but promises something else")
        # The entry point for Windows saves only the registers of the exported kernel's units.
        if each.needs not in ("", kernel.needs):
            raise Stuck(f"{each.name} needs {each.needs}, so it must be the exported one")


def prove_first_call(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    alike = [each for each in manifest.kernels.values() if each.symbol == kernel.symbol]
    _require_one_promise(kernel, alike)
    image = code.image
    initial = {x: int.from_bytes(image.read(image.symbols[x], 4), "little") for x in kernel.when}
    if any(each.when == initial for each in alike):
        return
    if len(initial) > 1 or any(each.when.keys() != initial.keys() for each in alike):
        raise Stuck("its first call can be proved only with one variable in `when`")
    [(symbol, value)] = initial.items()
    if not (section := image.section_at(image.symbols[symbol])) or not section.writable:
        raise Refuted(f"its first call must write {symbol}, which is read-only")
    by_value = {each.when[symbol]: each for each in alike}
    wider = next((MACHINES[each.needs] for each in alike if each.needs), manifest.machine)
    least = wider if manifest.assumes_features else manifest.machine
    if not (cpus := list(semantics_of(manifest.machine.isa).cpus(least, wider))):
        raise Stuck(f"the prover cannot follow a first call on {manifest.machine.name}")
    if sharers := _sharers(manifest):
        _require_one_chooser(image, kernel, sharers[0])
    for cpu in cpus:
        turns: list[int] = []
        while True:
            path = _Path(manifest, code, kernel, cpu, turns)
            try:
                _require_fit(path, image.symbols[symbol], value, by_value)
                if sharers and len(path.stored) > 1:
                    raise Stuck(f"it sets {symbol} twice, and another thread could act between")
            except Stuck as stuck:
                where = "on its first call" + (f" on a CPU without {cpu.lacks}" * bool(cpu.lacks))
                raise type(stuck)(f"{where}, {stuck}", path.run.atoms.address) from None
            if 0 not in turns:
                break
            last = max(index for index, turn in enumerate(turns) if not turn)
            turns = [*turns[:last], 1]
