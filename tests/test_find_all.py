"""Every occurrence of a phrase: none lost, none counted twice."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.errors import NotFoundError, UsageError
from ibid.index.spelling import Phrase, SpelledDocument
from ibid.index.spelling_files import SpellingFiles
from tests.documents import document_of
from tests.support import Pdf, ibid


def found(phrase, *blocks):
    spelled, sought = SpelledDocument(document_of(*blocks)), Phrase.of(phrase)
    starts = spelled.spelling.find(sought).tolist()
    parts = (spelled.parts(start, start + len(sought.letters)) for start in starts)
    return ["/".join(piece.text[start:stop] for piece, start, stop in own) for own in parts]


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("tariff", "Tariffs, a TARIFF, anti-tariff and tariff¹.", ["TARIFF", "tariff", "tariff"]),
        ("AI", "We said AI’s gain is ＡＩ, not OpenAI or a I.", ["AI", "ＡＩ"]),
        ("supply chain", "supply\nchain, supply-chain, supplychain, supply, chain", ["supply\nchain"]),
        ("COVID-19", "COVID–19, covid 19 and COVID-190", ["COVID–19"]),
        ("manufacturing", "manu-\nfacturing, manu-facturing", ["manu-\nfacturing"]),
        ("long-term", "long-\nterm, longterm", ["long-\nterm"]),
        ("500", "1,500 or 2.500 or 500.25 or 5000, in May, 500.", ["500"]),
        ("2024", "2023，2024年 and 31,2024", ["2024", "2024"]),
        ("-23.3", "-23.3 and 23.3", ["23.3"]),
        ("Strasse", "Die Straße", ["Straße"]),
        ("cafe", "café", []),
        ("Post-it", "Post-it™ notes", ["Post-it"]),
        ("the", "ⁱᶠ ᵗʰᵉ and theᵃ", ["ᵗʰᵉ", "the"]),
        ("264", "2⁶⁴", []),
        ("营业收入", "營業收入、营 业 收 入、主营业收入额、营业，收入", ["營業收入", "营 业 收 入", "营业收入"]),
        ("国家", "发展中国家用电器", ["国家"]),
        ("芯", "中芯国际", ["芯"]),
        ("5G网络", "5G 网络和15G网络", ["5G 网络"]),
        ("哈哈", "哈哈哈哈哈", ["哈哈", "哈哈"]),
    ],
)
def test_what_counts_as_an_occurrence(phrase, text, expected):
    assert found(phrase, text) == expected


def test_a_phrase_goes_over_a_page_break_with_its_footnote_and_headers():
    blocks = ["Our supply", "1 A footnote.", {"type": "furniture", "text": "supply chain report"}, "---"]
    assert found("supply chain", *blocks, {"text": "chain is long.", "continues": "b1"}) == ["supply/chain"]
    assert found("manufacturing", "Our manu-", "---", "facturing") == ["manu/facturing"]


def test_a_phrase_crosses_no_edge_of_a_cell_or_heading():
    assert found("net sales", "# Net", "Sales rose.", [["net", "sales"], ["Net sales", "5"]]) == ["Net sales"]
    assert found("-5", [["Loss", "-5"], ["Gain", "5"]]) == ["5"]


WORDS = st.sampled_from(["a", "an", "and", "tax", "taxes", "Tax", "rate", "12", "营", "业", "收入", "營"])


@given(
    st.lists(st.tuples(WORDS, st.sampled_from([" ", "\n", "¶", "; "])), max_size=40),
    st.lists(WORDS, min_size=1, max_size=3),
)
def test_the_cached_count_is_that_of_a_regular_expression(tmp_path_factory, words, phrase):
    text = "".join(word + gap for word, gap in words)
    document = document_of(*[block for page in text.split("¶") for block in (page, "---")])
    pattern = r"\s*".join(rf"(?<![a-z\d]){word}(?![a-z\d])" if word.isascii() else word for word in phrase)
    expected = len(re.findall(pattern.replace("營", "营"), text.replace("¶", " ").replace("營", "营"), re.IGNORECASE))
    files = SpellingFiles(tmp_path_factory.mktemp("cache"), load=None)
    files.save("c", document)
    assert files.counter(Phrase.of(" ".join(phrase)))("c") == expected


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-3], lambda old: old[:8] + bytes(len(old) - 8)])
def test_a_damaged_cache_loses_nothing(tmp_path, damage):
    document = document_of("A tariff, and another tariff")
    files = SpellingFiles(tmp_path, lambda _: document)
    files.save("c", document)
    (path,) = tmp_path.glob("c/*")
    path.write_bytes(damage(path.read_bytes()))
    assert files.counter(Phrase.of("tariff"))("c") == 2


def test_counts_by_document_respect_filters_access_and_releases(quick, write):
    quick.add(write("a.txt", "Tariffs rose.\n\nA tariff."), collections=["open"], facts={"organisation": "Alpha Ltd"})
    quick.add(write("b.txt", "Tariff, tariff and tariff."), collections=["secret"], facts={"year": "2020"})
    rows = "".join(f"line {n} of the long schedule,{n}\n" for n in range(300))
    quick.add(write("c.csv", "Item,Tariff\n" + rows), collections=["open"])

    def counts(base=quick, phrase="tariff", **options):
        return [(one.name, one.count) for one in base.find_all(phrase, **options).documents]

    assert counts() == [("b.txt", 3), ("a.txt", 1), ("c.csv", 1)]  # every chunk of the table has its header
    assert counts(release="r1") == [("a.txt", 1)]
    assert counts(where={"year": "2020"}) == [("b.txt", 3)]
    assert counts(phrase="tariff*", documents=["a.txt"]) == [("a.txt", 2)]
    assert quick.find_all("tariff*", documents=["a.txt"]).occurrences[0].context == "«Tariffs» rose."
    assert quick.find_all("rose").documents[0].organisation == "Alpha Ltd"
    assert "2020" in quick.find_all("tariff", where={"year": "1999"}).note

    seen = (outsider := quick.restricted_to(["open"])).find_all("tariff")
    assert (seen.total, seen.documents_searched, seen.documents_found) == (2, 2, 2)
    with pytest.raises(NotFoundError):
        outsider.find_all("tariff", documents=["b.txt"])
    for options in ({"phrase": " * "}, {"phrase": "x" * 501}, {"phrase": "x", "offset": -1}):
        with pytest.raises(UsageError):
            quick.find_all(**options)

    whole = quick.find_all("tariff")
    for options in ({"budget": 1}, {"budget": 400}, {"limit": 2}):
        pages = [quick.find_all("tariff", **options)]
        while pages[-1].next_offset is not None:
            pages.append(quick.find_all("tariff", offset=pages[-1].next_offset, **options))
        assert [one for page in pages for one in page.documents] == whole.documents
        assert [one for page in pages for one in page.occurrences] == whole.occurrences
    assert len(quick.find_all("tariff", per_document=1).occurrences) == 3

    quick.purge("b.txt")
    assert not any(b"tariff,tariff" in path.read_bytes() for path in quick.folder.glob("cache/parses/*/*"))


def test_an_occurrence_in_a_pdf_cites_its_page_and_line(quick, write):
    pdf = Pdf().prose(100).page().prose(100).text(55, 300, "We depend on rare earths from one supplier.")
    quick.add(write("report.pdf", pdf.bytes()))
    (one,) = quick.find_all("Rare Earths").occurrences
    assert (one.page, one.context) == (2, "We depend on «rare earths» from one supplier.")
    (place,) = quick.get_hit(one.url.split("/")[-1]).boxes
    assert place.bbox[1] < 298 / 842 < place.bbox[3]
    assert "1 in 1 of 1 documents" in ibid("find", "rare earths", "--base", quick.folder)
