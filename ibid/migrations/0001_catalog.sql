-- One row: which base this database belongs to, and the parser that its first `add` pinned.
CREATE TABLE base (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id text NOT NULL,
    parser jsonb
);

-- What is true of a document today, in every release.
CREATE TABLE documents (
    id text PRIMARY KEY,
    collections text[] NOT NULL
);

-- `key` is the hash of everything that the parse depends on; `canonical` and `source` name blobs.
CREATE TABLE parses (
    key text PRIMARY KEY,
    source text NOT NULL,
    canonical text NOT NULL
);

CREATE TABLE chunk_sets (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text NOT NULL UNIQUE,
    canonical text NOT NULL,
    postings bytea NOT NULL
);

CREATE TABLE chunks (
    chunk_set integer NOT NULL REFERENCES chunk_sets ON DELETE CASCADE,
    ordinal integer NOT NULL,
    data json NOT NULL,
    PRIMARY KEY (chunk_set, ordinal)
);

-- Each has a table vectors_<id>, made when its number of dimensions is first seen.
CREATE TABLE embedders (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text NOT NULL UNIQUE,
    dimensions integer NOT NULL
);

-- A row says that all the windows of the chunk set have their vectors.
CREATE TABLE embedded (
    embedder integer NOT NULL REFERENCES embedders,
    chunk_set integer NOT NULL REFERENCES chunk_sets ON DELETE CASCADE,
    PRIMARY KEY (embedder, chunk_set)
);

CREATE TABLE windows (
    embedder integer NOT NULL,
    chunk_set integer NOT NULL,
    ordinal integer NOT NULL,
    vector bigint NOT NULL,
    PRIMARY KEY (embedder, chunk_set, ordinal, vector),
    FOREIGN KEY (embedder, chunk_set) REFERENCES embedded ON DELETE CASCADE
);
CREATE INDEX ON windows (vector, embedder) INCLUDE (chunk_set, ordinal);

-- A document as releases list it. Releases share the entries that did not change.
CREATE TABLE entries (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    document text NOT NULL REFERENCES documents,
    version integer NOT NULL,
    data jsonb NOT NULL
);
CREATE INDEX ON entries (document, version);

CREATE TABLE releases (
    id integer PRIMARY KEY,
    hash text NOT NULL,
    config jsonb NOT NULL,
    documents integer NOT NULL,
    note text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE release_entries (
    release integer NOT NULL REFERENCES releases ON DELETE CASCADE,
    entry integer NOT NULL REFERENCES entries,
    chunk_set integer NOT NULL REFERENCES chunk_sets,
    PRIMARY KEY (release, entry)
);

-- A stack: the top is the active release, and a rollback takes it off.
CREATE TABLE activations (
    position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    release integer NOT NULL REFERENCES releases ON DELETE CASCADE
);

-- Parsed files that are in no release yet: held by a gate, or added with --no-release.
CREATE TABLE pending (
    path text PRIMARY KEY,
    held boolean NOT NULL,
    data jsonb NOT NULL
);

-- Without collections, a token sees all.
CREATE TABLE tokens (
    name text PRIMARY KEY,
    hash text NOT NULL UNIQUE,
    scope text NOT NULL CHECK (scope IN ('read', 'write', 'admin')),
    collections text[],
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    revoked_at timestamptz
);

CREATE TABLE audit (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    actor text NOT NULL,
    action text NOT NULL,
    detail text NOT NULL
);

-- An upload as its sender sees it. Procrastinate's own tables queue the work, as job `queued_as`.
CREATE TABLE jobs (
    id text PRIMARY KEY,
    queued_as bigint,
    state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'done', 'held', 'failed', 'cancelled')),
    request jsonb NOT NULL,
    pages_done integer NOT NULL DEFAULT 0,
    pages integer NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    document text,
    release text,
    error text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON jobs (created_at);
