-- name: at
SELECT path, data AS parsed, state, released_in FROM waiting WHERE path = ANY (%(paths)s);

-- name: in_states
SELECT path, data AS parsed, state, released_in FROM waiting WHERE state = ANY (%(states)s) ORDER BY path;

-- name: save
INSERT INTO waiting (path, data, state, released_in) VALUES (%(path)s, %(parsed)s, %(state)s, %(released_in)s)
ON CONFLICT (path) DO UPDATE SET data = excluded.data, state = excluded.state, released_in = excluded.released_in;

-- name: drop
DELETE FROM waiting WHERE path = ANY (%(paths)s);

-- name: drop_beyond_rollback
DELETE FROM waiting WHERE state = 'released' AND released_in <= (SELECT min(id) FROM releases);
