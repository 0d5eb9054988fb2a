"""LaTeX: its sections, paragraphs, tables and formulas. Macros are not expanded, and no other file is read."""

import re
from collections.abc import Iterator

from pylatexenc.latex2text import LatexNodes2Text

from ibid.document import Finding, Locator, finding
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, placed_table
from ibid.ingest.formats.flow import heading_draft, text_draft
from ibid.text import as_script, join_lines

_LEVELS = ("title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMMENT = re.compile(r"(?s)(\\begin\{(verbatim|lstlisting|minted)\}.*?\\end\{\2\}|\\.)|%[^\n]*")
_STRUCTURE = re.compile(
    rf"(?s)\\(?P<command>{'|'.join(_LEVELS)}|caption)\*?\s*(?:\[[^\]]*\])?(?P<title>{_GROUP})"
    r"|\\begin\{(?P<name>(?:tabular[xy]?|longtable|verbatim|lstlisting|minted|equation|align|gather)\*?)\}"
    r"(?P<body>.*?)\\end\{(?P=name)\}|\n[ \t]*\n|(?=\\item\b)|\Z"
)
_WRAPPERS = re.compile(r"\\(?:begin|end)\{[\w*]+\}(?:\[[^\]]*\])?|\\maketitle\b")
_RULES = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|end(?:first)?head|end(?:last)?foot|c(?:line|midrule)(?:\(\w*\))?\{[^}]*\})"
)
_SPAN = re.compile(rf"\\multi(column|row)\{{(\d{{1,3}})\}}{_GROUP}")
_SCRIPT = re.compile(r"\\text(super|sub)script\{([^{}]*)\}|\$([\^_])\{?([\w+-]+)\}?\$")
_converter = LatexNodes2Text(math_mode="verbatim")


def read_tex(source: str) -> Iterator[Draft | Finding]:
    # A comment's line is no empty line, which would end the paragraph.
    source = _COMMENT.sub(lambda match: match[1] or "{}", source)
    used = [name for name in _LEVELS if re.search(rf"\\{name}\b", source)]
    body, line, start = max(source.find(r"\begin{document}"), 0), 1, 0
    for match in _STRUCTURE.finditer(source):
        for text, is_structure in ((source[start : match.start()], False), (match[0], True)):
            first = line + text[: len(text) - len(text.lstrip())].count("\n")
            place, line = Locator(lines=(first, first + text.strip().count("\n"))), line + text.count("\n")
            if not is_structure:
                text = text[max(body - start, 0) :]
                yield text_draft("list" if text.startswith(r"\item") else "text", _plain(text), place)
            elif match["command"] in used:
                yield heading_draft(_plain(match["title"]), used.index(match["command"]) + 1, place)
            elif match["command"]:
                yield text_draft("caption", _plain(match["title"]), place)
            elif match["name"]:
                yield from _environment(match["name"], match["body"], place)
        start = match.end()
    if included := re.findall(r"\\(?:input|include)\{([^}]*)\}", source[body:]):
        yield finding("included-file", "warn", f"It includes {', '.join(included)}. Add those files too.")


def _plain(latex: str) -> str:
    latex = _SCRIPT.sub(
        lambda m: as_script(m[2] or m[4], raised=m[1] == "super" or m[3] == "^"), _WRAPPERS.sub("", latex)
    )
    latex = re.sub(r"(?<!\\)\$([-+\d.,]+)\$", r"\1", latex)
    latex = re.sub(r"\\item\b(?!\[)", "•", latex)
    return join_lines([" ".join(line.split()) for line in _converter.latex_to_text(latex).split("\n") if line.strip()])


def _environment(name: str, body: str, place: Locator) -> Iterator[Draft]:
    if not name.startswith(("tabular", "longtable")):
        yield text_draft("code" if name in ("verbatim", "lstlisting", "minted") else "formula", body.strip("\n"), place)
        return
    body, cells = _RULES.sub("", re.sub(rf"^\s*(?:\[\w\])?(?:{_GROUP}){{1,2}}", "", body)), []
    for row, written in enumerate(re.split(r"\\\\(?:\[[\d.-]+\w\w\])?|\\tabularnewline", body)):
        column = 0
        for field in re.split(r"(?<!\\)&", written):
            spans = {kind: max(int(count), 1) for kind, count in _SPAN.findall(field)}
            if text := _plain(_SPAN.sub("", field).replace(r"\caption", "")):
                cells.append(Placed(row, column, text, spans.get("row", 1), spans.get("column", 1)))
            column += spans.get("column", 1)
    if cells:
        yield placed_table(cells, place)
