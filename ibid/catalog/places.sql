-- name: at
-- With the other places of their documents.
SELECT * FROM places WHERE path = ANY (%(paths)s)
UNION
SELECT * FROM places WHERE document = ANY (%(documents)s::text[] || ARRAY(SELECT document FROM places WHERE path = ANY (%(paths)s)));

-- name: under
SELECT * FROM places WHERE starts_with(path, %(prefix)s);

-- name: that_had
SELECT * FROM places WHERE seen = ANY (%(hashes)s) OR stamp = ANY (%(stamps)s);

-- name: called
SELECT * FROM places WHERE name = %(name)s OR document = %(given)s OR path = %(given)s ORDER BY path;

-- name: unsettled
SELECT * FROM places WHERE failure IS NOT NULL OR collections IS NULL
UNION
SELECT * FROM places WHERE path IN (
    SELECT path FROM waiting WHERE state = 'waiting'
    UNION SELECT request ->> 'path' FROM jobs WHERE state IN ('queued', 'running')
)
ORDER BY path;

-- name: outside_uploads
SELECT * FROM places WHERE NOT starts_with(path, 'upload:');

-- name: remembering
SELECT * FROM places WHERE kept IS NOT NULL;

-- name: save
INSERT INTO places SELECT * FROM jsonb_populate_recordset(null::places, %(places)s);

-- name: drop
DELETE FROM places WHERE path = ANY (%(paths)s);

-- name: folders
SELECT path, collections, after FROM folders;

-- name: save_folder
INSERT INTO folders (path, collections, after) VALUES (%(path)s, %(collections)s, %(after)s)
ON CONFLICT (path) DO UPDATE SET collections = excluded.collections, after = excluded.after;

-- name: drop_folders
DELETE FROM folders WHERE path = ANY (%(paths)s);
