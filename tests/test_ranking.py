"""Languages, pages and figures by their numbers, identifiers, products' names and the reranker's share."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid import KnowledgeBase
from ibid.index.bm25 import Bm25
from ibid.index.chunks import chunk_document
from ibid.index.counts import Counts
from ibid.index.postings import Postings
from ibid.index.segments import Segment
from ibid.meaning.vocabulary import load_vocabulary
from ibid.search.line_items import items_in
from ibid.search.question import understand
from ibid.text import fold
from ibid.text.labels import built_in_labels
from ibid.text.languages import languages_of
from ibid.text.pointers import captions_in, pointers_in
from tests.support import InProcess, Pdf
from tests.test_index import postings

LAW = """# Gesetz über Lagerhallen

## Zutritt

Durchsuchungen dürfen nur durch den Richter angeordnet und nur in der Form des Gesetzes ausgeführt werden.

## Kosten

Der Eigentümer trägt die Kosten der Reinigung, wenn er nicht mit dem Mieter etwas anderes vereinbart hat.

## Fristen

Die Kündigungsfrist beträgt drei Monate. Sie beginnt mit dem Tag, an dem das Schreiben zugeht.

## Form

Eine Kündigung bedarf der Schriftform, und eine Frist kann nicht verlängert werden.
"""
SLIDES = """# Les chevaux de trait

## Nourriture

Les animaux reçoivent du foin le matin et de l'avoine avant le travail dans les champs.

## Écurie

Les bâtiments sont aérés chaque jour, et la paille est changée une fois par semaine.
"""
TOPICS = [
    "This is the manual of the Zephyr QX40. The Zephyr QX40 is our newest, and the Zephyr QX40 is quiet.",
    "Unpack the carton and keep the foam, in case the unit has to be sent back to the dealer one day.",
    "Wipe the housing with a damp cloth every month, as Figure 2 shows, and never use a solvent on it.",
    "Batches lot10 and lot11x were painted grey, and 10 of them in each lot are marked with an x.",
    "Batch lot10x was sent to Lisbon in the spring, together with the spare seals for the harbour.",
    "Worn bearings whine at first and then rattle. Replace both of them together, never one alone.",
]
CAPTIONS = {3: "Figure 1: Parts of the housing", 6: "Figure 2: The shaft, seen from above"}


def manual():
    """Its cover has no number, so its third page says 2."""
    pdf = Pdf()
    for number, topic in enumerate(TOPICS, 1):
        pdf.text(55, 30, "Zephyr QX40", 8).text(55, 200, topic)
        pdf.text(55, 500, CAPTIONS.get(number, "")).text(
            300, 815, f"Page {number - 1}" if number > 1 else "Page", 8
        ).page()
    return pdf.bytes()


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("shelf")
    (folder / "1.md").write_text(LAW, "utf-8")
    (folder / "2.md").write_text(SLIDES, "utf-8")
    (folder / "3.pdf").write_bytes(manual())
    (folder / "4.md").write_text("# Boreal fan\n\n## Care\n\nClean the housing with a dry brush every month.\n")
    with KnowledgeBase(folder / ".ibid", create=True, models=models, workers=InProcess) as base:
        assert base.add(folder).complete
        yield base


def by_words(base, question):
    hits = base.search(question, k=20, explain=True, rerank=False).hits
    return {hit.section[-1] for hit in hits if hit.explain.bm25 and hit.section}


@pytest.mark.parametrize(
    ("question", "sections"),
    [
        ("Durchsuchung", {"Zutritt"}),
        ("animal", {"Nourriture"}),
        ("batiment", {"Écurie"}),
        ("Kündigungen", {"Form", "Fristen"}),
        ("Reinigungskosten", {"Kosten"}),
    ],
)
def test_words_are_stemmed_and_taken_apart_in_their_documents_language(shelf, question, sections):
    assert by_words(shelf, question) == sections


def test_a_table_has_its_documents_language_and_a_quotation_its_own():
    quoted = "It is the tenant who has to pay for any damage that was done."
    assert languages_of([LAW, "| Miete | 400 |", quoted]) == ["german", "german", "english"]
    assert languages_of(["营业收入 de facto", "Die casting, 12 mm"]) == ["english", "english"]


@pytest.mark.parametrize("rerank", [True, False])
@pytest.mark.parametrize(
    ("question", "section"),
    [("Who may order a search of the premises?", "Zutritt"), ("马早上吃什么饲料？", "Nourriture")],
)
def test_a_right_hit_in_another_language_has_a_fair_score(shelf, question, section, rerank):
    hit = shelf.search(question, rerank=rerank).hits[0]
    assert hit.section[-1] == section
    assert hit.score >= 0.2


@pytest.mark.parametrize(
    ("question", "pages"),
    [
        ("What does Figure 2 show?", [6]),
        ("the first figure", [3]),
        ("What is on page 4?", [4, 5]),
        ("第4页写了什么", [4, 5]),
        ("Is there a signature on the last page?", [6]),
        ("Which date is on the cover page?", [1]),
        ("lot10x", [5]),
        ("Where did LOT10X go?", [5]),
    ],
)
def test_what_is_named_by_its_number_comes_first(shelf, question, pages):
    assert sorted(hit.page for hit in shelf.search(question, k=len(pages)).hits) == pages


@pytest.mark.parametrize(("question", "page"), [("Zephyr QX40 packaging", 2), ("How do I clean the Zephyr QX40?", 3)])
def test_a_name_on_every_page_chooses_the_document_and_not_the_page(shelf, question, page):
    hit = shelf.search(question).hits[0]
    assert (hit.document.name, hit.page) == ("3.pdf", page)


@pytest.mark.parametrize(
    ("question", "references"),
    [
        ("Figures 2 and 3", ["figure 2", "figure 3"]),
        ("in Fig. 4b", ["figure 4"]),
        ("Table A.1, then table two", ["table a1", "table 2"]),
        ("图3-2和表5", ["figure 3.2", "table 5"]),
        ("pages 7-8", ["page 7", "printed page 7", "page 8", "printed page 8"]),
        ("资产负债表2024年，报表3项", []),
        ("a stable 3% on the homepage 2 times", []),
    ],
)
def test_pointers(question, references):
    assert [reference for pointer in pointers_in(fold(question)) for reference in pointer.references] == references


@pytest.mark.parametrize(
    ("text", "captions"),
    [
        ("Abb. 4. Der Aufbau\n图表 12：收入\nTable 2 Results", ["figure 4", "figure 12", "table 2"]),
        ("Figure 3 shows the rise.\n图3显示了增长", []),
        ("Figure 3. Overview . . . . . . 14", []),
    ],
)
def test_a_caption_is_no_mention_and_no_entry_of_a_list(text, captions):
    assert captions_in(text) == captions


def understood(text, tmp_path, names=()):
    return understand(text, names, load_vocabulary(tmp_path), lambda terms: set(), standard=False)


def test_what_follows_a_question_counts_less_and_is_not_embedded(tmp_path):
    question = understood("Which unit took first place? Round it to one decimal.", tmp_path)
    assert question.gist == "Which unit took first place?"
    assert question.weights["unit"] == question.weights["place"] > question.weights["decim"] > 0


def test_a_ratio_is_looked_for_by_its_ingredients_in_their_statement(tmp_path):
    question = understand("quick ratio", [], load_vocabulary(tmp_path), set, standard=False)
    assert question.labels["balance_sheet"] == 1
    assert {"current+liabil", "存货"} <= question.weights.keys()


def test_a_statement_counts_less_the_more_else_a_question_says(tmp_path):
    plain, wordy = (
        understood(text, tmp_path).labels["income_statement"]
        for text in ("revenue", "Which tariffs threaten revenue from overseas distributors?")
    )
    assert plain > 1.5 * wordy


def test_a_name_goes_only_as_a_whole_word(tmp_path):
    assert understood("Intel's intellectual property", tmp_path, ["intel"]).gist == "intellectual property"


@pytest.mark.parametrize("text", ["FY22 and Q3", "1Q25", "the 10-K", "55nm", "mid-2023", "FY2023Q2"])
def test_periods_forms_and_measures_are_no_identifiers(tmp_path, text):
    assert understood(text, tmp_path).exact == []


@given(st.text())
def test_any_text_is_understood(tmp_path_factory, text):
    assert all(word.weight > 0 for word in understood(text, tmp_path_factory.getbasetemp()).words)


@given(st.lists(st.lists(st.lists(st.sampled_from("123"), min_size=1, max_size=5), min_size=1, max_size=5), min_size=2))
def test_counts_are_those_of_the_chunks_pages_and_texts(documents):
    parts = [postings(chunks, [1 + number // 2 for number in range(len(chunks))]) for chunks in documents]
    bm25 = Bm25([Segment.of(Postings.merge(parts[:1])), Segment.of(Postings.merge(parts[1:]))])
    counts = Counts.of(bm25, ["2", "9"], np.arange(0, len(bm25.owner), 2))
    expected = [
        (
            chunk.count("2"),
            sum(other.count("2") for other in chunks[number // 2 * 2 :][:2]),
            sum("2" in other for other in chunks),
        )
        for chunks in documents
        for number, chunk in enumerate(chunks)
    ]
    assert list(zip(counts.in_chunk[0], counts.on_page[0], counts.holders[0], strict=True)) == expected[::2]
    assert not counts.on_page[1].any()


def test_the_reranker_reads_only_what_could_come_first(shelf):
    def read(question):
        return sum(hit.explain.reranker is not None for hit in shelf.search(question, explain=True).hits)

    assert read("lot10x") <= 1 < read("maintenance")


def test_a_chart_is_found_by_a_caption_that_stands_in_the_chunk_before(parse, write):
    document = parse(write("a.md", "Figure 7: Rainfall by month\n\nJan 12 Feb 31\n"))
    caption, labels = document.blocks
    chart = labels.but(type="image", caption=caption.text)
    chunks = chunk_document(document.but(blocks=[caption, chart]), built_in_labels())
    bm25 = Bm25([Segment.of(Postings.of(chunks))])
    assert (chunks[1].text, chunks[1].references) == ("Jan 12 Feb 31", ["figure 7"])
    assert bm25.holders("rainfal", np.array([True])).tolist() == [0, 1]


def test_a_figure_without_a_caption_of_the_usual_kind_is_found_by_its_mention(base, write):
    sections = {
        "Contents": "Figure 10 . . . . . . . . 4",
        "Parts": "Each figure has 10 parts, and the figure before it has 10 too.",
        "Wear": "Figure 10 wear of the bearings after one year at sea, in the cold and in the rain.",
    }
    base.add(write("wear.md", "\n\n".join(f"# {title}\n\n{text}" for title, text in sections.items())))
    assert base.search("What is in Figure 10?").hits[0].section == ["Wear"]


def test_an_abbreviation_in_a_title_chooses_the_document_and_not_the_page(base, write):
    protocol = "# The KWTP protocol\n\n## Scope\n\nKWTP is a protocol.\n\n## Keys\n\nA session key has 48 bytes.\n"
    base.add([write("1.md", protocol), write("2.md", "# Doors\n\n## Locks\n\nA session key has 16 bytes.\n")])
    assert "48 bytes" in base.search("KWTP session key").hits[0].text


def test_a_passing_mention_of_an_identifier_does_not_beat_the_document_on_it(base, write):
    steps = "".join(f"## Step {number}\n\nTurn screw {number} of the RT9 by hand.\n\n" for number in range(30))
    manual = write("1.md", f"# Manual\n\n{steps}## Oil\n\nThe RT9 takes two litres of oil.\n")
    base.add([manual, write("2.md", "# Orders\n\nWe ordered oil, and an RT9.\n")])
    assert "two litres" in base.search("How much oil does the RT9 take?").hits[0].text


def test_a_target_price_is_not_sought_among_a_reports_key_figures(tmp_path):
    assert [item.statements for item in items_in("target price", load_vocabulary(tmp_path).item_names)] == [[]]
