from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.text import fold
from ibid.text.digits import COMMA, POINT, UNSETTLED, Convention, convention_of
from ibid.text.numbers import amount, is_wrapped_number
from ibid.text.quantities import currency_in, quantities, quantity
from ibid.text.units import stated_in


@pytest.mark.parametrize(
    ("text", "base_units", "currency", "unit"),
    [
        ("1'234", "1234", None, None),
        ("1\u202f234\u00a0567", "1234567", None, None),
        ("12,34,567", "1234567", None, None),
        ("1.234,5 €", "1234.5", "EUR", None),
        ("△1,234", "-1234", None, None),
        ("456.00-", "-456", None, None),
        ("(577)", "-577", None, None),
        ("+577", "577", None, None),
        (".5 mg", "0.5", None, "mg"),
        ("5 m", "5", None, "m"),
        ("5千瓦", "5", None, "kw"),
        ("负3.2亿", "-3.2e8", None, None),
        ("1亿2000万元", "1.2e8", "CNY", None),
        ("-1亿2000万", "-1.2e8", None, None),
        ("12.5万元", "125000", "CNY", None),
        ("人民币3.2亿元", "3.2e8", "CNY", None),
        ("3万股", "30000", None, "shares"),
        ("R$5", "5", "BRL", None),
        ("CHF 3", "3", "CHF", None),
        ("Rs.500 crore", "5e9", "INR", None),
        ("3.7B", "3.7e9", None, None),
        ("3.7M", "3.7e6", None, None),
        ("$5m", "5e6", "USD", None),
        ("$(1.2) billion", "-1.2e9", "USD", None),
        ("($1.2 billion)", "-1.2e9", "USD", None),
        ("3,699 million US dollars", "3699e6", "USD", None),
        ("$4 million Canadian dollars", "4e6", "CAD", None),
        ("43.2 per cent", "0.432", None, "%"),
        ("下降1.21%", "-0.0121", None, "%"),
        ("增长-3%", "-0.03", None, "%"),
        ("4% decline", "-0.04", None, "%"),
        ("loss of $5 million", "-5e6", "USD", None),
        ("25 basis points", "0.0025", None, "bp"),
        ("减少0.5个百分点", "-0.005", None, "pp"),
    ],
)
def test_a_quantity_has_its_sign_scale_currency_and_unit(text, base_units, currency, unit):
    found = quantity(text)
    assert (found.value * found.factor, found.currency, found.unit) == (Decimal(base_units), currency, unit)


@pytest.mark.parametrize("text", ["6b", "10K", "5.2.1", "1,2", "2019-", "10-20", "Note 7", "~~5~~", ""])
def test_names_lists_and_ranges_are_no_quantity(text):
    assert quantity(text) is None


@pytest.mark.parametrize(
    ("text", "convention", "value", "ambiguous"),
    [
        ("384.000", COMMA, "384000", False),
        ("384.000", POINT, "384", False),
        ("384.000", UNSETTLED, "384", True),
        ("1,125", COMMA, "1.125", False),
        ("1,125", UNSETTLED, "1125", True),
        ("12,5", UNSETTLED, "12.5", False),
        ("0,125", UNSETTLED, "0.125", False),
        ("1,234,567", UNSETTLED, "1234567", False),
        ("1 234 567", Convention(".", spaced=True), "1234567", False),
        ("100 200", POINT, "100200", True),
        ("1,5 Mio. Euro", COMMA, "1.5", False),
    ],
)
def test_the_convention_decides_the_marks_or_the_number_is_ambiguous(text, convention, value, ambiguous):
    found = quantity(text, convention)
    assert (found.value, found.ambiguous) == (Decimal(value), ambiguous)


@pytest.mark.parametrize(
    ("texts", "convention"),
    [
        (["384.000", "12,5 %"], Convention(",")),
        (["5.2 Umsatz und Ergebnis", "384.000", "1,125"], Convention(",")),
        (["Net sales", "1,125"], POINT),
        (["营业收入", "1,125"], POINT),
        (["1,125", "1,234.50"], POINT),
        (["1 234 567", "12,5"], COMMA),
        (["A", "1,125", "384.000"], UNSETTLED),
        (["The year", "3.597", "1.847", "1.783", "732", "1.215", "14.862"], UNSETTLED),
        (["1,234.50", "1.234,50"], UNSETTLED),
    ],
)
def test_a_documents_numbers_and_language_give_its_convention(texts, convention):
    assert convention_of(texts) == convention


@pytest.mark.parametrize(
    ("sentence", "amounts"),
    [
        ("It sold 1 234 567 pumps and took .5 mg.", ["1234567", "0.5"]),
        ("$51 to $58 million", ["51e6", "58e6"]),
        ("利润61.5/72.4亿元，投资110亿-120亿，成本43-47亿元", ["61.5e8", "72.4e8", "110e8", "120e8", "43e8", "47e8"]),
        ("5% in 2023 and 7% in 2024", ["0.05", "2023", "0.07", "2024"]),
        ("See 5.2.1, where 2⁶⁴ is the limit (of 3).", ["3"]),
        ("收入为1,234.5，2023年", ["1234.5", "2023"]),
    ],
)
def test_a_sentence_gives_its_whole_numbers(sentence, amounts):
    assert [q.value * q.factor for q, _, _ in quantities(fold(sentence))] == list(map(Decimal, amounts))


def test_a_named_currency_outranks_a_shared_sign():
    assert [currency_in("单位：千元 币种：美元"), currency_in("$ in Canadian dollars")] == ["USD", "CAD"]


def test_the_table_finder_takes_neither_two_numbers_nor_a_nil_for_one_number():
    assert amount("100 200") is None
    assert not is_wrapped_number("456.00", "-", filled=True)


@given(st.integers(0, 10**14), st.sampled_from([",.", ".,", " ,", " .", "'."]))
def test_any_number_is_read_back_under_its_own_convention(cents, marks):
    printed = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    convention = Convention(marks[1], spaced=marks[0] == " ")
    assert quantity(printed, convention).value * 100 == cents
    assert [q.value * 100 for q, _, _ in quantities(f"it was {printed} then", convention)] == [cents]


@given(st.text("0123456789.,' -+()$%万亿元负mb△~"))
def test_no_text_breaks_the_parser(text):
    spans = [edge for _, *span in quantities(fold(text), convention_of([text])) for edge in span]
    assert spans == sorted(spans)
    assert (found := quantity(text)) is None or found.value.is_finite()


@pytest.mark.parametrize("text", ["(RMB)", "2024 / RMB million", "RMBm", "RMB'000"])
def test_renminbi_are_not_billions_of_ringgit(text):
    assert stated_in(text).currencies == ("CNY",)


@pytest.mark.parametrize("text", ["二零二四年 港幣百萬元", "2024年 港幣千元", "2024年 百萬港元"])
def test_hong_kong_dollars_are_not_yuan(text):
    assert stated_in(text).currencies == ("HKD",)
