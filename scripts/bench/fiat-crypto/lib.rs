//! Products of fiat-crypto, for C. A row can name any function here.

/// The result may be the same buffer as an operand, which fiat-crypto's references do not allow.
macro_rules! product {
    ($name:ident, $module:ident, $element:ident, $mul:ident) => {
        #[no_mangle]
        pub unsafe extern "C" fn $name(r: *mut u64, a: *const u64, b: *const u64) {
            use fiat_crypto::$module::{$element, $mul};
            let mut product = $element(Default::default());
            $mul(&mut product, &*a.cast(), &*b.cast());
            r.cast::<$element>().write(product);
        }
    };
}

product!(fiat_nistp256_montgomery_mul, p256_64, fiat_p256_montgomery_domain_field_element, fiat_p256_mul);
product!(fiat_nistp384_montgomery_mul, p384_64, fiat_p384_montgomery_domain_field_element, fiat_p384_mul);
product!(fiat_p434_montgomery_mul, p434_64, fiat_p434_montgomery_domain_field_element, fiat_p434_mul);
product!(
    fiat_secp256k1_montgomery_mul,
    secp256k1_montgomery_64,
    fiat_secp256k1_montgomery_montgomery_domain_field_element,
    fiat_secp256k1_montgomery_mul
);
