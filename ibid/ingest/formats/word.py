"""What Word shows and MinerU would leave out or misread, typed into the document."""

from lxml import etree

from ibid.ingest.formats.figures import Figures
from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.numerals import numeral
from ibid.ingest.formats.ooxml import MC, A, Element, Package, choose, is_equation, remove
from ibid.ingest.formats.word_forms import type_forms
from ibid.ingest.formats.word_numbers import type_numbers
from ibid.ingest.formats.word_runs import type_runs
from ibid.ingest.formats.word_styles import Styles
from ibid.ingest.formats.word_tables import pad_rows, untangle_tables
from ibid.ingest.formats.word_xml import W, by, find, new_paragraph, new_run, text_in

_NOTE_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}


def spelled_out(content: bytes, figures: Figures, gaps: Gaps) -> bytes:
    from docvortex.analyzers.native.office.docx.package_normalizer import normalize_docx_package

    package = Package(normalize_docx_package(content))  # which also turns the strict form into the usual one
    if (body := find(package.edit(package.main), "body")) is None:
        return content

    def part(kind: str) -> Element:
        return package.xml(package.first_related(package.main, kind) or f"word/{kind}.xml")

    style_sheet, notes = part("styles"), {kind: part(f"{kind}s") for kind in _NOTE_FORMS}
    styles = Styles(style_sheet)
    for root in (body, *notes.values(), *map(package.edit, package.related(package.main, "header", "footer"))):
        _keep_one_version(root)
        type_forms(root, gaps)
        type_runs(root, styles, gaps)
    gaps[Gap.EMBEDDED_OBJECT] += _count_embedded(body)
    # Numbers are counted before anything is moved, and notes are placed after.
    type_numbers(body, part("numbering"), style_sheet)
    marked = {mark: note for kind in notes for mark, note in _mark_notes(body, notes[kind], kind).items()}
    untangle_tables(body, _lift_drawings(body, package, figures))
    pad_rows(body)
    _place_notes(body, marked)
    return package.saved()


def _keep_one_version(root: Element) -> None:
    """Word also stores what was deleted, and a second copy of newer things for older programs."""
    remove(change for change in root.iter(f"{W}del", f"{W}moveFrom") if len(change))
    for fallback in list(root.iter(f"{MC}Fallback")):
        if (choice := next(fallback.itersiblings(f"{MC}Choice", preceding=True), None)) is None:
            continue
        if find(fallback, "t") is not None:  # an emoji, such as a tick
            choose(fallback)
        elif choice.find(f".//{W}txbxContent") is not None or (_has_figure(choice) and _has_figure(fallback)):
            remove([fallback])
        elif _has_figure(choice):  # a picture of it stays, but not a box that says it cannot be shown
            remove(fallback.iter(f"{W}txbxContent"))
    etree.strip_tags(root, f"{W}fldSimple")  # in a table, its result would go with it


def _has_figure(element: Element) -> bool:
    return next(element.iter("{*}chart", "{*}relIds"), None) is not None


def _count_embedded(body: Element) -> int:
    embedded = body.iter("{*}OLEObject", f"{W}control", f"{W}altChunk")
    return sum(not is_equation(element.get("ProgID", "")) for element in embedded)


def _lift_drawings(body: Element, package: Package, figures: Figures) -> set[Element]:
    """Puts text boxes and figures after the paragraphs that hold them. Gives the paragraphs that stand for figures."""
    stand_ins = set()
    for drawing in reversed(list(body.iter(f"{W}txbxContent", f"{A}graphicData"))):
        if (anchor := next(drawing.iterancestors(f"{W}p"), None)) is None:
            continue
        if drawing.tag == f"{W}txbxContent":
            for block in reversed(list(drawing)):
                anchor.addnext(block)
            remove([drawing])
        elif token := figures.take(package, package.main, drawing):
            anchor.addnext(stand_in := new_paragraph(new_run(token)))
            stand_ins.add(stand_in)
    return stand_ins


def _mark_notes(body: Element, notes: Element, kind: str) -> dict[Element, Element]:
    """Types the marks of the notes. Gives the paragraph of each note, by the run with its mark."""
    texts, marked = by(notes, kind, "id"), dict[Element, Element]()
    for reference in list(body.iter(f"{W}{kind}Reference")):
        if (note := texts.get(reference.get(f"{W}id"))) is None:
            continue
        # In brackets, or a mark on 8 would make it a power.
        mark = f"({numeral(len(marked) + 1, _NOTE_FORMS[kind])})"
        reference.getparent().addnext(run := new_run(mark, raised=True))
        remove([reference])
        words = " ".join(map(text_in, note.iter(f"{W}p"))).strip()
        marked[run] = new_paragraph(new_run(mark, raised=True), new_run(f" {words}"))
    return marked


def _place_notes(body: Element, marked: dict[Element, Element]) -> None:
    """Each note follows the paragraph or table that refers to it."""
    for block in list(body):
        for run in reversed([run for run in block.iter(f"{W}r") if run in marked]):
            block.addnext(marked[run])
