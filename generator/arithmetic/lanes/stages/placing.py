"""For one radix: give each stored vector a place and a bound, and make each step a call."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from emulate.model.contract import Contract
from emulate.model.formulas import parse_formula
from emulate.model.formulas.meaning import array, operation_of
from emulate.model.layout import Layout
from emulate.model.signatures import Argument, Limbs

from ....algebra.routine import Ref
from ....form.excerpts import excerpt
from ....ir.program import Program
from ....passes.prune import prune
from ....tuning.choices import Answers, Choices
from ..radix import Radix
from ..units.scalars import Scalars
from ..units.shuffling import ShufflingUnit
from ..vectors import Overflow
from .courses import Course
from .linear import Role
from .planning import Step, in_products, renumbered
from .stage import CARRIED, CARRIES, Block, Elements, Result, Stage, StageCode

_SOURCES = "abc"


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
        return Limbs(bits, count, size, size * self.unit.lanes, bits * steps, is_signed)

    @property
    def block_bytes(self) -> int:
        return self.limbs.stride * self.limbs.count

    @property
    def largest(self) -> int:
        """A stored number leaves room in its top limb for a few sums."""
        return self.unit.factors[1] >> 2 << self.radix.bits * (self.radix.limbs - 1)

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

    def kernel(self, layout: Layout) -> StageKernel:
        operation = operation_of(parse_formula("stage", self.text), layout, self.buffers)
        contract = replace(Contract.standard(layout, operation), in_place=False)
        return StageKernel(self.stage, contract, self.answers)


class Placing:
    """The calls of one routine. Its result and its input are its first two parameters."""

    def __init__(self, stages: Stages, course: Course, state: Mapping[int, Home] = {}) -> None:
        self.stages, self.course, self.formula = stages, course, course.formula
        self.homes, self.frame_bytes = dict(state), 0
        self.width, self._free = 2 if self.formula.in_fp2 else 1, list[Ref]()
        size, below = stages.layout.element_bytes, stages.layout.element_below
        for parameter, vectors in enumerate((course.outputs, course.inputs)):
            for vector, indices in vectors.items():
                lanes = (size * (self.width * x + i) for x in indices for i in range(self.width))
                self.homes[vector] = Home(Ref("parameter", parameter), below, tuple(lanes))

    def _new_home(self) -> Home:
        if not self._free:
            self._free.append(Ref("temporary", 0, self.frame_bytes))
            self.frame_bytes += self.stages.block_bytes
        return Home(self._free.pop(), self.stages.largest)

    def buffer(
        self, name: str, homes: Sequence[Home]
    ) -> tuple[Ref, Argument, list[Block | Elements]]:
        """The pointer, the argument, and each vector's place from the pointer."""
        stages, limbs = self.stages, self.stages.limbs
        in_limbs = range(0, limbs.stride, limbs.size)
        spots = [[home.start.offset + at for at in home.lanes or in_limbs] for home in homes]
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

    def _clusters(self, vectors: Sequence[int]) -> list[list[int]]:
        """With a pointer to each vector, more calls can share a kernel."""
        if len(vectors) <= len(_SOURCES):
            return [[each] for each in vectors]
        areas: dict[object, list[int]] = defaultdict(list)
        for vector in vectors:
            areas[self.homes[vector].start[:2]].append(vector)
        return list(areas.values())

    def _call(self, step: Step) -> Call:
        stages, per_vector = self.stages, self.stages.unit.lanes // self.width
        if not step.leaves:
            raise Overflow("a vector of results depends on no input")
        clusters = self._clusters(list(dict.fromkeys(x for x, _ in step.leaves.values())))
        given = [
            self.buffer(name, [self.homes[x] for x in cluster])
            for name, cluster in zip(_SOURCES, clusters, strict=False)
        ]
        sources = [place for _, _, places in given for place in places]
        entries = {
            vector: argument.entries[per_vector * index :]
            for cluster, (_, argument, _) in zip(clusters, given, strict=True)
            for index, vector in enumerate(cluster)
        }
        numbers = {(Role.STORED, old): (Role.STORED, new) for new, old in enumerate(entries)}
        homes = [self.homes[vector] for vector, _ in step.outputs]
        places, factor = self.buffer("r", homes)[2], None
        excess = stages.limbs.montgomery_bits - stages.layout.montgomery_bits
        if isinstance(sources[0], Elements) and stages.shifts:
            sources = [sources[0]._replace(shift=excess)]
        elif isinstance(sources[0], Elements) or homes[0].lanes:
            factor = pow(2, -excess if homes[0].lanes else excess, stages.layout.p)
        results = zip(step.results, places, strict=True)
        stage = Stage(
            stages.radix,
            tuple(sources),
            tuple(renumbered(each, numbers) for each in step.operands),
            in_products(step.products, numbers),
            tuple(Result(renumbered(target, numbers), place, factor) for target, place in results),
            in_products(step.scalar_products, numbers),
        )
        cost, bounds, answers = stages.trial(stage)
        homes = [home._replace(below=x) for home, x in zip(homes, bounds, strict=True)]
        self.homes |= zip(dict(step.outputs), homes, strict=True)
        pointer, result, places = self.buffer("r", homes)
        bounded = (x._replace(place=place) for x, place in zip(stage.results, places, strict=True))
        outputs = {
            result.entries[per_vector * index + at]: node
            for index, (_, group) in enumerate(step.outputs)
            for at, node in enumerate(group)
        }
        inputs = {node: entries[vector][at] for node, (vector, at) in step.leaves.items()}
        bits = {node: f"if_{at}" for at, node in enumerate(self.formula.bits.values())}
        return Call(
            cost,
            replace(stage, results=tuple(bounded)),
            answers,
            excerpt(self.formula.graph, self.formula.in_fp2, inputs, bits, outputs),
            (result, *(argument for _, argument, _ in given)),
            (pointer, *(each[0] for each in given)),
        )

    def calls(self, steps: Sequence[Step], later: Sequence[Step] = ()) -> list[Call]:
        """A vector that these steps make gives up its place once no step needs it."""
        last = {x: at for at, step in enumerate((*steps, *later)) for x, _ in step.leaves.values()}
        calls, own = [], set[int]()
        for time, step in enumerate(steps):
            for vector in [x for x, _ in step.outputs if x not in self.homes]:
                self.homes[vector] = self._new_home()
                own.add(vector)
            calls.append(self._call(step))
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
