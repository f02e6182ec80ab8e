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

#if defined(FIELDSMITH_p248_5_H) && !defined(FIELDSMITH_p248_5_IS_FOR_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76) && \
    !defined(FIELDSMITH_NO_LAYOUT_CHECK)
#error "another p248_5.h, for another prime, layout or formula, has been included already"
#endif

#ifndef FIELDSMITH_p248_5_H
#define FIELDSMITH_p248_5_H

#include <stddef.h>
#include <stdint.h>

#define p248_5_BITS 251
#define p248_5_WORDS 8 /* of an element */
#define p248_5_BYTES 32 /* of an encoding */

typedef uint32_t p248_5_word;

/* Each symbol is used by a name that spells the layout, so it links only with a file that has this
 * layout. Define FIELDSMITH_NO_LAYOUT_CHECK to use the plain symbols, with no check. */
#define FIELDSMITH_p248_5_LAYOUT "8_words_of_32_bits_R256_below_2p_p251_a5cd5b76"
#define FIELDSMITH_p248_5_IS_FOR_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76
#define FIELDSMITH_QUOTE(name) #name
#define FIELDSMITH_TEXT(name) FIELDSMITH_QUOTE(name)
#define FIELDSMITH_SYMBOL(name) FIELDSMITH_TEXT(__USER_LABEL_PREFIX__) FIELDSMITH_TEXT(name)
#if defined(FIELDSMITH_NO_LAYOUT_CHECK)
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__arm__)
#define FIELDSMITH_p248_5_SECOND_NAME(name) __asm__(FIELDSMITH_SYMBOL(name) "_for_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76")
/* A compiler that refuses this type has seen a field and a formula with different layouts. */
#ifndef FIELDSMITH_p248_5_IN_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76
#define FIELDSMITH_p248_5_IN_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76
typedef struct p248_5_in_8_words_of_32_bits_R256_below_2p_p251_a5cd5b76 p248_5_must_have_one_layout;
#endif
#elif defined(__GNUC__) || defined(__clang__)
#define FIELDSMITH_p248_5_CHECKED(name) __attribute__((__error__( \
    "p248_5.h is for cortex-m4f, with the layout " FIELDSMITH_p248_5_LAYOUT \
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
extern const uint32_t p248_5_p[8] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p);
extern const uint32_t p248_5_p_times_2[8] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p_times_2);
extern const uint32_t p248_5_p_plus_1[8] FIELDSMITH_p248_5_SECOND_NAME(p248_5_p_plus_1);
extern const uint32_t p248_5_one[8] FIELDSMITH_p248_5_SECOND_NAME(p248_5_one);
extern const uint32_t p248_5_r_squared[8] FIELDSMITH_p248_5_SECOND_NAME(p248_5_r_squared);

/* r = a * b / R mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_mul(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_mul);

/* r = a^2 / R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sqr(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_sqr);

/* r = a * b
 * r: 16 words, below 4p^2
 * a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_mul_wide(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_mul_wide);

/* r = a^2
 * r: 16 words, below 4p^2
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sqr_wide(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_sqr_wide);

/* r = a / R mod p
 * r: 8 words, below 2p
 * a: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_redc(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_redc);

/* r = a + b mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_add(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_add);

/* r = a - b mod p
 * r, a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sub(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_sub);

/* r = -a mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_neg(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_neg);

/* r = a / 2 mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_half(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_half);

/* r = a * k mod p
 * r, a: 8 words, below 2p
 * k: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_mul_small(uint32_t *r, const uint32_t *a, uint32_t k) FIELDSMITH_p248_5_CHECKED(p248_5_mul_small);

/* r = a mod p
 * r: 8 words, below p
 * a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_reduce(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_reduce);

/* r = a * R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_to_mont(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_to_mont);

/* r = a / R mod p
 * r: 8 words, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_from_mont(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_from_mont);

/* r = a * R mod p and true if a < p, else r = 0 mod p and false
 * r: 8 words, below 2p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_from_bytes(uint32_t *r, const uint8_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_from_bytes);

/* r = a / R mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_to_bytes(uint8_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_to_bytes);

/* r = a and true if a < p, else r = 0 and false
 * r: 8 words, below p
 * a: 32 bytes, little-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_unpack(uint32_t *r, const uint8_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_unpack);

/* r = a mod p
 * r: 32 bytes, little-endian, at any alignment, below p
 * a: 8 words, below p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_pack(uint8_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_pack);

/* true if a = 0 mod p
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 */
uint32_t p248_5_is_zero(const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_is_zero);

/* true if a = b mod p
 * a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 */
uint32_t p248_5_is_equal(const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_is_equal);

/* r = a
 * r, a: 8 words, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_copy(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_copy);

/* r = a if bit 0 of c is set
 * r, a: 8 words, any value
 * c: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_cmov(uint32_t *r, const uint32_t *a, uint32_t c) FIELDSMITH_p248_5_CHECKED(p248_5_cmov);

/* a and b trade places if bit 0 of c is set
 * a, b: 8 words, any value
 * c: 32 bits, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_cswap(uint32_t *a, uint32_t *b, uint32_t c) FIELDSMITH_p248_5_CHECKED(p248_5_cswap);

/* r = R^2 / a mod p, or 0 for a = 0 mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_inv(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_inv);

/* r^2 / R = a mod p and true if a is a square, else false
 * r, a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_sqrt(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_sqrt);

/* true if a is a square mod p, 0 included
 * a: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 */
uint32_t p248_5_is_square(const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_is_square);

/* r = (a / R)^((p - 3) / 4) * R mod p
 * r, a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_exp3div4(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_exp3div4);

/* r = a + b
 * r: 8 words, below 4p
 * a, b: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_add_plain(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_add_plain);

/* r = a - b + offset
 * r: 8 words, below 4p
 * a, b: 8 words, below 2p
 * offset: 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sub_plain(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_sub_plain);

/* r = a + b mod p
 * r, a, b: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_add_wide(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_add_wide);

/* r = a - b mod p
 * r, a, b: 16 words, below pR
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sub_wide(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_sub_wide);

/* r = (a * b + c * d) / R mod p
 * r, a, b, c, d: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_sum_of_products(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d) FIELDSMITH_p248_5_CHECKED(p248_5_sum_of_products);

/* r = a + b in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_add(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_add);

/* r = a - b in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_sub(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_sub);

/* r = -a in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_neg(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_neg);

/* r = a0 - a1 * i in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_conj(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_conj);

/* r = a * b / R in Fp2
 * r, a, b: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_mul(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_mul);

/* r = a^2 / R in Fp2
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_sqr(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_sqr);

/* r = R^2 / a in Fp2, or 0 for a = 0
 * r, a: 2 x 8 words, real part first, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_fp2_inv(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_inv);

/* true if a is a square in Fp2, 0 included
 * a: 2 x 8 words, real part first, below 2p
 * Returns all ones for true, 0 for false.
 */
uint32_t p248_5_fp2_is_square(const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_is_square);

/* r^2 / R = a in Fp2 and true if a is a square, else false
 * r, a: 2 x 8 words, real part first, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_fp2_sqrt(uint32_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_fp2_sqrt);

/* r^2 / R = a * R / b mod p and true if that is a square, else i^2 times it and false
 * r, a, b: 8 words, below 2p
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_sqrt_ratio(uint32_t *r, const uint32_t *a, const uint32_t *b) FIELDSMITH_p248_5_CHECKED(p248_5_sqrt_ratio);

/* r[i] = R^2 / a[i] mod p, or 0 for a[i] = 0 mod p, for each i below n
 * r, a: an array, each of 8 words, below 2p
 * n: the length of each array, which is public
 * A result may be the same buffer as an input, but may not overlap one in part.
 */
void p248_5_batch_inv(uint32_t *r, const uint32_t *a, size_t n) FIELDSMITH_p248_5_CHECKED(p248_5_batch_inv);

/* the low bit of a / R mod p
 * a: 8 words, below 2p
 * Returns 1 or 0.
 */
uint32_t p248_5_sgn0(const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_sgn0);

/* as from_bytes, with the most significant byte first
 * r: 8 words, below 2p
 * a: 32 bytes, big-endian, at any alignment, any value
 * Returns all ones for true, 0 for false.
 * Any two buffers may be the same; none may overlap in part.
 */
uint32_t p248_5_from_bytes_be(uint32_t *r, const uint8_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_from_bytes_be);

/* as to_bytes, with the most significant byte first
 * r: 32 bytes, big-endian, at any alignment, any value
 * a: 8 words, below 2p
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_to_bytes_be(uint8_t *r, const uint32_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_to_bytes_be);

/* r = a * R mod p
 * r: 8 words, below 2p
 * a: 64 bytes, little-endian, at any alignment, any value
 * Any two buffers may be the same; none may overlap in part.
 */
void p248_5_from_bytes_wide(uint32_t *r, const uint8_t *a) FIELDSMITH_p248_5_CHECKED(p248_5_from_bytes_wide);

/* MemorySanitizer cannot see into assembly. Under it, each name above stands for a wrapper, whose
 * results count as initialised exactly when their inputs do. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define FIELDSMITH_IS_UNSET(at, size) (__msan_test_shadow(at, size) >= 0)
#define FIELDSMITH_MARK(at, size, is_unset) ((is_unset) ? __msan_poison : __msan_unpoison)(at, size)

static __inline__ void p248_5_mul_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_mul(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_sqr_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_sqr(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_mul_wide_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_mul_wide(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_sqr_wide_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_sqr_wide(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_redc_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_redc(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_add_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_add(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_sub_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_sub(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_neg_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_neg(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_half_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_half(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_mul_small_msan(uint32_t *r, const uint32_t *a, uint32_t k) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(&k, 4);
    p248_5_mul_small(r, a, k);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_reduce_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_reduce(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_to_mont_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_to_mont(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_from_mont_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_from_mont(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ uint32_t p248_5_from_bytes_msan(uint32_t *r, const uint8_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_from_bytes(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_to_bytes_msan(uint8_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_to_bytes(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ uint32_t p248_5_unpack_msan(uint32_t *r, const uint8_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_unpack(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_pack_msan(uint8_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_pack(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ uint32_t p248_5_is_zero_msan(const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_is_zero(a);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ uint32_t p248_5_is_equal_msan(const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    uint32_t flag = p248_5_is_equal(a, b);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_copy_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_copy(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_cmov_msan(uint32_t *r, const uint32_t *a, uint32_t c) {
    const int r_is_unset = ((c & 1) != 0 && FIELDSMITH_IS_UNSET(a, 32)) || ((c & 1) != 1 && FIELDSMITH_IS_UNSET(r, 32));
    p248_5_cmov(r, a, c);
    FIELDSMITH_MARK(r, 32, r_is_unset);
}

static __inline__ void p248_5_cswap_msan(uint32_t *a, uint32_t *b, uint32_t c) {
    const int a_is_unset = ((c & 1) != 0 && FIELDSMITH_IS_UNSET(b, 32)) || ((c & 1) != 1 && FIELDSMITH_IS_UNSET(a, 32));
    const int b_is_unset = ((c & 1) != 0 && FIELDSMITH_IS_UNSET(a, 32)) || ((c & 1) != 1 && FIELDSMITH_IS_UNSET(b, 32));
    p248_5_cswap(a, b, c);
    FIELDSMITH_MARK(a, 32, a_is_unset);
    FIELDSMITH_MARK(b, 32, b_is_unset);
}

static __inline__ void p248_5_inv_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_inv(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ uint32_t p248_5_sqrt_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_sqrt(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ uint32_t p248_5_is_square_msan(const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_is_square(a);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_exp3div4_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_exp3div4(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_add_plain_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_add_plain(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_sub_plain_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    p248_5_sub_plain(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_add_wide_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64) || FIELDSMITH_IS_UNSET(b, 64);
    p248_5_add_wide(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_sub_wide_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64) || FIELDSMITH_IS_UNSET(b, 64);
    p248_5_sub_wide(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_sum_of_products_msan(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32) || FIELDSMITH_IS_UNSET(c, 32) || FIELDSMITH_IS_UNSET(d, 32);
    p248_5_sum_of_products(r, a, b, c, d);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_fp2_add_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64) || FIELDSMITH_IS_UNSET(b, 64);
    p248_5_fp2_add(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_sub_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64) || FIELDSMITH_IS_UNSET(b, 64);
    p248_5_fp2_sub(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_neg_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_fp2_neg(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_conj_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_fp2_conj(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_mul_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64) || FIELDSMITH_IS_UNSET(b, 64);
    p248_5_fp2_mul(r, a, b);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_sqr_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_fp2_sqr(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ void p248_5_fp2_inv_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_fp2_inv(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
}

static __inline__ uint32_t p248_5_fp2_is_square_msan(const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    uint32_t flag = p248_5_fp2_is_square(a);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ uint32_t p248_5_fp2_sqrt_msan(uint32_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    uint32_t flag = p248_5_fp2_sqrt(r, a);
    FIELDSMITH_MARK(r, 64, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ uint32_t p248_5_sqrt_ratio_msan(uint32_t *r, const uint32_t *a, const uint32_t *b) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32) || FIELDSMITH_IS_UNSET(b, 32);
    uint32_t flag = p248_5_sqrt_ratio(r, a, b);
    FIELDSMITH_MARK(r, 32, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_batch_inv_msan(uint32_t *r, const uint32_t *a, size_t n) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, n * 32);
    p248_5_batch_inv(r, a, n);
    FIELDSMITH_MARK(r, n * 32, is_unset);
}

static __inline__ uint32_t p248_5_sgn0_msan(const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_sgn0(a);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ uint32_t p248_5_from_bytes_be_msan(uint32_t *r, const uint8_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    uint32_t flag = p248_5_from_bytes_be(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
    FIELDSMITH_MARK(&flag, 4, is_unset);
    return flag;
}

static __inline__ void p248_5_to_bytes_be_msan(uint8_t *r, const uint32_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 32);
    p248_5_to_bytes_be(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

static __inline__ void p248_5_from_bytes_wide_msan(uint32_t *r, const uint8_t *a) {
    const int is_unset = FIELDSMITH_IS_UNSET(a, 64);
    p248_5_from_bytes_wide(r, a);
    FIELDSMITH_MARK(r, 32, is_unset);
}

/* This defines the plain symbols too, for a library that declares the kernels itself. */
#ifdef FIELDSMITH_MSAN_ENTRIES
void p248_5_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_mul));
void p248_5_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_mul_msan(r, a, b); }
void p248_5_sqr_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_sqr));
void p248_5_sqr_entry(uint32_t *r, const uint32_t *a) { p248_5_sqr_msan(r, a); }
void p248_5_mul_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_mul_wide));
void p248_5_mul_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_mul_wide_msan(r, a, b); }
void p248_5_sqr_wide_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_sqr_wide));
void p248_5_sqr_wide_entry(uint32_t *r, const uint32_t *a) { p248_5_sqr_wide_msan(r, a); }
void p248_5_redc_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_redc));
void p248_5_redc_entry(uint32_t *r, const uint32_t *a) { p248_5_redc_msan(r, a); }
void p248_5_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_add));
void p248_5_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_add_msan(r, a, b); }
void p248_5_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_sub));
void p248_5_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_sub_msan(r, a, b); }
void p248_5_neg_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_neg));
void p248_5_neg_entry(uint32_t *r, const uint32_t *a) { p248_5_neg_msan(r, a); }
void p248_5_half_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_half));
void p248_5_half_entry(uint32_t *r, const uint32_t *a) { p248_5_half_msan(r, a); }
void p248_5_mul_small_entry(uint32_t *r, const uint32_t *a, uint32_t k) __asm__(FIELDSMITH_SYMBOL(p248_5_mul_small));
void p248_5_mul_small_entry(uint32_t *r, const uint32_t *a, uint32_t k) { p248_5_mul_small_msan(r, a, k); }
void p248_5_reduce_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_reduce));
void p248_5_reduce_entry(uint32_t *r, const uint32_t *a) { p248_5_reduce_msan(r, a); }
void p248_5_to_mont_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_to_mont));
void p248_5_to_mont_entry(uint32_t *r, const uint32_t *a) { p248_5_to_mont_msan(r, a); }
void p248_5_from_mont_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_from_mont));
void p248_5_from_mont_entry(uint32_t *r, const uint32_t *a) { p248_5_from_mont_msan(r, a); }
uint32_t p248_5_from_bytes_entry(uint32_t *r, const uint8_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_from_bytes));
uint32_t p248_5_from_bytes_entry(uint32_t *r, const uint8_t *a) { return p248_5_from_bytes_msan(r, a); }
void p248_5_to_bytes_entry(uint8_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_to_bytes));
void p248_5_to_bytes_entry(uint8_t *r, const uint32_t *a) { p248_5_to_bytes_msan(r, a); }
uint32_t p248_5_unpack_entry(uint32_t *r, const uint8_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_unpack));
uint32_t p248_5_unpack_entry(uint32_t *r, const uint8_t *a) { return p248_5_unpack_msan(r, a); }
void p248_5_pack_entry(uint8_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_pack));
void p248_5_pack_entry(uint8_t *r, const uint32_t *a) { p248_5_pack_msan(r, a); }
uint32_t p248_5_is_zero_entry(const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_is_zero));
uint32_t p248_5_is_zero_entry(const uint32_t *a) { return p248_5_is_zero_msan(a); }
uint32_t p248_5_is_equal_entry(const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_is_equal));
uint32_t p248_5_is_equal_entry(const uint32_t *a, const uint32_t *b) { return p248_5_is_equal_msan(a, b); }
void p248_5_copy_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_copy));
void p248_5_copy_entry(uint32_t *r, const uint32_t *a) { p248_5_copy_msan(r, a); }
void p248_5_cmov_entry(uint32_t *r, const uint32_t *a, uint32_t c) __asm__(FIELDSMITH_SYMBOL(p248_5_cmov));
void p248_5_cmov_entry(uint32_t *r, const uint32_t *a, uint32_t c) { p248_5_cmov_msan(r, a, c); }
void p248_5_cswap_entry(uint32_t *a, uint32_t *b, uint32_t c) __asm__(FIELDSMITH_SYMBOL(p248_5_cswap));
void p248_5_cswap_entry(uint32_t *a, uint32_t *b, uint32_t c) { p248_5_cswap_msan(a, b, c); }
void p248_5_inv_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_inv));
void p248_5_inv_entry(uint32_t *r, const uint32_t *a) { p248_5_inv_msan(r, a); }
uint32_t p248_5_sqrt_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_sqrt));
uint32_t p248_5_sqrt_entry(uint32_t *r, const uint32_t *a) { return p248_5_sqrt_msan(r, a); }
uint32_t p248_5_is_square_entry(const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_is_square));
uint32_t p248_5_is_square_entry(const uint32_t *a) { return p248_5_is_square_msan(a); }
void p248_5_exp3div4_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_exp3div4));
void p248_5_exp3div4_entry(uint32_t *r, const uint32_t *a) { p248_5_exp3div4_msan(r, a); }
void p248_5_add_plain_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_add_plain));
void p248_5_add_plain_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_add_plain_msan(r, a, b); }
void p248_5_sub_plain_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_sub_plain));
void p248_5_sub_plain_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_sub_plain_msan(r, a, b); }
void p248_5_add_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_add_wide));
void p248_5_add_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_add_wide_msan(r, a, b); }
void p248_5_sub_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_sub_wide));
void p248_5_sub_wide_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_sub_wide_msan(r, a, b); }
void p248_5_sum_of_products_entry(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d) __asm__(FIELDSMITH_SYMBOL(p248_5_sum_of_products));
void p248_5_sum_of_products_entry(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *c, const uint32_t *d) { p248_5_sum_of_products_msan(r, a, b, c, d); }
void p248_5_fp2_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_add));
void p248_5_fp2_add_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_fp2_add_msan(r, a, b); }
void p248_5_fp2_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_sub));
void p248_5_fp2_sub_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_fp2_sub_msan(r, a, b); }
void p248_5_fp2_neg_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_neg));
void p248_5_fp2_neg_entry(uint32_t *r, const uint32_t *a) { p248_5_fp2_neg_msan(r, a); }
void p248_5_fp2_conj_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_conj));
void p248_5_fp2_conj_entry(uint32_t *r, const uint32_t *a) { p248_5_fp2_conj_msan(r, a); }
void p248_5_fp2_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_mul));
void p248_5_fp2_mul_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { p248_5_fp2_mul_msan(r, a, b); }
void p248_5_fp2_sqr_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_sqr));
void p248_5_fp2_sqr_entry(uint32_t *r, const uint32_t *a) { p248_5_fp2_sqr_msan(r, a); }
void p248_5_fp2_inv_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_inv));
void p248_5_fp2_inv_entry(uint32_t *r, const uint32_t *a) { p248_5_fp2_inv_msan(r, a); }
uint32_t p248_5_fp2_is_square_entry(const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_is_square));
uint32_t p248_5_fp2_is_square_entry(const uint32_t *a) { return p248_5_fp2_is_square_msan(a); }
uint32_t p248_5_fp2_sqrt_entry(uint32_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_fp2_sqrt));
uint32_t p248_5_fp2_sqrt_entry(uint32_t *r, const uint32_t *a) { return p248_5_fp2_sqrt_msan(r, a); }
uint32_t p248_5_sqrt_ratio_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) __asm__(FIELDSMITH_SYMBOL(p248_5_sqrt_ratio));
uint32_t p248_5_sqrt_ratio_entry(uint32_t *r, const uint32_t *a, const uint32_t *b) { return p248_5_sqrt_ratio_msan(r, a, b); }
void p248_5_batch_inv_entry(uint32_t *r, const uint32_t *a, size_t n) __asm__(FIELDSMITH_SYMBOL(p248_5_batch_inv));
void p248_5_batch_inv_entry(uint32_t *r, const uint32_t *a, size_t n) { p248_5_batch_inv_msan(r, a, n); }
uint32_t p248_5_sgn0_entry(const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_sgn0));
uint32_t p248_5_sgn0_entry(const uint32_t *a) { return p248_5_sgn0_msan(a); }
uint32_t p248_5_from_bytes_be_entry(uint32_t *r, const uint8_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_from_bytes_be));
uint32_t p248_5_from_bytes_be_entry(uint32_t *r, const uint8_t *a) { return p248_5_from_bytes_be_msan(r, a); }
void p248_5_to_bytes_be_entry(uint8_t *r, const uint32_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_to_bytes_be));
void p248_5_to_bytes_be_entry(uint8_t *r, const uint32_t *a) { p248_5_to_bytes_be_msan(r, a); }
void p248_5_from_bytes_wide_entry(uint32_t *r, const uint8_t *a) __asm__(FIELDSMITH_SYMBOL(p248_5_from_bytes_wide));
void p248_5_from_bytes_wide_entry(uint32_t *r, const uint8_t *a) { p248_5_from_bytes_wide_msan(r, a); }
#endif

#undef p248_5_mul
#define p248_5_mul p248_5_mul_msan
#undef p248_5_sqr
#define p248_5_sqr p248_5_sqr_msan
#undef p248_5_mul_wide
#define p248_5_mul_wide p248_5_mul_wide_msan
#undef p248_5_sqr_wide
#define p248_5_sqr_wide p248_5_sqr_wide_msan
#undef p248_5_redc
#define p248_5_redc p248_5_redc_msan
#undef p248_5_add
#define p248_5_add p248_5_add_msan
#undef p248_5_sub
#define p248_5_sub p248_5_sub_msan
#undef p248_5_neg
#define p248_5_neg p248_5_neg_msan
#undef p248_5_half
#define p248_5_half p248_5_half_msan
#undef p248_5_mul_small
#define p248_5_mul_small p248_5_mul_small_msan
#undef p248_5_reduce
#define p248_5_reduce p248_5_reduce_msan
#undef p248_5_to_mont
#define p248_5_to_mont p248_5_to_mont_msan
#undef p248_5_from_mont
#define p248_5_from_mont p248_5_from_mont_msan
#undef p248_5_from_bytes
#define p248_5_from_bytes p248_5_from_bytes_msan
#undef p248_5_to_bytes
#define p248_5_to_bytes p248_5_to_bytes_msan
#undef p248_5_unpack
#define p248_5_unpack p248_5_unpack_msan
#undef p248_5_pack
#define p248_5_pack p248_5_pack_msan
#undef p248_5_is_zero
#define p248_5_is_zero p248_5_is_zero_msan
#undef p248_5_is_equal
#define p248_5_is_equal p248_5_is_equal_msan
#undef p248_5_copy
#define p248_5_copy p248_5_copy_msan
#undef p248_5_cmov
#define p248_5_cmov p248_5_cmov_msan
#undef p248_5_cswap
#define p248_5_cswap p248_5_cswap_msan
#undef p248_5_inv
#define p248_5_inv p248_5_inv_msan
#undef p248_5_sqrt
#define p248_5_sqrt p248_5_sqrt_msan
#undef p248_5_is_square
#define p248_5_is_square p248_5_is_square_msan
#undef p248_5_exp3div4
#define p248_5_exp3div4 p248_5_exp3div4_msan
#undef p248_5_add_plain
#define p248_5_add_plain p248_5_add_plain_msan
#undef p248_5_sub_plain
#define p248_5_sub_plain p248_5_sub_plain_msan
#undef p248_5_add_wide
#define p248_5_add_wide p248_5_add_wide_msan
#undef p248_5_sub_wide
#define p248_5_sub_wide p248_5_sub_wide_msan
#undef p248_5_sum_of_products
#define p248_5_sum_of_products p248_5_sum_of_products_msan
#undef p248_5_fp2_add
#define p248_5_fp2_add p248_5_fp2_add_msan
#undef p248_5_fp2_sub
#define p248_5_fp2_sub p248_5_fp2_sub_msan
#undef p248_5_fp2_neg
#define p248_5_fp2_neg p248_5_fp2_neg_msan
#undef p248_5_fp2_conj
#define p248_5_fp2_conj p248_5_fp2_conj_msan
#undef p248_5_fp2_mul
#define p248_5_fp2_mul p248_5_fp2_mul_msan
#undef p248_5_fp2_sqr
#define p248_5_fp2_sqr p248_5_fp2_sqr_msan
#undef p248_5_fp2_inv
#define p248_5_fp2_inv p248_5_fp2_inv_msan
#undef p248_5_fp2_is_square
#define p248_5_fp2_is_square p248_5_fp2_is_square_msan
#undef p248_5_fp2_sqrt
#define p248_5_fp2_sqrt p248_5_fp2_sqrt_msan
#undef p248_5_sqrt_ratio
#define p248_5_sqrt_ratio p248_5_sqrt_ratio_msan
#undef p248_5_batch_inv
#define p248_5_batch_inv p248_5_batch_inv_msan
#undef p248_5_sgn0
#define p248_5_sgn0 p248_5_sgn0_msan
#undef p248_5_from_bytes_be
#define p248_5_from_bytes_be p248_5_from_bytes_be_msan
#undef p248_5_to_bytes_be
#define p248_5_to_bytes_be p248_5_to_bytes_be_msan
#undef p248_5_from_bytes_wide
#define p248_5_from_bytes_wide p248_5_from_bytes_wide_msan
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
