-- Access moves from documents to places and releases, and a release is stored as its difference from another.

-- `narrowings` counts the times that a document has lost readers, so that a loaded release can tell that it is behind.
-- `fed_release` is the highest number among the releases that it has imported.
ALTER TABLE base ADD narrowings bigint NOT NULL DEFAULT 0, ADD rules_noted boolean NOT NULL DEFAULT true,
    ADD fed_release integer NOT NULL DEFAULT 0;
UPDATE base SET rules_noted = fed, fed_release = (
    SELECT coalesce(max(substring(note FROM '^import of r([0-9]+)$')::integer), 0) FROM releases
);

-- catalog/documents.py explains the columns. `narrowed` is the base's `narrowings` at its last loss of readers.
ALTER TABLE documents ADD version integer NOT NULL DEFAULT 0, ADD sha256 text NOT NULL DEFAULT '',
    ADD losses jsonb NOT NULL DEFAULT '{}', ADD narrowed bigint NOT NULL DEFAULT 0;
CREATE INDEX ON documents (narrowed);
UPDATE documents SET version = latest.version, sha256 = latest.data -> 'content' ->> 'sha256'
FROM (SELECT DISTINCT ON (document) * FROM entries ORDER BY document, version DESC, id DESC) AS latest
WHERE latest.document = documents.id;

-- Where a file is or was, with what has been decided about it. catalog/places.py explains the columns.
CREATE TABLE places (
    path text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    document text,
    collections text[],
    chosen boolean NOT NULL DEFAULT false,
    file_for text[],
    ruled jsonb NOT NULL DEFAULT '{}',
    facts jsonb NOT NULL DEFAULT '{}',
    seen text,
    stamp text,
    present boolean NOT NULL DEFAULT true,
    withheld boolean NOT NULL DEFAULT false,
    purged text[] NOT NULL DEFAULT '{}',
    kept jsonb,
    failure text
);
CREATE INDEX ON places (document);
CREATE INDEX ON places (name);
CREATE INDEX ON places (seen);
CREATE INDEX ON places (stamp);
CREATE INDEX ON places (path) WHERE failure IS NOT NULL OR collections IS NULL;

-- The collections that `add FOLDER --collection` named, when `after` was the newest release.
CREATE TABLE folders (
    path text PRIMARY KEY,
    collections text[] NOT NULL,
    after integer NOT NULL
);

-- A link that signs one browser in.
CREATE TABLE sign_ins (
    hash text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

CREATE TEMPORARY TABLE listed ON COMMIT DROP AS
SELECT entries.*, max(release) AS newest,
    bool_or(release = (SELECT release FROM activations ORDER BY position DESC LIMIT 1)) AS active
FROM entries JOIN release_entries ON entry = entries.id GROUP BY entries.id;
CREATE TEMPORARY TABLE moved_by_hand ON COMMIT DROP AS
SELECT DISTINCT split_part(detail, ' ', 1) AS document FROM audit
WHERE action = 'set' AND detail NOT LIKE '% collections=None';
ANALYZE listed, moved_by_hand;

UPDATE audit SET detail = split_part(detail, ' ', 1) || ' (purged)' WHERE action = 'set' AND EXISTS (
    SELECT FROM audit AS purge WHERE purge.action = 'purge ' || split_part(audit.detail, ' ', 1) AND purge.id > audit.id
);

-- A document that has had several paths, and has several collections, does not say which path was meant for which.
-- The last bytes that came from a path count as seen, so what was removed or rolled back stays out.
WITH paths AS (
    SELECT listed.*, path FROM listed, jsonb_array_elements_text(data -> 'paths') AS path
), holders AS (
    SELECT DISTINCT ON (path) * FROM paths ORDER BY path, active DESC, newest DESC
), last_bytes AS (
    SELECT DISTINCT ON (path) path, data -> 'content' ->> 'sha256' AS seen FROM paths ORDER BY path, newest DESC
), history AS (
    SELECT document, bool_or(active) AS lives, max(newest) AS last_listed,
        bool_or(jsonb_array_length(data -> 'paths') > 1) AS had_twins
    FROM listed GROUP BY document
), removals AS (
    SELECT detail FROM audit WHERE action = 'remove'
)
INSERT INTO places (path, name, document, collections, chosen, seen, present, withheld, kept)
SELECT path,
    CASE WHEN path = data -> 'paths' ->> 0 OR path LIKE '%://%' THEN data ->> 'name'
        ELSE regexp_replace(path, '^.*[/\\]', '') END,
    CASE WHEN active OR (NOT lives AND newest = last_listed) THEN document END,
    CASE WHEN NOT (had_twins AND cardinality(collections) > 1) THEN collections END,
    collections <> '{default}' OR document IN (SELECT document FROM moved_by_hand),
    seen,
    active,
    NOT active AND (
        newest > (SELECT release FROM activations ORDER BY position DESC LIMIT 1)
        OR EXISTS (SELECT FROM removals WHERE strpos(', ' || detail || ', ', ', ' || path || ', ') > 0)
    ),
    CASE WHEN NOT lives AND newest = last_listed THEN data END
FROM holders JOIN last_bytes USING (path) JOIN history USING (document) JOIN documents ON documents.id = document;

-- A waiting file at a new path that named no collection is as private as a document with its bytes.
INSERT INTO places (path, name, collections)
SELECT path, data ->> 'name', coalesce((
    SELECT collections FROM listed JOIN documents ON documents.id = document
    WHERE active AND listed.data -> 'content' ->> 'sha256' = pending.data -> 'content' ->> 'sha256' LIMIT 1
), '{default}')
FROM pending ON CONFLICT DO NOTHING;

-- A next version goes where a person has moved its document. Otherwise it gets its rule's collections, or those that
-- were named beside its document's.
UPDATE places SET
    collections = CASE
        WHEN named = '{}' OR (is_published AND places.document IN (SELECT document FROM moved_by_hand)) THEN collections
        WHEN NOT is_published OR (data ->> 'exclusive')::boolean THEN named
        ELSE ARRAY(SELECT unnest(named) UNION SELECT unnest(collections) ORDER BY 1)
    END,
    chosen = chosen OR named <> '{}',
    facts = data -> 'set_facts', seen = data -> 'content' ->> 'sha256', present = true, withheld = false
FROM (
    SELECT path, data, ARRAY(SELECT jsonb_array_elements_text(data -> 'collections')) AS named,
        present AND document IS NOT NULL AS is_published
    FROM pending JOIN places USING (path)
) AS next
WHERE next.path = places.path;

-- `released_in` is the release that a review let a held file into. It waits again if that is rolled back.
ALTER TABLE pending RENAME TO waiting;
ALTER TABLE waiting DROP held, ADD released_in integer,
    ADD state text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'absent', 'released'));
UPDATE waiting SET data = data - ARRAY['path', 'set_facts', 'collections', 'exclusive'];

ALTER TABLE jobs ADD outcome text, ADD replaced jsonb, ADD access jsonb NOT NULL DEFAULT '[]';
INSERT INTO places (path, name, collections, chosen)
SELECT request ->> 'path', request ->> 'name', ARRAY(SELECT jsonb_array_elements_text(request -> 'collections')), true
FROM jobs WHERE state IN ('queued', 'running') ON CONFLICT DO NOTHING;
UPDATE jobs SET request = request - ARRAY['actor', 'realm'] || jsonb_build_object(
    'found_in', request -> 'collections',
    'sender', request -> 'actor',
    'sender_collections', CASE WHEN request ->> 'realm' IS NOT NULL THEN request -> 'collections' END
);

-- A row overrides what the release's parent lists for that document, and one without an entry takes it out.
-- `given` are the collections that had the document when the release was made, and `collections` those of them that
-- have not lost it since.
ALTER TABLE releases ADD parent integer REFERENCES releases;
UPDATE releases SET parent = (SELECT max(id) FROM releases AS earlier WHERE earlier.id < releases.id);
CREATE TABLE listings (
    release integer NOT NULL REFERENCES releases ON DELETE CASCADE,
    document text NOT NULL REFERENCES documents,
    entry integer REFERENCES entries,
    chunk_set integer REFERENCES chunk_sets,
    given text[] NOT NULL DEFAULT '{}',
    collections text[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (release, document)
);
CREATE INDEX ON listings (document);
CREATE INDEX ON listings (entry);
CREATE INDEX ON listings (chunk_set);
WITH own AS (
    SELECT release, document, entry, chunk_set FROM release_entries JOIN entries ON entries.id = entry
), inherited AS (
    SELECT releases.id AS release, document, entry, chunk_set FROM own JOIN releases ON parent = own.release
)
INSERT INTO listings (release, document, entry, chunk_set, collections)
SELECT release, document, own.entry, own.chunk_set, CASE WHEN own.entry IS NULL THEN '{}' ELSE collections END
FROM own FULL JOIN inherited USING (release, document) JOIN documents ON documents.id = document
WHERE (own.entry, own.chunk_set) IS DISTINCT FROM (inherited.entry, inherited.chunk_set);
UPDATE listings SET given = collections;
DROP TABLE release_entries;
