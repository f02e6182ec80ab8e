"""Programs for the sweep, the mutants and the tests."""

from unittest import mock

from emulate.model.programs.files import ProgramFile
from generator import compile_formula

# Between them they have every kind of loop, call, lookup and frame.
# Its loop goes into lanes for p25519.
LADDER = """
def ladder(k: Bits[9], x1: Fp, P: Fp[2], Q: Fp[2]) -> Fp[2]:
    for bit in k:
        P, Q = cswap(bit, P, Q)
        a, b, c, d = P[0] + P[1], P[0] - P[1], Q[0] + Q[1], Q[0] - Q[1]
        e, s, t = a^2 - b^2, d * a + c * b, d * a - c * b
        P, Q = cswap(bit, [a^2 * b^2, e * (a^2 + 121665 * e)], [s^2, x1 * t^2])
    return P
"""
# It can run as eight instances, for 2^89 - 1.
ON_BITS = """
def f(k: Bits[17], u: Bits[88], c: Bit) -> (Bit, Bits[96]):
    x = Fp(u)
    y = [x, x + 3][k[16]]
    z = [x, y, x^2, Fp(7)][k[0:2]]
    for i in range(16):
        y, z = select(k[i] != c, y, z - 1)^2, y * z
    return k[9] & c, bits(y + z)
"""
SAMPLES = {
    "ladder": """
def f(k: Bits[12], a: Fp, b: Fp):
    swap = Bit(0)
    for i in reversed(range(12)):
        a, b = cswap(swap != k[i], a, b)
        swap = k[i]
        a, b = a * b, b^2 + 3
    return a, b
""",
    "windows": """
def f(x: Fp, k: Bits[15]) -> Fp:
    table = [x^j + j for j in range(8)]
    r = x
    for i in reversed(range(5)):
        for _ in range(3):
            r = r^2 + x
        r = r * table[k[3 * i:3 * i + 3]]
    return r
""",
    "arrays": """
def f(n: Count, a: Fp[n], x: Fp):
    total = Fp(1)
    for i in reversed(range(n)):
        total = total * x + a[i]
    return [each * total for each in a], total
""",
    "calls": """
def _mix(a, b):
    for _ in range(4):
        a, b = a * b + a, (a - b)^2 + b * b
    return [a * b, a - b] + [(a + j * b)^2 * (b - j * a) for j in range(1, 5)]

def f(a: Fp, b: Fp, c: Bit):
    u = _mix(a, b)
    v = _mix(u[0] + u[2], u[1] * u[3])
    w = _mix(select(c, v[0], u[4]), v[1] + v[5])
    return is_zero(w[2] - v[3]), [w[0], w[1] + w[3], w[4] * w[5]]
""",
    "rounds": """
C = [Fp(3)^(i + 50) for i in range(40)]

def f(s: Fp[2], n: Count) -> Fp[2]:
    for _ in range(n):
        for r in range(20):
            s = [(s[1] + C[2 * r])^3, s[0] + s[1] * C[2 * r + 1]]
    return s
""",
}
# It has each kind of kernel on residues.
IN_RESIDUES = """
def f(a: Fp2, t: Fp[4], k: Bits[2], c: Bit):
    b = a^2 - 5 * a + t[k]
    return select(c, b * a, -b)
"""
_FIELDS = {"Fp": "", "Fp2": "", "K": "K = extension(Fp2, 2, _c)\n"}
_NON_SQUARE = "_c = [Fp2(j, 1) for j in range(40) if not is_square(Fp2(j, 1))][0]\n"


def build_program(folder, text, prime="2^61-1", target="aarch64", **options):
    options = {"effort": 0, "prefix": "p", **options}
    output = compile_formula(ProgramFile("program", text), prime, target, **options)
    return output.write(folder, force=True)


def build_in_residues(folder, text, prime="2^127+29", target="x86-64", **options):
    """Whether or not that is the quickest way."""
    with (
        mock.patch("generator.compiler.programs._is_worth_lanes", return_value=False),
        mock.patch("generator.compiler.rns.Residues._is_cheap", return_value=True),
        mock.patch("generator.compiler.simd._cycles", lambda plan, *_: int(not plan.stages)),
    ):
        return build_program(folder, text, prime, target, **options)


class _Writer:
    def __init__(self, source, field):
        self.source, self.field, self.lines = source, field, []
        self.elements, self.flags = ["a", "b", "t[0]", "t[1]", "t[2]", "t[3]"], ["c", "d"]

    def flag(self, laps):
        choose = self.source.choice
        return choose(
            [
                *self.flags,
                f"k[{self.source.randrange(24)}]",
                *(f"k[{lap} + {self.source.randrange(8)}]" for lap in laps),
                f"~{choose(self.flags)}",
                f"({choose(self.flags)} {choose(['&', '|', '!='])} k[3])",
                f"is_zero({choose(self.elements)})",
                f"select({choose(['c', '~d'])}, k[1], {choose(self.flags)})",
                f"m[{self.source.randrange(11)}]",
            ]
        )

    def bits(self, laps):
        """Eleven of them."""
        start = self.source.randrange(14)
        return self.source.choice(
            [
                f"select({self.flag(laps)}, m, k[{start}:{start + 11}])",
                f"m[1:] + Bits([{self.flag(laps)}])",
                f"m[5:] + k[{start}:{start + 5}]",
                "m & 0x5A3 | 4",
                "m >> 3",
            ]
        )

    def element(self, laps, depth=2):
        choose = self.source.choice
        if not depth:
            picked = (f"t[k[2 * {lap}:2 * {lap} + 2]]" for lap in laps)
            return choose([*self.elements, *picked, *(f"t[{x}]" for x in laps), "t[k[5:7]]"])
        x, y = (self.element(laps, self.source.randrange(depth)) for _ in range(2))
        number = choose([0, 1, 2, 3, 7, 121665, -5, 2**70])
        forms = [f"{x} {sign} {y}" for sign in "+-**"]
        forms += [f"{x}^{choose([2, 2, 3, 5])}", f"-{x}", f"{number} * {x}", f"{x} + {number}"]
        forms += [f"select({self.flag(laps)}, {x}, {y})", f"_step({x}, {y})", f"{x} / 2", x]
        if self.field == "Fp":
            forms += [f"{x} + Fp(k[3:20])", f"Fp(bits({x})[1:17])"]
        else:
            forms += [f"conj({x})", f"{x} * {y}[0]", f"{self.field}({x}[1], {y}[0])"]
        return f"({choose(forms)})"

    def statements(self, count, laps=()):
        indent = "    " * (1 + len(laps))
        for _ in range(count):
            one, other = self.source.sample(self.elements, 2)
            kind = self.source.randrange(9)
            if kind < 2 and len(laps) < 2:
                laps_of = self.source.choice(["range(4)", "reversed(range(3))", "range(1, 4, 2)"])
                is_open = self.source.random() < 0.25
                lap = "ij"[len(laps)]
                self.lines.append(f"{indent}for {lap} in {'range(n)' if is_open else laps_of}:")
                self._body(laps, "" if is_open else lap)
            elif kind == 2:
                swap = f"cswap({self.flag(self._known(laps))}, {one}, {other})"
                self.lines.append(f"{indent}{one}, {other} = {swap}")
            elif kind == 3:
                self.lines.append(f"{indent}c, d = {self.flag(self._known(laps))}, c")
            elif kind == 5:
                self.lines.append(f"{indent}m = {self.bits(self._known(laps))}")
            elif kind == 4:
                self.lines.append(f"{indent}{one}, {other} = {other}, {one}")
            else:
                self.lines.append(f"{indent}{one} = {self.element(self._known(laps))}")

    def _known(self, laps):
        return [lap for lap in laps if lap]

    def _body(self, laps, lap):
        self.statements(self.source.randint(1, 3), (*laps, lap))


def random_program(source):
    """It exports f."""
    field = source.choice(["Fp", "Fp", "Fp2", "Fp2", "K"])
    writer = _Writer(source, field)
    writer.statements(source.randint(2, 5))
    head = (_NON_SQUARE if field == "K" else "") + _FIELDS[field]
    parameters = f"a: {field}, t: {field}[4], k: Bits[24], c: Bit, n: Count"
    return "\n".join(
        [
            f"{head}def _step(x, y):\n    return (x + y) * (x - y) + x * y",
            f"def f({parameters}):\n    b, d, m = a + 1, k[0], k[2:13]",
            *writer.lines,
            f"    return {source.choice(['a', 'b', 'a * b'])}, t, c != d, m",
        ]
    )
