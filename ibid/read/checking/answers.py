"""What `check_text` gives."""

from pydantic import Field

from ibid.document import Data, Period
from ibid.meaning.claims.judgement import Verdict
from ibid.meaning.line_items.numbers import Source
from ibid.read.answers import Paged


class CheckedClaim(Data):
    text: str = Field(description="Its part of the sentence, or its cell: the checked text from `start` to `stop`")
    start: int
    stop: int
    number: str = Field(description="As written")
    organisation: str | None = Field(description="Whose number it was taken to be")
    item: str | None = Field(description="What it was taken to measure")
    period: Period | None = Field(description="Where the documents have a figure for it")
    compared_with: Period | None = Field(None, description="For a change: the period from which it is counted")
    verdict: Verdict
    message: str
    sources: list[Source] = Field(description="For a contradicted claim, what stands there instead")


class CheckedText(Paged):
    release: str
    confirmed: int = Field(description="These three count the claims of the whole text, on every page")
    contradicted: int
    cannot_tell: int
    claims: list[CheckedClaim]
