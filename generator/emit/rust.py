"""The safe Rust over generated code. A module and a crate's library are the same text, but that a
crate has several targets' code and may use other crates."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import gmpy2

from emulate.model.layout import Layout
from emulate.model.manifest import Kernel, Manifest
from emulate.model.programs.meaning import ProgramOperation

from ..algebra.field import split_words
from ..algebra.generators import constants_of
from .rust_types import Types, raw_signature
from .templating import render


class File(NamedTuple):
    manifest: Manifest
    # From the folder of the Rust that includes it.
    path: str
    # What ends its symbols, if it is assembly.
    tag: str = ""


class Code(NamedTuple):
    """One target's field, and then each of its formulas."""

    prefix: str
    files: Sequence[File]

    @property
    def manifest(self) -> Manifest:
        return self.files[0].manifest

    @property
    def kernels(self) -> dict[str, tuple[Kernel, File]]:
        """By what follows the prefix, which is the same on every target."""
        return {
            kernel.symbol.removeprefix(f"{self.prefix}_"): (kernel, file)
            for file in self.files
            for kernel in file.manifest.kernels.values()
            if not kernel.helper
        }


def _element_words(layout: Layout, value: int) -> list[int]:
    data = layout.constant_bytes(value * layout.radix % layout.p)
    return split_words(int.from_bytes(data, "little"), layout.word_bits, layout.element_words)


def _products_can_wait(manifest: Manifest) -> bool:
    """Whether a whole product of two elements is fit for `redc`, and for the sums before it."""
    layout, kernels = manifest.layout, manifest.kernels
    if not (layout.saturated and "redc" in kernels and not kernels["redc"].helper):
        return False
    contract = kernels["redc"].contract
    return (layout.element_below - 1) ** 2 < contract.bound(contract.inputs[0])


def _fp2_nonsquare(layout: Layout) -> int:
    """The least k for which k + i is no square, as its norm shows."""
    return next(k for k in count() if gmpy2.legendre(k * k - layout.nonresidue, layout.p) < 0)


def _has(kernels: Mapping[str, Kernel], names: str) -> bool:
    return all(name in kernels for name in names.split())


def rust_api(prefix: str, codes: Sequence[Code], generator: int, is_crate: bool) -> str:
    layout = codes[0].manifest.layout
    kernels = {name: kernel for name, (kernel, _) in codes[0].kernels.items()}
    types = Types.of(layout)
    programs = {
        name: types.parameters(operation)
        for name, kernel in kernels.items()
        if type(operation := kernel.contract.operation) is ProgramOperation
    }
    return render(
        "rust_api/api.rs.j2",
        prefix=prefix,
        is_crate=is_crate,
        codes=codes,
        manifest=codes[0].manifest,
        p=layout.p,
        kernels=kernels,
        has=partial(_has, kernels),
        programs=programs,
        types=types,
        constants=constants_of(layout.p, generator),
        has_wide=all(_products_can_wait(code.manifest) for code in codes),
        fp2_nonsquare=_fp2_nonsquare(layout),
        element_words=_element_words,
        raw_signature=raw_signature,
    )
