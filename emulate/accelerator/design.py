"""A ROM image with its manifest: all that the simulator knows."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from ..errors import BadInput, quoted
from ..model.documents import FORMAT, hex_number, read_document
from ..model.formulas import Formula, formula_in
from ..model.machines import ACCELERATOR
from ..model.primes import require_odd_prime
from ..system.files import read_text
from ..system.schema import parsed
from .machine import Accelerator
from .microcode import Word, decode, encode, field_bits
from .packing import PORTS, Packed, packed_bits, packed_block, unpacked_block
from .simulator import Simulator

# In a round's script, this stands for the block that the next bit of the secret selects.
LADDER = "ladder"
FORMULA = "formula"
_LARGEST_ROM = 1 << 28
T = TypeVar("T")


def _named(table: Mapping[str, T], name: str) -> T:
    if name not in table:
        raise BadInput(f"the manifest has no {quoted(name)}")
    return table[name]


def joined(blocks: Mapping[str, Sequence[T]]) -> tuple[list[T], dict[str, int]]:
    """All their words, and where each block starts."""
    words, entries = list[T](), dict[str, int]()
    for name, block in blocks.items():
        entries[name] = len(words)
        words += block
    return words, entries


def memory_image(words: Sequence[int], bits: int) -> str:
    """One word on each line, as Verilog's $readmemh takes it."""
    return "".join(f"{word:0{-(-bits // 4)}x}\n" for word in words)


@dataclass(frozen=True)
class Design:
    p: int
    machine: Accelerator
    rom: Sequence[Word]
    # These give each block's start and each variable's register. In Fp2 the imaginary part
    # follows the real one. The host loads each constant into its register first.
    blocks: Mapping[str, int]
    variables: Mapping[str, int]
    constants: Mapping[int, int]
    # It computes either a formula, or the rounds of an exchange, each a list of blocks.
    formula: Formula | None = None
    rounds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Whether its image has the short words of the circuit.
    is_packed: bool = False

    @property
    def width(self) -> int:
        """The registers that a variable takes."""
        return 1 if self.formula and not self.formula.in_fp2 else 2

    def variable(self, name: str) -> int:
        return _named(self.variables, name)

    def entry(self, block: str) -> int:
        return _named(self.blocks, block)

    def script(self, round_name: str) -> Sequence[str]:
        return [FORMULA] if self.formula else _named(self.rounds, round_name)

    def simulator(self) -> Simulator:
        return Simulator(self.machine, self.p, self.rom, self.constants)

    @property
    def field_bits(self) -> Word | Packed:
        return (packed_bits if self.is_packed else field_bits)(self.machine)

    @cached_property
    def image(self) -> tuple[Sequence[Word] | Sequence[Packed], Mapping[str, int]]:
        """The words of the ROM's file, and the start of each block among those."""
        if not self.is_packed:
            return self.rom, self.blocks
        return joined({name: packed_block(self.rom, at) for name, at in self.blocks.items()})

    def rom_image(self) -> str:
        return memory_image(
            [encode(x, self.field_bits) for x in self.image[0]], sum(self.field_bits)
        )

    def to_json(self, prefix: str, command: str) -> str:
        document: dict[str, Any] = {
            "format": FORMAT,
            "command": command,
            "source": f"{prefix}.rom",
            "prime": hex(self.p),
            "target": ACCELERATOR,
            "machine": asdict(self.machine),
            "field_bits": self.field_bits._asdict(),
            "blocks": self.image[1],
            "variables": self.variables,
            "constants": {str(address): hex(value) for address, value in self.constants.items()},
        }
        if formula := self.formula:
            document |= {"formula": formula.text.split("\n"), "points": formula.points}
        else:
            document["rounds"] = self.rounds
        return json.dumps(document, indent=2) + "\n"


class _DesignTable(Struct):
    prime: str
    machine: dict[str, Any]
    constants: dict[str, str]
    field_bits: dict[str, Any]
    source: str
    blocks: dict[str, int]
    variables: dict[str, int]


class _ExchangeTable(Struct):
    rounds: dict[str, list[Any]]


def _rom(path: Path, widths: Sequence[int]) -> list[list[int]]:
    lines = read_text(path, _LARGEST_ROM).split()
    if bad := next((line for line in lines if not re.fullmatch("[0-9a-fA-F]{1,64}", line)), None):
        raise BadInput(f"the ROM has {quoted(bad)}, which is not a word in hex")
    if any(int(line, 16) >> sum(widths) for line in lines):
        raise BadInput(f"the ROM has a word of more than {sum(widths)} bits")
    return [decode(int(line, 16), widths) for line in lines]


def _design(document: dict[str, Any], path: Path) -> Design:
    table = parsed(document, _DesignTable)
    require_odd_prime(p := hex_number("prime", table.prime))
    machine, constants = Accelerator.of(table.machine), {}
    for address, text in table.constants.items():
        if not re.fullmatch("[0-9]{1,4}", address):
            raise BadInput(f"{quoted(address)} is not a register")
        constants[int(address)] = hex_number(f"the constant in register {address}", text)
    is_packed = table.field_bits == packed_bits(machine)._asdict()
    if not is_packed and table.field_bits != field_bits(machine)._asdict():
        raise BadInput("'field_bits' is not that of its machine")
    if is_packed and machine.ports != PORTS:
        raise BadInput(f"the circuit's ROM is for {PORTS} ports, not {machine.ports}")
    lines = _rom(path.parent / table.source, (packed_bits if is_packed else field_bits)(machine))
    for key, places in (("blocks", table.blocks), ("variables", table.variables)):
        if min(places.values(), default=0) < 0:
            raise BadInput(f"an address in {key!r} is negative")
    if is_packed:
        short = [Packed(*line) for line in lines]
        rom, blocks = joined(
            {x: unpacked_block(short, at, machine) for x, at in table.blocks.items()}
        )
    else:
        rom, blocks = [Word(*line) for line in lines], table.blocks
    parts = p, machine, rom, blocks, table.variables, constants
    if "formula" in document:
        return Design(*parts, formula_in("formula", document, p), is_packed=is_packed)
    rounds = parsed(document, _ExchangeTable).rounds
    if empty := [name for name, blocks in rounds.items() if not blocks]:
        raise BadInput(f"the round {quoted(empty[0])} has no blocks")
    scripts = {name: list(map(str, rounds[name])) for name in rounds}
    return Design(*parts, rounds=scripts, is_packed=is_packed)


def load_design(path: Path | str) -> Design | None:
    """Return None if the manifest is for a CPU."""
    return read_document(
        Path(path),
        lambda each: _design(each, Path(path)) if each.get("target") == ACCELERATOR else None,
    )
