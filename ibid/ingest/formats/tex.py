"""LaTeX: its sections, paragraphs, tables and formulas. No other file is read."""

import re
from collections.abc import Iterator

from pylatexenc.latex2text import LatexNodes2Text

from ibid.document import Finding, Locator, finding
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.cells import Placed, placed_table
from ibid.ingest.formats.flow import heading_draft, text_draft
from ibid.text import as_script, join_lines

MAX_MACRO = 200  # characters
_LEVELS = ("title", "part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMMENT = re.compile(
    r"(?s)\\begin\{comment\}.*?\\end\{comment\}|%[^\n]*|\\verb\*?([^\w\s])(?P<verb>[^\n]*?)\1"
    r"|\\url\{(?P<url>[^{}]*)\}|\\href\{[^{}]*\}"
    r"|(?P<kept>\\begin\{(?P<code>verbatim|lstlisting|minted)\}.*?\\end\{(?P=code)\}|\\.)"
)
# Their arguments are sizes and colours, which would run into the numbers beside them.
_LAYOUT = re.compile(
    rf"\\(?:(?:row|cell|text|page)?color|colorbox|[hv]?phantom|[hv]space\*?|scalebox|rotatebox|raisebox|parbox"
    rf"|begin\{{(?:minipage|multicols|subfigure|subtable|adjustbox)\}})(?:\[[^\]]*\])*{_GROUP}"
    rf"|\\(?:resizebox\*?|setlength|setcounter|rule)(?:\[[^\]]*\])?{_GROUP}{_GROUP}|\\addlinespace(?:\[[^\]]*\])?"
    rf"|\\(?:re)?newcommand\*?(?:{_GROUP}|\\[a-zA-Z]+)(?:\[[^\]]*\])*{_GROUP}"
)
_CONSTANT = re.compile(rf"\\(?:newcommand\*?|def)\{{?\\([a-zA-Z]+)\}}?({_GROUP})")
_QUANTITY = re.compile(rf"\\(?:SI|qty|si|unit)(?:\[[^\]]*\])?({_GROUP})?({_GROUP})")
_STACKED = re.compile(rf"\\(?:makecell|thead|shortstack)(?:\[\w*\])?({_GROUP})")
_INNER_TABLE = re.compile(
    rf"(?s)\\begin\{{tabular\}}(?:\[\w\])?{_GROUP}((?:(?!\\begin\{{tab|(?<!\\)&).)*?)\\end\{{tabular\}}(?=[\s}}]*(?:&|\\\\))"
)
# The converter drops what it does not know.
_SIGNS = {
    "euro": "€", "texteuro": "€", "EUR": "€", "pounds": "£", "textless": "<", "textgreater": ">", "textminus": "−",
    "texttt": "", "textsf": "", "mbox": "", "fbox": "",
}  # fmt: skip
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
    source = _INNER_TABLE.sub(_on_one_line, _expanded(_COMMENT.sub(_uncommented, source)))
    source = _LAYOUT.sub(lambda match: "{}" + "\n{}" * match[0].count("\n"), _STACKED.sub(_on_one_line, source))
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


def _uncommented(match: re.Match[str]) -> str:
    if literal := match["verb"] or match["url"]:
        return re.sub(
            r"\\?([%$&#_{}])", r"\\\1", literal.replace("\\", r"\textbackslash ").replace("~", r"\textasciitilde ")
        )
    # A comment's line is no empty line, which would end the paragraph.
    return match["kept"] or "{}" + "\n{}" * match[0].count("\n")


def _expanded(source: str) -> str:
    """Papers keep their figures in macros without arguments, and their units in those of siunitx."""
    macros = {name: text for name, text in _CONSTANT.findall(source) if len(text) < MAX_MACRO and "\n" not in text}
    source = _CONSTANT.sub(lambda match: "{}" + "\n{}" * match[0].count("\n"), source)
    source = re.sub(r"\\\\|\\([a-zA-Z]+)", lambda match: macros.get(match[1], match[0]), source)
    return _QUANTITY.sub(lambda match: re.sub(r"\\(?=[a-zA-Z])", " ", f"{match[1] or ''} {match[2]}"), source)


def _on_one_line(match: re.Match[str]) -> str:
    """The lines of one cell are not rows of its table."""
    return "{" + match[1].replace(r"\\", " ") + "}"


def _plain(latex: str) -> str:
    latex = re.sub(r"\\\\|\\([a-zA-Z]+)", lambda match: _SIGNS.get(match[1], match[0]), latex)
    latex = _SCRIPT.sub(
        lambda m: as_script(m[2] or m[4], raised=m[1] == "super" or m[3] == "^"), _WRAPPERS.sub("", latex)
    )
    latex = re.sub(
        r"(?<!\\)\$(?:\\math[a-z]{2}\{)?((?:[-+\d.,]|\{,\}|\\%)+)\}?\$",
        lambda match: match[1].replace("{,}", ","),
        latex,
    )
    latex = re.sub(r"\\item\b(?!\[)", "•", latex)
    return join_lines([" ".join(line.split()) for line in _converter.latex_to_text(latex).split("\n") if line.strip()])


def _environment(name: str, body: str, place: Locator) -> Iterator[Draft]:
    if not name.startswith(("tabular", "longtable")):
        yield text_draft("code" if name in ("verbatim", "lstlisting", "minted") else "formula", body.strip("\n"), place)
        return
    width = "" if name in ("tabular", "longtable") else _GROUP
    body, cells = _RULES.sub("", re.sub(rf"^\s*{width}\s*(?:\[\w\])?(?:\s|\{{\}})*{_GROUP}", "", body)), []
    for row, written in enumerate(re.split(r"\\\\\*?(?:\[[\d.-]+\w\w\])?|\\tabularnewline", body)):
        column = 0
        for field in re.split(r"(?<!\\)&", written):
            spans = {kind: max(int(count), 1) for kind, count in _SPAN.findall(field)}
            if text := _plain(_SPAN.sub("", field).replace(r"\caption", "")):
                cells.append(Placed(row, column, text, spans.get("row", 1), spans.get("column", 1)))
            column += spans.get("column", 1)
    if cells:
        yield placed_table(cells, place)
