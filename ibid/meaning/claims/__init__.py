"""Does a document say what a claim says? Confirmed only when all that the claim states was checked."""

from ibid.meaning.claims.judge import Judge
from ibid.meaning.claims.judgement import Claim, Judgement

__all__ = ["Claim", "Judge", "Judgement"]
