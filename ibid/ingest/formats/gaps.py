"""What a Word or PowerPoint file holds that is left out of its parse, or may be read wrongly."""

from collections import Counter
from enum import Enum

from ibid.document import Finding, finding


class Gap(Enum):
    """The name is the finding's gate, and the value its message."""

    LEFT_OUT = "{} paragraph(s) or shape(s) have hidden text, which is left out. Unhide it if it should be found."
    UNKNOWN_SYMBOL = "{} sign(s) are in a symbol font that ibid does not know. Type them in an ordinary font."
    CHECK_BOX_STATE = "{} check box(es) show another state than they store, and are read as shown. Set them again."
    EMBEDDED_OBJECT = "{} embedded file(s) or ActiveX control(s) were not read. Paste what matters as text or a table."
    UNREAD_FIGURE = "The data of {} chart(s) or diagram(s) could not be read. Add it as text or a table."
    CHART_FORMAT = (
        "{} chart(s) keep their numbers only in a workbook, and are read without per-cent or currency signs. "
        "Open the file in Office and save it."
    )
    CHART_SCALE = (
        "{} chart(s) show their numbers in thousands, millions or the like. They are read in full, so a unit in a "
        "title may not apply to them."
    )
    CHART_LABELS = "{} chart(s) have labels that were typed or taken from other cells. Only the plotted data is read."


Gaps = Counter[Gap]


def findings_of(gaps: Gaps) -> list[Finding]:
    return [
        finding(gap.name.lower().replace("_", "-"), "warn", gap.value.format(gaps[gap])) for gap in Gap if gaps[gap]
    ]
