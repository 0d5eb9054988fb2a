-- name: claim_base
-- The first base to open a database owns it.
INSERT INTO base (id, blob_url) VALUES (%(id)s, %(blob_url)s) ON CONFLICT DO NOTHING;

-- name: base
SELECT id, parser, blob_url FROM base;

-- name: pin_parser
UPDATE base SET parser = %(parser)s WHERE parser IS NULL OR %(again)s;

-- name: parse
SELECT canonical FROM parses WHERE key = %(key)s;

-- name: save_parse
INSERT INTO parses (key, source, canonical) VALUES (%(key)s, %(source)s, %(canonical)s)
ON CONFLICT (key) DO UPDATE SET canonical = excluded.canonical;

-- name: pending
SELECT held, data FROM pending ORDER BY path;

-- name: save_pending
INSERT INTO pending (path, held, data) VALUES (%(path)s, %(held)s, %(data)s)
ON CONFLICT (path) DO UPDATE SET held = excluded.held, data = excluded.data;

-- name: clear_pending
DELETE FROM pending WHERE path = ANY (%(paths)s);

-- name: collections
SELECT id, collections FROM documents;

-- name: save_document
INSERT INTO documents (id, collections) VALUES (%(id)s, %(collections)s)
ON CONFLICT (id) DO UPDATE SET collections = excluded.collections;

-- name: latest_version
SELECT data FROM entries WHERE document = %(document)s ORDER BY version DESC, id DESC LIMIT 1;
