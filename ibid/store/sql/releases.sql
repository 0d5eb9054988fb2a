-- name: active_release
SELECT release FROM activations ORDER BY position DESC LIMIT 1;

-- name: releases
SELECT id, hash, config, documents, note, created_at FROM releases
WHERE %(id)s::integer IS NULL OR id = %(id)s ORDER BY id;

-- name: release_entries
SELECT hash, chunk_set FROM release_entries JOIN entries ON entries.id = entry WHERE release = %(release)s;

-- name: entries
SELECT hash, data::text FROM entries WHERE hash = ANY (%(hashes)s);

-- name: save_entry
INSERT INTO entries (hash, document, version, data) VALUES (%(hash)s, %(document)s, %(version)s, %(data)s)
ON CONFLICT DO NOTHING;

-- name: save_release
-- Numbered under the publishing lock, and not by a sequence, so that a failed attempt leaves no gap.
WITH counted AS (UPDATE base SET last_release = last_release + 1 RETURNING last_release)
INSERT INTO releases (id, hash, config, documents, note)
SELECT last_release, %(hash)s, %(config)s, %(documents)s, %(note)s FROM counted
RETURNING id;

-- name: fill_release
INSERT INTO release_entries (release, entry, chunk_set)
SELECT %(release)s, entries.id, chunk_set
FROM unnest(%(hashes)s::text[], %(chunk_sets)s::integer[]) AS listed (hash, chunk_set) JOIN entries USING (hash);

-- name: activate
INSERT INTO activations (release) VALUES (%(release)s);

-- name: roll_back
DELETE FROM activations
WHERE position = (SELECT max(position) FROM activations) AND (SELECT count(*) FROM activations) > 1
RETURNING release;

-- name: documents_in_collections
SELECT release, count(*) FROM release_entries JOIN entries ON entries.id = entry JOIN documents ON documents.id = document
WHERE collections && %(collections)s::text[] GROUP BY release;
