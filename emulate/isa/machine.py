"""The records that describe a target: how to assemble for it, and how to call its code."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Convention:
    word_bits: int
    arguments: tuple[str, ...]
    # A function must restore these, and may leave anything in the scratch ones.
    kept: tuple[str, ...]
    scratch: tuple[str, ...]
    # The stack pointer is a multiple of the first at all times, and of the second at a call.
    stack_alignment: int
    call_alignment: int
    result: str
    # A call pushes `return_bytes`, and the callee may use `shadow_bytes` above them.
    return_bytes: int = 0
    shadow_bytes: int = 0
    # How far below the stack pointer a function may keep data.
    red_zone: int = 0
    # Whether a 32-bit result must fill its register with copies of its top bit.
    extends_results: bool = False
    # The registers in which a private convention may pass a word.
    general: tuple[str, ...] = ()
    # A linker may put code between a call and its callee, which changes these.
    linkers_own: tuple[str, ...] = ()
    # So many bytes of the caller's own lie between the stack pointer and the arguments.
    callers_bytes: int = 0
    # Whether a result goes in the word after the arguments. The checks then copy it to `result`.
    returns_on_stack: bool = False

    @property
    def word_bytes(self) -> int:
        return self.word_bits // 8

    @property
    def copies_scratch(self) -> bool:
        """A Windows entry point moves every argument register, whether or not it is in use."""
        return bool(self.shadow_bytes)

    def freeing(self, registers: tuple[str, ...]) -> "Convention":
        """The convention in which a function need not restore these registers."""
        kept = tuple(name for name in self.kept if name not in registers)
        return replace(self, kept=kept, scratch=(*self.scratch, *registers))


@dataclass(frozen=True)
class WindowsEntries:
    """A source may have a second set of entry points, for a Windows convention that differs."""

    convention: Convention
    # This assembler flag turns the entry points on.
    flag: str
    # The entry point of a scalar kernel does not save these, so the kernel must keep them.
    unsaved: tuple[str, ...]


@dataclass(frozen=True)
class Feature:
    """An extension of an instruction set, which a CPU may lack."""

    title: str
    # As GCC, Clang and the GNU assembler name it.
    option: str
    # Its bit in the word with which the CPU answers.
    mask: int


@dataclass(frozen=True)
class Machine:
    name: str
    summary: str
    assembler_flags: tuple[str, ...]
    # The first core is the default.
    cpus: tuple[str, ...]
    convention: Convention
    # The name of the instruction set's folder.
    isa: str
    has_fpu: bool = False
    microcontroller: bool = False
    has_neon: bool = False
    # A host needs these features, as Linux names them, to run the code.
    features: tuple[str, ...] = ()
    # The allowed vector lengths and numbers of packed elements. The first of each is the default.
    vector_bits: tuple[int, ...] = ()
    lanes: tuple[int, ...] = (1,)
    # Whether Unicorn can run the code. If it cannot, the prover's records do.
    has_emulator: bool = True
    # A user may ask that kernels never write these registers.
    reservable: tuple[str, ...] = ()
    windows: WindowsEntries | None = None
    # The convention of Go's assembly, ABI0.
    go: Convention | None = None
    # Whether the source is a program that Go built. `convention` is then Go's.
    is_go: bool = False
    # "c" or "rust", if generated code is not assembly. The other fields then describe what it is
    # compiled for in checks.
    language: str = ""
    # rustc's names for the machine, of which any one will do, and the flags that go with them.
    rust_targets: tuple[str, ...] = ()
    rust_flags: tuple[str, ...] = ()

    @property
    def is_portable(self) -> bool:
        return bool(self.language)

    @property
    def is_c(self) -> bool:
        return self.language == "c"

    @property
    def has_header(self) -> bool:
        """Whether C can call its code."""
        return self.is_c or not self.is_portable

    @property
    def dialect(self) -> str:
        """The language of its source, which names a folder of templates."""
        return self.language or self.isa

    @property
    def source_suffix(self) -> str:
        return {"": ".S", "c": ".c", "rust": ".rs"}[self.language]

    @property
    def word_bits(self) -> int:
        return self.convention.word_bits

    def with_units_of(self, other: "Machine") -> "Machine":
        """The other machine, built for and called as this one is."""
        return replace(other, assembler_flags=self.assembler_flags, convention=self.convention)


def numbered(stem: str, *spans: range) -> tuple[str, ...]:
    """Name a run of registers, such as r0 to r3."""
    return tuple(f"{stem}{number}" for span in spans for number in span)
