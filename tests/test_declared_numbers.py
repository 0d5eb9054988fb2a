"""What a spreadsheet's format or an inline XBRL tag says about a number."""

import io

import openpyxl
import pytest


@pytest.fixture
def formatted(parse, write):
    def read(stored, number_format, heading=None):
        book = openpyxl.Workbook()
        for row in [
            *([[heading]] if heading else []),
            ["Item", "2024", "2023"],
            ["Dues", stored, stored],
            ["Rents", 1, 2],
        ]:
            book.active.append(row)
        book.active.cell(3 if heading else 2, 2).number_format = number_format
        book.save(content := io.BytesIO())
        cell = parse(write("a.xlsx", content.getvalue())).tables[0].rows[1][1]
        return cell.text, cell.amount, cell.currency

    return read


@pytest.mark.parametrize(
    ("stored", "number_format", "heading", "expected"),
    [
        (7_250_000, "#,##0,", "(in thousands of dollars)", ("7,250", 7_250_000, "USD")),
        (7_250_125, "#,##0,;(#,##0,)", None, ("7,250.125", 7_250_125, None)),
        (7_250_000, "#,##0,", "(in millions)", ("7,250", 7_250_000_000, None)),
        (7_250_000, '"$"0.0,,"M"', None, ("$7.25", 7_250_000, "USD")),
        (7_250_000, '0!.0,"万元"', None, ("725", 7_250_000, "CNY")),
        (725, '0.0"万元"', None, ("725万元", 7_250_000, "CNY")),
        (725, '#,##0" kg"', "(in thousands of dollars)", ("725", 725, None)),
        (725, '0" EUR million"', None, ("725", 725_000_000, "EUR")),
        (725, "[$CHF] #,##0", "(in thousands)", ("725", 725_000, "CHF")),
        (725, "#,##0.00", None, ("725", None, None)),
    ],
)
def test_a_format_s_scale_and_unit_reach_the_amount(formatted, stored, number_format, heading, expected):
    assert formatted(stored, number_format, heading) == expected


FILING = """<html><body><div style="display:none"><ix:header><ix:resources>
<xbrli:context id="q"><xbrli:period>
<xbrli:startDate>2024-04-01</xbrli:startDate><xbrli:endDate>2024-06-30</xbrli:endDate>
</xbrli:period></xbrli:context>
<xbrli:context id="broken"><xbrli:period><xbrli:instant>soon</xbrli:instant></xbrli:period></xbrli:context>
<xbrli:unit id="cad"><xbrli:measure>iso4217:CAD</xbrli:measure></xbrli:unit>
<xbrli:unit id="n"><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit>
</ix:resources></ix:header></div>
<table><tr><td>Item</td><td></td><td>Port</td></tr>
<tr><td>Dues</td><td>$</td>
<td>(<ix:nonFraction name="a:Dues" unitRef="cad" contextRef="q" scale="3">1,250</ix:nonFraction>)</td></tr>
<tr><td>Issued</td><td></td>
<td><ix:nonFraction name="a:Issued" unitRef="n" contextRef="broken" scale="6">4.5</ix:nonFraction></td></tr>
<tr><td>Rents</td><td></td>
<td><ix:nonFraction name="a:Rents" unitRef="cad" contextRef="q" scale="x">310</ix:nonFraction></td></tr>
</table></body></html>"""


@pytest.fixture
def tagged(parse, write):
    return {row[0].text: row[-1] for row in parse(write("a.html", FILING)).tables[0].rows}


def test_a_tag_gives_a_number_its_scale_currency_and_period(tagged):
    dues = tagged["Dues"]
    assert (dues.amount, dues.currency, str(dues.period.end), dues.period.months) == (
        -1_250_000,
        "CAD",
        "2024-06-30",
        3,
    )


def test_tagged_shares_have_no_currency_and_a_broken_context_gives_no_period(tagged):
    assert (tagged["Issued"].amount, tagged["Issued"].currency, tagged["Issued"].period) == (4_500_000, None, None)


def test_a_tag_with_a_broken_scale_is_left_out(tagged):
    assert (tagged["Rents"].value, tagged["Rents"].amount) == (310, None)
