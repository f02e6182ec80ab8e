"""Test and prove a kernel in each other build whose code for it differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..model.image import Image
from ..model.manifest import Kernel, Manifest
from ..proof import Proof, attempt_forwarding, first_call_proof, landing_pad_proof
from ..proof.tactics.routines import first_callee
from ..run.builds import Variant
from ..run.builds.sameness import same_code
from ..run.counts import Counts
from ..run.testing import failure_in_a_few_cases
from .refutation import prove_kernel

# The records are slow, so in another build only the proof speaks for a call that is longer.
_MOST_BY_RECORDS = 5_000


@dataclass(frozen=True)
class _Layers:
    """A variant, and the inner kernels that its symbols call if they are only entry points."""

    variant: Variant
    original: Manifest

    @cached_property
    def inner(self) -> Variant | None:
        outer = self.variant
        if outer.manifest.convention == self.original.convention:
            return None
        entries = {k.symbol: outer.image.symbols[k.symbol] for k in outer.manifest.kernels.values()}
        guesses = {symbol: first_callee(outer.image, at) for symbol, at in entries.items()}
        under = {symbol: at for symbol, at in guesses.items() if at and at not in entries.values()}
        kernels = {name: k for name, k in outer.manifest.kernels.items() if k.symbol in under}
        image = replace(outer.image, symbols={**outer.image.symbols, **under})
        return Variant(outer.build, replace(self.original, kernels=kernels), image)


class OtherBuilds:
    def __init__(
        self, manifest: Manifest, image: Image, variants: Sequence[Variant], time_limit: float
    ) -> None:
        self._time_limit = time_limit
        self._first = Variant("", manifest, image)
        self._layers = [_Layers(variant, manifest) for variant in variants]

    @property
    def builds(self) -> list[Variant]:
        """Every image that a check may look at, with the first build's first."""
        others = (each for x in self._layers for each in (x.variant, x.inner) if each)
        return [self._first, *others]

    def _having(self, kernel: Kernel) -> Iterator[_Layers]:
        return (each for each in self._layers if kernel.name in each.variant.manifest.kernels)

    @staticmethod
    def _is_new(kernel: Kernel, variant: Variant, seen: list[Variant]) -> bool:
        """Say whether the variant's code is unlike any seen, and if so add it to `seen`."""
        convention, entry = (
            variant.manifest.convention,
            variant.image.symbols[kernel.symbol],
        )
        if any(
            each.manifest.convention == convention
            and (variant.manifest.assumes_features or not each.manifest.assumes_features)
            and same_code(each.image, each.image.symbols[kernel.symbol], variant.image, entry)
            for each in seen
        ):
            return False
        seen.append(variant)
        return True

    def _differs_only_at_first(self, kernel: Kernel, variant: Variant, proof: Proof) -> bool:
        """Whether the first build's proof holds for it, from the second call on. Each system has
        its own way to ask the CPU. The proof could not have read code as data."""
        manifest, image = self._first.manifest, self._first.image
        if not (proof.sections and manifest.execute_only):
            return False
        entries = (image.even(image.symbols[each.symbol]) for each in manifest.kernels.values())
        listed = {section.address for section in map(image.section_at, entries) if section}
        unused = (
            {each.address for each in image.sections if each.executable} - listed - proof.sections
        )
        entry, twin = (each.symbols[kernel.symbol] for each in (image, variant.image))
        is_alike = variant.manifest.convention == manifest.convention
        variables = {image.symbols[x]: variant.image.symbols[x] for x in kernel.when}
        return is_alike and same_code(image, entry, variant.image, twin, unused, variables)

    def _proof_in(self, kernel: Kernel, variant: Variant, first: Proof) -> Proof:
        if not self._differs_only_at_first(kernel, variant, first):
            return prove_kernel(variant.manifest, variant.image, kernel, self._time_limit)
        if kernel.helper:
            return first
        return first_call_proof(variant.manifest, variant.image, kernel, self._time_limit)

    def missing_pad(self, kernel: Kernel) -> str:
        """Say which build lacks a landing pad that it promises, if any does. In generated code that
        refutes the kernel instead."""
        if self._first.manifest.command:
            return ""
        for variant in (self._first, *(each.variant for each in self._having(kernel))):
            if (proof := landing_pad_proof(variant.image, kernel)).verdict == "refuted":
                where = f"as built for {variant.build}, " if variant.build else ""
                return where + proof.detail
        return ""

    def test_failure(self, kernel: Kernel, counts: Counts | None) -> str | None:
        """`counts` are those of the first build."""
        has_emulator = self._first.manifest.with_units_for(kernel).machine.has_emulator
        if not has_emulator and counts and counts.instructions > _MOST_BY_RECORDS:
            return None
        seen = [self._first]
        for variant in (layers.variant for layers in self._having(kernel)):
            if kernel.helper or not self._is_new(kernel, variant, seen):
                continue
            if failure := failure_in_a_few_cases(variant.manifest, variant.image, kernel):
                return f"as built for {variant.build}, {failure}"
        return None

    def _proofs(
        self, kernel: Kernel, layers: _Layers, seen: list[Variant], first: Proof
    ) -> Iterator[Proof]:
        outer, inner = layers.variant, layers.inner
        if outer.manifest.command:
            yield landing_pad_proof(outer.image, kernel)
        if inner and kernel.name in inner.manifest.kernels:
            entry = Proof("proved")
            if not kernel.helper:
                under, convention = (
                    inner.image.symbols[kernel.symbol],
                    inner.manifest.convention,
                )
                entry = attempt_forwarding(outer.manifest, outer.image, kernel, under, convention)
            if entry.verdict == "proved":
                if self._is_new(kernel, inner, seen):
                    yield self._proof_in(kernel, inner, first)
            elif prove_kernel(outer.manifest, outer.image, kernel, self._time_limit) != Proof(
                "proved"
            ):
                yield entry
        elif self._is_new(kernel, outer, seen):
            yield self._proof_in(kernel, outer, first)

    def extend(self, kernel: Kernel, proof: Proof) -> Proof:
        """Extend the proof of the first build to a verdict for every build."""
        seen = [self._first]
        for layers in self._having(kernel) if proof.verdict == "proved" else ():
            for other in self._proofs(kernel, layers, seen, proof):
                if other.verdict != "proved":
                    detail = f"as built for {layers.variant.build}, {other.detail}"
                    return Proof(other.verdict, detail)
                proof = replace(proof, relies_on=proof.relies_on | other.relies_on)
        return proof
