-- name: chunk_sets
SELECT key, id, EXISTS (
    SELECT FROM embedded JOIN embedders ON embedders.id = embedder
    WHERE chunk_set = chunk_sets.id AND embedders.key = %(embedder)s
) FROM chunk_sets WHERE key = ANY (%(keys)s);

-- name: save_chunk_set
INSERT INTO chunk_sets (key, canonical, postings, meaning) VALUES (%(key)s, %(canonical)s, %(postings)b, %(meaning)b)
ON CONFLICT DO NOTHING RETURNING id;

-- name: chunk_set
SELECT id FROM chunk_sets WHERE key = %(key)s;

-- name: copy_chunks
COPY chunks (chunk_set, ordinal, data) FROM STDIN;

-- name: meaning
SELECT meaning FROM chunk_sets WHERE key = %(key)s;

-- name: postings
SELECT postings FROM chunk_sets WHERE id = ANY (%(ids)s) ORDER BY id;

-- name: postings_sizes
SELECT id, octet_length(postings) FROM chunk_sets WHERE id = ANY (%(ids)s);

-- name: chunks
SELECT chunk_set, ordinal, data::text
FROM unnest(%(chunk_sets)s::integer[], %(ordinals)s::integer[]) AS wanted (chunk_set, ordinal)
JOIN chunks USING (chunk_set, ordinal);

-- name: chunks_of_set
SELECT data::text FROM chunks WHERE chunk_set = %(chunk_set)s ORDER BY ordinal;

-- name: drop_unlisted
DELETE FROM chunk_sets WHERE NOT EXISTS (SELECT FROM listings WHERE chunk_set = chunk_sets.id)
    AND canonical NOT IN (SELECT unnest(%(spared)s::text[]));
