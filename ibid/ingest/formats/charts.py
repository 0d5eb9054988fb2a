"""A chart as its titles and tables, from the copy of its data that it is drawn from.

Elements are found by their local names, which the strict form of the format and the newer chart types share.
"""

import math
import re
from dataclasses import dataclass, field
from datetime import datetime

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from ibid.ingest.formats.drawn_text import lines_in
from ibid.ingest.formats.flow import check_cells
from ibid.ingest.formats.gaps import Gap, Gaps
from ibid.ingest.formats.ooxml import TRUE, Element
from ibid.ingest.formats.workbook import shown

LAST_DAY = 2_958_465  # 9999-12-31, as Office counts days
_SCALED = re.compile(r"[0#],+(?![0#?,])")  # each comma after a format's last digit divides by a thousand

Points = dict[int, str]  # by their index; a gap in the data has none
Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    values: Points
    categories: list[Points]  # the outermost level first
    category_title: str = ""
    value_title: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    title: str = ""
    value_title: str = ""  # often the unit
    tables: list[Rows] = field(default_factory=list)


def chart_of(space: Element, gaps: Gaps) -> Chart:
    """It has no tables if the file keeps no copy of some series."""
    epoch = MAC_EPOCH if _is_on(space.find("{*}date1904")) else WINDOWS_EPOCH
    series = [*_classic_series(space, epoch, gaps), *_extended_series(space, epoch, gaps)]
    heading = space.find("{*}chart/{*}title")
    # A title without words of its own shows the name of the only series.
    title = _words(heading, gaps) or (series[0].name if heading is not None and len(series) == 1 else "")
    value_titles = {one.value_title for one in series}
    shared = value_titles.pop() if len(value_titles) == 1 else ""
    gaps[Gap.CHART_LABELS] += any(map(_has_own_labels, space.iter("{*}dLbls", "{*}datalabelsRange")))
    references = space.iterfind("{*}chart/{*}plotArea/*/{*}ser/*/*/{*}f/..")
    uncopied = any(len(reference) == 1 for reference in references)  # nothing but the address of its cells
    return Chart(title, shared, [] if uncopied else _tables([one for one in series if one.values], shared))


def _classic_series(space: Element, epoch: datetime, gaps: Gaps) -> list[Series]:
    area = space.find("{*}chart/{*}plotArea")
    if area is None:
        return []
    axes = {
        _value(axis, "axId"): (axis, _words(axis.find("{*}title"), gaps))
        for axis in area.iterchildren("{*}catAx", "{*}dateAx", "{*}valAx")
    }
    found: list[Series] = []
    scaled = area.find("{*}valAx/{*}dispUnits/*[@val]") is not None
    for plot in area:
        used = [axes.get(name.get("val"), (None, "")) for name in plot.iterchildren("{*}axId")]
        (category_axis, category_title), (value_axis, value_title) = [*used, (None, ""), (None, "")][:2]
        # The axis of such a plot shows shares of each stack, which the values are not.
        value_axis_format = "" if _value(plot, "grouping") == "percentStacked" else _own_format(value_axis)
        category_format, plot_labels = _own_format(category_axis), plot.find("{*}dLbls")
        for series in plot.iterchildren("{*}ser"):
            name = _words(series, gaps) or f"Series {len(found) + 1}"
            label_format = _label_format(next(series.iterchildren("{*}dLbls"), plot_labels))
            # A per-cent axis changes what its values mean, whatever format their cells have.
            chosen = label_format or (value_axis_format if "%" in value_axis_format else "")
            categories = [
                _points(level, epoch, otherwise=category_format) for level in reversed(_copies(series, "cat", "xVal"))
            ]
            for copy in _copies(series, "val", "yVal"):
                values = _points(copy, epoch, chosen=chosen, otherwise=value_axis_format)
                found.append(Series(name, values, categories, category_title, value_title))
                scaled |= any(map(_SCALED.search, (chosen or copy.findtext("{*}formatCode", ""), value_axis_format)))
            for copy in _copies(series, "bubbleSize"):
                found.append(Series(f"{name} size", _points(copy, epoch), categories, category_title))
    gaps[Gap.CHART_SCALE] += scaled
    return found


def _extended_series(space: Element, epoch: datetime, gaps: Gaps) -> list[Series]:
    """Waterfalls, treemaps and the other types since Office 2016 keep their data apart from their series."""
    sources = {data.get("id"): data for data in space.iterfind("{*}chartData/{*}data")}
    titles = {
        kind: _words(space.find(f"{{*}}chart/{{*}}plotArea/{{*}}axis/{{*}}{kind}Scaling/../{{*}}title"), gaps)
        for kind in ("cat", "val")
    }
    found: list[Series] = []
    for series in space.iterfind("{*}chart/{*}plotArea/{*}plotAreaRegion/{*}series"):
        if series.get("hidden") in TRUE or (data := sources.pop(_value(series, "dataId"), None)) is None:
            continue
        name, chosen = _words(series, gaps) or f"Series {len(found) + 1}", _own_format(series.find("{*}dataLabels"))
        categories = [_points(level, epoch) for level in reversed(data.findall("*[@type='cat']/{*}lvl"))]
        found += [
            Series(name, _points(level, epoch, chosen=chosen), categories, titles["cat"], titles["val"])
            for level in data.iterfind("{*}numDim/{*}lvl")
            if level.getparent().get("type") != "cat"
        ]
    gaps[Gap.CHART_SCALE] += space.find(".//{*}axis/{*}units") is not None
    return found


def _value(parent: Element, tag: str) -> str | None:
    return next((child.get("val") for child in parent.iterchildren("{*}" + tag)), None)


def _is_on(flag: Element) -> bool:
    return flag is not None and flag.get("val", "1") in TRUE


def _words(holder: Element, gaps: Gaps) -> str:
    """A title or a name, which is either typed or taken from cells."""
    if holder is None or (text := holder.find("{*}tx")) is None:
        return ""
    return " ".join(lines_in(text, gaps) or [cell.text or "" for cell in text.iter("{*}v")]).strip()


def _has_own_labels(labels: Element) -> bool:
    typed = "".join(run.findtext("{*}t", "") for run in labels.iter("{*}r"))
    return any(map(str.isalnum, typed)) or labels.find("{*}dlblRangeCache") is not None


def _specific(number_format: str | None) -> str:
    return "" if not number_format or number_format.lower() == "general" else number_format


def _own_format(holder: Element) -> str:
    """The number format of an axis or of labels, unless it follows the cells."""
    stated = None if holder is None else holder.find("{*}numFmt")
    return "" if stated is None or stated.get("sourceLinked") in TRUE else _specific(stated.get("formatCode"))


def _label_format(labels: Element) -> str:
    """Where a pie's labels show each slice's share, their format is the share's and not the value's."""
    if labels is None or not _is_on(labels.find("{*}showVal")):
        return ""
    own = _own_format(labels)
    return "" if "%" in own and _is_on(labels.find("{*}showPercent")) else own


def _copies(series: Element, *dimensions: str) -> list[Element]:
    """What holds the points of a dimension: one element, or one for each level of categories, the innermost first."""
    return [
        copy
        for dimension in series.iterchildren(*("{*}" + name for name in dimensions))
        for copy in dimension.iter("{*}numCache", "{*}numLit", "{*}strCache", "{*}strLit", "{*}lvl")
    ]


def _points(copy: Element, epoch: datetime, *, chosen: str = "", otherwise: str = "") -> Points:
    """`chosen` goes before the number format of the cells, and `otherwise` stands in where they have none."""
    numeric = copy.tag.endswith(("numCache", "numLit")) or copy.getparent().tag.endswith("numDim")
    of_cells = copy.findtext("{*}formatCode") or copy.get("formatCode")
    points = {}
    for point in copy.iterchildren("{*}pt"):
        if text := point.findtext("{*}v", point.text or "").strip():
            number_format = chosen or _specific(point.get("formatCode", of_cells)) or otherwise
            points[int(point.get("idx", 0))] = _formatted(text, number_format, epoch) if numeric else text
    return points


def _formatted(text: str, number_format: str, epoch: datetime) -> str:
    try:
        number = float(text)
    except ValueError:  # such as #N/A
        return text
    if not math.isfinite(number):
        return text
    dated = is_date_format(number_format) and 0 <= number <= LAST_DAY
    return shown(from_excel(number, epoch) if dated else number, number_format)


def _tables(series: list[Series], shared_title: str) -> list[Rows]:
    """Series share a table if they share their categories. One that names none has those of the first."""
    groups: dict[object, list[Series]] = {}
    for one in series:
        key = tuple(tuple(level.items()) for level in one.categories)
        groups.setdefault(key or next(iter(groups), key), []).append(one)
    return [_table(group, shared_title) for group in groups.values()]


def _table(series: list[Series], shared_title: str) -> Rows:
    levels = series[0].categories
    indexes = sorted({index for points in (*levels, *(one.values for one in series)) for index in points})
    check_cells(len(indexes) * (len(levels) + len(series)))
    *outer_levels, innermost = levels or [{index: str(index + 1) for index in indexes}]
    names = [
        one.name if one.value_title in ("", shared_title, one.name) else f"{one.name} ({one.value_title})"
        for one in series
    ]
    outer = [""] * len(outer_levels)
    rows = [[*outer, series[0].category_title, *names]]
    for index in indexes:
        # An outer category is stored only at the first of the points that it spans.
        outer = [level.get(index, above) for level, above in zip(outer_levels, outer, strict=True)]
        rows.append([*outer, innermost.get(index, ""), *(one.values.get(index, "") for one in series)])
    return rows
