//! Calls as a user of version 0.1.0's crate wrote them, with every type spelt out.
use f::ff::{Field, PrimeField};
use f::{Element, Repr, BYTES};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};
use zeroize::Zeroize;

#[test]
fn it_still_builds_and_means_the_same() {
    let name: &'static str = f::implementation();
    assert!(!name.is_empty());
    let mut x: Element = Element::from(7u64) + Element::ONE - Element::ZERO;
    let parsed: CtOption<Element> = Element::from_bytes(&x.to_bytes());
    let inverse: CtOption<Element> = x.invert();
    assert_eq!(parsed.unwrap() * &inverse.unwrap(), Element::ONE);
    assert!(bool::from(Element::ZERO.invert().is_none()));
    let root: CtOption<Element> = x.square().sqrt();
    let is_zero: Choice = (root.unwrap().square() - &x * &x).is_zero();
    assert!(bool::from(is_zero & x.is_even() & x.double().ct_eq(&Element::from(16))));
    let (is_square, root): (Choice, Element) = Element::sqrt_ratio(&Element::ROOT_OF_UNITY, &Element::ONE);
    assert!(!bool::from(is_square) && root.square() == Element::ROOT_OF_UNITY.square());
    let Repr(bytes): Repr = x.to_repr();
    assert_eq!(Element::from_repr(Repr(bytes)).unwrap(), x);
    assert_eq!(Element::from_bytes_wide(&[0; 2 * BYTES]), Element::default());
    assert_eq!([x, x].iter().sum::<Element>(), [x, Element::from(2)].into_iter().product());
    assert_eq!(x.pow([2]), Element::conditional_select(&x, &x.square(), Choice::from(1)));
    assert!(format!("{:?}", -&(-x)).ends_with("0008"));
    let doubled: [Element; 4] = f::xdbl(&[x; 8]);
    assert_ne!(doubled, [Element::ZERO; 4]);
    x *= x;
    x.zeroize();
    assert_eq!(x, Element::ZERO);
}
