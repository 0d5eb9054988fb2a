"""KnowledgeBase: what can be done with a base, and who may see what."""

from ibid.base.access import Access
from ibid.base.checking import Checking
from ibid.base.reading import Reading
from ibid.base.reviewing import Reviewing


class KnowledgeBase(Checking, Reviewing, Reading, Access):
    """A base, opened. It can be shared between threads; close it, or use it in a `with` block."""
