"""The cycle model of one core."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from .operands import Instruction
from .pipeline import Pipeline
from .usage import Usage


@dataclass(frozen=True)
class Core:
    models: tuple[str, ...]
    # This prices a run of instructions that ends with a taken branch, once for each model.
    cycles: Callable[[Sequence[Usage]], tuple[int, ...]]
    # Whether a multiply's result is ready for the very next instruction.
    quick_multiplier: bool
    # The generator can schedule code only for a core that has a pipeline.
    pipeline: Pipeline | None = None
    # This counts how often a run meets each stall that the models leave out.
    stalls: Callable[[Sequence[Instruction]], Mapping[str, int]] = lambda run: {}

    def issue_cycles(self, name: str) -> float:
        """Return the cycles that each instruction takes in a long run of independent ones."""
        short, long = (self.cycles([Usage(name)] * count)[0] for count in (12, 24))
        return (long - short) / 12


def model_name(cpu: str) -> str:
    """A core with one model lends it its name, or a number that ends it: a8 for cortex-a8."""
    end = cpu.rpartition("-")[2]
    return cpu if end.isalpha() else end


def pipelined_cores(pipelines: Mapping[str, Pipeline]) -> dict[str, Core]:
    return {
        cpu: Core((model_name(cpu),), pipeline.cycles, quick_multiplier=False, pipeline=pipeline)
        for cpu, pipeline in pipelines.items()
    }
