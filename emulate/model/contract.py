"""A kernel's contract: its operation, argument order, ranges and aliasing."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .layout import Layout, Redundant
from .signatures import COUNT, Argument, Operation


@dataclass(frozen=True)
class Contract:
    layout: Layout
    operation: Operation
    # A C parameter stands for one argument, for two if it is in place, or for none if unused.
    parameters: tuple[tuple[Argument, ...], ...]
    # This maps each argument's name to its exclusive bound, as the manifest writes it.
    below: Mapping[str, str]
    # Whether a written buffer may be the same as one that is read.
    in_place: bool = True
    offset: int = 0
    # Callee-saved registers that it may leave changed. Only a helper can have any.
    clobbers: tuple[str, ...] = ()
    # These inputs may not be the same buffer as a result, even if others may.
    apart: tuple[str, ...] = ()
    least_count: int = 0

    @staticmethod
    def standard(layout: Layout, operation: Operation) -> "Contract":
        return Contract(
            layout,
            operation,
            tuple((argument,) for argument in operation.arguments),
            {argument.name: argument.below for argument in operation.arguments},
            # Two results cannot share a buffer.
            in_place=sum(each.written and not each.read for each in operation.arguments) < 2,
        )

    def for_count(self, count: int) -> "Contract":
        """The same contract for arrays of that length."""
        assert self.operation.for_count
        operation = self.operation.for_count(count)
        by_name = {argument.name: argument for argument in operation.arguments}
        parameters = tuple(tuple(by_name[a.name] for a in names) for names in self.parameters)
        return replace(self, operation=operation, parameters=parameters)

    def bound(self, argument: Argument, part: str = "") -> int:
        """With no part, the largest bound on any."""
        if argument.bounds:
            return argument.bounds[argument.parts.index(part)] if part else max(argument.bounds)
        capacity = self.layout.capacity(argument)
        text = self.below[argument.name]
        if text == "any":
            return capacity
        bound = self.layout.bound(text)
        return bound if self.layout.in_limbs(argument) else min(capacity, bound)

    @property
    def counts(self) -> range:
        """The counts that it takes, if its operation repeats."""
        return range(self.least_count, self.bound(COUNT))

    @property
    def largest_flag(self) -> int:
        """Where elements are packed, a flag has a bit for each."""
        return (1 << self.layout.lanes) - 1 if self.layout.lanes > 1 else self.operation.true_is

    def out_of_range(self, argument: Argument, value: int, part: str = "") -> str | None:
        """Describe the range that the value breaks, or return None if it is in range."""
        layout, bound = self.layout, self.bound(argument, part)
        if not layout.least(argument, bound) <= value < bound:
            below = f"below {layout.bound_text(bound)}"
            return f"{below} in magnitude" if value < 0 else below
        if isinstance(value, Redundant):
            for index, (least, most) in enumerate(layout.limb_ranges(argument, bound)):
                if not least <= value.limbs[index] <= most:
                    return f"limb {index} from {least} to {most}, not {value.limbs[index]}"
        return None

    @property
    def parameter_names(self) -> list[str]:
        return ["=".join(a.name for a in names) or "_" for names in self.parameters]

    @property
    def positions(self) -> dict[str, int]:
        """Map each argument's name to its place among the C parameters."""
        return {a.name: index for index, names in enumerate(self.parameters) for a in names}

    @property
    def inputs(self) -> list[Argument]:
        return [argument for argument in self.operation.arguments if argument.read]

    @property
    def outputs(self) -> list[Argument]:
        return [argument for argument in self.operation.arguments if argument.written]

    def may_share(self, one: Sequence[Argument], other: Sequence[Argument]) -> bool:
        """Whether two parameters may be the same buffer."""
        both = (*one, *other)
        if any(a.kind in ("temporary", "constant") or a.offsets for a in both):
            return False
        # An input that is destroyed could not serve as a second input.
        if any(a.destroyed and a.read for a in both) and sum(a.read for a in both) > 1:
            return False
        in_place = self.in_place and not any(a.name in self.apart for a in both)
        return in_place or not any(a.written for a in both)

    def aliasings(self) -> Iterator[dict[str, int]]:
        """Each allowed way to share buffers, as a buffer number by argument name."""
        pointers = [names for names in self.parameters if names and names[0].kind != "word"]
        for numbers in itertools.product(*(range(i + 1) for i in range(len(pointers)))):
            if any(numbers[number] != number for number in numbers):
                continue
            pairs = itertools.combinations(zip(numbers, pointers, strict=True), 2)
            if all(i != j or self.may_share(one, other) for (i, one), (j, other) in pairs):
                yield {
                    argument.name: number
                    for number, names in zip(numbers, pointers, strict=True)
                    for argument in names
                }


def describe_aliasing(buffers: Mapping[str, int]) -> str:
    groups = [[name for name in buffers if buffers[name] == n] for n in sorted({*buffers.values()})]
    return ", ".join(" = ".join(group) for group in groups if len(group) > 1)
