"""Microcode as files: a listing, a ROM image, a manifest and a chart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from emulate.accelerator.checks import Outcome, simulate
from emulate.accelerator.design import Design
from emulate.accelerator.microcode import ADD, Word
from emulate.errors import BadInput
from emulate.model.formulas import Formula
from emulate.system.files import file_argument

from ..emit.output import Files
from ..emit.ownership import Claim
from ..emit.templating import render
from ..spec import Spec
from .blocks import design_for
from .circuit import circuit_files, circuit_names, require_buildable, roms_in_use
from .description import load_machine


def _actions(word: Word) -> Iterator[str]:
    if word.multiplier:
        product = f"r{word.multiplier_a} * r{word.multiplier_b}"
        yield f"mul{word.multiplier} r{word.multiplier_to} = {product}"
    if word.adder:
        sign = "+" if word.adder == ADD else "-"
        yield f"add r{word.adder_to} = r{word.adder_a} {sign} r{word.adder_b}"
    if word.store_sum:
        yield "store add"
    if word.store_product:
        yield f"store mul{word.store_product}"
    if word.wait:
        yield f"wait {word.wait}"
    if word.last:
        yield "end"


def _listing(design: Design) -> Iterator[str]:
    labels, cycle = {address: name for name, address in design.blocks.items()}, 0
    for address, word in enumerate(design.rom):
        if address in labels:
            yield f"\n{labels[address]}:"
            cycle = 0
        yield f"{address:6} {cycle:6}  {'; '.join(_actions(word)) or 'idle'}"
        cycle += 1 + word.wait


def microcode_claim(p: int, prefix: str, circuit: str, is_exchange: bool) -> Claim:
    """The prefixes are those of a `Microcode`."""
    names = [prefix + suffix for suffix in (".lst", ".rom", ".json")]
    names += [] if is_exchange else [f"{prefix}.svg"]
    vouched_by = {f"{prefix}.rom": ""}
    if circuit:
        verilog, bench, script = circuit_names(circuit)
        names += [verilog, bench, script] if is_exchange else [verilog, bench]
        vouched_by[script] = ""
    return Claim(p, names, vouched_by)


def _formula_prefix(prefix: str, formula: Formula) -> str:
    return f"{prefix}_{formula.name}_microcode"


def formula_claim(formula: Formula, spec: Spec, prefix: str | None, rtl: bool) -> Claim:
    prefix = spec.prefix(prefix)
    circuit = prefix if rtl else ""
    return microcode_claim(spec.p, _formula_prefix(prefix, formula), circuit, is_exchange=False)


@dataclass(frozen=True)
class Microcode(Files):
    prefix: str
    design: Design
    command: str
    # The prefix of the Verilog, if that is wanted too. The design must then be packed.
    circuit: str = ""
    # Of the secrets in an exchange's test bench.
    seed: int = 0

    @cached_property
    def outcome(self) -> Outcome:
        return simulate(self.design, self.seed)

    @cached_property
    def texts(self) -> Mapping[str, str]:
        design, shared = self.design, {"design": self.design, "command": self.command}
        texts = {
            ".lst": render("microcode.lst.j2", **shared, lines=_listing(design)),
            ".rom": design.rom_image(),
            ".json": design.to_json(self.prefix, self.command),
        }
        if design.formula:
            texts[".svg"] = render("schedule.svg.j2", **shared, outcome=self.outcome)
        return texts

    @property
    def files(self) -> dict[str, bytes]:
        if not self.circuit:
            return super().files
        names = self.circuit, f"{self.prefix}.rom", self.command
        texts = circuit_files(self.design, self.outcome, *names)
        return super().files | {name: text.encode() for name, text in texts.items()}

    @property
    def claim(self) -> Claim:
        return microcode_claim(self.design.p, self.prefix, self.circuit, not self.design.formula)

    def spoils(self, folder: Path) -> Iterator[str]:
        """Say which circuits in the folder would be lost by writing there."""
        own_rom, own_circuit = f"{self.prefix}.rom", f"{self.circuit}_accelerator.v"
        for circuit, rom in roms_in_use(folder).items():
            if circuit == own_circuit and rom != own_rom:
                yield f"{folder / circuit} was for {rom}; to keep both, give each its own -o"
            elif circuit != own_circuit and rom == own_rom:
                yield f"{folder / circuit} cannot run the new {rom}; add --rtl to write both"


def compile_microcode(
    formula: Formula,
    spec: Spec,
    machine: Path | None,
    multipliers: int | None,
    prefix: str | None,
    rtl: bool = False,
) -> Microcode:
    if formula.in_fp2 and (nonresidue := spec.shared_options.get("nonresidue", -1)) != -1:
        raise BadInput(f"the spec says that i^2 = {nonresidue}, but the accelerator has only -1")
    description, prefix = load_machine(spec.p, machine, multipliers), spec.prefix(prefix)
    if rtl:
        require_buildable(description, spec.p)
    design = replace(design_for(formula, spec.p, description), is_packed=rtl)
    formula.warn_of_doubts()
    command = f"fieldsmith formula {formula.argument} --prime {spec.argument} --target accelerator"
    command += f" --points {formula.points} --multipliers {design.machine.multipliers}"
    command += f" --machine {file_argument(machine)}" if machine else ""
    command += f" --prefix {prefix} --rtl" if rtl else ""
    return Microcode(_formula_prefix(prefix, formula), design, command, prefix if rtl else "")
