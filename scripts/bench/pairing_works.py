"""The works on curves with a pairing. They follow the rules of works.py."""

from functools import cached_property

from emulate.model.formulas import load_source
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus

from . import peers
from .native import Call
from .works import Work, as_numbers, as_words

_FP12_WIDTH = 12
# By group: how many elements of Fp make a coordinate.
_DEGREES = {"g1": 1, "g2": 2}


class Field:
    """The field of a program, whose elements both sides keep in Montgomery form."""

    _more_text = ""

    def __init__(self, program):
        self._name = program

    @cached_property
    def _source(self):
        return load_source(self._name)

    @cached_property
    def p(self):
        return self._source.prime

    @property
    def size(self):
        return -(-self.p.bit_length() // 64) * 8

    def run(self, function, *arguments):
        """The results that the program's text gives on integers."""
        program = program_on(self._source.text + self._more_text, PlainModulus(self.p))
        return program.run(function, arguments)

    def any_numbers(self, source, count):
        return tuple(source.randrange(self.p) for _ in range(count))

    def room(self, count):
        return bytes(count * self.size)

    def encoded(self, numbers):
        return as_words(self.size, *(x * 256**self.size % self.p for x in numbers))

    def read(self, result, _returned=None):
        inverse_radix = pow(256, -self.size, self.p)
        return tuple(x * inverse_radix % self.p for x in as_numbers(self.size, result))


class Curve(Field):
    """A point is the numbers of x, and then those of y."""

    _more_text = """
def g1_lift(x: Fp) -> (Bit, G1):
    return is_square(x^3 + b), [x, sqrt(x^3 + b)]

def g2_lift(x: _Fp2) -> (Bit, G2):
    return is_square(x^3 + twist_b), [x, sqrt(x^3 + twist_b)]

def group_order(unused: Fp) -> Fp:
    return Fp(order)
"""

    def __init__(self, program, **generators):
        super().__init__(program)
        self._generators = generators

    @cached_property
    def order(self):
        [[order]] = self.run("group_order", (0,))
        return order

    def member(self, source, group):
        [point] = self.run(f"{group}_mul", source.randrange(1, self.order), self._generators[group])
        return point

    def any_point(self, source, group):
        """It is on the curve, but hardly ever in the group unless the cofactor is 1."""
        while True:
            exists, point = self.run(f"{group}_lift", self.any_numbers(source, _DEGREES[group]))
            if exists:
                return point


class _WithSameBuffers(Work):
    """The peer takes and gives what we do, unless `theirs` says otherwise."""

    def __init__(self, curve):
        self.curve = curve

    def ours(self, sample, _layout):
        return self._buffers(sample), self._read

    def theirs(self, sample, _symbol):
        return self._buffers(sample), self._read

    def _buffers(self, sample):
        return [self.curve.room(_FP12_WIDTH), *map(self.curve.encoded, sample)]

    def _read(self, result, _returned):
        return self.curve.read(result)


class Pairing(_WithSameBuffers):
    def sample(self, source):
        return self.curve.member(source, "g1"), self.curve.member(source, "g2")


class MillerLoop(Pairing):
    """Each side scales its lines in its own way, and a final exponentiation removes that."""

    def theirs(self, sample, _symbol):
        in_g1, in_g2 = sample
        return self._buffers([in_g2, in_g1]), self._read

    def _read(self, result, _returned):
        reduced = self.curve.read(result)
        call = Call(peers.blst("blst_final_exp"), self._buffers([reduced]))
        return self.curve.read(*call.outcome())


class FinalExp(_WithSameBuffers):
    def sample(self, source):
        return [self.curve.any_numbers(source, _FP12_WIDTH)]


class SubgroupTest(_WithSameBuffers):
    """Half of the points are in the group. Neither side takes a short cut for the others."""

    def __init__(self, curve, group):
        super().__init__(curve)
        self.group = group

    def sample(self, source):
        draw = source.choice((self.curve.member, self.curve.any_point))
        return draw(source, self.group)

    def _buffers(self, point):
        return [self.curve.encoded(point)]

    def _read(self, _result, returned):
        return bool(returned)


class Multiple(Work):
    """The scalar is below the order, since blst takes a slower way for any other."""

    def __init__(self, curve, group):
        self.curve = curve
        self.group = group

    def sample(self, source):
        top_bit = 1 << (self.curve.order.bit_length() - 1)
        return source.randrange(top_bit, self.curve.order), self.curve.member(source, self.group)

    def ours(self, sample, _layout):
        k, point = sample
        buffers = [self.curve.room(len(point)), as_words(32, k), self.curve.encoded(point)]
        return buffers, self.curve.read

    def theirs(self, sample, symbol):
        k, point = sample
        one = (1, 0)[: _DEGREES[self.group]]
        jacobian = self.curve.encoded(point + one)
        to_affine = peers.blst(symbol.replace("mult", "to_affine"))

        def read(result, _returned):
            call = Call(to_affine, [self.curve.room(len(point)), result])
            return self.curve.read(*call.outcome())

        return [bytes(len(jacobian)), jacobian, as_words(32, k), k.bit_length()], read


class Fp12Chain(Work):
    """The peer has another field of the same size, so the program's text judges our result."""

    is_in_place = True
    # So many that the conversions at the ends of a call hardly count.
    laps = 1000

    def __init__(self, field, peers_field):
        self.field = field
        self.peers_field = peers_field

    def sample(self, source):
        return [self.field.any_numbers(source, _FP12_WIDTH) for _ in range(2)]

    def ours(self, sample, _layout):
        return [*map(self.field.encoded, sample), self.laps], self.field.read

    def theirs(self, sample, _symbol):
        return [*map(self.peers_field.encoded, sample)], None

    def expected(self, sample):
        [product] = self.field.run("chain", *sample, self.laps)
        return product
