"""Cycles and unit use, against the number of multipliers."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from emulate.accelerator.checks import Outcome, simulate
from emulate.accelerator.design import Design
from emulate.accelerator.machine import Accelerator
from emulate.sike.parameters import Parameters
from emulate.system.parallel import parallel_map

from ..reports.published import exchange_cycles
from ..reports.tables import Cell, Row
from .blocks import design_for
from .description import load_machine
from .exchange import exchange_design

_USUAL_MULTIPLIERS = (2, 4, 6, 8, 10, 12)


def _figures(design: Design, outcome: Outcome) -> dict[str, Cell]:
    return {
        "multipliers": design.machine.multipliers,
        "simulated_cycles": outcome.cycles.total(),
        "multiplier_use_percent": round(100 * outcome.multiplier_use),
        "adder_use_percent": round(100 * outcome.adder_use),
        "ROM_words": len(design.rom),
    }


def formula_rows(own: Design) -> list[Row]:
    def row(multipliers: int) -> Row:
        assert own.formula
        subject = own.formula, own.p, replace(own.machine, multipliers=multipliers)
        figures = _figures(design := design_for(*subject), outcome := simulate(design))
        if own.formula.points > 1:
            apart = simulate(design_for(*subject, overlap=False)).cycles.total()
            figures["overlap_gain"] = round(apart / outcome.cycles.total(), 2)
        return figures

    return list(parallel_map(row, sorted({*_USUAL_MULTIPLIERS, own.machine.multipliers})))


def _in_chains(outcome: Outcome) -> int:
    return sum(outcome.cycles[move] for move in ("push", "multiply", "isogeny"))


def exchange_rows(
    parameters: Parameters, machines: Sequence[Accelerator], seed: int = 0
) -> tuple[list[Design], list[Row]]:
    def run(job: tuple[Accelerator, bool]) -> tuple[Design, Outcome]:
        design = exchange_design(parameters, *job)
        return design, simulate(design, seed)

    runs, rows = list(parallel_map(run, list(product(machines, (True, False))))), list[Row]()
    for (design, outcome), (_, apart) in zip(runs[::2], runs[1::2], strict=True):
        count, name = design.machine.multipliers, parameters.name.removeprefix("SIKE")
        is_papers = design.machine == load_machine(design.p, None, count)
        rows.append(
            {
                "prime": name,
                **_figures(design, outcome),
                "chain_cycles": _in_chains(outcome),
                "overlap_gain": round(_in_chains(apart) / _in_chains(outcome), 2),
                "published_cycles": exchange_cycles(name, count) if is_papers else None,
            }
        )
    return [design for design, _ in runs[::2]], rows
