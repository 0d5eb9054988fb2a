"""A scan in a script that OCR lacks is held."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from ibid.ingest.layout.unread import underread
from ibid.models.ocr import Character, OcrLine
from ibid.pdf.fonts import cjk_font

LINE = "The harbour board approved 3 new berths"


def picture_of(lines, font):
    picture = Image.new("L", (1400, 60 * len(lines) + 40), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(picture).text((30, 20 + 60 * row), line, fill="black", font=font)
    return picture


def reading_of(lines):
    return [
        OcrLine(
            box=(30, 20 + 60 * row, 700, 60 + 60 * row),
            characters=[Character(text=c, x0=30 + 12 * n, x1=42 + 12 * n, confidence=1) for n, c in enumerate(line)],
        )
        for row, line in enumerate(lines)
    ]


def test_a_korean_scan_is_held_and_the_cause_is_named(parse, write):
    lines = ["항만 이사회는 2024 년에 새 부두를 승인했습니다", "화물은 지난해보다 12 퍼센트 늘었습니다"]
    picture_of(lines, ImageFont.truetype(cjk_font(), 30)).save(file := io.BytesIO(), "PNG")
    holds = parse(write("a.png", file.getvalue()), parser="native").holds
    assert any(hold.gate == "unread-script" and "Hangul" in hold.message for hold in holds)


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        pytest.param([LINE] * 3, None, id="all of it"),
        pytest.param(["3"] * 3, "much", id="digits alone"),
        pytest.param([LINE] * 2, "much", id="one line of three passed over"),
        pytest.param(["Τ λιμενικ συμβολι ενκρινε τρει νε θσει"] * 3, "much", id="Greek without its accented letters"),
    ],
)
def test_lines_of_ink_are_held_against_what_was_read(read, expected):
    ink = np.array(picture_of([LINE] * 3, ImageFont.load_default(30))) < 128
    assert underread(ink.astype(np.uint8), reading_of(read)) == expected


def test_one_lost_line_among_many_is_noticed():
    ink = np.array(picture_of([LINE] * 9, ImageFont.load_default(30))) < 128
    assert underread(ink.astype(np.uint8), reading_of([LINE] * 8)) == "a line"


def test_a_bar_code_is_no_line_of_writing():
    ink = np.zeros((100, 700), np.uint8)
    ink[30:70, 50:650] = np.arange(600) % 7 < 3
    assert not underread(ink, [])
