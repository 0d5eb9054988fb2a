"""Any sequence of changes leaves a base as it leaves a few dictionaries."""

import random
from contextlib import nullcontext
from pathlib import Path

import pytest

from ibid.errors import NotFoundError
from tests.support import InProcess

PATHS = ["a.txt", "b.txt", "c.txt", "d.txt"]
WORDS = ["walrus", "xylophone", "yacht", "zebra", "quartz"]


class Model:
    def __init__(self):
        self.releases, self.stack, self.last = {}, [], 0

    @property
    def files(self):
        return self.releases[self.stack[-1]] if self.stack else {}

    def publish(self, files):
        if files != self.files:
            self.last += 1
            self.releases[f"r{self.last}"] = files
            self.activate(f"r{self.last}")

    def activate(self, name):
        self.stack += [name] * (self.stack[-1:] != [name])

    def prune(self, keep):
        kept = {*list(self.releases)[-keep:], self.stack[-1]}
        self.releases, stack, self.stack = {n: f for n, f in self.releases.items() if n in kept}, self.stack, []
        for name in filter(kept.__contains__, stack):
            self.activate(name)


def step(chance, base, model, write):
    action = chance.choice(["add", "add", "sync", "remove", "activate", "rollback", "prune"]) if model.stack else "add"
    if action in ("add", "sync"):
        files = {path: chance.choice(WORDS) for path in chance.sample(PATHS, chance.randint(1, 3))}
        paths = [write(path, f"The {word} is here.") for path, word in files.items()]
        for path in set(paths[0].parent.iterdir()) - set(paths):
            path.unlink()
        assert (base.add(paths) if action == "add" else base.sync(paths[0].parent)).complete
        model.publish(model.files | files if action == "add" else files)
    elif action == "remove" and model.files:
        word = chance.choice(sorted(model.files.values()))
        base.remove(base.search(word, k=1, rerank=False).hits[0].document.id)
        model.publish({path: other for path, other in model.files.items() if other != word})
    elif action == "activate":
        model.activate(base.activate(chance.choice(list(model.releases))))
    elif action == "rollback":
        with pytest.raises(NotFoundError) if len(model.stack) == 1 else nullcontext():
            base.rollback()
            model.stack.pop()
    elif action == "prune":
        base.prune(keep := chance.randint(1, 3))
        model.prune(keep)


@pytest.mark.parametrize("seed", range(3))
def test_releases_follow_a_simple_model(base, write, monkeypatch, seed):
    monkeypatch.setattr(base, "_workers", InProcess)
    chance, model = random.Random(seed), Model()
    for _ in range(40):
        step(chance, base, model, write)
        assert [(r.name, r.active) for r in base.releases()] == [(n, n == model.stack[-1]) for n in model.releases]
        for name, files in model.releases.items():
            words = {hit.document.id: hit.text.split()[1] for hit in base.search("is", release=name, rerank=False).hits}
            documents = base.list_documents(release=name).documents
            assert {Path(path).name: words[d.id] for d in documents for path in d.paths} == files
            assert sorted(words.values()) == sorted(set(files.values()))
    assert all(base.verify(name).ok for name in model.releases)
