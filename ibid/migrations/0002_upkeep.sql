-- A release's number is never given again, even when that release has been dropped.
ALTER TABLE base ADD last_release integer NOT NULL DEFAULT 0;
UPDATE base SET last_release = (SELECT coalesce(max(id), 0) FROM releases);

-- Whether its releases come from bundles.
ALTER TABLE base ADD fed boolean NOT NULL DEFAULT false;
