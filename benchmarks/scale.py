"""Searching, recall and publishing in a base of a million chunks, against one of a tenth of that."""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import accumulate, count
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.copies import Copier, build, publish
from benchmarks.cost import stored_bytes
from ibid import KnowledgeBase
from ibid.access.policy import DEFAULT_COLLECTION
from ibid.catalog.manifest import Entry
from ibid.index.scoring import Scoring
from ibid.models.quantised import QuantisedEmbedder
from ibid.search.evaluation import read_questions
from ibid.search.lexical import Lexical
from ibid.search.ranking import DEPTH
from ibid.search.routing import Router
from ibid.search.view import FEW, View

STAGES = {
    "route": [(Router, "route")],
    "embed": [(QuantisedEmbedder, "embed")],
    "bm25": [(Scoring, "__init__"), (Lexical, "best"), (Lexical, "best_of")],
    "vectors": [(View, "nearest")],
}
NARROW = {"lot": "0"}  # one of 200
OLD_RELEASES = 50
Bases = dict[str, KnowledgeBase]


def report(name: str, figures: object) -> None:
    print(name, json.dumps(figures), flush=True)


def seconds(action: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def time_stages() -> Counter[str]:
    spent: Counter[str] = Counter()

    def timed(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            start, result = time.perf_counter(), method(*arguments, **options)
            spent[stage] += time.perf_counter() - start
            return result

        return call

    for stage, methods in STAGES.items():
        for owner, name in methods:
            setattr(owner, name, timed(stage, getattr(owner, name)))
    return spent


def without_names(base: KnowledgeBase, question: str) -> str:
    view = base.readers.at(None).view
    return view.router.route(
        question, view.everything(), view.organisations(view.everything()).named_in(question)
    ).topic


def latency(bases: Bases, questions: list[str], spent: Counter[str], **options: Any) -> dict[str, object]:
    """The p95 in milliseconds. The bases take turns, after one round that reads their files into memory."""
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for turn, question in enumerate(questions * 3):
        for size, base in bases.items():
            spent.clear()
            whole = seconds(base.search, question, rerank=False, **options)
            stages = {stage: spent[stage] for stage in STAGES} | {"rest": whole - spent.total(), "whole": whole}
            for stage, taken in stages.items() if turn >= len(questions) else ():
                times[size][stage].append(1000 * taken)
    p95 = {
        size: {stage: round(np.percentile(taken, 95), 1) for stage, taken in own.items()} for size, own in times.items()
    }
    return p95 | {"ratio": round(p95["large"]["whole"] / p95["small"]["whole"], 2)}


def recall(base: KnowledgeBase, questions: list[str], wanted: Callable[[Entry], bool] = bool) -> float:
    """Of the ten nearest by an exact scan, the share among the first ten of the search's vector stage."""
    view = base.readers.at(None).view
    documents = view.texts(view.documents(entry.id for entry in view.release.entries if wanted(entry)))
    sets = view.chunk_sets[documents]
    shares = []
    for vector in base.parts.models.embedder(view.release.config.profile.embedder).embed(questions, queries=True):
        found = view.nearest(vector, documents, 2 * DEPTH)
        exact = view.vectors.nearest(vector, sets, 10, "exactly" if documents.mean() > FEW else "among_few")
        shares.append(len({view.number(*row[:2]) for row in exact} & set(sorted(found, key=found.get)[-10:])) / 10)
    return round(float(np.mean(shares)), 3)


def publishing(bases: Bases, copier: Copier, builds: dict[str, float]) -> dict[str, object]:
    """The mean seconds for one new document, until it can be searched."""
    numbers = [10**6 + len(bases["large"].releases()) + turn for turn in range(OLD_RELEASES)]

    def add(base: KnowledgeBase, number: int) -> None:
        publish(base, [copier.store(base, number)])

    for base in bases.values():  # as on a server; in a second run it is no longer the first release
        base.open_active()
    small, large = np.mean([[seconds(add, base, number) for base in bases.values()] for number in numbers], axis=0)
    figures = {"small": small, "large": large, "ratio": large / small, "of a build": large / builds["large"]}
    return {"chunks": np.mean(list(map(copier.size, numbers)))} | {k: round(v, 4) for k, v in figures.items()}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path, help="where the two bases are built, or were")
    options.add_argument("--sources", type=Path, nargs="+", required=True, help="bases of real documents")
    options.add_argument("--questions", type=Path, nargs="+", required=True)
    options.add_argument("--chunks", type=int, default=1_000_000)
    options.add_argument("--longest", type=int, default=10_000, help="cut the originals after this many chunks")
    options.add_argument("--steps", nargs="*", default=["search", "recall", "publish", "thin"])
    given = options.parse_args()
    copier, bases, builds = Copier(given.sources, given.longest), {}, {}
    with ExitStack() as opened:
        for size, chunks in (("small", given.chunks // 10), ("large", given.chunks)):
            base = bases[size] = opened.enter_context(KnowledgeBase(given.folder / size, create=True))
            if not (record := given.folder / f"{size}.seconds").exists():
                totals = accumulate(map(copier.size, count()))
                documents = next(number for number, total in enumerate(totals, 1) if total >= chunks)
                record.write_text(str(seconds(build, base, copier, documents)))
            view, builds[size] = base.readers.at("r1").view, float(record.read_text())
            report(
                size, {"documents": len(view.release.listings), "chunks": len(view.bm25.owner), "seconds": builds[size]}
            )
            report("bytes a chunk", {name: taken // chunks for name, taken in stored_bytes(base).items()})
        asked = [item.question for path in given.questions for item in read_questions(path)]
        bare, large = [without_names(bases["large"], question) for question in asked], bases["large"]
        if "search" in given.steps:
            spent = time_stages()
            report("as asked", latency(bases, asked, spent))
            report("without names", latency(bases, bare, spent))
            report("filtered to 0.5%", latency(bases, bare, spent, where=NARROW))
            restricted = {size: base.restricted_to([DEFAULT_COLLECTION]) for size, base in bases.items()}
            report("by a restricted token", latency(restricted, asked, spent))
        if "recall" in given.steps:
            filters = {
                "none": bool,
                "0.5%": lambda entry: entry.facts["lot"] == "0",
                "5%": lambda entry: int(entry.facts["lot"]) < 10,
                # Near each other, and mostly far from the question: the hard case for a graph.
                "copies of one original in six": lambda entry: int(entry.name[:-4]) % len(copier.originals) % 6 == 0,
            }
            report("recall", {name: recall(large, bare, wanted) for name, wanted in filters.items()})
        if "publish" in given.steps:
            report("publishing", publishing(bases, copier, builds))
        if "thin" in given.steps:
            # What the active release lacks stays in the graph, and the scan must pass it by.
            large.remove([entry.id for entry in large.readers.at(None).entries if int(entry.facts["lot"]) >= 150])
            report(f"recall with {len(large.releases()) - 1} old releases, a quarter dropped", recall(large, bare))


if __name__ == "__main__":
    main()
