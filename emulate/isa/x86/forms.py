"""The forms of x86-64. `r32` is a 32-bit register, `m32` that much memory, `cc` a condition."""

import re
from functools import lru_cache

from ..operands import Instruction
from .decode import NARROW_NAMES

CORE = """
    (add|adc|sub|sbb|cmp|and|or|xor|mov) (r64, (r64|m64|#)|m64, (r64|#))
    (add|adc|sub|sbb|cmp|and|or|xor|mov) (r32, (r32|m32|#)|m32, (r32|#))
    (add|adc|sub|sbb|cmp|and|or|xor|mov) (r16, (r16|m16|#)|m16, (r16|#))
    (add|adc|sub|sbb|cmp|and|or|xor|mov) (r8, (r8|m8|#)|m8, (r8|#))
    test ((r64|m64), (r64|#)|(r32|m32), (r32|#)|(r16|m16), (r16|#)|(r8|m8), (r8|#))
    (add|sub|mov|cmp) rsp, r64
    (add|sub|and) rsp, #
    (add|mov|cmp) r64, rsp
    mov (rsp, m64|m64, rsp)
    (neg|not|inc|dec) (r|m)(64|32|16|8)
    (clc|stc|cmc|cld|cdqe|cdq|cqo|leave)
    (adcx|adox|imul|cmovcc) (r64, (r64|m64)|r32, (r32|m32))
    (shl|shr|sar) (r|m)(64|32|16|8), #
    (shl|shr|sar) (r|m)(64|32), r8
    (rol|ror|rcr) (r|m)(64|32), #
    rol r16, #
    rcl ((r64|r32), #|m64|m32)
    (shld|shrd) ((r64|m64), r64|(r32|m32), r32), (#|r8)
    bt(|r|s|c) ((r|m)(64|32), #|r64, r64|r32, r32)
    (rorx|imul) (r64, (r64|m64)|r32, (r32|m32)), #
    (shlx|shrx|sarx|bzhi|bextr) (r64, (r64|m64), r64|r32, (r32|m32), r32)
    (mulx|andn) (r64, r64, (r64|m64)|r32, r32, (r32|m32))
    (mul|imul) (r|m)(64|32)
    (div|idiv) (r64|m64)
    movabs r64, #
    (movzx|movsx) (r64|r32), (r|m)(16|8)
    movsxd r64, (r32|m32)
    movbe (r64, m64|m64, r64|r32, m32|m32, r32)
    bswap (r64|r32)
    xchg ((r64|m64), r64|(r32|m32), r32)
    lea (r64|r32|rsp), m
    (mov m8|movzx r32), (ah|bh|ch|dh)
    setcc (r8|m8)
    (|rep )(movsb m8, m8|movsd m32, m32|movsq m64, m64|stosb m8, r8|stosd m32, r32|stosq m64, r64)
    push (r64|m64|#)
    pop r64
    (jcc|jmp|call|loop|jrcxz) #
    (jmp|call) r64
    (|repz )ret
    nop(| m16| m32)
    (endbr64|lfence|fldz|fstp st0)
    prefetch(t0|t1|t2|nta) m8
"""
SSE = """
    mov(ups|upd|dqu|aps|apd|dqa) (xmm, (xmm|m128)|m128, xmm)
    movq (xmm, (xmm|r64|m64)|(r64|m64), xmm)
    movd (xmm, (r32|m32)|(r32|m32), xmm)
    mov(lps|hps) (xmm, m64|m64, xmm)
    mov(lhps|hlps) xmm, xmm
    (pand|pandn|por|pxor|andps|andnps|orps|xorps) xmm, (xmm|m128)
    (p(add|sub)(d|q)|pmuludq|punpck(l|h)(bw|dq|qdq)|packuswb|pcmpeqd) xmm, (xmm|m128)
    (psllq|psrlq|pslldq|psrldq) xmm, #
    (pshufd|pshuflw|pshufhw|shufps|shufpd|palignr) xmm, (xmm|m128), #
    pinsrq xmm, (r64|m64), #
    pextrq (r64|m64), xmm, #
"""
AVX512 = """
    (vpaddq|vpsubq|vpandq|vpxorq|vpmadd52luq|vpmadd52huq|vpermq) zmm(| {k}), zmm, zmm
    (vpsllq|vpsrlq|vpsraq|vpermilpd) zmm(| {k}), zmm, #
    (valignq|vshufi64x2) zmm(| {k}), zmm, zmm, #
    (vpunpck(l|h)qdq|vpsllvq|vpsrlvq) zmm, zmm, zmm
    vpbroadcastq zmm(| {k}), r64
    vinserti32x4 zmm, zmm, m128, #
    vextracti32x4 m128, zmm, #
    vpblendmq zmm {k}, zmm, zmm
    (vmovdqu64|vmovdqa64) zmm, zmm
    vmovdqu64 (zmm, m512|m512, zmm)
    (vpcmpnltuq|vpcmpnleuq) k, zmm, zmm
    kmovq k, (k|r64|m64)
    (kandq|korq|kxorq|kaddq|kunpckbw|kunpckwd|kunpckdq) k, k, k
    kshiftrq k, k, #
    vzeroupper
"""
_NUMBER = r"(?:0x[0-9a-f]+|\d+)"
_BASE = f"(?:{'|'.join(NARROW_NAMES)}|rsp|rip)"
_ADDRESS = rf"\[{_BASE}(?:\*\d| \+ {_BASE}(?:\*\d)?)?(?: [-+] {_NUMBER})?\]"
_MEMORY_BITS = {"byte": 8, "word": 16, "dword": 32, "qword": 64, "xmmword": 128, "zmmword": 512}
_CLASSES = {
    name: f"r{bits}"
    for register, narrow in NARROW_NAMES.items()
    for name, bits in zip((register, *narrow), (64, 32, 16, 8), strict=True)
}
_CONDITIONAL = re.compile(r"^(cmov|set|j)(e|ne|b|ae|be|a|s|ns|o|no|l|ge|le|g) ")
_LEGACY_PREFIXES = re.compile(rb"[\x26\x2e\x36\x3e\x64-\x67\xf0\xf2\xf3\x40-\x4f]*")
_REX = re.compile(rb"[\x40-\x4f]\Z")
# No assembler writes these: TEST under its second opcode, and REX.R where it means nothing.
_UNUSUAL = re.compile(
    rb"\x66?([\x40-\x4f]?[\xf6\xf7][\x08-\x0f\x48-\x4f\x88-\x8f\xc8-\xcf]"
    rb"|[\x44-\x47\x4c-\x4f][\x8f\xc6\xc7])"
)
_USES_AN_ADDRESS = re.compile(r" m\d*\b|^(j|loop|call|push|pop|leave|re|v|k)")
_BRANCH_HINTS = (b"\x2e", b"\x3e")
_EVEX, _LONG_VEX = 0x62, 0xC4
_REQUIRED_PREFIX = {
    **dict.fromkeys(("adcx", "movupd", "movapd", "movdqa", "shufpd"), b"\x66"),
    **dict.fromkeys(("adox", "endbr64", "movdqu", "repz", "rep", "pshufhw"), b"\xf3"),
    "pshuflw": b"\xf2",
}


def _operand_class(found: re.Match[str]) -> str:
    if found["address"]:
        return f"m{_MEMORY_BITS.get(found['size'], found['size'] or '')}"
    if found["number"]:
        return "#"
    return found["file"] or _CLASSES.get(found[0], found[0])


_OPERAND = re.compile(
    rf"(?:(?P<size>\w+) ptr )?(?P<address>{_ADDRESS})|(?P<number>-?\b{_NUMBER}\b)"
    r"|\b(?P<file>[xz]mm|k)\d+\b|\w+"
)


@lru_cache(1 << 16)
def _classes(text: str) -> str:
    if re.match(r"nop .*cs:\[", text):  # assemblers pad with this, and it reads nothing
        text = text.replace("cs:", "")
    text = text.replace("st(0)", "st0")
    mnemonic, space, operands = _CONDITIONAL.sub(r"\1cc ", text).partition(" ")
    return mnemonic + space + _OPERAND.sub(_operand_class, operands)


def _has_valid_vector_prefix(encoding: bytes, form: str) -> bool:
    """Capstone overlooks reserved values of these fields, at which a processor faults."""
    names_second_source = bool(
        re.search(r"(zmm|k), (zmm|k), (zmm|k)|}, zmm, zmm|^vps[lr]|^vins", form)
    )
    if encoding[0] == _EVEX:
        _, first, second, third = encoding[:4]
        is_plain = not first & 0x0C and second & 0x04 and third & 0xF0 == 0x40
        is_plain = is_plain and not (" k," in form and ~first & 0x90)
        return bool(is_plain and (names_second_source or (~second & 0x78, ~third & 0x08) == (0, 0)))
    # VEX inverts its register numbers, and a mask's number has only three bits.
    sources = ~encoding[2 if encoding[0] == _LONG_VEX else 1] & 0x78
    return bool(encoding[1] & 0x80) and sources < (0x40 if names_second_source else 1)


def _needed_prefix(form: str, encoding: bytes) -> bytes:
    name, _, operands = form.partition(" ")
    if name == "movq" and "r64" not in form and re.match(rb"\xf3[\x40-\x4f]?\x0f\x7e", encoding):
        return b"\xf3"
    is_integer_sse = "xmm" in operands and name.startswith(("p", "movq", "movd"))
    is_16_bit = operands.startswith(("r16", "m16"))
    return _REQUIRED_PREFIX.get(name, b"\x66" if is_16_bit or is_integer_sse else b"")


def form_of(instruction: Instruction) -> str:
    """Capstone hides prefixes that it thinks idle, so any that the form does not need is shown."""
    form, found = _classes(instruction.text), _LEGACY_PREFIXES.match(instruction.encoding)
    is_vector = instruction.name[0] in "vk"
    if _UNUSUAL.match(instruction.encoding) or (
        is_vector and not _has_valid_vector_prefix(instruction.encoding, form)
    ):
        return f"{form} in an unusual encoding"
    prefixes = _REX.sub(b"", found[0] if found else b"")
    if not _USES_AN_ADDRESS.search(form):  # some code is padded with the prefix for short addresses
        prefixes = prefixes.lstrip(b"\x67")
    if form == "jcc #" and prefixes in _BRANCH_HINTS:
        return form
    needed = _needed_prefix(form, instruction.encoding)
    if prefixes == needed or (instruction.name == "nop" and not prefixes.strip(b"\x66\x2e")):
        return form
    return f"{form} with the prefixes {prefixes.hex(' ')}"
