"""Run Wycheproof's vectors through the bundled programs, on this machine.

make check-wycheproof
"""

import json
import sys
from collections import Counter

from . import ours
from .native import Call, obstacle
from .peers import crate


def _xdh(function, size, test):
    """Our functions refuse nothing, so an "acceptable" vector must give its value too."""
    k, u = bytes.fromhex(test["private"]), bytes.fromhex(test["public"])
    if len(u) != size:
        return None
    result, _ = Call(function, [bytes(size), k, u]).outcome()
    return result.hex() == test["shared"]


def _ecdh(function, size, test):
    point = bytes.fromhex(test["public"])
    if len(point) != 1 + 2 * size or point[0] != 4:
        return None
    k = int(test["private"], 16).to_bytes(size, "big")
    result, flag = Call(function, [b"\xff" * 2 * size, k, point[1:]]).outcome()
    if test["result"] == "invalid":
        return not flag and not any(result)
    return flag == -1 and result[:size].hex() == test["shared"]


# The file, our command and function, the bytes of a scalar, and the judge of one vector. A judge
# gives None if the public value has a length or a compression that the function cannot be given.
SUITES = (
    ("x25519", "formula x25519", "f_x25519", 32, _xdh),
    ("x448", "formula x448", "f_x448", 56, _xdh),
    ("ecdh_secp256r1_ecpoint", "formula p256", "f_ecdh", 32, _ecdh),
    ("ecdh_secp384r1_ecpoint", "formula p384", "f_ecdh", 48, _ecdh),
)


def main():
    if reason := obstacle():
        sys.exit(f"Nothing can be run here: it {reason}.")
    has_failed = False
    for name, command, symbol, size, judge in SUITES:
        groups = json.loads((crate("wycheproof") / f"src/data/{name}_test.json").read_bytes())
        tests = [test for group in groups["testGroups"] for test in group["tests"]]
        library, _ = ours.built(command)
        verdicts = {test["tcId"]: judge(library[symbol], size, test) for test in tests}
        counts = Counter(verdicts.values())
        print(f"{name}: {counts[True]} pass, {counts[None]} are in another encoding")
        if failed := [number for number, verdict in verdicts.items() if verdict is False]:
            print(f"{name}: these FAIL: {failed}")
            has_failed = True
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
