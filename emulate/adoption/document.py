"""Write what a survey found as a manifest."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..model.layout import Layout
from .trials import Guess

_PATH_KEYS = ("sources", "include")


def _layout_keys(layout: Layout) -> dict[str, Any]:
    keys: dict[str, Any] = {"limbs": layout.limbs, "montgomery_bits": layout.montgomery_bits}
    if not layout.saturated:
        keys["limb_bits"] = layout.limb_bits
        keys |= {"magnitudes": True} if layout.magnitudes else {"limb_slack": layout.limb_slack}
        keys |= {"unsigned_limbs": True} if layout.unsigned_limbs else {}
    most = layout.element_below if layout.magnitudes else 1 << layout.limbs * layout.limb_bits
    return keys | {"element_below": hex(min(layout.element_below, most))}


def _kernels(guesses: Sequence[Guess]) -> dict[str, Any]:
    """A kernel is named after its operation, unless it has a text or shares that operation."""
    counts = Counter(guess.name for guess in guesses)
    symbols = {guess.subject.symbol for guess in guesses}
    paths: Counter[str] = Counter()
    kernels = {}
    for guess in guesses:
        symbol = guess.subject.symbol
        paths[symbol] += 1
        is_unique = guess.name and counts[guess.name] == 1 and guess.name not in symbols
        name = f"{symbol}, path {paths[symbol]}" if guess.subject.data else symbol
        entry = guess.entry()
        if guess.layout != guesses[0].layout:
            entry["layout"] = _layout_keys(guess.layout)
        own = [key for key in ("operation", "formula", "data", "layout") if key in entry]
        kernels[guess.name if is_unique else name] = entry | {"guessed": [*own, *entry["contract"]]}
    return kernels


def guessed_keys(
    usual: Layout, guesses: Sequence[Guess], extra: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the keys that were guessed, with the list that says so."""
    keys = _layout_keys(guesses[0].layout if guesses else usual)
    scratch = list(dict.fromkeys(x for guess in guesses for x in guess.subject.shape.clobbers))
    keys |= {key: value for key, value in {"scratch": scratch, **extra}.items() if value}
    return {**keys, "guessed": list(keys), "kernels": _kernels(guesses)}


def _seen_from(folder: Path, path: str) -> str:
    """Paths that share nothing but the root would not move together, so those stay absolute."""
    try:
        if Path(os.path.commonpath([folder, path])).parent.name or folder in Path(path).parents:
            return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # they are on different drives
        pass
    return path


def as_text(document: Mapping[str, Any], folder: Path) -> str:
    """The document's paths are absolute, and become relative to the folder."""
    folder = folder.resolve()
    moved = {**document, "source": _seen_from(folder, document["source"])}
    for key in (key for key in _PATH_KEYS if key in document):
        moved[key] = [_seen_from(folder, path) for path in document[key]]
    # No string holds a raw newline, so this joins the lines of each innermost list and table.
    # A text keeps its own lines.
    flat = r"(?<!\"formula\": \[)(?<=[\[{])\n(?:.*[^\[{\n]\n)+? *(?=[\]}])"
    text = json.dumps(moved, indent=2)
    return re.sub(flat, lambda found: re.sub(r"\n *", " ", found[0]).strip(), text) + "\n"
