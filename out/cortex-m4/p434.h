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

#if defined(FIELDSMITH_p434_H) && !defined(FIELDSMITH_p434_IS_FOR_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d) && \
    !defined(FIELDSMITH_NO_LAYOUT_CHECK)
#error "another p434.h, for another prime, layout or formula, has been included already"
#endif

#ifndef FIELDSMITH_p434_H
#define FIELDSMITH_p434_H

#include <stddef.h>
#include <stdint.h>

#define p434_BITS 434
#define p434_WORDS 14 /* of an element */
#define p434_BYTES 55 /* of an encoding */

typedef uint32_t p434_word;

/* Each symbol is used by a name that spells the layout, so it links only with a file that has this
 * layout. Define FIELDSMITH_NO_LAYOUT_CHECK to use the plain symbols, with no check. */
#define FIELDSMITH_p434_LAYOUT "14_words_of_32_bits_R448_below_2p_p434_57c8ee5d"
#define FIELDSMITH_p434_IS_FOR_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d
#define FIELDSMITH_QUOTE(name) #name
#define FIELDSMITH_TEXT(name) FIELDSMITH_QUOTE(name)
#define FIELDSMITH_SYMBOL(name) FIELDSMITH_TEXT(__USER_LABEL_PREFIX__) FIELDSMITH_TEXT(name)
#if defined(FIELDSMITH_NO_LAYOUT_CHECK)
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__arm__)
#define FIELDSMITH_p434_SECOND_NAME(name) __asm__(FIELDSMITH_SYMBOL(name) "_for_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d")
/* A compiler that refuses this type has seen a field and a formula with different layouts. */
#ifndef FIELDSMITH_p434_IN_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d
#define FIELDSMITH_p434_IN_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d
typedef struct p434_in_14_words_of_32_bits_R448_below_2p_p434_57c8ee5d p434_must_have_one_layout;
#endif
#elif defined(__GNUC__) || defined(__clang__)
#define FIELDSMITH_p434_CHECKED(name) __attribute__((__error__( \
    "p434.h is for cortex-m4, with the layout " FIELDSMITH_p434_LAYOUT \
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
#ifndef FIELDSMITH_p434_SECOND_NAME
#define FIELDSMITH_p434_SECOND_NAME(name)
#endif
#ifndef FIELDSMITH_p434_CHECKED
#define FIELDSMITH_p434_CHECKED(name) FIELDSMITH_p434_SECOND_NAME(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* p, 2p and p + 1 as plain numbers; 1 as an element (R mod p); and R^2 mod p. */
extern const uint32_t p434_p[14] FIELDSMITH_p434_SECOND_NAME(p434_p);
extern const uint32_t p434_p_times_2[14] FIELDSMITH_p434_SECOND_NAME(p434_p_times_2);
extern const uint32_t p434_p_plus_1[14] FIELDSMITH_p434_SECOND_NAME(p434_p_plus_1);
extern const uint32_t p434_one[14] FIELDSMITH_p434_SECOND_NAME(p434_one);
extern const uint32_t p434_r_squared[14] FIELDSMITH_p434_SECOND_NAME(p434_r_squared);

/* r = a * b / R mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p434_mul(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p434_CHECKED(p434_mul);

/* r = a^2 / R mod p
 * r, a: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p434_sqr(uint32_t *r, const uint32_t *a) FIELDSMITH_p434_CHECKED(p434_sqr);

/* r = a + b mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p434_add(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p434_CHECKED(p434_add);

/* r = a - b mod p
 * r, a, b: 14 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p434_sub(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p434_CHECKED(p434_sub);

/* MemorySanitizer cannot see into assembly. Under it, each name above stands for a wrapper, whose
 * results count as initialised exactly when their inputs do. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define FIELDSMITH_IS_UNSET(at, size) (__msan_test_shadow(at, size) >= 0)
#define FIELDSMITH_MARK(at, size, is_unset) ((is_unset) ? __msan_poison : __msan_unpoison)(at, size)

static __inline__ void p434_mul_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 56) || FIELDSMITH_IS_UNSET(b, 56);
    p434_mul(r, a, b);
    FIELDSMITH_MARK(r, 56, is_unset);
}

static __inline__ void p434_sqr_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 56);
    p434_sqr(r, a);
    FIELDSMITH_MARK(r, 56, is_unset);
}

static __inline__ void p434_add_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 56) || FIELDSMITH_IS_UNSET(b, 56);
    p434_add(r, a, b);
    FIELDSMITH_MARK(r, 56, is_unset);
}

static __inline__ void p434_sub_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 56) || FIELDSMITH_IS_UNSET(b, 56);
    p434_sub(r, a, b);
    FIELDSMITH_MARK(r, 56, is_unset);
}

/* This defines the plain symbols too, for a library that declares the kernels itself. */
#ifdef FIELDSMITH_MSAN_ENTRIES
void p434_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p434_mul));
void p434_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p434_mul_msan(r, a, b); }
void p434_sqr_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p434_sqr));
void p434_sqr_entry(uint32_t *r, const uint32_t *a) { p434_sqr_msan(r, a); }
void p434_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p434_add));
void p434_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p434_add_msan(r, a, b); }
void p434_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p434_sub));
void p434_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p434_sub_msan(r, a, b); }
#endif

#undef p434_mul
#define p434_mul p434_mul_msan
#undef p434_sqr
#define p434_sqr p434_sqr_msan
#undef p434_add
#define p434_add p434_add_msan
#undef p434_sub
#define p434_sub p434_sub_msan
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
