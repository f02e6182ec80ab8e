"""Say how to bring code that is in a form which the assembler cannot read."""

import re
from pathlib import Path

_HEAD_BYTES = 1 << 20
_GO_BUILD = "run `GOOS=linux go test -c -o go.test` in its package, and name go.test"
# Each has a pattern for the file's start, what such a file is, and what to do with it.
_KINDS = (
    (rb"\A(!<arch>\n__\.PKGDEF|go object )", "a Go archive or object", _GO_BUILD),
    (rb"\A!<arch>\n", "an archive", "run `ar x {name}`, and name the objects"),
    (
        rb"\xff Go build ID: ",
        "a Go program that is not ELF",
        "build it with GOOS=linux, and name that",
    ),
    (rb"(?m)^[ \t]*TEXT\s+\S+\(SB\)", "Go assembly", _GO_BUILD),
    (
        rb"(?im)^[ \t]*(\[?(section|segment)\s+\.|global\s+\w|%(define|macro)\s|default\s+rel)",
        "NASM source",
        "run `nasm -f elf64 {name} -o {stem}.o`, and name {stem}.o",
    ),
)


def advice_on(source: Path) -> str | None:
    with source.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    for pattern, kind, advice in _KINDS:
        if re.search(pattern, head):
            steps = advice.format(name=source.name, stem=source.stem)
            return f"{source.name} is {kind}; {steps} in its place"
    return None
