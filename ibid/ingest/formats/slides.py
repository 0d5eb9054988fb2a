"""What PowerPoint shows and MinerU would leave out or misread, typed into the slides."""

from collections.abc import Callable
from functools import cache

from lxml import etree

from ibid.ingest.formats.drawn_text import run_text
from ibid.ingest.formats.figures import Figures
from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.numerals import AFTER_NUMBER
from ibid.ingest.formats.ooxml import MC, TRUE, A, Element, Package, R, choose, is_equation, remove
from ibid.ingest.formats.symbols import tick_of

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_PLACEHOLDER = f"{_P}nvSpPr/{_P}nvPr/{_P}ph"
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"
_TITLES = ("title", "ctrTitle")

ListStyles = dict[str, Element]  # by the index or the type of their placeholder, or by their name in a master


def spelled_out(content: bytes, figures: Figures, gaps: Gaps) -> bytes:
    from docvortex.analyzers.native.office.pptx.package_normalizer import normalize_pptx_package

    package = Package(normalize_pptx_package(content))
    styles_in: Callable[[str], ListStyles] = cache(lambda part: _list_styles(package.xml(part)))
    for part in package.related(package.main, "slide"):
        slide, layout = package.edit(part), package.first_related(part, "slideLayout")
        _choose_shapes(slide)
        _remove_hidden_shapes(slide, gaps)
        _type_signs(slide, styles_in(layout), styles_in(package.first_related(layout, "slideMaster")), gaps)
        for notes in package.related(part, "notesSlide"):
            _type_signs(package.edit(notes), {}, {}, gaps)
        for graphic in list(slide.iter(f"{A}graphicData")):
            if token := figures.take(package, part, graphic):
                _fill_with_table(graphic, token)
            elif (embedded := graphic.find(f".//{_P}oleObj")) is not None:
                gaps[Gap.EMBEDDED_OBJECT] += not is_equation(embedded.get("progId", ""))
        gaps[Gap.EMBEDDED_OBJECT] += len(slide.findall(f"{_P}cSld/{_P}controls/*"))
    return package.saved()


def hidden_slides(content: bytes) -> list[int]:
    """The numbers of those that the slide show passes over."""
    package = Package(content)
    listed = package.xml(package.main).iterfind(f"{_P}sldIdLst/{_P}sldId")
    slides = (package.xml(package.target(package.main, entry.get(f"{R}id"))) for entry in listed)
    return [number for number, slide in enumerate(slides, 1) if slide.get("show", "1") not in TRUE]


def _choose_shapes(slide: Element) -> None:
    """A newer chart, or a shape with an equation, is stored beside a picture of it. MinerU would read neither."""
    for alternatives in list(slide.iter(f"{MC}AlternateContent")):
        parent, choice = alternatives.getparent(), alternatives.find(f"{MC}Choice")
        if choice is not None and parent is not None and parent.tag in (f"{_P}spTree", f"{_P}grpSp"):
            shapes = choice.iterchildren(f"{_P}sp", f"{_P}grpSp", f"{_P}graphicFrame")
            if next(shapes, None) is not None:
                choose(choice)


def _remove_hidden_shapes(slide: Element, gaps: Gaps) -> None:
    """Those that are switched off in the selection pane."""
    named = (name for name in slide.iter(f"{_P}cNvPr") if name.get("hidden") in TRUE)
    shapes = [shape for name in named if (shape := name.getparent().getparent()).tag != f"{_P}spTree"]
    gaps[Gap.LEFT_OUT] += sum(map(_has_words_or_data, shapes))
    remove(shapes)


def _has_words_or_data(shape: Element) -> bool:
    has_words = any((text.text or "").strip() for text in shape.iter(f"{A}t"))
    return has_words or next(shape.iter("{*}chart", "{*}relIds"), None) is not None


def _list_styles(template: Element) -> ListStyles:
    styles = {etree.QName(style).localname: style for style in template.iterfind(f"{_P}txStyles/*")}
    for shape in template.iter(f"{_P}sp"):
        placeholder, style = shape.find(_PLACEHOLDER), shape.find(f"{_P}txBody/{A}lstStyle")
        if placeholder is not None and style is not None:
            styles[placeholder.get("idx", "0")] = styles[placeholder.get("type", "body")] = style
    return styles


def _type_signs(slide: Element, layout: ListStyles, master: ListStyles, gaps: Gaps) -> None:
    for body in slide.iter(f"{_P}txBody", f"{A}txBody"):
        styles = [body.find(f"{A}lstStyle")]
        if (placeholder := body.getparent().find(_PLACEHOLDER)) is not None:
            kind = "title" if placeholder.get("type") in _TITLES else "body"
            styles += [layout.get(placeholder.get("idx", "0")), master.get(kind), master.get(f"{kind}Style")]
        for paragraph in body.iterchildren(f"{A}p"):
            own = paragraph.find(f"{A}pPr")
            level = f"{A}lvl{1 if own is None else int(own.get('lvl', 0)) + 1}pPr/{A}defRPr"
            defaults = [found for style in styles if style is not None for found in style.iterfind(level)]
            texts = paragraph.findall(f"{A}r/{A}t")
            for text in texts:
                text.text = run_text(text.getparent(), defaults, gaps)
            if own is not None and any(text.text.strip() for text in texts) and (tick := _tick_bullet(own)):
                texts[0].text = tick + AFTER_NUMBER + texts[0].text


def _tick_bullet(properties: Element) -> str:
    bullet, font = properties.find(f"{A}buChar"), properties.find(f"{A}buFont")
    return "" if bullet is None else tick_of(bullet.get("char", ""), None if font is None else font.get("typeface"))


def _fill_with_table(graphic: Element, text: str) -> None:
    """A table keeps the frame's place, and has no part in MinerU's search for a slide's titles."""
    graphic.set("uri", _TABLE)
    holder = graphic
    for tag in ("tbl", "tr", "tc", "txBody", "p", "r", "t"):
        holder = etree.SubElement(holder, A + tag)
    holder.text = text
