//! What only a crate has, for p = 2^255 - 19 with own.program.
use f::ff::{Field, FromUniformBytes, PrimeField, PrimeFieldBits, WithSmallOrderMulGroup};
use f::subtle::Choice;
use f::types::{Cubic, Point, Quartic};
use f::{Element, Fp2, Ntt};
use rand_core::SeedableRng;

use ::f;
mod shared_api;

#[test]
#[cfg_attr(miri, ignore)]
fn the_suite_of_ff() {
    let mut source = rand_xorshift::XorShiftRng::seed_from_u64(1);
    ff_group_tests::prime_field::test_prime_field_bits::<_, Element>(&mut source);
    // Its test of roots looks for an integer that is no square, and Fp2 has none.
    use ff_group_tests::field::*;
    let tests = [test_eq::<Fp2>, test_conditional_select::<Fp2>, test_sum::<Fp2>, test_product::<Fp2>, test_invert::<Fp2>];
    tests.iter().for_each(|test| test());
}

#[test]
fn further_traits() {
    assert!(Element::ZETA != Element::ONE && Element::ZETA.cube() == Element::ONE);
    assert_eq!(Element::from_uniform_bytes(&[255; 48]) + Element::ONE, Element::from(2).pow_vartime([384]));
    assert!(Element::from(6).to_le_bits().iter_ones().eq([1, 2]));
    assert!(Element::char_le_bits().iter_zeros().eq([1, 4, 255]));
    assert!(Ntt::of_length(1 << Element::S).is_some() && Ntt::of_length(2 << Element::S).is_none());
}

#[test]
#[cfg_attr(miri, ignore)]
fn ratios_in_fp2() {
    let x = Fp2::random(rand_xorshift::XorShiftRng::seed_from_u64(2));
    let nonsquare = Fp2 { re: Element::ZERO, im: Element::ONE };
    let (is_square, root) = Fp2::sqrt_ratio(&(nonsquare * x), &x);
    assert!(!bool::from(is_square) && root.square() == nonsquare.square());
    assert!(bool::from(Fp2::sqrt_ratio(&x, &x).0 & !Fp2::sqrt_ratio(&x, &Fp2::ZERO).0));
}

#[test]
fn serde_takes_only_canonical_text() {
    let text = |low: &str| format!("\"{low}{}7f\"", "ff".repeat(30));
    assert_eq!(serde_json::to_string(&-Element::ONE).unwrap(), text("ec"));
    assert_eq!(serde_json::from_str::<Element>(&text("ec")).unwrap(), -Element::ONE);
    for wrong in [text("ed"), text(""), text("0000"), text("zz"), "7".into()] {
        assert!(serde_json::from_str::<Element>(&wrong).is_err(), "{wrong}");
    }
    let z = Fp2 { re: Element::from(3), im: -Element::ONE };
    assert_eq!(serde_json::from_str::<Fp2>(&serde_json::to_string(&z).unwrap()).unwrap(), z);
}

/// Appendix J.5.1 of RFC 9380, for the empty message.
#[test]
fn hashing_to_the_field() {
    let u = [
        "0x03fef4813c8cb5f98c6eef88fae174e6e7d5380de2b007799ac7ee712d203f3a",
        "0x780bdddd137290c8f589dc687795aafae35f6b674668d92bf92ae793e6a60c75",
    ];
    let ([re, im], bytes) = (u.map(Element::const_from_str), include_bytes!("expanded.bin"));
    assert_eq!(Element::hash_to_field(bytes, 128), [re, im]);
    assert_eq!(Fp2::hash_to_field(bytes, 128), [Fp2 { re, im }]);
    assert!(std::panic::catch_unwind(|| Element::hash_to_field::<2>(bytes, 192)).is_err());
}

#[test]
fn towers_are_structs() {
    let [c0, c1, c2] = [3, 5, 7].map(Element::from);
    let mut r = Cubic::ZERO;
    f::cubic_sum(&mut r, &Cubic::ONE, &Cubic { c0, c1, c2 });
    assert_eq!(r, f::Fp3 { c0: Element::from(15), c1: c0, c2: c1 });
    let point: Point = [Fp2 { re: c0, im: c1 }, Fp2::ONE];
    let (mut joined, mut sum) = Default::default();
    f::joined(&mut joined, &mut sum, &point);
    assert_eq!((joined, sum), (Quartic { c0: point[1], c1: point[0] }, point.iter().sum()));
}

#[test]
fn slices_bits_and_a_flag() {
    let a = [2, 3].map(Element::from);
    let mut r = [Element::ZERO; 2];
    assert!(!bool::from(f::scale(&mut r, &a, &Element::from(5), Choice::from(1), 2)));
    assert_eq!(r, [-Element::from(10), -Element::from(15)]);
    assert!(bool::from(f::scale(&mut r, &a, &Element::ZERO, Choice::from(0), 2)));
}

#[test]
#[should_panic(expected = "assertion")]
fn a_slice_that_is_too_short() {
    f::scale(&mut [Element::ZERO], &[Element::ONE; 2], &Element::ONE, Choice::from(0), 2);
}
