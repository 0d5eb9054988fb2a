-- name: record
INSERT INTO audit (actor, action, detail) VALUES (%(actor)s, %(action)s, %(detail)s);

-- name: newest
SELECT at, actor, action, detail FROM audit ORDER BY id DESC LIMIT %(limit)s;

-- name: erase_facts
UPDATE audit SET detail = %(document)s || ' (purged)' WHERE action = 'set' AND starts_with(detail, %(document)s || ' ');
