"""The helpers that read a string of bits at a public position, and a table at a secret index."""

from dataclasses import replace

from .layout import Layout
from .programs.bit_strings import WIDEST_WINDOW
from .programs.indexing import WIDEST_LOOKUP
from .programs.limits import MOST_BITS
from .rings import Ring
from .rns import Rns
from .signatures import Argument, IsSet, Operation, Values, in_rns

# By key, the least and the most that a shape may say.
SIZES = {"size": (1, MOST_BITS), "length": (1, WIDEST_WINDOW), "index": (1, WIDEST_LOOKUP)}
SIZES |= {"width": (1, 1 << 12)}


def _string(name: str, bits: int) -> Argument:
    return Argument(name, "bytes", below="any", byte_count=-(-bits // 8), is_exact=True)


def _position(places: int) -> Argument:
    return Argument("n", "word", native=True, bounds=(places,), is_position=True, cases=places)


def bit_at(layout: Layout, size: int) -> Operation:
    a = _string("a", size)
    return Operation(
        "bit_at",
        "bit n of a",
        (a, _position(size)),
        lambda f, v: {},
        flag=lambda f, v: IsSet(f.field(v["a"], 8 * a.byte_count, v["n"], 1)),
        true_is=1,
        needs_bytes=True,
    )


def bits_at(layout: Layout, size: int, length: int) -> Operation:
    a = _string("a", size)
    r = Argument("r", "bytes", False, True, "any", byte_count=1)
    return Operation(
        "bits_at",
        f"r = the {length} bits of a from bit n on",
        (r, a, _position(size - length + 1)),
        lambda f, v: {"r": f.field(v["a"], 8 * a.byte_count, v["n"], length)},
        exact=True,
        needs_bytes=True,
    )


def lookup(layout: Layout, index: int, width: int) -> Operation:
    r = Argument("r", "element", read=False, written=True, width=width)
    table = Argument("a", "element", width=width << index)
    k = Argument("k", "bytes", below="any", byte_count=1, cases=1 << index)

    def results(f: Ring, v: Values) -> Values:
        chosen = f.field(v["k"], 8, 0, index)
        columns = ([v[part] for part in table.parts[at::width]] for at in range(width))
        return {part: f.at_index(chosen, each) for part, each in zip(r.parts, columns, strict=True)}

    formula = f"r = the entry of a that the low {index} bits of k pick"
    return Operation("lookup", formula, (r, table, k), results, needs_bytes=True)


def lookup_in(form: Rns, operation: Operation) -> Operation:
    """A lookup means the same whatever the form of its elements."""
    return replace(operation, arguments=tuple(in_rns(x, form) for x in operation.arguments))


INDEXED = {maker.__name__: maker for maker in (bit_at, bits_at, lookup)}
