"""Tell which of a library's functions are as its profile knows them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..profiles.library import Library
from .syntax import Definition, parsed_source
from .tree import Tree


class Found(NamedTuple):
    file: str
    definition: Definition
    # If so, its numbers differ from prime to prime, and so does all that it calls.
    is_per_prime: bool

    @property
    def digest(self) -> str:
        return self.definition.digest(has_numbers=not self.is_per_prime)


class Knowledge:
    """A function is known only if all that it uses is: its callees, its types and its macros."""

    def __init__(self, tree: Tree, library: Library, known: Mapping[str, list[str]]) -> None:
        self._known = known
        self._found: dict[str, list[Found]] = defaultdict(list)
        # The names that some question has come to.
        self._visited: set[str] = set()
        superseded = tree.files_like(library.superseded)
        per_prime = {*superseded, *tree.files_like(library.per_prime)}
        for file in sorted({*tree.files_like(library.sources), *per_prime}):
            for each in parsed_source(tree.text(file), file).definitions:
                if each.is_exported_function or file not in per_prime:
                    self._found[each.name].append(Found(file, each, file in per_prime))
        everything = (each for found in self._found.values() for each in found)
        self.superseded = sorted({x.definition.name for x in everything if x.file in superseded})

    def files_with(self, function: str) -> list[str]:
        found = self._found.get(function, [])
        return list(dict.fromkeys(x.file for x in found if x.definition.body is not None))

    def _used_by(self, words: Iterable[str]) -> Iterator[str]:
        """The nearest come first."""
        names = list(dict.fromkeys(words))
        seen = set(names)
        for name in names:
            if name in self._found or name in self._known:
                yield name
            for each in self._found.get(name, []):
                new = [] if each.is_per_prime else each.definition.words
                names += (word for word in new if word not in seen)
                seen.update(new)

    def _difference_in(self, name: str) -> str:
        if name not in self._found:
            return f"{name} is missing"
        if name not in self._known:
            return f"{name} is new"
        is_same = all(each.digest in self._known[name] for each in self._found[name])
        return "" if is_same else f"{name} differs"

    def difference(self, code: str) -> str:
        """What is not as known among all that this code uses, if anything."""
        names = list(self._used_by(re.findall(r"\b[A-Za-z_]\w*", code)))
        self._visited.update(names)
        return next(filter(None, map(self._difference_in, names)), "")

    def as_toml(self) -> str:
        """The file that would make known whatever has been asked about."""
        lines = []
        for name in sorted(self._visited & self._found.keys()):
            digests = {each.digest for each in self._found[name]}
            lines.append(f"{name} = {sorted(digests)}\n".replace("'", '"'))
        return "".join(lines)
