"""Go through a file's functions, and settle on the layouts and the contracts that fit them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from ..errors import Fault, quoted
from ..model.image import Image
from ..model.manifest import Kernel, Manifest, parse_kernel
from ..proof import attempt_proof
from ..run.testing import verify_kernel
from ..run.undefined import symbols_needed
from ..system.parallel import parallel_map
from ..system.progress import Progress
from .conventions import NOTHING_FITS, Conventions
from .identify import Identifier
from .layouts import groups_of
from .meanings import Meaning
from .probe import PARAMETERS, Data, Probe, Subject
from .ranges import final_guesses, narrower, on_reduced_inputs, result_bound, weaker
from .trials import Guess, Trials, hard_calls

Job = TypeVar("Job")
Result = TypeVar("Result")
# What these return are the file's elements.
_ON_ELEMENTS = ("add", "sub", "mul", "sqr", "mul_mod", "sqr_mod", "redc", "reduce_wide")
_CALLS_FOR_A_FAULT = 480
_SECONDS_FOR_A_PROOF = 60


@dataclass
class Findings:
    # Those in the layout that most functions have come first.
    guesses: list[Guess] = field(default_factory=list)
    # Each of these maps a symbol to a reason.
    unidentified: dict[str, str] = field(default_factory=dict)
    failing: dict[str, str] = field(default_factory=dict)


def _on_its_path(data: Data, reason: str) -> str:
    values = ", ".join(f"{symbol} = {value:#x}" for symbol, value in data)
    return f"with {values}, {reason}" if values else reason


class Survey:
    def __init__(
        self, manifest: Manifest, image: Image, users: Sequence[Meaning], progress: Progress | None
    ) -> None:
        self._manifest, self._image, self._progress = manifest, image, progress
        self._users = users
        self._probes: dict[Data, Probe] = {}
        self._conventions: dict[Data, Conventions] = {}

    # Each worker process makes its own emulators, so these wait for their first use.
    def _probe(self, data: Data) -> Probe:
        if data not in self._probes:
            self._probes[data] = Probe(self._manifest, self._image.with_data(dict(data)))
        return self._probes[data]

    def _private_subjects(self, symbol: str, data: Data, is_local: bool) -> Iterator[Subject]:
        if data not in self._conventions:
            image = self._image.with_data(dict(data))
            self._conventions[data] = Conventions(self._manifest, image)
        shapes = self._conventions[data].shapes(symbol, is_local)
        return (Subject(symbol, data, shape) for shape in shapes)

    @cached_property
    def _trials(self) -> Trials:
        return Trials(self._manifest, self._image)

    @cached_property
    def _identifier(self) -> Identifier:
        return Identifier(self._manifest.layout, self._users, self._trials)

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
        needed = symbols_needed(*self._manifest.for_kernel(kernel, self._image), kernel)
        advice = "give its file with --source, or its value with --data"
        return f"it uses the undefined symbol {quoted(needed[0])}; {advice}" if needed else None

    def _describe(self, subject: Subject) -> str:
        if modulus := self._identifier.other_modulus(subject):
            return f"it multiplies modulo {modulus:#x}, so it needs that --prime"
        uses = [
            f"{verb} {size} bytes of argument {index + 1}"
            for index, use in enumerate(subject.shape.uses)
            for verb, size in (("reads", use.read), ("writes", use.written))
            if size
        ]
        uses += [f"depends on the word in argument {at + 1}" for at in subject.shape.steering]
        return f"nothing fits; it {', '.join(uses) or 'touches no buffer'}"

    def _examine(self, job: tuple[str, Data]) -> Guess | Subject | str:
        """Return the reason if the function does not run, and the subject if nothing fits it.

        A local function's callers may rely on more than the standard convention promises. So it
        gets `registers` even if they are the standard ones, and their proofs follow its code.
        """
        symbol, data = job
        is_local = bool(self._image.exports) and symbol not in self._image.exports
        found = NOTHING_FITS if is_local else self._as_standard(symbol, data)
        # What is left in the registers of a test is only a step on its way.
        if isinstance(found, Guess) or (isinstance(found, Subject) and found.shape.only_answers):
            return found
        subjects = self._private_subjects(symbol, data, is_local)
        for subject in subjects:
            if guess := self._identifier.identify(subject):
                return self._lack(guess.kernel()) or self._with_a_condition(guess, subjects)
        return found

    def _with_a_condition(self, guess: Guess, others: Iterator[Subject]) -> Guess:
        """A register that was taken for a constant may choose between two cases."""
        private = guess.subject.shape.private
        if not (private and private.constants and private.needs_all):
            return guess
        steered = (subject for subject in others if subject.shape.steering)
        each = (self._identifier.as_linear(guess.layout, subject) for subject in steered)
        return next(filter(None, each), guess)

    def _as_standard(self, symbol: str, data: Data) -> Guess | Subject | str:
        usual = self._manifest.layout
        # Any contract with enough large buffers lets the function run up to a missing symbol.
        buffers = {f"t{index}": 4 * usual.element_bytes for index in range(PARAMETERS - 3)}
        entry = {"symbol": symbol, "contract": {"temporaries": buffers}}
        roomy = parse_kernel("add_wide", entry, usual, helper=False)
        if lack := self._lack(replace(roomy, data=dict(data))):
            return lack
        try:
            subject = Subject(symbol, data, self._probe(data).shape_of(symbol))
        except Fault as fault:
            return str(fault)
        guess = self._identifier.identify(subject)
        return (self._lack(guess.kernel()) or guess) if guess else subject

    def _finish(self, guess: Guess, element_below: str | None) -> tuple[Guess, str | None]:
        """Return the final contract, and how the function fails it if it does."""
        failure = None
        # Where no range held, the same calls must show the fault again.
        more = 0 if element_below else _CALLS_FOR_A_FAULT
        options = final_guesses(guess, element_below, self._trials) if element_below else [guess]
        for tried in (each for each in options if each.is_valid):
            kernel = tried.kernel()
            failure = verify_kernel(self._manifest, self._image, kernel).failure
            if not (failure := failure or self._trials.failure(kernel, hard_calls(kernel, more))):
                break
        return tried, failure

    def _with_a_fixed_count(self, guess: Guess, element_below: str) -> list[Guess]:
        """A shift that is not proved for every count may still be for the one that was probed."""
        is_counted = guess.operation.counts and not guess.meaning.is_users
        fixed = self._identifier.as_linear(guess.layout, guess.subject) if is_counted else None
        ranged = on_reduced_inputs(fixed, self._trials) if fixed else None
        if not ranged:
            return []
        tried, failure = self._finish(ranged, element_below)
        return [] if failure else [tried]

    def _provable(self, guess: Guess, element_below: str, others: Sequence[Guess]) -> Guess:
        """Tests miss rare operands, so take the widest inputs that can be proved. If none can,
        the narrowest are the likeliest to be right."""
        options = list(narrower(guess, element_below))
        kernels = {str(at): each.kernel() for at, each in enumerate(others)}
        manifest = replace(self._manifest, kernels=kernels)

        def is_proved(tried: Guess) -> bool:
            proof = attempt_proof(
                manifest, self._settled_image, tried.kernel(), _SECONDS_FOR_A_PROOF
            )
            return proof.verdict == "proved"

        narrowest = options[-1] if options else guess
        has_choice = bool(options) or any(weaker(guess, self._trials))
        if not has_choice or is_proved(guess):
            return guess
        if options and is_proved(narrowest):
            return next(filter(is_proved, options[:-1]), narrowest)
        if found := next(filter(is_proved, weaker(narrowest, self._trials)), None):
            return found
        return next(filter(is_proved, self._with_a_fixed_count(guess, element_below)), narrowest)

    def _settle(self, guesses: Sequence[Guess], findings: Findings) -> None:
        """They all have one layout."""
        ranged = self._each("bounding", lambda x: on_reduced_inputs(x, self._trials), guesses)
        elements = [each for each in ranged if each and each.name in _ON_ELEMENTS]
        # A local function may give a number that only its callers finish.
        elements = [x for x in elements if x.subject.symbol in self._image.exports] or elements
        widest = max(elements, key=result_bound, default=None)
        bound = result_bound(widest) if widest else guesses[0].layout.p
        text = widest.terms["below"]["r"] if widest else "p"
        text = f"2^{bound.bit_length() - 1}" if text == "any" else text
        # A function that no range suits stays in the manifest, so that its fault is not hidden.
        jobs = [(x, text) if x else (y, None) for x, y in zip(ranged, guesses, strict=True)]
        finished = self._each("testing", lambda job: self._finish(*job), jobs)
        tested = [guess for guess, _ in finished]
        for guess, failure in finished:
            if failure:
                findings.failing[guess.subject.symbol] = _on_its_path(guess.subject.data, failure)
        proved = self._each(
            "proving", lambda x: x[0] if x[1] else self._provable(x[0], text, tested), finished
        )
        layout = replace(guesses[0].layout, element_below=bound)
        findings.guesses += (replace(guess, layout=layout) for guess in proved)

    def of(self, paths: Sequence[tuple[str, Data]]) -> Findings:
        """Each path is a function, with the data that sends it there."""
        examined = self._each("trying", self._examine, paths)
        found = [each for each in examined if isinstance(each, Guess)]
        others = [each for each in examined if isinstance(each, Subject)]
        findings = Findings()
        for group in groups_of(found, others, self._identifier, self._trials):
            self._settle(group, findings)
        taken = {(each.subject.symbol, each.subject.data) for each in findings.guesses}
        for (symbol, data), outcome in zip(paths, examined, strict=True):
            if (symbol, data) not in taken and not isinstance(outcome, Guess):
                reason = outcome if isinstance(outcome, str) else self._describe(outcome)
                findings.unidentified[symbol] = _on_its_path(data, reason)
        return findings
