"""HTML and MHTML. MinerU keeps only what it takes for a page's main content, so they are read here."""

import email
import email.policy
import re
from collections.abc import Iterator, Mapping
from email.message import Message
from urllib.parse import urljoin

import lxml.html
from bs4.dammit import EncodingDetector
from lxml import etree
from lxml.html import HtmlElement as Element

from ibid.document import STRIKE, Finding, Locator, finding
from ibid.errors import BadFileError, TooLargeError
from ibid.ingest.drafts import Draft, RegionKind
from ibid.ingest.formats.cells import Placed, placed_table, rows_of, with_signs_joined
from ibid.ingest.formats.encoding import decode
from ibid.ingest.formats.flow import heading_draft, text_draft, under_headings
from ibid.ingest.formats.inline_xbrl import Tags, declared_in, read_tags
from ibid.ingest.formats.numerals import numeral
from ibid.ingest.formats.styles import STRUCK, UNSEEN, apply_styles
from ibid.ingest.tables.markup import markup_cells
from ibid.text import as_script, join_lines

MAX_DEPTH = 2048  # libxml2's
LAST_LINE = 65535  # libxml2 counts no further
MAX_MARK = 12  # characters; a longer text that is shifted up is no superscript
_BREAK = "\u2028"  # the source's own line ends are only white space
_RAISED = re.compile(r"(?i)vertical-align\s*:\s*super|position\s*:\s*relative;[^\"]*(?<![\w-])top\s*:\s*-[1-9]")
_BOXED = re.compile(r"(?i)display\s*:\s*inline-block")
_LIST_STYLE = re.compile(r"(?i)list-style(?:-type)?\s*:[^;]*?((?:lower|upper)-\w+|decimal|none)")
_FORMS = {
    "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none",
    "lower-alpha": "lowerLetter", "upper-alpha": "upperLetter", "lower-roman": "lowerRoman",
    "upper-roman": "upperRoman",
}  # fmt: skip
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, RegionKind] = {"pre": "code", "li": "list", "nav": "furniture", "figcaption": "caption"}
_BLOCKS = {
    *_HEADINGS, *_KINDS, "p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "ul",
    "ol", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "hr", "form", "figure", "center", "address",
    "summary", "legend", "fieldset", "details",
}  # fmt: skip


def read_html(content: bytes) -> list[Draft | Finding]:
    drafts, findings = _page(content, None, {}, None)
    return [*under_headings(drafts), *findings]


def read_mhtml(content: bytes) -> list[Draft | Finding]:
    parts = [
        (part, payload)
        for part in email.message_from_bytes(content, policy=email.policy.default).walk()
        if isinstance(payload := part.get_payload(decode=True), bytes) and payload.strip()
    ]
    sheets = {
        address: payload.decode(errors="replace")
        for part, payload in parts
        if part.get_content_type() == "text/css"
        for address in (_address_of(part), "cid:" + part.get("Content-ID", "").strip("<>"))
    }
    pages = [
        _page(payload, part.get_content_charset(), sheets, Locator(), _address_of(part))
        for part, payload in parts
        if part.get_content_type() == "text/html"
    ]
    if not pages:
        raise BadFileError("it holds no web page. Save it again as a web archive.", "damaged-file")
    findings = {item.id: item for _, found in pages for item in found}
    return [*under_headings(draft for drafts, _ in pages for draft in drafts), *findings.values()]


def html_drafts(text: str, at: Locator | None = None) -> Iterator[Draft | Finding]:
    """For HTML inside another format. `at` is the place of it all, where its own lines mean nothing to a reader."""
    root = _tree(text)
    yield from _left_out(apply_styles(root, {}), at)
    yield from _drafts(root, at, {})


def _left_out(count: int, at: Locator | None = None) -> list[Finding]:
    where = f" in {at.describe()}" if at and at.lines else ""
    message = f"The text of {count:,} hidden element(s){where} was left out. If it matters, show it and save the page."
    return [finding("left-out", "warn", message)] if count else []


def _address_of(part: Message) -> str:
    return str(part.get("Content-Location", ""))


def _page(
    content: bytes, charset: str | None, sheets: Mapping[str, str], at: Locator | None, address: str = ""
) -> tuple[list[Draft], list[Finding]]:
    decoded = decode(content, charset or EncodingDetector.find_declared_encoding(content, is_html=True))
    if not decoded.text.strip():
        raise BadFileError("the file is empty: it holds only white space.", "empty-file")
    root, findings = _tree(decoded.text), list(decoded.findings)
    linked = {href: sheets.get(_absolute(href, address), "") for href in root.xpath("//link/@href") if sheets}
    tags = read_tags(root)
    findings += _left_out(apply_styles(root, linked))
    for box in root.iter("input"):
        if box.get("type", "").lower() in ("checkbox", "radio"):
            box.text = "☒ " if "checked" in box.attrib else "☐ "
    return list(_drafts(root, at, tags)), findings


def _absolute(href: str, address: str) -> str:
    try:
        return urljoin(address, href)
    except ValueError:  # not an address at all
        return href


def _tree(text: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # A browser also shows what comes after the end tags.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)>", "", text).encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise TooLargeError(
            f"its elements are nested more than {MAX_DEPTH} deep. Print it to a PDF.", "nested-too-deeply"
        )
    return parser.makeelement("html") if root is None else root


def _drafts(root: Element, at: Locator | None, tags: Tags) -> Iterator[Draft]:
    _prepare(root)
    holders, walk = [root], etree.iterwalk(root, ("start", "end"))
    words: list[str] = []
    line = marker = None
    for event, element in walk:
        if element.tag in _BLOCKS or element is root:
            if (shown := "".join(words)).strip():
                yield _paragraph(shown.strip("\n"), holders[-1], marker or "", at or _line(line))
                marker = None
            words, line = [], None
        if event == "end":
            holders = holders[:-1] if element is holders[-1] and element is not root else holders
        elif element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
            yield from _table(element, at, tags)
            walk.skip_subtree()
            continue
        elif (element.tag in _KINDS or element.tag in _HEADINGS) and holders[-1].tag != "nav":
            holders.append(element)
            marker = element.get("data-marker")
        words.append((element.text if event == "start" else element.tail) or "")
        line = line or (element.sourceline if words[-1].strip() else None)


def _prepare(root: Element) -> None:
    for element in list(root.iterdescendants()):
        style = element.get("style", "")
        if element.tag in ("sup", "sub") or (
            element.tag in ("span", "font")
            and _RAISED.search(style)
            and len(element.text_content().strip()) <= MAX_MARK
        ):
            script = as_script(element.text_content().strip(), raised=element.tag != "sub")
            element.clear(keep_tail=True)
            element.text = script
        elif element.tag == "button" or (_BOXED.search(style) and "width" in style and element.tag == "span"):
            element.tail = " " + (element.tail or "")  # its box is all that parts it from what follows
        elif element.tag in _HEADINGS and element.getparent() is not None and element.getparent().tag == "th":
            element.tag = "p"
        elif element.tag == "br":
            element.text = _BREAK
        elif element.tag in ("ol", "ul"):
            _mark_items(element)
    etree.strip_tags(root, UNSEEN)
    for element in root.xpath(f"//*[@{STRUCK}]"):
        _strike(element)
    for table in reversed(list(root.iter("table"))):
        _mend(table)


def _strike(holder: Element) -> None:
    """Or the old price would run into the new one. The marks of one block or cell never close in another."""

    def marked(text: str | None) -> str | None:
        return re.sub(r"(?s)\S(?:.*\S)?", rf"{STRIKE}\g<0>{STRIKE}", text) if text else text

    waiting = [holder]
    for element in waiting:
        if next(element.iterdescendants(*_BLOCKS), None) is None:
            text = marked(element.text_content())
            del element[:]
            element.text = text
            continue
        element.text = marked(element.text)
        for child in element:
            child.tail = marked(child.tail)
        waiting += element


def _mark_items(holder: Element) -> None:
    """As a browser numbers them, since clauses are cited so."""

    def stated(element: Element, name: str, otherwise: int) -> int:
        return int(value[:9]) if (value := element.get(name, "").strip()).isdecimal() else otherwise

    items, step = holder.findall("li"), -1 if "reversed" in holder.attrib else 1
    styled = _LIST_STYLE.search(holder.get("style", ""))
    form = _FORMS.get(styled[1].lower().replace("latin", "alpha") if styled else holder.get("type", ""), "decimal")
    number = stated(holder, "start", 1 if step > 0 else len(items)) - step
    for item in items:
        number = stated(item, "value", number + step)
        marker = f"{numeral(number, form)}. " if holder.tag == "ol" else "• "
        item.set("data-marker", "" if form == "none" else marker)


def _mend(table: Element) -> None:
    """Puts the cells in rows and the rows in the table, as a browser does. Others would not be found."""
    parts = [table]
    for part in parts:
        while wrappers := [
            child for child in part if child.tag not in _TABLE_PARTS and child.xpath("boolean(.//tr | .//td | .//th)")
        ]:
            for wrapper in wrappers:
                wrapper.drop_tag()
        row = None
        for child in list(part):
            if child.tag in ("td", "th") and part.tag != "tr":
                if row is None:
                    child.addprevious(row := table.makeelement("tr"))
                row.append(child)
            elif child.tag in ("thead", "tbody", "tfoot", "tr"):
                parts.append(child)
                row = None
    # A table that only indents a label does not make the table around it a layout.
    if next(table.iterancestors("td", "th"), None) is not None and len(table.text_content().strip()) < 200:
        filled = [cell for cell in table.iter("td", "th") if cell.text_content().strip()]
        if len(filled) <= 1:
            for element in list(table.iter(*_TABLE_PARTS)):
                element.tag = "div"


def _line(number: int | None) -> Locator | None:
    return Locator(lines=(number, number)) if number and number < LAST_LINE else None


def _flowed(text: str) -> str:
    lines = (
        join_lines([" ".join(line.split()) for line in part.split("\n") if line.strip()]) for part in text.split(_BREAK)
    )
    return "\n".join(filter(None, lines))


def _paragraph(words: str, holder: Element, marker: str, place: Locator | None) -> Draft:
    if holder.tag in _HEADINGS:
        return heading_draft(_flowed(words).replace("\n", " "), _HEADINGS[holder.tag], place)
    text = words.replace(_BREAK, "\n") if holder.tag == "pre" else marker + _flowed(words)
    return text_draft(_KINDS.get(holder.tag, "text"), text, place)


def _table(table: Element, at: Locator | None, tags: Tags) -> Iterator[Draft]:
    for element in table.iterdescendants("p", "div", "li"):
        element.text, element.tail = " " + (element.text or ""), " " + (element.tail or "")
    found = [
        Placed(
            cell.row,
            cell.column,
            text,
            cell.rowspan,
            cell.colspan,
            at or _line(cell.element.sourceline),
            declared=declared_in(cell.element, tags),
        )
        for cell in markup_cells(table)
        if (text := _flowed(cell.element.text_content()).strip("\u200b "))
    ]
    rows, place = [with_signs_joined(row) for row in rows_of(found)], at or _line(table.sourceline)
    # Browsers show what stands in a table but in none of its cells above it.
    stray = table.xpath(".//text()[not(ancestor::*[self::td or self::th or self::table][1][not(self::table)])]")
    yield text_draft("caption", _flowed(" ".join(stray)), place)
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        yield placed_table(
            [cell for row in rows for cell in row], place, len(table.xpath("./thead/tr[normalize-space()]")) or None
        )
    else:  # a table that only lays text out
        yield from (text_draft("text", " ".join(cell.text for cell in row), row[0].locator) for row in rows)
