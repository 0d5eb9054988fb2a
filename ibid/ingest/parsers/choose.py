"""From the parser and tier that were asked for to those that will run."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from ibid.document import Parser
from ibid.errors import ModelError
from ibid.ingest.drafts import Region
from ibid.ingest.parsers import Choice, LayoutParser, Plan
from ibid.ingest.parsers.docling import Docling
from ibid.ingest.parsers.mineru import LocalMinerU, MinerUServer
from ibid.settings import Settings

BEST_FIRST = ("standard", "basic", "flash")


@dataclass(frozen=True)
class Native:
    """No parser: fusion lays out all the words itself."""

    sees_scans = False

    @property
    def identity(self) -> Parser:
        return Parser(name="native", version=version("pypdfium2"))

    def regions(self, pdf: Path, pages: list[int]) -> list[list[Region]]:
        return [[] for _ in pages]


def plan(choice: Choice, settings: Settings) -> Plan:
    chain: list[LayoutParser] = []
    passed_over, second_look, tier = [], None, choice.tier
    for name in choice.parsers:
        try:
            if name == "mineru":
                first, second_look = _mineru(choice.tier, settings)
                chain.append(first)
                tier = tier or first.identity.tier
            else:
                chain.append(Native() if name == "native" else Docling.installed())
        except ModelError as error:
            if not chain and name == choice.parsers[-1]:
                raise
            passed_over.append(f"{name}: {error}")
    return Plan(Choice(parsers=choice.parsers, tier=tier), tuple(chain), second_look, tuple(passed_over))


def _mineru(tier: str | None, settings: Settings) -> tuple[LayoutParser, LayoutParser | None]:
    def find(name: str) -> LayoutParser:
        return MinerUServer.offering(name, settings) if settings.mineru_url else LocalMinerU.installed(name)

    def best() -> LayoutParser:
        for name in BEST_FIRST[:-1]:
            try:
                return find(name)
            except ModelError:
                continue
        return find("flash")

    if tier != "auto":
        return find(tier) if tier else best(), None
    better = best()
    return LocalMinerU.installed("flash"), better if better.identity.tier != "flash" else None
