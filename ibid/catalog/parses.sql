-- name: canonicals
SELECT canonical FROM parses WHERE key = ANY (%(keys)s);

-- name: save
INSERT INTO parses (key, source, canonical) VALUES (%(key)s, %(source)s, %(canonical)s)
ON CONFLICT (key) DO UPDATE SET canonical = excluded.canonical;

-- name: drop_all_but
DELETE FROM parses WHERE NOT EXISTS (SELECT FROM unnest(%(keys)s::text[]) AS kept (key) WHERE kept.key = parses.key);
