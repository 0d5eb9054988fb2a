"""The chunks of documents, with their terms and vectors."""
