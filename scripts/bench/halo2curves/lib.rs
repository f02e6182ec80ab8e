//! Routines of halo2curves, for C. A row can name any function here that starts with `halo2curves_`.
//!
//! The crate's types lie in memory as ours do: coefficients in Montgomery form, the constant term
//! first. Rust does not promise that order, but a row whose results differ is not timed.

use halo2curves::bn256::{Bn256, G1Affine, G2Affine, Gt};
use halo2curves::pairing::Engine;

#[no_mangle]
pub extern "C" fn halo2curves_bn254_pairing(result: &mut Gt, p: &G1Affine, q: &G2Affine) {
    *result = Bn256::pairing(p, q);
}
