"""How large and how quick `get_numbers` is, in a base of many companies with five annual reports each.

    python -m benchmarks.numbers SOURCE_BASE NEW_BASE QUESTIONS [--documents 2500]

Each report is a copy of one of the source's, with its whole meaning moved back by some years, and a few of its chunks.
Those that are never asked for have only their facts. The searches to compare with run in the source base,
on the questions.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.copies import Copier, publish
from ibid import KnowledgeBase
from ibid.meaning.line_items.numbers import Numbers
from ibid.meaning.periods.years import shifted
from ibid.meaning.record import Meaning
from ibid.read.answers import json_size
from ibid.releases.meanings import stored_meaning
from ibid.search.evaluation import read_questions

ITEMS = [
    "revenue", "gross_margin", "operating_income", "net_income", "eps_diluted", "total_assets", "cash", "capex",
    "operating_cash_flow", "free_cash_flow",
]  # fmt: skip
COMPANIES, YEARS, LAST_YEAR, CHUNKS, ROUNDS = 20, 5, 2024, 3, 5


def moved(meaning: Meaning, company: int, year: int) -> Meaning:
    years, calendar = year - meaning.calendar.year, meaning.calendar
    periods = [one.but(end=shifted(one.end, 12 * years)) for one in meaning.ledgers[0].periods]
    end = shifted(calendar.year_end, 12 * years)
    return meaning.but(
        calendar=calendar.but(year=year, year_end=end, ends=[shifted(day, 12 * years) for day in calendar.ends]),
        ledgers=[meaning.ledgers[0].but(periods=periods)],
        facts={"organisation": f"Company{company} Inc.", "kind": "annual report", "year": str(year), "date": str(end)},
    )


def build(source: Path, base: KnowledgeBase, documents: int) -> None:
    with KnowledgeBase(source) as real:
        reader = real.readers.at(None)
        annual = [entry.content.canonical for entry in reader.entries if entry.facts.get("kind") == "annual report"]
        meanings = [stored_meaning(real.parts.database, reader.config.chunk_set(one)) for one in sorted(annual)]
    copier, copies = Copier([source], CHUNKS), []
    for number in range(documents):
        company, back = divmod(number, YEARS)
        meaning = moved(meanings[company % len(meanings)], company, LAST_YEAR - back)
        is_asked = company < (ROUNDS + 1) * COMPANIES
        copies.append(copier.store(base, number, meaning if is_asked else meaning.but(tables=[], ledgers=[])))
    publish(base, copies)


def five_years(base: KnowledgeBase) -> Numbers:
    """Three items in the last five years, of the organisation whose answer is of middling length."""
    answers = []
    for name in base.readers.at(None).organisations.all:
        found = base.get_numbers(ITEMS[:1], organisations=[name.name]).numbers
        years = [one.period.label for one in found if one.period and one.period.months == 12][-YEARS:]
        answers.append(base.get_numbers(["revenue", "net_income", "capex"], organisations=[name.name], periods=years))
    whole = sorted((one for one in answers if len(one.numbers) == 3 * YEARS), key=json_size)
    return whole[len(whole) // 2]


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "base", "questions"):
        cli.add_argument(name, type=Path)
    cli.add_argument("--documents", type=int, default=2500)
    options = cli.parse_args()
    with KnowledgeBase(options.source) as real, KnowledgeBase(options.base, create=True) as base:
        if not base.releases():
            build(options.source, base, options.documents)
        real.warm_up()
        questions = [one.question for one in read_questions(options.questions)][:COMPANIES]
        search = statistics.mean(cpu_seconds(lambda text=text: real.search(text)) for text in questions)
        periods = [f"{LAST_YEAR - YEARS + 1}..{LAST_YEAR}"]
        small = five_years(real)
        first, again, count = [], [], 0
        for turn in range(1, ROUNDS + 1):
            names = [f"Company{turn * COMPANIES + one}" for one in range(COMPANIES)]
            for times in (first, again):
                times.append(
                    cpu_seconds(lambda names=names: base.get_numbers(ITEMS, organisations=names, periods=periods))
                )
            count = len(base.get_numbers(ITEMS, organisations=names, periods=periods).numbers)
    figures = {
        "five-year table": {
            "numbers": len(small.numbers),
            "characters": len(small.model_dump_json()),
            "over MCP": len(small.model_dump_json(exclude_defaults=True)),
        },
        "numbers in the grid": count,
        "CPU seconds": {"a search": search, "grid, first": statistics.median(first), "again": statistics.median(again)},
        "first grid over two searches": statistics.median(first) / (2 * search),
    }
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
