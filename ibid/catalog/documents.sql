-- name: records
SELECT id, collections, version, sha256 FROM documents WHERE id = ANY (%(ids)s);

-- name: save
INSERT INTO documents (id, collections, version, sha256) VALUES (%(id)s, %(collections)s, %(version)s, %(sha256)s)
ON CONFLICT (id) DO UPDATE SET collections = excluded.collections, version = excluded.version, sha256 = excluded.sha256;

-- name: narrow
WITH allowed AS (
    SELECT key AS document, ARRAY(SELECT jsonb_array_elements_text(value)) AS collections FROM jsonb_each(%(allowed)s)
)
UPDATE listings SET collections = ARRAY(SELECT unnest(listings.collections) INTERSECT SELECT unnest(allowed.collections))
FROM allowed WHERE listings.document = ANY (%(ids)s) AND listings.document = allowed.document
    AND NOT listings.collections <@ allowed.collections
RETURNING listings.document;

-- name: count_narrowing
WITH counted AS (UPDATE base SET narrowings = narrowings + 1 RETURNING narrowings)
UPDATE documents SET narrowed = narrowings FROM counted WHERE id = ANY (%(ids)s);
