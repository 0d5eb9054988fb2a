"""A finding's or a warning's kind and values, read back from its message, which is all that a parse stores."""

import re
from typing import Annotated

from pydantic import Field

from ibid.document import Finding, Problem
from ibid.ingest.formats.gaps import Gap
from ibid.read.operations import operation
from ibid.read.reader import Readers

MAX_MESSAGE = 1000  # characters; a longer one has no kind
MAX_MESSAGES = 200
UNKNOWN = "other"

# How each message begins. `{name}` is any text, `{#name}` a word or number, `[this]` may be absent, and `$` is its end.
_WORDINGS = [
    ("missing-page", "The page is in the file, but not in the parse"),
    ("table-numbers", "Numbers that stand inside a table are in none of its cells: {numbers}.$"),
    ("no-text", "No text was found in the whole document"),
    ("source-hash", "The stored copy of the file is"),
    ("not-a-number", "A box or a value is not a finite number"),
    ("box-outside-page", "A box lies outside its page"),
    ("image-file", "A picture has no file"),
    ("table-gap", "Table {#table} lacks a page"),
    ("ink-without-content", "The page has ink, but no text"),
    ("lost-text", "{#lost} of the page's {#all} letters and digits are in no block"),
    ("lost-numbers", "Numbers or identifiers on the page are in no block: {numbers}.$"),
    ("rubbish", "The text is not readable: {text}.$"),
    ("gibberish", "The page's words are not those of any language"),
    ("doubtful-characters", "OCR is unsure of some characters here"),
    ("doubtful-ocr", "OCR is unsure of {words}. Check against the page"),
    (
        "table-total",
        "Table {#table}, row {#row} ({label}), column {#column} ({header}): the total is {total}, but the rows above "
        "add up to {sum}.$",
    ),
    ("table-structure", "In table {#table}, "),
    ("table-unread", "What looks like a table could not be put into rows"),
    ("table-labels", "Labels of a table, such as {text}, are in none of its cells"),
    ("table-runs-on", "The last row of a table seems to be running text, which goes on with {text}. Check the table"),
    ("reading-order", "The text may be out of order"),
    ("without-layout", "The page was read without the layout parser"),
    ("text-layer-only", "Only the page's text layer was read"),
    ("unread-page", "The page could not be read"),
    ("unread-script", "OCR got far less text than"),
    ("unread-ink", "Part of the page looks like writing"),
    ("unread-line", "OCR got little or nothing out of a line"),
    ("unreadable", "OCR cannot read this page"),
    ("correction-lost", "{by}'s correction of {what} no longer matches the text"),
    ("earlier-correction-lost", "A correction no longer matches the text"),
    ("reviewed-since", "The document has been reviewed since this link was made"),
    ("hidden-sheet", "Hidden in the workbook: sheet {sheet}.$"),
    ("hidden-slide", "Hidden in the presentation: slide {#slide}.$"),
    ("hidden-rows", "Hidden in the workbook: [some of ]row[s] {lines} of sheet {sheet}.$"),
    ("hidden-columns", "Hidden in the workbook: [some of ]column[s] {lines} of sheet {sheet}.$"),
    ("hidden-cells", "{#count} cell(s) of sheet {sheet} have a number format that shows nothing"),
    ("very-hidden-sheet", "Sheet {sheet} is very hidden"),
    ("hidden-elements", "The text of {#count} hidden element(s)"),
    ("included-file", "It includes {files}. Add those files too"),
    ("outside-cells", "Its comments or text boxes were not read"),
    ("uncalculated", "{#count} formula(s) have no stored result and stand as text, such as {cell}. Open the"),
    ("decimal-mark", "In {}, {#number} may have a decimal mark or a thousands mark"),
    ("empty-chapter", "Nothing could be read in part {parts} of the book"),
    ("sparse-columns", "{#count} columns are empty in almost every row"),
    ("encoding", "It was read as {encoding}, on little evidence"),
    *((gap.name.lower().replace("_", "-"), gap.value.format("{#count}")) for gap in Gap),
]
# A table can have several of these at once.
_TABLE_FAULTS = [
    r"run into the header, as in (?P<swallowed>'.*?'|\".*?\")",
    r"(?P<continued>the first row) seems to be the rest",
    r"no name was found for column (?P<unnamed>[^;.]+)",
    r"are both called (?P<twins>'.*?'|\".*?\")",
    r"hold several numbers, such as (?P<crowded>'.*?'|\".*?\")",
]
# What a hit's or a passage's warning has around a finding's message.
_WARNING = re.compile(
    r"(?s)(?:Page (?P<page>\d+): )?(?P<message>.*?)(?: Accepted by (?P<accepted_by>.+?): (?P<reason>.*))?"
)


class FindingInfo(Finding, Problem):
    """One gate can make findings of several kinds."""

    @classmethod
    def of(cls, finding: Finding) -> "FindingInfo":
        return cls(**dict(finding), **dict(problem_in(finding.message)))


def _pattern(wording: str) -> re.Pattern[str]:
    def blank(found: re.Match[str]) -> str:
        return ".*?" if not found["name"] else f"(?P<{found['name']}>{'[^ ]+?' if found['word'] else '.*?'})"

    escaped = re.sub(r"[.()]", r"\\\g<0>", wording).replace("[", "(?:").replace("]", ")?")
    return re.compile(re.sub(r"\{(?P<word>#?)(?P<name>\w*)\}", blank, escaped), re.DOTALL)


_PATTERNS = [(kind, _pattern(wording)) for kind, wording in _WORDINGS]
KINDS = [kind for kind, _ in _WORDINGS]


def problem_in(message: str) -> Problem:
    for kind, pattern in _PATTERNS if len(message) <= MAX_MESSAGE else ():
        if found := pattern.match(message):
            values: dict[str, str | int] = dict(found.groupdict())
            for fault in _TABLE_FAULTS if kind == "table-structure" else ():
                values |= named.groupdict() if (named := re.search(fault, message)) else {}
            return Problem(kind=kind, values=values)
    return Problem(kind=UNKNOWN, values={"message": message})


@operation("POST /warnings", for_agents=False)
def explain_warnings(readers: Readers, warnings: Annotated[list[str], Field(max_length=MAX_MESSAGES)]) -> list[Problem]:
    """The kind and values of each of an answer's `warnings`, with any `page`, `accepted_by` and `reason`."""

    def explained(warning: str) -> Problem:
        if len(warning) > MAX_MESSAGE or not (found := _WARNING.fullmatch(warning)):
            return problem_in(warning)
        around = {name: value for name, value in found.groupdict().items() if value}
        problem = problem_in(around.pop("message", ""))
        return problem.but(values=problem.values | around)

    return list(map(explained, warnings))
