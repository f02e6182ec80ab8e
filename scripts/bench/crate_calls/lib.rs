//! Work for crates.py to time, written as a user of each crate would write it.
//!
//! Every function takes the same three buffers of `POINTS` elements, and changes only the first.

use blst::{blst_fp, blst_fp_mul};
use halo2curves::bn256::Fr;
use halo2curves::ff::PrimeField;
use halo2curves::fft::best_fft;

const LOG_POINTS: u32 = 16;
const POINTS: usize = 1 << LOG_POINTS;
/// The length of a chain, and of a slice.
const SHORT: usize = 1024;

macro_rules! work {
    ($name:ident: $type:ty, |$r:ident, $a:pat_param, $b:pat_param| $body:expr) => {
        #[no_mangle]
        pub extern "C" fn $name($r: &mut [$type; POINTS], $a: &[$type; POINTS], $b: &[$type; POINTS]) {
            $body
        }
    };
}

fn chain<T: Copy + std::ops::Mul<Output = T>>(x: T, factors: &[T]) -> T {
    factors[..SHORT].iter().fold(x, |x, &y| x * y)
}

work!(scalars_chain: scalars::Element, |r, a, _| r[0] = chain(r[0], a));
work!(halo2curves_chain: Fr, |r, a, _| r[0] = chain(r[0], a));
work!(base_chain: base::Element, |r, a, _| r[0] = chain(r[0], a));
work!(blst_chain: blst_fp, |r, a, _| {
    let x = r.as_mut_ptr();
    a[..SHORT].iter().for_each(|y| unsafe { blst_fp_mul(x, x, y) })
});

work!(scalars_vec_mul: scalars::Element, |r, a, b| {
    scalars::Element::vec_mul(&mut r[..SHORT], &a[..SHORT], &b[..SHORT])
});
work!(scalars_mul_loop: scalars::Element, |r, a, b| {
    let operands = a.iter().zip(b).take(SHORT);
    for (r, (a, b)) in r.iter_mut().zip(operands) {
        unsafe { scalars::raw::mul((&raw mut *r).cast(), (&raw const *a).cast(), (&raw const *b).cast()) }
    }
});

work!(scalars_in_words_vec_invert: scalars_in_words::Element, |r, a, _| {
    scalars_in_words::Element::vec_invert(&mut r[..SHORT], &a[..SHORT])
});

macro_rules! of_each_build {
    ($field:ident, $invert:ident, $ntt:ident) => {
        work!($invert: $field::Element, |r, _, _| $field::Element::batch_invert(&mut r[..SHORT]));
        // `best_fft` works out its twiddles in every call, so this does too.
        work!($ntt: $field::Element, |r, _, _| $field::Ntt::of_length(POINTS).unwrap().forward(r));
    };
}
of_each_build!(scalars, scalars_batch_invert, scalars_ntt);
of_each_build!(scalars_in_words, scalars_in_words_batch_invert, scalars_in_words_ntt);

work!(halo2curves_ntt: Fr, |r, _, _| {
    // It fails once the pool exists.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    let root = (LOG_POINTS..Fr::S).fold(Fr::ROOT_OF_UNITY, |root, _| root.square());
    best_fft(r, root, LOG_POINTS)
});
