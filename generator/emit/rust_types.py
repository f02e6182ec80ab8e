"""Rust's types for the arguments of kernels, formulas and programs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from emulate.model.layout import Layout
from emulate.model.manifest import Kernel
from emulate.model.programs.meaning import ProgramOperation
from emulate.model.programs.shapes import Shape, is_array, type_of
from emulate.model.programs.types import BIT, Bits, width_of
from emulate.model.programs.values import ListOf
from emulate.model.signatures import Argument
from emulate.model.towers import Tower, quadratic


class Extension(NamedTuple):
    name: str
    base: str
    members: tuple[str, ...]
    # The generator's square or cube, by its coefficients in Fp.
    constant: tuple[int, ...]


class Parameter(NamedTuple):
    argument: Argument
    # What it points to. For a slice, this is an entry's type.
    pointee: str


def _raw_type(argument: Argument) -> str:
    if argument.is_public:
        return "usize"
    if argument.kind == "word":
        return "Word" if argument.native else "u32"
    unit = "u8" if argument.kind == "bytes" else "Word"
    return f"*{'mut' if argument.writable else 'const'} {unit}"


def raw_signature(kernel: Kernel) -> str:
    """It is the same for either size of word."""
    operation = kernel.contract.operation
    parameters = ", ".join(f"{x.name}: {_raw_type(x)}" for x in operation.arguments)
    return f"({parameters})" + " -> u32" * bool(operation.flag)


@dataclass
class Types:
    """It names each tower when it first meets it."""

    towers: dict[Tower, Extension]
    # The names that programs give to types, with what each stands for.
    aliases: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of(layout: Layout) -> "Types":
        fp2 = Extension("Fp2", "Element", ("re", "im"), (layout.nonresidue,))
        return Types({quadratic(layout.p, layout.nonresidue): fp2})

    def _tower(self, tower: Tower) -> str:
        if not tower.base:
            return "Element"
        if tower not in self.towers:
            base = self._tower(tower.base)
            earlier = sum(each.width == tower.width for each in self.towers)
            name = f"{tower}v{earlier + 1}" if earlier else str(tower)
            members = tuple(f"c{index}" for index in range(tower.degree))
            self.towers[tower] = Extension(name, base, members, tower.constant)
        return self.towers[tower].name

    def spelt(self, shape: Shape) -> str:
        """Rust promises no order for a tuple's members, so a mixed one is flat."""
        if isinstance(shape, Tower):
            return self._tower(shape)
        if isinstance(shape, ListOf):
            return f"[{self.spelt(shape.shape)}; {shape.length}]"
        if isinstance(shape, tuple) and len(members := set(map(self.spelt, shape))) == 1:
            return f"[{members.pop()}; {len(shape)}]"
        if isinstance(kind := type_of(shape), Bits):
            return f"[u8; {-(-kind.size // 8)}]"
        return f"[Element; {width_of(kind)}]"

    def _pointee(self, argument: Argument, shape: Shape) -> str:
        if argument.kind == "word":
            return ""
        return self.spelt(shape.shape if is_array(shape) else shape)

    def _add_aliases(self, shapes: Mapping[str, Shape]) -> None:
        for name, shape in shapes.items():
            if re.fullmatch(r"[A-Z]\w*", name, re.ASCII) and name != "Self":
                self.aliases.setdefault(name, self.spelt(shape))

    def parameters(self, operation: ProgramOperation) -> list[Parameter]:
        inputs, results = operation.program.shapes(operation.function.name)
        shapes = [*(each for each in results if each != BIT), *inputs]
        pairs = zip(operation.arguments, shapes, strict=True)
        parameters = [Parameter(x, self._pointee(x, shape)) for x, shape in pairs]
        self._add_aliases(operation.program.named_types())
        return parameters
