"""Parsing and embedding on a Ray cluster, with the functions that one machine uses."""
