"""From canonical documents to releases, and from a question to its hits."""
