"""What changed between two documents: all of it, and nothing that typesetting did."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibid.errors import NotFoundError, UsageError
from ibid.meaning.sections import find_part
from ibid.read.comparing.changes import Differences
from ibid.read.comparing.counterparts import Side, counterpart
from ibid.read.comparing.sequences import common
from ibid.read.comparing.units import paragraphs_of
from tests.documents import document_of
from tests.support import Pdf, ibid

PUMP = "The pump shall withstand a pressure of 16 bar for ten minutes without any visible leak."
SEAL = "Each seal is inspected by the maker before assembly, and its batch is recorded in the log."
NOISE = "Noise is measured one metre from the casing while the motor runs at its rated speed."
PLATE = "A plate of stainless steel gives the serial number and the year of manufacturing."


def differences(old, new):
    sides = tuple(paragraphs_of(document_of(*items)) for items in (old, new))
    return Differences(*sides, sides)


def changes(old, new):
    return [(one.kind, one.text) for one in differences(old, new).found]


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        (PUMP, PUMP.replace("16", "18"), "The pump shall withstand a pressure of [-16-]{+18+} bar for ten minutes"),
        (PUMP, PUMP.replace("shall", "should"), "The pump [-shall-]{+should+} withstand a pressure of 16 bar for …"),
        (PUMP, PUMP.replace("shall", "shall not"), "The pump shall {+not+} withstand"),
        ("Keep it above -5 °C.", "Keep it above 5 °C.", "above [---] 5"),
        ("It draws 5 mW at rest.", "It draws 5 MW at rest.", "[-mW-]{+MW+}"),
        ("The gap is 1.5 mm.", "The gap is 15 mm.", "[-1.5-]{+15+}"),
        ("Keys have 2⁶⁴ values.", "Keys have 264 values.", "{+264+}"),
        ("1.5 MPa is the limit.", "1.6 MPa is the limit.", "[-1.5-]{+1.6+} MPa"),
        ("31. That is the last day.", "30. That is the last day.", "[-31-]{+30+}"),
        (
            "绕组温升应不超过65K，试验后记录。",
            "绕组温升宜不超过60K，试验后记录。",
            "绕组温升[-应-]{+宜+}不超过[-65-]{+60+}K",
        ),
        ("外壳应接地。", "外壳不应接地。", "外壳{+不+}应接地。"),
    ],
)
def test_a_small_change_always_shows(old, new, marked):
    ((kind, text),) = changes([SEAL, old, NOISE], [SEAL, new, NOISE])
    assert kind == "reworded"
    assert marked in text


@pytest.mark.parametrize(
    "retyped",
    [
        [PUMP[:28], {"type": "furniture", "text": "Page 3"}, "---", PUMP[28:], SEAL, PLATE],
        [PUMP[:39], "---", PUMP[39:], SEAL, PLATE],
        [f"{PUMP} {SEAL} {PLATE}"],
        [f"{PUMP} Each seal", SEAL[10:], PLATE],
        [f"{PUMP} {SEAL[:10]}", f"{SEAL[10:]} {PLATE[:2]}", PLATE[2:]],
        [PUMP, SEAL, PLATE.replace("manufacturing", "manu-\nfacturing")],
        [PUMP, SEAL, PLATE[:-10] + "-", "---", PLATE[-10:]],
        [f"a) {PUMP}", f"b) {SEAL}", f"• {PLATE}"],
        [PUMP.replace("16 bar", "１６  bar"), SEAL, "---", "# Marking (continued)", PLATE],
    ],
)
def test_typesetting_is_no_change(retyped):
    assert changes([PUMP, SEAL, PLATE], retyped) == []
    assert changes(retyped, [PUMP, SEAL, PLATE]) == []


def test_a_marker_that_the_parser_ran_into_the_line_before_is_no_change():
    assert changes(["It has:", "a) A pump;", "b) A seal."], ["It has: a) A pump; b) A seal."]) == []


def test_the_page_numbers_of_a_table_of_contents_are_no_change():
    def contents(first):
        return [
            "# Contents",
            {"type": "list", "text": "\n".join(f"Part {c} {first + n}" for n, c in enumerate("ABCD"))},
        ]

    assert changes(contents(3), contents(5)) == []


def test_added_removed_and_moved_paragraphs_are_told_apart():
    found = differences([PLATE, PUMP, "Oil is free.", SEAL, NOISE], [PUMP, SEAL, "Paint it red.", NOISE, PLATE])
    assert [(one.kind, one.text) for one in found.found] == [
        ("removed", "Oil is free."),
        ("added", "Paint it red."),
        ("moved", PLATE),
    ]
    assert found.paragraphs == {"unchanged": 3, "removed": 1, "added": 1, "moved": 1}


def test_a_paragraph_that_moved_and_changed_is_one_change_with_its_figures():
    (one,) = differences([PUMP, SEAL, NOISE], [SEAL, NOISE, PUMP.replace("16", "25")]).found
    assert (one.kind, one.moved, one.figures) == ("reworded", True, [("16", "25")])


def standard(first, limit, *inserted):
    return [
        *("# 1 Scope", "It covers pumps.", *inserted),
        *(f"# {first} Requirements", f"## {first}.1 General", PLATE, f"## {first}.2 Pressure", f"{first}.2.1 {PUMP}"),
        *(
            f"{first}.2.2 The test of {first}.2.1 is repeated at {limit} bar, see {first + 1}.1.",
            f"# {first + 1} Tests",
        ),
        *(f"## {first + 1}.1 General", NOISE),
    ]


def test_renumbering_is_no_change_even_in_references_but_an_equal_quantity_is():
    found = differences(standard(2, "2.2"), standard(3, "3.2", "# 2 Terms", SEAL))
    assert [one.text for one in found.found] == [
        "2 Terms",
        SEAL,
        "3.2.2 The test of 3.2.1 is repeated at [-2.2-]{+3.2+} bar, see 4.1.",
    ]
    assert ("2.2.1", "3.2.1") in found.renumbering.labels


def test_a_reference_to_another_clause_is_a_change():
    new = [text.replace("see 4.1", "see 3.2") for text in standard(3, 9, "# 2 Terms")]
    assert "[-3.1-]{+3.2+}" in differences(standard(2, 9), new).found[-1].text


def test_chinese_articles_are_renumbered_with_their_references():
    old = ["第一条 本办法适用于水泵。", "第二条 水泵应当每年检验。", "第三条 违反第二条的，责令改正。"]
    new = [old[0], "第二条 术语另行规定。", "第三条 水泵应当每年检验。", "第四条 违反第三条的，责令改正。"]
    assert changes(old, new) == [("added", "第二条 术语另行规定。")]


def test_tables_are_compared_by_row_and_by_the_column_of_the_same_name():
    old = [["", "2023", "2022"], ["Sales", "120", "100"], ["Rent", "(7)", "6"], ["Fees", "1", "1"]]
    new = [["", "2024", "2023"], ["Sales", "130", "121"], ["Tax", "3", "2"], ["Rent", "8", "(7)"]]
    ((_, text),) = changes([PUMP, old], [PUMP, new])
    assert text.split("\n") == [
        " | {+2024+} | 2023 | [-2022-]",
        "Sales | {+130+} | [-120-]{+121+} | [-100-]",
        "{+Tax | 3 | 2+}",
        "Rent | {+8+} | (7) | [-6-]",
        "[-Fees | 1 | 1-]",
    ]


def test_unchanged_rows_are_left_out_even_if_a_page_break_cut_the_table():
    head, rows = ["Size", "Flow", "Head"], [[f"DN {n}", str(n * 3), ""] for n in range(10, 90, 10)]
    assert changes([[head, *rows]], [[head, *rows[:5]], "---", [head, *rows[5:]]]) == []
    moved_over = [*rows[:7], ["DN 80", "", "240"]]
    assert changes([[head, *rows]], [[head, *moved_over]]) == [
        ("reworded", "Size | Flow | Head\nDN 80 | [-240-] | {+240+}")
    ]


def test_a_section_is_found_by_title_and_content_under_another_number():
    def side(items):
        return Side("it", document := document_of(*items), paragraphs_of(document))

    renamed = [text.replace("Pressure", "Strength") for text in standard(3, 9, "# 2 Terms", SEAL)]
    old, new = side(standard(2, 9)), side(renamed)
    found = {name: counterpart(find_part(old.document, name), old, new).section.title for name in ("2.1", "3.1", "2.2")}
    assert found == {"2.1": "3.1 General", "3.1": "4.1 General", "2.2": "3.2 Strength"}
    with pytest.raises(NotFoundError, match="no section like '2 Terms'"):
        counterpart(find_part(new.document, "2"), new, old)


def prose(chance, count):
    words = [
        f"{a}{b}{c}" for a in ("ba", "ke", "mi", "so") for b in ("lan", "tor", "vi") for c in ("", "s", "ed", "ing")
    ]
    sentences = (" ".join([*chance.choices(words, k=chance.randint(4, 14)), str(1000 + n)]) for n in range(count))
    return [sentence.capitalize() + "." for sentence in sentences]


def retyped(chance, sentences):
    """Paragraphs and pages end anywhere."""
    items, words = [], []
    for word in " ".join(sentences).split():
        words.append(word)
        if chance.random() < (0.4 if word.endswith(".") else 0.01):
            items += [" ".join(words), *["---"] * (chance.random() < 0.3)]
            words = []
    return [*items, " ".join(words)]


@given(st.integers(0, 10**6))
def test_however_paragraphs_are_cut_only_the_edit_shows(seed):
    chance = random.Random(seed)
    old = prose(chance, 25)
    assert changes(retyped(chance, old), retyped(chance, old)) == []
    new, index = list(old), chance.randrange(len(old))
    new[index] = new[index].replace(" ", " not ", 1)
    ((_, text),) = changes(retyped(chance, old), retyped(chance, new))
    assert re.findall(r"\[-.*?-\]|{\+.*?\+}", text) == ["{+not+}"]


@given(st.integers(0, 10**6), st.sampled_from([2, 50, 5000]))
def test_what_long_sequences_have_in_common_is_equal_and_in_order(seed, alphabet):
    chance = random.Random(seed)
    old = chance.choices(range(alphabet), k=600 if seed % 20 == 0 else 30)
    new = [chance.randrange(alphabet) if chance.random() < 0.05 else item for item in old][3:]
    pairs = common(old, new)
    assert all(old[i] == new[j] for i, j in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))


def test_versions_are_compared_as_far_as_the_reader_had_them(quick, write):
    for limit, collections in ((16, ["staff"]), (18, ["staff", "public"]), (25, ["staff", "public"])):
        quick.add(write("spec.txt", f"{SEAL}\n\n{PUMP.replace('16', str(limit))}"), collections=collections)

    def figures(base, *documents, **options):
        return [change.figures for change in base.compare_sections(*documents, **options).changes]

    assert figures(quick, "spec.txt") == [[("18", "25")]]
    assert figures(quick, "spec.txt", release="r2") == [[("16", "18")]]
    assert figures(quick, "spec.txt@v1") == [[("16", "25")]]
    assert figures(quick, "spec.txt@r1", "spec.txt@v2") == [[("16", "18")]]
    public = quick.restricted_to(["public"])
    assert figures(public, "spec.txt") == [[("18", "25")]]
    with pytest.raises(NotFoundError, match=r"one of v2, v3\."):
        public.compare_sections("spec.txt@v1")
    for options in ({"before": "spec.txt@r1"}, {"before": "spec.txt", "release": "r2"}):
        with pytest.raises(NotFoundError):
            public.compare_sections(**options)
    with pytest.raises(UsageError):
        quick.compare_sections("spec.txt", after_section="2")


def test_two_editions_in_pdf_cite_both_pages_and_come_in_parts(quick, write):
    def edition(name, items, per_page):
        pdf = Pdf()
        for page, start in enumerate(range(0, len(items), per_page), 1):
            pdf.text(55, 30, f"Pump standard, edition of {name}", 8).text(300, 810, str(page), 8)
            for line, item in enumerate(items[start : start + per_page]):
                is_heading = item.startswith("#")
                pdf.text(55, 100 + 30 * line, item.lstrip("# "), 12 if is_heading else 10, bold=is_heading)
            pdf.page()
        return write(f"{name}.pdf", pdf.bytes())

    quick.add([edition("2015", standard(2, 9), 4), edition("2024", standard(3, 12, "# 2 Terms", SEAL), 3)])
    found = quick.compare_sections("2015.pdf", "2024.pdf", section="clause 2.2")
    assert (found.before.section.title, found.after.section.title) == ("2.2 Pressure", "3.2 Pressure")
    (change,) = found.changes
    assert (change.figures, change.before.page, change.after.page) == ([("9", "12")], 2, 4)
    cited = [quick.get_hit(side.url.split("/")[-1]) for side in (change.before, change.after)]
    assert [(hit.document.name, hit.boxes[0].page) for hit in cited] == [("2015.pdf", 2), ("2024.pdf", 4)]

    whole = quick.compare_sections("2015.pdf", "2024.pdf")
    assert [one.kind for one in whole.changes] == ["added", "added", "reworded"]
    assert quick.compare_sections("2015.pdf", "2024.pdf", only="reworded").changes == whole.changes[2:]
    second = quick.compare_sections("2015.pdf", "2024.pdf", offset=1, budget=1)
    assert (second.changes, second.next_offset, second.counts) == (whole.changes[1:2], 2, whole.counts)
    assert "[-9-]{+12+}" in ibid("compare", "2015.pdf", "2024.pdf", "--only", "reworded", "--base", quick.folder)


@pytest.mark.parametrize("footer", ["Amounts are in millions.", "Pumps Inc. | Report | {page}"])
def test_a_footer_that_was_parsed_as_text_is_no_change(footer):
    sentences = prose(random.Random(0), 200)

    def paged(size):
        pages = enumerate(range(0, len(sentences), size), 1)
        return [item for page, at in pages for item in (*sentences[at : at + size], footer.format(page=page), "---")]

    assert changes(paged(20), paged(25)) == []


def test_lines_that_count_up_are_compared_unless_they_are_a_page_apart():
    old = [f"The limit of stage {stage} is {stage}" for stage in range(1, 4)] + [f"Limit {n}" for n in range(1, 9)]
    assert changes(old, old[:-1]) == [("removed", "Limit 8")]


@pytest.mark.parametrize(
    ("old", "new", "figures"),
    [
        (f"{SEAL} Keep it above -10 °C.", f"{SEAL} Keep it above 10 °C.", [("-10", "10")]),
        (f"{SEAL} Keep it above -10 °C.", f"{SEAL} Keep it above -15 °C.", [("-10", "-15")]),
        (f"{SEAL} It has class 2-4 now.", f"{SEAL} It has class 2-5 now.", [("4", "5")]),
        (f"{SEAL} It needs at least 4 bolts.", f"{SEAL} It needs at most 4 bolts.", []),
        (
            [["Power", "Limit", "Gap"], ["Small pumps", "80", "up to 4 mm"], ["Large pumps", "(3)", "none"]],
            [["Power", "Limit", "Gap"], ["Small pumps", "78", "up to 5 mm"], ["Large pumps", "3", "none"]],
            [("80", "78"), ("4", "5"), ("(3)", "3")],
        ),
    ],
)
def test_figures_have_their_signs_and_are_given_for_tables_too(old, new, figures):
    assert [pair for one in differences([old], [new]).found for pair in one.figures] == figures
