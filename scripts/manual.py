"""Run every command and Python example that the manual shows, each page in a folder of its own.

python scripts/manual.py [PAGE...]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import ROOT
from figures import BLOCK

FENCED = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TIMED = re.compile(r"<!-- timed: .*?<!-- end -->", re.DOTALL)
# CI runs these itself, in the checkout.
OWN = re.compile(r"^make( test)?( +#.*)?$", re.MULTILINE)


def failure(page):
    """figures.py and `make bench` run the commands between their markers."""
    tools = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    environment["FIELDSMITH_CACHE"] = "off"
    environment.pop("MAKEFLAGS", None)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "docs", Path(folder, "docs"))
        Path(folder, ".venv").symlink_to(tools.parent)
        for language, code in FENCED.findall(TIMED.sub("", BLOCK.sub("", page.read_text()))):
            shell = ["bash", "-euxo", "pipefail", "-c", OWN.sub("", code)]
            command = shell if language == "sh" else [sys.executable, "-c", code]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True, check=False
            )
            if done.returncode:
                return f"{page}: exit status {done.returncode}\n{done.stderr[-2000:]}"
    return None


def main(arguments):
    pages = [*map(Path, arguments)] or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    with ThreadPoolExecutor(2) as pool:
        failures = list(filter(None, pool.map(failure, pages)))
    print("\n".join(failures) or f"The commands of {len(pages)} pages ran.")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
