"""Prove a kernel that takes a batch of divsteps, in runs on packed words.

A run starts from the low bits of f and g, each with a constant above it. Every step of it is proved
to be a divstep on those whole words. The run then has the matrix of the true f and g, because only
their low bits decide that. New atoms stand for its entries, and the rest is arithmetic.
"""

from functools import partial
from math import prod

from ...isa.folders import facts_of
from ...model.divsteps import JACOBI_BITS, ROWS
from ...model.manifest import Kernel, Manifest
from ..kernel.polynomial import Word
from ..machine.advice import Advisor
from ..machine.code import Code
from ..machine.wrapped import unsigned
from ..outcome import Refuted, Stuck
from ..tactics.steps import constant_above, runs_of_steps
from .claims import Claim, discharge_congruences
from .one_divstep import Roles, Step, require_divstep
from .straight import Attempt

Matrix = list[list[Word]]


class _Batch:
    def __init__(self, manifest: Manifest, code: Code, kernel: Kernel) -> None:
        self.manifest, self.code, self.contract = manifest, code, kernel.contract
        if len(aliasings := list(kernel.contract.aliasings())) > 1:
            raise Stuck("the buffers of divsteps must be apart")
        self.attempt = attempt = Attempt(manifest, code, kernel, aliasings[0])
        self.atoms, self.state, self.bits = (
            attempt.atoms,
            attempt.run.state,
            attempt.atoms.word_bits,
        )
        self.atoms.advisor, self.claims = Advisor(), list[Claim]()
        self.ahead = JACOBI_BITS if kernel.contract.operation.name == "jacobi_steps" else 0
        # What the contract's divsteps have reached so far.
        self.zeta, *self.pair = (attempt.values[0][name] for name in "zab")
        self.matrix: Matrix = [[1, 0], [0, 1]]
        self.turns: Word = 0
        self.done, self._checked = 0, dict[tuple[bytes, Roles], set[str]]()

    def claim(self, sentence: str, found: Word, wanted: Word) -> None:
        self.atoms.require_data(found)
        self.claims.append(Claim(sentence, "multiple", found - wanted, 1 << self.bits))

    def _sign(self, value: Word) -> Word:
        """The theorem on divsteps keeps every entry of a matrix well inside a signed word."""
        return self.atoms.split(unsigned(self.atoms, value, self.bits), self.bits - 1)[1]

    def _is_below(self, matrix: Matrix) -> Word:
        u, v = matrix[0]
        return self._sign(v - self._sign(u))

    def _changed_by(self, steps: list[Step], roles: Roles) -> set[str]:
        image, changed = self.code.image, set[str]()
        for step, following in zip(steps, (*steps[1:], None), strict=True):
            if step.end <= step.start or (following and following.start != step.end):
                raise Stuck("its divsteps do not follow one another")
            key = image.read(image.even(step.start), step.end - step.start), roles
            if key not in self._checked:
                self._checked[key] = require_divstep(self.manifest, self.code, step, roles)
            changed |= self._checked[key]
        return changed

    def _require_packed(self, roles: Roles, width: int) -> list[int]:
        """Return what lies above the low bits of f, and of g."""
        tops, limit = [], 1 << self.bits - 2
        for name, scale, value in zip(
            (roles.f, roles.g), (1, roles.g_scale), self.pair, strict=True
        ):
            tops.append(
                top := constant_above(self.atoms, self.state.data(name), scale, width) << width
            )
            if not -limit <= top <= limit - (1 << width):
                raise Stuck("a packed word is too large for its divsteps")
            low = self.atoms.split_signed(value, width)[0]
            self.claim(f"{name} holds the right low bits", self.state[name], (low + top) * scale)
        self.claim("zeta is passed on", self.state[roles.zeta], self.zeta)
        for name, word in roles.fixed_words(self.bits).items():
            self.claim(f"{name} holds its constant", self.state[name], word)
        return tops

    def _add_turns(self, roles: Roles, own: Matrix, tops: list[int], count: int) -> None:
        """The packed f is negative just while the row is in the upper half-plane. So the top bit of
        the first sum says whether the row has come back there an odd number of times."""
        if len(roles.sums) != 2 or not 0 < -tops[0] << count < -tops[1] - (1 << count + self.ahead):
            raise Stuck("cannot show that it counts the turns of its matrix")
        for name in roles.sums:
            self.claim(f"{name} starts from 0", self.state[name], 0)
            self.state[name] = self.atoms.new("input", 0, self.atoms.word_max)
        (x, y), split = (self.state[name] for name in roles.sums), self.atoms.split
        flips = split(x, 1)[1] + split(x, self.bits - 1)[1] + split(y, 1)[1] + split(y, 2)[1]
        self.turns = self.turns + 2 * flips + self._is_below(own)
        if self.done:
            # The product's row turns as often as this run's own, or once more.
            is_below = self._is_below(self.matrix)
            self.turns = 2 * self.atoms.split_signed(self.turns + 1 - is_below, 1)[1] + is_below

    def take_run(self, steps: list[Step], roles: Roles) -> None:
        run, atoms, count = self.attempt.run, self.atoms, len(steps)
        if not run.run(self.attempt.limit, until=steps[0].start):
            raise Stuck("it returns before its divsteps")
        changed, width = self._changed_by(steps, roles), count + self.ahead
        tops = self._require_packed(roles, width)
        # A step takes half a sum or a difference, so only the row of f can reach 2^count.
        entry = partial(atoms.new, "input", 1 - (1 << count))
        own: Matrix = [[entry(most), entry(most)] for most in (1 << count, (1 << count) - 1)]
        self.pair = [atoms.split_signed(_dot(row, self.pair), count)[1] for row in own]
        self.matrix = [[_dot(row, list(x)) for x in zip(*self.matrix, strict=True)] for row in own]
        if self.ahead:
            self._add_turns(roles, own, tops, count)
        unknown = partial(atoms.unknown, "what a divstep left behind")
        for name in changed - {*(roles.sums if self.ahead else ())}:
            self.state[name] = unknown()
        self.state.flags = dict.fromkeys(facts_of(self.code.image.isa).flags, unknown)
        for name, scale, row in zip((roles.f, roles.g), (1, roles.g_scale), own, strict=True):
            low = atoms.new("input", 1 - (1 << width), (1 << width) - 1)
            packed = low + _dot(row, [top >> count for top in tops])
            self.state[name] = unsigned(atoms, packed * scale, self.bits)
        self.state[roles.zeta] = self.zeta = atoms.new("input", 0, atoms.word_max)
        self.done += count
        run.skip_to(steps[-1].end)

    def finish(self) -> None:
        attempt, (result,) = self.attempt, self.contract.outputs
        attempt.run.run(attempt.limit)
        if self.done != (steps := dict(self.contract.operation.shape)["steps"]):
            raise Stuck(f"it seems to take {self.done} divsteps, and not {steps}")
        wanted = {"zeta": self.zeta, "turns": self.atoms.split_signed(self.turns, 2)[0]}
        for names, row in zip(ROWS, self.matrix, strict=True):
            signs = [self._sign(x) for x in row]
            sizes = [x * (1 - 2 * sign) for x, sign in zip(row, signs, strict=True)]
            wanted |= zip(names, (*sizes, *signs), strict=True)
        for entry, offset in zip(result.entries, result.offsets, strict=True):
            if (digits := attempt.digits(result, offset, 0)) is None:
                raise Refuted(f"it does not write all of r.{entry}")
            self.claim(f"r.{entry} has the right value", digits[0], wanted[entry])
        discharge_congruences(self.atoms, self.claims)


def _dot(row: list[Word], column: list[Word] | list[int]) -> Word:
    return sum(map(prod, zip(row, column, strict=True)))


def prove_divsteps(manifest: Manifest, code: Code, kernel: Kernel) -> None:
    batch = _Batch(manifest, code, kernel)
    try:
        for steps, roles in runs_of_steps(manifest, code, code.image.symbols[kernel.symbol]):
            batch.take_run(steps, roles)
        batch.finish()
    except Stuck as stuck:
        raise type(stuck)(str(stuck), stuck.address or batch.atoms.address) from None
