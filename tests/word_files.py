"""Word and PowerPoint files, made of the XML that Office writes."""

import io
import zipfile

import docx
import pptx
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.offices import saved, zipped

OPEN, MICROSOFT = "http://schemas.openxmlformats.org", "http://schemas.microsoft.com/office"
NAMESPACES = {
    "w": f"{OPEN}/wordprocessingml/2006/main",
    "p": f"{OPEN}/presentationml/2006/main",
    "a": f"{OPEN}/drawingml/2006/main",
    "c": f"{OPEN}/drawingml/2006/chart",
    "dgm": f"{OPEN}/drawingml/2006/diagram",
    "wp": f"{OPEN}/drawingml/2006/wordprocessingDrawing",
    "r": f"{OPEN}/officeDocument/2006/relationships",
    "m": f"{OPEN}/officeDocument/2006/math",
    "mc": f"{OPEN}/markup-compatibility/2006",
    "w14": f"{MICROSOFT}/word/2010/wordml",
    "wps": f"{MICROSOFT}/word/2010/wordprocessingShape",
    "cx": f"{MICROSOFT}/drawing/2014/chartex",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
FRAME = '<a:off x="0" y="{}"/><a:ext cx="6000000" cy="900000"/>'


def root(tag, xml):
    return f"<{tag} {DECLARED}>{xml}</{tag}>"


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, part, old, new):
    parts = parts_of(content)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def _linked(content, links, name, xml, kind="chart"):
    link = f'<Relationship Id="{name}" Type="{NAMESPACES["r"]}/{kind}" Target="/extra/{name}.xml"/>'
    content = edited(content, links, "</Relationships>", link + "</Relationships>")
    return zipped(parts_of(content) | {f"extra/{name}.xml": xml})


def word(body, *, styles="", figure=None, **others):
    """`others` are further parts, such as numbering, by their names."""
    parts = parts_of(saved(docx.Document().save))
    parts["word/document.xml"] = root("w:document", f"<w:body>{body}</w:body>")
    parts["word/styles.xml"] = parts["word/styles.xml"].replace(b"</w:styles>", f"{styles}</w:styles>".encode())
    content = zipped(parts | {f"word/{name}.xml": root(f"w:{name}", xml) for name, xml in others.items()})
    return _linked(content, "word/_rels/document.xml.rels", "figure", figure) if figure else content


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style=None, properties=""):
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    written = "".join(item if item.startswith("<") else run(item) for item in runs)
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{written}</w:p>"


def table(*rows, style="TableGrid"):
    """A cell is text, or its blocks as XML."""
    written = "".join(
        "<w:tr>{}</w:tr>".format("".join(f"<w:tc>{c if c.startswith('<') else paragraph(c)}</w:tc>" for c in row))
        for row in rows
    )
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr><w:tblGrid/>{written}</w:tbl>'


def style(name, kind, properties="", based_on=None):
    base = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{base}<w:rPr>{properties}</w:rPr>'
        "</w:style>"
    )


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def check_box(checked, content):
    return control(content, f'<w14:checkbox><w14:checked w14:val="{checked}"/></w14:checkbox>')


def form_field(data, instruction="FORMCHECKBOX", properties=""):
    return (
        f'<w:r><w:rPr>{properties}</w:rPr><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>'
        f'</w:r><w:r><w:instrText> {instruction} </w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def alternatives(choice, fallback):
    return (
        f'<mc:AlternateContent><mc:Choice Requires="wps">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback>'
        "</mc:AlternateContent>"
    )


def _graphic(kind, content):
    return f'<a:graphic><a:graphicData uri="{NAMESPACES[kind]}">{content}</a:graphicData></a:graphic>'


def _drawing(graphic):
    return f"<w:drawing><wp:inline>{graphic}</wp:inline></w:drawing>"


def text_box(blocks):
    """Twice, as Word stores it: for itself, and for Word 2007."""
    content = f"<w:txbxContent>{blocks}</w:txbxContent>"
    new = _drawing(_graphic("wps", f"<wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp>"))
    return f"<w:r>{alternatives(new, f'<w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict>')}</w:r>"


def _reference(figure):
    kind = etree.fromstring(figure).prefix
    return _graphic(kind, '<dgm:relIds r:dm="figure"/>' if kind == "dgm" else f'<{kind}:chart r:id="figure"/>')


def figure_run(figure):
    return f"<w:r>{_drawing(_reference(figure))}</w:r>"


def word_with(figure):
    return word(paragraph("Before.") + paragraph(figure_run(figure)) + paragraph("After."), figure=figure)


def slide(shapes):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).shapes._spTree[2:] = etree.fromstring(root("p:spTree", shapes))
    return saved(deck.save)


def shape(paragraphs, *, top=0, placeholder="", list_style=""):
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr id="{top + 9}" name=""/><p:cNvSpPr txBox="1"/><p:nvPr>{placeholder}</p:nvPr>'
        f"</p:nvSpPr><p:spPr><a:xfrm>{FRAME.format(top)}</a:xfrm></p:spPr><p:txBody><a:bodyPr/>"
        f"<a:lstStyle>{list_style}</a:lstStyle>{paragraphs}</p:txBody></p:sp>"
    )


def drawn(text, properties=""):
    return f"<a:p><a:r><a:rPr>{properties}</a:rPr><a:t>{text}</a:t></a:r></a:p>"


def slide_with(figure):
    frame = (
        '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="5" name=""/><p:cNvGraphicFramePr/><p:nvPr/>'
        f"</p:nvGraphicFramePr><p:xfrm>{FRAME.format(1_000_000)}</p:xfrm>{_reference(figure)}</p:graphicFrame>"
    )
    if figure.startswith("<cx:"):
        frame = alternatives(frame, shape(drawn("This chart is not available.")))
    content = slide(shape(drawn("After."), top=2_000_000) + frame + shape(drawn("Before.")))
    return _linked(content, "ppt/slides/_rels/slide1.xml.rels", "figure", figure)


def slide_with_a_workbook():
    """A chart as python-pptx writes it, and the name of its part."""
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South"]
    data.add_series("Share", [0.25, 0.75])
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    part = shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 4_000_000, 4_000_000, data).chart.part
    return saved(deck.save), part.partname.lstrip("/")


def diagram(words, links):
    """`words` are by the names of their points, and a link is a parent, its child and the child's position."""
    points = "".join(f'<dgm:pt modelId="{name}"><dgm:t>{drawn(text)}</dgm:t></dgm:pt>' for name, text in words.items())
    lines = "".join(f'<dgm:cxn srcId="{parent}" destId="{child}" srcOrd="{order}"/>' for parent, child, order in links)
    return root(
        "dgm:dataModel",
        f'<dgm:ptLst><dgm:pt modelId="0" type="doc"/>{points}</dgm:ptLst><dgm:cxnLst>{lines}</dgm:cxnLst>',
    )


def points(values):
    return "".join(f'<c:pt idx="{n}"><c:v>{value}</c:v></c:pt>' for n, value in enumerate(values) if value is not None)


def numbers(values, number_format="General"):
    cache = f"<c:numCache><c:formatCode>{number_format}</c:formatCode>{points(values)}</c:numCache>"
    return f"<c:numRef><c:f>Sheet1!B2:B9</c:f>{cache}</c:numRef>"


def series(values, *, name="Share", categories=None, labels="", tags=("cat", "val")):
    categories = categories or f"<c:strLit>{points(['North', 'South'])}</c:strLit>"
    return (
        f"<c:ser><c:tx><c:v>{name}</c:v></c:tx>{labels and f'<c:dLbls>{labels}</c:dLbls>'}"
        f"<c:{tags[0]}>{categories}</c:{tags[0]}><c:{tags[1]}>{values}</c:{tags[1]}></c:ser>"
    )


def title(text):
    return f"<c:title><c:tx><c:rich>{drawn(text)}</c:rich></c:tx></c:title>"


def own_format(code):
    return f'<c:numFmt formatCode="{code}" sourceLinked="0"/>'


def chart(plotted, *, heading="", value_axis="", kind="barChart"):
    return root(
        "c:chartSpace",
        f'<c:chart>{heading}<c:plotArea><c:{kind}>{plotted}<c:axId val="1"/><c:axId val="2"/></c:{kind}>'
        f'<c:catAx><c:axId val="1"/></c:catAx><c:valAx><c:axId val="2"/>{value_axis}</c:valAx></c:plotArea></c:chart>',
    )


def waterfall():
    return root(
        "cx:chartSpace",
        '<cx:chartData><cx:data id="0"><cx:strDim type="cat"><cx:lvl><cx:pt idx="0">Price</cx:pt>'
        '<cx:pt idx="1">Volume</cx:pt></cx:lvl></cx:strDim><cx:numDim type="val"><cx:lvl formatCode="0%">'
        '<cx:pt idx="0">0.04</cx:pt><cx:pt idx="1">-0.01</cx:pt></cx:lvl></cx:numDim></cx:data></cx:chartData>'
        '<cx:chart><cx:plotArea><cx:plotAreaRegion><cx:series layoutId="waterfall"><cx:tx><cx:txData>'
        '<cx:v>Growth</cx:v></cx:txData></cx:tx><cx:dataId val="0"/></cx:series></cx:plotAreaRegion></cx:plotArea>'
        "</cx:chart>",
    )
