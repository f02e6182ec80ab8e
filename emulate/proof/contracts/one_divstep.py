"""Prove that a few instructions take one divstep, on whole signed words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...model.manifest import Manifest
from ..kernel.polynomial import Word
from ..machine.atoms import Atoms
from ..machine.code import Code
from ..machine.memory import Memory
from ..machine.state import State
from ..machine.steps import step as execute
from ..machine.wrapped import unsigned
from ..outcome import Stuck
from .claims import Claim, discharge_congruences


class Step(NamedTuple):
    start: int
    end: int


class Roles(NamedTuple):
    """The registers of a step. That of g holds it times the scale."""

    zeta: str
    f: str
    g: str
    g_scale: int
    # For the Jacobi symbol: the XOR of the bits that each step sets in f, and of each new f.
    sums: tuple[str, ...]
    # Each of these holds -2 throughout, which a swap takes zeta from.
    constants: tuple[str, ...] = ()

    def fixed_words(self, bits: int) -> dict[str, int]:
        return dict.fromkeys(self.constants, (1 << bits) - 2)


class _NoConstants(Memory):
    def constant(self, address: int, size: int) -> int:
        raise Stuck("a divstep reads memory")


def after_one_step(
    manifest: Manifest, code: Code, step: Step, atoms: Atoms, registers: Mapping[str, Word]
) -> State:
    """It starts from these registers alone. So the same bytes do the same anywhere."""
    memory = _NoConstants(atoms, code.image, True)
    state, position = State(memory, manifest.machine, manifest.reserved), step.start
    state.registers |= registers
    try:
        while position < step.end and state.jump is None:
            execute(state, code, position)
            position = state.following
    except Stuck as stuck:
        raise Stuck(f"in a divstep, {stuck}", atoms.address) from None
    uses_more = memory.lowest_stack or state["sp"] != memory.stack.base or state.vectors.is_used
    if position != step.end or state.jump is not None or uses_more:
        raise Stuck("a divstep does more than compute with words", atoms.address)
    return state


def _stepped(roles: Roles, zeta: Any, f: Any, halves: tuple[Any, Any], case: int) -> dict[str, Any]:
    """`halves` are f and g halved, rounded down. The case is 0 for an even g, and 2 to swap."""
    half_f, half_g = halves
    g = (half_g, half_g + half_f + 1, half_g - half_f)[case]
    if case == 2:
        zeta, f = -zeta - 1, 2 * half_g + 1
    return {roles.zeta: zeta - 1, roles.f: f, roles.g: g * roles.g_scale}


def expected_words(roles: Roles, before: Mapping[str, int], bits: int) -> dict[str, int]:
    """For an f and a g that are not negative."""
    zeta, f, g = before[roles.zeta], before[roles.f], before[roles.g] // roles.g_scale
    found = _stepped(roles, zeta, f, (f // 2, g // 2), g % 2 * (1 + (zeta >> bits - 1)))
    for name, change in zip(roles.sums, (found[roles.f] & ~f, found[roles.f]), strict=False):
        found[name] = before[name] ^ change
    return {name: value % (1 << bits) for name, value in found.items()} | roles.fixed_words(bits)


def require_divstep(manifest: Manifest, code: Code, step: Step, roles: Roles) -> set[str]:
    """For any zeta, and any f and g from -2^(w-2) up to 2^(w-2), which then stay in that range.

    It returns the registers that the step may change.
    """
    bits, changed = manifest.layout.word_bits, set[str]()
    names, half = (roles.zeta, roles.f, roles.g, *roles.sums, *roles.constants), 1 << bits - 1
    if (
        len(set(names)) != len(names)
        or {"sp", "pc", "xzr"} & {*names}
        or roles.g_scale not in (1, 2)
    ):
        raise Stuck("cannot find which registers its divsteps use")
    for is_odd, is_negative in ((0, 0), (0, 1), (1, 0), (1, 1)):
        atoms = Atoms(bits)
        zeta = atoms.new("input", half * is_negative, half * (is_negative + 1) - 1)
        half_f, half_g = (atoms.new("input", -half // 4, half // 4 - 1) for _ in "fg")
        f, g = 2 * half_f + 1, (2 * half_g + is_odd) * roles.g_scale
        before = {name: atoms.new("input", 0, atoms.word_max) for name in roles.sums}
        words = {
            roles.zeta: zeta,
            roles.f: unsigned(atoms, f, bits),
            roles.g: unsigned(atoms, g, bits),
        }
        state = after_one_step(
            manifest, code, step, atoms, words | before | roles.fixed_words(bits)
        )
        wanted = _stepped(roles, zeta, f, (half_f, half_g), is_odd * (1 + is_negative))
        wanted |= roles.fixed_words(bits)
        if roles.sums:
            new, apply = state.data(roles.f), state.bitwise.apply
            changes = apply("and", new, atoms.word_max - words[roles.f]), new
            for name, change in zip(roles.sums, changes, strict=True):
                wanted[name] = apply("xor", before[name], change)
        claims = [
            Claim(
                f"a divstep leaves the right word in {name}",
                "multiple",
                state.data(name) - x,
                2 * half,
            )
            for name, x in wanted.items()
        ]
        try:
            discharge_congruences(atoms, claims)
        except Stuck as stuck:
            raise Stuck(str(stuck), code.image.even(step.start)) from None
        changed |= state.registers.keys() - {"sp", "xzr"}
    return changed
