"""The organisations that a text names: those that the reader's documents are of, and those that they lack.

There is no list of companies. `latin` and `chinese` guess at names by their look and their place in the sentence. A
guess that is none of the reader's organisations is missing, unless their documents answer for it (`judging`).
"""
