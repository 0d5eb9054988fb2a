"""Searching a base, and measuring how well that works."""

import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ibid.base.core import Core
from ibid.catalog.manifest import Entry
from ibid.catalog.releases import Release
from ibid.errors import NotFoundError, UsageError
from ibid.index.chunks import Chunk
from ibid.models.interfaces import Reranker
from ibid.search.evaluation import Evaluation, evaluate, read_questions
from ibid.search.hits import find
from ibid.search.ranking import Ranker
from ibid.search.results import Query, SearchResult
from ibid.search.view import View
from ibid.settings import complaints
from ibid.text import printable


class Searching(Core):
    def search(self, query: str | Query, **options: Any) -> SearchResult:
        """The options are the fields of `Query`: k, documents, where, per_document, release, rerank, explain."""
        try:
            asked = query if isinstance(query, Query) else Query(query=printable(query), **options)
        except ValidationError as error:
            raise UsageError(f"The search is not valid: {complaints(error)}.") from None
        release = self._release(asked.release)
        view, visible = self._view(release), self._visible(release)
        allowed = seen = view.everything() if self._collections is None else view.documents(e.id for e in visible)
        if asked.documents:
            allowed = allowed & view.documents(self._entry(name, release).id for name in asked.documents)
        if asked.where:
            allowed = allowed & view.documents(entry.id for entry in self._matching(release, visible, asked.where))
        if not allowed.any():
            return SearchResult(release=release.name, hits=[])
        ranker = Ranker(
            view,
            printable(asked.query).strip() or "?",
            seen,
            allowed,
            self._models.embedder(release.config.profile.embedder),
        )
        reranker = self._reranker(release) if asked.rerank else None
        return find(ranker, asked, seen, allowed, reranker, lambda hit: self.hit_url(release.name, hit))

    search_knowledge = search

    def search_document(self, document: str, query: str, **options: Any) -> SearchResult:
        return self.search(query, documents=[document], **options)

    def hit_url(self, release: str, hit: str) -> str:
        return f"{self.settings.base_url}/v1/releases/{release}/hits/{hit}/page"

    def open_active(self) -> None:
        if active := self._active():
            self._view(active)

    def warm_up(self) -> None:
        """Load the active release and its models, so that the first search is as quick as the others."""
        if self._active():
            self.search("report", k=1)

    def evaluate(
        self, questions: str | os.PathLike[str], *, release: str | None = None, rerank: bool = True
    ) -> Evaluation:
        return self._evaluate(self._view(self._release(release)), Path(questions), rerank=rerank)

    def _evaluate(self, view: View, questions: Path, *, rerank: bool = True) -> Evaluation:
        embedder = self._models.embedder(view.release.config.profile.embedder)
        return evaluate(view, read_questions(questions), embedder, self._reranker(view.release) if rerank else None)

    def _reranker(self, release: Release) -> Reranker | None:
        model = self._models.chosen_reranker or release.config.profile.reranker
        return self._models.reranker(model) if model else None

    def _try(self, draft: Release) -> None:
        """Raises whatever a search of this release would."""
        view = self._new_view(draft)
        if (everything := view.everything()).any():
            ranker = Ranker(
                view, "report", everything, everything, self._models.embedder(draft.config.profile.embedder)
            )
            find(ranker, Query(query="report", k=1), everything, everything, self._reranker(draft), str)

    def _hit(self, hit: str, release: Release) -> tuple[Entry, Chunk]:
        view = self._view(release)
        number = view.chunk_named(hit)
        if number is None or view.entry_of(number).id not in {entry.id for entry in self._visible(release)}:
            raise NotFoundError(f"There is no hit {hit!r} in {release.name}. Search again.")
        return view.entry_of(number), view.chunks([number])[number]
