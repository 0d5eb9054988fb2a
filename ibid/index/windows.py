"""The inputs of an embedder for one chunk. Together they hold all of its words."""

import re
from collections.abc import Sequence

from ibid.index.chunks import Chunk, Unit
from ibid.models.interfaces import Embedder
from ibid.models.profiles import Model

CONTEXT_SHARE = 5  # a window's context takes at most one part in this many
_TABLE_MARKUP = re.compile(r"(?:(?<!\\)\|(?: ---)?|\s)+")
_FIGURE_CELL = re.compile(r"(?<=\s)\|[\d\s.,()%$€£¥+−–—-]*(?=\|)")  # never the first, which names the row


def windows_of(chunk: Chunk, embedder: Embedder, model: Model) -> list[str]:
    limit = min(embedder.max_tokens, model.window or embedder.max_tokens)

    def read(unit: Unit) -> str:
        text = chunk.text[unit.start : unit.stop]
        if model.skip_figures and unit.row is not None:  # they are most of a row's tokens, and BM25 finds them
            text = _FIGURE_CELL.sub("", text)
        return _TABLE_MARKUP.sub(" ", text).strip()

    pieces = list(filter(None, map(read, chunk.units)))
    context = _head(chunk.context, limit // CONTEXT_SHARE, embedder) if chunk.context else ""
    # A chunk that opens with its heading or its header needs no context for its first window.
    opens = chunk.header is None and (chunk.kind == "table" or chunk.context in chunk.text[:300])
    return pack(pieces or [context or chunk.text], embedder, limit, context, bare_first=opens)


def pack(
    pieces: Sequence[str], embedder: Embedder, limit: int, context: str = "", *, bare_first: bool = True
) -> list[str]:
    """Fill windows with whole pieces, and with the start of the next where much room would be left."""
    windows: list[str] = []
    queue = list(zip(pieces, embedder.count(pieces), strict=True))[::-1] if pieces else []
    context_size = embedder.count([context])[0] if context else 0
    while queue:
        prefix = [] if (bare_first and not windows) or not context else [context]
        taken: list[tuple[str, int]] = []
        room = limit - context_size * len(prefix)
        while queue and queue[-1][1] <= room:
            taken.append(queue.pop())
            room -= taken[-1][1]
        if queue and (not taken or room > limit // 4):
            text = queue.pop()[0]
            head = _head(text, room, embedder)
            taken.append((head, room))
            if rest := text[len(head) :].strip():
                queue.append((rest, embedder.count([rest])[0]))
        # Tokens do not quite add up across a joint, so the whole is counted again.
        while embedder.count([window := " ".join([*prefix, *(text for text, _ in taken)])])[0] > limit and (
            len(taken) > 1 or len(taken[0][0]) > 1
        ):
            text, size = taken.pop()
            if not taken:
                taken, text = [(text[: len(text) // 2], size)], text[len(text) // 2 :]
            queue.append((text, embedder.count([text])[0]))
        windows.append(window)
    return windows


def _head(text: str, tokens: int, embedder: Embedder) -> str:
    """The start of the text that has about this many tokens and no more, cut between words where it has some."""
    while len(text) > 1 and (count := embedder.count([text])[0]) > tokens:
        end = max(min(len(text) * tokens // count, len(text) - 1), 1)
        text = text[: max(text.rfind(" ", end // 2, end + 1), text.rfind("，", end // 2, end) + 1, 0) or end]
    return text
