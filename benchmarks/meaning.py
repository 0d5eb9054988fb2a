"""How long it takes to work out the meaning of a base's documents: python -m benchmarks.meaning BASE"""

import json
import sys
import time

from ibid import KnowledgeBase
from ibid.meaning.interpreting import meaning_of

if __name__ == "__main__":
    seconds = stored = 0.0
    with KnowledgeBase(sys.argv[1]) as base:
        for entry in base.parts.releases.named(None).entries:
            document, start = base.parts.canonicals.read(entry.content.canonical), time.process_time()
            stored += len(meaning_of(document).to_bytes())
            seconds += time.process_time() - start
    print(json.dumps({"seconds": round(seconds, 1), "kB": round(stored / 1000)}))
