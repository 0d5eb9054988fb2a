"""The automatic numbers of a Word document's paragraphs, typed in front of them."""

from collections import defaultdict

from ibid.ingest.formats.numerals import AFTER_NUMBER, numeral
from ibid.ingest.formats.ooxml import Element
from ibid.ingest.formats.symbols import tick_of
from ibid.ingest.formats.word_xml import W, by, find, new_run, value

_GONE = ("del", "moveFrom")  # tracked changes


def type_numbers(body: Element, numbering: Element, styles: Element) -> None:
    """Clauses are cited by these numbers."""
    lists, schemes = by(numbering, "num", "numId"), by(numbering, "abstractNum", "abstractNumId")
    named, begun = by(styles, "style", "styleId"), set[tuple[str | None, int]]()
    counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def inherited(paragraph: Element, name: str) -> str | None:
        holder, style = paragraph, value(paragraph, "pPr/pStyle")
        for _ in range(10):  # styles may be based on each other
            if (found := value(holder, f"pPr/numPr/{name}")) or (holder := named.get(style)) is None:
                return found
            style = value(holder, "basedOn")
        return None

    for paragraph in list(body.iter(f"{W}p")):
        own = lists.get(name := inherited(paragraph, "numId"))
        scheme = value(own, "abstractNumId")
        if linked := value(schemes.get(scheme), "numStyleLink"):
            scheme = value(lists.get(value(named.get(linked), "pPr/numPr/numId")), "abstractNumId")
        if scheme not in schemes or any(paragraph.find(f"{W}pPr/{W}rPr/{W}{tag}") is not None for tag in _GONE):
            continue
        levels, overrides = by(schemes[scheme], "lvl", "ilvl"), by(own, "lvlOverride", "ilvl")
        for override in overrides.values():
            levels |= by(override, "lvl", "ilvl")
        depth, count = int(inherited(paragraph, "ilvl") or 0), counts[scheme]
        if (level := levels.get(str(depth))) is None:
            continue
        restart = None if (name, depth) in begun else value(overrides.get(str(depth)), "startOverride")
        begun.add((name, depth))
        starts = [int(value(levels.get(str(above)), "start") or 1) for above in range(depth + 1)]
        count[depth] = int(restart) if restart else count.get(depth, starts[depth] - 1) + 1
        count = counts[scheme] = {above: count.get(above, start) for above, start in enumerate(starts)}
        label = value(level, "lvlText") or ""
        if value(level, "numFmt") == "bullet":
            fonts = find(level, "rPr/rFonts")
            label = tick_of(label, None if fonts is None else fonts.get(f"{W}ascii"))
        if not label or paragraph.find(f".//{W}t") is None:
            continue
        for above, number in count.items():
            form = None if value(level, "isLgl") is not None else value(levels.get(str(above)), "numFmt")
            label = label.replace(f"%{above + 1}", numeral(number, form or "decimal"))
        paragraph.insert(int(paragraph.find(f"{W}pPr") is not None), new_run(label + AFTER_NUMBER))
