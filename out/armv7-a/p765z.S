/* Arithmetic modulo a 765-bit prime p, for armv7-a. Do not edit; this made it:
 *
 *     fieldsmith generate p765z --target armv7-a --prefix p765z --ops redc --redc large-radix
 *
 * p = m * 2^384 - 1, for an odd m of 381 bits. In hex, most significant digit first:
 *     1dba73ea e32a1380 d3733fb7 ececcb64 565dcf70 a6b12bb5 7da00322 3a32f0cb
 *     56bf9bb6 00000000 fa1d470f f92bce7a ffffffff ffffffff ffffffff ffffffff
 *     ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
 *
 * An element is 24 words, least significant first, below 2p, and stands for its
 * value divided by R = 2^768. No branch or address depends on an operand.
 */

/* The contracts in short. The comment above each function has its whole contract.
 *
 * p765z_redc(r, a): r = a / R mod p; r < 2p, a < pR
 */

/* ==== BUILD SUPPORT ====
 * This part holds no field arithmetic. It fits the file to each system's object format, unwinder
 * and calling convention. The functions begin at the heading "==== FUNCTIONS". */

#if !defined(__arm__)
/* For another architecture the object is empty, so that one build can list every target's file. */
#ifdef __ELF__
    .ifc __ASSEMBLER__,1
#if defined(__unix__) || !defined(__arm__)
    .pushsection .note.GNU-stack, "", %progbits
    .popsection
#endif
#if defined(__aarch64__)
    .set .Lprotections, 1 /* BTI */
    .ifc __ASSEMBLER__,1
#ifdef __ARM_FEATURE_PAC_DEFAULT
    .set .Lprotections, .Lprotections | 2 /* PAC */
#endif
#ifdef __ARM_FEATURE_GCS_DEFAULT
    .set .Lprotections, .Lprotections | 4 /* GCS */
#endif
    .endif
    .pushsection .note.gnu.property, "a", %note
    .balign __SIZEOF_POINTER__
    .long 4, 8 + __SIZEOF_POINTER__, 5
    .asciz "GNU"
    .long 0xc0000000, 4, .Lprotections
    .balign __SIZEOF_POINTER__
    .popsection
#endif
#if defined(__x86_64__) || defined(__i386__)
    .pushsection .note.gnu.property, "a", %note
    .balign __SIZEOF_POINTER__
    .long 4, 8 + __SIZEOF_POINTER__, 5
    .asciz "GNU"
    .long 0xc0000002, 4, 3 /* IBT and SHSTK */
    .balign __SIZEOF_POINTER__
    .popsection
#endif
    .endif
#elif defined(_WIN32) && defined(__i386__)
    .ifc __ASSEMBLER__,1
    .set "@feat.00", 1 /* it has no exception handler, so /SAFESEH can link it */
    .endif
#endif
#elif defined(__ARMEB__)
#error "fieldsmith's armv7-a code is little-endian, and this build is big-endian"
#elif defined(_WIN32)
#error "fieldsmith's armv7-a code does not serve Windows on 32-bit ARM"
#elif __ARM_ARCH_ISA_THUMB < 2
#error "fieldsmith's armv7-a code needs Thumb-2, which this core lacks; check -mcpu"
#elif !defined(__ARM_FEATURE_DSP)
#error "fieldsmith's armv7-a code needs UMAAL, which this core lacks; check -mcpu"
#else

/* The C preprocessor names the system. Where there is none, lines that start with # are comments:
 * set .Lmacho or .Lcoff first, and .Lembedded if a compiler's own code shares the object. */
    .ifc __APPLE__,1
    .set .Lmacho, 1
    .endif

    .ifdef .Lmacho /* Apple's Mach-O */
    .pushsection __TEXT, __text
    .macro define_symbol name, linkage
    .ifnc \linkage,local
    .globl _\name
_\name:
    .endif
\name:
    .endm
    .macro begin_code name, linkage
    .text
    .p2align 2
    .ifnc \linkage,local
    .thumb_func _\name
    .endif
    .thumb_func \name
    define_symbol \name, \linkage
    .endm
    .macro constant name, linkage, bytes
    .const
    .p2align 2
    define_symbol \name, \linkage
    .endm
    .else
    .set .Lelf, 1 /* every other system */
    .pushsection .text
    .macro define_symbol name, linkage
    .\linkage \name
\name:
    .endm
    .macro begin_code name, linkage
    .section .text.\name, "ax", %progbits
    .p2align 2
    .type \name, %function
    .thumb_func
    define_symbol \name, \linkage
    .endm
    .macro constant name, linkage, bytes
    .section .rodata.\name, "a", %progbits
    .p2align 2
    .type \name, %object
    .size \name, \bytes
    define_symbol \name, \linkage
    .endm
    /* These describe the whole object, so in a compiler's object they are the compiler's to give. */
    .ifndef .Lembedded
    .ifc __unix__,1
    .pushsection .note.GNU-stack, "", %progbits
    .popsection
    .endif
    /* No floating-point value is passed, so every float ABI can link this. */
    .eabi_attribute Tag_ABI_VFP_args, 3
    .eabi_attribute Tag_ABI_align_preserved, 1
    .endif
    .endif
    .macro end_code name
    .ifdef .Lelf
    .size \name, . - \name
    .endif
    .endm

    .syntax unified
    .thumb
    .ifndef .Lmacho
    .cfi_sections .debug_frame
    .endif

    /* On bare metal an exception table would pull in an unwinder, so only Linux gets one. */
    .macro ehabi directive:vararg
    .ifc __linux__,1
    \directive
    .endif
    .endm

    .macro function name, linkage
    begin_code \name, \linkage
    .cfi_startproc
    ehabi .fnstart
    .endm
    .macro end_function name
    ehabi .fnend
    .cfi_endproc
    end_code \name
    .endm

/* ==== FUNCTIONS ==== */

/* void p765z_redc(uint32_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 24 words, below 2p
 * a: 48 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 * Method: large-radix.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 * Stack: 132 bytes of spills.
 */
    function p765z_redc, global
    push    {r4-r11, lr}
    ehabi .save {r4-r11, lr}
    .cfi_def_cfa_offset 36
    .cfi_offset r4, -36
    .cfi_offset r5, -32
    .cfi_offset r6, -28
    .cfi_offset r7, -24
    .cfi_offset r8, -20
    .cfi_offset r9, -16
    .cfi_offset r10, -12
    .cfi_offset r11, -8
    .cfi_offset lr, -4
    ldr     r10, [r1, #64]
    mov     r4, #0
    ldr     r12, [r1]
    movw    r11, #0xf0cb
    ldr     lr, [r1, #60]
    movt    r11, #0x3a32
    ldr     r9, [r1, #52]
    movw    r5, #0x9bb6
    ldr     r3, [r1, #48]
    /* reduce by q[0..11] * (p+1)[12..16] */
    umaal   r10, r4, r12, r11
    ldr     r2, [r1, #68]
    str     r0, [sp, #-132]!
    ehabi .pad #132
    .cfi_def_cfa_offset 168
    mov     r0, #0
    movt    r5, #0x56bf
    mov     r6, #0
    umaal   lr, r0, r12, r5
    movw    r7, #0x470f
    str     lr, [sp, #4]
    movt    r7, #0xfa1d
    umaal   r9, r6, r12, r7
    mov     r8, #0
    movw    lr, #0xce7b
    movt    lr, #0xf92b
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #4]
    str     r3, [sp, #8]
    ldr     r3, [r1, #56]
    umaal   r2, r4, r12, r11
    umaal   r10, r0, r12, r5
    str     r10, [sp, #12]
    umaal   r3, r6, r12, r7
    ldr     r10, [r1, #72]
    umaal   r9, r8, r12, lr
    ldr     r12, [r1, #8]
    str     r9, [sp, #16]
    ldr     r9, [sp, #4]
    umaal   r10, r4, r12, r11
    umaal   r2, r0, r12, r5
    str     r2, [sp, #4]
    umaal   r9, r6, r12, r7
    ldr     r2, [r1, #76]
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #12]
    str     r3, [sp, #20]
    ldr     r3, [sp, #12]
    umaal   r2, r4, r12, r11
    umaal   r10, r0, r12, r5
    str     r10, [sp, #12]
    umaal   r3, r6, r12, r7
    ldr     r10, [r1, #80]
    umaal   r9, r8, r12, lr
    ldr     r12, [r1, #16]
    str     r9, [sp, #24]
    ldr     r9, [sp, #4]
    umaal   r10, r4, r12, r11
    umaal   r2, r0, r12, r5
    str     r2, [sp, #4]
    umaal   r9, r6, r12, r7
    ldr     r2, [r1, #84]
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #20]
    str     r3, [sp, #28]
    ldr     r3, [sp, #12]
    umaal   r2, r4, r12, r11
    umaal   r10, r0, r12, r5
    str     r10, [sp, #12]
    umaal   r3, r6, r12, r7
    ldr     r10, [r1, #88]
    umaal   r9, r8, r12, lr
    ldr     r12, [r1, #24]
    str     r9, [sp, #32]
    ldr     r9, [sp, #4]
    umaal   r10, r4, r12, r11
    umaal   r2, r0, r12, r5
    str     r2, [sp, #4]
    umaal   r9, r6, r12, r7
    ldr     r2, [r1, #92]
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #28]
    str     r3, [sp, #36]
    ldr     r3, [sp, #12]
    umaal   r2, r4, r12, r11
    umaal   r10, r0, r12, r5
    str     r10, [sp, #12]
    umaal   r3, r6, r12, r7
    ldr     r10, [r1, #96]
    umaal   r9, r8, r12, lr
    ldr     r12, [r1, #32]
    str     r9, [sp, #40]
    ldr     r9, [sp, #4]
    umaal   r10, r4, r12, r11
    umaal   r2, r0, r12, r5
    str     r2, [sp, #4]
    umaal   r9, r6, r12, r7
    ldr     r2, [r1, #100]
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #36]
    str     r3, [sp, #44]
    ldr     r3, [sp, #12]
    umaal   r2, r4, r12, r11
    umaal   r10, r0, r12, r5
    str     r10, [sp, #12]
    umaal   r3, r6, r12, r7
    ldr     r10, [r1, #104]
    umaal   r9, r8, r12, lr
    ldr     r12, [r1, #40]
    str     r9, [sp, #48]
    ldr     r9, [sp, #4]
    umaal   r10, r4, r12, r11
    umaal   r2, r0, r12, r5
    str     r2, [sp, #4]
    umaal   r9, r6, r12, r7
    ldr     r2, [r1, #108]
    umaal   r3, r8, r12, lr
    ldr     r12, [r1, #44]
    str     r3, [sp, #52]
    ldr     r3, [sp, #32]
    umaal   r2, r4, r12, r11
    ldr     r11, [sp, #44]
    umaal   r10, r0, r12, r5
    strd    r2, r4, [sp, #56]
    str     r0, [sp, #64]
    umaal   r9, r8, r12, lr
    ldr     r4, [sp, #12]
    ldr     r2, [r1]
    mov     lr, #0
    ldr     r5, [sp, #40]
    ldr     r0, [sp, #36]
    umaal   r4, r6, r12, r7
    str     r10, [sp, #12]
    strd    r4, r6, [sp, #32]
    mov     r6, #0
    movw    r7, #0xcb64
    movt    r7, #0xecec
    /* reduce by q[0..11] * (p+1)[17..20] */
    umaal   r11, r6, r2, r7
    mov     r10, #0
    movw    r4, #0xcf70
    movt    r4, #0x565d
    umaal   r5, r10, r2, r4
    movw    r12, #0x2bb5
    movt    r12, #0xa6b1
    strd    r8, r9, [sp, #40]
    umaal   r0, lr, r2, r12
    mov     r9, #0
    str     r0, [sp, #68]
    movw    r0, #0x322
    movt    r0, #0x7da0
    ldr     r8, [sp, #48]
    umaal   r3, r9, r2, r0
    ldr     r2, [r1, #4]
    str     r3, [sp, #48]
    ldr     r3, [sp, #68]
    umaal   r8, r6, r2, r7
    umaal   r11, r10, r2, r4
    umaal   r5, lr, r2, r12
    str     r5, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r5, [sp, #52]
    ldr     r2, [r1, #8]
    str     r3, [sp, #52]
    ldr     r3, [sp, #68]
    umaal   r5, r6, r2, r7
    umaal   r8, r10, r2, r4
    umaal   r11, lr, r2, r12
    str     r11, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r11, [sp, #44]
    ldr     r2, [r1, #12]
    str     r3, [sp, #44]
    ldr     r3, [sp, #68]
    umaal   r11, r6, r2, r7
    umaal   r5, r10, r2, r4
    umaal   r8, lr, r2, r12
    str     r8, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r8, [sp, #40]
    ldr     r2, [r1, #16]
    str     r3, [sp, #40]
    ldr     r3, [sp, #68]
    umaal   r8, r6, r2, r7
    umaal   r11, r10, r2, r4
    umaal   r5, lr, r2, r12
    str     r5, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r5, [sp, #36]
    ldr     r2, [r1, #20]
    str     r3, [sp, #36]
    ldr     r3, [sp, #68]
    umaal   r5, r6, r2, r7
    umaal   r8, r10, r2, r4
    umaal   r11, lr, r2, r12
    str     r11, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r11, [sp, #12]
    ldr     r2, [r1, #24]
    str     r3, [sp, #12]
    ldr     r3, [sp, #68]
    umaal   r11, r6, r2, r7
    umaal   r5, r10, r2, r4
    umaal   r8, lr, r2, r12
    str     r8, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r8, [sp, #64]
    ldr     r2, [r1, #28]
    str     r3, [sp, #64]
    ldr     r3, [sp, #68]
    umaal   r8, r6, r2, r7
    umaal   r11, r10, r2, r4
    umaal   r5, lr, r2, r12
    str     r5, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r5, [sp, #60]
    ldr     r2, [r1, #32]
    str     r3, [sp, #60]
    ldr     r3, [sp, #68]
    umaal   r5, r6, r2, r7
    umaal   r8, r10, r2, r4
    umaal   r11, lr, r2, r12
    str     r11, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r11, [r1, #116]
    ldr     r2, [r1, #36]
    str     r3, [sp, #72]
    ldr     r3, [sp, #68]
    umaal   r11, r6, r2, r7
    umaal   r5, r10, r2, r4
    umaal   r8, lr, r2, r12
    str     r8, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r8, [r1, #120]
    ldr     r2, [r1, #40]
    str     r3, [sp, #76]
    ldr     r3, [sp, #68]
    umaal   r8, r6, r2, r7
    umaal   r11, r10, r2, r4
    umaal   r5, lr, r2, r12
    str     r5, [sp, #68]
    umaal   r3, r9, r2, r0
    ldr     r5, [r1, #124]
    ldr     r2, [r1, #44]
    str     r3, [sp, #80]
    ldr     r3, [sp, #12]
    umaal   r5, r6, r2, r7
    ldr     r7, [sp, #36]
    strd    r5, r6, [sp, #84]
    umaal   r8, r10, r2, r4
    ldr     r4, [sp, #68]
    umaal   r11, lr, r2, r12
    ldr     r6, [sp, #64]
    ldr     r12, [r1]
    umaal   r4, r9, r2, r0
    ldr     r5, [sp, #60]
    str     r8, [sp, #60]
    mov     r8, #0
    str     r10, [sp, #64]
    mov     r0, #0
    strd    r11, lr, [sp, #92]
    movw    r11, #0x73ea
    movt    r11, #0x1dba
    movw    r10, #0x1380
    /* reduce by q[0..11] * (p+1)[21..23] */
    umaal   r6, r8, r12, r11
    movt    r10, #0xe32a
    umaal   r3, r0, r12, r10
    mov     lr, #0
    movw    r2, #0x3fb7
    movt    r2, #0xd373
    umaal   r7, lr, r12, r2
    ldr     r12, [r1, #4]
    str     r7, [sp, #12]
    ldr     r7, [sp, #72]
    umaal   r5, r8, r12, r11
    umaal   r6, r0, r12, r10
    umaal   r3, lr, r12, r2
    ldr     r12, [r1, #8]
    str     r3, [sp, #36]
    ldr     r3, [sp, #76]
    umaal   r7, r8, r12, r11
    umaal   r5, r0, r12, r10
    umaal   r6, lr, r12, r2
    ldr     r12, [r1, #12]
    str     r6, [sp, #68]
    ldr     r6, [sp, #80]
    umaal   r3, r8, r12, r11
    umaal   r7, r0, r12, r10
    umaal   r5, lr, r12, r2
    ldr     r12, [r1, #16]
    str     r5, [sp, #72]
    umaal   r6, r8, r12, r11
    umaal   r3, r0, r12, r10
    umaal   r7, lr, r12, r2
    ldrd    r12, r5, [r1, #20]
    str     r7, [sp, #76]
    ldr     r7, [sp, #96]
    umaal   r4, r8, r12, r11
    umaal   r6, r0, r12, r10
    umaal   r3, lr, r12, r2
    ldr     r12, [r1, #28]
    str     r3, [sp, #80]
    umaal   r9, r8, r5, r11
    ldr     r3, [sp, #64]
    umaal   r4, r0, r5, r10
    umaal   r6, lr, r5, r2
    ldr     r5, [sp, #88]
    umaal   r7, r8, r12, r11
    umaal   r9, r0, r12, r10
    umaal   r4, lr, r12, r2
    ldr     r12, [r1, #32]
    umaal   r3, r8, r12, r11
    umaal   r7, r0, r12, r10
    umaal   r9, lr, r12, r2
    ldr     r12, [r1, #36]
    str     r9, [sp, #64]
    ldr     r9, [r1, #132]
    umaal   r5, r8, r12, r11
    umaal   r3, r0, r12, r10
    umaal   r7, lr, r12, r2
    ldr     r12, [r1, #40]
    str     r7, [sp, #88]
    ldr     r7, [r1, #136]
    umaal   r9, r8, r12, r11
    umaal   r5, r0, r12, r10
    umaal   r3, lr, r12, r2
    ldr     r12, [r1, #44]
    str     r3, [sp, #96]
    ldr     r3, [sp, #8]
    umaal   r7, r8, r12, r11
    ldr     r11, [sp, #32]
    umaal   r9, r0, r12, r10
    strd    r7, r8, [sp, #100]
    strd    r9, r0, [sp, #108]
    umaal   r5, lr, r12, r2
    ldr     r9, [r1, #112]
    ldr     r0, [sp, #56]
    ldr     r10, [sp, #4]
    ldr     r7, [sp, #76]
    ldr     r8, [sp, #72]
    ldr     r12, [sp]
    ldr     r2, [sp, #64]
    str     lr, [sp, #72]
    movw    lr, #0x9bb6
    str     r5, [sp, #76]
    movw    r5, #0xf0cb
    movt    r5, #0x3a32
    movt    lr, #0x56bf
    /* reduce by q[12..23] * (p+1)[12..16] */
    umaal   r9, r4, r3, r5
    umaal   r0, r6, r3, lr
    strd    r1, r0, [sp, #116]
    movw    r0, #0x470f
    movt    r0, #0xfa1d
    movw    r1, #0xce7b
    umaal   r10, r7, r3, r0
    movt    r1, #0xf92b
    umaal   r11, r8, r3, r1
    ldr     r3, [sp, #16]
    str     r11, [r12], #4
    ldr     r11, [sp, #80]
    umaal   r2, r4, r3, r5
    umaal   r9, r6, r3, lr
    str     r9, [sp, #4]
    umaal   r11, r7, r3, r0
    ldr     r9, [sp, #88]
    umaal   r10, r8, r3, r1
    ldr     r3, [sp, #20]
    str     r10, [r12], #4
    ldr     r10, [sp, #120]
    umaal   r9, r4, r3, r5
    umaal   r2, r6, r3, lr
    str     r2, [sp, #32]
    umaal   r10, r7, r3, r0
    ldr     r2, [sp, #96]
    umaal   r11, r8, r3, r1
    ldr     r3, [sp, #24]
    str     r11, [r12], #4
    ldr     r11, [sp, #4]
    umaal   r2, r4, r3, r5
    umaal   r9, r6, r3, lr
    str     r9, [sp, #4]
    umaal   r11, r7, r3, r0
    ldr     r9, [sp, #76]
    umaal   r10, r8, r3, r1
    ldr     r3, [sp, #28]
    str     r10, [r12], #4
    ldr     r10, [sp, #32]
    umaal   r9, r4, r3, r5
    umaal   r2, r6, r3, lr
    str     r2, [sp, #32]
    umaal   r10, r7, r3, r0
    ldr     r2, [sp, #72]
    umaal   r11, r8, r3, r1
    ldr     r3, [sp, #48]
    str     r11, [r12], #4
    ldr     r11, [sp, #4]
    umaal   r2, r4, r3, r5
    ldr     r12, [sp, #112]
    umaal   r9, r6, r3, lr
    umaal   r11, r7, r3, r0
    umaal   r10, r8, r3, r1
    ldr     r3, [sp, #52]
    str     r10, [sp, #4]
    ldr     r10, [sp, #32]
    umaal   r12, r4, r3, r5
    umaal   r2, r6, r3, lr
    str     r2, [sp, #32]
    umaal   r10, r7, r3, r0
    ldr     r2, [sp, #44]
    umaal   r11, r8, r3, r1
    ldr     r3, [sp, #104]
    str     r11, [sp, #56]
    umaal   r12, r6, r2, lr
    ldr     r11, [sp, #32]
    umaal   r3, r4, r2, r5
    str     r12, [sp, #72]
    umaal   r9, r7, r2, r0
    ldr     r12, [sp, #40]
    umaal   r10, r8, r2, r1
    ldr     r2, [sp, #116]
    str     r10, [sp, #76]
    umaal   r3, r6, r12, lr
    ldr     r10, [r2, #144]
    str     r3, [sp, #32]
    umaal   r11, r7, r12, r0
    ldr     r3, [r2, #148]
    umaal   r10, r4, r12, r5
    umaal   r9, r8, r12, r1
    ldr     r12, [sp, #12]
    str     r9, [sp, #64]
    ldr     r9, [sp, #72]
    umaal   r3, r4, r12, r5
    umaal   r10, r6, r12, lr
    str     r10, [sp, #72]
    umaal   r9, r7, r12, r0
    ldr     r10, [r2, #152]
    umaal   r11, r8, r12, r1
    ldr     r12, [sp, #36]
    str     r11, [sp, #80]
    ldr     r11, [sp, #32]
    umaal   r10, r4, r12, r5
    umaal   r3, r6, r12, lr
    str     r3, [sp, #32]
    umaal   r11, r7, r12, r0
    ldr     r3, [r2, #156]
    umaal   r9, r8, r12, r1
    ldr     r12, [sp, #68]
    str     r9, [sp, #88]
    ldr     r9, [sp, #84]
    umaal   r3, r4, r12, r5
    ldr     r5, [r2, #128]
    strd    r3, r4, [sp, #120]
    umaal   r10, r6, r12, lr
    ldr     r3, [sp, #72]
    ldr     r4, [sp, #64]
    umaal   r11, r8, r12, r1
    ldr     r2, [sp, #8]
    ldr     lr, [sp, #76]
    umaal   r3, r7, r12, r0
    str     r6, [sp, #72]
    str     r10, [sp, #76]
    ldr     r6, [sp, #60]
    ldr     r10, [sp, #56]
    ldr     r0, [sp, #92]
    ldr     r1, [sp, #4]
    ldr     r12, [sp]
    str     r3, [sp, #56]
    movw    r3, #0x2bb5
    str     r7, [sp, #60]
    movw    r7, #0xcf70
    strd    r8, r11, [sp, #92]
    movw    r11, #0xcb64
    movt    r11, #0xecec
    movt    r7, #0x565d
    /* reduce by q[12..23] * (p+1)[17..20] */
    umaal   r5, r4, r2, r11
    movt    r3, #0xa6b1
    umaal   r9, lr, r2, r7
    movw    r8, #0x322
    umaal   r6, r10, r2, r3
    movt    r8, #0x7da0
    umaal   r0, r1, r2, r8
    ldr     r2, [sp, #80]
    str     r0, [r12, #20]
    ldr     r0, [sp, #16]
    ldr     r12, [sp]
    umaal   r2, r4, r0, r11
    umaal   r5, lr, r0, r7
    umaal   r9, r10, r0, r3
    umaal   r6, r1, r0, r8
    ldr     r0, [sp, #88]
    str     r6, [r12, #24]
    ldr     r6, [sp, #20]
    ldr     r12, [sp]
    umaal   r0, r4, r6, r11
    umaal   r2, lr, r6, r7
    umaal   r5, r10, r6, r3
    umaal   r9, r1, r6, r8
    ldr     r6, [sp, #96]
    str     r9, [r12, #28]
    ldr     r9, [sp, #24]
    ldr     r12, [sp]
    umaal   r6, r4, r9, r11
    umaal   r0, lr, r9, r7
    umaal   r2, r10, r9, r3
    umaal   r5, r1, r9, r8
    ldr     r9, [sp, #92]
    str     r5, [r12, #32]
    ldr     r12, [sp, #28]
    ldr     r5, [sp, #60]
    umaal   r9, r4, r12, r11
    umaal   r6, lr, r12, r7
    umaal   r0, r10, r12, r3
    umaal   r2, r1, r12, r8
    ldr     r12, [sp, #48]
    str     r2, [sp, #4]
    ldr     r2, [sp, #76]
    umaal   r5, r4, r12, r11
    umaal   r9, lr, r12, r7
    umaal   r6, r10, r12, r3
    umaal   r0, r1, r12, r8
    ldr     r12, [sp, #52]
    str     r0, [sp, #60]
    ldr     r0, [sp, #44]
    umaal   r2, r4, r12, r11
    umaal   r5, lr, r12, r7
    umaal   r9, r10, r12, r3
    umaal   r6, r1, r12, r8
    ldr     r12, [sp, #72]
    str     r6, [sp, #64]
    umaal   r2, lr, r0, r7
    ldr     r6, [sp, #124]
    umaal   r12, r4, r0, r11
    umaal   r5, r10, r0, r3
    umaal   r9, r1, r0, r8
    ldr     r0, [sp, #40]
    str     r9, [sp, #72]
    umaal   r6, r4, r0, r11
    umaal   r12, lr, r0, r7
    umaal   r2, r10, r0, r3
    umaal   r5, r1, r0, r8
    ldr     r0, [sp, #116]
    str     r5, [sp, #76]
    ldr     r5, [sp, #12]
    ldr     r9, [r0, #164]
    ldr     r0, [sp, #116]
    umaal   r6, lr, r5, r7
    ldr     r0, [r0, #168]
    umaal   r9, r4, r5, r11
    umaal   r12, r10, r5, r3
    umaal   r2, r1, r5, r8
    ldr     r5, [sp, #36]
    str     r2, [sp, #80]
    ldr     r2, [sp, #116]
    umaal   r0, r4, r5, r11
    ldr     r2, [r2, #172]
    umaal   r9, lr, r5, r7
    umaal   r6, r10, r5, r3
    umaal   r12, r1, r5, r8
    ldr     r5, [sp, #68]
    str     r12, [sp, #84]
    ldr     r12, [sp, #116]
    umaal   r2, r4, r5, r11
    ldr     r11, [r12, #140]
    umaal   r0, lr, r5, r7
    strd    r2, r4, [sp, #88]
    strd    r0, lr, [sp, #124]
    umaal   r9, r10, r5, r3
    ldr     r3, [sp, #64]
    ldr     r2, [sp, #8]
    umaal   r6, r1, r5, r8
    ldr     r4, [sp, #100]
    ldr     lr, [sp, #60]
    movw    r8, #0x3fb7
    ldr     r7, [sp, #108]
    movt    r8, #0xd373
    ldr     r0, [sp, #4]
    ldr     r12, [sp]
    str     r9, [sp]
    movw    r9, #0x1380
    str     r10, [sp, #4]
    movw    r10, #0x73ea
    movt    r10, #0x1dba
    movt    r9, #0xe32a
    /* reduce by q[12..23] * (p+1)[21..23] */
    umaal   r11, r3, r2, r10
    ldr     r5, [sp, #72]
    umaal   r4, lr, r2, r9
    umaal   r7, r0, r2, r8
    ldr     r2, [sp, #16]
    str     r7, [r12, #36]
    ldr     r7, [sp, #76]
    umaal   r5, r3, r2, r10
    umaal   r11, lr, r2, r9
    umaal   r4, r0, r2, r8
    ldr     r2, [sp, #20]
    str     r4, [r12, #40]
    ldr     r4, [sp, #80]
    umaal   r7, r3, r2, r10
    umaal   r5, lr, r2, r9
    umaal   r11, r0, r2, r8
    ldr     r2, [sp, #24]
    str     r11, [r12, #44]
    ldr     r11, [sp, #56]
    umaal   r4, r3, r2, r10
    umaal   r7, lr, r2, r9
    umaal   r5, r0, r2, r8
    ldr     r2, [sp, #84]
    adds    r11, r5, r11
    ldr     r5, [sp, #28]
    str     r11, [r12, #48]
    ldr     r11, [sp, #32]
    umaal   r2, r3, r5, r10
    umaal   r4, lr, r5, r9
    umaal   r7, r0, r5, r8
    ldr     r5, [sp, #48]
    adcs    r7, r7, r11
    str     r7, [r12, #52]
    umaal   r6, r3, r5, r10
    ldr     r7, [sp, #52]
    umaal   r2, lr, r5, r9
    umaal   r4, r0, r5, r8
    ldr     r5, [sp, #4]
    umaal   r1, r3, r7, r10
    adcs    r11, r4, #0
    ldr     r4, [sp, #120]
    umaal   r6, lr, r7, r9
    str     r11, [r12, #56]
    umaal   r2, r0, r7, r8
    adcs    r7, r2, r4
    ldr     r4, [sp, #44]
    ldr     r2, [sp, #116]
    str     r7, [r12, #60]
    umaal   r5, r3, r4, r10
    ldr     r11, [r2, #160]
    umaal   r1, lr, r4, r9
    ldr     r7, [sp, #40]
    umaal   r6, r0, r4, r8
    ldr     r4, [sp, #128]
    adcs    r11, r6, r11
    ldr     r6, [sp]
    str     r11, [r12, #64]
    umaal   r4, r3, r7, r10
    umaal   r5, lr, r7, r9
    umaal   r1, r0, r7, r8
    ldr     r7, [sp, #12]
    adcs    r11, r1, r6
    ldr     r1, [sp, #92]
    ldr     r6, [sp, #124]
    umaal   r4, lr, r7, r9
    str     r11, [r12, #68]
    umaal   r1, r3, r7, r10
    umaal   r5, r0, r7, r8
    ldr     r7, [sp, #36]
    adcs    r11, r5, r6
    ldr     r5, [r2, #180]
    ldr     r6, [sp, #88]
    umaal   r1, lr, r7, r9
    str     r11, [r12, #72]
    umaal   r5, r3, r7, r10
    umaal   r4, r0, r7, r8
    ldr     r7, [sp, #68]
    adcs    r11, r4, r6
    ldr     r4, [r2, #184]
    ldr     r6, [r2, #176]
    umaal   r5, lr, r7, r9
    str     r11, [r12, #76]
    umaal   r4, r3, r7, r10
    ldr     r2, [r2, #188]
    umaal   r1, r0, r7, r8
    adcs    r1, r1, r6
    adcs    r0, r0, r5
    adcs    lr, lr, r4
    str     r1, [r12, #80]
    strd    r0, lr, [r12, #84]
    adc     r3, r3, r2
    str     r3, [r12, #92]
    /* wipe */
    add     sp, sp, #132
    .cfi_adjust_cfa_offset -132
    subs    r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r2}
    .cfi_adjust_cfa_offset 12
    add     sp, sp, #132
    .cfi_adjust_cfa_offset -132
    pop     {r4-r11, pc}
    end_function p765z_redc

/* ==== CONSTANTS ==== */

    constant p765z_p, global, 96
.Lp765z_p:
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xf92bce7a, 0xfa1d470f, 0x00000000, 0x56bf9bb6, 0x3a32f0cb, 0x7da00322
    .long 0xa6b12bb5, 0x565dcf70, 0xececcb64, 0xd3733fb7, 0xe32a1380, 0x1dba73ea

    constant p765z_p_times_2, global, 96
.Lp765z_p_times_2:
    .long 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xf2579cf5, 0xf43a8e1f, 0x00000001, 0xad7f376c, 0x7465e196, 0xfb400644
    .long 0x4d62576a, 0xacbb9ee1, 0xd9d996c8, 0xa6e67f6f, 0xc6542701, 0x3b74e7d5

    constant p765z_p_plus_1, global, 96
.Lp765z_p_plus_1:
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0xf92bce7b, 0xfa1d470f, 0x00000000, 0x56bf9bb6, 0x3a32f0cb, 0x7da00322
    .long 0xa6b12bb5, 0x565dcf70, 0xececcb64, 0xd3733fb7, 0xe32a1380, 0x1dba73ea

    constant p765z_one, global, 96
.Lp765z_one:
    .long 0x00000008, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x36a18c28, 0x2f15c780, 0xfffffff8, 0x4a03224f, 0x2e6879a5, 0x12ffe6ee
    .long 0xca76a254, 0x4d11847a, 0x9899a4dd, 0x64660240, 0xe6af63f9, 0x122c60a8

    constant p765z_r_squared, global, 96
.Lp765z_r_squared:
    .long 0xc2fa6fe5, 0x68f23fd2, 0x29c38f84, 0xddcc0eaa, 0x6cb8874d, 0x3c28547d
    .long 0xa1fe6e8b, 0x42e6d460, 0xbcaa7879, 0xefed9357, 0xc9830a67, 0x2d6e4a42
    .long 0x77f0e842, 0x550ef281, 0xa7fd21e4, 0x95704cda, 0xeb7c1e42, 0xaf15e517
    .long 0x467117c2, 0x35ce1a0e, 0x29ba83b8, 0x707325b4, 0x25c21343, 0x110b3577

/* ==== SECOND NAMES AND CLEAN-UP ==== (no instructions or data follow) */

/* The header uses each symbol by a second name, which spells the layout. So a header for another
 * layout does not link with this file. Only a build with the C preprocessor needs these names. */
    .ifc __ASSEMBLER__,1
    .macro name_with_layout name, layout, kind
    .ifc __APPLE__,1
    .globl _\name\layout
    .set _\name\layout, _\name
    .else
    .ifc __ELF__,1
    .weak \name\layout
    .else
    .globl \name\layout
    .endif
    .ifc \kind,code
    .thumb_set \name\layout, \name
    .else
    .set \name\layout, \name
    .endif
    .endif
    .endm
    name_with_layout p765z_redc, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, code
    name_with_layout p765z_p, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, data
    name_with_layout p765z_p_times_2, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, data
    name_with_layout p765z_p_plus_1, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, data
    name_with_layout p765z_one, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, data
    name_with_layout p765z_r_squared, _for_24_words_of_32_bits_R768_below_2p_p765_02555c24, data
    .purgem name_with_layout

    /* A field and its formulas each have this empty section. The linker keeps one for each layout,
     * so with two layouts it finds the symbol twice, and names both sections. */
    .ifc __ELF__,1
    .ifnc FIELDSMITH_NO_LAYOUT_CHECK,1
    /* A shared library must not send its own calls to another that has these plain names. */
    .protected p765z_redc
    .ifndef .Lp765z_in_24_words_of_32_bits_R768_below_2p_p765_02555c24
    .pushsection .rodata.p765z_in_24_words_of_32_bits_R768_below_2p_p765_02555c24, "aG", %progbits, p765z_in_24_words_of_32_bits_R768_below_2p_p765_02555c24, comdat
    .globl p765z_must_have_one_layout
    .hidden p765z_must_have_one_layout
p765z_must_have_one_layout:
.Lp765z_in_24_words_of_32_bits_R768_below_2p_p765_02555c24:
    .popsection
    .endif
    .endif
    .endif
    .endif

/* Leave the assembler as it was, for whatever follows in the same unit. */
    .popsection
#ifndef __thumb__
    .ifc __arm__,1
    .arm
    .endif
#endif
    .purgem define_symbol
    .purgem begin_code
    .purgem constant
    .purgem end_code
    .purgem ehabi
    .purgem function
    .purgem end_function
#endif
