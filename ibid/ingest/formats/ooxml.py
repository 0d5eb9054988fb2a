"""The zip of XML parts that a .docx or .pptx file is, opened so that its parts can be rewritten."""

import io
import posixpath
import zipfile
from collections.abc import Iterable
from typing import Any

from lxml import etree

Element = Any
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
TRUE = ("1", "true", "on")
_DISSOLVED = "dissolved"


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}  # the names of parts have no case
        self._edited: dict[str, Element] = {}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}

    def read(self, part: str) -> bytes:
        """Empty if the part is missing."""
        name = self._names.get(part.lower())
        return self._archive.read(name) if name else b""

    def xml(self, part: str) -> Element:
        """An empty element if the part is missing."""
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(part) or b"<missing/>", parser)

    def edit(self, part: str) -> Element:
        """The part's XML, whose changes will be saved."""
        if part.lower() not in self._edited:
            self._edited[part.lower()] = self.xml(part)
        return self._edited[part.lower()]

    def target(self, part: str, link: str | None) -> str:
        """The part that `part` refers to by this relationship id, or an empty name."""
        return self._links_of(part).get(link or "", ("", ""))[1]

    def related(self, part: str, *kinds: str) -> list[str]:
        return list(dict.fromkeys(target for kind, target in self._links_of(part).values() if kind in kinds))

    def first_related(self, part: str, kind: str) -> str:
        return next(iter(self.related(part, kind)), "")

    @property
    def main(self) -> str:
        return self.first_related("", "officeDocument")

    def saved(self) -> bytes:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy:
            for key, name in self._names.items():
                root = self._edited.get(key)
                copy.writestr(name, self.read(name) if root is None else etree.tostring(root, encoding="utf-8"))
        return buffer.getvalue()

    def _links_of(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the target of each relationship, by its id."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            self._links[part] = {
                link.get("Id"): (
                    link.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
                )
                for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels")).iter("{*}Relationship")
                if link.get("TargetMode") != "External"
            }
        return self._links[part]


def dissolve(root: Element, wrappers: Iterable[Element]) -> None:
    """Puts what each of the wrappers holds in its place."""
    for wrapper in list(wrappers):
        wrapper.tag = _DISSOLVED
    etree.strip_tags(root, _DISSOLVED)


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        element.clear()  # lxml would otherwise walk all that it holds, to mend its namespaces
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def choose(branch: Element) -> None:
    """Puts one branch of an AlternateContent in the place of them all."""
    alternatives = branch.getparent()
    for child in list(branch):
        alternatives.addprevious(child)
    remove([alternatives])


def is_equation(program: str) -> bool:
    """Of all embedded objects, MinerU reads only these."""
    return program.lower().startswith("equation")
