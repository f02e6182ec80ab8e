"""Add a whole parameter set of SIKE to PQCrypto-SIDH."""

from .files import files_of
from .new_sets import NewSet, new_sets

__all__ = ["NewSet", "files_of", "new_sets"]
