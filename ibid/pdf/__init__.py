"""What a PDF itself says: its words and rules with their places, and its pages as pictures."""
