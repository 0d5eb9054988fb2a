import numpy as np
import onnxruntime
import pytest

from ibid.models.ocr_engine import RECOGNISER, Engine, Recognised
from ibid.models.ocr_graphs import in_int8
from tests.support import Pdf, rasterised


def test_the_recogniser_in_int8_agrees_with_its_own_weights():
    page = rasterised(Pdf().text(10, 20, "额定电流 1,250 A, rated", 12).bytes(), dpi=200)
    line = np.array(page.crop((16, 18, 400, 66)), np.float32) / 127.5 - 1
    full, small = (
        onnxruntime.InferenceSession(model).run(None, {"x": line[None, None].repeat(3, axis=1)})[0]
        for model in (RECOGNISER, in_int8(RECOGNISER))
    )
    assert np.count_nonzero(full.argmax(axis=2)) > 10
    assert np.abs(small - full).sum() < 0.05 * full.sum()


@pytest.mark.parametrize(("unsure", "is_read_again"), [(0, False), (3, True), (4, True), (8, False)])
def test_a_line_is_read_again_for_a_doubt_about_a_number_only(unsure, is_read_again):
    places = [(0, 0, 0.6 if index == unsure else 1) for index in range(9)]
    assert Recognised("Tax 1,250.", 0.9, places).has_unsure_number == is_read_again


def test_lines_keep_their_places_when_the_blank_paper_between_them_is_left_out():
    pdf = Pdf().text(60, 100, "Rated current", 12).text(400, 700, "Rated voltage", 12)
    found = Engine().find_lines(np.array(rasterised(pdf.bytes(), dpi=144)))
    assert found[:, 3] / 2 == pytest.approx(np.array([(60, 102), (400, 702)]), abs=5)


def test_blank_paper_has_no_lines():
    assert len(Engine().find_lines(np.full((300, 200), 255, np.uint8))) == 0


def test_a_faint_page_is_not_taken_for_blank_paper():
    page = np.array(rasterised(Pdf().text(60, 100, "Rated current", 14).bytes(), dpi=144))
    assert len(Engine().find_lines((225 + page * (30 / 255)).astype(np.uint8))) == 1
