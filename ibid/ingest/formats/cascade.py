"""The CSS that bears on what an element's text shows, at a desktop screen and before any script or click."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from lxml.html import HtmlElement as Element

from ibid.ingest.formats.media import holds_on_screen

_ZERO = r"0*\.?0+(?:[a-z]+|%)?"
_HIDING = {
    name: re.compile(values)
    for name, values in {
        "display": "none",
        "visibility": "hidden|collapse",
        "opacity": _ZERO,
        "font-size": _ZERO,
    }.items()
}
_READ_AS = {name: (name,) for name in (*_HIDING, "font-family", "text-decoration")} | {
    "text-decoration-line": ("text-decoration",),
    "font": ("font-size", "font-family"),  # not taken apart: it only ends what an ancestor set
    **dict.fromkeys(("animation", "animation-name", "transition", "transition-property"), ("motion",)),
}
_MAY_MATTER = re.compile("(?i)" + "|".join(_READ_AS))
_SHEETS = "(//style | //link)[not(ancestor::template or ancestor::noscript or @disabled)]"
_UNLAYERED, _LAYERED, _INLINE = 1, 0, 2  # which wins, before specificity is asked


class _Declaration(NamedTuple):
    important: bool
    rank: int
    name: str
    value: str


class Wrapper(cssselect2.ElementWrapper):
    """cssselect2 gathers these by recursion and keeps them for each element, which a long page does not survive."""

    @property
    def ancestors(self) -> Iterator["Wrapper"]:
        other = self
        while (other := other.parent) is not None:
            yield other

    @property
    def previous_siblings(self) -> Iterator["Wrapper"]:
        other = self
        while (other := other.previous) is not None:
            yield other


def hides(style: Mapping[str, str], name: str) -> bool:
    return name in style and name in _HIDING and bool(_HIDING[name].fullmatch(style[name]))


def cascaded(wrapper: Wrapper, matcher: cssselect2.Matcher) -> dict[str, str]:
    element = wrapper.etree_element
    declared = [found for _, _, pseudo_element, own in matcher.match(wrapper) if not pseudo_element for found in own]
    declared += _inline(element.get("style", ""))
    # The matches come by specificity and order, which a stable sort keeps.
    declared.sort(key=lambda found: (found.important, found.rank))
    style = {"display": "none"} if "hidden" in element.attrib else {}
    return style | {found.name: found.value for found in declared}


@lru_cache(maxsize=1024)
def _inline(style: str) -> list[_Declaration]:
    return _declarations(_contents(style), _INLINE, certain=True) if _MAY_MATTER.search(style) else []


def matcher_of(root: Element, linked: Mapping[str, str]) -> cssselect2.Matcher:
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
    """The rules that matter, in their order. `selectors` are those of the rule that the nodes stand in."""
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
        _Declaration(node.important, rank, name, tinycss2.serialize(_words(node.value)).lower())
        for node in nodes
        if node.type == "declaration"
        for name in _READ_AS.get(node.lower_name, ())
    ]
    return [item for item in found if item.value and (certain or not hides({item.name: item.value}, item.name))]


def _words(tokens: list[Any]) -> list[Any]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def _compiled(selectors: str) -> list[Any]:
    try:
        return list(cssselect2.compile_selector_list(selectors))
    except (cssselect2.SelectorError, NotImplementedError):
        return []  # a browser too drops a rule whose selector it does not know
