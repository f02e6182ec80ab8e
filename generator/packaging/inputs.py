"""The user's own files that a package is made from. It holds them, so that it can be made again."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from emulate.errors import BadInput, quoted
from emulate.model.formulas import bundled_formulas
from emulate.model.programs.files import bundled_programs

from ..compiler.formulas import Source
from ..spec import Spec

FOLDER = "inputs"
# A name of other characters could end a comment, or mean something to a shell.
_UNSAFE = re.compile(r"[^\w.+-]", re.ASCII)


class Inputs:
    """`prime` and each formula's `argument` are as a command in the package's folder gives them."""

    def __init__(
        self, folder: Path, spec: Spec, formulas: Sequence[Source], given: Sequence[str]
    ) -> None:
        self._folder = folder.resolve()
        self._names: set[str] = set()
        # By their names in the package. They are read now, as the user may edit them meanwhile.
        self.copies: dict[str, bytes] = {}
        # A spec may hold options that no flag gives.
        self.prime = self._take(spec.file) if spec.file and not spec.bundled else spec.argument
        bundled = bundled_formulas() | bundled_programs()
        self.formulas = [
            formula if text in bundled else replace(formula, argument=self._take(Path(text)))
            for formula, text in zip(formulas, given, strict=True)
        ]

    def _name_within(self, path: Path) -> str | None:
        """A file that is in the package's folder already needs no copy."""
        whole = path.parent.resolve() / path.name
        if whole.is_symlink() or not whole.is_relative_to(self._folder):
            return None
        parts = whole.relative_to(self._folder).parts
        return None if any(map(_UNSAFE.search, parts)) else "/".join(parts)

    def _take(self, path: Path) -> str:
        shown = quoted(str(path), 200)
        if not os.path.isfile(path):
            raise BadInput(f"a package keeps a copy of {shown}, so that must be an ordinary file")
        if not (name := self._name_within(path)):
            name = f"{FOLDER}/{_UNSAFE.sub('_', path.name)}"
            self.copies[name] = path.read_bytes()
        # Some file systems do not tell capitals from small letters.
        if name.lower() in self._names:
            raise BadInput(f"two of the package's inputs would be {name}; rename {shown}")
        self._names.add(name.lower())
        return f"./{name}"
