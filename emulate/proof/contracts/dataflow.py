"""Follow a routine's calls, with each callee replaced by its contract.

This checks the ranges, the aliasing and the calling convention at every call, and records which
numbers flow where. What those numbers are is for `values` to say.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

from ...model.contract import Contract
from ...model.integers import Integers
from ...model.manifest import Kernel, Manifest
from ...model.signatures import FLAG_BITS, Argument, Limbs
from ..kernel.polynomial import Word
from ..kernel.residues import positions_of
from ..machine.atoms import Atoms
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.memory import Region
from ..outcome import Stuck
from .calls import Call, return_address_at_jump, suits_the_stack
from .numbers import NotARoutine, Number, Storage

_MOST_ROUNDS_OF_A_CALLEE = _MOST_POSITIONS = 1 << 14


@dataclass(frozen=True)
class KernelCall:
    callee: Kernel
    inputs: Mapping[str, Number]
    outputs: Mapping[str, Number]
    # This is the word that the callee returned.
    flag: Number | None


@dataclass
class Dataflow:
    calls: list[KernelCall] = field(default_factory=list)
    inputs: dict[str, Number] = field(default_factory=dict)
    outputs: dict[str, Number] = field(default_factory=dict)
    flag: Number | None = None


def _exact_mosts(contract: Contract, inputs: Mapping[str, Number]) -> dict[str, int]:
    """A plain sum or product of small numbers is small, whatever range its contract allows."""
    operation, layout = contract.operation, contract.layout
    if not (operation.exact and layout.saturated) or operation.flag or operation.moves:
        return {}
    if any(each.kind == "bytes" or each.is_public for each in operation.arguments):
        return {}
    atoms = Atoms(layout.word_bits)
    known = {part: atoms.new("input", 0, number.most) for part, number in inputs.items()}
    results = operation.results(Integers(layout), {**known, "offset": contract.offset})
    return {part: atoms.interval(value)[1] for part, value in results.items()}


class Tracer:
    def __init__(
        self,
        manifest: Manifest,
        code: Code,
        kernel: Kernel,
        buffers: Mapping[str, int],
        known: Mapping[str, int | range] | None = None,
    ) -> None:
        self.run = run = Execution(manifest, code, kernel, buffers, known)
        self.contract, self.layout, self.flow = kernel.contract, manifest.layout, Dataflow()
        # A callee with a convention of its own is followed, since its callers may rely on any
        # register that it happens to keep.
        standard = (each for each in manifest.kernels.values() if not each.contract.places)
        alike = (each for each in standard if each.contract.layout == self.layout)
        self.callees = {code.image.symbols[each.symbol]: each for each in alike if not each.when}
        # By word: the number in it, and how many of the word's low bits are that number's.
        self.words: dict[Word, tuple[Number, int]] = {}
        self._flags: dict[tuple[Word, Word], Number] = {}
        operation = self.contract.operation
        # Hand-written code that repeats a step may copy its numbers word by word.
        may_load_words = bool(operation.counts) and not operation.lengths
        self.storage = storage = Storage(run, may_load_words)
        self.has_called = False
        run.state.on_call = self._call
        if not manifest.is_generated_assembly:
            run.on_jump = self._tail_call
        if not may_load_words:
            run.memory.on_load = self._refuse_operand_word
        for argument in sorted(self.contract.inputs, key=self.contract.bound):
            for index, part in enumerate(argument.parts):
                number = Number(self.contract.bound(argument, part) - 1)
                start = self.layout.start(argument, index)
                if argument.is_count:
                    number = replace(number, constant=run.words[part])
                elif argument.kind == "word":
                    passed = run.parameters[self.contract.positions[part]]
                    self.words[passed] = number, 8 * self.layout.part_bytes(argument)
                    self.words[run.words[part]] = number, self.layout.word_bits
                elif start in run.regions[argument.name].cells:
                    number = storage.read(run.regions[argument.name], start, argument)
                else:
                    storage.write(run.regions[argument.name], start, argument, number)
                self.flow.inputs[part] = number

    def _refuse_operand_word(self, word: Word) -> None:
        if not self.run.atoms.is_public(word) and word not in self.words:
            raise NotARoutine

    def _checked(
        self, call: Call, word: Word, argument: Argument, index: int, writes: bool
    ) -> tuple[Region, int]:
        """Where a part lies, if the routine may read or write it."""
        pieces, memory = self.layout.pieces(argument, index), self.run.memory
        is_strict = argument.kind != "bytes"
        region, base = memory.check(word, 0, writes, is_strict)
        for piece in pieces if region.gaps else (pieces[0], pieces[-1]):
            memory.check(word + piece.start, piece.stop - piece.start, writes, False)
        call.require_out_of_its_way(region, base + pieces[0].start)
        if region is not memory.stack:
            size = pieces[-1].stop - pieces[0].start
            memory.accesses.append((region, base + pieces[0].start, size, writes))
        return region, base + pieces[0].start

    def word(self, word: Word, argument: Argument) -> Number:
        atoms = self.run.atoms
        if isinstance(word, int):
            every_lane = (1 << self.layout.lanes) - 1
            if argument.is_condition and word & every_lane not in (0, every_lane):
                raise Stuck("it passes a condition that differs from lane to lane")
            return Number(word, constant=word)
        atoms.require_data(word)
        if argument.is_public:
            if not atoms.is_public(word) or atoms.interval(word)[0] < 0:
                raise Stuck(f"cannot show that the {argument.name} that it passes is public")
            return Number(atoms.interval(word)[1], constant=word)
        if word not in self.words:
            raise NotARoutine
        number, bits = self.words[word]
        if bits < 8 * self.layout.part_bytes(argument):
            raise Stuck(f"it passes on a {bits}-bit word without clearing the bits above it")
        return number

    def _operand(self, call: Call, argument: Argument, word: Word, index: int) -> Number:
        atoms, memory = self.run.atoms, self.run.memory
        if argument.kind == "word":
            return self.word(word, argument)
        if (place := memory.in_image(word)) is not None and not isinstance(argument.limbs, Limbs):
            return self.storage.constant(place, argument, index)
        base, offset = atoms.as_pointer(word) or (word, 0)
        region = memory.region_at(word)
        if (
            isinstance(offset, int)
            or argument.kind not in ("element", "fp2")
            or (region and region.origin != 0)
        ):
            return self.storage.read(*self._checked(call, word, argument, index, False), argument)
        steps, offsets = positions_of(atoms, offset)
        if offsets[_MOST_POSITIONS:]:
            raise Stuck("cannot show that a pointer stays inside its table")
        each = tuple(self._operand(call, argument, base + at, index) for at in offsets)
        return Number(max(number.most for number in each), picked=(steps, each))

    def _is_allowed(self, contract: Contract, one: Argument, other: Argument, gap: Word) -> bool:
        """Whether the callee takes the second of two buffers so many bytes after the first."""
        tied = any(one in names and other in names for names in contract.parameters)
        if gap == 0 and (tied or contract.may_share([one], [other])):
            return True
        least, most = self.run.atoms.interval(gap)
        if most <= -self.layout.size(other) or least >= self.layout.size(one):
            return True
        if not (isinstance(gap, int) and one.offsets and other.offsets):
            return False
        taken = self.layout.footprint(one)
        return not any(at + gap in taken for at in self.layout.footprint(other))

    def _check_overlaps(self, callee: Kernel, words: Mapping[Argument, Word]) -> None:
        memory = self.run.memory
        pointers = [(a, word) for a, word in words.items() if a.kind != "word"]
        for (one, x), (other, y) in combinations(pointers, 2):
            regions = memory.region_at(x), memory.region_at(y)
            if not ((one.writable or other.writable) and regions[0] and regions[1]):
                continue
            gap = (y - regions[1].base) - (x - regions[0].base)
            if regions[0] is not regions[1] and memory.stack in regions:
                continue
            if self._is_allowed(callee.contract, one, other, gap):
                continue
            if regions[0] is regions[1]:
                raise Stuck(f"{one.name} and {other.name} overlap, which {callee.name} forbids")
            memory.apart.add(frozenset((regions[0], regions[1])))

    def _with_its_counts(self, call: Call) -> Kernel:
        """The callee, for the lengths that it is given."""
        contract, lengths = call.callee.contract, {}
        for count in contract.operation.counts:
            value = call.arguments[contract.positions[count.name]]
            allowed = contract.values_of(count)[:_MOST_ROUNDS_OF_A_CALLEE]
            if not isinstance(value, int) or value not in allowed:
                raise Stuck(f"cannot follow {call.callee.name} with the count that it is given")
            lengths[count.name] = value
        return (
            replace(call.callee, contract=contract.with_lengths(lengths))
            if lengths
            else call.callee
        )

    def _callee_at(self, target: int, top: int) -> Kernel | None:
        """The kernel whose contract can stand for a call, with the stack pointer at that offset."""
        if (callee := self.callees.get(target)) is None or self.run.manifest.machine.is_go:
            return None
        # A callee's contract would hold only if each fixed argument had its value.
        if any(a.value is not None and not a.is_count for a in callee.contract.operation.arguments):
            return None
        # Its code is followed instead, which shows whether any access is misaligned.
        may_follow = not self.run.manifest.is_generated_assembly
        return None if may_follow and not suits_the_stack(self.run, callee, top) else callee

    def _call(self, target: int) -> bool:
        if callee := self._callee_at(target, self.run.memory.stack.start):
            self.has_called = True
            self._apply_contract(callee)
        return callee is not None

    def _tail_call(self, target: int) -> Word | None:
        """It leaves `has_called` alone, so a kernel that only jumps may yet be proved on words."""
        run, pushed = self.run, self.run.convention.return_bytes
        if target not in self.callees or target == run.code.image.symbols[run.kernel.symbol]:
            return None
        link = return_address_at_jump(run)
        callee = self._callee_at(target, run.memory.stack.start + pushed)
        if link is None or callee is None:
            return None
        run.state["sp"] = run.state["sp"] + pushed
        self._apply_contract(callee)
        return link

    def _apply_contract(self, callee: Kernel) -> None:
        call = Call(self.run, callee)
        callee = self._with_its_counts(call)
        contract, operation = callee.contract, callee.contract.operation
        given = zip(contract.parameters, call.arguments, strict=True)
        words = {argument: word for names, word in given for argument in names}
        self._check_overlaps(callee, words)
        inputs = {}
        for argument in contract.inputs:
            for index, part in enumerate(argument.parts):
                inputs[part] = self._operand(call, argument, words[argument], index)
                if inputs[part].most >= contract.bound(argument, part):
                    limit = self.layout.bound_text(contract.bound(argument, part))
                    raise Stuck(f"cannot show that the {part} of {callee.name} is below {limit}")
        for argument in (each for each in operation.arguments if each.destroyed):
            self._destroy(call, argument, words[argument])
        outputs, exact_mosts = {}, _exact_mosts(contract, inputs)
        for argument in contract.outputs:
            for index, part in enumerate(argument.parts):
                most = contract.bound(argument, part) - 1
                if operation.moves:
                    most = min(most, max(number.most for p, number in inputs.items() if p != "c"))
                outputs[part] = Number(min(most, exact_mosts.get(part, most)))
                place = self._checked(call, words[argument], argument, index, True)
                self.storage.write(*place, argument, outputs[part])
        returned = call.finish()
        flag = self._flag(returned, contract) if returned else None
        self.flow.calls.append(KernelCall(callee, inputs, outputs, flag))

    def _destroy(self, call: Call, argument: Argument, word: Word) -> None:
        memory, size = self.run.memory, self.layout.size(argument)
        region, offset = memory.check(word, size, True, argument.kind != "bytes")
        call.require_out_of_its_way(region, offset)
        memory.forget(region, offset, size)
        if region is memory.stack:
            memory.soil(range(offset, offset + size))
        else:
            memory.accesses.append((region, offset, size, True))

    def _flag(self, returned: tuple[Word, Word], contract: Contract) -> Number:
        flag, whole = returned
        number = self._flags[returned] = Number(contract.largest_flag)
        self.words[whole] = number, FLAG_BITS
        self.words[flag] = number, self.layout.word_bits
        return number

    def read_results(self) -> None:
        """An exact result is later shown to equal its formula, so it has that formula's bound."""
        exact_mosts = _exact_mosts(self.contract, self.flow.inputs)
        for argument in self.contract.outputs:
            for index, part in enumerate(argument.parts):
                start = self.layout.start(argument, index)
                number = self.storage.read(self.run.regions[argument.name], start, argument)
                most = min(number.most, exact_mosts.get(part, number.most))
                if most >= self.contract.bound(argument, part):
                    limit_text = self.layout.bound_text(self.contract.bound(argument, part))
                    raise Stuck(f"cannot show that {part} is below {limit_text}")
                self.flow.outputs[part] = number
        if self.contract.operation.flag:
            returned = (number for words, number in self._flags.items() if self.run.returns(*words))
            self.flow.flag = next(returned, None)
            if self.flow.flag is None:
                self.run.atoms.require_data(self.run.state[self.run.convention.result])
                raise NotARoutine
