import io

import pytest
from PIL import Image, ImageDraw

from ibid.ingest.layout.health import is_gibberish, rubbish
from tests.support import HEIGHT, PROSE, WIDTH, Pdf, body, rasterised, texts

SENTENCE = "二次绕组应能承受规定的工频电压"


@pytest.fixture(scope="module")
def scan():
    pdf = Pdf().text(60, 150, "1 范围", 12).text(60, 180, SENTENCE, 12)
    return rasterised(pdf.grid(220, ["型号|电流|电压", "A100|1,250|35.5", "B200|2,500|40.5"]).bytes())


def as_file(picture, kind, **options):
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def test_a_scan_under_a_native_header_is_read_and_its_table_is_a_table(parse, write, scan):
    document = parse(write("a.pdf", Pdf().picture(scan, 0, 0, WIDTH, HEIGHT).text(60, 40, "Downloaded copy").bytes()))
    assert document.pages[0].text_layer == "none" and not document.holds
    block = next(block for block in document.blocks if block.text == SENTENCE)
    assert block.origin == "ocr" and block.confidence > 0.8
    assert block.bbox == pytest.approx((60 / WIDTH, 169 / HEIGHT, 240 / WIDTH, 183 / HEIGHT), abs=0.012)
    assert next(block.origin for block in document.blocks if "Downloaded" in block.text) == "native"
    assert texts(document.tables[0]) == ["型号|电流|电压", "A100|1,250|35.5", "B200|2,500|40.5"]
    assert document.sections[0].number == "1"


def test_a_scans_own_ocr_layer_is_not_believed(parse, write, scan):
    pdf = Pdf()
    for line in range(3):
        pdf.text(60, 180 + 60 * line, "二坎绕组应能承爱规走的工频电庄二坎绕组", 12)
    document = parse(write("a.pdf", pdf.picture(scan, 0, 0, WIDTH, HEIGHT).bytes()))
    assert document.pages[0].text_layer == "broken" and SENTENCE in body(document) and "坎" not in body(document)


def test_only_the_line_whose_codes_are_wrong_is_read_by_ocr(parse, write):
    content = Pdf(pageCompression=0).prose(100).text(60, 250, "额定电流", 14).bytes()
    for right, wrong in zip("额定电流", "犌犅犜犛", strict=True):
        content = content.replace(f"<{ord(right):04X}>".encode(), f"<{ord(wrong):04X}>".encode())
    document = parse(write("a.pdf", content))
    assert document.pages[0].text_layer == "mixed"
    assert [(block.origin, block.text[:9]) for block in document.blocks] == [
        ("native", "The board"),
        ("ocr", "额定电流"),
    ]


@pytest.mark.parametrize(("name", "kind"), [("a.PNG", "PNG"), ("a.jpg", "JPEG")])
def test_picture_files_are_read(parse, write, scan, name, kind):
    assert SENTENCE in body(parse(write(name, as_file(scan.crop((0, 250, 700, 420)), kind))))


def test_each_picture_of_a_tiff_is_a_page_even_sideways_and_crooked(parse, write):
    upright = rasterised(Pdf().prose(100, 5).bytes())
    turned = [upright.rotate(90, expand=True), upright.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255)]
    document = parse(write("a.tiff", as_file(turned[0], "TIFF", save_all=True, append_images=turned[1:])))
    for page in (1, 2):
        assert "".join(block.text for block in document.blocks if block.page == page).count("reviewed the plans") == 4
    x0, y0, x1, y1 = document.blocks[0].bbox
    assert x1 < 0.25 and y1 - y0 > 0.6 and x0 > 0.05


def test_a_picture_without_any_text_is_held(parse, write):
    picture = Image.new("L", (400, 400), "white")
    ImageDraw.Draw(picture).ellipse((50, 50, 350, 350), fill="grey")
    document = parse(write("a.png", as_file(picture, "PNG")))
    assert [block.type for block in document.blocks] == ["image"]
    assert [finding.gate for finding in document.holds] == ["no-text"]


def test_rubbish_is_told_from_bullets_names_and_traditional_characters():
    assert rubbish("犌犅／犜３８６３６") == 3 and rubbish("\x93¿48\x97Z") == 2
    assert rubbish("\uf06c 董事长王堃，營業收入與淨利潤") == 0
    shifted = "".join(chr(ord(c) + 3) if c.isalpha() and c < "x" else c for c in PROSE)
    other = (
        "Consolidated statements present revenue expenses assets liabilities equity dividends earnings inventory "
        "goodwill leases pension taxes interest segments"
    )
    assert not is_gibberish(f"{PROSE} {other}")
    assert is_gibberish(shifted + " " + "".join(chr(ord(c) + 3) if c.isalpha() and c < "x" else c for c in other))
