"""Charts and SmartArt. MinerU is given a token in the place of each, so that it still decides the reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import uuid4

import lxml.html
from lxml import etree

from ibid.document import Locator
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, placed_table
from ibid.ingest.formats.charts import Chart, Rows, chart_of
from ibid.ingest.formats.drawn_text import lines_in
from ibid.ingest.formats.flow import check_cells, text_draft
from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.ooxml import Element, Package, R
from ibid.ingest.formats.smartart import outline_of


@dataclass(frozen=True, slots=True)
class Figure:
    chart: Chart = field(default_factory=Chart)
    notes: list[str] = field(default_factory=list)  # text boxes drawn on a chart
    outline: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(len(row) for rows in self.chart.tables for row in rows) + len(self.notes) + len(self.outline)

    def drafts(self, place: Locator) -> Iterator[Draft]:
        yield text_draft("caption", self.chart.title, place)
        yield text_draft("text", self.chart.value_title, place)
        for rows in self.chart.tables:
            cells = [Placed(r, c, text, locator=place) for r, row in enumerate(rows) for c, text in enumerate(row)]
            yield placed_table([cell for cell in cells if cell.text], place, 1)
        yield from (text_draft("text", note, place) for note in self.notes)
        yield from (text_draft("list", item, place) for item in self.outline)


class Figures:
    """Those of one file."""

    def __init__(self, gaps: Gaps) -> None:
        self._gaps, self._size = gaps, 0
        self._prefix = uuid4().hex  # so that no file can hold a token
        self._by_part: dict[str, Figure] = {}
        self._by_token: list[Figure] = []

    def take(self, package: Package, part: str, graphic: Element) -> str | None:
        """Empties a graphicData element that is a chart or a diagram, and gives the token to put in its place."""
        reference = next(graphic.iterchildren("{*}chart", "{*}relIds"), None)
        if reference is None:
            return None
        source = package.target(part, reference.get(f"{R}id") or reference.get(f"{R}dm"))
        if not source or source not in self._by_part:
            self._by_part[source] = _read(package, source, self._gaps)
        self._by_token.append(self._by_part[source])
        self._size += self._by_part[source].size
        check_cells(self._size)  # a small file may show one large chart many times
        del graphic[:]
        return f"{self._prefix}x{len(self._by_token) - 1}"

    def named_in(self, text: str) -> Figure | None:
        token = re.search(rf"{self._prefix}x(\d+)", text)
        return self._by_token[int(token[1])] if token else None


def _read(package: Package, part: str, gaps: Gaps) -> Figure:
    try:
        root = package.xml(part)
        if etree.QName(root).localname == "dataModel":
            return Figure(outline=outline_of(root, gaps))
        chart = chart_of(root, gaps)
        notes = [
            line for shapes in package.related(part, "chartUserShapes") for line in lines_in(package.xml(shapes), gaps)
        ]
    except (etree.XMLSyntaxError, ValueError):  # the rest of the file is still of use
        chart, notes = Chart(), []
    if not chart.tables:
        rows = _from_workbook(package, part)
        chart.tables.extend([rows] if rows else [])
        gaps[Gap.CHART_FORMAT if rows else Gap.UNREAD_FIGURE] += 1
    return Figure(chart, notes)


def _from_workbook(package: Package, part: str) -> Rows:
    from docvortex.analyzers.native.office.ooxml_chart import extract_chart_html_from_ooxml

    workbook = package.read(package.first_related(part, "package"))
    if not workbook or not (markup := extract_chart_html_from_ooxml(package.read(part), workbook)):
        return []
    return [[cell.text_content() for cell in row] for row in lxml.html.fromstring(markup).iter("tr")]
