"""Make a profile's edits, and leave alone each function that is not as the profile knows it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from emulate.errors import BadInput

from ..emit.render import filled_in
from ..profiles import Profile
from ..profiles.library import Change, Edit, Library
from .changes import changed, place_of
from .knowledge import Knowledge
from .recognition import require_as_tried
from .syntax import digest_of_tokens, parsed_source
from .tree import Tree

Values = Mapping[str, Any]
_CODE = (".c", ".h", ".inc", ".rs")


class _Task(NamedTuple):
    """A change with its templates filled in."""

    file: str
    change: Change
    if_defined: str


class Editor:
    def __init__(self, tree: Tree, profile: Profile, library: Library) -> None:
        self._tree = tree
        self._profile = profile
        self._library = library
        self.knowledge = Knowledge(tree, library, profile.known())
        self._tasks: list[_Task] = []
        # By function, why it is left as it is. For one that is replaced, that is empty.
        self.verdicts: dict[str, str] = {}

    def filled_in(self, template: str, values: Values) -> str:
        return filled_in(template, values, f"profile {self._profile.name}, a template of [library]")

    def _files(self, edit: Edit, change: Change, values: Values) -> list[str]:
        if not edit.file:
            return self.knowledge.files_with(change.function)
        file = self.filled_in(edit.file, values)
        files = self._tree.files_like([file]) if "*" in file or edit.if_it_holds else [file]
        files = [x for x in files if re.search(edit.if_it_holds, self._tree.text(x), re.M)]
        if not (change.function and self._library.known):
            return files
        for each in files:
            self.knowledge.read(each)
        return [x for x in files if x in self.knowledge.files_with(change.function)]

    def add_our_files(self, values: Values) -> None:
        for name, source in self._library.files.items() if self._library.known else ():
            if name.endswith(_CODE):
                self.knowledge.add_our_own(self.filled_in(self._profile.text(source), values), name)

    def _filled_in_change(self, change: Change, values: Values) -> Change:
        helpers = self._profile.text(change.helpers) if change.helpers else ""
        return structs.replace(
            change,
            at=self.filled_in(change.at, values),
            put=self.filled_in(change.put, values),
            helpers=self.filled_in(helpers, values),
        )

    def _misplacement(self, change: Change, file: str) -> str:
        if change.at == Change().at or change.drop in ("body", "function"):
            return ""
        name = f"{change.function}-at-{digest_of_tokens(f'{change.at} {change.nth}')}"
        is_known = self.knowledge.knows_place(name, place_of(self._tree.text(file), change, file))
        return "" if is_known else "its layout hides the place of a change"

    def _judge(self, change: Change, file: str) -> None:
        cause = ""
        if self._library.known:
            ours = parsed_source(f"{change.put}\n{change.helpers}", file).code
            difference = self.knowledge.difference(f"{change.function} {ours}")
            misplacement = self._misplacement(change, file)
            cause = difference or misplacement
        self.verdicts[change.function] = self.verdicts.get(change.function) or cause

    def plan(self, edit: Edit, values: Values) -> None:
        for each in (x for x in edit.changes if x.simd in (None, values["simd"])):
            change = self._filled_in_change(each, values)
            files = self._files(edit, change, values)
            if change.function and not files:
                self.verdicts[change.function] = f"{change.function} is missing"
            for file in files:
                self._tasks.append(_Task(file, change, edit.if_defined))
                if change.function:
                    self._judge(change, file)

    def foundation_fault(self, symbols: Collection[str]) -> str:
        """What is not as known among the parts that no build of ours can do without. Those include
        the functions that a linker would lose to these symbols of ours."""
        library, knowledge = self._library, self.knowledge
        if difference := knowledge.difference(" ".join([*library.needs, *knowledge.superseded])):
            return difference
        if library.superseded and not knowledge.superseded_files:
            return f"{library.superseded[0]} is missing"
        causes = (self.verdicts.get(name, "") for name in symbols if knowledge.files_with(name))
        return next(filter(None, causes), "")

    def _edited(self, file: str, tasks: Sequence[_Task]) -> bytes | None:
        """The file keeps its line ends, and any bytes that are not UTF-8."""
        require_as_tried(self._tree, self._library, file)
        text = self._tree.text(file)
        for _, change, if_defined in tasks:
            try:
                text = changed(text, change, if_defined, file)
            except (BadInput, re.error) as error:
                raise BadInput(f"cannot edit {self._tree.shown(file)}: {error}") from None
        if b"\r\n" in (self._tree.original(file) or b""):
            text = text.replace("\n", "\r\n")
        return text.encode(errors="surrogateescape") or None

    def contents(self) -> Iterator[tuple[str, bytes | None]]:
        tasks = [each for each in self._tasks if not self.verdicts.get(each.change.function)]
        for file in dict.fromkeys(each.file for each in tasks):
            yield file, self._edited(file, [each for each in tasks if each.file == file])
