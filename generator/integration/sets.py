"""Find a library's parameter sets, and the prime of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from msgspec import structs

from emulate.errors import BadInput, quoted
from emulate.model.primes import MAX_PRIME_BITS

from ..emit.render import filled_in
from ..profiles.library import Library, ParameterSet
from ..spec import Spec, bundled_specs, load_spec
from .sike import NewSet, new_sets
from .syntax import parsed_source
from .tree import Tree

_WORD_BITS = 64
_NUMBER = r"\b(?:0[xX][0-9a-fA-F]+|[0-9]+)"
# In decimal, which is the longer spelling.
_MOST_DIGITS = MAX_PRIME_BITS // 3


@dataclass(frozen=True)
class Instance:
    """A parameter set as one tree has it."""

    spec: Spec
    prefix: str
    # Where the generated files go.
    folder: str
    # For the templates, apart from those that every set has.
    values: dict[str, Any]
    # Only for a set that the library does not have.
    added: NewSet | None = None

    @property
    def stem(self) -> str:
        """Sets may share a folder or a prefix, but not both."""
        return f"{self.folder}/{self.prefix}"


def _texts(tree: Tree, pattern: str) -> Iterator[str]:
    """A fork often keeps the old prime in a comment."""
    for file in tree.files_like([pattern]):
        text = tree.text(file)
        yield parsed_source(text, file).uncommented if file.endswith((".c", ".h", ".rs")) else text


def _holds(tree: Tree, file: str, p: int) -> bool:
    """People make a parameter set of their own by changing the constants of another."""
    text = "".join(_texts(tree, file)).lower()
    words = (p >> at & (1 << _WORD_BITS) - 1 for at in range(0, p.bit_length(), _WORD_BITS))
    return all(f"{word:x}" in text for word in words)


@cache
def _bundled() -> dict[int, Spec]:
    return {each.p: each for each in map(load_spec, bundled_specs())}


def _number(text: str) -> int:
    numbers = re.findall(_NUMBER, text)
    if max(map(len, numbers), default=0) > _MOST_DIGITS:
        raise BadInput(f"the limit is {MAX_PRIME_BITS} bits")
    words = (int(each, 16 if "x" in each.lower() else 10) for each in numbers)
    return sum(word << _WORD_BITS * index for index, word in enumerate(words))


def _stated(tree: Tree, entry: ParameterSet) -> Spec | None:
    texts = _texts(tree, entry.prime_in) if entry.prime_at else ()
    matches = [each for text in texts for each in re.finditer(entry.prime_at, text, re.M)]
    try:
        if not (primes := {_number(each[each.lastindex or 0] or "") for each in matches} - {0}):
            return None
        if len(primes) > 1:
            raise BadInput("there are several; remove those that the build does not use")
        [p] = primes
        return _bundled().get(p) or load_spec(p)
    except BadInput as error:
        raise BadInput(f"the prime in {tree.shown(entry.prime_in)} is unusable: {error}") from None


def _prime_of(tree: Tree, entry: ParameterSet, given: Sequence[Spec]) -> Spec:
    if stated := _stated(tree, entry):
        return stated
    usual = [load_spec(entry.prime)] if entry.prime else []
    for spec in (*usual, *given):
        if not entry.prime_in or _holds(tree, entry.prime_in, spec.p):
            return spec
    raise BadInput(
        f"{tree.shown(entry.prime_in)} does not hold the prime that the profile expects there; "
        "name its prime with --prime"
    )


def _named(entry: ParameterSet, name: str) -> ParameterSet:
    """The name stands in for each `*`."""
    keys = ("folder", "prefix", "prime_in", "prime_at")
    texts = {key: getattr(entry, key).replace("{name}", name) for key in keys}
    return structs.replace(entry, **texts, values={"name": name, **entry.values})


def _present(tree: Tree, entry: ParameterSet) -> Iterator[ParameterSet]:
    before, star, after = entry.if_present.partition("*")
    if not star:
        yield from [entry] if (tree.root / entry.if_present).exists() else []
        return
    for path in tree.paths_like(entry.if_present):
        name = path.removeprefix(before).removesuffix(after)
        if not re.fullmatch(r"\w{1,40}", name, re.ASCII):
            folder = tree.shown(str(PurePosixPath(path)))
            raise BadInput(f"{folder} cannot be a parameter set: its name is no identifier")
        yield _named(entry, name)


def _apart(instances: Sequence[Instance]) -> Iterator[Instance]:
    """Two primes of one size would have the same prefix."""
    for index, each in enumerate(instances):
        is_taken = any(x.prefix == each.prefix and x.spec != each.spec for x in instances[:index])
        yield replace(each, prefix=f"{each.prefix}_{index}") if is_taken else each


def _with_added(tree: Tree, own: Sequence[Instance], given: Sequence[Spec]) -> Iterator[Instance]:
    """Whatever an earlier run gave code to keeps it."""
    named = [spec.p for spec in given]
    for each in own:
        if not named or each.spec.p in named or tree.has_written(f"{each.stem}.S"):
            yield each
    strangers = (p for p in named if all(p != each.spec.p for each in own))
    for new in new_sets(tree, dict.fromkeys([*tree.added_primes, *strangers])):
        folder = f"{new.folder}/fieldsmith"
        yield Instance(load_spec(new.shape.p), f"p{new.label}", folder, {}, new)


def instances_in(tree: Tree, library: Library, given: Sequence[Spec]) -> list[Instance]:
    """`given` are the primes that the user has named."""
    found = []
    for entry in (own for each in library.sets for own in _present(tree, each)):
        spec = _prime_of(tree, entry, given)
        found.append(Instance(spec, entry.prefix or spec.name, entry.folder, entry.values))
    if not found:
        raise BadInput(f"{tree.shown('')} has no parameter set that the profile knows")
    if library.adds:
        return list(_with_added(tree, list(_apart(found)), given))
    for spec in given:
        if all(spec.p != each.spec.p for each in found):
            raise BadInput(
                f"no parameter set of {tree.shown('')} has the prime {spec.argument}, and "
                f"integrate cannot add one to {library.name}"
            )
    return list(_apart(found))


def require_fit(tree: Tree, library: Library, values: dict[str, Any]) -> None:
    """`values` are those of one set's templates."""
    for rule in library.requires:
        file, at, otherwise = (filled_in(x, values, "[library]") for x in structs.astuple(rule))
        try:
            is_met = any(re.search(at, text, re.M) for text in _texts(tree, file))
        except re.error as error:
            raise BadInput(f"{quoted(at)} is no regular expression: {error}") from None
        if not is_met:
            raise BadInput(f"{tree.shown(file)} {otherwise}")
