"""The runs of a Word document as they are shown: without hidden text, and with symbols as ordinary characters."""

from lxml import etree

from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.ooxml import Element, remove
from ibid.ingest.formats.symbols import PRIVATE_START, as_drawn
from ibid.ingest.formats.word_styles import Look, Styles
from ibid.ingest.formats.word_xml import W, find, value

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_STRUCTURE = (f"{W}rPr", f"{W}fldChar", f"{W}instrText")  # a field that is partly hidden must still begin and end
_PICTURED = (f"{W}sym", f"{W}drawing", f"{W}pict", f"{W}object")


def type_runs(root: Element, styles: Styles, gaps: Gaps) -> None:
    hidden, with_hidden_text = set(), set()
    for run, paragraph, paragraph_style, table_style in _runs_in(root):
        look = styles.look_of(run, paragraph_style, table_style)
        if look.hidden:
            hidden.add(run)
            if _has_content(run):
                with_hidden_text.add(paragraph)
        else:
            _type_signs(run, look.fonts, gaps)
            _state_effects(run, look)
    gaps[Gap.LEFT_OUT] += len(with_hidden_text)
    remove(formula for formula in root.iter(f"{_M}oMath") if hidden.issuperset(formula.iter(f"{_M}r")))
    remove(child for run in hidden for child in run if child.tag not in _STRUCTURE)
    etree.strip_elements(root, f"{W}vanish")  # in a link, MinerU would hide a run even where this is switched off


def _runs_in(root: Element) -> list[tuple[Element, Element, str | None, str | None]]:
    """Each run with its paragraph, that paragraph's style and its table's style."""
    runs = []
    around: list[tuple[Element, str | None, str | None]] = [(None, None, None)]
    tags = (f"{W}tbl", f"{W}txbxContent", f"{W}p", f"{W}r", f"{_M}r")
    for event, element in etree.iterwalk(root, ("start", "end"), tag=tags):
        if element.tag in (f"{W}r", f"{_M}r"):
            runs += [(element, *around[-1])] if event == "start" else []
        elif event == "end":
            around.pop()
        elif element.tag == f"{W}p":
            around.append((element, value(element, "pPr/pStyle"), around[-1][2]))
        else:
            around.append((None, None, value(element, "tblPr/tblStyle")))
    return runs


def _has_content(run: Element) -> bool:
    written = any((text.text or "").strip() for text in run.iterchildren("{*}t"))
    return written or next(run.iter(*_PICTURED), None) is not None


def _state_effects(run: Element, look: Look) -> None:
    """MinerU sees no double strike, and not every strike or superscript that comes from a style."""
    if run.tag != f"{W}r" or not (look.struck or look.script):
        return
    if (properties := find(run, "rPr")) is None:
        run.insert(0, properties := etree.Element(f"{W}rPr"))
    etree.strip_elements(properties, f"{W}strike", f"{W}vertAlign")
    if look.struck:
        etree.SubElement(properties, f"{W}strike")
    if look.script:
        etree.SubElement(properties, f"{W}vertAlign", {f"{W}val": look.script})


def _type_signs(run: Element, fonts: dict[str, str], gaps: Gaps) -> None:
    for child in run.iterchildren(f"{W}t", f"{W}sym", f"{W}noBreakHyphen"):
        if child.tag == f"{W}t":
            slots = [fonts.get(slot) for slot in ("hAnsi", "ascii", "eastAsia", "cs")]
            child.text = as_drawn(child.text or "", gaps, plain=slots[1], accented=slots[0], private=slots)
        else:
            text = _symbol(child, gaps) if child.tag == f"{W}sym" else "-"
            child.clear()
            child.tag, child.text = f"{W}t", text


def _symbol(symbol: Element, gaps: Gaps) -> str:
    font, code = symbol.get(f"{W}font"), int(symbol.get(f"{W}char") or "0", 16)
    # Nobody inserts a letter as a symbol, so in a font that is not known its code must not pass for one.
    sign = chr(PRIVATE_START + code if chr(code).isascii() else code)
    return as_drawn(sign, gaps, plain=font, accented=font, private=[font])
