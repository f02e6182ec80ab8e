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
        self._tree = tree
        self._known = known
        self._rewritten = library.rewritten
        self._found: dict[str, list[Found]] = defaultdict(list)
        # By name, the words in each definition that the profile itself brings.
        self._ours: dict[str, list[str]] = defaultdict(list)
        # The names that some question has come to, and the digests of the changes' places.
        self._visited: set[str] = set()
        self._places: dict[str, set[str]] = defaultdict(set)
        self._files: set[str] = set()
        self.superseded_files = tree.files_like(library.superseded)
        self._per_prime = {*self.superseded_files, *tree.files_like(library.per_prime)}
        for file in sorted({*tree.files_like(library.sources), *self._per_prime}):
            self.read(file)
        everything = (each for found in self._found.values() for each in found)
        whole = (each for each in everything if each.file in self.superseded_files)
        self.superseded = sorted({each.definition.name for each in whole})

    def read(self, file: str) -> None:
        if file in self._files:
            return
        self._files.add(file)
        for each in parsed_source(self._tree.text(file), file).definitions:
            if each.is_exported_function or file not in self._per_prime:
                self._found[each.name].append(Found(file, each, file in self._per_prime))

    def add_our_own(self, text: str, file: str) -> None:
        """Code that calls into such a file depends on all that the file uses for that."""
        for each in parsed_source(text, file).definitions:
            self._ours[each.name] += each.words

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
            followed = (each for each in self._found.get(name, []) if not each.is_per_prime)
            for new in (self._ours.get(name, []), *(each.definition.words for each in followed)):
                names += (word for word in dict.fromkeys(new) if word not in seen)
                seen.update(new)

    def _difference_in(self, name: str) -> str:
        if name not in self._found:
            return f"{name} is missing"
        if name not in self._known:
            return f"{name} is new"
        compared = (
            x for x in self._found[name] if not x.is_per_prime or name not in self._rewritten
        )
        is_same = all(each.digest in self._known[name] for each in compared)
        return "" if is_same else f"{name} differs"

    def difference(self, code: str) -> str:
        """What is not as known among all that this code uses, if anything."""
        names = list(self._used_by(re.findall(r"\b[A-Za-z_]\w*", code)))
        self._visited.update(names)
        return next(filter(None, map(self._difference_in, names)), "")

    def knows_place(self, name: str, digest: str) -> bool:
        self._places[name].add(digest)
        return digest in self._known.get(name, [digest])

    def as_toml(self) -> str:
        """The file that would make known whatever has been asked about."""
        names = self._visited & self._found.keys()
        digests = {name: {each.digest for each in self._found[name]} for name in names}
        lines = (f"{name} = {sorted(each)}\n" for name, each in (digests | self._places).items())
        return "".join(sorted(lines)).replace("'", '"')
