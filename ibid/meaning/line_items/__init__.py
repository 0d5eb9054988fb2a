"""Line items: which row of which table each one is, and what follows from them across an organisation's documents.

`reading.ledger_of` makes a document's `Ledger` once, with its meaning. A `books.Book` answers from several ledgers.
"""
