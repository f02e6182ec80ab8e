"""Make a file of a new set from its like in the user's own tree."""

import re
from collections.abc import Mapping

from emulate.errors import BadInput, quoted

from ...profiles.library import Change
from ..changes import changed
from ..tree import Tree

# The set whose files are copied.
MODEL = "610"
# An address in the licence's notice is no comment.
_LINE_COMMENT = r"[ \t]*(?<!:)//.*"


class Copy:
    """Each method changes the text, and refuses a file that has no place for the change."""

    def __init__(self, tree: Tree, source: str) -> None:
        if tree.original(source) is None:
            raise BadInput(f"{tree.shown(source)} is missing, and a new set is made from it")
        self._source = source
        self._shown = tree.shown(source)
        self._text = tree.text(source)

    def change(self, change: Change, if_defined: str = "") -> None:
        try:
            self._text = changed(self._text, change, if_defined, self._source)
        except BadInput as error:
            raise BadInput(f"cannot make a new set from {self._shown}: {error}") from None

    def replace(self, pattern: str, new: str) -> None:
        self.change(Change(at=pattern, nth=0, drop="match", put=new))

    def rename(self, label: str, bits: int) -> None:
        """Files and exported names take the label, and the field's own functions the bits."""

        def renamed(match: re.Match[str]) -> str:
            return f"{match[1]}{label}" if match[1] else str(bits)

        self._text = re.sub(rf"(SIKEp|SIDHp|P)?(?<!\d){MODEL}(?!\d)", renamed, self._text)

    def drop_comments(self) -> None:
        """They state the model's numbers."""
        text = re.sub(f"(?m)^{_LINE_COMMENT}\n|{_LINE_COMMENT}", "", self._text)
        self._text = re.sub(r"\n\s*\n", "\n\n", text)

    def define(self, macros: Mapping[str, object]) -> None:
        for name, value in macros.items():
            self._text, count = re.subn(rf"(#define {name} +).*", rf"\g<1>{value}", self._text)
            if not count:
                cause = f"it does not define {quoted(name)}"
                raise BadInput(f"cannot make a new set from {self._shown}: {cause}")

    @property
    def text(self) -> str:
        origin = f"/* `fieldsmith integrate` made this from {self._source}. */"
        return f"{origin}\n{self._text.rstrip()}\n"
