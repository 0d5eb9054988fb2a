import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.kinds import KINDS
from tests.faults.world import world_in

WEIGHTS = {"restart PostgreSQL": 0.5, "move": 0.25, "copy": 0.25, "endpoint": 0.7}

options = argparse.ArgumentParser(description="Faults that come too late to hit anything are not counted.")
options.add_argument("--count", type=int, default=200)
options.add_argument("--seed", type=int, default=1)
options.add_argument("--kind", action="append", choices=KINDS)
given = options.parse_args()
survived = Counter()
with tempfile.TemporaryDirectory() as folder, world_in(Path(folder), given.seed) as world:
    kinds = [kind for kind in given.kind or KINDS if kind != "full disk" or os.path.ismount(folder)]
    if not os.path.ismount(folder):
        print("The full disk is left out: this account may not mount one.")
    while survived.total() < given.count:
        (kind,) = world.random.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds])
        print(survived.total() + 1, kind, end=": ", flush=True)
        print((hit := KINDS[kind](world)) or "too late")
        survived[f"{kind}: {hit}"] += bool(hit)
for what, count in sorted((+survived).items()):
    print(f"{count:4} {what}")
