"""Prove a kernel from its words: execute it, then check each term of its contract."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from ...isa.words import bytes_reversed
from ...model.contract import describe_aliasing
from ...model.manifest import Kernel, Manifest
from ...model.signatures import FLAG_BITS, Argument, IsOdd, IsReduced
from ..kernel.facts import require_integral
from ..kernel.polynomial import Word, atoms_in, from_terms, terms_of, weighted
from ..machine.atoms import Atoms
from ..machine.code import Code
from ..machine.execution import Execution
from ..machine.memory import Region
from ..machine.wrapped import Cell, Wrapped, congruent, plain, signed
from ..outcome import Refuted, Stuck
from ..tactics.flags import tested_number, truths
from .calls import as_returned
from .claims import Claim, Input, discharge


class Words:
    """The ring in which meanings give polynomials."""

    def __init__(self, run: Execution, lane: int) -> None:
        layout, self._state, self._lane = run.manifest.layout, run.state, lane
        self.p, self.radix, self.radix_inverse = layout.p, layout.radix, layout.radix_inverse
        self.nonresidue = layout.nonresidue

    def power(self, value: Any, exponent: int) -> Any:
        raise Stuck("a power can only be proved from calls to kernels in the manifest")

    def low_bit(self, value: Any) -> Any:
        return self._state.bit(value, self._lane)

    def is_zero(self, value: Any) -> Any:
        raise Stuck("a test for zero can only be proved from calls to kernels in the manifest")

    def quotient(self, value: Any, bits: int) -> Any:
        return self._state.atoms.split_signed(value, bits)[1]

    def reversed(self, value: Any) -> Any:
        return bytes_reversed(self._state, value, self.p.bit_length() + -self.p.bit_length() % 8)

    def _by_calls_only(self, value: Any) -> Any:
        raise Stuck("its operation can only be proved from calls to kernels in the manifest")

    nonzero = root = canonical = concrete = _by_calls_only

    def factor(self, value: Any) -> Any:
        """Products of products, multiplied out in words, would have too many terms."""
        if any(len(monomial) > 1 for monomial in terms_of(value)):
            raise Stuck("a product of products can only be proved from calls to kernels")
        return self.result(value)

    def spelt_out(self, value: Any, factors: object) -> Any:
        return value

    def result(self, value: Any) -> Any:
        return from_terms({m: c % self.p for m, c in terms_of(value).items()})


def _witness(atoms: Atoms, word: Word) -> Word:
    """A word that a tactic chose. It needs only to be an integer that the inputs determine."""
    require_integral(terms_of(word))
    atoms.require_data(word)
    return word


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
    ) -> None:
        self.contract, self.layout = kernel.contract, manifest.layout
        self.run = Execution(manifest, code, kernel, buffers, known)
        self.atoms = self.run.atoms
        self.limit = 20 * (20 * self.layout.limbs**2 + 500 * self.layout.lanes)
        self.numbers: list[Input] = []
        self.values = [dict(self.run.words) for _ in range(self.layout.lanes)]
        for word in self.run.words.values():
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
                self.values[lane][part] = weighted(digits, self.layout.digit_bits(argument))

    def _fill(self, argument: Argument, part: str, start: int, lane: int) -> None:
        layout, bound = self.layout, self.contract.bound(argument, part)
        in_limbs, indices = layout.in_limbs(argument), list[int]()
        ranges = layout.limb_ranges(argument, bound) if in_limbs else []
        spans, bits = layout.spans(argument, lane), layout.digit_bits(argument)
        if self.contract.operation.needs_integers and argument.kind == "bytes":
            spans, bits = [(at + i, 1) for at, length in spans for i in range(length)], 8
        for index, (offset, length) in enumerate(spans):
            unsigned = 0, min(bound - 1 >> bits * index, 256**length - 1)
            least, most = ranges[index] if in_limbs else unsigned
            word: Word = self.atoms.new("input", least, most) if most else 0
            cell: Cell = Wrapped(word) if least else word
            if least and 8 * length < layout.word_bits:
                cell = self.atoms.wrapped(word, 8 * length)
            self.run.regions[argument.name].cells[start + offset] = length, cell
            indices += atoms_in(word)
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
        bits = [_witness(self.atoms, bit) for bit in truths(self.atoms, flags, lanes)]
        shape = "all ones or zero" if lanes == 1 else "one bit for each lane"
        whole = bits[0] * self.contract.operation.true_is if lanes == 1 else weighted(bits, 1)
        ends = (Claim(f"it returns {shape}", "never negative", x) for b in bits for x in (b, 1 - b))
        claims = [Claim(f"it returns {shape}", "zero", flags - whole), *ends]
        if self.run.convention.extends_results:
            sign = bits[0] * (self.contract.largest_flag >> FLAG_BITS - 1)
            extended = as_returned(self.run.convention, whole, sign)
            claims.append(Claim("its flag is sign-extended", "zero", returned - extended))
        return bits, claims

    def _flag_claims(self, lane: int, truth: Word) -> Iterator[Claim]:
        flag, p = self.contract.operation.flag, self.layout.p
        if flag is None:
            return
        test = flag(Words(self.run, lane), self.values[lane])
        if isinstance(test, IsOdd):
            yield Claim("it returns the low bit", "multiple", truth - test.value, 2)
            return
        if isinstance(test, IsReduced):
            yield Claim("true means below p", "never negative", truth * (p - 1 - test.value))
            yield Claim("false means p or more", "never negative", (1 - truth) * (test.value - p))
            return
        # Any number will do that is the canonical residue, and is zero just when the flag is true.
        if (found := tested_number(self.atoms, truth, test.value, p)) is None:
            raise Stuck("cannot show that its result is a test for zero")
        number = _witness(self.atoms, found)
        yield Claim("it tests the right residue", "multiple", number - test.value)
        yield Claim("the number that it tests is below p", "never negative", p - 1 - number)
        yield Claim("true means zero", "never negative", -truth * number)
        yield Claim("false means not zero", "never negative", number - (1 - truth))

    def _result_claims(self, lane: int, truth: Word) -> Iterator[Claim]:
        known = {**self.values[lane], "flag": truth, "offset": self.contract.offset}
        wanted = self.contract.operation.results(Words(self.run, lane), known)
        return self.claims_on_results(lane, wanted)

    def claims_on_results(self, lane: int, wanted: Mapping[str, Word]) -> Iterator[Claim]:
        contract, layout = self.contract, self.layout
        for argument in contract.outputs:
            for index, part in enumerate(argument.parts):
                digits = self.digits(argument, layout.start(argument, index), lane)
                if digits is None:
                    raise Refuted(f"it does not write all of {part}")
                found = weighted(digits, layout.digit_bits(argument))
                self.atoms.require_data(found)
                if part in wanted or not argument.offsets:
                    kind: Any = "zero" if contract.operation.exact else "multiple"
                    wraps = contract.operation.wraps
                    for modulus in _coprime(contract.bound(argument, part)) if wraps else [0]:
                        yield Claim(
                            f"{part} has the right value", kind, found - wanted[part], modulus
                        )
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
        self.run.run(self.limit)
        bits, claims = self._truths()
        for lane, truth in enumerate(bits):
            claims += [*self._result_claims(lane, truth), *self._flag_claims(lane, truth)]
        discharge(self.atoms, self.numbers, claims, self.layout.p)

    def holds_when_shared(self, buffers: Mapping[str, int], result_offset: int = 0) -> bool:
        """True if no access could tell that the buffers are shared, so that the proof stands."""
        numbers = {region: buffers[name] for name, region in self.run.regions.items()}
        writers: dict[tuple[int, int], Region] = {}
        for region, offset, size, writes in self.run.memory.accesses:
            start = offset + result_offset * (region is self.run.regions.get("r"))
            for byte in range(start, start + size):
                if writers.get((numbers[region], byte), region) is not region:
                    return False
                if writes:
                    writers[numbers[region], byte] = region
        return True


def prove_straight(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    """Raise Stuck or Refuted unless the contract holds under every aliasing."""
    if kernel.contract.operation.root:
        raise Stuck("a root can only be proved from calls to kernels, with the last one's flag")
    separate: Attempt | None = None
    for buffers in reversed(list(kernel.contract.aliasings())):
        if separate and separate.holds_when_shared(buffers):
            continue
        attempt = Attempt(manifest, code, kernel, buffers)
        try:
            attempt.prove()
        except Stuck as stuck:
            aliasing = describe_aliasing(buffers)
            reason = f"with {aliasing}, {stuck}" if aliasing else str(stuck)
            raise type(stuck)(reason, stuck.address or attempt.atoms.address) from None
        separate = separate or attempt
    if separate and kernel.contract.operation.overlays_half and kernel.contract.in_place:
        together = dict.fromkeys(separate.run.regions, 0)
        if not separate.holds_when_shared(together, manifest.layout.element_bytes):
            raise Stuck("cannot show that r may be the imaginary half of an input")
