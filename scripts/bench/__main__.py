"""Time our code beside its peers, and write each whole table between its markers in the docs.

make bench [ONLY="WORD..."]
"""

import re
import sys

from common import ROOT
from figures import table

from .contest import OURS, checked_calls, least_times
from .crates import crate_table
from .native import cpu_name, obstacle
from .own import OWN_TABLES, block_of
from .peers import crate, crate_with
from .rows import IFMA, TABLES

PAGE = ROOT / "docs" / "performance.md"
CRATE = "crate"
UNITS = {"µs": 1e-6, "ns": 1e-9}


def _is_wanted(name, row, words):
    text = f"{name} {row.label} {row.command}".lower()
    return not words or any(word.lower() in text for word in words)


def _figure(time):
    return f"{time:.1f}" if time >= 1 else f"{time:.3f}"


def _cells(row, seconds, unit):
    if not seconds:
        return [row.label, f"skipped: {obstacle(row.needs)}", "", "", ""]
    own = seconds[OURS] / (row.lanes * row.work.laps)
    other, symbol = min((time, name) for name, time in seconds.items() if name != OURS)
    times = (_figure(each / UNITS[unit]) for each in (own, other))
    return [row.label, *times, f"{own / other:.2f}", f"`{symbol}`"]


def _block(rows, seconds, unit):
    head = ["", f"Ours, {unit}", f"Peer, {unit}", "Share", "The peer's routine"]
    cells = [_cells(row, seconds.get(row), unit) for row in rows]
    names = {crate_with(routine) for row in rows for routine in row.peers.split()}
    crates = " and ".join(crate(name).name for name in sorted(names))
    return f"{table(head, cells)}\nCPU: {cpu_name()}. Crates: {crates}.\n"


def _write(name, block):
    marked = re.compile(rf"(<!-- timed: {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, count = marked.subn(lambda m: m[1] + block + m[2], PAGE.read_text(encoding="utf-8"))
    if not count:
        sys.exit(f"{PAGE} has no marker for {name}")
    PAGE.write_text(text, encoding="utf-8")


def _time_own(name):
    if name != CRATE and (reason := obstacle(IFMA)):
        print(f"{name} is skipped: {reason}")
        return
    rows = crate_table() if name == CRATE else block_of(OWN_TABLES[name])
    print(block := f"{rows}\nCPU: {cpu_name()}.\n")
    _write(name, block)


def _time_beside_peers(wanted):
    timed = [row for rows in wanted.values() for row in rows if not obstacle(row.needs)]
    calls = {row: checked_calls(row) for row in timed}
    least = least_times([call for each in calls.values() for call in each.values()])
    seconds = {row: {name: least[x] for name, x in each.items()} for row, each in calls.items()}
    for name, (unit, rows) in TABLES.items():
        if wanted[name]:
            print(block := _block(wanted[name], seconds, unit))
        if len(wanted[name]) == len(rows):
            _write(name, block)


def main(words):
    if reason := obstacle():
        sys.exit(f"Nothing can be timed here: it {reason}.")
    own = [name for name in (*OWN_TABLES, CRATE) if name in words or not words]
    others = [word for word in words if word not in own]
    wanted = {
        name: [row for row in rows if _is_wanted(name, row, others) and (others or not words)]
        for name, (_, rows) in TABLES.items()
    }
    if not (own or any(wanted.values())):
        sys.exit(f"No row matches {' '.join(words)}; see scripts/bench/rows.py.")
    if any(wanted.values()):
        _time_beside_peers(wanted)
    for name in own:
        _time_own(name)


if __name__ == "__main__":
    main(sys.argv[1:])
