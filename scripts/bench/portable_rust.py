"""Our portable Rust as a shared library."""

import ctypes

from common import callable_from_c

from .native import output_of

# As Cargo builds the peer.
_FLAGS = ("--edition=2021", "--crate-type=cdylib", "-Copt-level=3", "-Ccodegen-units=1")


def rust_library(manifest):
    root, library = manifest.source.with_name("root.rs"), manifest.source.with_suffix(".so")
    root.write_text(callable_from_c(manifest))
    output_of("rustc", *_FLAGS, root, "-o", library)
    return ctypes.CDLL(str(library))
