"""Where things are kept: blobs and caches in folders, and the catalog in PostgreSQL."""
