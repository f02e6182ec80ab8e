"""Work out from its options which files a run will write, so that it can be refused at once."""

import warnings

from emulate.model.machines import machine_named

from ..compiler.formulas import Request
from ..emit.output import IR, RUST, SELFTEST, kernel_claim
from ..emit.ownership import Claim
from ..profiles import load_profile
from ..spec.options import Options


def claim_for(p: int, options: Options) -> Claim:
    profile = load_profile(options.profile) if options.profile else None
    wanted = {RUST: options.lang == "rust", IR: options.dump_ir, SELFTEST: options.selftest}
    suffixes = [machine_named(options.target).source_suffix]
    suffixes += profile.files if profile else ()
    suffixes += (suffix for suffix, is_wanted in wanted.items() if is_wanted)
    return kernel_claim(p, options.prefix, suffixes, profile.name if profile else "")


def formula_claims(request: Request) -> list[Claim]:
    names = [source.name for source in request.sources]
    names += ["resident"] if len(request.formulas) > 1 else []
    # The compilation itself gives any warnings.
    with warnings.catch_warnings(action="ignore"):
        return [claim_for(request.spec.p, request.compiler(name).options) for name in names]
