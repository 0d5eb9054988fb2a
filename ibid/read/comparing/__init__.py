"""What changed from one document, or one of its sections, to another."""
