#include <stdio.h>
#include <string.h>

#include "curve.h"

static void from_hex(uint8_t bytes[32], const char *hex) {
    for (int i = 0; i < 32; i++) sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
}

int main(void) {
    uint8_t k[32], u[32], expected[32], r[32];

    /* The first test vector of RFC 7748, section 5.2. */
    from_hex(k, "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4");
    from_hex(u, "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c");
    from_hex(expected, "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552");

    /* The package chooses the code for this CPU, so there is nothing to check first. */
    curve_x25519(r, k, u);
    int differs = memcmp(r, expected, sizeof r) != 0;
    printf("the %s code %s RFC 7748\n", curve_implementation(), differs ? "fails" : "matches");
    return differs;
}
