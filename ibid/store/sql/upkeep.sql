-- name: hold_off_pruning
SELECT pg_advisory_lock_shared(%(lock)s);

-- name: try_pruning
-- Only tried: a request that waits in the queue would block a writer that holds the shared lock and asks again.
SELECT pg_try_advisory_lock(%(lock)s);

-- name: database_identity
SELECT datname, oid, system_identifier FROM pg_database, pg_control_system() WHERE datname = current_database();

-- name: is_fed
SELECT fed FROM base;

-- name: mark_fed
UPDATE base SET fed = true;

-- name: is_unused
SELECT NOT EXISTS (SELECT FROM releases) AND NOT EXISTS (SELECT FROM pending) AND NOT EXISTS (SELECT FROM jobs);

-- name: kept_entries
SELECT data, array_agg(release ORDER BY release) FROM entries JOIN release_entries ON entry = entries.id
GROUP BY entries.id ORDER BY entries.id;

-- name: drop_releases
DELETE FROM releases WHERE id = ANY (%(ids)s::integer[]);

-- name: drop_unlisted
DELETE FROM activations WHERE position IN (
    SELECT position FROM (SELECT position, release = lag(release) OVER (ORDER BY position) AS again FROM activations) AS stack
    WHERE again
);
DELETE FROM entries WHERE NOT EXISTS (SELECT FROM release_entries WHERE entry = entries.id);
DELETE FROM documents WHERE NOT EXISTS (SELECT FROM entries WHERE document = documents.id);
DELETE FROM parses WHERE key NOT IN (
    SELECT data -> 'content' ->> 'parse' FROM entries UNION SELECT data -> 'content' ->> 'parse' FROM pending
);
DELETE FROM chunk_sets WHERE NOT EXISTS (SELECT FROM release_entries WHERE chunk_set = chunk_sets.id)
    AND canonical NOT IN (SELECT data -> 'content' ->> 'canonical' FROM pending);

-- name: drop_unused_vectors
DELETE FROM {vectors} WHERE NOT EXISTS (SELECT FROM windows WHERE vector = key AND embedder = %(embedder)s);

-- name: drop_jobs_of
DELETE FROM jobs WHERE request ->> 'path' = ANY (%(paths)s) OR request ->> 'sha256' = ANY (%(sources)s);

-- name: rewrite_tables
-- Deleted rows stay in PostgreSQL's files until these are written anew.
VACUUM FULL chunks, chunk_sets, entries, pending, jobs;

-- name: parsed_canonicals
SELECT canonical FROM parses WHERE key = ANY (%(keys)s);

-- name: embedders
SELECT id, dimensions FROM embedders ORDER BY id;

-- name: vectors_of_set
SELECT ordinal, vector, embedding FROM windows JOIN {vectors} ON key = vector
WHERE embedder = %(embedder)s AND chunk_set = %(chunk_set)s ORDER BY ordinal, vector;

-- name: one_snapshot
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;

-- name: own_tables
-- In the order of their creation, which puts each after those that it refers to. The queue is made again from `jobs`.
SELECT relname FROM pg_class WHERE relnamespace = 'ibid'::regnamespace AND relkind = 'r'
    AND relname NOT LIKE 'procrastinate%' AND relname <> 'migrations' ORDER BY oid;

-- name: drop_schema
DROP SCHEMA ibid CASCADE;

-- name: identities
SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'ibid' AND is_identity = 'YES'
    AND table_name NOT LIKE 'procrastinate%';

-- name: continue_identity
SELECT setval(pg_get_serial_sequence(%(table)s, %(column)s), coalesce(max({column}), 0) + 1, false) FROM {table};

-- name: rename_base
UPDATE base SET id = %(id)s, blob_url = %(blob_url)s;

-- name: reset_jobs
UPDATE jobs SET queued_as = NULL, state = CASE state WHEN 'running' THEN 'queued' ELSE state END RETURNING id, state;

-- name: requeue_job
UPDATE jobs SET queued_as = %(queued_as)s WHERE id = %(id)s;
