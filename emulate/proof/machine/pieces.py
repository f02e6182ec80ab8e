"""Words that are written or read a piece at a time, such as the halves of a vector lane."""

from dataclasses import dataclass

from ..kernel.polynomial import atoms_in, variable
from .atoms import Atoms
from .wrapped import Cell, Wrapped, plain, source


@dataclass(frozen=True, slots=True)
class Joined(Wrapped):
    """`value` is exactly low + 2^bits * high. One piece can be read without the other."""

    low: Cell = 0
    high: Cell = 0
    bits: int = 0


def join(low: Cell, high: Cell, bits: int) -> Cell:
    """Each piece is a plain word or a `Joined`, and `low` is below 2^bits."""
    if high == 0:
        return low
    value = source(low) + source(high) * (1 << bits)
    return value if isinstance(value, int) else Joined(value, low=low, high=high, bits=bits)


def holding(cell: Cell, bits: int) -> Cell:
    """A piece of the cell that has all of its low bits, for a reader that ignores the others."""
    return cell.low if isinstance(cell, Joined) and bits <= cell.bits else cell


def cut(atoms: Atoms, cell: Cell, bits: int) -> tuple[Cell, Cell]:
    """Return the low bits and the rest. A piece of an address or an undefined word is another."""
    if isinstance(cell, Joined):
        if bits == cell.bits:
            return cell.low, cell.high
        if bits < cell.bits:
            low, middle = cut(atoms, cell.low, bits)
            return low, join(middle, cell.high, cell.bits - bits)
        middle, high = cut(atoms, cell.high, bits - cell.bits)
        return join(cell.low, middle, cell.bits), high
    word = plain(atoms, cell)
    undefined = [atoms[x].name for x in atoms_in(word) if atoms[x].kind == "undefined"]
    if undefined and atoms.is_secret(word):
        return atoms.unknown(undefined[0]), atoms.unknown(undefined[0])
    if isinstance(word, int) or atoms.is_secret(word):
        return atoms.split(word, bits)
    whole = atoms[first := next(atoms_in(word))]
    if word == variable(first) and not whole.most >> bits:
        return word, 0
    low = atoms.new(whole.kind, 0, (1 << bits) - 1, name=whole.name)
    return low, atoms.new(whole.kind, 0, atoms.word_max >> bits, name=whole.name)
