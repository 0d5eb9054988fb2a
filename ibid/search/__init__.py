"""From a question to hits, and how well that works."""
