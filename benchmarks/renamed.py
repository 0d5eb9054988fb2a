"""Evaluate a base's documents again under the names 001.pdf, 002.pdf and so on."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from ibid import KnowledgeBase
from ibid.search.evaluation import read_questions


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("base", type=Path)
    options.add_argument("questions", type=Path)
    given = options.parse_args()
    with KnowledgeBase(given.base) as base, tempfile.TemporaryDirectory() as scratch:
        listed = base.list_documents()
        names = {document.name: f"{number:03}.pdf" for number, document in enumerate(listed.documents, 1)}
        for document in listed.documents:
            shutil.copy(document.paths[0], Path(scratch, names[document.name]))
        base.remove([document.id for document in listed.documents])
        base.add(scratch)
        asked = [item.model_dump() | {"document": names[item.document]} for item in read_questions(given.questions)]
        (questions := Path(scratch, "questions.jsonl")).write_text("\n".join(map(json.dumps, asked)))
        print(base.evaluate(questions).model_dump_json(exclude={"misses", "ranks"}))
        base.activate(str(listed.release))


if __name__ == "__main__":
    main()
