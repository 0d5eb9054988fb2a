"""`get_numbers` against labelled items, each asked of its own document.

    python -m benchmarks.line_items BASE LABELS... [--misses]

A label is a line of JSON: document, item, end, months, amount, currency and forecast.
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

from ibid import KnowledgeBase
from ibid.meaning.line_items.numbers import Number


def verdict(label: dict[str, Any], said: list[Number]) -> str:
    def is_right(number: Number) -> bool:
        is_same = math.isclose(number.amount, label["amount"], rel_tol=1e-6) and number.currency == label["currency"]
        return is_same and (number.basis == "forecast") == label["forecast"]

    return "missing" if not said else "right" if all(map(is_right, said)) else "wrong"


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("base")
    cli.add_argument("labels", type=Path, nargs="+")
    cli.add_argument("--misses", action="store_true")
    options, count = cli.parse_args(), Counter[str]()
    with KnowledgeBase(options.base) as base:
        for label in (json.loads(line) for file in options.labels for line in file.read_text("utf-8").splitlines()):
            answer = base.get_numbers([label["item"]], periods=[label["end"]], documents=[label["document"]])
            said = [one for one in answer.numbers if one.period and one.period.months == label["months"]]
            said = [one for one in said if one.currency == label["currency"]] or said  # a broker may cover two listings
            count[result := verdict(label, said)] += 1
            if options.misses and result != "right":
                got = [(one.amount, one.currency, one.basis, one.sources[0].page, one.sources[0].row) for one in said]
                print(label, got or [one.reason for one in answer.missing])
    shares = {key: round(count[key] / count.total(), 3) for key in ("right", "wrong", "missing")}
    print(json.dumps({"numbers": count.total(), **shares}))


if __name__ == "__main__":
    main()
