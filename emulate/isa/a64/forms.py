"""The forms of AArch64. `x` and `w` include the zero register, and `cc` is a condition."""

import re
from functools import lru_cache

from ..arm_family.syntax import CONDITIONS
from ..operands import Instruction

# These have the same forms on x registers as on w registers.
_EITHER_WIDTH = """
    (add|sub)(|s) R, R, (#|#, lsl #|R|R, (lsl|lsr|asr) #)
    (add|sub)(|s) R, R, w, (u|s)xt(b|h|w)(| #)
    (adc|sbc)(|s) R, R, R
    (cmp|cmn) R, (#|#, lsl #|R|R, (lsl|lsr|asr) #|w, (u|s)xt(b|h|w))
    (ccmp|ccmn) R, (R|#), #, cc
    neg(|s) R, (R|R, (lsl|lsr|asr) #)
    ngc(|s) R, R
    (and|ands|orr|eor) R, R, #
    (and|ands|orr|eor|orn|eon|bic|bics) R, R, (R|R, (lsl|lsr|asr|ror) #)
    tst R, (#|R|R, (lsl|lsr|asr|ror) #)
    mov R, (#|R)
    mvn R, (R|R, (lsl|lsr|asr|ror) #)
    movk R, (#|#, lsl #)
    (lsl|lsr|asr|ror) R, R, (#|R)
    (ubfx|sbfx|ubfiz|sbfiz|bfi|bfxil) R, R, #, #
    bfc R, #, #
    sxt(b|h) R, w
    (rev|clz) R, R
    rev16 w, w
    extr R, R, R, #
    (mul|mneg|udiv|sdiv) R, R, R
    (madd|msub) R, R, R, R
    (csel|csinc|csinv|csneg) R, R, R, cc
    (cinc|cinv|cneg) R, R, cc
    (cset|csetm) R, cc
    (cbz|cbnz) R, #
    (tbz|tbnz) R, #, #
    ldr R, #
"""
_INDEXED = "[(x|sp)(]|, #]|, #]!|], #|, x]|, x, lsl #]|, w, (u|s)xtw(| #)])"
_PAIRED = "[(x|sp)(]|, #]|, #]!|], #)"
CORE = f"""
    {_EITHER_WIDTH.replace("R", "x").strip()}
    {_EITHER_WIDTH.replace("R", "w").strip()}
    (add|sub) (x, sp|sp, sp|sp, x), (#|#, lsl #|x)
    (add|sub) (x, sp|sp, sp), x, lsl #
    and sp, x, #
    cmp sp, x
    prfm p(ld|st)l(1|2)keep, [x(|, #)]
    mov (x, sp|sp, x)
    (sxtw x|uxt(b|h) w), w
    (u|s)mulh x, x, x
    (u|s)(mull|mnegl) x, w, w
    (u|s)(maddl|msubl) x, w, w, x
    (adr|adrp) x, #
    (ldr|str)( (x|w)|(b|h) w), {_INDEXED}
    ldrs(w x|(b|h) (x|w)), [(x|sp)(|, #|, x)]
    (ldur|stur)( (x|w)|(b|h) w), [(x|sp)(|, #)]
    ldursw x, [(x|sp), #]
    (ldp|stp) (x, x|w, w), {_PAIRED}
    (ldnp|stnp) x, x, [(x|sp)(|, #)]
    (b|b.cc|bl) #
    (ret|ret x|blr x)
    bti(| c| j| jc)
    (pac|aut)i(a|b)sp
    nop
"""
SIMD = f"""
    (add|sub|addp|(uzp|zip|trn)(1|2)) (v.2d, v.2d, v.2d|v.4s, v.4s, v.4s|v.2s, v.2s, v.2s)
    (add|sub) d, d, d
    addp d, v.2d
    neg (v.2d, v.2d|v.4s, v.4s|v.2s, v.2s)
    (mul|mla|mls) (v.4s, v.4s, (v.4s|v.s[#])|v.2s, v.2s, (v.2s|v.s[#]))
    (u|s)(mull|mlal|mlsl)( v.2d, v.2s, (v.2s|v.s[#])|2 v.2d, v.4s, (v.4s|v.s[#]))
    (u|s)(add|sub)(l v.2d, v.2s, v.2s|l2 v.2d, v.4s, v.4s|w v.2d, v.2d, v.2s|w2 v.2d, v.2d, v.4s)
    (uaddlp|uadalp) v.2d, v.4s
    (shl|ushr|sshr|usra|ssra|sli|sri) (v.2d, v.2d|v.4s, v.4s|v.2s, v.2s|d, d), #
    (|u|s)shll( v.2d, v.2s|2 v.2d, v.4s), #
    ushll v.8h, v.8b, #
    xtn( v.2s|2 v.4s), v.2d
    shrn( v.2s|2 v.4s), v.2d, #
    (and|bic|orr|orn|eor|bsl|bit|bif) (v.16b, v.16b, v.16b|v.8b, v.8b, v.8b)
    (mov|mvn) (v.16b, v.16b|v.8b, v.8b)
    cmeq (v.2d, v.2d, (v.2d|#)|v.4s, v.4s, (v.4s|#)|d, d, (d|#))
    rev64 (v.4s, v.4s|v.2s, v.2s|v.4h, v.4h|v.16b, v.16b|v.8b, v.8b)
    tbl (v.16b, {{v.16b}}, v.16b|v.8b, {{v.16b}}, v.8b)
    uzp1 v.8b, v.8b, v.8b
    ext (v.16b, v.16b, v.16b|v.8b, v.8b, v.8b), #
    mov ((x|d|v.d[#]), v.d[#]|(w|s|v.s[#]), v.s[#]|v.d[#], x|v.s[#], w)
    mov v.b[#], v.b[#]
    fcsel (d, d, d|s, s, s), cc
    fmov (x, (d|v.d[#])|(d|v.d[#]), x|w, s|s, w|d, d)
    dup (v.2d, (x|v.d[#])|(v.4s|v.2s), (w|v.s[#]))
    movi (v.2d|d|v.16b|v.8b), #
    (movi|mvni) (v.4s|v.2s), (#|#, lsl #)
    (ldr|str) (q|d|s), {_INDEXED}
    ldr b, [x(|, #)]
    ldr (q|d), #
    (ldur|stur) (q|d|s), [(x|sp)(|, #)]
    (ldp|stp) (q, q|d, d|s, s), {_PAIRED}
    (ld1|st1) {{(v.2d(|, v.2d(|, v.2d(|, v.2d)))|v.4s(|, v.4s)|v.16b(|, v.16b)|v.2s)}}, [x](|, #)
    (ld1|st1) {{v.(d|s)}}[#], [x](|, #)
    ld1 {{v.b}}[#], [x]
    ld1r {{v.(2d|4s|2s)}}, [x](|, #)
"""
SVE = """
    (add|sub|and) z.d, z.d, z.d
    (add|sub|and|mul|umulh|mla) z.d, p/m, z.d, z.d
    sub z.b, z.b, z.b
    (lsl|lsr) z.d, z.d, #
    cnt z.d, p/m, z.d
    cntb x
    sel z.d, p, z.d, z.d
    mov z.d, (#|x|d|z.d|z.d[#]|p/m, z.d)
    mov z.q, (q|z.q[#])
    movprfx z, z
    ext z.b, z.b, z.b, #
    tbl z.b, {z.b}, z.b
    cmphs p.d, p/z, z.d, z.d
    (ptrue|pfalse) p.b
    (ldr|str) z, [(x|sp)(|, #, mul vl)]
"""
# Capstone prints the signed constant of SVE's DUP as if it had no sign.
_NEGATIVE_DUP_MASK, _NEGATIVE_DUP = 0xFF3FD000, 0x2538D000
_UNUSED_ADDEND = 0x1F << 10
_CLASSES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(fp|lr)\b", "x"),
        (r"\b([xwbsdqvzp])(\d+|zr)\b", r"\1"),
        (r"#-?(0x[0-9a-f]+|\d+)(?![\w.])", "#"),
        (r"\{ (.*) \}", r"{\1}"),
        (r"\[(0x[0-9a-f]+|\d+)\]", "[#]"),
        (rf"\b({'|'.join(CONDITIONS)})\b", "cc"),
    )
]


@lru_cache(1 << 16)
def _classes(text: str) -> str:
    for pattern, replacement in _CLASSES:
        text = pattern.sub(replacement, text)
    return text


def form_of(instruction: Instruction) -> str:
    form, word = _classes(instruction.text), int.from_bytes(instruction.encoding, "little")
    if word & _NEGATIVE_DUP_MASK == _NEGATIVE_DUP:
        return f"{form} with a negative constant"
    if form.endswith("mulh x, x, x") and ~word & _UNUSED_ADDEND:
        return f"{form} in an unpredictable encoding"
    return form
