"""A release as one principal sees it, and the operations that read it."""
