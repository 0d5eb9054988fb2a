"""How time and memory grow from a tenth of a long PDF or CSV file to the whole."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from reportlab.pdfgen.canvas import Canvas

WORDS = ["pump", "valve", "seal", "order", "plant", "margin", "supply", "copper", "export", "service", "region"]


def write_csv(path: Path, rows: int) -> None:
    seeded = random.Random(0)
    lines = (f"A{n},{seeded.choice(WORDS)},{seeded.randrange(9999)},{seeded.random() * 999:.2f}\n" for n in range(rows))
    path.write_text("Order,Item,Count,Price\n" + "".join(lines))


def write_pdf(path: Path, pages: int) -> None:
    seeded, canvas = random.Random(0), Canvas(str(path))
    for page in range(pages):
        canvas.drawString(60, 720, f"{page + 1} Report on the {seeded.choice(WORDS)}")
        canvas.drawString(60, 690, " ".join(seeded.choices(WORDS, k=12)) + ".")
        for row in range(4):
            canvas.drawString(60, 600 - 16 * row, seeded.choice(WORDS).title())
            for right in (400, 480):
                canvas.drawRightString(right, 600 - 16 * row, f"{seeded.randrange(3000, 99999):,}")
        canvas.showPage()
    canvas.save()


def measured(*arguments: object) -> tuple[float, int]:
    start, peak = time.perf_counter(), 0
    run = psutil.Popen([sys.executable, "-m", "ibid", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in (run, *run.children(True))))
        time.sleep(0.1)
    assert run.returncode == 0
    return round(time.perf_counter() - start, 1), peak >> 20


def main() -> None:
    kinds = {"pdf": (write_pdf, 2000), "csv": (write_csv, 200_000)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("kind", choices=kinds)
    options.add_argument("command", choices=["parse", "add"])
    given = options.parse_args()
    write, size = kinds[given.kind]
    results = {}
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as scratch:
            write(path := Path(scratch, f"long.{given.kind}"), count)
            results[count] = measured(given.command, path, "--base", Path(scratch, "base"))
    print(json.dumps({"seconds and MiB": results, "ratio": round(results[size][0] / results[size // 10][0], 1)}))


if __name__ == "__main__":
    main()
