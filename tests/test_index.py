import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rank_bm25 import BM25Plus

from ibid.index.bm25 import Bm25
from ibid.index.chunks import Chunk, chunk_document
from ibid.index.postings import Postings
from ibid.index.scoring import Scoring
from ibid.index.segments import Segment
from ibid.index.shortcuts import K1, B
from ibid.index.windows import pack, windows_of
from ibid.models.profiles import GRANITE_EMBEDDER
from ibid.text import weight
from ibid.text.labels import built_in_labels
from tests.support import PROSE, Pdf

WHOLE = GRANITE_EMBEDDER.but(skip_figures=None)


@pytest.fixture(scope="module")
def embedder(sample_base):
    return sample_base.parts.models.embedder(GRANITE_EMBEDDER)


def chunks_of(document):
    return chunk_document(document, built_in_labels())


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.parametrize("sample", ["zh", "en", "standard"])
def test_every_block_but_furniture_reaches_a_chunk_and_a_window(parse, samples, embedder, sample):
    document = parse(samples[sample])
    chunks = chunks_of(document)
    windows = [window for chunk in chunks for window in windows_of(chunk, embedder, WHOLE)]
    assert max(embedder.count(windows)) <= 126
    read = "".join(map(letters, windows))
    for block in document.blocks:
        for piece in re.split(r"[\s|，。]+", block.text) if block.type != "furniture" else ():
            assert letters(piece) in read
    assert not any("2024年年度报告" in chunk.text for chunk in chunks if chunk.page > 1)


@settings(max_examples=40)
@given(
    st.lists(st.text("营业收入增长 abc 12,3.4。_", min_size=1, max_size=600).filter(str.strip), min_size=1, max_size=5)
)
def test_windows_fit_and_lose_nothing(embedder, pieces):
    windows = pack(pieces, embedder, 126, "Ω")
    assert max(embedder.count(windows)) <= 126
    assert "".join(windows).replace("Ω", "").replace(" ", "") == "".join(pieces).replace(" ", "")


def test_each_part_of_a_large_table_has_whole_rows_under_caption_and_header(parse, samples):
    document = parse(samples["zh"])
    parts = [chunk for chunk in chunks_of(document) if chunk.table == "t2"]
    assert len(parts) > 1 and parts[-1].page == 5
    for part in parts:
        assert "合并资产负债表" in part.text and "| 项目 | 2024年12月31日 | 2023年12月31日 |" in part.text
        assert {place.page for place in part.boxes} == {part.page}
    assert [unit.row for part in parts for unit in part.units if unit.row] == list(range(1, 35))


def test_a_very_wide_header_does_not_crowd_out_the_rows(parse, write, embedder):
    header = "|Item|" + "|".join(f"A very long name for the column of division {n}" for n in range(40)) + "|"
    rows = [f"|Row {n}|" + "|".join(["1"] * 40) + "|" for n in range(30)]
    chunks = chunks_of(parse(write("a.md", "\n".join([header, "|-" * 41 + "|", *rows]))))
    assert weight(header) > 400 and all(chunk.text.count("| Row") >= 3 for chunk in chunks)
    assert all("Row" in window for window in windows_of(chunks[1], embedder, WHOLE))


def test_a_chunk_never_crosses_a_section(parse, samples):
    (chunk,) = [chunk for chunk in chunks_of(parse(samples["standard"])) if "击穿" in chunk.text]
    assert chunk.clauses == ["5", "5.2", "5.2.1"] and "绝缘电阻" not in chunk.text


def test_a_sentence_that_a_page_break_cuts_stays_whole_where_it_starts(parse, write):
    pdf = Pdf().text(55, 700, PROSE + " too.").text(55, 713, PROSE).page()
    pdf.text(55, 80, "of the wide world. A new sentence stands on the second page.")
    first, second = chunks_of(parse(write("a.pdf", pdf.bytes())))
    assert first.text.endswith("in each region of the wide world.") and [place.page for place in first.boxes] == [1, 2]
    assert (second.page, second.text) == (2, "A new sentence stands on the second page.")


def postings(texts, pages=None):
    common = {"kind": "text", "boxes": [], "section": [], "context": "", "origin": "native", "units": []}
    return Postings.of(
        [Chunk(text=" ".join(text), page=pages[n] if pages else 1, **common) for n, text in enumerate(texts)]
    )


@given(st.lists(st.lists(st.lists(st.text("123", max_size=4), min_size=1, max_size=3), max_size=3), min_size=1))
def test_the_postings_of_pages_are_those_of_their_chunks_together(documents):
    def of_chunks(pages):
        return postings([text for page in pages for text in page], [n for n, page in enumerate(pages, 1) for _ in page])

    whole = [postings(list(map("".join, pages)), range(1, len(pages) + 1)) for pages in documents]
    assert Postings.merge(list(map(of_chunks, documents))).by_page().same_as(Postings.merge(whole))


@given(
    st.lists(st.lists(st.sampled_from("123456"), min_size=1, max_size=8), min_size=2, max_size=9),
    st.sets(st.sampled_from("123456"), min_size=1),
    st.data(),
)
def test_bm25_agrees_with_rank_bm25_over_any_segments_and_subset(corpus, query, data):
    cut = data.draw(st.integers(1, len(corpus) - 1))
    among = np.array([True, *data.draw(st.lists(st.booleans(), min_size=len(corpus) - 1, max_size=len(corpus) - 1))])
    parts = [Postings.from_bytes(postings([text]).to_bytes()) for text in corpus]
    expected = BM25Plus([t for t, kept in zip(corpus, among, strict=True) if kept], k1=K1, b=B, delta=0).get_scores(
        list(query)
    )
    for segments in ([Postings.merge(parts[:cut]), Postings.merge(parts[cut:])], [Postings.merge(parts)]):
        bm25 = Bm25(list(map(Segment.of, segments)))
        for page_share in (0, 1):  # each chunk is a page
            scores = Scoring(bm25, dict.fromkeys(query, 1), among, among, page_share).of(np.flatnonzero(among))
            assert scores == pytest.approx(expected)
