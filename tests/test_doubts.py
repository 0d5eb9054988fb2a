"""OCR's doubts are told where a reader could be misled, and a held file has a page to look at."""

import io

import httpx
import pytest
from PIL import Image

from ibid.ingest.layout import scans
from ibid.models import ocr
from ibid.models.ocr import Character, OcrLine, Reading
from tests.support import Pdf, ibid, rasterised, serving

SOUND = "The pump delivers water to the upper basin all year"


def line_of(marked, top):
    """OCR is unsure of each character that follows a ?."""
    characters, unsure = [], False
    for text in marked:
        if text != "?":
            left = 170 + 14 * len(characters)
            characters.append(Character(text=text, x0=left, x1=left + 14, confidence=0.52 if unsure else 0.999))
        unsure = text == "?"
    return OcrLine(box=(170, top, characters[-1].x1, top + 36), characters=characters)


def as_png(picture):
    picture.save(buffer := io.BytesIO(), "PNG", dpi=(150, 150))
    return buffer.getvalue()


@pytest.fixture
def scanned(quick, write, monkeypatch):
    """Adds a scan on which OCR reads these lines, so that its doubts are the test's to choose."""

    def add(*lines):
        pdf = Pdf()
        for number, text in enumerate((SOUND, *lines)):
            pdf.text(61, 154 + 54 * number, text.replace("?", ""))
        read = [line_of(text, 400 + 150 * number) for number, text in enumerate((SOUND, *lines))]
        monkeypatch.setattr(scans, "read_picture", lambda *_, **__: Reading(turns=0, skew=0, lines=read))
        quick.add(write("scan.png", as_png(rasterised(pdf.bytes()))))
        return quick

    return add


def messages(base):
    return [finding.message for finding in base.findings("scan.png")[0].findings]


HARMLESS = [
    "?• Open the valve",
    "Valves?.?.?.?. 12",
    "The ?upper valve is shut",
    "?1",
    "Rates of 1.250% on 2,500 units",
]


@pytest.mark.parametrize("line", HARMLESS)
def test_a_doubt_that_cannot_mislead_is_no_finding(scanned, line):
    assert messages(scanned(line)) == []


def test_a_doubt_that_cannot_mislead_marks_no_hit(scanned):
    assert scanned("?• Open the valve").search("valve").hits[0].warnings == []


def test_a_doubtful_digit_is_named_with_its_number(scanned):
    assert messages(scanned("?• The head is 1,2?50 metres")) == ["OCR is unsure of “1,250”. Check against the page."]


def test_a_doubtful_digit_marks_its_hit(scanned):
    assert "OCR is unsure" in scanned("The head is 1,2?50 metres").search("head").hits[0].warnings[0]


def test_garbled_prose_is_named(scanned):
    assert "“vaIue”, “rnust”" in messages(scanned("The va?I?ue ?r?nust be shut"))[0]


@pytest.mark.parametrize(
    ("line", "named"), [("Sales were 294.866 and 298,085", "294.866"), ("Von 1.250 auf 1,375 bei 2,5 bar", "1,375")]
)
def test_a_thousands_mark_unlike_the_others_of_its_page_is_doubtful(scanned, line, named):
    assert messages(scanned(line)) == [f"OCR is unsure of “{named}”. Check against the page."]


def test_correcting_the_doubtful_block_settles_the_finding(scanned):
    base = scanned("The head is 1,2?50 metres")
    base.correct("scan.png", base.findings("scan.png")[0].findings[0].block, text="The head is 1,260 m", reason="read")
    assert messages(base) == []


def test_a_spoilt_digit_after_many_spaces_is_the_character_that_ocr_doubts():
    pdf = (
        Pdf().text(260, 100, "so it is up to us to pay 4385", 14, align="right").text(260, 100, "2", 14, align="right")
    )
    (line,) = ocr.read_picture(rasterised(pdf.bytes(), dpi=200).crop((0, 200, 800, 330)), upright=True).lines
    assert min(line.characters, key=lambda character: character.confidence) is line.characters[-1]


@pytest.fixture
def held(quick, write):
    photograph = Image.linear_gradient("L").resize((600, 400))
    quick.add(
        [write("a.pdf", Pdf().page().picture(photograph, 50, 50, 450, 300).bytes()), write("b.png", as_png(photograph))]
    )
    return quick


def test_a_file_without_text_is_held_at_its_first_page_that_shows_anything(held):
    assert {file.name: [f.page for f in file.findings] for file in held.findings()} == {"a.pdf": [2], "b.png": [1]}


def test_the_page_of_a_held_file_can_be_seen_from_the_library_the_server_and_the_command(held, tmp_path):
    token = {"Authorization": f"Bearer {held.create_token('reviewer', scope='write')}"}
    pictures = []
    with serving(held.folder, tmp_path / "log") as url:
        for file in held.findings():
            asked = {"document": file.document, "page": file.findings[0].page}
            pictures += [
                held.review_image(**asked),
                httpx.get(f"{url}/v1/review/image", params=asked, headers=token).content,
            ]
    ibid("held-page", "a.pdf", 2, "-o", tmp_path / "page.png", "--base", held.folder)
    pictures.append((tmp_path / "page.png").read_bytes())
    assert [Image.open(io.BytesIO(picture)).format for picture in pictures] == ["PNG"] * 5


def test_a_page_of_figures_with_doubtful_marks_is_published_with_its_warning(scanned):
    base = scanned(*["2?9?4.866 3?1?6.199 78.129 1,100 96.169"] * 8)
    assert [finding.severity for finding in base.findings("scan.png")[0].findings if "OCR" in finding.message] == [
        "warn"
    ]
