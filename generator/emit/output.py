"""The files, and how they reach a folder: all of them or none, and never over someone else's."""

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from emulate.errors import BadInput, quoted
from emulate.system.scratch import scratch_folder

from .ownership import Claim, objections

# What follows the prefix in the name of the file that each option adds.
RUST, IR, SELFTEST = ".rs", ".ir", "_selftest.c"


def _unwritable(path: Path, reason: object) -> BadInput:
    return BadInput(f"cannot write to {quoted(str(path), 200)}: {reason}")


def require_writable(folder: Path) -> None:
    """Fail now rather than after a long run."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with scratch_folder(nearest) as trial:
            (trial / "room").write_bytes(b"\n")
    except (OSError, ValueError) as error:
        raise _unwritable(folder, getattr(error, "strerror", error)) from None


def write_whole(folder: Path, files: Mapping[str, bytes]) -> None:
    """It replaces whatever is there, so a user's folder is written through a `Destination`."""
    created: list[Path] = []
    current = folder
    try:
        created = [path for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as staging:
            for name, data in files.items():
                current = folder / name
                Path(staging, name).parent.mkdir(parents=True, exist_ok=True)
                Path(staging, name).write_bytes(data)
                with suppress(OSError):
                    shutil.copymode(current, Path(staging, name))
            for name in files:
                current = folder / name
                current.parent.mkdir(parents=True, exist_ok=True)
                os.replace(Path(staging, name), current)
    except OSError as error:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        raise _unwritable(current, error.strerror) from None


def holds(path: Path, data: bytes) -> bool:
    """Whether the file has these contents, whatever its line ends."""
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data


def _is_same_file(path: Path, other: object) -> bool:
    try:
        return path.samefile(str(other))
    except (OSError, ValueError):
        return False


@dataclass(frozen=True)
class Destination:
    """A user's folder. Call `require` before a long run; `write` then checks again."""

    folder: Path
    force: bool = False
    # The run's arguments that may name files. Not even `force` replaces those.
    inputs: Collection[object] = ()
    # How to choose another place, and how to force, in the caller's own terms.
    elsewhere: str = "-o or --prefix"
    force_option: str = "--force"

    def _require_no_obstacle(self, name: str) -> None:
        path = self.folder / name
        advice = f"give another {self.elsewhere}"
        if any(_is_same_file(path, each) for each in self.inputs if each):
            raise BadInput(f"{quoted(str(path), 200)} is an input; {advice}")
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "no ordinary file"
            raise BadInput(f"{quoted(str(path), 200)} is {kind}; {advice}")
        for parent in (self.folder / each for each in Path(name).parents):
            if os.path.lexists(parent) and not parent.is_dir():
                raise BadInput(f"{quoted(str(parent), 200)} is no folder; {advice}")

    def require(self, claim: Claim, files: Mapping[str, bytes] = {}) -> None:
        """A file that already has its new contents is not in the way."""
        require_writable(self.folder)
        for name in claim.names:
            self._require_no_obstacle(name)
        for name, cause in () if self.force else objections(self.folder, claim):
            if name not in files or not holds(self.folder / name, files[name]):
                advice = f"give another {self.elsewhere}, or {self.force_option} to replace it"
                raise BadInput(f"{quoted(str(self.folder / name), 200)} {cause}; {advice}")

    def write(self, files: Mapping[str, bytes], *claims: Claim) -> None:
        for claim in claims:
            self.require(claim, files)
        write_whole(self.folder, files)


def kernel_claim(prime: int, prefix: str, suffixes: Iterable[str], profile: str = "") -> Claim:
    """The suffixes are the source's and then the extra files'. The profile is named as shown."""
    source, *extras = suffixes
    header = () if source == RUST else (".h",)
    names = [prefix + suffix for suffix in (source, *header, ".json", *extras)]
    # The templates of a user's profile need have no banner.
    unmarked = {*extras} - {RUST, IR, SELFTEST} if profile.lower().endswith(".toml") else set()
    return Claim(prime, names, {prefix + suffix: f"--profile {profile}" for suffix in unmarked})


class Files(ABC):
    prefix: str

    @property
    @abstractmethod
    def texts(self) -> Mapping[str, str]:
        """By what follows the prefix in each file's name."""

    @property
    def files(self) -> dict[str, bytes]:
        return {self.prefix + suffix: text.encode() for suffix, text in self.texts.items()}

    @property
    @abstractmethod
    def claim(self) -> Claim: ...

    def write(self, folder: Path | str, force: bool = False) -> Path:
        """Returns the manifest's path.

        Only with `force` does it replace a file that is not fieldsmith's, or is for another prime.
        """
        terms = "folder or prefix", "force=True"
        Destination(Path(folder), force, (), *terms).write(self.files, self.claim)
        return Path(folder, f"{self.prefix}.json")

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """The manifest's path in a temporary folder."""
        with scratch_folder() as folder:
            write_whole(folder, self.files)
            yield folder / f"{self.prefix}.json"

    def differences(self, folder: Path | str) -> list[str]:
        """A line for each file in the folder that is not what `write` would put there."""
        found = []
        for name, data in self.files.items():
            path = Path(folder, name)
            try:
                if path.read_bytes().replace(b"\r\n", b"\n") != data:
                    found.append(f"{path} differs")
            except OSError as error:
                found.append(f"{path}: {error.strerror}")
        return found


@dataclass(frozen=True)
class Output(Files):
    prefix: str
    assembly: str
    header: str
    manifest: str
    extras: Mapping[str, str] = field(default_factory=dict)
    # For a portable target this is ".c" or ".rs", and `assembly` holds that. Rust has no header.
    suffix: str = ".S"
    # What ends the symbols by which Rust calls the assembly.
    tag: str = ""

    @property
    def texts(self) -> Mapping[str, str]:
        header = {".h": self.header} if self.header else {}
        return {self.suffix: self.assembly, **header, ".json": self.manifest, **self.extras}

    @property
    def claim(self) -> Claim:
        document = json.loads(self.manifest)
        option = re.search(r"--profile (\S+)", document["command"])
        profile = option[1] if option else ""
        suffixes = self.suffix, *self.extras
        return kernel_claim(int(document["prime"], 16), self.prefix, suffixes, profile)
