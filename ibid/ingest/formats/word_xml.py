"""Reading and making the elements of a Word document."""

from lxml import etree

from ibid.ingest.formats.ooxml import TRUE, Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def find(element: Element, path: str) -> Element:
    return None if element is None else element.find("/".join(W + step for step in path.split("/")))


def value(element: Element, path: str) -> str | None:
    found = find(element, path)
    return None if found is None else str(found.get(f"{W}val", ""))


def switch(element: Element, path: str) -> bool | None:
    """A switch without a value is on. None if it is not there."""
    stated = value(element, path)
    return None if stated is None else stated in ("", *TRUE)


def by(parent: Element, tag: str, key: str) -> dict[str | None, Element]:
    return {child.get(W + key): child for child in parent.iterchildren(W + tag)}


def text_in(element: Element) -> str:
    return "".join(text.text or "" for text in element.iter(f"{W}t"))


def new_run(text: str, *, raised: bool = False) -> Element:
    run = etree.Element(f"{W}r")
    if raised:
        etree.SubElement(etree.SubElement(run, f"{W}rPr"), f"{W}vertAlign", {f"{W}val": "superscript"})
    etree.SubElement(run, f"{W}t", KEEP_SPACES).text = text
    return run


def new_paragraph(*runs: Element) -> Element:
    paragraph = etree.Element(f"{W}p")
    paragraph.extend(runs)
    return paragraph
