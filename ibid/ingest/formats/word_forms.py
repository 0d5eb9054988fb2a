"""Check boxes and the other controls of a Word form, as plain text."""

from copy import deepcopy

from lxml import etree

from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.ooxml import TRUE, Element, dissolve, remove
from ibid.ingest.formats.word_xml import W, find, new_run, switch, text_in, value

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_BOXES = {True: "☒", False: "☐"}


def type_forms(root: Element, gaps: Gaps) -> None:
    _type_fields(root)
    controls = [control for control in root.iter(f"{W}sdt") if not _is_table_of_contents(control)]
    for control in controls:
        if (box := control.find(f"{W}sdtPr/{_W14}checkbox")) is not None:
            _type_check_box(control, box, gaps)
    # MinerU drops a check box in a table, and flattens a table in a content control.
    wrappers = [*controls, *root.iter(f"{W}customXml")]
    contents = [content for control in controls for content in control.iterchildren(f"{W}sdtContent")]
    remove(own for wrapper in wrappers for own in wrapper.iterchildren(f"{W}sdtPr", f"{W}sdtEndPr", f"{W}customXmlPr"))
    dissolve(root, [*wrappers, *contents])


def _type_fields(root: Element) -> None:
    """An old-style check box or drop-down list stores only its state, and Word draws it from that."""
    for field in list(root.iter(f"{W}ffData")):
        run = field.getparent().getparent()
        if text := _field_text(field):
            run.addprevious(typed := new_run(text))
            if (properties := find(run, "rPr")) is not None:  # so that a hidden field stays hidden
                typed.insert(0, deepcopy(properties))


def _field_text(field: Element) -> str:
    if (box := find(field, "checkBox")) is not None:
        checked = switch(box, "checked")
        return _BOXES[bool(switch(box, "default") if checked is None else checked)]
    entries = [entry.get(f"{W}val", "") for entry in field.iterfind(f"{W}ddList/{W}listEntry")]
    chosen = int(value(field, "ddList/result") or value(field, "ddList/default") or 0)
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def _type_check_box(control: Element, box: Element, gaps: Gaps) -> None:
    """Word shows the sign that the control holds. Some programs write only the state, or change only that."""
    state = box.find(f"{_W14}checked")
    checked = state is not None and state.get(f"{_W14}val", "1") in TRUE
    if (content := find(control, "sdtContent")) is None:
        content = etree.SubElement(control, f"{W}sdtContent")
    if sign := text_in(content).strip():
        gaps[Gap.CHECK_BOX_STATE] += sign == _BOXES[not checked]
    elif content.find(f".//{W}sym") is None:
        next(content.iter(f"{W}p"), content).append(new_run(_BOXES[checked]))


def _is_table_of_contents(control: Element) -> bool:
    gallery = value(control, "sdtPr/docPartObj/docPartGallery")
    return gallery == "Table of Contents" and control.getparent().tag == f"{W}body"
