"""Cortex-M4 at zero wait states, after section 3.3 of its Technical Reference Manual.

The manual's model lets the write buffer hide a store's second cycle. The fitted model hides it
only behind a single load, which comes closer to published hardware counts.
"""

from collections.abc import Sequence

from ..usage import Usage

BRANCH_REFILL = 2


def cycles(run: Sequence[Usage]) -> tuple[int, int]:
    manual, exposed_stores = BRANCH_REFILL, 0
    just_loaded = None
    for name, writes, _, address, words, _ in run:
        loaded = None
        if not words:
            manual += 2 if name == "vmov" and len(writes) == 2 else 1
        elif not name.startswith(("ldr", "str", "vldr", "vstr")):
            manual += 1 + words
        elif name[0] == "s" and words == 1 and len(address) == 1:
            manual += 1
            exposed_stores += just_loaded is None
        else:
            overlaps = words == 1 and just_loaded is not None and just_loaded not in address
            manual += words + (not overlaps)
            if writes and name != "ldrd":
                loaded = writes[0]
        just_loaded = loaded
    return manual + exposed_stores, manual


def is_indexed(text: str) -> bool:
    """Whether the operands are those of a pre- or post-indexed load or store."""
    return "]!" in text or "], " in text


def needs_just_written(usage: Usage, previous: Usage, previous_is_indexed: bool) -> bool:
    """Whether a load or store needs, for its address, a register that was only just written."""
    written_back = previous.address[:1] if previous_is_indexed else ()
    return any(register in usage.address for register in previous.writes + written_back)


def waits_for_address(usage: Usage, previous: Usage, previous_text: str) -> bool:
    return needs_just_written(usage, previous, is_indexed(previous_text))
