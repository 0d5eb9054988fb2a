"""Is a row a balance at a date, or a flow over a period? What its name, its total and its table's words say."""

import re

from ibid.document import Calendar
from ibid.meaning.periods import mention_in
from ibid.meaning.tables.context import Context
from ibid.meaning.tables.lines import ROWS_THAT_TELL, Line, plain
from ibid.meaning.tables.names import bare_name
from ibid.meaning.tables.sums import parts_of
from ibid.meaning.unit_words import Words

TITLES_THAT_TELL = 2
TITLE_VOTES = 2  # a title or a lead counts as this many rows
BALANCE_MAJORITY = 2  # times as many names of balances as of flows, since "income tax assets" has both
YEARS_OF_BALANCES = 2  # reports give balances for two years, and flows for three
_DURING = re.compile(r"\b(?:for|during|in) (?:the )?(?:fiscal )?(?:years? )?(?:19|20)\d\d")
_OF_CHANGES = re.compile(r"\b(?:changes?|increase|decrease|cash flows?|activities|adjustments?|effects?|impacts?)\b")


class Timing:
    """Of one table. True is a balance, False a flow, and None is not known."""

    def __init__(
        self, lines: list[Line], context: Context, label: str | None, calendar: Calendar, words: Words
    ) -> None:
        self._words, self._label = words, label
        first = lines[:ROWS_THAT_TELL]
        names = [plain(f"{line.group} {line.label}") for line in first]
        above = [plain(text) for text in (*context.titles[:TITLES_THAT_TELL], context.lead)]
        self.leaning = self._lean(first, names + TITLE_VOTES * above, context.lead, calendar)
        """Where it is headed only by years."""
        has_flow = any(self.says(bare_name(line.label)) is False for line in first)
        self.has_only_flows = has_flow and not any(words.says("like_balance", name) for name in names + above)
        self._is_of_changes = any(_OF_CHANGES.search(name) for name in names + above)
        self._in_balances = self._parts_of_balances(lines)

    def says(self, name: str) -> bool | None:
        return True if self._words.says("balance", name) else False if self._words.says("flow", name) else None

    def suggests(self, names: list[str]) -> bool | None:
        balance, flow = (sum(self._words.says(like, name) for name in names) for like in ("like_balance", "like_flow"))
        return True if balance > BALANCE_MAJORITY * flow else False if flow >= max(balance, 1) else None

    def of_row(self, line: Line) -> bool | None:
        """By the total that it goes into, its own name, its group's, or else the name over the labels."""
        name = bare_name(line.label)
        names = (name, bare_name(line.group.rpartition(" / ")[2]))
        said = next((said for each in names if (said := self.says(each)) is not None), None)
        if said is None and self.says(bare_name(line.headings.stub)):
            said = True
        balance = line.index in self._in_balances or said
        if balance and self._label == "cash_flow" and "cash" not in name and "现金" not in name:
            return None  # there, it is the change in that balance
        return balance

    def is_usually_balance(self, line: Line) -> bool:
        """Such as "Inventories", which in a table of changes is the change in them."""
        if self._is_of_changes or self.suggests([plain(line.group)]) is False:
            return False
        return self._words.says("usually_balance", bare_name(line.label))

    def _lean(self, lines: list[Line], names: list[str], lead: str, calendar: Calendar) -> bool | None:
        if _DURING.search(plain(lead)):
            return False
        leaning = self.suggests(names)
        years = {year for line in lines[:1] for name in line.headings.columns for year in mention_in(name).years}
        if len(years) > YEARS_OF_BALANCES and calendar.reporting:
            return None if leaning else False
        return False if leaning is None and not calendar.reporting else leaning

    def _parts_of_balances(self, lines: list[Line]) -> set[int]:
        """The rows that add up to a total such as "Total backlog"."""
        found: set[int] = set()
        for place, line in enumerate(lines):
            if line.label.lower().startswith("total ") and self.says(bare_name(line.label)):
                parts = parts_of(lines, place)
                if not any(mention_in(part.label) for part in parts):  # or else it is rolled forward
                    found.update(part.index for part in parts)
        return found
