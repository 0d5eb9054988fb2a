"""A question for the latest prefers each organisation's newest documents."""

import re

import numpy as np

from ibid.index.bm25 import Mask, Numbers, Scores

OLDER = 0.8  # what is left of the weight of a document that is not the newest
YEAR_OLDER = 0.55  # and of that, if it is a year older; the first months count most
OLDEST = 0.35
OPINIONS_AGE = 4  # times as fast as reports: a broker revises them each quarter

_LATEST = re.compile(
    r"(?<!at the )\b(?:latest(?! practicable)|newest|most recent(?:ly)?|most up[ -]to[ -]date)\b"
    r"|\b(?:last|past)(?= (?:reported|available|(?:\w+ )?(?:fiscal |financial |full )?(?:years?|quarters?))\b)"
    r"|\b(?:currently|(?:right )?now(?=\W*$)|current(?= (?:target price|price target|rating|ceo|cfo|chair)))"
    r"|最新|最近|目前|当前|(?<![体表出实兑发呈展变付收])现[在任]|近(?=[两二三四五几\d]年)"
)
_WHOLE_YEAR = re.compile(r"\b(?:annual|years?|yearly|fy)\b|年")


def latest_in(folded: str) -> list[str]:
    """The words that ask for the latest."""
    return _LATEST.findall(folded)


def asks_for_a_whole_year(folded: str) -> bool:
    return _WHOLE_YEAR.search(folded) is not None


def recency(weights: Scores, times: Scores, owners: Numbers, opinions: Mask) -> Scores:
    """What is left of each weight. `times` are in years, and NaN for a document that is to keep all.

    An owner's newest is sought among those that fit the question best, so a later notice does not outdate a report.
    """
    dated = np.flatnonzero(~np.isnan(times))
    best, newest = np.zeros((2, owners.max(initial=0) + 1))
    np.maximum.at(best, owners[dated], weights[dated])
    fitting = dated[weights[dated] == best[owners[dated]]]
    np.maximum.at(newest, owners[fitting], times[fitting])
    age, factors = newest[owners[dated]] - times[dated], np.ones(len(weights))
    age *= np.where(opinions[dated], OPINIONS_AGE, 1)
    factors[dated] = np.where(age > 0, np.maximum(OLDER * YEAR_OLDER ** np.sqrt(age.clip(0)), OLDEST), 1)
    return factors
