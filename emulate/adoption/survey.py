"""Go through a file's functions, and settle on the one layout and the contracts that fit most."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from ..errors import Fault, quoted
from ..model.image import Image
from ..model.layout import Layout
from ..model.manifest import Kernel, Manifest, parse_kernel
from ..model.operations import OPERATIONS
from ..proof import attempt_proof
from ..run.testing import verify_kernel
from ..run.undefined import symbols_needed
from ..system.parallel import parallel_map
from ..system.progress import Progress
from .conventions import NOTHING_FITS, Conventions
from .identify import identify, identify_in
from .probe import PARAMETERS, Probe, Shape
from .ranges import bound_of, final_guesses, narrower, on_reduced_inputs
from .trials import Guess, Trials, hard_calls

Job = TypeVar("Job")
Result = TypeVar("Result")
# What these return are the file's elements.
_ON_ELEMENTS = ("add", "sub", "mul", "sqr", "mul_mod", "sqr_mod", "redc", "reduce_wide")
_CALLS_FOR_SLACK, _CALLS_FOR_A_FAULT, _SECONDS_FOR_A_PROOF = 100, 480, 60


@dataclass
class Findings:
    layout: Layout
    guesses: list[Guess] = field(default_factory=list)
    # Each of these maps a symbol to a reason.
    unidentified: dict[str, str] = field(default_factory=dict)
    failing: dict[str, str] = field(default_factory=dict)
    data_read: set[int] = field(default_factory=set)


def _describe(shape: Shape) -> str:
    uses = [
        f"{verb} {size} bytes of argument {index + 1}"
        for index, use in enumerate(shape.uses)
        for verb, size in (("reads", use.read), ("writes", use.written))
        if size
    ]
    return f"no operation fits; it {', '.join(uses) or 'touches no buffer'}"


class Survey:
    def __init__(self, manifest: Manifest, image: Image, progress: Progress | None) -> None:
        self._manifest, self._image, self._progress = manifest, image, progress

    # Each worker process makes its own emulators, so these wait for their first use.
    @cached_property
    def _probe(self) -> Probe:
        return Probe(self._manifest, self._image)

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(self._manifest, self._image)

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self._manifest, self._image)

    @cached_property
    def _settled_image(self) -> Image:
        """The manifest will say that the data which the functions read is constant."""
        return self._image.with_constant_data()

    def _each(self, stage: str, work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        results: list[Result] = []
        for result in parallel_map(work, jobs):
            results.append(result)
            if self._progress:
                self._progress(stage, len(results), len(jobs))
        return results

    def _lack(self, kernel: Kernel) -> str | None:
        needed = symbols_needed(self._manifest, self._image, kernel)
        return f"it uses the undefined symbol {quoted(needed[0])}" if needed else None

    def _examine(self, symbol: str) -> tuple[Shape, Guess] | str:
        """Return the reason if the function is not identified.

        A local function's callers may rely on more than the standard convention promises. So it
        gets `registers` even if they are the standard ones, and their proofs follow its code.
        """
        is_local = bool(self._image.exports) and symbol not in self._image.exports
        found = NOTHING_FITS if is_local else self._as_standard(symbol)
        for shape in self._conventions.shapes(symbol, is_local) if isinstance(found, str) else ():
            if guess := identify(self._manifest.layout, symbol, shape, self._trials):
                return self._lack(guess.kernel()) or (shape, guess)
        return found

    def _as_standard(self, symbol: str) -> tuple[Shape, Guess] | str:
        usual = self._manifest.layout
        # Any contract with enough large buffers lets the function run up to a missing symbol.
        buffers = {f"t{index}": 4 * usual.element_bytes for index in range(PARAMETERS - 3)}
        roomy = {"symbol": symbol, "contract": {"temporaries": buffers}}
        if lack := self._lack(parse_kernel("add_wide", roomy, usual, helper=False)):
            return lack
        try:
            shape = self._probe.shape_of(symbol)
        except Fault as fault:
            return str(fault)
        if not (guess := identify(usual, symbol, shape, self._trials)):
            return _describe(shape)
        return self._lack(guess.kernel()) or (shape, guess)

    def _in_one_layout(self, found: Sequence[tuple[Shape, Guess]]) -> list[Guess]:
        """Prefer the plain form where no function needs R, since `mul` then says it all."""
        layouts = [guess.layout for _, guess in found]
        plain = [replace(g.layout, montgomery_bits=0) for _, g in found if "_mod" in g.operation]

        def all_in(layout: Layout) -> list[Guess]:
            guesses = (
                own
                if own.layout == layout
                else identify_in(layout, own.symbol, shape, self._trials)
                for shape, own in found
            )
            return [guess for guess in guesses if guess]

        def merit(guesses: list[Guess]) -> tuple[int, int]:
            return len(guesses), sum(guess.operation in OPERATIONS for guess in guesses)

        return max(map(all_in, dict.fromkeys(layouts + plain)), key=merit)

    def _with_least_slack(self, guesses: list[Guess]) -> list[Guess]:
        layout = guesses[0].layout
        if layout.saturated:
            return guesses
        powers = (layout.limb_bits // 2, *range(layout.limb_bits, layout.word_bits - 2))
        options = (
            [replace(guess, layout=replace(layout, limb_slack=slack)) for guess in guesses]
            for slack in (0, *(1 << bits for bits in powers))
        )
        passing = [self._trials.passes(guess, _CALLS_FOR_SLACK) for guess in guesses]
        for option in options:
            if [self._trials.passes(guess, _CALLS_FOR_SLACK) for guess in option] == passing:
                return option
        return guesses

    def _finish(self, guess: Guess, element_below: str | None) -> tuple[Guess, str | None]:
        """Return the final contract, and how the function fails it if it does."""
        manifest, failure = replace(self._manifest, layout=guess.layout), None
        # Where no range held, the same calls must show the fault again.
        more = 0 if element_below else _CALLS_FOR_A_FAULT
        for tried in (
            final_guesses(guess, element_below, self._trials) if element_below else [guess]
        ):
            kernel = tried.kernel()
            failure = verify_kernel(manifest, self._image, kernel).failure
            if not (failure := failure or self._trials.failure(kernel, hard_calls(kernel, more))):
                break
        return tried, failure

    def _provable(self, guess: Guess, element_below: str, others: Sequence[Guess]) -> Guess:
        """Tests miss rare operands, so take the widest inputs that can be proved, if any can."""
        options = list(narrower(guess, element_below))
        kernels = {each.symbol: each.kernel() for each in others}
        manifest = replace(self._manifest, layout=guess.layout, kernels=kernels)

        def is_proved(tried: Guess) -> bool:
            proof = attempt_proof(
                manifest, self._settled_image, tried.kernel(), _SECONDS_FOR_A_PROOF
            )
            return proof.verdict == "proved"

        if not options or is_proved(guess) or not is_proved(options[-1]):
            return guess
        return next(filter(is_proved, options[:-1]), options[-1])

    def of(self, symbols: Sequence[str]) -> Findings:
        examined = dict(zip(symbols, self._each("trying", self._examine, symbols), strict=True))
        findings = Findings(self._manifest.layout)
        findings.unidentified = {x: why for x, why in examined.items() if isinstance(why, str)}
        if not (found := [each for each in examined.values() if not isinstance(each, str)]):
            return findings
        guesses = self._with_least_slack(self._in_one_layout(found))
        for shape, guess in found:
            if any(guess.symbol == each.symbol for each in guesses):
                findings.data_read |= shape.data_read
            else:
                own = guess.layout
                findings.unidentified[guess.symbol] = (
                    f"it is {guess.operation}, but on {own.limbs} limbs of {own.limb_bits} bits "
                    f"with R = 2^{own.montgomery_bits}, so it needs a manifest of its own"
                )
        ranged = self._each(
            "bounding", lambda guess: on_reduced_inputs(guess, self._trials), guesses
        )
        elements = [each for each in ranged if each and each.operation in _ON_ELEMENTS]
        # A local function may give a number that only its callers finish.
        elements = [x for x in elements if x.symbol in self._image.exports] or elements
        widest = max(elements, key=lambda guess: bound_of(guess, "r"), default=None)
        bound = bound_of(widest, "r") if widest else guesses[0].layout.p
        text = widest.terms["below"]["r"] if widest else "p"
        text = hex(bound) if text == "any" else text
        # A function that no range suits stays in the manifest, so that its fault is not hidden.
        jobs = [(x, text) if x else (y, None) for x, y in zip(ranged, guesses, strict=True)]
        finished = self._each("testing", lambda job: self._finish(*job), jobs)
        findings.layout = replace(guesses[0].layout, element_below=bound)
        findings.failing = {guess.symbol: failure for guess, failure in finished if failure}
        tested = [guess for guess, _ in finished]
        findings.guesses = self._each(
            "proving",
            lambda x: x if x.symbol in findings.failing else self._provable(x, text, tested),
            tested,
        )
        return findings
