-- name: embedder
SELECT id, dimensions FROM embedders WHERE key = %(key)s;

-- name: save_embedder
INSERT INTO embedders (key, dimensions) VALUES (%(key)s, %(dimensions)s) ON CONFLICT DO NOTHING RETURNING id;

-- name: create_vectors
-- Plain storage keeps a vector in its row, where a scan reads it without a second look-up. 4,000 halves just fit.
CREATE TABLE {vectors} (key bigint PRIMARY KEY, embedding halfvec({dimensions}) NOT NULL);
ALTER TABLE {vectors} ALTER COLUMN embedding SET STORAGE PLAIN;

-- name: index_vectors
CREATE INDEX IF NOT EXISTS {graph} ON {vectors} USING hnsw (embedding halfvec_ip_ops);
ANALYZE {vectors}, windows;

-- name: has_relation
SELECT to_regclass(%(name)s) IS NOT NULL;

-- name: count_vectors
SELECT count(*) FROM {vectors};

-- name: build_in_memory
SELECT set_config('maintenance_work_mem', %(memory)s, true),
    set_config('max_parallel_maintenance_workers', %(workers)s, true);

-- name: known_vectors
SELECT key FROM {vectors} WHERE key = ANY (%(keys)s::bigint[]);

-- name: save_vector
INSERT INTO {vectors} (key, embedding) VALUES (%(key)s, %(embedding)b) ON CONFLICT DO NOTHING;

-- name: mark_embedded
INSERT INTO embedded (embedder, chunk_set, checksum)
SELECT %(embedder)s, %(chunk_set)s,
    bit_xor(window_checksum(ordinal, vector, (SELECT embedding FROM {vectors} WHERE key = vector)))
FROM (SELECT DISTINCT * FROM unnest(%(ordinals)s::integer[], %(vectors)s::bigint[])) AS listed (ordinal, vector)
ON CONFLICT DO NOTHING RETURNING true;

-- name: save_windows
INSERT INTO windows (embedder, chunk_set, ordinal, vector)
SELECT DISTINCT %(embedder)s::integer, %(chunk_set)s::integer, * FROM unnest(%(ordinals)s::integer[], %(vectors)s::bigint[]);

-- name: check_vectors
SELECT count(DISTINCT ordinal), bool_and(coalesce(abs(l2_norm(embedding) - 1) < 0.01, false))
    AND (checksum IS NULL OR checksum = bit_xor(window_checksum(ordinal, vector, embedding)))
FROM embedded JOIN windows USING (embedder, chunk_set) LEFT JOIN {vectors} ON key = vector
WHERE embedder = %(embedder)s AND chunk_set = %(chunk_set)s GROUP BY checksum;

-- name: nearest_exactly
-- Adding 0 keeps the planner off the HNSW index.
SELECT chunk_set, ordinal, (embedding <#> %(query)b) + 0 AS distance
FROM windows JOIN {vectors} ON key = vector
WHERE embedder = %(embedder)s AND chunk_set = ANY (%(chunk_sets)s::integer[])
ORDER BY distance, vector, ordinal LIMIT %(limit)s;

-- name: nearest_among_few
-- For a small share of the documents, where the planner would still read every vector to join them.
SELECT chunk_set, ordinal, (SELECT embedding <#> %(query)b FROM {vectors} WHERE key = vector) AS distance
FROM windows WHERE embedder = %(embedder)s AND chunk_set = ANY (%(chunk_sets)s::integer[])
ORDER BY distance, vector, ordinal LIMIT %(limit)s;

-- name: nearest_windows
SELECT (
    SELECT vector FROM windows
    WHERE embedder = %(embedder)s AND chunk_set = listed.chunk_set AND ordinal = listed.ordinal
    ORDER BY (SELECT embedding <#> %(query)b FROM {vectors} WHERE key = vector), vector LIMIT 1
)
FROM unnest(%(chunk_sets)s::integer[], %(ordinals)s::integer[]) WITH ORDINALITY AS listed (chunk_set, ordinal, place)
ORDER BY place;

-- name: prefer_hnsw
SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', %(breadth)s, true),
    set_config('enable_sort', 'off', true), set_config('jit', 'off', true);

-- name: nearest_by_hnsw
-- OFFSET 0 keeps the test for membership a filter on the index scan, and not a join that the planner may reorder.
-- `members` has a bit for each chunk set, and one `beyond` them for all that came later.
WITH nearest AS MATERIALIZED (
    SELECT key, embedding <#> %(query)b AS distance FROM {vectors}
    WHERE EXISTS (
        SELECT FROM windows
        WHERE vector = key AND embedder = %(embedder)s AND get_bit(%(members)b, least(chunk_set, %(beyond)s)) = 1
        OFFSET 0
    )
    ORDER BY distance LIMIT %(limit)s
)
SELECT chunk_set, ordinal, distance FROM nearest JOIN windows ON vector = key
WHERE embedder = %(embedder)s AND get_bit(%(members)b, least(chunk_set, %(beyond)s)) = 1;

-- name: embedders
SELECT id, dimensions FROM embedders ORDER BY id;

-- name: vectors_of_set
SELECT ordinal, vector, embedding FROM windows JOIN {vectors} ON key = vector
WHERE embedder = %(embedder)s AND chunk_set = %(chunk_set)s ORDER BY ordinal, vector;

-- name: drop_unused_vectors
DELETE FROM {vectors} WHERE NOT EXISTS (SELECT FROM windows WHERE vector = key AND embedder = %(embedder)s);
