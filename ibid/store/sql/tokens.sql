-- name: save_token
-- A name is free again once its token has ended.
INSERT INTO tokens (name, hash, scope, collections, expires_at)
VALUES (%(name)s, %(hash)s, %(scope)s, %(collections)s, now() + %(lifetime)s::interval)
ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, scope = excluded.scope, collections = excluded.collections,
    created_at = now(), expires_at = excluded.expires_at, revoked_at = NULL
WHERE tokens.revoked_at IS NOT NULL OR tokens.expires_at < now()
RETURNING name;

-- name: valid_token
SELECT name, scope, collections, created_at, expires_at, revoked_at FROM tokens
WHERE hash = %(hash)s AND revoked_at IS NULL AND coalesce(expires_at > now(), true);

-- name: tokens
SELECT name, scope, collections, created_at, expires_at, revoked_at FROM tokens ORDER BY created_at;

-- name: revoke_token
UPDATE tokens SET revoked_at = coalesce(revoked_at, now()) WHERE name = %(name)s RETURNING name;

-- name: audit
INSERT INTO audit (actor, action, detail) VALUES (%(actor)s, %(action)s, %(detail)s);

-- name: audit_log
SELECT at, actor, action, detail FROM audit ORDER BY id DESC LIMIT %(limit)s;
