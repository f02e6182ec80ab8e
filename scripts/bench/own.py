"""The tables that time one kind of our code against another, by `fieldsmith bench`."""

from figures import run, table

_SQISIGN = ("p248_5", "p376_65", "p500_27")


def ifma():
    command = "bench csidh512 p434 p500_27 --target x86-64,x86-64-ifma --ops mul,sqr --lanes 1,2,8"
    gains = {}
    for row in run(command):
        if row["target"] == "x86-64-ifma":
            cell = f"{row['median_ns']:.1f} ({row['ratio']:.2f})"
            gains.setdefault(f"{row['prime']}, `{row['kernel']}`", []).append(cell)
    head = ["ns for a call (gain)", "1 lane", "2 lanes", "8 lanes"]
    return head, [[label, *cells] for label, cells in gains.items()], [command]


def lanes():
    common = f"bench {' '.join(_SQISIGN)} --target x86-64 --simd"
    commands = {"one {}": f"{common} --ops theta_dbl,xdbladd"}
    commands["{}, 32 rounds"] = f"{common} --ops theta_dbl --repeat"
    gains = {}
    for label, command in commands.items():
        for row in (each for each in run(command) if each["code"].endswith("simd")):
            gains.setdefault(label.format(f"`{row['kernel']}`"), []).append(f"{row['ratio']:.1f}")
    return ["", *_SQISIGN], [[label, *cells] for label, cells in gains.items()], commands.values()


def block_of(make):
    head, rows, commands = make()
    return table(head, rows, *commands)


# By the name in its marker. They need AVX-512 IFMA.
OWN_TABLES = {"ifma": ifma, "lanes": lanes}
