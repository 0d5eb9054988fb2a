"""The notes to the accounts, and the rows that point to them."""

from ibid.meaning.notes.rows import NoteLink, notes_of_row, notes_of_table
from ibid.meaning.notes.series import Note, Series, notes_named, series_of

__all__ = ["Note", "NoteLink", "Series", "notes_named", "notes_of_row", "notes_of_table", "series_of"]
