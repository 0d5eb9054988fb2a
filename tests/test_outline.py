"""Which lines of a PDF are headings, and how far each one's section reaches."""

import pytest

from tests.support import PROSE, Pdf

FOOTNOTE = (
    "See the preliminary report of the inquiry, which is on file with the registry and may be read there by anyone"
)


@pytest.fixture
def paths(parse, write):
    def paths_of(pdf, **options):
        document = parse(write("a.pdf", pdf.bytes()), **options)
        return [" > ".join(section.title for section in path) for path in document.section_paths().values() if path]

    return paths_of


def test_the_last_lines_above_long_footnotes_are_not_a_heading(paths):
    pdf = Pdf().prose(100, lines=8).text(65, 230, "These effects include a warning, an alert about the speed and")
    for number in range(30):
        pdf.text(55, 270 + 9 * number, FOOTNOTE, 7)
    assert paths(pdf) == []


def test_an_item_on_the_page_of_a_table_of_contents_is_a_section(paths):
    pdf = Pdf().text(55, 90, "Item 7A. Market Risk", 11, bold=True).prose(110)
    pdf.text(55, 190, "Item 8. Financial Statements", 11, bold=True).text(250, 215, "TABLE OF CONTENTS", bold=True)
    for number, name in enumerate(["Cash", "Leases", "Debt", "Taxes", "Equity", "Pensions", "Segments"], 1):
        pdf.text(55, 225 + 15 * number, f"Note {number}. {name} {'.' * 60} {40 + number}")
    assert paths(pdf) == ["Item 7A. Market Risk", "Item 8. Financial Statements"]


def filing():
    return Pdf().text(55, 90, "PART IV", bold=True).text(55, 120, "Item 16. Summary", bold=True)


def test_an_exhibit_is_no_part_of_the_last_item(paths):
    pdf = filing().prose(140).page().text(540, 70, "Exhibit 10.1", bold=True, align="right")
    pdf.text(250, 130, "SAVINGS PLAN", bold=True).prose(160)
    assert paths(pdf)[-1] == "Exhibit 10.1 > SAVINGS PLAN"


def test_a_chart_that_is_called_an_exhibit_is_no_section(paths):
    assert paths(Pdf().prose(100).page().text(55, 130, "Exhibit 3", bold=True).prose(160)) == []


def test_an_item_that_says_none_holds_nothing_more(paths):
    pdf = filing().text(55, 145, "None.").page().text(55, 130, "Selected Ratios", bold=True).prose(160)
    assert paths(pdf)[-1] == "PART IV > Selected Ratios"


def test_the_statements_are_no_part_of_the_auditors_report(paths):
    pdf = filing().prose(140).text(55, 230, "REPORT OF INDEPENDENT AUDITORS", bold=True).prose(250).page()
    pdf.text(55, 130, "Consolidated Balance Sheets", bold=True).prose(160)
    assert paths(pdf)[-1] == "PART IV > Item 16. Summary > Consolidated Balance Sheets"


@pytest.mark.parametrize(
    ("lines", "number"),
    [(["NOTE 12", "LEASES"], "NOTE 12"), (["Note B - Leases"], "Note B"), (["附注12 租赁负债"], "附注12")],
)
def test_a_note_to_the_accounts_has_its_number(parse, write, lines, number):
    pdf = Pdf().prose(100).prose(240)
    for index, line in enumerate(lines):
        pdf.text(55, 200 + 15 * index, line, bold=True)
    (section,) = parse(write("a.pdf", pdf.bytes())).sections
    assert (section.number, section.title) == (number, " ".join(lines))


def test_a_sentence_that_ends_in_a_notes_number_leaves_the_next_heading_alone(paths):
    pdf = Pdf().text(55, 100, PROSE).text(55, 113, f"{PROSE[:-14]} as is set out in").text(55, 126, "Note 5.")
    assert paths(pdf.text(55, 160, "Other Disclosures", bold=True).prose(180)) == ["Other Disclosures"]


def paper():
    pdf = (
        Pdf()
        .text(150, 80, "Tides in Narrow Harbours", 17, bold=True)
        .text(200, 115, "Ada Marsh and Li Wen", 12, bold=True)
    )
    return (
        pdf.text(55, 160, "Abstract", 12, bold=True)
        .prose(180)
        .text(55, 260, "1 Introduction", 12, bold=True)
        .prose(280)
    )


def test_a_papers_authors_are_not_a_heading(paths):
    assert not any("Marsh" in path for path in paths(paper()))


def test_a_papers_last_numbered_section_does_not_hold_those_after_it(paths):
    pdf = paper().text(55, 360, "Limitations", 12, bold=True).prose(380).text(55, 460, "References", 12, bold=True)
    assert paths(pdf.prose(480))[-2:] == ["Limitations", "References"]


def test_a_label_in_smaller_print_than_the_body_is_not_a_heading(paths):
    assert paths(Pdf().prose(100).text(55, 190, "Share of adults", 8, bold=True).prose(230)) == []


def test_a_pull_quote_is_not_a_heading(paths):
    assert paths(Pdf().prose(100).text(55, 200, '"We never thought that it would grow so fast."', 16).prose(240)) == []


def test_a_question_finds_an_article_by_its_number(quick, write):
    law = "\n\n".join(
        f"Art. {number}. The keeper shall log every vessel, as Article 13 says." for number in range(10, 16)
    )
    quick.add(write("law.txt", law))
    assert quick.search("What does Article 13 say?").hits[0].text.startswith("Art. 13")


def test_an_exhibits_number_does_not_displace_its_tables_title(parse, write):
    pdf = filing().prose(140).page().text(540, 70, "Exhibit 21", bold=True, align="right")
    pdf.text(230, 100, "LIST OF SUBSIDIARIES", bold=True).grid(
        120, ["Name|State|Share", "Alpha|Ohio|100", "Beta|Utah|80"]
    )
    assert parse(write("a.pdf", pdf.bytes())).tables[0].caption == "LIST OF SUBSIDIARIES"


def test_a_titled_number_with_clauses_under_it_is_a_section_in_any_font(paths):
    pdf = Pdf()
    for number, title in enumerate(["DEFINITIONS", "DELIVERY", "PAYMENT"], 1):
        pdf.text(55, 70 * number, f"{number}. {title}").text(55, 70 * number + 20, f"{number}.1 {PROSE}")
        pdf.text(55, 70 * number + 32, "and then it adjourned.")
    assert [path for path in paths(pdf) if ">" not in path] == ["1. DEFINITIONS", "2. DELIVERY", "3. PAYMENT"]
