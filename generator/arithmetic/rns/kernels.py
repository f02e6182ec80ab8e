"""The kernels on elements in residues: stages, lookups, and the ways in and out."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest

from emulate.model.contract import Contract
from emulate.model.signatures import Argument

from ...ir.program import Place, Program, Value
from ..lanes.units.repacking import RepackingUnit
from ..lanes.vectors import ANYTHING, Vector
from .bases import FACTOR_BITS, LANES, Bases
from .lanes import Wide
from .prices import price_of
from .products import Products
from .reduction import Reduction
from .sums import Choice, Definition, Sum

_VECTOR_BYTES = 8 * LANES
# With fewer reductions at a time the multipliers wait, and with more the registers run out.
_AT_ONCE = 4
# A lookup keeps so many vectors in registers while it goes through the table.
_COLUMNS = 24

Work = Generator[None, None, None]


def _in_turns(works: Iterable[Work], most: int) -> None:
    waiting = list(works)
    batches = -(-len(waiting) // most)
    rest = iter(waiting)
    for left in range(batches, 0, -1):
        batch = list(islice(rest, (len(waiting) + left - 1) // batches))
        for _ in zip_longest(*batch):
            pass


class _Code:
    def __init__(self, bases: Bases, kind: type[RepackingUnit], program: Program) -> None:
        self.bases = bases
        self.program = program
        self.unit = kind(program, FACTOR_BITS, LANES)
        self.reduction = Reduction(self.unit, bases)
        self.lanes = self.reduction.lanes

    def _place(self, argument: Argument, index: int, vector: int) -> Place:
        start = argument.offsets[index] if argument.offsets else index * self.bases.element_bytes
        pointer = self.program.parameters[argument.name]
        return Place(pointer, start + vector * _VECTOR_BYTES, _VECTOR_BYTES)

    def load(self, argument: Argument, index: int, vector: int) -> Vector:
        place = self._place(argument, index, vector)
        return self.unit.load(place, [(0, self.bases.form.word_below - 1)])

    def store(self, argument: Argument, index: int, vectors: Iterable[Vector]) -> None:
        for at, vector in enumerate(vectors):
            self.unit.require(vector, 0, self.bases.form.word_below - 1)
            self.program.store(vector.value, self._place(argument, index, at))

    def word(self, argument: Argument, offset: int, size: int) -> Value:
        value = self.program.new_word(256**size - 1)
        pointer = self.program.parameters[argument.name]
        self.program.inputs[value] = Place(pointer, offset, size, argument.kind != "bytes")
        return value

    def reduce_into(self, argument: Argument, index: int, steps: Iterable[Iterator[Wide]]) -> Work:
        """`steps` are those of the wide sum in each vector."""
        wides = list[Wide]()
        for wides in map(list, zip(*steps, strict=True)):  # noqa: B007
            self.unit.stage = f"the products of {argument.name}{index}"
            yield
        self.store(argument, index, (yield from self.reduction.reduced(wides)))

    def run(self, works: Iterable[Work]) -> None:
        _in_turns(works, max(2, _AT_ONCE // self.bases.first.vectors))


@dataclass(frozen=True)
class Stage:
    """The values in its definitions count through the numbers of its inputs."""

    bases: Bases
    definitions: tuple[Definition, ...]

    @property
    def price(self) -> float:
        return price_of(self.bases, self.definitions)

    def write(self, kind: type[RepackingUnit], program: Program, contract: Contract) -> None:
        code = _Code(self.bases, kind, program)
        [r] = contract.outputs
        buffers = [each for each in contract.inputs if each.offsets]
        sources = [(each, at) for each in buffers for at in range(len(each.offsets))]
        sums = [each for each in self.definitions if isinstance(each, Sum) and not each.is_a_move]

        def load(vector: int, value: int) -> Vector:
            return code.load(*sources[value], vector)

        products = [
            Products(lanes, self.bases, sums, partial(load, vector))
            for vector, lanes in enumerate(code.lanes)
        ]

        def moved(vector: int, x: Definition) -> Vector:
            lanes = code.lanes[vector]
            if isinstance(x, Choice):
                bit = program.parameters[contract.inputs[-1].name]
                return code.unit.blended(bit, moved(vector, x.if_set), moved(vector, x.if_clear))  # type: ignore[attr-defined, no-any-return]
            if x.is_constant:
                return lanes.constant(lanes.base.words_of(self.bases.stored(x.constant)))
            found = products[vector].linear(x.linear)
            return found if x.linear[0][1] > 0 else lanes.folded(Wide(found, code.unit.zero))

        works = list[Work]()
        for index, each in enumerate(self.definitions):
            if isinstance(each, Sum) and not each.is_a_move:
                steps = [own.steps(len(works)) for own in products]
                works.append(code.reduce_into(r, index, steps))
            else:
                code.unit.stage = "what needs no reduction"
                code.store(r, index, (moved(vector, each) for vector in range(len(code.lanes))))
        code.unit.stage = "sums of products, each with its reduction"
        code.run(works)


@dataclass(frozen=True)
class Entering:
    """Each digit of an element's words is multiplied by its weight modulo p."""

    bases: Bases

    def write(self, kind: type[RepackingUnit], program: Program, contract: Contract) -> None:
        code = _Code(self.bases, kind, program)
        layout = contract.layout
        r, a = contract.operation.arguments
        scale = self.bases.radix * layout.radix_inverse

        def digits(offset: int) -> Iterator[tuple[Vector, int]]:
            for index in range(layout.limbs):
                word = code.unit.broadcast(code.word(a, offset + 8 * index, 8))
                halves = code.lanes[0].split(word.assuming([(0, ANYTHING)]))
                yield from zip(halves, (64 * index, 64 * index + FACTOR_BITS), strict=True)

        def steps(vector: int, weighted: list[tuple[Vector, int]]) -> Iterator[Wide]:
            lanes = code.lanes[vector]
            total = lanes.zero
            for digit, shift in weighted:
                weight = lanes.base.words_of(self.bases.stored(scale << shift), 2)
                yield (total := lanes.plus_product(total, digit, lanes.constant(weight)))

        def work(index: int) -> Work:
            weighted = list(digits(a.offsets[index]))
            yield from code.reduce_into(
                r, index, (steps(x, weighted) for x in range(len(code.lanes)))
            )

        code.unit.stage = "from words to residues"
        code.run(map(work, range(len(r.offsets))))


@dataclass(frozen=True)
class Lookup:
    """Every entry is read, and replaces the one before unless the index is below its own."""

    bases: Bases

    def write(self, kind: type[RepackingUnit], program: Program, contract: Contract) -> None:
        code = _Code(self.bases, kind, program)
        unit = code.unit
        r, table, k = contract.operation.arguments
        entries = table.width // r.width
        unit.stage = "the entry that k picks"
        index = unit.keep(unit.broadcast(code.word(k, 0, 1)), [entries.bit_length() - 1])
        step = max(1, _COLUMNS // len(code.lanes))
        for first in range(0, r.width, step):
            columns = range(first, min(first + step, r.width))
            places = [(column, vector) for column in columns for vector in range(len(code.lanes))]
            found = {place: code.load(table, *place) for place in places}
            for entry in range(1, entries):
                mask = unit.at_least(index, entry)
                for column, vector in places:
                    own = code.load(table, entry * r.width + column, vector)
                    found[column, vector] = unit.select(mask, own, found[column, vector])
            for column in columns:
                code.store(r, column, (found[column, x] for x in range(len(code.lanes))))
