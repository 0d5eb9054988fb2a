"""A text's claims against what documents have: the same thing, in the same period, and then the same number."""
