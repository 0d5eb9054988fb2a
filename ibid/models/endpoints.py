"""Models behind HTTP: OpenAI-style embeddings, and both dialects of reranking."""

import math
from collections.abc import Sequence
from typing import Any

import httpx
import numpy as np
from httpx_retries import Retry, RetryTransport
from pydantic import SecretStr

from ibid.errors import ModelError, UsageError
from ibid.models.interfaces import Vectors, sigmoid, unit_length
from ibid.models.profiles import Model
from ibid.text import is_wide

BATCH = 32  # the most that TEI takes by default, and well under OpenAI's 2,048
RETRIES = 3
DEFAULT_MAX_TOKENS = 512


class _Endpoint:
    def __init__(self, model: Model, key: SecretStr | None, timeout: float) -> None:
        self.model = model
        retry = Retry(
            total=RETRIES,
            backoff_factor=0.25,
            max_backoff_wait=20,
            allowed_methods=["POST"],
            status_forcelist=[429, 500, 502, 503, 504],
        )
        headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        self._client = httpx.Client(transport=RetryTransport(retry=retry), timeout=timeout, headers=headers)

    def post(self, url: str, body: dict[str, Any]) -> Any:
        try:
            return self._client.post(url, json=body).raise_for_status().json()
        except httpx.HTTPStatusError as error:
            # The body of a refusal can quote the key.
            said = "" if error.response.status_code in (401, 403) else f": {error.response.text[:200]}"
            raise self.failure(f"answers {error.response.status_code}{said}") from error
        except (httpx.HTTPError, ValueError) as error:
            raise self.failure(f"gives no answer ({type(error).__name__})") from error

    def failure(self, what: str) -> ModelError:
        return ModelError(
            f"The endpoint for {self.model.model} {what}. Check its URL, its key and its log; finished work is kept."
        )

    def in_order(self, items: Any, field: str, count: int) -> list[Any]:
        try:
            by_index = {item["index"]: item[field] for item in items}
            return [by_index[index] for index in range(count)]
        except (KeyError, TypeError) as error:
            raise self.failure(f"does not give `{field}` for each input") from error


class EndpointEmbedder(_Endpoint):
    @property
    def max_tokens(self) -> int:
        prefixes = self.count([self.model.query_prefix or "", self.model.document_prefix or ""])
        return (self.model.max_tokens or DEFAULT_MAX_TOKENS) - max(prefixes) - 2

    def count(self, texts: Sequence[str]) -> list[int]:
        """An estimate on the high side, since the tokenizer is the endpoint's."""
        return [
            math.ceil(
                sum(1.5 if is_wide(c) else 0.35 if c.isascii() and (c.isalpha() or c == " ") else 1 for c in text)
            )
            for text in texts
        ]

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        prefix = (self.model.query_prefix if queries else self.model.document_prefix) or ""
        url = (self.model.url or "").rstrip("/").removesuffix("/embeddings") + "/embeddings"
        rows = []
        for start in range(0, len(texts), BATCH):
            batch = [prefix + text for text in texts[start : start + BATCH]]
            answer = self.post(url, {"model": self.model.model, "input": batch, "encoding_format": "float"})
            rows += self.in_order(answer.get("data") if isinstance(answer, dict) else None, "embedding", len(batch))
        try:
            vectors = np.array(rows, np.float32)
        except (ValueError, TypeError) as error:
            raise self.failure("gives vectors of different lengths") from error
        if vectors.ndim != 2 or not np.isfinite(vectors).all():
            raise self.failure("gives vectors that are not all numbers")
        return unit_length(vectors)


class EndpointReranker(_Endpoint):
    small = False

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        if self.model.dialect not in (None, "cohere", "tei"):
            raise UsageError(f"A reranker's dialect is cohere or tei, not {self.model.dialect!r}.")
        scores: list[float] = []
        for start in range(0, len(passages), BATCH):
            batch = list(passages[start : start + BATCH])
            if self.model.dialect == "tei":
                answer = self.post(self.model.url or "", {"query": query, "texts": batch, "truncate": True})
                scores += self.in_order(answer, "score", len(batch))
            else:
                answer = self.post(
                    self.model.url or "",
                    {"model": self.model.model, "query": query, "documents": batch, "top_n": len(batch)},
                )
                scores += self.in_order(
                    answer.get("results") if isinstance(answer, dict) else None, "relevance_score", len(batch)
                )
        if not all(isinstance(score, int | float) and math.isfinite(score) for score in scores):
            raise self.failure("gives scores that are not numbers")
        # llama.cpp gives logits where the others give probabilities.
        return scores if all(0 <= score <= 1 for score in scores) else [sigmoid(score) for score in scores]
