"""Run the checks over a whole manifest."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import BadInput, DoubtfulInput, Fault, MissingTool, internal_error
from ..model.image import Image
from ..model.limits import is_too_long_to_run
from ..model.manifest import Kernel, Manifest, load_manifest
from ..proof import Proof, with_callees
from ..proof.deadline import DEFAULT_TIME_LIMIT
from ..run.assemble import build_image, require_true_names
from ..run.builds import Coverage, survey
from ..run.counts import Counts
from ..run.objects import is_object
from ..run.rustc import lack_of_core, stand_in_for
from ..run.testing import Verification, count_kernel, verify_kernel, wrong_constants
from ..system.cache import Cache
from ..system.parallel import parallel_map
from ..system.progress import Progress
from .refutation import prove_kernel
from .source_lines import with_source_lines
from .variants import OtherBuilds
from .verdicts import Results, Verdicts


@dataclass(frozen=True)
class KernelReport:
    kernel: Kernel
    counts: Counts | None
    verification: Verification | None
    proof: Proof | None
    # This says where a landing pad is missing. It has no bearing on the verdict.
    missing_pad: str = ""

    @property
    def warnings(self) -> list[str]:
        effect = "Where the system enforces the note, a call through a pointer will fault."
        return [f"{self.kernel.symbol}: {self.missing_pad}. {effect}"] if self.missing_pad else []

    @property
    def failures(self) -> list[str]:
        found, verdict = [], self.proof.verdict if self.proof else "proved"
        if self.proof and verdict != "proved":
            found.append(f"{self.kernel.symbol} {verdict}: {self.proof.detail}")
        if self.verification and self.verification.failure and verdict != "refuted":
            found.append(f"{self.kernel.symbol} failed: {self.verification.failure}")
        return found


@dataclass(frozen=True)
class Report:
    manifest: Manifest
    kernels: Mapping[str, KernelReport]
    wrong_constants: list[str]
    # All the code in the file, with each shared subroutine counted once; 0 if it was not built.
    code_bytes: int
    coverage: Coverage = field(default_factory=Coverage)
    # The functions that the source exports and the manifest does not list. Nothing checks them.
    left_out: Sequence[str] = ()
    # Whether the verdicts hold only if calls between exported functions are bound directly.
    needs_direct_calls: bool = False

    @property
    def failures(self) -> list[str]:
        """Those that only follow from a callee's come last."""
        rows = sorted(self.kernels.values(), key=lambda x: bool(x.proof and x.proof.relies_on))
        failures = [failure for row in rows for failure in row.failures]
        return [*self.wrong_constants, *failures]

    @property
    def warnings(self) -> list[str]:
        return [warning for row in self.kernels.values() for warning in row.warnings]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def has_proofs(self) -> bool:
        return all(row.proof for row in self.kernels.values())


def _left_out(manifest: Manifest, image: Image) -> list[str]:
    """A second name for a listed function is not left out."""
    listed = {image.symbols[kernel.symbol] for kernel in manifest.kernels.values()}
    others = (name for name in sorted(image.exports) if image.symbols[name] not in listed)
    sections = ((name, image.section_at(image.even(image.symbols[name]))) for name in others)
    return [name for name, section in sections if section and section.executable]


def _needs_direct_calls(manifest: Manifest, image: Image) -> bool:
    """Generated source relies on nothing but the convention."""
    is_foreign = not manifest.command or is_object(manifest.source)
    has_no_linker = manifest.machine.microcontroller or manifest.machine.is_go
    return is_foreign and not has_no_linker and image.calls_its_exports


def _built(manifest: Manifest, must_prove: bool) -> tuple[Manifest, Image]:
    """With the manifest of the machine that it was built for."""
    if not must_prove and (stand_in := stand_in_for(manifest.machine)):
        manifest = replace(manifest, machine=stand_in, cpu=stand_in.cpus[0])
    return manifest, with_source_lines(manifest, build_image(manifest))


def check(
    manifest: Manifest | Path | str,
    *,
    test: bool = True,
    prove: bool = True,
    progress: Progress | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    cache: Cache | None = None,
    may_skip_proofs: bool = False,
) -> Report:
    """Assemble the source as it is now and count each kernel; test it and prove it if asked.

    The proof of each kernel may take `time_limit` seconds of CPU time in each build. With a
    `cache`, a kernel is not checked again if it has passed with the same code and contracts.
    With `may_skip_proofs`, Rust that can be built here only for another machine is just tested.
    """
    if not time_limit > 0:
        raise BadInput(f"the time limit must be above 0 seconds, not {time_limit:g}")
    given = manifest if isinstance(manifest, Manifest) else load_manifest(manifest)
    try:
        loaded, image = _built(given, must_prove=prove and not may_skip_proofs)
    except MissingTool:
        if test or prove:
            raise
        bare = {name: KernelReport(each, None, None, None) for name, each in given.kernels.items()}
        return Report(given, bare, [], 0)
    if loaded is not given and (test or prove):
        outcome = f"{given.machine.name} is tested as {loaded.machine.isa} code, and not proved"
        warnings.warn(f"{outcome}: {lack_of_core(given.machine)}", DoubtfulInput, stacklevel=2)
        prove = False
    variants, coverage = survey(loaded) if test or prove else ([], Coverage())
    for variant in variants:
        require_true_names(variant.image, f"{loaded.source}, as built for {variant.build}")
    variants = [
        replace(x, image=with_source_lines(x.manifest, x.image, x.recipe)) for x in variants
    ]
    others = OtherBuilds(loaded, image, variants, time_limit)

    def tested(kernel: Kernel) -> tuple[Counts | None, Verification | None]:
        """Without the tests, one run still gives the counts."""
        if is_too_long_to_run(kernel):
            unchecked = Verification(
                0, failure="it is too long to run, so only `prove` can check it"
            )
            return None, unchecked if test and not prove else None
        try:
            if not test:
                return count_kernel(loaded, image, kernel), None
            verification = verify_kernel(loaded, image, kernel)
            failure = verification.failure or others.test_failure(kernel, verification.counts)
            return verification.counts, replace(verification, failure=failure)
        except Fault as fault:
            return None, Verification(0, failure=str(fault))
        except BadInput:
            raise
        except Exception as error:
            return None, Verification(0, failure=internal_error("the test", error))

    def one(name: str) -> Results:
        kernel = loaded.kernels[name]
        counts, verification = tested(kernel)
        failure = verification.failure if verification else None
        if not prove:
            return Results(counts, verification, None)
        try:
            proof = others.extend(kernel, prove_kernel(loaded, image, kernel, time_limit))
        except Exception as error:
            proof = Proof("not proved", internal_error("the check of the other builds", error))
        if failure and proof.verdict == "proved":
            proof = Proof("refuted", f"a run went wrong: {failure}")
        return Results(counts, verification if test else None, proof)

    verdicts = Verdicts(cache, others, asked=(test, prove, time_limit))
    done = verdicts.known()
    names = [name for name in loaded.kernels if name not in done]
    for name, results in zip(names, parallel_map(one, names), strict=True):
        verdicts.keep(name, results)
        done[name] = results
        if progress:
            progress("checking", len(done), len(loaded.kernels))
    rows = {
        name: KernelReport(kernel, *done[name], others.missing_pad(kernel))
        for name, kernel in loaded.kernels.items()
    }
    proofs = with_callees({name: row.proof for name, row in rows.items() if row.proof})
    rows = {name: replace(row, proof=proofs.get(name)) for name, row in rows.items()}
    wrong = wrong_constants(loaded, image) or [
        f"as built for {variant.build}, {problem}"
        for variant in variants
        for problem in wrong_constants(variant.manifest, variant.image)
    ]
    left_out = _left_out(loaded, image)
    is_direct = _needs_direct_calls(loaded, image)
    return Report(loaded, rows, wrong, image.code_bytes, coverage, left_out, is_direct)


def verify(manifest: Manifest | Path | str) -> Report:
    """Run each kernel in the emulator against integers."""
    return check(manifest, prove=False)


def prove(manifest: Manifest | Path | str, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Report:
    """Test each kernel, and prove its contract for every input in range."""
    return check(manifest, time_limit=time_limit)
