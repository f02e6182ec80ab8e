"""What a manifest holds, once it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...isa.machine import Convention
from ..contract import Contract
from ..layout import Layout
from ..machines import MACHINES, Machine
from ..sources import Sources

if TYPE_CHECKING:
    from ..image import Image

RESERVABLE = tuple(dict.fromkeys(name for each in MACHINES.values() for name in each.reservable))
FEWEST_LIMB_BITS = 4
MOST_LIMBS = 100


class Remains(NamedTuple):
    """Where a function that does not wipe may leave secrets, besides the flags and its clobbers."""

    registers: tuple[str, ...] = ()
    # So many bytes below the stack pointer at the call.
    stack_bytes: int = 0


class Origin(NamedTuple):
    """What an instruction leaves in a register. They count from 0, in the order that they run."""

    instruction: int
    register: str


class Cut(NamedTuple):
    """The code holds the value of a line of its formula in these words, the lowest first."""

    line: int
    below: int
    words: tuple[Origin, ...]
    # If the registers are vectors, the lane. The words are then limbs, like those of the result.
    lane: int | None = None


@dataclass(frozen=True)
class Kernel:
    name: str
    symbol: str
    contract: Contract
    method: str = ""
    # A helper serves other kernels and is no part of the public interface.
    helper: bool = False
    hints: Mapping[str, int] = field(default_factory=dict)
    # The generator's record of its search. No check reads it.
    choices: Mapping[str, Any] = field(default_factory=dict)
    # The keys whose values `fieldsmith adopt` guessed.
    guessed: tuple[str, ...] = ()
    # The target whose instructions it uses, if it needs more than the manifest's has.
    needs: str = ""
    # The contract is for when each of these 32-bit variables has its value.
    when: Mapping[str, int] = field(default_factory=dict)
    # The contract is for when these symbols of the manifest's `data` have other values.
    data: Mapping[str, int] = field(default_factory=dict)
    # In a manifest that wipes, a helper with this leaves the wiping to its caller.
    leaves: Remains | None = None
    # For a function that is not exported by its program: a kernel that has the program's text.
    within: str = ""
    # A hint for the proof of a long formula.
    cuts: tuple[Cut, ...] = ()

    @property
    def is_called_from_c(self) -> bool:
        """Only then may a call come through a pointer, or from code that nothing here checks."""
        return not (self.helper or self.contract.places)


@dataclass(frozen=True)
class Manifest:
    layout: Layout
    machine: Machine
    cpu: str
    source: Path
    kernels: Mapping[str, Kernel]
    constants: Mapping[str, str] = field(default_factory=dict)
    reserved: tuple[str, ...] = ()
    wipe: bool = False
    execute_only: bool = False
    command: str = ""
    # Kernels may use this many bytes below the stack pointer.
    red_zone: int = 0
    # Whether the source also has the machine's Windows entry points.
    windows_entries: bool = False
    sources: Sources = field(default_factory=Sources)
    # The standard convention keeps these registers, and the convention of `machine` does not.
    scratch: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()
    # It is set for a build whose flags promise every feature that any kernel needs. No file has it.
    assumes_features: bool = False

    @property
    def files(self) -> list[Path]:
        """Every file that is linked, the main source first."""
        main = self.source.resolve() if self.sources.files else None
        return [self.source, *(file for file in self.sources.files if file.resolve() != main)]

    @property
    def is_generated_assembly(self) -> bool:
        """Such code must keep the convention at every call, as a library may replace a kernel."""
        return bool(self.command) and not self.machine.is_portable

    @property
    def convention(self) -> Convention:
        """A kernel must also keep whatever its Windows entry point does not save."""
        usual = self.machine.convention
        windows = self.machine.windows
        if not (windows and self.windows_entries):
            return usual
        if self.machine.vector_bits or usual.arguments == windows.convention.arguments:
            return usual
        return replace(usual, kept=(*usual.kept, *windows.unsaved))

    @property
    def vector_bits(self) -> int:
        return self.layout.vector_bits or next(iter(self.machine.vector_bits), 0)

    @property
    def widest(self) -> Machine:
        """The target that has every instruction of the kernels, those of --simd included."""
        needed = (MACHINES[each.needs] for each in self.kernels.values() if each.needs)
        return next(needed, self.machine)

    def for_kernel(self, kernel: Kernel, image: "Image") -> tuple["Manifest", "Image"]:
        """The machine, the layout and the memory that the kernel is checked with."""
        for symbol, value in kernel.when.items():
            image = image.with_variable(symbol, value)
        # A callee's contract says nothing of what it does with other data.
        alike = {name: each for name, each in self.kernels.items() if each.data == kernel.data}
        own = replace(self.with_units_for(kernel), layout=kernel.contract.layout, kernels=alike)
        return own, image.with_data(kernel.data)

    def with_units_for(self, kernel: Kernel) -> "Manifest":
        if not kernel.needs:
            return self
        return replace(self, machine=self.machine.with_units_of(MACHINES[kernel.needs]))

    def for_windows(self) -> "Manifest":
        """Describe the same kernels as a Windows program calls them."""
        windows = self.machine.windows
        assert windows
        flags = (*self.machine.assembler_flags, windows.flag)
        convention = windows.convention.freeing(self.scratch)
        machine = replace(self.machine, convention=convention, assembler_flags=flags)
        return replace(self, machine=machine, red_zone=windows.convention.red_zone)
