"""How large a program may be. docs/programs.md lists these."""

from ...errors import BadInput

LONGEST_TEXT = 1 << 20
# Steps of the reading, in which a loop that is kept counts only a few times.
MOST_STEPS = 3_000_000
MOST_NODES = 200_000
MOST_CALL_DEPTH = 48
MOST_LOOP_DEPTH = 5
MOST_LAPS = (1 << 31) - 1
MOST_ITEMS = 1 << 14
MOST_BITS = 1 << 13
MOST_INTEGER_BITS = 1 << 17
MOST_WIDTH = 48
MOST_PARAMETERS = 16
MOST_COUNTS = 3


class TooLarge(BadInput):
    """No other way to read the text would get round it."""


def require_at_most(found: int, most: int, what: str) -> None:
    if found > most:
        raise TooLarge(f"{what} is past the limit of {most}")
