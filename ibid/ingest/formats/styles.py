"""What a web page's styles hide from a reader at a desktop screen, before any script or click."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from lxml.html import HtmlElement as Element

from ibid.ingest.formats.media import holds_on_screen

UNSEEN = "unseen"  # the tag of an element that has been emptied, until it is stripped
_NEVER_SHOWN = {"head", "script", "style", "template", "noscript", "select", "svg", "rp", "ix:header"}
_ALWAYS_SHOWN = ("html", "body")  # a page hides these only until its scripts have loaded
_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_MAY_HIDE = re.compile("(?i)display|visibility")
_SHEETS = "(//style | //link)[not(ancestor::template or ancestor::noscript or @disabled)]"
_UNLAYERED, _LAYERED, _INLINE = 1, 0, 2  # which wins, before specificity is asked


class _Declaration(NamedTuple):
    important: bool
    rank: int
    name: str
    value: str


class _Wrapper(cssselect2.ElementWrapper):
    """cssselect2 gathers these by recursion and keeps them for each element, which a long page does not survive."""

    @property
    def ancestors(self) -> Iterator["_Wrapper"]:
        other = self
        while (other := other.parent) is not None:
            yield other

    @property
    def previous_siblings(self) -> Iterator["_Wrapper"]:
        other = self
        while (other := other.previous) is not None:
            yield other


def remove_unseen(root: Element, linked: Mapping[str, str]) -> int:
    """Empties what no reader sees, and counts the hidden elements that had text. `linked` has sheets by address."""
    matcher = _matcher(root, linked)
    gone, invisible = [], []
    waiting = [(_Wrapper.from_html_root(root), False)]
    # Selectors look at an element's neighbours, so nothing is changed until all are matched.
    while waiting:
        wrapper, is_invisible = waiting.pop()
        element = wrapper.etree_element
        style = {} if element.tag in _ALWAYS_SHOWN else _cascaded(wrapper, matcher)
        if element.tag in _NEVER_SHOWN or style.get("display") in _HIDING["display"]:
            gone.append(element)
            continue
        if style.get("visibility", "inherit") not in ("inherit", "unset"):
            is_invisible = style["visibility"] in _HIDING["visibility"]
        if is_invisible:
            invisible.append(element)
        waiting += [(child, is_invisible) for child in wrapper.iter_children()]
    return sum(map(_remove, gone)) + sum(map(_blank, invisible))


def _remove(element: Element) -> bool:
    """Says whether it held text that could have been shown."""
    for part in list(element.iter(*_NEVER_SHOWN)):
        part.clear(keep_tail=True)
    had_text = bool(element.text_content().strip())
    element.clear(keep_tail=True)  # drop_tree takes quadratic time in a long paragraph
    element.tag = UNSEEN
    return had_text


def _blank(element: Element) -> bool:
    """An invisible element keeps its place, as a cell must, and a child of it may be visible again."""
    had_text = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    element.text = element.text and " "
    for child in element:
        child.tail = child.tail and " "
    return had_text


def _cascaded(wrapper: _Wrapper, matcher: cssselect2.Matcher) -> dict[str, str]:
    element = wrapper.etree_element
    declared = [found for _, _, pseudo_element, own in matcher.match(wrapper) if not pseudo_element for found in own]
    declared += _inline(element.get("style", ""))
    # The matches come by specificity and order, which a stable sort keeps.
    declared.sort(key=lambda found: (found.important, found.rank))
    style = {"display": "none"} if "hidden" in element.attrib else {}
    return style | {found.name: found.value for found in declared}


@lru_cache(maxsize=1024)
def _inline(style: str) -> list[_Declaration]:
    return _declarations(_contents(style), _INLINE, certain=True) if _MAY_HIDE.search(style) else []


def _matcher(root: Element, linked: Mapping[str, str]) -> cssselect2.Matcher:
    matcher = cssselect2.Matcher()
    for sheet in root.xpath(_SHEETS):
        is_linked = sheet.get("rel", "").lower() == "stylesheet"
        css = linked.get(sheet.get("href", "")) if is_linked else sheet.text
        applies = holds_on_screen(sheet.get("media", ""))
        if not css or applies is False or (sheet.get("type") or "text/css").lower() != "text/css":
            continue
        rules = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
        for selectors, declarations in _rules(rules, None, _UNLAYERED, certain=bool(applies)):
            for selector in _compiled(selectors):
                matcher.add_selector(selector, declarations)
    return matcher


def _rules(
    nodes: list[Any], selectors: str | None, rank: int, *, certain: bool
) -> Iterator[tuple[str, list[_Declaration]]]:
    """The rules that hide or show, in their order. `selectors` are those of the rule that the nodes stand in."""
    if selectors and (declarations := _declarations(nodes, rank, certain=certain)):
        yield selectors, declarations
    for node in nodes:
        if node.type not in ("qualified-rule", "at-rule") or not node.content:
            continue
        prelude, inner = tinycss2.serialize(node.prelude), _contents(node.content)
        if node.type == "qualified-rule":
            yield from _rules(inner, _nested(prelude, selectors) if selectors else prelude, rank, certain=certain)
        elif node.lower_at_keyword == "layer":
            yield from _rules(inner, selectors, _LAYERED, certain=certain)
        elif node.lower_at_keyword in ("supports", "container"):
            yield from _rules(inner, selectors, rank, certain=False)
        elif node.lower_at_keyword == "media" and (applies := holds_on_screen(prelude)) is not False:
            yield from _rules(inner, selectors, rank, certain=certain and bool(applies))


def _nested(selectors: str, outer: str) -> str:
    return selectors.replace("&", f":is({outer})") if "&" in selectors else f":is({outer}) {selectors}"


def _contents(block: str | list[Any]) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True))


def _declarations(nodes: Iterable[Any], rank: int, *, certain: bool) -> list[_Declaration]:
    """Under a condition that cannot be decided, a rule may show text but not hide it."""
    found = [
        _Declaration(node.important, rank, node.lower_name, tinycss2.serialize(_words(node.value)).lower())
        for node in nodes
        if node.type == "declaration" and node.lower_name in _HIDING
    ]
    return [item for item in found if item.value and (certain or item.value not in _HIDING[item.name])]


def _words(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def _compiled(selectors: str) -> list[Any]:
    try:
        return list(cssselect2.compile_selector_list(selectors))
    except (
        cssselect2.SelectorError,
        NotImplementedError,
    ):  # a browser too drops a rule whose selector it does not know
        return []
