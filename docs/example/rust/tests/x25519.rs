use hex_literal::hex;

const BASE_POINT: [u8; 32] = hex!("0900000000000000000000000000000000000000000000000000000000000000");

fn x25519(secret: &[u8; 32], point: &[u8; 32]) -> [u8; 32] {
    let mut result = [0; 32];
    curve::x25519(&mut result, secret, point);
    result
}

/// The exchange in section 6.1 of RFC 7748.
#[test]
fn alice_and_bob_agree() {
    let alice = hex!("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    let bob = hex!("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
    let shared = hex!("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
    assert_eq!(x25519(&alice, &x25519(&bob, &BASE_POINT)), shared);
    assert_eq!(x25519(&bob, &x25519(&alice, &BASE_POINT)), shared);
}
