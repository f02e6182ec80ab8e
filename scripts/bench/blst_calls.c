#include <blst.h>

/* blst has no one function for a pairing. */
void blst_miller_loop_and_final_exp(blst_fp12 *result, const blst_p1_affine *p,
                                    const blst_p2_affine *q) {
    blst_fp12 unreduced;
    blst_miller_loop(&unreduced, q, p);
    blst_final_exp(result, &unreduced);
}
