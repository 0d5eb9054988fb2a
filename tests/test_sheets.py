import io

import openpyxl
import pytest
import xlwt

from ibid.index.chunks import chunk_document
from ibid.text.export import records, to_csv, to_xlsx
from ibid.text.labels import built_in_labels
from tests import offices
from tests.support import body, texts

PRICES = [["Item", "Cost", "Price"], ["Pump", 70, 100], ["Valve", 8, 12]]


def xlsx(rows, *, state=0, hidden_rows=(), hidden_columns=(), formats=None, bold=()):
    def fill(book):
        book.add_worksheet("Cover").write("A1", "Welcome")
        sheet = book.add_worksheet("Data")
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                style = {"num_format": (formats or {}).get((r, c), "General"), "bold": r in bold}
                sheet.write(r, c, value, book.add_format(style))
        for r in hidden_rows:
            sheet.set_row(r, options={"hidden": True})
        if hidden_columns:
            sheet.set_column(min(hidden_columns), max(hidden_columns), options={"hidden": True})
        if state:
            (sheet.hide if state == 1 else sheet.very_hidden)()

    return offices.workbook(fill)


def xls(rows, *, state=0, hidden_rows=(), hidden_columns=(), formats=None, bold=()):
    (book := xlwt.Workbook()).add_sheet("Cover").write(0, 0, "Welcome")
    sheet = book.add_sheet("Data")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r, c, value, xlwt.easyxf(f"font: bold {r in bold}", (formats or {}).get((r, c), "General")))
    for line in [*map(sheet.row, hidden_rows), *map(sheet.col, hidden_columns)]:
        line.hidden = True
    sheet.visibility = state
    return offices.saved(book.save)


@pytest.fixture(params=[xlsx, xls])
def workbook(request, parse, write):
    return lambda rows, **options: parse(write(f"a.{request.param.__name__}", request.param(rows, **options)))


@pytest.fixture
def tables(parse, write):
    """The tables of a CSV file whose lines are parted by slashes."""
    return lambda lines: parse(write("a.csv", lines.replace(" / ", "\n"))).tables


def warnings_at(document, word):
    return next(chunk.warnings for chunk in chunk_document(document, built_in_labels()) if word in chunk.text)


def test_stacked_tables_with_headers_of_two_rows_are_each_under_their_period(workbook):
    def half(year):
        return [["In thousands of EUR", "", f"April-June {year}"], ["", "Sales", "Costs"], [], ["Pump", 5, 3], []]

    assert [table.columns[1:] for table in workbook(half(2025) + half(2024)).tables] == [
        ["April-June 2025 / Sales", "April-June 2025 / Costs"],
        ["April-June 2024 / Sales", "April-June 2024 / Costs"],
    ]


@pytest.mark.parametrize(
    ("second", "columns"),
    [
        ("Item,Cost,Price / Hose,1,2", ["Item", "Cost", "Price"]),
        ("Item,Mass,Length / Hose,1,2", ["Item", "Mass", "Length"]),
        ("Staff / Site,Men,Women / Oslo,1,2", ["Site", "Men", "Women"]),
        (",2022,2021 / Hose,1,2", ["", "2022", "2021"]),
        (" / Site,Staff, / ,Men,Women / Oslo,1,2", ["Site", "Staff / Men", "Staff / Women"]),
        (" / Site,Head,Town / North,Ann,Oslo / South,Bo,Rome", ["Site", "Head", "Town"]),
        (" / ,,,Site,Staff / ,,,Oslo,4", ["Site", "Staff"]),
        (" / " + "A note. / " * 7 + "Site,Men,Women / Oslo,1,2", ["Site", "Men", "Women"]),
    ],
)
def test_a_new_header_starts_a_new_table(tables, second, columns):
    found = tables(f"Item,Cost,Price / Pump,70,100 / Valve,8,12 / {second}")
    assert [table.columns for table in found] == [PRICES[0], columns]


def test_a_table_of_figures_under_one_of_words_is_a_new_table(tables):
    assert len(tables("Site,Head / North,Ann /  / Item,Cost,Price / Pump,70,100")) == 2


def test_a_bold_header_parts_two_tables_of_words(workbook):
    rows = [["Site", "Head"], ["North", "Ann"], [], ["Part", "Material"], ["Shaft", "Steel"]]
    assert [table.columns for table in workbook(rows, bold=(0, 3)).tables] == [rows[0], rows[3]]


@pytest.mark.parametrize(
    "between",
    [
        " / Hose,#N/A,#N/A",
        " / Hose,-,-",
        " / Spares",
        "Hose,on request,sold out",
        "Hose,2010,1995",
        "Spares / Hose,2010,1995",
    ],
)
def test_a_record_without_amounts_starts_no_table(tables, between):
    assert len(tables(f"Item,Cost,Price / Pump,70,100 / {between} / Valve,8,12")) == 1


@pytest.mark.parametrize(
    "lines", ["Model,X / Mass,12 /  / Colour,Red / Casing,Iron", "Model,X / Casing,Iron /  / Colour,Red / Mass,12"]
)
def test_an_empty_row_does_not_part_a_list_of_properties(tables, lines):
    assert len(tables(lines)) == 1


def test_empty_rows_do_not_part_a_table_of_words(tables):
    assert len(tables("Name,Type / Id,number /  / Name,text /  / Town,text / Age,number")) == 1


@pytest.mark.parametrize("missing", ["#N/A", "#DIV/0!", "#WERT!", "NaN", "on request"])
def test_a_first_record_without_its_figure_is_no_header(workbook, missing):
    (table,) = workbook([["Part", "Site", "Cost"], ["Hose", "Oslo", missing], ["Valve", "Rome", 8]]).tables
    assert table.columns == ["Part", "Site", "Cost"]


def test_an_error_under_a_header_of_two_rows_is_a_record(tables):
    assert tables("Item,Sales, / ,2024,2023 / Pump,#N/A,#REF! / Valve,1,2")[0].header_rows == 2


def test_an_error_in_the_first_row_makes_no_header(tables):
    assert tables("Pump,#N/A / Valve,8")[0].header_rows == 0


@pytest.mark.parametrize("lines", ["Item,Mass / ,kg", "Item,Mass / Name,(kg)", "Item,2024 / Name,Plan"])
def test_a_row_that_qualifies_the_names_stays_in_the_header(tables, lines):
    assert tables(f"{lines} / Pump,70")[0].header_rows == 2


def test_a_very_hidden_sheet_is_left_out(workbook):
    assert body(workbook(PRICES, state=2)) == "Cover\nWelcome"


def test_a_very_hidden_sheet_is_a_finding(workbook):
    assert "Sheet Data is very hidden" in workbook(PRICES, state=2).findings[0].message


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (70, ";;;", ""),
        ("secret", ";;;", ""),
        (70, ";;", ""),
        (70, '"";"";"";""', ""),
        (-70, "0;;0", ""),
        ("word", ";;;@", "word"),
        (70, "0;;;", "70"),
        (0, "0;-0;;@", "0"),
        (-70, '0";"', "-70"),
    ],
)
def test_a_cell_is_left_out_only_if_its_format_shows_nothing(workbook, value, pattern, shown):
    (table,) = workbook([*PRICES, ["Hose", value, 3]], formats={(3, 1): pattern}).tables
    assert texts(table)[3] == f"Hose|{shown}|3"


def test_a_cell_that_is_left_out_is_a_finding(workbook):
    assert "left out: B2." in workbook(PRICES, formats={(1, 1): ";;;"}).findings[0].message


@pytest.mark.parametrize(
    ("options", "what"),
    [
        ({"state": 1}, "sheet Data"),
        ({"hidden_rows": [1]}, "row 2 of sheet Data"),
        ({"hidden_columns": [1, 2]}, "columns B-C of sheet Data"),
    ],
)
def test_what_is_hidden_is_marked_in_its_chunk_alone(workbook, options, what):
    document = workbook(PRICES, **options)
    assert [warnings_at(document, word) for word in ("Pump | 70", "Welcome")] == [
        [f"Hidden in the workbook: {what}."],
        [],
    ]


def test_a_hidden_row_marks_only_its_part_of_a_long_table(workbook):
    document = workbook([PRICES[0], *([f"Part {n}x", n, n] for n in range(300))], hidden_rows=[5, 6, 291])
    assert [bool(warnings_at(document, f"Part {n}x")) for n in (4, 150, 290)] == [True, False, True]


def test_a_hidden_cell_is_marked_when_it_is_verified_or_read(quick, write):
    quick.add(write("a.xlsx", xlsx([["Item", "Price"], ["Pump", 410], ["Seal", 455]], hidden_rows=[1])))
    assert [len(quick.verify_quote("a.xlsx", None, price).matches[0].warnings) for price in ("410", "455")] == [1, 0]
    assert "row 2" in quick.get_table("a.xlsx", "t1").warnings[0]


def test_a_hidden_line_of_text_is_marked(workbook):
    assert warnings_at(workbook([["Do not publish"], *PRICES], hidden_rows=[0]), "Do not publish")


def test_hidden_rows_and_columns_without_content_are_no_finding(workbook):
    assert not workbook(PRICES, hidden_rows=[7], hidden_columns=[5]).findings


def test_a_filter_that_hides_many_rows_gives_one_short_warning(workbook):
    document = workbook([PRICES[0], *([f"Part {n}x", n, n] for n in range(200))], hidden_rows=range(1, 200, 2))
    assert warnings_at(document, "Part 100x") == ["Hidden in the workbook: some of rows 2-200 of sheet Data."]


def test_a_hit_says_that_it_is_hidden(quick, write):
    quick.add(write("a.xlsx", xlsx(PRICES, state=1)))
    assert quick.search("Pump price", rerank=False).hits[0].warnings == ["Hidden in the workbook: sheet Data."]


@pytest.fixture
def with_one_long_row(parse, write):
    return parse(write("a.csv", "Item,Cost\n" + "Pump,7\n" * 1000 + "Hose," + ",".join(map(str, range(1200)))))


def test_one_long_row_does_not_widen_all_the_others(with_one_long_row):
    assert with_one_long_row.tables[0].columns == ["Item", "Cost"]


def test_the_rest_of_a_long_row_is_kept_as_text(with_one_long_row):
    assert with_one_long_row.blocks[-1].text.endswith("1198 | 1199")


def test_a_long_row_is_a_finding_that_names_its_line(with_one_long_row):
    assert "line 1002" in with_one_long_row.findings[0].message


@pytest.mark.parametrize(
    ("exported", "expected"),
    [
        (lambda table: [record["Value"] for record in records(table)], ["+8613800138000", 25]),
        (lambda table: to_csv(table).split()[1:], ["Phone,'+8613800138000", "Change,25"]),
        (
            lambda table: [c.value for c in openpyxl.load_workbook(io.BytesIO(to_xlsx(table, "a"))).active["B"][1:]],
            ["+8613800138000", 25],
        ),
    ],
    ids=["records", "csv", "xlsx"],
)
def test_an_export_keeps_a_telephone_number_as_text(tables, exported, expected):
    assert exported(tables("Item,Value / Phone,+8613800138000 / Change,+25")[0]) == expected
