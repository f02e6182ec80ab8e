"""How long a kernel may run before a check decides that it will never return."""

from .contract import Contract
from .manifest import Kernel
from .programs.evaluation import work_of
from .programs.meaning import ProgramOperation
from .signatures import Argument

POWERS = (
    *("inv", "fp2_inv", "batch_inv", "vec_inv", "is_square", "fp2_is_square"),
    *("sqrt", "exp3div4", "sqrt_ratio", "fp2_sqrt"),
)
_REFERENCE_STEPS = 200_000
# One test of a program with more products than this would take minutes.
_MOST_WORK_TO_RUN = 1_000_000
# The tests take these in turn, each added to the least count that is not 0.
_COUNTS_TESTED = (0, 0, 0, 0, 2, -1, 1, 3, 4, 7, 16)
# Several counts may nest, so they stay below this.
_MOST_OF_SEVERAL_COUNTS = 4


def counts_to_test(contract: Contract) -> list[dict[str, int]]:
    """For the counts that are no array's length. The first four are equal, since a test compares
    their paths."""
    counts = [each for each in contract.operation.counts if each.read]

    def value(count: Argument, turn: int) -> int:
        values = contract.values_of(count)
        more = _COUNTS_TESTED[turn % len(_COUNTS_TESTED)]
        more = min(more, _MOST_OF_SEVERAL_COUNTS) if counts[1:] else more
        return min(max(max(1, values[0]) + more, values[0]), values[-1])

    return [
        {count.name: value(count, turn + at * (turn >= 4)) for at, count in enumerate(counts)}
        for turn in range(len(_COUNTS_TESTED))
    ]


def largest_count(contract: Contract) -> int:
    """In a test."""
    fixed = (each.value or 0 for each in contract.operation.counts)
    return max([1, *fixed, *(x for each in counts_to_test(contract) for x in each.values())])


def _work(kernel: Kernel) -> int:
    """Roughly the products in the longest test."""
    contract = kernel.contract
    operation = kernel.contract.operation
    p = contract.layout.p
    count = largest_count(contract)
    if isinstance(operation, ProgramOperation):
        return 100 + 2 * work_of(operation.function, p, count)
    if operation.name not in POWERS:
        return 100 * count + sum(len(each.parts) for each in operation.arguments)
    two_adicity = ((p - 1) & (1 - p)).bit_length()
    root_products = two_adicity**2 if "sqrt" in operation.name else 0
    # The longest take two roots and an inverse, or an inverse for each of three blocks.
    powers = 4 if operation.name in ("fp2_sqrt", "sqrt_ratio", "batch_inv", "vec_inv") else 1
    return powers * (100 + 2 * p.bit_length() + root_products)


def is_too_long_to_run(kernel: Kernel) -> bool:
    """Only the proof can check it."""
    operation = kernel.contract.operation
    return isinstance(operation, ProgramOperation) and _work(kernel) > 2 * _MOST_WORK_TO_RUN


def instruction_limit(kernel: Kernel) -> int:
    """The limit is far more than any sound implementation of the operation takes in a test."""
    layout = kernel.contract.layout
    strings = sum(each.byte_count for each in kernel.contract.operation.arguments)
    return _work(kernel) * (20 * layout.limbs**2 + 500 * layout.lanes + 20 * strings)


def products_in_a_lap(kernel: Kernel) -> int:
    """Roughly, if each loop is taken once."""
    operation = kernel.contract.operation
    if not isinstance(operation, ProgramOperation):
        return 1
    return work_of(operation.function, kernel.contract.layout.p, 1, takes_one_lap=True)


def call_limit(kernel: Kernel) -> int:
    """The limit on a routine from one loop's head to the next, if each of its calls counts as one
    instruction."""
    if not isinstance(kernel.contract.operation, ProgramOperation):
        return 50 * _work(kernel)
    return 50 * (100 + 4 * products_in_a_lap(kernel))


def most_references(kernel: Kernel) -> int:
    """How often a test can afford to work out the kernel's results with Python's integers."""
    contract = kernel.contract
    operation = kernel.contract.operation
    steps = count = largest_count(contract)
    if isinstance(operation, ProgramOperation):
        steps = work_of(operation.function, 1, count)
    steps += 1 + sum(len(each.parts) for each in operation.arguments)
    return _REFERENCE_STEPS // (
        steps * (contract.layout.lanes if operation.name == "program" else 1)
    )
