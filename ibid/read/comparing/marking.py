"""The words that differ between two texts, marked as [-removed-] and {+added+}."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ibid.read.comparing.sequences import common, gaps
from ibid.read.comparing.words import Word, key_of, printed, words_of
from ibid.text import is_wide

CONTEXT = 7  # unchanged words that are kept on either side of a change; twice as many Chinese characters
MAX_BRIDGE = 2  # unchanged words between two changes that are read as one
MIN_IN_CAPITALS = 4  # letters that were set in capitals; fewer may be a unit, as mW and MW
_SIGNS = ("-", "+", "±")
_MARKS = re.compile(r"\[(?=-)|(?<=-)\]|\{(?=\+)|(?<=\+)\}")


@dataclass(frozen=True)
class Edit:
    old: range
    new: range


class Marked:
    def __init__(
        self, old: Sequence[str], new: Sequence[str], is_excused: Callable[["Marked", Edit], bool] | None = None
    ) -> None:
        """Where one text ends and the next starts makes no difference."""
        self.old, self.new = words_of(old), words_of(new)
        pairs = common([word.key for word in self.old], [word.key for word in self.new])
        found = [Edit(a, b) for a, b in gaps(pairs, range(len(self.old)), range(len(self.new))) if a or b]
        self._exact = [edit for edit in found if self._differs(edit) and not (is_excused and is_excused(self, edit))]
        self.edits = [edit for edit in self._bridged(self._exact) if self._differs(edit)]

    def sides(self, edit: Edit) -> tuple[list[Word], list[Word]]:
        return self.old[edit.old.start : edit.old.stop], self.new[edit.new.start : edit.new.stop]

    def figures(self, edits: Sequence[Edit]) -> list[tuple[str, str]]:
        """Each figure that took another's place in these edits, which follow each other."""
        found: list[tuple[str, str]] = []
        first = bisect_left(self._exact, _place(edits[0]), key=_place)
        stop = bisect_right(self._exact, (edits[-1].old.stop, edits[-1].new.stop), key=_place)
        for edit in self._exact[first:stop]:
            old, new = _figures(self.old, edit.old), _figures(self.new, edit.new)
            pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
            found += (pair for pair in pairs if key_of(pair[0]) != key_of(pair[1]))
        return found

    def text(self, among: slice = slice(None), *, whole: bool = False) -> str:
        """Of some of the edits. Unless it is `whole`, long stretches without a change are cut to their ends."""
        first, stop, _ = among.indices(len(self.edits))
        parts, done = list[str](), self.edits[first - 1].new.stop if first else 0
        for edit in self.edits[among]:
            old, new = self.sides(edit)
            between = self.new[done : edit.new.start]
            parts.append(as_printed(printed(between)) if whole else _cut(between, head=bool(parts), tail=True))
            parts.append(" " * (new or old)[0].printed.startswith(" ") + removed(printed(old)) + added(printed(new)))
            is_run_on = not new and not printed(self.new[edit.new.stop : edit.new.stop + 1]).startswith(" ")
            parts.append(" " * (is_run_on and printed(self.old[edit.old.stop : edit.old.stop + 1]).startswith(" ")))
            done = edit.new.stop
        rest = self.new[done : self.edits[stop].new.start if stop < len(self.edits) else None]
        parts.append(as_printed(printed(rest)) if whole else _cut(rest, head=True, tail=False))
        return "".join(parts).strip()

    def _differs(self, edit: Edit) -> bool:
        """A space or a hyphen that one side lacks makes other words of the same letters."""
        old, new = (key_of(printed(side)) for side in self.sides(edit))
        is_restyled = len(old) >= MIN_IN_CAPITALS and old.upper() == new.upper() and (old.isupper() or new.isupper())
        return old != new and not is_restyled

    def _bridged(self, edits: list[Edit]) -> list[Edit]:
        """A rewritten phrase shares a "the" or a comma with the old one by chance."""
        joined: list[Edit] = []
        for edit in edits:
            last = joined[-1] if joined else None
            gap = edit.new.start - last.new.stop if last else MAX_BRIDGE + 1
            if last and gap <= MAX_BRIDGE and gap < min(_size(last), _size(edit)):
                joined[-1] = Edit(range(last.old.start, edit.old.stop), range(last.new.start, edit.new.stop))
            else:
                joined.append(edit)
        return joined


def removed(text: str) -> str:
    return f"[-{as_printed(text.strip())}-]" if text else ""


def added(text: str) -> str:
    return f"{{+{as_printed(text.strip())}+}}" if text else ""


def as_printed(text: str) -> str:
    """So that a document's own [- is not taken for a mark."""
    return _MARKS.sub(lambda bracket: bracket[0] + "\\" if bracket[0] in "[{" else "\\" + bracket[0], text)


def _figures(words: list[Word], edited: range) -> list[str]:
    """With their signs, and with the word after the edit, which may be a figure whose sign alone has changed."""
    reach = range(edited.start, min(edited.stop + 1, len(words)))
    return [_sign(words, at) + words[at].printed.strip() for at in reach if words[at].is_figure]


def _sign(words: list[Word], at: int) -> str:
    """The dash of "2-4" or "A-4" is none."""
    if not at or words[at - 1].key not in _SIGNS or words[at].printed.startswith(" "):
        return ""
    sign, before = words[at - 1].printed, words[at - 2].key if at > 1 else ""
    joins = not sign.startswith(" ") and before.isascii() and (before[-1:].isalnum() or before.endswith("%"))
    return "" if joins else sign.strip()


def _place(edit: Edit) -> tuple[int, int]:
    return edit.old.start, edit.new.start


def _size(edit: Edit) -> int:
    return max(len(edit.old), len(edit.new))


def _cut(words: list[Word], *, head: bool, tail: bool) -> str:
    reach = CONTEXT * (2 if any(is_wide(word.printed[-1]) for word in words[:CONTEXT]) else 1)
    if len(words) <= reach * (head + tail) + CONTEXT // 2:
        return as_printed(printed(words))
    return as_printed(printed(words[:reach]) * head + " …" + printed(words[-reach:]) * tail)
