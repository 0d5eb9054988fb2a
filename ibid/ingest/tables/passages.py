"""Running text near a table, which must not be taken for its labels."""

from itertools import pairwise, starmap

from ibid.ingest.tables.patterns import Kind
from ibid.ingest.tables.phrases import Phrase
from ibid.ingest.tables.stacks import Line, Stack
from ibid.text import is_wide, weight

MIN_LINES = 3
MIN_LINE_WEIGHT = 4
MIN_WIDE_WEIGHT = 12  # Chinese has no capitals to tell a label from the next line of a sentence
MAX_PITCH = 2.1  # ems
MAX_INDENT = 2.5  # ems
FULL = 0.7  # of the next line's length
MIN_FLOW = 0.6
LEVEL = 0.2  # ems by which a label may miss the baseline of its figures
OTHER_SIZE = 0.08

Passage = list[Phrase]


def find_passages(lines: list[Line]) -> list[Passage]:
    """Lines that each run on into the next."""
    passages: list[Passage] = []
    growing: list[Passage] = []
    for line in lines:
        growing = [passage for passage in growing if line[0].y - passage[-1].y < MAX_PITCH * passage[-1].size]
        for phrase in line:
            if host := next((passage for passage in growing if _follows(passage[-1], phrase)), None):
                host.append(phrase)
            elif phrase.kind is Kind.TEXT:
                passages.append([phrase])
                growing.append(passages[-1])
    return [passage for passage in passages if len(passage) >= MIN_LINES and _flows(passage)]


def _follows(above: Phrase, below: Phrase) -> bool:
    if abs(above.x0 - below.x0) > MAX_INDENT * above.size or abs(above.size - below.size) > 0.3 or below.y <= above.y:
        return False
    return above.x1 - above.x0 >= FULL * (below.x1 - below.x0) and weight(above.text) >= MIN_LINE_WEIGHT


def _flows(passage: Passage) -> bool:
    """Whether its lines continue each other's sentences, as labels under each other do not."""

    def continues(above: Phrase, below: Phrase) -> bool:
        if is_wide(below.text[0]):
            return weight(above.text) >= MIN_WIDE_WEIGHT and above.x1 > below.x1 - above.size and "，" in above.text
        return below.text[0].islower()

    return sum(starmap(continues, pairwise(passage))) >= MIN_FLOW * (len(passage) - 1)


def foreign_to(stack: Stack, passages: list[Passage]) -> set[Phrase]:
    """The lines of the passages that stand beside the figures and keep no step with their rows."""
    rows = list({run.line: run.values[0] for run in stack.runs}.values())
    foreign = set()
    for passage in passages:
        first, last = passage[0], passage[-1]
        beside = [row for row in rows if first.top < row.y < last.bottom]
        if not beside or any(p.x0 < end and p.x1 > start for p in passage for start, end in stack.columns):
            continue
        level = sum(any(abs(p.y - row.y) < LEVEL * row.size for p in passage) for row in beside)
        reaches_beyond = first.y < rows[0].top - first.size or last.y > rows[-1].bottom + first.size
        other_size = abs(first.size / beside[0].size - 1) > OTHER_SIZE
        if (len(beside) > 1 and (level < len(beside) or other_size)) or (reaches_beyond and other_size):
            foreign.update(passage)
    return foreign
