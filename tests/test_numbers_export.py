"""Numbers as a workbook and as CSV."""

import csv
import io
import shutil
import subprocess
from datetime import date

import httpx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibid.document import Period
from ibid.errors import UsageError
from ibid.meaning.line_items.numbers import DocumentName, Input, Missing, Number, Numbers, Reading, Source
from ibid.read.numbers import export
from ibid.read.numbers.export.grid import Grid
from ibid.read.numbers.export.lists import to_csv
from ibid.read.numbers.export.sheets import to_xlsx
from tests.support import ibid, serving

ASKED = {"items": ["revenue", "capex / revenue", "growth(revenue)", "goodwill"], "organisations": ["Example Pumps"]}


def year(number, forecast=False):
    return Period(end=date(number, 12, 31), months=12, label=f"FY{number}" + "E" * forecast, forecast=forecast)


def source(cell, name="report.pdf"):
    document = DocumentName(id="d1", name=name)
    return Source(document=document, page=4, table="t1", row="Sales", text="1", url=f"http://127.0.0.1/at/{cell}")


def printed(item, when, amount, **others):
    fields = {"organisation": "Ports", "currency": "USD", "basis": "reported", "sources": [source(f"{item}{amount}")]}
    return Number(item=item, period=year(when), amount=amount, **fields | others)


def derived(item, when, amount, calculation, *inputs):
    named = [
        Input(name=f"x{place}", item=one.item, period=one.period, amount=one.amount, currency=one.currency)
        for place, one in enumerate(inputs, 1)
    ]
    sources = [one.sources[0] for one in inputs]
    fields = {"formula": item, "calculation": calculation, "inputs": named, "sources": sources, "currency": None}
    return printed(item, when, amount, basis="derived", **fields)


def book_of(*numbers, missing=(), **options):
    content = to_xlsx(Numbers(release="r1", numbers=list(numbers), missing=list(missing)), "consolidated")
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def test_a_formula_uses_the_grid_s_cell_and_else_one_among_the_inputs():
    revenue, capex = printed("revenue", 2024, 200), printed("capex", 2024, 50)
    numbers = revenue, derived("share", 2024, 0.25, "abs(x1) / x2", capex, revenue)
    book = book_of(*numbers)
    assert book["numbers"]["F4"].value == "=ABS(inputs!F3)/F3"
    assert (book["inputs"]["F3"].value, book["inputs"]["F3"].hyperlink.target) == (50, capex.sources[0].url)
    assert book_of(*numbers, data_only=True)["numbers"]["F4"].value == 0.25


def test_a_formula_over_an_older_report_does_not_use_the_restated_figure():
    old = printed("revenue", 2023, 100)
    new = printed("revenue", 2023, 90, also_reported=[Reading(amount=100, currency="USD", sources=old.sources)])
    book = book_of(new, derived("double", 2023, 200, "2 * x1", old))
    assert book["numbers"]["F4"].value == "=2*inputs!F3"
    assert book["numbers"]["F3"].comment.text == "Also reported as USD 100 in report.pdf, page 4."
    assert [row[4:6] for row in book["sources"].values][1:3] == [("reported", 90), ("also reported", 100)]


def test_each_forecast_and_currency_has_its_own_row():
    forecasts = [
        printed("revenue", 2025, amount, basis="forecast", publisher=name, currency=currency).but(
            period=year(2025, True)
        )
        for amount, name, currency in [(7, "North", "USD"), (8, "South", "USD"), (56, "South", "CNY")]
    ]
    sheet = book_of(*forecasts, printed("revenue", 2024, 6))["numbers"]
    assert [row[2:] for row in sheet.values] == [
        ("Detail", "Currency", "Unit", "FY2024", "FY2025E"),
        (None, None, None, "2024-12-31", "2025-12-31"),
        ("North", "USD", None, None, 7),
        ("South", "USD", None, None, 8),
        ("South", "CNY", None, None, 56),
        (None, "USD", None, 6, None),
    ]
    assert (sheet["G3"].font.italic, sheet["F6"].font.italic) == (True, False)


def test_years_come_before_their_parts_whatever_day_each_organisation_ends_them():
    ends = {"TTM to 2023-06-30": 1, "FY2024 Q3": 3, "FY2024 Q2": 6, "FY2025E": 7, "FY2024": 12}
    numbers = [
        printed("revenue", 2024, 1).but(period=Period(end=date(2024, month, 28), months=3, label=label))
        for label, month in ends.items()
    ]
    assert Grid(numbers).labels == list(reversed(ends))


@pytest.mark.parametrize("calculation", ['HYPERLINK("x1")', "+".join(["x1"] * 2000)], ids=["foreign", "long"])
def test_what_cannot_be_a_formula_is_a_number_that_says_so(calculation):
    cell = book_of(derived("odd", 2024, 3, calculation, printed("revenue", 2024, 1)))["numbers"]["F3"]
    assert (cell.value, "only the result" in cell.comment.text) == (3, True)


def test_text_never_becomes_a_formula():
    bad = "=1+1"
    number = printed(bad, 2024, -5, organisation=bad, context=bad, warnings=[bad], sources=[source("a", bad)])
    gap = Missing(item=bad, organisation=bad, period=bad, reason=bad)
    cells = [cell for sheet in book_of(number, missing=[gap]) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == bad} == {"s"}
    lines = list(csv.reader(io.StringIO(to_csv(Numbers(release="r1", numbers=[number], missing=[gap]), "parent"))))
    assert [field for line in lines for field in line if field.startswith(("=", "-"))] == ["-5"]


@settings(max_examples=50)
@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from("xy"), st.integers(2022, 2024)), max_size=20))
def test_no_number_takes_another_s_place(keys):
    numbers = [printed(item, when, amount, organisation=name) for amount, (name, item, when) in enumerate(keys)]
    rows = [row for block in Grid(numbers).blocks for row in block.rows]
    found = {one.amount: (*row.series[:2], int(label[2:])) for row in rows for label, one in row.numbers.items()}
    assert found == dict(enumerate(keys))


def amounts_in(content):
    sheet = openpyxl.load_workbook(io.BytesIO(content), data_only=True)["numbers"]
    labels, *rows = sheet.values
    return {
        (row[1], label): one
        for row in rows
        for label, one in zip(labels, row, strict=True)
        if isinstance(one, int | float)
    }


def test_the_workbook_has_the_answer_s_numbers_and_says_what_is_missing(sample_base):
    found, file = sample_base.get_numbers(**ASKED), sample_base.export_numbers(**ASKED)
    assert {number.basis for number in found.numbers} == {"reported", "derived"}
    assert amounts_in(file.read()) == {(one.item, one.period.label): one.amount for one in found.numbers}
    book = openpyxl.load_workbook(io.BytesIO(file.read()))
    assert [row[3] for row in book["missing"].values][1:] == [gap.reason for gap in found.missing]
    assert [row[2] for row in book["numbers"].values if row[1] == "goodwill"] == ["Not found: see missing"]
    assert sample_base.get_hit(book["numbers"]["F3"].hyperlink.target).table == found.numbers[0].sources[0].table


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_works_the_formulas_out_to_the_same_results(sample_base, tmp_path):
    content = sample_base.export_numbers(**ASKED).read()
    openpyxl.load_workbook(io.BytesIO(content)).save(tmp_path / "in.xlsx")  # which drops the stored results
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "in.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert amounts_in((tmp_path / "out" / "in.xlsx").read_bytes()) == pytest.approx(amounts_in(content))


def test_the_library_the_command_and_rest_give_the_same_csv(sample_base, tmp_path):
    def lines(content):
        return [
            line | {"url": line["url"].count("/at/")}
            for line in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        ]

    own = lines(sample_base.export_numbers(**ASKED, format="csv").read())
    assert {(line["basis"], line["url"]) for line in own} == {("reported", 1), ("derived", 2), ("missing", 0)}
    ibid(
        "numbers",
        *ASKED["items"],
        "--organisation",
        "Example Pumps",
        "-o",
        tmp_path / "a.csv",
        "--base",
        sample_base.folder,
    )
    assert lines((tmp_path / "a.csv").read_bytes()) == own
    asked, headers = ASKED | {"format": "csv"}, {"Authorization": f"Bearer {sample_base.create_token('export')}"}
    with serving(sample_base.folder, tmp_path / "log") as url:
        assert lines(httpx.post(f"{url}/v1/numbers/file", json=asked, headers=headers, timeout=60).content) == own
        assert lines(httpx.get(f"{url}/v1/numbers/file", params=asked, headers=headers, timeout=60).content) == own


def test_a_reader_s_file_has_nothing_of_other_collections(sample_base):
    text = sample_base.restricted_to(["others"]).export_numbers(["revenue"], format="csv").read().decode()
    assert "Pumps" not in text
    assert "Pumps" in sample_base.export_numbers(["revenue"], format="csv").read().decode()


def test_too_many_numbers_are_refused_and_not_cut_off(sample_base, monkeypatch):
    monkeypatch.setattr(export, "MAX_SIZE", 1000)
    with pytest.raises(UsageError, match="Ask for fewer"):
        sample_base.export_numbers(**ASKED)
