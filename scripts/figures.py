"""Work out the deterministic figures in the docs, and write them between their markers.

python scripts/figures.py [--check] [BLOCK...]
"""

import json
import re
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from operator import le
from statistics import geometric_mean

from common import ROOT, build, fieldsmith, llvm_mca, traced_mca
from reached import KERNELS, REACHED, REACHED_ON_CURVES, REACHED_ON_NEON, REACHED_WITHOUT_FPU

import emulate
from emulate.model.formulas import load_source
from generator import compile_formula, generate, load_spec
from generator.reports.comparison import cycles_of
from generator.reports.published import published_rows

PAGES = ("docs/performance.md", "docs/assurance.md", "README.md")
BLOCK = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
SIKE = ("p434", "p503", "p610", "p751")
M4 = f"compare {' '.join(REACHED)} --target cortex-m4f --ops {','.join(KERNELS)}"
NO_FPU = f"compare {' '.join(REACHED_WITHOUT_FPU)} --target cortex-m4 --ops mul"
ON_CURVES = ("mul", "sqr", "inv")


@cache
def run(command):
    done = fieldsmith(*shlex.split(command), "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def find(rows, **wanted):
    """A value of `code` may be part of it."""
    for row in rows:
        if all(v in row[k] if k == "code" else row[k] == v for k, v in wanted.items()):
            return row
    return {}


def cycles(command, **wanted):
    row = find(run(command), **wanted)
    return round(cycles_of(row) * row.get("lanes", 1))


def theirs(prime, target, kernel, column, code=""):
    rows = published_rows(load_spec(prime).p, [target], [kernel])
    return min((row[column] for row in rows if column in row and code in row["code"]), default=None)


def beside(ours, other):
    return f"{ours} ({other})" if other else ours


def table(head, rows, *commands):
    rule = ["---", *["---:"] * (len(head) - 1)]
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, rule, *rows)]
    shown = "".join(f"fieldsmith {command}\n" for command in commands)
    return f"```sh\n{shown}```\n\n" * bool(commands) + "\n".join(lines) + "\n"


def _m4_row(prime, kernels):
    ours = (cycles(M4, prime=prime, kernel=kernel) for kernel in kernels)
    peers = (theirs(prime, "cortex-m4f", kernel, "modelled_cycles_fitted") for kernel in kernels)
    return [prime, *map(beside, ours, peers)]


def m4():
    without = {prime: cycles(NO_FPU, prime=prime) for prime in REACHED_WITHOUT_FPU}
    rows = [[*_m4_row(prime, KERNELS), without.get(prime, "")] for prime in REACHED]
    return table(["Prime", *(f"`{k}`" for k in KERNELS), "`mul`, no FPU"], rows, M4, NO_FPU)


def _on_curve(prime, form):
    return f"compare {prime} --target cortex-m4f --form {form} --ops {','.join(ON_CURVES)}"


def bounds():
    """It has no table. Without its wipe, no kernel may be slower than it has been, or than a peer."""
    for prime, mosts in REACHED.items():
        for kernel, most in zip(KERNELS, mosts, strict=True):
            row = find(run(f"{M4} --no-wipe"), prime=prime, kernel=kernel)
            assert row["modelled_cycles_fitted"] <= most, f"{prime} {kernel} got slower"
            peer = theirs(prime, "cortex-m4f", kernel, "modelled_cycles_manual")
            assert not peer or row["modelled_cycles_manual"] < peer
    for prime, most in REACHED_WITHOUT_FPU.items():
        assert cycles(f"{NO_FPU} --no-wipe", prime=prime) <= most, f"{prime} got slower"
    for (prime, form), mosts in REACHED_ON_CURVES.items():
        for kernel, most in zip(ON_CURVES, mosts, strict=True):
            command = f"{_on_curve(prime, form)} --no-wipe"
            assert cycles(command, kernel=kernel) <= most, f"{prime} {kernel} got slower"
    for prime, mosts in REACHED_ON_NEON.items():
        found = _by_llvm(prime, "armv7-neon", list(mosts), "thumbv7a", "cortex-a57", wipe=False)
        for ours, most in zip(found, mosts.values(), strict=True):
            assert all(map(le, ours, most)), f"{prime} got slower on NEON"
    return ""


def wiping():
    primes, kernels = ("p248_5", "p434", "p751"), ("add", "mul", "inv", "xdbl", "xdbladd")
    targets, rows = ("cortex-m4f", "aarch64", "x86-64"), []
    command = f"compare {' '.join(primes)} --target {','.join(targets)} --ops {','.join(kernels)}"
    commands = command, f"{command} --no-wipe"
    for target in targets:
        rows.append([f"`{target}`"])
        for kernel in kernels:
            wiped, bare = (
                geometric_mean(cycles(each, prime=x, target=target, kernel=kernel) for x in primes)
                for each in commands
            )
            rows[-1].append(f"{wiped / bare - 1:.1%}")
    return table(["More cycles", *(f"`{k}`" for k in kernels)], rows, *commands)


def headline():
    kernels = ("mul", "sqr", "add", "fp2_mul")
    rows = [_m4_row(prime, kernels) for prime in ("p248_5", "p434", "p751", "csidh512")]
    return table(["Modelled Cortex-M4 cycles", *(f"`{k}`" for k in kernels)], rows)


def example():
    command = 'generate "2^216*3^137-1" --target cortex-m4f --ops mul,sqr,add -o build'
    with tempfile.TemporaryDirectory() as folder:
        done = fieldsmith(*shlex.split(command), cwd=folder)
    assert done.returncode == 0, done.stderr
    return f"```sh\nfieldsmith {command}\n```\n\n```\n{done.stdout}```\n"


def _counted(make):
    with tempfile.TemporaryDirectory() as folder:
        return emulate.check(make(folder), test=False, prove=False)


def size():
    rows = []
    for goal in ("speed", "size"):
        report = _counted(lambda folder, g=goal: build(folder, "p434", effort=1, optimize=g))
        costs = (report.kernels[k].counts.modelled_cycles["fitted"] for k in ("mul", "fp2_mul"))
        rows.append([f"`{goal}`", report.code_bytes, *costs])
    return table(["`--optimize`", "Bytes for all of p434", "`mul`", "`fp2_mul`"], rows)


def thesis():
    command = "compare p503 p610 p751 --target cortex-m4f --ops mul_wide,redc"
    rows = [
        [prime]
        + [
            beside(
                cycles(command, prime=prime, kernel=k),
                theirs(prime, "cortex-m4f", k, "board_cycles"),
            )
            for k in ("mul_wide", "redc")
        ]
        for prime in SIKE[1:]
    ]
    return table(["Prime", "`mul_wide`", "`redc`"], rows, command)


def umaal():
    methods, rows = ("product-scanning", "large-radix"), []
    command = (
        f"compare p751 p765 p765z p750zz --target armv7-a --ops redc --redc {','.join(methods)}"
    )
    for prime in ("p751", "p765", "p765z", "p750zz"):
        for method in methods:
            row = find(run(command), prime=prime, code=method)
            ours = row["multiplies"], row["instructions"], round(cycles_of(row))
            assert method != "large-radix" or row["instructions"] <= 900
            columns = ("multiplies", "instructions", "board_cycles")
            paper = (theirs(prime, "armv7-a", "redc", column, method) for column in columns)
            rows.append([f"{prime}, `{method}`", *map(beside, ours, paper)])
    return table(["`redc`", "Multiplies", "Instructions", "Cortex-A8 cycles"], rows, command)


def _by_llvm(prime, target, kernels, triple, core, **options):
    """For each kernel, its instructions and its cycles."""
    with tempfile.TemporaryDirectory() as folder:
        manifest = build(folder, prime, target, effort=1, ops=kernels, **options)
        rows = emulate.check(manifest, test=False, prove=False).kernels
        return [(rows[k].counts.instructions, llvm_mca(manifest, k, triple, core)) for k in kernels]


def neon():
    kernels, rows = ("mul", "sqr", "fp2_mul"), []
    for prime in REACHED_ON_NEON:
        found = _by_llvm(prime, "armv7-neon", kernels, "thumbv7a", "cortex-a57")
        for index, column in enumerate(("instructions", "llvm-mca_cycles")):
            ours = [pair[index] for pair in found]
            peers = (theirs(prime, "armv7-neon", kernel, column) for kernel in kernels)
            rows.append([f"{prime}, {column.rpartition('_')[2]}", *map(beside, ours, peers)])
    return table(["", *(f"`{k}`" for k in kernels)], rows)


def neon_cores():
    cores, rows = ("a7", "a8", "a15"), []
    cpus = ",".join(f"cortex-{core}" for core in cores)
    command = f"compare p503 --target armv7-a,armv7-neon --cpu {cpus} --ops mul"
    for target, label in (("armv7-a", "UMAAL"), ("armv7-neon", "NEON")):
        ours = (cycles(command, target=target, code=f"cortex-{core}") for core in cores)
        paper = (theirs("p503", target, "mul", f"board_cycles_{core}") for core in cores)
        rows.append([label, *map(beside, ours, paper)])
    return table(["p503 `mul`", *(f"Cortex-{core.upper()}" for core in cores)], rows, command)


def aarch64():
    rows = []
    for index, core, column in ((1, "n1", "llvm-mca_cycles"), (0, "v1", "instructions")):
        cpu, row = f"neoverse-{core}", []
        for prime in SIKE:
            [found] = _by_llvm(prime, "aarch64", ["mul"], "aarch64", cpu, cpu=cpu)
            row.append(beside(found[index], theirs(prime, "aarch64", "mul", column)))
        rows.append([f"`--cpu {cpu}`: {column.rpartition('_')[2]}", *row])
    return table(["`mul`", *SIKE], rows)


def curves():
    rows, commands = [], []
    for prime, form in REACHED_ON_CURVES:
        commands.append(_on_curve(prime, form))
        ours = [cycles(commands[-1], kernel=kernel) for kernel in ON_CURVES]
        peers = (theirs(prime, "cortex-m4f", k, "modelled_cycles_fitted") for k in ON_CURVES)
        rows.append([f"{prime}, {form}", *map(beside, ours, peers)])
    return table(["Prime and form", *(f"`{k}`" for k in ON_CURVES)], rows, *commands)


def curves_aarch64():
    forms = {"nistp256": "montgomery", "nistp384": "plain", "nistp521": "montgomery"}
    forms |= {"p25519": "plain", "secp256k1": "plain"}
    kernels, cores, rows = ("mul", "sqr", "inv"), ("N1", "V1"), []
    for prime, form in forms.items():
        rows.append([f"{prime}, {form}"])
        for core in cores:
            cpu = f"neoverse-{core.lower()}"
            with tempfile.TemporaryDirectory() as folder:
                path = build(folder, prime, "aarch64", effort=1, ops=kernels, cpu=cpu, form=form)
                for kernel, price in zip(kernels, (llvm_mca, llvm_mca, traced_mca), strict=True):
                    peers = published_rows(load_spec(prime).p, ["aarch64"], [kernel])
                    peer = next((x["llvm-mca_cycles"] for x in peers if core in x["measure"]), None)
                    rows[-1].append(beside(price(path, kernel, "aarch64", cpu), peer))
    return table(["Prime and form", *(f"{core} `{k}`" for core in cores for k in kernels)], rows)


def karatsuba_reduction():
    cores, rows = ("neoverse-n1", "cortex-a72", "a64fx"), []
    command = f"compare p503 --target aarch64 --ops redc --redc interleaved,karatsuba --cpu {','.join(cores)}"
    for core in cores:
        pair = [
            find(run(command), code=f"redc={m} cpu={core}") for m in ("interleaved", "karatsuba")
        ]
        cells = (f"{cycles_of(row):.0f}, with {row['multiplies']} multiplies" for row in pair)
        rows.append([core, *cells, f"{cycles_of(pair[0]) / cycles_of(pair[1]):.2f}"])
    return table(["p503 `redc`", "`interleaved`", "`karatsuba`", "Gain"], rows, command)


def sve():
    command = "compare csidh512 --target aarch64,aarch64-sve --cpu a64fx --ops mul,sqr --lanes 1,2 --redc parallel,serial"
    scalar = cycles(command, target="aarch64", kernel="mul")
    rows = [["`aarch64`", f"{scalar} (407)", "", "", ""]]
    for lanes in (1, 2):
        serial, mul, sqr = (
            cycles(command, kernel=kernel, code=f"redc={method} lanes={lanes}")
            for kernel, method in (("mul", "serial"), ("mul", "parallel"), ("sqr", "parallel"))
        )
        paper = theirs("csidh512", "aarch64-sve", "mul", "board_cycles") if lanes == 1 else None
        rows.append(
            [f"`--lanes {lanes}`", serial, beside(mul, paper), f"{lanes * scalar / mul:.2f}", sqr]
        )
    return table(
        ["csidh512", "`mul`, serial", "`mul`, parallel", "Gain", "`sqr`, parallel"], rows, command
    )


def methods():
    names, rows = ("strips", "blocks", "karatsuba", "product-scanning"), []
    commands = [
        f'compare p248_5 p434 p751 "2^2048-1557" --target cortex-m4f --ops mul_wide --mul {",".join(names)}',
        f"compare p248_5 p434 p751 --target armv7-a --ops mul_wide --mul {','.join(names)}",
        f"compare p248_5 p434 p751 --target cortex-m4f --ops sqr_wide --mul {','.join(names)}",
    ]
    for command in commands:
        for first in run(command)[:: len(names)]:
            costs = [cycles(command, prime=first["prime"], code=name) for name in names]
            label = f"{first['target']}, `{first['kernel']}`, {-(-first['bits'] // 32)} words"
            rows.append([label, *(f"**{n}**" if n == min(costs) else n for n in costs)])
    return table(["", *(f"`{name}`" for name in names)], rows, *commands)


def formulas():
    rows = []
    for name in ("xdbladd", "isog4"):
        for prime in ("p434", "p500_27"):
            plain, fused = (
                _counted(compile_formula(name, prime, "cortex-m4f", plain=is_plain).write)
                .kernels[name]
                .counts.modelled_cycles["fitted"]
                for is_plain in (True, False)
            )
            assert fused <= 0.95 * plain
            rows.append([f"`{name}`, {prime}", plain, fused, f"{1 - fused / plain:.1%}"])
    return table(["Formula", "`--plain`", "Fused", "Saved"], rows)


def programs():
    cores = ("cortex-m4f", "cortex-m4"), ("aarch64", "neoverse-v1"), ("aarch64", "neoverse-n1")
    rows = []
    for name, function in (("x25519", "x25519"), ("p256", "ecdh")):
        rows.append([f"`{name}`"])
        for target, cpu in cores:
            report = _counted(compile_formula(name, None, target, cpu=cpu).write)
            counts = report.kernels[function].counts
            rows[-1].append(f"{next(iter(counts.modelled_cycles.values()))} ({counts.code_bytes})")
    return table(["Modelled cycles (bytes)", "Cortex-M4F", "Neoverse V1", "Neoverse N1"], rows)


def pairings():
    cores = ("cortex-m4f", "cortex-m4"), ("aarch64", "neoverse-v1"), ("aarch64", "neoverse-n1")
    functions = ("pairing", "g1_mul", "g2_mul")
    rows = []
    for curve in ("bls12_381", "bn254"):
        source = replace(load_source(f"{curve}_pairing"), wanted=functions)
        reports = [_counted(compile_formula(source, None, x, cpu=cpu).write) for x, cpu in cores]
        for function in functions:
            rows.append([f"{curve}, `{function}`"])
            for counts in (report.kernels[function].counts for report in reports):
                thousands = round(next(iter(counts.modelled_cycles.values())) / 1000)
                rows[-1].append(f"{thousands} ({counts.code_bytes}, {counts.stack_bytes})")
    heading = "Thousands of modelled cycles (bytes of code, of stack)"
    return table([heading, "Cortex-M4F", "Neoverse V1", "Neoverse N1"], rows)


def in_lanes():
    rows = []
    for target, triple, core, cpu in (
        ("aarch64", "aarch64", "neoverse-n1", "neoverse-n1"),
        ("armv7-a", "thumbv7a", "cortex-a57", None),
    ):
        makers = {
            "theta_dbl": partial(compile_formula, "theta_dbl", "p324_3", target),
            "fp2_mul": partial(generate, "p324_3", target, ops=["fp2_mul"]),
        }
        for name, make in makers.items():
            with tempfile.TemporaryDirectory() as folder:
                paths = (make(cpu=cpu, simd=simd).write(folder) for simd in (False, True))
                scalar, lanes = (traced_mca(path, name, triple, core) for path in paths)
            rows.append([f"`{name}`, `{target}`, {core}", scalar, lanes, f"{lanes / scalar:.2f}"])
    return table(["p324_3", "Scalar", "`--simd`", "Share"], rows)


def trusted():
    parts = {
        "proof/kernel": "The proof kernel, which checks each step.",
        "proof/machine": "Registers, memory and words, as the instructions see them.",
        "proof/contracts": "What must be shown for a contract to hold, for calls and loops too.",
        "isa": "The decoding and meaning of each instruction. The timing tables are here too.",
        "model": "What each operation, program and formula means, and the reading of a manifest.",
    }
    rows = []
    for name, job in parts.items():
        paths = (ROOT / "emulate" / name).rglob("*.py")
        lines = sum(len(path.read_text().splitlines()) for path in paths)
        rows.append([f"`emulate/{name}/`: {job}", round(lines, -2 if lines > 1000 else -1)])
    return table(["Files", "Lines, rounded"], rows)


def exchange():
    commands = [f"exchange {prime} --multipliers 6,8,10" for prime in ("p503", "p751")]
    rows = [
        [
            f"{row['prime']}, {row['multipliers']}",
            f"{row['simulated_cycles'] / 1e6:.2f} ({row['published_cycles'] / 1e6:.2f})",
            f"{row['multiplier_use_percent']}%",
            f"{row['adder_use_percent']}%",
            row["ROM_words"],
            f"{row['overlap_gain']:.2f}",
        ]
        for command in commands
        for row in run(command)
    ]
    head = [
        "Multipliers",
        "Million cycles",
        "Multiplier use",
        "Adder use",
        "ROM words",
        "Overlap gain",
    ]
    return table(head, rows, *commands)


# The longest come first.
BLOCKS = (
    m4,
    bounds,
    wiping,
    exchange,
    methods,
    curves_aarch64,
    formulas,
    programs,
    pairings,
    in_lanes,
    neon_cores,
    size,
    neon,
)
BLOCKS += (aarch64, umaal, sve, curves, thesis, karatsuba_reduction, example, trusted)


def refreshed(text, blocks):
    return BLOCK.sub(lambda m: m[1] + blocks[m[2]] + m[3] if m[2] in blocks else m[0], text)


def _computed(block):
    """The headline reuses the run of its block, so it is made in the same process."""
    return {each.__name__: each() for each in ((m4, headline) if block is m4 else (block,))}


def main(arguments):
    only, stale = set(arguments) - {"--check"}, []
    wanted = [block for block in BLOCKS if not only or block.__name__ in only]
    with ProcessPoolExecutor(2) as pool:
        blocks = {name: text for each in pool.map(_computed, wanted) for name, text in each.items()}
    for name in PAGES:
        text = (ROOT / name).read_text()
        assert only or {m[2] for m in BLOCK.finditer(text)} <= blocks.keys()
        stale += [(name, m[2]) for m in BLOCK.finditer(text) if refreshed(m[0], blocks) != m[0]]
        if "--check" not in arguments:
            (ROOT / name).write_text(refreshed(text, blocks))
    for name, block in stale:
        print(
            f"{name}: {block} {'is stale; run make report' if '--check' in arguments else 'rewritten'}"
        )
    return int(bool(stale) and "--check" in arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
