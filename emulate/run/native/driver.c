/* The timing loop, and GMP in the shape of a kernel. It needs no header and no C library. */
typedef unsigned long word;
typedef word (*kernel)(word, word, word, word, word);

/* Each call takes the result of the one before as an operand. */
void chain(kernel f, word rounds, const word *there, const word *back) {
    while (rounds--) {
        f(there[0], there[1], there[2], there[3], there[4]);
        f(back[0], back[1], back[2], back[3], back[4]);
    }
}

/* A program may take up to 16 arguments. */
#define EIGHT(x) (x)[0], (x)[1], (x)[2], (x)[3], (x)[4], (x)[5], (x)[6], (x)[7]
#define EIGHT_WORDS word, word, word, word, word, word, word, word

void long_chain(word (*f)(EIGHT_WORDS, EIGHT_WORDS), word rounds, const word *there, const word *back) {
    while (rounds--) {
        f(EIGHT(there), EIGHT(there + 8));
        f(EIGHT(back), EIGHT(back + 8));
    }
}

struct gmp {
    void (*mul_n)(word *, const word *, const word *, word);
    void (*sqr)(word *, const word *, word);
    word (*redc_1)(word *, word *, const word *, word, word);
    const word *p;
    word n, inverse;
    word wide[];
};

void gmp_mul(word *r, const word *a, const word *b, struct gmp *g) {
    g->mul_n(g->wide, a, b, g->n);
    g->redc_1(r, g->wide, g->p, g->n, g->inverse);
}

void gmp_sqr(word *r, const word *a, struct gmp *g) {
    g->sqr(g->wide, a, g->n);
    g->redc_1(r, g->wide, g->p, g->n, g->inverse);
}
