import io

import openpyxl
import pytest

from ibid.errors import IbidError, UsageError
from tests import word_files

EN = "example-pumps-2024.pdf"
ROWS = [["(USD millions)", "2024", "2023"], ["Net sales", "3,699", "3,412"], ["Pump hire", "410", "455"]]


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(ROWS[0])
    for label, *figures in ROWS[1:]:
        book.active.append([label, *(int(figure.replace(",", "")) for figure in figures)])
    book.save(content)
    return content.getvalue()


FILES = {
    "a.csv": lambda: "".join(",".join(f'"{text}"' for text in row) + "\n" for row in ROWS),
    "a.html": lambda: f"<table>{''.join('<tr><td>' + '</td><td>'.join(row) + '</td></tr>' for row in ROWS)}</table>",
    "a.xlsx": workbook,
    "a.docx": lambda: word_files.word(word_files.table(*ROWS)),
}


@pytest.mark.parametrize("name", FILES)
def test_numbers_and_words_are_judged_in_a_format_without_pages(quick, write, name):
    quick.add(write(name, FILES[name]()))
    claims = [
        {"quote": "$3.7 billion", "row": "Revenues", "column": "FY2024"},
        {"quote": "$3.7 billion", "row": "Revenues", "column": "FY2023"},
        {"quote": "Pump hire"},
        {"quote": "Pump repairs"},
    ]
    verdicts = [quick.verify_quote(name, **claim).verdict for claim in claims]
    assert verdicts == ["confirmed", "contradicted", "confirmed", "cannot_tell"]


def test_without_a_page_a_match_has_its_page_and_its_cell(sample_base):
    match = sample_base.verify_quote(EN, quote="$1.146 billion", row="capex", column="FY2024").matches[0]
    assert (match.page, match.amount, match.period.label) == (4, -1_146_000_000, "FY2024")
    assert (match.cell.text, match.cell.url) == ("(1,146)", match.url)


@pytest.mark.parametrize("quote", ["(1,146)", "it employed 31,400 people"])
def test_a_matchs_url_shows_its_boxes(sample_base, quote):
    match = sample_base.verify_quote(EN, quote=quote).matches[0]
    assert sample_base.get_hit(match.url).boxes == match.boxes


def test_a_figure_on_another_page_is_not_verified(sample_base):
    result = sample_base.verify_quote(EN, 3, "$1,146 million", row="capex")
    assert (result.verdict, result.verified, result.status) == ("cannot_tell", False, "other_page")


def test_a_quote_in_the_place_of_the_page_is_explained(sample_base):
    with pytest.raises(UsageError, match="quote="):
        sample_base.verify_quote(EN, "12,486")


def test_a_bases_own_names_find_rows_after_a_release_build(quick, write):
    quick.add(write("a.csv", FILES["a.csv"]()))
    claim = {"quote": "$410 million", "row": "rental income"}
    assert quick.verify_quote("a.csv", **claim).verdict == "cannot_tell"
    (quick.folder / "items.toml").write_text('[items.hire]\nnames = ["pump hire", "rental income"]')
    quick.build()
    assert quick.verify_quote("a.csv", **claim).verdict == "confirmed"


def test_a_wrong_items_file_is_named(quick, write):
    (quick.folder / "items.toml").write_text('[items.hire]\nname = "pump hire"')
    with pytest.raises(IbidError, match=r"items\.toml is wrong"):
        quick.add(write("a.csv", FILES["a.csv"]()))
