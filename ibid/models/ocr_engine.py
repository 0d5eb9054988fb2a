"""The two steps of OCR, finding lines and reading one, from RapidOCR's weights and its code around them."""

import math
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from rapidocr.cal_rec_boxes import CalRecBoxes
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_det.utils import DBPostProcess, DetPreProcess
from rapidocr.ch_ppocr_rec import TextRecOutput
from rapidocr.ch_ppocr_rec.utils import CTCLabelDecode
from rapidocr.utils import process_img

from ibid.models.ocr_graphs import in_int8

_WEIGHTS = Path(str(files("rapidocr"))) / "models"
DETECTOR, RECOGNISER = _WEIGHTS / "PP-OCRv6_det_small.onnx", _WEIGHTS / "PP-OCRv6_rec_small.onnx"

DETECTION_SIDE = 1600  # pixels; enough for 5-point figures on A4
MIN_SIDE, MAX_SIDE, MAX_ASPECT = 30, 6000, 8  # of a picture for the detector, which is scaled or padded to fit
BAND = 32  # pixels; the sides of the detector's input are multiples of it
MAX_GRAIN, GRAIN_SHARE = 32, 0.2  # blank paper varies by so many grey levels, and so much of a faint picture's range
MIN_AREA = 4  # pixels
LINE_HEIGHT, MIN_LINE_WIDTH = 48, 96  # of the recogniser's input; hardly padded, since most lines are short cells
SURE_OF_A_NUMBER = 0.85  # confidence in each of its characters, which int8's rounding cannot overturn

_OF_A_NUMBER = re.compile(r"\d|(?<=\d)[.,](?=\d)")

Grey = NDArray[np.uint8]
Corners = NDArray[np.float32]  # of a line, clockwise from its top left; or of each of several


@dataclass(frozen=True)
class Recognised:
    text: str
    confidence: float
    places: list[tuple[float, float, float]]  # left, right and confidence of each character but the spaces

    @property
    def has_unsure_number(self) -> bool:
        parts = _OF_A_NUMBER.finditer("".join(self.text.split()))
        return any(self.places[part.start()][2] < SURE_OF_A_NUMBER for part in parts)


class Engine:
    def __init__(self) -> None:
        # In int8 the detector draws its boxes a pixel tighter, which costs blurred commas their tails.
        self._detector = _session(DETECTOR, keeps_memory=False)  # it needs half a gigabyte
        self._quick, self._exact = _session(in_int8(RECOGNISER)), _session(RECOGNISER)
        self._boxes = DBPostProcess(
            thresh=0.3, box_thresh=0.5, max_candidates=5000, unclip_ratio=1.6, use_dilation=True
        )
        self._decode = CTCLabelDecode(self._exact.get_modelmeta().custom_metadata_map["character"].splitlines())

    def find_lines(self, picture: Grey) -> Corners:
        fitted, ratio_h, ratio_w = process_img.resize_image_within_bounds(picture, MIN_SIDE, MAX_SIDE)
        steps = {"preprocess": {"ratio_h": ratio_h, "ratio_w": ratio_w}}
        fitted, steps = process_img.apply_vertical_padding(fitted, steps, MAX_ASPECT, MIN_SIDE)
        scaled = DetPreProcess(DETECTION_SIDE, "max").resize(fitted)
        # The detector's time goes by area, so it is spared blank paper.
        inked = np.ix_(_near_ink(scaled), _near_ink(scaled.T))
        likelihood = np.zeros(scaled.shape, np.float32)
        if scaled[inked].size:
            likelihood[inked] = _run(self._detector, _centred(scaled[inked]))[0, 0]
        boxes, _ = self._boxes(likelihood[None, None], fitted.shape)
        if not len(boxes):
            return np.zeros((0, 4, 2), np.float32)
        corners: Corners = process_img.map_boxes_to_original(TextDetector.sorted_boxes(boxes), steps, *picture.shape)
        return corners[[cv2.contourArea(box) >= MIN_AREA for box in corners]]  # one in the padding has none left

    def read_line(self, picture: Grey, corners: Corners) -> Recognised:
        """In int8, and again with the full weights if a number is in doubt."""
        line = process_img.get_rotate_crop_image(picture, corners.copy())
        read = self._recognise(self._quick, line, corners)
        return self._recognise(self._exact, line, corners) if read.has_unsure_number else read

    def _recognise(self, recogniser: onnxruntime.InferenceSession, line: Grey, corners: Corners) -> Recognised:
        """One at a time: in int8 a result would depend on the rest of its batch."""
        aspect = line.shape[1] / line.shape[0]
        width = max(int(LINE_HEIGHT * aspect), MIN_LINE_WIDTH)
        scaled = _centred(cv2.resize(line, (min(math.ceil(LINE_HEIGHT * aspect), width), LINE_HEIGHT)))
        likelihoods = _run(recogniser, np.pad(scaled, ((0, 0), (0, width - scaled.shape[1]))))
        ((text, confidence),), (words,) = self._decode(
            likelihoods, return_word_box=True, wh_ratio_list=[aspect], max_wh_ratio=width / LINE_HEIGHT
        )
        if not text.strip():
            return Recognised("", 0, [])
        # RapidOCR pairs the characters but for spaces with the confidences of all, which would shift them.
        words.confs = [score for character, score in zip(text, words.confs, strict=True) if not character.isspace()]
        read = TextRecOutput(txts=(text,), word_results=(words,))
        (boxed,) = CalRecBoxes()([line], corners[None], read, return_single_char_box=True).word_results
        places = [(min(x for x, _ in box), max(x for x, _ in box), score) for _, score, box in boxed]
        return Recognised(text, confidence, places)


def _near_ink(picture: Grey) -> NDArray[np.bool_]:
    """The rows in each band that is not of one tone, and in the bands beside it."""
    ranges = np.ptp(picture.reshape(len(picture) // BAND, -1), axis=1)
    has_ink = ranges > min(MAX_GRAIN, GRAIN_SHARE * ranges.max())
    padded = np.pad(has_ink, 1)
    return np.repeat(padded[:-2] | has_ink | padded[2:], BAND)


def _centred(picture: Grey) -> NDArray[np.float32]:
    return picture.astype(np.float32) / np.float32(127.5) - np.float32(1)


def _run(session: onnxruntime.InferenceSession, grey: NDArray[np.float32]) -> NDArray[np.float32]:
    result: NDArray[np.float32] = session.run(None, {"x": grey[None, None].repeat(3, axis=1)})[0]
    return result


def _session(model: Path | bytes, *, keeps_memory: bool = True) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # there is a worker for each core
    options.enable_cpu_mem_arena = keeps_memory
    options.enable_mem_pattern = False  # it plans for a size of input, and hardly two are alike
    options.add_session_config_entry("optimization.enable_gelu_approximation", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
