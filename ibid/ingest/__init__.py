"""From a file to its canonical document. No database."""
