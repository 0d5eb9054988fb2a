"""What a page and a chunk cost, in seconds of one core and in bytes. It needs an idle machine."""

import argparse
import json
import time
from pathlib import Path

from ibid import KnowledgeBase
from ibid.index.segments import segments_of


def stored_bytes(base: KnowledgeBase) -> dict[str, int]:
    view = base.readers.at(None).view
    with base.parts.database.connection() as connection:
        ((whole, vectors),) = connection.execute(
            "SELECT sum(pg_total_relation_size(oid))::bigint, "
            "pg_total_relation_size(%s) + pg_total_relation_size('windows') "
            "FROM pg_class WHERE relnamespace = 'ibid'::regnamespace AND relkind = 'r'",
            [view.vectors.name],
        )
    cache = sum(
        segment.path.stat().st_size
        for segment in segments_of(view.release, base.parts.database, base.parts.home.segments)
    )
    return {"vectors": vectors, "other rows": whole - vectors, "BM25 cache": cache}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("base", type=Path, help="a new folder")
    given, began = options.parse_args(), {}
    with KnowledgeBase(given.base, create=True) as base:
        report = base.add(given.folder, progress=lambda stage, *_: began.setdefault(stage, time.perf_counter()))
        ended, cores = time.perf_counter(), base.settings.cores
        pages, chunks = base.status().pages, len(base.readers.at(None).view.bm25.owner)
        figures = {
            "pages": pages,
            "chunks": chunks,
            "vectors": report.embedded,
            "core seconds to parse a page": cores * (began["Indexing documents"] - began["Reading files"]) / pages,
            "core seconds to index a chunk": cores * (ended - began["Indexing documents"]) / chunks,
            "bytes of blobs a page": sum(base.parts.home.blobs.stored().values()) // pages,
            "bytes a chunk": {name: size // chunks for name, size in stored_bytes(base).items()},
        }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
