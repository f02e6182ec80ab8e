"""The names that a package cannot take, because it would not build."""

import re
from collections.abc import Sequence

from emulate.errors import BadInput
from emulate.model.machines import MACHINES

from ..compiler.formulas import Source, names_in

# P.h would hide the system's header, and libP.a the system's library.
_SYSTEMS = """assert complex ctype endian errno features fenv float intrin inttypes limits locale
    math setjmp signal stdarg stdbool stddef stdint stdio stdlib string strings time unistd wchar
    c m"""
_RUST_KEYWORDS = """_ Self abstract as async await become box break const continue crate do dyn else
    enum extern false final fn for if impl in let loop macro match mod move mut override priv pub
    ref return self static struct super trait true try type typeof unsafe unsized use virtual where
    while yield"""
# By language. The first names are CMake's or Cargo's own, or crates that this one depends on.
_PREFIXES = {
    "c": f"all clean help install package test {_SYSTEMS}".split(),
    "rust": f"alloc core ff rand_core serdect std subtle test zeroize {_RUST_KEYWORDS}".split(),
}
# What follows the prefix in the names of the code that chooses a kernel.
_FEATURES = "|".join(each.features[0] for each in MACHINES.values() if each.features)
_CHOOSERS = (
    "implementation|answer|ANSWER|cpu_is_fit|OWN|IN_C|AT_RUN_TIME|ONLY_ASSEMBLY|PORTABLE|"
    r"HIDDEN|HIDES|ASK_FOR_LANES|CHECKS_LAYOUT|HAS_DIT_FUNCTIONS|getauxval|sysctlbyname|\w+_msan|"
    "must_have_one_layout|"
    rf"BITS|BYTES|WORDS|WORD_BITS|TAKES_\w+|wipe_\d+|\w+_unwiped|\w+_in_c|\w+_asking|({_FEATURES})_\w+"
)
_IN_A_CRATE = "Element|Repr|Wide|NAME|RADIX_BITS|with_dit|Some|None|Ok|Err|_|[Ss]elf|crate|super"
_FORMULAS = {"c": _CHOOSERS, "rust": f"{_CHOOSERS}|{_IN_A_CRATE}"}


def require_free_names(prefix: str, formulas: Sequence[Source], language: str) -> None:
    if prefix in _PREFIXES[language]:
        raise BadInput(f"a package cannot be called {prefix}; give another --prefix")
    names = [name for each in formulas for name in dict.fromkeys([each.name, *names_in(each)])]
    if len(set(names)) < len(names):
        raise BadInput("two of the formulas have the same name")
    if taken := next((x for x in names if re.fullmatch(_FORMULAS[language], x)), None):
        raise BadInput(f"a package needs the name {taken} for itself; rename that formula's file")
