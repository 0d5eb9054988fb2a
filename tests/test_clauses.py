"""The articles of laws and the clauses of contracts are sections; what only looks like them is not."""

import io
import random

import docx
import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from ibid.demo.typesetting import chinese_font
from ibid.ingest.layout import clauses
from ibid.ingest.layout.numbering import number_of
from ibid.text import has_han

DUTY = (
    "The keeper shall maintain a register of every vessel that enters the harbour, and shall make it available to "
    "the inspector on request at any reasonable hour and without charge."
)
PFLICHT = (
    "Der Betreiber hat ein Verzeichnis aller Schiffe zu führen, die in den Hafen einlaufen, und es der Behörde auf "
    "Verlangen jederzeit und unentgeltlich vorzulegen."
)
YIWU = "港口经营人应当建立船舶进出港登记制度，如实记录船舶的名称、吨位和停靠时间，"
YIWU += "并按照规定向港口管理部门报送有关资料，不得拒绝或者拖延。"
STEP = "Hold the button for three seconds until the lamp blinks twice, then release it and wait for the tone to stop."


def typeset(paragraphs, space=6):
    """A paragraph is centred after ^, indented after >, and has its number in the margin before a tab."""
    story = []
    for text in paragraphs:
        chinese = has_han(text)
        bullet, _, text = text.rpartition("\t")
        style = ParagraphStyle(
            "body",
            fontName=chinese_font() if chinese else "Times-Roman",
            bulletFontName="Times-Roman",
            fontSize=10,
            leading=13,
            spaceAfter=space,
            alignment=1 if text.startswith("^") else 0 if chinese else 4,
            leftIndent=36 if bullet or text.startswith(">") else 0,
            wordWrap="CJK" if chinese else None,
        )
        story.append(PageBreak() if text == "\f" else Paragraph(text.lstrip("^>"), style, bulletText=bullet or None))
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer, invariant=True).build(story)
    return buffer.getvalue()


def bare(text):
    return text.replace("<b>", "").replace("</b>", "").replace("\t", " ").lstrip("^>")


def word(paragraphs):
    document, buffer = docx.Document(), io.BytesIO()
    for text in paragraphs:
        document.add_paragraph(bare(text).strip("\f"))
    document.save(buffer)
    return buffer.getvalue()


@pytest.fixture(params=["flash", "native", "tight", "txt", "docx"])
def read(request, parse, write):
    def read_as(paragraphs):
        if request.param == "txt":
            return parse(write("a.txt", "\n\n".join(map(bare, paragraphs))))
        if request.param == "docx":
            return parse(write("a.docx", word(paragraphs)))
        pdf = write("a.pdf", typeset(paragraphs, space=0 if request.param == "tight" else 6))
        return parse(pdf, parser="native" if request.param == "native" else None)

    return read_as


def numbers(document):
    return [
        " > ".join(s.number for s in path if s.number)
        for path in document.section_paths().values()
        if path and path[-1].number
    ]


def titles(document):
    return [section.title for section in document.sections]


REGULATION = [
    *("^CHAPTER I", "^<b>General provisions</b>"),
    *("^Article 1", "^<b>Subject matter</b>", f"1.\t{DUTY}", f"2.\t{DUTY}", f"3.\t{DUTY}", f"4.\t{DUTY}"),
    *("^Article 2", "^<b>Scope</b>", DUTY, "Article 1 shall not apply to a vessel that is in distress."),
    *("^CHAPTER II", "^<b>Dues</b>", "^Section 1", "^<b>Rates</b>", "^Article 3", DUTY),
    *("^Section 2", "^<b>Collection</b>", "^Article 4", "^<b>Time of payment</b>", DUTY),
]


def test_articles_nest_in_chapters_and_sections(read):
    assert numbers(read(REGULATION)) == [
        "CHAPTER I",
        "CHAPTER I > Article 1",
        "CHAPTER I > Article 2",
        "CHAPTER II",
        "CHAPTER II > Section 1",
        "CHAPTER II > Section 1 > Article 3",
        "CHAPTER II > Section 2",
        "CHAPTER II > Section 2 > Article 4",
    ]


def test_an_article_takes_the_title_below_its_number_but_not_its_text(read):
    assert {"Article 1 Subject matter", "Article 3"} <= set(titles(read(REGULATION)))


@pytest.mark.parametrize("label", ["Art. {}", "Sec. {}", "Section {}", "§ {}", "Artikel {}"])
def test_articles_that_run_into_their_text_are_sections(read, label):
    law = [f"{label.format(n)}. {DUTY}" for n in (11, 12, 13)]
    assert numbers(read(law)) == [label.format(n) for n in (11, 12, 13)]


def test_a_german_law_has_its_paragraphs_once_and_no_citation(read):
    headings = ["§ 1 Zweck des Gesetzes", "§ 2 Begriffe", "§ 2a Ausnahmen", "§ 3 Pflichten des Betreibers"]
    text = [f"(1) {PFLICHT}", "§ 3 Absatz 2 gilt entsprechend.", "§ 2 BGB bleibt unberührt."]
    law = ["Inhaltsübersicht", *headings, *(part for heading in headings for part in (f"^<b>{heading}</b>", *text))]
    assert [s.title for s in read(law).sections if s.number] == headings


def test_a_chinese_law_has_its_articles_under_its_chapters(read):
    chapters = ["第一章 总则", "第二章 港口经营", "第三章 附则"]
    law = [
        *("^目录", *chapters),
        *(f"^{chapters[0]}", f"第九十九条 {YIWU}", f"第一百条 中华人民共和国境内的{YIWU}", "（一）船舶的名称；"),
        *(f"^{chapters[1]}", f"第一百零一条 {YIWU}", f"第一百条规定的{YIWU}"),
        *(f"^{chapters[2]}", "第一百零二条 本法自公布之日起施行。"),
    ]
    assert numbers(read(law)) == [
        "第一章",
        "第一章 > 第九十九条",
        "第一章 > 第一百条",
        "第二章",
        "第二章 > 第一百零一条",
        "第三章",
        "第三章 > 第一百零二条",
    ]


CONTRACT = [
    "The parties agree as follows:",
    *("1.\tDEFINITIONS", f"1.1\t{DUTY}", f"1.2\t{DUTY}"),
    *("2.\tSERVICES", f"2.1\t<b>Standard of Care.</b> {DUTY}", "The reports are these:"),
    *(">1. a monthly return;", ">2. a yearly account; and", ">3. a final statement."),
    *("3.\tTERM", f"3.1\tTermination. {DUTY}", f"3.2\tEffect of termination. {DUTY}"),
]


def test_a_contract_has_its_clauses_and_not_the_list_in_one(read):
    assert numbers(read(CONTRACT)) == ["1", "1 > 1.1", "1 > 1.2", "2", "2 > 2.1", "3", "3 > 3.1", "3 > 3.2"]


def test_a_title_that_runs_in_names_its_clause(read):
    assert {"2.1 Standard of Care", "3.1 Termination", "3.2 Effect of termination"} <= set(titles(read(CONTRACT)))


def test_a_clause_keeps_its_text(read):
    assert sum(" ".join(block.text.split()).count(DUTY) for block in read(CONTRACT).blocks) == 5


def test_sections_nest_in_articles_with_roman_numbers(read):
    contract = [
        *("^ARTICLE III", "^PAYMENT", f"Section 3.01. Fees. {DUTY}", f"Section 3.02. Late Payment. {DUTY}"),
        *("^ARTICLE IV", "^TERM", f"Section 4.01. Renewal. {DUTY}", "Section 3.02 shall survive the end of the term."),
    ]
    assert numbers(read(contract)) == [
        "ARTICLE III",
        "ARTICLE III > Section 3.01",
        "ARTICLE III > Section 3.02",
        "ARTICLE IV",
        "ARTICLE IV > Section 4.01",
    ]


def test_clauses_without_titles_are_sections(read):
    assert numbers(read([f"{n}. {DUTY}" for n in range(1, 6)])) == ["1", "2", "3", "4", "5"]


def test_the_steps_of_a_manual_are_not_sections(read):
    assert numbers(read(["To pair the device:", *(f"{n}. Press Start. {STEP}" for n in range(1, 6))])) == []


def test_a_questionnaire_has_no_sections(read):
    form = [
        part for n in range(1, 5) for part in (f"<b>{n}. How often do you visit harbour {n}?</b>", "Often", "Never")
    ]
    assert titles(read(form)) == []


def test_a_citation_that_a_page_break_puts_first_is_no_section(parse, write):
    law = [
        "Article 1",
        DUTY,
        "Article 2",
        f"{DUTY} {DUTY[:-1]} in the form and in the manner laid down in the first part of",
    ]
    law += ["\f", f"Article 3. {DUTY}", "Article 3", DUTY]
    sections = parse(write("a.pdf", typeset(law))).sections
    assert [section.title for section in sections] == ["Article 1", "Article 2", "Article 3"]


def test_articles_nest_under_the_headings_that_a_web_page_marks(parse, write):
    page = f"<h2>Ships</h2><p>Art. 1. {DUTY}</p><p>Art. 2. {DUTY}</p><h2>Dues</h2><p>Art. 3. {DUTY}</p>"
    sections = parse(write("a.html", page)).sections
    assert [(s.level, s.number) for s in sections] == [
        (2, None),
        (3, "Art. 1"),
        (3, "Art. 2"),
        (2, None),
        (3, "Art. 3"),
    ]


@pytest.mark.parametrize(
    ("text", "path"),
    [("第一千二百六十条", (1260,)), ("ARTICLE XIV", (14,)), ("Article Two", (2,)), ("§ 240.10 Scope", (240, 10))],
)
def test_an_articles_number_has_its_value(text, path):
    assert number_of(text).path == path


@pytest.mark.parametrize("seed", range(20))
def test_citations_between_articles_never_change_which_are_found(seed):
    chance = random.Random(seed)
    texts = []
    for number in range(1, 30):
        texts.append(f"Article {number} Duties of the Keeper")
        forms = ["Article {} applies.", "Article {}(2) is repealed.", "Article {}, as amended, applies.", DUTY]
        texts += [chance.choice(forms).format(chance.randint(1, 30)) for _ in range(chance.randint(1, 4))]
    starts = clauses.find_clauses([clauses.Paragraph(text) for text in texts]).starts
    assert starts == {index for index, text in enumerate(texts) if text.endswith("Keeper")}
