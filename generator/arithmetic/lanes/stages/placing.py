"""For one radix: give each stored vector a place and a bound, and make each step a call."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from emulate.model.contract import Contract
from emulate.model.formulas import parse_formula
from emulate.model.formulas.meaning import array, operation_of
from emulate.model.layout import Layout
from emulate.model.signatures import Argument, Limbs

from ....algebra.routine import Ref
from ....form.excerpts import Excerpt
from ....ir.program import Program
from ....passes.prune import prune
from ....tuning.choices import Answers, Choices
from ..radix import Radix
from ..units.scalars import Scalars
from ..units.shuffling import ShufflingUnit
from ..vectors import Overflow
from .courses import Course
from .planning import Step, in_products, renumbered
from .stage import CARRIED, CARRIES, Block, Elements, Held, Level, Result, Stage, StageCode
from .sums import Role, Slot

_SOURCES = "abcde"
# Up to so many vectors have a pointer each. More share one for each area that they lie in.
_USUAL_POINTERS = 3
# In the plain form a state's limbs may have so many bits, which leaves room for a sum of 16.
_LOOSE_BITS = 60
# A few vectors of products wait mostly for one another, so a trip through memory would show.
_MOST_FUSED = 4
# By a vector, the names of its places.
Entries = dict[int, Sequence[str]]


class Trial(NamedTuple):
    """A stage as it is first built: a rough cost, the results' bounds, and how it fits."""

    cost: float
    bounds: list[int]
    answers: Answers


class StageKernel(NamedTuple):
    stage: Stage
    contract: Contract
    answers: Answers


@dataclass
class Stages:
    """What the routines of one file share: a radix, and the kernels for their stages."""

    layout: Layout
    unit: type[ShufflingUnit]
    new_program: Callable[[], Program]
    radix: Radix
    # Whether a shift is enough to change the Montgomery factor on the way in.
    shifts: bool
    _trials: dict[Stage, Trial] = field(default_factory=dict)

    @property
    def limbs(self) -> Limbs:
        _, bits, count, steps = self.radix
        size, is_signed = self.unit.limb_bytes, self.unit.factors[0] < 0
        stride = size * self.unit.lanes
        return Limbs(bits, count, size, stride, bits * steps, is_signed, not steps)

    @property
    def excess(self) -> int:
        """The bits by which the lanes' Montgomery factor exceeds that of the words."""
        return self.limbs.montgomery_bits - self.layout.montgomery_bits

    @property
    def block_bytes(self) -> int:
        return self.limbs.stride * self.limbs.count

    @property
    def largest(self) -> int:
        """A stored number leaves room in its top limb for a few sums."""
        if not self.radix.steps:
            return 1 << _LOOSE_BITS + self.radix.top_shift
        return self.unit.factors[1] >> 2 << self.radix.top_shift

    @property
    def largest_factor(self) -> int:
        """The bound on a stored number that need not be carried again."""
        return self.largest if self.radix.steps else self.unit.factors[1] << self.radix.top_shift

    def _tried(self, stage: Stage, answers: Answers) -> Trial:
        program = self.new_program()
        program.parameters = defaultdict(lambda: program.new_value(program.pointer))
        bounds = StageCode(stage, self.unit, program, Choices(answers)).write()
        ops = [op for op in prune(program, program.ops) if not op.name.startswith(Scalars.prefix)]
        multiplies = sum("multiply" in op.name for op in ops)
        return Trial(len(ops) + max(multiplies, 3 * multiplies - len(ops)), bounds, answers)

    def trial(self, stage: Stage) -> Trial:
        """It carries no sooner than it must."""
        for carries in CARRIED:
            if stage not in self._trials:
                with suppress(Overflow):
                    self._trials[stage] = self._tried(stage, {CARRIES: carries})
        if stage not in self._trials:
            raise Overflow("a stage does not fit in its lanes")
        return self._trials[stage]


class Home(NamedTuple):
    """Where a vector lies. One that is in words has an offset for each lane."""

    start: Ref
    below: int
    lanes: tuple[int, ...] = ()


class Call(NamedTuple):
    cost: float
    stage: Stage
    answers: Answers
    text: str
    buffers: tuple[Argument, ...]
    pointers: tuple[Ref, ...]
    # Whether the results take the place of the first source.
    is_in_place: bool

    @property
    def bits(self) -> list[int]:
        """Which of the formula's bits it takes."""
        return [int(each) for each in re.findall(r"^bit if_(\d+)$", self.text, re.MULTILINE)]

    def kernel(self, layout: Layout) -> StageKernel:
        operation = operation_of(parse_formula("stage", self.text), layout, self.buffers)
        contract = replace(Contract.standard(layout, operation), in_place=False)
        if self.is_in_place:
            contract = replace(contract, parameters=(self.buffers[:2], *contract.parameters[2:]))
        return StageKernel(self.stage, contract, self.answers)


def _level(
    step: Step,
    numbers: Mapping[Slot, Slot],
    places: Iterator[Block | Elements | Held],
    factor: int | None,
) -> Level:
    return Level(
        tuple(renumbered(each, numbers) for each in step.operands),
        in_products(step.products, numbers),
        tuple(Result(renumbered(each, numbers), next(places), factor) for each in step.results),
        in_products(step.scalar_products, numbers),
    )


class Placing:
    """The calls of one routine. `state` has the homes of the vectors that its caller keeps."""

    def __init__(self, stages: Stages, course: Course, state: Mapping[int, Home] = {}) -> None:
        self.stages, self.course, self.formula = stages, course, course.formula
        self.homes, self.frame_bytes = dict(state), 0
        self.width, self._free = 2 if self.formula.in_fp2 else 1, list[Ref]()
        size, below = stages.layout.element_bytes, stages.layout.element_below
        for vector, (parameter, indices) in course.words.items():
            lanes = (size * (self.width * x + i) for x in indices for i in range(self.width))
            self.homes[vector] = Home(Ref("parameter", parameter), below, tuple(lanes))

    def _new_home(self) -> Home:
        if not self._free:
            self._free.append(Ref("temporary", 0, self.frame_bytes))
            self.frame_bytes += self.stages.block_bytes
        return Home(self._free.pop(), self.stages.largest_factor)

    def buffer(
        self, name: str, homes: Sequence[Home]
    ) -> tuple[Ref, Argument, list[Block | Elements]]:
        """The pointer, the argument, and each vector's place from the pointer."""
        stages, limbs = self.stages, self.stages.limbs
        in_limbs = range(0, limbs.stride, limbs.size)
        spots = [[home.start.offset + at for at in home.lanes or in_limbs] for home in homes]
        assert len({home.start[:2] for home in homes}) == 1
        first = min(map(min, spots))
        offsets = [tuple(at - first for at in each) for each in spots]
        entries = (f"{name}{index}" for index in range(sum(map(len, offsets)) // self.width))
        argument = replace(
            array(self.formula.in_fp2, name, entries),
            offsets=sum(offsets, ()),
            bounds=tuple(x.below for x, each in zip(homes, offsets, strict=True) for _ in each),
            limbs=None if homes[0].lanes else limbs,
        )
        places = [
            Elements(name, each, stages.layout.element_bytes, home.below)
            if home.lanes
            else Block(name, each[0], home.below)
            for home, each in zip(homes, offsets, strict=True)
        ]
        return homes[0].start._replace(offset=first), argument, places

    def _clusters(self, vectors: Sequence[int], most: int) -> list[list[int]]:
        """With a pointer to each vector, more calls can share a kernel."""
        if len(vectors) <= most:
            return [[each] for each in vectors]
        areas: dict[object, list[int]] = defaultdict(list)
        for vector in vectors:
            areas[self.homes[vector].start[:2]].append(vector)
        return list(areas.values())

    def _sources(self, steps: Sequence[Step]) -> tuple[list[list[int]], bool]:
        """The vectors behind each pointer, and whether the results overwrite the first lot."""
        made = {vector for step in steps for vector, _ in step.outputs}
        leaves = (vector for step in steps for vector, _ in step.leaves.values())
        read = [vector for vector in dict.fromkeys(leaves) if vector not in made]
        olds = [self.course.overwrites.get(vector, vector) for vector, _ in steps[-1].outputs]
        if set(olds).isdisjoint(read):
            return self._clusters(read, _USUAL_POINTERS), False
        others = [vector for vector in read if vector not in olds]
        return [olds, *self._clusters(others, _USUAL_POINTERS - 1)], True

    def _text(self, steps: Sequence[Step], entries: Entries) -> tuple[str, list[Held]]:
        """With a cut at each held vector that later products read."""
        formula = self.formula
        leaves = (each for step in steps for each in step.leaves.items())
        inputs = {node: entries[x][at] for node, (x, at) in leaves if x in entries}
        bits = {node: f"if_{at}" for at, node in enumerate(formula.bits.values())}
        *earlier, last = steps
        outputs = {
            entries[vector][at]: node
            for vector, group in last.outputs
            for at, node in enumerate(group)
        }
        text = Excerpt(formula.graph, formula.in_fp2, inputs, bits, outputs)
        multiplied = {x for step in steps if step.products for x, _ in step.leaves.values()}
        groups = [[own if x in multiplied else () for x, own in each.outputs] for each in earlier]
        lines = iter(text.cut_at([[node for own in each for node in own] for each in groups]))
        held = [Held(tuple(islice(lines, len(own)))) for each in groups for own in each]
        return text.finished(), held

    def _change_of_factor(self, source: Block | Elements, home: Home) -> int | None:
        stages = self.stages
        if not home.lanes and (isinstance(source, Block) or stages.shifts):
            return None
        return pow(2, -stages.excess if home.lanes else stages.excess, stages.layout.p)

    def _entries(self, vectors: Sequence[int], argument: Argument) -> Entries:
        per_vector = self.stages.unit.lanes // self.width
        return {x: argument.entries[per_vector * index :] for index, x in enumerate(vectors)}

    def _call(self, steps: Sequence[Step]) -> Call:
        """Only the last step's results are stored."""
        stages = self.stages
        if not all(step.leaves for step in steps):
            raise Overflow("a vector of results depends on no input")
        clusters, is_in_place = self._sources(steps)
        if len(clusters) > len(_SOURCES):
            raise Overflow("a stage reads too many buffers")
        given = [
            self.buffer(name, [self.homes[x] for x in cluster])
            for name, cluster in zip(_SOURCES, clusters, strict=False)
        ]
        sources = [place for _, _, places in given for place in places]
        entries: Entries = {}
        for cluster, (_, argument, _) in zip(clusters, given, strict=True):
            entries |= self._entries(cluster, argument)
        vectors = [*entries, *(vector for step in steps[:-1] for vector, _ in step.outputs)]
        numbers = {(Role.STORED, old): (Role.STORED, new) for new, old in enumerate(vectors)}
        outputs = [vector for vector, _ in steps[-1].outputs]
        homes = [self.homes[vector] for vector in outputs]
        _, result, places = self.buffer("r", homes)
        text, held = self._text(steps, entries | self._entries(outputs, result))
        factor = self._change_of_factor(sources[0], homes[0])
        if isinstance(sources[0], Elements) and stages.shifts:
            sources = [sources[0]._replace(shift=stages.excess)]

        def stage_for(stored: Sequence[Block | Elements]) -> Stage:
            all_places = iter([*held, *stored])
            levels = (_level(step, numbers, all_places, factor) for step in steps)
            return Stage(stages.radix, tuple(sources), tuple(levels))

        cost, bounds, answers = stages.trial(stage_for(places))
        homes = [home._replace(below=x) for home, x in zip(homes, bounds, strict=True)]
        self.homes |= zip(outputs, homes, strict=True)
        pointer, result, places = self.buffer("r", homes)
        buffers = (result, *(argument for _, argument, _ in given))
        pointers = (pointer, *(each[0] for each in given))
        return Call(cost, stage_for(places), answers, text, buffers, pointers, is_in_place)

    def _can_fuse(self, steps: Sequence[Step], later: Sequence[Step]) -> bool:
        """Its proof is by cuts, which are in Fp."""
        if self.stages.radix.steps or self.formula.in_fp2 or not steps[1:]:
            return False
        held = {vector for step in steps[:-1] for vector, _ in step.outputs}
        needed = {vector for step in later for vector, _ in step.leaves.values()}
        sizes = [len(step.products) for step in steps]
        is_short = all(sizes[:-1]) and sum(sizes) <= _MOST_FUSED
        is_closed = held.isdisjoint([*needed, *self.course.overwrites])
        return is_short and is_closed and len(self._sources(steps)[0]) <= _USUAL_POINTERS

    def calls(self, steps: Sequence[Step], later: Sequence[Step] = ()) -> list[Call]:
        """A vector that these steps make gives up its place once no step needs it."""
        runs = [steps] if self._can_fuse(steps, later) else [[step] for step in steps]
        last = {
            vector: time
            for time, run in enumerate((*runs, later))
            for step in run
            for vector, _ in step.leaves.values()
        }
        calls, own = [], set[int]()
        for time, run in enumerate(runs):
            for vector in [x for x, _ in run[-1].outputs if x not in self.homes]:
                self.homes[vector] = self._new_home()
                own.add(vector)
            calls.append(self._call(run))
            spent = [x for x in sorted(own) if last.get(x) == time and x not in self.kept]
            self._free += (self.homes[vector].start for vector in spent)
        return calls

    @property
    def kept(self) -> set[int]:
        return set(self.course.overwrites.values())

    def body(self, below: int, may_grow: bool) -> tuple[list[Call], int]:
        """The state is within this bound. Also return the bound on the new state."""
        before, free = dict(self.homes), list(self._free)
        for new, old in self.course.overwrites.items():
            self.homes[new] = self.homes[old]._replace(
                below=self.stages.largest if may_grow else below
            )
        try:
            calls = self.calls(self.course.body)
            return calls, max(self.homes[new].below for new in self.course.overwrites)
        finally:
            self.homes, self._free = before, free

    def bound(self, vectors: Iterable[int], below: int) -> None:
        self.homes |= {x: self.homes[x]._replace(below=below) for x in vectors}
