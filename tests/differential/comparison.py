"""Run a program by the records, on numbers and on symbols, and compare its whole effect."""

import random
import re
from contextlib import suppress
from dataclasses import replace

from emulate.isa.operands import Address, Bytes, Part, Shift
from emulate.isa.riscv.decode import BRANCHES
from emulate.proof.kernel.polynomial import atoms_in, evaluate
from emulate.proof.machine.atoms import Atoms
from emulate.proof.machine.code import Code
from emulate.proof.machine.memory import Memory
from emulate.proof.machine.pieces import Joined
from emulate.proof.machine.state import State
from emulate.proof.machine.steps import step
from emulate.proof.machine.vectors import mask_bit
from emulate.proof.machine.wrapped import plain
from emulate.proof.outcome import Stuck
from emulate.proof.tactics.samples import values_of
from emulate.run.native.host import obstacle

from .encodings import CODE, SLOT, image_of, instructions_in
from .processors import DATA_BYTES, Emulator, Host, flags_of, masks_of, registers_of, vectors_of

_MIDDLE = DATA_BYTES // 2
# The last operand of these is a count of bits, which must be a number.
_COUNTED = re.compile(r"(lsl|lsr|asr|ror|sh[lr]|sar)|bt[rsc]?$|bzhi|bextr|s[lr][la]$")
_TESTS_A_REGISTER = ("cbz", "cbnz", "tbz", "tbnz", "loop", "j")
_BRANCH = re.compile(r"(b|bl?[xr]?|ret|jmp|call|jalr?|jr)$")


def _is_branch(instruction):
    return bool(_BRANCH.match(instruction.name)) or "pc" in instruction.usage.writes


def _uses_pc(instruction):
    return _is_branch(instruction) or instruction.name in ("j", "loop") or "rip" in instruction.text


def _runs_on_host(machine):
    return machine.isa == "x86" and not obstacle(machine)


class _Start:
    """A random state in which the program's addresses point into the data."""

    def __init__(self, mode, instructions, data, generator):
        machine, bits = mode.machine, mode.machine.word_bits
        ones = (1 << bits) - 1
        edges = [0, 1, 5, ones // 2, ones // 2 + 1, ones - 1, ones, ones >> 12, (ones >> 12) + 1]
        if any(map(_is_branch, instructions)):
            states = (1,) if machine.microcontroller else (0, 1) if machine.isa == "arm" else (0,)
            words = [CODE + 8 + state for state in states]
        else:
            small = [generator.getrandbits(bits - 4) for _ in range(6)]
            words = edges + small + [generator.getrandbits(bits) for _ in range(12)]
        lanes, mask_bits = max(mode.vector_bits, 128) // 64, 64 if machine.isa == "x86" else 8
        self.words = {name: generator.choice(words) for name in registers_of(machine)}
        self.words |= {flag: generator.getrandbits(1) for flag in "NZCV"}
        self.words |= {z: tuple(generator.choices(words, k=lanes)) for z in vectors_of(machine)}
        mask_values = generator.choice(((1,), (0, 1)))
        for name in masks_of(machine):
            self.words[name] = tuple(generator.choices(mask_values, k=mask_bits))
        contents = generator.choices(words, k=DATA_BYTES * 8 // bits)
        self.words["memory"] = b"".join(word.to_bytes(bits // 8, "little") for word in contents)
        # By register, how far into the data it points. Registers that must hold numbers.
        self.pointers, self.public = {"sp": _MIDDLE}, set()
        self._negative = ones, ones // 2 + 1
        for instruction in reversed(instructions):
            self._aim(instruction, generator)
        self.words |= {name: (data + offset) & ones for name, offset in self.pointers.items()}

    def _keep_small(self, register, generator, choices=(0, 8, 16)):
        register = register.register if isinstance(register, Part) else register
        if isinstance(register, str) and register in self.words:
            self.words[register] = generator.choice(choices)
            self.public.add(register)

    def _keep_to_bytes(self, names):
        """Each 16-bit element becomes a known number that needs no saturating."""
        for name in names:
            self.public.add(name)
            if name == "memory":
                self.words[name] = bytes(x * (1 - at % 2) for at, x in enumerate(self.words[name]))
            else:
                self.words[name] = tuple(lane & 0x00FF00FF00FF00FF for lane in self.words[name])

    def _aim(self, instruction, generator):
        operands = instruction.operands
        for operand in operands:
            if isinstance(operand, Address) and operand.base not in ("pc", "xzr"):
                is_near = not isinstance(operand.offset, int) or instruction.datatype == "vector"
                self._keep_small(operand.offset, generator)
                self._keep_small(operands[-1], generator)
                self.pointers[operand.base] = _MIDDLE - (0 if is_near else operand.offset & -16)
            elif isinstance(operand, Bytes) and operand.terms and instruction.name != "lea":
                for register, _ in operand.terms[1:]:
                    self._keep_small(register, generator)
                if operand.terms[0][0] != "pc":
                    self.pointers[operand.terms[0][0]] = _MIDDLE - (operand.offset & -16)
            elif isinstance(operand, Shift):
                self._keep_small(operand.amount, generator)
        if instruction.name.startswith("rep "):
            self._keep_small("rcx", generator, (0, 1, 3, 7))
        if instruction.name in BRANCHES:
            for register in operands[:-1]:
                self._keep_small(register, generator, (0, 1, 2, *self._negative))
        elif instruction.name in _TESTS_A_REGISTER:
            self._keep_small(next(iter(operands[:-1]), "rcx"), generator, (0, 1, 2, 0x80000000))
        elif _COUNTED.match(instruction.name):
            self._keep_small(operands[-1], generator, (0, 1, 13, 32, 45, 0x905, 0x1410))
        elif instruction.name in ("vpsllvq", "vpsrlvq"):
            counts = (0, 1, 12, 52, 63, 64, 65, 1 << 32 | 3)
            self.words[operands[-1]] = tuple(generator.sample(counts, len(counts)))
            self.public.add(operands[-1])
        elif "movs" in instruction.name and instruction.usage.name == "store":
            self.pointers["rsi"] = generator.choice((0, _MIDDLE - 8, _MIDDLE + 1))
        elif instruction.name == "packuswb" and isinstance(operands[1], Bytes):
            self._keep_to_bytes(("memory", operands[0].replace("x", "z")))
        elif instruction.name == "packuswb":
            self._keep_to_bytes(name.replace("x", "z") for name in operands)
        elif instruction.name == "tbl" and instruction.datatype == "simd":
            lanes = len(self.words[operands[-1].register])
            picks = (bytes(generator.choices((*range(18), 200), k=8)) for _ in range(lanes))
            self.words[operands[-1].register] = tuple(map(int.from_bytes, picks))
            self.public.add(operands[-1].register)
        elif instruction.name == "msr":
            self._keep_small(operands[-1], generator, (0x50000000, 0xA0000000, 0x30000000))
        elif instruction.name == "leave":
            self.pointers["rbp"] = _MIDDLE + 16
        elif instruction.name == "cmp" and "sp" in operands:
            self.pointers |= dict.fromkeys(operands, _MIDDLE - 16) | {"sp": _MIDDLE}
        elif instruction.name.startswith(("add", "sub")) and "sp" in operands[:-1]:
            self._keep_small(operands[-2 if isinstance(operands[-1], Shift) else -1], generator)
        moves_the_stack = (
            operands[:1] == ("sp",) and operands[1:] and operands[1] not in self.public
        )
        if moves_the_stack and operands[1] in self.words:
            self.pointers.setdefault(operands[1], _MIDDLE)


class _Records:
    def __init__(self, mode, image, start, data, is_symbolic):
        self.mode, self.atoms = mode, Atoms(mode.machine.word_bits)
        memory = Memory(self.atoms, image, execute_only=False)
        # Here all of the data can be read, wherever the stack pointer is.
        memory.move_stack_pointer = lambda value: None
        self.state = state = State(memory, mode.machine, (), mode.vector_bits)
        self.region = memory.region("data", DATA_BYTES, DATA_BYTES)
        memory.stack, memory.return_bytes = self.region, 0
        self.known = {next(atoms_in(self.region.base)): data, next(atoms_in(memory.image_base)): 0}

        def word(name, value, most=self.atoms.word_max):
            if name in start.public or not is_symbolic(name):
                return value
            symbol = self.atoms.new("input", 0, most)
            self.known[next(atoms_in(symbol))] = value
            return symbol

        words, size = start.words, mode.machine.word_bits // 8
        state.registers |= {name: word(name, words[name]) for name in registers_of(mode.machine)}
        state.registers |= {name: self.region.base + at for name, at in start.pointers.items()}
        state.flags = {name: (lambda x: lambda: x)(word(name, words[name], 1)) for name in "NZCV"}
        for name in vectors_of(mode.machine):
            state.vectors.write(name, [word(name, lane) for lane in words[name]])
        for name in masks_of(mode.machine):
            state.vectors.masks[name] = [mask_bit(word(name, bit, 1)) for bit in words[name]]
        for at in range(0, DATA_BYTES, size):
            value = int.from_bytes(words["memory"][at : at + size], "little")
            self.region.cells[at] = size, word("memory", value)

    def run(self, code, position, end):
        while position < end and self.state.jump is None:
            step(self.state, code, position)
            position = self.state.following
        return self._effect(position if self.state.jump is None else self.state.jump)

    def _word(self, cell):
        """A register that is partly undefined is left out, as one that is wholly so is."""
        return cell.value if isinstance(cell, Joined) else plain(self.atoms, cell)

    def _effect(self, pc):
        """Less what the records say that they do not know, such as an undefined flag."""
        state, vectors, machine = self.state, self.state.vectors, self.mode.machine
        names, size = registers_of(machine), machine.word_bits // 8
        assert set(state.registers) - {*names, "xzr"} == set()
        assert set(vectors.registers) == set(vectors_of(machine))
        assert set(vectors.masks) == set(masks_of(machine))
        found = {name: [self._word(state.cell(name))] for name in names} | {"pc": [pc]}
        found |= {name: vectors.values(name) for name in vectors_of(machine)}
        found |= {name: list(map(vectors.truth, vectors.mask(name))) for name in masks_of(machine)}
        found["memory"] = [
            state.memory.contents(self.region, at, size) for at in range(0, DATA_BYTES, size)
        ]
        for name in flags_of(machine):
            with suppress(Stuck):
                found[name] = [state.flag(name)]
        values = values_of(self.atoms, self.known)
        unknown = self.atoms.foreign - self.known.keys()
        for index, (atom, value) in enumerate(zip(self.atoms.all, values, strict=True)):
            assert index in unknown or atom.least <= value <= atom.most, f"{atom} is {value}"

        def number(word):
            if isinstance(word, int):
                return word
            value = evaluate(word, values)
            return value if self.atoms.is_secret(word) else value & self.atoms.word_max

        effect = {}
        for name, words in found.items():
            if all(isinstance(x, int) or unknown.isdisjoint(atoms_in(x)) for x in words):
                numbers = tuple(map(number, words))
                effect[name] = numbers if len(numbers) > 1 else numbers[0]
        if "memory" in effect:
            effect["memory"] = b"".join(x.to_bytes(size, "little") for x in effect["memory"])
        return effect


def _names_in(instructions):
    """Only these are made symbols, which keeps a run short."""
    names = {*"NZCV", "rax", "rdx"}
    for each in instructions:
        names |= {*each.usage.reads, *each.usage.writes, each.datatype}
        names |= {getattr(x, "register", x) for x in each.operands}
        names |= {"memory"} if each.usage.words else set()
    return names | {name.replace("xmm", "zmm") for name in names if isinstance(name, str)}


def compare(mode, programs, folder, rounds, seed=0):
    """The programs that the records ran, and a line for each on which they were wrong."""
    image, generator = image_of(mode, programs), random.Random(seed)
    host = Host(mode, image, folder) if _runs_on_host(mode.machine) else None
    processors = [host] if host else []
    if mode.machine.has_emulator:
        # It puts its data where the host does, so that one run of the records serves for both.
        processors.append(Emulator(mode, image, folder, *(each.data for each in processors)))
    data = processors[0].data
    compared, wrong = set(), []
    for slot, program in enumerate(programs):
        instructions, address = instructions_in(mode, program), CODE + SLOT * slot
        code = Code(replace(image, symbols={"end": address + len(program) + 16}))
        names = _names_in(instructions)
        # The host runs each program at another address.
        able = [x for x in processors if x is not host or not any(map(_uses_pc, instructions))]
        for attempt in range(8 * rounds if able else 0):
            if attempt >= rounds and program in compared:
                break
            start = _Start(mode, instructions, data, generator)
            share = (1, 0, 0.6)[attempt % 3]
            records = _Records(
                mode, image, start, data,
                lambda name, s=share, n=names: name in n and generator.random() < s,
            )  # fmt: skip
            try:
                said = records.run(code, address | mode.thumb, address + len(program))
            except Stuck:
                continue
            compared.add(program)
            # Unicorn counts each round of a repeated instruction.
            count = len(instructions) + sum(8 for x in instructions if x.name.startswith("rep "))
            seen = [each.run(slot, program, count, start.words) for each in able]
            faults = [
                f"{type(each).__name__}: {state.get('fault') or differing}"
                for each, state in zip(able, seen, strict=True)
                if (differing := [name for name in said if said[name] != state.get(name)])
            ]
            if faults:
                text = "; ".join(each.text for each in instructions)
                wrong.append(f"{text} ({program.hex()}): {', '.join(faults)}")
                break
    return compared, wrong
