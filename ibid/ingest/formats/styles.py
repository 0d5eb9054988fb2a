"""What a web page's styles do to its text: they hide it, strike it out or draw other signs."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml.html import HtmlElement as Element

from ibid.ingest.formats.cascade import Wrapper, cascaded, hides, matcher_of
from ibid.ingest.formats.symbols import in_font

UNSEEN = "unseen"  # the tag of an element that has been emptied, until it is stripped
STRUCK = "data-ibid-struck"  # the attribute of the outermost element of struck-out text
_NEVER_SHOWN = {"head", "script", "style", "template", "noscript", "select", "svg", "rp", "ix:header"}
_ALWAYS_SHOWN = ("html", "body")  # a page hides these only until its scripts have loaded
_STRIKING = ("s", "del", "strike")
_INHERITED = ("inherit", "unset")
_RELATIVE_SIZE = re.compile(r"[\d.]+(?:em|ex|%)|smaller|larger|inherit|unset")


class _Look(NamedTuple):
    """What an element hands down to its children."""

    invisible: bool = False
    transparent: bool = False
    sizeless: bool = False
    struck: bool = False
    font: str | None = None


def apply_styles(root: Element, linked: Mapping[str, str]) -> int:
    """Leaves the text as it is shown, and counts the hidden elements that had text. `linked` has sheets by address."""
    matcher = matcher_of(root, linked)
    gone, invisible, struck, fonts = [], [], [], []
    waiting = [(Wrapper.from_html_root(root), _Look())]
    # Selectors look at an element's neighbours, so nothing is changed until all are matched.
    while waiting:
        wrapper, outer = waiting.pop()
        element = wrapper.etree_element
        style = {} if element.tag in _ALWAYS_SHOWN else cascaded(wrapper, matcher)
        if element.tag in _NEVER_SHOWN or hides(style, "display"):
            gone.append(element)
            continue
        look = _look(element, style, outer)
        if look.invisible or look.transparent or look.sizeless:
            invisible.append(element)
        elif look.font:
            fonts.append((element, look.font))
        if look.struck and not outer.struck:
            struck.append(element)
        waiting += [(child, look) for child in wrapper.iter_children()]
    for element in struck:
        element.set(STRUCK, "")
    for element, font in fonts:
        _draw(element, font)
    return sum(map(_remove, gone)) + sum(map(_blank, invisible))


def _look(element: Element, style: Mapping[str, str], outer: _Look) -> _Look:
    keeps_visibility = style.get("visibility", "inherit") in _INHERITED
    # Without a doctype, a table does not inherit its size.
    keeps_size = element.tag != "table" and _RELATIVE_SIZE.fullmatch(style.get("font-size", "inherit"))
    family = style.get("font-family") or element.get("face", "inherit")
    return _Look(
        invisible=outer.invisible if keeps_visibility else hides(style, "visibility"),
        transparent=outer.transparent or (hides(style, "opacity") and "motion" not in style),  # or it fades in
        sizeless=hides(style, "font-size") or (outer.sizeless and bool(keeps_size) and "size" not in element.attrib),
        struck=outer.struck or element.tag in _STRIKING or "line-through" in style.get("text-decoration", ""),
        font=outer.font if family in _INHERITED else family.partition(",")[0].strip("\"' "),
    )


def _draw(element: Element, font: str) -> None:
    # Only what changes is set, since lxml refuses to set the control characters that it has read.
    if element.text and (drawn := in_font(element.text, font)) != element.text:
        element.text = drawn
    for child in element:
        if child.tail and (drawn := in_font(child.tail, font)) != child.tail:
            child.tail = drawn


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
