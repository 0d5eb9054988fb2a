"""What a canonical document says: its facts, and the words that a field uses. No database."""
