/* Arithmetic modulo a 251-bit prime p, for x86-64. Do not edit; this made it:
 *
 *     fieldsmith generate p248_5 --target x86-64 --prefix p248_5 --ops mul,sqr,add,sub,fp2_mul
 *
 * p = 5 * 2^248 - 1. In hex, most significant digit first:
 *     04ffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
 *
 * An element is 4 words, least significant first, below 2p, and stands for its
 * value divided by R = 2^256. No branch or address depends on an operand.
 */

/* The contracts in short. The comment above each function has its whole contract.
 *
 * p248_5_mul(r, a, b): r = a * b / R mod p; r < 2p, a < 2p, b < 2p
 * p248_5_sqr(r, a): r = a^2 / R mod p; r < 2p, a < 2p
 * p248_5_add(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p
 * p248_5_sub(r, a, b): r = a - b mod p; r < 2p, a < 2p, b < 2p
 * p248_5_fp2_mul(r, a, b): r = a * b / R in Fp2; r < 2p, a < 2p, b < 2p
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
#error "fieldsmith's x86-64 code does not serve the ARM64EC ABI"
#elif __SIZEOF_POINTER__ != 8
#error "fieldsmith's x86-64 code needs 64-bit pointers, so it does not serve x32"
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
    sub     rsp, 8
    unwind_grow 8
    unwind_ready
    mov     rdi, rcx
    mov     rsi, rdx
    mov     rdx, r8
    mov     rcx, r9
    mov     r8, [rsp + 64]
    mov     r9, [rsp + 72]
    call    .L.\name
    add     rsp, 8
    unwind_shrink 8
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
    .ifdef .Lassume_adx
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
    and     ebx, 0x80108 /* ADX, BMI1 and BMI2 */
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
 * r, a, b: 4 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: rows / interleaved.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: r8-r11, rax, rbp, rbx, rcx, rdi, rsi.
 * Saves: rbx, rbp.
 */
    function p248_5_mul, global
    endbr64
    push    rbx
    unwind_push rbx
    push    rbp
    unwind_push rbp
    unwind_ready
    mov     rax, rdx
    /* b[0..3] * a[0] */
    mov     rdx, [rsi]
    mulx    r9, r10, [rax]
    mulx    r8, rcx, [rax + 8]
    add     rcx, r9
    mulx    rbx, r11, [rax + 16]
    adc     r11, r8
    mulx    r9, r8, [rax + 24]
    adc     r8, rbx
    adc     r9, 0
    /* reduce by q[0] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_mul_table]
    mulx    r10, rbx, r10
    add     r8, rbx
    adc     r9, r10
    /* b[0..3] * a[1] */
    mov     rdx, [rsi + 8]
    mulx    rbp, r10, [rax]
    xor     ebx, ebx
    adcx    rcx, r10
    mulx    rbx, r10, [rax + 8]
    adox    r10, rbp
    adcx    r11, r10
    mulx    rbp, r10, [rax + 16]
    adox    r10, rbx
    adcx    r8, r10
    mulx    r10, rbx, [rax + 24]
    adox    rbx, rbp
    adcx    r9, rbx
    adox    r10, [rip + .Lp248_5_mul_table + 8]
    adc     r10, 0
    /* reduce by q[1] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_mul_table]
    mulx    rcx, rbx, rcx
    add     r9, rbx
    adc     r10, rcx
    /* b[0..3] * a[2] */
    mov     rdx, [rsi + 16]
    mulx    rbp, rcx, [rax]
    xor     ebx, ebx
    adcx    r11, rcx
    mulx    rbx, rcx, [rax + 8]
    adox    rcx, rbp
    adcx    r8, rcx
    mulx    rbp, rcx, [rax + 16]
    adox    rcx, rbx
    adcx    r9, rcx
    mulx    rcx, rbx, [rax + 24]
    adox    rbx, rbp
    adcx    r10, rbx
    adox    rcx, [rip + .Lp248_5_mul_table + 8]
    adc     rcx, 0
    /* reduce by q[2] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_mul_table]
    mulx    r11, rbx, r11
    add     r10, rbx
    adc     rcx, r11
    /* b[0..3] * a[3] */
    mov     rdx, [rsi + 24]
    mulx    rbx, rsi, [rax]
    xor     r11d, r11d
    adcx    r8, rsi
    mulx    r11, rsi, [rax + 8]
    adox    rsi, rbx
    adcx    r9, rsi
    mov     [rdi], r9
    mulx    r9, rsi, [rax + 16]
    adox    rsi, r11
    adcx    r10, rsi
    mov     [rdi + 8], r10
    mulx    rsi, rax, [rax + 24]
    adox    rax, r9
    adcx    rcx, rax
    adox    rsi, [rip + .Lp248_5_mul_table + 8]
    adc     rsi, 0
    /* reduce by q[3] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_mul_table]
    mulx    rax, r8, r8
    add     rcx, r8
    mov     [rdi + 16], rcx
    adc     rsi, rax
    mov     [rdi + 24], rsi
    /* wipe */
    xor     ecx, ecx
    xor     eax, eax
    xor     edx, edx
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    xor     esi, esi
    pop     rbp
    unwind_pop rbp
    pop     rbx
    unwind_pop rbx
    ret
    end_function p248_5_mul

/* void p248_5_sqr(uint64_t *r, const uint64_t *a)
 *
 * r = a^2 / R mod p
 * r, a: 4 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: rows / interleaved.
 * On entry: r in rdi, a in rsi.
 * Works in: r8-r13, rax, rbp, rbx, rcx, rdi, rsi.
 * Saves: rbx, rbp, r12, r13.
 */
    function p248_5_sqr, global
    endbr64
    push    rbx
    unwind_push rbx
    push    rbp
    unwind_push rbp
    push    r12
    unwind_push r12
    push    r13
    unwind_push r13
    unwind_ready
    mov     rbp, [rsi + 8]
    mov     rcx, rbp
    /* 2a */
    add     rcx, rbp
    mov     r10, [rsi + 16]
    mov     r11, r10
    adc     r11, r10
    mov     rax, [rsi + 24]
    mov     r8, rax
    adc     r8, rax
    /* a[0] * (a[0] + 2a[1..3]) */
    mov     rdx, [rsi]
    mulx    r9, rbx, rdx
    mulx    rcx, rsi, rcx
    add     r9, rsi
    mulx    rsi, r11, r11
    adc     rcx, r11
    mulx    r11, r12, r8
    adc     rsi, r12
    adc     r11, 0
    /* reduce by q[0] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_sqr_table]
    mulx    rbx, r12, rbx
    add     rsi, r12
    adc     r11, rbx
    /* reduce by q[1] * (p+1)[3] */
    mulx    r9, rbx, r9
    add     r11, rbx
    adc     r9, 0
    /* a[1] * (a[1] + 2a[2..3]) */
    lea     rbx, [r10 + r10]
    mov     rdx, rbp
    mulx    rbp, r12, rdx
    xor     r13d, r13d
    adcx    rcx, r12
    adox    rsi, rbp
    mulx    rbx, rbp, rbx
    adcx    rsi, rbp
    adox    r11, rbx
    mulx    r8, rbx, r8
    adcx    r11, rbx
    adox    r9, r8
    adc     r9, 0
    /* reduce by q[2] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_sqr_table]
    mulx    rcx, r8, rcx
    add     r9, r8
    adc     rcx, 0
    /* reduce by q[3] * (p+1)[3] */
    mulx    rsi, r8, rsi
    add     rcx, r8
    adc     rsi, 0
    /* a[2] * (a[2] + 2a[3]) */
    lea     r8, [rax + rax]
    mov     rdx, r10
    mulx    r10, rbx, rdx
    xor     ebp, ebp
    adcx    r11, rbx
    mov     [rdi], r11
    adox    r9, r10
    mulx    r8, r10, r8
    adcx    r9, r10
    mov     [rdi + 8], r9
    adox    rcx, r8
    mov     rdx, rax
    mulx    rax, r8, rdx
    adcx    rcx, r8
    mov     [rdi + 16], rcx
    adox    rsi, rax
    adc     rsi, 0
    mov     [rdi + 24], rsi
    /* wipe */
    xor     ecx, ecx
    xor     eax, eax
    xor     edx, edx
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    xor     esi, esi
    pop     r13
    unwind_pop r13
    pop     r12
    unwind_pop r12
    pop     rbp
    unwind_pop rbp
    pop     rbx
    unwind_pop rbx
    ret
    end_function p248_5_sqr

/* void p248_5_add(uint64_t *r, const uint64_t *a, const uint64_t *b)
 *
 * r = a + b mod p
 * r, a, b: 4 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: r8-r11, rax, rbx, rcx, rdi, rsi.
 * Saves: rbx.
 */
    function p248_5_add, global
    endbr64
    push    rbx
    unwind_push rbx
    unwind_ready
    mov     rax, rdx
    mov     rbx, [rsi]
    /* a + b */
    add     rbx, [rax]
    mov     r10, [rsi + 8]
    adc     r10, [rax + 8]
    mov     r8, [rsi + 16]
    adc     r8, [rax + 16]
    mov     rcx, [rsi + 24]
    adc     rcx, [rax + 24]
    mov     r11, rbx
    /* subtract the modulus */
    sub     r11, -2
    mov     r9, r10
    sbb     r9, -1
    mov     rax, r8
    sbb     rax, -1
    mov     rsi, rcx
    sbb     rsi, [rip + .Lp248_5_add_table]
    /* keep the difference unless it borrowed */
    cmovb   r11, rbx
    mov     [rdi], r11
    cmovb   r9, r10
    mov     [rdi + 8], r9
    cmovb   rax, r8
    mov     [rdi + 16], rax
    cmovb   rsi, rcx
    mov     [rdi + 24], rsi
    /* wipe */
    xor     ecx, ecx
    xor     eax, eax
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    xor     esi, esi
    pop     rbx
    unwind_pop rbx
    ret
    end_function p248_5_add

/* void p248_5_sub(uint64_t *r, const uint64_t *a, const uint64_t *b)
 *
 * r = a - b mod p
 * r, a, b: 4 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: direct.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: r8-r11, rax, rcx, rdi, rsi.
 */
    function p248_5_sub, global
    endbr64
    unwind_ready
    mov     rax, rdx
    mov     r10, [rsi]
    /* a - b */
    sub     r10, [rax]
    mov     r9, [rsi + 8]
    sbb     r9, [rax + 8]
    mov     rcx, [rsi + 16]
    sbb     rcx, [rax + 16]
    mov     rsi, [rsi + 24]
    sbb     rsi, [rax + 24]
    mov     r8, rsi
    sbb     r8, rsi
    mov     r11, r8
    /* add the modulus back after a borrow */
    and     r11, -2
    movabs  rax, 0x9ffffffffffffff
    and     rax, r8
    add     r10, r11
    mov     [rdi], r10
    adc     r9, r8
    mov     [rdi + 8], r9
    adc     rcx, r8
    mov     [rdi + 16], rcx
    adc     rsi, rax
    mov     [rdi + 24], rsi
    /* wipe */
    xor     ecx, ecx
    xor     eax, eax
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    xor     esi, esi
    ret
    end_function p248_5_sub

/* void p248_5_fp2_mul(uint64_t *r, const uint64_t *a, const uint64_t *b)
 *
 * r = a * b / R in Fp2
 * r, a, b: 2 x 4 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 * Method: three products / rows / interleaved.
 * On entry: r in rdi, a in rsi, b in rdx.
 * Works in: r8-r15, rax, rbp, rbx, rcx, rdi, rsi.
 * Saves: rbx, rbp, r12-r15.
 * Stack: 48 bytes of spills.
 */
    function p248_5_fp2_mul, global
    endbr64
    push    rbx
    unwind_push rbx
    push    rbp
    unwind_push rbp
    push    r12
    unwind_push r12
    push    r13
    unwind_push r13
    push    r14
    unwind_push r14
    push    r15
    unwind_push r15
    sub     rsp, 48
    unwind_grow 48
    unwind_ready
    mov     rax, rdx
    mov     [rsp], rdi
    mov     rdi, [rax]
    mov     r14, rdi
    /* b0 - b1 + 2p */
    sub     r14, [rax + 32]
    mov     rdi, [rax + 8]
    mov     r13, rdi
    sbb     r13, [rax + 40]
    mov     rdi, [rax + 16]
    mov     rbp, rdi
    sbb     rbp, [rax + 48]
    mov     rdi, [rax + 24]
    mov     rbx, rdi
    sbb     rbx, [rax + 56]
    mov     [rsp + 8], rax
    add     r14, -2
    adc     r13, -1
    adc     rbp, -1
    adc     rbx, [rip + .Lp248_5_fp2_mul_table]
    /* (b0 - b1 + 2p)[0..3] * a1[0] */
    mov     rdx, [rsi + 32]
    mulx    rax, r9, r14
    mulx    rdi, r12, r13
    add     r12, rax
    mulx    rax, rcx, rbp
    adc     rcx, rdi
    mulx    rdi, r10, rbx
    adc     r10, rax
    adc     rdi, 0
    /* (b0 - b1 + 2p)[0..3] * a1[1] */
    mov     rdx, [rsi + 40]
    mulx    r11, rax, r14
    xor     r8d, r8d
    adcx    r12, rax
    mulx    r8, rax, r13
    adox    rax, r11
    adcx    rcx, rax
    mulx    r11, rax, rbp
    adox    rax, r8
    adcx    r10, rax
    mulx    r8, rax, rbx
    adox    rax, r11
    adcx    rdi, rax
    adox    r8, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     r8, 0
    /* (b0 - b1 + 2p)[0..3] * a1[2] */
    mov     rdx, [rsi + 48]
    mulx    r15, rax, r14
    xor     r11d, r11d
    adcx    rcx, rax
    mulx    r11, rax, r13
    adox    rax, r15
    adcx    r10, rax
    mulx    r15, rax, rbp
    adox    rax, r11
    adcx    rdi, rax
    mulx    r11, rax, rbx
    adox    rax, r15
    adcx    r8, rax
    adox    r11, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     r11, 0
    /* (b0 - b1 + 2p)[0..3] * a1[3] */
    mov     rdx, [rsi + 56]
    mulx    r14, rax, r14
    xor     r15d, r15d
    adcx    r10, rax
    mulx    r13, rax, r13
    adox    rax, r14
    adcx    rdi, rax
    mulx    rbp, rax, rbp
    adox    rax, r13
    adcx    r8, rax
    mulx    rax, rbx, rbx
    adox    rbx, rbp
    adcx    r11, rbx
    mov     [rsp + 16], r11
    adox    rax, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rax, 0
    mov     r11, [rsi]
    /* a0 - a1 + 2p */
    sub     r11, [rsi + 32]
    mov     rbx, [rsi + 8]
    mov     r14, rbx
    sbb     r14, [rsi + 40]
    mov     rbx, [rsi + 16]
    sbb     rbx, [rsi + 48]
    mov     rbp, [rsi + 24]
    sbb     rbp, [rsi + 56]
    mov     [rsp + 24], rsi
    add     r11, -2
    adc     r14, -1
    adc     rbx, -1
    adc     rbp, [rip + .Lp248_5_fp2_mul_table]
    /* b0[0..3] * (a0 - a1 + 2p)[0] */
    mov     rdx, r11
    mov     r11, [rsp + 8]
    mulx    r15, rsi, [r11]
    xor     r13d, r13d
    adcx    rsi, r9
    mov     [rsp + 8], r9
    mulx    r9, r13, [r11 + 8]
    adox    r13, r15
    adcx    r13, r12
    mov     [rsp + 32], r12
    mulx    r15, r12, [r11 + 16]
    adox    r12, r9
    adcx    r12, rcx
    mov     [rsp + 40], rcx
    mulx    rcx, r9, [r11 + 24]
    adox    r9, r15
    adcx    r9, r10
    adox    rcx, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rcx, 0
    /* reduce by q[0] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    rsi, r15, rsi
    add     r9, r15
    adc     rcx, rsi
    /* b0[0..3] * (a0 - a1 + 2p)[1] */
    mov     rdx, r14
    mulx    r15, rsi, [r11]
    xor     r14d, r14d
    adcx    r13, rsi
    mulx    r14, rsi, [r11 + 8]
    adox    rsi, r15
    adcx    r12, rsi
    mulx    r15, rsi, [r11 + 16]
    adox    rsi, r14
    adcx    r9, rsi
    mulx    rsi, r14, [r11 + 24]
    adox    r14, r15
    adcx    rcx, r14
    adox    rsi, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rsi, 0
    /* reduce by q[1] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r13, r14, r13
    add     rcx, r14
    adc     rsi, r13
    /* b0[0..3] * (a0 - a1 + 2p)[2] */
    mov     rdx, rbx
    mulx    r14, rbx, [r11]
    xor     r13d, r13d
    adcx    r12, rbx
    mulx    r13, rbx, [r11 + 8]
    adox    rbx, r14
    adcx    r9, rbx
    mulx    r14, rbx, [r11 + 16]
    adox    rbx, r13
    adcx    rcx, rbx
    mulx    rbx, r13, [r11 + 24]
    adox    r13, r14
    adcx    rsi, r13
    adox    rbx, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rbx, 0
    /* reduce by q[2] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r12, r13, r12
    add     rsi, r13
    adc     rbx, r12
    /* b0[0..3] * (a0 - a1 + 2p)[3] */
    mov     rdx, rbp
    mulx    r13, rbp, [r11]
    xor     r12d, r12d
    adcx    r9, rbp
    mulx    r12, rbp, [r11 + 8]
    adox    rbp, r13
    adcx    rcx, rbp
    mulx    r13, rbp, [r11 + 16]
    adox    rbp, r12
    adcx    rsi, rbp
    mulx    r12, rbp, [r11 + 24]
    adox    rbp, r13
    adcx    rbx, rbp
    adox    r12, rax
    adc     r12, 0
    /* reduce by q[3] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r9, rbp, r9
    add     rbx, rbp
    adc     r12, r9
    add     rcx, rdi
    adc     rsi, r8
    adc     rbx, [rsp + 16]
    adc     r12, 0
    mov     r13, [rsp + 24]
    mov     r9, [r13]
    /* a0 + a1 */
    add     r9, [r13 + 32]
    mov     rbp, [rsp]
    mov     [rbp], rcx
    mov     rcx, [r13 + 8]
    adc     rcx, [r13 + 40]
    mov     [rbp + 8], rsi
    mov     rsi, [r13 + 16]
    adc     rsi, [r13 + 48]
    mov     [rbp + 16], rbx
    mov     rbx, [r13 + 24]
    adc     rbx, [r13 + 56]
    mov     [rbp + 24], r12
    /* b1[0..3] * (a0 + a1)[0] */
    mov     rdx, r9
    mulx    rbp, r13, [r11 + 32]
    xor     r9d, r9d
    adcx    r13, [rsp + 8]
    mulx    r9, r12, [r11 + 40]
    adox    r12, rbp
    adcx    r12, [rsp + 32]
    mulx    r15, rbp, [r11 + 48]
    adox    rbp, r9
    adcx    rbp, [rsp + 40]
    mulx    r9, r14, [r11 + 56]
    adox    r14, r15
    adcx    r10, r14
    adox    r9, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     r9, 0
    /* reduce by q[0] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r13, r14, r13
    add     r10, r14
    adc     r9, r13
    /* b1[0..3] * (a0 + a1)[1] */
    mov     rdx, rcx
    mulx    r14, rcx, [r11 + 32]
    xor     r13d, r13d
    adcx    r12, rcx
    mulx    r13, rcx, [r11 + 40]
    adox    rcx, r14
    adcx    rbp, rcx
    mulx    r14, rcx, [r11 + 48]
    adox    rcx, r13
    adcx    r10, rcx
    mulx    rcx, r13, [r11 + 56]
    adox    r13, r14
    adcx    r9, r13
    adox    rcx, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rcx, 0
    /* reduce by q[1] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r12, r13, r12
    add     r9, r13
    adc     rcx, r12
    /* b1[0..3] * (a0 + a1)[2] */
    mov     rdx, rsi
    mulx    r13, rsi, [r11 + 32]
    xor     r12d, r12d
    adcx    rbp, rsi
    mulx    r12, rsi, [r11 + 40]
    adox    rsi, r13
    adcx    r10, rsi
    mulx    r13, rsi, [r11 + 48]
    adox    rsi, r12
    adcx    r9, rsi
    mulx    rsi, r12, [r11 + 56]
    adox    r12, r13
    adcx    rcx, r12
    adox    rsi, [rip + .Lp248_5_fp2_mul_table + 8]
    adc     rsi, 0
    /* reduce by q[2] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    rbp, r12, rbp
    add     rcx, r12
    adc     rsi, rbp
    /* b1[0..3] * (a0 + a1)[3] */
    mov     rdx, rbx
    mulx    rbp, rbx, [r11 + 32]
    xor     r12d, r12d
    adcx    r10, rbx
    mulx    r12, rbx, [r11 + 40]
    adox    rbx, rbp
    adcx    r9, rbx
    mulx    rbp, rbx, [r11 + 48]
    adox    rbx, r12
    adcx    rcx, rbx
    mulx    r11, rbx, [r11 + 56]
    adox    rbx, rbp
    adcx    rsi, rbx
    adox    rax, r11
    adc     rax, 0
    /* reduce by q[3] * (p+1)[3] */
    mov     rdx, [rip + .Lp248_5_fp2_mul_table + 16]
    mulx    r10, r11, r10
    add     rsi, r11
    adc     rax, r10
    add     r9, rdi
    mov     rdi, [rsp]
    mov     [rdi + 32], r9
    adc     rcx, r8
    mov     [rdi + 40], rcx
    adc     rsi, [rsp + 16]
    mov     [rdi + 48], rsi
    adc     rax, 0
    mov     [rdi + 56], rax
    /* wipe */
    xor     ecx, ecx
    xor     eax, eax
    xor     edx, edx
    xor     r8d, r8d
    xor     r9d, r9d
    xor     r10d, r10d
    xor     r11d, r11d
    xor     edi, edi
    xor     esi, esi
    mov     [rsp + 40], rcx
    mov     [rsp + 32], rcx
    mov     [rsp + 24], rcx
    mov     [rsp + 16], rcx
    mov     [rsp + 8], rcx
    mov     [rsp], rcx
    add     rsp, 48
    unwind_shrink 48
    pop     r15
    unwind_pop r15
    pop     r14
    unwind_pop r14
    pop     r13
    unwind_pop r13
    pop     r12
    unwind_pop r12
    pop     rbp
    unwind_pop rbp
    pop     rbx
    unwind_pop rbx
    ret
    end_function p248_5_fp2_mul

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

    constant p248_5_mul_table, local, 16
.Lp248_5_mul_table:
    .long 0x00000000, 0x05000000, 0x00000000, 0x00000000

    constant p248_5_sqr_table, local, 8
.Lp248_5_sqr_table:
    .long 0x00000000, 0x05000000

    constant p248_5_add_table, local, 8
.Lp248_5_add_table:
    .long 0xffffffff, 0x09ffffff

    constant p248_5_fp2_mul_table, local, 24
.Lp248_5_fp2_mul_table:
    .long 0xffffffff, 0x09ffffff, 0x00000000, 0x00000000, 0x00000000, 0x05000000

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
    name_with_layout p248_5_mul, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sqr, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_add, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_sub, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_fp2_mul, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, code
    name_with_layout p248_5_p, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_times_2, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_p_plus_1, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_one, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, data
    name_with_layout p248_5_r_squared, _for_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, data
    .purgem name_with_layout

    /* A field and its formulas each have this empty section. The linker keeps one for each layout,
     * so with two layouts it finds the symbol twice, and names both sections. */
    .ifc __ELF__,1
    .ifnc FIELDSMITH_NO_LAYOUT_CHECK,1
    .ifndef .Lp248_5_in_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76
    .pushsection .rodata.p248_5_in_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, "aG", %progbits, p248_5_in_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76, comdat
    .globl p248_5_must_have_one_layout
    .hidden p248_5_must_have_one_layout
p248_5_must_have_one_layout:
.Lp248_5_in_4_words_of_64_bits_R256_below_2p_p251_a5cd5b76:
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
    .purgem unwind_ready
    .purgem unwind_shrink
    .purgem unwind_pop
    .purgem unwind_end
    .purgem function
    .purgem end_function
#endif
