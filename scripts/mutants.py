"""Copies of a kernel's source that each differ by one edit.

The edits are made to the text that the assembler prints, which has one instruction on each line and
no macros, whatever the syntax of the source.
"""

import re
from dataclasses import replace
from itertools import cycle

from emulate import BadInput
from emulate.run.assemble import build_image
from emulate.run.builds.portable import resolved_text
from emulate.run.counts import Trace
from emulate.run.interpreter import Interpreter
from emulate.run.objects import is_c, is_object, object_of, preprocessor_flags
from emulate.run.runner import Runner
from emulate.run.testing import calls
from emulate.run.toolchain import zig_output

KINDS = ("insert", "carry", "register", "drop", "constant", "operation", "swap")
_TRIES_FOR_A_KIND = 40

# A register is replaced by another that the same pattern matches.
_REGISTERS = {
    "arm": (r"\b(?:r\d+|lr)\b", r"\bs\d+\b", r"\bd\d+\b", r"\bq\d+\b"),
    "a64": (r"\bx(?:\d+|zr)\b", r"\bw(?:\d+|zr)\b", *(rf"\b{c}\d+\b" for c in "zvqdp")),
    "x86": (
        r"%r(?:\d+|[a-d]x|[sd]i|bp)\b",
        r"%(?:r\d+d|e\w\w)\b",
        *(rf"%{name}\d+" for name in ("xmm", "ymm", "zmm", "k")),
    ),
    "riscv": (r"\b(?:[ast]\d+|ra|zero)\b",),
}
_NUMBER = re.compile(r"(?:(?<=[#$\[+])|(?<=\s)(?=-?\d+(?:\(|$)))-?(?:0x[0-9a-f]+|\d+)\b")
# Each of these ignores a carry, fails to give one, or uses the wrong flag.
_CARRY_SLIPS = (
    *(("adc", "add"), ("sbc", "sub"), ("sbb", "sub"), ("adcs", "adc"), ("sbcs", "sbc")),
    *(("adds", "add"), ("subs", "sub"), ("adcx", "adox"), ("adox", "adcx"), ("adcx", "add")),
    *(("adox", "add"), ("umaal", "umlal"), ("umlal", "umull"), ("vmlal", "vmull")),
    *(("vsra", "vshr"), ("mla", "mul"), ("sltu", "slt"), ("sltu", "xor")),
)
# A name that starts with one member of a group may start with another instead.
_RELATIVES = """
    add adc sub sbc sbb; and orr eor bic; and or xor; lsl lsr asr ror; shl shr sar; shld shrd;
    mul umulh; madd msub; umull umlal umaal smull; mov mvn; neg not; cmp cmn tst; cmp test;
    csel csinc csinv; cset csetm; cmovb cmovae cmove cmovne; ldr ldrh ldrb; str strh strb;
    vadd vsub; vmlal vmlsl vmull; vand vorr veor vbic; vshr vsra vrshr vshl; vpadd vpsub;
    vpand vpor vpxor; vpsll vpsrl vpsra; vpmadd52l vpmadd52h; mla mls mul; zip1 zip2 uzp1 uzp2;
    sll srl sra; mul mulh mulhu; seqz snez; lw lh lb; ld lw; sw sh sb; sd sw
"""
_CONDITIONS = ("lo", "hs", "eq", "ne", "hi", "ls", "mi")
# These small instructions disturb only a register or a flag, so that some of them do no harm.
_INSERTIONS = {
    "arm": "add.w R, R, #1; adc R, R, #0; adds.w R, R, #0; cmp R, R; mov R, R; eor R, R, R;"
    "bic R, R, #1; orr R, R, #0x80000000; uxth R, R; lsl R, R, #1; str R, [sp, #-4]",
    "a64": "add R, R, #1; adc R, R, xzr; adds R, R, #0; cmp R, R; mov R, R; eor R, R, R;"
    "and R, R, #-2; orr R, R, #0x8000000000000000; csel R, R, R, eq; lsl R, R, #1;"
    "str R, [sp, #-8]",
    "x86": "addq $1, R; adcq $0, R; clc; stc; cmpq R, R; movq R, R; xorq R, R; testq R, R;"
    "andq $-2, R; cmoveq R, R; shlq $1, R; leaq 1(R), R; movq R, -8(%rsp)",
    "riscv": "addi R, R, 1; sltu R, R, R; mv R, R; xor R, R, R; andi R, R, -2; slli R, R, 1;"
    "add R, R, R; sw R, -8(sp)",
}


def _is_instruction(line):
    return bool(re.match(r"\t[a-z]", line))


def _replace_one(pattern, make, line, generator):
    found = list(re.finditer(pattern, line))
    if not found:
        return line
    match = generator.choice(found)
    return line[: match.start()] + make(match[0]) + line[match.end() :]


def _printed(manifest, source, folder):
    flags = manifest.machine.assembler_flags
    if is_c(source):
        to_text = replace(
            manifest, machine=replace(manifest.machine, assembler_flags=(*flags, "-S"))
        )
        text = object_of(to_text, source, folder / "compiled.s").read_text()
    else:
        options = (*preprocessor_flags(manifest), "-E", "-P", "-x", "assembler-with-cpp")
        text = zig_output("clang", *flags, *options, source.resolve()).stdout
    include = (f"-I{source.parent.resolve()}", *manifest.sources.include_flags)
    text = resolved_text(text, flags, include, folder)[0]
    # The assembler prints this directive after its label, but reads it only before one.
    return re.sub(r"(?m)^(.*:\n)(\t\.thumb_func\n)", r"\2\1", text)


class Listing:
    """The file that holds a kernel, as the assembler prints it, in a folder where it is edited."""

    def __init__(self, manifest, kernel, folder):
        texts = {x: _printed(manifest, x, folder) for x in manifest.files if not is_object(x)}
        if not texts:
            raise BadInput(f"{manifest.source} is an object file, so it cannot be mutated")
        source = max(texts, key=lambda file: f"\n{kernel.symbol}:" in texts[file])
        self.lines = [
            re.sub(r"\s(?:@|//|#)\s.*", "", line) if _is_instruction(line) else line
            for line in texts[source].split("\n")
        ]
        others = [file for file in manifest.files if file != source]
        objects = tuple(object_of(manifest, x, folder / f"{n}.o") for n, x in enumerate(others))
        sources = replace(manifest.sources, files=objects, defines={})
        self.manifest = replace(manifest, source=folder / "mutant.S", sources=sources)
        self.original = self.image({})
        places = (i for i, line in enumerate(self.lines) if _is_instruction(line))
        self._labels = {index: f"mutation_line_{index}" for index in places}
        self._labelled = self.image({i: f"{x}:\n{self.lines[i]}" for i, x in self._labels.items()})

    def image(self, edit):
        """An edit gives the new text of some lines, by their index."""
        lines = (edit.get(index, line) for index, line in enumerate(self.lines))
        self.manifest.source.write_text("\n".join(lines))
        return build_image(self.manifest)

    def executed_by(self, kernel):
        manifest, image = self.manifest.for_kernel(kernel, self._labelled)
        call = next(calls(kernel))
        if manifest.machine.has_emulator:
            trace = Trace.emulated(Runner(manifest, image), kernel, call)
        else:
            (interpreter := Interpreter(manifest, image)).call(kernel, call)
            trace = interpreter.trace
        spans = {(start, end) for start, end, _ in trace.runs}
        addresses = {i: image.even(image.symbols[label]) for i, label in self._labels.items()}
        return {i for i, at in addresses.items() if any(x <= at < y for x, y in spans)}

    def describe(self, edit):
        def short(text):
            return "; ".join(" ".join(line.split()) for line in text.split("\n")) or "nothing"

        return ", ".join(
            f"line {i + 1}: {short(self.lines[i])} -> {short(x)}" for i, x in edit.items()
        )


class Mutator:
    """Each method named for a kind edits the line at an index, though it may change nothing."""

    def __init__(self, listing, places, generator):
        self.listing, self.places, self.random = listing, sorted(places), generator
        self.lines, self.isa = listing.lines, listing.manifest.machine.isa
        body = "\n".join(self.lines[index] for index in self.places)
        found = {pattern: sorted({*re.findall(pattern, body)}) for pattern in _REGISTERS[self.isa]}
        self.registers = {pattern: names for pattern, names in found.items() if names}

    def _with_another_register(self, line):
        patterns = [pattern for pattern in self.registers if re.search(pattern, line)]
        if not patterns:
            return line
        names = self.registers[pattern := self.random.choice(patterns)]
        return _replace_one(pattern, lambda _: self.random.choice(names), line, self.random)

    def _renamed(self, index, pairs):
        line = self.lines[index]
        options = [f"\t{y}{line[len(x) + 1 :]}" for x, y in pairs if line.startswith(f"\t{x}")]
        return {index: self.random.choice(options or [line])}

    def insert(self, index):
        """Insert a small instruction, or a copy of one from nearby with or without a change."""
        at = self.places.index(index)
        nearby = [self.lines[i] for i in self.places[max(0, at - 4) : at + 5]]
        names = re.findall(_REGISTERS[self.isa][0], "\n".join(nearby))
        if names and self.random.random() < 0.5:
            template = self.random.choice(_INSERTIONS[self.isa].split(";")).strip()
            new = "\t" + re.sub("R", lambda _: self.random.choice(names), template)
        else:
            new = self.random.choice(nearby)
            new = self.random.choice((new, self._with_another_register(new)))
        return {index: f"{new}\n{self.lines[index]}"}

    def carry(self, index):
        if re.match(r"\t(adc|adox|sbc|sbb|cinc)", self.lines[index]) and self.random.random() < 0.3:
            return self.drop(index)
        return self._renamed(index, _CARRY_SLIPS)

    def register(self, index):
        return {index: self._with_another_register(self.lines[index])}

    def drop(self, index):
        return {index: ""}

    def constant(self, index):
        line, word = self.lines[index], self.listing.manifest.layout.word_bits // 8
        is_address = re.search(r"\([%ast]|[\s,]\[", line)
        steps = (-word, word, 2 * word, 8 * word) if is_address else (-1, 1, 1, 256)
        step = self.random.choice(steps)
        return {index: _replace_one(_NUMBER, lambda x: str(int(x, 0) + step), line, self.random)}

    def operation(self, index):
        condition = rf"(?<=, )({'|'.join(_CONDITIONS)})$"
        if re.search(condition, self.lines[index]) and self.random.random() < 0.5:
            return {index: re.sub(condition, self.random.choice(_CONDITIONS), self.lines[index])}
        groups = [group.split() for group in _RELATIVES.split(";")]
        return self._renamed(index, [(x, y) for group in groups for x in group for y in group])

    def swap(self, index):
        later = self.places[self.places.index(index) + 1 :][:3]
        other = self.random.choice(later or [index])
        return {index: self.lines[other], other: self.lines[index]}

    def _new_mutant(self, kind, seen):
        for _ in range(_TRIES_FOR_A_KIND):
            edit = getattr(self, kind)(self.random.choice(self.places))
            if all(self.lines[i] == text for i, text in edit.items()) or str(edit) in seen:
                continue
            seen.add(str(edit))
            try:
                image = self.listing.image(edit)
            except BadInput:  # it does not assemble
                continue
            if (code := tuple(section.data for section in image.sections)) not in seen:
                seen.add(code)
                return edit, image
        return None

    def mutants(self, kinds=KINDS):
        """Yield each edit with its image, a kind at a time, until no kind gives a new one."""
        seen, failures = {tuple(section.data for section in self.listing.original.sections)}, 0
        for kind in cycle(self.random.sample(kinds, len(kinds))):
            mutant = self._new_mutant(kind, seen)
            failures = 0 if mutant else failures + 1
            if mutant:
                yield mutant
            elif failures == len(kinds):
                return
