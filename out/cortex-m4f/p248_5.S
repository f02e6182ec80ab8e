/* Arithmetic modulo a 251-bit prime p, for cortex-m4f. Do not edit; this made it:
 *
 *     fieldsmith generate p248_5 --target cortex-m4f --prefix p248_5
 *
 * p = 5 * 2^248 - 1. In hex, most significant digit first:
 *     04ffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
 *
 * An element is 8 words, least significant first, below 2p, and stands for its
 * value divided by R = 2^256. No branch or address depends on an operand.
 */

/* The contracts in short. The comment above each function has its whole contract.
 *
 * p248_5_mul(r, a, b): r = a * b / R mod p; r < 2p, a < 2p, b < 2p
 * p248_5_sqr(r, a): r = a^2 / R mod p; r < 2p, a < 2p
 * p248_5_mul_wide(r, a, b): r = a * b; r < 4p^2, a < 2p, b < 2p
 * p248_5_sqr_wide(r, a): r = a^2; r < 4p^2, a < 2p
 * p248_5_redc(r, a): r = a / R mod p; r < 2p, a < pR
 * p248_5_add(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p
 * p248_5_sub(r, a, b): r = a - b mod p; r < 2p, a < 2p, b < 2p
 * p248_5_neg(r, a): r = -a mod p; r < 2p, a < 2p
 * p248_5_half(r, a): r = a / 2 mod p; r < 2p, a < 2p
 * p248_5_mul_small(r, a, k): r = a * k mod p; r < 2p, a < 2p
 * p248_5_reduce(r, a): r = a mod p; r < p
 * p248_5_to_mont(r, a): r = a * R mod p; r < 2p, a < 2p
 * p248_5_from_mont(r, a): r = a / R mod p; r < p, a < 2p
 * p248_5_from_bytes(r, a): r = a * R mod p and true if a < p, else r = 0 mod p and false; r < 2p
 * p248_5_to_bytes(r, a): r = a / R mod p; r < p, a < 2p
 * p248_5_unpack(r, a): r = a and true if a < p, else r = 0 and false; r < p
 * p248_5_pack(r, a): r = a mod p; r < p, a < p
 * p248_5_is_zero(a): true if a = 0 mod p; a < 2p
 * p248_5_is_equal(a, b): true if a = b mod p; a < 2p, b < 2p
 * p248_5_copy(r, a): r = a
 * p248_5_cmov(r, a, c): r = a if bit 0 of c is set
 * p248_5_cswap(a, b, c): a and b trade places if bit 0 of c is set
 * p248_5_inv(r, a): r = R^2 / a mod p, or 0 for a = 0 mod p; r < 2p, a < 2p
 * p248_5_sqrt(r, a): r^2 / R = a mod p and true if a is a square, else false; r < 2p, a < 2p
 * p248_5_is_square(a): true if a is a square mod p, 0 included; a < 2p
 * p248_5_exp3div4(r, a): r = (a / R)^((p - 3) / 4) * R mod p; r < 2p, a < 2p
 * p248_5_add_plain(r, a, b): r = a + b; r < 4p, a < 2p, b < 2p
 * p248_5_sub_plain(r, a, b): r = a - b + offset; r < 4p, a < 2p, b < 2p
 * p248_5_add_wide(r, a, b): r = a + b mod p; r < pR, a < pR, b < pR
 * p248_5_sub_wide(r, a, b): r = a - b mod p; r < pR, a < pR, b < pR
 * p248_5_sum_of_products(r, a, b, c, d): r = (a * b + c * d) / R mod p; r < 2p, a < 2p, b < 2p, c < 2p, d < 2p
 * p248_5_fp2_add(r, a, b): r = a + b in Fp2; r < 2p, a < 2p, b < 2p
 * p248_5_fp2_sub(r, a, b): r = a - b in Fp2; r < 2p, a < 2p, b < 2p
 * p248_5_fp2_neg(r, a): r = -a in Fp2; r < 2p, a < 2p
 * p248_5_fp2_conj(r, a): r = a0 - a1 * i in Fp2; r < 2p, a < 2p
 * p248_5_fp2_mul(r, a, b): r = a * b / R in Fp2; r < 2p, a < 2p, b < 2p
 * p248_5_fp2_sqr(r, a): r = a^2 / R in Fp2; r < 2p, a < 2p
 * p248_5_fp2_inv(r, a): r = R^2 / a in Fp2, or 0 for a = 0; r < 2p, a < 2p
 * p248_5_fp2_is_square(a): true if a is a square in Fp2, 0 included; a < 2p
 * p248_5_fp2_sqrt(r, a): r^2 / R = a in Fp2 and true if a is a square, else false; r < 2p, a < 2p
 * p248_5_sqrt_ratio(r, a, b): r^2 / R = a * R / b mod p and true if that is a square, else i^2 times it and false; r < 2p, a < 2p, b < 2p
 * p248_5_batch_inv(r, a, n): r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n; r < 2p, a < 2p
 * p248_5_sgn0(a): the low bit of a / R mod p; a < 2p
 * p248_5_from_bytes_be(r, a): as from_bytes, with the most significant byte first; r < 2p
 * p248_5_to_bytes_be(r, a): as to_bytes, with the most significant byte first; a < 2p
 * p248_5_from_bytes_wide(r, a): r = a * R mod p; r < 2p
 * local p248_5_mul_unwiped(r, a, b): r = a * b / R mod p; r < 2p, a < 2p, b < 2p
 * local p248_5_unpack_unwiped(r, a): r = a and true if a < p, else r = 0 and false; r < p
 * local p248_5_from_mont_unwiped(r, a): r = a / R mod p; r < p, a < 2p
 * local p248_5_pack_unwiped(r, a): r = a mod p; r < p, a < p
 * local p248_5_reduce_unwiped(r, a): r = a mod p; r < p
 * local p248_5_lift_252(r, a): r = a + 2^251; a < p
 * local p248_5_divsteps_27(r, z, a, b): r = (u, v, u_sign, v_sign, q, r, q_sign, r_sign, zeta) of 27 divsteps on (z, a, b), for an odd a
 * local p248_5_transform_27_252_252(r, a, b, m): r = floor((u * a + v * b) / 2^27) mod 2^252, each with 2^251 added
 * local p248_5_transform_cofactor_27_252(r, a, b, m): r = (u * a + v * b) / 2^32 mod p, each with 2^250 added
 * local p248_5_settle_252(r, a, b): r = a - 2^250 mod p, negated if bit 1 of b is set; r < 2p
 * local p248_5_sqr_unwiped(r, a): r = a^2 / R mod p; r < 2p, a < 2p
 * local p248_5_is_equal_unwiped(a, b): true if a = b mod p; a < 2p, b < 2p
 * local p248_5_copy_unwiped(r, a): r = a
 * local p248_5_jacobi_steps_24(r, z, a, b): r = (u, v, u_sign, v_sign, q, r, q_sign, r_sign, zeta, turns) of 24 divsteps on (z, a, b), for an odd a
 * local p248_5_transform_24_252_252(r, a, b, m): r = floor((u * a + v * b) / 2^24) mod 2^252, each with 2^251 added
 * local p248_5_add_turns_252(r, a, b, c): r = a + b mod 4, rounded up to be odd just if c is negative, and true if r is 0 or 3
 * local p248_5_add_unwiped(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p
 * local p248_5_inv_unwiped(r, a): r = R^2 / a mod p, or 0 for a = 0 mod p; r < 2p, a < 2p
 * local p248_5_neg_unwiped(r, a): r = -a mod p; r < 2p, a < 2p
 * local p248_5_is_square_unwiped(a): true if a is a square mod p, 0 included; a < 2p
 * local p248_5_sqrt_unwiped(r, a): r^2 / R = a mod p and true if a is a square, else false; r < 2p, a < 2p
 * local p248_5_is_zero_unwiped(a): true if a = 0 mod p; a < 2p
 * local p248_5_cmov_unwiped(r, a, c): r = a if bit 0 of c is set
 * local p248_5_exp3div4_unwiped(r, a): r = (a / R)^((p - 3) / 4) * R mod p; r < 2p, a < 2p
 * local p248_5_batch_inv_apart(r, a, n): r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n; r < 2p, a < 2p
 * local p248_5_invert_block(r, a, n): r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n; r < 2p, a < 2p, n < 0x11
 * local p248_5_to_bytes_unwiped(r, a): r = a / R mod p; r < p, a < 2p
 * local p248_5_is_odd(a): the low bit of a
 * local p248_5_reverse_bytes(r, a): r = a with its bytes in the other order
 * local p248_5_from_bytes_unwiped(r, a): r = a * R mod p and true if a < p, else r = 0 mod p and false; r < 2p
 * local p248_5_unpack_any(r, a): r = a mod p; r < 2p
 * local p248_5_sum_of_products_unwiped(r, a, b, c, d): r = (a * b + c * d) / R mod p; r < 2p, a < 2p, b < 2p, c < 2p, d < 2p
 * local p248_5_nonzero_and_copy(r, s, a, b): as nonzero, and s = b, or s = 0 if a = 0 mod p; r < 2p, s < 2p, a < 2p, b < 2p
 * local p248_5_nonzero(r, a): r = a and false, or r = R mod p and true if a = 0 mod p; r < 2p, a < 2p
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
#error "fieldsmith's cortex-m4f code is little-endian, and this build is big-endian"
#elif defined(_WIN32)
#error "fieldsmith's cortex-m4f code does not serve Windows on 32-bit ARM"
#elif __ARM_ARCH_ISA_THUMB < 2
#error "fieldsmith's cortex-m4f code needs Thumb-2, which this core lacks; check -mcpu"
#elif !defined(__ARM_FEATURE_DSP)
#error "fieldsmith's cortex-m4f code needs UMAAL, which this core lacks; check -mcpu"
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
    .fpu fpv4-sp-d16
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

/* void p248_5_mul(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a * b / R mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12, s0-s14.
 * Saves: r4-r11, lr.
 */
    function p248_5_mul, global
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
    vmov    s0, r0
    vldmia  r2, {s1-s8}
    ldr.w   r5, [r1]
    ldr     r11, [r1, #4]
    ldr     r9, [r1, #8]
    ldr     lr, [r1, #12]
    ldr.w   r0, [r1, #16]
    vmov    s9, r1
    vmov    r2, s1
    /* a[0..4] * b[0..7] */
    umull   r1, r10, r5, r2
    vmov    s10, r1
    umull   r8, r6, r11, r2
    umull   r4, r1, r9, r2
    umull   r3, r12, lr, r2
    mov     r7, #0
    umaal   r12, r7, r0, r2
    vmov    r2, s2
    umaal   r8, r10, r5, r2
    vmov    s11, r8
    umaal   r4, r10, r11, r2
    umaal   r3, r10, r9, r2
    umaal   r12, r10, lr, r2
    umaal   r7, r10, r0, r2
    vmov    r2, s3
    umaal   r4, r6, r5, r2
    vmov    s12, r4
    umaal   r3, r6, r11, r2
    umaal   r12, r6, r9, r2
    umaal   r7, r6, lr, r2
    umaal   r10, r6, r0, r2
    vmov    r2, s4
    umaal   r3, r1, r5, r2
    vmov    s13, r3
    umaal   r12, r1, r11, r2
    umaal   r7, r1, r9, r2
    umaal   r10, r1, lr, r2
    umaal   r6, r1, r0, r2
    mov     r2, #0
    vmov    r3, s5
    umaal   r12, r2, r5, r3
    vmov    s14, r12
    umaal   r7, r2, r11, r3
    umaal   r10, r2, r9, r3
    umaal   r6, r2, lr, r3
    umaal   r1, r2, r0, r3
    mov     r3, #0
    vmov    r12, s6
    umaal   r7, r3, r5, r12
    umaal   r10, r3, r11, r12
    umaal   r6, r3, r9, r12
    umaal   r1, r3, lr, r12
    umaal   r2, r3, r0, r12
    mov     r4, #0
    vmov    r12, s7
    umaal   r10, r4, r5, r12
    umaal   r6, r4, r11, r12
    umaal   r1, r4, r9, r12
    umaal   r2, r4, lr, r12
    umaal   r3, r4, r0, r12
    vmov    r12, s8
    umull   r8, r5, r5, r12
    umaal   r1, r5, r11, r12
    umaal   r2, r5, r9, r12
    umaal   r3, r5, lr, r12
    umaal   r4, r5, r0, r12
    vmov    r0, s9
    mov     r12, #0
    ldr     r11, [r0, #20]
    ldr     r9, [r0, #24]
    ldr.w   r0, [r0, #28]
    vmov    lr, s1
    /* a[5..7] * b[0..7] */
    umaal   r7, r12, r11, lr
    vmov    s1, r7
    umaal   r10, r12, r9, lr
    umaal   r8, r12, r0, lr
    mov     r7, #0
    vmov    lr, s2
    umaal   r10, r7, r11, lr
    umaal   r8, r7, r9, lr
    umaal   r12, r7, r0, lr
    vmov    lr, s3
    umaal   r8, r6, r11, lr
    umaal   r12, r6, r9, lr
    umaal   r7, r6, r0, lr
    vmov    lr, s4
    umaal   r1, r12, r11, lr
    umaal   r7, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    lr, s5
    umaal   r2, r7, r11, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    vmov    lr, s6
    umaal   r3, r6, r11, lr
    umaal   r12, r6, r9, lr
    umaal   r7, r6, r0, lr
    vmov    lr, s7
    umaal   r4, r12, r11, lr
    umaal   r7, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    lr, s8
    umaal   r5, r7, r11, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    mov     lr, #0
    vmov    r0, s10
    mov     r9, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r8, lr, r0, r9
    vmov    r0, s11
    umaal   r1, lr, r0, r9
    vmov    r0, s0
    vmov    r11, s12
    umaal   r2, lr, r11, r9
    vmov    r11, s13
    umaal   r3, lr, r11, r9
    vmov    r11, s14
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, lr, r11, r9
    vmov    r11, s1
    umaal   r5, lr, r11, r9
    umaal   r6, lr, r10, r9
    umaal   r12, lr, r8, r9
    add.w   lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4-r11, pc}
    end_function p248_5_mul

/* void p248_5_sqr(uint32_t *r, const uint32_t *a)
 *
 * r = a^2 / R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12, s0-s2.
 * Saves: r4-r11, lr.
 */
    function p248_5_sqr, global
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
    ldr     r9, [r1]
    ldr     r8, [r1, #4]
    ldr.w   r3, [r1, #8]
    ldr     lr, [r1, #12]
    ldr.w   r7, [r1, #16]
    /* 2a[0..2] * a[0..7], and their squares */
    umull   r4, r12, r9, r9
    adds    r6, r9, r9
    mov     r2, #0
    umaal   r12, r2, r6, r8
    and     r10, r8, r9, asr #31
    umaal   r2, r10, r8, r8
    mov     r9, #0
    umaal   r2, r9, r6, r3
    adcs    r11, r8, r8
    umaal   r10, r9, r11, r3
    and     r5, r3, r8, asr #31
    umaal   r9, r5, r3, r3
    mov     r8, #0
    umaal   r10, r8, r6, lr
    vmov    s0, r10
    umaal   r9, r8, r11, lr
    adcs.w  r3, r3, r3
    umaal   r5, r8, r3, lr
    mov     lr, #0
    umaal   r9, lr, r6, r7
    vmov    s1, r9
    umaal   r5, lr, r11, r7
    umaal   r8, lr, r3, r7
    mov     r10, #0
    ldr     r9, [r1, #20]
    ldr.w   r7, [r1, #24]
    umaal   r5, r10, r6, r9
    vmov    s2, r5
    umaal   r8, r10, r11, r9
    umaal   lr, r10, r3, r9
    mov     r9, #0
    umaal   r8, r9, r6, r7
    umaal   lr, r9, r11, r7
    umaal   r10, r9, r3, r7
    ldr.w   r7, [r1, #28]
    umull   r6, r5, r6, r7
    umaal   r10, r5, r11, r7
    umaal   r9, r5, r3, r7
    mov     r3, #0x5000000
    /* reduce by q[0..2] * (p+1)[7] */
    umaal   r6, lr, r4, r3
    umaal   r10, lr, r12, r3
    umaal   r9, lr, r2, r3
    ldr.w   r3, [r1, #12]
    ldr     r12, [r1, #8]
    ldr     r2, [r1, #16]
    ldr     r4, [r1, #20]
    /* 2a[3..7] * a[3..7], and their squares */
    and     r12, r3, r12, asr #31
    umaal   r8, r12, r3, r3
    adcs    r11, r3, r3
    umaal   r6, r12, r11, r2
    and     r3, r2, r3, asr #31
    umaal   r12, r3, r2, r2
    umaal   r10, r12, r11, r4
    str     r10, [r0], #4
    adcs    r10, r2, r2
    umaal   r3, r12, r10, r4
    and     r2, r4, r2, asr #31
    umaal   r12, r2, r4, r4
    ldr.w   r1, [r1, #24]
    umaal   r9, r3, r11, r1
    str     r9, [r0], #12
    umaal   r12, r3, r10, r1
    adcs    r9, r4, r4
    umaal   r2, r3, r9, r1
    and     r4, r1, r4, asr #31
    umaal   r3, r4, r1, r1
    umaal   lr, r12, r11, r7
    umaal   r2, r12, r10, r7
    umaal   r3, r12, r9, r7
    adc     r9, r1, r1
    umaal   r4, r12, r9, r7
    and     r1, r7, r1, asr #31
    umaal   r12, r1, r7, r7
    vmov    r9, s0
    mov     r7, #0x5000000
    /* reduce by q[3..7] * (p+1)[7] */
    umaal   r5, lr, r9, r7
    vmov    r9, s1
    umaal   r2, lr, r9, r7
    vmov    r9, s2
    umaal   r3, lr, r9, r7
    umaal   r4, lr, r8, r7
    umaal   r12, lr, r6, r7
    add.w   lr, lr, r1
    strd    r5, r2, [r0, #-8]
    stm     r0!, {r3, r4, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r1, r1
    vmov    s2, r1
    pop     {r4-r11, pc}
    end_function p248_5_sqr

/* void p248_5_mul_wide(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a * b
 * r: 16 words, below 4p^2
 * a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12, s0-s8.
 * Saves: r4-r11, lr.
 */
    function p248_5_mul_wide, global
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
    vmov    s0, r0
    ldr.w   r3, [r1]
    ldr     r12, [r1, #4]
    ldr     r11, [r1, #8]
    ldr     r6, [r1, #12]
    ldr     r4, [r2]
    ldr.w   r0, [r2, #4]
    /* a[0..3] * b[0..7] */
    umull   r5, lr, r3, r4
    vmov    s1, r5
    umull   r5, r7, r12, r4
    umull   r8, r9, r11, r4
    umull   r4, r10, r6, r4
    umaal   r5, lr, r3, r0
    vmov    s2, r5
    umaal   r8, lr, r12, r0
    umaal   r4, lr, r11, r0
    umaal   r10, lr, r6, r0
    ldr     r5, [r2, #8]
    ldr     r0, [r2, #12]
    umaal   r8, r7, r3, r5
    vmov    s3, r8
    umaal   r4, r7, r12, r5
    umaal   r10, r7, r11, r5
    umaal   lr, r7, r6, r5
    umaal   r4, r9, r3, r0
    vmov    s4, r4
    umaal   r10, r9, r12, r0
    umaal   lr, r9, r11, r0
    umaal   r7, r9, r6, r0
    mov     r5, #0
    ldr     r8, [r2, #16]
    ldr     r0, [r2, #20]
    ldr     r4, [r2, #24]
    umaal   r10, r5, r3, r8
    umaal   lr, r5, r12, r8
    umaal   r7, r5, r11, r8
    umaal   r9, r5, r6, r8
    mov     r8, #0
    umaal   lr, r8, r3, r0
    umaal   r7, r8, r12, r0
    umaal   r9, r8, r11, r0
    umaal   r5, r8, r6, r0
    mov     r0, #0
    umaal   r7, r0, r3, r4
    umaal   r9, r0, r12, r4
    vmov    s5, r9
    umaal   r5, r0, r11, r4
    umaal   r8, r0, r6, r4
    ldr     r9, [r2, #28]
    umull   r4, r3, r3, r9
    umaal   r5, r3, r12, r9
    umaal   r8, r3, r11, r9
    umaal   r0, r3, r6, r9
    vmov    s6, r3
    vmov    s7, r0
    ldr     r12, [r1, #16]
    ldr     r11, [r1, #20]
    ldr     r3, [r1, #24]
    ldr     r6, [r1, #28]
    ldr     r0, [r2]
    ldr     r1, [r2, #4]
    mov     r9, #0
    /* a[4..7] * b[0..7] */
    umaal   r10, r9, r12, r0
    vmov    s8, r10
    umaal   lr, r9, r11, r0
    umaal   r7, r9, r3, r0
    umaal   r4, r9, r6, r0
    vmov    r0, s0
    vmov    r10, s1
    str     r10, [r0], #4
    mov     r10, #0
    umaal   lr, r10, r12, r1
    vmov    s0, lr
    umaal   r7, r10, r11, r1
    umaal   r4, r10, r3, r1
    umaal   r9, r10, r6, r1
    vmov    r1, s2
    ldr     lr, [r2, #8]
    str     r1, [r0], #4
    mov     r1, #0
    umaal   r7, r1, r12, lr
    vmov    s1, r7
    umaal   r4, r1, r11, lr
    umaal   r9, r1, r3, lr
    umaal   r10, r1, r6, lr
    vmov    lr, s3
    ldr.w   r7, [r2, #12]
    str     lr, [r0], #4
    vmov    lr, s5
    umaal   r4, lr, r12, r7
    umaal   r9, lr, r11, r7
    umaal   r10, lr, r3, r7
    umaal   r1, lr, r6, r7
    vmov    r7, s4
    str     r7, [r0], #12
    ldr.w   r7, [r2, #16]
    umaal   r5, r9, r12, r7
    umaal   r10, r9, r11, r7
    umaal   r1, r9, r3, r7
    umaal   lr, r9, r6, r7
    ldr.w   r7, [r2, #20]
    umaal   r8, r10, r12, r7
    vmov    s2, r8
    umaal   r1, r10, r11, r7
    umaal   lr, r10, r3, r7
    umaal   r9, r10, r6, r7
    vmov    r7, s7
    ldr     r8, [r2, #24]
    umaal   r7, r1, r12, r8
    umaal   lr, r1, r11, r8
    umaal   r9, r1, r3, r8
    umaal   r10, r1, r6, r8
    vmov    r8, s6
    ldr.w   r2, [r2, #28]
    umaal   r8, lr, r12, r2
    vmov    r12, s8
    umaal   r9, lr, r11, r2
    vmov    r11, s0
    umaal   r10, lr, r3, r2
    vmov    r3, s1
    umaal   r1, lr, r6, r2
    vmov    r6, s2
    strd    r12, r11, [r0, #-8]
    stm     r0!, {r3-r10}
    strd    r1, lr, [r0], #8
    /* wipe */
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    s8, r0
    pop     {r4-r11, pc}
    end_function p248_5_mul_wide

/* void p248_5_sqr_wide(uint32_t *r, const uint32_t *a)
 *
 * r = a^2
 * r: 16 words, below 4p^2
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: blocks.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12, s0-s2.
 * Saves: r4-r11, lr.
 */
    function p248_5_sqr_wide, global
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
    ldr     lr, [r1]
    ldr     r8, [r1, #4]
    ldr.w   r4, [r1, #8]
    ldr     r9, [r1, #12]
    ldr     r12, [r1, #16]
    ldr.w   r2, [r1, #20]
    /* 2a[0..1] * a[0..3], and their squares */
    umull   r3, r10, lr, lr
    adds    r11, lr, lr
    mov     r5, #0
    umaal   r10, r5, r11, r8
    and     lr, r8, lr, asr #31
    str     r3, [r0], #4
    umaal   r5, lr, r8, r8
    mov     r6, #0
    umaal   r5, r6, r11, r4
    adcs    r7, r8, r8
    umaal   lr, r6, r7, r4
    mov     r3, #0
    umaal   lr, r3, r11, r9
    umaal   r6, r3, r7, r9
    /* 2a[2..3] * a[2..3], and their squares */
    and     r8, r4, r8, asr #31
    str     r10, [r0], #4
    umaal   r6, r8, r4, r4
    adcs    r10, r4, r4
    umaal   r3, r8, r10, r9
    and     r4, r9, r4, asr #31
    str     r5, [r0], #4
    umaal   r8, r4, r9, r9
    mov     r5, #0
    /* 2a[0..1] * a[4..7], and their squares */
    umaal   r6, r5, r11, r12
    vmov    s0, r6
    umaal   r3, r5, r7, r12
    mov     r6, #0
    umaal   r3, r6, r11, r2
    vmov    s1, r3
    umaal   r5, r6, r7, r2
    ldr.w   r3, [r1, #24]
    umaal   r8, r5, r11, r3
    umaal   r6, r5, r7, r3
    ldr.w   r1, [r1, #28]
    umaal   r4, r6, r11, r1
    umaal   r5, r6, r7, r1
    mov     r7, #0
    /* 2a[2..3] * a[4..7], and their squares */
    umaal   r8, r7, r10, r12
    vmov    s2, r8
    adcs    r11, r9, r9
    umaal   r4, r7, r11, r12
    mov     r8, #0
    umaal   r4, r8, r10, r2
    umaal   r7, r8, r11, r2
    umaal   r5, r7, r10, r3
    umaal   r8, r7, r11, r3
    umaal   r6, r8, r10, r1
    umaal   r7, r8, r11, r1
    /* 2a[4..5] * a[4..7], and their squares */
    and     r9, r12, r9, asr #31
    str     lr, [r0], #12
    umaal   r5, r9, r12, r12
    adcs    lr, r12, r12
    umaal   r6, r9, lr, r2
    and     r10, r2, r12, asr #31
    vmov    r11, s0
    umaal   r9, r10, r2, r2
    umaal   r7, r9, lr, r3
    adcs    r12, r2, r2
    umaal   r10, r9, r12, r3
    umaal   r8, r10, lr, r1
    umaal   r9, r10, r12, r1
    /* 2a[6..7] * a[6..7], and their squares */
    and     r12, r3, r2, asr #31
    vmov    r2, s1
    umaal   r9, r12, r3, r3
    adc     lr, r3, r3
    umaal   r10, r12, lr, r1
    and     lr, r1, r3, asr #31
    vmov    r3, s2
    umaal   r12, lr, r1, r1
    strd    r11, r2, [r0, #-8]
    stm     r0!, {r3-r10, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r1, r1
    vmov    s2, r1
    pop     {r4-r11, pc}
    end_function p248_5_sqr_wide

/* void p248_5_redc(uint32_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 8 words, below 2p
 * a: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 * Method: inline.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r5, r12.
 * Saves: r4, r5, lr.
 */
    function p248_5_redc, global
    push.w  {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    ldr     r12, [r1, #28]
    ldr     r4, [r1]
    ldr     r5, [r1, #32]
    ldr.w   r2, [r1, #4]
    mov     r3, #0
    mov     lr, #0x5000000
    /* reduce the remaining columns */
    umaal   r12, r3, r4, lr
    umaal   r5, r3, r2, lr
    ldr     r4, [r1, #36]
    ldr     r2, [r1, #8]
    str     r5, [r0], #4
    umaal   r4, r3, r2, lr
    ldr     r5, [r1, #40]
    ldr     r2, [r1, #12]
    str     r4, [r0], #4
    umaal   r5, r3, r2, lr
    ldr     r4, [r1, #44]
    ldr     r2, [r1, #16]
    str     r5, [r0], #4
    umaal   r4, r3, r2, lr
    ldr     r5, [r1, #48]
    ldr     r2, [r1, #20]
    str     r4, [r0], #4
    umaal   r5, r3, r2, lr
    ldr     r4, [r1, #52]
    ldr     r2, [r1, #24]
    str     r5, [r0], #4
    umaal   r4, r3, r2, lr
    ldr     r2, [r1, #56]
    ldr     r1, [r1, #60]
    str     r4, [r0], #4
    umaal   r2, r3, r12, lr
    add.w   r1, r3, r1
    strd    r2, r1, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4, r5, pc}
    end_function p248_5_redc

/* void p248_5_add(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_add, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    ldr.w   r4, [r2, #28]
    ldr     r8, [r1]
    ldr     r6, [r2]
    ldr     r7, [r1, #4]
    /* estimate k = (a + b) / p from the top words */
    add     r3, lr, r4
    mov     r12, #51
    umull   r3, r12, r3, r12
    mov     r5, #1
    mov.w   r3, r12
    /* a + b - k * p */
    umaal   r8, r3, r6, r5
    ldr.w   r6, [r2, #4]
    str     r8, [r0], #4
    umaal   r7, r3, r6, r5
    ldr     r8, [r1, #8]
    ldr.w   r6, [r2, #8]
    str     r7, [r0], #4
    umaal   r8, r3, r6, r5
    ldr     r7, [r1, #12]
    ldr     r6, [r2, #12]
    str     r8, [r0], #4
    umaal   r7, r3, r6, r5
    ldr     r8, [r1, #16]
    ldr.w   r6, [r2, #16]
    str     r7, [r0], #4
    umaal   r8, r3, r6, r5
    ldr     r6, [r1, #20]
    ldr     r7, [r2, #20]
    str     r8, [r0], #4
    umaal   r6, r3, r7, r5
    ldr     r1, [r1, #24]
    ldr     r2, [r2, #24]
    str     r6, [r0], #4
    umaal   r1, r3, r2, r5
    add     r2, lr, r4
    mov     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p248_5_add

/* void p248_5_sub(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - b mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_sub, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr.w   r4, [r2, #28]
    ldr     lr, [r1, #28]
    ldr     r3, [r1]
    ldr     r5, [r2]
    ldr     r6, [r1, #4]
    ldr     r7, [r2, #4]
    /* estimate k from the top words, so that 0 <= a - b + k * p < 2p */
    add     r12, r4, #0xa000000
    sub     r12, r12, lr
    mov     r8, #40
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
    sbcs.w  r6, r6, r7
    umaal   r6, r3, r12, r5
    ldr     r1, [r1, #24]
    ldr     r2, [r2, #24]
    str     r6, [r0], #4
    sbcs.w  r1, r1, r2
    umaal   r1, r3, r12, r5
    sbc     r2, lr, r4
    mvn     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p248_5_sub

/* void p248_5_neg(uint32_t *r, const uint32_t *a)
 *
 * r = -a mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r6, r12.
 * Saves: r4-r6, lr.
 */
    function p248_5_neg, global
    push.w  {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    /* estimate k from the top words, so that 0 <= 0 - a + k * p < 2p */
    add     r2, lr, #0xa000000
    mov     r3, #40
    umull   r2, r12, r2, r3
    ldr     r2, [r1]
    /* 0 - a + k * p */
    rsbs    r6, r2, #0
    mov     r3, #0
    mov     r4, #0xffffffff
    umaal   r6, r3, r12, r4
    mov     r2, #0
    ldr.w   r5, [r1, #4]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #8]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #12]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #16]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #20]
    str     r6, [r0], #4
    sbcs    r5, r2, r5
    umaal   r5, r3, r12, r4
    ldr.w   r1, [r1, #24]
    str     r5, [r0], #4
    sbcs    r1, r2, r1
    umaal   r1, r3, r12, r4
    sbc     r2, r2, lr
    mvn     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r6, pc}
    end_function p248_5_neg

/* void p248_5_half(uint32_t *r, const uint32_t *a)
 *
 * r = a / 2 mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r5, r12.
 * Saves: r4, r5, lr.
 */
    function p248_5_half, global
    push.w  {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    ldr     lr, [r1]
    ldr     r2, [r1, #4]
    ldr     r3, [r1, #8]
    /* (a >> 1) + (a & 1) * (p + 1) / 2 */
    and     r12, lr, #1
    lsr     lr, lr, #1
    add     r4, lr, r2, lsl #31
    lsr     r2, r2, #1
    add     r5, r2, r3, lsl #31
    ldr.w   r2, [r1, #12]
    ldr     lr, [r1, #16]
    str     r4, [r0]
    str     r5, [r0, #4]
    lsr     r3, r3, #1
    add     r4, r3, r2, lsl #31
    lsr     r2, r2, #1
    add     r5, r2, lr, lsl #31
    ldr     r2, [r1, #20]
    ldr     r3, [r1, #24]
    str     r4, [r0, #8]
    str     r5, [r0, #12]
    lsr     lr, lr, #1
    add     lr, lr, r2, lsl #31
    lsr     r2, r2, #1
    add     r4, r2, r3, lsl #31
    ldr.w   r2, [r1, #28]
    str     lr, [r0, #16]
    str.w   r4, [r0, #20]
    lsr     r1, r3, #1
    add     r1, r1, r2, lsl #31
    lsr     r2, r2, #1
    mov     r3, #0
    mov     lr, #0x2800000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0, #24]
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4, r5, pc}
    end_function p248_5_half

/* void p248_5_mul_small(uint32_t *r, const uint32_t *a, uint32_t k)
 *
 * r = a * k mod p
 * r, a: 8 words, below 2p
 * k: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, k in r2.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 */
    function p248_5_mul_small, global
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
    ldr     r3, [r1]
    ldr     r5, [r1, #4]
    ldr     r6, [r1, #8]
    ldr     r7, [r1, #12]
    ldr     r12, [r1, #16]
    ldr     lr, [r1, #20]
    ldr     r9, [r1, #24]
    ldr     r8, [r1, #28]
    /* a * k */
    umull   r1, r3, r2, r3
    mov     r4, #0
    umaal   r3, r4, r2, r5
    mov     r5, #0
    umaal   r4, r5, r2, r6
    mov     r6, #0
    umaal   r5, r6, r2, r7
    mov     r7, #0
    umaal   r6, r7, r2, r12
    mov     r12, #0
    umaal   r7, r12, r2, lr
    mov     lr, #0
    umaal   r12, lr, r2, r9
    mov     r9, #0
    umaal   lr, r9, r2, r8
    mov     r2, #0xcccccccc
    /* subtract a multiple of p, estimated from the top bits */
    umull   r2, r10, r9, r2
    mov     r8, #0
    mov     r2, #64
    umaal   r1, r8, r10, r2
    mov     r2, #0
    umaal   r3, r8, r10, r2
    umaal   r4, r8, r10, r2
    umaal   r5, r8, r10, r2
    umaal   r6, r8, r10, r2
    umaal   r7, r8, r10, r2
    umaal   r12, r8, r10, r2
    mov     r11, #0xc0000000
    umaal   lr, r8, r10, r11
    mvn     r11, #1
    umaal   r9, r8, r10, r11
    lsr     r8, lr, #4
    add     r8, r8, r9, lsl #28
    mov     r9, #0x330
    umull   r9, r8, r8, r9
    mov     r9, #1
    umaal   r1, r2, r8, r9
    mov     r9, #0
    umaal   r3, r2, r8, r9
    umaal   r4, r2, r8, r9
    umaal   r5, r2, r8, r9
    umaal   r6, r2, r8, r9
    umaal   r7, r2, r8, r9
    umaal   r12, r2, r8, r9
    mov     r9, #0xfb000000
    umaal   lr, r2, r8, r9
    stm     r0!, {r1, r3-r7, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r11, pc}
    end_function p248_5_mul_small

/* void p248_5_reduce(uint32_t *r, const uint32_t *a)
 *
 * r = a mod p
 * r: 8 words, below p
 * a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_reduce, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    ldr     r7, [r1]
    ldr     r2, [r1, #4]
    ldr     r3, [r1, #8]
    ldr     r4, [r1, #12]
    ldr     r5, [r1, #16]
    ldr     r6, [r1, #20]
    ldr     r12, [r1, #24]
    mov     r1, #51
    /* subtract a multiple of p, estimated from the top bits */
    umull   r1, r8, lr, r1
    mov     r1, #0
    mov     r9, #1
    umaal   r7, r1, r8, r9
    mov     r9, #0
    umaal   r2, r1, r8, r9
    umaal   r3, r1, r8, r9
    umaal   r4, r1, r8, r9
    umaal   r5, r1, r8, r9
    umaal   r6, r1, r8, r9
    umaal   r12, r1, r8, r9
    mov     r9, #0xfb000000
    umaal   lr, r1, r8, r9
    /* subtract the modulus */
    subs.w  r1, r7, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    lr, lr, r8
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r1, r7
    adcs    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_reduce

/* void p248_5_to_mont(uint32_t *r, const uint32_t *a)
 *
 * r = a * R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_to_mont, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov.w   r0, r4
    movw    r2, #:lower16:(.Lp248_5_r_squared - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_r_squared - (2f + 4))
    mov     r1, r5
2:
    add     r2, pc
    bl      p248_5_mul_unwiped
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
    subs    r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r3, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r0-r3}
    .cfi_adjust_cfa_offset 16
    add     sp, sp, #40
    .cfi_adjust_cfa_offset -40
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4, r5, pc}
    end_function p248_5_to_mont

/* void p248_5_from_mont(uint32_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 8 words, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_from_mont, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     r7, [r1, #28]
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r4, [r1, #8]
    ldr     r5, [r1, #12]
    ldr     r6, [r1, #16]
    ldr     r12, [r1, #20]
    ldr     lr, [r1, #24]
    mov     r1, #0
    mov     r8, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r7, r1, r2, r8
    mov     r2, #0
    umaal   r1, r2, r3, r8
    mov     r3, #0
    umaal   r2, r3, r4, r8
    mov     r4, #0
    umaal   r3, r4, r5, r8
    mov     r5, #0
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r5, r6, r8
    mov     r6, #0
    umaal   r5, r6, r12, r8
    mov     r12, #0
    umaal   r6, r12, lr, r8
    mov     lr, #0
    umaal   r12, lr, r7, r8
    /* subtract the modulus */
    subs.w  r1, r1, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    lr, lr, r8
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r1, r7
    adcs    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p248_5_from_mont

/* uint32_t p248_5_from_bytes(uint32_t *r, const uint8_t *a)
 *
 * r = a * R mod p and true if a < p, else r = 0 mod p and false
 * r: 8 words, below 2p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_from_bytes, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_from_bytes_unwiped
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12}
    .cfi_adjust_cfa_offset 16
    add.w   sp, sp, #56
    .cfi_adjust_cfa_offset -56
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    vmov    d5, r1, r1
    vmov    d6, r1, r1
    vmov    s14, r1
    pop     {r4, r5, pc}
    end_function p248_5_from_bytes

/* void p248_5_to_bytes(uint8_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_to_bytes, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_to_bytes_unwiped
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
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
    push    {r0}
    .cfi_adjust_cfa_offset 4
    add     sp, sp, #76
    .cfi_adjust_cfa_offset -76
    pop     {r4, r5, pc}
    end_function p248_5_to_bytes

/* uint32_t p248_5_unpack(uint32_t *r, const uint8_t *a)
 *
 * r = a and true if a < p, else r = 0 and false
 * r: 8 words, below p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_unpack, global
    push    {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r4, [r1, #8]
    ldr     r5, [r1, #12]
    ldr     r6, [r1, #16]
    ldr.w   r7, [r1, #20]
    ldr     r12, [r1, #24]
    ldr     lr, [r1, #28]
    /* compare with p */
    subs.w  r1, r2, #0xffffffff
    sbcs    r1, r3, #0xffffffff
    sbcs    r1, r4, #0xffffffff
    sbcs    r1, r5, #0xffffffff
    sbcs    r1, r6, #0xffffffff
    sbcs    r1, r7, #0xffffffff
    sbcs    r1, r12, #0xffffffff
    mvn     r1, #0xfb000000
    sbcs    r1, lr, r1
    sbc     r1, r1, r1
    /* keep a only if it is below p */
    and     r2, r2, r1
    and     r3, r3, r1
    and     r4, r4, r1
    and     r5, r5, r1
    and     r6, r6, r1
    and     r7, r7, r1
    and     r12, r12, r1
    and     lr, lr, r1
    stm     r0!, {r2-r7, r12, lr}
    mov     r0, r1
    /* wipe */
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r7, pc}
    end_function p248_5_unpack

/* void p248_5_pack(uint8_t *r, const uint32_t *a)
 *
 * r = a mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: r0-r2.
 */
    function p248_5_pack, global
    ldr     r2, [r1]
    str     r2, [r0]
    ldr     r2, [r1, #4]
    str     r2, [r0, #4]
    ldr     r2, [r1, #8]
    str     r2, [r0, #8]
    ldr     r2, [r1, #12]
    str     r2, [r0, #12]
    ldr     r2, [r1, #16]
    str     r2, [r0, #16]
    ldr     r2, [r1, #20]
    str     r2, [r0, #20]
    ldr     r2, [r1, #24]
    str     r2, [r0, #24]
    ldr     r1, [r1, #28]
    str     r1, [r0, #28]
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    bx      lr
    end_function p248_5_pack

/* uint32_t p248_5_is_zero(const uint32_t *a)
 *
 * true if a = 0 mod p
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: direct.
 * On entry: a in r0.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_is_zero, global
    push    {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    ldr     r6, [r0]
    ldr     r5, [r0, #4]
    ldr     r4, [r0, #8]
    ldr     lr, [r0, #12]
    ldr     r12, [r0, #16]
    ldr     r3, [r0, #20]
    ldr     r2, [r0, #24]
    ldr.w   r1, [r0, #28]
    /* subtract the modulus */
    subs.w  r0, r6, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    mvn     r7, #0xfb000000
    sbcs.w  r1, r1, r7
    sbc     r6, r1, r1
    /* add the modulus back after a borrow */
    adds    r0, r0, r6
    adcs    r5, r5, r6
    adcs.w  r4, r4, r6
    adcs    lr, lr, r6
    adcs    r12, r12, r6
    adcs    r3, r3, r6
    adcs    r2, r2, r6
    and     r6, r6, r7
    adc     r1, r1, r6
    /* all ones if every word is zero */
    orr     r0, r0, r5
    orr     r0, r0, r4
    orr     r0, r0, lr
    orr     r0, r0, r12
    orr     r0, r0, r3
    orr     r0, r0, r2
    orr     r0, r0, r1
    subs.w  r0, r0, #1
    sbc     r0, r0, r0
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r7, pc}
    end_function p248_5_is_zero

/* uint32_t p248_5_is_equal(const uint32_t *a, const uint32_t *b)
 *
 * true if a = b mod p
 * a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: direct.
 * On entry: a in r0, b in r1.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 */
    function p248_5_is_equal, global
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
    ldr     r10, [r1, #28]
    ldr     r7, [r0, #28]
    ldr     r6, [r0]
    ldr     r8, [r1]
    ldr     r4, [r0, #4]
    ldr     r5, [r1, #4]
    ldr     r12, [r0, #8]
    ldr     lr, [r1, #8]
    ldr     r2, [r0, #12]
    ldr     r3, [r1, #12]
    /* estimate k from the top words, so that 0 <= a - b + k * p < 2p */
    add     r9, r10, #0xa000000
    sub     r9, r9, r7
    mov     r11, #40
    umull   r11, r9, r9, r11
    /* a - b + k * p */
    subs    r6, r6, r8
    mov     r8, #0
    mov     r11, #0xffffffff
    umaal   r6, r8, r9, r11
    sbcs    r5, r4, r5
    umaal   r5, r8, r9, r11
    sbcs    r4, r12, lr
    umaal   r4, r8, r9, r11
    sbcs    lr, r2, r3
    umaal   lr, r8, r9, r11
    ldr.w   r3, [r0, #16]
    ldr     r12, [r1, #16]
    ldr.w   r2, [r0, #20]
    sbcs    r12, r3, r12
    umaal   r12, r8, r9, r11
    ldr.w   r3, [r1, #20]
    sbcs    r3, r2, r3
    umaal   r3, r8, r9, r11
    ldr     r0, [r0, #24]
    ldr     r1, [r1, #24]
    sbcs    r2, r0, r1
    umaal   r2, r8, r9, r11
    sbc     r1, r7, r10
    mvn     r7, #0xfb000000
    umaal   r1, r8, r9, r7
    /* subtract the modulus */
    subs.w  r0, r6, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs.w  r1, r1, r7
    sbc     r6, r1, r1
    /* add the modulus back after a borrow */
    adds    r0, r0, r6
    adcs    r5, r5, r6
    adcs.w  r4, r4, r6
    adcs    lr, lr, r6
    adcs    r12, r12, r6
    adcs    r3, r3, r6
    adcs    r2, r2, r6
    and     r6, r6, r7
    adc     r1, r1, r6
    /* all ones if every word is zero */
    orr     r0, r0, r5
    orr     r0, r0, r4
    orr     r0, r0, lr
    orr     r0, r0, r12
    orr     r0, r0, r3
    orr     r0, r0, r2
    orr     r0, r0, r1
    subs.w  r0, r0, #1
    sbc     r0, r0, r0
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r11, pc}
    end_function p248_5_is_equal

/* void p248_5_copy(uint32_t *r, const uint32_t *a)
 *
 * r = a
 * r, a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: r0-r2.
 */
    function p248_5_copy, global
    ldr.w   r2, [r1]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #4]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #8]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #12]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #16]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #20]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #24]
    str     r2, [r0], #4
    ldr.w   r1, [r1, #28]
    str     r1, [r0], #4
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    bx      lr
    end_function p248_5_copy

/* void p248_5_cmov(uint32_t *r, const uint32_t *a, uint32_t c)
 *
 * r = a if bit 0 of c is set
 * r, a: 8 words, any value
 * c: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, c in r2.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_cmov, global
    push.w  {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    /* move by (c & 1) times the difference of each pair of words */
    and     r3, r2, #1
    ldr     lr, [r1]
    ldr     r6, [r0]
    ldr     r4, [r1, #4]
    ldr     r5, [r0, #4]
    ldr     r2, [r1, #8]
    ldr     r12, [r0, #8]
    sub     lr, lr, r6
    mla     lr, lr, r3, r6
    sub     r4, r4, r5
    mla     r4, r4, r3, r5
    strd    lr, r4, [r0], #8
    sub     r2, r2, r12
    mla     r7, r2, r3, r12
    ldr     r5, [r1, #12]
    ldr     r6, [r0, #4]
    ldr     lr, [r1, #16]
    ldr     r4, [r0, #8]
    ldr     r2, [r1, #20]
    ldr     r12, [r0, #12]
    str     r7, [r0], #4
    sub     r5, r5, r6
    mla     r5, r5, r3, r6
    str     r5, [r0], #4
    sub     lr, lr, r4
    mla     r5, lr, r3, r4
    sub     r2, r2, r12
    mla     r6, r2, r3, r12
    ldr.w   r4, [r1, #24]
    ldr     lr, [r0, #8]
    ldr.w   r2, [r1, #28]
    ldr     r12, [r0, #12]
    str     r5, [r0]
    str     r6, [r0, #4]
    sub     r1, r4, lr
    mla     r1, r1, r3, lr
    sub     r2, r2, r12
    mla     r2, r2, r3, r12
    strd    r1, r2, [r0, #8]
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r7, pc}
    end_function p248_5_cmov

/* void p248_5_cswap(uint32_t *a, uint32_t *b, uint32_t c)
 *
 * a and b trade places if bit 0 of c is set
 * a, b: 8 words, any value
 * c: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: a in r0, b in r1, c in r2.
 * Works in: lr, r0-r5, r12.
 * Saves: r4, r5, lr.
 */
    function p248_5_cswap, global
    push.w  {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    /* move by (c & 1) times the difference of each pair of words */
    and     r12, r2, #1
    ldr     r5, [r1]
    ldr     r3, [r0]
    ldr     lr, [r1, #4]
    ldr.w   r2, [r0, #4]
    sub     r4, r5, r3
    mla     r3, r4, r12, r3
    mls     r4, r4, r12, r5
    str     r3, [r0], #4
    str     r4, [r1], #4
    sub     r3, lr, r2
    mla     r2, r3, r12, r2
    mls     r4, r3, r12, lr
    str     r2, [r0], #4
    ldr     r5, [r1, #4]
    ldr     r3, [r0]
    ldr     lr, [r1, #8]
    ldr.w   r2, [r0, #4]
    str     r4, [r1], #4
    sub     r4, r5, r3
    mla     r3, r4, r12, r3
    mls     r4, r4, r12, r5
    str     r3, [r0], #4
    str     r4, [r1], #4
    sub     r3, lr, r2
    mla     r2, r3, r12, r2
    mls     r4, r3, r12, lr
    str     r2, [r0], #4
    ldr     r5, [r1, #4]
    ldr     r3, [r0]
    ldr     lr, [r1, #8]
    ldr.w   r2, [r0, #4]
    str     r4, [r1], #4
    sub     r4, r5, r3
    mla     r3, r4, r12, r3
    mls     r4, r4, r12, r5
    str     r3, [r0], #4
    str     r4, [r1], #4
    sub     r3, lr, r2
    mla     r2, r3, r12, r2
    mls     r4, r3, r12, lr
    str     r2, [r0], #4
    ldr     r5, [r1, #4]
    ldr     r3, [r0]
    ldr     lr, [r1, #8]
    ldr.w   r2, [r0, #4]
    str     r4, [r1], #4
    sub     r4, r5, r3
    mla     r3, r4, r12, r3
    mls     r4, r4, r12, r5
    str     r3, [r0], #4
    str     r4, [r1], #4
    sub     r3, lr, r2
    mla     r2, r3, r12, r2
    mls     r3, r3, r12, lr
    str     r2, [r0], #4
    str     r3, [r1], #4
    /* wipe */
    subs.w  r2, r2, r2
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4, r5, pc}
    end_function p248_5_cswap

/* void p248_5_inv(uint32_t *r, const uint32_t *a)
 *
 * r = R^2 / a mod p, or 0 for a = 0 mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_inv, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_inv_unwiped
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
    subs    r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r5, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0, r1}
    .cfi_adjust_cfa_offset 8
    add     sp, sp, #0x1a8
    .cfi_adjust_cfa_offset -424
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    s10, r0
    pop     {r4, r5, pc}
    end_function p248_5_inv

/* uint32_t p248_5_sqrt(uint32_t *r, const uint32_t *a)
 *
 * r^2 / R = a mod p and true if a is a square, else false
 * r, a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_sqrt, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_sqrt_unwiped
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1, r2}
    .cfi_adjust_cfa_offset 8
    add     sp, sp, #128
    .cfi_adjust_cfa_offset -128
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    vmov    d5, r1, r1
    vmov    d6, r1, r1
    vmov    s14, r1
    pop     {r4, r5, pc}
    end_function p248_5_sqrt

/* uint32_t p248_5_is_square(const uint32_t *a)
 *
 * true if a is a square mod p, 0 included
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: calls.
 * On entry: a in r0.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 8 bytes of temporaries.
 */
    function p248_5_is_square, global
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #8
    ehabi .pad #8
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r0, r4
    bl      p248_5_is_square_unwiped
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #8
    .cfi_adjust_cfa_offset -8
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12}
    .cfi_adjust_cfa_offset 20
    add.w   sp, sp, #0x134
    .cfi_adjust_cfa_offset -308
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    pop     {r4, pc}
    end_function p248_5_is_square

/* void p248_5_exp3div4(uint32_t *r, const uint32_t *a)
 *
 * r = (a / R)^((p - 3) / 4) * R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_exp3div4, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_exp3div4_unwiped
    /* wipe */
    add     sp, sp, #4
    .cfi_adjust_cfa_offset -4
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
    add.w   sp, sp, #120
    .cfi_adjust_cfa_offset -120
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4, r5, pc}
    end_function p248_5_exp3div4

/* void p248_5_add_plain(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b
 * r: 8 words, below 4p
 * a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_add_plain, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr.w   r5, [r1]
    ldr     r8, [r2]
    ldr     r6, [r1, #4]
    ldr     r7, [r2, #4]
    ldr     lr, [r1, #8]
    ldr     r4, [r2, #8]
    ldr     r3, [r1, #12]
    ldr     r12, [r2, #12]
    /* a + b */
    adds    r5, r5, r8
    adcs.w  r6, r6, r7
    strd    r5, r6, [r0], #12
    adcs    r7, lr, r4
    adcs    r8, r3, r12
    ldr     r3, [r1, #16]
    ldr     r6, [r2, #16]
    ldr     r12, [r1, #20]
    ldr.w   r5, [r2, #20]
    ldr     lr, [r1, #24]
    ldr     r4, [r2, #24]
    ldr     r1, [r1, #28]
    str     r7, [r0, #-4]
    str     r8, [r0], #4
    adcs.w  r3, r3, r6
    adcs    r12, r12, r5
    adcs    lr, lr, r4
    ldr.w   r2, [r2, #28]
    stm     r0!, {r3, r12, lr}
    adc     r1, r1, r2
    str     r1, [r0], #4
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p248_5_add_plain

/* void p248_5_sub_plain(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - b + offset
 * r: 8 words, below 4p
 * a, b: 8 words, below 2p
 * offset: 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_sub_plain, global
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr.w   r3, [r1]
    ldr     r12, [r2]
    ldr     r5, [r1, #4]
    ldr     r7, [r2, #4]
    ldr     lr, [r1, #8]
    ldr.w   r4, [r2, #8]
    /* a - b + 2p */
    subs    r6, r3, r12
    mov     r3, #0
    mov     r12, #1
    mvn     r8, #1
    umaal   r6, r3, r12, r8
    sbcs    r7, r5, r7
    mov     r5, #0xffffffff
    umaal   r7, r3, r12, r5
    strd    r6, r7, [r0], #8
    sbcs    r8, lr, r4
    umaal   r8, r3, r12, r5
    ldr     r6, [r1, #12]
    ldr     r7, [r2, #12]
    ldr     lr, [r1, #16]
    ldr.w   r4, [r2, #16]
    str     r8, [r0], #4
    sbcs.w  r6, r6, r7
    umaal   r6, r3, r12, r5
    str     r6, [r0], #4
    sbcs    r8, lr, r4
    umaal   r8, r3, r12, r5
    ldr     lr, [r1, #20]
    ldr     r7, [r2, #20]
    ldr     r4, [r1, #24]
    ldr.w   r6, [r2, #24]
    str     r8, [r0], #4
    sbcs    lr, lr, r7
    umaal   lr, r3, r12, r5
    sbcs.w  r4, r4, r6
    umaal   r4, r3, r12, r5
    ldr     r1, [r1, #28]
    ldr     r2, [r2, #28]
    str     lr, [r0]
    str.w   r4, [r0, #4]
    sbc     r1, r1, r2
    mvn     r2, #0xf6000000
    umaal   r1, r3, r12, r2
    str     r1, [r0, #8]
    /* wipe */
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r8, pc}
    end_function p248_5_sub_plain

/* void p248_5_add_wide(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b mod p
 * r, a, b: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_add_wide, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr.w   r5, [r1]
    ldr     r9, [r2]
    ldr.w   r6, [r1, #4]
    ldr     r8, [r2, #4]
    ldr     lr, [r1, #8]
    ldr     r7, [r2, #8]
    ldr     r3, [r1, #12]
    ldr     r12, [r2, #12]
    ldr.w   r4, [r1, #16]
    /* a + b */
    adds    r5, r5, r9
    adcs    r6, r6, r8
    adcs    lr, lr, r7
    stm     r0!, {r5, r6, lr}
    adcs    r9, r3, r12
    ldr     r8, [r2, #16]
    ldr     r5, [r1, #20]
    ldr     r7, [r2, #20]
    ldr     lr, [r1, #24]
    ldr     r6, [r2, #24]
    ldr     r3, [r1, #28]
    ldr     r12, [r2, #28]
    str     r9, [r0], #4
    adcs    r4, r4, r8
    adcs.w  r5, r5, r7
    adcs    lr, lr, r6
    stm     r0!, {r4, r5, lr}
    adcs    r9, r3, r12
    ldr.w   r7, [r1, #32]
    ldr     r8, [r2, #32]
    ldr     r5, [r1, #36]
    ldr     r6, [r2, #36]
    ldr     r3, [r1, #40]
    ldr     r4, [r2, #40]
    ldr     r12, [r1, #44]
    ldr     lr, [r2, #44]
    str     r9, [r0], #4
    adcs    r8, r7, r8
    adcs    r7, r5, r6
    adcs.w  r3, r3, r4
    adcs    r4, r12, lr
    ldr.w   r5, [r1, #48]
    ldr     r9, [r2, #48]
    ldr     lr, [r1, #52]
    ldr.w   r6, [r2, #52]
    ldr     r12, [r1, #56]
    adcs    r5, r5, r9
    adcs    r6, lr, r6
    ldr     lr, [r2, #56]
    ldr.w   r1, [r1, #60]
    adcs    r12, r12, lr
    ldr.w   r2, [r2, #60]
    adc     lr, r1, r2
    /* subtract the modulus */
    subs.w  r1, r8, #0xffffffff
    sbcs    r2, r7, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    lr, lr, r8
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r1, r7
    adcs    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_add_wide

/* void p248_5_sub_wide(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - b mod p
 * r, a, b: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_sub_wide, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr.w   r5, [r1]
    ldr     r9, [r2]
    ldr.w   r6, [r1, #4]
    ldr     r8, [r2, #4]
    ldr     lr, [r1, #8]
    ldr     r7, [r2, #8]
    ldr     r3, [r1, #12]
    ldr     r12, [r2, #12]
    ldr.w   r4, [r1, #16]
    /* a - b */
    subs    r5, r5, r9
    sbcs    r6, r6, r8
    sbcs    lr, lr, r7
    stm     r0!, {r5, r6, lr}
    sbcs    r9, r3, r12
    ldr     r8, [r2, #16]
    ldr     r5, [r1, #20]
    ldr     r7, [r2, #20]
    ldr     lr, [r1, #24]
    ldr     r6, [r2, #24]
    ldr     r3, [r1, #28]
    ldr     r12, [r2, #28]
    str     r9, [r0], #4
    sbcs    r4, r4, r8
    sbcs.w  r5, r5, r7
    sbcs    lr, lr, r6
    stm     r0!, {r4, r5, lr}
    sbcs    r9, r3, r12
    ldr.w   r7, [r1, #32]
    ldr     r8, [r2, #32]
    ldr     r5, [r1, #36]
    ldr     r6, [r2, #36]
    ldr     r3, [r1, #40]
    ldr     r4, [r2, #40]
    ldr     r12, [r1, #44]
    ldr     lr, [r2, #44]
    str     r9, [r0], #4
    sbcs    r9, r7, r8
    sbcs    r8, r5, r6
    sbcs.w  r3, r3, r4
    sbcs    r4, r12, lr
    ldr     r5, [r1, #48]
    ldr     r7, [r2, #48]
    ldr     lr, [r1, #52]
    ldr.w   r6, [r2, #52]
    ldr     r12, [r1, #56]
    sbcs.w  r5, r5, r7
    sbcs    r6, lr, r6
    ldr     lr, [r2, #56]
    ldr.w   r1, [r1, #60]
    sbcs    r12, r12, lr
    ldr.w   r2, [r2, #60]
    sbcs    lr, r1, r2
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r9, r7
    adcs    r2, r8, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    mvn     r8, #0xfb000000
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_sub_wide

/* void p248_5_sum_of_products(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d)
 *
 * r = (a * b + c * d) / R mod p
 * r, a, b, c, d: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1, b in r2, c in r3, d in the stack.
 * Works in: lr, r0-r12, s0-s15.
 * Saves: r4-r11, lr.
 */
    function p248_5_sum_of_products, global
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
    vmov    s0, r0
    vmov    s1, r3
    ldr     r0, [r1]
    ldr     r7, [r1, #4]
    ldr.w   r5, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     r4, [r2]
    ldr     r6, [r2, #4]
    vmov    s2, r1
    /* a[0..3] * b[0..7] */
    umull   r1, lr, r0, r4
    vmov    s3, r1
    umull   r3, r11, r7, r4
    umull   r10, r9, r5, r4
    umull   r4, r8, r12, r4
    umaal   r3, lr, r0, r6
    umaal   r10, lr, r7, r6
    umaal   r4, lr, r5, r6
    umaal   r8, lr, r12, r6
    ldr     r6, [r2, #8]
    ldr     r1, [r2, #12]
    umaal   r10, r11, r0, r6
    umaal   r4, r11, r7, r6
    umaal   r8, r11, r5, r6
    umaal   lr, r11, r12, r6
    umaal   r4, r9, r0, r1
    vmov    s4, r4
    umaal   r8, r9, r7, r1
    umaal   lr, r9, r5, r1
    umaal   r11, r9, r12, r1
    mov     r6, #0
    ldr     r4, [r2, #16]
    ldr     r1, [r2, #20]
    umaal   r8, r6, r0, r4
    vmov    s5, r8
    umaal   lr, r6, r7, r4
    umaal   r11, r6, r5, r4
    umaal   r9, r6, r12, r4
    mov     r4, #0
    umaal   lr, r4, r0, r1
    vmov    s6, lr
    umaal   r11, r4, r7, r1
    umaal   r9, r4, r5, r1
    umaal   r6, r4, r12, r1
    mov     r1, #0
    ldr     r8, [r2, #24]
    ldr     lr, [r2, #28]
    umaal   r11, r1, r0, r8
    umaal   r9, r1, r7, r8
    vmov    s7, r9
    umaal   r6, r1, r5, r8
    umaal   r4, r1, r12, r8
    vmov    s8, r2
    umull   r0, r2, r0, lr
    umaal   r6, r2, r7, lr
    vmov    s9, r6
    umaal   r4, r2, r5, lr
    vmov    s10, r4
    umaal   r1, r2, r12, lr
    vmov    s12, r1
    vmov    r1, s1
    vmov    s11, r2
    ldr     r6, [r1]
    ldr     r5, [r1, #4]
    ldr.w   r4, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     lr, [sp, #36]
    vmov    r7, s3
    mov     r8, #0
    ldr     r2, [lr]
    ldr     r1, [lr, #4]
    /* c[0..3] * d[0..7] */
    umaal   r7, r8, r6, r2
    vmov    s3, r7
    umaal   r3, r8, r5, r2
    umaal   r10, r8, r4, r2
    vmov    r7, s4
    umaal   r7, r8, r12, r2
    mov     r9, #0
    umaal   r3, r9, r6, r1
    vmov    s4, r3
    umaal   r10, r9, r5, r1
    umaal   r7, r9, r4, r1
    umaal   r8, r9, r12, r1
    mov     r1, #0
    ldr     r3, [lr, #8]
    ldr     r2, [lr, #12]
    umaal   r10, r1, r6, r3
    vmov    s13, r10
    umaal   r7, r1, r5, r3
    umaal   r8, r1, r4, r3
    umaal   r9, r1, r12, r3
    mov     r3, #0
    umaal   r7, r3, r6, r2
    vmov    s14, r7
    umaal   r8, r3, r5, r2
    umaal   r9, r3, r4, r2
    umaal   r1, r3, r12, r2
    vmov    r10, s5
    ldr     r2, [lr, #16]
    ldr     r7, [lr, #20]
    umaal   r10, r8, r6, r2
    vmov    s5, r10
    umaal   r9, r8, r5, r2
    umaal   r1, r8, r4, r2
    umaal   r3, r8, r12, r2
    vmov    r2, s6
    umaal   r2, r9, r6, r7
    umaal   r1, r9, r5, r7
    umaal   r3, r9, r4, r7
    umaal   r8, r9, r12, r7
    ldr     r7, [lr, #24]
    ldr     lr, [lr, #28]
    umaal   r11, r1, r6, r7
    umaal   r3, r1, r5, r7
    umaal   r8, r1, r4, r7
    umaal   r9, r1, r12, r7
    umaal   r0, r3, r6, lr
    umaal   r8, r3, r5, lr
    umaal   r9, r3, r4, lr
    umaal   r1, r3, r12, lr
    vmov    s6, r3
    vmov    r3, s7
    vmov    r12, s3
    mov     lr, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r0, r3, r12, lr
    vmov    r12, s4
    umaal   r8, r3, r12, lr
    vmov    r12, s13
    umaal   r9, r3, r12, lr
    vmov    r12, s14
    umaal   r1, r3, r12, lr
    vmov    s4, r1
    vmov    r1, s2
    vmov    s3, r3
    ldr     r10, [r1, #16]
    ldr     r7, [r1, #20]
    ldr     r5, [r1, #24]
    ldr     r12, [r1, #28]
    vmov    r4, s5
    vmov    lr, s8
    mov     r6, #0
    ldr     r3, [lr]
    ldr     r1, [lr, #4]
    /* a[4..7] * b[0..7] */
    umaal   r4, r6, r10, r3
    vmov    s2, r4
    umaal   r2, r6, r7, r3
    umaal   r11, r6, r5, r3
    umaal   r0, r6, r12, r3
    mov     r4, #0
    umaal   r2, r4, r10, r1
    vmov    s5, r2
    umaal   r11, r4, r7, r1
    umaal   r0, r4, r5, r1
    umaal   r6, r4, r12, r1
    mov     r1, #0
    ldr     r2, [lr, #8]
    ldr     r3, [lr, #12]
    umaal   r11, r1, r10, r2
    vmov    s7, r11
    umaal   r0, r1, r7, r2
    umaal   r6, r1, r5, r2
    umaal   r4, r1, r12, r2
    mov     r2, #0
    umaal   r0, r2, r10, r3
    umaal   r6, r2, r7, r3
    umaal   r4, r2, r5, r3
    umaal   r1, r2, r12, r3
    ldr     r11, [lr, #16]
    ldr     r3, [lr, #20]
    umaal   r8, r6, r10, r11
    umaal   r4, r6, r7, r11
    umaal   r1, r6, r5, r11
    umaal   r2, r6, r12, r11
    umaal   r9, r4, r10, r3
    vmov    s8, r9
    umaal   r1, r4, r7, r3
    umaal   r2, r4, r5, r3
    umaal   r6, r4, r12, r3
    vmov    r3, s4
    ldr     r9, [lr, #24]
    ldr     lr, [lr, #28]
    umaal   r3, r1, r10, r9
    umaal   r2, r1, r7, r9
    umaal   r6, r1, r5, r9
    umaal   r4, r1, r12, r9
    vmov    r9, s3
    umaal   r9, r2, r10, lr
    vmov    s3, r9
    umaal   r6, r2, r7, lr
    vmov    s4, r6
    umaal   r4, r2, r5, lr
    vmov    s13, r4
    umaal   r1, r2, r12, lr
    vmov    s15, r1
    vmov    r1, s1
    vmov    s14, r2
    ldr     r10, [r1, #16]
    ldr     r9, [r1, #20]
    ldr     r6, [r1, #24]
    ldr     r1, [r1, #28]
    ldr.w   r4, [sp, #36]
    vmov    r12, s2
    mov     r5, #0
    ldr.w   r2, [r4]
    /* c[4..7] * d[0..7] */
    umaal   r12, r5, r10, r2
    vmov    s1, r12
    vmov    r11, s5
    umaal   r11, r5, r9, r2
    vmov    r7, s7
    umaal   r7, r5, r6, r2
    umaal   r0, r5, r1, r2
    mov     lr, #0
    ldr     r12, [r4, #4]
    ldr.w   r2, [r4, #8]
    umaal   r11, lr, r10, r12
    vmov    s2, r11
    umaal   r7, lr, r9, r12
    umaal   r0, lr, r6, r12
    umaal   r5, lr, r1, r12
    mov     r12, #0
    umaal   r7, r12, r10, r2
    vmov    s5, r7
    umaal   r0, r12, r9, r2
    umaal   r5, r12, r6, r2
    umaal   lr, r12, r1, r2
    mov     r7, #0
    ldr     r11, [r4, #12]
    ldr.w   r2, [r4, #16]
    umaal   r0, r7, r10, r11
    umaal   r5, r7, r9, r11
    umaal   lr, r7, r6, r11
    umaal   r12, r7, r1, r11
    umaal   r8, r5, r10, r2
    vmov    s7, r8
    umaal   lr, r5, r9, r2
    umaal   r12, r5, r6, r2
    umaal   r7, r5, r1, r2
    vmov    r2, s8
    ldr     r11, [r4, #20]
    ldr     r8, [r4, #24]
    umaal   r2, lr, r10, r11
    umaal   r12, lr, r9, r11
    umaal   r7, lr, r6, r11
    umaal   r5, lr, r1, r11
    umaal   r3, r12, r10, r8
    umaal   r7, r12, r9, r8
    umaal   r5, r12, r6, r8
    umaal   lr, r12, r1, r8
    vmov    r8, s3
    ldr.w   r4, [r4, #28]
    umaal   r8, r7, r10, r4
    umaal   r5, r7, r9, r4
    umaal   lr, r7, r6, r4
    umaal   r12, r7, r1, r4
    vmov    r4, s6
    vmov    r6, s1
    mov     r1, #0x5000000
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r8, r6, r1
    vmov    r6, s2
    umaal   r5, r8, r6, r1
    vmov    r6, s5
    umaal   lr, r8, r6, r1
    umaal   r12, r8, r0, r1
    vmov    r0, s7
    vmov    r1, s9
    adds.w  r1, r0, r1
    vmov    r0, s0
    vmov    r6, s10
    adcs.w  r2, r2, r6
    vmov    r6, s12
    adcs.w  r3, r3, r6
    vmov    r6, s11
    adcs.w  r4, r4, r6
    vmov    r6, s4
    adcs.w  r5, r5, r6
    vmov    r6, s13
    adcs    r6, lr, r6
    vmov    lr, s15
    adcs    r12, r12, lr
    vmov    lr, s14
    mov     r9, #1
    umaal   lr, r7, r8, r9
    adc     lr, lr, #0
    stm     r0!, {r1-r6, r12, lr}
    /* wipe */
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    d7, r0, r0
    pop     {r4-r11, pc}
    end_function p248_5_sum_of_products

/* void p248_5_fp2_add(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_fp2_add, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr.w   r3, [r1, #28]
    ldr     lr, [r2, #28]
    ldr     r8, [r1]
    ldr.w   r7, [r2]
    ldr     r9, [r1, #4]
    /* estimate k = (a0 + b0) / p from the top words */
    add     r4, r3, lr
    mov     r12, #51
    umull   r4, r5, r4, r12
    mov     r6, #1
    mov.w   r4, r5
    /* a0 + b0 - k * p */
    umaal   r8, r4, r7, r6
    ldr.w   r7, [r2, #4]
    str     r8, [r0], #4
    umaal   r9, r4, r7, r6
    ldr     r8, [r1, #8]
    ldr.w   r7, [r2, #8]
    str     r9, [r0], #4
    umaal   r8, r4, r7, r6
    ldr     r9, [r1, #12]
    ldr.w   r7, [r2, #12]
    str     r8, [r0], #4
    umaal   r9, r4, r7, r6
    ldr     r8, [r1, #16]
    ldr.w   r7, [r2, #16]
    str     r9, [r0], #4
    umaal   r8, r4, r7, r6
    ldr     r9, [r1, #20]
    ldr.w   r7, [r2, #20]
    str     r8, [r0], #4
    umaal   r9, r4, r7, r6
    ldr.w   r7, [r1, #24]
    ldr     r8, [r2, #24]
    str     r9, [r0], #4
    umaal   r7, r4, r8, r6
    str     r7, [r0], #4
    add.w   r3, r3, lr
    mov     lr, #0xfb000000
    umaal   r3, r4, r5, lr
    ldr     r4, [r1, #60]
    ldr     r5, [r2, #60]
    ldr     r9, [r1, #32]
    ldr.w   r7, [r2, #32]
    ldr     r8, [r1, #36]
    str     r3, [r0], #4
    /* estimate k = (a1 + b1) / p from the top words */
    add     r3, r4, r5
    umull   r3, r12, r3, r12
    mov.w   r3, r12
    /* a1 + b1 - k * p */
    umaal   r9, r3, r7, r6
    ldr.w   r7, [r2, #36]
    str     r9, [r0], #4
    umaal   r8, r3, r7, r6
    ldr     r9, [r1, #40]
    ldr.w   r7, [r2, #40]
    str     r8, [r0], #4
    umaal   r9, r3, r7, r6
    ldr     r8, [r1, #44]
    ldr.w   r7, [r2, #44]
    str     r9, [r0], #4
    umaal   r8, r3, r7, r6
    ldr     r9, [r1, #48]
    ldr.w   r7, [r2, #48]
    str     r8, [r0], #4
    umaal   r9, r3, r7, r6
    ldr.w   r7, [r1, #52]
    ldr     r8, [r2, #52]
    str     r9, [r0], #4
    umaal   r7, r3, r8, r6
    ldr     r1, [r1, #56]
    ldr     r2, [r2, #56]
    str     r7, [r0], #4
    umaal   r1, r3, r2, r6
    add     r2, r4, r5
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_fp2_add

/* void p248_5_fp2_sub(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - b in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_fp2_sub, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr     lr, [r2, #28]
    ldr     r12, [r1, #28]
    ldr     r3, [r1]
    ldr     r6, [r2]
    ldr     r5, [r1, #4]
    ldr     r7, [r2, #4]
    /* estimate k from the top words, so that 0 <= a0 - b0 + k * p < 2p */
    add     r4, lr, #0xa000000
    sub     r4, r4, r12
    mov     r9, #40
    umull   r8, r4, r4, r9
    /* a0 - b0 + k * p */
    subs    r8, r3, r6
    mov     r3, #0
    mov     r6, #0xffffffff
    umaal   r8, r3, r4, r6
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    umaal   r8, r3, r4, r6
    ldr     r5, [r1, #8]
    ldr     r7, [r2, #8]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    umaal   r8, r3, r4, r6
    ldr     r5, [r1, #12]
    ldr     r7, [r2, #12]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    umaal   r8, r3, r4, r6
    ldr     r5, [r1, #16]
    ldr     r7, [r2, #16]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    umaal   r8, r3, r4, r6
    ldr     r5, [r1, #20]
    ldr     r7, [r2, #20]
    str     r8, [r0], #4
    sbcs    r8, r5, r7
    umaal   r8, r3, r4, r6
    ldr     r5, [r1, #24]
    ldr     r7, [r2, #24]
    str     r8, [r0], #4
    sbcs.w  r5, r5, r7
    umaal   r5, r3, r4, r6
    str     r5, [r0], #4
    sbc     r12, r12, lr
    mvn     lr, #0xfb000000
    umaal   r12, r3, r4, lr
    ldr     r5, [r2, #60]
    ldr     r4, [r1, #60]
    ldr.w   r3, [r1, #32]
    ldr     r8, [r2, #32]
    ldr.w   r7, [r1, #36]
    str     r12, [r0], #4
    /* estimate k from the top words, so that 0 <= a1 - b1 + k * p < 2p */
    add     r12, r5, #0xa000000
    sub     r12, r12, r4
    umull   r9, r12, r12, r9
    /* a1 - b1 + k * p */
    subs    r9, r3, r8
    mov     r3, #0
    umaal   r9, r3, r12, r6
    ldr     r8, [r2, #36]
    str     r9, [r0], #4
    sbcs    r9, r7, r8
    umaal   r9, r3, r12, r6
    ldr.w   r7, [r1, #40]
    ldr     r8, [r2, #40]
    str     r9, [r0], #4
    sbcs    r9, r7, r8
    umaal   r9, r3, r12, r6
    ldr.w   r7, [r1, #44]
    ldr     r8, [r2, #44]
    str     r9, [r0], #4
    sbcs    r9, r7, r8
    umaal   r9, r3, r12, r6
    ldr.w   r7, [r1, #48]
    ldr     r8, [r2, #48]
    str     r9, [r0], #4
    sbcs    r9, r7, r8
    umaal   r9, r3, r12, r6
    ldr.w   r7, [r1, #52]
    ldr     r8, [r2, #52]
    str     r9, [r0], #4
    sbcs    r7, r7, r8
    umaal   r7, r3, r12, r6
    ldr     r1, [r1, #56]
    ldr     r2, [r2, #56]
    str     r7, [r0], #4
    sbcs.w  r1, r1, r2
    umaal   r1, r3, r12, r6
    sbc     r2, r4, r5
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_fp2_sub

/* void p248_5_fp2_neg(uint32_t *r, const uint32_t *a)
 *
 * r = -a in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_fp2_neg, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr     r4, [r1, #28]
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r6, [r1, #8]
    ldr     r8, [r1, #12]
    ldr.w   r5, [r1, #16]
    /* estimate k from the top words, so that 0 <= 0 - a0 + k * p < 2p */
    add     r12, r4, #0xa000000
    mov     r9, #40
    umull   lr, r12, r12, r9
    /* 0 - a0 + k * p */
    rsbs    lr, r2, #0
    mov     r2, #0
    mov     r7, #0xffffffff
    umaal   lr, r2, r12, r7
    str     lr, [r0], #4
    mov     lr, #0
    sbcs    r3, lr, r3
    umaal   r3, r2, r12, r7
    sbcs    r6, lr, r6
    umaal   r6, r2, r12, r7
    sbcs    r8, lr, r8
    umaal   r8, r2, r12, r7
    stm     r0!, {r3, r6, r8}
    sbcs    r3, lr, r5
    umaal   r3, r2, r12, r7
    ldr.w   r5, [r1, #20]
    ldr     r8, [r1, #24]
    ldr.w   r6, [r1, #60]
    str     r3, [r0], #4
    sbcs    r5, lr, r5
    umaal   r5, r2, r12, r7
    sbcs    r8, lr, r8
    umaal   r8, r2, r12, r7
    strd    r5, r8, [r0], #8
    sbc     r4, lr, r4
    mvn     r5, #0xfb000000
    umaal   r4, r2, r12, r5
    ldr     r12, [r1, #32]
    ldr.w   r3, [r1, #36]
    ldr     r8, [r1, #40]
    ldr.w   r2, [r1, #44]
    str     r4, [r0], #4
    /* estimate k from the top words, so that 0 <= 0 - a1 + k * p < 2p */
    add     r4, r6, #0xa000000
    umull   r9, r4, r4, r9
    /* 0 - a1 + k * p */
    rsbs    r9, r12, #0
    umaal   r9, lr, r4, r7
    mov     r12, #0
    sbcs    r3, r12, r3
    umaal   r3, lr, r4, r7
    strd    r9, r3, [r0], #8
    sbcs    r9, r12, r8
    umaal   r9, lr, r4, r7
    sbcs    r3, r12, r2
    umaal   r3, lr, r4, r7
    ldr     r8, [r1, #48]
    ldr     r2, [r1, #52]
    ldr     r1, [r1, #56]
    str     r9, [r0]
    str.w   r3, [r0, #4]
    sbcs    r3, r12, r8
    umaal   r3, lr, r4, r7
    sbcs    r2, r12, r2
    umaal   r2, lr, r4, r7
    sbcs    r1, r12, r1
    umaal   r1, lr, r4, r7
    sbc     r12, r12, r6
    umaal   r12, lr, r4, r5
    strd    r3, r2, [r0, #8]
    strd    r1, r12, [r0, #16]
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_fp2_neg

/* void p248_5_fp2_conj(uint32_t *r, const uint32_t *a)
 *
 * r = a0 - a1 * i in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_fp2_conj, global
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr     r3, [r1]
    ldr     r4, [r1, #4]
    ldr     r5, [r1, #8]
    ldr     r6, [r1, #12]
    ldr.w   r7, [r1, #16]
    ldr     r8, [r1, #20]
    ldr     r9, [r1, #24]
    ldr     r12, [r1, #28]
    ldr     lr, [r1, #60]
    ldr.w   r2, [r1, #32]
    stm     r0!, {r3-r9, r12}
    /* estimate k from the top words, so that 0 <= 0 - a1 + k * p < 2p */
    add     r3, lr, #0xa000000
    mov     r12, #40
    umull   r3, r12, r3, r12
    /* 0 - a1 + k * p */
    rsbs.w  r2, r2, #0
    mov     r3, #0
    mov     r4, #0xffffffff
    umaal   r2, r3, r12, r4
    ldr     r9, [r1, #36]
    ldr     r5, [r1, #40]
    ldr     r6, [r1, #44]
    ldr.w   r7, [r1, #48]
    ldr     r8, [r1, #52]
    str     r2, [r0], #4
    mov     r2, #0
    sbcs    r9, r2, r9
    umaal   r9, r3, r12, r4
    str     r9, [r0], #4
    sbcs    r5, r2, r5
    umaal   r5, r3, r12, r4
    sbcs    r6, r2, r6
    umaal   r6, r3, r12, r4
    sbcs    r7, r2, r7
    umaal   r7, r3, r12, r4
    sbcs    r8, r2, r8
    umaal   r8, r3, r12, r4
    ldr.w   r1, [r1, #56]
    stm     r0!, {r5-r8}
    sbcs    r1, r2, r1
    umaal   r1, r3, r12, r4
    sbc     r2, r2, lr
    mvn     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    /* wipe */
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    pop     {r4-r9, pc}
    end_function p248_5_fp2_conj

/* void p248_5_fp2_mul(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a * b / R in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: three products / strips / strips.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12, s0-s27.
 * Saves: r4-r11, lr, d8-d13.
 */
    function p248_5_fp2_mul, global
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
    vpush   {d8-d13}
    ehabi .vsave {d8-d13}
    .cfi_def_cfa_offset 84
    .cfi_offset d8, -84
    .cfi_offset d9, -76
    .cfi_offset d10, -68
    .cfi_offset d11, -60
    .cfi_offset d12, -52
    .cfi_offset d13, -44
    vmov    s0, r0
    ldr     r12, [r2]
    ldr.w   r4, [r2, #32]
    ldr     lr, [r2, #4]
    ldr     r8, [r2, #36]
    ldr.w   r6, [r2, #8]
    ldr     r10, [r2, #40]
    ldr.w   r3, [r2, #12]
    ldr     r9, [r2, #44]
    ldr     r0, [r2, #16]
    ldr     r7, [r2, #48]
    /* b0 - b1 + 2p */
    subs    r4, r12, r4
    mov     r12, #0
    mov     r5, #1
    mvn     r11, #1
    umaal   r4, r12, r5, r11
    sbcs    r8, lr, r8
    mov     lr, #0xffffffff
    umaal   r8, r12, r5, lr
    sbcs    r6, r6, r10
    umaal   r6, r12, r5, lr
    sbcs    r3, r3, r9
    umaal   r3, r12, r5, lr
    sbcs.w  r0, r0, r7
    umaal   r0, r12, r5, lr
    vmov    s1, r0
    ldr     r10, [r2, #20]
    ldr     r11, [r2, #52]
    ldr     r0, [r2, #24]
    ldr     r7, [r2, #56]
    ldr     r9, [r2, #28]
    sbcs    r10, r10, r11
    umaal   r10, r12, r5, lr
    vmov    s2, r10
    sbcs.w  r0, r0, r7
    umaal   r0, r12, r5, lr
    vmov    s3, r0
    ldr     r10, [r2, #60]
    ldr.w   r0, [r1, #32]
    ldr     r11, [r1, #36]
    ldr.w   r7, [r1, #40]
    ldr     lr, [r1, #44]
    vmov    s4, r2
    sbc     r2, r9, r10
    mvn     r9, #0xf6000000
    umaal   r2, r12, r5, r9
    vmov    s5, r2
    vmov    s6, r1
    /* a1[0..3] * (b0 - b1 + 2p)[0..7] */
    umull   r1, r12, r0, r4
    vmov    s7, r1
    umull   r9, r5, r11, r4
    umull   r2, r10, r7, r4
    vmov    s8, r4
    umull   r1, r4, lr, r4
    umaal   r9, r12, r0, r8
    vmov    s9, r9
    umaal   r2, r12, r11, r8
    umaal   r1, r12, r7, r8
    umaal   r4, r12, lr, r8
    vmov    s10, r8
    umaal   r2, r5, r0, r6
    vmov    s11, r2
    umaal   r1, r5, r11, r6
    umaal   r4, r5, r7, r6
    umaal   r12, r5, lr, r6
    vmov    s12, r6
    umaal   r1, r10, r0, r3
    vmov    s13, r1
    umaal   r4, r10, r11, r3
    umaal   r12, r10, r7, r3
    umaal   r5, r10, lr, r3
    vmov    s14, r3
    vmov    r1, s1
    umull   r3, r9, r0, r1
    umaal   r12, r9, r11, r1
    umaal   r5, r9, r7, r1
    umaal   r10, r9, lr, r1
    vmov    r2, s2
    umull   r1, r8, r0, r2
    umaal   r5, r8, r11, r2
    vmov    s15, r5
    umaal   r10, r8, r7, r2
    umaal   r9, r8, lr, r2
    vmov    r6, s3
    umull   r2, r5, r0, r6
    umaal   r10, r5, r11, r6
    vmov    s16, r10
    umaal   r9, r5, r7, r6
    umaal   r8, r5, lr, r6
    vmov    r6, s5
    umull   r10, r0, r0, r6
    umaal   r9, r0, r11, r6
    umaal   r8, r0, r7, r6
    umaal   r5, r0, lr, r6
    vmov    s17, r0
    vmov    r0, s6
    ldr     r11, [r0, #48]
    ldr     r7, [r0, #52]
    ldr     r6, [r0, #56]
    ldr     lr, [r0, #60]
    vmov    r0, s8
    /* a1[4..7] * (b0 - b1 + 2p)[0..7] */
    umaal   r3, r4, r11, r0
    vmov    s8, r3
    umaal   r1, r4, r7, r0
    umaal   r2, r4, r6, r0
    umaal   r10, r4, lr, r0
    vmov    r0, s10
    umaal   r1, r12, r11, r0
    vmov    s10, r1
    umaal   r2, r12, r7, r0
    umaal   r10, r12, r6, r0
    umaal   r4, r12, lr, r0
    vmov    r0, s15
    vmov    r1, s12
    umaal   r2, r0, r11, r1
    vmov    s12, r2
    umaal   r10, r0, r7, r1
    umaal   r4, r0, r6, r1
    umaal   r12, r0, lr, r1
    vmov    r1, s16
    vmov    r2, s14
    umaal   r10, r1, r11, r2
    vmov    s14, r10
    umaal   r4, r1, r7, r2
    umaal   r12, r1, r6, r2
    umaal   r0, r1, lr, r2
    vmov    r2, s1
    umaal   r9, r4, r11, r2
    vmov    s1, r9
    umaal   r12, r4, r7, r2
    umaal   r0, r4, r6, r2
    umaal   r1, r4, lr, r2
    vmov    r2, s2
    umaal   r8, r12, r11, r2
    vmov    s2, r8
    umaal   r0, r12, r7, r2
    umaal   r1, r12, r6, r2
    umaal   r4, r12, lr, r2
    vmov    r2, s3
    umaal   r5, r0, r11, r2
    vmov    s3, r5
    umaal   r1, r0, r7, r2
    umaal   r4, r0, r6, r2
    umaal   r12, r0, lr, r2
    vmov    r5, s17
    vmov    r2, s5
    umaal   r5, r1, r11, r2
    vmov    s5, r5
    umaal   r4, r1, r7, r2
    vmov    s15, r4
    umaal   r12, r1, r6, r2
    vmov    s16, r12
    umaal   r0, r1, lr, r2
    vmov    s18, r0
    vmov    r0, s6
    vmov    s17, r1
    ldr.w   r1, [r0]
    ldr     r12, [r0, #32]
    ldr.w   r5, [r0, #4]
    ldr     r8, [r0, #36]
    ldr     r2, [r0, #8]
    ldr     r4, [r0, #40]
    /* a0 - a1 + 2p */
    subs    r10, r1, r12
    mov     r1, #0
    mov     r12, #1
    mvn     r9, #1
    umaal   r10, r1, r12, r9
    sbcs    r9, r5, r8
    mov     r5, #0xffffffff
    umaal   r9, r1, r12, r5
    sbcs    r8, r2, r4
    umaal   r8, r1, r12, r5
    ldr     r2, [r0, #12]
    ldr     r4, [r0, #44]
    sbcs.w  r2, r2, r4
    umaal   r2, r1, r12, r5
    ldr.w   r4, [r0, #16]
    sbcs    r11, r4, r11
    umaal   r11, r1, r12, r5
    ldr     r4, [r0, #20]
    sbcs    r4, r4, r7
    umaal   r4, r1, r12, r5
    vmov    s19, r4
    ldr     r4, [r0, #24]
    ldr     r0, [r0, #28]
    sbcs.w  r4, r4, r6
    umaal   r4, r1, r12, r5
    vmov    s20, r4
    sbc     r0, r0, lr
    mvn     lr, #0xf6000000
    umaal   r0, r1, r12, lr
    vmov    s21, r0
    vmov    r1, s7
    vmov    r12, s4
    mov     r6, #0
    ldr     r5, [r12]
    ldr     lr, [r12, #4]
    ldr     r0, [r12, #8]
    /* (a0 - a1 + 2p)[0..3] * b0[0..7] */
    umaal   r1, r6, r10, r5
    vmov    s22, r1
    vmov    r4, s9
    umaal   r4, r6, r9, r5
    vmov    r1, s11
    umaal   r1, r6, r8, r5
    vmov    r7, s13
    umaal   r7, r6, r2, r5
    mov     r5, #0
    umaal   r4, r5, r10, lr
    vmov    s23, r4
    umaal   r1, r5, r9, lr
    umaal   r7, r5, r8, lr
    umaal   r6, r5, r2, lr
    mov     lr, #0
    umaal   r1, lr, r10, r0
    vmov    s24, r1
    umaal   r7, lr, r9, r0
    umaal   r6, lr, r8, r0
    umaal   r5, lr, r2, r0
    mov     r0, #0
    ldr     r4, [r12, #12]
    ldr     r1, [r12, #16]
    umaal   r7, r0, r10, r4
    vmov    s25, r7
    umaal   r6, r0, r9, r4
    umaal   r5, r0, r8, r4
    umaal   lr, r0, r2, r4
    umaal   r3, r6, r10, r1
    umaal   r5, r6, r9, r1
    umaal   lr, r6, r8, r1
    umaal   r0, r6, r2, r1
    vmov    r1, s10
    ldr     r7, [r12, #20]
    ldr     r4, [r12, #24]
    umaal   r1, r5, r10, r7
    umaal   lr, r5, r9, r7
    umaal   r0, r5, r8, r7
    umaal   r6, r5, r2, r7
    vmov    r7, s12
    umaal   r7, lr, r10, r4
    umaal   r0, lr, r9, r4
    umaal   r6, lr, r8, r4
    umaal   r5, lr, r2, r4
    vmov    r4, s14
    ldr     r12, [r12, #28]
    umaal   r4, r0, r10, r12
    umaal   r6, r0, r9, r12
    umaal   r5, r0, r8, r12
    umaal   lr, r0, r2, r12
    vmov    s26, r0
    vmov    r8, s4
    mov     r12, #0
    ldr     r2, [r8]
    ldr     r0, [r8, #4]
    /* (a0 - a1 + 2p)[4..7] * b0[0..7] */
    umaal   r3, r12, r11, r2
    vmov    s27, r3
    vmov    r10, s19
    umaal   r1, r12, r10, r2
    vmov    r9, s20
    umaal   r7, r12, r9, r2
    vmov    r3, s21
    umaal   r4, r12, r3, r2
    mov     r2, #0
    umaal   r1, r2, r11, r0
    vmov    s19, r1
    umaal   r7, r2, r10, r0
    umaal   r4, r2, r9, r0
    umaal   r12, r2, r3, r0
    mov     r0, #0
    ldr     r1, [r8, #8]
    umaal   r7, r0, r11, r1
    vmov    s20, r7
    umaal   r4, r0, r10, r1
    vmov    s21, r4
    umaal   r12, r0, r9, r1
    umaal   r2, r0, r3, r1
    ldr     r4, [r8, #12]
    umull   r7, r1, r11, r4
    umaal   r12, r1, r10, r4
    umaal   r2, r1, r9, r4
    umaal   r0, r1, r3, r4
    ldr     r4, [r8, #16]
    umaal   r6, r12, r11, r4
    umaal   r2, r12, r10, r4
    umaal   r0, r12, r9, r4
    umaal   r1, r12, r3, r4
    ldr     r4, [r8, #20]
    umaal   r5, r2, r11, r4
    umaal   r0, r2, r10, r4
    umaal   r1, r2, r9, r4
    umaal   r12, r2, r3, r4
    ldr     r4, [r8, #24]
    umaal   lr, r0, r11, r4
    umaal   r1, r0, r10, r4
    umaal   r12, r0, r9, r4
    umaal   r2, r0, r3, r4
    vmov    r4, s26
    ldr     r8, [r8, #28]
    umaal   r4, r1, r11, r8
    umaal   r12, r1, r10, r8
    umaal   r2, r1, r9, r8
    umaal   r0, r1, r3, r8
    vmov    r3, s21
    vmov    r9, s22
    mov     r8, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r7, r3, r9, r8
    vmov    r9, s23
    umaal   r6, r3, r9, r8
    vmov    r9, s24
    umaal   r5, r3, r9, r8
    vmov    r9, s25
    umaal   lr, r3, r9, r8
    vmov    r9, s27
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r3, r9, r8
    vmov    r9, s19
    umaal   r12, r3, r9, r8
    vmov    r9, s20
    umaal   r2, r3, r9, r8
    umaal   r0, r3, r7, r8
    vmov    r7, s1
    adds    r9, r6, r7
    vmov    r6, s2
    adcs    r8, r5, r6
    vmov    r5, s3
    adcs    lr, lr, r5
    vmov    r5, s5
    adcs    r11, r4, r5
    vmov    r4, s15
    adcs    r5, r12, r4
    vmov    r12, s16
    adcs    r4, r2, r12
    vmov    r2, s18
    adcs.w  r2, r0, r2
    vmov    r0, s17
    mov     r12, #1
    umaal   r0, r1, r3, r12
    vmov    r1, s6
    adc     r7, r0, #0
    ldr.w   r6, [r1]
    ldr     r10, [r1, #32]
    ldr.w   r0, [r1, #4]
    ldr     r12, [r1, #36]
    ldr.w   r3, [r1, #8]
    /* a0 + a1 */
    adds    r10, r6, r10
    vmov    r6, s0
    str     r9, [r6], #4
    adcs    r9, r0, r12
    ldr     r12, [r1, #40]
    ldr.w   r0, [r1, #12]
    str     r8, [r6], #4
    adcs    r8, r3, r12
    ldr     r12, [r1, #44]
    ldr.w   r3, [r1, #16]
    str     lr, [r6], #4
    adcs    lr, r0, r12
    ldr     r12, [r1, #48]
    ldr.w   r0, [r1, #20]
    str     r11, [r6], #4
    adcs    r11, r3, r12
    ldr     r12, [r1, #52]
    ldr.w   r3, [r1, #24]
    str     r5, [r6], #4
    adcs    r0, r0, r12
    vmov    s6, r0
    ldr     r12, [r1, #56]
    ldr     r0, [r1, #28]
    ldr     r1, [r1, #60]
    str     r4, [r6], #4
    adcs    r3, r3, r12
    vmov    s19, r3
    str     r2, [r6], #4
    adc     r0, r0, r1
    vmov    s20, r0
    vmov    r4, s7
    vmov    r5, s4
    mov     r0, #0
    ldr     r2, [r5, #32]
    ldr     r3, [r5, #36]
    ldr.w   r1, [r5, #40]
    ldr     r12, [r5, #44]
    str     r7, [r6], #4
    /* (a0 + a1)[0..3] * b1[0..7] */
    umaal   r4, r0, r10, r2
    vmov    s7, r4
    vmov    r7, s9
    umaal   r7, r0, r9, r2
    vmov    r6, s11
    umaal   r6, r0, r8, r2
    vmov    r4, s13
    umaal   r4, r0, lr, r2
    mov     r2, #0
    umaal   r7, r2, r10, r3
    vmov    s9, r7
    umaal   r6, r2, r9, r3
    umaal   r4, r2, r8, r3
    umaal   r0, r2, lr, r3
    mov     r3, #0
    umaal   r6, r3, r10, r1
    vmov    s11, r6
    umaal   r4, r3, r9, r1
    umaal   r0, r3, r8, r1
    umaal   r2, r3, lr, r1
    mov     r1, #0
    umaal   r4, r1, r10, r12
    vmov    s13, r4
    umaal   r0, r1, r9, r12
    umaal   r2, r1, r8, r12
    umaal   r3, r1, lr, r12
    vmov    r6, s8
    ldr     r12, [r5, #48]
    ldr     r7, [r5, #52]
    ldr     r4, [r5, #56]
    umaal   r6, r0, r10, r12
    umaal   r2, r0, r9, r12
    umaal   r3, r0, r8, r12
    umaal   r1, r0, lr, r12
    vmov    r12, s10
    umaal   r12, r2, r10, r7
    umaal   r3, r2, r9, r7
    umaal   r1, r2, r8, r7
    umaal   r0, r2, lr, r7
    vmov    r7, s12
    umaal   r7, r3, r10, r4
    umaal   r1, r3, r9, r4
    umaal   r0, r3, r8, r4
    umaal   r2, r3, lr, r4
    vmov    r4, s14
    ldr.w   r5, [r5, #60]
    umaal   r4, r1, r10, r5
    umaal   r0, r1, r9, r5
    umaal   r2, r1, r8, r5
    umaal   r3, r1, lr, r5
    vmov    s8, r1
    vmov    r8, s4
    mov     r5, #0
    ldr     lr, [r8, #32]
    ldr     r1, [r8, #36]
    /* (a0 + a1)[4..7] * b1[0..7] */
    umaal   r6, r5, r11, lr
    vmov    s4, r6
    vmov    r10, s6
    umaal   r12, r5, r10, lr
    vmov    r9, s19
    umaal   r7, r5, r9, lr
    vmov    r6, s20
    umaal   r4, r5, r6, lr
    mov     lr, #0
    umaal   r12, lr, r11, r1
    vmov    s6, r12
    umaal   r7, lr, r10, r1
    umaal   r4, lr, r9, r1
    umaal   r5, lr, r6, r1
    mov     r12, #0
    ldr     r1, [r8, #40]
    umaal   r7, r12, r11, r1
    vmov    s10, r7
    umaal   r4, r12, r10, r1
    vmov    s12, r4
    umaal   r5, r12, r9, r1
    umaal   lr, r12, r6, r1
    ldr     r4, [r8, #44]
    umull   r1, r7, r11, r4
    umaal   r5, r7, r10, r4
    umaal   lr, r7, r9, r4
    umaal   r12, r7, r6, r4
    ldr     r4, [r8, #48]
    umaal   r0, r5, r11, r4
    umaal   lr, r5, r10, r4
    umaal   r12, r5, r9, r4
    umaal   r7, r5, r6, r4
    ldr     r4, [r8, #52]
    umaal   r2, lr, r11, r4
    umaal   r12, lr, r10, r4
    umaal   r7, lr, r9, r4
    umaal   r5, lr, r6, r4
    ldr     r4, [r8, #56]
    umaal   r3, r12, r11, r4
    umaal   r7, r12, r10, r4
    umaal   r5, r12, r9, r4
    umaal   lr, r12, r6, r4
    vmov    r4, s8
    ldr     r8, [r8, #60]
    umaal   r4, r7, r11, r8
    umaal   r5, r7, r10, r8
    umaal   lr, r7, r9, r8
    umaal   r12, r7, r6, r8
    vmov    r8, s12
    vmov    r9, s7
    mov     r6, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r1, r8, r9, r6
    vmov    r9, s9
    umaal   r0, r8, r9, r6
    vmov    r9, s11
    umaal   r2, r8, r9, r6
    vmov    r9, s13
    umaal   r3, r8, r9, r6
    vmov    r9, s4
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r8, r9, r6
    vmov    r9, s6
    umaal   r5, r8, r9, r6
    vmov    r9, s10
    umaal   lr, r8, r9, r6
    umaal   r12, r8, r1, r6
    vmov    r1, s1
    adds.w  r1, r0, r1
    vmov    r0, s0
    vmov    r6, s2
    adcs.w  r2, r2, r6
    vmov    r6, s3
    adcs.w  r3, r3, r6
    vmov    r6, s5
    adcs.w  r4, r4, r6
    vmov    r6, s15
    adcs.w  r5, r5, r6
    vmov    r6, s16
    adcs    r6, lr, r6
    vmov    lr, s18
    adcs    r12, r12, lr
    vmov    lr, s17
    mov     r9, #1
    umaal   lr, r7, r8, r9
    adc     lr, lr, #0
    strd    r1, r2, [r0, #32]
    strd    r3, r4, [r0, #40]
    strd    r5, r6, [r0, #48]
    strd    r12, lr, [r0, #56]
    /* wipe */
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    d7, r0, r0
    vpop    {d8-d13}
    .cfi_def_cfa_offset 36
    .cfi_restore d8
    .cfi_restore d9
    .cfi_restore d10
    .cfi_restore d11
    .cfi_restore d12
    .cfi_restore d13
    pop     {r4-r11, pc}
    end_function p248_5_fp2_mul

/* void p248_5_fp2_sqr(uint32_t *r, const uint32_t *a)
 *
 * r = a^2 / R in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12, s0-s17.
 * Saves: r4-r11, lr, d8.
 */
    function p248_5_fp2_sqr, global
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
    vpush   {d8}
    ehabi .vsave {d8}
    .cfi_def_cfa_offset 44
    .cfi_offset d8, -44
    vmov    s0, r0
    ldr.w   r0, [r1]
    ldr     r12, [r1, #32]
    ldr     lr, [r1, #4]
    ldr     r8, [r1, #36]
    ldr     r3, [r1, #8]
    ldr     r6, [r1, #40]
    ldr.w   r5, [r1, #12]
    ldr     r10, [r1, #44]
    ldr.w   r4, [r1, #16]
    ldr     r11, [r1, #48]
    /* a0 + a1 */
    adds    r2, r0, r12
    adcs    r9, lr, r8
    adcs    r7, r3, r6
    adcs    r5, r5, r10
    adcs    r4, r4, r11
    vmov    s1, r4
    ldr.w   r4, [r1, #20]
    ldr     r11, [r1, #52]
    adcs    r4, r4, r11
    vmov    s2, r4
    ldr.w   r4, [r1, #24]
    ldr     r11, [r1, #56]
    adcs    r4, r4, r11
    vmov    s3, r4
    ldr.w   r4, [r1, #28]
    ldr     r11, [r1, #60]
    adc     r4, r4, r11
    vmov    s4, r4
    /* a0 - a1 + 2p */
    subs    r0, r0, r12
    mov     r12, #0
    mov     r4, #1
    mvn     r11, #1
    umaal   r0, r12, r4, r11
    sbcs    lr, lr, r8
    mov     r8, #0xffffffff
    umaal   lr, r12, r4, r8
    sbcs    r11, r3, r6
    umaal   r11, r12, r4, r8
    ldr     r3, [r1, #12]
    ldr     r6, [r1, #16]
    sbcs    r3, r3, r10
    umaal   r3, r12, r4, r8
    ldr     r10, [r1, #48]
    sbcs    r6, r6, r10
    umaal   r6, r12, r4, r8
    vmov    s5, r6
    ldr.w   r6, [r1, #20]
    ldr     r10, [r1, #52]
    sbcs    r6, r6, r10
    umaal   r6, r12, r4, r8
    vmov    s6, r6
    ldr.w   r6, [r1, #24]
    ldr     r10, [r1, #56]
    sbcs    r6, r6, r10
    umaal   r6, r12, r4, r8
    vmov    s7, r6
    ldr.w   r6, [r1, #28]
    ldr     r8, [r1, #60]
    vmov    s8, r1
    sbc     r1, r6, r8
    mvn     r6, #0xf6000000
    umaal   r1, r12, r4, r6
    vmov    s9, r1
    /* (a0 + a1)[0..3] * (a0 - a1 + 2p)[0..7] */
    umull   r1, r4, r2, r0
    vmov    s10, r1
    umull   r10, r1, r9, r0
    umull   r8, r6, r7, r0
    vmov    s11, r0
    umull   r12, r0, r5, r0
    umaal   r10, r4, r2, lr
    vmov    s12, r10
    umaal   r8, r4, r9, lr
    umaal   r12, r4, r7, lr
    umaal   r0, r4, r5, lr
    umaal   r8, r1, r2, r11
    vmov    s13, r8
    umaal   r12, r1, r9, r11
    umaal   r0, r1, r7, r11
    umaal   r4, r1, r5, r11
    umaal   r12, r6, r2, r3
    vmov    s14, r12
    umaal   r0, r6, r9, r3
    umaal   r4, r6, r7, r3
    umaal   r1, r6, r5, r3
    vmov    s15, r3
    mov     r8, #0
    vmov    r3, s5
    umaal   r0, r8, r2, r3
    umaal   r4, r8, r9, r3
    umaal   r1, r8, r7, r3
    umaal   r6, r8, r5, r3
    mov     r10, #0
    vmov    r3, s6
    umaal   r4, r10, r2, r3
    umaal   r1, r10, r9, r3
    umaal   r6, r10, r7, r3
    umaal   r8, r10, r5, r3
    mov     r12, #0
    vmov    r3, s7
    umaal   r1, r12, r2, r3
    umaal   r6, r12, r9, r3
    vmov    s16, r6
    umaal   r8, r12, r7, r3
    umaal   r10, r12, r5, r3
    vmov    r6, s9
    umull   r2, r3, r2, r6
    umaal   r8, r3, r9, r6
    umaal   r10, r3, r7, r6
    umaal   r12, r3, r5, r6
    vmov    s17, r3
    mov     r5, #0
    vmov    r9, s1
    vmov    r7, s11
    /* (a0 + a1)[4..7] * (a0 - a1 + 2p)[0..7] */
    umaal   r0, r5, r9, r7
    vmov    s1, r0
    vmov    r6, s2
    umaal   r4, r5, r6, r7
    vmov    r0, s3
    umaal   r1, r5, r0, r7
    vmov    r3, s4
    umaal   r2, r5, r3, r7
    mov     r7, #0
    umaal   r4, r7, r9, lr
    umaal   r1, r7, r6, lr
    umaal   r2, r7, r0, lr
    umaal   r5, r7, r3, lr
    mov     lr, #0
    umaal   r1, lr, r9, r11
    vmov    s2, r1
    umaal   r2, lr, r6, r11
    umaal   r5, lr, r0, r11
    umaal   r7, lr, r3, r11
    vmov    r1, s16
    vmov    r11, s15
    umaal   r2, r1, r9, r11
    umaal   r5, r1, r6, r11
    umaal   r7, r1, r0, r11
    umaal   lr, r1, r3, r11
    vmov    r11, s5
    umaal   r8, r5, r9, r11
    umaal   r7, r5, r6, r11
    umaal   lr, r5, r0, r11
    umaal   r1, r5, r3, r11
    vmov    r11, s6
    umaal   r10, r7, r9, r11
    umaal   lr, r7, r6, r11
    umaal   r1, r7, r0, r11
    umaal   r5, r7, r3, r11
    vmov    r11, s7
    umaal   r12, lr, r9, r11
    umaal   r1, lr, r6, r11
    umaal   r5, lr, r0, r11
    umaal   r7, lr, r3, r11
    vmov    r11, s17
    vmov    r3, s9
    umaal   r11, r1, r9, r3
    umaal   r5, r1, r6, r3
    umaal   r7, r1, r0, r3
    vmov    r0, s4
    umaal   lr, r1, r0, r3
    mov     r0, #0
    vmov    r6, s10
    mov     r3, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r2, r0, r6, r3
    vmov    r6, s12
    umaal   r8, r0, r6, r3
    vmov    r6, s13
    umaal   r10, r0, r6, r3
    vmov    r6, s14
    umaal   r12, r0, r6, r3
    vmov    r6, s1
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r11, r0, r6, r3
    umaal   r5, r0, r4, r3
    vmov    r4, s2
    umaal   r7, r0, r4, r3
    umaal   lr, r0, r2, r3
    add     r2, r0, r1
    vmov    r0, s8
    ldr.w   r1, [r0]
    ldr     r9, [r0, #4]
    ldr     r6, [r0, #8]
    ldr     r3, [r0, #12]
    /* a0 + a0 */
    adds.w  r4, r1, r1
    vmov    r1, s0
    adcs    r9, r9, r9
    adcs.w  r6, r6, r6
    stm     r1!, {r8, r10, r12}
    adcs    r12, r3, r3
    ldr     r10, [r0, #16]
    ldr     r8, [r0, #20]
    ldr.w   r3, [r0, #24]
    str     r11, [r1], #4
    adcs    r11, r10, r10
    adcs    r10, r8, r8
    adcs.w  r3, r3, r3
    vmov    s1, r3
    ldr.w   r3, [r0, #28]
    stm     r1!, {r5, r7, lr}
    adc     r3, r3, r3
    vmov    s2, r3
    str     r2, [r1], #4
    vldr    s3, [r0, #32]
    vldr    s4, [r0, #36]
    vldr    s5, [r0, #40]
    vldr    s6, [r0, #44]
    vldr    s7, [r0, #48]
    vldr    s8, [r0, #52]
    vldr    s9, [r0, #56]
    vldr    s10, [r0, #60]
    vmov    r0, s3
    /* (a0 + a0)[0..3] * a1[0..7] */
    umull   r1, lr, r4, r0
    vmov    s11, r1
    umull   r5, r7, r9, r0
    umull   r3, r8, r6, r0
    umull   r2, r0, r12, r0
    vmov    r1, s4
    umaal   r5, lr, r4, r1
    vmov    s12, r5
    umaal   r3, lr, r9, r1
    umaal   r2, lr, r6, r1
    umaal   r0, lr, r12, r1
    vmov    r1, s5
    umaal   r3, r7, r4, r1
    vmov    s13, r3
    umaal   r2, r7, r9, r1
    umaal   r0, r7, r6, r1
    umaal   lr, r7, r12, r1
    vmov    r1, s6
    umaal   r2, r8, r4, r1
    vmov    s14, r2
    umaal   r0, r8, r9, r1
    umaal   lr, r8, r6, r1
    umaal   r7, r8, r12, r1
    mov     r1, #0
    vmov    r2, s7
    umaal   r0, r1, r4, r2
    umaal   lr, r1, r9, r2
    umaal   r7, r1, r6, r2
    umaal   r8, r1, r12, r2
    mov     r2, #0
    vmov    r3, s8
    umaal   lr, r2, r4, r3
    umaal   r7, r2, r9, r3
    umaal   r8, r2, r6, r3
    umaal   r1, r2, r12, r3
    mov     r3, #0
    vmov    r5, s9
    umaal   r7, r3, r4, r5
    umaal   r8, r3, r9, r5
    vmov    s15, r8
    umaal   r1, r3, r6, r5
    umaal   r2, r3, r12, r5
    vmov    r5, s10
    umull   r8, r4, r4, r5
    umaal   r1, r4, r9, r5
    umaal   r2, r4, r6, r5
    umaal   r3, r4, r12, r5
    mov     r5, #0
    vmov    r12, s3
    /* (a0 + a0)[4..7] * a1[0..7] */
    umaal   r0, r5, r11, r12
    vmov    s3, r0
    umaal   lr, r5, r10, r12
    vmov    r9, s1
    umaal   r7, r5, r9, r12
    vmov    r0, s2
    umaal   r8, r5, r0, r12
    mov     r6, #0
    vmov    r12, s4
    umaal   lr, r6, r11, r12
    vmov    s1, lr
    umaal   r7, r6, r10, r12
    umaal   r8, r6, r9, r12
    umaal   r5, r6, r0, r12
    mov     r12, #0
    vmov    lr, s5
    umaal   r7, r12, r11, lr
    vmov    s2, r7
    umaal   r8, r12, r10, lr
    umaal   r5, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    r7, s15
    vmov    lr, s6
    umaal   r8, r7, r11, lr
    umaal   r5, r7, r10, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    vmov    lr, s7
    umaal   r1, r5, r11, lr
    umaal   r6, r5, r10, lr
    umaal   r12, r5, r9, lr
    umaal   r7, r5, r0, lr
    vmov    lr, s8
    umaal   r2, r6, r11, lr
    umaal   r12, r6, r10, lr
    umaal   r7, r6, r9, lr
    umaal   r5, r6, r0, lr
    vmov    lr, s9
    umaal   r3, r12, r11, lr
    umaal   r7, r12, r10, lr
    umaal   r5, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    lr, s10
    umaal   r4, r7, r11, lr
    umaal   r5, r7, r10, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    mov     lr, #0
    vmov    r0, s11
    mov     r9, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r8, lr, r0, r9
    vmov    r0, s12
    umaal   r1, lr, r0, r9
    vmov    r0, s0
    vmov    r10, s13
    umaal   r2, lr, r10, r9
    vmov    r10, s14
    umaal   r3, lr, r10, r9
    vmov    r10, s3
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, lr, r10, r9
    vmov    r10, s1
    umaal   r5, lr, r10, r9
    vmov    r10, s2
    umaal   r6, lr, r10, r9
    umaal   r12, lr, r8, r9
    add.w   lr, lr, r7
    strd    r1, r2, [r0, #32]
    strd    r3, r4, [r0, #40]
    strd    r5, r6, [r0, #48]
    strd    r12, lr, [r0, #56]
    /* wipe */
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    d7, r0, r0
    vpop    {d8}
    .cfi_def_cfa_offset 36
    .cfi_restore d8
    pop     {r4-r11, pc}
    end_function p248_5_fp2_sqr

/* void p248_5_fp2_inv(uint32_t *r, const uint32_t *a)
 *
 * r = R^2 / a in Fp2, or 0 for a = 0
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 68 bytes of temporaries.
 */
    function p248_5_fp2_inv, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #68
    ehabi .pad #68
    .cfi_def_cfa_offset 80
    mov     r4, r0
    mov     r5, r1
    /* the other steps of fp2_inv */
    mov     r0, sp
    mov     r1, r5
    bl      p248_5_sqr_unwiped
    add.w   r0, sp, #32
    add     r1, r5, #32
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    add.w   r2, sp, #32
    bl      p248_5_add_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_inv_unwiped
    mov     r0, r4
    mov     r1, r5
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    mov.w   r0, sp
    add     r1, r5, #32
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    add     r0, r4, #32
    mov.w   r1, sp
    bl      p248_5_neg_unwiped
    /* wipe */
    add     sp, sp, #68
    .cfi_adjust_cfa_offset -68
    subs    r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r5, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0-r5, r12, lr}
    .cfi_adjust_cfa_offset 32
    push    {r0, r1}
    .cfi_adjust_cfa_offset 8
    add     sp, sp, #0x1e8
    .cfi_adjust_cfa_offset -488
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4, r5, pc}
    end_function p248_5_fp2_inv

/* uint32_t p248_5_fp2_is_square(const uint32_t *a)
 *
 * true if a is a square in Fp2, 0 included
 * a: 2 x 8 words, real part first, below 2p
 * Returns all ones for true, 0 for false.
 * Method: calls.
 * On entry: a in r0.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 72 bytes of temporaries.
 */
    function p248_5_fp2_is_square, global
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #72
    ehabi .pad #72
    .cfi_def_cfa_offset 80
    mov     r4, r0
    /* the other steps of fp2_is_square */
    add     r0, sp, #4
    mov.w   r1, r4
    bl      p248_5_sqr_unwiped
    add.w   r0, sp, #36
    add     r1, r4, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #4
    add     r1, sp, #4
    add.w   r2, sp, #36
    bl      p248_5_add_unwiped
    add.w   r0, sp, #4
    bl      p248_5_is_square_unwiped
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #72
    .cfi_adjust_cfa_offset -72
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r3}
    .cfi_adjust_cfa_offset 12
    add     sp, sp, #0x174
    .cfi_adjust_cfa_offset -372
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    pop     {r4, pc}
    end_function p248_5_fp2_is_square

/* uint32_t p248_5_fp2_sqrt(uint32_t *r, const uint32_t *a)
 *
 * r^2 / R = a in Fp2 and true if a is a square, else false
 * r, a: 2 x 8 words, real part first, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 140 bytes of temporaries.
 */
    function p248_5_fp2_sqrt, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #140
    ehabi .pad #140
    .cfi_def_cfa_offset 152
    mov     r4, r0
    mov     r5, r1
    /* the other steps of fp2_sqrt */
    add     r0, sp, #8
    mov     r1, r5
    bl      p248_5_sqr_unwiped
    add.w   r0, sp, #40
    add     r1, r5, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #8
    add     r1, sp, #8
    add.w   r2, sp, #40
    bl      p248_5_add_unwiped
    add     r0, sp, #8
    add     r1, sp, #8
    bl      p248_5_sqrt_unwiped
    str     r0, [sp]
    add     r0, sp, #8
    mov     r1, r5
    add     r2, sp, #8
    bl      p248_5_add_unwiped
    add     r0, sp, #8
    add     r1, sp, #8
    movw    r2, #:lower16:(.Lp248_5_constant_3f537a38688b3263 - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_constant_3f537a38688b3263 - (2f + 4))
2:
    add     r2, pc
    bl      p248_5_mul_unwiped
    add     r0, sp, #8
    bl      p248_5_is_zero_unwiped
    str     r0, [sp, #4]
    add     r0, sp, #8
    mov     r1, r5
    ldr     r2, [sp, #4]
    bl      p248_5_cmov_unwiped
    add     r0, sp, #40
    add     r1, sp, #8
    bl      p248_5_sqr_unwiped
    add     r0, sp, #40
    add     r1, sp, #8
    add.w   r2, sp, #40
    bl      p248_5_mul_unwiped
    add     r0, sp, #40
    add     r1, sp, #40
    bl      p248_5_exp3div4_unwiped
    add     r0, sp, #40
    add     r1, sp, #8
    add.w   r2, sp, #40
    bl      p248_5_mul_unwiped
    add     r0, sp, #72
    add     r1, sp, #8
    add.w   r2, sp, #40
    bl      p248_5_mul_unwiped
    add     r0, sp, #104
    add     r1, sp, #72
    bl      p248_5_sqr_unwiped
    add     r0, sp, #104
    add     r1, sp, #8
    bl      p248_5_is_equal_unwiped
    str     r0, [sp, #4]
    add     r0, sp, #40
    add     r1, r5, #32
    add.w   r2, sp, #40
    bl      p248_5_mul_unwiped
    add.w   r0, sp, #40
    movw    r1, #:lower16:(.Lp248_5_constant_3f537a38688b3263 - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_constant_3f537a38688b3263 - (2f + 4))
2:
    add     r1, pc
    add     r2, sp, #40
    bl      p248_5_mul_unwiped
    mov     r0, r4
    add     r1, sp, #40
    bl      p248_5_copy_unwiped
    mov     r0, r4
    add     r1, sp, #72
    ldr.w   r2, [sp, #4]
    bl      p248_5_cmov_unwiped
    add     r0, sp, #72
    add     r1, sp, #72
    bl      p248_5_neg_unwiped
    add     r0, r4, #32
    add.w   r1, sp, #72
    bl      p248_5_copy_unwiped
    add     r0, r4, #32
    add     r1, sp, #40
    ldr     r2, [sp, #4]
    bl      p248_5_cmov_unwiped
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #140
    .cfi_adjust_cfa_offset -140
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    push    {r1-r4, r12, lr}
    .cfi_adjust_cfa_offset 24
    add.w   sp, sp, #0x108
    .cfi_adjust_cfa_offset -264
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    vmov    d5, r1, r1
    vmov    d6, r1, r1
    vmov    s14, r1
    pop     {r4, r5, pc}
    end_function p248_5_fp2_sqrt

/* uint32_t p248_5_sqrt_ratio(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r^2 / R = a * R / b mod p and true if that is a square, else i^2 times it and false
 * r, a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: r4-r6.
 * Saves: r4-r6, lr.
 * Stack: 104 bytes of temporaries.
 */
    function p248_5_sqrt_ratio, global
    push    {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    sub     sp, sp, #104
    ehabi .pad #104
    .cfi_def_cfa_offset 120
    mov     r4, r0
    mov     r6, r1
    mov     r5, r2
    /* the other steps of sqrt_ratio */
    add     r0, sp, #4
    mov     r1, r6
    mov     r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #36
    mov     r1, r5
    bl      p248_5_sqr_unwiped
    add     r0, sp, #36
    add     r1, sp, #4
    add.w   r2, sp, #36
    bl      p248_5_mul_unwiped
    add     r0, sp, #36
    add     r1, sp, #36
    bl      p248_5_exp3div4_unwiped
    add     r0, sp, #36
    add     r1, sp, #4
    add.w   r2, sp, #36
    bl      p248_5_mul_unwiped
    add     r0, sp, #68
    mov     r1, r5
    add.w   r2, sp, #36
    bl      p248_5_mul_unwiped
    add     r0, sp, #68
    add     r1, sp, #68
    bl      p248_5_sqr_unwiped
    add     r0, sp, #68
    add     r1, sp, #4
    bl      p248_5_is_equal_unwiped
    str     r0, [sp]
    /* the remaining results */
    mov     r0, r4
    add.w   r1, sp, #36
    bl      p248_5_copy_unwiped
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #104
    .cfi_adjust_cfa_offset -104
    subs.w  r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r5, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r1-r5, r12}
    .cfi_adjust_cfa_offset 24
    add.w   sp, sp, #220
    .cfi_adjust_cfa_offset -220
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    vmov    d5, r1, r1
    vmov    d6, r1, r1
    vmov    s14, r1
    pop     {r4-r6, pc}
    end_function p248_5_sqrt_ratio

/* void p248_5_batch_inv(uint32_t *r, const uint32_t *a, size_t n)
 *
 * r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n
 * r, a: an array, each of 8 words, below 2p
 * n: the length of each array, which is public
 * A result may be the same buffer as an input, but may not overlap one in part.
 * Method: calls.
 * On entry: r in r0, a in r1, n in r2.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 16 bytes of temporaries.
 */
    function p248_5_batch_inv, global
    cmp.w   r1, r0
    beq     1f
    b.w     p248_5_batch_inv_apart
1:
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #16
    ehabi .pad #16
    .cfi_def_cfa_offset 24
    str     r0, [sp, #4]
    str     r1, [sp, #8]
    str     r2, [sp, #12]
    /* whole blocks of 16, and then the rest */
    ldr     r0, [sp, #12]
    and     r0, r0, #15
    str     r0, [sp]
    ldr     r0, [sp, #12]
    lsr     r0, r0, #4
    str     r0, [sp, #12]
    ldr     r4, [sp, #12]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp, #12]
    ldr     r0, [sp, #4]
    ldr.w   r1, [sp, #8]
    mov     r2, #16
    bl      p248_5_invert_block
    ldr.w   r0, [sp, #4]
    add     r0, r0, #0x200
    str     r0, [sp, #4]
    ldr     r0, [sp, #8]
    add     r0, r0, #0x200
    str     r0, [sp, #8]
    ldr     r4, [sp, #12]
    subs    r4, r4, #1
    bne     3b
21:
    ldr     r0, [sp, #4]
    ldr     r1, [sp, #8]
    ldr.w   r2, [sp]
    bl      p248_5_invert_block
    /* wipe */
    add     sp, sp, #16
    .cfi_adjust_cfa_offset -16
    subs    r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push.w  {r0, r1}
    .cfi_adjust_cfa_offset 8
    addw    sp, sp, #0x414
    .cfi_adjust_cfa_offset -1044
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4, pc}
    end_function p248_5_batch_inv

/* uint32_t p248_5_sgn0(const uint32_t *a)
 *
 * the low bit of a / R mod p
 * a: 8 words, below 2p
 * Returns 1 or 0.
 * Method: calls.
 * On entry: a in r0.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 40 bytes of temporaries.
 */
    function p248_5_sgn0, global
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #40
    ehabi .pad #40
    .cfi_def_cfa_offset 48
    mov     r4, r0
    add     r0, sp, #4
    mov.w   r1, r4
    bl      p248_5_to_bytes_unwiped
    add.w   r0, sp, #4
    bl      p248_5_is_odd
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #40
    .cfi_adjust_cfa_offset -40
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3}
    .cfi_adjust_cfa_offset 12
    add     sp, sp, #112
    .cfi_adjust_cfa_offset -112
    pop     {r4, pc}
    end_function p248_5_sgn0

/* uint32_t p248_5_from_bytes_be(uint32_t *r, const uint8_t *a)
 *
 * as from_bytes, with the most significant byte first
 * r: 8 words, below 2p
 * a: 32 bytes, big-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 36 bytes of temporaries.
 */
    function p248_5_from_bytes_be, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #36
    ehabi .pad #36
    .cfi_def_cfa_offset 48
    mov     r4, r0
    mov     r5, r1
    add     r0, sp, #4
    mov     r1, r5
    bl      p248_5_reverse_bytes
    mov     r0, r4
    add     r1, sp, #4
    bl      p248_5_from_bytes_unwiped
    str     r0, [sp]
    ldr     r0, [sp]
    /* wipe */
    add     sp, sp, #36
    .cfi_adjust_cfa_offset -36
    subs    r1, r1, r1
    mov     r2, #0
    mov     r3, #0
    mov     r12, #0
    mov     lr, #0
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1-r3, r12, lr}
    .cfi_adjust_cfa_offset 20
    push    {r1, r2}
    .cfi_adjust_cfa_offset 8
    add     sp, sp, #88
    .cfi_adjust_cfa_offset -88
    vmov    d0, r1, r1
    vmov    d1, r1, r1
    vmov    d2, r1, r1
    vmov    d3, r1, r1
    vmov    d4, r1, r1
    vmov    d5, r1, r1
    vmov    d6, r1, r1
    vmov    s14, r1
    pop     {r4, r5, pc}
    end_function p248_5_from_bytes_be

/* void p248_5_to_bytes_be(uint8_t *r, const uint32_t *a)
 *
 * as to_bytes, with the most significant byte first
 * r: 32 bytes, big-endian, at any alignment, any value
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 36 bytes of temporaries.
 */
    function p248_5_to_bytes_be, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #36
    ehabi .pad #36
    .cfi_def_cfa_offset 48
    mov     r4, r0
    mov     r5, r1
    mov     r0, sp
    mov     r1, r5
    bl      p248_5_to_bytes_unwiped
    mov     r0, r4
    mov     r1, sp
    bl      p248_5_reverse_bytes
    /* wipe */
    add     sp, sp, #36
    .cfi_adjust_cfa_offset -36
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
    push    {r0-r2}
    .cfi_adjust_cfa_offset 12
    add     sp, sp, #108
    .cfi_adjust_cfa_offset -108
    pop     {r4, r5, pc}
    end_function p248_5_to_bytes_be

/* void p248_5_from_bytes_wide(uint32_t *r, const uint8_t *a)
 *
 * r = a * R mod p
 * r: 8 words, below 2p
 * a: 64 bytes, little-endian, at any alignment, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 68 bytes of temporaries.
 */
    function p248_5_from_bytes_wide, global
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #68
    ehabi .pad #68
    .cfi_def_cfa_offset 80
    mov     r4, r0
    mov     r5, r1
    add     r0, sp, #4
    mov     r1, r5
    bl      p248_5_unpack_any
    add.w   r0, sp, #36
    add     r1, r5, #32
    bl      p248_5_unpack_any
    movw    r0, #:lower16:(.Lp248_5_high_weight - (2f + 4))
    movt    r0, #:upper16:(.Lp248_5_high_weight - (2f + 4))
2:
    add     r0, pc
    str     r0, [sp]
    mov     r0, r4
    add     r1, sp, #4
    movw    r2, #:lower16:(.Lp248_5_r_squared - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_r_squared - (2f + 4))
2:
    add     r2, pc
    add     r3, sp, #36
    bl      p248_5_sum_of_products_unwiped
    /* wipe */
    add     sp, sp, #68
    .cfi_adjust_cfa_offset -68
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
    push    {r0, r1}
    .cfi_adjust_cfa_offset 8
    add     sp, sp, #104
    .cfi_adjust_cfa_offset -104
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    d7, r0, r0
    pop     {r4, r5, pc}
    end_function p248_5_from_bytes_wide

/* void p248_5_mul_unwiped(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a * b / R mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12, s0-s14.
 * Saves: r4-r11, lr.
 */
    function p248_5_mul_unwiped, local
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
    vmov    s0, r0
    vldmia  r2, {s1-s8}
    ldr.w   r5, [r1]
    ldr     r11, [r1, #4]
    ldr     r9, [r1, #8]
    ldr     lr, [r1, #12]
    ldr.w   r0, [r1, #16]
    vmov    s9, r1
    vmov    r2, s1
    /* a[0..4] * b[0..7] */
    umull   r1, r10, r5, r2
    vmov    s10, r1
    umull   r8, r6, r11, r2
    umull   r4, r1, r9, r2
    umull   r3, r12, lr, r2
    mov     r7, #0
    umaal   r12, r7, r0, r2
    vmov    r2, s2
    umaal   r8, r10, r5, r2
    vmov    s11, r8
    umaal   r4, r10, r11, r2
    umaal   r3, r10, r9, r2
    umaal   r12, r10, lr, r2
    umaal   r7, r10, r0, r2
    vmov    r2, s3
    umaal   r4, r6, r5, r2
    vmov    s12, r4
    umaal   r3, r6, r11, r2
    umaal   r12, r6, r9, r2
    umaal   r7, r6, lr, r2
    umaal   r10, r6, r0, r2
    vmov    r2, s4
    umaal   r3, r1, r5, r2
    vmov    s13, r3
    umaal   r12, r1, r11, r2
    umaal   r7, r1, r9, r2
    umaal   r10, r1, lr, r2
    umaal   r6, r1, r0, r2
    mov     r2, #0
    vmov    r3, s5
    umaal   r12, r2, r5, r3
    vmov    s14, r12
    umaal   r7, r2, r11, r3
    umaal   r10, r2, r9, r3
    umaal   r6, r2, lr, r3
    umaal   r1, r2, r0, r3
    mov     r3, #0
    vmov    r12, s6
    umaal   r7, r3, r5, r12
    umaal   r10, r3, r11, r12
    umaal   r6, r3, r9, r12
    umaal   r1, r3, lr, r12
    umaal   r2, r3, r0, r12
    mov     r4, #0
    vmov    r12, s7
    umaal   r10, r4, r5, r12
    umaal   r6, r4, r11, r12
    umaal   r1, r4, r9, r12
    umaal   r2, r4, lr, r12
    umaal   r3, r4, r0, r12
    vmov    r12, s8
    umull   r8, r5, r5, r12
    umaal   r1, r5, r11, r12
    umaal   r2, r5, r9, r12
    umaal   r3, r5, lr, r12
    umaal   r4, r5, r0, r12
    vmov    r0, s9
    mov     r12, #0
    ldr     r11, [r0, #20]
    ldr     r9, [r0, #24]
    ldr.w   r0, [r0, #28]
    vmov    lr, s1
    /* a[5..7] * b[0..7] */
    umaal   r7, r12, r11, lr
    vmov    s1, r7
    umaal   r10, r12, r9, lr
    umaal   r8, r12, r0, lr
    mov     r7, #0
    vmov    lr, s2
    umaal   r10, r7, r11, lr
    umaal   r8, r7, r9, lr
    umaal   r12, r7, r0, lr
    vmov    lr, s3
    umaal   r8, r6, r11, lr
    umaal   r12, r6, r9, lr
    umaal   r7, r6, r0, lr
    vmov    lr, s4
    umaal   r1, r12, r11, lr
    umaal   r7, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    lr, s5
    umaal   r2, r7, r11, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    vmov    lr, s6
    umaal   r3, r6, r11, lr
    umaal   r12, r6, r9, lr
    umaal   r7, r6, r0, lr
    vmov    lr, s7
    umaal   r4, r12, r11, lr
    umaal   r7, r12, r9, lr
    umaal   r6, r12, r0, lr
    vmov    lr, s8
    umaal   r5, r7, r11, lr
    umaal   r6, r7, r9, lr
    umaal   r12, r7, r0, lr
    mov     lr, #0
    vmov    r0, s10
    mov     r9, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r8, lr, r0, r9
    vmov    r0, s11
    umaal   r1, lr, r0, r9
    vmov    r0, s0
    vmov    r11, s12
    umaal   r2, lr, r11, r9
    vmov    r11, s13
    umaal   r3, lr, r11, r9
    vmov    r11, s14
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, lr, r11, r9
    vmov    r11, s1
    umaal   r5, lr, r11, r9
    umaal   r6, lr, r10, r9
    umaal   r12, lr, r8, r9
    add.w   lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_mul_unwiped

/* uint32_t p248_5_unpack_unwiped(uint32_t *r, const uint8_t *a)
 *
 * r = a and true if a < p, else r = 0 and false
 * r: 8 words, below p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_unpack_unwiped, local
    push    {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r4, [r1, #8]
    ldr     r5, [r1, #12]
    ldr     r6, [r1, #16]
    ldr.w   r7, [r1, #20]
    ldr     r12, [r1, #24]
    ldr     lr, [r1, #28]
    /* compare with p */
    subs.w  r1, r2, #0xffffffff
    sbcs    r1, r3, #0xffffffff
    sbcs    r1, r4, #0xffffffff
    sbcs    r1, r5, #0xffffffff
    sbcs    r1, r6, #0xffffffff
    sbcs    r1, r7, #0xffffffff
    sbcs    r1, r12, #0xffffffff
    mvn     r1, #0xfb000000
    sbcs    r1, lr, r1
    sbc     r1, r1, r1
    /* keep a only if it is below p */
    and     r2, r2, r1
    and     r3, r3, r1
    and     r4, r4, r1
    and     r5, r5, r1
    and     r6, r6, r1
    and     r7, r7, r1
    and     r12, r12, r1
    and     lr, lr, r1
    stm     r0!, {r2-r7, r12, lr}
    mov     r0, r1
    pop     {r4-r7, pc}
    end_function p248_5_unpack_unwiped

/* void p248_5_from_mont_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 8 words, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_from_mont_unwiped, local
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     r7, [r1, #28]
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r4, [r1, #8]
    ldr     r5, [r1, #12]
    ldr     r6, [r1, #16]
    ldr     r12, [r1, #20]
    ldr     lr, [r1, #24]
    mov     r1, #0
    mov     r8, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r7, r1, r2, r8
    mov     r2, #0
    umaal   r1, r2, r3, r8
    mov     r3, #0
    umaal   r2, r3, r4, r8
    mov     r4, #0
    umaal   r3, r4, r5, r8
    mov     r5, #0
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r5, r6, r8
    mov     r6, #0
    umaal   r5, r6, r12, r8
    mov     r12, #0
    umaal   r6, r12, lr, r8
    mov     lr, #0
    umaal   r12, lr, r7, r8
    /* subtract the modulus */
    subs.w  r1, r1, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    lr, lr, r8
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r1, r7
    adcs    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r8, pc}
    end_function p248_5_from_mont_unwiped

/* void p248_5_pack_unwiped(uint8_t *r, const uint32_t *a)
 *
 * r = a mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: r0-r2.
 */
    function p248_5_pack_unwiped, local
    ldr     r2, [r1]
    str     r2, [r0]
    ldr     r2, [r1, #4]
    str     r2, [r0, #4]
    ldr     r2, [r1, #8]
    str     r2, [r0, #8]
    ldr     r2, [r1, #12]
    str     r2, [r0, #12]
    ldr     r2, [r1, #16]
    str     r2, [r0, #16]
    ldr     r2, [r1, #20]
    str     r2, [r0, #20]
    ldr     r2, [r1, #24]
    str     r2, [r0, #24]
    ldr     r1, [r1, #28]
    str     r1, [r0, #28]
    bx      lr
    end_function p248_5_pack_unwiped

/* void p248_5_reduce_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = a mod p
 * r: 8 words, below p
 * a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r9, r12.
 * Saves: r4-r9, lr.
 */
    function p248_5_reduce_unwiped, local
    push    {r4-r9, lr}
    ehabi .save {r4-r9, lr}
    .cfi_def_cfa_offset 28
    .cfi_offset r4, -28
    .cfi_offset r5, -24
    .cfi_offset r6, -20
    .cfi_offset r7, -16
    .cfi_offset r8, -12
    .cfi_offset r9, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    ldr     r7, [r1]
    ldr     r2, [r1, #4]
    ldr     r3, [r1, #8]
    ldr     r4, [r1, #12]
    ldr     r5, [r1, #16]
    ldr     r6, [r1, #20]
    ldr     r12, [r1, #24]
    mov     r1, #51
    /* subtract a multiple of p, estimated from the top bits */
    umull   r1, r8, lr, r1
    mov     r1, #0
    mov     r9, #1
    umaal   r7, r1, r8, r9
    mov     r9, #0
    umaal   r2, r1, r8, r9
    umaal   r3, r1, r8, r9
    umaal   r4, r1, r8, r9
    umaal   r5, r1, r8, r9
    umaal   r6, r1, r8, r9
    umaal   r12, r1, r8, r9
    mov     r9, #0xfb000000
    umaal   lr, r1, r8, r9
    /* subtract the modulus */
    subs.w  r1, r7, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    lr, lr, r8
    sbc     r7, lr, lr
    /* add the modulus back after a borrow */
    adds    r1, r1, r7
    adcs    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs    r6, r6, r7
    adcs    r12, r12, r7
    and     r7, r7, r8
    adc     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r9, pc}
    end_function p248_5_reduce_unwiped

/* void p248_5_lift_252(uint32_t *r, const uint32_t *a)
 *
 * r = a + 2^251
 * r: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * a: 8 words, below p
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: r0-r2.
 */
    function p248_5_lift_252, local
    ldr.w   r2, [r1]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #4]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #8]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #12]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #16]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #20]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #24]
    str     r2, [r0], #4
    ldr.w   r1, [r1, #28]
    /* load a */
    add     r1, r1, #0x8000000
    str     r1, [r0], #4
    bx      lr
    end_function p248_5_lift_252

/* void p248_5_divsteps_27(uint32_t *r, const uint32_t *z, const uint32_t *a, const uint32_t *b)
 *
 * r = (u, v, u_sign, v_sign, q, r, q_sign, r_sign, zeta) of 27 divsteps on (z, a, b), for an odd a
 * r: an array, each of 1 word, any value
 * z, a, b: 1 word, any value
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, z in r1, a in r2, b in r3.
 * Works in: lr, r0-r12, s0.
 * Saves: r4-r11, lr.
 */
    function p248_5_divsteps_27, local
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
    vmov    s0, r0
    ldr     r4, [r2]
    ldr     r2, [r3]
    ldr     lr, [r1]
    movw    r3, #0x1ff
    /* 9 divsteps on packed words */
    and     r0, r4, r3
    movw    r12, #0
    movt    r12, #0xfff8
    orr     r5, r0, r12
    and     r0, r2, r3
    orr     r1, r0, #0xe0000000
    mov     r6, #0
    mov.w   r0, r6
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r0, r1, #0, #1
    and     r6, r0, lr, asr #31
    rsb     r0, r0, r6, lsl #1
    mla     r1, r0, r5, r1
    eor     lr, lr, r6
    mls     r5, r6, r1, r5
    sub     lr, lr, #1
    asr     r1, r1, #1
    movw    r0, #0xfe00
    movt    r0, #7
    /* unpack their matrix */
    sub     r5, r0, r5
    lsr     r6, r5, #10
    movw    r8, #0x3ff
    and     r6, r6, r8
    sub     r10, r6, r3
    asr     r9, r5, #20
    sub     r1, r0, r1
    lsr     r5, r1, #10
    and     r5, r5, r8
    sub     r5, r5, r3
    asr     r7, r1, #20
    /* the next low words, and the product of the matrices */
    mul     r1, r10, r4
    mla     r1, r9, r2, r1
    lsr     r6, r1, #9
    mul     r1, r5, r4
    mla     r1, r7, r2, r1
    lsr     r2, r1, #9
    /* 9 divsteps on packed words */
    and     r1, r6, r3
    orr     r12, r1, r12
    and     r1, r2, r3
    orr     r1, r1, #0xe0000000
    mov     r11, #0
    mov.w   r4, r11
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    sbfx    r4, r1, #0, #1
    and     r11, r4, lr, asr #31
    rsb     r4, r4, r11, lsl #1
    mla     r1, r4, r12, r1
    eor     lr, lr, r11
    mls     r12, r11, r1, r12
    sub     lr, lr, #1
    asr     r1, r1, #1
    /* unpack their matrix */
    sub     r12, r0, r12
    lsr     r4, r12, #10
    and     r4, r4, r8
    sub     r11, r4, r3
    asr     r12, r12, #20
    sub     r1, r0, r1
    lsr     r4, r1, #10
    and     r4, r4, r8
    sub     r8, r4, r3
    asr     r1, r1, #20
    /* the next low words, and the product of the matrices */
    mul     r4, r11, r6
    mla     r4, r12, r2, r4
    lsr     r4, r4, #9
    mul     r6, r8, r6
    mla     r2, r1, r2, r6
    lsr     r2, r2, #9
    mul     r6, r11, r10
    mla     r6, r12, r5, r6
    mul     r11, r11, r9
    mla     r12, r12, r7, r11
    mul     r10, r8, r10
    mla     r5, r1, r5, r10
    mul     r8, r8, r9
    mla     r1, r1, r7, r8
    /* 9 divsteps on packed words */
    and     r4, r4, r3
    movw    r7, #0
    movt    r7, #0xfff8
    orr     r4, r4, r7
    and     r2, r2, r3
    orr     r2, r2, #0xe0000000
    mov     r8, #0
    mov.w   r7, r8
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    sbfx    r7, r2, #0, #1
    and     r8, r7, lr, asr #31
    rsb     r7, r7, r8, lsl #1
    mla     r2, r7, r4, r2
    eor     lr, lr, r8
    mls     r4, r8, r2, r4
    sub     lr, lr, #1
    asr     r2, r2, #1
    /* unpack their matrix */
    sub     r4, r0, r4
    lsr     r7, r4, #10
    movw    r8, #0x3ff
    and     r7, r7, r8
    sub     r7, r7, r3
    asr     r4, r4, #20
    sub     r0, r0, r2
    lsr     r2, r0, #10
    and     r2, r2, r8
    sub     r2, r2, r3
    asr     r0, r0, #20
    /* the next low words, and the product of the matrices */
    mul     r3, r7, r6
    mla     r3, r4, r5, r3
    mul     r7, r7, r12
    mla     r4, r4, r1, r7
    mul     r6, r2, r6
    mla     r7, r0, r5, r6
    mul     r2, r2, r12
    mla     r12, r0, r1, r2
    /* magnitudes and signs */
    asr     r1, r3, #31
    asr     r5, r4, #31
    eor     r0, r3, r1
    sub     r1, r0, r1
    vmov    r0, s0
    eor     r2, r4, r5
    sub     r2, r2, r5
    lsr     r3, r3, #31
    lsr     r4, r4, #31
    asr     r6, r7, #31
    asr     r8, r12, #31
    eor     r5, r7, r6
    sub     r5, r5, r6
    eor     r6, r12, r8
    sub     r6, r6, r8
    lsr     r7, r7, #31
    lsr     r12, r12, #31
    stm     r0!, {r1-r7, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_divsteps_27

/* void p248_5_transform_27_252_252(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m)
 *
 * r = floor((u * a + v * b) / 2^27) mod 2^252, each with 2^251 added
 * r, a, b: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * m: an array, each of 1 word, below 0x8000001
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2, m in r3.
 * Works in: lr, r0-r12, s0-s9.
 * Saves: r4-r11, lr.
 */
    function p248_5_transform_27_252_252, local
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
    vmov    s0, r0
    ldr     r10, [r3]
    ldr     r9, [r3, #4]
    ldr.w   r7, [r3, #8]
    ldr     r8, [r3, #12]
    ldr     r0, [r1]
    ldr     r4, [r1, #4]
    ldr.w   r5, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     lr, [r1, #16]
    /* what the biases add */
    rsb     r3, r10, #0x8000000
    sub     r6, r3, r9
    rsb     r7, r7, #0
    and     r3, r10, r7
    rsb     r11, r8, #0
    and     r8, r9, r11
    add.w   r3, r3, r8
    /* flip each operand whose factor is negative */
    lsl     r8, r6, #27
    vmov    s1, r8
    lsr     r6, r6, #5
    vmov    s2, r6
    mvn     r6, #0xf0000000
    and     r8, r7, r6
    eor     r0, r0, r7
    eor     r4, r4, r7
    eor     r5, r5, r7
    eor     r12, r12, r7
    eor     lr, lr, r7
    vmov    s3, lr
    ldr     lr, [r1, #20]
    eor     lr, lr, r7
    vmov    s4, lr
    ldr     lr, [r1, #24]
    eor     lr, lr, r7
    vmov    s5, lr
    ldr.w   r7, [r1, #28]
    ldr     lr, [r2]
    ldr.w   r1, [r2, #4]
    eor     r7, r7, r8
    vmov    s6, r7
    and     r8, r11, r6
    eor     r7, lr, r11
    eor     r6, r1, r11
    ldr.w   r1, [r2, #8]
    ldr     lr, [r2, #12]
    eor     r1, r1, r11
    eor     lr, lr, r11
    vmov    s7, lr
    ldr     lr, [r2, #16]
    eor     lr, lr, r11
    vmov    s8, lr
    ldr     lr, [r2, #20]
    eor     lr, lr, r11
    vmov    s9, lr
    ldr     lr, [r2, #24]
    eor     lr, lr, r11
    ldr.w   r2, [r2, #28]
    eor     r8, r2, r8
    /* u * a + v * b */
    umull   r0, r2, r0, r10
    umaal   r0, r3, r7, r9
    umaal   r2, r3, r4, r10
    mov     r4, #0
    umaal   r2, r4, r6, r9
    umaal   r3, r4, r5, r10
    mov     r5, #0
    umaal   r3, r5, r1, r9
    umaal   r4, r5, r12, r10
    mov     r6, #0
    vmov    r1, s7
    umaal   r4, r6, r1, r9
    vmov    r1, s3
    umaal   r5, r6, r1, r10
    mov     r12, #0
    vmov    r1, s8
    umaal   r5, r12, r1, r9
    vmov    r1, s4
    umaal   r6, r12, r1, r10
    mov     r1, #0
    vmov    r7, s9
    umaal   r6, r1, r7, r9
    vmov    r7, s5
    umaal   r12, r1, r7, r10
    mov     r7, #0
    umaal   r12, r7, lr, r9
    vmov    lr, s6
    umaal   r1, r7, lr, r10
    vmov    lr, s1
    umaal   lr, r1, r8, r9
    add.w   r1, r1, r7
    vmov    r7, s2
    add.w   r7, r1, r7
    /* divide by 2^27 */
    lsr     r0, r0, #27
    add     r1, r0, r2, lsl #5
    vmov    r0, s0
    lsr     r2, r2, #27
    add     r2, r2, r3, lsl #5
    lsr     r3, r3, #27
    add     r3, r3, r4, lsl #5
    lsr     r4, r4, #27
    add     r4, r4, r5, lsl #5
    lsr     r5, r5, #27
    add     r5, r5, r6, lsl #5
    lsr     r6, r6, #27
    add     r6, r6, r12, lsl #5
    lsr     r12, r12, #27
    add     r12, r12, lr, lsl #5
    lsr     lr, lr, #27
    add     lr, lr, r7, lsl #5
    mvn     r7, #0xf0000000
    and     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_transform_27_252_252

/* void p248_5_transform_cofactor_27_252(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m)
 *
 * r = (u * a + v * b) / 2^32 mod p, each with 2^250 added
 * r, a, b: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * m: an array, each of 1 word, below 0x8000001
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2, m in r3.
 * Works in: lr, r0-r12, s0-s10.
 * Saves: r4-r11, lr.
 */
    function p248_5_transform_cofactor_27_252, local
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
    ldr     lr, [r3, #8]
    ldr     r11, [r3]
    ldr     r12, [r3, #12]
    ldr     r10, [r3, #4]
    ldr     r6, [r1]
    ldr     r3, [r1, #4]
    ldr     r9, [r1, #8]
    ldr.w   r5, [r1, #12]
    /* what the biases add */
    rsb     r7, lr, #0
    and     lr, r11, r7
    rsb     r12, r12, #0
    and     r4, r10, r12
    add     r8, lr, r4
    add     lr, r11, r10
    lsl     r4, r8, #1
    add.w   lr, lr, r4
    rsb     lr, lr, #0xffffffff
    /* flip each operand whose factor is negative */
    lsl     r4, lr, #26
    vmov    s0, r4
    lsr     lr, lr, #6
    vmov    s1, lr
    mvn     lr, #0xf0000000
    and     r4, r7, lr
    eor     r6, r6, r7
    eor     r3, r3, r7
    eor     r9, r9, r7
    vmov    s2, r9
    eor     r5, r5, r7
    vmov    s3, r5
    ldr     r9, [r1, #16]
    ldr.w   r5, [r1, #20]
    eor     r9, r9, r7
    vmov    s4, r9
    eor     r5, r5, r7
    vmov    s5, r5
    ldr     r5, [r1, #24]
    ldr     r1, [r1, #28]
    eor     r5, r5, r7
    vmov    s6, r5
    eor     r1, r1, r4
    vmov    s7, r1
    and     r7, r12, lr
    ldr     r5, [r2]
    ldr     r4, [r2, #4]
    ldr     lr, [r2, #8]
    ldr     r9, [r2, #12]
    ldr.w   r1, [r2, #16]
    eor     r5, r5, r12
    eor     r4, r4, r12
    eor     lr, lr, r12
    eor     r9, r9, r12
    vmov    s8, r9
    eor     r1, r1, r12
    vmov    s9, r1
    ldr     r9, [r2, #20]
    ldr.w   r1, [r2, #24]
    eor     r9, r9, r12
    vmov    s10, r9
    eor     r12, r1, r12
    ldr.w   r1, [r2, #28]
    eor     r9, r1, r7
    /* u * a + v * b */
    umull   r7, r1, r6, r11
    umaal   r7, r8, r5, r10
    umaal   r1, r8, r3, r11
    mov     r3, #0
    umaal   r1, r3, r4, r10
    vmov    r4, s2
    umaal   r8, r3, r4, r11
    mov     r4, #0
    umaal   r8, r4, lr, r10
    vmov    lr, s3
    umaal   r3, r4, lr, r11
    mov     r5, #0
    vmov    lr, s8
    umaal   r3, r5, lr, r10
    vmov    lr, s4
    umaal   r4, r5, lr, r11
    mov     r6, #0
    vmov    lr, s9
    umaal   r4, r6, lr, r10
    vmov    lr, s5
    umaal   r5, r6, lr, r11
    mov     lr, #0
    vmov    r2, s10
    umaal   r5, lr, r2, r10
    vmov    r2, s6
    umaal   r6, lr, r2, r11
    mov     r2, #0
    umaal   r6, r2, r12, r10
    vmov    r12, s7
    umaal   lr, r2, r12, r11
    vmov    r12, s0
    umaal   r12, lr, r9, r10
    /* add the multiple of p that clears the low word */
    adds    r12, r12, #0x4000000
    adc     lr, lr, r2
    vmov    r2, s1
    add.w   lr, lr, r2
    mov     r2, #0x5000000
    umull   r2, r7, r7, r2
    adds    r12, r12, r2
    strd    r1, r8, [r0], #8
    adc     lr, lr, r7
    stm     r0!, {r3-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_transform_cofactor_27_252

/* void p248_5_settle_252(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a - 2^250 mod p, negated if bit 1 of b is set
 * r: 8 words, below 2p
 * a: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * b: 1 word, any value
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r12, s0-s3.
 * Saves: r4-r11, lr.
 */
    function p248_5_settle_252, local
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
    vmov    s0, r0
    ldr     lr, [r2]
    ldr     r8, [r1]
    ldr     r2, [r1, #4]
    ldr     r3, [r1, #8]
    ldr     r4, [r1, #12]
    ldr     r5, [r1, #16]
    ldr     r0, [r1, #20]
    ldr     r7, [r1, #24]
    ldr     r12, [r1, #28]
    /* flip d if f is -1, and take off its bias */
    lsr     r1, lr, #1
    and     r1, r1, #1
    rsb     lr, r1, #0
    mvn     r1, #0xf0000000
    and     r6, lr, r1
    eor     r1, r8, lr
    eor     r2, r2, lr
    eor     r3, r3, lr
    eor     r4, r4, lr
    eor     r5, r5, lr
    eor     r0, r0, lr
    eor     r7, r7, lr
    vmov    s1, r7
    eor     r12, r12, r6
    vmov    s2, r12
    and     r12, lr, #1
    eor     r10, r12, #0xffffffff
    and     r12, lr, #0
    eor     r9, r12, #0xffffffff
    and     r12, lr, #0
    eor     r8, r12, #0xffffffff
    and     r12, lr, #0
    eor     r7, r12, #0xffffffff
    and     r12, lr, #0
    eor     r6, r12, #0xffffffff
    and     r12, lr, #0
    eor     r12, r12, #0xffffffff
    and     r11, lr, #0
    eor     r11, r11, #0xffffffff
    vmov    s3, r11
    and     lr, lr, #0x2000000
    mvn     r11, #0xff000000
    eor     lr, lr, r11
    adds    r1, r1, r10
    adcs    r2, r2, r9
    adcs    r3, r3, r8
    adcs    r4, r4, r7
    adcs    r5, r5, r6
    adcs    r6, r0, r12
    vmov    r0, s1
    vmov    r12, s3
    adcs    r12, r0, r12
    vmov    r0, s2
    adc     lr, r0, lr
    mov     r0, #51
    /* subtract a multiple of p, estimated from the top bits */
    umull   r0, r8, lr, r0
    mov     r7, #0
    mov     r0, #1
    umaal   r1, r7, r8, r0
    vmov    r0, s0
    mov     r9, #0
    umaal   r2, r7, r8, r9
    umaal   r3, r7, r8, r9
    umaal   r4, r7, r8, r9
    umaal   r5, r7, r8, r9
    umaal   r6, r7, r8, r9
    umaal   r12, r7, r8, r9
    mov     r9, #0xfb000000
    umaal   lr, r7, r8, r9
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_settle_252

/* void p248_5_sqr_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = a^2 / R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r12, s0-s2.
 * Saves: r4-r11, lr.
 */
    function p248_5_sqr_unwiped, local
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
    ldr     r9, [r1]
    ldr     r8, [r1, #4]
    ldr.w   r3, [r1, #8]
    ldr     lr, [r1, #12]
    ldr.w   r7, [r1, #16]
    /* 2a[0..2] * a[0..7], and their squares */
    umull   r4, r12, r9, r9
    adds    r6, r9, r9
    mov     r2, #0
    umaal   r12, r2, r6, r8
    and     r10, r8, r9, asr #31
    umaal   r2, r10, r8, r8
    mov     r9, #0
    umaal   r2, r9, r6, r3
    adcs    r11, r8, r8
    umaal   r10, r9, r11, r3
    and     r5, r3, r8, asr #31
    umaal   r9, r5, r3, r3
    mov     r8, #0
    umaal   r10, r8, r6, lr
    vmov    s0, r10
    umaal   r9, r8, r11, lr
    adcs.w  r3, r3, r3
    umaal   r5, r8, r3, lr
    mov     lr, #0
    umaal   r9, lr, r6, r7
    vmov    s1, r9
    umaal   r5, lr, r11, r7
    umaal   r8, lr, r3, r7
    mov     r10, #0
    ldr     r9, [r1, #20]
    ldr.w   r7, [r1, #24]
    umaal   r5, r10, r6, r9
    vmov    s2, r5
    umaal   r8, r10, r11, r9
    umaal   lr, r10, r3, r9
    mov     r9, #0
    umaal   r8, r9, r6, r7
    umaal   lr, r9, r11, r7
    umaal   r10, r9, r3, r7
    ldr.w   r7, [r1, #28]
    umull   r6, r5, r6, r7
    umaal   r10, r5, r11, r7
    umaal   r9, r5, r3, r7
    mov     r3, #0x5000000
    /* reduce by q[0..2] * (p+1)[7] */
    umaal   r6, lr, r4, r3
    umaal   r10, lr, r12, r3
    umaal   r9, lr, r2, r3
    ldr.w   r3, [r1, #12]
    ldr     r12, [r1, #8]
    ldr     r2, [r1, #16]
    ldr     r4, [r1, #20]
    /* 2a[3..7] * a[3..7], and their squares */
    and     r12, r3, r12, asr #31
    umaal   r8, r12, r3, r3
    adcs    r11, r3, r3
    umaal   r6, r12, r11, r2
    and     r3, r2, r3, asr #31
    umaal   r12, r3, r2, r2
    umaal   r10, r12, r11, r4
    str     r10, [r0], #4
    adcs    r10, r2, r2
    umaal   r3, r12, r10, r4
    and     r2, r4, r2, asr #31
    umaal   r12, r2, r4, r4
    ldr.w   r1, [r1, #24]
    umaal   r9, r3, r11, r1
    str     r9, [r0], #12
    umaal   r12, r3, r10, r1
    adcs    r9, r4, r4
    umaal   r2, r3, r9, r1
    and     r4, r1, r4, asr #31
    umaal   r3, r4, r1, r1
    umaal   lr, r12, r11, r7
    umaal   r2, r12, r10, r7
    umaal   r3, r12, r9, r7
    adc     r9, r1, r1
    umaal   r4, r12, r9, r7
    and     r1, r7, r1, asr #31
    umaal   r12, r1, r7, r7
    vmov    r9, s0
    mov     r7, #0x5000000
    /* reduce by q[3..7] * (p+1)[7] */
    umaal   r5, lr, r9, r7
    vmov    r9, s1
    umaal   r2, lr, r9, r7
    vmov    r9, s2
    umaal   r3, lr, r9, r7
    umaal   r4, lr, r8, r7
    umaal   r12, lr, r6, r7
    add.w   lr, lr, r1
    strd    r5, r2, [r0, #-8]
    stm     r0!, {r3, r4, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_sqr_unwiped

/* uint32_t p248_5_is_equal_unwiped(const uint32_t *a, const uint32_t *b)
 *
 * true if a = b mod p
 * a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: direct.
 * On entry: a in r0, b in r1.
 * Works in: lr, r0-r12.
 * Saves: r4-r11, lr.
 */
    function p248_5_is_equal_unwiped, local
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
    ldr     r10, [r1, #28]
    ldr     r7, [r0, #28]
    ldr     r6, [r0]
    ldr     r8, [r1]
    ldr     r4, [r0, #4]
    ldr     r5, [r1, #4]
    ldr     r12, [r0, #8]
    ldr     lr, [r1, #8]
    ldr     r2, [r0, #12]
    ldr     r3, [r1, #12]
    /* estimate k from the top words, so that 0 <= a - b + k * p < 2p */
    add     r9, r10, #0xa000000
    sub     r9, r9, r7
    mov     r11, #40
    umull   r11, r9, r9, r11
    /* a - b + k * p */
    subs    r6, r6, r8
    mov     r8, #0
    mov     r11, #0xffffffff
    umaal   r6, r8, r9, r11
    sbcs    r5, r4, r5
    umaal   r5, r8, r9, r11
    sbcs    r4, r12, lr
    umaal   r4, r8, r9, r11
    sbcs    lr, r2, r3
    umaal   lr, r8, r9, r11
    ldr.w   r3, [r0, #16]
    ldr     r12, [r1, #16]
    ldr.w   r2, [r0, #20]
    sbcs    r12, r3, r12
    umaal   r12, r8, r9, r11
    ldr.w   r3, [r1, #20]
    sbcs    r3, r2, r3
    umaal   r3, r8, r9, r11
    ldr     r0, [r0, #24]
    ldr     r1, [r1, #24]
    sbcs    r2, r0, r1
    umaal   r2, r8, r9, r11
    sbc     r1, r7, r10
    mvn     r7, #0xfb000000
    umaal   r1, r8, r9, r7
    /* subtract the modulus */
    subs.w  r0, r6, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    sbcs.w  r1, r1, r7
    sbc     r6, r1, r1
    /* add the modulus back after a borrow */
    adds    r0, r0, r6
    adcs    r5, r5, r6
    adcs.w  r4, r4, r6
    adcs    lr, lr, r6
    adcs    r12, r12, r6
    adcs    r3, r3, r6
    adcs    r2, r2, r6
    and     r6, r6, r7
    adc     r1, r1, r6
    /* all ones if every word is zero */
    orr     r0, r0, r5
    orr     r0, r0, r4
    orr     r0, r0, lr
    orr     r0, r0, r12
    orr     r0, r0, r3
    orr     r0, r0, r2
    orr     r0, r0, r1
    subs.w  r0, r0, #1
    sbc     r0, r0, r0
    pop     {r4-r11, pc}
    end_function p248_5_is_equal_unwiped

/* void p248_5_copy_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = a
 * r, a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: r0-r2.
 */
    function p248_5_copy_unwiped, local
    ldr.w   r2, [r1]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #4]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #8]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #12]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #16]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #20]
    str     r2, [r0], #4
    ldr.w   r2, [r1, #24]
    str     r2, [r0], #4
    ldr.w   r1, [r1, #28]
    str     r1, [r0], #4
    bx      lr
    end_function p248_5_copy_unwiped

/* void p248_5_jacobi_steps_24(uint32_t *r, const uint32_t *z, const uint32_t *a, const uint32_t *b)
 *
 * r = (u, v, u_sign, v_sign, q, r, q_sign, r_sign, zeta, turns) of 24 divsteps on (z, a, b), for an odd a
 * r: an array, each of 1 word, any value
 * z, a, b: 1 word, any value
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, z in r1, a in r2, b in r3.
 * Works in: lr, r0-r12, s0-s3.
 * Saves: r4-r11, lr.
 */
    function p248_5_jacobi_steps_24, local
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
    vmov    s0, r0
    ldr     r11, [r2]
    ldr.w   r0, [r3]
    ldr     lr, [r1]
    movw    r3, #0x3ff
    /* 8 divsteps on packed words */
    and     r1, r11, r3
    movw    r12, #0
    movt    r12, #0xfff8
    orr     r5, r1, r12
    and     r1, r0, r3
    orr     r2, r1, #0xf0000000
    mov     r4, #0
    mov     r1, r4
    mov     r6, r4
    mov.w   r10, r4
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    sbfx    r1, r2, #0, #1
    and     r6, r1, lr, asr #31
    rsb     r1, r1, r6, lsl #1
    mla     r2, r1, r5, r2
    eor     lr, lr, r6
    mvn     r1, r5
    mls     r5, r6, r2, r5
    sub     lr, lr, #1
    asr     r2, r2, #1
    and     r1, r5, r1
    eor     r10, r10, r1
    eor     r4, r4, r5
    movw    r1, #0xfc00
    movt    r1, #7
    /* unpack their matrix */
    sub     r5, r1, r5
    lsr     r7, r5, #11
    movw    r6, #0x1ff
    and     r7, r7, r6
    sub     r9, r7, #255
    asr     r8, r5, #20
    sub     r2, r1, r2
    lsr     r5, r2, #11
    and     r5, r5, r6
    sub     r7, r5, #255
    asr     r2, r2, #20
    /* the next low words, and the product of the matrices */
    mul     r5, r9, r11
    mla     r5, r8, r0, r5
    lsr     r5, r5, #8
    mul     r11, r7, r11
    mla     r0, r2, r0, r11
    vmov    s1, r2
    lsr     r2, r0, #8
    /* count the turns */
    asr     r0, r9, #31
    add.w   r0, r8, r0
    lsr     r0, r0, #31
    lsr     r11, r10, #1
    lsl     r11, r11, #1
    add.w   r0, r0, r11
    lsr     r10, r10, #31
    lsl     r10, r10, #1
    add.w   r0, r0, r10
    lsr     r10, r4, #1
    lsl     r10, r10, #1
    add.w   r0, r0, r10
    lsr     r4, r4, #2
    lsl     r4, r4, #1
    add.w   r0, r0, r4
    add     r0, r0, #0
    vmov    s2, r0
    /* 8 divsteps on packed words */
    and     r0, r5, r3
    orr     r0, r0, r12
    and     r3, r2, r3
    orr     r4, r3, #0xf0000000
    mov     r3, #0
    mov     r10, r3
    mov     r11, r3
    mov.w   r12, r3
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    sbfx    r10, r4, #0, #1
    and     r11, r10, lr, asr #31
    rsb     r10, r10, r11, lsl #1
    mla     r4, r10, r0, r4
    eor     lr, lr, r11
    mvn     r10, r0
    mls     r0, r11, r4, r0
    sub     lr, lr, #1
    asr     r4, r4, #1
    and     r10, r0, r10
    eor     r12, r12, r10
    eor     r3, r3, r0
    vmov    s3, lr
    /* unpack their matrix */
    sub     r0, r1, r0
    lsr     lr, r0, #11
    and     lr, lr, r6
    sub     lr, lr, #255
    asr     r0, r0, #20
    sub     r1, r1, r4
    lsr     r4, r1, #11
    and     r4, r4, r6
    sub     r6, r4, #255
    asr     r4, r1, #20
    /* the next low words, and the product of the matrices */
    mul     r1, lr, r5
    mla     r1, r0, r2, r1
    lsr     r1, r1, #8
    mul     r5, r6, r5
    mla     r2, r4, r2, r5
    lsr     r2, r2, #8
    mul     r5, lr, r9
    mla     r11, r0, r7, r5
    mul     r10, lr, r8
    vmov    r5, s1
    mla     r10, r0, r5, r10
    mul     r9, r6, r9
    mla     r7, r4, r7, r9
    mul     r6, r6, r8
    mla     r8, r4, r5, r6
    /* count the turns */
    asr     lr, lr, #31
    add.w   r0, r0, lr
    lsr     r0, r0, #31
    lsr     lr, r12, #1
    lsl     lr, lr, #1
    add.w   r0, r0, lr
    lsr     r12, r12, #31
    lsl     r12, r12, #1
    add.w   r0, r0, r12
    lsr     r12, r3, #1
    lsl     r12, r12, #1
    add.w   r0, r0, r12
    lsr     r3, r3, #2
    lsl     r3, r3, #1
    add.w   r3, r0, r3
    vmov    r0, s2
    add.w   r0, r0, r3
    asr     r3, r11, #31
    add.w   r3, r10, r3
    lsr     r3, r3, #31
    rsb     r3, r3, #1
    add.w   r0, r0, r3
    lsr     r0, r0, #1
    lsl     r0, r0, #1
    add     r0, r0, #1
    sub     r0, r0, r3
    movw    r3, #0x3ff
    /* 8 divsteps on packed words */
    and     r1, r1, r3
    movw    r12, #0
    movt    r12, #0xfff8
    orr     r1, r1, r12
    and     r2, r2, r3
    orr     r4, r2, #0xf0000000
    vmov    r12, s3
    mov     r2, #0
    mov     r3, r2
    mov     r5, r2
    mov.w   lr, r2
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    sbfx    r3, r4, #0, #1
    and     r5, r3, r12, asr #31
    rsb     r3, r3, r5, lsl #1
    mla     r4, r3, r1, r4
    eor     r12, r12, r5
    mvn     r3, r1
    mls     r1, r5, r4, r1
    sub     r12, r12, #1
    asr     r4, r4, #1
    and     r3, r1, r3
    eor     lr, lr, r3
    eor     r2, r2, r1
    movw    r3, #0xfc00
    movt    r3, #7
    /* unpack their matrix */
    sub     r1, r3, r1
    lsr     r5, r1, #11
    movw    r6, #0x1ff
    and     r5, r5, r6
    sub     r5, r5, #255
    asr     r1, r1, #20
    sub     r3, r3, r4
    lsr     r4, r3, #11
    and     r4, r4, r6
    sub     r9, r4, #255
    asr     r6, r3, #20
    /* the next low words, and the product of the matrices */
    mul     r3, r5, r11
    mla     r3, r1, r7, r3
    mul     r4, r5, r10
    mla     r4, r1, r8, r4
    mul     r11, r9, r11
    mla     r7, r6, r7, r11
    mul     r9, r9, r10
    mla     r8, r6, r8, r9
    /* count the turns */
    asr     r5, r5, #31
    add.w   r1, r1, r5
    lsr     r1, r1, #31
    lsr     r5, lr, #1
    lsl     r5, r5, #1
    add.w   r1, r1, r5
    lsr     lr, lr, #31
    lsl     lr, lr, #1
    add.w   r1, r1, lr
    lsr     lr, r2, #1
    lsl     lr, lr, #1
    add.w   r1, r1, lr
    lsr     r2, r2, #2
    lsl     r2, r2, #1
    add     r1, r1, r2
    add     r0, r0, r1
    asr     r1, r3, #31
    add.w   r1, r4, r1
    lsr     r1, r1, #31
    rsb     r1, r1, #1
    add.w   r0, r0, r1
    lsr     r0, r0, #1
    lsl     r0, r0, #1
    add     r0, r0, #1
    sub     lr, r0, r1
    /* magnitudes and signs */
    asr     r1, r3, #31
    asr     r5, r4, #31
    eor     r0, r3, r1
    sub     r1, r0, r1
    vmov    r0, s0
    eor     r2, r4, r5
    sub     r2, r2, r5
    lsr     r3, r3, #31
    lsr     r4, r4, #31
    asr     r6, r7, #31
    asr     r9, r8, #31
    eor     r5, r7, r6
    sub     r5, r5, r6
    eor     r6, r8, r9
    sub     r6, r6, r9
    lsr     r7, r7, #31
    lsr     r8, r8, #31
    and     lr, lr, #3
    stm     r0!, {r1-r8, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_jacobi_steps_24

/* void p248_5_transform_24_252_252(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m)
 *
 * r = floor((u * a + v * b) / 2^24) mod 2^252, each with 2^251 added
 * r, a, b: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * m: an array, each of 1 word, below 0x1000001
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2, m in r3.
 * Works in: lr, r0-r12, s0-s9.
 * Saves: r4-r11, lr.
 */
    function p248_5_transform_24_252_252, local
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
    vmov    s0, r0
    ldr     r10, [r3]
    ldr     r9, [r3, #4]
    ldr.w   r7, [r3, #8]
    ldr     r8, [r3, #12]
    ldr     r0, [r1]
    ldr     r4, [r1, #4]
    ldr.w   r5, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     lr, [r1, #16]
    /* what the biases add */
    rsb     r3, r10, #0x1000000
    sub     r6, r3, r9
    rsb     r7, r7, #0
    and     r3, r10, r7
    rsb     r11, r8, #0
    and     r8, r9, r11
    add.w   r3, r3, r8
    /* flip each operand whose factor is negative */
    lsl     r8, r6, #27
    vmov    s1, r8
    lsr     r6, r6, #5
    vmov    s2, r6
    mvn     r6, #0xf0000000
    and     r8, r7, r6
    eor     r0, r0, r7
    eor     r4, r4, r7
    eor     r5, r5, r7
    eor     r12, r12, r7
    eor     lr, lr, r7
    vmov    s3, lr
    ldr     lr, [r1, #20]
    eor     lr, lr, r7
    vmov    s4, lr
    ldr     lr, [r1, #24]
    eor     lr, lr, r7
    vmov    s5, lr
    ldr.w   r7, [r1, #28]
    ldr     lr, [r2]
    ldr.w   r1, [r2, #4]
    eor     r7, r7, r8
    vmov    s6, r7
    and     r8, r11, r6
    eor     r7, lr, r11
    eor     r6, r1, r11
    ldr.w   r1, [r2, #8]
    ldr     lr, [r2, #12]
    eor     r1, r1, r11
    eor     lr, lr, r11
    vmov    s7, lr
    ldr     lr, [r2, #16]
    eor     lr, lr, r11
    vmov    s8, lr
    ldr     lr, [r2, #20]
    eor     lr, lr, r11
    vmov    s9, lr
    ldr     lr, [r2, #24]
    eor     lr, lr, r11
    ldr.w   r2, [r2, #28]
    eor     r8, r2, r8
    /* u * a + v * b */
    umull   r0, r2, r0, r10
    umaal   r0, r3, r7, r9
    umaal   r2, r3, r4, r10
    mov     r4, #0
    umaal   r2, r4, r6, r9
    umaal   r3, r4, r5, r10
    mov     r5, #0
    umaal   r3, r5, r1, r9
    umaal   r4, r5, r12, r10
    mov     r6, #0
    vmov    r1, s7
    umaal   r4, r6, r1, r9
    vmov    r1, s3
    umaal   r5, r6, r1, r10
    mov     r12, #0
    vmov    r1, s8
    umaal   r5, r12, r1, r9
    vmov    r1, s4
    umaal   r6, r12, r1, r10
    mov     r1, #0
    vmov    r7, s9
    umaal   r6, r1, r7, r9
    vmov    r7, s5
    umaal   r12, r1, r7, r10
    mov     r7, #0
    umaal   r12, r7, lr, r9
    vmov    lr, s6
    umaal   r1, r7, lr, r10
    vmov    lr, s1
    umaal   lr, r1, r8, r9
    add.w   r1, r1, r7
    vmov    r7, s2
    add.w   r7, r1, r7
    /* divide by 2^24 */
    lsr     r0, r0, #24
    add     r1, r0, r2, lsl #8
    vmov    r0, s0
    lsr     r2, r2, #24
    add     r2, r2, r3, lsl #8
    lsr     r3, r3, #24
    add     r3, r3, r4, lsl #8
    lsr     r4, r4, #24
    add     r4, r4, r5, lsl #8
    lsr     r5, r5, #24
    add     r5, r5, r6, lsl #8
    lsr     r6, r6, #24
    add     r6, r6, r12, lsl #8
    lsr     r12, r12, #24
    add     r12, r12, lr, lsl #8
    lsr     lr, lr, #24
    add     lr, lr, r7, lsl #8
    mvn     r7, #0xf0000000
    and     lr, lr, r7
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_transform_24_252_252

/* uint32_t p248_5_add_turns_252(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c)
 *
 * r = a + b mod 4, rounded up to be odd just if c is negative, and true if r is 0 or 3
 * r, a, b: 1 word, below 0x4
 * c: 8 words, below 0x1000000000000000000000000000000000000000000000000000000000000000
 * Returns all ones for true, 0 for false.
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2, c in r3.
 * Works in: r0-r3, r12.
 */
    function p248_5_add_turns_252, local
    ldr.w   r1, [r1]
    ldr     r12, [r2]
    ldr     r2, [r3, #28]
    /* f's sign settles the parity */
    add     r1, r1, r12
    lsr     r2, r2, #27
    add.w   r1, r1, r2
    lsr     r1, r1, #1
    lsl     r1, r1, #1
    add     r1, r1, #1
    sub     r1, r1, r2
    and     r2, r1, #3
    str     r2, [r0], #4
    add     r0, r1, #3
    lsr     r0, r0, #1
    and     r0, r0, #1
    rsb     r0, r0, #0
    bx      lr
    end_function p248_5_add_turns_252

/* void p248_5_add_unwiped(uint32_t *r, const uint32_t *a, const uint32_t *b)
 *
 * r = a + b mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, b in r2.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_add_unwiped, local
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    ldr.w   r4, [r2, #28]
    ldr     r8, [r1]
    ldr     r6, [r2]
    ldr     r7, [r1, #4]
    /* estimate k = (a + b) / p from the top words */
    add     r3, lr, r4
    mov     r12, #51
    umull   r3, r12, r3, r12
    mov     r5, #1
    mov.w   r3, r12
    /* a + b - k * p */
    umaal   r8, r3, r6, r5
    ldr.w   r6, [r2, #4]
    str     r8, [r0], #4
    umaal   r7, r3, r6, r5
    ldr     r8, [r1, #8]
    ldr.w   r6, [r2, #8]
    str     r7, [r0], #4
    umaal   r8, r3, r6, r5
    ldr     r7, [r1, #12]
    ldr     r6, [r2, #12]
    str     r8, [r0], #4
    umaal   r7, r3, r6, r5
    ldr     r8, [r1, #16]
    ldr.w   r6, [r2, #16]
    str     r7, [r0], #4
    umaal   r8, r3, r6, r5
    ldr     r6, [r1, #20]
    ldr     r7, [r2, #20]
    str     r8, [r0], #4
    umaal   r6, r3, r7, r5
    ldr     r1, [r1, #24]
    ldr     r2, [r2, #24]
    str     r6, [r0], #4
    umaal   r1, r3, r2, r5
    add     r2, lr, r4
    mov     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    pop     {r4-r8, pc}
    end_function p248_5_add_unwiped

/* void p248_5_inv_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = R^2 / a mod p, or 0 for a = 0 mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 372 bytes of temporaries.
 */
    function p248_5_inv_unwiped, local
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #0x174
    ehabi .pad #372
    .cfi_def_cfa_offset 384
    mov     r4, r0
    mov     r5, r1
    /* f = p and g = a */
    add     r0, sp, #32
    mov     r1, r5
    bl      p248_5_reduce_unwiped
    mov     r0, sp
    add     r1, sp, #32
    bl      p248_5_lift_252
    /* 27 divsteps on the low words of f and g */
    add.w   r0, sp, #64
    movw    r1, #:lower16:(.Lp248_5_first_zeta - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_zeta - (2f + 4))
2:
    add     r1, pc
    movw    r2, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r2, pc
    mov.w   r3, sp
    bl      p248_5_divsteps_27
    /* apply a matrix to f and g */
    add.w   r0, sp, #104
    movw    r1, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r1, pc
    mov     r2, sp
    add.w   r3, sp, #64
    bl      p248_5_transform_27_252_252
    add.w   r0, sp, #136
    movw    r1, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r1, pc
    mov     r2, sp
    add.w   r3, sp, #80
    bl      p248_5_transform_27_252_252
    /* 27 divsteps on the low words of f and g */
    add     r0, sp, #168
    add     r1, sp, #96
    add     r2, sp, #104
    add     r3, sp, #136
    bl      p248_5_divsteps_27
    /* apply a matrix to d and e */
    add.w   r0, sp, #208
    movw    r1, #:lower16:(.Lp248_5_first_d - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_d - (2f + 4))
2:
    add     r1, pc
    movw    r2, #:lower16:(.Lp248_5_first_e - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_first_e - (2f + 4))
2:
    add     r2, pc
    add.w   r3, sp, #64
    bl      p248_5_transform_cofactor_27_252
    add.w   r0, sp, #240
    movw    r1, #:lower16:(.Lp248_5_first_d - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_d - (2f + 4))
2:
    add     r1, pc
    movw    r2, #:lower16:(.Lp248_5_first_e - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_first_e - (2f + 4))
2:
    add     r2, pc
    add.w   r3, sp, #80
    bl      p248_5_transform_cofactor_27_252
    /* apply a matrix to f and g */
    add     r0, sp, #0x110
    add     r1, sp, #104
    add     r2, sp, #136
    add     r3, sp, #168
    bl      p248_5_transform_27_252_252
    mov     r0, sp
    add     r1, sp, #104
    add     r2, sp, #136
    add     r3, sp, #184
    bl      p248_5_transform_27_252_252
    mov     r5, #9
    /* 27 divsteps on the low words of f and g */
3:
    add     r0, sp, #64
    add     r1, sp, #200
    add     r2, sp, #0x110
    mov     r3, sp
    bl      p248_5_divsteps_27
    /* apply a matrix to d and e */
    add     r0, sp, #0x130
    add     r1, sp, #208
    add     r2, sp, #240
    add     r3, sp, #168
    bl      p248_5_transform_cofactor_27_252
    add     r0, sp, #0x150
    add     r1, sp, #208
    add     r2, sp, #240
    add     r3, sp, #184
    bl      p248_5_transform_cofactor_27_252
    /* apply a matrix to f and g */
    add     r0, sp, #104
    add     r1, sp, #0x110
    mov     r2, sp
    add     r3, sp, #64
    bl      p248_5_transform_27_252_252
    add     r0, sp, #136
    add     r1, sp, #0x110
    mov     r2, sp
    add     r3, sp, #80
    bl      p248_5_transform_27_252_252
    /* 27 divsteps on the low words of f and g */
    add     r0, sp, #168
    add     r1, sp, #96
    add     r2, sp, #104
    add     r3, sp, #136
    bl      p248_5_divsteps_27
    /* apply a matrix to d and e */
    add     r0, sp, #208
    add     r1, sp, #0x130
    add     r2, sp, #0x150
    add     r3, sp, #64
    bl      p248_5_transform_cofactor_27_252
    add     r0, sp, #240
    add     r1, sp, #0x130
    add     r2, sp, #0x150
    add     r3, sp, #80
    bl      p248_5_transform_cofactor_27_252
    /* apply a matrix to f and g */
    add     r0, sp, #0x110
    add     r1, sp, #104
    add     r2, sp, #136
    add     r3, sp, #168
    bl      p248_5_transform_27_252_252
    mov     r0, sp
    add     r1, sp, #104
    add     r2, sp, #136
    add     r3, sp, #184
    bl      p248_5_transform_27_252_252
    subs    r5, r5, #1
    bne     3b
    /* 27 divsteps on the low words of f and g */
    add     r0, sp, #64
    add     r1, sp, #200
    add     r2, sp, #0x110
    mov     r3, sp
    bl      p248_5_divsteps_27
    /* apply a matrix to d and e */
    add     r0, sp, #0x130
    add     r1, sp, #208
    add     r2, sp, #240
    add     r3, sp, #168
    bl      p248_5_transform_cofactor_27_252
    add     r0, sp, #0x150
    add     r1, sp, #208
    add     r2, sp, #240
    add     r3, sp, #184
    bl      p248_5_transform_cofactor_27_252
    /* apply a matrix to f and g */
    add     r0, sp, #104
    add     r1, sp, #0x110
    mov     r2, sp
    add     r3, sp, #64
    bl      p248_5_transform_27_252_252
    add     r0, sp, #136
    add     r1, sp, #0x110
    mov     r2, sp
    add     r3, sp, #80
    bl      p248_5_transform_27_252_252
    /* 27 divsteps on the low words of f and g */
    add     r0, sp, #168
    add     r1, sp, #96
    add     r2, sp, #104
    add     r3, sp, #136
    bl      p248_5_divsteps_27
    /* apply a matrix to d and e */
    add     r0, sp, #208
    add     r1, sp, #0x130
    add     r2, sp, #0x150
    add     r3, sp, #64
    bl      p248_5_transform_cofactor_27_252
    add     r0, sp, #240
    add     r1, sp, #0x130
    add     r2, sp, #0x150
    add     r3, sp, #80
    bl      p248_5_transform_cofactor_27_252
    /* apply a matrix to f and g */
    add     r0, sp, #0x110
    add     r1, sp, #104
    add     r2, sp, #136
    add     r3, sp, #168
    bl      p248_5_transform_27_252_252
    /* apply a matrix to d and e */
    add     r0, sp, #0x130
    add     r1, sp, #208
    add     r2, sp, #240
    add     r3, sp, #168
    bl      p248_5_transform_cofactor_27_252
    /* f is 1 or -1, and d is that times the inverse */
    mov     r0, r4
    add     r1, sp, #0x130
    add.w   r2, sp, #0x110
    bl      p248_5_settle_252
    add     sp, sp, #0x174
    .cfi_def_cfa_offset 12
    pop     {r4, r5, pc}
    end_function p248_5_inv_unwiped

/* void p248_5_neg_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = -a mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r6, r12.
 * Saves: r4-r6, lr.
 */
    function p248_5_neg_unwiped, local
    push.w  {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    /* estimate k from the top words, so that 0 <= 0 - a + k * p < 2p */
    add     r2, lr, #0xa000000
    mov     r3, #40
    umull   r2, r12, r2, r3
    ldr     r2, [r1]
    /* 0 - a + k * p */
    rsbs    r6, r2, #0
    mov     r3, #0
    mov     r4, #0xffffffff
    umaal   r6, r3, r12, r4
    mov     r2, #0
    ldr.w   r5, [r1, #4]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #8]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #12]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #16]
    str     r6, [r0], #4
    sbcs    r6, r2, r5
    umaal   r6, r3, r12, r4
    ldr.w   r5, [r1, #20]
    str     r6, [r0], #4
    sbcs    r5, r2, r5
    umaal   r5, r3, r12, r4
    ldr.w   r1, [r1, #24]
    str     r5, [r0], #4
    sbcs    r1, r2, r1
    umaal   r1, r3, r12, r4
    sbc     r2, r2, lr
    mvn     lr, #0xfb000000
    umaal   r2, r3, r12, lr
    strd    r1, r2, [r0], #8
    pop     {r4-r6, pc}
    end_function p248_5_neg_unwiped

/* uint32_t p248_5_is_square_unwiped(const uint32_t *a)
 *
 * true if a is a square mod p, 0 included
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: calls.
 * On entry: a in r0.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 256 bytes of temporaries.
 */
    function p248_5_is_square_unwiped, local
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #0x100
    ehabi .pad #256
    .cfi_def_cfa_offset 264
    mov     r4, r0
    /* f = p and g = a */
    add     r0, sp, #36
    mov.w   r1, r4
    bl      p248_5_reduce_unwiped
    add     r0, sp, #4
    add     r1, sp, #36
    bl      p248_5_lift_252
    /* 24 divsteps on the low words of f and g */
    add.w   r0, sp, #68
    movw    r1, #:lower16:(.Lp248_5_first_zeta - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_zeta - (2f + 4))
2:
    add     r1, pc
    movw    r2, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r2, pc
    add.w   r3, sp, #4
    bl      p248_5_jacobi_steps_24
    /* apply a matrix to f and g */
    add.w   r0, sp, #108
    movw    r1, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r1, pc
    add     r2, sp, #4
    add.w   r3, sp, #68
    bl      p248_5_transform_24_252_252
    add.w   r0, sp, #140
    movw    r1, #:lower16:(.Lp248_5_first_f - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_f - (2f + 4))
2:
    add     r1, pc
    add     r2, sp, #4
    add.w   r3, sp, #84
    bl      p248_5_transform_24_252_252
    /* count the changes of the Jacobi symbol */
    add.w   r0, sp, #172
    movw    r1, #:lower16:(.Lp248_5_first_turns - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_first_turns - (2f + 4))
2:
    add     r1, pc
    add     r2, sp, #104
    add.w   r3, sp, #108
    bl      p248_5_add_turns_252
    str.w   r0, [sp]
    mov     r4, #11
    /* 24 divsteps on the low words of f and g */
3:
    add     r0, sp, #176
    add     r1, sp, #100
    add     r2, sp, #108
    add     r3, sp, #140
    bl      p248_5_jacobi_steps_24
    /* apply a matrix to f and g */
    add     r0, sp, #216
    add     r1, sp, #108
    add     r2, sp, #140
    add     r3, sp, #176
    bl      p248_5_transform_24_252_252
    add     r0, sp, #4
    add     r1, sp, #108
    add     r2, sp, #140
    add     r3, sp, #192
    bl      p248_5_transform_24_252_252
    /* count the changes of the Jacobi symbol */
    add     r0, sp, #248
    add     r1, sp, #172
    add     r2, sp, #212
    add     r3, sp, #216
    bl      p248_5_add_turns_252
    str     r0, [sp]
    /* 24 divsteps on the low words of f and g */
    add     r0, sp, #68
    add     r1, sp, #208
    add     r2, sp, #216
    add.w   r3, sp, #4
    bl      p248_5_jacobi_steps_24
    /* apply a matrix to f and g */
    add     r0, sp, #108
    add     r1, sp, #216
    add     r2, sp, #4
    add     r3, sp, #68
    bl      p248_5_transform_24_252_252
    add     r0, sp, #140
    add     r1, sp, #216
    add     r2, sp, #4
    add     r3, sp, #84
    bl      p248_5_transform_24_252_252
    /* count the changes of the Jacobi symbol */
    add     r0, sp, #172
    add     r1, sp, #248
    add     r2, sp, #104
    add     r3, sp, #108
    bl      p248_5_add_turns_252
    str     r0, [sp]
    subs    r4, r4, #1
    bne     3b
    /* 24 divsteps on the low words of f and g */
    add     r0, sp, #176
    add     r1, sp, #100
    add     r2, sp, #108
    add.w   r3, sp, #140
    bl      p248_5_jacobi_steps_24
    /* apply a matrix to f and g */
    add     r0, sp, #216
    add     r1, sp, #108
    add     r2, sp, #140
    add     r3, sp, #176
    bl      p248_5_transform_24_252_252
    add     r0, sp, #4
    add     r1, sp, #108
    add     r2, sp, #140
    add     r3, sp, #192
    bl      p248_5_transform_24_252_252
    /* count the changes of the Jacobi symbol */
    add     r0, sp, #248
    add     r1, sp, #172
    add     r2, sp, #212
    add     r3, sp, #216
    bl      p248_5_add_turns_252
    str     r0, [sp]
    /* 24 divsteps on the low words of f and g */
    add     r0, sp, #68
    add     r1, sp, #208
    add     r2, sp, #216
    add.w   r3, sp, #4
    bl      p248_5_jacobi_steps_24
    /* apply a matrix to f and g */
    add     r0, sp, #108
    add     r1, sp, #216
    add     r2, sp, #4
    add     r3, sp, #68
    bl      p248_5_transform_24_252_252
    /* count the changes of the Jacobi symbol */
    add     r0, sp, #172
    add     r1, sp, #248
    add     r2, sp, #104
    add     r3, sp, #108
    bl      p248_5_add_turns_252
    str     r0, [sp]
    ldr     r0, [sp]
    add     sp, sp, #0x100
    .cfi_def_cfa_offset 8
    pop     {r4, pc}
    end_function p248_5_is_square_unwiped

/* uint32_t p248_5_sqrt_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r^2 / R = a mod p and true if a is a square, else false
 * r, a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4-r6.
 * Saves: r4-r6, lr.
 * Stack: 72 bytes of temporaries.
 */
    function p248_5_sqrt_unwiped, local
    push    {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    sub     sp, sp, #72
    ehabi .pad #72
    .cfi_def_cfa_offset 88
    mov     r4, r0
    mov     r5, r1
    /* a^e by an addition chain, for an e of 249 bits */
    add     r0, sp, #36
    mov     r1, r5
    bl      p248_5_sqr_unwiped
    add     r0, sp, #36
    add     r1, sp, #36
    bl      p248_5_sqr_unwiped
    add     r0, sp, #36
    add     r1, sp, #36
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #4
    add     r1, sp, #36
    bl      p248_5_sqr_unwiped
    add     r0, sp, #4
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    mov     r6, #61
3:
    add     r0, sp, #4
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    add     r0, sp, #4
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    add     r0, sp, #4
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    add     r0, sp, #4
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    /* the other steps of sqrt */
    add     r0, sp, #36
    add     r1, sp, #4
    bl      p248_5_sqr_unwiped
    add     r0, sp, #36
    mov     r1, r5
    bl      p248_5_is_equal_unwiped
    str     r0, [sp]
    /* the remaining results */
    mov     r0, r4
    add.w   r1, sp, #4
    bl      p248_5_copy_unwiped
    ldr     r0, [sp]
    add     sp, sp, #72
    .cfi_def_cfa_offset 16
    pop     {r4-r6, pc}
    end_function p248_5_sqrt_unwiped

/* uint32_t p248_5_is_zero_unwiped(const uint32_t *a)
 *
 * true if a = 0 mod p
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Method: direct.
 * On entry: a in r0.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_is_zero_unwiped, local
    push    {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    ldr     r6, [r0]
    ldr     r5, [r0, #4]
    ldr     r4, [r0, #8]
    ldr     lr, [r0, #12]
    ldr     r12, [r0, #16]
    ldr     r3, [r0, #20]
    ldr     r2, [r0, #24]
    ldr.w   r1, [r0, #28]
    /* subtract the modulus */
    subs.w  r0, r6, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r2, r2, #0xffffffff
    mvn     r7, #0xfb000000
    sbcs.w  r1, r1, r7
    sbc     r6, r1, r1
    /* add the modulus back after a borrow */
    adds    r0, r0, r6
    adcs    r5, r5, r6
    adcs.w  r4, r4, r6
    adcs    lr, lr, r6
    adcs    r12, r12, r6
    adcs    r3, r3, r6
    adcs    r2, r2, r6
    and     r6, r6, r7
    adc     r1, r1, r6
    /* all ones if every word is zero */
    orr     r0, r0, r5
    orr     r0, r0, r4
    orr     r0, r0, lr
    orr     r0, r0, r12
    orr     r0, r0, r3
    orr     r0, r0, r2
    orr     r0, r0, r1
    subs.w  r0, r0, #1
    sbc     r0, r0, r0
    pop     {r4-r7, pc}
    end_function p248_5_is_zero_unwiped

/* void p248_5_cmov_unwiped(uint32_t *r, const uint32_t *a, uint32_t c)
 *
 * r = a if bit 0 of c is set
 * r, a: 8 words, any value
 * c: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1, c in r2.
 * Works in: lr, r0-r7, r12.
 * Saves: r4-r7, lr.
 */
    function p248_5_cmov_unwiped, local
    push.w  {r4-r7, lr}
    ehabi .save {r4-r7, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset r4, -20
    .cfi_offset r5, -16
    .cfi_offset r6, -12
    .cfi_offset r7, -8
    .cfi_offset lr, -4
    /* move by (c & 1) times the difference of each pair of words */
    and     r3, r2, #1
    ldr     lr, [r1]
    ldr     r6, [r0]
    ldr     r4, [r1, #4]
    ldr     r5, [r0, #4]
    ldr     r2, [r1, #8]
    ldr     r12, [r0, #8]
    sub     lr, lr, r6
    mla     lr, lr, r3, r6
    sub     r4, r4, r5
    mla     r4, r4, r3, r5
    strd    lr, r4, [r0], #8
    sub     r2, r2, r12
    mla     r7, r2, r3, r12
    ldr     r5, [r1, #12]
    ldr     r6, [r0, #4]
    ldr     lr, [r1, #16]
    ldr     r4, [r0, #8]
    ldr     r2, [r1, #20]
    ldr     r12, [r0, #12]
    str     r7, [r0], #4
    sub     r5, r5, r6
    mla     r5, r5, r3, r6
    str     r5, [r0], #4
    sub     lr, lr, r4
    mla     r5, lr, r3, r4
    sub     r2, r2, r12
    mla     r6, r2, r3, r12
    ldr.w   r4, [r1, #24]
    ldr     lr, [r0, #8]
    ldr.w   r2, [r1, #28]
    ldr     r12, [r0, #12]
    str     r5, [r0]
    str     r6, [r0, #4]
    sub     r1, r4, lr
    mla     r1, r1, r3, lr
    sub     r2, r2, r12
    mla     r2, r2, r3, r12
    strd    r1, r2, [r0, #8]
    pop     {r4-r7, pc}
    end_function p248_5_cmov_unwiped

/* void p248_5_exp3div4_unwiped(uint32_t *r, const uint32_t *a)
 *
 * r = (a / R)^((p - 3) / 4) * R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4-r6.
 * Saves: r4-r6, lr.
 * Stack: 64 bytes of temporaries.
 */
    function p248_5_exp3div4_unwiped, local
    push    {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    sub     sp, sp, #64
    ehabi .pad #64
    .cfi_def_cfa_offset 80
    mov     r4, r0
    mov     r5, r1
    /* a^e by an addition chain, for an e of 249 bits */
    mov     r0, sp
    mov     r1, r5
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    mov     r0, sp
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    mov     r6, #6
3:
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    mov     r0, sp
    mov     r1, sp
    add.w   r2, sp, #32
    bl      p248_5_mul_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r6, #14
3:
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    add     r0, sp, #32
    add     r1, sp, #32
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    mov     r0, sp
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r6, #7
3:
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    mov     r0, sp
    mov     r1, sp
    add.w   r2, sp, #32
    bl      p248_5_mul_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r6, #15
3:
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    add     r0, sp, #32
    add     r1, sp, #32
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    mov     r0, sp
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r6, #30
3:
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    mov     r0, sp
    mov     r1, sp
    bl      p248_5_sqr_unwiped
    subs    r6, r6, #1
    bne     3b
    mov     r0, sp
    mov     r1, sp
    add.w   r2, sp, #32
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    mov     r1, sp
    mov.w   r2, r5
    bl      p248_5_mul_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    add     r0, sp, #32
    add     r1, sp, #32
    bl      p248_5_sqr_unwiped
    mov     r0, r4
    add     r1, sp, #32
    mov.w   r2, sp
    bl      p248_5_mul_unwiped
    add     sp, sp, #64
    .cfi_def_cfa_offset 16
    pop     {r4-r6, pc}
    end_function p248_5_exp3div4_unwiped

/* void p248_5_batch_inv_apart(uint32_t *r, const uint32_t *a, size_t n)
 *
 * r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n
 * r, a: an array, each of 8 words, below 2p
 * n: the length of each array, which is public
 * The result must be apart from the inputs.
 * Method: calls.
 * On entry: r in r0, a in r1, n in r2.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 80 bytes of temporaries.
 */
    function p248_5_batch_inv_apart, local
    push    {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #80
    ehabi .pad #80
    .cfi_def_cfa_offset 88
    str     r0, [sp, #4]
    str     r1, [sp, #8]
    str     r2, [sp, #12]
    /* multiply them up, with 1 in place of 0 */
    add     r0, sp, #48
    movw    r1, #:lower16:(.Lp248_5_one - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_one - (2f + 4))
2:
    add     r1, pc
    bl      p248_5_copy_unwiped
    ldr     r0, [sp, #12]
    str     r0, [sp]
    ldr     r4, [sp]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp]
    add     r0, sp, #16
    ldr     r1, [sp, #4]
    ldr     r2, [sp, #8]
    add.w   r3, sp, #48
    bl      p248_5_nonzero_and_copy
    add     r0, sp, #48
    add     r1, sp, #48
    add.w   r2, sp, #16
    bl      p248_5_mul_unwiped
    ldr.w   r0, [sp, #4]
    add     r0, r0, #32
    str     r0, [sp, #4]
    ldr     r0, [sp, #8]
    add     r0, r0, #32
    str     r0, [sp, #8]
    ldr     r4, [sp]
    subs    r4, r4, #1
    bne     3b
    /* invert the product */
21:
    add     r0, sp, #48
    add     r1, sp, #48
    bl      p248_5_inv_unwiped
    ldr.w   r4, [sp, #12]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp, #12]
    /* take the factors off again */
    ldr     r0, [sp, #4]
    sub     r0, r0, #32
    str     r0, [sp, #4]
    ldr     r0, [sp, #8]
    sub     r0, r0, #32
    str     r0, [sp, #8]
    add     r0, sp, #16
    ldr.w   r1, [sp, #8]
    bl      p248_5_nonzero
    ldr     r0, [sp, #4]
    ldr     r1, [sp, #4]
    add.w   r2, sp, #48
    bl      p248_5_mul_unwiped
    add     r0, sp, #48
    add     r1, sp, #48
    add.w   r2, sp, #16
    bl      p248_5_mul_unwiped
    /* invert the product */
    ldr     r4, [sp, #12]
    subs    r4, r4, #1
    bne     3b
    /* wipe */
21:
    add     sp, sp, #80
    .cfi_adjust_cfa_offset -80
    subs.w  r0, r0, r0
    mov     r1, #0
    mov     r2, #0
    mov     r3, #0
    mov     r4, #0
    mov     r12, #0
    mov     lr, #0
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12, lr}
    .cfi_adjust_cfa_offset 28
    push    {r0-r4, r12}
    .cfi_adjust_cfa_offset 24
    add.w   sp, sp, #0x1f4
    .cfi_adjust_cfa_offset -500
    vmov    d0, r0, r0
    vmov    d1, r0, r0
    vmov    d2, r0, r0
    vmov    d3, r0, r0
    vmov    d4, r0, r0
    vmov    d5, r0, r0
    vmov    d6, r0, r0
    vmov    s14, r0
    pop     {r4, pc}
    end_function p248_5_batch_inv_apart

/* void p248_5_invert_block(uint32_t *r, const uint32_t *a, size_t n)
 *
 * r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n
 * r, a: an array, each of 8 words, below 2p
 * n: the length of each array, which is public
 * A result may be the same buffer as an input, but may not overlap one in part.
 * Method: calls.
 * On entry: r in r0, a in r1, n in r2.
 * Works in: r4.
 * Saves: r4, lr.
 * Stack: 600 bytes of temporaries.
 */
    function p248_5_invert_block, local
    push.w  {r4, lr}
    ehabi .save {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset r4, -8
    .cfi_offset lr, -4
    sub     sp, sp, #0x258
    ehabi .pad #600
    .cfi_def_cfa_offset 608
    str     r0, [sp, #12]
    str     r1, [sp, #16]
    str     r2, [sp, #20]
    ldr     r0, [sp, #20]
    add     r0, r0, #15
    lsr     r0, r0, #4
    str     r0, [sp]
    add     r0, sp, #24
    str     r0, [sp, #4]
    /* multiply them up, with 1 in place of 0 */
    add     r0, sp, #0x238
    movw    r1, #:lower16:(.Lp248_5_one - (2f + 4))
    movt    r1, #:upper16:(.Lp248_5_one - (2f + 4))
2:
    add     r1, pc
    bl      p248_5_copy_unwiped
    ldr     r0, [sp, #20]
    str     r0, [sp, #8]
    ldr     r4, [sp, #8]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp, #8]
    add     r0, sp, #0x218
    ldr     r1, [sp, #4]
    ldr     r2, [sp, #16]
    add.w   r3, sp, #0x238
    bl      p248_5_nonzero_and_copy
    add     r0, sp, #0x238
    add     r1, sp, #0x238
    add.w   r2, sp, #0x218
    bl      p248_5_mul_unwiped
    ldr.w   r0, [sp, #12]
    add     r0, r0, #32
    str     r0, [sp, #12]
    ldr     r0, [sp, #16]
    add     r0, r0, #32
    str     r0, [sp, #16]
    ldr     r0, [sp, #4]
    add     r0, r0, #32
    str     r0, [sp, #4]
    ldr     r4, [sp, #8]
    subs    r4, r4, #1
    bne     3b
21:
    ldr.w   r4, [sp]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp]
    /* invert the product */
    add     r0, sp, #0x238
    add.w   r1, sp, #0x238
    bl      p248_5_inv_unwiped
    /* multiply them up, with 1 in place of 0 */
    ldr     r4, [sp]
    subs    r4, r4, #1
    bne     3b
    /* invert the product */
21:
    ldr     r4, [sp, #20]
    cmp     r4, #0
    beq     21f
3:
    str     r4, [sp, #20]
    /* take the factors off again */
    ldr     r0, [sp, #12]
    sub     r0, r0, #32
    str     r0, [sp, #12]
    ldr     r0, [sp, #16]
    sub     r0, r0, #32
    str     r0, [sp, #16]
    ldr     r0, [sp, #4]
    sub     r0, r0, #32
    str     r0, [sp, #4]
    add     r0, sp, #0x218
    ldr.w   r1, [sp, #16]
    bl      p248_5_nonzero
    ldr     r0, [sp, #12]
    ldr     r1, [sp, #4]
    add.w   r2, sp, #0x238
    bl      p248_5_mul_unwiped
    add     r0, sp, #0x238
    add     r1, sp, #0x238
    add.w   r2, sp, #0x218
    bl      p248_5_mul_unwiped
    /* invert the product */
    ldr     r4, [sp, #20]
    subs    r4, r4, #1
    bne.w   3b
21:
    add     sp, sp, #0x258
    .cfi_def_cfa_offset 8
    pop     {r4, pc}
    end_function p248_5_invert_block

/* void p248_5_to_bytes_unwiped(uint8_t *r, const uint32_t *a)
 *
 * r = a / R mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 36 bytes of temporaries.
 */
    function p248_5_to_bytes_unwiped, local
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #36
    ehabi .pad #36
    .cfi_def_cfa_offset 48
    mov     r4, r0
    mov     r5, r1
    mov     r0, sp
    mov     r1, r5
    bl      p248_5_from_mont_unwiped
    mov     r0, r4
    mov     r1, sp
    bl      p248_5_pack_unwiped
    add     sp, sp, #36
    .cfi_def_cfa_offset 12
    pop     {r4, r5, pc}
    end_function p248_5_to_bytes_unwiped

/* uint32_t p248_5_is_odd(const uint8_t *a)
 *
 * the low bit of a
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns 1 or 0.
 * Method: direct.
 * On entry: a in r0.
 * Works in: r0.
 */
    function p248_5_is_odd, local
    ldr.w   r0, [r0]
    /* load a */
    and     r0, r0, #1
    bx      lr
    end_function p248_5_is_odd

/* void p248_5_reverse_bytes(uint8_t *r, const uint8_t *a)
 *
 * r = a with its bytes in the other order
 * r, a: 32 bytes, little-endian, at any alignment, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r6, r12.
 * Saves: r4-r6, lr.
 */
    function p248_5_reverse_bytes, local
    push.w  {r4-r6, lr}
    ehabi .save {r4-r6, lr}
    .cfi_def_cfa_offset 16
    .cfi_offset r4, -16
    .cfi_offset r5, -12
    .cfi_offset r6, -8
    .cfi_offset lr, -4
    ldr     lr, [r1, #28]
    ldr     r2, [r1, #24]
    ldr     r3, [r1, #20]
    ldr     r4, [r1, #16]
    ldr     r5, [r1, #12]
    ldr.w   r6, [r1, #8]
    ldr     r12, [r1, #4]
    /* reverse each word, and their order */
    rev     lr, lr
    rev     r2, r2
    rev     r3, r3
    rev     r4, r4
    rev     r5, r5
    rev     r6, r6
    rev     r12, r12
    ldr.w   r1, [r1]
    rev     r1, r1
    str     lr, [r0]
    str     r2, [r0, #4]
    str     r3, [r0, #8]
    str     r4, [r0, #12]
    str     r5, [r0, #16]
    str.w   r6, [r0, #20]
    str     r12, [r0, #24]
    str     r1, [r0, #28]
    pop     {r4-r6, pc}
    end_function p248_5_reverse_bytes

/* uint32_t p248_5_from_bytes_unwiped(uint32_t *r, const uint8_t *a)
 *
 * r = a * R mod p and true if a < p, else r = 0 mod p and false
 * r: 8 words, below 2p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: calls.
 * On entry: r in r0, a in r1.
 * Works in: r4, r5.
 * Saves: r4, r5, lr.
 * Stack: 4 bytes of temporaries.
 */
    function p248_5_from_bytes_unwiped, local
    push    {r4, r5, lr}
    ehabi .save {r4, r5, lr}
    .cfi_def_cfa_offset 12
    .cfi_offset r4, -12
    .cfi_offset r5, -8
    .cfi_offset lr, -4
    sub     sp, sp, #4
    ehabi .pad #4
    .cfi_def_cfa_offset 16
    mov     r4, r0
    mov     r5, r1
    mov     r0, r4
    mov     r1, r5
    bl      p248_5_unpack_unwiped
    str     r0, [sp]
    mov     r0, r4
    movw    r2, #:lower16:(.Lp248_5_r_squared - (2f + 4))
    movt    r2, #:upper16:(.Lp248_5_r_squared - (2f + 4))
    mov     r1, r4
2:
    add     r2, pc
    bl      p248_5_mul_unwiped
    ldr     r0, [sp]
    add     sp, sp, #4
    .cfi_def_cfa_offset 12
    pop     {r4, r5, pc}
    end_function p248_5_from_bytes_unwiped

/* void p248_5_unpack_any(uint32_t *r, const uint8_t *a)
 *
 * r = a mod p
 * r: 8 words, below 2p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r8, r12.
 * Saves: r4-r8, lr.
 */
    function p248_5_unpack_any, local
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     r3, [r1, #28]
    ldr     r4, [r1]
    ldr     r5, [r1, #4]
    ldr     r6, [r1, #8]
    ldr.w   r7, [r1, #12]
    ldr     r8, [r1, #16]
    mov     r12, #51
    /* subtract a multiple of p, estimated from the top bits */
    umull   r12, lr, r3, r12
    mov     r12, #0
    mov     r2, #1
    umaal   r4, r12, lr, r2
    str     r4, [r0], #4
    mov     r4, #0
    umaal   r5, r12, lr, r4
    umaal   r6, r12, lr, r4
    umaal   r7, r12, lr, r4
    umaal   r8, r12, lr, r4
    ldr     r2, [r1, #20]
    ldr     r1, [r1, #24]
    stm     r0!, {r5-r8}
    umaal   r2, r12, lr, r4
    umaal   r1, r12, lr, r4
    mov     r4, #0xfb000000
    umaal   r3, r12, lr, r4
    strd    r2, r1, [r0]
    str.w   r3, [r0, #8]
    pop     {r4-r8, pc}
    end_function p248_5_unpack_any

/* void p248_5_sum_of_products_unwiped(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d)
 *
 * r = (a * b + c * d) / R mod p
 * r, a, b, c, d: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: strips / strips.
 * On entry: r in r0, a in r1, b in r2, c in r3, d in the stack.
 * Works in: lr, r0-r12, s0-s15.
 * Saves: r4-r11, lr.
 */
    function p248_5_sum_of_products_unwiped, local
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
    vmov    s0, r0
    vmov    s1, r3
    ldr     r0, [r1]
    ldr     r7, [r1, #4]
    ldr.w   r5, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     r4, [r2]
    ldr     r6, [r2, #4]
    vmov    s2, r1
    /* a[0..3] * b[0..7] */
    umull   r1, lr, r0, r4
    vmov    s3, r1
    umull   r3, r11, r7, r4
    umull   r10, r9, r5, r4
    umull   r4, r8, r12, r4
    umaal   r3, lr, r0, r6
    umaal   r10, lr, r7, r6
    umaal   r4, lr, r5, r6
    umaal   r8, lr, r12, r6
    ldr     r6, [r2, #8]
    ldr     r1, [r2, #12]
    umaal   r10, r11, r0, r6
    umaal   r4, r11, r7, r6
    umaal   r8, r11, r5, r6
    umaal   lr, r11, r12, r6
    umaal   r4, r9, r0, r1
    vmov    s4, r4
    umaal   r8, r9, r7, r1
    umaal   lr, r9, r5, r1
    umaal   r11, r9, r12, r1
    mov     r6, #0
    ldr     r4, [r2, #16]
    ldr     r1, [r2, #20]
    umaal   r8, r6, r0, r4
    vmov    s5, r8
    umaal   lr, r6, r7, r4
    umaal   r11, r6, r5, r4
    umaal   r9, r6, r12, r4
    mov     r4, #0
    umaal   lr, r4, r0, r1
    vmov    s6, lr
    umaal   r11, r4, r7, r1
    umaal   r9, r4, r5, r1
    umaal   r6, r4, r12, r1
    mov     r1, #0
    ldr     r8, [r2, #24]
    ldr     lr, [r2, #28]
    umaal   r11, r1, r0, r8
    umaal   r9, r1, r7, r8
    vmov    s7, r9
    umaal   r6, r1, r5, r8
    umaal   r4, r1, r12, r8
    vmov    s8, r2
    umull   r0, r2, r0, lr
    umaal   r6, r2, r7, lr
    vmov    s9, r6
    umaal   r4, r2, r5, lr
    vmov    s10, r4
    umaal   r1, r2, r12, lr
    vmov    s12, r1
    vmov    r1, s1
    vmov    s11, r2
    ldr     r6, [r1]
    ldr     r5, [r1, #4]
    ldr.w   r4, [r1, #8]
    ldr     r12, [r1, #12]
    ldr     lr, [sp, #36]
    vmov    r7, s3
    mov     r8, #0
    ldr     r2, [lr]
    ldr     r1, [lr, #4]
    /* c[0..3] * d[0..7] */
    umaal   r7, r8, r6, r2
    vmov    s3, r7
    umaal   r3, r8, r5, r2
    umaal   r10, r8, r4, r2
    vmov    r7, s4
    umaal   r7, r8, r12, r2
    mov     r9, #0
    umaal   r3, r9, r6, r1
    vmov    s4, r3
    umaal   r10, r9, r5, r1
    umaal   r7, r9, r4, r1
    umaal   r8, r9, r12, r1
    mov     r1, #0
    ldr     r3, [lr, #8]
    ldr     r2, [lr, #12]
    umaal   r10, r1, r6, r3
    vmov    s13, r10
    umaal   r7, r1, r5, r3
    umaal   r8, r1, r4, r3
    umaal   r9, r1, r12, r3
    mov     r3, #0
    umaal   r7, r3, r6, r2
    vmov    s14, r7
    umaal   r8, r3, r5, r2
    umaal   r9, r3, r4, r2
    umaal   r1, r3, r12, r2
    vmov    r10, s5
    ldr     r2, [lr, #16]
    ldr     r7, [lr, #20]
    umaal   r10, r8, r6, r2
    vmov    s5, r10
    umaal   r9, r8, r5, r2
    umaal   r1, r8, r4, r2
    umaal   r3, r8, r12, r2
    vmov    r2, s6
    umaal   r2, r9, r6, r7
    umaal   r1, r9, r5, r7
    umaal   r3, r9, r4, r7
    umaal   r8, r9, r12, r7
    ldr     r7, [lr, #24]
    ldr     lr, [lr, #28]
    umaal   r11, r1, r6, r7
    umaal   r3, r1, r5, r7
    umaal   r8, r1, r4, r7
    umaal   r9, r1, r12, r7
    umaal   r0, r3, r6, lr
    umaal   r8, r3, r5, lr
    umaal   r9, r3, r4, lr
    umaal   r1, r3, r12, lr
    vmov    s6, r3
    vmov    r3, s7
    vmov    r12, s3
    mov     lr, #0x5000000
    /* reduce by q[0..3] * (p+1)[7] */
    umaal   r0, r3, r12, lr
    vmov    r12, s4
    umaal   r8, r3, r12, lr
    vmov    r12, s13
    umaal   r9, r3, r12, lr
    vmov    r12, s14
    umaal   r1, r3, r12, lr
    vmov    s4, r1
    vmov    r1, s2
    vmov    s3, r3
    ldr     r10, [r1, #16]
    ldr     r7, [r1, #20]
    ldr     r5, [r1, #24]
    ldr     r12, [r1, #28]
    vmov    r4, s5
    vmov    lr, s8
    mov     r6, #0
    ldr     r3, [lr]
    ldr     r1, [lr, #4]
    /* a[4..7] * b[0..7] */
    umaal   r4, r6, r10, r3
    vmov    s2, r4
    umaal   r2, r6, r7, r3
    umaal   r11, r6, r5, r3
    umaal   r0, r6, r12, r3
    mov     r4, #0
    umaal   r2, r4, r10, r1
    vmov    s5, r2
    umaal   r11, r4, r7, r1
    umaal   r0, r4, r5, r1
    umaal   r6, r4, r12, r1
    mov     r1, #0
    ldr     r2, [lr, #8]
    ldr     r3, [lr, #12]
    umaal   r11, r1, r10, r2
    vmov    s7, r11
    umaal   r0, r1, r7, r2
    umaal   r6, r1, r5, r2
    umaal   r4, r1, r12, r2
    mov     r2, #0
    umaal   r0, r2, r10, r3
    umaal   r6, r2, r7, r3
    umaal   r4, r2, r5, r3
    umaal   r1, r2, r12, r3
    ldr     r11, [lr, #16]
    ldr     r3, [lr, #20]
    umaal   r8, r6, r10, r11
    umaal   r4, r6, r7, r11
    umaal   r1, r6, r5, r11
    umaal   r2, r6, r12, r11
    umaal   r9, r4, r10, r3
    vmov    s8, r9
    umaal   r1, r4, r7, r3
    umaal   r2, r4, r5, r3
    umaal   r6, r4, r12, r3
    vmov    r3, s4
    ldr     r9, [lr, #24]
    ldr     lr, [lr, #28]
    umaal   r3, r1, r10, r9
    umaal   r2, r1, r7, r9
    umaal   r6, r1, r5, r9
    umaal   r4, r1, r12, r9
    vmov    r9, s3
    umaal   r9, r2, r10, lr
    vmov    s3, r9
    umaal   r6, r2, r7, lr
    vmov    s4, r6
    umaal   r4, r2, r5, lr
    vmov    s13, r4
    umaal   r1, r2, r12, lr
    vmov    s15, r1
    vmov    r1, s1
    vmov    s14, r2
    ldr     r10, [r1, #16]
    ldr     r9, [r1, #20]
    ldr     r6, [r1, #24]
    ldr     r1, [r1, #28]
    ldr.w   r4, [sp, #36]
    vmov    r12, s2
    mov     r5, #0
    ldr.w   r2, [r4]
    /* c[4..7] * d[0..7] */
    umaal   r12, r5, r10, r2
    vmov    s1, r12
    vmov    r11, s5
    umaal   r11, r5, r9, r2
    vmov    r7, s7
    umaal   r7, r5, r6, r2
    umaal   r0, r5, r1, r2
    mov     lr, #0
    ldr     r12, [r4, #4]
    ldr.w   r2, [r4, #8]
    umaal   r11, lr, r10, r12
    vmov    s2, r11
    umaal   r7, lr, r9, r12
    umaal   r0, lr, r6, r12
    umaal   r5, lr, r1, r12
    mov     r12, #0
    umaal   r7, r12, r10, r2
    vmov    s5, r7
    umaal   r0, r12, r9, r2
    umaal   r5, r12, r6, r2
    umaal   lr, r12, r1, r2
    mov     r7, #0
    ldr     r11, [r4, #12]
    ldr.w   r2, [r4, #16]
    umaal   r0, r7, r10, r11
    umaal   r5, r7, r9, r11
    umaal   lr, r7, r6, r11
    umaal   r12, r7, r1, r11
    umaal   r8, r5, r10, r2
    vmov    s7, r8
    umaal   lr, r5, r9, r2
    umaal   r12, r5, r6, r2
    umaal   r7, r5, r1, r2
    vmov    r2, s8
    ldr     r11, [r4, #20]
    ldr     r8, [r4, #24]
    umaal   r2, lr, r10, r11
    umaal   r12, lr, r9, r11
    umaal   r7, lr, r6, r11
    umaal   r5, lr, r1, r11
    umaal   r3, r12, r10, r8
    umaal   r7, r12, r9, r8
    umaal   r5, r12, r6, r8
    umaal   lr, r12, r1, r8
    vmov    r8, s3
    ldr.w   r4, [r4, #28]
    umaal   r8, r7, r10, r4
    umaal   r5, r7, r9, r4
    umaal   lr, r7, r6, r4
    umaal   r12, r7, r1, r4
    vmov    r4, s6
    vmov    r6, s1
    mov     r1, #0x5000000
    /* reduce by q[4..7] * (p+1)[7] */
    umaal   r4, r8, r6, r1
    vmov    r6, s2
    umaal   r5, r8, r6, r1
    vmov    r6, s5
    umaal   lr, r8, r6, r1
    umaal   r12, r8, r0, r1
    vmov    r0, s7
    vmov    r1, s9
    adds.w  r1, r0, r1
    vmov    r0, s0
    vmov    r6, s10
    adcs.w  r2, r2, r6
    vmov    r6, s12
    adcs.w  r3, r3, r6
    vmov    r6, s11
    adcs.w  r4, r4, r6
    vmov    r6, s4
    adcs.w  r5, r5, r6
    vmov    r6, s13
    adcs    r6, lr, r6
    vmov    lr, s15
    adcs    r12, r12, lr
    vmov    lr, s14
    mov     r9, #1
    umaal   lr, r7, r8, r9
    adc     lr, lr, #0
    stm     r0!, {r1-r6, r12, lr}
    pop     {r4-r11, pc}
    end_function p248_5_sum_of_products_unwiped

/* uint32_t p248_5_nonzero_and_copy(uint32_t *r, uint32_t *s, const uint32_t *a, const uint32_t *b)
 *
 * as nonzero, and s = b, or s = 0 if a = 0 mod p
 * r, s, a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * The result must be apart from the inputs.
 * Method: direct.
 * On entry: r in r0, s in r1, a in r2, b in r3.
 * Works in: lr, r0-r8, r12, s0-s2.
 * Saves: r4-r8, lr.
 */
    function p248_5_nonzero_and_copy, local
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    vmov    s0, r1
    vmov    s1, r3
    ldr.w   r3, [r2]
    ldr     r12, [r2, #4]
    ldr     r4, [r2, #8]
    ldr     r5, [r2, #12]
    ldr.w   r6, [r2, #16]
    ldr     lr, [r2, #20]
    ldr     r7, [r2, #24]
    ldr     r1, [r2, #28]
    /* subtract the modulus */
    subs.w  r3, r3, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    sbcs    r8, r7, #0xffffffff
    mvn     r7, #0xfb000000
    sbcs.w  r1, r1, r7
    sbc     r2, r1, r1
    /* add the modulus back after a borrow */
    adds.w  r3, r3, r2
    adcs    r12, r12, r2
    adcs    r4, r4, r2
    adcs    r5, r5, r2
    adcs.w  r6, r6, r2
    adcs    lr, lr, r2
    adcs    r8, r8, r2
    and     r2, r2, r7
    adc     r2, r1, r2
    /* all ones if every word is zero */
    orr     r1, r3, r12
    orr     r1, r1, r4
    orr     r1, r1, r5
    orr     r1, r1, r6
    orr     r1, r1, lr
    orr     r1, r1, r8
    orr     r1, r1, r2
    subs.w  r1, r1, #1
    /* 1 in place of 0 */
    sbc     r1, r1, r1
    and     r7, r1, #1
    vmov    s2, r1
    rsb     r1, r3, #51
    mla     r1, r1, r7, r3
    rsb     r3, r12, #0
    mla     r3, r3, r7, r12
    rsb     r12, r4, #0
    mla     r4, r12, r7, r4
    rsb     r12, r5, #0
    mla     r5, r12, r7, r5
    rsb     r12, r6, #0
    mla     r6, r12, r7, r6
    rsb     r12, lr, #0
    mla     r12, r12, r7, lr
    rsb     lr, r8, #0
    mla     lr, lr, r7, r8
    stm     r0!, {r1, r3-r6, r12, lr}
    rsb     r1, r2, #0x1000000
    vmov    r8, s1
    mla     r2, r1, r7, r2
    ldr     r1, [r8]
    ldr     r3, [r8, #4]
    ldr     r12, [r8, #8]
    ldr     r4, [r8, #12]
    ldr     r5, [r8, #16]
    ldr     r6, [r8, #20]
    ldr     lr, [r8, #24]
    ldr     r8, [r8, #28]
    str     r2, [r0], #4
    rsb     r0, r1, #0
    mla     r1, r0, r7, r1
    vmov    r0, s0
    rsb     r2, r3, #0
    mla     r2, r2, r7, r3
    rsb     r3, r12, #0
    mla     r3, r3, r7, r12
    rsb     r12, r4, #0
    mla     r4, r12, r7, r4
    rsb     r12, r5, #0
    mla     r5, r12, r7, r5
    rsb     r12, r6, #0
    mla     r6, r12, r7, r6
    rsb     r12, lr, #0
    mla     r12, r12, r7, lr
    rsb     lr, r8, #0
    mla     lr, lr, r7, r8
    stm     r0!, {r1-r6, r12, lr}
    vmov    r0, s2
    pop     {r4-r8, pc}
    end_function p248_5_nonzero_and_copy

/* uint32_t p248_5_nonzero(uint32_t *r, const uint32_t *a)
 *
 * r = a and false, or r = R mod p and true if a = 0 mod p
 * r, a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in r0, a in r1.
 * Works in: lr, r0-r8, r12, s0.
 * Saves: r4-r8, lr.
 */
    function p248_5_nonzero, local
    push    {r4-r8, lr}
    ehabi .save {r4-r8, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset r4, -24
    .cfi_offset r5, -20
    .cfi_offset r6, -16
    .cfi_offset r7, -12
    .cfi_offset r8, -8
    .cfi_offset lr, -4
    ldr     r2, [r1]
    ldr     r3, [r1, #4]
    ldr     r12, [r1, #8]
    ldr     r4, [r1, #12]
    ldr     r5, [r1, #16]
    ldr.w   r6, [r1, #20]
    ldr     lr, [r1, #24]
    ldr.w   r1, [r1, #28]
    /* subtract the modulus */
    subs.w  r2, r2, #0xffffffff
    sbcs    r3, r3, #0xffffffff
    sbcs    r12, r12, #0xffffffff
    sbcs    r4, r4, #0xffffffff
    sbcs    r5, r5, #0xffffffff
    sbcs    r6, r6, #0xffffffff
    sbcs    lr, lr, #0xffffffff
    mvn     r8, #0xfb000000
    sbcs    r1, r1, r8
    sbc     r7, r1, r1
    /* add the modulus back after a borrow */
    adds    r2, r2, r7
    adcs    r3, r3, r7
    adcs    r12, r12, r7
    adcs    r4, r4, r7
    adcs    r5, r5, r7
    adcs.w  r6, r6, r7
    adcs    lr, lr, r7
    and     r7, r7, r8
    adc     r8, r1, r7
    /* all ones if every word is zero */
    orr     r1, r2, r3
    orr     r1, r1, r12
    orr     r1, r1, r4
    orr     r1, r1, r5
    orr     r1, r1, r6
    orr     r1, r1, lr
    orr     r1, r1, r8
    subs.w  r1, r1, #1
    /* 1 in place of 0 */
    sbc     r1, r1, r1
    and     r7, r1, #1
    vmov    s0, r1
    rsb     r1, r2, #51
    mla     r1, r1, r7, r2
    rsb     r2, r3, #0
    mla     r2, r2, r7, r3
    rsb     r3, r12, #0
    mla     r3, r3, r7, r12
    rsb     r12, r4, #0
    mla     r4, r12, r7, r4
    rsb     r12, r5, #0
    mla     r5, r12, r7, r5
    rsb     r12, r6, #0
    mla     r6, r12, r7, r6
    rsb     r12, lr, #0
    mla     r12, r12, r7, lr
    rsb     lr, r8, #0x1000000
    mla     lr, lr, r7, r8
    stm     r0!, {r1-r6, r12, lr}
    vmov    r0, s0
    pop     {r4-r8, pc}
    end_function p248_5_nonzero

/* ==== CONSTANTS ==== */

    constant p248_5_p, global, 32
.Lp248_5_p:
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xffffffff, 0x04ffffff

    constant p248_5_p_times_2, global, 32
.Lp248_5_p_times_2:
    .long 0xfffffffe, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xffffffff, 0x09ffffff

    constant p248_5_p_plus_1, global, 32
.Lp248_5_p_plus_1:
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x05000000

    constant p248_5_one, global, 32
.Lp248_5_one:
    .long 0x00000033, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x01000000

    constant p248_5_r_squared, global, 32
.Lp248_5_r_squared:
    .long 0x33333d70, 0x33333333, 0x33333333, 0x33333333, 0x33333333, 0x33333333
    .long 0x33333333, 0x03333333

    constant p248_5_constant_3f537a38688b3263, local, 32
.Lp248_5_constant_3f537a38688b3263:
    .long 0x00000019, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x03000000

    constant p248_5_high_weight, local, 32
.Lp248_5_high_weight:
    .long 0x3d72b020, 0x70a3d70a, 0xa3d70a3d, 0xd70a3d70, 0x0a3d70a3, 0x3d70a3d7
    .long 0x70a3d70a, 0x03d70a3d

    constant p248_5_first_zeta, local, 4
.Lp248_5_first_zeta:
    .long 0xffffffff

    constant p248_5_first_f, local, 32
.Lp248_5_first_f:
    .long 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff
    .long 0xffffffff, 0x0cffffff

    constant p248_5_first_d, local, 32
.Lp248_5_first_d:
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x04000000

    constant p248_5_first_e, local, 32
.Lp248_5_first_e:
    .long 0x28f5c28f, 0xf5c28f5c, 0xc28f5c28, 0xcf5c28f5, 0xcccccccc, 0xcccccccc
    .long 0xcccccccc, 0x05cccccc

    constant p248_5_first_turns, local, 4
.Lp248_5_first_turns:
    .long 0x00000000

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
    name_with_layout p248_5_mul, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqr, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_mul_wide, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqr_wide, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_redc, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_add, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sub, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_neg, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_half, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_mul_small, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_reduce, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_to_mont, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_from_mont, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_from_bytes, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_to_bytes, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_unpack, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_pack, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_is_zero, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_is_equal, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_copy, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_cmov, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_cswap, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_inv, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqrt, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_is_square, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_exp3div4, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_add_plain, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sub_plain, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_add_wide, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sub_wide, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sum_of_products, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_add, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_sub, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_neg, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_conj, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_mul, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_sqr, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_inv, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_is_square, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_sqrt, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqrt_ratio, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_batch_inv, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sgn0, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_from_bytes_be, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_to_bytes_be, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_from_bytes_wide, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_p, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_times_2, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_plus_1, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_one, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_r_squared, _for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, data
    .purgem name_with_layout

    /* A field and its formulas each have this empty section. The linker keeps one for each layout,
     * so with two layouts it finds the symbol twice, and names both sections. */
    .ifc __ELF__,1
    .ifnc FIELDSMITH_NO_LAYOUT_CHECK,1
    /* A shared library must not send its own calls to another that has these plain names. */
    .protected p248_5_mul
    .protected p248_5_sqr
    .protected p248_5_mul_wide
    .protected p248_5_sqr_wide
    .protected p248_5_redc
    .protected p248_5_add
    .protected p248_5_sub
    .protected p248_5_neg
    .protected p248_5_half
    .protected p248_5_mul_small
    .protected p248_5_reduce
    .protected p248_5_to_mont
    .protected p248_5_from_mont
    .protected p248_5_from_bytes
    .protected p248_5_to_bytes
    .protected p248_5_unpack
    .protected p248_5_pack
    .protected p248_5_is_zero
    .protected p248_5_is_equal
    .protected p248_5_copy
    .protected p248_5_cmov
    .protected p248_5_cswap
    .protected p248_5_inv
    .protected p248_5_sqrt
    .protected p248_5_is_square
    .protected p248_5_exp3div4
    .protected p248_5_add_plain
    .protected p248_5_sub_plain
    .protected p248_5_add_wide
    .protected p248_5_sub_wide
    .protected p248_5_sum_of_products
    .protected p248_5_fp2_add
    .protected p248_5_fp2_sub
    .protected p248_5_fp2_neg
    .protected p248_5_fp2_conj
    .protected p248_5_fp2_mul
    .protected p248_5_fp2_sqr
    .protected p248_5_fp2_inv
    .protected p248_5_fp2_is_square
    .protected p248_5_fp2_sqrt
    .protected p248_5_sqrt_ratio
    .protected p248_5_batch_inv
    .protected p248_5_sgn0
    .protected p248_5_from_bytes_be
    .protected p248_5_to_bytes_be
    .protected p248_5_from_bytes_wide
    .ifndef .Lp248_5_in_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76
    .pushsection .rodata.p248_5_in_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, "aG", %progbits, p248_5_in_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76, comdat
    .globl p248_5_must_have_one_layout
    .hidden p248_5_must_have_one_layout
p248_5_must_have_one_layout:
.Lp248_5_in_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76:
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
