"""One base and one server for the readers' screens. Every test goes through TLS and a path prefix."""

import random
from dataclasses import dataclass

import docx
import pytest

from ibid import KnowledgeBase
from tests.offices import saved, workbook
from tests.support import InProcess, Pdf, with_settings
from tests.web.proxy import proxied

PADDING = 5000  # bytes for each page, which make the long report a large file


def long_report():
    pdf, noise = Pdf(pageCompression=0), random.Random(0)
    for page in range(1, 301):
        pdf.text(55, 400, "The Kestrel turbine was overhauled in March." if page == 217 else "Nothing else happened.")
        pdf.canvas.addLiteral(f"% {noise.randbytes(PADDING).hex()}")
        pdf.page()
    return pdf.bytes()


def continued_table():
    first = ["Valve|Bore|Weight", *(f"Gate {number}|{number * 10}|{number * 3}" for number in range(1, 6))]
    return Pdf().prose(100).grid(600, first).page().grid(60, ["Osprey|480|127", "Globe|90|31"]).bytes()


def parts(book):
    sheet = book.add_worksheet("Parts")
    sheet.write_row(0, 0, ["Part", "Stock"])
    for row in range(2, 601):
        sheet.write_row(row - 1, 0, ["Zephyr impeller" if row == 418 else f"P{row}", row * 7])


def manual():
    document = docx.Document()
    document.add_heading("Manual", 1)
    for number in range(40):
        document.add_paragraph("Grease the Heron bearing weekly." if number == 35 else f"Step {number} needs no tool.")
    return saved(document.save)


def fees():
    prose = f"The Plover toll is reviewed.\n\n其他{'说明' * 60}金额为1,234,567,890.12元，另有{'附注' * 40}。"
    return (
        f"# Tolls\n\n{prose}\n\n# Fees\n\n| Fee | 2024 | 2023 | 2022 |\n|---|---|---|---|\n| Curlew levy | 12 | — | |\n"
    )


def accounts(year, sales, earlier):
    rows = [f"(In millions)|{year}|{year - 1}", f"Net sales|$ {sales}|$ {earlier}", "Cost of sales|500|400"]
    rows += [f"Gross profit|{sales - 500}|{earlier - 400}", "Net income|$ 90|$ 80"]
    cover = Pdf().text(150, 200, "Sample Mills, Inc.", 24).text(150, 240, f"{year} Annual Report", 24).page()
    return cover.text(55, 80, "Consolidated Statements of Income", 14, bold=True).rows(120, rows).bytes()


def policy(days):
    leave = f"## Leave\n\nStaff get {days} days of leave.\n\n```\nask first\n```"
    return f"# Policy\n\n{leave}\n\n## Desks\n\nNever write `<img src=x>` on one."


@dataclass
class Site:
    base: KnowledgeBase
    url: str
    token: str
    superseded: str  # the id of a hit in a document's earlier version

    def document(self, name):
        return self.base.list_documents(where={"name": name}).documents[0].id


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory, samples, models):
    folder = tmp_path_factory.mktemp("reading")

    def add(files, collection="open", **options):
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        assert base.add([folder / name for name in files], collections=[collection], **options).complete

    with KnowledgeBase(folder / "base", create=True, models=models, workers=InProcess) as base:
        with_settings(base, requests_per_minute=100_000)
        add({"policy.md": policy(20)})
        superseded = base.search("days of leave").hits[0].id
        add({"board.md": "The Falcon merger is off."}, "board")
        add({"long.pdf": long_report()}, parser="native")
        add(
            {path.name: path.read_bytes() for path in (samples["en"], samples["zh"])}
            | {"mills-2023.pdf": accounts(2023, 800, 700), "mills-2024.pdf": accounts(2024, 950, 820)}
            | {"valves.pdf": continued_table(), "parts.xlsx": workbook(parts), "manual.docx": manual()}
            | {"policy.md": policy(25), "fees.md": fees()}
        )
        with proxied(base, folder) as url:
            yield Site(base, url, base.create_token("analyst", collections=["open"]), superseded)


@pytest.fixture
def read(site, visit):
    """Opens an address as the analyst, or with `token=None` as nobody."""

    def opened(address="/", token=site.token, **options):
        options = {"viewport": {"width": 1300, "height": 800}} | options
        return visit(site.url, token, address.removeprefix(site.url), ignore_https_errors=True, **options)

    return opened
