-- name: headers
SELECT id AS number, parent, hash, config, documents, note, author, created_at FROM releases
WHERE %(id)s::integer IS NULL OR id = %(id)s ORDER BY id;

-- name: lineage
-- The release, its parent and so on, up to the first that is `known`.
WITH RECURSIVE line AS (
    SELECT id, parent FROM releases WHERE id = %(release)s
    UNION ALL
    SELECT releases.id, releases.parent FROM line JOIN releases ON releases.id = line.parent
    WHERE line.id <> ALL (%(known)s::integer[])
)
SELECT id FROM line ORDER BY id DESC;

-- name: listings
-- A parent is older than its child, so of a lineage's rows for a document the newest counts.
SELECT DISTINCT ON (listings.document) listings.document, hash, data::text, chunk_set, collections
FROM listings LEFT JOIN entries ON entries.id = entry
WHERE release = ANY (%(releases)s::integer[]) ORDER BY listings.document, release DESC;

-- name: narrowed_since
SELECT id FROM documents WHERE narrowed > %(since)s;

-- name: readers
SELECT DISTINCT ON (document) document, collections FROM listings
WHERE document = ANY (%(documents)s) AND release = ANY (%(releases)s::integer[]) ORDER BY document, release DESC;

-- name: first_readers
SELECT given FROM listings WHERE document = %(document)s AND release = ANY (%(releases)s::integer[])
ORDER BY release DESC LIMIT 1;

-- name: disown
UPDATE listings SET given = ARRAY(SELECT unnest(given) EXCEPT SELECT unnest(%(taken)s::text[]))
WHERE document = %(document)s AND NOT given <@ %(taken)s::text[];

-- name: rows_within
-- Every row of the documents that these collections read in any release.
SELECT release, document, entry IS NOT NULL AND collections && %(collections)s::text[] FROM listings
WHERE document IN (SELECT document FROM listings WHERE collections && %(collections)s::text[]);

-- name: rows_around
-- Every row of the documents that these releases list otherwise than their parents do.
SELECT release, document, entry, collections FROM listings
WHERE document IN (SELECT document FROM listings WHERE release = ANY (%(releases)s::integer[]));

-- name: entries
SELECT id, data::text FROM entries WHERE id = ANY (%(ids)s::integer[]);

-- name: active_before
SELECT release FROM activations ORDER BY position DESC OFFSET 1 LIMIT 1;

-- name: rows_of
SELECT release, entry IS NOT NULL FROM listings WHERE document = %(document)s;

-- name: versions_of
SELECT release, config, data AS entry, collections AS readers
FROM listings JOIN entries ON entries.id = entry JOIN releases ON releases.id = release
WHERE listings.document = %(document)s ORDER BY release DESC;

-- name: kept_entries
SELECT data::text FROM entries ORDER BY id;

-- name: save_entry
INSERT INTO entries (hash, document, version, data) VALUES (%(hash)s, %(document)s, %(version)s, %(data)s)
ON CONFLICT DO NOTHING;

-- name: save_release
-- Numbered under the publishing lock, and not by a sequence, so that a failed attempt leaves no gap.
WITH counted AS (UPDATE base SET last_release = last_release + 1 RETURNING last_release)
INSERT INTO releases (id, parent, hash, config, documents, note, author)
SELECT last_release, %(parent)s, %(hash)s, %(config)s, %(documents)s, %(note)s, %(author)s FROM counted
RETURNING id;

-- name: save_listing
INSERT INTO listings (release, document, entry, chunk_set, given, collections) VALUES (
    %(release)s, %(document)s, (SELECT id FROM entries WHERE hash = %(hash)s), %(chunk_set)s, %(readers)s, %(readers)s
);

-- name: activate
INSERT INTO activations (release) VALUES (%(release)s);

-- name: roll_back
DELETE FROM activations
WHERE position = (SELECT max(position) FROM activations);

-- name: inherit
INSERT INTO listings (release, document, entry, chunk_set, given, collections)
SELECT DISTINCT ON (document) %(heir)s, document, entry, chunk_set, given, collections FROM listings
WHERE release = ANY (%(ancestors)s::integer[]) ORDER BY document, release DESC
ON CONFLICT DO NOTHING;

-- name: set_parent
UPDATE releases SET parent = %(parent)s WHERE id = %(release)s;

-- name: drop
DELETE FROM releases WHERE id = ANY (%(ids)s::integer[]);

-- name: drop_unlisted
DELETE FROM activations WHERE position IN (
    SELECT position FROM (SELECT position, release = lag(release) OVER (ORDER BY position) AS again FROM activations) AS stack
    WHERE again
);
DELETE FROM listings WHERE entry IS NULL AND release IN (SELECT id FROM releases WHERE parent IS NULL);
DELETE FROM entries WHERE NOT EXISTS (SELECT FROM listings WHERE entry = entries.id);
