-- What a job's error says, as a kind with values.
ALTER TABLE jobs ADD problem jsonb;

-- A job used to stay held when its file no longer waited.
UPDATE jobs SET state = CASE WHEN EXISTS (
    SELECT FROM places JOIN entries USING (document)
    WHERE places.path = request ->> 'path' AND entries.data #>> '{content,sha256}' = request ->> 'sha256'
) THEN 'done' ELSE 'cancelled' END, error = NULL
WHERE state = 'held' AND NOT EXISTS (SELECT FROM waiting WHERE path = request ->> 'path' AND waiting.state = 'waiting');

ALTER TABLE releases ADD author text;
UPDATE releases SET author = actor FROM audit
WHERE action IN ('publish', 'build', 'import') AND split_part(detail, ':', 1) = 'r' || releases.id;
