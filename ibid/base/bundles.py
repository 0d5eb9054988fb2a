"""A release in one file, for a server that neither parses nor embeds documents."""

import io
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ibid.base.pruning import Pruning
from ibid.base.releasing import Published
from ibid.catalog.manifest import Config, Entry, manifest_hash
from ibid.catalog.releases import publishing
from ibid.document import Data, digest
from ibid.errors import BadFileError, UsageError
from ibid.index.chunks import Chunk
from ibid.index.indexer import index_vectors, save_chunks
from ibid.models.profiles import Model, Profile
from ibid.models.quantised import Role, export_name, exported
from ibid.store import archive
from ibid.store.blobs import pieces_of
from ibid.store.database import run
from ibid.store.vectors import VectorTable
from ibid.text.terms import ANALYSER_VERSION

_CHUNKS = TypeAdapter(list[Chunk])


class _Contents(Data):
    name: str
    hash: str
    since: str | None
    config: Config
    entries: list[Entry]
    collections: dict[str, list[str]]
    blobs: list[str]  # also those that it leaves out


class Bundles(Pruning):
    def export_release(
        self, release: str, file: str | os.PathLike[str], *, since: str | None = None, models: bool = False
    ) -> None:
        """`since` leaves out what that release has. With `models`, the server needs no model hub."""
        with self._database.reusing(), archive.writing(Path(file), "bundle") as bundle:
            new, old = self._release(release), self._release(since) if since else None
            config, entries, today = new.config, list(new.entries.values()), self._collections_today()
            blobs = self._blobs_of(entry.content for entry in entries) | {config.vocabulary}
            for blob in sorted(
                blobs - self._blobs_of(entry.content for entry in (old.entries.values() if old else ()))
            ):
                bundle.add(f"blobs/{blob}", self._blobs.pieces(blob))
            known = (
                set(old.chunk_sets.values())
                if old and old.config.profile.embedder.key == config.profile.embedder.key
                else set()
            )
            vectors = self._view(new).vectors
            for entry in entries:
                if vectors and (chunk_set := new.chunk_sets[entry.id]) not in known:
                    key, chunks = (
                        config.chunk_set(entry.content.canonical),
                        self._database.run("chunks_of_set", chunk_set=chunk_set),
                    )
                    bundle.add(f"chunks/{key}", f"[{','.join(data for (data,) in chunks)}]".encode())
                    np.savez(arrays := io.BytesIO(), *vectors.of_set(chunk_set))
                    bundle.add(f"vectors/{key}", arrays.getvalue())
            for role, model in _local_models(config.profile) if models else ():
                if not model.int8:
                    raise UsageError(f"Only int8 models go into a bundle. For {model.model}, use `ibid models fetch`.")
                for path in sorted(exported(model, role, self.settings.model_folder).iterdir()):
                    with path.open("rb") as part:
                        bundle.add(f"{role}/{path.name}", pieces_of(part))
            contents = _Contents(
                name=new.name,
                hash=new.hash,
                since=old and old.name,
                config=config,
                entries=entries,
                collections={entry.id: today[entry.id] for entry in entries},
                blobs=sorted(blobs),
            )
            bundle.add("release/contents.json", contents.model_dump_json().encode())

    def import_release(self, file: str | os.PathLike[str]) -> Published:
        """Check a bundle, index it beside the active release, try it, and switch to it."""
        with archive.reading(Path(file), "bundle", self.folder) as bundle, self._database.reusing():
            if not (self._is_fed() or self._database.run("is_unused")[0][0]):
                raise UsageError(
                    f"The base at {self.folder} has documents of its own. Import into a new folder, with --base."
                )
            try:
                contents = self._complete(bundle)
            except BadFileError as error:
                raise BadFileError(f"{file}: {error} Nothing was changed.") from None
            config = contents.config
            bundle.copy_blobs(self._blobs)
            for role, model in _local_models(config.profile):
                _install(bundle, role, self.settings.model_folder / export_name(model))
            chunk_sets = {
                e.content.canonical: self._take_index(bundle, config, e.content.canonical) for e in contents.entries
            }
            index_vectors(self._database, config)
            with publishing(self._database, self._load_release) as publisher:
                draft = publisher.draft(config, {entry.id: entry for entry in contents.entries}, chunk_sets)
                self._try(draft)
                for name, collections in contents.collections.items():
                    run(publisher.connection, "save_document", id=name, collections=collections)
                run(publisher.connection, "mark_fed")
                if publisher.active and publisher.active.hash == draft.hash:
                    return Published(release=publisher.active.name, changed=False)
                publisher.activate(number := publisher.save(draft, f"import of {contents.name}"))
                self._audit(publisher.connection, "import", f"r{number}: {contents.hash}")
        return Published(release=f"r{number}", changed=True)

    def _complete(self, bundle: archive.Reader) -> _Contents:
        """Its contents, if this base has all that it leaves out."""
        try:
            contents = _Contents.model_validate_json(bundle.read("release/contents.json"))
        except (KeyError, ValidationError):
            raise BadFileError("its list of contents is not one that this ibid knows. Upgrade ibid.") from None
        config = contents.config
        if manifest_hash(config, map(digest, contents.entries)) != contents.hash:
            raise BadFileError("its documents are not those of its release. Export it again.")
        if config.analyser > ANALYSER_VERSION:
            raise BadFileError("it was built by a newer ibid. Upgrade ibid.")
        keys = [config.chunk_set(entry.content.canonical) for entry in contents.entries]
        here = {
            key
            for key, _, whole in self._database.run("chunk_sets", keys=keys, embedder=config.profile.embedder.key)
            if whole
        }
        lacking = set(keys) - here - set(bundle.names("chunks")).intersection(bundle.names("vectors"))
        if lacking or any(map(self._blobs.fault, set(contents.blobs) - set(bundle.names("blobs")))):
            raise BadFileError(
                f"this base lacks parts of {contents.since or 'the release'}. Export it without --since."
            )
        return contents

    def _take_index(self, bundle: archive.Reader, config: Config, canonical: str) -> int:
        key, embedder = config.chunk_set(canonical), config.profile.embedder.key
        for _, chunk_set, whole in self._database.run("chunk_sets", keys=[key], embedder=embedder):
            if whole:
                return int(chunk_set)
        chunk_set = save_chunks(self._database, key, canonical, _CHUNKS.validate_json(bundle.read(f"chunks/{key}")))
        ordinals, keys, vectors = np.load(io.BytesIO(bundle.read(f"vectors/{key}"))).values()
        table = VectorTable.create(self._database, embedder, vectors.shape[1])
        table.save(keys.tolist(), vectors)
        self._database.check_lock()
        table.link(chunk_set, list(zip(ordinals.tolist(), keys.tolist(), strict=True)))
        return chunk_set


def _local_models(profile: Profile) -> list[tuple[Role, Model]]:
    roles: dict[Role, Model | None] = {"embedder": profile.embedder, "reranker": profile.reranker}
    return [(role, model) for role, model in roles.items() if model and not model.url]


def _install(bundle: archive.Reader, role: Role, folder: Path) -> None:
    if folder.exists() or not bundle.names(role):
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (partial := Path(scratch, "model")).mkdir()
        for name in bundle.names(role):
            with bundle.open(f"{role}/{name}") as source, (partial / name).open("wb") as target:
                shutil.copyfileobj(source, target)
        partial.rename(folder)
