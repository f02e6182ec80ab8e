"""How Go's toolchain starts and links a function on amd64."""

import capstone

from ..interface import GoFacts, Link

_TRAP = b"\xcc"
_FIELD_BYTES = 4
_GOROUTINE = r"mov r14, (?:qword ptr fs:\[\w+\]|-?\w+; mov r14, qword ptr fs:\[r14\])"
_FRAME = r"(?:lea r12, \[rsp - \w+\]; |mov r12, rsp; sub r12, \w+; jb \w+; )?"


def _link_in(instruction: capstone.CsInsn, own: range) -> Link | None:
    end = instruction.address + instruction.size
    if "[rip" in instruction.op_str:
        at = instruction.disp_offset
    elif instruction.group(capstone.CS_GRP_BRANCH_RELATIVE) and instruction.size > _FIELD_BYTES:
        at = instruction.size - _FIELD_BYTES
    else:
        return None
    target = end + int.from_bytes(instruction.bytes[at : at + _FIELD_BYTES], "little", signed=True)
    offset = instruction.address + at - own.start
    return None if target in own else Link(offset, "R_X86_64_PC32", target, at - instruction.size)


def _unlink(code: bytearray, address: int) -> list[Link]:
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    decoder.detail = True
    links = []
    decoded = 0
    for instruction in decoder.disasm(bytes(code), address):
        decoded += instruction.size
        if link := _link_in(instruction, range(address, address + len(code))):
            code[link.offset : link.offset + _FIELD_BYTES] = bytes(_FIELD_BYTES)
            links.append(link)
    # Links could hide in what cannot be decoded, so none of that may run.
    code[decoded:] = _TRAP * (len(code) - decoded)
    return links


GO = GoFacts(
    unlink=_unlink,
    stack_check=rf"{_GOROUTINE}; {_FRAME}cmp (?:rsp|r12), qword ptr \[r14 \+ 0x10\]; jbe (\w+)",
    nop=b"\x90",
)
