"""The forms of ARM and Thumb. `r` is r0 to r12 or lr, and a condition is no part of a form."""

import re
from functools import lru_cache

from ..operands import Instruction
from .encodings import is_predictable

CORE = """
    (add|adc|sub|sbc|rsb|rsc|and|orr|eor|bic|orn)(|s) r, r, (#|r|r, (lsl|lsr|asr|ror) #|r, rrx)
    (add|adc|sub|sbc|rsb|rsc|and|orr|eor|bic)(|s) r, r, r, (lsl|lsr|asr|ror) r
    (adc|sbc|and|orr|eor|bic)(|s) r, r
    (add|sub)(|s) r, #
    add r, (r|pc)
    (add|sub)(|w) (r|sp), sp, #
    (add|sub)(|w) r, pc, #
    (add|sub)w r, r, #
    (add|sub) sp, (#|r, #|sp, r)
    (add|sub) r, (sp|pc), r
    add sp, r
    add r, sp, r, lsl #
    (add|sub)s r, sp, #
    (and r|bic r|bic sp), sp, #
    mrs r, apsr
    msr apsr_nzcvq, r
    adr r, #
    (mov|mvn)(|s) r, (#|r)
    mvn(|s) r, r, ((lsl|lsr|asr|ror) #|rrx)
    mov (r, (sp|pc)|(sp|pc), r)
    (movw|movt) r, #
    (cmp|cmn|tst|teq) r, (#|r|r, (lsl|lsr|asr|ror) #|r, rrx)
    cmp (sp, r|r, sp)
    (lsl|lsr|asr|ror)(|s) r, r, (#|r)
    (lsl|lsr|asr|ror)(|s) r, r
    rrx(|s) r, r
    mul(|s) r, r, r
    (mla|mls|umull|umlal|umaal|smull|smlal) r, r, r, r
    (ubfx|sbfx|bfi) r, r, #, #
    bfc r, #, #
    ((u|s)xt(b|h)|rev|clz) r, r
    (u|s)xta(b|h) r, r, r
    (udiv|sdiv) r, r, r
    (ldr(|b|h|sb|sh)|str(|b|h)) r, [(r|sp)(]|, #]|, #]!|], #|, r]|, r, lsl #]|, r]!|], r)
    (ldr|str)d r, r, [(r|sp)(]|, #]|, #]!|], #|, r])
    ldr(|b|h) r, [pc(|, #)]
    ldrd r, r, [pc(|, #)]
    ldr pc, [sp(]|, #]|], #)
    (ldm|stm)(|db) (r|sp)(|!), {r}
    ldm sp!, {pc}
    (push|pop) {r}
    pop {(r, |)pc}
    (b|bl|blx) #
    (bx|blx) r
    (cbz|cbnz) r, #
    it(|t|e)(|t|e)(|t|e) cc
    nop
"""
FPU = """
    vmov (s, r|r, s|r, r, d|d, r, r|r, r, s, s|s, s, r, r)
    vmov.f32 s, s
    (vldr|vstr) (s|d), [(r|sp)(|, #)]
    vldr (s|d), [pc(|, #)]
    ((vldm|vstm)(ia (r|r!|sp)|db r!)|vstmia sp!), {(s|d)}
    (vpush|vpop) {(s|d)}
"""
NEON = """
    vmov.f64 d, d
    vmov.i(32|64) (d|q), #
    (vadd|vsub).i(32|64) (d, d, d|q, q, q)
    vneg.s32 (d, d|q, q)
    vaddw.(s|u)32 q, q, d
    (vmul|vmla|vmls).i32 (d, d, (d|d[#])|q, q, (q|d[#]))
    (vmull|vmlal|vmlsl).(s|u)32 q, d, (d|d[#])
    (vqdmull|vqdmlal|vqdmlsl).s32 q, d, (d|d[#])
    (vshr|vrshr|vsra).(s|u)(32|64) (d, d|q, q), #
    (vshl.i|vsli.)(32|64) (d, d|q, q), #
    vmovn.i64 d, q
    vshrn.i64 d, q, #
    (vand|vorr) (d, d, d|q, q, q)
    vext.32 (d, d, d|q, q, q), #
    vext.64 q, q, q, #
    vtrn.32 (d, d|q, q)
    (vld1|vst1).32 {(d|d[#])}, [(r|sp)](|!)
"""
_CLASSES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(r\d+|sb|sl|fp|ip|lr)\b", "r"),
        (r"\b([sdq])\d+\b", r"\1"),
        (r"#-?(0x[0-9a-f]+|\d+)(?![\w.])", "#"),
        (r"\[\d\]", "[#]"),
        (r"\{([rsd])(, \1\b(?!\[|p))+", r"{\1"),
        (r"^(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)$", "cc"),
    )
]


@lru_cache(1 << 16)
def _operand_classes(operands: str) -> str:
    for pattern, replacement in _CLASSES:
        operands = pattern.sub(replacement, operands)
    return operands


def form_of(instruction: Instruction) -> str:
    mnemonic, _, operands = instruction.text.partition(" ")
    suffix = mnemonic.removeprefix(instruction.name + instruction.condition).removeprefix(".w")
    form = f"{instruction.name}{suffix} {_operand_classes(operands)}".rstrip()
    return form if is_predictable(instruction) else f"{form} in an unpredictable encoding"
