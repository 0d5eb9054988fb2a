"""Text as slides, charts and SmartArt store it (DrawingML)."""

from collections.abc import Sequence

from ibid.document import STRIKE
from ibid.ingest.formats.gaps import Gaps
from ibid.ingest.formats.ooxml import A, Element
from ibid.ingest.formats.symbols import as_drawn
from ibid.text import as_script


def run_text(run: Element, defaults: Sequence[Element], gaps: Gaps) -> str:
    """`defaults` are the run properties that it inherits, the nearest first."""
    holders = [*run.iterchildren(f"{A}rPr"), *defaults]
    latin, symbol = (
        next((font.get("typeface") for holder in holders for font in holder.iterchildren(A + slot)), None)
        for slot in ("latin", "sym")
    )
    # PowerPoint leaves the symbol font on the words typed after a sign, where it has no effect.
    text = as_drawn(run.findtext(f"{A}t", ""), gaps, plain=latin, accented=latin, private=(symbol, latin))
    shift = next((holder.get("baseline") for holder in holders if "baseline" in holder.attrib), "0")
    if (mark := text.strip()) and shift.strip("-0%"):
        return text.replace(mark, as_script(mark, raised=not shift.startswith("-")))
    return text


def lines_in(holder: Element, gaps: Gaps) -> list[str]:
    """The text of each paragraph that has some."""
    lines = []
    for paragraph in holder.iter(f"{A}p"):
        defaults = paragraph.findall(f"{A}pPr/{A}defRPr")
        pieces = [
            " " if run.tag == f"{A}br" else _with_strike(run_text(run, defaults, gaps), run.find(f"{A}rPr"))
            for run in paragraph.iterchildren(f"{A}r", f"{A}fld", f"{A}br")
        ]
        lines.append("".join(pieces).strip())
    return list(filter(None, lines))


def _with_strike(text: str, properties: Element) -> str:
    is_struck = properties is not None and properties.get("strike", "noStrike") != "noStrike"
    return STRIKE + text + STRIKE if is_struck and text.strip() else text
