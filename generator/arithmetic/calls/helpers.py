"""The kernels that a routine calls for its arithmetic, each with just the ranges that it needs."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from operator import ge

from emulate.model.contract import Contract
from emulate.model.programs.graph import Function

from ...algebra.contracts import Contracts
from ...form.bounds import PRODUCTS, WITH_RANGES, Bounds, fits
from ...form.fusing import BLOCK, can_fuse, fused
from ...form.merging import KernelCall, Results, calls_of, paired
from ...form.ordering import SUMS, Calls, in_waves, sums_first
from ...form.terms import Form


@dataclass
class Kernels:
    """Those of one file, and what they may be like."""

    standard: Contracts
    # Whether sums of products are merged, kernels get ranges of their own, and a sum is paired with
    # a difference.
    merges: bool = False
    fuses: bool = False
    pairs: bool = False
    # Whether calls are put in an order that lets a core overlap them.
    reorders: bool = False
    # The forms whose arithmetic in Fp is fused into blocks.
    inlined: Collection[Function] = ()
    # The registers that they need not save.
    clobbers: tuple[str, ...] = ()
    # By operation and by whether it is in Fp2, the ranges of each kernel for it.
    variants: dict[tuple[str, bool], list[list[int]]] = field(default_factory=dict)


def _steps(ranges: list[int]) -> int:
    return (sum(ranges[1:]) - 1).bit_length()


class Helpers:
    """The calls of one form. Every form of a file widens the shared kernels' ranges before any call
    of one is named."""

    def __init__(self, kernels: Kernels, form: Form) -> None:
        self.form, self._kernels, layout = form, kernels, kernels.standard.field.layout
        scales = kernels.merges and layout.saturated and layout.limbs > 2
        calls = calls_of(
            form, lambda in_fp2: kernels.merges and (layout.saturated or not in_fp2), scales
        )
        is_inlined = form in kernels.inlined
        # A block takes and gives elements.
        ranged = {
            value: call._replace(operation=BLOCK) if is_inlined and can_fuse(call) else call
            for value, call in calls.items()
        }
        self._bounds = bounds = Bounds(ranged, form.results, layout)
        joined = paired(
            ranged, lambda x: kernels.pairs and bounds[x] > bounds.element, kernels.merges
        )
        joined |= {(x,): calls[x] for x, call in ranged.items() if call.operation == BLOCK}
        arranged = self._arranged(joined, is_inlined)
        self.calls = {results: self._ordered(call) for results, call in arranged.items()}
        # By the node of each loop, those of its body.
        self.bodies: dict[int, Helpers] = {}
        for results, call in self.calls.items():
            if call.operation in WITH_RANGES:
                self._ranges(results, call)
            elif call.operation == "loop":
                self.bodies[results[0]] = Helpers(kernels, call.detail.body)

    @property
    def clobbers(self) -> tuple[str, ...]:
        return self._kernels.clobbers

    def for_form(self, form: Form) -> "Helpers":
        """One with no arithmetic, which so widens no kernel."""
        return Helpers(self._kernels, form)

    def _arranged(self, calls: Calls, is_inlined: bool) -> Calls:
        results = self.form.results
        if is_inlined:
            return fused(self.form, calls, list(in_waves(calls, results, can_fuse)))
        if not self._kernels.reorders:
            return calls
        waves = in_waves(calls, results, lambda call: call.operation in (*PRODUCTS, *SUMS))
        return {each: calls[each] for wave in waves for each in sums_first(calls, wave)}

    def _ordered(self, call: KernelCall) -> KernelCall:
        """The larger factor first, so that more products can share a kernel."""
        factors = tuple(sorted(call.operands, key=lambda value: -self._bounds[value]))
        return call._replace(operands=factors) if call.operation == "mul" else call

    def _ranges(self, results: Results, call: KernelCall) -> list[int]:
        """Products are long, so one kernel is widened to serve as many as it can."""
        ranges = [self._bounds[value] for value in (*results, *call.operands)]
        variants = self._kernels.variants.setdefault((call.operation, call.in_fp2), [])
        for known in variants if call.operation in PRODUCTS else ():
            both, layout = list(map(max, known, ranges)), self._kernels.standard.field.layout
            is_cheap = both == known or fits(call.operation, both[1:], call.in_fp2, layout)
            if known[0] == ranges[0] and is_cheap:
                known[:] = both
                return known
        if call.operation in ("add", "sub") and ranges[0] == self._bounds.element:
            # A kernel with the same number of steps of reduction costs the same.
            alike = (x for x in variants if x[0] == ranges[0] and _steps(x) == _steps(ranges))
            ranges = max((x for x in alike if all(map(ge, x, ranges))), key=sum, default=ranges)
        if ranges not in variants or call.operation in PRODUCTS:
            variants.append(ranges)
        return ranges

    def is_in_place(self, call: KernelCall) -> bool:
        """A kernel whose results are apart can store each word as soon as it has it."""
        return not (self._kernels.fuses and call.operation in (*PRODUCTS, "add_sub"))

    def kernel(self, results: Results, call: KernelCall) -> tuple[str, Contract | None]:
        """Its name; and its contract, unless that is the standard one."""
        name = f"fp2_{call.operation}" if call.in_fp2 else call.operation
        if not self._kernels.fuses:
            return name, None
        standard = self._kernels.standard[name]
        layout = standard.layout
        texts = [layout.bound_text(k * layout.p) for k in self._ranges(results, call)]
        name = "_".join([name, *texts[len(results) :], "to", *texts[: len(results)]])
        return name, replace(
            standard,
            below=dict(zip(standard.below, texts, strict=True)),
            in_place=self.is_in_place(call),
            clobbers=self._kernels.clobbers,
        )
