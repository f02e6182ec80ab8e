"""The `[library]` table of a profile: how to recognise a source tree, and what to change in it."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert

from emulate.errors import BadInput, quoted
from emulate.model.primes import MAX_PRIME_BITS


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ParameterSet(_Table, frozen=True):
    # The tree has this set if it has this file or folder. With a `*` it has a set for each match,
    # and what the `*` stands for is `{name}` in the keys below, and `name` in the templates.
    if_present: str
    # Where the generated files go.
    folder: str
    prime: str = ""
    prefix: str = ""
    # A file of the library that must spell each 64-bit word of the prime in hexadecimal.
    prime_in: str = ""
    # A regular expression whose group is the prime in that file: one number, or its 64-bit words
    # from the lowest up. What it finds takes the place of `prime`.
    prime_at: str = ""
    # Further values for the templates of the edits.
    values: dict[str, Any] = {}


class Requirement(_Table, frozen=True):
    """For each set, the file must match the regular expression. All three are templates."""

    file: str
    at: str
    # The complaint, which follows the file's name.
    otherwise: str


class FormulaUse(_Table, frozen=True):
    # A bundled formula's or program's name, or a file beside the profile.
    source: str
    # A program takes neither this nor a form, and its routines keep the names of its functions.
    points: int = 1
    # Of a program's functions, those that the library needs. By default it needs them all.
    functions: list[str] = []
    # The routine runs once, or takes a count, or works on a state of its own.
    form: Literal["once", "repeat", "state"] = "once"
    # If this is given, the routine is made only when the vector unit may be used, or may not.
    simd: bool | None = None
    targets: list[str] = []
    # It is made only for primes of up to so many bits.
    most_bits: int = MAX_PRIME_BITS


class Change(_Table, frozen=True):
    """Put some text at one place in a file."""

    # The place is in the body of this function of C or Rust, if one is named.
    function: str = ""
    # A regular expression, and which match of it counts, from 1. For every match it is 0.
    at: str = r"\A"
    nth: int = 1
    put: str = ""
    # A template beside the profile, whose text goes just before the function.
    helpers: str = ""
    # What goes: the match; all up to the end of the block that follows it; the function's body; the
    # whole function; or the whole file. For "constants", see `sqisign_constants.py`.
    drop: Literal["nothing", "match", "block", "body", "function", "file", "constants"] = "nothing"
    # If this is given, the change is made only when the vector unit may be used, or may not.
    simd: bool | None = None


class Edit(_Table, frozen=True):
    """The file, and the `at` and `put` of each change, are templates."""

    changes: list[Change]
    # It may have a `*`. With no file, each change goes wherever `sources` define its function.
    file: str = ""
    # With this regular expression, a file that is missing or has no match is passed over.
    if_it_holds: str = ""
    # Whether it is made for each parameter set, or only once.
    each_set: bool = False
    # Whether it is for the sets that `integrate` adds, or for those that the library has.
    added: bool = False
    targets: list[str] = []
    # In C, the changes count only where this macro is defined. Other builds see the file as it was.
    if_defined: Annotated[str, Meta(pattern=r"\A\w*\Z")] = ""


class Library(_Table, frozen=True):
    name: str
    version: str
    targets: list[str]
    # By file, a regular expression that any version matches, and one that this version does. A
    # file's name may have a `*`, and then one match is enough.
    marks: dict[str, str]
    version_marks: dict[str, str]
    sets: list[ParameterSet]
    edits: list[Edit]
    formulas: dict[str, FormulaUse] = {}
    # This maps the names of further files for each set to their templates.
    files: dict[str, str] = {}
    # The same for files of the whole library, by their paths. Their templates also get `sets`.
    shared_files: dict[str, str] = {}
    # Further values for every template.
    values: dict[str, Any] = {}
    # For Rust, the folder of each set is a module, which includes the assembly and declares it.
    language: Literal["c", "rust"] = "c"
    # Where not every CPU of the target runs the assembly, each set also gets portable C, and the
    # files P_any_cpu.c and P_any_cpu.S, which choose between the two at run time.
    any_cpu: bool = False
    requires: list[Requirement] = []
    # The kind of set that `--prime` adds, for a prime that no set has. Since people then want only
    # that set, a run with `--prime` gives code to no set that was not named in it or before it.
    adds: Literal["", "sike"] = ""
    # A file beside the profile, as `integrate --digests` prints it. With one, a function is
    # changed only if it is as that file knows it, and so is all that it or the new text uses
    # from `sources`.
    known: str = ""
    sources: list[str] = []
    # Sources whose numbers differ from prime to prime. Only the text of their exported functions
    # counts, without its numbers.
    per_prime: list[str] = []
    # Such sources that the kernels replace whole. The tree is refused unless all their exported
    # functions are as known, and the names in `needs` too.
    superseded: list[str] = []
    needs: list[str] = []
    # Functions of those sources that are written anew for each prime. Only their names count.
    rewritten: list[str] = []
    # By file, the start of the SHA-256 of the text that the edits were tried on.
    digests: dict[str, str] = {}
    # Files that are not edited, but must be as they were tried.
    relies_on: list[str] = []
    # What to tell the user afterwards.
    advice: str = ""


def library_in(table: object) -> Library:
    try:
        library = convert(table, Library)
    except ValidationError as error:
        raise BadInput(f"in [library], {error}") from None
    changes = [(edit, change) for edit in library.edits for change in edit.changes]
    if any(not y.function and (y.helpers or not x.file) for x, y in changes):
        raise BadInput("in [library], a change with helpers or with no file needs a function")
    if any(not each.prime and not each.prime_in for each in library.sets):
        raise BadInput("in [library], a set needs a prime, or prime_in")
    patterns = [*library.marks.values(), *library.version_marks.values()]
    patterns += (change.at for _, change in changes)
    patterns += (each.prime_at for each in library.sets)
    patterns += (each.if_it_holds for each in library.edits)
    for pattern in patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise BadInput(f"{quoted(pattern)} is no regular expression: {error}") from None
    if stray := next((x for x in library.formulas if not re.fullmatch(r"\w{1,40}", x, re.A)), None):
        raise BadInput(f"{quoted(stray)} cannot be the name of a formula")
    return library
