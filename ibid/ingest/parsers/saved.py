"""The output of an earlier MinerU run, lying beside its PDF."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from ibid.document import Parser, digest
from ibid.errors import BadFileError
from ibid.ingest.drafts import Region
from ibid.ingest.parsers.mineru import region, regions_by_page
from ibid.pdf.files import open_pdf
from ibid.settings import read_utf8

_LISTS = ("content_list.json", "content_list_v2.json")
_BY_PRODUCT = r"(?:{0}_)?(?:layout|span|spans|model|middle|content_list(?:_v2)?)\.(?:pdf|json)|(?:{0}|full)\.md"
# Version 4 gives the same names to the output for every PDF. Its web page adds source.pdf, and origin.pdf with
# only the pages that were parsed.
_MIDDLE = "middle_json.json"
_VERSION_4 = (_MIDDLE, "structured_content.json", "model_output.json", "markdown.md")
_SOURCE, _EXCERPT = "source.pdf", "origin.pdf"
_CROP = re.compile(r"page_\d+_\w+\.\w+")
_V2_KINDS = {
    "page_header": "header",
    "page_footer": "footer",
    "page_aside_text": "aside_text",
    "equation_interline": "equation",
}


def is_layout(name: str) -> bool:
    """Whether MinerU saves its layout under such a name."""
    return name == _MIDDLE or name.endswith(_LISTS)


def pdfs_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[pP][dD][fF]"))


def layout_for(pdf: Path) -> Path | None:
    """The saved layout of this PDF. One that is not named after its PDF counts only where no other could be meant."""
    stem = pdf.stem.removesuffix("_origin")
    named = [path for name in _LISTS if (path := pdf.with_name(f"{stem}_{name}")).is_file()]
    unnamed = [path for name in (*_LISTS, _MIDDLE) if (path := pdf.with_name(name)).is_file()]
    if named or not unnamed:
        return next(iter(named), None)
    others = {other.name for other in pdfs_in(pdf.parent)} - {pdf.name}
    is_meant = not others or stem != pdf.stem or (pdf.name == _SOURCE and others == {_EXCERPT})
    return unnamed[0] if is_meant else None


def parsed_pdfs(folder: Path) -> list[Path]:
    """The PDFs that may have MinerU's output beside them, even if it does not show which of them it is for."""
    return [pdf for pdf in pdfs_in(folder) if (folder / _MIDDLE).is_file() or layout_for(pdf)]


def is_by_product(path: Path, pdf: Path) -> bool:
    """Whether MinerU wrote this file when it parsed that PDF."""
    if path.parent != pdf.parent:
        return path.parent == pdf.parent / "images"
    if path.name in _VERSION_4 or (path.name, pdf.name) == (_EXCERPT, _SOURCE):
        return pdf.with_name(_MIDDLE).is_file()
    pattern = _BY_PRODUCT.format(re.escape(pdf.stem.removesuffix("_origin")))
    return bool(re.fullmatch(pattern, path.name) and layout_for(pdf))


def is_crop(path: Path) -> bool:
    """Whether version 4 cut this picture out of a page. It does not copy the PDF to its output."""
    return path.parent.name == "images" and bool(_CROP.fullmatch(path.name)) and (path.parents[1] / _MIDDLE).is_file()


@dataclass(frozen=True)
class SavedOutput:
    identity: Parser
    pages: dict[int, list[Region]]
    page_count: int | None = None  # of the PDF that it was made from, where it says

    @classmethod
    def read(cls, path: Path) -> Self:
        text = read_utf8(path)
        try:
            saved = json.loads(text)
            return cls._of_middle(saved) if path.name == _MIDDLE else cls._of_content_list(saved, _made_by(path))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise BadFileError(
                f"{path.name} beside it is not MinerU's layout with boxes ({type(error).__name__}: {error}). "
                "Remove that file, or parse afresh with `--parser mineru`."
            ) from error

    @classmethod
    def _of_middle(cls, middle: dict[str, Any]) -> Self:
        pages, about = regions_by_page(middle), middle["metadata"]
        if about["file_suffix"] != "pdf":
            raise ValueError(f"it was made from a .{about['file_suffix']} file")
        tier = middle.get("extensions", {}).get("mineru", {}).get("tier")
        page_count = (about.get("document") or {}).get("page_count")
        return cls(_identity(pages, about["producer"]["version"], tier), pages, page_count)

    @classmethod
    def _of_content_list(cls, items: list[Any], made_by: dict[str, str]) -> Self:
        pages: dict[int, list[Region]] = {}
        if items and isinstance(items[0], list):
            items = [_from_v2(item, index) for index, page in enumerate(items) for item in page]
        for item in items:
            kind = "title" if item.get("text_level") else item["type"]
            markup = item.get("table_body") or item.get("text", "").strip("$\n ")
            pages.setdefault(item["page_idx"] + 1, []).append(
                region(kind, [edge / 1000 for edge in item["bbox"]], markup)
            )
        return cls(_identity(pages, made_by.get("version_name", "unknown"), made_by.get("backend")), pages)

    @property
    def sees_scans(self) -> bool:
        return self.identity.tier != "flash"

    def to_bytes(self) -> bytes:
        return TypeAdapter(SavedOutput).dump_json(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return TypeAdapter(cls).validate_json(content)

    def regions(self, pdf: Path, pages: list[int]) -> list[list[Region]]:
        with open_pdf(pdf) as opened:
            if self.page_count not in (None, len(opened)):
                raise BadFileError(
                    f"the MinerU output beside it is for a PDF of {self.page_count} pages, and it has {len(opened)}. "
                    "Remove that, or use `--parser mineru`."
                )
        return [self.pages.get(page, []) for page in pages]


def _identity(pages: dict[int, list[Region]], version: str, tier: str | None) -> Parser:
    engine = f"saved output {digest(sorted(pages.items()))[:12]}"
    return Parser(name="mineru", version=version, tier=tier, engine=engine)


def _from_v2(item: dict[str, Any], page_index: int) -> dict[str, Any]:
    content = item.get("content") or {}
    return {
        "type": _V2_KINDS.get(item["type"], item["type"]),
        "bbox": item["bbox"],
        "page_idx": page_index,
        "table_body": content.get("html") or content.get("math_content"),
    }


def _made_by(content_list: Path) -> dict[str, str]:
    """The version and backend, which only MinerU's larger file beside the list has."""
    stem = content_list.name.rpartition("content_list")[0]
    for name in (f"{stem}middle.json", "layout.json"):
        if (path := content_list.with_name(name)).is_file():
            found = re.findall(rb'"_(version_name|backend)":\s*"([\w.\-]+)"', path.read_bytes())
            return {key.decode(): value.decode() for key, value in found}
    return {}
