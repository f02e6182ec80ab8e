"""Follow a routine's calls, with each callee replaced by its contract.

This checks the ranges, the aliasing and the calling convention at every call, and records which
numbers flow where. What those numbers are is for `values` to say.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, groupby

from ...model.contract import Contract
from ...model.integers import Integers
from ...model.manifest import Kernel, Manifest
from ...model.signatures import COUNT, FLAG_BITS, Argument, Limbs
from ..kernel.polynomial import Word
from ..machine.atoms import Atoms
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.memory import Region
from ..machine.wrapped import Cell
from ..outcome import Refuted, Stuck
from .calls import Call

_MOST_ROUNDS_OF_A_CALLEE = 1 << 14
# A number is in limbs of its own, in the manifest's limbs, or in neither.
Form = Limbs | bool


class NotARoutine(Exception):
    """The kernel handles operand words itself."""


@dataclass(frozen=True, eq=False)
class Number:
    most: int
    constant: int | None = None
    # If it is cut from other numbers: each of those, its first bit that is taken, and how many are.
    pieces: tuple[tuple["Number", int, int], ...] = ()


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
    if any(each.kind == "bytes" for each in operation.arguments):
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
        self.callees = {
            code.image.symbols[k.symbol]: k for k in manifest.kernels.values() if not k.when
        }
        # A number in memory is found by its first word. It comes with all its words and their
        # sizes, and with its form.
        self._stored: dict[Cell, tuple[Number, list[tuple[int, Cell]], Form]] = {}
        # For a number in plain words that share an atom: its offset, and whether it is digits.
        self._starts: dict[Cell, tuple[int, bool]] = {}
        # By word: the number in it, and how many of the word's low bits are that number's.
        self._words: dict[Word, tuple[Number, int]] = {}
        self._flags: dict[tuple[Word, Word], Number] = {}
        # The words of a number can share one atom, which is quicker, as long as none is loaded.
        self._copies_words = bool(kernel.contract.operation.feeds)
        self.has_called, run.state.on_call = False, self._call
        if not self._copies_words:
            run.memory.on_load = self._refuse_operand_word
        for argument in sorted(self.contract.inputs, key=self.contract.bound):
            for index, part in enumerate(argument.parts if argument != COUNT else ()):
                number = Number(self.contract.bound(argument, part) - 1)
                start = self.layout.start(argument, index)
                if argument.kind == "word":
                    passed = run.parameters[self.contract.positions[part]]
                    self._words[passed] = number, 8 * self.layout.part_bytes(argument)
                    self._words[run.words[part]] = number, self.layout.word_bits
                elif start in run.regions[argument.name].cells:
                    number = self.read(run.regions[argument.name], start, argument)
                else:
                    self.write(run.regions[argument.name], start, argument, number)
                self.flow.inputs[part] = number

    def _refuse_operand_word(self, word: Word) -> None:
        if self.run.atoms.is_secret(word) and word not in self._words:
            raise NotARoutine

    def _form(self, argument: Argument) -> Form:
        return argument.limbs or self.layout.in_limbs(argument)

    def limbs_at(self, cell: Cell) -> Limbs | None:
        """The form of the number that starts with this word, if it has one of its own."""
        form = self._stored[cell][2] if cell in self._stored else None
        return form if isinstance(form, Limbs) else None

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
        return region, base + pieces[0].start

    def spans(self, offset: int, argument: Argument) -> list[tuple[int, int]]:
        if argument.limbs:
            return [(offset + at, size) for at, size in self.layout.spans(argument, 0)]
        step, end = self.layout.word_bits // 8, offset + self.layout.part_bytes(argument)
        return [(at, min(step, end - at)) for at in range(offset, end, step)]

    def write(self, region: Region, offset: int, argument: Argument, number: Number) -> None:
        """New atoms stand for the number's words, so that a store over any of them is seen."""
        spans, cells = self.spans(offset, argument), list[tuple[int, Cell]]()
        if any(region.cells.get(at, (0, 0))[0] != length for at, length in spans):
            for at, length in spans:
                self.run.memory.forget(region, at, length)
        for at, length in spans:
            if self._copies_words or not cells:
                word = self.run.atoms.new("input", 0, 256**length - 1)
            region.cells[at] = length, word
            cells.append((length, word))
        self._stored[cells[0][1]] = number, cells, self._form(argument)
        if not (self._copies_words or self._form(argument) or argument.kind == "bytes"):
            self._starts[cells[0][1]] = offset, argument.kind == "digits"

    def _cut_out(self, offset: int, cells: list[tuple[int, Cell]], argument: Argument) -> Number:
        """Digits may be any run of words, and any number may be made of digits."""
        pieces, most, bits = [], 0, 0
        for (size, word), run in groupby(cells):
            start, is_digits = self._starts.get(word, (None, False))
            if start is None or size != self.run.convention.word_bytes or self._form(argument):
                raise NotARoutine
            if argument.kind == "bytes" or not (is_digits or argument.kind == "digits"):
                raise NotARoutine
            whole, length = self._stored[word][0], 8 * size * len(list(run))
            pieces.append((whole, first := 8 * (offset - start) + bits, length))
            most, bits = most + (min(whole.most >> first, (1 << length) - 1) << bits), bits + length
        return Number(most, pieces=tuple(pieces))

    def read(self, region: Region, offset: int, argument: Argument) -> Number:
        spans = self.spans(offset, argument)
        if any(at not in region.cells for at, _ in spans):
            raise Refuted(f"a number in {region.name} is used uninitialised")
        cells = [region.cells[at] for at, _ in spans]
        stored = self._stored.get(cells[0][1])
        fits = cells[-1][0] == spans[-1][1]
        if not (stored and fits) or stored[1:] != (cells, self._form(argument)):
            return self._cut_out(offset, cells, argument)
        return stored[0]

    def _word(self, word: Word, argument: Argument) -> Number:
        if isinstance(word, int):
            every_lane = (1 << self.layout.lanes) - 1
            if argument.is_condition and word & every_lane not in (0, every_lane):
                raise Stuck("it passes a condition that differs from lane to lane")
            return Number(word, constant=word)
        self.run.atoms.require_data(word)
        if word not in self._words:
            raise NotARoutine
        number, bits = self._words[word]
        if bits < 8 * self.layout.part_bytes(argument):
            raise Stuck(f"it passes on a {bits}-bit word without clearing the bits above it")
        return number

    def _require_aligned(self, place: int) -> None:
        """The callee's contract asks for it, though its code may not."""
        try:
            self.run.memory.require_aligned_in_image(place, self.run.convention.word_bytes)
        except Refuted as misaligned:
            raise Stuck(f"{misaligned}; put a .p2align before it") from None

    def _operand(self, call: Call, argument: Argument, word: Word, index: int) -> Number:
        size, memory = self.layout.part_bytes(argument), self.run.memory
        if argument.kind == "word":
            return self._word(word, argument)
        if (place := memory.in_image(word)) is not None and not argument.limbs:
            if argument.kind != "bytes":
                self._require_aligned(place)
            data = memory.constant(place + self.layout.start(argument, index), size).to_bytes(
                size, "little"
            )
            value = self.layout.decode(argument, data)
            if value < 0 or self.layout.encode(argument, int(value)) != data:
                raise Stuck("it passes a constant whose limbs are not carried")
            return Number(int(value), constant=int(value))
        return self.read(*self._checked(call, word, argument, index, False), argument)

    def _check_overlaps(self, callee: Kernel, words: Mapping[Argument, Word]) -> None:
        pointers = [(a, word) for a, word in words.items() if a.kind != "word"]
        for (one, x), (other, y) in combinations(pointers, 2):
            gap = y - x
            if not (one.writable or other.writable) or not isinstance(gap, int):
                continue
            tied = any(one in names and other in names for names in callee.contract.parameters)
            if gap == 0 and (tied or callee.contract.may_share([one], [other])):
                continue
            is_near = -self.layout.size(other) < gap < self.layout.size(one)
            if is_near and one.offsets and other.offsets:
                taken = self.layout.footprint(one)
                is_near = any(at + gap in taken for at in self.layout.footprint(other))
            if is_near:
                raise Stuck(f"{one.name} and {other.name} overlap, which {callee.name} forbids")

    def _call(self, target: int) -> bool:
        callee, run = self.callees.get(target), self.run
        # A callee's contract would hold only if each fixed argument had its value.
        if callee is None or any(a.value is not None for a in callee.contract.operation.arguments):
            return False
        self.has_called = True
        contract, operation = callee.contract, callee.contract.operation
        call = Call(run, callee)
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
        if operation.feeds and inputs[COUNT.name].constant not in range(
            contract.least_count, _MOST_ROUNDS_OF_A_CALLEE
        ):
            raise Stuck(f"cannot follow {callee.name} with the count that it is given")
        for argument in (each for each in operation.arguments if each.destroyed):
            size, strict = self.layout.size(argument), argument.kind != "bytes"
            region, offset = run.memory.check(words[argument], size, True, strict)
            call.require_out_of_its_way(region, offset)
            run.memory.forget(region, offset, size)
            if region is run.memory.stack:
                run.memory.soil(range(offset, offset + size))
        outputs, exact_mosts = {}, _exact_mosts(contract, inputs)
        for argument in contract.outputs:
            for index, part in enumerate(argument.parts):
                most = contract.bound(argument, part) - 1
                if operation.moves:
                    most = min(most, max(number.most for p, number in inputs.items() if p != "c"))
                outputs[part] = Number(min(most, exact_mosts.get(part, most)))
                place = self._checked(call, words[argument], argument, index, True)
                self.write(*place, argument, outputs[part])
        returned = call.finish()
        flag = self._flag(returned, contract) if returned else None
        self.flow.calls.append(KernelCall(callee, inputs, outputs, flag))
        return True

    def _flag(self, returned: tuple[Word, Word], contract: Contract) -> Number:
        flag, whole = returned
        number = self._flags[returned] = Number(contract.largest_flag)
        self._words[whole] = number, FLAG_BITS
        self._words[flag] = number, self.layout.word_bits
        return number

    def trace(self, limit: int) -> Dataflow:
        self.run.run(limit)
        if not self.flow.calls:
            raise NotARoutine
        self.read_results()
        return self.flow

    def read_results(self) -> None:
        """An exact result is later shown to equal its formula, so it has that formula's bound."""
        exact_mosts = _exact_mosts(self.contract, self.flow.inputs)
        for argument in self.contract.outputs:
            for index, part in enumerate(argument.parts):
                start = self.layout.start(argument, index)
                number = self.read(self.run.regions[argument.name], start, argument)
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
