"""Seeded operands for a contract: edges, words that stress carries, and chosen results."""

import itertools
import random
from collections.abc import Iterator, Mapping

from ..model.contract import Contract
from ..model.signatures import Argument, Limbs
from .redundancy import extreme, loosened, respelt
from .reference import expected

_MOST_GRID_PARTS = 4


class Cases:
    def __init__(self, contract: Contract, seed: int = 0) -> None:
        self.contract, self.layout = contract, contract.layout
        self.random = random.Random(f"{contract.operation.name} {seed}")
        self.bounds = {part: contract.bound(a, part) for a in contract.inputs for part in a.parts}
        # A large count would never finish. `calls` puts in the counts that are tested.
        self.bounds |= {each.name: 2 for each in contract.inputs if each.is_count}

    def __iter__(self) -> Iterator[dict[str, int]]:
        """Yield cases without end, mixed so that even the first few hold every kind."""
        edges = self._edge_cases()
        while True:
            uniform = self.uniform()
            yield from map(self._respelt, (uniform, next(edges), self._stressed(), self._solved()))
            if self.layout.signed:
                yield uniform | self._extremes()

    def uniform(self) -> dict[str, int]:
        return {part: self.random.randrange(bound) for part, bound in self.bounds.items()}

    def _parts(self) -> list[tuple[Argument, str]]:
        return [(argument, part) for argument in self.contract.inputs for part in argument.parts]

    def _respelt(self, values: Mapping[str, int]) -> dict[str, int]:
        return {
            part: self._in_own_limbs(a, part, values[part])
            if a.limbs
            else respelt(self.contract, a, values[part] | a.is_odd, self.random)
            for a, part in self._parts()
        }

    def _in_own_limbs(self, argument: Argument, part: str, value: int) -> int:
        if isinstance(argument.limbs, Limbs) and argument.limbs.loose:
            return loosened(self.contract, argument, value, part)
        may_be_negative = self.layout.least(argument, self.bounds[part])
        return -value if may_be_negative and self.random.random() < 0.5 else value

    def _extremes(self) -> dict[str, int]:
        found = {part: extreme(self.contract, a, self.random) for a, part in self._parts()}
        return {part: value for part, value in found.items() if value is not None}

    def shared(self, values: Mapping[str, int], buffers: Mapping[str, int]) -> dict[str, int]:
        """Change the values so that inputs which share a buffer are equal."""
        result = dict(values)
        for one, other in itertools.permutations(self.contract.inputs, 2):
            if one.name in buffers and buffers[one.name] == buffers.get(other.name):
                for x, y in zip(one.parts, other.parts, strict=True):
                    result[x] = result[y] = result[min(x, y, key=self.bounds.__getitem__)]
        return result

    def _edges(self, bound: int) -> list[int]:
        p, radix = self.layout.p, self.layout.radix
        values = (bound - 1, 0, p, p - 1, 1, p - 2, (p + 1) // 2, radix % p, p + 1, bound - 2)
        return [value for value in dict.fromkeys(values) if 0 <= value < bound]

    def _edge_cases(self) -> Iterator[dict[str, int]]:
        edges = [self._edges(bound) for bound in self.bounds.values()]
        if len(edges) > _MOST_GRID_PARTS:
            grid = [tuple(map(self.random.choice, edges)) for _ in range(1000)]
        else:
            grid = list(itertools.product(*edges))
            self.random.shuffle(grid)
        for values in itertools.chain(zip(*edges, strict=False), itertools.cycle(grid)):
            yield dict(zip(self.bounds, values, strict=True))

    def _stress(self, bound: int) -> int:
        choose = self.random.choice
        digit_bits = self.layout.word_bits if self.layout.signed else self.layout.limb_bits
        forms = (each.limbs for each in self.contract.inputs)
        digit_bits = next((each.bits for each in forms if isinstance(each, Limbs)), digit_bits)
        ones = (1 << digit_bits) - 1
        words = (0, 0, 1, ones // 2 + 1, ones // 2, ones - 1, ones, ones)
        palette = choose((words, (0, ones), words[-3:]))
        shifts = range(0, bound.bit_length(), digit_bits)
        value = sum(choose(palette) << shift for shift in shifts)
        if self.random.random() < 0.25:  # share the top words with a multiple of p
            multiple = self.layout.p * self.random.randint(1, max(1, bound // self.layout.p))
            low = 1 << choose(shifts)
            value = multiple - multiple % low + value % low
        value %= 1 << (bound - 1).bit_length()
        if value >= bound:  # lower the top word alone, to keep the pattern below it
            top = 1 << shifts[-1]
            value = value % top + max(0, (bound - 1) // top - 1) * top
        return value % bound

    def _stressed(self) -> dict[str, int]:
        return {part: self._stress(bound) for part, bound in self.bounds.items()}

    def _solved(self) -> dict[str, int]:
        """Operands for which a result, or the Montgomery quotient, is a stressing value."""
        values, p, radix = self._stressed(), self.layout.p, self.layout.radix
        operation = self.contract.operation
        if operation.name == "program" or not values or not operation.arguments[0].parts:
            return values
        free = self.random.choice(list(self.bounds))
        target = self.random.choice((self._stress(p), self.random.choice(self._edges(p))))
        if operation.name == "redc":
            solution = (target * radix - self._stress(radix) * p) % (p * radix)
        elif operation.shape:
            return values
        elif operation.flag:  # equal residues, or a square
            first = next(iter(values.values()))
            solution = first % p if len(values) > 1 else first**2 * self.layout.radix_inverse % p
        else:
            at_0, at_1 = (expected(self.contract, {**values, free: x})[0] for x in (0, 1))
            part = self.random.choice(list(at_0))
            slope = (at_1[part] - at_0[part]) % p
            solution = (target - at_0[part]) * pow(slope, -1, p) % p if slope else target
        bound = self.bounds[free]
        if solution < bound:
            values[free] = solution + p * self.random.randint(
                0, min(1, (bound - 1 - solution) // p)
            )
        return values
