"""Time and memory of `ibid add` on a folder, of adding it again, and of adding one more file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil


def measured_add(path: Path, base: Path) -> dict[str, object]:
    """Memory is the proportional set size of the command, its workers and PostgreSQL together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        add = psutil.Popen([sys.executable, "-m", "ibid", "add", path, "--base", base, "--json"], stdout=output)
        while add.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                roots = [add, psutil.Process(int((base / "postgres/data/postmaster.pid").read_text().split()[0]))]
                peak = max(peak, sum(p.memory_full_info().pss for root in roots for p in (root, *root.children(True))))
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                add.wait(1)
        seconds = time.perf_counter() - start
        output.seek(0)
        report = json.load(output)
    statuses = sorted({file["status"] for file in report["files"]})
    return {"seconds": round(seconds, 1), "peak_mib": peak >> 20, "statuses": statuses} | {
        key: report[key] for key in ("parsed", "embedded")
    }


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("base", type=Path, help="a new folder")
    given = options.parse_args()
    for name in ("first", "again"):
        print(name, json.dumps(measured_add(given.folder, given.base)), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        (extra := Path(scratch, "extra.md")).write_text("# One\n\nA short note.\n\n# Two\n\nAnother.")
        print("one more, of two chunks", json.dumps(measured_add(extra, given.base)))
    subprocess.run([sys.executable, "-m", "ibid", "release", "rollback", "--base", given.base], check=True)


if __name__ == "__main__":
    main()
