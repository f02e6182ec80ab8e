"""Modelled cycles at the default effort, with no wipe. Lower a bound when a change beats it.

`make test` checks one prime, and `make report` all of them.
"""

KERNELS = ("mul", "sqr", "add", "sub", "fp2_mul", "fp2_sqr", "inv")
# On cortex-m4f, under the fitted model.
REACHED = {
    "p434": (652, 495, 114, 121, 1980, 1443, 55782),
    "p503": (821, 625, 127, 135, 2473, 1811, 69915),
    "p610": (1242, 907, 153, 170, 3706, 2727, 100464),
    "p751": (1745, 1284, 180, 191, 5136, 3833, 145228),
    "p248_5": (163, 122, 63, 71, 604, 384, 21273),
    "p324_3": (289, 191, 78, 89, 1027, 685, 31945),
    "p376_65": (372, 252, 107, 97, 1260, 876, 39442),
    "p500_27": (565, 365, 104, 120, 1948, 1288, 66400),
    "p664_17": (932, 575, 128, 149, 3177, 2154, 106679),
    "csidh512": (1162, 960, 216, 162, 3362, 2622, 75506),
}
# mul, sqr and inv, by prime and form.
REACHED_ON_CURVES = {
    ("nistp256", "montgomery"): (215, 175, 22604),
    ("p25519", "plain"): (169, 126, 21105),
    ("secp256k1", "plain"): (219, 178, 22738),
}
# mul on cortex-m4.
REACHED_WITHOUT_FPU = {"p434": 717, "p751": 1963, "p248_5": 182, "csidh512": 1308}
# Instructions, and cycles by llvm-mca 19 for a Cortex-A57.
REACHED_ON_NEON = {
    "p503": {"mul": (490, 310), "sqr": (400, 240), "fp2_mul": (1370, 860)},
    "p751": {"mul": (980, 570), "sqr": (730, 460), "fp2_mul": (2800, 1640)},
}
