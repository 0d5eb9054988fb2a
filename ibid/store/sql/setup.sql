-- name: lock
SELECT pg_advisory_xact_lock(%(lock)s);

-- name: prerequisites
SELECT to_regclass('ibid.migrations') IS NOT NULL, current_setting('server_encoding'),
    (SELECT extversion FROM pg_extension WHERE extname = 'vector');

-- name: create_extension
CREATE EXTENSION IF NOT EXISTS vector;

-- name: create_schema
CREATE SCHEMA IF NOT EXISTS ibid;
CREATE TABLE IF NOT EXISTS ibid.migrations (number integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());

-- name: use_schema
-- Our tables have a schema of their own, and pgvector stays wherever it was installed.
SELECT set_config('search_path', 'ibid, ' || extnamespace::regnamespace::text, false)
FROM pg_extension WHERE extname = 'vector';

-- name: applied_migration
SELECT coalesce(max(number), 0) FROM ibid.migrations;

-- name: record_migration
INSERT INTO ibid.migrations (number) VALUES (%(number)s);
