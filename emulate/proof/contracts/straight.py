"""Prove a kernel from its words: execute it, then check each term of its contract."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

from ...isa.words import bytes_reversed
from ...model.contract import Contract
from ...model.formulas.meaning import MOST_CASE_BITS
from ...model.manifest import Kernel, Manifest
from ...model.programs.evaluation import WATCH
from ...model.rings import Ring
from ...model.rns import Rns
from ...model.signatures import FLAG_BITS, Argument, IsOdd, IsReduced, IsSet, Test
from ..kernel.polynomial import Word, atoms_in, from_terms, terms_of, weighted
from ..machine.advice import Advisor
from ..machine.code import Code
from ..machine.execution import Execution, LowBit
from ..machine.wrapped import Cell, Wrapped, congruent, plain, signed
from ..outcome import Refuted, Stuck
from ..tactics.flags import truths
from .calls import as_returned
from .claims import Claim, Input, claims_on_a_zero_test, discharge, witness
from .cuts import Cutting
from .rns import RnsNumbers
from .sharing import clashes, require_no_unlike_inputs, unproved_aliasings, with_aliasing


class NotOnWords(Stuck):
    """The meaning is more than one sum of products."""


class Words(Ring):
    """The ring in which meanings give polynomials."""

    def __init__(self, run: Execution, lane: int) -> None:
        super().__init__(run.manifest.layout)
        self._state, self._atoms, self._lane = run.state, run.atoms, lane

    def cannot(self, what: str) -> Any:
        raise NotOnWords(f"{what} can only be proved from calls to kernels in the manifest")

    def low_bit(self, value: Any) -> Any:
        return self._state.bit(value, self._lane)

    def quotient(self, value: Any, bits: int) -> Any:
        return self._atoms.split_signed(value, bits)[1]

    def field(self, value: Any, size: int, start: Any, length: int) -> Any:
        if not isinstance(start, int):
            return self.cannot("a position that is not known")
        above = self._atoms.split(value, start)[1]
        return above if start + length >= size else self._atoms.split(above, length)[0]

    def reversed(self, value: Any) -> Any:
        return bytes_reversed(self._state, value, self.p.bit_length() + -self.p.bit_length() % 8)

    def at_index(self, index: Any, residues: Sequence[Any]) -> Any:
        return residues[index] if isinstance(index, int) else self.cannot("a lookup")

    def factor(self, value: Any) -> Any:
        """Products of products, multiplied out in words, would have too many terms."""
        if any(len(monomial) > 1 for monomial in terms_of(value)):
            raise NotOnWords("a product of products can only be proved from calls to kernels")
        return value

    def residue(self, value: Any) -> Any:
        return from_terms({m: c % self.p for m, c in terms_of(value).items()})


def _coprime(modulus: int) -> list[int]:
    """Its power of two and its odd part. A multiple of both is a multiple of the modulus."""
    power_of_two = modulus & -modulus
    return [each for each in (power_of_two, modulus // power_of_two) if each > 1]


class Attempt:
    def __init__(
        self,
        manifest: Manifest,
        code: Code,
        kernel: Kernel,
        buffers: Mapping[str, int],
        known: Mapping[str, int | range] | None = None,
        only_lane: int | None = None,
    ) -> None:
        """With only one lane, what is known of a string is known there, and nothing is claimed of
        the other lanes."""
        self._lanes = range(manifest.layout.lanes) if only_lane is None else [only_lane]
        self.contract, self.layout = kernel.contract, manifest.layout
        self.run = Execution(manifest, code, kernel, buffers, known)
        self.atoms = self.run.atoms
        self._known = known or {}
        self._rns = RnsNumbers(self.atoms, self.layout.p)
        if not known and any(isinstance(each.limbs, Rns) for each in self.contract.outputs):
            # Only a case's bits would need a word to be simplified.
            self.atoms.advisor = Advisor()
        moved = sum(map(self.layout.size, self.contract.operation.arguments))
        self.limit = 20 * (20 * self.layout.limbs**2 + 500 * self.layout.lanes + 10 * moved)
        self.numbers: list[Input] = []
        # By lane and part, an input's digits.
        self._limbs: dict[tuple[int, str], list[Word]] = {}
        self._cutting: Cutting | None = None
        self.values = [dict(self.run.words) for _ in range(self.layout.lanes)]
        for word in self.run.words.values():
            if not self.atoms.is_public(word):
                self.numbers.append(Input([*atoms_in(word)], 0, *self.atoms.interval(word)))
        # Inputs that share a buffer are one number, which meets the tightest of their bounds.
        for argument in sorted(self.contract.inputs, key=self.contract.bound):
            parts = enumerate(argument.parts if argument.kind != "word" else ())
            for (index, part), lane in product(parts, range(self.layout.lanes)):
                start = self.layout.start(argument, index)
                first = start + self.layout.spans(argument, lane)[0][0]
                if first not in self.run.regions[argument.name].cells:
                    self._fill(argument, part, start, lane)
                digits = self.digits(argument, start, lane)
                if digits is None:
                    raise Stuck("inputs of different sizes share a buffer")
                self._limbs[lane, part] = digits
                self.values[lane][part] = self._number_in(digits, argument)

    def _number_in(self, digits: list[Word], argument: Argument) -> Word:
        if isinstance(argument.limbs, Rns):
            return self._rns.number_in(digits, argument.limbs)
        return weighted(digits, self.layout.digit_bits(argument))

    def _fill_with_bits(self, argument: Argument, start: int, lane: int) -> None:
        """Then any shift or mask of it is linear. The lowest bits may be those of a known case."""
        case = self._known.get(argument.name) if lane in self._lanes else None
        cells = self.run.regions[argument.name].cells
        positions = (self._known.get(x.name) for x in self.contract.inputs if x.is_position)
        # A window has at most two bytes. The words beside them can stay whole, which is quicker.
        windows = {at // 8 + byte for at in positions if isinstance(at, int) for byte in (0, 1)}
        size = self.run.convention.word_bytes
        indices: list[int] = []
        for first in range(0, argument.byte_count, size):
            own = range(first, min(first + size, argument.byte_count))
            if windows and windows.isdisjoint(own):
                cells[start + first] = len(own), self.atoms.new("input", 0, 256 ** len(own) - 1)
            else:
                indices += own
        for index in indices:
            if windows and index not in windows:
                cells[start + index] = 1, self.atoms.new("input", 0, 255)
                continue
            bits: list[Word] = []
            if isinstance(case, int) and not index:
                bits += (case >> at & 1 for at in range(argument.cases.bit_length() - 1))
            bits += [self.atoms.new("input", 0, 1) for _ in range(8 - len(bits))]
            cells[start + index] = 1, weighted(bits, 1)

    def _fill(self, argument: Argument, part: str, start: int, lane: int) -> None:
        layout, bound = self.layout, self.contract.bound(argument, part)
        in_limbs, indices = layout.in_limbs(argument), list[int]()
        ranges = layout.limb_ranges(argument, bound) if in_limbs else []
        spans, bits = layout.spans(argument, lane), layout.digit_bits(argument)
        if self.contract.operation.needs_bytes and argument.byte_count:
            self._fill_with_bits(argument, start + spans[0][0], lane)
            return
        if self.contract.operation.needs_bytes and argument.kind == "bytes":
            spans, bits = [(at + i, 1) for at, length in spans for i in range(length)], 8
        if isinstance(case := self._known.get(argument.name), int) and len(spans) == 1:
            above = self.atoms.new("input", 0, (bound - 1) // argument.cases)
            word: Word = case + above * argument.cases
            self.run.regions[argument.name].cells[start] = spans[0][1], word
            return
        for index, (offset, length) in enumerate(spans):
            unsigned = 0, min(bound - 1 >> bits * index, 256**length - 1)
            least, most = ranges[index] if in_limbs else unsigned
            word = self.atoms.new("input", least, most) if most else 0
            cell: Cell = Wrapped(word) if least else word
            if least and 8 * length < layout.word_bits:
                cell = self.atoms.wrapped(word, 8 * length)
            self.run.regions[argument.name].cells[start + offset] = length, cell
            indices += atoms_in(word)
        if isinstance(argument.limbs, Rns):
            self.numbers += (Input([each], 0, 0, self.atoms[each].most) for each in indices)
        else:
            self.numbers.append(Input(indices, bits, layout.least(argument, bound), bound - 1))

    def digits(self, argument: Argument, start: int, lane: int) -> list[Word] | None:
        """The number in memory, as limbs or as one whole. None if it is not all there."""
        layout, memory, region = self.layout, self.run.memory, self.run.regions[argument.name]
        spans = layout.spans(argument, lane)
        if not layout.in_limbs(argument):
            whole = memory.contents(region, start + spans[0][0], layout.lane_bytes(argument))
            return None if whole is None else [whole]
        cells, bits = (memory.cell(region, start + at, size) for at, size in spans), 8 * spans[0][1]
        limbs = [
            signed(self.atoms, self.atoms.unwrapped(congruent(self.atoms, cell), bits), bits)
            if layout.is_signed(argument)
            else plain(self.atoms, cell)
            for cell in cells
            if cell is not None
        ]
        return limbs if len(limbs) == len(spans) else None

    def _truths(self) -> tuple[list[Word], list[Claim]]:
        """Each lane's answer as a bit, and the claims that the returned flag is made of them."""
        lanes = self.layout.lanes
        if self.contract.operation.flag is None:
            return [0] * lanes, []
        returned = self.run.state[self.run.convention.result]
        self.atoms.require_data(returned)
        flags = self.atoms.split(returned, FLAG_BITS)[0]
        bits = [witness(self.atoms, bit) for bit in truths(self.atoms, flags, lanes)]
        shape = "all ones or zero" if lanes == 1 else "one bit for each lane"
        whole = bits[0] * self.contract.operation.true_is if lanes == 1 else weighted(bits, 1)
        ends = (Claim(f"it returns {shape}", "never negative", x) for b in bits for x in (b, 1 - b))
        claims = [Claim(f"it returns {shape}", "zero", flags - whole), *ends]
        if self.run.convention.extends_results:
            sign = bits[0] * (self.contract.largest_flag >> FLAG_BITS - 1)
            extended = as_returned(self.run.convention, whole, sign)
            claims.append(Claim("its flag is sign-extended", "zero", returned - extended))
        return bits, claims

    def _flag_claims(self, test: Test, truth: Word) -> Iterator[Claim]:
        p = self.layout.p
        if isinstance(test, IsSet):
            yield Claim("it returns the right flag", "zero", truth - test.value)
            return
        if isinstance(test, IsOdd):
            yield Claim("it returns the low bit", "multiple", truth - test.value, 2)
            return
        if isinstance(test, IsReduced):
            yield Claim("true means below p", "never negative", truth * (p - 1 - test.value))
            yield Claim("false means p or more", "never negative", (1 - truth) * (test.value - p))
            return
        yield from claims_on_a_zero_test(self.atoms, truth, test.value, p)

    def _lane_claims(self, lane: int, truth: Word) -> Iterator[Claim]:
        tests: list[Test] = []

        def as_it_returned(test: Test) -> Word:
            tests.append(test)
            return truth

        watch = partial(self._cutting.watch, lane) if self._cutting else None
        known = {**self.values[lane], "offset": self.contract.offset, WATCH: watch}
        wanted, _ = self.contract.operation.outcome(Words(self.run, lane), known, as_it_returned)
        yield from self.claims_on_results(lane, wanted)
        for test in tests:
            yield from self._flag_claims(test, truth)
        if self.contract.operation.moves and self.layout.is_redundant:
            yield from self._claims_on_moved_limbs(lane)

    def _claims_on_moved_limbs(self, lane: int) -> Iterator[Claim]:
        operation, ring = self.contract.operation, Words(self.run, lane)
        for argument in self.contract.outputs:
            for index, part in enumerate(argument.parts):
                digits = self.digits(argument, self.layout.start(argument, index), lane)
                for at, digit in enumerate(digits or ()):
                    limbs = {name: x[at] for (own, name), x in self._limbs.items() if own == lane}
                    wanted = operation.results(ring, self.values[lane] | limbs)[part]
                    yield Claim(f"limb {at} of {part} is an input's", "zero", digit - wanted)

    def claims_on_results(self, lane: int, wanted: Mapping[str, Word]) -> Iterator[Claim]:
        contract, layout = self.contract, self.layout
        for argument in contract.outputs:
            for index, part in enumerate(argument.parts):
                digits = self.digits(argument, layout.start(argument, index), lane)
                if digits is None:
                    raise Refuted(f"it does not write all of {part}")
                is_stated = part in wanted or not argument.offsets
                if isinstance(form := argument.limbs, Rns):
                    self._rns.require_result(
                        part, digits, form, wanted[part] if is_stated else None
                    )
                    continue
                found = weighted(digits, layout.digit_bits(argument))
                self.atoms.require_data(found)
                if is_stated:
                    error = found - self._rns.in_words(wanted[part])
                    kind: Any = "zero" if contract.operation.is_exact(argument) else "multiple"
                    wraps = contract.operation.wraps
                    for modulus in _coprime(contract.bound(argument, part)) if wraps else [0]:
                        yield Claim(f"{part} has the right value", kind, error, modulus)
                for sentence, word in self._range_claims(argument, part, digits).items():
                    yield Claim(sentence, "never negative", word)

    def _range_claims(self, argument: Argument, part: str, digits: list[Word]) -> dict[str, Word]:
        layout, bound = self.layout, self.contract.bound(argument, part)
        found, is_signed = weighted(digits, layout.digit_bits(argument)), layout.is_signed(argument)
        claims = {f"{part} is below {layout.bound_text(bound)}": bound - 1 - found}
        buffers = (self.contract.bound(a) for a in self.contract.inputs if a.kind != "word")
        if self.contract.operation.moves and not layout.signed and max(buffers) <= bound:
            claims.clear()  # its value is shown to be that of an input
        if layout.in_limbs(argument):
            claims[f"{part} is not too far below 0"] = found - layout.least(argument, bound)
            for index, (least, most) in enumerate(layout.limb_ranges(argument, bound)):
                claims[f"limb {index} of {part} is at least {least}"] = digits[index] - least
                if not is_signed and most >= bound - 1 >> layout.digit_bits(argument) * index:
                    continue  # the bound on the whole number says as much
                claims[f"limb {index} of {part} is at most {most}"] = most - digits[index]
        return claims

    def prove(self) -> None:
        if self.run.kernel.cuts:
            self._cutting = Cutting(self.run, self.run.kernel.cuts)
            self._cutting.run_past_the_cuts()
        self.run.run(self.limit)
        bits, claims = self._truths()
        for lane in self._lanes:
            claims += self._lane_claims(lane, bits[lane])
        if self._cutting:
            self._cutting.prove(self.numbers, claims)
        elif claims:
            discharge(self.atoms, self.numbers, claims, self.layout.p)


def _proved(
    manifest: Manifest,
    code: Code,
    kernel: Kernel,
    buffers: Mapping[str, int],
    known: Mapping[str, int] | None = None,
    only_runs: bool = False,
    only_lane: int | None = None,
) -> Execution:
    attempt = Attempt(manifest, code, kernel, buffers, known, only_lane)
    try:
        if only_runs or code.is_surveyed:
            attempt.atoms.is_vague = True
            attempt.run.run(attempt.limit)
        else:
            attempt.prove()
    except Stuck as stuck:
        raise with_aliasing(stuck, buffers, attempt.atoms.address) from None
    return attempt.run


def _few_values(contract: Contract) -> dict[Argument, Sequence[int]]:
    """The arguments to take a value at a time, with their values."""
    bits = [each for each in contract.inputs if each.is_condition]
    has_limbs = any(each.limbs for each in contract.inputs)
    if has_limbs and contract.layout.lanes == 1 and 0 < len(bits) <= MOST_CASE_BITS:
        return dict.fromkeys(bits, (LowBit(0), LowBit(1)))
    return {each: range(each.cases) for each in contract.inputs if each.cases}


def _prove_each_case(
    manifest: Manifest, code: Code, kernel: Kernel, few: Mapping[Argument, Sequence[int]]
) -> None:
    """If any of the arguments is secret, one more run shows that it steers nothing."""
    is_public = all(each.is_public for each in few)
    # Each lane has a secret of its own, whatever the others have.
    lanes = [None] if is_public else range(manifest.layout.lanes)
    for buffers in kernel.contract.aliasings():
        if not is_public:
            _proved(manifest, code, kernel, buffers, only_runs=True)
        for lane, values in product(lanes, product(*few.values())):
            known = {each.name: value for each, value in zip(few, values, strict=True)}
            run = _proved(manifest, code, kernel, buffers, known, only_lane=lane)
            if buffers == kernel.contract.separate:
                require_no_unlike_inputs(kernel.contract, run)


def _prove_whole(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    contract = kernel.contract
    separate = _proved(manifest, code, kernel, contract.separate)
    for buffers in unproved_aliasings(contract, separate):
        _proved(manifest, code, kernel, buffers)
    is_overlaid = contract.operation.overlays_half and contract.in_place
    if is_overlaid and clashes(separate, manifest.layout.element_bytes):
        raise Stuck("cannot show that r may be the imaginary half of an input")


def prove_straight(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    """Raise Stuck or Refuted unless the contract holds under every aliasing."""
    contract = kernel.contract
    if contract.operation.counts:
        raise Stuck("cannot follow it for every count")
    if contract.operation.root:
        raise Stuck("a root can only be proved from calls to kernels, with the last one's flag")
    if not (few := _few_values(contract)):
        _prove_whole(manifest, code, kernel)
        return
    # Cases are the slower way, and digits seldom need them.
    if all(each.kind == "digits" for each in few):
        with suppress(Stuck):
            _prove_whole(manifest, code, kernel)
            return
    _prove_each_case(manifest, code, kernel, few)
