"""A kernel's contract: its operation, argument order, ranges and aliasing."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .layout import Layout, Redundant
from .places import Held, Place, held_words
from .signatures import Argument, Operation

_ROOM_BESIDE_AN_ARRAY = 1 << 17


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
    # Callee-saved registers that it may leave changed. Only a helper can have any, or a kernel
    # with places.
    clobbers: tuple[str, ...] = ()
    # These inputs may not be the same buffer as a result, even if others may.
    apart: tuple[str, ...] = ()
    least_count: int = 0
    # Under a private convention, where each parameter lies. Under the standard one there are none.
    places: tuple[Place, ...] = ()
    # With places, it may leave anything in so many bytes at the top of its caller's stack.
    clobbers_stack: int = 0

    @staticmethod
    def standard(layout: Layout, operation: Operation) -> "Contract":
        results = sum(each.written and not each.read for each in operation.arguments)
        return Contract(
            layout,
            operation,
            tuple((argument,) for argument in operation.arguments),
            {argument.name: argument.below for argument in operation.arguments},
            # A kernel with two results writes one before it has read all that the other needs.
            in_place=not operation.is_apart and (results < 2 or operation.name == "program"),
        )

    def with_lengths(self, lengths: Mapping[str, int | None]) -> "Contract":
        """The same contract for arrays of those lengths."""
        if not self.operation.lengths:
            return self
        operation = self.operation.with_lengths(lengths)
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

    def values_of(self, count: Argument) -> range:
        """An array takes less than half of the address space, as C requires."""
        arrays = (each for each in self.operation.arguments if each.length == count.name)
        room = (1 << self.layout.word_bits - 1) - _ROOM_BESIDE_AN_ARRAY
        longest = (room // (each.width * self.layout.element_bytes) for each in arrays)
        return range(self.least_count, min([self.bound(count), *longest]))

    @property
    def largest_flag(self) -> int:
        """Where elements are packed, a flag has a bit for each."""
        return (1 << self.layout.lanes) - 1 if self.layout.lanes > 1 else self.operation.true_is

    def out_of_range(self, argument: Argument, value: int, part: str = "") -> str | None:
        """Describe the range that the value breaks, or return None if it is in range."""
        layout = self.layout
        bound = self.bound(argument, part)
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
    def parameters_text(self) -> str:
        if not self.places:
            return ", ".join(self.parameter_names)
        pairs = zip(self.parameter_names, self.places, strict=True)
        return ", ".join(f"{name} in {place}" for name, place in pairs)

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

    def held(self, on_entry: bool) -> list[Held]:
        """The words of its inputs that registers hold on entry, or of its results on return."""
        return list(held_words(self.parameters, self.places, self.layout.word_bits // 8, on_entry))

    @property
    def changes(self) -> tuple[str, ...]:
        """It need not restore these registers, whatever the convention."""
        if not self.places:
            return self.clobbers
        return (*self.clobbers, *(each.register for each in self.held(on_entry=False)))

    def is_in_registers(self, argument: Argument) -> bool:
        """Whether the code has no pointer to it."""
        return bool(self.places) and not self.places[self.positions[argument.name]].register

    def may_share(self, one: Sequence[Argument], other: Sequence[Argument]) -> bool:
        """Whether two parameters may be the same buffer."""
        both = (*one, *other)
        if len({a.resident for a in both}) > 1 or any(map(self.is_in_registers, both)):
            return False
        if any(a.kind in ("temporary", "constant") or (a.offsets and not a.resident) for a in both):
            return False
        # An input that is destroyed could not serve as a second input.
        if any(a.destroyed and a.read for a in both) and sum(a.read for a in both) > 1:
            return False
        if sum(a.written and not a.read for a in both) > 1:
            return False
        if len({(a.length, a.width if a.length else 0) for a in both}) > 1:
            return False
        # A string's later lanes would lie where those of another size do not.
        if self.layout.lanes > 1 and len({a.byte_count for a in both}) > 1:
            return False
        # The values of two inputs can be equal only if their types are.
        kinds = {(a.kind, a.width, a.byte_count) for a in both if a.read}
        if len(kinds) > 1 and any(a.width or a.byte_count for a in both):
            return False
        in_place = self.in_place and not any(a.name in self.apart for a in both)
        return in_place or not any(a.written for a in both)

    @property
    def arrays_in_place(self) -> set[frozenset[str]]:
        """Each array that is written, with each other that may be the same buffer."""
        arrays = [each for each in self.operation.arguments if each.length]
        pairs = (pair for pair in itertools.permutations(arrays, 2) if pair[0].written)
        return {frozenset((x.name, y.name)) for x, y in pairs if self.may_share([x], [y])}

    @property
    def _pointers(self) -> list[tuple[Argument, ...]]:
        return [names for names in self.parameters if names and names[0].kind != "word"]

    def _numbered(self, numbers: Iterable[int]) -> dict[str, int]:
        pairs = zip(numbers, self._pointers, strict=True)
        return {argument.name: number for number, names in pairs for argument in names}

    @property
    def separate(self) -> dict[str, int]:
        """A buffer number by argument name, where no parameter shares its buffer."""
        return self._numbered(range(len(self._pointers)))

    def aliasings(self) -> Iterator[dict[str, int]]:
        """Each allowed way to share buffers, starting with `separate`."""
        pointers = self._pointers

        def after(numbers: tuple[int, ...]) -> Iterator[dict[str, int]]:
            if len(numbers) == len(pointers):
                yield self._numbered(numbers)
                return
            for number in (len(numbers), *sorted(set(numbers), reverse=True)):
                sharing = (pointers[at] for at, each in enumerate(numbers) if each == number)
                if all(self.may_share(other, pointers[len(numbers)]) for other in sharing):
                    yield from after((*numbers, number))

        return after(())

    def pairings(self) -> Iterator[dict[str, int]]:
        """The ways in which just two parameters share a buffer."""
        for (i, one), (j, other) in itertools.combinations(enumerate(self._pointers), 2):
            if self.may_share(one, other):
                yield self._numbered(i if at == j else at for at in range(len(self._pointers)))


def describe_aliasing(buffers: Mapping[str, int]) -> str:
    groups = [[name for name in buffers if buffers[name] == n] for n in sorted({*buffers.values()})]
    return ", ".join(" = ".join(group) for group in groups if len(group) > 1)
