"""Run the text on random operands, and match its values to the numbers of the code."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....model.contract import Contract
from ....model.integers import Integers
from ....model.programs.evaluation import WATCH
from ....model.programs.graph import Function
from ....model.programs.meaning import ProgramOperation
from ....model.rounds import REPEAT, Outcome, Rounds, unrolled
from ....model.signatures import Test
from ...contracts.ledger import Ledger, Valuation
from ...contracts.pieces import Held

_PRODUCTS = ("mul", "sqr", "inv", "power")
_MULTIPLES = (1, 2, 3, 4, 6, 8, 9, 12, 16)
_MOST_CONSTANTS = 12


def constants_of(contract: Contract) -> list[int]:
    operation = contract.operation
    family = operation.function.family if isinstance(operation, ProgramOperation) else []
    nodes = (each.nodes[index] for each in family for index in each.order)
    rows = (node.detail for node in nodes if node.step == "constant")
    numbers = (each for row in rows if isinstance(row, tuple) for each in row)
    return list(dict.fromkeys(filter(None, numbers)))[:_MOST_CONSTANTS]


def _false(test: Test) -> int:
    """Random operands pass no test."""
    return 0


class Matching:
    def __init__(self, contract: Contract, ledger: Ledger, given: Mapping[str, Sequence[Held]]):
        """`given` has the number of each input, or the bits of a string."""
        self._layout = layout = contract.layout
        generator = random.Random(0)
        inputs = dict.fromkeys(each for numbers in given.values() for each in numbers)
        chosen = {x: generator.randrange(2 if x.is_condition else layout.p) for x in inputs}
        valuation = Valuation(Integers(layout), chosen)
        self._numbers: dict[int, list[Held]] = defaultdict(list)
        for number in (each for each in ledger.numbers if not each.is_condition):
            self._numbers[valuation[number] * layout.radix_inverse % layout.p].append(number)
        # By residue, in the order of the text: the line that forms it, and its operands.
        self._steps: dict[int, tuple[int, str, list[int]]] = {}
        self._laps: list[Sequence[Any]] = []
        operands = {
            part: sum(chosen[each] << at for at, each in enumerate(numbers))
            for part, numbers in given.items()
        }
        hooks = {WATCH: self._watch, REPEAT: self._repeat, "offset": contract.offset}
        self._results, _ = contract.operation.outcome(Integers(layout), operands | hooks, _false)

    def _watch(self, function: Function, node: int, operands: Sequence[Any], value: Any) -> Any:
        parts = [part for each in operands if isinstance(each, tuple) for part in each]
        step = function.lines[node], function.nodes[node].step, parts
        for residue in value if isinstance(value, tuple) and parts else ():
            if isinstance(residue, int) and residue not in parts:
                self._steps.setdefault(residue, step)
        return value

    def _repeat(self, rounds: Rounds) -> Outcome:
        def step(*arguments: Any) -> Outcome:
            outcome = rounds.step(*arguments)
            self._laps.append(outcome[0])
            return outcome

        return unrolled(rounds._replace(step=step))

    def laps(self) -> Iterator[list[list[Held]]]:
        """As each round of any loop ends: the numbers that may be each of its carried values."""
        for carried in self._laps:
            yield [self._numbers.get(value, []) for value in carried]

    def _is_found(self, residue: int) -> bool:
        p = self._layout.p
        multiples = [each for each in _MULTIPLES if each % p]
        factors = (*multiples, *(pow(each, -1, p) for each in multiples))
        return any(sign * x * residue % p in self._numbers for x in factors for sign in (1, -1))

    def first_missing(self) -> int | None:
        """The line of the first value that the results need, and that the code was not seen to
        form. A value is not needed if the code reaches a later one in some other way."""
        p = self._layout.p
        needed = {each * self._layout.radix_inverse % p for each in self._results.values()}
        missing = []
        for residue, (line, step, operands) in reversed(self._steps.items()):
            if residue in needed and not self._is_found(residue):
                missing.append((line, step))
                needed.update(operands)
        # Code often folds a sum into its neighbours, so a product that is missing says more.
        products = [line for line, step in missing if step in _PRODUCTS]
        return next(reversed(products or [line for line, _ in missing]), None)
