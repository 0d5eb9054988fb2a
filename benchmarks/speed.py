"""ibid beside Haystack in one run, on every third file of a folder."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from benchmarks.peer import Peer
from ibid import KnowledgeBase
from ibid.search.evaluation import read_questions

IBID = [sys.executable, "-m", "ibid"]


def timed(action: Callable[..., object], *arguments: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = action(*arguments)
    return time.perf_counter() - start, result


def command(*arguments: object) -> float:
    return timed(lambda: subprocess.run(list(map(str, arguments)), check=True, capture_output=True))[0]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("questions", type=Path)
    options.add_argument("base", type=Path, help="a new folder")
    given = options.parse_args()
    files = sorted(given.folder.glob("*.pdf"))[::3]
    asked = [item for item in read_questions(given.questions) if item.document in {file.name for file in files}]

    def queries(search: Callable[[str], list]) -> dict[str, float]:
        search("warm up")
        results = [timed(search, item.question) for item in asked]
        tops = [list(dict.fromkeys(pages))[:5] for _, pages in results]
        hits = [any((item.document, page) in top for page in item.pages) for item, top in zip(asked, tops, strict=True)]
        return {"seconds": mean(seconds for seconds, _ in results), "hit@5": mean(hits)}

    # Both start with their models on disk. The peer's are loaded before its clock starts, and ibid's after.
    command(*IBID, "models", "fetch")
    peer = Peer()
    ingest = {"ibid": command(*IBID, "add", *files, "--base", given.base), "peer": timed(peer.ingest, files)[0]}
    with KnowledgeBase(given.base) as base:
        pages = base.status().pages
        query = {
            "peer": queries(peer.search),
            "ibid": queries(lambda text: [(hit.document.name, hit.page) for hit in base.search(text).hits]),
            "no rerank": queries(
                lambda text: [(hit.document.name, hit.page) for hit in base.search(text, rerank=False).hits]
            ),
        }
    cold = {
        "ibid search": min(command(*IBID, "search", asked[0].question, "--base", given.base) for _ in range(3)),
        "import": min(command(sys.executable, "-c", "import sentence_transformers") for _ in range(3)),
    }
    ratios = {
        "ingest": ingest["ibid"] / ingest["peer"],
        "query": query["ibid"]["seconds"] / query["peer"]["seconds"],
        "query without reranking": query["no rerank"]["seconds"] / query["peer"]["seconds"],
        "cold search": cold["ibid search"] / cold["import"],
    }
    sizes = {"files": len(files), "pages": pages, "questions": len(asked)}
    print(json.dumps(sizes | {"ingest": ingest, "query": query, "cold": cold, "ratios": ratios}, indent=1))


if __name__ == "__main__":
    main()
