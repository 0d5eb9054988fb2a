"""Markdown, with pipe tables and the HTML tables that converters write into it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from ibid.document import Finding, Locator
from ibid.errors import BadFileError
from ibid.ingest.drafts import Draft
from ibid.ingest.formats.flow import flow_cell, heading_draft, table_draft, text_draft
from ibid.ingest.formats.html import html_drafts
from ibid.ingest.tables.grid import GridCell
from ibid.text import as_script, join_lines

MAX_NESTING = 100
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,200}?---\n")
_LAYOUT_TAG = re.compile(r"(?i)<!--|</?(?:a|b|i|u|em|strong|span|font|small|mark|code|kbd|img|p|div|center|su[bp])\b")


def read_markdown(text: str) -> Iterator[Draft | Finding]:
    if front := _FRONT_MATTER.match(text):
        count = front[0].count("\n")
        yield text_draft("code", front[0].strip("-\n"), Locator(lines=(1, count)))
        text = "\n" * count + text[front.end() :]
    # As a link's reference, the footnote `[^1]: 2024` would vanish.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable("reference")
    tokens, lines = parser.parse(text), text.split("\n")
    if any(token.level >= MAX_NESTING - 2 for token in tokens):  # the parser drops what lies deeper
        raise BadFileError(
            f"its lists or quotes are nested more than {MAX_NESTING // 2} deep. Flatten them.", "nested-too-deeply"
        )
    rows: list[list[GridCell]] = []
    marker, depth, table, row = "", 0, None, None
    for index, token in enumerate(tokens):
        place = Locator(lines=(token.map[0] + 1, token.map[1])) if token.map else None
        opener = tokens[index - 1]
        if token.type == "table_open":
            rows, table = [], place
        elif token.type == "tr_open":
            rows.append([])
            row, typed = place, lines[token.map[0]] if token.map else ""
        elif token.type == "tr_close" and len(rows) > 1:
            # The parser drops the cells of a row that its header has no columns for.
            surplus = escapedSplit(typed.lstrip("> \t").removeprefix("|").rstrip("| \t"))[len(rows[0]) :]
            rows[-1] += [flow_cell(_plain(parser.parseInline(cell.strip())[0]), row) for cell in surplus]
        elif token.type == "table_close":
            yield table_draft(rows, 1, table)
        elif token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
            marker = f"{token.info}{token.markup} " if token.info else "• "
        elif token.type in ("fence", "code_block"):
            yield text_draft("code", token.content.rstrip("\n"), place)
        elif token.type == "html_block":
            yield from html_drafts(token.content, place)
        elif token.type == "inline" and opener.type in ("th_open", "td_open"):
            rows[-1].append(flow_cell(_plain(token), row))
        elif token.type == "inline" and opener.type == "heading_open":
            yield heading_draft(token.content, int(opener.tag[1]), place, _plain(token))
        elif token.type == "inline" and token.content.startswith("$$"):
            yield text_draft("formula", token.content, place, token.content.strip("$\n "))
        elif token.type == "inline":
            yield text_draft(
                "list" if depth else "text", token.content, place, (marker if depth else "") + _plain(token)
            )
            marker = ""


def _plain(inline: Token) -> str:
    lines, script = [""], None
    children = inline.children or []
    for index, child in enumerate(children):
        tag = child.content.lower() if child.type == "html_inline" else ""
        if child.type == "softbreak":
            lines.append("")
        elif child.type == "hardbreak" or tag.startswith("<br"):
            lines[-1] += "\n"
        elif child.type in ("em_open", "em_close") and lines[-1][-1:].isdigit():
            # 2*3 and 4*5 is no emphasis, and not 23 and 45.
            lines[-1] += child.markup if any(c.content[:1].isdigit() for c in children[index + 1 : index + 2]) else ""
        elif tag and _LAYOUT_TAG.match(tag):
            script = tag if tag in ("<sup>", "<sub>") else None
        else:
            lines[-1] += as_script(child.content, raised=script == "<sup>") if script else child.content
    return join_lines(lines)
