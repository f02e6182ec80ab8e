"""What is computed, and how each side takes its inputs and gives its result.

A work draws a `sample`. For that, `ours` and `theirs` each give the first contents of the buffers,
and a function that reads the outcome into a form that the two sides share. A number in place
of a buffer is passed by value. If the peer computes something else, then `theirs` gives no such
function, and `expected` gives the result that ours must have.
"""

from generator import load_spec


def as_words(size, *numbers):
    return b"".join(x.to_bytes(size, "little") for x in numbers)


def as_numbers(size, data, order="little"):
    return [int.from_bytes(data[at : at + size], order) for at in range(0, len(data), size)]


def _as_it_is(result, _returned):
    return result


class Work:
    # Whether the result replaces the first operand.
    is_in_place = False
    # How often one call of ours does what one call of the peer does.
    laps = 1


class X25519(Work):
    def sample(self, source):
        return source.randbytes(32), source.randbytes(32)

    def ours(self, sample, _layout):
        return [bytes(32), *sample], _as_it_is

    def theirs(self, sample, _symbol):
        return [bytes(32), *sample], _as_it_is


class Ed25519(Work):
    def sample(self, source):
        return source.randbytes(32)

    def ours(self, k, _layout):
        return [bytes(32), k], _as_it_is

    def theirs(self, k, _symbol):
        def read(result, _returned):
            x, y = as_numbers(32, result)
            return as_words(32, y | x % 2 << 255)

        return [bytes(64), k], read


class _OverPrime(Work):
    def __init__(self, prime):
        self.p = load_spec(prime).p
        self.size = -(-self.p.bit_length() // 64) * 8


class Ecdh(_OverPrime):
    """On y^2 = x^3 - 3x + b, where p = 3 mod 4."""

    def __init__(self, prime, b):
        super().__init__(prime)
        self.b = b

    def sample(self, source):
        while True:
            x = source.randrange(self.p)
            square = (x**3 - 3 * x + self.b) % self.p
            y = pow(square, (self.p + 1) // 4, self.p)
            if y * y % self.p == square:
                return source.getrandbits(8 * self.size), x, y

    def ours(self, sample, _layout):
        k, x, y = (each.to_bytes(self.size, "big") for each in sample)
        return [bytes(2 * self.size), k, x + y], lambda r, _: as_numbers(self.size, r, "big")

    def theirs(self, sample, symbol):
        k, *point = sample
        read = self._from_affine
        if "montj" in symbol:
            point = [each * 256**self.size % self.p for each in (*point, 1)]
            read = self._from_jacobian
        encoded = as_words(self.size, *point)
        return [bytes(len(encoded)), as_words(self.size, k), encoded], read

    def _from_affine(self, result, _returned):
        return as_numbers(self.size, result)

    def _from_jacobian(self, result, _returned):
        x, y, z = (each * pow(256, -self.size, self.p) for each in as_numbers(self.size, result))
        return [x * pow(z, -2, self.p) % self.p, y * pow(z, -3, self.p) % self.p]


class Kernel(_OverPrime):
    """Its result replaces its first operand, so each call waits for the one before."""

    def __init__(self, prime, name):
        super().__init__(prime)
        self.operands = 2 if name == "mul" else 1
        self.is_in_place = name != "is_square"

    def sample(self, source):
        return [source.randrange(self.p) for _ in range(self.operands)]

    def ours(self, sample, layout):
        return self._with_radix(sample, layout.radix)

    def theirs(self, sample, symbol):
        is_montgomery = "mont" in symbol or symbol.startswith("blst")
        return self._with_radix(sample, 256**self.size if is_montgomery else 1)

    def _with_radix(self, sample, radix):
        def read(result, returned):
            if not self.is_in_place:
                return bool(returned)
            return int.from_bytes(result, "little") * pow(radix, -1, self.p) % self.p

        return [as_words(self.size, x * radix % self.p) for x in sample], read
