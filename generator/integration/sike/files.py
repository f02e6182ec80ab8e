"""The files of a new set, apart from its kernels."""

import re
from dataclasses import replace
from functools import cached_property

from emulate.sike.parameters import parameters_for
from emulate.sike.records import records_text

from ...compiler.isogenies import Prices
from ...compiler.kernels import Compiler
from ...emit.templating import render
from ...profiles.library import Change
from ..tree import Tree
from .copies import MODEL, Copy
from .new_sets import WORD_BITS, NewSet
from .numbers import Numbers

_RECORDS = 3
# The build rules define this where the kernels fit the build.
_HAS_KERNELS = "FIELDSMITH_KERNELS"
_IS_FUSED = "defined(_MULX_) && defined(_ADX_) && (OS_TARGET == OS_NIX) && (NBITS_FIELD != 751)"
_SUMS_ARE_IN_C = "(OS_TARGET == OS_WIN) || defined(GENERIC_IMPLEMENTATION)"


class _Files:
    def __init__(self, tree: Tree, new: NewSet, compiler: Compiler) -> None:
        self._tree = tree
        self._new = new
        self._compiler = compiler
        self._bits = new.shape.p.bit_length()
        self._answers = f"KAT/PQCkemKAT_p{new.label}.rsp"
        self._copies: dict[str, Copy] = {}

    @cached_property
    def _numbers(self) -> Numbers:
        parameters = replace(parameters_for(self._new.shape.p), name=f"SIKEp{self._new.label}")
        return Numbers(parameters, self._compiler.representation.field, Prices(self._compiler))

    def _render(self, template: str, **values: object) -> str:
        values |= {"label": self._new.label, "bits": self._bits, "shape": self._new.shape}
        return render(f"sike/{template}.j2", has_kernels=_HAS_KERNELS, **values)

    def _copy(self, pattern: str) -> Copy:
        """The pattern is a path with `{0}` for a set's label."""
        copy = Copy(self._tree, pattern.format(MODEL))
        copy.rename(self._new.label, self._bits)
        self._copies[pattern.format(self._new.label)] = copy
        return copy

    def _field(self) -> None:
        """The shared file tells primes by their length, so the set gets a copy of its own."""
        copy = Copy(self._tree, "src/fpx.c")
        self._copies[f"{self._new.folder}/fpx.c"] = copy
        copy.change(Change(function="fpinv_chain_mont", drop="body", put=self._render("power.c")))
        inverse = f"    fpinv{self._bits}_asm(a);\n"
        copy.change(Change(function="fpinv_mont", drop="body", put=inverse), _HAS_KERNELS)
        # It clears only the top word, and here more than that may lie above the bytes.
        cleared = "\n    memset(dec, 0, ndigits * sizeof(digit_t));\n"
        copy.change(Change(function="decode_to_digits", put=cleared))
        copy.replace(re.escape(_IS_FUSED), f"defined({_HAS_KERNELS})")
        copy.replace(re.escape(_SUMS_ARE_IN_C), f"!defined({_HAS_KERNELS})")

    def _portable_field(self) -> None:
        copy = self._copy("src/P{0}/generic/fp_generic.c")
        if self._new.shape.twos < WORD_BITS:
            factor = pow(-self._new.shape.p, -1, 1 << WORD_BITS)
            reduction = self._render("reduction.c", factor=factor)
            copy.change(Change(function="rdc_mont", drop="body", put=reduction))

    def _headers(self) -> None:
        public = self._copy("src/P{0}/P{0}_api.h")
        public.drop_comments()
        public.define(self._numbers.public_macros)
        internal = self._copy("src/P{0}/P{0}_internal.h")
        internal.drop_comments()
        refusal = "#ifdef COMPRESS\n#error This set has no compressed variant.\n#endif"
        internal.change(Change(at=r"(?s)^#ifdef COMPRESS.*?^#endif", drop="match", put=refusal))
        internal.define(self._numbers.internal_macros)
        inverse = f"void fpinv{self._bits}_asm(digit_t* a);\n"
        internal.change(Change(at=rf"^void fpinv{self._bits}_mont\(", put=inverse))

    def _main_source(self) -> None:
        copy = self._copy("src/P{0}/P{0}.c")
        copy.drop_comments()
        cpu = self._compiler.target.cpu
        constants = self._render("constants.c", numbers=self._numbers, cpu=cpu)
        copy.replace(r"(?s)^const .*\};\n?", constants)
        copy.replace(r'"\.\./fpx\.c"', '"fpx.c"')

    def _tests(self) -> None:
        self._copy("tests/test_SIKEp{0}.c")
        self._copy("tests/test_SIDHp{0}.c")
        answers = self._copy("tests/PQCtestKAT_kem{0}.c")
        # Two sets may have secret keys of one length.
        answers.replace(r'"KAT/[^"]*", CRYPTO_SECRETKEYBYTES', f'"{self._answers}"')
        arithmetic = self._copy("tests/arith_tests-p{0}.c")
        arithmetic.replace(rf"\bfprandom{self._bits}_test", "random_in_fp")
        arithmetic.replace(rf"\bfp2random{self._bits}_test", "random_in_fp2")
        arithmetic.change(Change(at=r"^bool fp_test", put=self._render("operands.c")))
        # It compares a * (1/a) with 1 word for word, and with little headroom that may be 1 + p.
        corrected = f"fpcorrection{self._bits}(mc);\n        "
        arithmetic.change(Change(at=r"if \(compare_words\(mc, md,", nth=0, put=corrected))

    def texts(self) -> dict[str, str]:
        # Loading the cipher takes a while, and no other library needs it.
        from emulate.sike.answers import known_answers

        self._field()
        self._portable_field()
        self._tests()
        self._headers()
        self._main_source()
        parameters = self._numbers.parameters
        return {
            **{name: copy.text for name, copy in self._copies.items()},
            f"{self._new.folder}/rules.mk": self._render("rules.mk"),
            self._answers: records_text(parameters, known_answers(parameters, _RECORDS)),
        }


def files_of(tree: Tree, new: NewSet, compiler: Compiler) -> dict[str, bytes]:
    """By their paths in the tree. The compiler is that of the set's kernels."""
    texts = _Files(tree, new, compiler).texts()
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
