"""Seeded faults on real processes. `python -m tests.faults` runs 200; the tests run one of each kind."""
