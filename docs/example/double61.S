// Doubling on the curve y^2 = x^3 + x modulo 2^61 - 1, in Montgomery form: double61(r, P).
// A point is (X : Z), and an element is one word. x4 holds p, and x5 holds -1/p.

.macro reduce r
    subs    x7, \r, x4
    csel    \r, \r, x7, lo
.endm

.macro plus r, a, b
    add     \r, \a, \b
    reduce  \r
.endm

.macro minus r, a, b
    subs    \r, \a, \b
    csel    x7, x4, xzr, lo
    add     \r, \r, x7
.endm

.macro times r, a, b
    mul     x6, \a, \b
    umulh   \r, \a, \b
    mul     x7, x6, x5
    mul     x8, x7, x4
    umulh   x7, x7, x4
    cmn     x6, x8
    adc     \r, \r, x7
    reduce  \r
.endm

    .text
    .global double61
    .type   double61, %function
double61:
    mov     x4, #0x1fffffffffffffff
    add     x5, x4, #2
    ldp     x9, x10, [x1]
    plus    x11, x9, x10
    minus   x12, x9, x10
    times   x11, x11, x11
    times   x12, x12, x12
    times   x9, x11, x12
    plus    x9, x9, x9
    minus   x13, x11, x12
    plus    x11, x11, x12
    times   x10, x13, x11
    stp     x9, x10, [x0]
    ret
