"""Random changes to a real base and to a model of the access rules. `python -m tests.model` makes 20,000."""
