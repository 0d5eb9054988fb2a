"""A SmartArt diagram's words, as the outline that its author typed."""

from collections import defaultdict

from ibid.ingest.formats.drawn_text import lines_in
from ibid.ingest.formats.gaps import Gaps
from ibid.ingest.formats.ooxml import Element

BULLETS = "•◦▪▫"  # one for each level, by which an organisation chart keeps its ranks


def outline_of(model: Element, gaps: Gaps) -> list[str]:
    # Points of the type "pres" are the shapes that the others are drawn as.
    points = {point.get("modelId"): point for point in model.iterfind("{*}ptLst/{*}pt") if point.get("type") != "pres"}
    links = [link for link in model.iterfind("{*}cxnLst/{*}cxn") if link.get("type", "parOf") == "parOf"]
    children: dict[str, list[str]] = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        # The line that leads to a point and the arrow that leaves it may have words too.
        children[link.get("srcId")] += [link.get("parTransId"), link.get("destId"), link.get("sibTransId")]

    roots = sorted(points, key=lambda name: points[name].get("type") != "doc")
    waiting, items = [(name, 0) for name in reversed(roots)], []
    while waiting:
        name, level = waiting.pop()
        if (point := points.pop(name, None)) is None:
            continue
        if words := " ".join(lines_in(point, gaps)):
            items.append(f"{BULLETS[min(level, len(BULLETS) - 1)]} {words}")
        waiting += [(child, level + bool(words)) for child in reversed(children[name])]
    return items
