"""Portable C99 and Rust, in 32-bit or 64-bit words. Their compilers allocate the registers."""

from math import ceil
from typing import ClassVar

from emulate.errors import BadInput
from emulate.model.manifest import Remains

from ...arithmetic.words.multipliers import AccumulatingMultiplier, Multiplier, WordUnit
from ...ir.program import Op, Program
from ...passes.frame import Frame
from ...passes.single_bytes import in_single_bytes
from ...profiles import Profile
from ...spec.options import Options
from ..listing import Listing
from ..representation import Representation
from ..target import Target
from .c import C
from .kernels import kernel_statements
from .language import Language, Statements
from .routines import routine_statements
from .rows import EarlyMultiplier
from .rust import Rust

# Estimates of the stack that a compiler gives a function, which are above what GCC and Clang were
# seen to take. By the bytes in a word: a kernel's words for each of its variables, and the rest.
_KERNEL_WORDS = {4: (3, 16), 8: (1.5, 8)}
_ROUTINE_WORDS = 24
# Functions with nearly the same stack share a wiper.
_ROUNDING = 32


class Portable(Target):
    language: ClassVar[type[Language]]
    syntax: ClassVar = Statements()
    multiplier: ClassVar[type[Multiplier]] = AccumulatingMultiplier
    # That is for the compiler to decide.
    inlined_word_products = 0
    reserving_advice = "the compiler chooses the registers"
    kept = ()
    # No model says what another compiler will make of a choice.
    searches = False

    @property
    def word_unit(self) -> WordUnit:
        """The prover cannot find divsteps once a compiler has rearranged them."""
        return WordUnit(is_quick=False, divstep=None)

    def representation(self, p: int, options: Options, profile: Profile | None) -> Representation:
        if options.lang != "c":
            raise BadInput(
                f"--lang rust does not apply to {options.target}; `package` makes a crate"
            )
        return super().representation(p, options, profile)

    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        return in_single_bytes(program, ops)

    def as_source(self, program: Program) -> Listing:
        if program.makes_calls:
            statements = routine_statements(self.language(program))
            own = program.local_bytes + _ROUTINE_WORDS * program.word_bytes
        else:
            statements, variables = kernel_statements(self.language(program))
            per_variable, more = _KERNEL_WORDS[program.word_bytes]
            own = (ceil(per_variable * variables) + more) * program.word_bytes
        leaves = Remains((), own + -own % _ROUNDING + program.callees_leave.stack_bytes)
        return Listing(statements, program, (), Frame((), 0, 0), leaves)


class PortableC(Portable):
    language = C


class PortableRust(Portable):
    language = Rust

    def representation(self, p: int, options: Options, profile: Profile | None) -> Representation:
        for flag, is_given in (("--profile", profile), ("--selftest", options.selftest)):
            if is_given:
                raise BadInput(f"{flag} does not apply to {options.target}: it is for callers in C")
        return super().representation(p, options, profile)


class PortableRust64(PortableRust):
    # No 64-bit multiply adds for free, and on x86-64 rows are up to a tenth quicker.
    multiplier = EarlyMultiplier
