import argparse
import tempfile
from pathlib import Path

from ibid import KnowledgeBase
from tests.model.run import Run
from tests.support import InProcess

options = argparse.ArgumentParser()
options.add_argument("--steps", type=int, default=20_000)
options.add_argument("--seed", type=int, default=100)
given = options.parse_args()
with (
    tempfile.TemporaryDirectory() as folder,
    KnowledgeBase(Path(folder, "base"), create=True, workers=InProcess) as base,
):
    run = Run(base, Path(folder, "files"), given.seed)
    for number in range(1, given.steps + 1):
        run.step()
        if number % 1000 == 0:
            print(number, dict(run.done), flush=True)
    run.verify()
print(f"{given.steps} steps, and {run.checks} looks at a release as a principal, agree with the model.")
