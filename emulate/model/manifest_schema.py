"""The keys of a manifest, and their types. A key is UNSET where its default depends on others."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType


class PackedTable(Struct, forbid_unknown_fields=True):
    """A second layout, for the kernels that say `packed`."""

    target: str
    lanes: int
    limb_bits: int
    limbs: int
    montgomery_bits: int
    element_below: str


class LayoutTable(Struct, forbid_unknown_fields=True):
    """The layout of one kernel. It takes none of these from the manifest."""

    limb_bits: int | UnsetType = UNSET
    limbs: int | UnsetType = UNSET
    montgomery_bits: int | UnsetType = UNSET
    element_below: str | UnsetType = UNSET
    limb_slack: int = 0
    unsigned_limbs: bool = False
    magnitudes: bool = False


class LimbsTable(Struct, forbid_unknown_fields=True):
    bits: int
    count: int
    size: int
    stride: int
    montgomery_bits: int
    signed: bool = False
    loose: bool = False


class ResidentTable(Struct, forbid_unknown_fields=True):
    """How Residents lie in each kernel that has this `when`. In any other they are plain lists."""

    limbs: LimbsTable
    # By the elements in a Resident.
    below: dict[str, str]
    when: dict[str, int] = {}


class RnsTable(Struct, forbid_unknown_fields=True):
    """The form of the elements in each helper and each buffer that says `rns`."""

    moduli: list[int]
    scales: list[int]
    radix: str
    below: str
    word_below: int


class ManifestTable(Struct, kw_only=True):
    format: int
    command: str = ""
    source: str | UnsetType = UNSET
    sources: list[str] = []
    include: list[str] = []
    defines: dict[str, Any] = {}
    data: dict[str, str] = {}
    constant_data: bool = False
    prime: str
    target: str
    cpu: str | UnsetType = UNSET
    constants: dict[str, str] = {}
    # Each entry is read as a KernelTable, so that a complaint can name its kernel.
    kernels: dict[str, Any]
    helpers: dict[str, Any] = {}
    word_bits: int | UnsetType = UNSET
    limb_bits: int | UnsetType = UNSET
    limbs: int | UnsetType = UNSET
    element_bytes: int | UnsetType = UNSET
    montgomery_bits: int | UnsetType = UNSET
    element_below: str | UnsetType = UNSET
    vector_bits: int | UnsetType = UNSET
    lanes: int | UnsetType = UNSET
    limb_slack: int = 0
    unsigned_limbs: bool = False
    magnitudes: bool = False
    nonresidue: int | UnsetType = UNSET
    packed: PackedTable | None = None
    resident: ResidentTable | None = None
    rns: RnsTable | None = None
    reserved: list[str] = []
    scratch: list[str] = []
    wipe: bool = False
    execute_only: bool = False
    red_zone: bool = True
    windows_entries: bool = False
    guessed: list[str] = []


class BufferTable(Struct, forbid_unknown_fields=True):
    names: list[str]
    offsets: list[int]
    below: list[str]
    limbs: LimbsTable | None = None
    rns: bool = False


class LeavesTable(Struct, forbid_unknown_fields=True):
    registers: str
    stack_bytes: Annotated[int, Meta(ge=0, le=1 << 22)]


class KernelTable(Struct, forbid_unknown_fields=True):
    symbol: str
    operation: str | UnsetType = UNSET
    # `formula_in` reads these three.
    formula: Any = UNSET
    points: Any = UNSET
    repeat: Any = UNSET
    # For a program: which of its functions. A helper that names one within another kernel's program
    # has no text of its own.
    function: str = ""
    within: str = ""
    # The digest of the text. It is only checked against the text.
    digest: str = ""
    buffers: dict[str, BufferTable] = {}
    shape: dict[str, int] = {}
    needs: str = ""
    packed: bool = False
    layout: LayoutTable | None = None
    data: dict[str, str] = {}
    rns: bool = False
    when: dict[str, int] = {}
    leaves: LeavesTable | None = None
    method: str = ""
    contract: dict[str, Any] = {}
    # No check reads the generator's choices, so they may be anything.
    choices: Any = UNSET
    hints: dict[str, str] = {}
    cuts: list[str] = []
    guessed: list[str] = []


class ContractTable(Struct, forbid_unknown_fields=True):
    formula: str | UnsetType = UNSET
    arguments: list[str] | UnsetType = UNSET
    registers: dict[str, str] | UnsetType = UNSET
    below: dict[str, str] = {}
    in_place: bool | list[str] | UnsetType = UNSET
    offset: str | UnsetType = UNSET
    clobbers: str = ""
    clobbers_stack: int = 0
    least_count: int = 0
    destroys: list[str] = []
    temporaries: dict[str, int] = {}
    room: dict[str, int] = {}
    whole_words: list[str] = []
    true_is: int | UnsetType = UNSET


class TextTable(Struct):
    """What a kernel or a design has of a formula or a program."""

    formula: list[str]
    points: int = 1
    repeat: bool = False
