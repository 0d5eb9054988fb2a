"""The access rules of docs/access.md, on a few dictionaries."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Version:
    name: str
    path: str | None  # none for an upload
    word: str  # which stands for its bytes
    corrected: bool = False
    lost_correction: bool = False
    desk: str | None = None  # a fact


@dataclass(eq=False)
class Document:
    """Also a place that has none yet."""

    name: str
    path: str | None
    collections: frozenset = frozenset()
    chosen: bool = False
    rule: frozenset | None = None  # as last seen
    seen: str | None = None
    present: bool = True
    withheld: bool = False
    last: Version | None = None
    file_for: frozenset | None = None
    purged: frozenset = frozenset()  # words


@dataclass
class Model:
    documents: list = field(default_factory=list)
    releases: dict = field(default_factory=dict)  # of each: {document: (version, readers)}
    stack: list = field(default_factory=list)
    count: int = 0
    rules: dict = field(default_factory=dict)  # by folder
    folders: dict = field(default_factory=dict)  # of each: its collections, and the number of releases before that
    draft: dict = field(default_factory=dict)

    @property
    def active(self):
        return self.releases[self.stack[-1]] if self.stack else {}

    def at(self, path):
        return next((document for document in self.documents if document.path == path), None)

    def readable(self, release, collections):
        return [
            (version, readers if collections is None else readers & collections)
            for version, readers in self.releases[release].values()
            if collections is None or readers & collections
        ]

    # Rule 4

    def narrow(self, document):
        for release in self.releases.values():
            if document in release:
                version, readers = release[document]
                release[document] = version, readers & document.collections

    def begin(self):
        self.draft, self.before = dict(self.active), dict(self.active)

    def put(self, document, version):
        self.draft[document] = version, document.collections
        document.last, document.withheld, document.purged = version, False, frozenset()

    def publish(self):
        for document in self.documents:
            self.narrow(document)
        if self.draft != self.before:
            self.count += 1
            self.releases[f"r{self.count}"] = self.draft
            self.stack.append(f"r{self.count}")

    def switch(self, name=None):
        before = self.active
        if name is None:
            self.stack.pop()
        elif name != self.stack[-1]:
            self.stack.append(name)
        for document in before.keys() - self.active.keys():
            document.withheld = document.present
        for document, (version, readers) in list(self.active.items()):
            if before.get(document) != (version, readers):
                document.last, document.withheld, document.name = version, False, version.name
                if taken := document.collections - readers:
                    document.collections, document.chosen = readers, True
                    self.narrow(document)
                    self._take_from_folder(document, taken)

    def _take_from_folder(self, document, taken):
        folder = document.path and folder_of(document.path)
        if folder in self.folders and self.folders[folder][1] >= int(self.stack[-1][1:]):
            before, made = self.folders[folder]
            self.folders[folder] = before - taken, made
            for other in self.inside(folder):
                if other not in self.active and not other.chosen and other.collections == before:
                    other.collections = before - taken
                    self.narrow(other)

    def inside(self, folder):
        return [document for document in self.documents if document.path and folder_of(document.path) == folder]

    def drop(self, names):
        self.releases = {name: release for name, release in self.releases.items() if name not in names}
        stack, self.stack = self.stack, []
        for name in stack:
            self.stack += [name] * (name in self.releases and self.stack[-1:] != [name])

    # Rules 1, 2 and 5

    def give_folder(self, folder, collections):
        if self.folders.get(folder, [None])[0] != collections:
            self.folders[folder] = collections, self.count
        for document in self.inside(folder):
            if not document.present:
                document.collections, document.chosen, document.file_for = collections, False, None
                if document in self.draft:
                    self.put(document, document.last)

    def usual(self, path, rule):
        return rule or self.folders.get(folder_of(path), [None])[0]

    def arrive(self, path, word, *, explicit, named=None, itself=False, origin=None):
        known = self._moved(origin, path) if origin else self.at(path)
        document = known or self.create(path.rpartition("/")[2], path, frozenset(["default"]))
        rule, given = self.rules.get(folder_of(path)), self.usual(path, None)
        earlier = self.usual(origin, document.rule) if origin else document.rule
        is_new, was_absent = explicit or word not in {document.seen, *document.purged}, not document.present
        gives_way = not document.chosen or (origin and given != earlier)
        if named:
            document.collections, document.chosen, document.file_for = named, itself, None
        elif rule and rule != earlier:
            document.collections, document.chosen, document.file_for = rule, False, None
        elif not rule and given not in (None, document.collections) and gives_way:
            document.collections, document.chosen, document.file_for = given, False, None
        elif is_new and document.file_for is not None:  # what an upload has added is not for the file on disk
            document.chosen |= not document.collections <= document.file_for
            document.collections, document.file_for = document.collections & document.file_for, None
        document.rule, document.seen, document.present = rule, word, True
        if is_new or origin:
            document.name = path.rpartition("/")[2]
        if is_new:
            self.put(document, next_version(document, word))
        elif document in self.draft or (was_absent and not document.withheld):
            self.put(document, replace(document.last, name=document.name, path=path))

    def _moved(self, origin, path):
        document = self.at(origin)
        if overwritten := self.at(path):
            overwritten.path = overwritten.name = None
        if document.chosen or document.withheld:
            left = self.create(document.name, origin, document.collections)
            left.chosen, left.rule, left.present = document.chosen, document.rule, False
            left.purged = document.purged
            left.withheld, left.seen = document.withheld, document.seen if document.withheld else None
        document.path = path
        return document

    def create(self, name, path, collections):
        self.documents.append(document := Document(name, path, collections))
        return document

    def leave(self, document, *, by_person):
        self.draft.pop(document, None)
        if by_person:
            document.withheld = True
        else:
            document.present = False

    # Rule 3

    def replaced_by_upload(self, name, sender, named):
        """The documents that an upload may be the next version of. More than one is a conflict."""
        fitting = [
            document
            for document in self.documents
            if document.name == name and may_write(sender, document) and (not named or named & document.collections)
        ]
        fitting = [document for document in fitting if document.last or document.withheld or document.chosen]
        live = [document for document in fitting if document in self.active]
        return live or ([] if named and len(fitting) > 1 else fitting)


def folder_of(path):
    return path.partition("/")[0]


def may_write(collections, document):
    return collections is None or (bool(document.collections) and document.collections <= collections)


def next_version(document, word):
    """It keeps the facts, and the correction if that still fits."""
    last = document.last or Version(document.name, document.path, word)
    same = last.word == word
    lost = last.lost_correction or (last.corrected and not same)
    return Version(document.name, document.path, word, last.corrected and same, lost, last.desk)
