-- name: state
SELECT id, parser, fed, last_release, narrowings, rules_noted, fed_release,
    (SELECT release FROM activations ORDER BY position DESC LIMIT 1) AS active
FROM base;

-- name: pin_parser
UPDATE base SET parser = %(parser)s WHERE parser IS NULL OR %(again)s;

-- name: mark_fed
UPDATE base SET fed = true, fed_release = greatest(fed_release, %(release)s);

-- name: mark_rules_noted
UPDATE base SET rules_noted = true;

-- name: is_unused
SELECT NOT EXISTS (SELECT FROM releases) AND NOT EXISTS (SELECT FROM waiting) AND NOT EXISTS (SELECT FROM jobs);

-- name: rewrite_tables
VACUUM FULL chunks, chunk_sets, entries, places, waiting, jobs, audit;
