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

#if defined(FIELDSMITH_p765z_H) && !defined(FIELDSMITH_p765z_IS_FOR_24_words_of_32_bits_R768_below_2p_p765_02555c24) && \
    !defined(FIELDSMITH_NO_LAYOUT_CHECK)
#error "another p765z.h, for another prime, layout or formula, has been included already"
#endif

#ifndef FIELDSMITH_p765z_H
#define FIELDSMITH_p765z_H

#include <stddef.h>
#include <stdint.h>

#define p765z_BITS 765
#define p765z_WORDS 24 /* of an element */
#define p765z_BYTES 96 /* of an encoding */

typedef uint32_t p765z_word;

/* Each symbol is used by a name that spells the layout, so it links only with a file that has this
 * layout. Define FIELDSMITH_NO_LAYOUT_CHECK to use the plain symbols, with no check. */
#define FIELDSMITH_p765z_LAYOUT "24_words_of_32_bits_R768_below_2p_p765_02555c24"
#define FIELDSMITH_p765z_IS_FOR_24_words_of_32_bits_R768_below_2p_p765_02555c24
#define FIELDSMITH_QUOTE(name) #name
#define FIELDSMITH_TEXT(name) FIELDSMITH_QUOTE(name)
#define FIELDSMITH_SYMBOL(name) FIELDSMITH_TEXT(__USER_LABEL_PREFIX__) FIELDSMITH_TEXT(name)
#if defined(FIELDSMITH_NO_LAYOUT_CHECK)
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__arm__)
#define FIELDSMITH_p765z_SECOND_NAME(name) __asm__(FIELDSMITH_SYMBOL(name) "_for_24_words_of_32_bits_R768_below_2p_p765_02555c24")
/* A compiler that refuses this type has seen a field and a formula with different layouts. */
#ifndef FIELDSMITH_p765z_IN_24_words_of_32_bits_R768_below_2p_p765_02555c24
#define FIELDSMITH_p765z_IN_24_words_of_32_bits_R768_below_2p_p765_02555c24
typedef struct p765z_in_24_words_of_32_bits_R768_below_2p_p765_02555c24 p765z_must_have_one_layout;
#endif
#elif defined(__GNUC__) || defined(__clang__)
#define FIELDSMITH_p765z_CHECKED(name) __attribute__((__error__( \
    "p765z.h is for armv7-a, with the layout " FIELDSMITH_p765z_LAYOUT \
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
#ifndef FIELDSMITH_p765z_SECOND_NAME
#define FIELDSMITH_p765z_SECOND_NAME(name)
#endif
#ifndef FIELDSMITH_p765z_CHECKED
#define FIELDSMITH_p765z_CHECKED(name) FIELDSMITH_p765z_SECOND_NAME(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* p, 2p and p + 1 as plain numbers; 1 as an element (R mod p); and R^2 mod p. */
extern const uint32_t p765z_p[24] FIELDSMITH_p765z_SECOND_NAME(p765z_p);
extern const uint32_t p765z_p_times_2[24] FIELDSMITH_p765z_SECOND_NAME(p765z_p_times_2);
extern const uint32_t p765z_p_plus_1[24] FIELDSMITH_p765z_SECOND_NAME(p765z_p_plus_1);
extern const uint32_t p765z_one[24] FIELDSMITH_p765z_SECOND_NAME(p765z_one);
extern const uint32_t p765z_r_squared[24] FIELDSMITH_p765z_SECOND_NAME(p765z_r_squared);

/* r = a / R mod p
 * r: 24 words, below 2p
 * a: 48 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 */
void p765z_redc(uint32_t *r, const uint32_t *a) FIELDSMITH_p765z_CHECKED(p765z_redc);

/* MemorySanitizer cannot see into assembly. Under it, each name above stands for a wrapper, whose
 * results count as initialised exactly when their inputs do. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define FIELDSMITH_IS_UNSET(at, size) (__msan_test_shadow(at, size) >= 0)
#define FIELDSMITH_MARK(at, size, is_unset) ((is_unset) ? __msan_poison : __msan_unpoison)(at, size)

static __inline__ void p765z_redc_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 192);
    p765z_redc(r, a);
    FIELDSMITH_MARK(r, 96, is_unset);
}

/* This defines the plain symbols too, for a library that declares the kernels itself. */
#ifdef FIELDSMITH_MSAN_ENTRIES
void p765z_redc_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p765z_redc));
void p765z_redc_entry(uint32_t *r, const uint32_t *a) { p765z_redc_msan(r, a); }
#endif

#undef p765z_redc
#define p765z_redc p765z_redc_msan
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
