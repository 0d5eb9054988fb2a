"""One random step after another, each on the base and on the model, and after each a look at all that can be read."""

import random
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import pytest

from ibid.errors import ConflictError, ForbiddenError, NotFoundError
from ibid.settings import Rule
from tests.model.rules import Model, folder_of, may_write, next_version
from tests.support import uploaded, with_settings

FOLDERS = ["red", "green", "blue"]
NAMES = ["a.txt", "b.txt", "c.txt"]
PATHS = [f"{folder}/{name}" for folder in FOLDERS for name in NAMES]
WORDS = ["walrus", "xylophone", "yacht", "zebra"]  # so few that many files are twins
COLLECTIONS = ["default", "hr", "public"]
PRINCIPALS = [None, *(frozenset([name]) for name in COLLECTIONS), frozenset(["hr", "public"])]
MAX_RELEASES = 7
MAX_DOCUMENTS = 16
WEIGHTS = {
    "add": 3, "add_folder": 1, "edit": 3, "delete": 2, "bring_back": 2, "move": 2, "rule": 1, "upload": 3, "place": 3,
    "fact": 1, "correct": 2, "remove": 1, "purge": 0.3, "rollback": 2, "activate": 2, "prune": 1,
}  # fmt: skip


def text(word, corrected=False):
    return f"The {word} is {'mended' if corrected else 'here'}."


class Run:
    def __init__(self, base, root, seed):
        self.base, self.root, self.chance, self.model = base, root, random.Random(seed), Model()
        self.disk, self.ids, self.done, self.checks = {}, {}, Counter(), 0
        for folder in FOLDERS:
            (root / folder).mkdir(parents=True)

    def step(self):
        (action,) = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values())) if self.model.active else ["add"]
        if len(self.model.releases) > MAX_RELEASES:
            action = "prune"
        self.done[action] += 1
        self.model.begin()
        getattr(self, action)()
        self.check()

    # What happens on disk

    def add(self):
        named = self.some_collections() if self.chance.random() < 0.5 else None
        paths = self.write_some()
        assert self.base.add([self.root / path for path in paths], collections=sorted(named or ())).complete
        for path in paths:
            self.model.arrive(path, self.disk[path], explicit=True, named=named, itself=True)
        self.model.publish()

    def add_folder(self):
        folder, named = folder_of(self.write_some(1)[0]), self.some_collections()
        assert self.base.add(self.root / folder, collections=sorted(named)).complete
        self.model.give_folder(folder, named)
        for path in (path for path in self.disk if folder_of(path) == folder):
            self.model.arrive(path, self.disk[path], explicit=True, named=named)
        self.model.publish()

    def edit(self):
        self.write_some()
        self.sync()

    def delete(self):
        for path in self.chance.sample(sorted(self.disk), min(len(self.disk), self.chance.randint(1, 2))):
            (self.root / path).unlink()
            del self.disk[path]
            self.model.leave(self.model.at(path), by_person=False)
        self.sync()

    def bring_back(self):
        for document in self.model.documents:
            if document.path and document.seen and not document.present and self.chance.random() < 0.7:
                self.write(document.path, document.seen)
        self.sync()

    def move(self):
        free = [path for path in PATHS if path not in self.disk and self.model.at(path) not in self.model.active]
        if not (free and self.disk):
            return
        origin, path = self.chance.choice(sorted(self.disk)), self.chance.choice(free)
        (self.root / origin).rename(self.root / path)
        self.disk[path] = self.disk.pop(origin)
        self.sync({path: origin})

    def rule(self):
        folder = self.chance.choice(FOLDERS)
        self.model.rules[folder] = self.some_collections() if self.chance.random() < 0.5 else None
        rules = [Rule(path=name, collection=sorted(names)) for name, names in self.model.rules.items() if names]
        with_settings(self.base, rules=rules)
        if self.chance.random() < 0.5:
            self.sync()

    def sync(self, origins=None):
        assert self.base.sync(self.root, allow_removals=True).complete
        for path, word in self.disk.items():
            self.model.arrive(path, word, explicit=False, origin=(origins or {}).get(path))
        self.model.publish()

    # What people decide

    def upload(self):
        sender, name, word = self.chance.choice(PRINCIPALS), self.chance.choice(NAMES), self.chance.choice(WORDS)
        named = self.some_collections() if self.chance.random() < 0.6 else None
        found = self.model.replaced_by_upload(name, sender, named)
        if not found and len(self.model.documents) >= MAX_DOCUMENTS:
            return
        (file := self.root.parent / name).write_text(text(word))
        refusal = ForbiddenError if named and sender and not named <= sender else len(found) > 1 and ConflictError
        with pytest.raises(refusal) if refusal else nullcontext():
            job = uploaded(self.base.restricted_to(sender), file, worker=self.base, collections=sorted(named or ()))
        if refusal:
            return
        document = found[0] if found else self.model.create(name, None, sender or frozenset(["default"]))
        before = self.model.active.get(document)
        assert job.outcome == ("added" if not before else "unchanged" if before[0].word == word else "replaced")
        if named:
            if document.seen and document.file_for is None and not named <= document.collections:
                document.file_for = document.collections
            document.collections, document.chosen = named, True
        self.model.put(document, next_version(document, word))
        self.ids[document] = job.document
        self.model.publish()

    def place(self):
        named = self.some_collections()
        if document := self.attempt(lambda base, key: base.set_facts(key, {"collection": sorted(named)}), named):
            document.collections, document.chosen, document.file_for = named, True, None
            self.revise(document)

    def fact(self):
        desk = self.chance.choice(WORDS)
        if document := self.attempt(lambda base, key: base.set_facts(key, {"desk": desk})):
            self.revise(document, desk=desk)

    def correct(self):
        def correct(base, key):
            old = self.base.get_markdown(key).text
            base.correct(key, "b1", old.replace("here", "mended"), reason="a test", expected_text=old)

        if document := self.attempt(correct, among=lambda version: not version.corrected):
            self.revise(document, corrected=True)

    def remove(self):
        if document := self.attempt(lambda base, key: base.remove(key)):
            self.model.leave(document, by_person=True)
            self.model.publish()

    def purge(self):
        document = self.chance.choice(list(self.model.active))
        self.base.purge(self.ids[document])
        self.model.leave(document, by_person=True)
        self.model.publish()
        document.purged = frozenset(r[document][0].word for r in self.model.releases.values() if document in r)
        self.model.drop({name for name, release in self.model.releases.items() if document in release})
        document.last = None

    def rollback(self):
        with pytest.raises(NotFoundError) if len(self.model.stack) == 1 else nullcontext():
            self.base.rollback()
            self.model.switch()

    def activate(self):
        self.model.switch(self.base.activate(self.chance.choice(list(self.model.releases))))

    def prune(self):
        self.base.prune(keep := self.chance.randint(1, 4))
        self.model.drop(set(list(self.model.releases)[:-keep]) - {self.model.stack[-1]})

    def attempt(self, change, named=frozenset(), among=bool):
        """Somebody tries to change some document. Gives it if they may."""
        if not (documents := [document for document, (version, _) in self.model.active.items() if among(version)]):
            return None
        document, who = self.chance.choice(documents), self.chance.choice([None, None, *PRINCIPALS])
        is_allowed = may_write(who, document) and (who is None or named <= who)
        refusal = NotFoundError if who and not who & document.collections else not is_allowed and ForbiddenError
        with pytest.raises(refusal) if refusal else nullcontext():
            change(self.base.restricted_to(who), self.ids[document])
        return None if refusal else document

    def revise(self, document, **changes):
        self.model.put(document, replace(self.model.active[document][0], **changes))
        self.model.publish()

    def some_collections(self):
        return frozenset(self.chance.sample(COLLECTIONS, self.chance.choice([1, 1, 2])))

    def write_some(self, count=None):
        paths = self.chance.sample(PATHS, count or self.chance.randint(1, 3))
        for path in paths:
            self.write(path, self.chance.choice(WORDS))
        return paths

    def write(self, path, word):
        (self.root / path).write_text(text(word))
        self.disk[path] = word

    # What can be read

    def check(self):
        model = self.model
        assert [(r.name, r.active) for r in self.base.releases()] == [(n, n == model.stack[-1]) for n in model.releases]
        self.learn_ids()
        for who in PRINCIPALS:
            base = self.base.restricted_to(who)
            assert [r.documents for r in base.releases()] == [len(model.readable(name, who)) for name in model.releases]
        for name, release in model.releases.items():
            for who in PRINCIPALS:
                self.check_release(name, release, who)
        self.check_search(self.chance.choice(list(model.releases)), self.chance.choice(PRINCIPALS))

    def learn_ids(self):
        """A document keeps the id that it is first seen with, and no other has that."""
        if new := [document for document in self.model.active if document not in self.ids]:
            listed = [d for d in self.base.list_documents().documents if d.id not in self.ids.values()]
            by_path = {document.paths[0]: document.id for document in listed}
            self.ids |= {document: by_path[str(self.root / document.path)] for document in new}

    def check_release(self, name, release, who):
        base, self.checks = self.base.restricted_to(who), self.checks + 1
        allowed = {
            self.ids[document]: (version.name, version.desk, sorted(readers if who is None else readers & who))
            for document, (version, readers) in release.items()
            if who is None or readers & who
        }
        listed = base.list_documents(release=name).documents
        assert {d.id: (d.name, d.facts.get("desk"), d.collections) for d in listed} == allowed, (name, who)
        reader = base.readers.at(name)
        for document, (version, _) in release.items():
            if self.ids[document] not in allowed:
                with pytest.raises(NotFoundError):
                    reader.open(self.ids[document])
            elif who is None:  # the others have the same entry
                _, parsed = reader.open(self.ids[document])
                assert parsed.blocks[0].text == text(version.word, version.corrected)
                assert bool(parsed.findings) == version.lost_correction

    def check_search(self, name, who):
        allowed = {
            (self.ids[document], text(version.word, version.corrected))
            for document, (version, readers) in self.model.releases[name].items()
            if who is None or readers & who
        }
        hits = self.base.restricted_to(who).search("is", k=50, release=name, rerank=False).hits
        assert {(hit.document.id, hit.text) for hit in hits} <= allowed
        assert {hit.text for hit in hits} == {words for _, words in allowed}

    def verify(self):
        assert [problem for name in self.model.releases for problem in self.base.verify(name).problems] == []
