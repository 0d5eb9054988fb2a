from email.message import EmailMessage

import pytest

from ibid.errors import BadFileError, IbidError
from ibid.search.evaluation import read_questions
from ibid.settings import load_settings
from tests.support import body, texts


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.rst", "a.tex", "a.csv", "a.html"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The fee is €70", "utf-8"),
        ("The fee is €70", "cp1252"),
        ("阀门数量", "gbk"),
        ("閥門的數量較去年增加", "big5"),
        ("売上高は前年より増加しました", "cp932"),
        ("売上高は前年より増加しました", "euc_jp"),
        ("매출이 전년보다 증가했습니다", "cp949"),
        ("Продажи выросли за год", "cp1251"),
        ("Продажи выросли за год", "koi8_r"),
        ("Příjmy vzrostly a náklady též", "cp1250"),
        ("Sprzedaż śrub wzrosła", "cp1250"),
        ("Sprzedaż śrub wzrosła", "iso8859_2"),
        ("Příjmy vzrostly a náklady též", "iso8859_2"),
        ("Продажи выросли за год", "cp866"),
        ("阀门 costs €70", "utf-16"),
    ],
)
def test_short_text_is_read_in_the_encoding_that_it_was_saved_in(parse, write, name, text, encoding):
    assert body(parse(write(name, text.encode(encoding)))) == text


def test_a_short_gbk_table_is_not_taken_for_big5(parse, write):
    assert texts(parse(write("a.csv", "名称,数量\n阀门,5".encode("gbk"))).tables[0]) == ["名称|数量", "阀门|5"]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("日期,编号,金额", "gbk"),
        ("날짜,코드,금액", "cp949"),
        ("Дата,Код,Сумма", "cp1251"),
        ("Datum,Kód,Částka", "cp1250"),
        ("Datum,Größe,Betrag", "cp1252"),
        ("Date,Code,Amount paid (£)", "cp1252"),
    ],
)
def test_rows_of_figures_do_not_drown_the_encoding_of_their_header(parse, write, header, encoding):
    rows = "".join(f"\r\n2024-01-{n % 28 + 1:02},SKU{n},{n * 7.31:.2f}" for n in range(600))
    assert parse(write("a.csv", (header + rows).encode(encoding))).tables[0].columns == header.split(",")


def test_the_end_of_a_long_file_counts_for_its_encoding(parse, write):
    assert body(parse(write("a.txt", "Plain words.\n\n" * 16_000 + "The fee is €70"))).endswith("€70")


def test_a_guess_on_little_evidence_is_a_finding(parse, write):
    document = parse(write("a.txt", "½ turn".encode("cp1252")))
    assert [finding.gate for finding in document.findings] == ["encoding"]


@pytest.mark.parametrize("content", [bytes(range(32)) * 9, "阀门的数量较去年增加".encode()[:-1]], ids=["binary", "cut"])
def test_bytes_that_are_no_whole_text_are_refused(parse, write, content):
    with pytest.raises(BadFileError, match="Save it as UTF-8"):
        parse(write("a.txt", content))


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-2", "iso8859_2", "Ilość śrub"),
        ("iso-8859-15", "iso8859_15", "€5"),
        ("iso-8859-1", "cp1252", "€5 “net” £2"),
        ("gb2312", "gbk", "镕"),
        ("shift_jis", "cp932", "㈱"),
        ("iso-8859-1", "utf-8", "€5 in a file that was saved again"),
        ("utf-8", "utf-16", "€5 in a file that was saved again"),
        ("no-such-label", "utf-8", "€5"),
    ],
)
def test_a_web_page_is_read_as_it_declares_unless_it_is_unicode(parse, write, label, encoding, text):
    assert body(parse(write("a.html", f'<meta charset="{label}"><p>{text}'.encode(encoding)))) == text


def test_a_web_page_that_is_not_what_it_declares_is_refused(parse, write):
    with pytest.raises(BadFileError, match="utf-8, which it declares"):
        parse(write("a.html", '<meta charset="utf-8"><p>Größe and more'.encode("cp1252")))


def test_a_web_archive_is_read_as_its_header_declares(parse, write):
    (message := EmailMessage()).set_content("<p>Ilość śrub", subtype="html", charset="iso-8859-2")
    assert body(parse(write("a.mhtml", message.as_bytes()))) == "Ilość śrub"


def test_settings_may_have_a_byte_order_mark(write):
    assert load_settings(write("ibid.toml", "port = 9000\r\n".encode("utf-8-sig")).parent).port == 9000


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_settings_that_are_not_utf8_are_refused(write, encoding):
    with pytest.raises(IbidError, match=r"ibid\.toml.*Save the file as UTF-8"):
        load_settings(write("ibid.toml", "port = 9000 # 端口".encode(encoding)).parent)


def test_questions_that_are_not_utf8_are_refused_with_their_line(write):
    with pytest.raises(BadFileError, match=r"q\.jsonl, line 2: it is not UTF-8"):
        read_questions(write("q.jsonl", '\n{"question": "收入", "document": "a.pdf"}'.encode("gbk")))


def test_a_doubtful_encoding_is_a_warning_in_every_hit(quick, write):
    quick.add(write("a.csv", "Größe,Stück,Preis €\nA,1,2\n".encode("cp1252")))
    assert "little evidence" in quick.search("Preis").hits[0].warnings[0]
