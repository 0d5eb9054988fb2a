-- What a canonical document means is kept with its chunks, which depend on the same things. Older sets have none.
ALTER TABLE chunk_sets ADD COLUMN meaning bytea;
