-- name: records
SELECT id, collections, version, sha256, losses FROM documents WHERE id = ANY (%(ids)s);

-- name: losses
SELECT id, losses FROM documents WHERE losses <> '{}';

-- name: save
INSERT INTO documents (id, collections, version, sha256, losses)
VALUES (%(id)s, %(collections)s, %(version)s, %(sha256)s, %(losses)s)
ON CONFLICT (id) DO UPDATE
SET (collections, version, sha256, losses) = (excluded.collections, excluded.version, excluded.sha256, excluded.losses);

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
