"""The two kinds of call that can have loops: one leaves its arithmetic to callees, and one does its
own on words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...model.divsteps import STEP_OPERATIONS
from ...model.limits import call_limit, products_in_a_lap
from ...model.manifest import Kernel, Manifest
from ...model.programs.meaning import ProgramOperation
from ...model.rings import Ring
from ...model.rounds import REPEAT, Repeat
from ...model.signatures import FLAG_BITS, Argument, radix_of
from ..kernel.expansion import Expansion
from ..kernel.polynomial import Word
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.wrapped import plain
from ..outcome import Stuck
from ..tactics.routines import find_shift
from .cut_runs import CutRun, can_be_cut, require_equal
from .dataflow import Tracer
from .gcd import require_gcd
from .invariants import Carried, Location, Slot, put, region_of
from .numbers import NotARoutine, Number
from .pieces import Span
from .square_roots import require_every_root
from .straight import Attempt
from .streams import Streams
from .values import Evaluation

Counts = Mapping[str, int | range]
# The limit on the instructions of one kernel has room for so many.
_PRODUCTS_IN_AN_ATTEMPT = 10


def outlined_functions(manifest: Manifest, kernel: Kernel) -> set[str]:
    """The keys of those that other kernels compute. Neither side of the proof looks into them."""
    operations = [each.contract.operation for each in (kernel, *manifest.kernels.values())]
    own, *keys = (x.function.key if isinstance(x, ProgramOperation) else "" for x in operations)
    return set(keys) - {own, ""}


def _rounds_in(counts: Counts) -> int:
    """The most that a call takes with no lap of an invariant between them."""
    return 1 + sum(x if isinstance(x, int) else 4 + 2 * x.step for x in counts.values())


def _word_at(run: Execution, location: Location) -> Word:
    if not isinstance(location, Slot):
        return run.state.data(location)
    cell = run.memory.cell(region_of(run, location), location.offset, location.size)
    if cell is None:
        raise Stuck(f"a word in {location.region} is missing")
    run.atoms.require_data(word := plain(run.atoms, cell))
    return word


class CallBody:
    def __init__(
        self,
        manifest: Manifest,
        code: Code,
        kernel: Kernel,
        buffers: Mapping[str, int],
        counts: Counts,
    ) -> None:
        lengths = {name: x if isinstance(x, int) else None for name, x in counts.items()}
        self.kernel = replace(kernel, contract=kernel.contract.with_lengths(lengths))
        self.tracer = tracer = Tracer(manifest, code, self.kernel, buffers, counts)
        self.run, self.limit, self._rounds = tracer.run, call_limit(kernel), _rounds_in(counts)
        self.run.tell_arrays_apart()
        outlined = outlined_functions(manifest, kernel)
        self.values = Evaluation(tracer.flow, self.kernel.contract, self.run.atoms, outlined)
        self.ring: Ring = self.values.ring
        self.streams: Streams | None = Streams(tracer, self.values)

    @property
    def callees(self) -> frozenset[str]:
        return frozenset(call.callee.name for call in self.tracer.flow.calls)

    def number_at(self, location: Location, form: Argument) -> Number:
        if form.is_condition:
            return self.tracer.word(_word_at(self.run, location), form)
        if not isinstance(location, Slot):
            raise Stuck("it cannot follow a number in registers")
        return self.tracer.storage.read(region_of(self.run, location), location.offset, form)

    def value_of(self, number: Number, form: Argument) -> Any:
        """As a loop carries it."""
        values = self.values
        if form.is_condition:
            return values.ring.low_bit(values.as_condition(number))
        if form.kind == "bytes":
            return values.as_integer(number)
        return values.ring.residue(values[number]) * radix_of(self.ring, form, -1)

    def _form(self, carried: Carried) -> Argument:
        form, first = carried.form, carried.words[0]
        if form and form.is_condition and carried.words == (first,) and not carried.copies:
            return form
        if not form or not isinstance(first, Slot) or carried.copies:
            raise Stuck("its invariant does not say what form a number has")
        spans = self.tracer.storage.spans(first.offset, form)
        if carried.words != tuple(Slot(first.region, *span) for span in spans):
            raise Stuck("its invariant gives a number the wrong words")
        return form

    def require(self, carried: Sequence[Carried], values: Sequence[Any]) -> None:
        self.values.catch_up()
        for each in carried:
            form = self._form(each)
            number = self.number_at(each.words[0], form)
            if number.most > each.most:
                raise Stuck("cannot show that a carried value stays in its range")
            if each.value is None:
                continue
            wanted, is_integer = values[each.value], form.kind in ("bytes", "word")
            if self.value_of(number, form) != (wanted if is_integer else self.ring.residue(wanted)):
                raise Stuck("cannot show that a carried value is right")

    def assume(
        self, carried: Sequence[Carried], sizes: Mapping[int, int], given: Mapping[int, Any]
    ) -> dict[int, Any]:
        ring, tracer = self.values.ring, self.tracer
        values = {index: ring.any_value(object(), size) for index, size in sizes.items()} | {
            **given
        }
        for each in carried:
            form, first, number = self._form(each), each.words[0], Number(each.most)
            if each.value is not None and each.value not in values:
                raise Stuck("its invariant names a value twice")
            value = None if each.value is None else values[each.value]
            if form.is_condition:
                self._assume_flag(first, number, value)
                continue
            assert isinstance(first, Slot)
            tracer.storage.write(region_of(self.run, first), first.offset, form, number)
            if value is not None:
                scale = radix_of(ring, form)
                self.values.assign(
                    number, value if form.kind == "bytes" else ring.residue(value) * scale
                )
        return values

    def _assume_flag(self, location: Location, number: Number, truth: Word | None) -> None:
        atoms = self.run.atoms
        size = location.size if isinstance(location, Slot) else self.run.convention.word_bytes
        flag = atoms.new("input", 0, (1 << FLAG_BITS) - 1)
        above = 256**size - 1 >> FLAG_BITS
        whole = flag + atoms.new("input", 0, above) * (1 << FLAG_BITS) if above else flag
        self.tracer.words[whole] = number, FLAG_BITS
        self.tracer.words[flag] = number, self.run.convention.word_bits
        put(self.run, location, whole)
        if truth is not None:
            self.values.ring.note_bit(truth)
            self.values.truths[number] = truth

    def prove(self, repeat: Repeat) -> None:
        kernel, flow, operation = self.kernel, self.tracer.flow, self.kernel.contract.operation
        assert self.streams
        # Only a meaning with a loop steers the code. Any other waits, in case it is no routine.
        has_loop = operation.counts or isinstance(operation, ProgramOperation)
        if not has_loop or not (operation.counts or operation.function.has("loop")):  # type: ignore[attr-defined]
            self._finish()
            if any(call.callee.contract.operation.name in STEP_OPERATIONS for call in flow.calls):
                require_gcd(flow, kernel.contract)
                return
        results, flag = self.values.meaning(repeat, **self.streams.given)
        self._finish()
        self.streams.require_results(results)
        if not self.values.check(results, flag) or kernel.hints:
            require_every_root(flow, kernel.contract.layout, kernel.hints, find_shift)

    def _finish(self) -> None:
        if self.run.has_returned:
            return
        self.run.run(self.limit * self._rounds)
        if not (self.tracer.flow.calls or self.kernel.contract.operation.counts):
            raise NotARoutine
        self.tracer.read_results()


class WordBody:
    callees = frozenset[str]()
    streams: Streams | None = None

    def __init__(
        self,
        manifest: Manifest,
        code: Code,
        kernel: Kernel,
        buffers: Mapping[str, int],
        counts: Counts,
    ) -> None:
        layout = manifest.layout
        if not (layout.saturated and can_be_cut(kernel.contract)):
            raise Stuck("its loop can only be proved from calls to kernels in the manifest")
        attempt = Attempt(manifest, code, kernel, buffers, counts)
        self.run = attempt.run
        self.limit = attempt.limit * (1 + products_in_a_lap(kernel) // _PRODUCTS_IN_AN_ATTEMPT)
        self._layout = layout
        self._rounds = _rounds_in(counts)
        self._call = CutRun(attempt)
        self._ring = Expansion(layout)
        self.ring: Ring = self._ring
        self._valuation, self._operands = self._call.in_ring(self._ring)

    def _word(self, location: Location) -> Word:
        if isinstance(location, Slot) and location.size != self.run.convention.word_bytes:
            raise Stuck(f"a word in {location.region} is missing")
        return _word_at(self.run, location)

    def _span(self, words: Sequence[Word], most: int) -> Span:
        mosts = (self.run.atoms.word_max,) * len(words)
        return Span(tuple(words), self._layout.word_bits, most + 1, mosts)

    def require(self, carried: Sequence[Carried], values: Sequence[Any]) -> None:
        spans: dict[str, Span] = {}
        wanted: dict[str, Any] = {}
        for place, (index, locations, most, copies, _) in enumerate(carried):
            words = list(map(self._word, locations))
            if index is None or any(self._word(copy) != words[at] for copy, at in copies):
                raise Stuck("cannot show that two copies of a carried word agree")
            name = f"the carried value {place}"
            spans[name] = self._span(words, most)
            wanted[name] = values[index] * self._layout.radix
        require_equal(self._valuation, self._call.numbers_in(spans), wanted)

    def assume(
        self, carried: Sequence[Carried], sizes: Mapping[int, int], given: Mapping[int, Any]
    ) -> dict[int, Any]:
        atoms = self.run.atoms
        bits = self._layout.word_bits
        indices = [each.value for each in carried]
        if given or any(sizes.values()) or sorted(indices, key=str) != sorted(sizes, key=str):
            raise Stuck("cannot find each of the results so far")
        values = {index: self._ring.unknown(object()) for index in sizes}
        for index, locations, most, copies, _ in carried:
            assert index is not None
            tops = (min(most >> bits * at, atoms.word_max) for at in range(len(locations)))
            words = [atoms.new("input", 0, top) if top else 0 for top in tops]
            for location, at in (*((each, i) for i, each in enumerate(locations)), *copies):
                put(self.run, location, words[at])
            number = self._call.ledger.given(self._span(words, most))
            self._valuation.assign({number: values[index] * self._layout.radix})
        return values

    def prove(self, repeat: Repeat) -> None:
        wanted = self._call.wanted(self._ring, self._operands | {REPEAT: repeat})
        self.run.run(self.limit * self._rounds)
        require_equal(self._valuation, self._call.results(), wanted)
