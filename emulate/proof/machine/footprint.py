"""What the runs of one proof have done with the registers and the stack."""

from dataclasses import dataclass, field


@dataclass
class Footprint:
    # Whether anything is unknown about the registers that its callees write.
    is_partial: bool = False
    # The registers that an instruction or a callee wrote. A vector has the name of its widest form.
    written: set[str] = field(default_factory=set)
    # Whether a register was read with nothing known of it.
    reads_unset: bool = False
    # Whether anything relied on the stack being aligned to more than a word.
    needs_alignment: bool = False
