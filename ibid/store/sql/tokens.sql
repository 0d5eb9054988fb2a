-- name: save_token
-- A name is free again once its token is revoked.
INSERT INTO tokens (name, hash) VALUES (%(name)s, %(hash)s)
ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, created_at = now(), revoked_at = NULL
WHERE tokens.revoked_at IS NOT NULL
RETURNING name;

-- name: token_holder
SELECT name FROM tokens WHERE hash = %(hash)s AND revoked_at IS NULL;

-- name: tokens
SELECT name, created_at, revoked_at FROM tokens ORDER BY created_at;

-- name: revoke_token
UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE name = %(name)s RETURNING name;
