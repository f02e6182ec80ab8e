"""Plant single faults in kernels, and see what the tests and the prover make of them.

With no manifest, it mutates generated kernels on every target. The status is 1 if a wrong mutant is
proved, or if a check ends in an internal error.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter
from functools import cached_property
from itertools import islice
from math import ceil
from pathlib import Path
from unittest import mock

from common import build
from mutants import KINDS, Listing, Mutator
from programs import IN_RESIDUES, LADDER, ON_BITS, SAMPLES, build_in_residues, build_program
from tabulate import tabulate

from emulate import BadInput, load_manifest
from emulate.checks.refutation import Refutation
from emulate.checks.search import USUAL_WORK
from emulate.errors import Fault
from emulate.model.limits import POWERS
from emulate.model.machines import MACHINES
from emulate.proof import attempt_proof, with_callees
from emulate.run.testing import calls, run_cases, safe_caller, verify_kernel
from emulate.system.parallel import parallel_map

# Rust is left out. It comes to the prover as LLVM's machine code, just as C does.
TARGETS = [name for name, machine in MACHINES.items() if not machine.rust_targets]
# The primes are small, since a longer one only repeats the same rows. One fills its last word, one
# leaves spare bits, and one has words of all ones and of zeros.
_P192 = "2^192-2^64-1"
GENERATED = (
    *(("2^128-159", name) for name in ("mul", "add", "half", "is_equal")),
    *(("2^130-5", name) for name in ("sqr", "redc", "sub", "fp2_sqr")),
    *((_P192, name) for name in ("mul", "reduce")),
)
IN_PROGRAMS = (
    *((name, "f") for name in SAMPLES),
    *(("windows", "lookup"), ("windows", "bits_at"), ("ladder", "bit_at"), ("calls", "call")),
    ("rounds", "block"),
)
_IN_LANES = {"ladder": (LADDER, "p25519", {}), "instances": (ON_BITS, "2^89-1", {"lanes": 8})}
IN_LANES = (
    *(("ladder", name) for name in ("ladder", "stage_0", "leave_0")),
    *(("instances", name) for name in ("f_x8", "f_x8_scalar", "x8_block")),
)
ON_RESIDUES = (
    *(("residues", kind) for kind in ("f", "enter", "leave")),
    *(("residues", f"stage {index}") for index in range(5)),
)
CAUGHT, REFUTED, UNPROVED, RIGHT = "fail the tests", "refuted", "not proved", "proved, right"
WRONG, ERROR = "PROVED, WRONG", "ERROR"
OUTCOMES = (CAUGHT, REFUTED, UNPROVED, RIGHT, WRONG, ERROR)
# A proved mutant must pass this many cases on top of those of `verify`, and a directed search.
_MORE_CASES, _MORE_CASES_BY_RECORDS = 1000, 8
_WORK = USUAL_WORK // 20


def _proof(manifest, image, kernel):
    """A routine is proved only if its callees are."""
    proofs, waiting = {}, {kernel.name}
    while waiting:
        name = waiting.pop()
        proofs[name] = attempt_proof(manifest, image, manifest.kernels[name])
        waiting |= proofs[name].relies_on - proofs.keys()
    return with_callees(proofs)[kernel.name]


class _Judge:
    def __init__(self, manifest, kernel, effort):
        self.manifest, self.kernel, self.effort = manifest, kernel, effort

    @cached_property
    def _more_cases(self):
        machine = self.manifest.with_units_for(self.kernel).machine
        number = _MORE_CASES if machine.has_emulator else _MORE_CASES_BY_RECORDS
        return list(islice(calls(self.kernel, seed=7), ceil(self.effort * number)))

    def __call__(self, image):
        """Return the outcome, and what a reader needs to know of it."""
        manifest, kernel = self.manifest, self.kernel
        failure = verify_kernel(manifest, image, kernel).failure
        proof = _proof(manifest, image, kernel)
        if failure:
            return WRONG if proof.verdict == "proved" else CAUGHT, failure
        if proof.verdict == "refuted":
            return REFUTED, proof.detail
        failure = Refutation(manifest, image, kernel, proof.address).find(int(self.effort * _WORK))
        if proof.verdict != "proved":
            return REFUTED if failure else UNPROVED, failure or proof.detail
        try:
            run_cases(safe_caller(*manifest.for_kernel(kernel, image)), kernel, self._more_cases)
        except Fault as fault:
            failure = str(fault)
        return WRONG if failure else RIGHT, failure or ""


def outcomes(manifest, name, count, seed=0, kinds=KINDS, effort=1):
    """List each mutant's outcome and story. There are none if the kernel itself is not proved."""
    found = []
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, FIELDSMITH_TRACEBACK="1"),
    ):
        listing = Listing(manifest, manifest.kernels[name], Path(folder))
        kernel, copy = manifest.kernels[name], listing.manifest
        proof = _proof(copy, listing.original, kernel)
        if proof.verdict != "proved":
            return found
        others = (manifest.kernels[each] for each in proof.relies_on)
        callees = (listing.executed_by(each) for each in others if each.symbol != kernel.symbol)
        generator = random.Random(f"{manifest.machine.name} {manifest.layout.p} {name} {seed}")
        mutator = Mutator(listing, listing.executed_by(kernel).difference(*callees), generator)
        judge = _Judge(copy, kernel, effort)
        for edit, image in islice(mutator.mutants(kinds), count):
            try:
                outcome, detail = judge(image)
            except Exception as error:
                outcome, detail = ERROR, repr(error)
            found.append((outcome, f"{listing.describe(edit)}\n  {detail}".strip()))
    return found


def generated_outcomes(target, prime, operation, *arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        # No check covers the wiping in C.
        wipe = not MACHINES[target].is_portable
        manifest = load_manifest(build(Path(folder), prime, target, ops=operation, wipe=wipe))
        return outcomes(manifest, operation, *arguments, **options)


def program_outcomes(target, sample, stem, *arguments, **options):
    """The kernel is the first whose name starts with the stem, or else the program's own."""
    with tempfile.TemporaryDirectory() as folder:
        wipe = not MACHINES[target].is_portable
        path = build_program(Path(folder), SAMPLES[sample], target=target, wipe=wipe)
        manifest = load_manifest(path)
        name = next((each for each in manifest.kernels if each.startswith(stem)), "f")
        return outcomes(manifest, name, *arguments, **options)


def lane_outcomes(target, sample, stem, *arguments, **options):
    text, prime, given = _IN_LANES[sample]
    with tempfile.TemporaryDirectory() as folder:
        manifest = load_manifest(build_program(Path(folder), text, prime, target, **given))
        name = next(each for each in manifest.kernels if each.startswith(stem))
        return outcomes(manifest, name, *arguments, **options)


def residue_outcomes(target, _, kind, *arguments, **options):
    """A kind may end in the index of one such kernel."""
    stem, _, index = kind.partition(" ")
    with tempfile.TemporaryDirectory() as folder:
        manifest = load_manifest(build_in_residues(Path(folder), IN_RESIDUES, target=target))
        names = [each for each in manifest.kernels if each.startswith(stem)]
        return outcomes(manifest, names[int(index or 0) % len(names)], *arguments, **options)


def _shares(count, subjects):
    """Pair the subjects with their shares of the count, and leave out those that get none."""
    return [(x, len(range(i, count, len(subjects)))) for i, x in enumerate(subjects[:count])]


def _run(options):
    """Yield a row's name, a kernel's name and its mutants' outcomes, for each kernel."""
    common = {"seed": options.seed, "kinds": options.kind or KINDS, "effort": options.effort}

    def generated(job):
        target, ((prime, name), count) = job
        make = program_outcomes if options.programs else generated_outcomes
        make = lane_outcomes if options.lanes else make
        make = residue_outcomes if options.residues else make
        found = make(target, prime, name, count, **common)
        return target, f"{name} of {prime} on {target}", found

    def given(job):
        (path, manifest, name), count = job
        return "manifests", f"{name} of {path}", outcomes(manifest, name, count, **common)

    targets = options.target or ([] if options.manifests else TARGETS)
    targets = ["x86-64"] if options.lanes or options.residues else targets
    subjects = IN_LANES if options.lanes else IN_PROGRAMS if options.programs else GENERATED
    shares = _shares(options.count, ON_RESIDUES if options.residues else subjects)
    jobs = [(target, share) for target in targets for share in shares]
    yield from parallel_map(generated, jobs)
    kernels = [
        (path, manifest, name)
        for path in options.manifests
        for manifest in [load_manifest(path)]
        for name, kernel in manifest.kernels.items()
        if kernel.contract.operation.name not in POWERS
    ]
    random.Random(options.seed).shuffle(kernels)
    # A kernel that is not proved, or is very short, leaves its share to those after it.
    left = options.count
    while left and kernels:
        batch = kernels[: max(1, left // options.batch)]
        del kernels[: len(batch)]
        for result in parallel_map(given, _shares(left, batch)):
            left -= len(result[2])
            yield result


def _options(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("manifests", nargs="*", metavar="MANIFEST", help="mutate their kernels instead")
    add("-n", "--count", type=int, default=300, help="mutants on each target, and of the manifests")
    add("--batch", type=int, default=10, help="mutants of each kernel of the manifests, at least")
    add("--target", action="append", choices=TARGETS, help="only this target; can be repeated")
    add("--programs", action="store_true", help="mutate compiled programs instead of kernels")
    add("--lanes", action="store_true", help="mutate programs in lanes, and their dispatch")
    add("--residues", action="store_true", help="mutate the kernels of a program in residues")
    add("--kind", action="append", choices=KINDS, help="only this kind of edit; can be repeated")
    add("--effort", type=float, default=1, help="more cases and search; at 20, that of `prove`")
    add("--seed", type=int, default=0)
    add("-v", "--verbose", action="store_true", help="show each mutant that passes the tests")
    options = parser.parse_args(arguments)
    if min(options.count, options.batch, options.effort) <= 0:
        parser.error("--count, --batch and --effort must be above 0")
    return options


def main(arguments):
    options, tallies = _options(arguments), {}
    for row, kernel, found in _run(options):
        tallies.setdefault(row, Counter()).update(outcome for outcome, _ in found)
        if not found:
            print(f"{kernel} has no mutants, or is not proved itself", file=sys.stderr)
        for outcome, story in found:
            if outcome in (WRONG, ERROR) or (options.verbose and outcome != CAUGHT):
                print(f"{outcome}: {kernel}, {story}", flush=True)
    tallies["all"] = total = sum(tallies.values(), Counter())
    rows = [[row, x.total(), *(x[each] for each in OUTCOMES)] for row, x in tallies.items()]
    print(tabulate(rows, ["", "mutants", *OUTCOMES]))
    return int(bool(total[WRONG] or total[ERROR] or not total))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except BadInput as error:
        print(error, file=sys.stderr)
        sys.exit(2)
