"""Machine code for every form that the prover accepts, and for the neighbours of each."""

import itertools
import random
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import ziglang
from elftools.elf.elffile import ELFFile

from emulate.isa.arm_family.syntax import CONDITIONS
from emulate.isa.forms import accepted_forms, form_of
from emulate.isa.x86.decode import NARROW_NAMES
from emulate.model.image import Image, Section
from emulate.model.machines import MACHINES

CODE, SLOT = 0x100000, 64
_NUMBERS = (0, 1, 2, 3, 4, 7, 8, 12, 16, 24, 31, 32, 48, 63, 64, 200, 255, 4001, 0xFF00, -8, -16)
_X86_SIZES = {8: "byte", 16: "word", 32: "dword", 64: "qword", 128: "xmmword", 512: "zmmword"}
X86_CONDITIONS = ("e", "ne", "b", "ae", "be", "a", "s", "ns", "o", "no", "l", "ge", "le", "g")
_TAKES_A_LABEL = re.compile(r"(b|b\.cc|bl|blx|[ct]bn?z|j\w+|call|loop|adr) |ldr \w, #")
# LLVM takes no offset from here for these.
_SHORT_WITH_LABEL = {"cbz r, #": 0xB170, "cbnz r, #": 0xB970, "adr r, #": 0xA108}
_ONLY_IN_AN_IT = re.compile(r"(adc|sbc|and|orr|eor|bic|ls[lr]|asr|ror) r, r|(add|sub) r, #")
_RISCV_REGISTERS = ("a0", "t1", "zero", "ra", "gp", "tp", *(f"s{i}" for i in range(12)))
_TOKENS = re.compile(r"\{[rsd]\}|(?<![.\w/])[a-z]+\d*\b(?<!cc)|cc|#")


@dataclass(frozen=True)
class Mode:
    target: str
    thumb: bool = False

    @property
    def machine(self):
        return MACHINES[self.target]

    @property
    def vector_bits(self):
        return max(self.machine.vector_bits, default=0)

    @property
    def forms(self):
        return accepted_forms(self.machine)

    def __str__(self):
        return self.target + ("-thumb" if self.thumb else "")


def image_of(mode, programs):
    """Each program has a slot of its own."""
    data = b"".join(program.ljust(SLOT, b"\0") for program in programs)
    return Image((Section(CODE, data, True, False, alignment=SLOT),), {}, mode.machine.isa)


@cache
def instructions_in(mode, program):
    return list(image_of(mode, [program]).instructions(CODE, len(program), mode.thumb))


def is_accepted(mode, program):
    found = instructions_in(mode, program)
    is_whole = sum(each.size for each in found) == len(program)
    return is_whole and all(form_of(mode.machine.isa, each) in mode.forms for each in found)


def _x86_operand(token, generator, spread):
    names = list(NARROW_NAMES)[:spread]
    if found := re.fullmatch(r"r(64|32|16|8)", token):
        name = generator.choice(names)
        return (name, *NARROW_NAMES[name])[("64", "32", "16", "8").index(found[1])]
    if found := re.fullmatch(r"m(\d*)", token):
        base, index = generator.sample(list(NARROW_NAMES), 2)
        place = generator.choice((base, f"{base} + 8", f"{base} + {index}*4 - 24", "rsp + 16"))
        if found[1] == "128":  # most such accesses must be aligned
            place = place.replace("+ 8", "+ 32").replace("24", "48")
        return f"{_X86_SIZES[int(found[1])]} ptr [{place}]" if found[1] else f"[{place}]"
    counts = {"zmm": 32, "xmm": 16, "k": 8}
    if token in counts:
        return f"{token}{generator.randrange(min(spread, counts[token]))}"
    return generator.choice(X86_CONDITIONS) if token == "cc" else token


def _arm_operand(token, generator, spread):
    if token[0] == "{":
        first = generator.randrange(6)
        return (
            "{" + ", ".join(f"{token[1]}{first + i}" for i in range(generator.randint(1, 4))) + "}"
        )
    counts = {"r": 13, "s": 32, "d": 16, "q": 8, "x": 31, "w": 31, "z": 32, "p": 8}
    counts |= {"v": 32, "b": 32}
    if token in counts:
        return f"{token}{generator.randrange(min(spread, counts[token]))}"
    return generator.choice(CONDITIONS) if token == "cc" else token


def _riscv_text(form, generator, spread):
    name, _, shape = form.partition(" ")

    def operand(token):
        if token == "r":
            return generator.choice(_RISCV_REGISTERS[:spread])
        if token == "[r]":
            return f"{generator.choice((0, 8, -16, 200))}({generator.choice(_RISCV_REGISTERS[3:])})"
        if re.fullmatch(r"b.*|j|jal", name):
            return ". + 32"
        return str(generator.choice((0, 4, -8) if name == "jalr" else (*_NUMBERS, -1, 0xFFFFF)))

    return f"{name} {', '.join(map(operand, shape.split(', ') if shape else ()))}"


def text_for(mode, form, generator, spread):
    """An instruction of the form, if the assembler takes it. `spread` limits its registers."""
    if mode.machine.isa == "riscv":
        return _riscv_text(form, generator, spread)
    is_x86 = mode.machine.isa == "x86"
    if form in ("fldz", "fstp st0"):
        return "fldz; fstp st(0)"
    if string := re.match(r"(rep )?(movs|stos)[bdq](?= m\d+, [mr])", form):
        return string[0]

    def operand(found):
        if found.start() == 0:  # the branch `b` is no register
            return found[0]
        if found[0] != "#":
            return (_x86_operand if is_x86 else _arm_operand)(found[0], generator, spread)
        if _TAKES_A_LABEL.match(form) and found.end() == len(form):
            return ". + 32"
        if form.startswith(("ld1", "st1")) and found.end() == len(form):
            return f"#{generator.choice((4, 8, 16, 32, 48, 64))}"
        if re.search(r"xt\w #\]?$|lsl #\]", form):
            return f"#{generator.randrange(5)}"
        if re.match(r"(and|bic) .*sp", form):
            mask = generator.choice((15, 31, 63))
            return ("" if is_x86 else "#") + str(
                mask if form.startswith(("bic", "and r,")) else ~mask
            )
        if form.startswith("cmeq"):
            return "#0"
        if form.startswith(("rcl", "rcr")):
            return "1"
        if re.match("ps[lr]ldq|palignr|ext ", form):
            starts = (8, 24) if form.startswith("ext z") else (4, 8, 12)
            return ("" if is_x86 else "#") + str(generator.choice(starts))
        if form[found.start() - 1] == "[":
            # Capstone prints an index in hex from 10 on.
            is_a_byte = re.search(r"\.b\}?$", form[: found.start() - 1])
            return str(generator.randrange(9, 16) if is_a_byte else generator.randrange(2))
        if form.endswith("lsl #") and form[0] != "l" and generator.random() < 0.5:
            return f"#{generator.choice((12, 16))}"
        if form.startswith(("ldrd", "strd")):
            return f"#{generator.choice((8, -16, 200))}"
        if form.startswith("vext.") or "mul vl" in form:
            return f"#{generator.choice((0, 1) if 'mul vl' in form else (1,))}"
        if re.match(r"s[ha][lr] [rm](8|16)", form):
            return str(generator.randint(1, 7))
        if re.match(r"(s[ha][lr]d?|bt\w?|ro[lr]x?|v?ps[lr][la]q) ", form):
            return ("" if is_x86 else "#") + str(generator.choice((1, 2, 3, 7, 15, 31, 63)))
        wide = (0x123456789ABC,) * 20 if form.startswith("movabs") else ()
        return ("" if is_x86 else "#") + str(generator.choice(_NUMBERS + wide))

    # LLVM crashes on a halfword at pc with no offset.
    text = _TOKENS.sub(operand, form).replace("[pc]", "[pc, #0]")
    if re.match(r"s[ha][lr]d? .*, r8$", form):
        text = text.rpartition(" ")[0] + " cl"
    if text.startswith(("ld1", "st1")):
        numbers = itertools.count(generator.randrange(28))
        text = re.sub(r"\bv\d+", lambda _: f"v{next(numbers)}", text)
    if is_x86 and (_TAKES_A_LABEL.match(form) and form[-1] == "#"):
        text = f".att_syntax; {text}; .intel_syntax noprefix"
    if mode.thumb and (opcode := _SHORT_WITH_LABEL.get(form)):
        text = f".inst.n {opcode | generator.randrange(8)}"
    if form.startswith(("ldrd", "strd")) and not mode.thumb:
        first = 2 * generator.randrange(6)
        text = re.sub(r"r\d+, r\d+", f"r{first}, r{first + 1}", text, count=1)
    if mode.thumb and _ONLY_IN_AN_IT.fullmatch(form):
        text = "it lo; " + text.replace(" ", "lo ", 1)
    if text.startswith("vpxorq"):
        text = re.sub(r"(zmm\d+), zmm\d+$", r"\1, \1", text)
    if found := re.fullmatch(r"it([te]*) (\w+)", text):
        opposite = CONDITIONS[CONDITIONS.index(found[2]) ^ 1]
        for letter in "t" + found[1]:
            condition = found[2] if letter == "t" else opposite
            text += f"; add{condition} r{generator.randrange(3)}, r1, r2"
    if found := re.fullmatch("auti([ab])sp", text):
        text = f"paci{found[1]}sp; {text}"
    if text.startswith("movprfx"):
        text += "; mul {0}.d, p0/m, {0}.d, z31.d".format(text.split()[1].rstrip(","))
    return text


def assemble(mode, texts, folder):
    """The bytes of each text that the assembler takes. Semicolons separate instructions."""
    head = {"arm": ".syntax unified;.fpu neon-vfpv4", "x86": ".intel_syntax noprefix"}
    state = f";.{'thumb' if mode.thumb else 'arm'}" if mode.machine.isa == "arm" else ""
    source, compiled = folder / "forms.s", folder / "forms.o"
    command = [Path(ziglang.__file__).with_name("zig"), "clang", *mode.machine.assembler_flags]
    while True:
        lines = (f".p2align 2; s{i}: {text}; e{i}:" for i, text in enumerate(texts))
        source.write_text("\n".join([head.get(mode.machine.isa, "") + state, *lines, ""]))
        done = subprocess.run([*command, "-c", source, "-o", compiled], capture_output=True)
        if not done.returncode:
            break
        refused = {int(line) - 2 for line in re.findall(rb"\.s:(\d+):\d+: error", done.stderr)}
        assert refused, done.stderr
        texts = [text for index, text in enumerate(texts) if index not in refused]
    with compiled.open("rb") as file:
        elf = ELFFile(file)
        code = elf.get_section_by_name(".text").data()
        at = {s.name: s["st_value"] for s in elf.get_section_by_name(".symtab").iter_symbols()}
    return [code[at[f"s{i}"] : at[f"e{i}"]] for i in range(len(texts))]


def _computes_with_its_pointer(mode, program):
    """The records refuse that, so it would leave its form untested."""
    text = instructions_in(mode, program)[0].text
    return re.search(
        r"\[[rx](\d+)\]?, [rwx]\1\b|\[(sb|sl|fp|ip)\]?, \2\b|^st\w+ .*[rwx](\d+),.* \[[rx]\3\b",
        text,
    )


def examples(mode, forms, folder, each, seed=0):
    """By form, up to `each` programs that start with it."""
    generator, found = random.Random(seed), {}
    for tries in (each, 20, 200):
        wanted = sorted(forms - found.keys())
        texts = [
            text_for(mode, form, generator, generator.choice((2, 7, 32)))
            for form in wanted
            for _ in range(tries)
        ]
        for program in dict.fromkeys(assemble(mode, texts, folder)):
            if (
                program
                and is_accepted(mode, program)
                and not _computes_with_its_pointer(mode, program)
            ):
                first, *rest = instructions_in(mode, program)
                subject = rest[0] if rest and first.name.startswith("pac") else first
                for instruction in (first, *rest) if first.name in ("fldz", "it") else (subject,):
                    found.setdefault(form_of(mode.machine.isa, instruction), []).append(program)
    return {form: programs[:each] for form, programs in found.items()}


def neighbours(mode, programs, count, seed=0):
    """Accepted encodings that no assembler chose: a few bits away from one, or wholly random."""
    generator, found = random.Random(seed), {}

    def shape_of(program):
        """A changed length or a changed IT would leave a branch with something after it."""
        found = instructions_in(mode, program)
        return len(found), [each.name for each in found if len(found) > 1]

    while len(found) < count:
        program = generator.choice(programs)
        value = int.from_bytes(program, "little")
        for _ in range(generator.choice((1, 1, 2, 3, 24))):
            value ^= 1 << generator.randrange(8 * len(program))
        changed = value.to_bytes(len(program), "little")
        if is_accepted(mode, changed) and shape_of(changed) == shape_of(program):
            found[changed] = None
    return list(found)


def chains(mode, folder, count, seed=0):
    """Short programs on three registers, in which one result feeds the next instruction."""
    generator = random.Random(seed)
    unfit = re.compile(
        r"\[[^#]|\bm\d*\b|sp|pc|\{[rsd]|div|^(b|bl?[xr]?|b\.cc|[ct]bn?z|j\w*|call|ret|it\w*)\b"
        r"|^(loop|leave|repz|ldr|rem|b(eq|ne|[lg][te])[uz]?\b)"
    )
    forms = sorted(form for form in mode.forms if not unfit.search(form))
    texts = [text_for(mode, generator.choice(forms), generator, 3) for _ in range(4 * count)]
    singles = [each for each in assemble(mode, texts, folder) if is_accepted(mode, each)]
    return [b"".join(generator.choices(singles, k=generator.randint(2, 5))) for _ in range(count)]
