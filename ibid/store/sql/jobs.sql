-- name: save_job
INSERT INTO jobs (id, queued_as, request, pages) VALUES (%(id)s, %(queued_as)s, %(request)s, %(pages)s);

-- name: jobs
-- A job whose worker has gone silent is waiting for the next one, whether or not there is any to say so.
SELECT jobs.id, request ->> 'name',
    CASE WHEN state = 'running' AND NOT coalesce(last_heartbeat > now() - %(silence)s::interval, false) THEN 'queued' ELSE state END,
    pages_done, pages, document, release, error, created_at
FROM jobs
LEFT JOIN procrastinate_jobs ON procrastinate_jobs.id = queued_as
LEFT JOIN procrastinate_workers ON procrastinate_workers.id = worker_id
WHERE (%(id)s::text IS NULL OR jobs.id = %(id)s)
    AND (%(collections)s::text[] IS NULL OR (request ->> 'realm' IS NOT NULL AND request -> 'collections' <@ to_jsonb(%(collections)s::text[])))
ORDER BY created_at DESC LIMIT %(limit)s;

-- name: unfinished_jobs
SELECT request ->> 'path', request ->> 'sha256' FROM jobs
WHERE state IN ('queued', 'running')
    AND (%(collections)s::text[] IS NULL OR request -> 'collections' <@ to_jsonb(%(collections)s::text[]));

-- name: start_job
UPDATE jobs SET state = 'running', attempts = attempts + 1, pages_done = 0
WHERE id = %(id)s AND state IN ('queued', 'running') RETURNING request, attempts;

-- name: advance_job
UPDATE jobs SET pages_done = least(%(pages_done)s, pages) WHERE id = %(id)s AND state = 'running' RETURNING true;

-- name: publish_job
-- In the release's own transaction: a job is either cancelled or published. A later upload to the path wins.
UPDATE jobs SET state = %(state)s, pages_done = pages WHERE id = %(id)s AND state = 'running' AND NOT EXISTS (
    SELECT FROM jobs AS later
    WHERE later.request ->> 'path' = jobs.request ->> 'path' AND later.created_at > jobs.created_at AND later.state = 'done'
) RETURNING true;

-- name: finish_job
UPDATE jobs SET state = %(state)s, document = %(document)s, release = %(release)s, error = %(error)s
WHERE id = %(id)s AND state <> 'cancelled';

-- name: cancel_job
UPDATE jobs SET state = 'cancelled' WHERE id = %(id)s AND state IN ('queued', 'running');

-- name: cancel_jobs_at
UPDATE jobs SET state = 'cancelled', error = 'The document was removed.'
WHERE state IN ('queued', 'running') AND request ->> 'path' = ANY (%(paths)s);

-- name: count_jobs
SELECT state, count(*) FROM jobs GROUP BY state;
