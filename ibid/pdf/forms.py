"""What was typed or ticked in a form. It is not part of the page's text."""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ibid.document import Box

_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_PASSWORD_FLAG = 1 << 13  # ISO 32000-1, table 228


def filled_fields(page: pdfium.PdfPage, to_display: pdfium.PdfMatrix) -> list[tuple[str, Box]]:
    form, fields = page.formenv, []
    for index in range(raw.FPDFPage_GetAnnotCount(page) if form else 0):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind, value = raw.FPDFAnnot_GetFormFieldType(form, annotation), ""
        if kind in _TICKED:
            value = "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
        elif kind in _TYPED and not raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FLAG:
            length = raw.FPDFAnnot_GetFormFieldValue(form, annotation, None, 0)
            buffer = (ctypes.c_ushort * (length // 2 + 1))()
            raw.FPDFAnnot_GetFormFieldValue(form, annotation, buffer, length)
            value = bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
        shown = not raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
        if value.strip() and shown and raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF()):
            fields.append((value, to_display.on_rect(rect.left, rect.bottom, rect.right, rect.top)))
        raw.FPDFPage_CloseAnnot(annotation)
    return fields
