"""What Word shows without storing it as text, typed into the document. MinerU would leave it out."""

import io
import zipfile
from collections import defaultdict
from typing import Any

from lxml import etree

from ibid.ingest.formats.numerals import numeral

Element = Any
AFTER_NUMBER = "\u2005"  # a space that nobody types, by which a paragraph shows that it has its number
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY = "word/document.xml"
_GONE = ("del", "moveFrom")  # tracked changes
_SYMBOLS = {0x2D: "−", 0x6D: "μ", 0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB9: "≠", 0xBB: "≈"}


def spelled_out(content: bytes) -> bytes | None:
    """The same document with its numbers and notes as text, or None if it is not laid out as Word lays it out."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parser, names = etree.XMLParser(resolve_entities=False, huge_tree=True), archive.namelist()

        def part(name: str) -> Element:
            path = f"word/{name}.xml"
            return etree.fromstring(archive.read(path), parser) if path in names else etree.Element("none")

        root = part("document")
        if (body := root.find(f"{_W}body")) is None:
            return None
        _type_numbers(body, part("numbering"), part("styles"))
        for kind in ("footnote", "endnote"):
            _type_notes(body, part(f"{kind}s"), kind)
        _type_the_rest(body)
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(names):
                copy.writestr(name, etree.tostring(root, encoding="utf-8") if name == _BODY else archive.read(name))
    return buffer.getvalue()


def _value(element: Element, path: str) -> str | None:
    found = None if element is None else element.find("/".join(_W + step for step in path.split("/")))
    return None if found is None else str(found.get(f"{_W}val", ""))


def _by(parent: Element, tag: str, key: str) -> dict[str | None, Element]:
    return {child.get(_W + key): child for child in parent.iterchildren(_W + tag)}


def _run(text: str, *, raised: bool = False) -> Element:
    run = etree.Element(f"{_W}r")
    if raised:
        etree.SubElement(etree.SubElement(run, f"{_W}rPr"), f"{_W}vertAlign", {f"{_W}val": "superscript"})
    etree.SubElement(run, f"{_W}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}).text = text
    return run


def _type_numbers(body: Element, numbering: Element, styles: Element) -> None:
    """Clauses are cited by these numbers."""
    lists, schemes = _by(numbering, "num", "numId"), _by(numbering, "abstractNum", "abstractNumId")
    named, begun = _by(styles, "style", "styleId"), set[tuple[str | None, int]]()
    counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def inherited(paragraph: Element, name: str) -> str | None:
        holder, style = paragraph, _value(paragraph, "pPr/pStyle")
        for _ in range(10):  # styles may be based on each other
            if (found := _value(holder, f"pPr/numPr/{name}")) or (holder := named.get(style)) is None:
                return found
            style = _value(holder, "basedOn")
        return None

    for paragraph in list(body.iter(f"{_W}p")):
        own = lists.get(name := inherited(paragraph, "numId"))
        scheme = _value(own, "abstractNumId")
        if linked := _value(schemes.get(scheme), "numStyleLink"):
            scheme = _value(lists.get(_value(named.get(linked), "pPr/numPr/numId")), "abstractNumId")
        if scheme not in schemes or any(paragraph.find(f"{_W}pPr/{_W}rPr/{_W}{tag}") is not None for tag in _GONE):
            continue
        levels, overrides = _by(schemes[scheme], "lvl", "ilvl"), _by(own, "lvlOverride", "ilvl")
        for override in overrides.values():
            levels |= _by(override, "lvl", "ilvl")
        depth, count = int(inherited(paragraph, "ilvl") or 0), counts[scheme]
        if (level := levels.get(str(depth))) is None:
            continue
        restart = None if (name, depth) in begun else _value(overrides.get(str(depth)), "startOverride")
        begun.add((name, depth))
        starts = [int(_value(levels.get(str(above)), "start") or 1) for above in range(depth + 1)]
        count[depth] = int(restart) if restart else count.get(depth, starts[depth] - 1) + 1
        count = counts[scheme] = {above: count.get(above, start) for above, start in enumerate(starts)}
        label = _value(level, "lvlText") or ""
        if _value(level, "numFmt") == "bullet" or not label or paragraph.find(f".//{_W}t") is None:
            continue
        for above, number in count.items():
            form = None if _value(level, "isLgl") is not None else _value(levels.get(str(above)), "numFmt")
            label = label.replace(f"%{above + 1}", numeral(number, form or "decimal"))
        paragraph.insert(int(paragraph.find(f"{_W}pPr") is not None), _run(label + AFTER_NUMBER))


def _type_notes(body: Element, notes: Element, kind: str) -> None:
    """Each note follows the paragraph or table that refers to it."""
    texts, number = _by(notes, kind, "id"), 0
    for block in list(body):
        last = block
        for reference in list(block.iter(f"{_W}{kind}Reference")):
            run, note = reference.getparent(), texts.get(reference.get(f"{_W}id"))
            if note is None or any(run.getparent().tag == _W + tag for tag in _GONE):
                continue
            # In brackets, or a mark on 8 would make it a power.
            mark = f"({numeral(number := number + 1, 'decimal' if kind == 'footnote' else 'lowerRoman')})"
            run.remove(reference)
            run.addnext(_run(mark, raised=True))
            _type_the_rest(note)
            words = " ".join("".join(t.text or "" for t in p.iter(f"{_W}t")) for p in note.iter(f"{_W}p"))
            last.addnext(last := etree.Element(f"{_W}p"))
            last.extend([_run(mark, raised=True), _run(f" {words.strip()}")])


def _type_the_rest(root: Element) -> None:
    for run in list(root.iter(f"{_W}r")):
        if _value(run, "rPr/vanish") in ("", "1", "true", "on"):  # hidden text, which no reader could check
            etree.strip_elements(run, f"{_W}t", f"{_W}sym", f"{_W}noBreakHyphen")
    etree.strip_tags(root, f"{_W}fldSimple")  # in a table, its result would go with it
    for element in list(root.iter(f"{_W}noBreakHyphen", f"{_W}sym")):
        symbol = element.get(f"{_W}font") == "Symbol" and _SYMBOLS.get(int(element.get(f"{_W}char", "0"), 16) & 0xFF)
        if text := symbol or (element.tag != f"{_W}sym" and "-"):
            element.clear()
            element.tag, element.text = f"{_W}t", text
    for row in list(root.iter(f"{_W}tr")):
        # A row that starts further right would have its figures under the wrong columns.
        if (skipped := _value(row, "trPr/gridBefore")) and int(skipped):
            row.find(f"{_W}trPr").addnext(cell := etree.Element(f"{_W}tc"))
            etree.SubElement(etree.SubElement(cell, f"{_W}tcPr"), f"{_W}gridSpan", {f"{_W}val": skipped})
            etree.SubElement(cell, f"{_W}p")
            etree.strip_elements(row.find(f"{_W}trPr"), f"{_W}gridBefore")
