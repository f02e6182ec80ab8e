"""From a function's graph to its field form: inline the calls, and flatten the towers."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from operator import mul
from typing import Any

from emulate.errors import BadInput
from emulate.model.programs.graph import Function, Loop, Wire
from emulate.model.programs.kernels import root_in_fp
from emulate.model.programs.meaning import ProgramOperation
from emulate.model.programs.types import BIT, Bits, Row, Several, Type, size_of
from emulate.model.rings import Modulus, PlainModulus
from emulate.model.towers import Tower, minus, negated, plus

from ..algebra import extensions
from ..algebra.chains import addition_chain
from . import tower_calls
from .terms import MOST_ADDITIONS, Form, Term
from .tower_methods import Methods, Numbers, unreduced
from .tower_products import Prices, product_in
from .wiring import wired

# Past this many steps in one function, its code would outgrow any cache and its proof take minutes.
MOST_STEPS = 30_000
_ARITHMETIC = ("add", "sub", "neg", "mul", "sqr", "inv", "conjugate")


@dataclass(frozen=True)
class Style:
    """What a back end can take."""

    modulus: Modulus
    # The keys of the functions that stay as calls.
    outlined: Collection[str] = ()
    # For a machine with nothing but sums and products in Fp: the method for Fp2.
    only_in_fp: extensions.Method | None = None
    # For one of the field's own operations, whose proof looks for the products of its text. It may
    # call the kernel `sqrt`.
    is_a_kernel: bool = False
    most_steps: int = MOST_STEPS
    # If products in tall towers are to be calls: by name, those that the forms have called.
    products: dict[str, ProgramOperation] | None = None
    # A tower is tall if it is wider than this.
    widest_inlined: int = 2
    # For calls on words. The methods in a tower above Fp2 are the cheapest by these.
    prices: Callable[[], Prices] | None = None
    # For a back end that flattens them itself. The detail of each such step is then its tower.
    keeps_towers: bool = False


class Rewriter:
    def __init__(self, name: str, style: Style) -> None:
        modulus = PlainModulus(style.modulus.p, style.modulus.nonresidue)
        self.style, self.form = (
            style,
            Form(name, modulus, 0 if style.is_a_kernel else MOST_ADDITIONS),
        )

    def inline(self, function: Function, arguments: Sequence[int]) -> list[int]:
        form = self.form
        values: dict[int, Any] = dict(zip(function.parameters, arguments, strict=True))
        outer_line = form.line
        for index in (each for each in function.order if each not in values):
            step, operands, detail = function.nodes[index]
            form.line = function.lines[index] if function.lines[index] > 0 else outer_line
            given = [values[each] for each in operands]
            values[index] = self.step(step, given, function.types[index], detail)
            if len(form.nodes) > self.style.most_steps:
                raise BadInput(f"line {form.line}: it has over {self.style.most_steps} steps")
        return [values[node] for node in function.results]

    def step(self, step: str, given: Sequence[Any], kind: Type, detail: Any = None) -> Any:
        """A call or a loop gives a list of nodes, and any other step one."""
        form = self.form
        match step:
            case "constant":
                return form.constant(detail, kind)
            case "result":
                return given[0][detail]
            case "call":
                return self._call(detail, given, kind)
            case "loop":
                return self._loop(detail, given, kind)
            case "pack":
                return form.pack(given, kind)
            case "part" if not given[1:]:
                return form.part(given[0], detail.start, kind)
            case "select":
                return self._select(given[0], given[1:], kind)
            case "wire":
                return wired(form, given, kind, detail)
            case "is_zero":
                return form.is_zero(given[0])
            case "is_square" if root := self._root_taken(given[0]):
                return form.shared("result", [root], BIT, 1)
            case "from_bits":
                return self._from_bits(given[0])
            case "power" if self.style.only_in_fp:
                return self._by_a_chain(Term(form, given[0], form.fp), detail).index
        if step in _ARITHMETIC and isinstance(kind, Tower):
            return self._arithmetic(step, given, kind)
        return form.folded(step, given, kind, detail)

    def _several(self, step: str, operands: Sequence[int], kind: Type, detail: Any) -> list[int]:
        assert isinstance(kind, Several)
        whole = self.form.shared(step, operands, kind, detail)
        return [self.form.shared("result", [whole], x, at) for at, x in enumerate(kind.types)]

    def _call(self, function: Function, given: Sequence[int], kind: Type) -> list[int]:
        form = self.form
        if function.key in self.style.outlined:
            return self._several("call", given, kind, function)
        if self.style.is_a_kernel and function.key == root_in_fp(form.modulus).key:
            return self._several("sqrt", given, Several((form.fp, BIT)), None)[:1]
        return self.inline(function, given)

    def _root_taken(self, square: int) -> int | None:
        nodes = enumerate(self.form.nodes if self.style.is_a_kernel else ())
        return next((index for index, node in nodes if node[:2] == ("sqrt", (square,))), None)

    def _loop(self, loop: Loop, given: Sequence[int], kind: Type) -> list[int]:
        body = field_form(loop.body, self.style, self.form.line)
        return self._several("loop", given, kind, replace(loop, body=body))

    def _is_scattered(self, operands: Sequence[int]) -> bool:
        return any(self.form.nodes[each].step == "pack" for each in operands)

    def _terms(self, node: int) -> tuple[Term, ...]:
        form = self.form
        return tuple(
            Term(form, form.part(node, at, form.fp), form.fp) for at in range(form.width(node))
        )

    def _select(self, bit: int, both: Sequence[int], kind: Type) -> int:
        form = self.form
        if not self._is_scattered(both):
            return form.select(bit, both[0], both[1], kind)
        pairs = zip(*map(self._terms, both), strict=True)
        return form.pack([form.select(bit, x.index, y.index, form.fp) for x, y in pairs], kind)

    def _from_bits(self, bits: int) -> int:
        """A piece as long as an encoding is unpacked with no Montgomery factor, and then scaled."""
        form, size = self.form, size_of(self.form.types[bits])
        if form.known(bits) is not None:
            return form.folded("from_bits", [bits], form.fp)
        whole = form.fp.p.bit_length() + -form.fp.p.bit_length() % 8
        total: Any = 0
        for start in range(0, size, whole):
            wires = [Wire(0, start, length := min(whole, size - start))]
            wires += [Wire(None, 0, whole - length)] if length < whole else []
            piece = (
                bits if size == whole else form.shared("wire", [bits], Bits(whole), tuple(wires))
            )
            unpacked = Term(form, form.shared("unpack_any", [piece], form.fp), form.fp)
            total = unpacked * (self.style.modulus.radix << start) + total
        return int(total.index)

    def _arithmetic(self, step: str, given: Sequence[int], kind: Tower) -> int:
        form = self.form
        if self.style.keeps_towers:
            called = self._as_a_call(step, given, kind)
            return form.folded(step, given, kind, kind) if called is None else called
        if kind == form.fp or (kind == form.fp2 and self._suits_a_kernel(step, given)):
            return self._whole(step, [Term(form, each, kind) for each in given]).index
        if step in ("add", "sub", "neg") and kind.base and kind.base.base:
            starts = range(0, kind.width, kind.base.width)
            columns = ([form.part(each, at, kind.base) for each in given] for at in starts)
            return form.pack([self._arithmetic(step, each, kind.base) for each in columns], kind)
        x, y = self._terms(given[0]), self._terms(given[-1])
        if (called := self._as_a_call(step, given, kind)) is not None:
            return called
        terms = {
            "add": lambda: plus(x, y),
            "sub": lambda: minus(x, y),
            "neg": lambda: negated(x),
            "conjugate": lambda: kind.conjugate(x),
            "inv": lambda: kind.inverse(x, lambda each: self._whole("inv", [each])),
        }.get(step, lambda: self._product(kind, x, y))()
        return form.pack([each.index for each in terms], kind)

    def _as_a_call(self, step: str, given: Sequence[int], kind: Tower) -> int | None:
        products = self.style.products
        is_tall = kind.width > self.style.widest_inlined
        if products is None or not is_tall or step not in tower_calls.EXPRESSIONS:
            return None
        if self.style.keeps_towers and any(self.form.known(each) for each in given):
            return None
        zeros = [[term.integer == 0 for term in self._terms(each)] for each in given]
        if any(each.count(False) <= 2 for each in zeros):
            return None
        operation = tower_calls.operation_for(step, kind, zeros, self.form.modulus)
        function = products.setdefault(operation.function.name, operation).function
        passed = list(map(self._without_zeros, given))
        return self._several("call", passed, Several((kind,)), function)[0]

    def _without_zeros(self, node: int) -> int:
        others = [term.index for term in self._terms(node) if not term.is_zero()]
        is_dense = len(others) == self.form.width(node)
        return node if is_dense else self.form.pack(others, Row(len(others)))

    def _is_small(self, node: int) -> bool:
        """Whether it is a constant with two parts, by each of which additions can multiply."""
        parts = self._terms(node) if self.form.known(node) else ()
        return bool(parts) and all(each.is_cheap_factor() and not each.is_zero() for each in parts)

    def _suits_a_kernel(self, step: str, given: Sequence[int]) -> bool:
        """Whether a step in Fp2 is best done whole."""
        if self.style.only_in_fp or self.style.is_a_kernel:
            return False
        if step == "mul" and self.style.prices and any(map(self._is_small, given)):
            return False
        if not self._is_scattered(given):
            return True
        has_zero = any(term.integer == 0 for each in given for term in self._terms(each))
        return step in ("mul", "sqr", "inv") and not has_zero

    def _whole(self, step: str, terms: Sequence[Term]) -> Term:
        x, y = terms[0], terms[-1]
        if step == "inv" and self.style.only_in_fp and not x.known:
            return self._by_a_chain(x, x.kind.p - 2)
        if step in ("inv", "conjugate"):
            return replace(x, index=self.form.folded(step, [x.index], x.kind))
        if step in ("add", "sub"):
            return x + y if step == "add" else x - y
        return -x if step == "neg" else x * y

    def _by_a_chain(self, x: Term, exponent: int) -> Term:
        powers = [x]
        for base, squarings, factor in addition_chain(exponent):
            power = powers[base]
            for _ in range(squarings):
                power *= power
            powers.append(power if factor is None else power * powers[factor])
        return powers[-1]

    def _product(self, tower: Tower, x: Sequence[Term], y: Sequence[Term]) -> Sequence[Term]:
        if method := self.style.only_in_fp:
            methods: Methods = {(floor.width, False): method for floor in tower.floors}
            return unreduced(tower, x, y, methods, Numbers(mul, Term.is_zero))
        prices = self.style.prices
        return product_in(tower, x, y, prices() if prices and tower.width > 2 else ())


def field_form(function: Function, style: Style, line: int = 0) -> Form:
    rewriter = Rewriter(function.name, style)
    form = rewriter.form
    form.line = line
    for node in function.parameters:
        form.add_parameter(function.types[node], function.lines[node])
    form.results = rewriter.inline(function, form.parameters)
    return form
