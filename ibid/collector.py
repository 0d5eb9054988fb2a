"""Python's garbage collector, in the processes that are ibid's own."""

import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # Python 3.11 has 700


def collect_less_often() -> None:
    """Words and cells come by the million and form few cycles. Looking for those took a tenth of a parse."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
