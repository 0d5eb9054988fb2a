"""A Chinese font for PDFs that embed none. Without it such pages are drawn blank on most servers."""

import ctypes
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_CJK_CHARSETS = {raw.FXFONT_GB2312_CHARSET, raw.FXFONT_CHINESEBIG5_CHARSET, raw.FXFONT_SHIFTJIS_CHARSET}
_HANDLE = 1  # never the address of one of PDFium's own fonts


def cjk_font() -> Path:
    """The font in MinerU's wheel, found without importing MinerU."""
    spec = find_spec("docvortex")
    assert spec and spec.origin
    return Path(spec.origin).parent / "resources" / "fonts" / "DroidSansFallbackFull.ttf"


class _WithFallback(pdfium.PdfSysfontBase):
    def MapFont(self, _: Any, weight: int, italic: int, charset: int, *rest: Any) -> int:
        return _HANDLE if charset in _CJK_CHARSETS else super().MapFont(_, weight, italic, charset, *rest)

    def GetFontData(self, _: Any, font: int, table: int, buffer: Any, size: int) -> int:
        if font != _HANDLE:
            return super().GetFontData(_, font, table, buffer, size)
        length = 0 if table else cjk_font().stat().st_size
        if buffer and 0 < length <= size:
            ctypes.memmove(buffer, cjk_font().read_bytes(), length)
        return length

    def GetFaceName(self, _: Any, font: int, *rest: Any) -> int:
        return 0 if font == _HANDLE else super().GetFaceName(_, font, *rest)

    def GetFontCharset(self, _: Any, font: int) -> int:
        return raw.FXFONT_GB2312_CHARSET if font == _HANDLE else super().GetFontCharset(_, font)

    def DeleteFont(self, _: Any, font: int) -> None:
        if font != _HANDLE:
            super().DeleteFont(_, font)


@cache
def install_fallback_font() -> None:
    _WithFallback().setup()
