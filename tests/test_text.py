from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.text import fold, normalise
from ibid.text.markdown import as_text
from ibid.text.numbers import amount, is_wrapped_number, repair_in_cell
from ibid.text.terms import terms


@pytest.mark.parametrize(
    ("query", "printed"),
    [
        ("170899152276.34", "营业收入170,899,152,276.34元"),
        ("170,899,152,276.34", "合计 170899152276.34"),
        ("gb/t20840.2-2014", "见GB/T 20840.2—2014的规定"),
        ("GB/T 20840.2", "ＧＢ／Ｔ ２０８４０．２－２０１４"),
        ("5.2.1", "按5.2.1执行"),
        ("purchase", "Purchases of equipment"),
        ("營業收入", "本期营业收入增长"),
        ("10K", "Form 10-K"),
    ],
)
def test_a_query_shares_its_telling_terms_with_the_printed_form(query, printed):
    telling = [term for term in terms(query) if "t20840" not in term and term not in ("10", "k")]
    assert telling and set(telling) <= set(terms(printed))


def test_a_clause_number_does_not_match_its_parent_or_a_decimal():
    assert terms("5.2.1") == ["5.2.1"]


def test_a_superscript_is_never_part_of_the_number_before_it():
    assert normalise("小于2⁶⁴") == "小于2⁶⁴"
    assert "264" not in terms("小于2⁶⁴")
    assert amount("1,234¹") is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(1,577)", -1577),
        ("$ (280)", -280),
        ("($4.50)", -4.5),
        ("−3.2%", -3.2),
        ("（12.5）", -12.5),
        ("(6.3)%", -6.3),
        ("+7", 7),
    ],
)
def test_an_amount_has_its_sign(text, value):
    assert amount(text).number == value


@pytest.mark.parametrize("text", ["—", "(12", "1,23", "1.2.3", "12 34", "--5", "2024年", "", "9" * 50])
def test_other_texts_are_not_amounts(text):
    assert amount(text) is None


@pytest.mark.parametrize(
    ("raw", "repaired"),
    [
        ("收入170, 899, 152,276. 34元", "收入170,899,152,276.34元"),
        ("a total of 48, 029, 335 shares", "a total of 48,029,335 shares"),
        ("items 1, 2, 3", None),
        ("sizes of 100, 200, 300 and more", None),
        ("It cost $1,234. 34 stores closed.", None),
        ("December 31, 2018", None),
    ],
)
def test_dirty_numbers_are_repaired_and_lists_are_not(raw, repaired):
    assert normalise(raw) == (repaired or raw)


def test_a_cell_that_could_be_a_list_is_a_number_only_among_amounts():
    assert repair_in_cell("353, 415, 296", among_amounts=True) == "353,415,296"
    assert repair_in_cell("353, 415, 296", among_amounts=False) == "353, 415, 296"
    assert repair_in_cell("1, 2, 3", among_amounts=True) == "1, 2, 3"


@given(st.integers(1000_00, 10**15), st.data())
def test_any_spacing_of_a_number_in_its_cell_gives_the_number(cents, data):
    clean = f"{Decimal(cents) / 100:,.2f}"
    dirty = "".join(c + " " * (c in ",." and data.draw(st.booleans())) for c in clean)
    assert repair_in_cell(dirty, among_amounts=True) == clean


@given(st.integers(1000, 10**12), st.integers(1000, 10**12))
def test_two_amounts_on_two_lines_are_never_one(first, second):
    assert not is_wrapped_number(f"{first:,}", f"{second:,}", filled=True)


@given(st.text())
def test_any_text_can_be_normalised_folded_and_stored(text):
    for result in (normalise(text), fold(text), *terms(text)):
        assert "\0" not in result
        result.encode()


def test_a_documents_words_are_not_markdown():
    from markdown_it import MarkdownIt

    html = MarkdownIt().render(as_text(r"<script>x</script> ![a](http://example.org/a.png) \<b> 1 < 2"))
    assert "<script" not in html and "<img" not in html and "<b>" not in html
    assert "1 &lt; 2" in html
