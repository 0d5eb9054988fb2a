"""Ways of setting a table that are easy to read wrongly, and things that only look like one."""

import random

import pytest

from ibid.ingest.tables.find import find_tables
from ibid.pdf.files import open_pdf
from ibid.pdf.page import read_page
from ibid.text.markdown import document_markdown
from tests.support import HEIGHT, Pdf, body, texts

SIX = (250, 300, 350, 420, 470, 520)


@pytest.fixture
def read(parse, write):
    return lambda pdf, parser="native": parse(write("a.pdf", pdf.bytes()), parser=parser)


def rule(pdf, x0, y0, x1, y1=None):
    pdf.canvas.setLineWidth(0.5)
    pdf.canvas.line(x0, HEIGHT - y0, x1, HEIGHT - (y1 or y0))
    return pdf


def shade(pdf, x, y, width, height, grey=0.8):
    pdf.canvas.setFillGray(grey)
    pdf.canvas.rect(x, HEIGHT - y - height, width, height, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    return pdf


def sideways(pdf, x, y, text):
    pdf.canvas.saveState()
    pdf.canvas.translate(x, HEIGHT - y)
    pdf.canvas.rotate(90)
    pdf.canvas.setFont("Helvetica", 9)
    pdf.canvas.drawString(0, 0, text)
    pdf.canvas.restoreState()
    return pdf


def entries(pdf, y, rows, lefts=(60, 200, 340), step=12):
    for number, row in enumerate(rows):
        for left, text in zip(lefts, row.split("|"), strict=False):
            pdf.text(left, y + step * number, text, bold=number == 0)
    return pdf


def doubts(document):
    return [finding.message for finding in document.findings if finding.gate == "table-structure"]


def test_a_group_name_covers_each_round_of_the_names_under_it(read):
    pdf = Pdf().text(290, 185, "Inland", 9, align="centre").text(460, 185, "Coastal", 9, align="centre")
    rows = ["Cargo|All|Bulk|Boxed|All|Bulk|Boxed", "Grain|11.5|7.0|4.5|20.5|12.0|8.5", "Ore|9.5|9.0|0.5|3.5|2.0|1.5"]
    (table,) = read(pdf.rows(200, rows, SIX)).tables
    assert table.columns[1:] == [f"{a} / {b}" for a in ("Inland", "Coastal") for b in ("All", "Bulk", "Boxed")]


def test_a_group_name_covers_its_columns_where_its_rule_is_drawn_in_pieces(read):
    pdf = Pdf().text(437, 185, "Tonnes landed", 9, align="centre")
    for right in (380, 450, 520):
        rule(pdf, right - 62, 189, right)
    (table,) = read(pdf.rows(200, ["|North|South|East", "Cod|1,100|1,250|1,300", "Ling|2,100|2,250|2,300"])).tables
    assert table.columns[1:] == ["Tonnes landed / North", "Tonnes landed / South", "Tonnes landed / East"]


def test_groups_with_unlike_columns_are_told_by_their_centres(read):
    pdf = Pdf().text(285, 183, "Inland", 9, align="centre").text(485, 177, "Coastal and", 9, align="centre")
    pdf.text(485, 188, "foreign", 9, align="centre")
    rows = ["Cargo|Barges|Trains|Lorries|Ships|Boats", "Grain|11.5|7.0|4.5|20.5|12.0", "Ore|9.5|9.0|0.5|3.5|2.0"]
    (table,) = read(pdf.rows(205, rows, (250, 300, 350, 470, 520))).tables
    assert [name.split(" / ")[0] for name in table.columns[1:]] == ["Inland"] * 3 + ["Coastal and foreign"] * 2


def test_a_table_of_text_that_draws_only_its_columns_has_its_rows(read):
    rows = ["Board|Meets", "Audit|Quarterly", "Safety|Monthly", "Works|Weekly"]
    pdf = entries(Pdf(), 212, rows, (64, 224), step=16)
    pdf.canvas.grid([60, 220, 400], [HEIGHT - y for y in (200, 216, 266)])
    assert texts(read(pdf).tables[0]) == rows


def test_names_that_stand_one_space_apart_go_each_to_its_column(read):
    rows = ["|Main|Spare", "Site|compressor|compressor", "Quay|12.5|14.5", "Dock|22.5|24.5"]
    (table,) = read(Pdf().rows(200, rows, (380, 430), step=11)).tables
    assert table.columns == ["Site", "Main compressor", "Spare compressor"]


def test_the_header_is_found_above_a_unit_and_a_remark(read):
    pdf = Pdf().rows(170, ["|2022|2023|2024"]).text(437, 188, "(in thousands)", 9, align="centre")
    pdf.text(437, 203, "(unaudited)", 9, align="centre")
    (table,) = read(pdf.rows(220, ["Dues|1,100|1,250|1,300", "Rents|2,100|2,250|2,300"])).tables
    assert [name[:4] for name in table.columns] == ["", "2022", "2023", "2024"]


def test_rising_numbers_above_a_rule_name_the_columns(read):
    rows = ["Bore|1.0|1.5|2.0", "Steel|800|880|960", "Brass|160|176|192", "Iron|80|88|96"]
    (table,) = read(rule(Pdf().rows(200, rows), 55, 204, 525)).tables
    assert table.columns == ["Bore", "1.0", "1.5", "2.0"]


def test_a_line_that_counts_the_columns_is_part_of_the_header(read):
    rows = ["Port|Debt|Loans|Bonds", "1|2|3|4", "North|48.11|-|3.26", "South|1.23|1.10|-", "East|2.50|-|-"]
    (table,) = read(Pdf().rows(200, rows)).tables
    assert texts(table)[table.header_rows] == "North|48.11||3.26"


@pytest.mark.parametrize("ruled", [False, True])
def test_sideways_names_name_their_columns(read, ruled):
    pdf = Pdf().rows(215, ["North|963|439|55", "South|923|393|40", "East|611|180|22"], (215, 255, 295), step=20)
    for x, name in ((210, "Registered voters"), (250, "Ballots cast"), (290, "Spoilt")):
        sideways(pdf, x, 197, name)
    if ruled:  # with the labels outside the rules
        pdf.canvas.grid([180, 220, 260, 300], [HEIGHT - y for y in (110, 201, 221, 241, 261)])
    (table,) = read(pdf).tables
    assert table.columns == ["", "Registered voters", "Ballots cast", "Spoilt"]
    assert texts(table)[1] == "North|963|439|55"


def test_years_above_the_top_rule_name_their_pairs_of_columns(read):
    pdf = Pdf().grid(200, ["Fish|Tonnes|Share|Tonnes|Share", "Cod|663|2.5%|478|1.9%"], (60, 200, 260, 320, 380, 440))
    (table,) = read(pdf.text(260, 196, "2001", align="centre").text(380, 196, "2002", align="centre")).tables
    assert table.columns[1:] == ["2001 / Tonnes", "2001 / Share", "2002 / Tonnes", "2002 / Share"]


def test_limits_that_share_a_drawn_column_get_a_column_each(read):
    pdf = Pdf().grid(200, ["Parameter||Unit", "Accuracy||K", "Drift||ppm"], (60, 220, 420, 520))
    rows = ["|MIN|TYP|MAX", "|-3||+3", "||0.7|"]
    (table,) = read(pdf.rows(212, rows, (260, 330, 400), step=30, size=10)).tables
    assert texts(table) == ["Parameter|MIN|TYP|MAX|Unit", "Accuracy|-3||+3|K", "Drift||0.7||ppm"]


def test_two_printed_rows_under_one_label_are_two_rows(read):
    (table,) = read(Pdf().grid(200, ["Depth|Method|Score", "Six|Plain\\Tuned|0.965\\0.969"])).tables
    assert texts(table)[1:] == ["Six|Plain|0.965", "|Tuned|0.969"]


def test_a_name_and_the_names_under_it_need_no_rule_between_them(read):
    pdf = Pdf().grid(230, ["Open|0.833|0.729", "Shut|0.750|0.545"]).text(370, 212, "Recall", align="centre")
    pdf.canvas.grid([60, 220, 520], [HEIGHT - 200, HEIGHT - 230])
    (table,) = read(pdf.text(224, 225, "Day").text(374, 225, "Night")).tables
    assert table.columns == ["", "Recall / Day", "Recall / Night"]


def test_the_squares_of_a_map_are_no_table(read):
    pdf = Pdf().grid(200, ["Fort|Pier 3|Pier 5", "Park|Quay|Dock", "Hill|Market|Ferry"], step=80)
    for number, street in enumerate(["Bay St", "Mill Rd", "Dock Rd", "Elm St", "High St"]):
        pdf.canvas.saveState()
        pdf.canvas.translate(90 + 80 * number, HEIGHT - 270)
        pdf.canvas.rotate(35)
        pdf.canvas.drawString(0, 0, street)
        pdf.canvas.restoreState()
    assert read(pdf).tables == []


def test_an_error_in_brackets_stays_with_its_number(read):
    (table,) = read(Pdf().grid(200, ["Term|One|Two", "Age|0.96\\(0.02)|0.51\\(0.04)"])).tables
    assert len(table.rows) == 2


def test_a_shaded_header_needs_no_rule_under_it(read):
    pdf = shade(Pdf(), 60, 200, 460, 15).grid(200, ["Item\\Dues|Plan\\5,805|Actual\\6,671", "Rents|3,346|3,789"])
    assert texts(read(pdf).tables[0]) == ["Item|Plan|Actual", "Dues|5,805|6,671", "Rents|3,346|3,789"]


def test_a_caption_and_notes_inside_the_frame_are_no_rows(read):
    pdf = Pdf().grid(200, ["Dock|Ships|Tonnes", "North|12|3,400", "South|15|4,100"])
    pdf.canvas.rect(60, HEIGHT - 315, 460, 140)
    (table,) = read(pdf.text(64, 192, "Table 4 Traffic by dock").text(64, 305, "Source: the harbour office")).tables
    assert (table.caption, len(table.rows)) == ("Table 4 Traffic by dock", 3)


def test_a_last_column_with_few_entries_belongs_to_the_table(read):
    rows = ["Part|Expected|Counted|Status", "Bolt|450|440|", "Nut|780|778|", "Pin|180|156|SHORT", "Cap|20|20|"]
    assert "Pin|180|156|SHORT" in texts(read(Pdf().rows(200, rows)).tables[0])


def test_a_space_between_thousands_does_not_make_a_column(read):
    rows = ["Item|2024|2023", "Sales|1 216 400|1 104 250", "Materials|-816 300|-750 500", "Per share|1,25|1,12"]
    assert texts(read(Pdf().rows(200, rows)).tables[0]) == rows


def test_a_small_mark_in_brackets_beside_a_figure_is_no_loss(read):
    pdf = Pdf().rows(200, ["|2023|2024", "Dues|1,100|1,250", "Rents|2,100|2,250"]).text(388, 212, "(1)", 6)
    assert [cell.value for cell in read(pdf).tables[0].rows[1]] == [None, 1100, 1250]


def test_a_raised_digit_stays_in_its_cell_and_out_of_its_value(read):
    pdf = Pdf().rows(200, ["|2023|2024", "Dues|24.91|26.50", "Rents|12.10|13.25"]).text(380.5, 211.5, "2", 5.5)
    cell = read(pdf).tables[0].rows[1][1]
    assert (cell.text, cell.value) == ("24.91²", 24.91)


def test_bare_numbers_in_full_rows_are_a_table_that_says_it_has_no_names(read):
    document = read(Pdf().rows(200, [f"{n}|{100 + n}|{200 + n}" for n in range(1, 9)], (150, 220)))
    assert texts(document.tables[0])[0] == "1|101|201"
    assert "no name was found for column 1, 2, 3" in doubts(document)[0]


def test_figures_before_their_labels_with_no_header_are_a_finding(read):
    document = read(Pdf().grid(200, ["15.7%|17.0%|Cooperation", "3,248|3,181|Eligible", "3,122|3,103|Complete"]))
    assert "no name was found for column 1, 2" in doubts(document)[0]


def test_columns_of_one_name_are_a_finding(read):
    document = read(Pdf().grid(200, ["Item|Amount|Amount", "Dues|1,100|1,250", "Rents|2,100|2,250"]))
    assert "columns 2, 3 are both called 'Amount'" in doubts(document)[0]


def test_several_numbers_in_a_cell_are_a_finding(read):
    document = read(Pdf().grid(200, ["Item|Amount|Note", "Dues|10.5\\12.5|paid", "Rents|21.5|due"]))
    assert "'10.5 12.5'" in doubts(document)[0]


def test_a_change_after_each_year_is_no_finding(read):
    rows = ["|2024|Change|2023|Change|2022", "Dues|1,100|4.5|1,050|5.0|1,000", "Rents|2,200|4.8|2,100|5.0|2,000"]
    assert doubts(read(Pdf().rows(200, rows, SIX))) == []


STATEMENTS = [
    "Income|2024A|2025E|Cash flow|2024A|2025E",
    "Revenue|5,805|6,671|Profit|936|1,089",
    "Costs|3,346|3,789|Depreciation|526|541",
    "Taxes|113|129|Interest|224|212",
]
HALVES = (40, 130, 210, 290, 390, 470, 550)


def test_statements_side_by_side_in_one_lattice_are_two_tables(read):
    left, right = read(Pdf().grid(200, STATEMENTS, HALVES)).tables
    assert texts(left)[1] == "Revenue|5,805|6,671"
    assert texts(right)[:2] == ["Cash flow|2024A|2025E", "Profit|936|1,089"]


def test_statements_side_by_side_each_continue_on_their_own_side(read):
    more = ["Rent|10|11|Dividends|20|21", "Wages|12|13|Loans|22|23", "Fees|14|15|Grants|24|25"]
    left, right = read(Pdf().grid(670, STATEMENTS, HALVES).page().grid(60, more, HALVES)).tables
    assert (texts(left)[-1], texts(right)[-1]) == ("Fees|14|15", "Grants|24|25")


def test_a_second_statement_under_the_same_years_is_a_table_of_its_own(read):
    rows = ["Income|2024A|2025E", "Revenue|5,805|6,671", "Balance sheet|2024A|2025E", "Cash|5,789|5,733"]
    assert [table.columns[0] for table in read(Pdf().grid(200, rows)).tables] == ["Income", "Balance sheet"]


def test_a_continuation_whose_columns_shift_keeps_its_header(read):
    pdf = Pdf().grid(700, ["Item|2024|2023", "Dues|1,100|1,250", "Rents|2,100|2,250"]).page()
    pdf.grid(60, ["Fees|3,100|3,250"], (60, 260, 380, 520)).grid(90, ["Tolls|4,100|4,250"], (60, 260, 386, 520))
    (table,) = read(pdf).tables
    assert texts(table)[-2:] == ["Fees|3,100|3,250", "Tolls|4,100|4,250"]


def test_a_last_row_alone_on_the_next_page_joins_its_table(read):
    pdf = Pdf().rows(730, ["|2024|2023", "Dues|1,100|1,250", "Rents|2,100|2,250"]).page()
    assert texts(read(pdf.rows(60, ["Tolls|1,370|1,210"])).tables[0])[-1] == "Tolls|1,370|1,210"


def test_figures_below_a_paragraph_do_not_continue_the_table_above_it(read):
    pdf = Pdf().rows(200, ["|2022|2023|2024", "Dues|1,100|1,250|1,300", "Rents|2,100|2,250|2,300"]).prose(250, 2)
    upper, _ = read(pdf.rows(285, ["Price|41.20", "Target|48.00", "Yield|3.1%"], (520,), left=430)).tables
    assert len(upper.rows) == 3


def test_a_row_that_happens_to_count_is_a_row(read):
    rows = ["Class|Rail|Road|Air|Sea", "A|1|2|3|4", "B|6|7|8|9", "C|11|12|13|14"]
    assert read(Pdf().rows(200, rows, SIX)).tables[0].header_rows == 1


def test_a_euro_sign_after_its_number_stays_with_it(read):
    rows = ["Posten|2024|2023", "Umsatz|384.000 €|350.500 €", "Material|120.000 €|110.250 €"]
    assert texts(read(Pdf().rows(200, rows)).tables[0]) == rows


def test_a_wrapped_group_name_does_not_join_the_row_above(read):
    pdf = Pdf().rows(200, ["|2024|2023", "Basic|0.04|0.09", "Diluted|0.03|0.08"], step=16)
    pdf.rows(243, ["Shares that were used to work out", "the profit of each:"], step=10)
    (table,) = read(pdf.rows(269, ["Basic|356,343|343,893", "Diluted|360,100|350,200"], step=16)).tables
    assert texts(table)[2] == "Diluted|0.03|0.08"


def test_the_first_line_of_a_wrapped_entry_belongs_to_the_row_below(read):
    pdf = Pdf().rows(200, ["Year|Mode|Asked|Joined", "Spring|post|9,809|5,338", "Autumn|mobile|6,004|2,976"], step=22)
    (table,) = read(pdf.text(380, 234, "Landline/", 9, align="right")).tables
    assert texts(table)[1:] == ["Spring|post|9,809|5,338", "Autumn|Landline/mobile|6,004|2,976"]


def test_a_banner_over_the_header_is_in_the_markdown(read):
    pdf = Pdf().grid(200, ["Room|2023|2024", "Closets|1,505|1,580"]).text(290, 192, "Best case", align="centre")
    pdf.canvas.rect(60, HEIGHT - 200, 460, 20)
    assert document_markdown(read(pdf)).startswith("Best case\n\n| Room |")


@pytest.mark.parametrize("parser", ["mineru", "native"])
def test_a_table_of_text_without_rules_keeps_its_rows(read, parser):
    rows = ["Board|Meets|Duty", "Audit|Quarterly|Reviews the accounts and", "||appoints the auditor"]
    rows += ["Safety|Monthly|Inspects the quays", "Works|Weekly|Lets contracts"]
    (table,) = read(entries(Pdf(), 200, rows), parser).tables
    assert texts(table)[1:3] == [
        "Audit|Quarterly|Reviews the accounts and appoints the auditor",
        "Safety|Monthly|Inspects the quays",
    ]


def test_entries_that_are_centred_in_their_rows_stay_together(read):
    pdf = entries(
        Pdf(), 200, ["Name|Career", "|Pilot on the river", "|Master of a tug", "|Clerk of works", "|Surveyor"]
    )
    pdf.text(60, 218, "North").text(60, 242, "South")
    (table,) = read(rule(rule(rule(pdf, 55, 190, 400), 55, 203, 400), 55, 253, 400)).tables
    assert texts(table)[1:] == ["North|Pilot on the river Master of a tug", "South|Clerk of works Surveyor"]


def test_paragraphs_that_start_level_in_one_drawn_row_are_rows(read):
    pdf = Pdf().grid(200, ["Kind|Meaning", "Major|Ten tonnes a year\\or more of one"], (60, 220, 520), step=70)
    pdf.text(64, 318, "Minor").text(224, 318, "Less than that")
    assert texts(read(pdf).tables[0])[1:] == ["Major|Ten tonnes a year or more of one", "Minor|Less than that"]


def test_two_columns_of_prose_under_bold_headings_are_no_table(read):
    lines = ["The board met in the spring and|Dredging began in the autumn and"]
    lines += ["heard the report of the surveyor|went on until the frost set in hard"] * 5
    assert read(entries(Pdf(), 200, ["Meetings|Works", *lines], (60, 300))).tables == []


@pytest.mark.parametrize("parser", ["mineru", "native"])
def test_the_labels_of_a_bar_chart_are_no_table(read, parser):
    pdf = Pdf().text(240, 190, "Agree", 9).text(330, 190, "Disagree", 9)
    for number, (label, share) in enumerate([("Pilots", 48), ("Dockers", 41), ("Clerks", 55), ("Masters", 44)]):
        y = 200 + 22 * number
        shade(shade(pdf, 300 - 2 * share, y, 2 * share, 14, 0.6), 300, y, 190 - 2 * share, 14, 0.85)
        pdf.text(120, y + 10, label, 9).text(300 - share, y + 10, str(share), 9).text(345, y + 10, str(95 - share), 9)
    document = read(pdf, parser)
    assert document.tables == []
    assert "Dockers" in body(document)


def test_the_ticks_of_two_axes_are_no_table(read):
    ticks = [f"{700 - 100 * n}.00|{50 - 10 * n}.00%" for n in range(7)]
    assert read(Pdf().rows(200, ["Sales|Growth", *ticks], (300,))).tables == []


def test_a_label_may_start_with_an_amount_and_a_rate(read):
    rows = ["|2024|2023", "$750 3.5% notes due 2024|750|749", "$1,000 0.55% notes due 2025|999|998"]
    assert texts(read(Pdf().rows(200, rows)).tables[0]) == rows


def test_rows_that_are_shaded_cell_by_cell_are_no_bars(read):
    pdf = Pdf()
    for y in (205, 235):
        for left, right in ((55, 330), (330, 385), (385, 455), (455, 525)):
            shade(pdf, left, y, right - left, 15)
    rows = ["|2022|2023|2024", "Dues|100|116|126", "Rents|100|141|126", "Tolls|100|123|131"]
    assert texts(read(pdf.rows(200, rows)).tables[0]) == rows


def test_a_short_table_that_the_parser_took_for_a_picture_is_still_one(write):
    pdf = shade(Pdf(), 55, 205, 470, 15).rows(200, ["|Shares|Value|Price", "Outstanding|2,201|404|228.23"])
    with open_pdf(write("a.pdf", pdf.bytes())) as opened:
        assert len(find_tables(read_page(opened, 1), [], pictures=[(50, 185, 530, 225)])) == 1


def test_prose_beside_a_table_is_not_its_labels(read):
    pdf = Pdf().rows(200, ["Dock|2023|2024", "North|1,100|1,250", "South|2,100|2,250", "East|3,100|3,250"], left=300)
    for number in range(7):
        pdf.text(55, 170 + 15 * number, "and the trade of the port grew in that year", 11)
    assert texts(read(pdf).tables[0])[1] == "North|1,100|1,250"


@pytest.mark.parametrize("seed", range(4))
def test_any_groups_of_columns_get_their_names(read, seed):
    chance = random.Random(seed)
    leaves = chance.sample(["Gross", "Net", "Tax", "Share"], chance.choice([2, 3]))
    groups = chance.sample(["Inland", "Coastal", "Abroad"], 6 // len(leaves))
    pdf, rights = Pdf(), range(250, 550, 50)
    for index, group in enumerate(groups):
        own = rights[index * len(leaves) : (index + 1) * len(leaves)]
        pdf.text(chance.uniform(own[0] - 15, own[-1] - 15), 186, group, 9, align="centre")
    rows = ["|".join([label, *(f"{chance.randint(1000, 9999):,}" for _ in rights)]) for label in ("Ore", "Oil", "Salt")]
    (table,) = read(pdf.rows(200, ["|" + "|".join(leaves * len(groups)), *rows], rights)).tables
    assert table.columns[1:] == [f"{group} / {leaf}" for group in groups for leaf in leaves]
