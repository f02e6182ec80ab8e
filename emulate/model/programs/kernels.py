"""The field's own operations that are programs, such as `sqrt_ratio`."""

from ..rings import PlainModulus
from .graph import Function
from .program import program_on

# It starts the name of each in the library.
_MARK = "_kernel_"


def kernel_function(operation: str, modulus: PlainModulus) -> Function:
    """Its parameters are the operation's inputs. Its results are the outputs, and then any flag."""
    return program_on("", modulus).signature(_MARK + operation).function


def root_in_fp(modulus: PlainModulus) -> Function:
    """The library's `sqrt`, as a function that others call."""
    [(_, function)] = kernel_function("any_root", modulus).inner()
    return function
