"""Find the runs of divsteps in a kernel, and guess what each register holds."""

import random
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from ...isa.operands import Instruction
from ...model.manifest import Manifest
from ..contracts.one_divstep import Roles, Step, after_one_step, expected_words
from ..kernel.polynomial import Word, evaluate
from ..machine.atoms import Atoms
from ..machine.code import Code
from ..outcome import Stuck
from .samples import values_of

_LENGTHS, _LONGEST_KERNEL, _MOST_CARRIED = range(6, 32), 4000, 5


def _straight_from(code: Code, position: int) -> list[Instruction]:
    found: list[Instruction] = []
    while len(found) < _LONGEST_KERNEL:
        found.append(instruction := code.at(position))
        if instruction.name in code.image.facts.exits or "pc" in instruction.usage.writes:
            break
        position += instruction.size
    return found


def _carried(manifest: Manifest, body: Sequence[Instruction]) -> tuple[list[str], tuple[str, ...]]:
    """The registers that a step reads before it writes them, and those that it only reads."""
    general, written, found = manifest.convention, set[str](), list[str]()
    for usage in (each.usage for each in body):
        found += (name for name in (*usage.reads, *usage.address) if name not in written)
        written.update(usage.writes)
    read = [x for x in dict.fromkeys(found) if x in (*general.scratch, *general.kept, "lr")]
    return [x for x in read if x in written], tuple(x for x in read if x not in written)


def _fits(manifest: Manifest, code: Code, step: Step, roles: Roles) -> bool:
    bits, source = manifest.layout.word_bits, random.Random(0)
    for is_negative, is_odd in product((1, 0), repeat=2):
        zeta, f, g, *sums = (source.getrandbits(bits - 4) for _ in range(_MOST_CARRIED))
        values = {roles.zeta: zeta + (is_negative << bits - 1), roles.f: 2 * f + 1}
        values |= {roles.g: (2 * g + is_odd) * roles.g_scale}
        values |= zip(roles.sums, sums, strict=False)
        values |= roles.fixed_words(bits)
        state = after_one_step(manifest, code, step, Atoms(bits), values)
        if {name: state[name] for name in values} != expected_words(roles, values, bits):
            return False
    return True


def _roles(
    manifest: Manifest, code: Code, step: Step, names: Sequence[str], constants: tuple[str, ...]
) -> Roles | None:
    options = (
        Roles(zeta, f, g, scale, tuple(sums), constants)
        for (zeta, f, g, *sums), scale in product(permutations(names), (1, 2))
    )
    return next((roles for roles in options if _fits(manifest, code, step, roles)), None)


def runs_of_steps(manifest: Manifest, code: Code, entry: int) -> Iterator[tuple[list[Step], Roles]]:
    """A run is the same few instructions again and again."""
    listing, thumb, at = _straight_from(code, entry), entry - code.image.even(entry), 0
    texts = [each.text for each in listing]
    while at < len(listing):
        repeats = (n for n in _LENGTHS if texts[at : at + n] == texts[at + n : at + 2 * n])
        length = next(repeats, 0)
        names, constants = _carried(manifest, listing[at : at + length])
        if len(names) not in (3, _MOST_CARRIED) or len(constants) > 1:
            at += 1
            continue
        body, steps = texts[at : at + length], []
        while texts[at : at + length] == body:
            start, end = (listing[index].address + thumb for index in (at, at + length))
            steps.append(Step(start, end))
            at += length
        if (roles := _roles(manifest, code, steps[0], names, constants)) is None:
            raise Stuck("its repeated instructions are not divsteps", listing[at - length].address)
        yield steps, roles


def constant_above(atoms: Atoms, word: Word, scale: int, bits: int) -> int:
    """With all inputs zero, what a packed word holds above its lowest field, as a signed number."""
    half = 1 << atoms.word_bits - 1
    return ((evaluate(word, values_of(atoms, {})) + half) % (2 * half) - half) // scale >> bits
