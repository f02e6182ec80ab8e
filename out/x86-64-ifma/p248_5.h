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

#if defined(FIELDSMITH_p248_5_H) && !defined(FIELDSMITH_p248_5_IS_FOR_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76) && \
    !defined(FIELDSMITH_NO_LAYOUT_CHECK)
#error "another p248_5.h, for another prime, layout or formula, has been included already"
#endif

#ifndef FIELDSMITH_p248_5_H
#define FIELDSMITH_p248_5_H

#include <stddef.h>
#include <stdint.h>

#define p248_5_BITS 251
#define p248_5_WORDS 40 /* of all the packed elements */
#define p248_5_LANES 8
#define p248_5_BYTES 32 /* of an encoding */

typedef uint64_t p248_5_word;

/* Each symbol is used by a name that spells the layout, so it links only with a file that has this
 * layout. Define FIELDSMITH_NO_LAYOUT_CHECK to use the plain symbols, with no check. */
#define FIELDSMITH_p248_5_LAYOUT "5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76"
#define FIELDSMITH_p248_5_IS_FOR_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76
#define FIELDSMITH_QUOTE(name) #name
#define FIELDSMITH_TEXT(name) FIELDSMITH_QUOTE(name)
#define FIELDSMITH_SYMBOL(name) FIELDSMITH_TEXT(__USER_LABEL_PREFIX__) FIELDSMITH_TEXT(name)
#if defined(FIELDSMITH_NO_LAYOUT_CHECK)
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__)
#define FIELDSMITH_p248_5_SECOND_NAME(name) __asm__(FIELDSMITH_SYMBOL(name) "_for_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76")
/* A compiler that refuses this type has seen a field and a formula with different layouts. */
#ifndef FIELDSMITH_p248_5_IN_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76
#define FIELDSMITH_p248_5_IN_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76
typedef struct p248_5_in_5_limbs_of_52_bits_512_bit_vectors_8_lanes_R260_below_2p_p251_a5cd5b76 p248_5_must_have_one_layout;
#endif
#elif defined(__GNUC__) || defined(__clang__)
#define FIELDSMITH_p248_5_CHECKED(name) __attribute__((__error__( \
    "p248_5.h is for x86-64-ifma, with the layout " FIELDSMITH_p248_5_LAYOUT \
    ", but this compiler is for " FIELDSMITH_ARCHITECTURE)))
#if defined(__x86_64__)
#define FIELDSMITH_ARCHITECTURE "x86-64, with words of 64 bits"
#elif defined(__aarch64__)
#define FIELDSMITH_ARCHITECTURE "aarch64, with words of 64 bits"
#elif defined(__arm__)
#define FIELDSMITH_ARCHITECTURE "ARM, with words of 32 bits"
#else
#define FIELDSMITH_ARCHITECTURE "another architecture"
#endif
#endif
#ifndef FIELDSMITH_p248_5_SECOND_NAME
#define FIELDSMITH_p248_5_SECOND_NAME(name)
#endif
#ifndef FIELDSMITH_p248_5_CHECKED
#define FIELDSMITH_p248_5_CHECKED(name) FIELDSMITH_p248_5_SECOND_NAME(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* p, 2p and p + 1 as plain numbers; 1 as an element (R mod p); and R^2 mod p. */
extern const uint64_t p248_5_p[40] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p);
extern const uint64_t p248_5_p_times_2[40] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p_times_2);
extern const uint64_t p248_5_p_plus_1[40] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p_plus_1);
extern const uint64_t p248_5_one[40] FIELDSMITH_p248_5_SECOND_NAME(p248_5_one);
extern const uint64_t p248_5_r_squared[40] FIELDSMITH_p248_5_SECOND_NAME(p248_5_r_squared);

/* With FIELDSMITH_MS_ABI, both here and for the assembly, any system uses the Windows convention. */
#if defined(FIELDSMITH_MS_ABI) && !defined(_WIN32)
#define p248_5_ABI __attribute__((ms_abi))
#else
#define p248_5_ABI
#endif

/* All ones if this CPU has the instructions that the functions below use, else 0. */
#define p248_5_NEEDS_CPU_CHECK 1
p248_5_ABI uint32_t p248_5_cpu_supported(void);

/* r = a * b / R mod p
 * r, a, b: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
p248_5_ABI void p248_5_mul(uint64_t *r, const uint64_t *a, const uint64_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_mul);

/* r = a^2 / R mod p
 * r, a: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
p248_5_ABI void p248_5_sqr(uint64_t *r, const uint64_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_sqr);

/* r = a + b mod p
 * r, a, b: 8 numbers, limb by limb, each of 5 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
p248_5_ABI void p248_5_add(uint64_t *r, const uint64_t *a, const uint64_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_add);

/* MemorySanitizer cannot see into assembly. Under it, each name above stands for a wrapper, whose
 * results count as initialised exactly when their inputs do. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define FIELDSMITH_IS_UNSET(at, size) (__msan_test_shadow(at, size) >= 0)
#define FIELDSMITH_MARK(at, size, is_unset) ((is_unset) ? __msan_poison : __msan_unpoison)(at, size)

static __inline__ p248_5_ABI void p248_5_mul_msan(uint64_t *r, const uint64_t *a, const uint64_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 320) || FIELDSMITH_IS_UNSET(b, 320);
    p248_5_mul(r, a, b);
    FIELDSMITH_MARK(r, 320, is_unset);
}

static __inline__ p248_5_ABI void p248_5_sqr_msan(uint64_t *r, const uint64_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 320);
    p248_5_sqr(r, a);
    FIELDSMITH_MARK(r, 320, is_unset);
}

static __inline__ p248_5_ABI void p248_5_add_msan(uint64_t *r, const uint64_t *a, const uint64_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 320) || FIELDSMITH_IS_UNSET(b, 320);
    p248_5_add(r, a, b);
    FIELDSMITH_MARK(r, 320, is_unset);
}

/* This defines the plain symbols too, for a library that declares the kernels itself. */
#ifdef FIELDSMITH_MSAN_ENTRIES
p248_5_ABI void p248_5_mul_entry(uint64_t *r, const uint64_t *a, const uint64_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_mul));
p248_5_ABI void p248_5_mul_entry(uint64_t *r, const uint64_t *a, const uint64_t *b) { p248_5_mul_msan(r, a, b); }
p248_5_ABI void p248_5_sqr_entry(uint64_t *r, const uint64_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_sqr));
p248_5_ABI void p248_5_sqr_entry(uint64_t *r, const uint64_t *a) { p248_5_sqr_msan(r, a); }
p248_5_ABI void p248_5_add_entry(uint64_t *r, const uint64_t *a, const uint64_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_add));
p248_5_ABI void p248_5_add_entry(uint64_t *r, const uint64_t *a, const uint64_t *b) { p248_5_add_msan(r, a, b); }
#endif

#undef p248_5_mul
#define p248_5_mul p248_5_mul_msan
#undef p248_5_sqr
#define p248_5_sqr p248_5_sqr_msan
#undef p248_5_add
#define p248_5_add p248_5_add_msan
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
