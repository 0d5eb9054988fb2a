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
from ibid.ingest.parsers.mineru import region
from ibid.settings import decode

_LISTS = ("content_list.json", "content_list_v2.json")
_BY_PRODUCT = r"(?:{0}_)?(?:layout|span|spans|model|middle|content_list(?:_v2)?)\.(?:pdf|json)|(?:{0}|full)\.md"
_V2_KINDS = {
    "page_header": "header",
    "page_footer": "footer",
    "page_aside_text": "aside_text",
    "equation_interline": "equation",
}


def content_list_for(pdf: Path) -> Path | None:
    stem = pdf.stem.removesuffix("_origin")
    names = [f"{stem}_{name}" for name in _LISTS]
    if any((pdf.parent / name).is_file() for name in _LISTS) and (
        stem != pdf.stem or len(list(pdf.parent.glob("*.[pP][dD][fF]"))) == 1
    ):
        names += _LISTS
    return next((pdf.parent / name for name in names if (pdf.parent / name).is_file()), None)


def is_by_product(path: Path, pdf: Path) -> bool:
    """Whether MinerU wrote this file when it parsed that PDF."""
    pattern = _BY_PRODUCT.format(re.escape(pdf.stem.removesuffix("_origin")))
    return path.parent == pdf.parent / "images" or (
        path.parent == pdf.parent and bool(re.fullmatch(pattern, path.name))
    )


@dataclass(frozen=True)
class SavedOutput:
    identity: Parser
    pages: dict[int, list[Region]]
    sees_scans = True

    @classmethod
    def read(cls, path: Path) -> Self:
        pages: dict[int, list[Region]] = {}
        try:
            items = json.loads(decode(path.read_bytes()))
            if items and isinstance(items[0], list):
                items = [_from_v2(item, index) for index, page in enumerate(items) for item in page]
            for item in items:
                kind = "title" if item.get("text_level") else item["type"]
                markup = item.get("table_body") or item.get("text", "").strip("$\n ")
                pages.setdefault(item["page_idx"] + 1, []).append(
                    region(kind, [edge / 1000 for edge in item["bbox"]], markup)
                )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError, BadFileError) as error:
            raise BadFileError(
                f"{path.name} beside it is not a MinerU content list with boxes ({type(error).__name__}: {error}). "
                "Remove that file, or parse afresh with `--parser mineru`."
            ) from error
        made_by = _made_by(path)
        engine = f"saved output {digest(sorted(pages.items()))[:12]}"
        return cls(
            Parser(
                name="mineru",
                version=made_by.get("version_name", "unknown"),
                tier=made_by.get("backend"),
                engine=engine,
            ),
            pages,
        )

    def to_bytes(self) -> bytes:
        return TypeAdapter(SavedOutput).dump_json(self)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return TypeAdapter(cls).validate_json(content)

    def regions(self, pdf: Path, pages: list[int]) -> list[list[Region]]:
        return [self.pages.get(page, []) for page in pages]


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
