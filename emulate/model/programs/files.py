"""A program as a user names it: a file, or one of those that are bundled."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import BadInput, quoted
from ...system.schema import require_known
from ..rings import Modulus, PlainModulus
from .importing import as_written, with_modules
from .meaning import ProgramOperation, exported_operation
from .program import exported_names, program_on, stated_prime
from .source import parsed


def bundled_programs() -> dict[str, Path]:
    paths = sorted(Path(__file__).parent.glob("*.program"))
    return {path.stem: path for path in paths if path.stem != "library"}


@dataclass(frozen=True)
class ProgramFile:
    name: str
    text: str
    # How a command line names it, and how a message does.
    argument: str = "FILE"
    path: str = "the program"
    # If there are any, only these functions are compiled.
    wanted: tuple[str, ...] = ()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            joint = ", " if str(error).startswith("line") else ": "
            message = as_written(str(error), self.text)
            raise BadInput(f"{quoted(self.path, 200)}{joint}{message}") from None

    def with_its_imports(self) -> "ProgramFile":
        with self.blamed():
            return replace(self, text=with_modules(self.text))

    @property
    def functions(self) -> list[str]:
        """Those that it exports."""
        with self.blamed():
            names = exported_names(parsed(self.text))
            require_known("function", self.wanted, names)
        return [name for name in names if name in self.wanted or not self.wanted]

    @property
    def prime(self) -> int | None:
        with self.blamed():
            return stated_prime(parsed(self.text))

    def operations(self, modulus: Modulus) -> dict[str, ProgramOperation]:
        names = self.functions
        with self.blamed():
            program = program_on(self.text, PlainModulus(modulus.p, modulus.nonresidue))
            return {name: exported_operation(program, name) for name in names}
