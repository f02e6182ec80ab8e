//! What a module and a crate have in common, for p = 2^255 - 19 or any other prime of 32 bytes.
use super::f::{raw, Element, Fp2, Ntt, BYTES};

fn numbers(count: usize) -> Vec<Element> {
    let start = Element::const_from_str("0x1234_5678_9abc_def0_1122");
    std::iter::successors(Some(start), |x| Some(x.square() + start)).take(count).collect()
}

#[test]
fn constants_are_made_by_the_compiler() {
    const SMALL: Element = Element::const_from_u64(u64::MAX);
    const DECIMAL: Element = Element::const_from_str("18_446_744_073_709_551_616");
    const DIGITS: Element = Element::const_from_digits([0, 1, 0, 0]);
    assert_eq!([SMALL + Element::ONE, DECIMAL, DIGITS], [Element::from(1 << 32).square(); 3]);
    let too_large = format!("0x{}", "f".repeat(64));
    for text in ["", "0x", "_", "12a", "-1", "0x1g", "\u{e9}", &too_large] {
        assert!(std::panic::catch_unwind(|| Element::const_from_str(text)).is_err(), "{text}");
    }
    assert!(std::panic::catch_unwind(|| Element::const_from_digits([u64::MAX; 4])).is_err());
}

#[test]
fn bytes_of_either_order_and_any_length() {
    let x = numbers(4)[3];
    let mut reversed = x.to_bytes_be();
    assert_eq!(Element::from_bytes_be(&reversed).unwrap(), x);
    reversed.reverse();
    assert_eq!(reversed, x.to_bytes());
    assert_eq!(Element::from_raw_bytes(&x.to_raw_bytes()).unwrap(), x);
    assert_eq!(x.to_raw_bytes(), x.mul_radix().to_bytes());
    assert_eq!(Element::ONE.div_radix(), (0..raw::RADIX_BITS).fold(Element::ONE, |x, _| x.half()));
    for length in [0, 1, BYTES, 2 * BYTES, 2 * BYTES + 1, 3 * BYTES, 4 * BYTES + 5] {
        let mut bytes: Vec<u8> = (0..length).map(|at| 255 - at as u8).collect();
        let horner = |x: Element, byte: &u8| x.mul_small(256) + Element::ONE.mul_small(*byte as u32);
        let expected = bytes.iter().fold(Element::ZERO, horner);
        assert_eq!(Element::from_okm(&bytes), expected);
        bytes.reverse();
        assert_eq!(Element::from_bytes_mod_p(&bytes), expected);
    }
}

#[test]
fn equal_elements_hash_alike() {
    let [x, y] = [numbers(4)[3], numbers(5)[4]];
    let set = std::collections::HashSet::from([x, x + y - y, -(-x), x - x, -x + x, Element::ZERO]);
    assert_eq!(set.len(), 2);
}

#[test]
fn sums_of_products_and_fp2() {
    let [a, b, c, d] = numbers(6)[2..] else { panic!() };
    assert_eq!(Element::sum_of_products(&a, &b, &c, &d), a * b + c * d);
    assert_eq!((a.mul_wide(&b) - c.square_wide() + d.mul_wide(&d)).reduce(), a * b - c * c + d * d);
    let mut z = Fp2 { re: a, im: b };
    assert_eq!(z * z.invert_or_zero(), Fp2::ONE);
    assert_eq!(z + z.conjugate(), Fp2::from(a.double()));
    assert_ne!(z, z.conjugate());
    z *= z;
    assert_eq!(z.sqrt().unwrap().square(), z);
    let (_, root) = a.square().root_of_ratio(&b.square());
    assert_eq!((root * b).square(), a * a);
}

#[test]
fn slices() {
    for count in if cfg!(miri) { &[0, 3][..] } else { &[0, 1, 37, 1100] } {
        let all = numbers(2 * count + 1);
        let (k, a, b) = (all[0], &all[1..=*count], &all[count + 1..]);
        let each = |rule: &dyn Fn(Element, Element) -> Element| -> Vec<_> {
            a.iter().zip(b).map(|(x, y)| rule(*x, *y)).collect()
        };
        let mut r = vec![Element::ZERO; *count];
        Element::vec_mul(&mut r, a, b);
        assert_eq!(Element::dot(a, b), r.iter().sum());
        Element::vec_add_assign(&mut r, a);
        Element::vec_scale_assign(&mut r, &k);
        Element::vec_sub_assign(&mut r, b);
        assert_eq!(r, each(&|x, y| (x * y + x) * k - y));
        let (mut low, mut high) = (a.to_vec(), b.to_vec());
        Element::butterflies(&mut low, &mut high, a);
        assert_eq!((low, high), (each(&|x, y| x + x * y), each(&|x, y| x - x * y)));
        r.iter_mut().step_by(5).for_each(|x| *x = Element::ZERO);
        let mut inverses = r.clone();
        Element::batch_invert(&mut inverses);
        for (x, inverse) in r.iter().zip(inverses) {
            assert_eq!(if *x == Element::ZERO { inverse + Element::ONE } else { x * inverse }, Element::ONE);
        }
    }
}

#[test]
#[should_panic(expected = "the slices differ in length")]
fn a_result_that_is_too_short() {
    Element::vec_mul(&mut [Element::ZERO], &numbers(2), &numbers(2));
}

#[test]
fn the_transform_evaluates_a_polynomial() {
    for log in if cfg!(miri) { &[0, 2][..] } else { &[0, 1, 2, 3, 6, 9, 15] } {
        let n = 1 << log;
        let Some(root) = Element::root_of_unity(n) else {
            assert!(*log > 2 && Ntt::new(vec![Element::ZERO; n]).is_none());
            continue;
        };
        let (ntt, coefficients) = (Ntt::new(vec![Element::ONE; n]).unwrap(), numbers(n));
        let mut values = coefficients.clone();
        ntt.forward(&mut values);
        let points = std::iter::successors(Some(Element::ONE), |x| Some(x * root));
        for (x, value) in points.zip(&values).step_by(n / 8 | 1) {
            assert_eq!(*value, coefficients.iter().rfold(Element::ZERO, |sum, each| sum * x + each));
        }
        ntt.inverse(&mut values);
        assert_eq!(values, coefficients);
        assert!(Ntt::with_root(vec![Element::ZERO; 2 * n], root).is_none());
    }
    assert!(Ntt::new([Element::ZERO; 3]).is_none() && Ntt::new([Element::ZERO; 0]).is_none());
    assert!(Ntt::with_root([Element::ZERO; 4], Element::from(2)).is_none());
}
