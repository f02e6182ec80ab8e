/* Arithmetic modulo a 251-bit prime p, for x86-64-ifma. Do not edit; this made it:
 *
 *     fieldsmith generate p248_5 --target x86-64-ifma --prefix p248_5 --ops mul,sqr,add --lanes 8
 *
 * p = 5 * 2^248 - 1. In hex, most significant digit first:
 *     04ffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
 *
 * An element is 5 limbs in radix 2^52, least significant first, in 5 words. Each limb
 * is below 2^52, and the other words are zero. Vectors have 512 bits.
 * 8 elements are packed together: limb i of element k is word 8 * i + k.
 * An element is below 2p, and stands for its
 * value divided by R = 2^260. No branch or address depends on an operand.
 */

/* The contracts in short. The comment above each function has its whole contract.
 *
 * p248_5_mul(r, a, b): r = a * b / R mod p; r < 2p, a < 2p, b < 2p
 * p248_5_sqr(r, a): r = a^2 / R mod p; r < 2p, a < 2p
 * p248_5_add(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p
 */

/* ==== BUILD SUPPORT ====
 * This part holds no field arithmetic. It fits the file to each system's object format, unwinder
 * and calling convention. The functions begin at the heading "==== FUNCTIONS". */

#if !defined(__x86_64__)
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
#if defined(__i386__)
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
#elif defined(__arm64ec__)
#error "fieldsmith's x86-64-ifma code does not serve the ARM64EC ABI"
#elif __SIZEOF_POINTER__ != 8
#error "fieldsmith's x86-64-ifma code needs 64-bit pointers, so it does not serve x32"
#else

/* The C preprocessor names the system. Where there is none, lines that start with # are comments:
 * set .Lmacho or .Lcoff first, and .Lembedded if a compiler's own code shares the object. */
    .ifc __APPLE__,1
    .set .Lmacho, 1
    .endif
    .ifc _WIN32,1
    .set .Lcoff, 1
    .endif
    .ifc __CYGWIN__,1
    .set .Lcoff, 1
    .endif
    .ifc __UEFI__,1
    .set .Lcoff, 1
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
    .p2align 6
    define_symbol \name, \linkage
    .endm
    .macro constant name, linkage, bytes
    .const
    .p2align 6
    define_symbol \name, \linkage
    .endm
    .else
    .ifdef .Lcoff /* Windows' COFF, for which only a recent LLVM has a stack of sections */
    .ifdef .Lembedded
    .pushsection .text
    .else
    .set .Lno_section_stack, 1
    .endif
    .macro define_symbol name, linkage
    .ifnc \linkage,local
    .globl \name
    .endif
\name:
    .endm
    .macro begin_code name, linkage
    .section .text$\name, "xr"
    .p2align 6
    .ifnc \linkage,local
    .def \name; .scl 2; .type 32; .endef
    .endif
    define_symbol \name, \linkage
    .endm
    .macro constant name, linkage, bytes
    .section .rdata$\name, "dr"
    .p2align 6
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
    .p2align 6
    .type \name, %function
    define_symbol \name, \linkage
    .endm
    .macro constant name, linkage, bytes
    .section .rodata.\name, "a", %progbits
    .p2align 6
    .type \name, %object
    .size \name, \bytes
    define_symbol \name, \linkage
    .endm
    /* These describe the whole object, so in a compiler's object they are the compiler's to give. */
    .ifndef .Lembedded
    .pushsection .note.GNU-stack, "", %progbits
    .popsection
    .pushsection .note.gnu.property, "a", %note
    .balign 8
    .long 4, 8 + 8, 5
    .asciz "GNU"
    .long 0xc0000002, 4, 3 /* IBT and SHSTK */
    .balign 8
    .popsection
    .endif
    .endif
    .endif
    .macro end_code name
    .ifdef .Lelf
    .size \name, . - \name
    .endif
    .endm

/* The kernels follow the System V convention. On Windows, or with -DFIELDSMITH_MS_ABI, each
 * symbol is an entry point that takes its arguments the Windows way and calls its kernel. */
    .ifdef .Lcoff
    .set .Lwindows, 1
    .endif
    .ifc FIELDSMITH_MS_ABI,1
    .set .Lwindows, 1
    .endif
    .intel_syntax noprefix

    /* A build that assumes the CPU's features never asks for them. With no preprocessor, set
     * these symbols first. */
    .ifc __ADX__,1
    .ifc __BMI2__,1
    .set .Lassume_adx, 1
    .endif
    .endif
    .ifc __ADX__,1
    .ifc __BMI2__,1
    .ifc __AVX512IFMA__,1
    .set .Lassume_ifma, 1
    .endif
    .endif
    .endif

    /* COFF has its own unwind directives, and the other formats use DWARF's. */
    .macro if_coff directive:vararg
    .ifdef .Lcoff
    \directive
    .endif
    .endm
    .macro if_dwarf directive:vararg
    .ifndef .Lcoff
    \directive
    .endif
    .endm
    .macro unwind_begin name
    if_coff .seh_proc \name
    if_dwarf .cfi_startproc
    .endm
    .macro unwind_push register
    if_coff .seh_pushreg \register
    if_dwarf .cfi_adjust_cfa_offset 8
    if_dwarf .cfi_rel_offset \register, 0
    .endm
    .macro unwind_grow bytes
    if_coff .seh_stackalloc \bytes
    if_dwarf .cfi_adjust_cfa_offset \bytes
    .endm
    .macro unwind_save register, offset
    if_coff .seh_savexmm \register, \offset
    .endm
    .macro unwind_frame register
    if_coff .seh_setframe \register, 0
    if_dwarf .cfi_def_cfa_register \register
    .endm
    .macro unwind_unframe
    if_dwarf .cfi_def_cfa_register rsp
    .endm
    .macro unwind_ready
    if_coff .seh_endprologue
    .endm
    .macro unwind_shrink bytes
    if_dwarf .cfi_adjust_cfa_offset -\bytes
    .endm
    .macro unwind_pop register
    if_dwarf .cfi_adjust_cfa_offset -8
    if_dwarf .cfi_restore \register
    .endm
    .macro unwind_end
    if_coff .seh_endproc
    if_dwarf .cfi_endproc
    .endm

    .macro function name, linkage, stacked=0
    begin_code \name, \linkage
    .ifdef .Lwindows
    unwind_begin \name
    endbr64
    push    rdi
    unwind_push rdi
    push    rsi
    unwind_push rsi
    sub     rsp, 168
    unwind_grow 168
    movups  [rsp + 0], xmm6
    unwind_save xmm6, 0
    movups  [rsp + 16], xmm7
    unwind_save xmm7, 16
    movups  [rsp + 32], xmm8
    unwind_save xmm8, 32
    movups  [rsp + 48], xmm9
    unwind_save xmm9, 48
    movups  [rsp + 64], xmm10
    unwind_save xmm10, 64
    movups  [rsp + 80], xmm11
    unwind_save xmm11, 80
    movups  [rsp + 96], xmm12
    unwind_save xmm12, 96
    movups  [rsp + 112], xmm13
    unwind_save xmm13, 112
    movups  [rsp + 128], xmm14
    unwind_save xmm14, 128
    movups  [rsp + 144], xmm15
    unwind_save xmm15, 144
    unwind_ready
    mov     rdi, rcx
    mov     rsi, rdx
    mov     rdx, r8
    mov     rcx, r9
    mov     r8, [rsp + 224]
    mov     r9, [rsp + 232]
    call    .L.\name
    movups  xmm6, [rsp + 0]
    movups  xmm7, [rsp + 16]
    movups  xmm8, [rsp + 32]
    movups  xmm9, [rsp + 48]
    movups  xmm10, [rsp + 64]
    movups  xmm11, [rsp + 80]
    movups  xmm12, [rsp + 96]
    movups  xmm13, [rsp + 112]
    movups  xmm14, [rsp + 128]
    movups  xmm15, [rsp + 144]
    add     rsp, 168
    unwind_shrink 168
    pop     rsi
    unwind_pop rsi
    pop     rdi
    unwind_pop rdi
    ret
    unwind_end
    /* The kernel then has the same padding, and so the same bytes, under both conventions. */
    .p2align 6
    .endif
.L.\name:
    unwind_begin .L.\name
    .endm
    .macro end_function name
    unwind_end
    end_code \name
    .endm
/* uint32_t p248_5_cpu_supported(void) */
    function p248_5_cpu_supported, global
    endbr64
    .ifdef .Lassume_ifma
    unwind_ready
    mov     eax, -1
    .else
    push    rbx
    unwind_push rbx
    unwind_ready
    xor     eax, eax
    cpuid
    cmp     eax, 7
    mov     eax, 0
    jb      1f
    mov     eax, 7
    xor     ecx, ecx
    cpuid
    not     ebx
    and     ebx, 0x40290108 /* ADX, BMI1, BMI2, AVX-512 F, AVX-512 BW and AVX-512 IFMA */
    mov     eax, 0
    jne     1f
    .ifdef .Lmacho
    /* macOS sets the AVX-512 bits of XCR0 only on first use, but its commpage has the answer. */
    movabs  rbx, 0x7fffffe00010
    mov     rbx, [rbx]
    bt      rbx, 42 /* kHasAVX512IFMA */
    sbb     eax, eax
    jmp     1f
    .endif
    mov     eax, 1
    cpuid
    bt      ecx, 27 /* OSXSAVE */
    mov     eax, 0
    jae     1f
    xor     ecx, ecx
    xgetbv
    mov     ebx, eax
    not     ebx
    and     ebx, 0xe6 /* the system saves the masks and the whole vectors */
    cmp     ebx, 1
    sbb     eax, eax
1:
    pop     rbx
    unwind_pop rbx
    .endif
    ret
    end_function p248_5_cpu_supported


/* ==== FUNCTIONS ==== */

/* void p248_5_mul(uint64_t *r, const uint64_t *a, const uint64_t *b)
 *
 * r = a * b / R mod p
 * r, a, b: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: vector serial.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: rdi, rdx, rsi, zmm0-zmm31.
 */
    function p248_5_mul, global
    endbr64
    unwind_ready
    vpxorq  zmm16, zmm16, zmm16
    vmovdqu64 zmm17, [rsi + 256]
    vmovdqu64 zmm18, [rdx]
    vmovdqu64 zmm20, [rsi + 192]
    vmovdqu64 zmm22, [rdx + 64]
    vmovdqu64 zmm24, [rsi + 128]
    vmovdqu64 zmm26, [rdx + 128]
    vmovdqu64 zmm27, [rsi + 64]
    vmovdqu64 zmm30, [rdx + 192]
    vmovdqu64 zmm31, [rsi]
    vmovdqu64 zmm1, [rdx + 256]
    vmovdqu64 zmm4, [rip + .Lp248_5_mul_table]
    vmovdqu64 zmm13, [rip + .Lp248_5_mul_table + 64]
    vmovdqa64 zmm19, zmm16
    /* a * b */
    vpmadd52huq zmm19, zmm17, zmm18
    vmovdqa64 zmm21, zmm16
    vpmadd52huq zmm21, zmm20, zmm18
    vmovdqa64 zmm23, zmm16
    vpmadd52huq zmm23, zmm17, zmm22
    vmovdqa64 zmm25, zmm16
    vpmadd52huq zmm25, zmm24, zmm18
    vpmadd52huq zmm19, zmm20, zmm22
    vpmadd52luq zmm21, zmm17, zmm18
    vpmadd52huq zmm23, zmm20, zmm26
    vpmadd52luq zmm25, zmm20, zmm18
    vpmadd52luq zmm19, zmm17, zmm22
    vpmadd52huq zmm21, zmm24, zmm22
    vmovdqa64 zmm28, zmm16
    vpmadd52huq zmm28, zmm27, zmm18
    vpmadd52luq zmm23, zmm17, zmm26
    vpmadd52huq zmm19, zmm24, zmm26
    vpmadd52luq zmm21, zmm20, zmm22
    vpmadd52huq zmm25, zmm27, zmm22
    vmovdqa64 zmm29, zmm16
    vpmadd52huq zmm29, zmm17, zmm26
    vpmadd52luq zmm19, zmm20, zmm26
    vpmadd52huq zmm21, zmm27, zmm26
    vpmadd52luq zmm28, zmm24, zmm18
    vpmadd52huq zmm23, zmm24, zmm30
    vpmadd52huq zmm19, zmm27, zmm30
    vpmadd52luq zmm21, zmm24, zmm26
    vpmadd52luq zmm25, zmm24, zmm22
    vpmadd52huq zmm29, zmm20, zmm30
    vpmadd52luq zmm19, zmm24, zmm30
    vmovdqa64 zmm0, zmm16
    vpmadd52huq zmm0, zmm31, zmm18
    vpmadd52huq zmm28, zmm31, zmm22
    vpmadd52huq zmm21, zmm31, zmm30
    vpmadd52luq zmm23, zmm20, zmm30
    vpmadd52huq zmm25, zmm31, zmm26
    vpmadd52luq zmm29, zmm17, zmm30
    vpmadd52huq zmm19, zmm31, zmm1
    vpmadd52luq zmm0, zmm27, zmm18
    vpmadd52luq zmm28, zmm27, zmm22
    vpmadd52luq zmm21, zmm27, zmm30
    vmovdqa64 zmm2, zmm16
    vpmadd52huq zmm2, zmm17, zmm30
    vpmadd52huq zmm23, zmm27, zmm1
    vmovdqa64 zmm3, zmm16
    vpmadd52luq zmm3, zmm31, zmm18
    vpmadd52luq zmm25, zmm27, zmm26
    vpmadd52luq zmm19, zmm27, zmm1
    vpmadd52huq zmm29, zmm24, zmm1
    vpmadd52luq zmm0, zmm31, zmm22
    vpmadd52luq zmm28, zmm31, zmm26
    vpmadd52luq zmm21, zmm31, zmm1
    vpmadd52luq zmm23, zmm24, zmm1
    vpmadd52huq zmm2, zmm20, zmm1
    vpmadd52luq zmm25, zmm31, zmm30
    vpmadd52luq zmm29, zmm20, zmm1
    vpmadd52huq zmm19, zmm4, zmm3               /* reduce */
    vpsrlq  zmm5, zmm0, 52                      /* reduce */
    vpmadd52luq zmm2, zmm17, zmm1
    /* reduce */
    vpaddq  zmm6, zmm28, zmm5
    vpmadd52luq zmm21, zmm4, zmm3
    vpmadd52huq zmm23, zmm4, zmm0
    vpsrlq  zmm7, zmm6, 52
    vpmadd52luq zmm19, zmm4, zmm0
    vpaddq  zmm8, zmm25, zmm7
    vpmadd52huq zmm29, zmm4, zmm6
    vpsrlq  zmm9, zmm8, 52
    vpmadd52luq zmm23, zmm4, zmm6
    vpaddq  zmm10, zmm21, zmm9
    vpmadd52huq zmm2, zmm4, zmm8
    vpsrlq  zmm11, zmm10, 52
    vpmadd52huq zmm16, zmm17, zmm1              /* a * b */
    vpaddq  zmm12, zmm19, zmm11
    vpmadd52luq zmm29, zmm4, zmm8
    vpandq  zmm14, zmm12, zmm13                 /* carry r */
    vmovdqu64 [rdi], zmm14
    vpsrlq  zmm15, zmm12, 52                    /* carry r */
    vpmadd52luq zmm2, zmm4, zmm10
    /* carry r */
    vpaddq  zmm18, zmm23, zmm15
    vpsrlq  zmm27, zmm18, 52
    vpandq  zmm22, zmm18, zmm13
    vmovdqu64 [rdi + 64], zmm22
    vpmadd52huq zmm16, zmm4, zmm10              /* reduce */
    vpaddq  zmm26, zmm29, zmm27
    vpsrlq  zmm24, zmm26, 52
    vpandq  zmm31, zmm26, zmm13
    vmovdqu64 [rdi + 128], zmm31
    vpaddq  zmm30, zmm2, zmm24
    vpsrlq  zmm20, zmm30, 52
    vpandq  zmm28, zmm30, zmm13
    vmovdqu64 [rdi + 192], zmm28
    vpaddq  zmm5, zmm16, zmm20
    vmovdqu64 [rdi + 256], zmm5
    /* wipe */
    xor     ecx, ecx
    vpxorq  zmm0, zmm0, zmm0
    vpxorq  zmm1, zmm1, zmm1
    vpxorq  zmm2, zmm2, zmm2
    vpxorq  zmm3, zmm3, zmm3
    vpxorq  zmm4, zmm4, zmm4
    vpxorq  zmm5, zmm5, zmm5
    vpxorq  zmm6, zmm6, zmm6
    vpxorq  zmm7, zmm7, zmm7
    vpxorq  zmm8, zmm8, zmm8
    vpxorq  zmm9, zmm9, zmm9
    vpxorq  zmm10, zmm10, zmm10
    vpxorq  zmm11, zmm11, zmm11
    vpxorq  zmm12, zmm12, zmm12
    vpxorq  zmm13, zmm13, zmm13
    vpxorq  zmm14, zmm14, zmm14
    vpxorq  zmm15, zmm15, zmm15
    vpxorq  zmm16, zmm16, zmm16
    vpxorq  zmm17, zmm17, zmm17
    vpxorq  zmm18, zmm18, zmm18
    vpxorq  zmm19, zmm19, zmm19
    vpxorq  zmm20, zmm20, zmm20
    vpxorq  zmm21, zmm21, zmm21
    vpxorq  zmm22, zmm22, zmm22
    vpxorq  zmm23, zmm23, zmm23
    vpxorq  zmm24, zmm24, zmm24
    vpxorq  zmm25, zmm25, zmm25
    vpxorq  zmm26, zmm26, zmm26
    vpxorq  zmm27, zmm27, zmm27
    vpxorq  zmm28, zmm28, zmm28
    vpxorq  zmm29, zmm29, zmm29
    vpxorq  zmm30, zmm30, zmm30
    vpxorq  zmm31, zmm31, zmm31
    vzeroupper
    ret
    end_function p248_5_mul

/* void p248_5_sqr(uint64_t *r, const uint64_t *a)
 *
 * r = a^2 / R mod p
 * r, a: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: vector serial.
 * On entry: r in rdi, a in rsi.
 * Works in: rdi, rsi, zmm0-zmm31.
 */
    function p248_5_sqr, global
    endbr64
    unwind_ready
    vpxorq  zmm16, zmm16, zmm16
    vmovdqu64 zmm17, [rsi + 256]
    vmovdqu64 zmm18, [rsi]
    vmovdqu64 zmm20, [rsi + 192]
    vmovdqu64 zmm22, [rsi + 64]
    vmovdqu64 zmm24, [rsi + 128]
    vmovdqu64 zmm7, [rip + .Lp248_5_sqr_table]
    vmovdqa64 zmm19, zmm16
    /* a * a */
    vpmadd52huq zmm19, zmm17, zmm18
    vmovdqa64 zmm21, zmm16
    vpmadd52huq zmm21, zmm20, zmm18
    vmovdqa64 zmm23, zmm16
    vpmadd52huq zmm23, zmm17, zmm22
    vmovdqa64 zmm25, zmm16
    vpmadd52huq zmm25, zmm24, zmm18
    vpmadd52huq zmm19, zmm20, zmm22
    vpmadd52luq zmm21, zmm17, zmm18
    vmovdqa64 zmm26, zmm16
    vpmadd52huq zmm26, zmm22, zmm18
    vpmadd52huq zmm23, zmm20, zmm24
    vpmadd52luq zmm19, zmm17, zmm22
    vpmadd52huq zmm21, zmm24, zmm22
    vpmadd52luq zmm25, zmm20, zmm18
    vmovdqa64 zmm27, zmm16
    vpmadd52huq zmm27, zmm17, zmm24
    vpmadd52luq zmm19, zmm20, zmm24
    vmovdqa64 zmm28, zmm16
    vpmadd52luq zmm28, zmm22, zmm18
    vpmadd52luq zmm26, zmm24, zmm18
    vpmadd52luq zmm21, zmm20, zmm22
    vpmadd52luq zmm23, zmm17, zmm24
    vpaddq  zmm29, zmm19, zmm19
    vmovdqu64 zmm19, [rip + .Lp248_5_sqr_table + 64]
    vpmadd52luq zmm25, zmm24, zmm22
    vpaddq  zmm30, zmm28, zmm28
    vpmadd52luq zmm27, zmm17, zmm20
    vpaddq  zmm31, zmm26, zmm26
    vmovdqa64 zmm0, zmm16
    vpmadd52luq zmm0, zmm18, zmm18
    vpaddq  zmm1, zmm21, zmm21
    vpmadd52huq zmm29, zmm24, zmm24
    vpaddq  zmm2, zmm23, zmm23
    vmovdqa64 zmm3, zmm16
    vpmadd52huq zmm3, zmm17, zmm20
    vpaddq  zmm4, zmm25, zmm25
    vpmadd52huq zmm30, zmm18, zmm18
    vpaddq  zmm5, zmm27, zmm27
    vpmadd52luq zmm31, zmm22, zmm22
    vpmadd52luq zmm1, zmm24, zmm24
    vpmadd52luq zmm2, zmm20, zmm20
    vpaddq  zmm6, zmm3, zmm3
    vpmadd52huq zmm4, zmm22, zmm22
    vpmadd52huq zmm5, zmm20, zmm20
    vpmadd52huq zmm29, zmm7, zmm0               /* reduce */
    vpsrlq  zmm8, zmm30, 52                     /* reduce */
    vpmadd52luq zmm6, zmm17, zmm17
    /* reduce */
    vpaddq  zmm9, zmm31, zmm8
    vpmadd52luq zmm1, zmm7, zmm0
    vpmadd52huq zmm2, zmm7, zmm30
    vpsrlq  zmm10, zmm9, 52
    vpmadd52luq zmm29, zmm7, zmm30
    vpaddq  zmm11, zmm4, zmm10
    vpmadd52huq zmm5, zmm7, zmm9
    vpsrlq  zmm12, zmm11, 52
    vpmadd52luq zmm2, zmm7, zmm9
    vpaddq  zmm13, zmm1, zmm12
    vpmadd52huq zmm6, zmm7, zmm11
    vpsrlq  zmm14, zmm13, 52
    vpmadd52huq zmm16, zmm17, zmm17             /* a * a */
    vpaddq  zmm15, zmm29, zmm14
    vpmadd52luq zmm5, zmm7, zmm11
    vpandq  zmm28, zmm15, zmm19                 /* carry r */
    vmovdqu64 [rdi], zmm28
    vpsrlq  zmm26, zmm15, 52                    /* carry r */
    vpmadd52luq zmm6, zmm7, zmm13
    /* carry r */
    vpaddq  zmm21, zmm2, zmm26
    vpsrlq  zmm23, zmm21, 52
    vpandq  zmm25, zmm21, zmm19
    vmovdqu64 [rdi + 64], zmm25
    vpmadd52huq zmm16, zmm7, zmm13              /* reduce */
    vpaddq  zmm18, zmm5, zmm23
    vpsrlq  zmm27, zmm18, 52
    vpandq  zmm24, zmm18, zmm19
    vmovdqu64 [rdi + 128], zmm24
    vpaddq  zmm3, zmm6, zmm27
    vpsrlq  zmm22, zmm3, 52
    vpandq  zmm20, zmm3, zmm19
    vmovdqu64 [rdi + 192], zmm20
    vpaddq  zmm31, zmm16, zmm22
    vmovdqu64 [rdi + 256], zmm31
    /* wipe */
    xor     ecx, ecx
    vpxorq  zmm0, zmm0, zmm0
    vpxorq  zmm1, zmm1, zmm1
    vpxorq  zmm2, zmm2, zmm2
    vpxorq  zmm3, zmm3, zmm3
    vpxorq  zmm4, zmm4, zmm4
    vpxorq  zmm5, zmm5, zmm5
    vpxorq  zmm6, zmm6, zmm6
    vpxorq  zmm7, zmm7, zmm7
    vpxorq  zmm8, zmm8, zmm8
    vpxorq  zmm9, zmm9, zmm9
    vpxorq  zmm10, zmm10, zmm10
    vpxorq  zmm11, zmm11, zmm11
    vpxorq  zmm12, zmm12, zmm12
    vpxorq  zmm13, zmm13, zmm13
    vpxorq  zmm14, zmm14, zmm14
    vpxorq  zmm15, zmm15, zmm15
    vpxorq  zmm16, zmm16, zmm16
    vpxorq  zmm17, zmm17, zmm17
    vpxorq  zmm18, zmm18, zmm18
    vpxorq  zmm19, zmm19, zmm19
    vpxorq  zmm20, zmm20, zmm20
    vpxorq  zmm21, zmm21, zmm21
    vpxorq  zmm22, zmm22, zmm22
    vpxorq  zmm23, zmm23, zmm23
    vpxorq  zmm24, zmm24, zmm24
    vpxorq  zmm25, zmm25, zmm25
    vpxorq  zmm26, zmm26, zmm26
    vpxorq  zmm27, zmm27, zmm27
    vpxorq  zmm28, zmm28, zmm28
    vpxorq  zmm29, zmm29, zmm29
    vpxorq  zmm30, zmm30, zmm30
    vpxorq  zmm31, zmm31, zmm31
    vzeroupper
    ret
    end_function p248_5_sqr

/* void p248_5_add(uint64_t *r, const uint64_t *a, const uint64_t *b)
 *
 * r = a + b mod p
 * r, a, b: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: vector direct.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: k1, rdi, rdx, rsi, zmm0-zmm31.
 */
    function p248_5_add, global
    endbr64
    unwind_ready
    vmovdqu64 zmm16, [rsi]
    vmovdqu64 zmm17, [rdx]
    vmovdqu64 zmm19, [rsi + 64]
    vmovdqu64 zmm20, [rdx + 64]
    vmovdqu64 zmm22, [rsi + 128]
    vmovdqu64 zmm23, [rdx + 128]
    vmovdqu64 zmm25, [rsi + 192]
    vmovdqu64 zmm26, [rdx + 192]
    vmovdqu64 zmm28, [rsi + 256]
    vmovdqu64 zmm29, [rdx + 256]
    vmovdqu64 zmm31, [rip + .Lp248_5_add_table]
    vmovdqu64 zmm1, [rip + .Lp248_5_add_table + 64]
    vmovdqu64 zmm5, [rip + .Lp248_5_add_table + 128]
    /* a + b */
    vpaddq  zmm18, zmm16, zmm17
    vmovdqu64 zmm16, [rip + .Lp248_5_add_table + 192]
    vpaddq  zmm21, zmm19, zmm20
    vpsrlq  zmm17, zmm18, 52                    /* subtract the modulus, and keep the difference unless it borrowed */
    vpaddq  zmm24, zmm22, zmm23
    vpaddq  zmm19, zmm21, zmm17                 /* subtract the modulus, and keep the difference unless it borrowed */
    vpaddq  zmm27, zmm25, zmm26
    vpsrlq  zmm22, zmm19, 52                    /* subtract the modulus, and keep the difference unless it borrowed */
    vpaddq  zmm30, zmm28, zmm29
    /* subtract the modulus, and keep the difference unless it borrowed */
    vpaddq  zmm23, zmm24, zmm22
    vpaddq  zmm0, zmm18, zmm31
    vpaddq  zmm2, zmm30, zmm1
    vpsrlq  zmm3, zmm0, 52
    vpandq  zmm6, zmm0, zmm5
    vpaddq  zmm4, zmm21, zmm3
    vpandq  zmm20, zmm18, zmm5
    vpsrlq  zmm7, zmm4, 52
    vpandq  zmm9, zmm4, zmm5
    vpaddq  zmm8, zmm24, zmm7
    vpandq  zmm25, zmm19, zmm5
    vpsrlq  zmm10, zmm8, 52
    vpandq  zmm12, zmm8, zmm5
    vpaddq  zmm11, zmm27, zmm10
    vpsrlq  zmm26, zmm23, 52
    vpsrlq  zmm13, zmm11, 52
    vpandq  zmm15, zmm11, zmm5
    vpaddq  zmm14, zmm2, zmm13
    vpaddq  zmm28, zmm27, zmm26
    vpcmpnltuq k1, zmm14, zmm16
    vpandq  zmm29, zmm23, zmm5
    vpsrlq  zmm31, zmm28, 52
    vpandq  zmm3, zmm28, zmm5
    vpaddq  zmm1, zmm30, zmm31
    vpandq  zmm0, zmm14, zmm5
    vpblendmq zmm7 {k1}, zmm20, zmm6
    vpblendmq zmm4 {k1}, zmm25, zmm9
    vmovdqu64 [rdi], zmm7
    vpblendmq zmm10 {k1}, zmm29, zmm12
    vpblendmq zmm8 {k1}, zmm3, zmm15
    vmovdqu64 [rdi + 64], zmm4
    vpblendmq zmm2 {k1}, zmm1, zmm0
    vmovdqu64 [rdi + 128], zmm10
    vmovdqu64 [rdi + 192], zmm8
    vmovdqu64 [rdi + 256], zmm2
    /* wipe */
    xor     ecx, ecx
    kxorq   k1, k1, k1
    vpxorq  zmm0, zmm0, zmm0
    vpxorq  zmm1, zmm1, zmm1
    vpxorq  zmm2, zmm2, zmm2
    vpxorq  zmm3, zmm3, zmm3
    vpxorq  zmm4, zmm4, zmm4
    vpxorq  zmm5, zmm5, zmm5
    vpxorq  zmm6, zmm6, zmm6
    vpxorq  zmm7, zmm7, zmm7
    vpxorq  zmm8, zmm8, zmm8
    vpxorq  zmm9, zmm9, zmm9
    vpxorq  zmm10, zmm10, zmm10
    vpxorq  zmm11, zmm11, zmm11
    vpxorq  zmm12, zmm12, zmm12
    vpxorq  zmm13, zmm13, zmm13
    vpxorq  zmm14, zmm14, zmm14
    vpxorq  zmm15, zmm15, zmm15
    vpxorq  zmm16, zmm16, zmm16
    vpxorq  zmm17, zmm17, zmm17
    vpxorq  zmm18, zmm18, zmm18
    vpxorq  zmm19, zmm19, zmm19
    vpxorq  zmm20, zmm20, zmm20
    vpxorq  zmm21, zmm21, zmm21
    vpxorq  zmm22, zmm22, zmm22
    vpxorq  zmm23, zmm23, zmm23
    vpxorq  zmm24, zmm24, zmm24
    vpxorq  zmm25, zmm25, zmm25
    vpxorq  zmm26, zmm26, zmm26
    vpxorq  zmm27, zmm27, zmm27
    vpxorq  zmm28, zmm28, zmm28
    vpxorq  zmm29, zmm29, zmm29
    vpxorq  zmm30, zmm30, zmm30
    vpxorq  zmm31, zmm31, zmm31
    vzeroupper
    ret
    end_function p248_5_add

/* ==== CONSTANTS ==== */

    constant p248_5_p, global, 320
.Lp248_5_p:
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000004ff
    .long 0xffffffff, 0x000004ff, 0xffffffff, 0x000004ff, 0xffffffff, 0x000004ff
    .long 0xffffffff, 0x000004ff, 0xffffffff, 0x000004ff, 0xffffffff, 0x000004ff
    .long 0xffffffff, 0x000004ff

    constant p248_5_p_times_2, global, 320
.Lp248_5_p_times_2:
    .long 0xfffffffe, 0x000fffff, 0xfffffffe, 0x000fffff, 0xfffffffe, 0x000fffff
    .long 0xfffffffe, 0x000fffff, 0xfffffffe, 0x000fffff, 0xfffffffe, 0x000fffff
    .long 0xfffffffe, 0x000fffff, 0xfffffffe, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000009ff
    .long 0xffffffff, 0x000009ff, 0xffffffff, 0x000009ff, 0xffffffff, 0x000009ff
    .long 0xffffffff, 0x000009ff, 0xffffffff, 0x000009ff, 0xffffffff, 0x000009ff
    .long 0xffffffff, 0x000009ff

    constant p248_5_p_plus_1, global, 320
.Lp248_5_p_plus_1:
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500

    constant p248_5_one, global, 320
.Lp248_5_one:
    .long 0x00000333, 0x00000000, 0x00000333, 0x00000000, 0x00000333, 0x00000000
    .long 0x00000333, 0x00000000, 0x00000333, 0x00000000, 0x00000333, 0x00000000
    .long 0x00000333, 0x00000000, 0x00000333, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000
    .long 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000000, 0x00000100
    .long 0x00000000, 0x00000100, 0x00000000, 0x00000100, 0x00000000, 0x00000100
    .long 0x00000000, 0x00000100, 0x00000000, 0x00000100, 0x00000000, 0x00000100
    .long 0x00000000, 0x00000100

    constant p248_5_r_squared, global, 320
.Lp248_5_r_squared:
    .long 0x333d70a3, 0x00033333, 0x333d70a3, 0x00033333, 0x333d70a3, 0x00033333
    .long 0x333d70a3, 0x00033333, 0x333d70a3, 0x00033333, 0x333d70a3, 0x00033333
    .long 0x333d70a3, 0x00033333, 0x333d70a3, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00033333
    .long 0x33333333, 0x00033333, 0x33333333, 0x00033333, 0x33333333, 0x00000433
    .long 0x33333333, 0x00000433, 0x33333333, 0x00000433, 0x33333333, 0x00000433
    .long 0x33333333, 0x00000433, 0x33333333, 0x00000433, 0x33333333, 0x00000433
    .long 0x33333333, 0x00000433

    constant p248_5_mul_table, local, 128
.Lp248_5_mul_table:
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff

    constant p248_5_sqr_table, local, 128
.Lp248_5_sqr_table:
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0x00000000, 0x00000500
    .long 0x00000000, 0x00000500, 0x00000000, 0x00000500, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff

    constant p248_5_add_table, local, 256
.Lp248_5_add_table:
    .long 0x00000002, 0x00000000, 0x00000002, 0x00000000, 0x00000002, 0x00000000
    .long 0x00000002, 0x00000000, 0x00000002, 0x00000000, 0x00000002, 0x00000000
    .long 0x00000002, 0x00000000, 0x00000002, 0x00000000, 0x00000000, 0x000ff600
    .long 0x00000000, 0x000ff600, 0x00000000, 0x000ff600, 0x00000000, 0x000ff600
    .long 0x00000000, 0x000ff600, 0x00000000, 0x000ff600, 0x00000000, 0x000ff600
    .long 0x00000000, 0x000ff600, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff, 0xffffffff, 0x000fffff
    .long 0x00000000, 0x00100000, 0x00000000, 0x00100000, 0x00000000, 0x00100000
    .long 0x00000000, 0x00100000, 0x00000000, 0x00100000, 0x00000000, 0x00100000
    .long 0x00000000, 0x00100000, 0x00000000, 0x00100000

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
    .set \name\layout, \name
    .else
    .set \name\layout, \name
    .endif
    .endif
    .endm
    name_with_layout p248_5_mul, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqr, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_add, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_p, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_times_2, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_plus_1, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_one, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_r_squared, _for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, data
    .purgem name_with_layout

    /* A field and its formulas each have this empty section. The linker keeps one for each layout,
     * so with two layouts it finds the symbol twice, and names both sections. */
    .ifc __ELF__,1
    .ifnc FIELDSMITH_NO_LAYOUT_CHECK,1
    .ifndef .Lp248_5_in_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76
    .pushsection .rodata.p248_5_in_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, "aG", %progbits, p248_5_in_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76, comdat
    .globl p248_5_must_have_one_layout
    .hidden p248_5_must_have_one_layout
p248_5_must_have_one_layout:
.Lp248_5_in_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76:
    .popsection
    .endif
    .endif
    .endif
    .endif

/* Leave the assembler as it was, for whatever follows in the same unit. */
    .ifdef .Lno_section_stack
    .text
    .else
    .popsection
    .endif
    .att_syntax
    .purgem define_symbol
    .purgem begin_code
    .purgem constant
    .purgem end_code
    .purgem if_coff
    .purgem if_dwarf
    .purgem unwind_begin
    .purgem unwind_push
    .purgem unwind_grow
    .purgem unwind_save
    .purgem unwind_frame
    .purgem unwind_unframe
    .purgem unwind_ready
    .purgem unwind_shrink
    .purgem unwind_pop
    .purgem unwind_end
    .purgem function
    .purgem end_function
#endif
