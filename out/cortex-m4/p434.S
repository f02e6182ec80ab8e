/* Arithmetic modulo a 434-bit prime p, for cortex-m4. Do not edit; this made it:
 *
 *     fieldsmith generate p434 --target cortex-m4 --prefix p434 --ops mul,sqr,add,sub
 *
 * p = m * 2^216 - 1, for an odd m of 218 bits. In hex, most significant digit first:
 *     0002341f 27177344 6cfc5fd6 81c52056 7bc65c78 3158aea3 fdc1767a e2ffffff
 *     ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
 *
 * An element is 14 words, least significant first, below 2p, and stands for its
 * value divided by R = 2^448. No branch or address depends on an operand.
 */

/* The contracts in short. The comment above each function has its whole contract.
 *
 * p434_mul(r, a, b): r = a * b / R mod p; r < 2p, a < 2p, b < 2p
 * p434_sqr(r, a): r = a^2 / R mod p; r < 2p, a < 2p
 * p434_add(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p
 * p434_sub(r, a, b): r = a - b mod p; r < 2p, a < 2p, b < 2p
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
#error "fieldsmith's cortex-m4 code is little-endian, and this build is big-endian"
#elif defined(_WIN32)
#error "fieldsmith's cortex-m4 code does not serve Windows on 32-bit ARM"
#elif __ARM_ARCH_ISA_THUMB < 2
#error "fieldsmith's cortex-m4 code needs Thumb-2, which this core lacks; check -mcpu"
#elif !defined(__ARM_FEATURE_DSP)
#error "fieldsmith's cortex-m4 code needs UMAAL, which this core lacks; check -mcpu"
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

/* void p434_mul(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a * b / R mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 * Stack: 96 bytes of spills.
 */
    function p434_mul, global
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
    ldr     r11, [r1]
    ldr     r9, [r1, #4]
    ldr     r8, [r1, #8]
    ldr     r7, [r1, #12]
    ldr     r6, [r1, #16]
    ldr.w   r3, [r2]
    str     r0, [sp, #-96]!
    ehabi .pad #96
    .cfi_def_cfa_offset 132
    /* a[0..4] * b[0..13] */
    umull   lr, r4, r8, r3
    str.w   r1, [sp, #4]
    umull   r1, r12, r11, r3
    str.w   r1, [sp, #8]
    umull   r1, r10, r9, r3
    mov     r5, #0
    umaal   r4, r5, r7, r3
    mov     r0, #0
    umaal   r5, r0, r6, r3
    ldr.w   r3, [r2, #4]
    umaal   r1, r12, r11, r3
    str.w   r1, [sp, #12]
    umaal   lr, r12, r9, r3
    umaal   r4, r12, r8, r3
    umaal   r5, r12, r7, r3
    umaal   r0, r12, r6, r3
    ldr     r1, [r2, #8]
    ldr     r3, [r2, #12]
    umaal   lr, r10, r11, r1
    str     lr, [sp, #16]
    umaal   r4, r10, r9, r1
    umaal   r5, r10, r8, r1
    umaal   r0, r10, r7, r1
    umaal   r12, r10, r6, r1
    mov     r1, #0
    umaal   r4, r1, r11, r3
    ldr     lr, [r2, #16]
    str.w   r4, [sp, #20]
    umaal   r5, r1, r9, r3
    umaal   r0, r1, r8, r3
    umaal   r12, r1, r7, r3
    umaal   r10, r1, r6, r3
    mov     r4, #0
    umaal   r5, r4, r11, lr
    ldr     r3, [r2, #20]
    str     r5, [sp, #24]
    umaal   r0, r4, r9, lr
    umaal   r12, r4, r8, lr
    umaal   r10, r4, r7, lr
    umaal   r1, r4, r6, lr
    mov     r5, #0
    umaal   r0, r5, r11, r3
    umaal   r12, r5, r9, r3
    umaal   r10, r5, r8, r3
    umaal   r1, r5, r7, r3
    umaal   r4, r5, r6, r3
    mov     lr, #0
    ldr.w   r3, [r2, #24]
    umaal   r12, lr, r11, r3
    str     r12, [sp, #28]
    umaal   r10, lr, r9, r3
    umaal   r1, lr, r8, r3
    umaal   r4, lr, r7, r3
    umaal   r5, lr, r6, r3
    mov     r12, #0
    ldr.w   r3, [r2, #28]
    umaal   r10, r12, r11, r3
    str     r10, [sp, #32]
    umaal   r1, r12, r9, r3
    umaal   r4, r12, r8, r3
    umaal   r5, r12, r7, r3
    umaal   lr, r12, r6, r3
    mov     r10, #0
    ldr.w   r3, [r2, #32]
    umaal   r1, r10, r11, r3
    str.w   r1, [sp, #36]
    umaal   r4, r10, r9, r3
    umaal   r5, r10, r8, r3
    umaal   lr, r10, r7, r3
    umaal   r12, r10, r6, r3
    mov     r1, #0
    ldr.w   r3, [r2, #36]
    umaal   r4, r1, r11, r3
    str.w   r4, [sp, #40]
    umaal   r5, r1, r9, r3
    umaal   lr, r1, r8, r3
    umaal   r12, r1, r7, r3
    umaal   r10, r1, r6, r3
    mov     r4, #0
    ldr.w   r3, [r2, #40]
    umaal   r5, r4, r11, r3
    str.w   r5, [sp, #44]
    umaal   lr, r4, r9, r3
    umaal   r12, r4, r8, r3
    umaal   r10, r4, r7, r3
    umaal   r1, r4, r6, r3
    mov     r5, #0
    ldr.w   r3, [r2, #44]
    umaal   lr, r5, r11, r3
    str     lr, [sp, #48]
    umaal   r12, r5, r9, r3
    umaal   r10, r5, r8, r3
    umaal   r1, r5, r7, r3
    umaal   r4, r5, r6, r3
    mov     lr, #0
    ldr.w   r3, [r2, #48]
    umaal   r12, lr, r11, r3
    str     r12, [sp, #52]
    umaal   r10, lr, r9, r3
    umaal   r1, lr, r8, r3
    umaal   r4, lr, r7, r3
    umaal   r5, lr, r6, r3
    mov     r12, #0
    ldr.w   r3, [r2, #52]
    umaal   r10, r12, r11, r3
    umaal   r1, r12, r9, r3
    umaal   r4, r12, r8, r3
    umaal   r5, r12, r7, r3
    umaal   lr, r12, r6, r3
    ldr     r3, [sp, #4]
    str     r1, [sp, #56]
    strd    r4, r5, [sp, #60]
    strd    r12, lr, [sp, #68]
    ldr     r8, [r3, #20]
    ldr     r7, [r3, #24]
    ldr     r6, [r3, #28]
    ldr     r5, [r3, #32]
    ldr     r3, [r3, #36]
    ldr.w   r1, [r2]
    ldr     lr, [sp, #28]
    ldr     r12, [sp, #32]
    ldr     r11, [sp, #36]
    ldr.w   r4, [sp, #40]
    mov     r9, #0
    /* a[5..9] * b[0..13] */
    umaal   r0, r9, r8, r1
    str.w   r0, [sp, #28]
    umaal   lr, r9, r7, r1
    umaal   r12, r9, r6, r1
    umaal   r11, r9, r5, r1
    umaal   r4, r9, r3, r1
    mov     r1, #0
    ldr.w   r0, [r2, #4]
    umaal   lr, r1, r8, r0
    str     lr, [sp, #32]
    umaal   r12, r1, r7, r0
    umaal   r11, r1, r6, r0
    umaal   r4, r1, r5, r0
    umaal   r9, r1, r3, r0
    mov     lr, #0
    ldr.w   r0, [r2, #8]
    umaal   r12, lr, r8, r0
    str     r12, [sp, #36]
    umaal   r11, lr, r7, r0
    umaal   r4, lr, r6, r0
    umaal   r9, lr, r5, r0
    umaal   r1, lr, r3, r0
    mov     r12, #0
    ldr.w   r0, [r2, #12]
    umaal   r11, r12, r8, r0
    str     r11, [sp, #40]
    umaal   r4, r12, r7, r0
    umaal   r9, r12, r6, r0
    umaal   r1, r12, r5, r0
    umaal   lr, r12, r3, r0
    mov     r11, #0
    ldr.w   r0, [r2, #16]
    umaal   r4, r11, r8, r0
    str.w   r4, [sp, #76]
    umaal   r9, r11, r7, r0
    umaal   r1, r11, r6, r0
    umaal   lr, r11, r5, r0
    umaal   r12, r11, r3, r0
    ldr     r4, [sp, #44]
    ldr     r0, [r2, #20]
    umaal   r4, r9, r8, r0
    str.w   r4, [sp, #44]
    umaal   r1, r9, r7, r0
    umaal   lr, r9, r6, r0
    umaal   r12, r9, r5, r0
    umaal   r11, r9, r3, r0
    ldr     r4, [sp, #48]
    ldr     r0, [r2, #24]
    umaal   r4, r1, r8, r0
    str.w   r4, [sp, #48]
    umaal   lr, r1, r7, r0
    umaal   r12, r1, r6, r0
    umaal   r11, r1, r5, r0
    umaal   r9, r1, r3, r0
    ldr     r0, [sp, #52]
    ldr     r4, [r2, #28]
    umaal   r0, lr, r8, r4
    umaal   r12, lr, r7, r4
    umaal   r11, lr, r6, r4
    umaal   r9, lr, r5, r4
    umaal   r1, lr, r3, r4
    ldr.w   r4, [r2, #32]
    umaal   r10, r12, r8, r4
    str     r10, [sp, #52]
    umaal   r11, r12, r7, r4
    umaal   r9, r12, r6, r4
    umaal   r1, r12, r5, r4
    umaal   lr, r12, r3, r4
    ldr     r10, [sp, #56]
    ldr.w   r4, [r2, #36]
    umaal   r10, r11, r8, r4
    str     r10, [sp, #56]
    umaal   r9, r11, r7, r4
    umaal   r1, r11, r6, r4
    umaal   lr, r11, r5, r4
    umaal   r12, r11, r3, r4
    ldr     r10, [sp, #60]
    ldr.w   r4, [r2, #40]
    umaal   r10, r9, r8, r4
    str     r10, [sp, #60]
    umaal   r1, r9, r7, r4
    umaal   lr, r9, r6, r4
    umaal   r12, r9, r5, r4
    umaal   r11, r9, r3, r4
    ldr     r10, [sp, #64]
    ldr.w   r4, [r2, #44]
    umaal   r10, r1, r8, r4
    str     r10, [sp, #64]
    umaal   lr, r1, r7, r4
    umaal   r12, r1, r6, r4
    umaal   r11, r1, r5, r4
    umaal   r9, r1, r3, r4
    ldr     r10, [sp, #72]
    ldr.w   r4, [r2, #48]
    umaal   r10, lr, r8, r4
    str     r10, [sp, #72]
    umaal   r12, lr, r7, r4
    umaal   r11, lr, r6, r4
    umaal   r9, lr, r5, r4
    umaal   r1, lr, r3, r4
    ldr     r10, [sp, #68]
    ldr.w   r4, [r2, #52]
    umaal   r10, r12, r8, r4
    umaal   r11, r12, r7, r4
    umaal   r9, r12, r6, r4
    umaal   r1, r12, r5, r4
    umaal   lr, r12, r3, r4
    ldr     r3, [sp, #4]
    str     r1, [sp, #80]
    str     r12, [sp, #84]
    str     lr, [sp, #4]
    ldr     r7, [r3, #40]
    ldr     r5, [r3, #44]
    ldr     lr, [r3, #48]
    ldr     r12, [r3, #52]
    ldr     r4, [sp, #44]
    ldr     r3, [r2]
    ldr.w   r1, [sp, #48]
    ldr     r8, [sp, #52]
    mov     r6, #0
    /* a[10..13] * b[0..13] */
    umaal   r4, r6, r7, r3
    str.w   r4, [sp, #44]
    umaal   r1, r6, r5, r3
    umaal   r0, r6, lr, r3
    umaal   r8, r6, r12, r3
    mov     r4, #0
    ldr.w   r3, [r2, #4]
    umaal   r1, r4, r7, r3
    str.w   r1, [sp, #48]
    umaal   r0, r4, r5, r3
    umaal   r8, r4, lr, r3
    umaal   r6, r4, r12, r3
    mov     r1, #0
    ldr.w   r3, [r2, #8]
    umaal   r0, r1, r7, r3
    str.w   r0, [sp, #52]
    umaal   r8, r1, r5, r3
    umaal   r6, r1, lr, r3
    umaal   r4, r1, r12, r3
    mov     r0, #0
    ldr.w   r3, [r2, #12]
    umaal   r8, r0, r7, r3
    str     r8, [sp, #68]
    umaal   r6, r0, r5, r3
    umaal   r4, r0, lr, r3
    umaal   r1, r0, r12, r3
    ldr     r8, [sp, #56]
    ldr.w   r3, [r2, #16]
    umaal   r8, r6, r7, r3
    str     r8, [sp, #56]
    umaal   r4, r6, r5, r3
    umaal   r1, r6, lr, r3
    umaal   r0, r6, r12, r3
    ldr     r8, [sp, #60]
    ldr.w   r3, [r2, #20]
    umaal   r8, r4, r7, r3
    str     r8, [sp, #60]
    umaal   r1, r4, r5, r3
    umaal   r0, r4, lr, r3
    umaal   r6, r4, r12, r3
    ldr     r8, [sp, #64]
    ldr.w   r3, [r2, #24]
    umaal   r8, r1, r7, r3
    str     r8, [sp, #64]
    umaal   r0, r1, r5, r3
    umaal   r6, r1, lr, r3
    umaal   r4, r1, r12, r3
    ldr     r8, [sp, #72]
    ldr.w   r3, [r2, #28]
    umaal   r8, r0, r7, r3
    str     r8, [sp, #72]
    umaal   r6, r0, r5, r3
    umaal   r4, r0, lr, r3
    umaal   r1, r0, r12, r3
    ldr     r8, [r2, #32]
    ldr.w   r3, [r2, #36]
    umaal   r10, r6, r7, r8
    umaal   r4, r6, r5, r8
    umaal   r1, r6, lr, r8
    umaal   r0, r6, r12, r8
    umaal   r11, r4, r7, r3
    ldr     r8, [r2, #40]
    str     r10, [sp, #88]
    str     r11, [sp, #92]
    umaal   r1, r4, r5, r3
    umaal   r0, r4, lr, r3
    umaal   r6, r4, r12, r3
    umaal   r9, r1, r7, r8
    ldr     r10, [sp, #80]
    ldr.w   r3, [r2, #44]
    str     r9, [sp, #80]
    umaal   r0, r1, r5, r8
    umaal   r6, r1, lr, r8
    umaal   r4, r1, r12, r8
    umaal   r10, r0, r7, r3
    ldr     r9, [sp, #4]
    ldr     r8, [r2, #48]
    str     r10, [sp, #4]
    umaal   r6, r0, r5, r3
    umaal   r4, r0, lr, r3
    umaal   r1, r0, r12, r3
    umaal   r9, r6, r7, r8
    ldr     r3, [sp, #84]
    ldr     r2, [r2, #52]
    str     r9, [sp, #84]
    umaal   r4, r6, r5, r8
    umaal   r1, r6, lr, r8
    umaal   r0, r6, r12, r8
    umaal   r3, r4, r7, r2
    umaal   r1, r4, r5, r2
    umaal   r0, r4, lr, r2
    umaal   r6, r4, r12, r2
    ldr.w   r2, [sp, #32]
    ldr     r11, [sp, #8]
    ldr     r12, [sp, #36]
    ldr     r10, [sp, #12]
    ldr     lr, [sp, #40]
    ldr     r9, [sp, #16]
    ldr.w   r5, [sp, #76]
    ldr     r8, [sp, #20]
    str.w   r3, [sp, #8]
    strd    r1, r0, [sp, #12]
    str     r4, [sp, #20]
    str     r6, [sp, #32]
    mov     r1, #0
    mov     r3, #0xe3000000
    /* reduce by q[0..4] * (p+1)[6..13] */
    umaal   r2, r1, r11, r3
    ldr     r7, [sp, #44]
    ldr     r4, [sp, #24]
    str.w   r2, [sp, #24]
    umaal   r12, r1, r10, r3
    umaal   lr, r1, r9, r3
    umaal   r5, r1, r8, r3
    umaal   r7, r1, r4, r3
    mov     r2, #0
    movw    r3, #0x767a
    movt    r3, #0xfdc1
    umaal   r12, r2, r11, r3
    umaal   lr, r2, r10, r3
    umaal   r5, r2, r9, r3
    umaal   r7, r2, r8, r3
    umaal   r1, r2, r4, r3
    mov     r3, #0
    movw    r0, #0xaea3
    movt    r0, #0x3158
    umaal   lr, r3, r11, r0
    strd    r12, lr, [sp, #36]
    umaal   r5, r3, r10, r0
    umaal   r7, r3, r9, r0
    umaal   r1, r3, r8, r0
    umaal   r2, r3, r4, r0
    mov     r12, #0
    movw    r0, #0x5c78
    movt    r0, #0x7bc6
    umaal   r5, r12, r11, r0
    umaal   r7, r12, r10, r0
    umaal   r1, r12, r9, r0
    umaal   r2, r12, r8, r0
    umaal   r3, r12, r4, r0
    mov     r6, #0
    movw    r0, #0x2056
    movt    r0, #0x81c5
    umaal   r7, r6, r11, r0
    ldr     lr, [sp, #48]
    str     r5, [sp, #44]
    str     r7, [sp, #48]
    umaal   r1, r6, r10, r0
    umaal   r2, r6, r9, r0
    umaal   r3, r6, r8, r0
    umaal   r12, r6, r4, r0
    movw    r0, #0x5fd6
    movt    r0, #0x6cfc
    umaal   lr, r1, r11, r0
    umaal   r2, r1, r10, r0
    umaal   r3, r1, r9, r0
    umaal   r12, r1, r8, r0
    umaal   r6, r1, r4, r0
    ldr     r5, [sp, #52]
    ldr     r0, [sp, #68]
    movw    r7, #0x7344
    movt    r7, #0x2717
    umaal   r5, r2, r11, r7
    umaal   r3, r2, r10, r7
    umaal   r12, r2, r9, r7
    umaal   r6, r2, r8, r7
    umaal   r1, r2, r4, r7
    movw    r7, #0x341f
    movt    r7, #2
    umaal   r0, r3, r11, r7
    umaal   r12, r3, r10, r7
    umaal   r6, r3, r9, r7
    umaal   r1, r3, r8, r7
    umaal   r2, r3, r4, r7
    ldr     r10, [sp, #28]
    ldr     r9, [sp, #24]
    ldr     r8, [sp, #36]
    ldr     r7, [sp, #40]
    str     r3, [sp, #24]
    str.w   r2, [sp, #28]
    mov     r4, #0
    mov     r2, #0xe3000000
    /* reduce by q[5..9] * (p+1)[6..13] */
    umaal   lr, r4, r10, r2
    ldr.w   r3, [sp, #44]
    str     lr, [sp, #36]
    umaal   r5, r4, r9, r2
    umaal   r0, r4, r8, r2
    umaal   r12, r4, r7, r2
    umaal   r6, r4, r3, r2
    mov     lr, #0
    movw    r2, #0x767a
    movt    r2, #0xfdc1
    umaal   r5, lr, r10, r2
    str.w   r5, [sp, #40]
    umaal   r0, lr, r9, r2
    umaal   r12, lr, r8, r2
    umaal   r6, lr, r7, r2
    umaal   r4, lr, r3, r2
    mov     r11, #0
    movw    r2, #0xaea3
    movt    r2, #0x3158
    umaal   r0, r11, r10, r2
    ldr     r5, [sp, #56]
    str     r0, [sp, #44]
    umaal   r12, r11, r9, r2
    umaal   r6, r11, r8, r2
    umaal   r4, r11, r7, r2
    umaal   lr, r11, r3, r2
    movw    r2, #0x5c78
    movt    r2, #0x7bc6
    umaal   r5, r12, r10, r2
    ldr.w   r0, [sp]
    str     r5, [r0], #4
    umaal   r6, r12, r9, r2
    umaal   r4, r12, r8, r2
    umaal   lr, r12, r7, r2
    umaal   r11, r12, r3, r2
    ldr.w   r5, [sp, #60]
    movw    r2, #0x2056
    movt    r2, #0x81c5
    umaal   r5, r6, r10, r2
    str     r5, [r0], #4
    umaal   r4, r6, r9, r2
    umaal   lr, r6, r8, r2
    umaal   r11, r6, r7, r2
    umaal   r12, r6, r3, r2
    movw    r2, #0x5fd6
    movt    r2, #0x6cfc
    umaal   r1, r4, r10, r2
    umaal   lr, r4, r9, r2
    umaal   r11, r4, r8, r2
    umaal   r12, r4, r7, r2
    umaal   r6, r4, r3, r2
    ldr     r2, [sp, #28]
    ldr     r0, [sp, #24]
    movw    r5, #0x7344
    movt    r5, #0x2717
    umaal   r2, lr, r10, r5
    umaal   r11, lr, r9, r5
    umaal   r12, lr, r8, r5
    umaal   r6, lr, r7, r5
    umaal   r4, lr, r3, r5
    movw    r5, #0x341f
    movt    r5, #2
    umaal   r0, r11, r10, r5
    umaal   r12, r11, r9, r5
    umaal   r6, r11, r8, r5
    umaal   r4, r11, r7, r5
    umaal   lr, r11, r3, r5
    ldr     r10, [sp, #64]
    ldr     r9, [sp, #48]
    ldr.w   r3, [sp]
    ldr     r8, [sp, #36]
    ldr     r7, [sp, #40]
    ldr     r5, [sp, #44]
    str     r11, [sp]
    mov     r11, #0xe3000000
    /* reduce by q[10..13] * (p+1)[6..13] */
    umaal   r10, r1, r9, r11
    umaal   r2, r1, r8, r11
    umaal   r0, r1, r7, r11
    umaal   r12, r1, r5, r11
    ldr     r11, [sp, #72]
    str     r10, [r3, #8]
    movw    r10, #0x767a
    movt    r10, #0xfdc1
    umaal   r11, r2, r9, r10
    umaal   r0, r2, r8, r10
    umaal   r12, r2, r7, r10
    umaal   r1, r2, r5, r10
    ldr     r10, [sp, #88]
    str     r11, [r3, #12]
    movw    r11, #0xaea3
    movt    r11, #0x3158
    umaal   r10, r0, r9, r11
    umaal   r12, r0, r8, r11
    umaal   r1, r0, r7, r11
    umaal   r2, r0, r5, r11
    ldr     r11, [sp, #92]
    str     r10, [r3, #16]
    movw    r10, #0x5c78
    movt    r10, #0x7bc6
    umaal   r11, r12, r9, r10
    str     r11, [r3, #20]
    umaal   r1, r12, r8, r10
    umaal   r2, r12, r7, r10
    umaal   r0, r12, r5, r10
    movw    r10, #0x2056
    movt    r10, #0x81c5
    umaal   r6, r1, r9, r10
    umaal   r2, r1, r8, r10
    umaal   r0, r1, r7, r10
    umaal   r12, r1, r5, r10
    ldr     r11, [sp, #80]
    ldr     r10, [sp, #4]
    adds    r6, r6, r11
    movw    r11, #0x5fd6
    movt    r11, #0x6cfc
    umaal   r4, r2, r9, r11
    umaal   r0, r2, r8, r11
    umaal   r12, r2, r7, r11
    umaal   r1, r2, r5, r11
    adcs    r10, r4, r10
    ldr     r4, [sp, #84]
    str     r6, [r3, #24]
    str     r10, [r3, #28]
    movw    r6, #0x7344
    movt    r6, #0x2717
    umaal   lr, r0, r9, r6
    umaal   r12, r0, r8, r6
    umaal   r1, r0, r7, r6
    umaal   r2, r0, r5, r6
    adcs    r6, lr, r4
    ldr     lr, [sp]
    ldr     r4, [sp, #8]
    str     r6, [r3, #32]
    movw    r6, #0x341f
    movt    r6, #2
    umaal   lr, r12, r9, r6
    umaal   r1, r12, r8, r6
    umaal   r2, r12, r7, r6
    umaal   r0, r12, r5, r6
    adcs    r7, lr, r4
    ldr     r6, [sp, #12]
    ldr     r5, [sp, #16]
    ldr.w   r4, [sp, #32]
    ldr     lr, [sp, #20]
    str     r7, [r3, #36]
    adcs    r1, r1, r6
    adcs    r2, r2, r5
    adcs    r0, r0, r4
    adc     r12, r12, lr
    strd    r1, r2, [r3, #40]
    strd    r0, r12, [r3, #48]
    /* wipe */
    add     sp, sp, #96
    .cfi_adjust_cfa_offset -96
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
    add.w   sp, sp, #96
    .cfi_adjust_cfa_offset -96
    pop     {r4-r11, pc}
    end_function p434_mul

/* void p434_sqr(uint32_t *r, const uint32_t *a)
 *
 * r = a^2 / R mod p
 * r, a: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 * Stack: 72 bytes of spills.
 */
    function p434_sqr, global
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
    ldr     r4, [r1]
    ldr     r7, [r1, #4]
    ldr     r2, [r1, #8]
    ldr     r3, [r1, #12]
    ldr.w   r5, [r1, #16]
    ldr     lr, [r1, #20]
    ldr     r12, [r1, #24]
    str     r0, [sp, #-72]!
    ehabi .pad #72
    .cfi_def_cfa_offset 108
    /* 2a[0..4] * a[0..13], and their squares */
    umull   r0, r8, r4, r4
    adds    r10, r4, r4
    mov     r9, #0
    umaal   r8, r9, r10, r7
    and     r4, r7, r4, asr #31
    umaal   r9, r4, r7, r7
    mov     r6, #0
    umaal   r9, r6, r10, r2
    strd    r0, r8, [sp, #4]
    str     r9, [sp, #12]
    adcs    r9, r7, r7
    umaal   r4, r6, r9, r2
    and     r0, r2, r7, asr #31
    umaal   r6, r0, r2, r2
    mov     r11, #0
    umaal   r4, r11, r10, r3
    umaal   r6, r11, r9, r3
    adcs    r8, r2, r2
    umaal   r0, r11, r8, r3
    and     r7, r3, r2, asr #31
    umaal   r11, r7, r3, r3
    mov     r2, #0
    umaal   r6, r2, r10, r5
    strd    r4, r6, [sp, #16]
    umaal   r0, r2, r9, r5
    umaal   r11, r2, r8, r5
    adcs    r6, r3, r3
    umaal   r7, r2, r6, r5
    and     r3, r5, r3, asr #31
    umaal   r2, r3, r5, r5
    mov     r4, #0
    umaal   r0, r4, r10, lr
    str.w   r0, [sp, #24]
    umaal   r11, r4, r9, lr
    ldr.w   r0, [r1, #28]
    str     r11, [sp, #28]
    umaal   r7, r4, r8, lr
    umaal   r2, r4, r6, lr
    adcs.w  r5, r5, r5
    umaal   r3, r4, r5, lr
    umull   r11, lr, r10, r12
    umaal   r7, lr, r9, r12
    umaal   r2, lr, r8, r12
    umaal   r3, lr, r6, r12
    umaal   r4, lr, r5, r12
    mov     r12, #0
    umaal   r7, r12, r10, r0
    str.w   r7, [sp, #32]
    umaal   r2, r12, r9, r0
    umaal   r3, r12, r8, r0
    umaal   r4, r12, r6, r0
    umaal   lr, r12, r5, r0
    mov     r7, #0
    ldr.w   r0, [r1, #32]
    umaal   r2, r7, r10, r0
    str.w   r2, [sp, #36]
    umaal   r3, r7, r9, r0
    umaal   r4, r7, r8, r0
    umaal   lr, r7, r6, r0
    umaal   r12, r7, r5, r0
    mov     r2, #0
    ldr.w   r0, [r1, #36]
    umaal   r3, r2, r10, r0
    str.w   r3, [sp, #40]
    umaal   r4, r2, r9, r0
    umaal   lr, r2, r8, r0
    umaal   r12, r2, r6, r0
    umaal   r7, r2, r5, r0
    mov     r3, #0
    ldr.w   r0, [r1, #40]
    umaal   r4, r3, r10, r0
    str.w   r4, [sp, #44]
    umaal   lr, r3, r9, r0
    umaal   r12, r3, r8, r0
    umaal   r7, r3, r6, r0
    umaal   r2, r3, r5, r0
    mov     r4, #0
    ldr.w   r0, [r1, #44]
    umaal   lr, r4, r10, r0
    str     lr, [sp, #48]
    umaal   r12, r4, r9, r0
    umaal   r7, r4, r8, r0
    umaal   r2, r4, r6, r0
    umaal   r3, r4, r5, r0
    mov     r0, #0
    ldr     lr, [r1, #48]
    str.w   r1, [sp, #52]
    umaal   r12, r0, r10, lr
    umaal   r7, r0, r9, lr
    umaal   r2, r0, r8, lr
    umaal   r3, r0, r6, lr
    umaal   r4, r0, r5, lr
    mov     lr, #0
    ldr.w   r1, [r1, #52]
    umaal   r7, lr, r10, r1
    umaal   r2, lr, r9, r1
    umaal   r3, lr, r8, r1
    umaal   r4, lr, r6, r1
    umaal   r0, lr, r5, r1
    strd    r2, r3, [sp, #56]
    strd    r4, lr, [sp, #64]
    ldr.w   r5, [sp, #28]
    ldr     r10, [sp, #4]
    ldr.w   r2, [sp, #32]
    ldr     r9, [sp, #8]
    ldr.w   r3, [sp, #36]
    ldr     r8, [sp, #12]
    ldr     lr, [sp, #40]
    ldr     r6, [sp, #16]
    ldr     r4, [sp, #44]
    ldr     r1, [sp, #20]
    str     r0, [sp, #4]
    mov     r0, #0xe3000000
    /* reduce by q[0..4] * (p+1)[6..13] */
    umaal   r11, r5, r10, r0
    str     r11, [sp, #8]
    umaal   r2, r5, r9, r0
    umaal   r3, r5, r8, r0
    umaal   lr, r5, r6, r0
    umaal   r4, r5, r1, r0
    mov     r11, #0
    movw    r0, #0x767a
    movt    r0, #0xfdc1
    umaal   r2, r11, r10, r0
    str.w   r2, [sp, #12]
    umaal   r3, r11, r9, r0
    umaal   lr, r11, r8, r0
    umaal   r4, r11, r6, r0
    umaal   r5, r11, r1, r0
    mov     r0, #0
    movw    r2, #0xaea3
    movt    r2, #0x3158
    umaal   r3, r0, r10, r2
    str.w   r3, [sp, #16]
    umaal   lr, r0, r9, r2
    umaal   r4, r0, r8, r2
    umaal   r5, r0, r6, r2
    umaal   r11, r0, r1, r2
    mov     r2, #0
    movw    r3, #0x5c78
    movt    r3, #0x7bc6
    umaal   lr, r2, r10, r3
    str     lr, [sp, #20]
    umaal   r4, r2, r9, r3
    umaal   r5, r2, r8, r3
    umaal   r11, r2, r6, r3
    umaal   r0, r2, r1, r3
    mov     r3, #0
    movw    lr, #0x2056
    movt    lr, #0x81c5
    umaal   r4, r3, r10, lr
    umaal   r5, r3, r9, lr
    umaal   r11, r3, r8, lr
    umaal   r0, r3, r6, lr
    umaal   r2, r3, r1, lr
    ldr     lr, [sp, #48]
    str.w   r4, [sp, #28]
    movw    r4, #0x5fd6
    movt    r4, #0x6cfc
    umaal   lr, r5, r10, r4
    umaal   r11, r5, r9, r4
    umaal   r0, r5, r8, r4
    umaal   r2, r5, r6, r4
    umaal   r3, r5, r1, r4
    movw    r4, #0x7344
    movt    r4, #0x2717
    umaal   r12, r11, r10, r4
    umaal   r0, r11, r9, r4
    umaal   r2, r11, r8, r4
    umaal   r3, r11, r6, r4
    umaal   r5, r11, r1, r4
    movw    r4, #0x341f
    movt    r4, #2
    umaal   r7, r0, r10, r4
    umaal   r2, r0, r9, r4
    umaal   r3, r0, r8, r4
    umaal   r5, r0, r6, r4
    umaal   r11, r0, r1, r4
    ldr     r10, [sp, #24]
    ldr     r9, [sp, #8]
    ldr     r8, [sp, #12]
    ldr     r6, [sp, #16]
    ldr     r1, [sp, #20]
    str.w   r0, [sp, #8]
    mov     r4, #0
    mov     r0, #0xe3000000
    /* reduce by q[5..9] * (p+1)[6..13] */
    umaal   lr, r4, r10, r0
    str     lr, [sp, #12]
    umaal   r12, r4, r9, r0
    umaal   r7, r4, r8, r0
    umaal   r2, r4, r6, r0
    umaal   r3, r4, r1, r0
    mov     lr, #0
    movw    r0, #0x767a
    movt    r0, #0xfdc1
    umaal   r12, lr, r10, r0
    str     r12, [sp, #16]
    umaal   r7, lr, r9, r0
    umaal   r2, lr, r8, r0
    umaal   r3, lr, r6, r0
    umaal   r4, lr, r1, r0
    mov     r12, #0
    movw    r0, #0xaea3
    movt    r0, #0x3158
    umaal   r7, r12, r10, r0
    umaal   r2, r12, r9, r0
    umaal   r3, r12, r8, r0
    umaal   r4, r12, r6, r0
    umaal   lr, r12, r1, r0
    ldr     r0, [sp, #56]
    str     r7, [sp, #20]
    movw    r7, #0x5c78
    movt    r7, #0x7bc6
    umaal   r0, r2, r10, r7
    umaal   r3, r2, r9, r7
    umaal   r4, r2, r8, r7
    umaal   lr, r2, r6, r7
    umaal   r12, r2, r1, r7
    ldr     r7, [sp, #60]
    str     r0, [sp, #24]
    movw    r0, #0x2056
    movt    r0, #0x81c5
    umaal   r7, r3, r10, r0
    umaal   r4, r3, r9, r0
    umaal   lr, r3, r8, r0
    umaal   r12, r3, r6, r0
    umaal   r2, r3, r1, r0
    movw    r0, #0x5fd6
    movt    r0, #0x6cfc
    umaal   r5, r4, r10, r0
    str.w   r5, [sp, #32]
    umaal   lr, r4, r9, r0
    umaal   r12, r4, r8, r0
    umaal   r2, r4, r6, r0
    umaal   r3, r4, r1, r0
    movw    r5, #0x7344
    movt    r5, #0x2717
    umaal   r11, lr, r10, r5
    ldr.w   r0, [sp, #8]
    str     r11, [sp, #8]
    umaal   r12, lr, r9, r5
    umaal   r2, lr, r8, r5
    umaal   r3, lr, r6, r5
    umaal   r4, lr, r1, r5
    movw    r5, #0x341f
    movt    r5, #2
    umaal   r0, r12, r10, r5
    umaal   r2, r12, r9, r5
    umaal   r3, r12, r8, r5
    umaal   r4, r12, r6, r5
    umaal   lr, r12, r1, r5
    ldr     r1, [sp, #52]
    str     r0, [sp, #36]
    strd    r2, r3, [sp, #40]
    str.w   r4, [sp, #48]
    strd    r12, lr, [sp, #56]
    ldr     lr, [r1, #20]
    ldr.w   r4, [r1, #16]
    ldr     r11, [sp, #28]
    ldr     r8, [sp, #12]
    ldr     r9, [r1, #24]
    ldr     r5, [sp, #16]
    ldr     r3, [r1, #28]
    ldr     r10, [sp, #20]
    ldr.w   r2, [r1, #32]
    ldr     r12, [sp, #24]
    ldr     r0, [r1, #36]
    ldr     r6, [sp]
    /* 2a[5..9] * a[5..13], and their squares */
    and     r4, lr, r4, asr #31
    umaal   r11, r4, lr, lr
    str     r11, [sp, #12]
    adcs    r11, lr, lr
    umaal   r8, r4, r11, r9
    str     r8, [sp, #16]
    and     lr, r9, lr, asr #31
    umaal   r4, lr, r9, r9
    umaal   r5, r4, r11, r3
    adcs    r8, r9, r9
    umaal   lr, r4, r8, r3
    and     r9, r3, r9, asr #31
    umaal   r4, r9, r3, r3
    umaal   r10, lr, r11, r2
    strd    r5, r10, [sp, #20]
    umaal   r4, lr, r8, r2
    adcs    r5, r3, r3
    umaal   r9, lr, r5, r2
    and     r10, r2, r3, asr #31
    umaal   lr, r10, r2, r2
    umaal   r12, r4, r11, r0
    ldr.w   r3, [r1, #40]
    str     r12, [r6], #4
    umaal   r9, r4, r8, r0
    umaal   lr, r4, r5, r0
    adcs    r12, r2, r2
    umaal   r10, r4, r12, r0
    and     r2, r0, r2, asr #31
    umaal   r4, r2, r0, r0
    umaal   r7, r9, r11, r3
    str     r7, [r6], #4
    umaal   lr, r9, r8, r3
    umaal   r10, r9, r5, r3
    umaal   r4, r9, r12, r3
    adc     r0, r0, r0
    umaal   r2, r9, r0, r3
    ldr     r7, [sp, #32]
    ldr     r3, [r1, #44]
    ldr.w   r6, [sp, #8]
    umaal   r7, lr, r11, r3
    umaal   r10, lr, r8, r3
    umaal   r4, lr, r5, r3
    umaal   r2, lr, r12, r3
    umaal   r9, lr, r0, r3
    ldr.w   r3, [r1, #48]
    umaal   r6, r10, r11, r3
    umaal   r4, r10, r8, r3
    umaal   r2, r10, r5, r3
    umaal   r9, r10, r12, r3
    umaal   lr, r10, r0, r3
    ldr     r3, [sp, #36]
    ldr     r1, [r1, #52]
    umaal   r3, r4, r11, r1
    umaal   r2, r4, r8, r1
    umaal   r9, r4, r5, r1
    umaal   lr, r4, r12, r1
    umaal   r10, r4, r0, r1
    ldr.w   r1, [sp, #64]
    ldr     r11, [sp, #12]
    ldr.w   r0, [sp]
    ldr     r8, [sp, #16]
    ldr.w   r5, [sp, #20]
    ldr     r12, [sp, #24]
    str.w   r4, [sp]
    mov     r4, #0xe3000000
    /* reduce by q[10..13] * (p+1)[6..13] */
    umaal   r1, r7, r11, r4
    umaal   r6, r7, r8, r4
    umaal   r3, r7, r5, r4
    umaal   r2, r7, r12, r4
    ldr     r4, [sp, #4]
    str     r1, [r0, #8]
    movw    r1, #0x767a
    movt    r1, #0xfdc1
    umaal   r4, r6, r11, r1
    umaal   r3, r6, r8, r1
    umaal   r2, r6, r5, r1
    umaal   r7, r6, r12, r1
    ldr     r1, [sp, #68]
    str     r4, [r0, #12]
    movw    r4, #0xaea3
    movt    r4, #0x3158
    umaal   r1, r3, r11, r4
    umaal   r2, r3, r8, r4
    umaal   r7, r3, r5, r4
    umaal   r6, r3, r12, r4
    ldr     r4, [sp, #40]
    str     r1, [r0, #16]
    movw    r1, #0x5c78
    movt    r1, #0x7bc6
    umaal   r4, r2, r11, r1
    umaal   r7, r2, r8, r1
    umaal   r6, r2, r5, r1
    umaal   r3, r2, r12, r1
    movw    r1, #0x2056
    movt    r1, #0x81c5
    umaal   r9, r7, r11, r1
    umaal   r6, r7, r8, r1
    umaal   r3, r7, r5, r1
    umaal   r2, r7, r12, r1
    movw    r1, #0x5fd6
    movt    r1, #0x6cfc
    umaal   lr, r6, r11, r1
    umaal   r3, r6, r8, r1
    umaal   r2, r6, r5, r1
    umaal   r7, r6, r12, r1
    movw    r1, #0x7344
    movt    r1, #0x2717
    umaal   r10, r3, r11, r1
    umaal   r2, r3, r8, r1
    umaal   r7, r3, r5, r1
    umaal   r6, r3, r12, r1
    ldr     r1, [sp]
    str     r4, [r0, #20]
    movw    r4, #0x341f
    movt    r4, #2
    umaal   r1, r2, r11, r4
    umaal   r7, r2, r8, r4
    umaal   r6, r2, r5, r4
    umaal   r3, r2, r12, r4
    ldr     r4, [sp, #52]
    str     r2, [sp]
    str     r3, [sp, #4]
    ldr     r3, [r4, #40]
    ldr     r12, [r4, #36]
    ldr     r11, [sp, #44]
    ldr.w   r5, [r4, #44]
    ldr     r8, [sp, #48]
    /* 2a[10..13] * a[10..13], and their squares */
    and     r2, r3, r12, asr #31
    umaal   r9, r2, r3, r3
    adds    r9, r9, r11
    str     r9, [r0, #24]
    lsr     r12, r12, #31
    add     r9, r12, r3, lsl #1
    umaal   lr, r2, r9, r5
    and     r12, r5, r3, asr #31
    umaal   r2, r12, r5, r5
    adcs    r8, lr, r8
    ldr     lr, [r4, #48]
    ldr     r11, [sp, #60]
    str     r8, [r0, #28]
    umaal   r10, r2, r9, lr
    lsr     r3, r3, #31
    add     r8, r3, r5, lsl #1
    umaal   r12, r2, r8, lr
    and     r3, lr, r5, asr #31
    umaal   r2, r3, lr, lr
    adcs    r10, r10, r11
    ldr.w   r4, [r4, #52]
    str     r10, [r0, #32]
    umaal   r1, r12, r9, r4
    umaal   r2, r12, r8, r4
    lsr     r5, r5, #31
    add     r5, r5, lr, lsl #1
    umaal   r3, r12, r5, r4
    and     lr, r4, lr, asr #31
    umaal   r12, lr, r4, r4
    ldr     r8, [sp, #56]
    ldr     r5, [sp, #4]
    ldr     r4, [sp]
    adcs    r1, r1, r8
    adcs    r2, r2, r7
    adcs    r3, r3, r6
    adcs    r12, r12, r5
    adc     lr, lr, r4
    strd    r1, r2, [r0, #36]
    strd    r3, r12, [r0, #44]
    str     lr, [r0, #52]
    /* wipe */
    add     sp, sp, #72
    .cfi_adjust_cfa_offset -72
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
    add.w   sp, sp, #72
    .cfi_adjust_cfa_offset -72
    pop     {r4-r11, pc}
    end_function p434_sqr

/* void p434_add(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p434_add, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #52]
    ldr     r4, [r2, #52]
    ldr     r7, [r1]
    ldr.w   r5, [r2]
    ldr     r8, [r1, #4]
    /* estimate k = (a + b) / p from the top words */
    add     r3, lr, r4
    mov     r12, #0x7400
    umull   r3, r12, r3, r12
    mov     r6, #1
    mov.w   r3, r12
    /* a + b - k * p */
    umaal   r7, r3, r5, r6
    ldr.w   r5, [r2, #4]
    str     r7, [r0], #4
    umaal   r8, r3, r5, r6
    ldr     r7, [r1, #8]
    ldr     r5, [r2, #8]
    str     r8, [r0], #4
    umaal   r7, r3, r5, r6
    ldr     r8, [r1, #12]
    ldr.w   r5, [r2, #12]
    str     r7, [r0], #4
    umaal   r8, r3, r5, r6
    ldr     r7, [r1, #16]
    ldr     r5, [r2, #16]
    str     r8, [r0], #4
    umaal   r7, r3, r5, r6
    ldr     r8, [r1, #20]
    ldr.w   r5, [r2, #20]
    str     r7, [r0], #4
    umaal   r8, r3, r5, r6
    ldr     r6, [r1, #24]
    ldr     r7, [r2, #24]
    ldr.w   r5, [r1, #28]
    str     r8, [r0], #4
    adds    r8, r6, r7
    mov     r6, #0x1d000000
    umaal   r8, r3, r12, r6
    ldr     r7, [r2, #28]
    ldr     r6, [r1, #32]
    str     r8, [r0], #4
    adcs    r8, r5, r7
    movw    r5, #0x8985
    movt    r5, #0x23e
    umaal   r8, r3, r12, r5
    ldr     r7, [r2, #32]
    ldr     r5, [r1, #36]
    str     r8, [r0], #4
    adcs    r8, r6, r7
    movw    r6, #0x515c
    movt    r6, #0xcea7
    umaal   r8, r3, r12, r6
    ldr     r7, [r2, #36]
    ldr     r6, [r1, #40]
    str     r8, [r0], #4
    adcs    r8, r5, r7
    movw    r5, #0xa387
    movt    r5, #0x8439
    umaal   r8, r3, r12, r5
    ldr     r7, [r2, #40]
    ldr     r5, [r1, #44]
    str     r8, [r0], #4
    adcs.w  r7, r6, r7
    movw    r6, #0xdfa9
    movt    r6, #0x7e3a
    umaal   r7, r3, r12, r6
    ldr     r6, [r2, #44]
    ldr     r1, [r1, #48]
    str     r7, [r0], #4
    adcs.w  r5, r5, r6
    movw    r6, #0xa029
    movt    r6, #0x9303
    umaal   r5, r3, r12, r6
    ldr.w   r2, [r2, #48]
    str     r5, [r0], #4
    adcs.w  r1, r1, r2
    movw    r2, #0x8cbb
    movt    r2, #0xd8e8
    umaal   r1, r3, r12, r2
    adc     r2, lr, r4
    movw    lr, #0xcbe0
    movt    lr, #0xfffd
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p434_add

/* void p434_sub(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - b mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p434_sub, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr.w   r4, [r2, #52]
    ldr     lr, [r1, #52]
    ldr     r3, [r1]
    ldr     r5, [r2]
    ldr     r6, [r1, #4]
    ldr     r7, [r2, #4]
    /* estimate k from the top words, so that 0 <= a - b + k * p < 2p */
    add     r12, r4, #0x47000
    sub     r12, r12, lr
    mov     r8, #0x5c80
    umull   r8, r12, r12, r8
    /* a - b + k * p */
    subs    r8, r3, r5
    mov     r3, #0
    mov     r5, #0xffffffff
    umaal   r8, r3, r12, r5
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #8]
    ldr     r7, [r2, #8]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #12]
    ldr     r7, [r2, #12]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #16]
    ldr     r7, [r2, #16]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #20]
    ldr     r7, [r2, #20]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #24]
    ldr     r7, [r2, #24]
    ldr.w   r5, [r1, #28]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    mvn     r6, #0x1d000000
    umaal   r8, r3, r12, r6
    ldr     r7, [r2, #28]
    ldr     r6, [r1, #32]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    movw    r5, #0x767a
    movt    r5, #0xfdc1
    umaal   r8, r3, r12, r5
    ldr     r7, [r2, #32]
    ldr     r5, [r1, #36]
    str     r8, [r0], #4
    sbcs    r8, r6, r7
    movw    r6, #0xaea3
    movt    r6, #0x3158
    umaal   r8, r3, r12, r6
    ldr     r7, [r2, #36]
    ldr     r6, [r1, #40]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    movw    r5, #0x5c78
    movt    r5, #0x7bc6
    umaal   r8, r3, r12, r5
    ldr     r7, [r2, #40]
    ldr     r5, [r1, #44]
    str     r8, [r0], #4
    sbcs    r7, r6, r7
    movw    r6, #0x2056
    movt    r6, #0x81c5
    umaal   r7, r3, r12, r6
    ldr     r6, [r2, #44]
    ldr     r1, [r1, #48]
    str     r7, [r0], #4
    sbcs.w  r5, r5, r6
    movw    r6, #0x5fd6
    movt    r6, #0x6cfc
    umaal   r5, r3, r12, r6
    ldr.w   r2, [r2, #48]
    str     r5, [r0], #4
    sbcs.w  r1, r1, r2
    movw    r2, #0x7344
    movt    r2, #0x2717
    umaal   r1, r3, r12, r2
    sbc     r2, lr, r4
    movw    lr, #0x341f
    movt    lr, #2
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p434_sub

/* ==== CONSTANTS ==== */

    constant p434_p, global, 56
.Lp434_p:
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xe2ffffff, 0xfdc1767a, 0x3158aea3, 0x7bc65c78, 0x81c52056, 0x6cfc5fd6
    .long 0x27177344, 0x0002341f

    constant p434_p_times_2, global, 56
.Lp434_p_times_2:
    .long 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xc5ffffff, 0xfb82ecf5, 0x62b15d47, 0xf78cb8f0, 0x038a40ac, 0xd9f8bfad
    .long 0x4e2ee688, 0x0004683e

    constant p434_p_plus_1, global, 56
.Lp434_p_plus_1:
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0xe3000000, 0xfdc1767a, 0x3158aea3, 0x7bc65c78, 0x81c52056, 0x6cfc5fd6
    .long 0x27177344, 0x0002341f

    constant p434_one, global, 56
.Lp434_one:
    .long 0x0000742c, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0xfc000000, 0xb90ff404, 0x559facd4, 0xd801a4fb, 0x5f77410c, 0xe9325454
    .long 0xa7bd2eda, 0x0000ecee

    constant p434_r_squared, global, 56
.Lp434_r_squared:
    .long 0xdcd69b30, 0x28e55b65, 0x768798c2, 0xacec7367, 0x8311688d, 0xab27973f
    .long 0x8d6c7c0b, 0x175cc6af, 0x2dde347e, 0xabcd92bf, 0xc7686d9a, 0x69e16a61
    .long 0x9bcdd12a, 0x000025a8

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
    name_with_layout p434_mul, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, code
    name_with_layout p434_sqr, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, code
    name_with_layout p434_add, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, code
    name_with_layout p434_sub, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, code
    name_with_layout p434_p, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, data
    name_with_layout p434_p_times_2, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, data
    name_with_layout p434_p_plus_1, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, data
    name_with_layout p434_one, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, data
    name_with_layout p434_r_squared, _for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, data
    .purgem name_with_layout

    /* A field and its formulas each have this empty section. The linker keeps one for each layout,
     * so with two layouts it finds the symbol twice, and names both sections. */
    .ifc __ELF__,1
    .ifnc FIELDSMITH_NO_LAYOUT_CHECK,1
    /* A shared library must not send its own calls to another that has these plain names. */
    .protected p434_mul
    .protected p434_sqr
    .protected p434_add
    .protected p434_sub
    .ifndef .Lp434_in_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d
    .pushsection .rodata.p434_in_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, "aG", %progbits, p434_in_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d, comdat
    .globl p434_must_have_one_layout
    .hidden p434_must_have_one_layout
p434_must_have_one_layout:
.Lp434_in_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d:
    .popsection
    .endif
    .endif
    .endif
    .endif

/* Leave the assembler as it was, for whatever follows in the same unit. */
    .popsection
    .purgem define_symbol
    .purgem begin_code
    .purgem constant
    .purgem end_code
    .purgem ehabi
    .purgem function
    .purgem end_function
#endif
