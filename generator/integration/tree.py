"""A library's folder, and the record from which any change to it can be undone."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import msgspec

from emulate.errors import BadInput, quoted
from emulate.system.disk import named_if_full
from emulate.system.scratch import scratch_folder

from ..emit.marks import has_banner

RECORD = "fieldsmith-undo.json"
_FORMAT = 1
# By path from the tree's root, a file's bytes. None stands for no file.
Contents = Mapping[str, bytes | None]


def digest(data: bytes) -> str:
    """It ignores line ends and a byte-order mark, which a checkout or an editor may change."""
    plain = data.removeprefix("\ufeff".encode()).replace(b"\r\n", b"\n")
    return hashlib.sha256(plain).hexdigest()[:16]


def require_folder(root: Path) -> None:
    if not root.is_dir():
        raise BadInput(f"{quoted(str(root), 200)} is not a folder")


class _File(msgspec.Struct):
    original: bytes | None
    # The digests of what has been written in its place. An interrupted run may leave any of them.
    written: list[str | None]
    mode: int | None = None


class _Record(msgspec.Struct):
    format: int = _FORMAT
    # All that decided the run's output, once it has finished.
    made_by: str = ""
    files: dict[str, _File] = {}
    new_folders: list[str] = []
    # The primes of the parameter sets that runs have added, from the first.
    added: list[Annotated[str, msgspec.Meta(pattern=r"\A0x[0-9a-f]+\Z")]] = []


class Tree:
    """It sees each file as it first read it, and writes nothing if one has changed since then."""

    def __init__(self, root: Path) -> None:
        require_folder(root)
        self.root = root
        self._seen: dict[str, bytes | None] = {}
        # By the name of a file that the user has edited, where that edit will be kept.
        self.kept: dict[str, str] = {}
        data = self.current(RECORD)
        self._record = _Record() if data is None else self._decoded(data)

    def _damaged(self, cause: object) -> BadInput:
        return BadInput(
            f"{self.shown(RECORD)} is damaged ({cause}), so it cannot restore the tree; take a "
            "fresh copy of the library, or else restore the files from version control and delete "
            "this file and the generated ones (`git status` lists them); then run integrate again"
        )

    def _decoded(self, data: bytes) -> _Record:
        try:
            record = msgspec.json.decode(data, type=_Record) if data.strip() else _Record()
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._damaged(error) from None
        if record.format != _FORMAT:
            raise BadInput(f"{self.shown(RECORD)} is from a later fieldsmith; upgrade fieldsmith")
        if not record.files:
            raise self._damaged("it is empty")
        for name, file in record.files.items():
            # Two runs at once, with no lock, could each take the other's files for the originals.
            if has_banner(file.original or b"") and has_banner(self.current(name) or b""):
                raise self._damaged("it holds another run's files in place of the library's")
        return record

    def shown(self, name: str) -> str:
        return quoted(str(self.root / name), 200)

    def _path(self, name: str) -> Path:
        """A link is followed, but never out of the tree."""
        path = Path(os.path.realpath(self.root / name.replace("\0", "")))
        if not path.is_relative_to(self.root.resolve()):
            raise BadInput(f"{self.shown(name)} leads out of the library's folder")
        return path

    def _read(self, name: str) -> bytes | None:
        path = self._path(name)
        return path.read_bytes() if path.exists() else None

    def current(self, name: str) -> bytes | None:
        if name not in self._seen:
            self._seen[name] = self._read(name)
        return self._seen[name]

    def original(self, name: str) -> bytes | None:
        files = self._record.files
        return files[name].original if name in files else self.current(name)

    def text(self, name: str) -> str:
        """Of the original, with LF line ends. Bytes that are not UTF-8 survive an encoding."""
        data = self.original(name) or b""
        return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")

    def paths_like(self, pattern: str) -> list[str]:
        """The original tree's files and folders. A `*` stands for any part of one name."""
        if Path(pattern).is_absolute():
            raise BadInput(f"{quoted(pattern)} leads out of the library's folder")
        if not Path(pattern).parts or "**" in pattern:
            raise BadInput(f"{quoted(pattern)} is no path; a * stands for a part of one name")
        record = self._record
        there = (x.relative_to(self.root).as_posix() for x in self.root.glob(pattern))
        removed = (name for name in record.files if Path("/", name).match(f"/{pattern}"))
        ours = {name for name, file in record.files.items() if file.original is None}
        return sorted({*there, *removed} - ours - {*record.new_folders})

    def files_like(self, patterns: Iterable[str]) -> list[str]:
        paths = (path for each in patterns for path in self.paths_like(each))
        return [path for path in paths if not self._path(path).is_dir()]

    def _digest(self, name: str) -> str | None:
        return None if (data := self.current(name)) is None else digest(data)

    def _edited(self) -> Iterator[str]:
        """The files that hold a change of the user's. One that is gone has nothing to lose."""
        for name, file in self._record.files.items():
            original = None if file.original is None else digest(file.original)
            if self._digest(name) not in (None, original, *file.written):
                yield name

    def _spare_name(self, name: str) -> str:
        names = chain([f"{name}.edited"], (f"{name}.edited{n}" for n in count(2)))
        return next(each for each in names if not os.path.lexists(self.root / each))

    def protect_edits(self, force: bool) -> None:
        """Refuse if the user has changed a file since it was written, or else keep a copy."""
        for name in self._edited():
            spare = self._spare_name(name)
            if not force:
                raise BadInput(
                    f"{self.shown(name)} has changed since it was integrated; move it away and "
                    f"run this again, or add --force, which keeps it as {quoted(Path(spare).name)}"
                )
            self.kept[name] = spare

    def require_as_seen(self, names: Iterable[str] | None = None) -> None:
        for name in self._seen if names is None else names:
            if self._read(name) != self._seen[name]:
                advice = "so it is left as it is; run the command again"
                raise BadInput(f"{self.shown(name)} changed during this run, {advice}")

    @property
    def is_integrated(self) -> bool:
        return bool(self._record.files)

    @property
    def added_primes(self) -> list[int]:
        return [int(each, 16) for each in self._record.added]

    def has_written(self, name: str) -> bool:
        return name in self._record.files

    def was_made_by(self, run: str) -> bool:
        files = self._record.files.items()
        return self._record.made_by == run and all(self._digest(x) in y.written for x, y in files)

    def differences(self, wanted: Contents) -> Contents:
        """What must be written for the tree to be the original one with just these changes."""
        originals = {name: file.original for name, file in self._record.files.items()}
        return {
            x: data
            for x, data in sorted({**originals, **wanted}.items())
            if data != self.current(x)
        }

    def _stage(self, name: str, data: bytes, staged: Path) -> None:
        with named_if_full(self.root / name):
            staged.write_bytes(data)
        if (file := self._record.files.get(name)) and file.mode is not None:
            staged.chmod(file.mode & 0o777)

    def _put(self, contents: Contents) -> None:
        """Every file is staged before any is replaced, so a full disk changes nothing."""
        with scratch_folder(self.root) as staging:
            for index, (name, data) in enumerate(contents.items()):
                self.current(name)
                if data is not None:
                    self._stage(name, data, staging / str(index))
            for index, (name, data) in enumerate(contents.items()):
                # Before the first file it checks them all, and then each as late as it can.
                self.require_as_seen([name] if index else None)
                if data is None:
                    self._path(name).unlink(missing_ok=True)
                else:
                    self._path(name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(staging / str(index), self._path(name))
                self._seen[name] = data

    def _copies_of_edits(self) -> Contents:
        for spare in self.kept.values():
            # The name was free when it was chosen, and must still be.
            self._seen[spare] = None
        return {spare: self.current(name) for name, spare in self.kept.items()}

    def _remove_empty_folders(self) -> None:
        for name in reversed(self._record.new_folders):
            # One that holds something stays.
            with suppress(OSError):
                self._path(name).rmdir()

    def _note(self, name: str, data: bytes | None) -> None:
        record, path = self._record, self._path(name)
        mode = path.stat().st_mode if path.exists() else None
        file = record.files.setdefault(name, _File(self.current(name), [], mode))
        file.written.append(None if data is None else digest(data))
        missing = (x.as_posix() for x in Path(name).parents if not (self.root / x).exists())
        record.new_folders = sorted({*record.new_folders, *missing})

    def change(self, wanted: Contents, run: str, added_primes: Iterable[int] = ()) -> None:
        """The record goes first, so that even an interrupted run can be undone."""
        record, differences = self._record, self.differences(wanted)
        for name, data in differences.items():
            self._note(name, data)
        record.made_by = ""
        record.added = list(map(hex, added_primes))
        self._put({RECORD: msgspec.json.encode(record), **self._copies_of_edits(), **differences})
        self._remove_empty_folders()
        record.made_by = run
        # A file that only an earlier run changed is the user's again.
        record.files = {name: file for name, file in record.files.items() if name in wanted}
        for name, file in record.files.items():
            file.written = [self._digest(name)]
        # The other files may be edited from now on, since the record no longer depends on them.
        self._seen = {RECORD: self._seen[RECORD]}
        self._put({RECORD: msgspec.json.encode(record)})

    def undo(self) -> None:
        self._put({**self._copies_of_edits(), **self.differences({}), RECORD: None})
        self._remove_empty_folders()
