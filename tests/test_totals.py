import pytest

RIGHT = {
    "of which": "A|4,137|3,981; of which leased|1,212|; B|2,254|2,119; Total|6,391|6,100",
    "several details": "甲|4,137|3,981; 其中：乙|1,212|1,104; 丙|2,031|; 丁|2,254|2,119; 合计|6,391|6,100",
    "subtracted": "Cost|4,137|3,981; Land|1,212|1,104; Less depreciation|2,031|1,876; Total|3,318|3,209",
    "average": "A|4,137|21.54; B|2,254|33.17; Total|6,391|25.64",
    "per share": "A|4,137|3,981; Per share|4.21|; B|2,254|2,119; Total|6,391|6,100",
    "percentage": "A|4,137|3,981; Margin|14.2|13.1; B|2,254|2,119; Total|6,391|6,100",
    "subtotal": "A|4,137|3,981; B|2,254|2,119; Subtotal|6,391|6,100; C|1,113|1,027; Total|7,504|7,127",
    "unnamed subtotal": "A|4,137|3,981; B|2,254|2,119; Goods|6,391|6,100; C|1,113|1,027; Total|7,504|7,127",
    "numbered parts": "1 Plant|4,137; 1.1 Halls|1,212; 1.2 Pumps|2,031; 2 Stock|2,254; Total|6,391",
    "rounding": "A|4,137|3,981; B|2,254|2,119; Total|6,393|6,100",
    "dots": "A|3.597; B|1.847; C|732; Total|6.176",
    "decimal commas": "A|3.597,5|12,25; B|847,2|3,50; Total|4.444,7|15,75",
    "spaces": "A|3 597,5|1 012,25; B|847,2|3,50; Total|4 444,7|1 015,75",
}


@pytest.fixture
def warnings(parse, write):
    def of(rows, note=""):
        lines = [row.strip() for row in rows.split(";")]
        header = ["Item", "2024", "2023"][: lines[0].count("|") + 1]
        table = "".join(f"|{line}|\n" for line in ["|".join(header), "|".join("-" * len(header)), *lines])
        return [finding.message for finding in parse(write("a.md", f"{note}\n\n{table}")).findings]

    return of


@pytest.mark.parametrize("kind", RIGHT)
def test_a_right_total_raises_no_alarm(warnings, kind):
    assert warnings(RIGHT[kind]) == []


@pytest.mark.parametrize("kind", [kind for kind in RIGHT if kind != "average"])
def test_a_wrong_digit_is_caught_among_the_same_rows(warnings, kind):
    right, wrong = ("1,113", "1,413") if "1,113" in RIGHT[kind] else ("4,137", "4,437")
    planted = RIGHT[kind].replace(right, wrong).replace("597", "897")
    assert "the rows above add up to" in warnings(planted)[0]


def test_the_sum_is_given_in_the_tables_own_marks(warnings):
    (message,) = warnings("A|3.597; B|1.847; C|732; Total|6.476")
    assert message.endswith("the total is 6.476, but the rows above add up to 6.176.")


def test_figures_said_to_be_rounded_may_be_out_by_their_rounding(warnings):
    rows = "A|4,100|3,900; B|2,200|2,100; Total|6,400|6,000"
    assert warnings(rows, "Counts are rounded to the nearest hundred.") == []
    assert len(warnings(rows)) == 1
