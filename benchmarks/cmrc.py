"""General Chinese prose: CMRC 2018, each passage a document with a meaningless name."""

import argparse
import json
import random
from pathlib import Path

from ibid import KnowledgeBase
from ibid.models.profiles import COMPACT_RERANKER, GRANITE_EMBEDDER


def write_corpus(squad: Path, folder: Path, count: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    passages = [passage for article in json.loads(squad.read_bytes())["data"] for passage in article["paragraphs"]]
    questions = []
    for number, passage in enumerate(passages):
        (folder / f"{number:04}.txt").write_text(passage["context"], "utf-8")
        questions += [{"question": item["question"], "document": f"{number:04}.txt"} for item in passage["qas"]]
    path = folder.with_name("questions.jsonl")
    path.write_text("\n".join(map(json.dumps, random.Random(0).sample(questions, count))))
    return path


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("squad", type=Path, help="dev.json")
    options.add_argument("work", type=Path, help="a folder for the passages and the bases")
    options.add_argument("--questions", type=int, default=300)
    options.add_argument("--precision", choices=["int8", "fp32"], default="int8")
    given = options.parse_args()
    questions = write_corpus(given.squad, given.work / "passages", given.questions)
    (folder := given.work / given.precision).mkdir(exist_ok=True)
    if given.precision == "fp32":
        models = {"embedder": GRANITE_EMBEDDER, "reranker": COMPACT_RERANKER}
        lines = [
            f"{role}.{key} = {json.dumps(value)}"
            for role, model in models.items()
            for key, value in model.model_dump(exclude={"int8"}, exclude_none=True).items()
        ]
        (folder / "ibid.toml").write_text("\n".join(['profile = "fp32"', "[profiles.fp32]", *lines]))
    with KnowledgeBase(folder, create=True) as base:
        base.add(given.work / "passages")
        print(base.evaluate(questions).model_dump_json(exclude={"misses", "ranks", "unknown_documents"}, indent=1))


if __name__ == "__main__":
    main()
