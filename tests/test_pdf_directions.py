"""Writing that does not run from left to right."""

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from ibid.pdf.bidi import reordered
from tests.support import Pdf, body, texts
from tests.typeset import in_columns, with_glyphs

COLUMNS = ["港口今年新建了三个泊位，货物吞吐量比去", "年增长一成。理事会决定明年继续疏浚航道", "。"]


def printed(*parts):
    """A right-to-left line as glyphs from the left. Its parts are in reading order, and the ASCII ones run forwards."""
    return [glyph for part in reversed(parts) for glyph in (part if part.isascii() else part[::-1])]


@pytest.fixture
def read(parse, write):
    return lambda content, parser="native": parse(write("a.pdf", content), parser=parser)


@pytest.mark.parametrize(
    "parts",
    [
        ["המועצה התכנסה ארבע פעמים."],
        ["ההכנסות היו ", "1,250.5", " שקלים בשנים ", "2023-2024"],
        ["ارتفعت الأرباح بنسبة ", "12.5", "٪ في عام ", "2024"],
        ["نستخدم برنامج ", "Open Office 4", " في كل المكاتب"],
    ],
)
def test_right_to_left_lines_are_in_reading_order(read, parts):
    assert body(read(with_glyphs(printed(*parts)))) == "".join(parts)


@pytest.mark.parametrize("brackets", ["()", ")("])
def test_brackets_open_and_close_however_the_file_codes_them(read, brackets):
    line = printed(f"המועצה {brackets[0]}כולה{brackets[1]} התכנסה")
    assert body(read(with_glyphs(line))) == "המועצה (כולה) התכנסה"


@pytest.mark.parametrize("ligature", ["لا", "\ufefb"])
def test_the_letters_of_a_ligature_keep_their_order(read, ligature):
    assert body(read(with_glyphs(["م", ligature, "س", "ل", "ا"]))) == "السلام"


def test_a_vowel_mark_follows_its_letter(read):
    assert body(read(with_glyphs(["ם", "ו", "ל", "ש\u05b8"]))) == "ש\u05b8לום"


def test_a_hebrew_phrase_in_an_english_line_is_turned_alone(read):
    line = [*"The sign says ", *printed("ברוכים הבאים"), *" at gate 12."]
    assert body(read(with_glyphs(line))) == "The sign says ברוכים הבאים at gate 12."


def test_a_short_last_line_at_the_right_belongs_to_its_paragraph(read):
    lines = ["המועצה התכנסה ארבע פעמים ובחנה את", "התוכניות של כל אחת מהחטיבות לפני", "סוף השנה."]
    assert body(read(with_glyphs(*map(printed, lines)))) == " ".join(lines)


def test_of_two_columns_of_hebrew_the_right_one_is_read_first(read):
    first, second = "המועצה התכנסה ארבע פעמים", "התוכניות אושרו בסוף השנה"
    words = body(read(with_glyphs(*[printed(f"{first}     {second}")] * 3), "mineru")).split()
    assert words == first.split() * 3 + second.split() * 3


def test_arabic_digits_are_not_reversed():
    assert reordered("١٢٣ " + "عام"[::-1]) == "عام ١٢٣"


@pytest.mark.parametrize("parser", ["native", "mineru"])
def test_columns_are_read_downwards_from_the_right(read, parser):
    assert body(read(in_columns(Pdf(), 500, 100, COLUMNS).bytes(), parser)) == "".join(COLUMNS)


def test_a_font_in_vertical_writing_mode_is_read_downwards(read):
    pdfmetrics.registerFont(font := UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    columns = ["港では今年三つの岸壁を作り、貨物の量は", "去年より一割増えた。"]
    pdf = Pdf()
    pdf.canvas.setFont(font.fontName, 12)
    for number, column in enumerate(columns):
        pdf.canvas.drawString(500 - 20 * number, 700, column)
    assert body(read(pdf.bytes())) == "".join(columns)


def test_a_number_in_a_column_stays_one_number(read):
    columns = ["港口在2024年新建了三个泊位，货物比去", "年增长一成。"]
    assert body(read(in_columns(Pdf(), 500, 100, columns).bytes())) == "".join(columns)


def test_a_vertical_passage_on_a_horizontal_page_is_read_whole(read):
    assert "".join(COLUMNS) in body(read(in_columns(Pdf().prose(100), 500, 300, COLUMNS).bytes()))


def test_stacked_characters_in_a_tables_header_leave_the_table_upright(read):
    header = "|".join("\\".join(name) for name in ("期初的账面余额", "本期增加的金额", "期末的账面余额"))
    pdf = Pdf().grid(200, [header, "10|20|30", "40|50|90"], edges=(60, 82, 104, 126), step=92)
    assert texts(read(pdf.bytes()).tables[0])[:2] == ["期初的账面余额|本期增加的金额|期末的账面余额", "10|20|30"]
