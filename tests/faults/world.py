"""A base that is built, one that is fed by its bundles, and a record of all that either has acknowledged."""

import hashlib
import os
import random
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import psutil

from ibid import KnowledgeBase
from tests.endpoint import model_endpoint
from tests.support import IBID, PROSE, Pdf

DISK_MB = 900


@dataclass
class Site:
    folder: Path
    releases: dict = field(default_factory=dict)  # of each, the hash of each file
    active: str | None = None

    @property
    def files(self):
        return self.releases.get(self.active, {})

    def postgres(self):
        """The server's process, if it runs."""
        try:
            process = psutil.Process(int((self.folder / "postgres/data/postmaster.pid").read_text().split()[0]))
            return process if Path(process.cwd()).samefile(self.folder / "postgres/data") else None
        except (OSError, IndexError, psutil.Error):
            return None


@dataclass
class Command:
    site: Site
    arguments: list
    files: dict  # in the active release, once it is done
    dropped: frozenset = frozenset()


class World:
    def __init__(self, folder, seed, endpoint):
        self.folder, self.random, self.endpoint, self._serial = folder, random.Random(seed), endpoint, count()
        self.builder, self.server, self.inbox = Site(folder / "builder"), Site(folder / "server"), folder / "inbox"
        self.words, self.seconds = {}, {}
        for path in (self.inbox, self.builder.folder, self.server.folder):
            path.mkdir()
        (self.builder.folder / "ibid.toml").write_text(
            f'profile = "own"\n[profiles.own]\nembedder = {{ model = "words", url = "{endpoint.url}/v1" }}'
        )
        self.finish(self.add())
        self.finish(self.import_())

    def document(self):
        """Its first word is in no other, and has no digits, which would be terms of their own."""
        word = f"lot{next(self._serial)}x".translate(str.maketrans("0123456789", "bcdfghjkmn"))
        content = "\n\n".join(f"# {word} {n}\n\n{word} {PROSE}" for n in range(self.random.randint(1, 60))).encode()
        if pdf := self.random.random() < 0.08:
            content = Pdf().text(55, 60, word).prose(90, 12).bytes()
        self.words[sha256(content)] = word
        return f"{self.random.randrange(8)}.{'pdf' if pdf else 'md'}", content

    def write_some(self):
        written = dict(self.document() for _ in range(self.random.randint(1, 3)))
        for name, content in written.items():
            (self.inbox / name).write_bytes(content)
        return {name: sha256(content) for name, content in written.items()}

    def add(self):
        written = self.write_some()
        return Command(self.builder, ["add", *(self.inbox / name for name in written)], self.builder.files | written)

    def sync(self):
        """It takes what has changed on disk, and leaves what an `activate` has brought back or taken out."""
        (deleted := self.random.choice(sorted(self.inbox.iterdir()))).unlink()
        kept = {name: sha for name, sha in self.builder.files.items() if name != deleted.name}
        return Command(self.builder, ["sync", self.inbox, "--allow-removals"], kept | self.write_some())

    def import_(self):
        if self.server.files == self.builder.files:
            self.finish(self.add())
        (bundle := self.folder / "bundle.zip").unlink(missing_ok=True)
        with KnowledgeBase(self.builder.folder) as base:
            base.export_release(self.builder.active, bundle)
        return Command(self.server, ["release", "import", bundle], self.builder.files)

    def activate(self):
        name = self.random.choice(sorted(set(self._with_history().releases) - {self.builder.active}))
        return Command(self.builder, ["release", "activate", name], self.builder.releases[name])

    def prune(self):
        site = self._with_history()
        dropped = frozenset(list(site.releases)[:-1]) - {site.active}
        return Command(site, ["release", "prune", "--keep", 1], site.files, dropped)

    def _with_history(self):
        while len(self.builder.releases) < 3:
            self.finish(self.add())
        return self.builder

    def start(self, command, **variables):
        """It has come as far as opening the base, since a fault before that would test nothing."""
        users = set(command.site.folder.glob("postgres/users/*"))
        arguments = [*IBID, *map(str, command.arguments), "--base", str(command.site.folder)]
        process = psutil.Popen(
            arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=os.environ | variables
        )
        while process.poll() is None and set(command.site.folder.glob("postgres/users/*")) <= users:
            time.sleep(0.002)
        return process

    def wait_a_while(self, command, share):
        """Until some moment of what such a command takes."""
        time.sleep(self.random.uniform(0, share * self.seconds.get(_kind(command), 0.2)))

    def outcome(self, process):
        """Whether it acknowledged its work. A failure must be one that explains itself."""
        said = process.communicate(timeout=180)[0]
        assert "Traceback" not in said and (process.returncode <= 0 or "Error: " in said or "failed" in said), said
        return process.returncode == 0, said

    def finish(self, command):
        """The next command works."""
        process, start = self.start(command), time.monotonic()
        done, said = self.outcome(process)
        assert done, said
        self.seconds[_kind(command)] = time.monotonic() - start
        self.check(command, acknowledged=True)

    def check(self, command, *, acknowledged, allowed=None):
        """Every release is whole and as it was, and the command has had all of its effect or none."""
        site = command.site
        with KnowledgeBase(site.folder) as base:
            listed = base.releases()
            now = {release.name: files_in(base, release.name) for release in listed}
            active = next(release.name for release in listed if release.active)
            lost = site.releases.keys() - now.keys()
            assert lost == command.dropped & site.releases.keys() or not (lost or acknowledged), lost
            assert all(site.releases.get(name, files) == files for name, files in now.items())
            allowed = allowed or [command.files, *([] if acknowledged else [site.files])]
            assert all(now[name] in allowed for name in {active, *now.keys() - site.releases.keys()}), (now, allowed)
            for name in now if command.dropped else [active]:
                assert base.verify(name).problems == []
            for sha in now[active].values():
                assert base.search(self.words[sha], k=1).hits[0].document.sha256 == sha
        site.releases, site.active = now, active


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def files_in(base, release):
    return {document.name: document.sha256 for document in base.list_documents(release=release).documents}


def _kind(command):
    return command.arguments[command.arguments[0] == "release"]


@contextmanager
def world_in(folder, seed):
    """On a small disk of its own, where this account may mount one."""
    with ExitStack() as stack:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "tmpfs", folder]
        if shutil.which("mount") and subprocess.run(mount, capture_output=True).returncode == 0:
            stack.callback(subprocess.run, ["umount", "--lazy", folder])
        yield World(folder, seed, stack.enter_context(model_endpoint()))
