"""Haystack's hybrid pipeline with the same two models as they come: pypdf, BM25, RRF and 30 candidates reranked."""

import os
from dataclasses import replace
from pathlib import Path

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from haystack.components.converters import PyPDFToDocument
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker

from ibid.models.profiles import COMPACT_RERANKER, GRANITE_EMBEDDER

WORDS = 75  # about the 128 tokens that the embedder reads, with the file's name
CANDIDATES = 30


class Peer:
    def __init__(self) -> None:
        self.store = InMemoryDocumentStore(embedding_similarity_function="cosine")
        self.embedder = SentenceTransformersDocumentEmbedder(model=GRANITE_EMBEDDER.model, progress_bar=False)
        self.query_embedder = SentenceTransformersTextEmbedder(model=GRANITE_EMBEDDER.model, progress_bar=False)
        self.ranker = SentenceTransformersSimilarityRanker(model=COMPACT_RERANKER.model, top_k=CANDIDATES)
        for model in (self.embedder, self.query_embedder, self.ranker):
            model.warm_up()

    def ingest(self, files: list[Path]) -> None:
        documents = PyPDFToDocument().run(sources=files)["documents"]
        chunks = DocumentSplitter(split_by="word", split_length=WORDS).run(documents=documents)["documents"]
        named = [replace(chunk, content=f"{Path(chunk.meta['file_path']).stem} {chunk.content}") for chunk in chunks]
        self.store.write_documents(self.embedder.run(documents=named)["documents"])

    def search(self, query: str) -> list[tuple[str, int]]:
        lexical = InMemoryBM25Retriever(self.store, top_k=CANDIDATES).run(query=query)["documents"]
        vector = self.query_embedder.run(text=query)["embedding"]
        dense = InMemoryEmbeddingRetriever(self.store, top_k=CANDIDATES).run(query_embedding=vector)["documents"]
        fused = DocumentJoiner("reciprocal_rank_fusion", top_k=CANDIDATES).run(documents=[lexical, dense])["documents"]
        ranked = self.ranker.run(query=query, documents=fused)["documents"]
        return [(Path(chunk.meta["file_path"]).name, chunk.meta["page_number"]) for chunk in ranked]
