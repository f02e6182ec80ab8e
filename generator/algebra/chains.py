"""Addition chains for fixed exponents."""

import re
from typing import NamedTuple

from .routine import Ref, Routine

# A wider window would save a percent of the time and double the stack.
_WIDEST_WINDOW = 5
_SQUARE_COST, _PRODUCT_COST = 4, 5


class Link(NamedTuple):
    """The next power: `base` squared so many times, then times `factor`. Power 0 is the input."""

    base: int
    squarings: int
    factor: int | None


class _Chain:
    def __init__(self, window: int) -> None:
        self.window = window
        self.links: list[Link] = []

    def link(self, base: int, squarings: int, factor: int | None) -> int:
        if not squarings and factor is None:
            return base
        self.links.append(Link(base, squarings, factor))
        return len(self.links)

    def ones(self, length: int) -> int:
        """The power 2^length - 1."""
        if length == 1:
            return 0
        if length % 2:
            return self.link(self.ones(length - 1), 1, 0)
        half = self.ones(length // 2)
        return self.link(half, length // 2, half)

    def windows(self, base: int, bits: str, start: int | None = None) -> int:
        """Append the bits to the exponent of `start`, by sliding windows over powers of `base`."""
        digits = list(
            re.finditer(f"1(?:[01]{{0,{self.window - 2}}}1)?" if self.window > 1 else "1", bits)
        )
        odd = [base]
        largest = max((int(digit[0], 2) for digit in digits), default=1)
        square = self.link(base, int(largest > 1), None)
        while len(odd) <= largest // 2:
            odd.append(self.link(odd[-1], 0, square))
        done = 0
        for digit in digits:
            power = odd[int(digit[0], 2) // 2]
            start = power if start is None else self.link(start, digit.end() - done, power)
            done = digit.end()
        assert start is not None
        return self.link(start, len(bits) - done, None)

    def around_run(self, bits: str) -> None:
        """The longest run of ones costs few products. The bits above it start from the next
        power of two, so none of the run's squarings is wasted."""
        run = max(re.finditer("1+", bits), key=lambda match: len(match[0]))
        power = ones = self.ones(len(run[0]))
        if run.start():
            power = self.link(self.windows(self.link(ones, 0, 0), bits[: run.start()]), 0, ones)
        self.windows(0, bits[run.end() :], power)

    @property
    def cost(self) -> int:
        squarings = sum(link.squarings for link in self.links)
        products = sum(link.factor is not None for link in self.links)
        return _SQUARE_COST * squarings + _PRODUCT_COST * products


def addition_chain(exponent: int) -> list[Link]:
    chains = []
    for window in range(1, _WIDEST_WINDOW + 1):
        chains += [_Chain(window), _Chain(window)]
        chains[-2].windows(0, f"{exponent:b}")
        chains[-1].around_run(f"{exponent:b}")
    return min(chains, key=lambda chain: chain.cost).links


def raise_to(routine: Routine, result: Ref, base: Ref, exponent: int) -> None:
    """result = base^exponent. The result is written only after the last read of the base."""
    links = addition_chain(exponent) if exponent else []
    if not links:
        routine.call("copy", result, base if exponent else routine.constant("one"))
    last_use = {power: i for i, link in enumerate(links, 1) for power in (link.base, link.factor)}
    places = [base]
    for i, (power, squarings, factor) in enumerate(links, 1):
        spent = [used for used in dict.fromkeys((power, factor)) if used and last_use[used] == i]
        if power in spent and (power != factor or not squarings):
            spent.remove(power)
            work = places[power]
        elif i == len(links) and (factor is None or not squarings):
            work = result
        else:
            work = routine.temporary()
        target = result if i == len(links) else work
        source = places[power]
        spare = [] if work == target else [work]
        if squarings and factor is None:
            work = target
        if squarings and source != work:
            routine.call("sqr", work, source)
            source, squarings = work, squarings - 1
        routine.call_repeatedly(squarings, "sqr", work, work)
        if factor is not None:
            routine.call("mul", target, source, places[factor])
        for place in (*spare, *(places[used] for used in spent)):
            routine.release(place)
        places.append(target)
